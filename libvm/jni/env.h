/* The boundary of every JNI function and JVM_* export. A jobject is a VmHandle. */
#pragma once
#include "runtime/threads.h"
#include <jni.h>

/* Filled in before the VM boots. */
extern struct JNINativeInterface_ vm_jni_functions;

VM_INLINE JNIEnv *vm_env(VmThread *thread)
{
    return (JNIEnv *)&vm_record(thread)->jni_functions;
}

VM_INLINE VmThread *vm_env_thread(JNIEnv *env)
{
    return (VmThread *)((char *)env - offsetof(VmThreadRecord, jni_functions));
}

/* Puts the thread in the running state. In a critical section it already is. */
VM_INLINE VmThread *vm_env_enter(JNIEnv *env)
{
    VmThread *thread = vm_env_thread(env);

    if (!vm_record(thread)->critical_depth)
        vm_leave_safe(thread);
    return thread;
}

VM_INLINE void vm_env_leave(VmThread *const *thread)
{
    if (!vm_record(*thread)->critical_depth)
        vm_enter_safe(*thread);
}

/* Declares `thread`, which runs until the enclosing block ends. Handles made outside a VM_SCOPE
 * last until the native method returns. */
#define VM_ENTER(thread, env) \
    __attribute__((cleanup(vm_env_leave), unused)) VmThread *const thread = vm_env_enter(env)

/* Defines an export of libjvm.so, which the JDK declares in a header that is not installed. */
#define VM_EXPORT(type, name, ...)    \
    JNIEXPORT type name(__VA_ARGS__); \
    JNIEXPORT type name(__VA_ARGS__)

/* A new local reference; NULL for null. Never collects. */
VM_INLINE jobject vm_local(VmThread *thread, const VmObject *object)
{
    return object ? (jobject)vm_root(thread, object) : NULL;
}

VM_INLINE VmObject *vm_unwrap(jobject object)
{
    return vm_deref((VmHandle)object);
}

VM_INLINE VmClass *vm_unwrap_class(jclass cls)
{
    return vm_mirror_class(vm_unwrap(cls));
}

/* NULL for NULL. */
VM_INLINE jclass vm_local_class(VmThread *thread, const VmClass *cls)
{
    return cls ? vm_local(thread, vm_mirror(cls)) : NULL;
}
