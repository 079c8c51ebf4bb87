/* Capturing stacks, and turning them into StackTraceElements once somebody looks. */
#include "jdk/reflection.h"
#include "jdk/stack/internal.h"
#include "jni/env.h"
#include "runtime/exceptions.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/modules.h"
#include "runtime/options.h"
#include "runtime/text.h"

enum {
    INTS_PER_FRAME = sizeof(VmTraceFrame) / sizeof(int32_t),
    BUFFERED_FRAMES = 1024, /* the default depth limit, so that one walk is enough */
    NATIVE_LINE = -2,
    /* Set in the bci of a trace's first frame when a newer frame is hidden. */
    BELOW_HIDDEN_FRAME = 1 << 30,
};

/* Steps past the frames with `trait` that belong to the throwable itself. */
static bool skip_own_frames(VmFrames *frames, const VmClass *throwable, VmTrait trait)
{
    while (vm_has_trait(frames->frame.method, trait) &&
           vm_is_subtype(throwable, vm_method_owner(frames->frame.method)))
        if (!vm_frames_next(frames))
            return false;
    return true;
}

/* Returns the depth of the trace, and stores as much of it as fits. */
static uint32_t capture_trace(const VmThread *thread, const VmClass *throwable, VmTraceFrame *trace,
                              uint32_t capacity)
{
    uint32_t limit = vm_options.max_trace_depth ? vm_options.max_trace_depth : UINT32_MAX;
    uint32_t depth = 0;
    VmFrames frames = vm_frames(thread);

    if (!vm_frames_next(&frames) || !skip_own_frames(&frames, throwable, VM_TRAIT_FILLS_TRACE) ||
        !skip_own_frames(&frames, throwable, VM_TRAIT_CONSTRUCTOR))
        return 0;
    bool starts_hidden = vm_has_trait(frames.frame.method, VM_TRAIT_HIDDEN);
    do {
        if (vm_has_trait(frames.frame.method, VM_TRAIT_HIDDEN))
            continue;
        if (depth < capacity)
            trace[depth] = (VmTraceFrame){vm_narrow(frames.frame.method), frames.frame.bci};
        depth++;
    } while (depth < limit && vm_frames_next(&frames));
    if (depth && starts_hidden)
        trace[0].bci |= BELOW_HIDDEN_FRAME;
    return depth;
}

/* A backtrace is an int[] of VmTraceFrame. When a frame's class can be unloaded, it is an Object[]
 * of that array and then the mirrors that keep such classes loaded. */
static const VmObject *frames_of(const VmObject *throwable)
{
    const VmObject *backtrace = vm_load_ref(throwable, vm_offsets.throwable_backtrace);
    bool is_wrapped = backtrace && vm_class_of(backtrace)->shape == VM_SHAPE_OBJECT_ARRAY;

    return is_wrapped ? vm_array_load(backtrace, 0) : backtrace;
}

static VmObject *with_mortal_classes(VmThread *thread, VmObject *frames, uint32_t depth)
{
    VM_SCOPE(thread);
    VmHandle kept = vm_root(thread, frames);
    const VmArena *last = NULL;

    for (uint32_t i = 0; i < depth; i++) {
        const VmClass *cls = vm_method_owner(vm_widen(VM_ELEMENTS(VmTraceFrame, frames)[i].method));
        if (cls->is_mortal && cls->arena != last) {
            vm_root(thread, vm_mirror(cls));
            last = cls->arena;
        }
    }
    int32_t count = (int32_t)(thread->handle_top - kept);
    if (count == 1)
        return frames;
    VmObject *wrapper = vm_new_array_of(thread, vm_known[VM_OBJECT], count);
    for (int32_t i = 0; wrapper && i < count; i++)
        vm_array_store(wrapper, (size_t)i, vm_decode(kept[i]));
    return wrapper;
}

