/* When to allocate from the collector, when to collect, and when to give up. */
#include "jdk/boot.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/log.h"
#include "runtime/metaspace.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include "runtime/roots.h"
#include "runtime/spaces.h"
#include "runtime/threads.h"
#include <unistd.h>

#define MIB ((size_t)1 << 20)

/* References reach 32 GiB. The sanitizers' shadow memory starts at 2 GiB. */
#ifdef JVMKIT_SANITIZE
#define HEAP_START (256 * MIB)
#define HEAP_END (1536 * MIB)
#else
#define HEAP_START (4096 * MIB)
#define HEAP_END (32768 * MIB)
#endif

enum {
    BUFFER_SIZE = 32 << 10, /* zeroed at once, so it should stay in the cache */
    LARGE_OBJECT = 8 << 10, /* not worth retiring a buffer for */
    SMALLEST_HEAP = 2 << 20,
    BALLAST_LENGTH = 16 << 10,
};

VmLayout vm_layout;
VmBarrier vm_barrier;

static VmHeapStats stats;
static _Atomic uint64_t stress_clock;

/* Held while there is room, and dropped to make room for an OutOfMemoryError and its trace. */
static VmHandle ballast;

static bool refuse_size(GError **error, const char *format, size_t size)
{
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, size / MIB);
    return false;
}

bool vm_heap_init(GError **error)
{
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t initial = vm_options.heap_initial, limit = vm_options.heap_limit;

    if (!limit)
        limit = MAX(MIN(memory / 4, HEAP_END - HEAP_START), initial);
    if (limit > HEAP_END - HEAP_START)
        return refuse_size(error, "the heap can be at most %zu MiB", HEAP_END - HEAP_START);
    if (limit < SMALLEST_HEAP)
        return refuse_size(error, "the heap must be at least %zu MiB", SMALLEST_HEAP);
    if (initial > limit)
        return refuse_size(error, "-Xms is larger than the -Xmx of %zu MiB", limit);
    limit &= ~(MIB - 1);

    const VmHeapConfig config = {
        .reserved = {(char *)HEAP_START, (char *)HEAP_START + limit},
        .initial_size = MIN(initial ? initial : memory / 64, limit),
        .poison = vm_options.gc_stress_interval != 0,
    };
    if (!vm_reserve(HEAP_START, limit, "the heap", error) || !vm_gc->create(&config, error))
        return false;
    if (vm_gc->barrier)
        vm_barrier = *vm_gc->barrier;
    ballast = vm_loader_keep(vm_boot_loader, NULL);
    stats.last_end_nanos = vm_start_nanos;
    return true;
}

VmSpace vm_heap_usage(void)
{
    VmSpace spaces[VM_MAX_SPACES], sum = {.name = "heap"};

    for (size_t i = vm_gc->list_spaces(spaces); i--;) {
        sum.used += spaces[i].used;
        sum.committed += spaces[i].committed;
        sum.limit += spaces[i].limit;
    }
    return sum;
}

VmHeapStats vm_heap_stats(void)
{
    return stats;
}

void vm_heap_walk(VmObjectCallback callback, void *context)
{
    vm_gc->walk(callback, context);
}

void vm_walk_span(VmSpan span, VmObjectCallback callback, void *context)
{
    for (char *at = span.start; at < span.end;) {
        VmObject *object = (VmObject *)at;
        at += vm_object_size(object, vm_class_of(object));
        callback(object, context);
    }
}

static void make_filler(VmSpan span)
{
    size_t size = (size_t)(span.end - span.start);
    VmObject *filler = (VmObject *)span.start;

    if (size >= VM_ARRAY_DATA_OFFSET) {
        filler->cls = vm_narrow(vm_primitive_class('B')->array_class);
        VM_FIELD(int32_t, filler, VM_ARRAY_LENGTH_OFFSET) = (int32_t)(size - VM_ARRAY_DATA_OFFSET);
    } else if (size) {
        filler->cls = vm_narrow(vm_known[VM_OBJECT]);
    }
}

void vm_retire_buffer(VmThread *thread)
{
    make_filler((VmSpan){thread->allocation_cursor, thread->allocation_limit});
    vm_record(thread)->allocated_bytes -=
        (uint64_t)(thread->allocation_limit - thread->allocation_cursor);
    thread->allocation_cursor = thread->allocation_limit = NULL;
}

