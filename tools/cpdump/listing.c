/* The chosen entries and their uses, as text and as JSON. */
#include "cpdump.h"
#include "libtext/json.h"

static void add_escaped(GString *out, CfText text)
{
    text_add_escaped(out, text, ESCAPE_TERMINAL);
}

static void add_use(GString *out, const CfClass *cls, const Use *use)
{
    if (use->holder) {
        g_string_append_printf(out, "#%u %s: %s", use->holder,
                               cf_tag_name(cf_tag(cls, use->holder)), use->role);
        return;
    }
    add_escaped(out, use->member.bytes ? use->member : cf_text("the class"));
    if (use->member.bytes) {
        text_add(out, use->descriptor.length && use->descriptor.bytes[0] == '(' ? "" : ":");
        add_escaped(out, use->descriptor);
    }
    if (use->bci >= 0) {
        g_string_append_printf(out, " at %d", use->bci);
    } else if (use->attribute.bytes) {
        text_add(out, ", ");
        add_escaped(out, use->attribute);
    }
    g_string_append_printf(out, ": %s", use->role);
}

static void print_uses(Pool *pool, uint16_t index)
{
    Job *job = pool->job;

    for (uint32_t at = pool->uses.first[index]; at < pool->uses.first[index + 1]; at++) {
        text_add(job->out, "          ");
        tool_add_style(job->tool, job->out, STYLE_COMMENT);
        text_add(job->out, "used by ");
        add_use(job->out, pool->cls, use_at(&pool->uses, at));
        tool_add_style(job->tool, job->out, STYLE_PLAIN);
        text_add_char(job->out, '\n');
        job_relieve(job);
    }
}

static void print_entry(Pool *pool, uint16_t index)
{
    Job *job = pool->job;
    CfTag tag = cf_tag(pool->cls, index);
    bool quoted = tag == CF_TAG_UTF8 || tag == CF_TAG_STRING;
    char number[8];

    g_snprintf(number, sizeof number, "#%u", index);
    text_add_spaces(job->out, 7 - (ptrdiff_t)strlen(number));
    text_add(job->out, number);
    text_add_char(job->out, ' ');
    tool_add_style(job->tool, job->out, STYLE_KEYWORD);
    text_add(job->out, cf_tag_name(tag));
    tool_add_style(job->tool, job->out, STYLE_PLAIN);
    text_add_spaces(job->out, 19 - (ptrdiff_t)strlen(cf_tag_name(tag)));
    text_add(job->out, quoted ? "\"" : "");
    text_add(job->out, pool_text(pool, index, ESCAPE_JSON)->str);
    text_add(job->out, quoted ? "\"\n" : "\n");
    job_relieve(job);
}

void view_text(Pool *pool, Query *query)
{
    Job *job = pool->job;

    tool_add_style(job->tool, job->out, STYLE_HEADING);
    add_escaped(job->out, constant_name(pool->cls, pool->cls->this_index, CF_TAG_CLASS));
    tool_add_style(job->tool, job->out, STYLE_PLAIN);
    text_add(job->out, " in ");
    add_escaped(job->out, cf_text(job->input->location));
    text_add_char(job->out, '\n');
    if (query->unused && pool->uses.unknown.bytes) {
        text_add(job->out, "  the unknown attribute ");
        add_escaped(job->out, pool->uses.unknown);
        text_add(job->out, " may use these\n");
    }
    for (uint32_t index = 1; index < pool->cls->pool_count; index++) {
        if (pool->chosen[index])
            print_entry(pool, (uint16_t)index);
        if (pool->chosen[index] && query->uses)
            print_uses(pool, (uint16_t)index);
    }
}

static void write_use(Json *json, const Use *use)
{
    json_open(json, NULL, '{');
    json_string(json, "role", use->role);
    json_int(json, "file_offset", use->offset);
    if (use->holder)
        json_int(json, "entry", use->holder);
    if (use->member.bytes) {
        json_text(json, "member", use->member);
        json_text(json, "descriptor", use->descriptor);
    }
    if (use->attribute.bytes)
        json_text(json, "attribute", use->attribute);
    if (use->bci >= 0)
        json_int(json, "offset", use->bci);
    json_close(json, '}');
}

static void write_entry(Json *json, Pool *pool, uint16_t index, bool with_uses)
{
    json_open(json, NULL, '{');
    json_int(json, "index", index);
    json_string(json, "tag", cf_tag_name(cf_tag(pool->cls, index)));
    json_int(json, "size", cf_entry_size(pool->cls, index));
    constant_add_deep(g_string_truncate(pool->scratch, 0), pool->cls, index);
    json_text(json, "text", text_of(pool->scratch));
    if (with_uses) {
        json_open(json, "uses", '[');
        for (uint32_t at = pool->uses.first[index]; at < pool->uses.first[index + 1]; at++) {
            write_use(json, use_at(&pool->uses, at));
            job_relieve(pool->job);
        }
        json_close(json, ']');
    }
    json_close(json, '}');
    job_relieve(pool->job);
}

void view_json(Pool *pool, Query *query)
{
    Job *job = pool->job;
    Json json = {.out = job->out};

    json_open(&json, NULL, '{');
    json_int(&json, "schema", SCHEMA_VERSION);
    json_string(&json, "location", job->input->location);
    json_text(&json, "class", constant_name(pool->cls, pool->cls->this_index, CF_TAG_CLASS));
    if (pool->uses.unknown.bytes)
        json_text(&json, "unknown_attribute", pool->uses.unknown);
    json_open(&json, "entries", '[');
    for (uint32_t index = 1; index < pool->cls->pool_count; index++)
        if (pool->chosen[index])
            write_entry(&json, pool, (uint16_t)index, query->uses);
    json_close(&json, ']');
    if (job->fault)
        json_string(&json, "error", job->fault->message);
    json_close(&json, '}');
    text_add_char(job->out, '\n');
}
