#include "canonical.h"
#include "fields.h"
#include "libtext/instruction.h"

enum { MAX_TEXT_SIZE = 256 << 20, BYTES_PER_LINE = 32 };

typedef struct {
    const CfClass *cls;
    GHashTable *sections;
    GString *out, *class_text, *scratch;
    size_t stored;          /* the size of the finished sections */
    const CfScope *omitted; /* the scope being passed over */
    GArray *starts;         /* where the items of the open unordered lists start in `out` */
    int depth;
    /* For each method, a number for every index of its code that is referred to; else 0. */
    GPtrArray *labels;
    const CfMember *method; /* that the walk is in */
    uint32_t *method_labels;
    uint32_t lines_passed; /* the bytes of a sorted table that are about earlier instructions */
} Canon;

static bool is_attribute(const CfScope *scope, const char *name)
{
    return scope && scope->title.bytes && !scope->descriptor.bytes &&
           (!name || cf_text_is(scope->title, name));
}

/* Bootstrap methods are shown where they are used, and lines beside their instructions. */
static bool is_omitted(const CfScope *scope)
{
    return cf_scope_is_constant(scope) || is_attribute(scope, "BootstrapMethods") ||
           (is_attribute(scope, "LineNumberTable") && is_attribute(scope->parent->parent, "Code"));
}

static bool is_unordered(const CfScope *list)
{
    return list && list->is_list &&
           (g_str_equal(list->name, "attributes") || g_str_equal(list->name, "classes") ||
            is_attribute(list->parent, "RuntimeVisibleTypeAnnotations") ||
            is_attribute(list->parent, "RuntimeInvisibleTypeAnnotations"));
}

static bool is_section(const CfScope *scope)
{
    return scope->descriptor.bytes && !scope->parent->parent;
}

static bool is_full(const Canon *c)
{
    return c->stored + c->class_text->len + c->out->len > MAX_TEXT_SIZE;
}

static void track_method(Canon *c, const CfScope *scope)
{
    bool known = scope_is_method(scope) && (uint32_t)scope->index < c->labels->len;

    if (is_section(scope)) {
        c->method = known ? &c->cls->methods[scope->index] : NULL;
        c->method_labels = known ? c->labels->pdata[scope->index] : NULL;
    }
}

/* The first walk finds the labels. */

static uint32_t *label_at(const Canon *c, uint32_t bci)
{
    return c->method_labels && bci <= c->method->code->length ? &c->method_labels[bci] : NULL;
}

static void mark(const Canon *c, uint32_t bci)
{
    if (label_at(c, bci))
        *label_at(c, bci) = 1;
}

static void enter_to_mark(void *context, const CfScope *scope)
{
    track_method(context, scope);
}

static void mark_field(void *context, const CfScope *scope, const CfField *field)
{
    if (field->kind == CF_FIELD_POSITION && !is_attribute(scope->parent->parent, "LineNumberTable"))
        mark(context, field->position);
    for (uint32_t n = 0;
         field->kind == CF_FIELD_INSTRUCTION && n < cf_target_count(field->instruction); n++)
        mark(context, cf_target(field->instruction, n));
}

/* A position inside an instruction gets no label, and so shows as a number. */
static void number_labels(const CfCode *code, uint32_t *labels)
{
    CfInstruction instruction;
    uint32_t count = 0, boundary = 0;

    for (uint32_t bci = 0; bci < code->length; bci++) {
        bool starts = bci == boundary && cf_decode(code, bci, &instruction);

        boundary += starts ? instruction.length : 0;
        labels[bci] = starts && labels[bci] ? ++count : 0;
    }
}

static void find_labels(Canon *c)
{
    const CfMember *methods = c->cls->methods;

    for (uint32_t i = 0; i < c->cls->method_count; i++)
        g_ptr_array_add(c->labels,
                        methods[i].code ? g_new0(uint32_t, methods[i].code->length + 1) : NULL);
    cf_class_walk(c->cls, &(CfVisitor){enter_to_mark, NULL, mark_field}, c, NULL);
    for (uint32_t i = 0; i < c->cls->method_count; i++)
        if (methods[i].code)
            number_labels(methods[i].code, c->labels->pdata[i]);
}

/* The second walk writes the text. */

static void new_line(Canon *c)
{
    text_add_char(c->out, '\n');
    text_add_spaces(c->out, 2 * c->depth);
}

static void add_word(Canon *c, const char *word)
{
    if (c->out->len && !strchr(" \n[{", c->out->str[c->out->len - 1]))
        text_add_char(c->out, ' ');
    text_add(c->out, word);
}

