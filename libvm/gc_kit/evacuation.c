/* Parallel copying. Work items are slots of copies, so the object behind one can be prefetched. */
#include "gc_kit/kit.h"
#include "runtime/options.h"

enum {
    BUFFER_SIZE = 32 << 10,
    LARGEST_BUFFERED = 2 << 10, /* bounds what retiring a buffer wastes */
    CARD_STRIDE = 4 << 20,
    SLOT_STRIDE = 1 << 10,
    AGE_MASK = VM_MAX_AGE << VM_STATUS_AGE_SHIFT,
    PREFETCH_DISTANCE = 256,
    WORTH_SHARING = 384 << 10,
};

/* An object's first word: its class below its status. */
typedef uint64_t Header;

typedef struct {
    VmSpan free;
    VmSpanSource source;
    bool is_exhausted;
} Buffer;

typedef struct Job Job;

typedef struct {
    _Alignas(64) VmTracer tracer;
    Job *job;
    WorkStack stack;
    Buffer survivor, old;
    size_t old_copied, slots_visited;
    size_t bytes_by_age[VM_MAX_AGE + 1], kept_by_age[VM_MAX_AGE + 1];
    WorkStack tracked; /* slots for VmEvacuation.remember */
    WorkStack failed;  /* each object that stayed, then its header */
    WorkStack strings; /* to deduplicate */
} Worker;

struct Job {
    VmEvacuation *evacuation;
    VmTrace *trace;
    uint32_t tenuring_age;
    _Atomic bool is_parallel;
    size_t work_alone;
    const VmClass *string_class; /* NULL without deduplication */
    Worker *workers;
    WorkPool pool;
    _Alignas(64) _Atomic size_t next_card, next_slot;
};

/* Worker 0 starts alone and without atomic instructions, since most pauses are over before another
 * worker could wake up. */
static void add_work(Worker *worker, size_t bytes)
{
    Job *job = worker->job;

    if (job->is_parallel || vm_worker_count() == 1)
        return;
    job->work_alone += bytes;
    if (job->work_alone >= WORTH_SHARING) {
        job->is_parallel = true;
        vm_wake_workers();
    }
}

__attribute__((noinline)) static char *allocate_slowly(Worker *worker, Buffer *buffer, size_t size)
{
    bool is_buffered = size <= LARGEST_BUFFERED;
    VmSpan span =
        buffer->is_exhausted ? (VmSpan){0} : buffer->source(size, is_buffered ? BUFFER_SIZE : size);

    add_work(worker, vm_span_size(span));
    if (!span.start) {
        buffer->is_exhausted |= is_buffered;
    } else if (is_buffered) {
        vm_fill(buffer->free);
        buffer->free = (VmSpan){span.start + size, span.end};
    }
    return span.start;
}

VM_INLINE char *allocate(Worker *worker, Buffer *buffer, size_t size)
{
    char *start = buffer->free.start;

    if (VM_UNLIKELY(size > vm_span_size(buffer->free)))
        return allocate_slowly(worker, buffer, size);
    buffer->free.start = start + size;
    __builtin_prefetch(start + PREFETCH_DISTANCE, 1);
    return start;
}

static void take_back(Buffer *buffer, char *start, size_t size)
{
    if (start + size == buffer->free.start)
        buffer->free.start = start;
    else
        vm_fill((VmSpan){start, start + size});
}

/* For a slot of an object, whose target lies in a tracked zone. */
VM_INLINE void remember(Worker *worker, VmRef *slot, uint8_t target_zone)
{
    if (zone_at(slot) & (VM_ZONE_YOUNG | VM_ZONE_CONDEMNED) || target_zone & VM_ZONE_CONDEMNED)
        return;
    if (target_zone & VM_ZONE_YOUNG)
        vm_remember_slot(slot);
    else
        work_push(&worker->tracked, (uintptr_t)slot);
}

VM_INLINE void push_slot(void *worker, VmRef *slot)
{
    uint8_t zone = vm_zone_of(*slot);

    if (zone & VM_ZONE_CONDEMNED)
        work_push(&((Worker *)worker)->stack, (uintptr_t)slot);
    else if (VM_UNLIKELY(zone & VM_ZONE_TRACKED))
        remember(worker, slot, zone);
}

/* False when another worker was first; `header` then holds its forwarding. */
VM_INLINE bool forward(const Worker *worker, VmObject *object, Header *header, const void *copy)
{
    Header forwarding = (Header)vm_encode(copy) << 32 | (uint32_t)*header | 1;

    if (atomic_load_explicit(&worker->job->is_parallel, memory_order_relaxed))
        return atomic_compare_exchange_strong((_Atomic Header *)object, header, forwarding);
    *(Header *)object = forwarding;
    return true;
}

