/* Making, copying and hashing objects and arrays. */
#include "runtime/objects.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/threads.h"
#include <jvmkit/arithmetic.h>
#include <jvmkit/descriptor.h>

enum { MAX_ARRAY_LENGTH = INT32_MAX - 2 };

static VmObject *register_finalizer(VmThread *thread, VmObject *object)
{
    if (!object || !vm_class_of(object)->has_finalizer)
        return object;
    VM_SCOPE(thread);
    VmHandle kept = vm_root(thread, object);
    vm_upcall(thread, VM_UPCALL_REGISTER_FINALIZER, kept);
    return vm_failed(thread) ? NULL : vm_deref(kept);
}

VmObject *vm_new(VmThread *thread, VmClass *cls)
{
    bool is_abstract = cls->lk.access & (CF_ACC_ABSTRACT | CF_ACC_INTERFACE);

    if (is_abstract || cls->shape == VM_SHAPE_MIRROR) {
        g_autofree char *name = vm_class_name(cls);
        vm_throw(thread, is_abstract ? VM_INSTANTIATION_ERROR : VM_ILLEGAL_ACCESS_ERROR, "%s",
                 name);
        return NULL;
    }
    if (!vm_initialize(thread, cls))
        return NULL;
    return vm_allocate(thread, cls, cls->lk.instance_size);
}

bool vm_finish_construction(VmThread *thread, VmObject *object)
{
    return register_finalizer(thread, object) != NULL;
}

static bool check_length(VmThread *thread, int32_t length)
{
    if (length < 0)
        vm_throw(thread, VM_NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", length);
    return length >= 0;
}

VmObject *vm_new_array(VmThread *thread, VmClass *cls, int32_t length)
{
    if (!check_length(thread, length))
        return NULL;
    if (length > MAX_ARRAY_LENGTH) {
        vm_throw_out_of_memory(thread, "Requested array size exceeds VM limit");
        return NULL;
    }
    VmObject *array = vm_allocate(thread, cls, vm_array_size(cls, (uint32_t)length));
    if (array)
        VM_FIELD(int32_t, array, VM_ARRAY_LENGTH_OFFSET) = length;
    return array;
}

VmObject *vm_new_array_of(VmThread *thread, VmClass *component, int32_t length)
{
    VmClass *cls = vm_array_class(thread, component);

    return cls ? vm_new_array(thread, cls, length) : NULL;
}

VmObject *vm_new_byte_array(VmThread *thread, const void *bytes, size_t length)
{
    VmObject *array =
        vm_new_array_of(thread, vm_primitive_class('B'), (int32_t)MIN(length, INT32_MAX));

    if (array && length)
        memcpy(VM_ELEMENTS(char, array), bytes, length);
    return array;
}

VmObject *vm_new_multi_array(VmThread *thread, VmClass *cls, const int32_t *lengths,
                             uint32_t dimensions)
{
    VM_SCOPE(thread);

    for (uint32_t i = 0; i < dimensions; i++)
        if (!check_length(thread, lengths[i]))
            return NULL;
    VmHandle array = vm_root(thread, vm_new_array(thread, cls, lengths[0]));
    for (int32_t i = 0; *array && dimensions > 1 && i < lengths[0]; i++) {
        const VmObject *row =
            vm_new_multi_array(thread, vm_component(cls), lengths + 1, dimensions - 1);
        if (!row)
            return NULL;
        vm_array_store(vm_deref(array), (size_t)i, row);
    }
    return vm_deref(array);
}

void vm_copy_contents(VmObject *to, const VmObject *from, size_t size)
{
    const VmClass *cls = vm_class_of(from);

    if (vm_needs_no_barrier(to) || cls->shape == VM_SHAPE_PRIMITIVE_ARRAY) {
        memcpy(to + 1, from + 1, size - sizeof *to);
    } else if (cls->shape == VM_SHAPE_OBJECT_ARRAY) {
        VM_FIELD(int32_t, to, VM_ARRAY_LENGTH_OFFSET) = vm_array_length(from);
        vm_move_elements(from, 0, to, 0, vm_array_length(from));
    } else {
        memcpy(to + 1, from + 1, size - sizeof *to);
        for (uint32_t i = 0; i < cls->lk.reference_count; i++)
            *vm_slot(to, cls->lk.reference_offsets[i]) = 0;
        for (uint32_t i = 0; i < cls->lk.reference_count; i++)
            vm_store_ref(to, cls->lk.reference_offsets[i],
                         vm_load_ref(from, cls->lk.reference_offsets[i]));
    }
}

VmObject *vm_clone(VmThread *thread, VmHandle original)
{
    const VmClass *cls = vm_class_of(vm_deref(original));
    size_t size = vm_object_size(vm_deref(original), cls);
    VmObject *copy = vm_allocate(thread, cls, size);

    if (copy)
        vm_copy_contents(copy, vm_deref(original), size);
    return register_finalizer(thread, copy);
}

static uint32_t next_hash(void)
{
    static _Thread_local uint32_t state __attribute__((tls_model("initial-exec")));

    /* Seeded by its number, a thread draws the same hashes in every run. The seed is odd. */
    if (!state)
        state = ((uint32_t)vm_record(vm_current_thread())->number * 2 + 1) * 0x9e3779b9U;
    do {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    } while (!(state >> VM_STATUS_HASH_SHIFT));
    return state >> VM_STATUS_HASH_SHIFT;
}

int32_t vm_identity_hash(VmObject *object)
{
    uint32_t status = atomic_load_explicit(&object->status, memory_order_relaxed);

    while (!(status >> VM_STATUS_HASH_SHIFT)) {
        uint32_t hashed = status | next_hash() << VM_STATUS_HASH_SHIFT;
        if (atomic_compare_exchange_strong(&object->status, &status, hashed))
            status = hashed;
    }
    return (int32_t)(status >> VM_STATUS_HASH_SHIFT);
}

VmValue vm_load(const VmObject *holder, size_t offset, char type)
{
    const void *field = (const char *)holder + offset;

    if (cf_type_is_reference(type))
        return vm_object_value(vm_load_ref(holder, offset));
    switch (lk_type_size(type)) {
    case 8:
        return vm_long(__atomic_load_n((const int64_t *)field, __ATOMIC_ACQUIRE));
    case 4:
        return vm_int(__atomic_load_n((const int32_t *)field, __ATOMIC_ACQUIRE));
    case 2:
        return vm_int(
            vm_narrow_int(__atomic_load_n((const int16_t *)field, __ATOMIC_ACQUIRE), type));
    default:
        return vm_int(__atomic_load_n((const int8_t *)field, __ATOMIC_ACQUIRE));
    }
}

void vm_store(VmObject *holder, size_t offset, char type, VmValue value, bool is_volatile)
{
    void *field = (char *)holder + offset;
    uint32_t size = lk_type_size(type);

    if (cf_type_is_reference(type))
        vm_store_ref(holder, offset, vm_decode(value.ref));
    else if (size == 8)
        __atomic_store_n((int64_t *)field, value.j, __ATOMIC_RELEASE);
    else if (size == 4)
        __atomic_store_n((int32_t *)field, value.i, __ATOMIC_RELEASE);
    else if (size == 2)
        __atomic_store_n((int16_t *)field, (int16_t)value.i, __ATOMIC_RELEASE);
    else
        __atomic_store_n((int8_t *)field, (int8_t)vm_narrow_int(value.i, type), __ATOMIC_RELEASE);
    if (is_volatile)
        atomic_thread_fence(memory_order_seq_cst);
}
