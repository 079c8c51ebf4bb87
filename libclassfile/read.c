/* The structure of a class file (JVMS 4.1): where everything is, but not whether it is legal. */
#include "attribute.h"
#include <jvmkit/reader.h>

GQuark cf_error_quark(void)
{
    return g_quark_from_static_string("jvmkit-classfile-error");
}

enum { HANDLER_SIZE = 8 };

typedef struct {
    CfArena *arena;
    CfClass *cls;
    bool as_jvm;
    GError *error;
} Parser;

static const struct {
    const char *name;
    uint8_t size; /* after the tag; a Utf8 has its text as well */
} tag_info[] = {
    [CF_TAG_UTF8] = {"Utf8", 2},
    [CF_TAG_INTEGER] = {"Integer", 4},
    [CF_TAG_FLOAT] = {"Float", 4},
    [CF_TAG_LONG] = {"Long", 8},
    [CF_TAG_DOUBLE] = {"Double", 8},
    [CF_TAG_CLASS] = {"Class", 2},
    [CF_TAG_STRING] = {"String", 2},
    [CF_TAG_FIELDREF] = {"Fieldref", 4},
    [CF_TAG_METHODREF] = {"Methodref", 4},
    [CF_TAG_INTERFACE_METHODREF] = {"InterfaceMethodref", 4},
    [CF_TAG_NAME_AND_TYPE] = {"NameAndType", 4},
    [CF_TAG_METHOD_HANDLE] = {"MethodHandle", 3},
    [CF_TAG_METHOD_TYPE] = {"MethodType", 2},
    [CF_TAG_DYNAMIC] = {"Dynamic", 4},
    [CF_TAG_INVOKE_DYNAMIC] = {"InvokeDynamic", 4},
    [CF_TAG_MODULE] = {"Module", 2},
    [CF_TAG_PACKAGE] = {"Package", 2},
};

const char *cf_tag_name(uint32_t tag)
{
    return tag < G_N_ELEMENTS(tag_info) ? tag_info[tag].name : NULL;
}

uint32_t cf_entry_size(const CfClass *cls, uint16_t index)
{
    CfTag tag = cf_tag(cls, index);

    return 1 + tag_info[tag].size + (tag == CF_TAG_UTF8 ? cf_utf8(cls, index).length : 0);
}

static bool fail(Parser *parser, const uint8_t *at, const char *problem)
{
    g_set_error(&parser->error, CF_ERROR, CF_ERROR_FORMAT, "%s at byte offset %td", problem,
                at - parser->cls->bytes);
    return false;
}

/* Adds a structure that holds the fault, innermost first. */
G_GNUC_PRINTF(2, 3) static bool within(Parser *parser, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *structure = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = parser->error->message;
    parser->error->message = g_strconcat(message, ", in ", structure, NULL);
    return false;
}

static bool intact(Parser *parser, const CfReader *reader)
{
    return !reader->failed || fail(parser, reader->at, "truncated");
}

static bool finished(Parser *parser, const CfReader *reader)
{
    return intact(parser, reader) &&
           (cf_reader_done(reader) || fail(parser, reader->at, "extra bytes"));
}

/* Room for `count` rows, or for the few that a short input could start. */
static void *new_rows(Parser *parser, const CfReader *reader, size_t count, size_t size)
{
    return count ? cf_arena_alloc(parser->arena, size * MIN(count, cf_reader_left(reader) / 2 + 1))
                 : NULL;
}

static bool read_pool(Parser *parser, CfReader *reader)
{
    CfClass *cls = parser->cls;
    uint32_t count = cf_read_u2(reader);

    if (!intact(parser, reader) || (!count && !fail(parser, reader->at - 2, "a count of zero")))
        return within(parser, "the constant pool");
    uint8_t *tags = cf_arena_array(parser->arena, uint8_t, count);
    uint32_t *offsets = cf_arena_array(parser->arena, uint32_t, count);
    cls->tags = tags;
    cls->offsets = offsets;

    CfReader in = *reader; /* a copy stays in registers */
    uint32_t index = 1;
    while (index < count) {
        uint8_t tag = cf_read_u1(&in);
        const uint8_t *entry = in.at;
        uint32_t width = cf_tag_slots(tag);

        if (!cf_tag_name(tag) || index + width > count)
            break;
        cf_read_bytes(&in, tag == CF_TAG_UTF8 ? cf_read_u2(&in) : tag_info[tag].size);
        if (in.failed)
            break;
        tags[index] = tag;
        offsets[index] = (uint32_t)(entry - cls->bytes);
        index += width;
    }
    cls->pool_count = (uint16_t)index;
    *reader = in;
    if (index == count)
        return true;
    if (intact(parser, reader))
        fail(parser, in.at - 1, cf_tag_name(in.at[-1]) ? "no room for two slots" : "unknown tag");
    return within(parser, "constant pool entry #%u", index);
}

