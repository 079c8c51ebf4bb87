/* --hex: each byte beside the field that it encodes. */
#include "fields.h"
#include "libtext/instruction.h"

enum { BYTES_PER_LINE = 8, INDENT_WIDTH = 2 };

typedef struct {
    Job *job;
    bool methods_only, in_method;
    int depth;
    GString *text; /* what the line says, before escaping */
} Hex;

static void add_bytes(Hex *hex, uint32_t offset, uint32_t count)
{
    GString *out = hex->job->out;

    if (count) {
        uint32_t digits = GUINT32_TO_BE(offset), size = offset >> 24 ? 4 : 3;

        tool_add_style(hex->job->tool, out, STYLE_COMMENT);
        text_add_hex(out, (const uint8_t *)(&digits + 1) - size, size);
        text_add_char(out, ' ');
        tool_add_style(hex->job->tool, out, STYLE_PLAIN);
    } else {
        text_add_spaces(out, 7);
    }
    for (uint32_t i = 0; i < count; i++) {
        text_add_char(out, ' ');
        text_add_hex(out, hex->job->cls->bytes + offset + i, 1);
    }
}

static void print_line(Hex *hex, uint32_t offset, uint32_t size, Style style)
{
    Job *job = hex->job;
    uint32_t first = MIN(size, BYTES_PER_LINE);

    if (hex->methods_only && !hex->in_method)
        return;
    add_bytes(hex, offset, first);
    text_add_spaces(job->out, 3 * (BYTES_PER_LINE - first) + 2 + INDENT_WIDTH * hex->depth);
    tool_add_style(job->tool, job->out, style);
    text_add_escaped(job->out, text_of(hex->text), ESCAPE_TERMINAL);
    tool_add_style(job->tool, job->out, STYLE_PLAIN);
    for (uint32_t done = first; done < size; done += BYTES_PER_LINE) {
        text_add_char(job->out, '\n');
        add_bytes(hex, offset + done, MIN(size - done, BYTES_PER_LINE));
        job_relieve(job);
    }
    text_add_char(job->out, '\n');
    job_relieve(job);
}

static void enter(void *context, const CfScope *scope)
{
    Hex *hex = context;
    const CfClass *cls = hex->job->cls;

    if (scope->is_list)
        return;
    hex->in_method |= scope_is_method(scope);
    g_string_assign(hex->text, scope->name);
    if (scope->index >= 0)
        g_string_append_printf(hex->text, "[%d]", scope->index);
    if (scope->title.bytes) {
        text_add_char(hex->text, ' ');
        text_add_bytes(hex->text, scope->title.bytes, scope->title.length);
    } else if (cf_scope_is_constant(scope) && cf_tag(cls, (uint32_t)scope->index) > CF_TAG_UTF8) {
        text_add_char(hex->text, ' ');
        constant_add(hex->text, cls, (uint16_t)scope->index);
    }
    print_line(hex, scope->offset, 0, STYLE_HEADING);
    hex->depth++;
}

static void leave(void *context, const CfScope *scope)
{
    Hex *hex = context;

    hex->depth -= !scope->is_list;
    hex->in_method &= !scope_is_method(scope);
}

static void add_value(GString *out, const CfClass *cls, const CfField *field)
{
    switch (field->kind) {
    case CF_FIELD_CHOICE:
        g_string_append_printf(out, "%u (%s)", field->value, field->label);
        break;
    case CF_FIELD_FLAGS:
        flags_add(out, field);
        break;
    case CF_FIELD_INDEX:
        g_string_append_printf(out, cf_tag(cls, field->value) ? "#%u " : "#%u", field->value);
        if (cf_tag(cls, field->value))
            constant_add(out, cls, (uint16_t)field->value);
        break;
    case CF_FIELD_TEXT:
        text_add_bytes(out, (const char *)cls->bytes + field->offset, field->size);
        break;
    case CF_FIELD_BYTES:
        g_string_append_printf(out, "%u bytes", field->size);
        break;
    default:
        if (field->offset)
            text_add_int(out, field->value, 0);
        else
            g_string_append_printf(out, "0x%x", field->value);
    }
}

static void print_field(void *context, G_GNUC_UNUSED const CfScope *scope, const CfField *field)
{
    Hex *hex = context;
    const CfClass *cls = hex->job->cls;

    if (field->kind == CF_FIELD_INSTRUCTION) {
        text_add_int(g_string_truncate(hex->text, 0), field->instruction->bci, 0);
        text_add(hex->text, ": ");
        instruction_add(hex->text, cls, field->instruction, cls->bytes + field->offset);
    } else {
        text_add(g_string_truncate(hex->text, 0), field->name);
        text_add(hex->text, field->kind == CF_FIELD_COUNT ? "_count = " : " = ");
        add_value(hex->text, cls, field);
    }
    print_line(hex, field->offset, field->size, STYLE_PLAIN);
}

void show_hex(Job *job, void *context)
{
    Settings *settings = context;
    g_autoptr(GString) text = g_string_new(NULL);
    Hex hex = {job, settings->methods != NULL, .text = text};

    if (!settings_choose_class(settings, job->cls))
        return;
    text_add(job->out, "Classfile ");
    text_add_escaped(job->out, cf_text(job->input->location), ESCAPE_TERMINAL);
    text_add_char(job->out, '\n');
    walk_chosen(job->cls, settings, &(CfVisitor){enter, leave, print_field}, &hex);
}
