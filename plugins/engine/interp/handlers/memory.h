/* Fields and array elements. A GET or PUT has its offset in `pointer`; a static one has the root of
 * its mirror there, and the offset in b. The ANY forms have a VmField, and use barriers. */
#pragma once
#include "body.h"

VM_INLINE VmValue widened(int64_t value, size_t size)
{
    return size == sizeof value ? vm_long(value) : vm_int((int32_t)value);
}

SLOW(throw_index, int32_t index, int32_t length)
{
    save_state(op, fp, thread);
    vm_throw_array_index(thread, index, length);
    return unwind(op, fp, thread);
}

/* Declares `array` and `index`, both checked. */
#define REQUIRE_ELEMENT(array_value, index_value)               \
    VmObject *array = vm_decode((array_value).ref);             \
    uint32_t index = (uint32_t)(index_value).i;                 \
    REQUIRE_OBJECT((array_value).ref);                          \
    if (VM_UNLIKELY(index >= (uint32_t)vm_array_length(array))) \
    return throw_index(op, fp, thread, (int32_t)index, vm_array_length(array))

#define LOADS(name, type)                                                         \
    BODY(GET_##name)                                                              \
    {                                                                             \
        REQUIRE_OBJECT(B.ref);                                                    \
        A = widened(VM_FIELD(type, vm_decode(B.ref), op->pointer), sizeof(type)); \
        return NEXT;                                                              \
    }                                                                             \
    BODY(LOAD_##name)                                                             \
    {                                                                             \
        REQUIRE_ELEMENT(B, C);                                                    \
        A = widened(VM_ELEMENTS(type, array)[index], sizeof(type));               \
        return NEXT;                                                              \
    }

/* bastore serves both byte[] and boolean[], and stores only the low bit in the latter. */
VM_INLINE int64_t element_value(const VmObject *array, VmValue value, size_t size)
{
    return size == 1 && vm_class_of(array)->element_type == 'Z' ? value.i & 1 : value.j;
}

#define STORES(name, type)                                                             \
    BODY(PUT_##name)                                                                   \
    {                                                                                  \
        REQUIRE_OBJECT(A.ref);                                                         \
        VM_FIELD(type, vm_decode(A.ref), op->pointer) = (type)B.j;                     \
        return NEXT;                                                                   \
    }                                                                                  \
    BODY(STORE_##name)                                                                 \
    {                                                                                  \
        REQUIRE_ELEMENT(A, B);                                                         \
        VM_ELEMENTS(type, array)[index] = (type)element_value(array, C, sizeof(type)); \
        return NEXT;                                                                   \
    }

LOAD_TYPES(LOADS)
STORE_TYPES(STORES)

SLOW_BODY(put_with_barrier)
{
    vm_store_ref(vm_decode(A.ref), op->pointer, vm_decode(B.ref));
    return dispatch(op + 1, fp, thread);
}

/* For a card or snapshot barrier. */
BODY(PUT_REFERENCE)
{
    REQUIRE_OBJECT(A.ref);
    if (VM_UNLIKELY(!vm_store_is_filtered(A.ref, B.ref)))
        return put_with_barrier(op, fp, thread);
    *vm_slot(vm_decode(A.ref), op->pointer) = B.ref;
    return NEXT;
}

BODY(PUT_BOOLEAN)
{
    REQUIRE_OBJECT(A.ref);
    VM_FIELD(int8_t, vm_decode(A.ref), op->pointer) = (int8_t)(B.i & 1);
    return NEXT;
}

BODY(PUT_VOLATILE_32)
{
    REQUIRE_OBJECT(A.ref);
    atomic_store(&VM_FIELD(_Atomic int32_t, vm_decode(A.ref), op->pointer), B.i);
    return NEXT;
}

VM_INLINE VmValue load_field(const VmObject *holder, const VmField *field)
{
    return vm_load(holder, field->lk.offset, vm_field_type(field));
}

VM_INLINE void store_field(VmObject *holder, const VmField *field, VmValue value)
{
    vm_store(holder, field->lk.offset, vm_field_type(field), value,
             field->lk.access & CF_ACC_VOLATILE);
}

BODY(GET_ANY)
{
    REQUIRE_OBJECT(B.ref);
    A = load_field(vm_decode(B.ref), vm_widen(op->pointer));
    return NEXT;
}

BODY(PUT_ANY)
{
    REQUIRE_OBJECT(A.ref);
    store_field(vm_decode(A.ref), vm_widen(op->pointer), B);
    return NEXT;
}

#define STATIC_FIELD(type) VM_FIELD(type, vm_decode(*(const VmRef *)vm_widen(op->pointer)), op->b)

BODY(GET_STATIC_S8)
{
    A = vm_int(STATIC_FIELD(int8_t));
    return NEXT;
}

BODY(GET_STATIC_32)
{
    A = vm_int(STATIC_FIELD(int32_t));
    return NEXT;
}

BODY(GET_STATIC_64)
{
    A = vm_long(STATIC_FIELD(int64_t));
    return NEXT;
}

BODY(PUT_STATIC_32)
{
    STATIC_FIELD(int32_t) = A.i;
    return NEXT;
}

BODY(GET_STATIC_ANY)
{
    const VmField *field = vm_widen(op->pointer);

    A = load_field(vm_mirror(vm_field_owner(field)), field);
    return NEXT;
}

BODY(PUT_STATIC_ANY)
{
    const VmField *field = vm_widen(op->pointer);

    store_field(vm_mirror(vm_field_owner(field)), field, A);
    return NEXT;
}

BODY(LENGTH)
{
    REQUIRE_OBJECT(B.ref);
    A = vm_int(vm_array_length(vm_decode(B.ref)));
    return NEXT;
}

BODY(LOAD_ANY)
{
    REQUIRE_ELEMENT(B, C);
    A = vm_object_value(vm_array_load(array, index));
    return NEXT;
}

SLOW_BODY(store_any_reference)
{
    REQUIRE_ELEMENT(A, B);
    const VmObject *value = vm_decode(C.ref);
    if (value && !vm_is_instance(value, vm_component(vm_class_of(array)))) {
        save_state(op, fp, thread);
        vm_throw_array_store(thread, vm_class_of(value));
        return unwind(op, fp, thread);
    }
    vm_array_store(array, index, value);
    return dispatch(op + 1, fp, thread);
}

BODY(STORE_ANY)
{
    return store_any_reference(op, fp, thread);
}

BODY(STORE_REFERENCE)
{
    REQUIRE_ELEMENT(A, B);
    VmRef value = C.ref;
    if (VM_UNLIKELY(!vm_store_is_filtered(A.ref, value)))
        return store_any_reference(op, fp, thread);
    if (value) {
        /* No display holds an interface or an array class of another type, so those go on. */
        const LkClass *component = vm_class_of(array)->lk.component;
        if (VM_UNLIKELY(
                vm_class_of(vm_decode(value))->lk.display[component->depth % LK_DISPLAY_SIZE] !=
                component))
            return store_any_reference(op, fp, thread);
    }
    VM_ELEMENTS(VmRef, array)[index] = value;
    return NEXT;
}
