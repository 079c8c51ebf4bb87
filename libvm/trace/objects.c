/* Identity hashes would do as names, but asking for one changes those that the program sees. */
#include "observe/collections.h"
#include "runtime/heap.h"
#include "trace/trace.h"

typedef struct {
    VmHandle weak;
    uint32_t key, number;
} Name;

static GHashTable *by_key, *by_address;
static uint64_t collections; /* after which by_address was made */
static uint32_t key_count, number_count;

static gboolean reindex_or_drop(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *context)
{
    Name *name = value;
    VmObject *object = vm_deref(name->weak);

    if (object)
        g_hash_table_insert(by_address, object, name);
    else
        vm_global_free(name->weak);
    return !object;
}

static Name *name_of(const VmObject *object)
{
    if (!by_key) {
        by_key = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        by_address = g_hash_table_new(NULL, NULL);
    }
    if (collections != vm_tally(VM_TALLY_ALL)->count) {
        collections = vm_tally(VM_TALLY_ALL)->count;
        g_hash_table_remove_all(by_address);
        g_hash_table_foreach_remove(by_key, reindex_or_drop, NULL);
    }
    Name *name = g_hash_table_lookup(by_address, object);
    if (!name) {
        name = g_new(Name, 1);
        *name = (Name){.weak = vm_global_new(VM_ROOT_WEAK, object), .key = ++key_count};
        g_hash_table_insert(by_key, GUINT_TO_POINTER(name->key), name);
        g_hash_table_insert(by_address, (void *)object, name);
    }
    return name;
}

uint32_t object_key(const VmObject *object)
{
    return name_of(object)->key;
}

const VmObject *object_of_key(uint32_t key)
{
    const Name *name = g_hash_table_lookup(by_key, GUINT_TO_POINTER(key));

    return name ? vm_deref(name->weak) : NULL;
}

uint32_t object_number(const VmObject *object)
{
    Name *name = name_of(object);

    if (!name->number)
        name->number = ++number_count;
    return name->number;
}
