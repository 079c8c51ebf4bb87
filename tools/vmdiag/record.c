#include "record.h"

void value_free(Value *value)
{
    if (value->kind == VALUE_TEXT)
        g_string_free(value->text, true);
    else if (value->kind == VALUE_LIST || value->kind == VALUE_RECORD)
        g_ptr_array_unref(value->members);
    g_free(value->key);
    g_free(value);
}

GPtrArray *values_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)value_free);
}

static Value *value_new(Value value)
{
    return g_memdup2(&value, sizeof value);
}

Value *record_new(void)
{
    return value_new((Value){VALUE_RECORD, .members = values_new()});
}

static Value decode(GVariant *variant);

static Value *decode_member(GVariant *boxed, const char *key)
{
    g_autoptr(GVariant) variant = g_variant_get_variant(boxed);
    Value *member = value_new(decode(variant));

    member->key = g_strdup(key);
    return member;
}

static Value *decode_entry(GVariant *entry)
{
    g_autoptr(GVariant) key = g_variant_get_child_value(entry, 0);
    g_autoptr(GVariant) boxed = g_variant_get_child_value(entry, 1);

    return decode_member(boxed, g_variant_get_string(key, NULL));
}

static Value decode_members(GVariant *array, ValueKind kind)
{
    Value value = {kind, .members = values_new()};

    for (size_t i = 0, count = g_variant_n_children(array); i < count; i++) {
        g_autoptr(GVariant) child = g_variant_get_child_value(array, i);

        g_ptr_array_add(value.members,
                        kind == VALUE_RECORD ? decode_entry(child) : decode_member(child, NULL));
    }
    return value;
}

static Value decode(GVariant *variant)
{
    const char *type = g_variant_get_type_string(variant);

    if (g_str_equal(type, "ay"))
        return (Value){VALUE_TEXT, .text = g_string_new_len(g_variant_get_data(variant),
                                                            (gssize)g_variant_get_size(variant))};
    if (g_str_equal(type, "av") || g_str_equal(type, "a{sv}"))
        return decode_members(variant, type[1] == 'v' ? VALUE_LIST : VALUE_RECORD);
    switch (*type) {
    case 'b':
        return (Value){VALUE_BOOLEAN, .number = g_variant_get_boolean(variant)};
    case 'x':
        return (Value){VALUE_INTEGER, .number = g_variant_get_int64(variant)};
    case 'u':
        return (Value){VALUE_FLOAT, .number = g_variant_get_uint32(variant)};
    case 'd':
        return (Value){VALUE_DOUBLE, .real = g_variant_get_double(variant)};
    default:
        return (Value){VALUE_NULL};
    }
}

Value *record_decode(const void *bytes, size_t size)
{
    g_autoptr(GBytes) aligned = g_bytes_new(bytes, size);
    g_autoptr(GVariant) variant =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE_VARDICT, aligned, false));

    return value_new(decode(variant));
}

Value *record_find(const Value *record, const char *key)
{
    for (guint i = 0; record && record->kind == VALUE_RECORD && i < record->members->len; i++) {
        Value *member = record->members->pdata[i];

        if (g_str_equal(member->key, key))
            return member;
    }
    return NULL;
}

Value *record_member(const Value *record, const char *key, ValueKind kind)
{
    Value *member = record_find(record, key);

    return member && member->kind == kind ? member : NULL;
}

int64_t record_int(const Value *record, const char *key)
{
    const Value *member = record_member(record, key, VALUE_INTEGER);

    return member ? member->number : 0;
}

double record_real(const Value *record, const char *key)
{
    const Value *member = record_member(record, key, VALUE_DOUBLE);

    return member ? member->real : 0;
}

bool record_bool(const Value *record, const char *key)
{
    const Value *member = record_member(record, key, VALUE_BOOLEAN);

    return member && member->number;
}

const char *record_text_or(const Value *record, const char *key, const char *fallback)
{
    const Value *member = record_member(record, key, VALUE_TEXT);

    return member ? member->text->str : fallback;
}

const char *record_text(const Value *record, const char *key)
{
    return record_text_or(record, key, NULL);
}

const GPtrArray *record_list(const Value *record, const char *key)
{
    static const GPtrArray empty = {0};
    const Value *member = record_member(record, key, VALUE_LIST);

    return member ? member->members : &empty;
}

char *record_join(const Value *record, const char *key, const char *separator)
{
    const GPtrArray *list = record_list(record, key);
    GString *joined = g_string_new(NULL);

    for (guint i = 0; i < list->len; i++) {
        const Value *item = list->pdata[i];

        if (item->kind == VALUE_TEXT)
            text_add(g_string_append(joined, i ? separator : ""), item->text->str);
    }
    return g_string_free(joined, false);
}

void record_remove(Value *record, const char *key)
{
    g_ptr_array_remove(record->members, record_find(record, key));
}

static void put(Value *record, const char *key, Value member)
{
    member.key = g_strdup(key);
    record_remove(record, key);
    g_ptr_array_add(record->members, value_new(member));
}

void record_put_int(Value *record, const char *key, int64_t number)
{
    put(record, key, (Value){VALUE_INTEGER, .number = number});
}

void record_put_real(Value *record, const char *key, double real)
{
    put(record, key, (Value){VALUE_DOUBLE, .real = real});
}

void record_put_text(Value *record, const char *key, const char *text)
{
    put(record, key, (Value){VALUE_TEXT, .text = g_string_new(text)});
}
