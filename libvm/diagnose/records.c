#include "diagnose/queries.h"

GVariant *vm_text_value(const char *text)
{
    return text ? g_variant_new_bytestring(text) : g_variant_new_tuple(NULL, 0);
}

GVariant *vm_taken_text(char *text)
{
    GVariant *value = vm_text_value(text);

    g_free(text);
    return value;
}

void vm_put(GVariantBuilder *record, const char *key, GVariant *value)
{
    g_variant_builder_add(record, "{sv}", key, value);
}

void vm_put_int(GVariantBuilder *record, const char *key, int64_t value)
{
    vm_put(record, key, g_variant_new_int64(value));
}

void vm_put_bool(GVariantBuilder *record, const char *key, bool value)
{
    vm_put(record, key, g_variant_new_boolean(value));
}

void vm_put_text(GVariantBuilder *record, const char *key, const char *text)
{
    vm_put(record, key, vm_text_value(text));
}

void vm_append(GVariantBuilder *list, GVariant *value)
{
    g_variant_builder_add(list, "v", value);
}

void vm_reply(VmClient *client, GVariant *record)
{
    g_autoptr(GVariant) owned = g_variant_take_ref(record);
    uint32_t size = (uint32_t)g_variant_get_size(owned);

    g_string_append_len(client->reply, (const char *)&size, sizeof size);
    g_string_append_len(client->reply, g_variant_get_data(owned), size);
}
