/* The interface between the runtime and a collector. */
#pragma once
#include <jvmkit/object.h>
#include <jvmkit/plugin.h>

typedef struct {
    char *start, *end;
} VmSpan;

VM_INLINE size_t vm_span_size(VmSpan span)
{
    return (size_t)(span.end - span.start);
}

/* What the user asked of the heap. A collector reads the parts that apply to it. */
typedef struct {
    VmSpan reserved;     /* -Xmx bytes of zeroed memory, aligned to 2 MiB, for the whole heap */
    size_t initial_size; /* -Xms */
    bool poison;         /* make stale references fail fast, at any cost in time */
    /* Base no decision on a clock, and run nothing beside the program. */
    bool is_deterministic;
    uint32_t worker_count;      /* -XX:ParallelGCThreads; at least 1 */
    uint32_t pause_goal_millis; /* -XX:MaxGCPauseMillis */
    uint32_t survivor_ratio;    /* -XX:SurvivorRatio; at least 1 */
    bool deduplicates_strings;  /* -XX:+UseStringDeduplication */
    /* These are 0, or for the threshold negative, when the collector is to choose. */
    size_t young_size;          /* -Xmn */
    uint32_t new_ratio;         /* -XX:NewRatio */
    size_t pretenure_size;      /* -XX:PretenureSizeThreshold */
    int32_t tenuring_threshold; /* -XX:MaxTenuringThreshold */
} VmHeapConfig;

typedef enum {
    VM_GC_ALLOCATION,  /* `allocate` found no room */
    VM_GC_LAST_RESORT, /* free all that can be freed, as OutOfMemoryError is next */
    VM_GC_EXPLICIT,    /* System.gc(), which must find every dead referent */
    VM_GC_METADATA,    /* class metadata has grown, so classes should be unloaded soon */
    VM_GC_STRESS,
    VM_GC_CONCURRENT, /* a pause that the collector's own thread asked for */
} VmGcCause;

/* What a pause did. */
typedef struct {
    const char *kind; /* "young", "full" and so on, in static storage */
    size_t copied;    /* bytes moved */
    size_t promoted;  /* those of them that went from a young space to an old one */
} VmCollection;

typedef struct {
    const char *name;
    size_t used, committed;
    size_t limit; /* the most that it can hold; spaces may compete for the same memory */
} VmSpace;

enum { VM_MAX_SPACES = 8 };

typedef void (*VmObjectCallback)(VmObject *object, void *context);

/* A collector exports one of these as `vm_gc_plugin`. */
typedef struct {
    VmPluginInfo info;
    const VmBarrier *barrier; /* read after `create`; NULL for none */

    /* `config` lasts for good. */
    bool (*create)(const VmHeapConfig *config, GError **error);

    /* Zeroed memory of at least `least` bytes and at most `wanted`; both are multiples of 8. The
     * runtime bumps through it. An empty span asks for a collection. Threads call it at once. */
    VmSpan (*allocate)(size_t least, size_t wanted);

    /* Runs with the world stopped and every allocation buffer retired. It should leave room for
     * `needed` bytes. NULL for a collector that never collects. */
    VmCollection (*collect)(VmGcCause cause, size_t needed);

    /* Fills in at most VM_MAX_SPACES, always the same ones, and returns their number. */
    size_t (*list_spaces)(VmSpace *spaces);

    /* Shows every object, under the same conditions as `collect`. It may show dead ones, but none
     * that a full trace has found dead: their classes may be gone. */
    void (*walk)(VmObjectCallback callback, void *context);

    /* For the heap checker: whether the write barrier has done what it should for a slot that is
     * not null. NULL for a collector without such a barrier. */
    bool (*is_remembered)(const VmObject *holder, const VmRef *slot);

    bool keeps_addresses; /* it never moves an object */
} VmGcPlugin;

/* Memory. */

/* Cuts a span, as VmGcPlugin.allocate must, from the memory between `*top` and `limit`. */
VM_INLINE VmSpan vm_bump(char *_Atomic *top, const char *limit, size_t least, size_t wanted)
{
    char *start = *top;
    size_t size;

    do {
        if (start > limit || least > (size_t)(limit - start))
            return (VmSpan){0};
        size = MIN(wanted, (size_t)(limit - start));
    } while (!atomic_compare_exchange_weak(top, &start, start + size));
    return (VmSpan){start, start + size};
}

/* Makes unused memory look like dead objects without references, so that it can be walked. It
 * writes only their headers, and for a span under 1 GiB only the first 16 bytes. */
void vm_fill(VmSpan span);

/* Shows each object between two object boundaries. */
void vm_walk_span(VmSpan span, VmObjectCallback callback, void *context);

/* The size, from -Xms to -Xmx, that a heap of `capacity` should have after a full trace has found
 * `live` bytes, when an allocation of `needed` bytes waits. */
size_t vm_next_capacity(size_t capacity, size_t live, size_t needed, VmGcCause cause);

/* Gives the whole pages of a span back to the system, after which they read as zero. */
void vm_uncommit(VmSpan span);

/* Pauses. */

/* For a collector's own thread: stops the world, and calls `collect` with VM_GC_CONCURRENT. */
void vm_request_pause(void);

/* Reports that a phase which ran beside the program has ended. */
void vm_report_phase(const char *name, int64_t nanos);

/* CLOCK_MONOTONIC. */
int64_t vm_nano_time(void);

/* Tracing. */

typedef enum {
    VM_TRACE_YOUNG,   /* only objects in VM_ZONE_YOUNG can move or die; fewer roots matter */
    VM_TRACE_PARTIAL, /* any object may, but not all are traced, so every class stays */
    VM_TRACE_FULL,    /* every live object is traced; the classes that it misses are unloaded */
} VmTraceScope;

