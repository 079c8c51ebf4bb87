#include "diagnose/hprof.h"
#include "jdk/thread_dump.h"
#include "runtime/arenas.h"
#include "runtime/roots.h"

enum { NO_LINE = 0, NATIVE_LINE = -3, NO_FRAME = -1 };

/* Threads that have a Thread object are numbered from 1, in the order of vm_threads. */
static uint32_t trace_serial(uint32_t thread_serial)
{
    return HPROF_NO_TRACE + thread_serial;
}

static void write_frame(Hprof *out, uint64_t id, const VmFrame *frame)
{
    const VmMethod *method = frame->method;
    CfText file = vm_source_file(vm_method_owner(method));
    const LkSymbol *source = vm_symbol(file.bytes ? file : cf_text("Unknown Source"));

    hprof_text(out, method->lk.name);
    hprof_text(out, method->lk.descriptor);
    hprof_text(out, source);
    hprof_record(out, HPROF_FRAME, 4 * HPROF_ID_SIZE + 2 * 4);
    hprof_u8(out, id);
    hprof_id(out, method->lk.name);
    hprof_id(out, method->lk.descriptor);
    hprof_id(out, source);
    hprof_u4(out, hprof_class_serial(vm_method_owner(method)));
    hprof_u4(out, (uint32_t)(vm_is_native(method) ? NATIVE_LINE : MAX(vm_line(frame), NO_LINE)));
}

static void write_trace(Hprof *out, uint32_t thread_serial, uint64_t first_frame, uint32_t depth)
{
    hprof_record(out, HPROF_TRACE, 3 * 4 + (size_t)depth * HPROF_ID_SIZE);
    hprof_u4(out, trace_serial(thread_serial));
    hprof_u4(out, thread_serial);
    hprof_u4(out, depth);
    for (uint32_t i = 0; i < depth; i++)
        hprof_u8(out, first_frame + i);
}

void hprof_write_traces(Hprof *out)
{
    uint64_t next_frame = 1;
    uint32_t serial = 0;

    write_trace(out, serial, next_frame, 0);
    for (const VmThreadRecord *record = vm_threads(); record; record = record->next) {
        if (!record->thread.object)
            continue;
        uint64_t first = next_frame;
        for (VmFrames frames = vm_frames(&record->thread); vm_frames_next(&frames);)
            write_frame(out, next_frame++, &frames.frame);
        write_trace(out, ++serial, first, (uint32_t)(next_frame - first));
    }
}

/* Writes each slot that it is shown as a root of one kind. */
typedef struct {
    VmVisitor visitor;
    Hprof *out;
    HprofItem kind;
    uint32_t thread_serial; /* 0 for a thread that readers know nothing of */
    int32_t depth;
} Roots;

static void write_root(VmVisitor *visitor, VmRef *slot)
{
    const Roots *roots = (Roots *)visitor;
    Hprof *out = roots->out;
    const VmObject *object = vm_decode(*slot);
    HprofItem kind = roots->kind;
    bool has_frame = kind == HPROF_ROOT_FRAME || kind == HPROF_ROOT_JNI_LOCAL;

    if (!object)
        return;
    if (kind == HPROF_ROOT_JNI_GLOBAL) {
        hprof_item(out, kind, object, HPROF_ID_SIZE);
        hprof_id(out, slot);
    } else if (!has_frame && kind != HPROF_ROOT_THREAD_BLOCK) {
        hprof_item(out, kind, object, 0);
    } else if (!roots->thread_serial) {
        hprof_item(out, HPROF_ROOT_UNKNOWN, object, 0);
    } else {
        hprof_item(out, kind, object, has_frame ? 2 * 4 : 4);
        hprof_u4(out, roots->thread_serial);
        if (has_frame)
            hprof_u4(out, (uint32_t)roots->depth);
    }
}

static VmVisitor *as(Roots *roots, HprofItem kind)
{
    roots->kind = kind;
    return &roots->visitor;
}

static void write_thread_roots(Hprof *out, VmThreadRecord *record, uint32_t serial)
{
    const VmThread *thread = &record->thread;
    Roots roots = {{write_root}, out, .thread_serial = serial};

    if (serial) {
        hprof_item(out, HPROF_ROOT_THREAD, vm_decode(thread->object), 2 * 4);
        hprof_u4(out, serial);
        hprof_u4(out, trace_serial(serial));
    }
    for (VmFrames frames = vm_frames(thread); vm_frames_next(&frames); roots.depth++) {
        const VmClass *owner = vm_method_owner(frames.frame.method);
        vm_visit_frame(&frames, as(&roots, HPROF_ROOT_FRAME));
        if (owner->is_mortal)
            write_root(&roots.visitor, owner->mirror);
    }
    roots.depth = NO_FRAME;
    for (VmRef *handle = record->handle_base; handle < thread->handle_top; handle++)
        write_root(as(&roots, HPROF_ROOT_JNI_LOCAL), handle);
    for (VmLock *lock = thread->lock_base; lock < thread->lock_top; lock++)
        write_root(as(&roots, HPROF_ROOT_MONITOR), &lock->object);
    vm_visit_thread_state(NULL, record, as(&roots, HPROF_ROOT_THREAD_BLOCK));
}

static void write_arena_roots(Roots *roots, const VmArena *arena)
{
    for (VmRootChunk *chunk = arena->roots; chunk; chunk = chunk->next) {
        for (uint32_t i = 0; i < chunk->count; i++) {
            const VmObject *object = vm_decode(chunk->slots[i]);
            bool is_class = object && vm_class_of(object)->shape == VM_SHAPE_MIRROR &&
                            !vm_is_primitive(vm_mirror_class(object));
            write_root(as(roots, is_class ? HPROF_ROOT_CLASS : HPROF_ROOT_UNKNOWN),
                       &chunk->slots[i]);
        }
    }
}

void hprof_write_roots(Hprof *out)
{
    Roots roots = {{write_root}, .out = out};
    uint32_t serial = 0;

    for (VmThreadRecord *record = vm_threads(); record; record = record->next)
        write_thread_roots(out, record, record->thread.object ? ++serial : 0);
    vm_visit_globals(as(&roots, HPROF_ROOT_JNI_GLOBAL));
    vm_visit_pending_references(as(&roots, HPROF_ROOT_UNKNOWN));
    for (const VmArena *arena = vm_arenas; arena; arena = arena->next)
        if (!arena->is_mortal || arena->pins)
            write_arena_roots(&roots, arena);
}
