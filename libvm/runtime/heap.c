/* When to allocate from the collector, when to collect, and when to give up. */
#include "observe/collections.h"
#include "observe/heap_check.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/lockstep.h"
#include "runtime/metaspace.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include "runtime/roots.h"
#include "runtime/threads.h"
#include <jvmkit/compiler.h>
#include <sys/mman.h>

enum {
    BUFFER_SIZE = 32 << 10, /* zeroed at once, so it should stay in the cache */
    LARGE_OBJECT = 8 << 10, /* not worth retiring a buffer for */
    HUGE_PAGE = 2 << 20,
    SHORT_RUN_BYTES = 3 << 20,
    BALLAST_LENGTH = 16 << 10,
    ZONE_COUNT = 1 << (32 + 3 - VM_ZONE_SHIFT),
};

VmLayout vm_layout;
VmBarrier vm_barrier;

static _Atomic uint64_t allocated_bytes, stress_clock;

/* Held while there is room, and dropped to make room for an OutOfMemoryError and its trace. */
static VmHandle ballast;

bool vm_heap_init(GError **error)
{
    VmHeapConfig *config = &vm_options.heap;

    if (!vm_size_heap(config, error))
        return false;
    size_t limit = vm_span_size(config->reserved);
    config->poison = vm_options.gc_stress_interval != 0;
    if (!vm_reserve((uintptr_t)config->reserved.start, limit, "the heap", error) ||
        !vm_reserve(VM_ZONES_START, ZONE_COUNT, "the table of zones", error) ||
        !vm_gc->create(config, error))
        return false;
    if (vm_gc->barrier)
        vm_barrier = *vm_gc->barrier;
    ballast = vm_global_new(VM_ROOT_STRONG, NULL);
    return true;
}

uint64_t vm_allocated_bytes(void)
{
    return allocated_bytes;
}

static void count_allocation(const VmThread *thread, ptrdiff_t size)
{
    vm_record(thread)->allocated_bytes += (uint64_t)size;
    allocated_bytes += (uint64_t)size;
}

void vm_heap_walk(VmObjectCallback callback, void *context)
{
    vm_gc->walk(callback, context);
}

static void pay_barrier(void *holder, VmRef *slot)
{
    vm_after_store(holder, slot, 1);
}

void vm_exempt_from_barrier(VmThread *thread, VmObject *object)
{
    VmObject *previous = vm_record(thread)->exempt;

    if (previous)
        vm_scan_object(NULL, previous, vm_class_of(previous), pay_barrier, previous);
    vm_record(thread)->exempt = object && !vm_needs_no_barrier(object) ? object : NULL;
}

void vm_retire_buffer(VmThread *thread)
{
    vm_exempt_from_barrier(thread, NULL);
    vm_fill((VmSpan){thread->allocation_cursor, thread->allocation_limit});
    count_allocation(thread, thread->allocation_cursor - thread->allocation_limit);
    thread->allocation_cursor = thread->allocation_limit = thread->young_limit = NULL;
}

/* A short run stays with small pages, and pays for just what it touches. A longer one is spared
 * their many faults. */
static void consider_huge_pages(size_t size)
{
    static _Atomic bool are_in_use;
    VmSpan heap = vm_options.heap.reserved;

    if (!are_in_use && allocated_bytes + size > SHORT_RUN_BYTES &&
        !atomic_exchange(&are_in_use, true))
        madvise(heap.start + HUGE_PAGE, vm_span_size(heap) - HUGE_PAGE, MADV_HUGEPAGE);
}

