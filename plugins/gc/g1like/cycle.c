/* Marking and rebuilding beside the program. The thread works in short slices under the cycle's
 * lock, which a pause takes from it; so nothing moves or is freed in the middle of a slice. */
#include "g1like.h"
#include <pthread.h>

/* In objects; about a tenth of a millisecond. */
enum { SLICE = 2000, ARRAY_SLICE = 4096 };

Phase g1_phase;

static GMutex lock;
static GCond resumed;
static _Atomic bool pause_waits;
static VmMarker *marker;
static int64_t phase_start;

/* Where rebuilding is: a region, an object in it, and an element if that is an array. */
static size_t rebuild_region;
static char *rebuild_at;
static int32_t rebuild_element;

void g1_lock_cycle(void)
{
    pause_waits = true;
    g_mutex_lock(&lock);
    pause_waits = false;
}

void g1_unlock_cycle(void)
{
    if (g1_phase == MARKING || g1_phase == REBUILDING)
        g_cond_signal(&resumed);
    g_mutex_unlock(&lock);
}

static void shade_slots(G_GNUC_UNUSED VmObject *holder, VmRef *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        vm_marker_shade(marker, slots[i]);
}

static void shade_referent(VmObject *holder, VmRef *slot)
{
    shade_slots(holder, slot, 1);
}

static void set_snapshot_barrier(bool is_on)
{
    vm_barrier.before_store = is_on ? shade_slots : NULL;
    vm_barrier.weak_load = is_on ? shade_referent : NULL;
}

static void end_phase(const char *name, Phase next)
{
    vm_report_phase(name, vm_nano_time() - phase_start);
    g1_phase = next;
}

static void remember_slot(G_GNUC_UNUSED void *context, VmRef *slot)
{
    if (vm_zone_of(__atomic_load_n(slot, __ATOMIC_ACQUIRE)) & VM_ZONE_TRACKED)
        g1_remember(slot);
}

/* Scans the object at rebuild_at, or a part of a long array. Returns the cost, in objects. */
static int32_t rebuild_object(void)
{
    VmObject *object = (VmObject *)rebuild_at;
    const VmClass *cls = vm_class_of(object);
    int32_t count = 0;

    if (g1_candidate_count() && cls->shape == VM_SHAPE_OBJECT_ARRAY) {
        count = MIN(vm_array_length(object) - rebuild_element, ARRAY_SLICE);
        for (int32_t end = rebuild_element + count; rebuild_element < end; rebuild_element++)
            remember_slot(NULL, &VM_ELEMENTS(VmRef, object)[rebuild_element]);
        if (rebuild_element < vm_array_length(object))
            return count / 4;
    } else if (g1_candidate_count()) {
        vm_scan_object(NULL, object, cls, remember_slot, NULL);
    }
    rebuild_element = 0;
    rebuild_at += vm_object_size(object, cls);
    return 1 + count / 4;
}

/* Dead objects become fillers, as their classes and what they point to may be gone. */
static void skip_dead(const Region *region)
{
    char *live = (char *)vm_next_marked((VmSpan){rebuild_at, region->rebuild_end});

    vm_fill((VmSpan){rebuild_at, live ? live : region->rebuild_end});
    rebuild_at = live ? live : region->rebuild_end;
}

static void leave_snapshot(Region *region)
{
    if (region->in_snapshot)
        vm_clear_marks(whole(region));
    region->in_snapshot = false;
    region->rebuild_end = NULL;
}

/* False when every region is done. */
static bool rebuild_some(void)
{
    for (int32_t budget = SLICE; budget > 0 && rebuild_region < heap.region_count; budget--) {
        Region *region = &heap.regions[rebuild_region];
        rebuild_at = rebuild_at ? rebuild_at : region->start;
        if (region->in_snapshot)
            skip_dead(region);
        if (region->rebuild_end && rebuild_at < region->rebuild_end) {
            budget -= rebuild_object() - 1;
        } else {
            leave_snapshot(region);
            rebuild_region++;
            rebuild_at = NULL;
        }
    }
    return rebuild_region < heap.region_count;
}

static void run_slice(void)
{
    if (g1_phase == MARKING && !vm_marker_step(marker, SLICE))
        end_phase("mark", MARKED);
    else if (g1_phase == REBUILDING && !rebuild_some())
        end_phase("rebuild", g1_candidate_count() ? MIXING : IDLE);
}

static void *run_cycles(G_GNUC_UNUSED void *unused)
{
    pthread_setname_np(pthread_self(), "GC marker");
    for (g_mutex_lock(&lock);;) {
        if (pause_waits || g1_phase == IDLE || g1_phase == MIXING) {
            g_cond_wait(&resumed, &lock);
        } else if (g1_phase == MARKED) {
            g_mutex_unlock(&lock);
            vm_request_pause();
            g_mutex_lock(&lock);
        } else {
            run_slice();
        }
    }
    return NULL;
}

static bool start_thread(void)
{
    static bool is_started;
    pthread_t id;

    is_started = is_started || pthread_create(&id, NULL, run_cycles, NULL) == 0;
    return is_started;
}

void g1_start_cycle(void)
{
    /* What is promoted from now on counts as live, so it must not share a region of the snapshot.
     */
    g1_retire_region(OLD);
    for (EACH_REGION(region)) {
        region->in_snapshot = region->role == OLD || region->role == HUMONGOUS;
        if (region->in_snapshot)
            vm_set_zones(whole(region), VM_ZONE_MARKABLE);
    }
    marker = vm_marker_begin(VM_GC_CONCURRENT);
    set_snapshot_barrier(true);
    g1_phase = MARKING;
    phase_start = vm_nano_time();
    if (!heap.config->is_deterministic && start_thread())
        return;
    while (g1_phase == MARKING)
        run_slice();
    g1_remark();
    while (g1_phase == REBUILDING)
        run_slice();
}

void g1_remark(void)
{
    set_snapshot_barrier(false);
    size_t live = vm_marker_end(g_steal_pointer(&marker));

    for (EACH_REGION(region)) {
        if (region->in_snapshot)
            vm_set_zones(whole(region), 0);
        if (region->in_snapshot && !vm_marked_bytes(whole(region)))
            g1_free_region(region);
        else if (region->role == OLD || (region->role == HUMONGOUS && !region->is_young))
            region->rebuild_end = region->top;
    }
    g1_set_capacity(vm_next_capacity(heap.capacity * heap.region_size, live, 0, VM_GC_CONCURRENT));
    heap.live_regions = g1_regions_for(live);
    g1_choose_candidates();
    rebuild_region = 0;
    rebuild_at = NULL;
    rebuild_element = 0;
    g1_phase = REBUILDING;
    phase_start = vm_nano_time();
}

void g1_abandon_cycle(void)
{
    set_snapshot_barrier(false);
    if (marker)
        vm_marker_abandon(g_steal_pointer(&marker));
    for (EACH_REGION(region))
        leave_snapshot(region);
    g1_drop_candidates();
    g1_phase = IDLE;
}

void g1_walk_region(const Region *region, VmObjectCallback callback, void *context)
{
    VmSpan rest = used_part(region);

    if (g1_phase != REBUILDING || !region->in_snapshot) {
        vm_walk_span(rest, callback, context);
        return;
    }
    for (VmObject *object; (object = vm_next_marked(rest));) {
        rest.start = (char *)object + vm_object_size(object, vm_class_of(object));
        callback(object, context);
    }
}
