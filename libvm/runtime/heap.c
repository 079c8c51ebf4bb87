/* When to allocate from the collector, when to collect, and when to give up. */
#include "jdk/boot.h"
#include "jdk/host.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/log.h"
#include "runtime/metaspace.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include "runtime/roots.h"
#include "runtime/spaces.h"
#include "runtime/threads.h"
#include <sys/mman.h>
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
    DEFAULT_INITIAL_SIZE = 64 << 20,
    MOST_DEFAULT_WORKERS = 8,
    HUGE_PAGE = 2 << 20,
    BALLAST_LENGTH = 16 << 10,
};

VmLayout vm_layout;
VmBarrier vm_barrier;
uint8_t vm_zones[1 << (32 + 3 - VM_ZONE_SHIFT)];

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

    VmHeapConfig *config = &vm_options.heap;
    config->reserved = (VmSpan){(char *)HEAP_START, (char *)HEAP_START + limit};
    config->initial_size =
        CLAMP(initial ? initial & ~(MIB - 1) : DEFAULT_INITIAL_SIZE, SMALLEST_HEAP, limit);
    config->poison = vm_options.gc_stress_interval != 0;
    if (!config->worker_count)
        config->worker_count = MIN(vm_processor_count(), MOST_DEFAULT_WORKERS);
    config->worker_count = config->is_deterministic ? 1 : config->worker_count;
    if (!vm_reserve(HEAP_START, limit, "the heap", error) || !vm_gc->create(config, error))
        return false;
    /* A short run may stay within the first small pages; a long one is spared their faults. */
    madvise(config->reserved.start + HUGE_PAGE, limit - HUGE_PAGE, MADV_HUGEPAGE);
    if (vm_gc->barrier)
        vm_barrier = *vm_gc->barrier;
    ballast = vm_global_new(VM_ROOT_STRONG, NULL);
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
    sum.limit = MIN(sum.limit, vm_span_size(vm_options.heap.reserved));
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

void vm_retire_buffer(VmThread *thread)
{
    vm_fill((VmSpan){thread->allocation_cursor, thread->allocation_limit});
    vm_record(thread)->allocated_bytes -=
        (uint64_t)(thread->allocation_limit - thread->allocation_cursor);
    thread->allocation_cursor = thread->allocation_limit = NULL;
}

/* Never collects. */
static VmObject *take_from_collector(VmThread *thread, const VmClass *cls, size_t size)
{
    /* Under stress there is no buffer, so that every allocation is counted. */
    bool wants_buffer =
        size < LARGE_OBJECT && vm_options.uses_buffers && !vm_options.gc_stress_interval;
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
    static const char *const cause_names[] = {"allocation", "last resort", "System.gc()",
                                              "metadata",   "stress",      "concurrent cycle"};
    int64_t start = vm_nano_time();
    size_t before = vm_heap_usage().used;

    vm_survey_before_collection();
    VmCollection done = vm_gc->collect(cause, needed);
    vm_references_after_pause();
    vm_survey_after_collection();
    stats.last_end_nanos = vm_nano_time();
    stats.pause_nanos += stats.last_end_nanos - start;
    vm_log(VM_LOG_GC, "#%" G_GUINT64_FORMAT " %s (%s): %zuK -> %zuK of %zuK, %.3f ms",
           stats.collections, done.kind, cause_names[cause], before >> 10,
           vm_heap_usage().used >> 10, vm_heap_usage().committed >> 10,
           (double)(stats.last_end_nanos - start) / 1e6);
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

void vm_request_pause(void)
{
    vm_stop_world(NULL);
    run_collector(VM_GC_CONCURRENT, 0);
    vm_resume_world();
}

void vm_report_phase(const char *name, int64_t nanos)
{
    vm_log(VM_LOG_GC, "concurrent %s: %.3f ms", name, (double)nanos / 1e6);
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