static CfAttributeKind classify(const Parser *parser, uint16_t name_index, uint32_t place)
{
    CfAttributeKind kind = cf_attribute_kind(parser->cls, name_index, place);

    return parser->as_jvm && parser->cls->major_version < cf_attribute_info[kind].since
               ? CF_ATTR_UNKNOWN
               : kind;
}

static bool read_attributes(Parser *parser, CfReader *reader, uint32_t place, CfAttributes *table)
{
    uint32_t count = cf_read_u2(reader);
    CfAttribute *items = new_rows(parser, reader, count, sizeof *items);

    table->items = items;
    for (uint32_t i = 0; i < count; i++) {
        uint16_t name_index = cf_read_u2(reader);
        uint32_t length = cf_read_u4(reader);
        const uint8_t *data = cf_read_bytes(reader, length);
        CfAttributeKind kind = classify(parser, name_index, place);

        if (!intact(parser, reader))
            return kind ? within(parser, "the %s attribute", cf_attribute_info[kind].name.bytes)
                        : within(parser, "attribute %u", i);
        items[table->count++] = (CfAttribute){data, length, name_index, kind};
    }
    return intact(parser, reader) || within(parser, "the count of attributes");
}

static bool read_handlers(Parser *parser, CfReader *reader, CfCode *code)
{
    uint32_t count = cf_read_u2(reader);
    const uint8_t *row = cf_read_bytes(reader, (size_t)count * HANDLER_SIZE);

    if (!row || reader->failed)
        return intact(parser, reader) || within(parser, "the exception table");
    CfHandler *handlers = count ? cf_arena_array(parser->arena, CfHandler, count) : NULL;
    for (uint32_t i = 0; i < count; i++, row += HANDLER_SIZE)
        handlers[i] = (CfHandler){cf_u2(row), cf_u2(row + 2), cf_u2(row + 4), cf_u2(row + 6)};
    code->handlers = handlers;
    code->handler_count = count;
    return true;
}

/* A short table is searched quickly in any order, so it is not read here. */
static bool has_sorted_lines(CfAttributes attributes)
{
    enum { LONG_TABLE = 256 };
    const CfAttribute *table = cf_attribute_find(attributes, CF_ATTR_LINE_NUMBER_TABLE);

    if (!table || table->length < LONG_TABLE)
        return false;
    for (const CfAttribute *other = table + 1; other < attributes.items + attributes.count; other++)
        if (other->kind == CF_ATTR_LINE_NUMBER_TABLE)
            return false;
    for (uint32_t at = 6; at + 4 <= table->length; at += 4)
        if (cf_u2(table->data + at) <= cf_u2(table->data + at - 4))
            return false;
    return true;
}

static bool read_code(Parser *parser, CfMember *method)
{
    const CfAttribute *attribute = cf_attribute_find(method->attributes, CF_ATTR_CODE);

    if (!attribute)
        return true;
    CfReader reader = cf_attribute_reader(attribute);
    CfCode *code = cf_arena_array(parser->arena, CfCode, 1);
    code->max_stack = cf_read_u2(&reader);
    code->max_locals = cf_read_u2(&reader);
    code->length = cf_read_u4(&reader);
    code->bytes = cf_read_bytes(&reader, code->length);
    if (!reader.failed)
        method->code = code;
    if (!intact(parser, &reader) || !read_handlers(parser, &reader, code) ||
        !read_attributes(parser, &reader, CF_IN_CODE, &code->attributes) ||
        !finished(parser, &reader))
        return within(parser, "the Code attribute");
    code->has_sorted_lines = has_sorted_lines(code->attributes);
    return true;
}

static bool read_members(Parser *parser, CfReader *reader, CfPlace place, const CfMember **table,
                         uint16_t *done)
{
    const char *noun = place == CF_IN_FIELD    ? "field"
                       : place == CF_IN_METHOD ? "method"
                                               : "record component";
    uint32_t count = cf_read_u2(reader);
    CfMember *members = new_rows(parser, reader, count, sizeof *members);

    *table = members;
    for (uint32_t i = 0; i < count; i++) {
        CfMember *member = &members[i];

        member->access = place == CF_IN_COMPONENT ? 0 : cf_read_u2(reader);
        member->name_index = cf_read_u2(reader);
        member->descriptor_index = cf_read_u2(reader);
        if (!intact(parser, reader))
            return within(parser, "%s %u", noun, i);
        ++*done;
        bool has_constant =
            place == CF_IN_FIELD && (member->access & CF_ACC_STATIC || !parser->as_jvm);
        uint32_t places = place | (has_constant ? CF_IN_STATIC_FIELD : 0);
        if (!read_attributes(parser, reader, places, &member->attributes) ||
            !read_code(parser, member))
            return within(parser, "%s %u", noun, i);
    }
    return intact(parser, reader) || within(parser, "the count of %ss", noun);
}