void vm_fill_backtrace(VmThread *thread, VmHandle throwable)
{
    VmTraceFrame buffer[BUFFERED_FRAMES];
    const VmClass *cls = vm_class_of(vm_deref(throwable));
    uint32_t depth = capture_trace(thread, cls, buffer, BUFFERED_FRAMES);
    VmObject *array =
        vm_new_array_of(thread, vm_primitive_class('I'), (int32_t)(depth * INTS_PER_FRAME));

    if (array && depth <= BUFFERED_FRAMES)
        memcpy(VM_ELEMENTS(VmTraceFrame, array), buffer, depth * sizeof *buffer);
    else if (array)
        capture_trace(thread, cls, VM_ELEMENTS(VmTraceFrame, array), depth);
    array = array ? with_mortal_classes(thread, array, depth) : NULL;
    if (!array) {
        vm_catch(thread);
        depth = 0;
    }
    vm_store_ref(vm_deref(throwable), vm_offsets.throwable_backtrace, array);
    VM_FIELD(uint32_t, vm_deref(throwable), vm_offsets.throwable_depth) = depth;
}

static size_t backtrace_depth(const VmObject *backtrace)
{
    return backtrace ? (size_t)vm_array_length(backtrace) / INTS_PER_FRAME : 0;
}

bool vm_backtrace_origin(const VmObject *throwable, VmTraceFrame *origin)
{
    const VmObject *backtrace = frames_of(throwable);

    if (backtrace_depth(backtrace) == 0)
        return false;
    *origin = VM_ELEMENTS(VmTraceFrame, backtrace)[0];
    return !(origin->bci & BELOW_HIDDEN_FRAME);
}

GArray *vm_capture_frames(const VmThread *target, uint32_t limit)
{
    GArray *trace = g_array_new(false, false, sizeof(VmTraceFrame));

    for (VmFrames f = vm_frames(target); trace->len < limit && vm_frames_next(&f);) {
        VmTraceFrame frame = {vm_narrow(f.frame.method), f.frame.bci};
        g_array_append_val(trace, frame);
        if (vm_method_owner(f.frame.method)->is_mortal)
            vm_root(vm_current_thread(), vm_mirror(vm_method_owner(f.frame.method)));
    }
    return trace;
}

static VmObject *source_file_name(VmThread *thread, const CfClass *file)
{
    const CfAttribute *source = cf_attribute_find(file->attributes, CF_ATTR_SOURCE_FILE);

    return source ? vm_intern_text(thread, cf_utf8(file, cf_u2(source->data))) : NULL;
}

/* The field of an object that may be null. */
static VmObject *name_of(const VmObject *holder, size_t offset)
{
    return holder ? vm_load_ref(holder, offset) : NULL;
}

bool vm_fill_trace_element(VmThread *thread, VmHandle element, const VmMethod *method,
                           uint32_t file_bci)
{
    const VmClass *owner = vm_method_owner(method);
    VmObject *object = vm_deref(element);

    VM_FIELD(int32_t, object, vm_offsets.element_line) =
        vm_is_native(method) ? NATIVE_LINE : cf_code_line(method->lk.file->code, file_bci);
    vm_store_ref(object, vm_offsets.element_class, vm_mirror(owner));
    vm_store_ref(object, vm_offsets.element_loader_name,
                 name_of(vm_deref(owner->loader->object), vm_offsets.loader_name));
    vm_store_ref(object, vm_offsets.element_module_name,
                 name_of(vm_module_object(owner->module), vm_offsets.module_name));
    return vm_set_field(thread, element, vm_offsets.element_module_version,
                        vm_symbol_string(thread, owner->module->version)) &&
           vm_set_field(thread, element, vm_offsets.element_class_name,
                        vm_class_name_string(thread, owner)) &&
           vm_set_field(thread, element, vm_offsets.element_method_name,
                        vm_symbol_string(thread, method->lk.name)) &&
           vm_set_field(thread, element, vm_offsets.element_file_name,
                        source_file_name(thread, owner->lk.file));
}

static bool fill_from_frame(VmThread *thread, VmHandle element, VmTraceFrame frame)
{
    const VmMethod *method = vm_widen(frame.method);
    uint32_t bci = frame.bci & ~(uint32_t)BELOW_HIDDEN_FRAME;

    return vm_fill_trace_element(thread, element, method, vm_file_bci(method, bci));
}

