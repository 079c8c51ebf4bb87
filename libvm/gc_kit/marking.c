/* Marking in a side bitmap, in a pause or beside the program. */
#include "gc_kit/kit.h"
#include "runtime/roots.h"

/* A work item is a marked reference; for a long array, with the first index left to scan above. */
enum { ARRAY_SLICE = 512, SHADE_STRIPES = 16, WORTH_SHARING = 4000 };

typedef struct {
    _Alignas(64) VmTracer tracer;
    VmMarker *marker;
    WorkStack stack;
    size_t marked;
    /* Neighbours tend to be traced together, so the shared count is updated once for a run. */
    size_t zone;
    uint32_t zone_words;
} Worker;

typedef struct {
    _Alignas(64) GMutex lock;
    WorkStack stack;
} Stripe;

struct VmMarker {
    VmTrace *trace;
    bool is_concurrent;
    WorkPool pool;
    Stripe shaded[SHADE_STRIPES];
    Worker workers[MAX_WORKERS];
};

VM_INLINE bool is_unmarked(VmRef ref)
{
    return vm_zone_of(ref) & VM_ZONE_MARKABLE &&
           !(atomic_load_explicit(&vm_side.marks[ref / 64], memory_order_relaxed) >> ref % 64 & 1);
}

VM_INLINE bool try_mark(VmRef ref)
{
    uint64_t bit = UINT64_C(1) << ref % 64;

    return is_unmarked(ref) && !(atomic_fetch_or(&vm_side.marks[ref / 64], bit) & bit);
}

VM_INLINE void mark_slot(void *worker, VmRef *slot)
{
    /* The object's zone may have been given its flags just before the program stored it. */
    VmRef ref = __atomic_load_n(slot, __ATOMIC_ACQUIRE);

    if (try_mark(ref))
        work_push(&((Worker *)worker)->stack, ref);
}

static void flush_zone_count(Worker *worker)
{
    if (worker->zone_words)
        vm_side.marked_size[worker->zone] += worker->zone_words;
    worker->marked += (size_t)worker->zone_words * sizeof(uint64_t);
    worker->zone_words = 0;
}

VM_INLINE void count_object(Worker *worker, const VmObject *object, const VmClass *cls)
{
    if (INDEX(object, VM_ZONE_SHIFT) != worker->zone) {
        flush_zone_count(worker);
        worker->zone = INDEX(object, VM_ZONE_SHIFT);
    }
    worker->zone_words += (uint32_t)(vm_object_size(object, cls) / sizeof(uint64_t));
}

/* Returns its cost, in objects. */
VM_INLINE uint32_t scan(Worker *worker, uint64_t item)
{
    VmObject *object = vm_decode((VmRef)item);
    const VmClass *cls = vm_class_of(object);
    uint32_t first = (uint32_t)(item >> 32);

    if (!first)
        count_object(worker, object, cls);
    if (cls->shape != VM_SHAPE_OBJECT_ARRAY) {
        vm_scan_object(worker->marker->trace, object, cls, mark_slot, worker);
        return 1;
    }
    uint32_t length = (uint32_t)vm_array_length(object), end = MIN(length, first + ARRAY_SLICE);
    if (end < length)
        work_push(&worker->stack, (uint64_t)end << 32 | (VmRef)item);
    vm_scan_class(worker->marker->trace, cls, mark_slot, worker);
    for (uint32_t i = first; i < end; i++)
        mark_slot(worker, &VM_ELEMENTS(VmRef, object)[i]);
    return 1 + (end - first) / 4;
}

static void trace_some(Worker *worker, int64_t budget)
{
    WorkStack *stack = &worker->stack;

    for (Pipe pipe = {0};;) {
        while (budget > 0 && stack->count && pipe_has_room(&pipe)) {
            uint64_t item = stack->items[--stack->count];
            prefetch_object((VmRef)item);
            pipe_put(&pipe, item);
        }
        if (pipe_is_empty(&pipe))
            return;
        budget -= scan(worker, pipe_take(&pipe));
        pool_share(&worker->marker->pool, stack);
    }
}

static void visit_root(VmVisitor *visitor, VmRef *slot)
{
    mark_slot(visitor, slot);
}

static VmRef survivor(G_GNUC_UNUSED VmTracer *tracer, VmRef ref)
{
    return is_unmarked(ref) ? 0 : ref;
}

static void drain(VmTracer *tracer)
{
    trace_some((Worker *)tracer, INT64_MAX);
}

