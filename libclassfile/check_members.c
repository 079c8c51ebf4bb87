/* Format checks of interfaces, fields and methods (JVMS 4.1, 4.5, 4.6). */
#include "check.h"
#include <stdlib.h>

enum {
    VISIBILITY = CF_ACC_PUBLIC | CF_ACC_PRIVATE | CF_ACC_PROTECTED,
    FIELD_FLAGS = 0x50df,
    METHOD_FLAGS = 0x1dff,
    MAX_ARGUMENT_SLOTS = 255,
};

static bool has_flags(uint32_t access, uint32_t required, uint32_t forbidden)
{
    return (access & (required | forbidden)) == required;
}

static bool has_one_visibility_at_most(uint32_t access)
{
    uint32_t visibility = access & VISIBILITY;
    return !(visibility & (visibility - 1));
}

/* `flags`, if the class is of version 49 or later, which made the rules stricter. */
static uint32_t since_49(const CfClass *cls, uint32_t flags)
{
    return cls->major_version >= 49 ? flags : 0;
}

static bool legal_field_flags(const CfClass *cls, uint32_t access)
{
    if (!has_one_visibility_at_most(access) || has_flags(access, CF_ACC_FINAL | CF_ACC_VOLATILE, 0))
        return false;
    return !(cls->access & CF_ACC_INTERFACE) ||
           has_flags(access, CF_ACC_PUBLIC | CF_ACC_STATIC | CF_ACC_FINAL,
                     CF_ACC_TRANSIENT | since_49(cls, CF_ACC_ENUM));
}

static bool legal_method_flags(const CfClass *cls, uint32_t access, bool is_constructor)
{
    const uint32_t needs_body = CF_ACC_STATIC | CF_ACC_FINAL | CF_ACC_NATIVE;
    uint32_t strict = cls->major_version < 61 ? CF_ACC_STRICT : 0;
    bool in_interface = cls->access & CF_ACC_INTERFACE;

    if (in_interface && is_constructor)
        return false;
    if (in_interface && cls->major_version < 49)
        return has_flags(access, CF_ACC_PUBLIC | CF_ACC_ABSTRACT, needs_body);
    if (!has_one_visibility_at_most(access))
        return false;
    if (access & CF_ACC_ABSTRACT &&
        access & (needs_body | CF_ACC_PRIVATE | since_49(cls, CF_ACC_SYNCHRONIZED | strict)))
        return false;
    if (is_constructor)
        return !(access & (needs_body | CF_ACC_SYNCHRONIZED | CF_ACC_ABSTRACT |
                           since_49(cls, CF_ACC_BRIDGE)));
    if (!in_interface)
        return true;
    if (cls->major_version < 52)
        return has_flags(access, CF_ACC_PUBLIC | CF_ACC_ABSTRACT, 0);
    return access & (CF_ACC_PUBLIC | CF_ACC_PRIVATE) &&
           !(access & (CF_ACC_NATIVE | CF_ACC_FINAL | CF_ACC_SYNCHRONIZED));
}

static bool reject_flags(CfChecker *checker, const CfMember *member)
{
    return cf_reject(checker, "illegal access flags 0x%04x", member->access);
}

static bool check_field(CfChecker *checker, CfMember *field)
{
    field->access &= FIELD_FLAGS;
    return cf_check_field_type(checker, field->name_index, field->descriptor_index) &&
           (checker->options->trusted || legal_field_flags(checker->cls, field->access) ||
            reject_flags(checker, field)) &&
           cf_check_attributes(checker, field->attributes, field);
}

static bool check_method_flags(CfChecker *checker, CfMember *method)
{
    const CfClass *cls = checker->cls;
    CfText name = cf_utf8(cls, method->name_index);

    method->access &= METHOD_FLAGS;
    if (!cf_text_is(name, "<clinit>"))
        return checker->options->trusted ||
               legal_method_flags(cls, method->access, cf_text_is(name, "<init>")) ||
               reject_flags(checker, method);
    /* A class initializer's other flags are ignored (JVMS 4.6). */
    if (cls->major_version < 51)
        method->access = CF_ACC_STATIC;
    method->access &= CF_ACC_STATIC | CF_ACC_STRICT;
    return method->access & CF_ACC_STATIC || cf_reject(checker, "it is not static");
}

static bool check_arguments(CfChecker *checker, const CfMember *method)
{
    uint32_t slots = cf_parameter_slots(cf_utf8(checker->cls, method->descriptor_index)) +
                     !(method->access & CF_ACC_STATIC);

    if (slots > MAX_ARGUMENT_SLOTS)
        return cf_reject(checker, "its arguments fill more than %d slots", MAX_ARGUMENT_SLOTS);
    return !method->code || slots <= method->code->max_locals ||
           cf_reject(checker, "its arguments do not fit in its local variables");
}

