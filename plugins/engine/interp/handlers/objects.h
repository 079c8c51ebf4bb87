/* Allocation, type checks, monitors and throw. The class is in `pointer`. */
#pragma once
#include "body.h"

#define CLASS ((VmClass *)vm_widen(op->pointer))

/* A failed allocation must leave `a` alone: it may be a local that a handler reads. */
VM_INLINE VmValue give_or_unwind(STATE, const VmObject *object)
{
    if (!object)
        return unwind(op, fp, thread);
    fp[op->a] = vm_object_value(object);
    return dispatch(op + 1, fp, thread);
}

SLOW(new_any)
{
    save_state(op, fp, thread);
    return give_or_unwind(op, fp, thread, vm_new(thread, CLASS));
}

BODY(NEW_ANY)
{
    return new_any(op, fp, thread);
}

/* b is the size. */
BODY(NEW)
{
    const VmObject *object = vm_try_allocate(thread, CLASS, op->b);

    if (VM_UNLIKELY(!object))
        return new_any(op, fp, thread);
    A = vm_object_value(object);
    return NEXT;
}

SLOW_BODY(construct_finalizable)
{
    save_state(op, fp, thread);
    vm_finish_construction(thread, vm_decode(A.ref));
    return next_or_unwind(op, fp, thread);
}

BODY(CONSTRUCT)
{
    if (VM_UNLIKELY(vm_class_of(vm_decode(A.ref))->has_finalizer))
        return construct_finalizable(op, fp, thread);
    return NEXT;
}

SLOW_BODY(new_any_array)
{
    save_state(op, fp, thread);
    return give_or_unwind(op, fp, thread, vm_new_array(thread, CLASS, B.i));
}

BODY(NEW_ARRAY)
{
    const VmObject *array = vm_try_new_array(thread, CLASS, B.i);

    if (VM_UNLIKELY(!array))
        return new_any_array(op, fp, thread);
    A = vm_object_value(array);
    return NEXT;
}

__attribute__((noinline)) static VmObject *new_multi_array(STATE)
{
    uint32_t dimensions = (uint32_t)interp_instruction(op, fp).value;
    int32_t lengths[UINT8_MAX];

    for (uint32_t i = 0; i < dimensions; i++)
        lengths[i] = fp[op->b + i].i;
    save_state(op, fp, thread);
    return vm_new_multi_array(thread, CLASS, lengths, dimensions);
}

BODY(NEW_MULTI_ARRAY)
{
    return give_or_unwind(op, fp, thread, new_multi_array(op, fp, thread));
}

VM_INLINE const LkClass *type_of(VmRef ref)
{
    return &vm_class_of(vm_decode(ref))->lk;
}

SLOW_BODY(cast_any)
{
    const VmObject *object = vm_decode(A.ref);

    if (!object || vm_is_instance(object, CLASS))
        return dispatch(op + 1, fp, thread);
    save_state(op, fp, thread);
    vm_throw_class_cast(thread, vm_class_of(object), CLASS);
    return unwind(op, fp, thread);
}

BODY(CAST_ANY)
{
    if (A.ref && vm_decode(A.ref)->cls != op->pointer)
        return cast_any(op, fp, thread);
    return NEXT;
}

/* b is the class's depth. */
BODY(CAST_CLASS)
{
    if (A.ref && VM_UNLIKELY(type_of(A.ref)->display[op->b] != &CLASS->lk))
        return cast_any(op, fp, thread);
    return NEXT;
}

/* b is the interface's bit. */
BODY(CAST_INTERFACE)
{
    if (A.ref) {
        const LkInterface *row = lk_likely_interface(type_of(A.ref), op->b);
        if (VM_UNLIKELY(!row || row->interface != &CLASS->lk))
            return cast_any(op, fp, thread);
    }
    return NEXT;
}

SLOW_BODY(is_any)
{
    A = vm_int(vm_is_instance(vm_decode(B.ref), CLASS));
    return dispatch(op + 1, fp, thread);
}

BODY(IS_ANY)
{
    return is_any(op, fp, thread);
}

BODY(IS_CLASS)
{
    A = vm_int(B.ref && type_of(B.ref)->display[CLASS->lk.depth] == &CLASS->lk);
    return NEXT;
}

BODY(IS_INTERFACE)
{
    const LkInterface *row =
        B.ref ? lk_likely_interface(type_of(B.ref), lk_interface_bit(&CLASS->lk)) : NULL;

    if (row && VM_UNLIKELY(row->interface != &CLASS->lk))
        return is_any(op, fp, thread);
    A = vm_int(row != NULL);
    return NEXT;
}

SLOW_BODY(lock_any)
{
    save_state(op, fp, thread);
    vm_lock(thread, vm_decode(A.ref), fp);
    return dispatch(op + 1, fp, thread);
}

BODY(LOCK)
{
    REQUIRE_OBJECT(A.ref);
    return VM_LIKELY(vm_try_lock(thread, vm_decode(A.ref), fp)) ? NEXT : lock_any(op, fp, thread);
}

SLOW_BODY(unlock_any)
{
    save_state(op, fp, thread);
    vm_unlock(thread, vm_decode(A.ref));
    return next_or_unwind(op, fp, thread);
}

BODY(UNLOCK)
{
    REQUIRE_OBJECT(A.ref);
    return VM_LIKELY(vm_try_unlock(thread, vm_decode(A.ref))) ? NEXT : unlock_any(op, fp, thread);
}

BODY(THROW)
{
    REQUIRE_OBJECT(A.ref);
    thread->exception = A.ref;
    save_state(op, fp, thread);
    return unwind(op, fp, thread);
}
