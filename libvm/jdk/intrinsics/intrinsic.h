/* Shorthand for writing intrinsics. */
#pragma once
#include "jdk/bindings.h"
#include "jdk/known.h"

#define INTRINSIC(name) static bool name(G_GNUC_UNUSED VmThread *thread, VmValue *args)

VM_INLINE bool give(VmValue *args, VmValue result)
{
    args[0] = result;
    return true;
}

/* Declines when an allocation has found no room in the thread's buffer. */
VM_INLINE bool give_new(VmValue *args, const VmObject *object)
{
    return object && give(args, vm_object_value(object));
}

VM_INLINE VmObject *object_at(const VmValue *args, size_t index)
{
    return vm_decode(args[index].ref);
}

/* Whether the array is not null, and has `count` units of 1 << `shift` elements from `start`. */
VM_INLINE bool has_range(const VmObject *array, int32_t start, int32_t count, uint32_t shift)
{
    return array && (start | count) >= 0 &&
           ((int64_t)start + count) << shift <= vm_array_length(array);
}

/* The address of `count` elements from `start` in a byte[]; NULL when it has no such range. */
VM_INLINE uint8_t *byte_range(const VmObject *array, int32_t start, int32_t count)
{
    return has_range(array, start, count, 0) ? VM_ELEMENTS(uint8_t, array) + start : NULL;
}