static bool read_bootstraps(Parser *parser)
{
    CfClass *cls = parser->cls;
    const CfAttribute *attribute = cf_attribute_find(cls->attributes, CF_ATTR_BOOTSTRAP_METHODS);

    if (!attribute)
        return true;
    CfReader reader = cf_attribute_reader(attribute);
    uint32_t count = cf_read_u2(&reader);
    CfBootstrap *rows = new_rows(parser, &reader, count, sizeof *rows);
    cls->bootstraps = rows;
    for (uint32_t i = 0; i < count && !reader.failed; i++) {
        rows[i].handle_index = cf_read_u2(&reader);
        rows[i].argument_count = cf_read_u2(&reader);
        rows[i].arguments = cf_read_bytes(&reader, (size_t)rows[i].argument_count * 2);
        cls->bootstrap_count += !reader.failed;
    }
    return finished(parser, &reader) || within(parser, "the BootstrapMethods attribute");
}

static bool read_record(Parser *parser)
{
    CfClass *cls = parser->cls;
    const CfAttribute *attribute = cf_attribute_find(cls->attributes, CF_ATTR_RECORD);

    if (!attribute)
        return true;
    CfReader reader = cf_attribute_reader(attribute);
    return (read_members(parser, &reader, CF_IN_COMPONENT, &cls->components,
                         &cls->component_count) &&
            finished(parser, &reader)) ||
           within(parser, "the Record attribute");
}

static bool read_header(Parser *parser, CfReader *reader)
{
    uint32_t magic = cf_read_u4(reader);

    if (!reader->failed && magic != CF_MAGIC)
        return fail(parser, parser->cls->bytes, "not a class file: wrong magic number");
    parser->cls->minor_version = cf_read_u2(reader);
    parser->cls->major_version = cf_read_u2(reader);
    return intact(parser, reader) || within(parser, "the header");
}

static bool read_supertypes(Parser *parser, CfReader *reader)
{
    CfClass *cls = parser->cls;

    cls->access = cf_read_u2(reader);
    cls->this_index = cf_read_u2(reader);
    cls->super_index = cf_read_u2(reader);
    if (!intact(parser, reader))
        return within(parser, "the class's flags and names");
    uint32_t count = cf_read_u2(reader);
    uint16_t *interfaces = new_rows(parser, reader, count, sizeof *interfaces);
    cls->interfaces = interfaces;
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        interfaces[i] = cf_read_u2(reader);
        cls->interface_count += !reader->failed;
    }
    return intact(parser, reader) || within(parser, "the interfaces");
}

static bool read_class(Parser *parser)
{
    CfClass *cls = parser->cls;
    CfReader reader = cf_reader(cls->bytes, cls->size);

    if (!read_header(parser, &reader) || !read_pool(parser, &reader) ||
        !read_supertypes(parser, &reader))
        return false;
    uint32_t place = CF_IN_CLASS | (cls->access & CF_ACC_MODULE ? CF_IN_MODULE : 0);
    return read_members(parser, &reader, CF_IN_FIELD, &cls->fields, &cls->field_count) &&
           read_members(parser, &reader, CF_IN_METHOD, &cls->methods, &cls->method_count) &&
           read_attributes(parser, &reader, place, &cls->attributes) && read_bootstraps(parser) &&
           read_record(parser) && (finished(parser, &reader) || within(parser, "the file's end"));
}

static const CfClass *read_bytes(CfArena *arena, const uint8_t *bytes, size_t size, bool as_jvm,
                                 GError **error)
{
    Parser parser = {arena, cf_arena_array(arena, CfClass, 1), as_jvm, NULL};

    parser.cls->bytes = size ? bytes : (const uint8_t *)"";
    parser.cls->size = (uint32_t)MIN(size, UINT32_MAX);
    if (!read_class(&parser))
        g_propagate_error(error, parser.error);
    return parser.cls;
}

const CfClass *cf_class_read(CfArena *arena, const uint8_t *bytes, size_t size, GError **error)
{
    return read_bytes(arena, bytes, size, false, error);
}

const CfClass *cf_class_read_as_jvm(CfArena *arena, const uint8_t *bytes, size_t size,
                                    GError **error)
{
    return read_bytes(arena, bytes, size, true, error);
}
