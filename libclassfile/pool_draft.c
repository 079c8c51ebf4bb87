#include "pool_draft.h"

/* Takes `entry`. */
static uint16_t append_entry(CfPoolDraft *pool, GBytes *entry)
{
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(entry, &size);
    uint32_t index = pool->count;

    pool->count += cf_tag_slots(bytes[0]);
    g_byte_array_append(pool->bytes, bytes, (guint)size);
    g_hash_table_insert(pool->indices, entry, GUINT_TO_POINTER(index));
    return (uint16_t)index;
}

CfPoolDraft *cf_pool_draft_new(const CfClass *cls)
{
    CfPoolDraft *pool = g_new0(CfPoolDraft, 1);

    pool->bytes = g_byte_array_new();
    pool->count = 1;
    pool->indices =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (uint32_t index = 1; cls && index < cls->pool_count; index++)
        if (cf_tag(cls, index))
            append_entry(pool, g_bytes_new(cf_entry(cls, index) - 1, cf_entry_size(cls, index)));
    return pool;
}

void cf_pool_draft_free(CfPoolDraft *pool)
{
    g_byte_array_unref(pool->bytes);
    g_hash_table_unref(pool->indices);
    g_free(pool);
}

static uint16_t refuse(CfPoolDraft *pool, const char *problem)
{
    pool->problem = problem;
    return 0;
}

static uint16_t intern(CfPoolDraft *pool, const GByteArray *bytes)
{
    g_autoptr(GBytes) entry = g_bytes_new(bytes->data, bytes->len);
    uint16_t index = (uint16_t)GPOINTER_TO_UINT(g_hash_table_lookup(pool->indices, entry));

    if (index)
        return index;
    if (pool->count + cf_tag_slots(bytes->data[0]) > UINT16_MAX)
        return refuse(pool, "the constant pool is full");
    return append_entry(pool, g_steal_pointer(&entry));
}

static uint16_t intern_number(CfBuilder *builder, CfTag tag, uint64_t value, uint32_t size)
{
    g_autoptr(GByteArray) entry = g_byte_array_new();

    cf_put(entry, tag, 1);
    cf_put(entry, value, size);
    return intern(builder->pool, entry);
}

static uint16_t intern_pair(CfBuilder *builder, CfTag tag, uint16_t first, uint16_t second)
{
    return intern_number(builder, tag, (uint32_t)first << 16 | second, 4);
}

/* The two encodings differ in characters past U+FFFF, which become surrogate pairs. */
static void put_modified_utf8(GByteArray *out, const char *text)
{
    while (*text) {
        gunichar c = (uint8_t)*text >= 0xf0 ? g_utf8_get_char_validated(text, -1) : 0;

        if (c >= 0x10000 && g_unichar_validate(c)) {
            uint16_t pair[] = {0xd800 + ((c - 0x10000) >> 10), 0xdc00 + (c & 0x3ff)};
            char bytes[6];

            g_byte_array_append(out, (const uint8_t *)bytes,
                                (guint)cf_mutf8_encode(pair, 2, bytes));
            text += 4;
        } else {
            cf_put(out, (uint8_t)*text++, 1);
        }
    }
}

uint16_t cf_builder_utf8(CfBuilder *builder, const char *text)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GByteArray) entry = g_byte_array_new();

    put_modified_utf8(bytes, text);
    if (bytes->len > UINT16_MAX)
        return refuse(builder->pool, "a text is longer than 65535 bytes");
    if (!cf_mutf8_is_valid((CfText){(const char *)bytes->data, bytes->len}, false))
        return refuse(builder->pool, "a text is not UTF-8");
    cf_put(entry, CF_TAG_UTF8, 1);
    cf_put(entry, bytes->len, 2);
    return intern(builder->pool, g_byte_array_append(entry, bytes->data, bytes->len));
}

uint16_t cf_builder_integer(CfBuilder *builder, int32_t value)
{
    return intern_number(builder, CF_TAG_INTEGER, (uint32_t)value, 4);
}

uint16_t cf_builder_long(CfBuilder *builder, int64_t value)
{
    return intern_number(builder, CF_TAG_LONG, (uint64_t)value, 8);
}

uint16_t cf_builder_float(CfBuilder *builder, float value)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof bits);
    return intern_number(builder, CF_TAG_FLOAT, bits, 4);
}

uint16_t cf_builder_double(CfBuilder *builder, double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    return intern_number(builder, CF_TAG_DOUBLE, bits, 8);
}

uint16_t cf_builder_named(CfBuilder *builder, CfTag tag, const char *text)
{
    return intern_number(builder, tag, cf_builder_utf8(builder, text), 2);
}

uint16_t cf_builder_name_and_type(CfBuilder *builder, const char *name, const char *descriptor)
{
    uint16_t name_index = cf_builder_utf8(builder, name);

    return intern_pair(builder, CF_TAG_NAME_AND_TYPE, name_index,
                       cf_builder_utf8(builder, descriptor));
}

uint16_t cf_builder_ref(CfBuilder *builder, CfTag tag, const char *owner, const char *name,
                        const char *descriptor)
{
    uint16_t owner_index = cf_builder_named(builder, CF_TAG_CLASS, owner);

    return intern_pair(builder, tag, owner_index,
                       cf_builder_name_and_type(builder, name, descriptor));
}

uint16_t cf_builder_handle(CfBuilder *builder, CfRefKind kind, uint16_t member_index)
{
    return intern_number(builder, CF_TAG_METHOD_HANDLE, (uint32_t)kind << 16 | member_index, 3);
}

uint16_t cf_builder_dynamic(CfBuilder *builder, CfTag tag, uint16_t bootstrap, const char *name,
                            const char *descriptor)
{
    return intern_pair(builder, tag, bootstrap,
                       cf_builder_name_and_type(builder, name, descriptor));
}