VmObject *vm_trace_elements(VmThread *thread, const GArray *frames)
{
    VM_SCOPE(thread);
    VmHandle elements = vm_new_blank_array(thread, VM_STACK_TRACE_ELEMENT, frames->len);

    for (guint i = 0; elements && i < frames->len; i++) {
        VM_SCOPE(thread);
        VmHandle element = vm_new_blank(thread, VM_STACK_TRACE_ELEMENT);
        if (!element || !fill_from_frame(thread, element, g_array_index(frames, VmTraceFrame, i)))
            return NULL;
        vm_array_store(vm_deref(elements), i, vm_deref(element));
    }
    return vm_deref(elements);
}

VM_EXPORT(void, JVM_FillInStackTrace, JNIEnv *env, jobject throwable)
{
    VM_ENTER(thread, env);
    vm_fill_backtrace(thread, (VmHandle)throwable);
}

VM_EXPORT(void, JVM_InitStackTraceElementArray, JNIEnv *env, jobjectArray elements,
          jobject throwable)
{
    VM_ENTER(thread, env);
    VmHandle backtrace = vm_root(thread, frames_of(vm_unwrap(throwable)));
    size_t depth = backtrace_depth(vm_deref(backtrace));

    if (depth != (size_t)vm_array_length(vm_unwrap(elements))) {
        vm_throw(thread, VM_INDEX_OUT_OF_BOUNDS_EXCEPTION, NULL);
        return;
    }
    for (size_t i = 0; i < depth; i++) {
        VM_SCOPE(thread);
        VmHandle element = vm_root(thread, vm_array_load(vm_unwrap(elements), i));
        if (!fill_from_frame(thread, element, VM_ELEMENTS(VmTraceFrame, vm_deref(backtrace))[i]))
            return;
    }
}

static void free_frames(void *frames)
{
    if (frames)
        g_array_unref(frames);
}

/* The frames of each Thread in `threads`, all at one moment; NULL for one that is not alive. */
static GPtrArray *capture_threads(VmThread *thread, VmHandle threads)
{
    GPtrArray *stacks = g_ptr_array_new_with_free_func(free_frames);

    vm_stop_world(thread);
    for (int32_t i = 0; i < vm_array_length(vm_deref(threads)); i++) {
        const VmObject *object = vm_array_load(vm_deref(threads), (size_t)i);
        const VmThread *target = object ? vm_thread_of(object) : NULL;
        g_ptr_array_add(stacks, target ? vm_capture_frames(target, UINT32_MAX) : NULL);
    }
    vm_resume_world();
    return stacks;
}

VM_EXPORT(jobjectArray, JVM_DumpThreads, JNIEnv *env, jclass unused G_GNUC_UNUSED,
          jobjectArray threads)
{
    VM_ENTER(thread, env);
    g_autoptr(GPtrArray) stacks = capture_threads(thread, (VmHandle)threads);
    VmClass *element = vm_known_class(thread, VM_STACK_TRACE_ELEMENT);
    VmClass *trace = element ? vm_array_class(thread, element) : NULL;

    if (!trace)
        return NULL;
    VmHandle traces = vm_root_result(thread, vm_new_array_of(thread, trace, (int32_t)stacks->len));
    for (guint i = 0; traces && i < stacks->len; i++)
        if (stacks->pdata[i] &&
            !vm_set_element(thread, traces, i, vm_trace_elements(thread, stacks->pdata[i])))
            return NULL;
    return (jobjectArray)traces;
}

static VmValue fill_in_stack_trace(VmThread *thread, VmValue *args)
{
    vm_fill_backtrace(thread, &args[0].ref);
    return vm_ref(args[0].ref);
}

const VmBinding vm_throwable_bindings[] = {
    {"fillInStackTrace", "(I)Ljava/lang/Throwable;", .builtin = fill_in_stack_trace},
    {0},
};
