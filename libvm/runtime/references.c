/* Soft, weak, final and phantom references, for every collector. */
#include "jdk/known.h"
#include "runtime/log.h"
#include "runtime/roots.h"
#include "runtime/threads.h"

/* A soft referent may stay unused this long for each free MiB of heap. */
enum { SOFT_MILLIS_PER_FREE_MIB = 1000 };

static GMutex discovery_lock;
static GPtrArray *discovered[VM_STRENGTH_COUNT];
static int64_t soft_age_limit;
static size_t used_after_collection;

/* Changes only while the world is stopped, or by exchange. */
static _Atomic VmRef pending;
static GMutex pending_lock;
static GCond pending_changed;

static int64_t *soft_clock(void)
{
    return &VM_FIELD(int64_t, vm_mirror(vm_known[VM_SOFT_REFERENCE]), vm_offsets.soft_clock);
}

static int64_t clock_at_start;

void vm_references_begin(VmGcCause cause)
{
    int64_t free_mib = (int64_t)((vm_heap_usage().limit - used_after_collection) >> 20);

    for (size_t i = 0; i < VM_STRENGTH_COUNT; i++)
        discovered[i] = discovered[i] ? discovered[i] : g_ptr_array_new();
    soft_age_limit = cause == VM_GC_LAST_RESORT ? -1 : free_mib * SOFT_MILLIS_PER_FREE_MIB;
    clock_at_start = vm_known[VM_SOFT_REFERENCE] ? *soft_clock() : 0;
}

void vm_references_end(void)
{
    used_after_collection = vm_heap_usage().used;
    if (vm_known[VM_SOFT_REFERENCE])
        *soft_clock() = vm_nano_time() / 1000000;
    if (pending) {
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pending_lock);
        g_cond_broadcast(&pending_changed);
    }
}

static VmRef *referent_of(const VmObject *reference)
{
    return vm_slot(reference, vm_layout.referent);
}

bool vm_discover_reference(VmObject *reference)
{
    VmStrength strength = vm_class_of(reference)->strength;

    if (!*referent_of(reference))
        return true;
    /* A final reference that has been queued keeps its referent for the finalizer. */
    if (strength == VM_FINAL && *vm_slot(reference, vm_offsets.reference_next))
        return false;
    if (strength == VM_SOFT &&
        MAX(clock_at_start - VM_FIELD(int64_t, reference, vm_offsets.soft_timestamp), 0) <=
            soft_age_limit)
        return false;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&discovery_lock);
    g_ptr_array_add(discovered[strength], reference);
    return true;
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
            *referent_of(reference) = survivor;
        else if (referent)
            list->pdata[dead++] = reference;
    }
    g_ptr_array_set_size(list, (int)dead);
}

static void clear_dead(VmTracer *tracer, GPtrArray *list)
{
    drop_survivors(tracer, list);
    for (uint32_t i = 0; i < list->len; i++) {
        *referent_of(list->pdata[i]) = 0;
        make_pending(list->pdata[i]);
    }
    g_ptr_array_set_size(list, 0);
}

static void revive_finalizable(VmTracer *tracer)
{
    GPtrArray *list = discovered[VM_FINAL];

    drop_survivors(tracer, list);
    g_autoptr(GPtrArray) dead = g_ptr_array_copy(list, NULL, NULL);
    g_ptr_array_set_size(list, 0);
    for (uint32_t i = 0; i < dead->len; i++) {
        VmObject *reference = dead->pdata[i];
        tracer->visitor.visit(&tracer->visitor, referent_of(reference));
        vm_store_ref(reference, vm_offsets.reference_next, reference);
        make_pending(reference);
    }
    tracer->drain(tracer);
}

void vm_process_weak(VmTracer *tracer)
{
    /* Reviving can reach references that were not discovered before. */
    do {
        clear_dead(tracer, discovered[VM_SOFT]);
        clear_dead(tracer, discovered[VM_WEAK]);
        revive_finalizable(tracer);
    } while (discovered[VM_SOFT]->len || discovered[VM_WEAK]->len || discovered[VM_FINAL]->len);
    clear_dead(tracer, discovered[VM_PHANTOM]);
    vm_sweep_weak_globals(tracer);
    vm_sweep_interned_strings(tracer);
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
