/* Format checks of attributes (JVMS 4.7). Annotations and stack maps are left to their readers. */
#include "check.h"
#include <stdlib.h>

enum { LINE_ROW = 4, LOCAL_ROW = 10, INNER_ROW = 8, PARAMETER_ROW = 4 };

static bool check_length(CfChecker *checker, const CfAttribute *attribute, uint32_t length)
{
    return attribute->length == length ||
           cf_reject(checker, "its length is %u instead of %u", attribute->length, length);
}

static uint32_t table_length(const CfAttribute *table, uint32_t row_size)
{
    return 2 + (table->length >= 2 ? cf_u2(table->data) * row_size : 0);
}

static bool check_table(CfChecker *checker, const CfAttribute *table, uint32_t row_size)
{
    return check_length(checker, table, table_length(table, row_size));
}

static bool check_single(CfChecker *checker, const CfAttribute *attribute, CfTag tag)
{
    return check_length(checker, attribute, 2) &&
           cf_check_index(checker, cf_u2(attribute->data), tag, "value");
}

static bool check_list(CfChecker *checker, const CfAttribute *list, CfTag tag)
{
    if (!check_table(checker, list, 2))
        return false;
    for (uint32_t at = 2; at < list->length; at += 2)
        if (!cf_check_index(checker, cf_u2(list->data + at), tag, "element"))
            return false;
    return true;
}

static bool check_optional(CfChecker *checker, uint16_t index, CfTag tag, const char *role)
{
    return !index || cf_check_index(checker, index, tag, role);
}

static CfTag constant_tag(CfText descriptor)
{
    switch (descriptor.length == 1 ? descriptor.bytes[0] : 'L') {
    case 'J':
        return CF_TAG_LONG;
    case 'F':
        return CF_TAG_FLOAT;
    case 'D':
        return CF_TAG_DOUBLE;
    case 'L':
        return cf_text_is(descriptor, "Ljava/lang/String;") ? CF_TAG_STRING : CF_TAG_NONE;
    default:
        return CF_TAG_INTEGER;
    }
}

static bool check_constant_value(CfChecker *checker, const CfAttribute *value,
                                 const CfMember *field)
{
    CfTag tag = constant_tag(cf_utf8(checker->cls, field->descriptor_index));

    return tag ? check_single(checker, value, tag)
               : cf_reject(checker, "the field's type has no constants");
}

static bool check_lines(CfChecker *checker, const CfAttribute *table, const CfCode *code)
{
    if (!check_table(checker, table, LINE_ROW))
        return false;
    for (uint32_t at = 2; at < table->length; at += LINE_ROW)
        if (cf_u2(table->data + at) >= code->length)
            return cf_reject(checker, "a line starts outside the code");
    return true;
}

static bool check_local(CfChecker *checker, const uint8_t *row, bool generic, const CfCode *code)
{
    uint16_t name = cf_u2(row + 4), type = cf_u2(row + 6);
    uint32_t start = cf_u2(row), slots = 1;

    if (start >= code->length || start + cf_u2(row + 2) > code->length)
        return cf_reject(checker, "a variable's range lies outside the code");
    if (generic) {
        if (!cf_check_index(checker, name, CF_TAG_UTF8, "name") ||
            !cf_check_index(checker, type, CF_TAG_UTF8, "signature"))
            return false;
        if (!checker->options->trusted &&
            !cf_legal_field_name(cf_utf8(checker->cls, name), checker->rules))
            return cf_reject(checker, "a variable has an illegal name");
    } else {
        if (!cf_check_field_type(checker, name, type))
            return false;
        CfText descriptor = cf_utf8(checker->cls, type);
        slots = descriptor.length == 1 ? cf_type_slots(descriptor.bytes[0]) : 1;
    }
    return cf_u2(row + 8) + slots <= code->max_locals ||
           cf_reject(checker, "there is no local variable %u", cf_u2(row + 8));
}

static bool check_locals(CfChecker *checker, const CfAttribute *table, const CfCode *code)
{
    if (!check_table(checker, table, LOCAL_ROW))
        return false;
    bool generic = table->kind == CF_ATTR_LOCAL_VARIABLE_TYPE_TABLE;
    for (uint32_t at = 2; at < table->length; at += LOCAL_ROW)
        if (!check_local(checker, table->data + at, generic, code))
            return false;
    return true;
}

