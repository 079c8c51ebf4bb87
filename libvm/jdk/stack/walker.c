/* java.lang.StackWalker. The library takes frames in batches, from inside a call-back, so the walk
 * lives on the C stack and its address is the library's "anchor". */
#include "jdk/invoke/member_name.h"
#include "jdk/stack/internal.h"
#include "jni/env.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"

/* StackStreamFactory's modes. */
enum {
    CLASSES_ONLY = 0x2,
    FINDS_CALLER = 0x4,
    SHOWS_HIDDEN = 0x20,
    SHOWS_VALUES = 0x100,
};

typedef struct {
    VmFrames frames;
    bool has_frame; /* frames.frame is the next to hand out */
    int64_t mode;
} Walk;

static void advance(Walk *walk)
{
    walk->has_frame = vm_frames_next(&walk->frames);
}

static bool is_walker_frame(const VmFrame *frame)
{
    const VmClass *owner = vm_method_owner(frame->method);

    return owner == vm_known[VM_STACK_WALKER] ||
           vm_is_subtype(owner, vm_known[VM_ABSTRACT_STACK_WALKER]);
}

static void fill_frame_info(VmObject *info, const VmFrame *frame)
{
    vm_member_name_set_method(vm_load_ref(info, vm_offsets.frame_info_member), frame->method);
    VM_FIELD(uint32_t, info, vm_offsets.frame_info_bci) = vm_file_bci(frame->method, frame->bci);
}

static void refuse_sensitive_caller(VmThread *thread, const VmMethod *method)
{
    g_autofree char *owner = vm_class_name(vm_method_owner(method));

    vm_throw(thread, VM_UNSUPPORTED_OPERATION_EXCEPTION,
             "StackWalker::getCallerClass called from @CallerSensitive '%s.%s%s' method", owner,
             method->lk.name->text, method->lk.descriptor->text);
}

/* Fills at most `count` elements of `batch` from `start`, and returns where it stopped. Collects
 * only when it fails. */
static int32_t fill_batch(VmThread *thread, Walk *walk, VmObject *batch, int32_t start,
                          int32_t count)
{
    int32_t end = start, limit = MIN(start + count, vm_array_length(batch));

    for (; walk->has_frame && end < limit; advance(walk)) {
        VmMethod *method = walk->frames.frame.method;
        if (!(walk->mode & SHOWS_HIDDEN) && vm_has_trait(method, VM_TRAIT_HIDDEN))
            continue;
        if ((walk->mode & FINDS_CALLER) && end == start &&
            vm_has_trait(method, VM_TRAIT_CALLER_SENSITIVE)) {
            refuse_sensitive_caller(thread, method);
            break;
        }
        if (walk->mode & CLASSES_ONLY)
            vm_array_store(batch, (size_t)end++, vm_mirror(vm_method_owner(method)));
        else
            fill_frame_info(vm_array_load(batch, (size_t)end++), &walk->frames.frame);
    }
    return end;
}

VM_EXPORT(jobject, JVM_CallStackWalk, JNIEnv *env, jobject stream, jlong mode, jint skipped,
          jint count, jint start, jobjectArray batch)
{
    VM_ENTER(thread, env);
    Walk walk = {.frames = vm_frames(thread), .mode = mode};

    if (mode & SHOWS_VALUES) {
        vm_throw(thread, VM_UNSUPPORTED_OPERATION_EXCEPTION,
                 "JVM_CallStackWalk does not implement java.lang.LiveStackFrame");
        return NULL;
    }
    do
        advance(&walk);
    while (walk.has_frame && is_walker_frame(&walk.frames.frame));
    for (jint i = 0; i < skipped && walk.has_frame; i++)
        advance(&walk);
    int32_t end = fill_batch(thread, &walk, vm_unwrap(batch), start, count);
    if (vm_failed(thread))
        return NULL;
    VmValue result = vm_upcall(thread, VM_UPCALL_DO_STACK_WALK, stream, (jlong)(intptr_t)&walk,
                               skipped, count, start, end);
    return vm_failed(thread) ? NULL : vm_local(thread, vm_decode(result.ref));
}

/* The library lets only the walking thread get here, and only while the walk is open. */
VM_EXPORT(jint, JVM_MoreStackWalk, JNIEnv *env, jobject stream G_GNUC_UNUSED,
          jlong mode G_GNUC_UNUSED, jlong anchor, jint count, jint start, jobjectArray batch)
{
    VM_ENTER(thread, env);
    return fill_batch(thread, (Walk *)(intptr_t)anchor, vm_unwrap(batch), start, count);
}

VM_EXPORT(void, JVM_InitStackTraceElement, JNIEnv *env, jobject element, jobject frame_info)
{
    VM_ENTER(thread, env);
    const VmObject *info = vm_unwrap(frame_info);

    vm_fill_trace_element(thread, (VmHandle)element,
                          vm_member_name_target(vm_load_ref(info, vm_offsets.frame_info_member)),
                          VM_FIELD(uint32_t, info, vm_offsets.frame_info_bci));
}
