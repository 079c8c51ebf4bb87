/* Young and mixed evacuation, and the full compaction that is the last resort. */
#include "g1like.h"

enum {
    EDEN_PERCENT_OF_HEAP = 60,
    MIXED_RESERVE_DIVISOR = 4, /* this part of the free regions is kept for copies of old objects */
    PARTLY_FILLED_REGIONS = 2, /* a pause ends with one each of survivors and of old objects */
    MIXED_SHARE_PERCENT = 50,  /* of a mixed pause, for its old regions */
};

static VmTenuring tenuring;
static uint32_t tenuring_age = VM_MAX_AGE;

void g1_size_eden(size_t needed)
{
    size_t taken = heap.region_count - heap.counts[FREE] - heap.counts[EDEN];
    size_t wanted = g1_is_humongous(needed) ? g1_regions_for(needed) : 0;
    size_t free = heap.capacity - MIN(taken + wanted, heap.capacity);
    double per_region = g1_young_work(1);
    double affordable =
        g1_affordable_work() * (g1_phase == MIXING ? 100 - MIXED_SHARE_PERCENT : 100) / 100;
    free -= g1_candidate_count() ? free / MIXED_RESERVE_DIVISOR : 0;
    /* Half the free regions are spared for copies when all survives, and a tenth at the least. */
    double room = (double)free / (1.1 + MIN(per_region / (double)heap.region_size, 1));
    size_t most = heap.config->young_size ? g1_regions_for(heap.config->young_size)
                                          : MIN((size_t)(affordable / per_region),
                                                heap.capacity * EDEN_PERCENT_OF_HEAP / 100);

    heap.eden_target = MAX(MIN(most, (size_t)room), free > 0);
}

/* Adds the emptiest candidates to the pause, and returns the work that they are expected to be. */
static double condemn_candidates(GPtrArray *slots)
{
    double young = g1_young_work(eden_region_count()), budget = g1_affordable_work() - young;
    double room = ((double)heap.counts[FREE] - PARTLY_FILLED_REGIONS) * (double)heap.region_size -
                  young * 1.5;
    double work = 0;

    /* The goal gives way for one region, or the candidates might never go; the room does not. */
    for (Region *region; (region = g1_next_candidate());) {
        double cost = g1_work(region->live, region->remembered->len);
        if (work + cost > room || (work > 0 && work + cost > budget))
            break;
        work += cost;
        g1_take_candidate(slots);
        g1_set_role(region, EVACUATING);
        vm_set_zones(whole(region), VM_ZONE_CONDEMNED);
    }
    return work;
}

static void condemn_young(void)
{
    g1_retire_region(EDEN);
    g1_retire_region(SURVIVOR);
    for (EACH_REGION(region)) {
        if (region->role == EDEN || region->role == SURVIVOR || region->is_young) {
            g1_set_role(region, EVACUATING);
            vm_set_zones(whole(region), VM_ZONE_YOUNG | VM_ZONE_CONDEMNED);
            region->is_young = false;
        }
    }
    heap.young_humongous = 0;
}

static void mark_card(void *holder, VmRef *slot)
{
    vm_mark_cards(holder, slot, 1);
}

/* A region in which objects stayed becomes old, with fillers around them. A humongous object always
 * stays; true if any other had to. */
static bool keep_in_place(const GPtrArray *failed)
{
    bool has_failed = false;

    for (uint32_t i = 0; i < failed->len; i++) {
        VmObject *object = failed->pdata[i];
        size_t size = vm_object_size(object, vm_class_of(object));
        Region *region = region_at(object);
        if (region->role == EVACUATING) {
            vm_set_zones(whole(region), 0);
            g1_set_role(region, g1_is_humongous(size) ? HUMONGOUS : OLD);
            region->top = region->start;
            region->life++;
        }
        vm_fill((VmSpan){region->top, (char *)object});
        region->top = (char *)object + size;
        has_failed |= region->role == OLD;
    }
    for (uint32_t i = 0; i < failed->len; i++)
        vm_scan_object(NULL, failed->pdata[i], vm_class_of(failed->pdata[i]), mark_card,
                       failed->pdata[i]);
    return has_failed;
}