/* Four 16-bit columns that tell a table's rows apart. */
typedef struct {
    uint64_t *keys;
    size_t count;
} RowKeys;

static int compare_keys(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The sorted keys of every table of `kind`: the first three columns of a row, and its last. */
static RowKeys sorted_keys(CfAttributes attributes, CfAttributeKind kind, uint32_t row_size)
{
    RowKeys rows = {NULL, 0};

    for (uint32_t i = 0; i < attributes.count; i++) {
        const CfAttribute *table = &attributes.items[i];

        if (table->kind != kind)
            continue;
        rows.keys = g_renew(uint64_t, rows.keys, rows.count + cf_u2(table->data) + 1);
        for (const uint8_t *row = table->data + 2; row < table->data + table->length;
             row += row_size)
            rows.keys[rows.count++] = (uint64_t)cf_u4(row) << 32 | (uint32_t)cf_u2(row + 4) << 16 |
                                      cf_u2(row + row_size - 2);
    }
    if (rows.count > 1)
        qsort(rows.keys, rows.count, sizeof *rows.keys, compare_keys);
    return rows;
}

static bool has_repeats(RowKeys rows)
{
    for (size_t i = 1; i < rows.count; i++)
        if (rows.keys[i - 1] == rows.keys[i])
            return true;
    return false;
}

static bool check_distinct_locals(CfChecker *checker, CfAttributes attributes)
{
    RowKeys locals = sorted_keys(attributes, CF_ATTR_LOCAL_VARIABLE_TABLE, LOCAL_ROW);
    /* HotSpot compares the generic types with the variables only if there are any. */
    RowKeys generics = locals.count
                           ? sorted_keys(attributes, CF_ATTR_LOCAL_VARIABLE_TYPE_TABLE, LOCAL_ROW)
                           : (RowKeys){NULL, 0};
    bool matched = true, repeated = has_repeats(locals) || has_repeats(generics);

    for (size_t i = 0; i < generics.count && matched; i++)
        matched = bsearch(&generics.keys[i], locals.keys, locals.count, sizeof *locals.keys,
                          compare_keys) != NULL;
    g_free(locals.keys);
    g_free(generics.keys);
    if (repeated)
        return cf_reject(checker, "a local variable is described twice");
    return matched || cf_reject(checker, "a row of LocalVariableTypeTable matches no variable");
}

static bool check_inner_class(CfChecker *checker, const uint8_t *row)
{
    uint16_t inner = cf_u2(row), outer = cf_u2(row + 2);

    return cf_check_index(checker, inner, CF_TAG_CLASS, "inner class") &&
           (!outer || cf_check_plain_class(checker, outer, "outer class")) &&
           check_optional(checker, cf_u2(row + 4), CF_TAG_UTF8, "name") &&
           (inner != outer || cf_reject(checker, "a class is its own outer class")) &&
           cf_check_class_flags(checker, cf_u2(row + 6));
}

static bool check_inner_classes(CfChecker *checker, const CfAttribute *table)
{
    uint32_t length = table_length(table, INNER_ROW);
    bool lenient = checker->cls->major_version < 49;

    if (!(lenient && table->length > length) && !check_length(checker, table, length))
        return false;
    for (uint32_t at = 2; at < length; at += INNER_ROW)
        if (!check_inner_class(checker, table->data + at))
            return false;
    if (lenient || checker->options->trusted)
        return true;
    RowKeys rows = sorted_keys((CfAttributes){table, 1}, CF_ATTR_INNER_CLASSES, INNER_ROW);
    bool repeated = has_repeats(rows);
    g_free(rows.keys);
    return !repeated || cf_reject(checker, "a class is listed twice");
}

static bool check_bootstraps(CfChecker *checker)
{
    const CfClass *cls = checker->cls;

    for (uint32_t i = 0; i < cls->bootstrap_count; i++) {
        const CfBootstrap *row = &cls->bootstraps[i];

        if (!cf_check_index(checker, row->handle_index, CF_TAG_METHOD_HANDLE, "bootstrap method"))
            return false;
        for (size_t k = 0; k < row->argument_count; k++)
            if (!cf_tag_is_loadable(cf_tag(cls, cf_u2(row->arguments + 2 * k))))
                return cf_reject(checker, "argument %zu of method %u is no constant", k, i);
    }
    return true;
}

static bool check_contents(CfChecker *checker, const CfAttribute *attribute, const CfMember *member)
{
    const CfClass *cls = checker->cls;
    const uint8_t *data = attribute->data;

    switch (attribute->kind) {
    case CF_ATTR_CONSTANT_VALUE:
        return check_constant_value(checker, attribute, member);
    case CF_ATTR_SYNTHETIC:
    case CF_ATTR_DEPRECATED:
        return check_length(checker, attribute, 0);
    case CF_ATTR_SIGNATURE:
    case CF_ATTR_SOURCE_FILE:
        return check_single(checker, attribute, CF_TAG_UTF8);
    case CF_ATTR_NEST_HOST:
        return check_single(checker, attribute, CF_TAG_CLASS) &&
               (!cf_attribute_find(cls->attributes, CF_ATTR_NEST_MEMBERS) ||
                cf_reject(checker, "the class has NestMembers too"));
    case CF_ATTR_MODULE_MAIN_CLASS:
        return check_single(checker, attribute, CF_TAG_CLASS);
    case CF_ATTR_MODULE_PACKAGES:
        return check_list(checker, attribute, CF_TAG_PACKAGE);
    case CF_ATTR_EXCEPTIONS:
    case CF_ATTR_NEST_MEMBERS:
        return check_list(checker, attribute, CF_TAG_CLASS);
    case CF_ATTR_PERMITTED_SUBCLASSES:
        return check_list(checker, attribute, CF_TAG_CLASS) &&
               (!(cls->access & CF_ACC_FINAL) || cf_reject(checker, "the class is final"));
    case CF_ATTR_INNER_CLASSES:
        return check_inner_classes(checker, attribute);
    case CF_ATTR_ENCLOSING_METHOD:
        return check_length(checker, attribute, 4) &&
               cf_check_index(checker, cf_u2(data), CF_TAG_CLASS, "class") &&
               check_optional(checker, cf_u2(data + 2), CF_TAG_NAME_AND_TYPE, "method");
    case CF_ATTR_LINE_NUMBER_TABLE:
        return check_lines(checker, attribute, member->code);
    case CF_ATTR_LOCAL_VARIABLE_TABLE:
    case CF_ATTR_LOCAL_VARIABLE_TYPE_TABLE:
        return check_locals(checker, attribute, member->code);
    case CF_ATTR_BOOTSTRAP_METHODS:
        return check_bootstraps(checker);
    case CF_ATTR_METHOD_PARAMETERS:
        return check_length(checker, attribute,
                            1 + (attribute->length ? data[0] * PARAMETER_ROW : 0));
    default:
        return true;
    }
}

static bool check_all(CfChecker *checker, CfAttributes attributes, const CfMember *member,
                      bool in_code)
{
    uint64_t seen = 0;

    for (uint32_t i = 0; i < attributes.count; i++) {
        const CfAttribute *attribute = &attributes.items[i];
        const CfAttributeInfo *info = &cf_attribute_info[attribute->kind];
        /* HotSpot passes over type annotations inside code. */
        bool repeats = info->repeats || (in_code && attribute->kind != CF_ATTR_STACK_MAP_TABLE);

        if (!cf_check_index(checker, attribute->name_index, CF_TAG_UTF8, "attribute name"))
            return false;
        if (seen >> attribute->kind & 1 && !repeats)
            return cf_reject(checker, "more than one %s attribute", info->name.bytes);
        seen |= UINT64_C(1) << attribute->kind;
        if (!check_contents(checker, attribute, member)) {
            g_prefix_error(checker->error, "%s attribute at byte offset %td: ", info->name.bytes,
                           attribute->data - 6 - checker->cls->bytes);
            return false;
        }
    }
    return !(seen >> CF_ATTR_LOCAL_VARIABLE_TABLE & 1) || checker->options->trusted ||
           checker->cls->major_version < 49 || check_distinct_locals(checker, attributes);
}

bool cf_check_attributes(CfChecker *checker, CfAttributes attributes, const CfMember *member)
{
    return check_all(checker, attributes, member, false);
}

bool cf_check_code_attributes(CfChecker *checker, const CfMember *method)
{
    return check_all(checker, method->code->attributes, method, true);
}
