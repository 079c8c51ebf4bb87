/* The exports behind java.lang.Thread. */
#include "jdk/instances.h"
#include "jdk/thread_list.h"
#include "jni/env.h"
#include "runtime/exceptions.h"
#include "runtime/heap.h"
#include "runtime/text.h"
#include <unistd.h>

VM_EXPORT(jobject, JVM_CurrentThread, JNIEnv *env, jclass cls G_GNUC_UNUSED)
{
    VM_ENTER(thread, env);
    return vm_local(thread, vm_decode(thread->object));
}

VM_EXPORT(void, JVM_StartThread, JNIEnv *env, jobject object)
{
    VM_ENTER(thread, env);
    vm_thread_start(thread, (VmHandle)object);
}

VM_EXPORT(void, JVM_Sleep, JNIEnv *env, jclass cls G_GNUC_UNUSED, jlong millis)
{
    VM_ENTER(thread, env);
    vm_sleep(thread, millis);
}

VM_EXPORT(void, JVM_Yield, JNIEnv *env G_GNUC_UNUSED, jclass cls G_GNUC_UNUSED)
{
    sched_yield();
}

VM_EXPORT(void, JVM_Interrupt, JNIEnv *env, jobject object)
{
    VM_ENTER(thread, env);
    VmThread *target = vm_thread_of(vm_unwrap(object));

    if (target)
        vm_interrupt(target);
}

VM_EXPORT(jboolean, JVM_HoldsLock, JNIEnv *env, jclass cls G_GNUC_UNUSED, jobject object)
{
    VM_ENTER(thread, env);
    return vm_require_object(thread, vm_unwrap(object)) && vm_holds_lock(thread, vm_unwrap(object));
}

VM_EXPORT(void, JVM_StopThread, JNIEnv *env, jobject target, jobject exception)
{
    VM_ENTER(thread, env);
    if (vm_require_object(thread, vm_unwrap(exception)))
        vm_send_exception(thread, (VmHandle)target, (VmHandle)exception);
}

VM_EXPORT(void, JVM_SuspendThread, JNIEnv *env, jobject target)
{
    VM_ENTER(thread, env);
    vm_set_suspended(thread, (VmHandle)target, true);
}

VM_EXPORT(void, JVM_ResumeThread, JNIEnv *env, jobject target)
{
    VM_ENTER(thread, env);
    vm_set_suspended(thread, (VmHandle)target, false);
}

/* The library keeps the priority. Linux lets only root raise one, so none is passed on. */
VM_EXPORT(void, JVM_SetThreadPriority, JNIEnv *env G_GNUC_UNUSED, jobject target G_GNUC_UNUSED,
          jint priority G_GNUC_UNUSED)
{
}

/* The name of the first thread is that of the process, which is the host's to choose. */
VM_EXPORT(void, JVM_SetNativeThreadName, JNIEnv *env, jobject target, jstring name)
{
    VM_ENTER(thread, env);
    char shortened[16]; /* the limit of Linux */

    if (vm_thread_of(vm_unwrap(target)) != thread || gettid() == getpid())
        return;
    g_autofree char *text = vm_string_to_mutf8(vm_unwrap(name));
    g_strlcpy(shortened, text, sizeof shortened);
    pthread_setname_np(pthread_self(), shortened);
}

static VmObject *live_threads(VmThread *thread)
{
    VM_SCOPE(thread);
    const VmRef *found = thread->handle_top;
    int32_t count = 0;

    vm_stop_world(thread);
    for (const VmThreadRecord *record = vm_threads(); record; record = record->next) {
        if (vm_is_live(record)) {
            vm_root(thread, vm_decode(record->thread.object));
            count++;
        }
    }
    vm_resume_world();
    VmObject *array = vm_new_array_of(thread, vm_known[VM_THREAD], count);
    for (int32_t i = 0; array && i < count; i++)
        vm_array_store(array, (size_t)i, vm_decode(found[i]));
    return array;
}

VM_EXPORT(jobjectArray, JVM_GetAllThreads, JNIEnv *env, jclass cls G_GNUC_UNUSED)
{
    VM_ENTER(thread, env);
    return vm_local(thread, live_threads(thread));
}