static void add_position(GString *out, uint32_t bci, const void *context)
{
    const Canon *c = context;
    const uint32_t *label = label_at(c, bci);

    if (label && bci == c->method->code->length)
        text_add(out, "end");
    else if (label && *label)
        g_string_append_printf(out, "L%u", *label);
    else
        text_add_int(out, bci, 0);
}

static void add_constant(Canon *c, uint32_t index)
{
    CfTag tag = cf_tag(c->cls, index);
    const char *quote = tag == CF_TAG_UTF8 || tag == CF_TAG_STRING ? "\"" : "";

    if (tag > CF_TAG_UTF8)
        g_string_append_printf(c->out, "%s ", cf_tag_name(tag));
    constant_add_deep(g_string_truncate(c->scratch, 0), c->cls, (uint16_t)index);
    text_add(c->out, quote);
    text_add_escaped(c->out, text_of(c->scratch), ESCAPE_JSON);
    text_add(c->out, quote);
    /* Every NaN is spelled alike. */
    if ((tag == CF_TAG_FLOAT || tag == CF_TAG_DOUBLE) && g_str_equal(c->scratch->str, "NaN")) {
        text_add(c->out, " 0x");
        text_add_hex(c->out, cf_entry(c->cls, (uint16_t)index),
                     cf_entry_size(c->cls, (uint16_t)index) - 1);
    }
}

static void add_lines(Canon *c, const CfInstruction *instruction)
{
    const CfCode *code = c->method->code;

    if (instruction->bci == 0)
        c->lines_passed = 0;
    for (uint32_t i = 0; i < code->attributes.count; i++) {
        const CfAttribute *table = &code->attributes.items[i];

        for (uint32_t at = 2 + c->lines_passed;
             table->kind == CF_ATTR_LINE_NUMBER_TABLE && at + 4 <= table->length; at += 4) {
            if (cf_u2(table->data + at) - instruction->bci < instruction->length) {
                new_line(c);
                g_string_append_printf(c->out, "line %u", cf_u2(table->data + at + 2));
                c->lines_passed += code->has_sorted_lines ? 4 : 0;
            } else if (code->has_sorted_lines) {
                break;
            }
        }
    }
}

static void add_instruction(Canon *c, const CfInstruction *instruction)
{
    const CfOpInfo *info = &cf_op_info[instruction->opcode];
    const uint32_t *label = label_at(c, instruction->bci);

    if (label && *label) {
        new_line(c);
        g_string_append_printf(c->out, "L%u:", *label);
    }
    if (label)
        add_lines(c, instruction);
    new_line(c);
    g_string_append_printf(c->out, "  %s", info->mnemonic);
    if (operands_use_pool(info->operands)) {
        text_add_char(c->out, ' ');
        add_constant(c, instruction->index);
    }
    instruction_add_operands(c->out, instruction, info->operands, add_position, c);
}

static void add_bytes(Canon *c, const uint8_t *bytes, uint32_t size)
{
    for (uint32_t done = 0; done < size; done += BYTES_PER_LINE) {
        new_line(c);
        text_add_hex(c->out, bytes + done, MIN(size - done, BYTES_PER_LINE));
    }
}

static void add_value(Canon *c, const CfField *field)
{
    const uint8_t *at = c->cls->bytes + field->offset;

    switch (field->kind) {
    case CF_FIELD_CHOICE:
        text_add(c->out, field->label);
        break;
    case CF_FIELD_FLAGS:
        flags_add(c->out, field);
        break;
    case CF_FIELD_INDEX:
        add_constant(c, field->value);
        break;
    case CF_FIELD_POSITION:
        add_position(c->out, field->position, c);
        break;
    case CF_FIELD_TEXT:
        text_add_escaped(c->out, (CfText){(const char *)at, field->size}, ESCAPE_JSON);
        break;
    case CF_FIELD_BYTES:
        add_bytes(c, at, field->size);
        break;
    default:
        text_add_int(c->out, field->value, 0);
    }
}

