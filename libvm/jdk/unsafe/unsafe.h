/* The parts of vm_unsafe_bindings. */
#pragma once
#include "jdk/bindings.h"

extern const VmBinding vm_unsafe_access_bindings[]; /* loads, stores and atomic updates */
extern const VmBinding vm_scoped_access_bindings[]; /* the same, as buffers reach them */
extern const VmBinding vm_perf_bindings[];

/* Unsafe names memory by an object and an offset, which fill three slots. A null object makes the
 * offset an address. */
VM_INLINE char *vm_unsafe_address(const VmValue *place)
{
    return (char *)((uintptr_t)vm_decode(place[0].ref) + (uintptr_t)place[1].j);
}
