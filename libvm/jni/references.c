/* Local, global and weak global references. */
#include "jni/functions.h"
#include "runtime/heap.h"

jobject vm_jni_local(VmThread *thread, const VmObject *object)
{
    VmLocalFrame *frame = vm_record(thread)->jni_frame;

    if (VM_LIKELY(!frame->hole) || !object)
        return vm_local(thread, object);
    for (VmRef *slot = frame->hole; slot < thread->handle_top; slot++) {
        if (!*slot) {
            *slot = vm_encode(object);
            frame->hole = slot + 1;
            return (jobject)slot;
        }
    }
    frame->hole = NULL;
    return vm_local(thread, object);
}

static bool is_on_handle_stack(const VmThread *thread, const VmRef *slot)
{
    return slot >= vm_record(thread)->handle_base && slot < thread->handle_top;
}

/* The arguments of a native method are not on the handle stack, and last until it returns. */
void vm_delete_local(VmThread *thread, jobject reference)
{
    VmLocalFrame *frame = vm_record(thread)->jni_frame;
    VmRef *slot = (VmRef *)reference;

    if (!is_on_handle_stack(thread, slot))
        return;
    *slot = 0;
    if (slot >= frame->base && slot + 1 == thread->handle_top) {
        thread->handle_top = slot;
        return;
    }
    while (frame && slot < frame->base)
        frame = frame->outer;
    if (frame && (!frame->hole || slot < frame->hole))
        frame->hole = slot;
}

void vm_push_local_frame(VmThread *thread)
{
    VmThreadRecord *record = vm_record(thread);
    VmLocalFrame *frame = g_new(VmLocalFrame, 1);

    *frame = (VmLocalFrame){record->jni_frame, thread->handle_top, .is_pushed = true};
    record->jni_frame = frame;
}

void vm_pop_local_frame(VmThread *thread)
{
    VmThreadRecord *record = vm_record(thread);
    VmLocalFrame *frame = record->jni_frame;

    thread->handle_top = frame->base;
    record->jni_frame = frame->outer;
    g_free(frame);
}

static jint ensure_local_capacity(JNIEnv *env, jint capacity)
{
    VM_ENTER(thread, env);
    bool fits = capacity >= 0 && capacity <= thread->handle_limit - thread->handle_top;

    return fits ? JNI_OK : JNI_ERR;
}

static jint push_local_frame(JNIEnv *env, jint capacity)
{
    if (ensure_local_capacity(env, capacity) != JNI_OK)
        return JNI_ERR;
    VM_ENTER(thread, env);
    vm_push_local_frame(thread);
    return JNI_OK;
}

static jobject pop_local_frame(JNIEnv *env, jobject result)
{
    VM_ENTER(thread, env);
    const VmLocalFrame *frame = vm_record(thread)->jni_frame;
    const VmObject *object = vm_unwrap(result);

    if (frame->is_pushed && frame->outer)
        vm_pop_local_frame(thread);
    return vm_jni_local(thread, object);
}

static jobject new_local_ref(JNIEnv *env, jobject reference)
{
    VM_ENTER(thread, env);
    return vm_jni_local(thread, vm_unwrap(reference));
}

static void delete_local_ref(JNIEnv *env, jobject reference)
{
    VM_ENTER(thread, env);
    vm_delete_local(thread, reference);
}

static jobject new_root(JNIEnv *env, VmRootKind kind, jobject reference)
{
    VM_ENTER(thread, env);
    const VmObject *object = vm_unwrap(reference);

    return object ? (jobject)vm_global_new(kind, object) : NULL;
}

static jobject new_global_ref(JNIEnv *env, jobject reference)
{
    return new_root(env, VM_ROOT_STRONG, reference);
}

static jweak new_weak_global_ref(JNIEnv *env, jobject reference)
{
    return new_root(env, VM_ROOT_WEAK, reference);
}

static void delete_root(JNIEnv *env, jobject reference)
{
    VM_ENTER(thread, env);
    if (reference)
        vm_global_free((VmHandle)reference);
}

static jboolean is_same_object(JNIEnv *env, jobject a, jobject b)
{
    VM_ENTER(thread, env);
    return vm_unwrap(a) == vm_unwrap(b);
}

static jobjectRefType get_object_ref_type(JNIEnv *env, jobject reference)
{
    VM_ENTER(thread, env);
    const VmValue *argument = (VmValue *)reference;

    if (is_on_handle_stack(thread, (VmRef *)reference) ||
        (argument >= vm_record(thread)->stack_base && argument < thread->stack_top))
        return JNILocalRefType;
    VmRootKind kind = reference ? vm_global_kind((VmRef *)reference) : VM_ROOT_NONE;
    if (kind == VM_ROOT_NONE)
        return JNIInvalidRefType;
    return kind == VM_ROOT_WEAK ? JNIWeakGlobalRefType : JNIGlobalRefType;
}

void vm_jni_add_references(VmJniTable *table)
{
    table->EnsureLocalCapacity = ensure_local_capacity;
    table->PushLocalFrame = push_local_frame;
    table->PopLocalFrame = pop_local_frame;
    table->NewLocalRef = new_local_ref;
    table->DeleteLocalRef = delete_local_ref;
    table->NewGlobalRef = new_global_ref;
    table->DeleteGlobalRef = delete_root;
    table->NewWeakGlobalRef = new_weak_global_ref;
    table->DeleteWeakGlobalRef = delete_root;
    table->IsSameObject = is_same_object;
    table->GetObjectRefType = get_object_ref_type;
}