static void add_field(void *context, const CfScope *scope, const CfField *field)
{
    Canon *c = context;
    /* A title or a heading has the names that open a member or an attribute. */
    bool is_named = scope && (is_section(scope) || is_attribute(scope, NULL)) &&
                    field->kind == CF_FIELD_INDEX &&
                    (scope->descriptor.bytes || field->offset == scope->offset);

    if (c->omitted || is_named || is_full(c) || field->kind == CF_FIELD_COUNT ||
        field->kind == CF_FIELD_LAYOUT)
        return;
    if (field->kind == CF_FIELD_INSTRUCTION) {
        add_instruction(c, field->instruction);
        return;
    }
    if (!scope)
        new_line(c);
    add_word(c, field->kind == CF_FIELD_POSITION && g_str_equal(field->name, "length")
                    ? "end_pc"
                    : field->name);
    text_add_char(c->out, '=');
    add_value(c, field);
}

/* Lists of the class, of members and of attributes have a line for each item. */
static bool has_lines(const CfScope *list)
{
    return list && list->is_list && (!list->parent || list->parent->title.bytes);
}

static void enter(void *context, const CfScope *scope)
{
    Canon *c = context;

    if (c->omitted || is_omitted(scope) || is_full(c)) {
        c->omitted = c->omitted ? c->omitted : scope;
        return;
    }
    track_method(c, scope);
    if (is_unordered(scope) || is_unordered(scope->parent)) {
        size_t start = scope->is_list ? SIZE_MAX : c->out->len;

        g_array_append_val(c->starts, start);
    }
    if (is_section(scope)) {
        c->out = g_string_new(NULL);
    } else if (has_lines(scope->parent)) {
        new_line(c);
        text_add_escaped(c->out, is_attribute(scope, NULL) ? scope->title : cf_text(scope->name),
                         ESCAPE_JSON);
        text_add_char(c->out, ':');
        c->depth++;
    } else if (!has_lines(scope)) {
        add_word(c, scope->index < 0 ? scope->name : "");
        text_add_char(c->out, scope->is_list ? '[' : '{');
    }
}

/* Sorts the items of the innermost unordered list, whose starts follow a SIZE_MAX. */
static void sort_items(Canon *c)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);

    for (;;) {
        size_t start = g_array_index(c->starts, size_t, c->starts->len - 1);

        g_array_set_size(c->starts, c->starts->len - 1);
        if (start == SIZE_MAX)
            break;
        g_ptr_array_add(items, g_strdup(c->out->str + start));
        g_string_truncate(c->out, start);
    }
    cf_sort_strings(items);
    for (uint32_t i = 0; i < items->len; i++)
        text_add(c->out, items->pdata[i]);
}

static void store_section(Canon *c, const CfScope *scope)
{
    bool is_method = scope_is_method(scope);
    GString *title = g_string_new(is_method ? "method " : "field ");

    text_add_escaped(title, scope->title, ESCAPE_JSON);
    text_add(title, is_method ? "" : ":");
    text_add_escaped(title, scope->descriptor, ESCAPE_JSON);
    if (g_hash_table_contains(c->sections, title->str))
        g_string_append_printf(title, " (again, as number %d)", scope->index);
    c->stored += title->len + c->out->len;
    g_hash_table_insert(c->sections, g_string_free(title, false), g_string_free(c->out, false));
    c->out = c->class_text;
    c->method_labels = NULL;
}

static void leave(void *context, const CfScope *scope)
{
    Canon *c = context;

    if (c->omitted) {
        c->omitted = c->omitted == scope ? NULL : c->omitted;
        return;
    }
    if (is_unordered(scope))
        sort_items(c);
    if (is_section(scope))
        store_section(c, scope);
    else if (has_lines(scope->parent))
        c->depth--;
    else if (!has_lines(scope))
        text_add_char(c->out, scope->is_list ? ']' : '}');
}

static gboolean is_no_method(void *title, G_GNUC_UNUSED void *text, G_GNUC_UNUSED void *context)
{
    return !g_str_has_prefix(title, "method ");
}

GHashTable *canonical_sections(Job *job, Settings *settings)
{
    g_autoptr(GHashTable) sections = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    Canon c = {job->cls, sections, text, text, scratch, .starts = starts, .labels = labels};

    find_labels(&c);
    c.method_labels = NULL;
    walk_chosen(job->cls, settings, &(CfVisitor){enter, leave, add_field}, &c);
    if (is_full(&c)) {
        g_clear_error(&job->fault);
        g_set_error(&job->fault, CF_ERROR, CF_ERROR_FORMAT,
                    "too large to compare: its text passes %d MiB", MAX_TEXT_SIZE >> 20);
        return NULL;
    }
    g_hash_table_insert(sections, g_strdup("class"), g_strdup(text->str + (*text->str == '\n')));
    if (settings->methods)
        g_hash_table_foreach_remove(sections, is_no_method, NULL);
    return g_steal_pointer(&sections);
}
