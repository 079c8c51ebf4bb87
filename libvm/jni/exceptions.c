/* The JNI functions on exceptions. */
#include "runtime/exceptions.h"
#include "jdk/host.h"
#include "jni/functions.h"
#include "runtime/calls.h"
#include "runtime/text.h"

static jint throw_object(JNIEnv *env, jthrowable exception)
{
    VM_ENTER(thread, env);
    vm_rethrow(thread, vm_unwrap(exception));
    return vm_failed(thread) ? JNI_OK : JNI_ERR;
}

static jint throw_new(JNIEnv *env, jclass cls, const char *message)
{
    VM_ENTER(thread, env);
    vm_throw_new(thread, vm_unwrap_class(cls), message, NULL);
    return JNI_OK;
}

static jthrowable exception_occurred(JNIEnv *env)
{
    VM_ENTER(thread, env);
    return vm_jni_local(thread, vm_decode(thread->exception));
}

/* A collector may rewrite the slot meanwhile, but never to or from null. */
static jboolean exception_check(JNIEnv *env)
{
    return __atomic_load_n(&vm_env_thread(env)->exception, __ATOMIC_RELAXED) != 0;
}

static void exception_clear(JNIEnv *env)
{
    VM_ENTER(thread, env);
    vm_catch(thread);
}

static void exception_describe(JNIEnv *env)
{
    VM_ENTER(thread, env);
    VM_SCOPE(thread);
    VmHandle exception = vm_root(thread, vm_catch(thread));

    if (!*exception)
        return;
    g_autofree char *name =
        vm_string_to_mutf8(vm_load_ref(vm_decode(thread->object), vm_offsets.thread_name));
    vm_print(stderr, "Exception in thread \"%s\" ", name);
    vm_upcall(thread, VM_UPCALL_PRINT_STACK_TRACE, exception);
    vm_catch(thread);
}

G_NORETURN static void fatal_error(JNIEnv *env, const char *message)
{
    vm_env_enter(env);
    vm_print(stderr, "FATAL ERROR in native method: %s\n", message);
    abort(); /* the crash handler prints the Java stack */
}

void vm_jni_add_exceptions(VmJniTable *table)
{
    table->Throw = throw_object;
    table->ThrowNew = throw_new;
    table->ExceptionOccurred = exception_occurred;
    table->ExceptionCheck = exception_check;
    table->ExceptionClear = exception_clear;
    table->ExceptionDescribe = exception_describe;
    table->FatalError = fatal_error;
}
