/* The natives of Watching: watchers that hand what they see to Java. */
#include "runtime/calls.h"
#include "runtime/heap.h"
#include "runtime/text.h"
#include "runtime/threads.h"
#include "runtime/watch.h"
#include <jni.h>
#include <jvmkit/descriptor.h>

enum { WATCHERS = 2 };

static VmMethod *add_value, *end_call;

static void show(VmThread *thread, char type, VmValue value)
{
    VmValue args[] = {vm_int(type), vm_ref(cf_type_is_reference(type) ? value.ref : 0), value,
                      VM_VOID};

    vm_call(thread, add_value, args);
}

static void on_call(VmThread *thread, const VmWatcher *watcher, const VmWatchedCall *call)
{
    const VmValue *argument = call->arguments;

    if (!vm_is_static(call->method))
        show(thread, 'L', *argument++);
    for (CfParameters p = cf_parameters(lk_text(call->method->lk.descriptor));
         cf_parameters_next(&p); argument += cf_type_slots(p.type.bytes[0]))
        show(thread, p.type.bytes[0], *argument);
    if (call->exception)
        show(thread, 'L', vm_ref(call->exception));
    else
        show(thread, call->method->return_type, call->result);
    const VmObject *name = vm_new_string(thread, lk_text(call->method->lk.name));
    vm_call(thread, end_call,
            (VmValue[]){vm_int(GPOINTER_TO_INT(watcher->context)), vm_object_value(name),
                        vm_long(call->nanos), VM_VOID});
}

static _Atomic jlong count;

static void count_call(G_GNUC_UNUSED VmThread *thread, G_GNUC_UNUSED const VmWatcher *watcher,
                       G_GNUC_UNUSED const VmWatchedCall *call)
{
    count++;
}

static const VmWatcher watchers[WATCHERS + 1] = {
    {on_call, GINT_TO_POINTER(0)}, {on_call, GINT_TO_POINTER(1)}, {count_call, NULL}};

JNIEXPORT jstring Java_Watching_set(JNIEnv *env, jclass cls, jobject executable, jint watcher,
                                    jboolean is_on)
{
    VmMethod *method = (VmMethod *)(*env)->FromReflectedMethod(env, executable);
    VmThread *thread = vm_current_thread();

    if (vm_watch_refusal(method))
        return (*env)->NewStringUTF(env, vm_watch_refusal(method));
    add_value = (VmMethod *)(*env)->GetStaticMethodID(env, cls, "add", "(CLjava/lang/Object;J)V");
    end_call = (VmMethod *)(*env)->GetStaticMethodID(env, cls, "end", "(ILjava/lang/String;J)V");
    vm_leave_safe(thread);
    (is_on ? vm_watch_method : vm_unwatch_method)(thread, method, &watchers[watcher]);
    vm_enter_safe(thread);
    return NULL;
}

JNIEXPORT jlong Java_Watching_takeCount(G_GNUC_UNUSED JNIEnv *env, G_GNUC_UNUSED jclass cls)
{
    return atomic_exchange(&count, 0);
}

JNIEXPORT jlong Java_Watching_twiceFromC(JNIEnv *env, jclass cls, jlong value)
{
    jmethodID twice = (*env)->GetStaticMethodID(env, cls, "twice", "(J)J");

    return (*env)->CallStaticLongMethod(env, cls, twice, value);
}
