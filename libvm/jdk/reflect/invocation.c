/* Method.invoke and Constructor.newInstance. The library has already checked access. */
#include "jdk/reflect/internal.h"
#include "jni/env.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include <jvmkit/descriptor.h>

/* The next two collect only when they fail. */

static bool convert_argument(VmThread *thread, const VmObject *argument, const VmClass *type,
                             VmValue *slot)
{
    if (!vm_is_primitive(type)) {
        *slot = vm_object_value(argument);
        if (argument && !vm_is_instance(argument, type))
            vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "argument type mismatch");
    } else if (argument) {
        vm_widen_primitive(thread, vm_unbox(argument, slot), type->type, slot);
    } else {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, NULL);
    }
    return !vm_failed(thread);
}

/* `types` is a Class[], and `arguments` an Object[] or null. */
static bool convert_arguments(VmThread *thread, const VmObject *types, const VmObject *arguments,
                              VmValue *slots)
{
    int32_t count = vm_array_length(types);

    if ((arguments ? vm_array_length(arguments) : 0) != count) {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "wrong number of arguments");
        return false;
    }
    for (size_t i = 0; i < (size_t)count; i++) {
        const VmClass *type = vm_mirror_class(vm_array_load(types, i));
        if (!convert_argument(thread, vm_array_load(arguments, i), type, slots))
            return false;
        slots += cf_type_slots(type->type);
    }
    return true;
}

/* Wraps what the callee has thrown, if anything. */
static bool check_callee(VmThread *thread)
{
    if (!vm_failed(thread))
        return true;
    vm_wrap_pending(thread, VM_UPCALL_NEW_INVOCATION_TARGET);
    return false;
}

static bool check_receiver(VmThread *thread, const VmObject *receiver, const VmClass *owner)
{
    if (!receiver)
        vm_throw_null_pointer(thread);
    else if (!vm_is_instance(receiver, owner))
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION,
                 "object is not an instance of declaring class");
    return !vm_failed(thread);
}

static VmObject *invoke(VmThread *thread, VmHandle reflected, VmHandle receiver, VmHandle arguments)
{
    VmMethod *method = vm_reflected_method(vm_deref(reflected));
    VmClass *owner = vm_method_owner(method);
    bool has_receiver = !vm_is_static(method);
    VmValue slots[VM_MAX_ARGUMENT_SLOTS];

    if (!vm_initialize(thread, owner) ||
        (has_receiver && !check_receiver(thread, vm_deref(receiver), owner)))
        return NULL;
    slots[0] = vm_object_value(vm_deref(receiver));
    if (!convert_arguments(thread, vm_load_ref(vm_deref(reflected), vm_offsets.method_parameters),
                           vm_deref(arguments), slots + has_receiver))
        return NULL;
    VmValue result =
        has_receiver ? vm_call_virtual(thread, method, slots) : vm_call(thread, method, slots);
    return check_callee(thread) ? vm_box(thread, method->return_type, result) : NULL;
}

static VmObject *new_instance(VmThread *thread, VmHandle reflected, VmHandle arguments)
{
    VmMethod *constructor = vm_reflected_method(vm_deref(reflected));
    VmHandle object = vm_root_result(thread, vm_new(thread, vm_method_owner(constructor)));
    VmValue slots[VM_MAX_ARGUMENT_SLOTS];

    if (!object || !convert_arguments(
                       thread, vm_load_ref(vm_deref(reflected), vm_offsets.constructor_parameters),
                       vm_deref(arguments), slots + 1))
        return NULL;
    slots[0] = vm_ref(*object);
    vm_call(thread, constructor, slots);
    return check_callee(thread) ? vm_deref(object) : NULL;
}

VM_EXPORT(jobject, JVM_InvokeMethod, JNIEnv *env, jobject method, jobject receiver,
          jobjectArray arguments)
{
    VM_ENTER(thread, env);
    return vm_local(thread,
                    invoke(thread, (VmHandle)method, (VmHandle)receiver, (VmHandle)arguments));
}

VM_EXPORT(jobject, JVM_NewInstanceFromConstructor, JNIEnv *env, jobject constructor,
          jobjectArray arguments)
{
    VM_ENTER(thread, env);
    return vm_local(thread, new_instance(thread, (VmHandle)constructor, (VmHandle)arguments));
}

static VmValue invoke_builtin(VmThread *thread, VmValue *args)
{
    return vm_object_value(invoke(thread, &args[0].ref, &args[1].ref, &args[2].ref));
}

static VmValue new_instance_builtin(VmThread *thread, VmValue *args)
{
    return vm_object_value(new_instance(thread, &args[0].ref, &args[1].ref));
}

const VmBinding vm_method_accessor_bindings[] = {
    {"invoke0", .builtin = invoke_builtin},
    {0},
};

const VmBinding vm_constructor_accessor_bindings[] = {
    {"newInstance0", .builtin = new_instance_builtin},
    {0},
};
