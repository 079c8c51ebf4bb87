/* The end of a trace, for every collector: soft, weak, final and phantom references. */
#include "jdk/boot.h"
#include "jdk/known.h"
#include "runtime/log.h"
#include "runtime/options.h"
#include "runtime/roots.h"
#include "runtime/threads.h"
#include "runtime/unloading.h"

/* A soft referent may stay unused this long for each free MiB of heap. */
enum { SOFT_MILLIS_PER_FREE_MIB = 1000 };

static size_t used_after_collection;

/* Changes only while the world is stopped, or by exchange. */
static _Atomic VmRef pending;
static GMutex pending_lock;
static GCond pending_changed;

static int64_t *soft_clock(void)
{
    return &VM_FIELD(int64_t, vm_mirror(vm_known[VM_SOFT_REFERENCE]), vm_offsets.soft_clock);
}

VmTrace *vm_trace_begin(VmTraceScope scope, VmGcCause cause)
{
    VmTrace *trace = g_new0(VmTrace, 1);
    int64_t free_mib = (int64_t)((vm_heap_usage().limit - used_after_collection) >> 20);

    trace->scope = scope;
    trace->number = scope == VM_TRACE_FULL ? ++vm_full_trace_number : 0;
    trace->soft_clock = vm_known[VM_SOFT_REFERENCE] ? *soft_clock() : 0;
    trace->soft_age_limit = cause == VM_GC_LAST_RESORT ? -1 : free_mib * SOFT_MILLIS_PER_FREE_MIB;
    for (size_t i = 0; i < VM_STRENGTH_COUNT; i++)
        trace->discovered[i] = g_ptr_array_new();
    return trace;
}

void vm_trace_abandon(VmTrace *trace)
{
    for (size_t i = 0; i < VM_STRENGTH_COUNT; i++)
        g_ptr_array_unref(trace->discovered[i]);
    g_free(trace);
}

void vm_references_after_pause(void)
{
    used_after_collection = vm_heap_usage().used;
    /* With the clock stopped, soft references are cleared only as a last resort. */
    if (vm_known[VM_SOFT_REFERENCE] && !vm_options.heap.is_deterministic)
        *soft_clock() = (vm_nano_time() - vm_start_nanos) / 1000000;
    if (pending) {
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pending_lock);
        g_cond_broadcast(&pending_changed);
    }
}

static VmRef *referent_of(const VmObject *reference)
{
    return vm_slot(reference, vm_layout.referent);
}

/* A concurrent marker reads a reference's fields while the program may write them. */
#define PEEK(type, object, offset) \
    __atomic_load_n(&VM_FIELD(type, object, offset), __ATOMIC_RELAXED)

bool vm_discover_reference(VmTrace *trace, VmObject *reference, const VmClass *cls)
{
    VmStrength strength = cls->strength;

    if (!PEEK(VmRef, reference, vm_layout.referent))
        return true;
    /* A final reference that has been queued keeps its referent for the finalizer. */
    if (strength == VM_FINAL && PEEK(VmRef, reference, vm_offsets.reference_next))
        return false;
    if (strength == VM_SOFT &&
        MAX(trace->soft_clock - PEEK(int64_t, reference, vm_offsets.soft_timestamp), 0) <=
            trace->soft_age_limit)
        return false;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&trace->lock);
    g_ptr_array_add(trace->discovered[strength], reference);
    return true;
}

/* The reference may have been promoted while its referent stays young. */
static void set_referent(VmObject *reference, VmRef referent)
{
    *referent_of(reference) = referent;
    vm_after_store(reference, referent_of(reference), 1);
}

static void make_pending(VmObject *reference)
{
    vm_store_ref(reference, vm_offsets.reference_discovered, vm_decode(pending));
    pending = vm_encode(reference);
}

/* Updates the referents that survived, and leaves only the others in the list. */
static void drop_survivors(VmTracer *tracer, GPtrArray *list)
{
    uint32_t dead = 0;

    for (uint32_t i = 0; i < list->len; i++) {
        VmObject *reference = list->pdata[i];
        VmRef referent = *referent_of(reference);
        VmRef survivor = referent ? tracer->survivor(tracer, referent) : 0;
        if (survivor)
            set_referent(reference, survivor);
        else if (referent)
            list->pdata[dead++] = reference;
    }
    g_ptr_array_set_size(list, (int)dead);
}

static void clear_dead(VmTracer *tracer, GPtrArray *list)
{
    drop_survivors(tracer, list);
    for (uint32_t i = 0; i < list->len; i++) {
        set_referent(list->pdata[i], 0);
        make_pending(list->pdata[i]);
    }
    g_ptr_array_set_size(list, 0);
}

static void revive_finalizable(VmTracer *tracer, GPtrArray *list)
{
    drop_survivors(tracer, list);
    g_autoptr(GPtrArray) dead = g_ptr_array_copy(list, NULL, NULL);
    g_ptr_array_set_size(list, 0);
    for (uint32_t i = 0; i < dead->len; i++) {
        VmObject *reference = dead->pdata[i];
        VmRef referent = *referent_of(reference);
        tracer->visitor.visit(&tracer->visitor, &referent);
        set_referent(reference, referent);
        vm_store_ref(reference, vm_offsets.reference_next, reference);
        make_pending(reference);
    }
    tracer->drain(tracer);
}

void vm_trace_end(VmTrace *trace, VmTracer *tracer)
{
    GPtrArray **discovered = trace->discovered;

    vm_reach_live_loaders(trace, tracer);
    /* Reviving can reach references and loaders that were not reached before. */
    do {
        clear_dead(tracer, discovered[VM_SOFT]);
        clear_dead(tracer, discovered[VM_WEAK]);
        revive_finalizable(tracer, discovered[VM_FINAL]);
        vm_reach_live_loaders(trace, tracer);
    } while (discovered[VM_SOFT]->len || discovered[VM_WEAK]->len || discovered[VM_FINAL]->len);
    clear_dead(tracer, discovered[VM_PHANTOM]);
    vm_sweep_weak_roots(tracer, trace->scope);
    if (trace->scope == VM_TRACE_FULL)
        vm_unload_classes(trace);
    vm_trace_abandon(trace);
}

void vm_visit_pending_references(VmVisitor *visitor)
{
    visitor->visit(visitor, (VmRef *)&pending);
}

bool vm_has_pending_references(void)
{
    return pending != 0;
}

VmObject *vm_take_pending_references(void)
{
    return vm_decode(atomic_exchange(&pending, 0));
}

void vm_wait_for_pending_references(VmThread *thread)
{
    vm_enter_safe(thread);
    g_mutex_lock(&pending_lock);
    while (!pending)
        g_cond_wait(&pending_changed, &pending_lock);
    g_mutex_unlock(&pending_lock);
    vm_leave_safe(thread);
}
