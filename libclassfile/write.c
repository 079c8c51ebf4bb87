/* Writing a builder's class as a class file (JVMS 4.1). */
#include "pool_draft.h"

typedef struct {
    GByteArray *out;
    const char *overflow; /* something that did not fit in two bytes */
} Writer;

static void put_u2(Writer *writer, uint32_t value, const char *what)
{
    if (value > UINT16_MAX)
        writer->overflow = what;
    cf_put(writer->out, value, 2);
}

static void put_attributes(Writer *writer, const GPtrArray *attributes);

static void put_code(Writer *writer, const CfCodeDraft *code)
{
    cf_put(writer->out, code->max_stack, 2);
    cf_put(writer->out, code->max_locals, 2);
    cf_put(writer->out, 0, 2); /* the length has four bytes, but must fit in two */
    put_u2(writer, code->bytes->len, "the length of a method's code");
    g_byte_array_append(writer->out, code->bytes->data, code->bytes->len);
    put_u2(writer, code->handlers->len, "the number of exception handlers");
    for (uint32_t i = 0; i < code->handlers->len; i++) {
        const CfHandler *row = &g_array_index(code->handlers, CfHandler, i);
        const uint32_t columns[] = {row->start, row->end, row->target, row->catch_type};

        for (size_t k = 0; k < G_N_ELEMENTS(columns); k++)
            put_u2(writer, columns[k], "a position in an exception table");
    }
    put_attributes(writer, code->attributes);
}

static void put_attributes(Writer *writer, const GPtrArray *attributes)
{
    put_u2(writer, attributes->len, "the number of attributes");
    for (uint32_t i = 0; i < attributes->len; i++) {
        const CfAttributeDraft *attribute = attributes->pdata[i];

        cf_put(writer->out, attribute->name_index, 2);
        cf_put(writer->out, 0, 4);
        uint32_t start = writer->out->len;
        if (attribute->code)
            put_code(writer, attribute->code);
        else
            g_byte_array_append(writer->out, attribute->data->data, attribute->data->len);
        uint32_t length = GUINT32_TO_BE(writer->out->len - start);
        memcpy(writer->out->data + start - sizeof length, &length, sizeof length);
    }
}

static void put_members(Writer *writer, const GPtrArray *members, const char *what)
{
    put_u2(writer, members->len, what);
    for (uint32_t i = 0; i < members->len; i++) {
        const CfMemberDraft *member = members->pdata[i];

        cf_put(writer->out, member->access, 2);
        cf_put(writer->out, member->name_index, 2);
        cf_put(writer->out, member->descriptor_index, 2);
        put_attributes(writer, member->attributes);
    }
}

GBytes *cf_builder_write(const CfBuilder *builder, GError **error)
{
    g_autoptr(GByteArray) out = g_byte_array_new();
    Writer writer = {out, NULL};

    cf_put(out, CF_MAGIC, 4);
    cf_put(out, builder->minor_version, 2);
    cf_put(out, builder->major_version, 2);
    cf_put(out, builder->pool->count, 2);
    g_byte_array_append(out, builder->pool->bytes->data, builder->pool->bytes->len);
    cf_put(out, builder->access, 2);
    cf_put(out, builder->this_index, 2);
    cf_put(out, builder->super_index, 2);
    put_u2(&writer, builder->interfaces->len, "the number of interfaces");
    for (uint32_t i = 0; i < builder->interfaces->len; i++)
        cf_put(out, g_array_index(builder->interfaces, uint16_t, i), 2);
    put_members(&writer, builder->fields, "the number of fields");
    put_members(&writer, builder->methods, "the number of methods");
    put_attributes(&writer, builder->attributes);

    if (builder->pool->problem)
        g_set_error_literal(error, CF_ERROR, CF_ERROR_FORMAT, builder->pool->problem);
    else if (writer.overflow)
        g_set_error(error, CF_ERROR, CF_ERROR_FORMAT, "%s is above 65535", writer.overflow);
    else
        return g_byte_array_free_to_bytes(g_steal_pointer(&out));
    return NULL;
}
