/* The exports on objects, arrays and references. */
#include "jni/env.h"
#include "runtime/heap.h"
#include "runtime/text.h"

VM_EXPORT(jint, JVM_IHashCode, JNIEnv *env, jobject object)
{
    VM_ENTER(thread, env);
    return object ? vm_identity_hash(vm_unwrap(object)) : 0;
}

VM_EXPORT(void, JVM_ArrayCopy, JNIEnv *env, jclass system G_GNUC_UNUSED, jobject from,
          jint from_index, jobject to, jint to_index, jint length)
{
    VM_ENTER(thread, env);
    vm_array_copy(thread, vm_unwrap(from), from_index, vm_unwrap(to), to_index, length);
}

VM_EXPORT(jstring, JVM_InternString, JNIEnv *env, jstring string)
{
    VM_ENTER(thread, env);
    return vm_local(thread, vm_intern(vm_unwrap(string)));
}

VM_EXPORT(jobject, JVM_GetAndClearReferencePendingList, JNIEnv *env)
{
    VM_ENTER(thread, env);
    return vm_local(thread, vm_take_pending_references());
}

VM_EXPORT(jboolean, JVM_HasReferencePendingList, JNIEnv *env)
{
    VM_ENTER(thread, env);
    return vm_has_pending_references();
}

VM_EXPORT(void, JVM_WaitForReferencePendingList, JNIEnv *env)
{
    VM_ENTER(thread, env);
    vm_record(thread)->awaits_references = true;
    vm_wait_for_pending_references(thread);
    vm_record(thread)->awaits_references = false;
}

/* The test must not keep the referent alive, so this is no weak load. */
VM_EXPORT(jboolean, JVM_ReferenceRefersTo, JNIEnv *env, jobject reference, jobject object)
{
    VM_ENTER(thread, env);
    return vm_load_ref(vm_unwrap(reference), vm_layout.referent) == vm_unwrap(object);
}

VM_EXPORT(jboolean, JVM_PhantomReferenceRefersTo, JNIEnv *env, jobject reference, jobject object)
{
    return JVM_ReferenceRefersTo(env, reference, object);
}

VM_EXPORT(void, JVM_ReferenceClear, JNIEnv *env, jobject reference)
{
    VM_ENTER(thread, env);
    vm_store_ref(vm_unwrap(reference), vm_layout.referent, NULL);
}
