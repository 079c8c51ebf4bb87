/* Copies a parsed class file into the image, so that a run touches few pages. What a run reads is
 * packed among the constants, and each text is there once for all classes. The file itself, with
 * its debugging tables and stack maps, lies apart.
 *
 * So a pool entry's offset leads beyond the end of CfClass.bytes, to the entry's copy. */
#include "image/format.h"

#define COPY(items, count) vm_image_copy(items, sizeof *(items) * (count))

static const uint8_t *pack_entry(const CfClass *file, uint16_t index, GHashTable *entries)
{
    const uint8_t *entry = cf_entry(file, index);
    size_t size = cf_entry_size(file, index) - 1; /* without the tag */

    if (cf_tag(file, index) != CF_TAG_UTF8)
        return vm_image_copy_bytes(entry, size);
    g_autoptr(GBytes) key = g_bytes_new_static(entry, size);
    if (!g_hash_table_contains(entries, key))
        g_hash_table_insert(entries, g_bytes_ref(key), (void *)vm_image_copy_bytes(entry, size));
    return g_hash_table_lookup(entries, key);
}

static const uint32_t *pack_pool(const CfClass *file, GHashTable *entries)
{
    uint32_t *offsets = (uint32_t *)COPY(file->offsets, file->pool_count);

    for (uint32_t i = 1; i < file->pool_count; i++)
        if (cf_tag(file, i) != CF_TAG_NONE)
            offsets[i] = vm_narrow(pack_entry(file, (uint16_t)i, entries)) - vm_narrow(file->bytes);
    return offsets;
}

static CfAttributes pack_attributes(CfAttributes attributes)
{
    CfAttribute *items = (CfAttribute *)COPY(attributes.items, attributes.count);

    for (uint32_t i = 0; i < attributes.count; i++)
        if (items[i].kind != CF_ATTR_CODE)
            items[i].data = vm_image_copy_bytes(items[i].data, items[i].length);
    return (CfAttributes){items, attributes.count};
}

static const CfCode *pack_code(const CfCode *code)
{
    CfCode *copy = (CfCode *)COPY(code, 1);
    CfAttributes tables = code->attributes;

    copy->handlers = COPY(code->handlers, code->handler_count);
    copy->bytes = vm_image_copy_bytes(code->bytes, code->length);
    copy->attributes.items =
        vm_image_copy_to(VM_IMAGE_FILES, tables.items, tables.count * sizeof(CfAttribute));
    return copy;
}

static const CfMember *pack_members(const CfMember *members, uint32_t count)
{
    CfMember *copies = (CfMember *)COPY(members, count);

    for (uint32_t i = 0; i < count; i++) {
        copies[i].attributes = pack_attributes(members[i].attributes);
        copies[i].code = members[i].code ? pack_code(members[i].code) : NULL;
    }
    return copies;
}

static const CfBootstrap *pack_bootstraps(const CfClass *file)
{
    CfBootstrap *rows = (CfBootstrap *)COPY(file->bootstraps, file->bootstrap_count);

    for (uint32_t i = 0; i < file->bootstrap_count; i++)
        rows[i].arguments =
            vm_image_copy_bytes(rows[i].arguments, rows[i].argument_count * sizeof(uint16_t));
    return rows;
}

const CfClass *vm_image_pack_class(const CfClass *file, GHashTable *entries)
{
    CfClass *copy = (CfClass *)COPY(file, 1);

    copy->tags = vm_image_copy_bytes(file->tags, file->pool_count);
    copy->offsets = pack_pool(file, entries);
    copy->interfaces = COPY(file->interfaces, file->interface_count);
    copy->fields = pack_members(file->fields, file->field_count);
    copy->methods = pack_members(file->methods, file->method_count);
    copy->components = pack_members(file->components, file->component_count);
    copy->bootstraps = pack_bootstraps(file);
    copy->attributes = pack_attributes(file->attributes);
    return copy;
}
