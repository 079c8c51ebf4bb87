/* The JNI functions for allocation, monitors and direct buffers. */
#include "jdk/instances.h"
#include "jni/functions.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"

static jobject alloc_object(JNIEnv *env, jclass cls)
{
    VM_ENTER_JAVA(thread, env);
    return vm_jni_local(thread, vm_instantiate(thread, vm_unwrap_class(cls)));
}

static jint monitor_enter(JNIEnv *env, jobject object)
{
    VM_ENTER(thread, env);
    if (!vm_require_object(thread, vm_unwrap(object)))
        return JNI_ERR;
    vm_lock(thread, vm_unwrap(object), NULL);
    return JNI_OK;
}

static jint monitor_exit(JNIEnv *env, jobject object)
{
    VM_ENTER(thread, env);
    bool done =
        vm_require_object(thread, vm_unwrap(object)) && vm_unlock(thread, vm_unwrap(object));

    return done ? JNI_OK : JNI_ERR;
}

static jobject new_direct_byte_buffer(JNIEnv *env, void *address, jlong capacity)
{
    VM_ENTER_JAVA(thread, env);
    return vm_jni_local(thread, vm_new_direct_buffer(thread, address, capacity));
}

static bool is_direct_buffer(VmThread *thread, jobject buffer)
{
    return vm_known[VM_BUFFER] && vm_is_instance(vm_unwrap(buffer), vm_known[VM_BUFFER]) &&
           vm_upcall(thread, VM_UPCALL_BUFFER_IS_DIRECT, buffer).i && !vm_failed(thread);
}

static void *get_direct_buffer_address(JNIEnv *env, jobject buffer)
{
    VM_ENTER_JAVA(thread, env);
    if (!is_direct_buffer(thread, buffer))
        return NULL;
    return VM_FIELD(void *, vm_unwrap(buffer), vm_offsets.buffer_address);
}

static jlong get_direct_buffer_capacity(JNIEnv *env, jobject buffer)
{
    VM_ENTER_JAVA(thread, env);
    if (!is_direct_buffer(thread, buffer))
        return -1;
    return VM_FIELD(int32_t, vm_unwrap(buffer), vm_offsets.buffer_capacity);
}

void vm_jni_add_objects(VmJniTable *table)
{
    table->AllocObject = alloc_object;
    table->MonitorEnter = monitor_enter;
    table->MonitorExit = monitor_exit;
    table->NewDirectByteBuffer = new_direct_byte_buffer;
    table->GetDirectBufferAddress = get_direct_buffer_address;
    table->GetDirectBufferCapacity = get_direct_buffer_capacity;
}
