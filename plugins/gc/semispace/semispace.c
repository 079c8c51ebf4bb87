/* Cheney's copying collector. The reserved memory is two halves, of which one is in use. */
#include <jvmkit/gc.h>

enum { POISON = 0xdb };

typedef struct {
    char *start;
    char *dirty_end; /* memory from here on has never been written, and so is zero */
} Half;

static Half active, idle;
static size_t half_size;
static char *_Atomic top;
static char *limit;
static bool poison;

static bool semispace_create(const VmHeapConfig *config, G_GNUC_UNUSED GError **error)
{
    char *start = config->reserved.start;

    half_size = (size_t)(config->reserved.end - start) / 2;
    poison = config->poison;
    active = (Half){start, start};
    idle = (Half){start + half_size, start + half_size};
    top = start;
    limit = start + config->initial_size / 2;
    return true;
}

static VmSpan semispace_allocate(size_t least, size_t wanted)
{
    VmSpan span = vm_bump(&top, limit, least, wanted);

    if (span.start && span.start < active.dirty_end)
        memset(span.start, 0, (size_t)(MIN(span.end, active.dirty_end) - span.start));
    return span;
}

typedef struct {
    VmTracer tracer;
    VmTrace *trace;
    char *scan, *free; /* copies between the two have not been scanned yet */
    const char *from;
    size_t from_size;
} Copier;

VM_INLINE bool is_condemned(const Copier *copier, const VmObject *object)
{
    return (uintptr_t)object - (uintptr_t)copier->from < copier->from_size;
}

VM_INLINE void evacuate(void *context, VmRef *slot)
{
    Copier *copier = context;
    VmObject *object = vm_decode(*slot);

    if (!is_condemned(copier, object))
        return;
    if (!vm_is_forwarded(object)) {
        size_t size = vm_object_size(object, vm_class_of(object));
        VmObject *copy = memcpy(copier->free, object, sizeof *object);
        vm_copy_body(copy, object, size);
        vm_forward(object, vm_encode(copy));
        copier->free += size;
    }
    *slot = vm_forwardee(object);
}

static void visit_root(VmVisitor *visitor, VmRef *slot)
{
    evacuate(visitor, slot);
}

static VmRef survivor(VmTracer *tracer, VmRef ref)
{
    const VmObject *object = vm_decode(ref);

    if (!is_condemned((Copier *)tracer, object))
        return ref;
    return vm_is_forwarded(object) ? vm_forwardee(object) : 0;
}

static void drain(VmTracer *tracer)
{
    /* A local copy stays in registers, as no store to the heap can alias it. */
    Copier copier = *(Copier *)tracer;

    while (copier.scan < copier.free) {
        VmObject *object = (VmObject *)copier.scan;
        const VmClass *cls = vm_class_of(object);
        copier.scan += vm_object_size(object, cls);
        vm_scan_object(copier.trace, object, cls, evacuate, &copier);
    }
    *(Copier *)tracer = copier;
}

static void trim(Half *half, size_t capacity)
{
    vm_uncommit((VmSpan){half->start + capacity, half->start + half_size});
    half->dirty_end = MIN(half->dirty_end, half->start + capacity);
}

static VmCollection semispace_collect(VmGcCause cause, size_t needed)
{
    Half from = {active.start, MAX(active.dirty_end, top)};
    Copier copier = {
        .tracer = {{visit_root}, survivor, drain},
        .trace = vm_trace_begin(VM_TRACE_FULL, cause),
        .scan = idle.start,
        .free = idle.start,
        .from = from.start,
        .from_size = (size_t)(top - from.start),
    };

    vm_visit_roots(copier.trace, &copier.tracer.visitor);
    drain(&copier.tracer);
    vm_trace_end(copier.trace, &copier.tracer);
    if (poison)
        memset(from.start, POISON, copier.from_size);

    size_t live = (size_t)(copier.free - idle.start), before = (size_t)(limit - from.start);
    size_t capacity = vm_next_capacity(2 * before, 2 * live, 2 * needed, cause) / 2;
    active = idle;
    idle = from;
    top = copier.free;
    limit = active.start + capacity;
    if (capacity < before) {
        trim(&active, capacity);
        trim(&idle, capacity);
    }
    return (VmCollection){.kind = "full", .copied = live};
}

/* The idle half is never available to the program, so it is no space. */
static size_t semispace_list_spaces(VmSpace *spaces)
{
    spaces[0] = (VmSpace){"semispace", (size_t)(top - active.start), (size_t)(limit - active.start),
                          half_size};
    return 1;
}

static void semispace_walk(VmObjectCallback callback, void *context)
{
    vm_walk_span((VmSpan){active.start, top}, callback, context);
}

VM_PLUGIN_EXPORT const VmGcPlugin vm_gc_plugin = {
    .info = {VM_ABI_VERSION, "semispace", "copies all live objects between two halves of the heap",
             NULL},
    .create = semispace_create,
    .allocate = semispace_allocate,
    .collect = semispace_collect,
    .list_spaces = semispace_list_spaces,
    .walk = semispace_walk,
};
