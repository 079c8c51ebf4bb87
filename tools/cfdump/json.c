/* --json: one object for each class. docs/cfdump.md has the schema. */
#include "libtext/json.h"
#include "fields.h"
#include "libtext/instruction.h"

enum { SCHEMA_VERSION = 1 };

typedef struct {
    Job *job;
    Json json;
    GString *text;
} Writer;

static void write_value(Writer *w, const char *key, uint16_t index)
{
    constant_add(g_string_truncate(w->text, 0), w->job->cls, index);
    json_text(&w->json, key, cf_tag(w->job->cls, index) ? text_of(w->text) : (CfText){NULL, 0});
}

/* A field's second key, such as name_index beside name. */
static void write_number_as(Writer *w, const CfField *field, const char *suffix)
{
    text_add(g_string_assign(w->text, field->name), suffix);
    json_int(&w->json, w->text->str, field->value);
}

static void write_flags(Writer *w, const CfField *field)
{
    write_number_as(w, field, "_flags");
    json_open(&w->json, field->name, '[');
    for (uint32_t bit = 0; bit < 16; bit++)
        if (field->value >> bit & 1 && cf_flag_name(field->flags, bit))
            json_string(&w->json, NULL, cf_flag_name(field->flags, bit));
    json_close(&w->json, ']');
}

static void write_cases(Json *json, const CfInstruction *instruction)
{
    json_open(json, "cases", '[');
    for (uint32_t n = 0; n < instruction->case_count; n++) {
        json_open(json, NULL, '{');
        json_int(json, "key", cf_switch_case(instruction, n).key);
        json_int(json, "target", (int32_t)cf_target(instruction, n));
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_instruction(Writer *w, const CfInstruction *instruction, const uint8_t *at)
{
    CfOperands operands = instruction_operands(at);
    Json *json = &w->json;

    json_open(json, NULL, '{');
    json_int(json, "offset", instruction->bci);
    json_string(json, "opcode", instruction_mnemonic(at));
    if (*at == CF_OP_WIDE)
        json_bool(json, "wide", true);
    if (operands_use_pool(operands)) {
        json_int(json, "constant_index", instruction->index);
        write_value(w, "constant", instruction->index);
    }
    if (operands == CF_OPERANDS_LOCAL || operands == CF_OPERANDS_IINC)
        json_int(json, "slot", instruction->index);
    if (operands == CF_OPERANDS_ARRAY_TYPE)
        json_string(json, "type", cf_array_type_name((uint32_t)instruction->value));
    if (operands_have_value(operands))
        json_int(json, "value", instruction->value);
    if (instruction->cases)
        write_cases(json, instruction);
    if (cf_target_count(instruction))
        json_int(json, "target", (int32_t)instruction->target);
    json_close(json, '}');
}

static void write_field(void *context, G_GNUC_UNUSED const CfScope *scope, const CfField *field)
{
    Writer *w = context;
    const uint8_t *at = w->job->cls->bytes + field->offset;

    switch (field->kind) {
    case CF_FIELD_COUNT:
    case CF_FIELD_LAYOUT:
        break;
    case CF_FIELD_NUMBER:
    case CF_FIELD_POSITION:
        json_int(&w->json, field->name, field->value);
        break;
    case CF_FIELD_CHOICE:
        json_string(&w->json, field->name, field->label);
        break;
    case CF_FIELD_FLAGS:
        write_flags(w, field);
        break;
    case CF_FIELD_INDEX:
        write_number_as(w, field, "_index");
        write_value(w, field->name, (uint16_t)field->value);
        break;
    case CF_FIELD_TEXT:
        json_text(&w->json, field->name, (CfText){(const char *)at, field->size});
        break;
    case CF_FIELD_BYTES:
        json_hex(&w->json, field->name, at, field->size);
        break;
    case CF_FIELD_INSTRUCTION:
        write_instruction(w, field->instruction, at);
        break;
    }
    job_relieve(w->job);
}

static void enter(void *context, const CfScope *scope)
{
    Writer *w = context;

    json_open(&w->json, scope->index < 0 ? scope->name : NULL, scope->is_list ? '[' : '{');
    if (cf_scope_is_constant(scope)) {
        json_int(&w->json, "index", scope->index);
        if (cf_tag(w->job->cls, (uint32_t)scope->index) != CF_TAG_UTF8)
            write_value(w, "text", (uint16_t)scope->index);
    }
}

static void leave(void *context, const CfScope *scope)
{
    json_close(&((Writer *)context)->json, scope->is_list ? ']' : '}');
}

void show_json(Job *job, void *context)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Writer w = {job, {.out = job->out}, text};

    if (!settings_choose_class(context, job->cls))
        return;
    json_open(&w.json, NULL, '{');
    json_int(&w.json, "schema", SCHEMA_VERSION);
    json_string(&w.json, "location", job->input->location);
    json_int(&w.json, "size", job->cls->size);
    walk_chosen(job->cls, context, &(CfVisitor){enter, leave, write_field}, &w);
    if (job->fault)
        json_string(&w.json, "error", job->fault->message);
    json_close(&w.json, '}');
    text_add_char(job->out, '\n');
}
