/* Building the library's objects field by field.
 *
 * A holder is passed as a handle, so the value beside it may come from a call that collects:
 *     vm_set_field(thread, holder, offset, vm_intern_text(thread, name)) && ...
 * A setter fails when that call has failed, and otherwise stores the value, even null. */
#pragma once
#include "jdk/known.h"
#include <jvmkit/object.h>

VM_INLINE bool vm_set_field(VmThread *thread, VmHandle holder, size_t offset, const VmObject *value)
{
    if (vm_failed(thread))
        return false;
    vm_store_ref(vm_deref(holder), offset, value);
    return true;
}

VM_INLINE bool vm_set_element(VmThread *thread, VmHandle array, size_t index, const VmObject *value)
{
    return vm_set_field(thread, array, VM_ARRAY_DATA_OFFSET + index * sizeof(VmRef), value);
}

/* NULL for NULL, so that a failure passes through. Never collects. */
VM_INLINE VmHandle vm_root_result(VmThread *thread, const VmObject *object)
{
    return object ? vm_root(thread, object) : NULL;
}

/* The same. */
VM_INLINE VmObject *vm_mirror_or_null(const VmClass *cls)
{
    return cls ? vm_mirror(cls) : NULL;
}

/* The next two give a handle in the caller's scope. */

/* An instance on which no constructor has run. */
VmHandle vm_new_blank(VmThread *thread, VmKnownClass id);
VmHandle vm_new_blank_array(VmThread *thread, VmKnownClass component, size_t length);

/* A Class[] for an array of VmClass. */
VmObject *vm_new_mirror_array(VmThread *thread, const GPtrArray *classes);

/* The interned string; null for NULL. */
VmObject *vm_symbol_string(VmThread *thread, const LkSymbol *symbol);

/* These two give NULL for null, and never collect. */

const LkSymbol *vm_string_symbol(LkSymbols *symbols, const VmObject *string);
/* With slashes for dots. */
const LkSymbol *vm_internal_name(const VmObject *string);
