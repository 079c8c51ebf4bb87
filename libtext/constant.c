#include "constant.h"
#include <jvmkit/descriptor.h>
#include <jvmkit/vocabulary.h>

enum { MAX_DEPTH = 16, MAX_DEEP_SIZE = 1 << 18 };

typedef struct {
    GString *out;
    const CfClass *cls;
    enum { PLAIN, DEEP, JAVAP } style;
    Escapes extra;
    uint32_t depth;
    size_t start;
} Speller;

CfText constant_name(const CfClass *cls, uint16_t index, CfTag tag)
{
    return cf_utf8_or_unknown(cls, cf_tag(cls, index) == tag ? cf_first(cls, index) : 0);
}

/* Whether javap writes `name` bare: it is Java identifiers between slashes. */
static bool is_bare(CfText name)
{
    static const bool letters[256] = {
        ['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['_'] = true, ['$'] = true};
    bool first = true;

    for (uint32_t at = 0; at < name.length;) {
        gunichar c = (uint8_t)name.bytes[at];

        if (letters[c] || (!first && (c == '/' || (c >= '0' && c <= '9'))))
            at++;
        else if (!cf_is_identifier_char(cf_mutf8_next_code_point(name, &at), first))
            return false;
        first = c == '/';
    }
    return name.length > 0;
}

/* Whether `index` has `tag`; if not, it is written as a number. */
static bool expect(Speller *s, uint16_t index, CfTag tag)
{
    if (tag && cf_tag(s->cls, index) == tag)
        return true;
    text_add_char(s->out, '#');
    text_add_int(s->out, index, 0);
    return false;
}

static void add_utf8(Speller *s, uint16_t index, Escapes javap_escapes)
{
    if (!expect(s, index, CF_TAG_UTF8))
        return;
    CfText text = cf_utf8(s->cls, index);
    if (s->style == JAVAP)
        text_add_escaped(s->out, text, javap_escapes | s->extra);
    else
        text_add_bytes(s->out, text.bytes, text.length);
}

static void add_name(Speller *s, uint16_t index)
{
    bool quoted = s->style == JAVAP && !is_bare(cf_utf8_or_unknown(s->cls, index));

    if (quoted)
        text_add_char(s->out, '"');
    add_utf8(s, index, ESCAPE_NAME);
    if (quoted)
        text_add_char(s->out, '"');
}

static void add_number(Speller *s, uint16_t index, CfTag tag)
{
    if (tag == CF_TAG_INTEGER)
        text_add_int(s->out, (int32_t)cf_bits32(s->cls, index), 0);
    else if (tag == CF_TAG_FLOAT)
        text_add_float(s->out, cf_bits32(s->cls, index));
    else if (tag == CF_TAG_LONG)
        text_add_int(s->out, (int64_t)cf_bits64(s->cls, index), 0);
    else
        text_add_double(s->out, cf_bits64(s->cls, index));
    if (s->style == JAVAP && tag != CF_TAG_INTEGER)
        text_add_char(s->out, "fld"[tag - CF_TAG_FLOAT]);
}

static void add_entry(Speller *s, uint16_t index, CfTag tag);

static void add_handle(Speller *s, uint16_t index)
{
    const char *kind = cf_ref_kind_name(cf_handle_kind(s->cls, index));
    uint16_t member = cf_handle_member(s->cls, index);
    CfTag tag = cf_tag(s->cls, member);

    text_add(s->out, kind ? kind : "?");
    text_add_char(s->out, ' ');
    add_entry(s, member, CLAMP(tag, CF_TAG_FIELDREF, CF_TAG_INTERFACE_METHODREF));
}

static void add_bootstrap(Speller *s, const CfBootstrap *row)
{
    text_add(s->out, " from ");
    add_entry(s, row->handle_index, CF_TAG_METHOD_HANDLE);
    text_add(s->out, " [");
    s->depth++;
    for (size_t i = 0; i < row->argument_count; i++) {
        uint16_t argument = cf_u2(row->arguments + 2 * i);
        CfTag tag = cf_tag(s->cls, argument);

        if (s->depth > MAX_DEPTH || s->out->len - s->start > MAX_DEEP_SIZE) {
            text_add(s->out, "...");
            break;
        }
        g_string_append_printf(s->out, "%s%s ", i ? ", " : "", tag ? cf_tag_name(tag) : "?");
        add_entry(s, argument, tag);
    }
    s->depth--;
    text_add_char(s->out, ']');
}

static void add_dynamic(Speller *s, uint16_t index)
{
    uint16_t row = cf_first(s->cls, index);
    bool deep = s->style == DEEP && row < s->cls->bootstrap_count;

    if (!deep)
        g_string_append_printf(s->out, "#%u:", row);
    add_entry(s, cf_second(s->cls, index), CF_TAG_NAME_AND_TYPE);
    if (deep)
        add_bootstrap(s, &s->cls->bootstraps[row]);
}

static void add_entry(Speller *s, uint16_t index, CfTag tag)
{
    if (!expect(s, index, tag))
        return;
    switch (tag) {
    case CF_TAG_UTF8:
    case CF_TAG_STRING:
        add_utf8(s, tag == CF_TAG_UTF8 ? index : cf_first(s->cls, index), ESCAPE_LITERAL);
        break;
    case CF_TAG_INTEGER ... CF_TAG_DOUBLE:
        add_number(s, index, tag);
        break;
    case CF_TAG_FIELDREF ... CF_TAG_INTERFACE_METHODREF:
        add_entry(s, cf_first(s->cls, index), CF_TAG_CLASS);
        text_add_char(s->out, '.');
        add_entry(s, cf_second(s->cls, index), CF_TAG_NAME_AND_TYPE);
        break;
    case CF_TAG_NAME_AND_TYPE:
        add_name(s, cf_first(s->cls, index));
        text_add_char(s->out, ':');
        add_utf8(s, cf_second(s->cls, index), ESCAPE_NOTHING);
        break;
    case CF_TAG_METHOD_HANDLE:
        add_handle(s, index);
        break;
    case CF_TAG_METHOD_TYPE:
        add_utf8(s, cf_first(s->cls, index), ESCAPE_NOTHING);
        break;
    case CF_TAG_DYNAMIC:
    case CF_TAG_INVOKE_DYNAMIC:
        add_dynamic(s, index);
        break;
    default:
        add_name(s, cf_first(s->cls, index));
    }
}

void constant_add(GString *out, const CfClass *cls, uint16_t index)
{
    add_entry(&(Speller){out, cls, .style = PLAIN}, index, cf_tag(cls, index));
}

void constant_add_deep(GString *out, const CfClass *cls, uint16_t index)
{
    add_entry(&(Speller){out, cls, DEEP, .start = out->len}, index, cf_tag(cls, index));
}

void constant_add_javap(GString *out, const CfClass *cls, uint16_t index, Escapes extra)
{
    add_entry(&(Speller){out, cls, JAVAP, .extra = extra}, index, cf_tag(cls, index));
}