/* Never collects. */
static VmObject *take_from_collector(VmThread *thread, const VmClass *cls, size_t size)
{
    /* Under stress there is no buffer, so that every allocation is counted. */
    bool wants_buffer =
        size < LARGE_OBJECT && vm_options.uses_buffers && !vm_options.gc_stress_interval;
    consider_huge_pages(size);
    VmSpan span = vm_gc->allocate(size, wants_buffer ? BUFFER_SIZE : size);

    if (span.start == span.end)
        return NULL;
    count_allocation(thread, span.end - span.start);
    if (wants_buffer) {
        vm_retire_buffer(thread);
        thread->allocation_cursor = span.start + size;
        thread->allocation_limit = span.end;
        if (vm_barrier.kind == VM_BARRIER_CALL || vm_needs_no_barrier((VmObject *)span.start))
            thread->young_limit = span.end;
    }
    ((VmObject *)span.start)->cls = vm_narrow(cls);
    return (VmObject *)span.start;
}

/* `kind` is NULL before the collection. */
static void check_heap(VmGcCause cause, const char *kind)
{
    if (!vm_options.verifies_heap)
        return;
    g_autofree char *moment = g_strdup_printf(
        "%s collection #%" G_GUINT64_FORMAT " (%s)", kind ? "after" : "before",
        vm_tally(VM_TALLY_ALL)->count - (kind != NULL), kind ? kind : vm_cause_name(cause));
    vm_check_heap(moment);
}

/* The world is stopped. */
static void run_collector(VmGcCause cause, size_t needed)
{
    VmStop stop = vm_present_stop();
    VmCollectionRecord record = {
        .cause = cause,
        .extends_pause = vm_tally(VM_TALLY_ALL)->last.after.nanos > stop.start_nanos,
    };

    record.safepoint_nanos = record.extends_pause ? 0 : stop.reach_nanos;
    check_heap(cause, NULL);
    record.before = vm_survey();
    record.done = vm_gc->collect(cause, needed);
    vm_references_after_pause();
    lk_symbols_sweep(vm_symbols, cause == VM_GC_STRESS || cause == VM_GC_EXPLICIT);
    record.after = vm_survey();
    vm_record_collection(&record);
    check_heap(cause, record.done.kind);
}

/* Until the first Thread object exists, classes may lack the mirrors that a collector needs. */
static bool can_collect(const VmThread *thread)
{
    return vm_gc->collect && vm_known[VM_THREAD] && !vm_record(thread)->critical_depth &&
           !vm_record(thread)->is_quiet;
}

static void collect(VmThread *thread, VmGcCause cause, size_t needed)
{
    vm_stop_world(thread);
    run_collector(cause, needed);
    vm_resume_world();
    vm_lockstep_settle(thread);
}

void vm_collect(VmThread *thread, VmGcCause cause)
{
    if (can_collect(thread))
        collect(thread, cause, 0);
}

void vm_request_pause(void)
{
    vm_stop_world(NULL);
    run_collector(VM_GC_CONCURRENT, 0);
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

/* The threads that a collection wakes finish before the object is taken. They may collect too, and
 * so must not meet an object that is half made. */
static VmObject *collect_in_lockstep(VmThread *thread, const VmClass *cls, size_t size)
{
    for (VmGcCause cause = VM_GC_ALLOCATION; cause <= VM_GC_LAST_RESORT; cause++) {
        collect(thread, cause, size);
        VmObject *object = take_from_collector(thread, cls, size);
        if (object) {
            restore_ballast(thread);
            return object;
        }
    }
    VmObject *object = collect_and_take(thread, cls, size);
    if (!object)
        vm_lockstep_settle(thread);
    return object;
}

VmObject *vm_new_array_if_room(VmThread *thread, const VmClass *cls, int32_t length)
{
    VmObject *array = vm_try_new_array(thread, cls, length);

    if (array || length < 0 || vm_options.gc_stress_interval)
        return array;
    array = take_from_collector(thread, cls, vm_array_size(cls, (uint32_t)length));
    if (array)
        VM_FIELD(int32_t, array, VM_ARRAY_LENGTH_OFFSET) = length;
    return array;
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
        object = vm_options.heap.is_deterministic ? collect_in_lockstep(thread, cls, size)
                                                  : collect_and_take(thread, cls, size);
    if (!object)
        vm_throw_out_of_memory(thread, "Java heap space");
    return object;
}
