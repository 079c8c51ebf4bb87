#include "runtime/table.h"
#include "runtime/loaders.h"

enum { INITIAL_CAPACITY = 8 };

typedef struct {
    const LkSymbol *_Atomic key; /* written after the value */
    void *value;
} Row;

/* Open addressing, at most half full. Outgrown rows are left for readers that still use them. */
struct VmTableRows {
    uint32_t capacity, count;
    Row items[];
};

static Row *find_row(VmTableRows *rows, const LkSymbol *key)
{
    for (uint32_t i = key->hash;; i++) {
        Row *row = &rows->items[i & (rows->capacity - 1)];
        const LkSymbol *found = row->key;
        if (!found || found == key)
            return row;
    }
}

static void insert(VmTableRows *rows, const LkSymbol *key, void *value)
{
    Row *row = find_row(rows, key);

    row->value = value;
    atomic_store_explicit(&row->key, key, memory_order_release);
    rows->count++;
}

static VmTableRows *grown(const VmTableRows *old, VmLoader *owner)
{
    uint32_t capacity = old ? old->capacity * 2 : INITIAL_CAPACITY;
    VmTableRows *rows = vm_loader_alloc(owner, sizeof(VmTableRows) + capacity * sizeof(Row));

    rows->capacity = capacity;
    for (uint32_t i = 0; old && i < old->capacity; i++)
        if (old->items[i].key)
            insert(rows, old->items[i].key, old->items[i].value);
    return rows;
}

void *vm_table_get(const VmTable *table, const LkSymbol *key)
{
    VmTableRows *rows = table->rows;
    const Row *row = rows ? find_row(rows, key) : NULL;

    return row && row->key == key ? row->value : NULL;
}

void *vm_table_add(VmTable *table, VmLoader *owner, const LkSymbol *key, void *value)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&owner->lock);
    void *present = vm_table_get(table, key);

    if (present)
        return present;
    if (!table->rows || table->rows->count >= table->rows->capacity / 2)
        table->rows = grown(table->rows, owner);
    insert(table->rows, key, value);
    return value;
}

void vm_table_each(const VmTable *table, void (*callback)(void *value, void *context),
                   void *context)
{
    const VmTableRows *rows = table->rows;

    for (uint32_t i = 0; rows && i < rows->capacity; i++)
        if (rows->items[i].key)
            callback(rows->items[i].value, context);
}
