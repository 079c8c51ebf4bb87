/* What JNI and Unsafe both do to objects. */
#pragma once
#include <jvmkit/object.h>

/* Fails with NullPointerException, and collects only then. */
bool vm_require_object(VmThread *thread, const VmObject *object);

/* Whether `cls` can have instances that the program allocates. */
VM_INLINE bool vm_is_instantiable(const VmClass *cls)
{
    return cls->type == 'L' && cls->shape != VM_SHAPE_MIRROR &&
           !(cls->lk.access & (CF_ACC_ABSTRACT | CF_ACC_INTERFACE));
}

/* An instance on which no constructor has run. Fails with InstantiationException. */
VmObject *vm_instantiate(VmThread *thread, VmClass *cls);

/* A ByteBuffer over memory that the caller keeps valid. */
VmObject *vm_new_direct_buffer(VmThread *thread, void *address, int64_t capacity);

/* vm_load_ref for a field that may be the referent of a Reference. Never collects. */
VM_INLINE VmObject *vm_load_any_ref(const VmObject *holder, size_t offset)
{
    if (VM_UNLIKELY(vm_barrier.weak_load) && offset == vm_layout.referent &&
        vm_class_of(holder)->shape == VM_SHAPE_REFERENCE)
        return vm_load_weak(holder, vm_slot(holder, offset));
    return vm_load_ref(holder, offset);
}