VmCollection g1_evacuate(VmGcCause cause, bool starts_cycle)
{
    int64_t start = vm_nano_time();
    size_t eden = eden_region_count();
    bool is_mixed = g1_phase == MIXING && !starts_cycle;
    g_autoptr(GPtrArray) slots = g_ptr_array_new();
    double old_work = is_mixed ? condemn_candidates(slots) : 0;
    /* Unset, the threshold is negative, and so as unsigned no limit. */
    uint32_t oldest = (uint32_t)heap.config->tenuring_threshold;
    VmEvacuation evacuation = {
        .scope = is_mixed ? VM_TRACE_PARTIAL : VM_TRACE_YOUNG,
        .cause = cause,
        .carded = {heap.regions->start, heap.regions->start + heap.extent * heap.region_size},
        .slots = (VmRef **)slots->pdata,
        .slot_count = slots->len,
        .tenuring_age = starts_cycle ? 0 : MIN(tenuring_age, oldest),
        .survivor_space = g1_survivor_space,
        .old_space = g1_old_space,
        .remember = g1_remember,
    };

    if (starts_cycle)
        g1_drop_candidates();
    condemn_young();
    vm_evacuate(&evacuation);
    g_autoptr(GPtrArray) failed = evacuation.failed;
    bool has_failed = failed && keep_in_place(failed);
    for (EACH_REGION(region))
        if (region->role == EVACUATING)
            g1_free_region(region);
    tenuring_age =
        vm_next_tenuring_age(&tenuring, &evacuation, g1_survivor_limit() * heap.region_size);
    g1_learn(&evacuation, eden, old_work, vm_nano_time() - start);
    if (g1_phase == MIXING && !g1_candidate_count())
        g1_phase = IDLE;
    if (starts_cycle)
        g1_start_cycle();
    return (VmCollection){has_failed     ? "evacuation failure"
                          : starts_cycle ? "concurrent start"
                          : is_mixed     ? "mixed"
                                         : "young",
                          evacuation.copied, evacuation.promoted};
}

/* The regions as compaction will leave them. */
static Region *planned, *filling;

static char *place(const char *from, size_t size)
{
    bool is_humongous = region_at(from)->role == HUMONGOUS;

    if (filling->role != FREE &&
        (is_humongous || filling->role == HUMONGOUS || filling->top + size > whole(filling).end))
        filling += MAX(g1_regions_for(vm_span_size(used_part(filling))), 1);
    char *destination = filling->top;
    filling->role = is_humongous ? HUMONGOUS : OLD;
    atomic_store_explicit(&filling->top, destination + size, memory_order_relaxed);
    return destination;
}

static void deduplicate(VmObject *object, G_GNUC_UNUSED void *context)
{
    if (vm_class_of(object) == vm_string_class)
        vm_deduplicate_string(object);
}

static void adopt_plan(size_t count)
{
    const char *humongous_end = NULL;

    for (size_t i = 0; i < count; i++) {
        Region *region = &heap.regions[i];
        g1_set_role(region, region->start < humongous_end ? HUMONGOUS_TAIL : planned[i].role);
        region->top = planned[i].top;
        region->life++;
        humongous_end = region->role == HUMONGOUS ? region->top : humongous_end;
    }
    for (size_t i = 0; heap.config->deduplicates_strings && i < count; i++)
        vm_walk_span(used_part(&heap.regions[i]), deduplicate, NULL);
}

size_t g1_compact(VmGcCause cause, size_t needed)
{
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(VmSpan));
    g_autofree Region *plan = g_new0(Region, heap.extent);

    g1_abandon_cycle();
    for (Role role = EDEN; role <= OLD; role++)
        g1_retire_region(role);
    for (EACH_REGION(region)) {
        VmSpan span = used_part(region);
        Region *copy = &plan[region - heap.regions];
        copy->top = copy->start = region->start;
        region->is_young = false;
        vm_set_zones(whole(region), 0);
        if (span.start < span.end)
            g_array_append_val(spans, span);
    }
    heap.young_humongous = 0;
    planned = filling = plan;
    size_t moved = vm_compact(&(VmCompaction){cause, (VmSpan *)spans->data, spans->len, place});
    adopt_plan(heap.extent);
    heap.live_regions = old_region_count();
    tenuring = (VmTenuring){0};
    g1_set_capacity(vm_next_capacity(heap.capacity * heap.region_size,
                                     heap.live_regions * heap.region_size, needed, cause));
    return moved;
}
