#include "names.h"

enum { MAX_DIMENSIONS = 255 };

/* The characters that end an unqualified name; ANGLE only in a method's. */
enum { SEPARATOR = 1, ANGLE = 2 };
static const uint8_t reserved[256] = {['.'] = SEPARATOR, [';'] = SEPARATOR, ['['] = SEPARATOR,
                                      ['/'] = SEPARATOR, ['<'] = ANGLE,     ['>'] = ANGLE};

static const char *const primitive_names[256] = {
    ['B'] = "byte", ['C'] = "char", ['D'] = "double", ['F'] = "float",
    ['I'] = "int",  ['J'] = "long", ['S'] = "short",  ['Z'] = "boolean"};

/* The skip functions give the index after what they match at `at`, or 0 when nothing does. */

static inline uint32_t skip_unqualified(CfText text, uint32_t at, uint8_t stops)
{
    uint32_t start = at;

    while (at < text.length && !(reserved[(uint8_t)text.bytes[at]] & stops))
        at++;
    return at > start ? at : 0;
}

bool cf_is_identifier_char(gunichar c, bool first)
{
    if (g_unichar_isalpha(c) || c == '_' || c == '$')
        return true;
    switch (g_unichar_type(c)) {
    case G_UNICODE_LETTER_NUMBER:
    case G_UNICODE_CURRENCY_SYMBOL:
    case G_UNICODE_CONNECT_PUNCTUATION:
        return true;
    case G_UNICODE_DECIMAL_NUMBER:
    case G_UNICODE_SPACING_MARK:
    case G_UNICODE_NON_SPACING_MARK:
    case G_UNICODE_FORMAT:
        return !first;
    case G_UNICODE_CONTROL:
        return !first && !(c >= '\t' && c <= '\r') && !(c >= 0x1c && c <= 0x1f);
    default:
        return false;
    }
}

static uint32_t skip_identifier(CfText text, uint32_t start, bool allow_slash)
{
    uint32_t at = start;

    for (gunichar previous = 0; at < text.length;) {
        uint32_t next = at;
        gunichar c = cf_mutf8_next_code_point(text, &next);

        if (c == '/' && previous == '/')
            return 0;
        /* HotSpot departs from the language here: it refuses the ASCII controls. */
        if (c == '/' ? !allow_slash
                     : !cf_is_identifier_char(c, at == start) || g_ascii_iscntrl(text.bytes[at]))
            break;
        previous = c;
        at = next;
    }
    return at > start ? at : 0;
}

static inline bool has_at(CfText text, uint32_t at, char c)
{
    return at < text.length && text.bytes[at] == c;
}

static uint32_t skip_class_name(CfText text, uint32_t at, CfNameRules rules)
{
    if (rules == CF_NAMES_IDENTIFIERS)
        return skip_identifier(text, at, true);
    while ((at = skip_unqualified(text, at, SEPARATOR)) && has_at(text, at, '/'))
        at++;
    return at;
}

static uint32_t skip_type(CfText text, uint32_t start, CfNameRules rules)
{
    uint32_t at = start;

    while (has_at(text, at, '['))
        at++;
    if (at >= text.length || at - start > MAX_DIMENSIONS)
        return 0;
    if (text.bytes[at] != 'L')
        return primitive_names[(uint8_t)text.bytes[at]] ? at + 1 : 0;
    at = skip_class_name(text, at + 1, rules);
    return at && has_at(text, at, ';') ? at + 1 : 0;
}

static inline bool is_whole(CfText text, uint32_t end)
{
    return end && end == text.length;
}

bool cf_legal_class_name(CfText name, CfNameRules rules)
{
    return is_whole(name, has_at(name, 0, '[') ? skip_type(name, 0, rules)
                                               : skip_class_name(name, 0, rules));
}

static bool legal_member_name(CfText name, CfNameRules rules, uint8_t stops)
{
    return is_whole(name, rules == CF_NAMES_IDENTIFIERS ? skip_identifier(name, 0, false)
                                                        : skip_unqualified(name, 0, stops));
}

bool cf_legal_field_name(CfText name, CfNameRules rules)
{
    return legal_member_name(name, rules, SEPARATOR);
}

bool cf_legal_method_name(CfText name, CfNameRules rules)
{
    return cf_text_is(name, "<init>") || cf_text_is(name, "<clinit>") ||
           legal_member_name(name, rules, SEPARATOR | ANGLE);
}

bool cf_legal_field_descriptor(CfText descriptor, CfNameRules rules)
{
    return is_whole(descriptor, skip_type(descriptor, 0, rules));
}

bool cf_legal_method_descriptor(CfText descriptor, CfNameRules rules)
{
    uint32_t at = has_at(descriptor, 0, '(');

    while (at && !has_at(descriptor, at, ')'))
        at = skip_type(descriptor, at, rules);
    if (!at)
        return false;
    return is_whole(descriptor, has_at(descriptor, at + 1, 'V')
                                    ? at + 2
                                    : skip_type(descriptor, at + 1, rules));
}

bool cf_is_class_name(CfText name)
{
    return cf_legal_class_name(name, CF_NAMES_UNQUALIFIED);
}

bool cf_is_field_descriptor(CfText descriptor)
{
    return cf_legal_field_descriptor(descriptor, CF_NAMES_UNQUALIFIED);
}

bool cf_is_method_descriptor(CfText descriptor)
{
    return cf_legal_method_descriptor(descriptor, CF_NAMES_UNQUALIFIED);
}

CfText cf_return_type(CfText descriptor)
{
    /* A class name may hold ')', so the parameters have to be walked. */
    CfParameters p = cf_parameters(descriptor);

    while (cf_parameters_next(&p))
        continue;
    const char *start = p.type.bytes + p.type.length + 1;
    return (CfText){start, descriptor.length - (uint32_t)(start - descriptor.bytes)};
}

uint32_t cf_parameter_count(CfText descriptor)
{
    uint32_t count = 0;

    for (CfParameters p = cf_parameters(descriptor); cf_parameters_next(&p);)
        count++;
    return count;
}

uint32_t cf_parameter_slots(CfText descriptor)
{
    uint32_t slots = 0;

    for (CfParameters p = cf_parameters(descriptor); cf_parameters_next(&p);)
        slots += cf_type_slots(p.type.bytes[0]);
    return slots;
}

void cf_append_type(GString *out, CfText type)
{
    uint32_t dimensions = 0;

    while (type.bytes[dimensions] == '[')
        dimensions++;
    uint8_t element = (uint8_t)type.bytes[dimensions];
    if (element == 'L') {
        for (uint32_t at = dimensions + 1; at + 1 < type.length; at++)
            g_string_append_c(out, type.bytes[at] == '/' ? '.' : type.bytes[at]);
    } else {
        g_string_append(out, element == 'V' ? "void" : primitive_names[element]);
    }
    while (dimensions--)
        g_string_append(out, "[]");
}
