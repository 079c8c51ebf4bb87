/* The interface between the runtime and a collector. */
#pragma once
#include <jvmkit/object.h>
#include <jvmkit/plugin.h>

typedef struct {
    char *start, *end;
} VmSpan;

/* Cuts a span, as VmGcPlugin.allocate must, from the memory between `*top` and `limit`. */
VM_INLINE VmSpan vm_bump(char *_Atomic *top, const char *limit, size_t least, size_t wanted)
{
    char *start = *top;
    size_t size;

    do {
        if (least > (size_t)(limit - start))
            return (VmSpan){0};
        size = MIN(wanted, (size_t)(limit - start));
    } while (!atomic_compare_exchange_weak(top, &start, start + size));
    return (VmSpan){start, start + size};
}

typedef struct {
    VmSpan reserved;     /* -Xmx bytes of zeroed memory, aligned to 2 MiB, for the whole heap */
    size_t initial_size; /* -Xms */
    bool poison;         /* make stale references fail fast, at any cost in time */
} VmHeapConfig;

typedef enum {
    VM_GC_ALLOCATION,  /* `allocate` found no room */
    VM_GC_LAST_RESORT, /* the same again: clear soft references, as OutOfMemoryError is next */
    VM_GC_EXPLICIT,    /* System.gc(), which must find dead referents */
    VM_GC_STRESS,
} VmGcCause;

typedef struct {
    const char *name;
    size_t used, committed, limit;
} VmSpace;

enum { VM_MAX_SPACES = 8 };

typedef void (*VmObjectCallback)(VmObject *object, void *context);

/* A collector exports one of these as `vm_gc_plugin`. */
typedef struct {
    VmPluginInfo info;
    const VmBarrier *barrier; /* read after `create`; NULL for none */

    bool (*create)(const VmHeapConfig *config, GError **error);

    /* Zeroed memory of at least `least` bytes and at most `wanted`; both are multiples of 8. The
     * runtime bumps through it. An empty span asks for a collection. Threads call it at once. */
    VmSpan (*allocate)(size_t least, size_t wanted);

    /* Runs with the world stopped and every allocation buffer retired. It should leave room for
     * `needed` bytes. NULL for a collector that never collects. */
    void (*collect)(VmGcCause cause, size_t needed);

    /* Fills in at most VM_MAX_SPACES, always the same ones, and returns their number. */
    size_t (*list_spaces)(VmSpace *spaces);

    /* Shows every object, dead ones included, under the same conditions as `collect`. */
    void (*walk)(VmObjectCallback callback, void *context);
} VmGcPlugin;

/* What the runtime offers a collector. */

/* Brings every other Java thread to a safepoint, and retires all allocation buffers. For a
 * collector's own thread, `thread` is NULL. */
void vm_stop_world(VmThread *thread);
void vm_resume_world(void);

/* Shows every strong root. A root may point outside VmHeapConfig.reserved; such an object is
 * neither moved nor marked. */
void vm_visit_roots(VmVisitor *visitor);

/* Shows each object between two object boundaries. */
void vm_walk_span(VmSpan span, VmObjectCallback callback, void *context);

/* A trace in progress, as weak processing needs to see it. */
typedef struct VmTracer VmTracer;
struct VmTracer {
    VmVisitor visitor; /* keeps the slot's object alive, and updates the slot */
    /* The present reference to the object if it has been reached, else null. */
    VmRef (*survivor)(VmTracer *tracer, VmRef ref);
    /* Traces from all that `visitor` has been shown. */
    void (*drain)(VmTracer *tracer);
};

/* Offers a Reference met during the trace, at its final address. True when the runtime takes care
 * of the referent; false when it must be traced as a strong field. Any thread may call it. */
bool vm_discover_reference(VmObject *reference);

/* After the strong trace has drained: clears and queues the discovered references, keeps
 * finalizable objects alive, and sweeps the VM's weak tables. */
void vm_process_weak(VmTracer *tracer);

/* Shows `visit` each strong slot of `object`. A constant `visit` is inlined. */
VM_INLINE void vm_scan_object(VmObject *object, const VmClass *cls,
                              void (*visit)(void *context, VmRef *slot), void *context)
{
    if (cls->shape == VM_SHAPE_OBJECT_ARRAY) {
        VmRef *slots = VM_ELEMENTS(VmRef, object);
        for (int32_t i = 0, length = vm_array_length(object); i < length; i++)
            visit(context, &slots[i]);
        return;
    }
    const uint32_t *offsets = cls->lk.reference_offsets;
    for (uint32_t i = 0, count = cls->lk.reference_count; i < count; i++)
        visit(context, vm_slot(object, offsets[i]));
    if (VM_UNLIKELY(cls->shape == VM_SHAPE_REFERENCE) && !vm_discover_reference(object))
        visit(context, vm_slot(object, vm_layout.referent));
    if (VM_UNLIKELY(cls->shape == VM_SHAPE_MIRROR)) {
        const LkClass *of = &vm_mirror_class(object)->lk;
        for (uint32_t i = 0; i < of->static_reference_count; i++)
            visit(context, vm_slot(object, of->static_references_offset) + i);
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