/* Never collects. */
static VmObject *take_from_collector(VmThread *thread, const VmClass *cls, size_t size)
{
    /* Under stress there is no buffer, so that every allocation is counted. */
    bool wants_buffer = size < LARGE_OBJECT && !vm_options.gc_stress_interval;
    VmSpan span = vm_gc->allocate(size, wants_buffer ? BUFFER_SIZE : size);

    if (span.start == span.end)
        return NULL;
    vm_record(thread)->allocated_bytes += (uint64_t)(span.end - span.start);
    if (wants_buffer) {
        vm_retire_buffer(thread);
        thread->allocation_cursor = span.start + size;
        thread->allocation_limit = span.end;
    }
    ((VmObject *)span.start)->cls = vm_narrow(cls);
    return (VmObject *)span.start;
}

/* The world is stopped. */
static void run_collector(VmGcCause cause, size_t needed)
{
    static const char *const cause_names[] = {"allocation", "last resort", "System.gc()", "stress"};
    int64_t start = vm_nano_time();
    size_t before = vm_heap_usage().used;

    vm_survey_before_collection();
    vm_references_begin(cause);
    vm_gc->collect(cause, needed);
    vm_references_end();
    vm_survey_after_collection();
    stats.last_end_nanos = vm_nano_time();
    stats.pause_nanos += stats.last_end_nanos - start;
    vm_log(VM_LOG_GC, "#%" G_GUINT64_FORMAT " %s: %zuK -> %zuK of %zuK, %.3f ms", stats.collections,
           cause_names[cause], before >> 10, vm_heap_usage().used >> 10,
           vm_heap_usage().committed >> 10, (double)(stats.last_end_nanos - start) / 1e6);
    stats.collections++;
}

/* Until the first Thread object exists, classes may lack the mirrors that a collector needs. */
static bool can_collect(const VmThread *thread)
{
    return vm_gc->collect && vm_known[VM_THREAD] && !vm_record(thread)->critical_depth;
}

void vm_collect(VmThread *thread, VmGcCause cause)
{
    if (!can_collect(thread))
        return;
    vm_stop_world(thread);
    run_collector(cause, 0);
    vm_resume_world();
}

static void restore_ballast(VmThread *thread)
{
    const VmClass *bytes = vm_primitive_class('B')->array_class;
    VmSpace heap = vm_heap_usage();

    if (*ballast || heap.used > heap.limit / 4 * 3)
        return;
    VmObject *array = take_from_collector(thread, bytes, vm_array_size(bytes, BALLAST_LENGTH));
    if (array)
        VM_FIELD(int32_t, array, VM_ARRAY_LENGTH_OFFSET) = BALLAST_LENGTH;
    *ballast = vm_encode(array);
}

/* The object is taken before the world resumes, so that no other thread can take its room. */
static VmObject *collect_and_take(VmThread *thread, const VmClass *cls, size_t size)
{
    vm_stop_world(thread);
    VmObject *object = take_from_collector(thread, cls, size);
    for (VmGcCause cause = VM_GC_ALLOCATION; !object && cause <= VM_GC_LAST_RESORT; cause++) {
        run_collector(cause, size);
        object = take_from_collector(thread, cls, size);
    }
    if (object) {
        restore_ballast(thread);
    } else if (*ballast) {
        *ballast = 0;
        run_collector(VM_GC_LAST_RESORT, 0);
    }
    vm_resume_world();
    return object;
}

VmObject *vm_allocate(VmThread *thread, const VmClass *cls, size_t size)
{
    VmObject *object = vm_try_allocate(thread, cls, size);
    uint32_t interval = vm_options.gc_stress_interval;

    if (object)
        return object;
    if (interval && ++stress_clock % interval == 0)
        vm_collect(thread, VM_GC_STRESS);
    object = take_from_collector(thread, cls, size);
    if (!object && can_collect(thread) && !vm_record(thread)->is_out_of_memory)
        object = collect_and_take(thread, cls, size);
    if (!object)
        vm_throw_out_of_memory(thread, "Java heap space");
    return object;
}