static bool check_code(CfChecker *checker, const CfMember *method)
{
    const CfCode *code = method->code;

    if (method->access & (CF_ACC_NATIVE | CF_ACC_ABSTRACT))
        return !code || cf_reject(checker, "a native or abstract method has a Code attribute");
    if (!code)
        return cf_reject(checker, "there is no Code attribute");
    if (code->length == 0 || code->length > UINT16_MAX)
        return cf_reject(checker, "illegal code length %u", code->length);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const CfHandler *row = &code->handlers[i];

        if (row->start >= row->end || row->end > code->length || row->target >= code->length)
            return cf_reject(checker, "exception handler %u lies outside the code", i);
        if (row->catch_type &&
            !cf_check_index(checker, row->catch_type, CF_TAG_CLASS, "catch type"))
            return false;
    }
    return cf_check_code_attributes(checker, method);
}

static bool check_method(CfChecker *checker, CfMember *method)
{
    return cf_check_method_type(checker, method->name_index, method->descriptor_index) &&
           check_method_flags(checker, method) &&
           (checker->options->trusted || check_arguments(checker, method)) &&
           check_code(checker, method) && cf_check_attributes(checker, method->attributes, method);
}

static bool check_component(CfChecker *checker, CfMember *component)
{
    return cf_check_field_type(checker, component->name_index, component->descriptor_index) &&
           cf_check_attributes(checker, component->attributes, component);
}

static bool check_each(CfChecker *checker, const CfMember *members, uint32_t count,
                       bool (*check)(CfChecker *, CfMember *), const char *noun)
{
    for (uint32_t i = 0; i < count; i++) {
        /* The class is not published yet, so its flags may still be put in their normal form. */
        if (check(checker, (CfMember *)&members[i]))
            continue;
        if (cf_tag(checker->cls, members[i].name_index) == CF_TAG_UTF8)
            g_prefix_error(checker->error, "%s %.*s: ", noun,
                           CF_TEXT_ARGS(cf_utf8(checker->cls, members[i].name_index)));
        else
            g_prefix_error(checker->error, "%s %u: ", noun, i);
        return false;
    }
    return true;
}

/* Equal texts may sit at different pool indices, so declarations are compared by their texts. */
typedef struct {
    CfText name, descriptor;
} Declaration;

static int compare_texts(CfText a, CfText b)
{
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return a.bytes == b.bytes ? 0 : memcmp(a.bytes, b.bytes, a.length);
}

static int compare_declarations(const void *left, const void *right)
{
    const Declaration *a = left, *b = right;
    int order = compare_texts(a->name, b->name);

    return order ? order : compare_texts(a->descriptor, b->descriptor);
}

static bool check_distinct(CfChecker *checker, Declaration *all, uint32_t count, const char *noun)
{
    qsort(all, count, sizeof *all, compare_declarations);
    for (uint32_t i = 1; i < count; i++)
        if (compare_declarations(&all[i - 1], &all[i]) == 0)
            return cf_reject(checker, "duplicate %s %.*s", noun, CF_TEXT_ARGS(all[i].name));
    return true;
}

static bool check_distinct_members(CfChecker *checker, const CfMember *members, uint32_t count,
                                   const char *noun)
{
    if (count < 2 || checker->options->trusted)
        return true;
    g_autofree Declaration *all = g_new(Declaration, count);
    for (uint32_t i = 0; i < count; i++)
        all[i] = (Declaration){cf_utf8(checker->cls, members[i].name_index),
                               cf_utf8(checker->cls, members[i].descriptor_index)};
    return check_distinct(checker, all, count, noun);
}

static bool check_interfaces(CfChecker *checker)
{
    const CfClass *cls = checker->cls;

    for (uint32_t i = 0; i < cls->interface_count; i++)
        if (!cf_check_plain_class(checker, cls->interfaces[i], "interface"))
            return false;
    if (cls->interface_count < 2 || checker->options->trusted)
        return true;
    g_autofree Declaration *all = g_new(Declaration, cls->interface_count);
    for (uint32_t i = 0; i < cls->interface_count; i++)
        all[i] = (Declaration){cf_name(cls, cls->interfaces[i]), cf_text("")};
    return check_distinct(checker, all, cls->interface_count, "interface");
}

bool cf_check_members(CfChecker *checker)
{
    const CfClass *cls = checker->cls;

    return check_interfaces(checker) &&
           check_each(checker, cls->fields, cls->field_count, check_field, "field") &&
           check_distinct_members(checker, cls->fields, cls->field_count, "field") &&
           check_each(checker, cls->methods, cls->method_count, check_method, "method") &&
           check_distinct_members(checker, cls->methods, cls->method_count, "method") &&
           check_each(checker, cls->components, cls->component_count, check_component,
                      "record component");
}
