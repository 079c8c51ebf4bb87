#include "jdk/instances.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"

bool vm_require_object(VmThread *thread, const VmObject *object)
{
    if (!object)
        vm_throw_null_pointer(thread);
    return object != NULL;
}

VmObject *vm_instantiate(VmThread *thread, VmClass *cls)
{
    if (vm_is_instantiable(cls))
        return vm_new(thread, cls);
    g_autofree char *name = vm_class_name(cls);
    bool is_mirror = cls->shape == VM_SHAPE_MIRROR;
    vm_throw(thread, is_mirror ? VM_ILLEGAL_ACCESS_EXCEPTION : VM_INSTANTIATION_EXCEPTION, "%s",
             name);
    return NULL;
}

VmObject *vm_new_direct_buffer(VmThread *thread, void *address, int64_t capacity)
{
    if (capacity >= 0 && capacity <= INT32_MAX)
        return vm_construct(thread, VM_UPCALL_NEW_DIRECT_BUFFER, (int64_t)(uintptr_t)address,
                            (int32_t)capacity);
    vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "no buffer has capacity %" G_GINT64_FORMAT,
             capacity);
    return NULL;
}