/* With no room anywhere, an object is forwarded to itself. */
__attribute__((noinline)) static VmRef stay(Worker *worker, VmObject *object, Header header)
{
    if (!forward(worker, object, &header, object))
        return (VmRef)(header >> 32);
    work_push(&worker->failed, (uintptr_t)object);
    work_push(&worker->failed, header);
    vm_scan_object(worker->job->trace, object, vm_widen((uint32_t)header), push_slot, worker);
    return vm_encode(object);
}

/* Returns the new reference to a condemned object. */
VM_INLINE VmRef evacuate(Worker *worker, VmRef ref)
{
    VmObject *object = vm_decode(ref);
    Header header = atomic_load_explicit((_Atomic Header *)object, memory_order_relaxed);

    if (header & 1)
        return (VmRef)(header >> 32);
    const VmClass *cls = vm_widen((uint32_t)header);
    size_t size = vm_object_size(object, cls);
    uint32_t age = (header >> 32 & AGE_MASK) >> VM_STATUS_AGE_SHIFT;
    bool is_young = vm_is_young(ref), stays_young = is_young && age < worker->job->tenuring_age;
    char *copy = stays_young ? allocate(worker, &worker->survivor, size) : NULL;
    if (!copy) {
        stays_young = false;
        copy = allocate(worker, &worker->old, size);
    }
    if (VM_UNLIKELY(!copy))
        return stay(worker, object, header);
    if (VM_UNLIKELY(!forward(worker, object, &header, copy))) {
        take_back(stays_young ? &worker->survivor : &worker->old, copy, size);
        return (VmRef)(header >> 32);
    }
    vm_copy_body((VmObject *)copy, object, size);
    *(Header *)copy = header + ((Header)stays_young << (32 + VM_STATUS_AGE_SHIFT));
    *(is_young ? &worker->bytes_by_age[age] : &worker->old_copied) += size;
    if (stays_young)
        worker->kept_by_age[age + 1] += size;
    else if (VM_UNLIKELY(cls == worker->job->string_class) && is_young)
        work_push(&worker->strings, (uintptr_t)copy);
    if (cls->shape != VM_SHAPE_PRIMITIVE_ARRAY)
        vm_scan_object(worker->job->trace, (VmObject *)copy, cls, push_slot, worker);
    return vm_encode((VmObject *)copy);
}

static void drain(VmTracer *tracer)
{
    Worker *worker = (Worker *)tracer;
    WorkStack *stack = &worker->stack;

    for (Pipe pipe = {0};;) {
        while (stack->count && pipe_has_room(&pipe)) {
            uint64_t item = stack->items[--stack->count];
            prefetch_object(*(VmRef *)item);
            pipe_put(&pipe, item);
        }
        if (pipe_is_empty(&pipe))
            return;
        VmRef *slot = (VmRef *)pipe_take(&pipe), ref = *slot;
        /* A remembered slot may be listed twice. */
        if (VM_LIKELY(vm_zone_of(ref) & VM_ZONE_CONDEMNED))
            *slot = ref = evacuate(worker, ref);
        if (vm_zone_of(ref) & VM_ZONE_TRACKED)
            remember(worker, slot, vm_zone_of(ref));
        pool_share(&worker->job->pool, stack);
    }
}

static void visit_root(VmVisitor *visitor, VmRef *slot)
{
    if (vm_zone_of(*slot) & VM_ZONE_CONDEMNED)
        *slot = evacuate((Worker *)visitor, *slot);
}

static VmRef survivor(G_GNUC_UNUSED VmTracer *tracer, VmRef ref)
{
    const VmObject *object = vm_decode(ref);

    if (!(vm_zone_of(ref) & VM_ZONE_CONDEMNED))
        return ref;
    return vm_is_forwarded(object) ? vm_forwardee(object) : 0;
}

/* The slots of a condemned holder are found through its copy, if it is live. */
static void gather_slot(void *stack, VmRef *slot)
{
    if (!(zone_at(slot) & VM_ZONE_CONDEMNED))
        work_push(stack, (uintptr_t)slot);
}

/* Remembered slots lie far apart, so they too are prefetched. */
static void visit_remembered(Worker *worker, WorkStack *slots)
{
    enum { AHEAD = 16 };

    for (size_t i = 0; i < slots->count; i++) {
        if (i + AHEAD < slots->count)
            __builtin_prefetch((VmRef *)slots->items[i + AHEAD], 1);
        push_slot(worker, (VmRef *)slots->items[i]);
    }
    add_work(worker, slots->count * sizeof(uint64_t));
    worker->slots_visited += slots->count;
    slots->count = 0;
    drain(&worker->tracer);
}