/* The runtime's side of one trace: the references and classes that it has met. A full trace may
 * span several pauses, with others inside it, as long as its objects do not move. */
typedef struct VmTrace VmTrace;

VmTrace *vm_trace_begin(VmTraceScope scope, VmGcCause cause);

/* Shows the strong roots; with `trace` NULL, all of them, each once. A root may point outside
 * VmHeapConfig.reserved; such an object is neither moved nor marked. */
void vm_visit_roots(VmTrace *trace, VmVisitor *visitor);

/* Shows the slots of the VM's weak tables, for a collector that moves objects after tracing. */
void vm_visit_weak_roots(VmVisitor *visitor);

/* The collector's side of a trace. */
typedef struct VmTracer VmTracer;
struct VmTracer {
    VmVisitor visitor; /* keeps the slot's object alive, and updates the slot */
    /* The present reference to the object if it has been reached, else null. */
    VmRef (*survivor)(VmTracer *tracer, VmRef ref);
    /* Traces from all that `visitor` has been shown. */
    void (*drain)(VmTracer *tracer);
};

/* In a pause, once all that is strongly reachable has been traced: clears and queues references,
 * keeps finalizable objects alive, sweeps the weak tables and unloads classes. */
void vm_trace_end(VmTrace *trace, VmTracer *tracer);
/* Gives up a trace instead, which changes nothing. */
void vm_trace_abandon(VmTrace *trace);

/* In a pause, makes a live String share its bytes with an equal one that was shown earlier. */
void vm_deduplicate_string(VmObject *string);
extern const VmClass *vm_string_class;

/* Some of the roots through which a class loader's metadata holds objects. */
typedef struct VmRootChunk VmRootChunk;
struct VmRootChunk {
    VmRootChunk *next;
    _Atomic uint32_t count;
    uint16_t capacity;
    bool is_settled; /* no slot points to a young object */
    VmRef slots[];
};

/* These two serve vm_scan_object. Any thread may call them. */

/* True when the runtime takes care of the referent; false when it is a strong field. */
bool vm_discover_reference(VmTrace *trace, VmObject *reference, const VmClass *cls);
/* The roots that become live with the class, or NULL if they already have. */
VmRootChunk *vm_reach_class(VmTrace *trace, const VmClass *cls);

typedef void (*VmSlotFunction)(void *context, VmRef *slot);

/* Shows `visit` the slots that an object keeps alive through its class. */
VM_INLINE void vm_scan_class(VmTrace *trace, const VmClass *cls, VmSlotFunction visit,
                             void *context)
{
    if (VM_LIKELY(!cls->is_mortal) || !trace)
        return;
    for (VmRootChunk *chunk = vm_reach_class(trace, cls); chunk; chunk = chunk->next)
        for (uint32_t i = 0; i < chunk->count; i++)
            visit(context, &chunk->slots[i]);
}

/* Shows `visit` each slot that `object` keeps alive: its own, and in a full trace those of its
 * class. With `trace` NULL it shows just the object's own, a referent included. A constant `visit`
 * is inlined. `cls` is passed in because forwarding changes the header. */
VM_INLINE void vm_scan_object(VmTrace *trace, VmObject *object, const VmClass *cls,
                              VmSlotFunction visit, void *context)
{
    vm_scan_class(trace, cls, visit, context);
    if (cls->shape == VM_SHAPE_OBJECT_ARRAY) {
        VmRef *slots = VM_ELEMENTS(VmRef, object);
        for (int32_t i = 0, length = vm_array_length(object); i < length; i++)
            visit(context, &slots[i]);
        return;
    }
    const uint32_t *offsets = cls->lk.reference_offsets;
    for (uint32_t i = 0, count = cls->lk.reference_count; i < count; i++)
        visit(context, vm_slot(object, offsets[i]));
    if (VM_UNLIKELY(cls->shape == VM_SHAPE_REFERENCE) &&
        !(trace && vm_discover_reference(trace, object, cls)))
        visit(context, vm_slot(object, vm_layout.referent));
    if (VM_UNLIKELY(cls->shape == VM_SHAPE_MIRROR)) {
        const VmClass *of = vm_mirror_class(object);
        vm_scan_class(trace, of, visit, context);
        for (uint32_t i = 0; i < of->lk.static_reference_count; i++)
            visit(context, vm_slot(object, of->lk.static_references_offset) + i);
    }
}

/* Forwarding. The low bit of the class word tags a moved object, and the status word holds its new
 * reference. The class stays readable, so old copies remain walkable. */

VM_INLINE bool vm_is_forwarded(const VmObject *object)
{
    return object->cls & 1;
}

VM_INLINE VmRef vm_forwardee(const VmObject *object)
{
    return atomic_load_explicit(&object->status, memory_order_relaxed);
}

/* For a collector that copies on one thread. */
VM_INLINE void vm_forward(VmObject *object, VmRef copy)
{
    object->cls |= 1;
    atomic_store_explicit(&object->status, copy, memory_order_relaxed);
}

/* Copies all but the header, since a wide load over a header that was just forwarded would stall.
 * Most objects are a few words, for which a call to memcpy costs more than the copy. */
VM_INLINE void vm_copy_body(VmObject *copy, const VmObject *object, size_t size)
{
    const char *from = (const char *)(object + 1);
    char *to = (char *)(copy + 1);

    size -= sizeof *object;
    if (size <= 16) {
        if (size) {
            memcpy(to, from, 8);
            memcpy(to + size - 8, from + size - 8, 8);
        }
    } else if (size <= 32) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size <= 64) {
        memcpy(to, from, 32);
        memcpy(to + size - 32, from + size - 32, 32);
    } else {
        memcpy(to, from, size);
    }
}
