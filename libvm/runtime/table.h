/* A hash table from symbols to pointers, in a loader's metaspace. */
#pragma once
#include <jvmkit/class.h>

typedef struct VmTableRows VmTableRows;

/* Zeroed, it is empty. Nothing is ever removed. */
typedef struct {
    VmTableRows *_Atomic rows;
} VmTable;

/* NULL when absent. It takes no lock. */
void *vm_table_get(const VmTable *table, const LkSymbol *key);

/* Adds `value` unless the key is present, and returns what the table now holds. It takes the lock
 * of `owner`, the loader whose metaspace holds the table. */
void *vm_table_add(VmTable *table, VmLoader *owner, const LkSymbol *key, void *value);

/* Shows every value. Nothing may be added meanwhile. */
void vm_table_each(const VmTable *table, void (*callback)(void *value, void *context),
                   void *context);