VmMarker *vm_marker_begin(VmGcCause cause)
{
    VmMarker *marker = g_aligned_alloc0(1, sizeof *marker, _Alignof(VmMarker));

    marker->trace = vm_trace_begin(VM_TRACE_FULL, cause);
    marker->is_concurrent = cause == VM_GC_CONCURRENT;
    marker->pool = WORK_POOL_INIT;
    for (size_t i = 0; i < MAX_WORKERS; i++)
        marker->workers[i] = (Worker){.tracer = {{visit_root}, survivor, drain}, .marker = marker};
    vm_visit_roots(marker->trace, &marker->workers[0].tracer.visitor);
    return marker;
}

void vm_marker_shade(VmMarker *marker, VmRef ref)
{
    if (!try_mark(ref))
        return;
    Stripe *stripe = &marker->shaded[ref / 64 % SHADE_STRIPES];
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&stripe->lock);
    work_push(&stripe->stack, ref);
}

static void take_shaded(VmMarker *marker)
{
    for (Stripe *stripe = marker->shaded; stripe < marker->shaded + SHADE_STRIPES; stripe++) {
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&stripe->lock);
        while (stripe->stack.count)
            work_push(&marker->workers[0].stack, stripe->stack.items[--stripe->stack.count]);
    }
}

bool vm_marker_step(VmMarker *marker, uint32_t budget)
{
    /* So few can wait for the pause, or a busy program would never let marking end. */
    enum { NEGLIGIBLE = 64 };
    Worker *worker = &marker->workers[0];

    trace_some(worker, budget);
    if (worker->stack.count)
        return true;
    take_shaded(marker);
    if (worker->stack.count > NEGLIGIBLE)
        return true;
    trace_some(worker, budget);
    return worker->stack.count != 0;
}

static void mark_in_parallel(void *context, uint32_t number)
{
    VmMarker *marker = context;
    Worker *worker = &marker->workers[number];

    if (number && !vm_pool_join(&marker->pool))
        return;
    trace_some(worker, WORTH_SHARING);
    if (!number && worker->stack.count)
        vm_wake_workers();
    do
        drain(&worker->tracer);
    while (vm_pool_refill(&marker->pool, &worker->stack));
}

static size_t free_marker(VmMarker *marker)
{
    size_t marked = 0;

    for (Worker *worker = marker->workers; worker < marker->workers + MAX_WORKERS; worker++) {
        flush_zone_count(worker);
        marked += worker->marked;
        g_free(worker->stack.items);
    }
    for (size_t i = 0; i < SHADE_STRIPES; i++)
        g_free(marker->shaded[i].stack.items);
    g_free(marker->pool.shared.items);
    g_aligned_free(marker);
    return marked;
}

size_t vm_marker_end(VmMarker *marker)
{
    /* Compiled code holds its classes only while it has frames, and entering it takes no barrier.
     */
    if (marker->is_concurrent)
        vm_visit_thread_roots(marker->trace, &marker->workers[0].tracer.visitor);
    take_shaded(marker);
    vm_run_workers(mark_in_parallel, marker);
    vm_trace_end(marker->trace, &marker->workers[0].tracer);
    return free_marker(marker);
}

void vm_marker_abandon(VmMarker *marker)
{
    /* vm_clear_marks finds marks by the counts, so those that wait to be traced are counted. */
    take_shaded(marker);
    for (size_t i = 0; i < marker->workers[0].stack.count; i++)
        vm_side.marked_size[(VmRef)marker->workers[0].stack.items[i] >> (VM_ZONE_SHIFT - 3)] |= 1;
    vm_trace_abandon(marker->trace);
    free_marker(marker);
}

size_t vm_marked_bytes(VmSpan zones)
{
    size_t words = 0;

    for (const char *at = zones.start; at < zones.end; at += VM_ZONE_SIZE)
        words += vm_side.marked_size[INDEX(at, VM_ZONE_SHIFT)];
    return words * sizeof(uint64_t);
}

VmObject *vm_next_marked(VmSpan span)
{
    for (size_t at = INDEX(span.start, 3), end = INDEX(span.end, 3); at < end; at = (at | 63) + 1) {
        uint64_t bits =
            atomic_load_explicit(&vm_side.marks[at / 64], memory_order_relaxed) >> at % 64;
        if (bits) {
            at += (size_t)__builtin_ctzll(bits);
            return at < end ? vm_decode((VmRef)at) : NULL;
        }
    }
    return NULL;
}

void vm_clear_marks(VmSpan zones)
{
    /* The bitmap of a zone without marks is left untouched, and so may never need memory. */
    for (char *at = zones.start; at < zones.end; at += VM_ZONE_SIZE) {
        if (vm_side.marked_size[INDEX(at, VM_ZONE_SHIFT)])
            CLEAR_SIDE(vm_side.marks, ((VmSpan){at, at + VM_ZONE_SIZE}), BLOCK_SHIFT);
        vm_side.marked_size[INDEX(at, VM_ZONE_SHIFT)] = 0;
    }
}