static void visit_all_remembered(Worker *worker)
{
    Job *job = worker->job;
    const VmEvacuation *evacuation = job->evacuation;
    VmSpan carded = evacuation->carded;
    WorkStack slots = {0};

    for (size_t at; (at = atomic_fetch_add(&job->next_card, CARD_STRIDE)) < vm_span_size(carded);) {
        VmSpan stride = {carded.start + at,
                         carded.start + MIN(at + CARD_STRIDE, vm_span_size(carded))};
        vm_harvest_cards(stride, gather_slot, &slots);
        visit_remembered(worker, &slots);
    }
    for (size_t at;
         (at = atomic_fetch_add(&job->next_slot, SLOT_STRIDE)) < evacuation->slot_count;) {
        for (size_t i = at; i < MIN(at + SLOT_STRIDE, evacuation->slot_count); i++)
            gather_slot(&slots, evacuation->slots[i]);
        visit_remembered(worker, &slots);
    }
    g_free(slots.items);
}

static void work(void *context, uint32_t number)
{
    Job *job = context;
    Worker *worker = &job->workers[number];

    if (!number)
        vm_visit_roots(job->trace, &worker->tracer.visitor);
    else if (!job->is_parallel || !vm_pool_join(&job->pool))
        return;
    visit_all_remembered(worker);
    do
        drain(&worker->tracer);
    while (vm_pool_refill(&job->pool, &worker->stack));
}

static int compare_addresses(const void *a, const void *b)
{
    uintptr_t first = *(const uintptr_t *)a, second = *(const uintptr_t *)b;

    return (first > second) - (first < second);
}

static void restore_failed(VmEvacuation *evacuation, const WorkStack *failed)
{
    if (failed->count && !evacuation->failed)
        evacuation->failed = g_ptr_array_new();
    for (size_t i = 0; i < failed->count; i += 2) {
        *(Header *)failed->items[i] = failed->items[i + 1];
        g_ptr_array_add(evacuation->failed, (void *)failed->items[i]);
    }
}

static void retire(VmEvacuation *evacuation, Worker *worker)
{
    vm_fill(worker->survivor.free);
    vm_fill(worker->old.free);
    evacuation->slots_visited += worker->slots_visited;
    evacuation->copied += worker->old_copied;
    for (size_t age = 0; age <= VM_MAX_AGE; age++) {
        evacuation->bytes_by_age[age] += worker->bytes_by_age[age];
        evacuation->kept_by_age[age] += worker->kept_by_age[age];
        evacuation->copied += worker->bytes_by_age[age];
        evacuation->promoted += worker->bytes_by_age[age] - worker->kept_by_age[age];
    }
    for (size_t i = 0; i < worker->tracked.count; i++)
        evacuation->remember((VmRef *)worker->tracked.items[i]);
    restore_failed(evacuation, &worker->failed);
    g_free(worker->stack.items);
    g_free(worker->tracked.items);
    g_free(worker->failed.items);
}

void vm_evacuate(VmEvacuation *evacuation)
{
    uint32_t count = vm_worker_count();
    Job job = {
        .evacuation = evacuation,
        .trace = vm_trace_begin(evacuation->scope, evacuation->cause),
        .tenuring_age = MIN(evacuation->tenuring_age, VM_MAX_AGE),
        .string_class = vm_options.heap.deduplicates_strings ? vm_string_class : NULL,
        .workers = g_aligned_alloc(count, sizeof(Worker), _Alignof(Worker)),
        .pool = WORK_POOL_INIT,
    };

    for (uint32_t i = 0; i < count; i++)
        job.workers[i] = (Worker){.tracer = {{visit_root}, survivor, drain},
                                  .job = &job,
                                  .survivor.source = evacuation->survivor_space,
                                  .old.source = evacuation->old_space};
    vm_run_workers(work, &job);
    vm_trace_end(job.trace, &job.workers[0].tracer);
    for (uint32_t i = 0; i < count; i++)
        retire(evacuation, &job.workers[i]);
    for (uint32_t i = 0; i < count; i++) {
        for (size_t n = 0; n < job.workers[i].strings.count; n++)
            vm_deduplicate_string((VmObject *)job.workers[i].strings.items[n]);
        g_free(job.workers[i].strings.items);
    }
    if (evacuation->failed)
        g_ptr_array_sort(evacuation->failed, compare_addresses);
    g_free(job.pool.shared.items);
    g_aligned_free(job.workers);
}
