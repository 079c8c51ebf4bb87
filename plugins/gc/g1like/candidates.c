/* The old regions that mixed pauses will evacuate, and their remembered sets.
 *
 * An entry is a slot's address, with the life of the slot's region above it. So an entry that
 * outlives its region is told apart without searching for it when that is freed. */
#include "g1like.h"

enum {
    LIFE_SHIFT = 36,
    FULLEST_PERCENT = 85, /* a fuller region frees too little for its copying */
    TOLERATED_WASTE_PERCENT = 3,
};

static GPtrArray *candidates; /* the emptiest last */

static int compare_live(const void *a, const void *b)
{
    size_t first = (*(const Region *const *)a)->live, second = (*(const Region *const *)b)->live;

    return (first < second) - (first > second);
}

void g1_choose_candidates(void)
{
    size_t reclaimable = 0;

    candidates = candidates ? candidates : g_ptr_array_new();
    for (EACH_REGION(region)) {
        if (region->role != OLD || !region->in_snapshot)
            continue;
        region->live = vm_marked_bytes(whole(region));
        if (region->live * 100 <= heap.region_size * FULLEST_PERCENT) {
            g_ptr_array_add(candidates, region);
            reclaimable += heap.region_size - region->live;
        }
    }
    if (reclaimable * 100 < heap.capacity * heap.region_size * TOLERATED_WASTE_PERCENT)
        g_ptr_array_set_size(candidates, 0);
    g_ptr_array_sort(candidates, compare_live);
    for (uint32_t i = 0; i < candidates->len; i++) {
        Region *region = candidates->pdata[i];
        region->remembered = g_array_new(FALSE, FALSE, sizeof(uint64_t));
        vm_set_zones(whole(region), VM_ZONE_TRACKED);
    }
}

size_t g1_candidate_count(void)
{
    return candidates ? candidates->len : 0;
}

Region *g1_next_candidate(void)
{
    return g1_candidate_count() ? candidates->pdata[candidates->len - 1] : NULL;
}

static uint64_t entry_of(const VmRef *slot)
{
    return (uint64_t)region_at(slot)->life << LIFE_SHIFT | (uintptr_t)slot;
}

void g1_take_candidate(GPtrArray *slots)
{
    Region *region = g_ptr_array_steal_index(candidates, candidates->len - 1);
    g_autoptr(GArray) remembered = g_steal_pointer(&region->remembered);

    for (uint32_t i = 0; slots && i < remembered->len; i++) {
        uint64_t entry = g_array_index(remembered, uint64_t, i);
        VmRef *slot = (VmRef *)(entry & ((UINT64_C(1) << LIFE_SHIFT) - 1));
        if (entry == entry_of(slot))
            g_ptr_array_add(slots, slot);
    }
    vm_set_zones(whole(region), 0);
}

void g1_drop_candidates(void)
{
    while (g1_candidate_count())
        g1_take_candidate(NULL);
}

void g1_remember(VmRef *slot)
{
    VmRef ref = __atomic_load_n(slot, __ATOMIC_ACQUIRE);

    if ((vm_zone_of(ref) & (VM_ZONE_TRACKED | VM_ZONE_YOUNG)) != VM_ZONE_TRACKED)
        return;
    Region *target = region_at(vm_decode(ref));
    uint64_t entry = entry_of(slot);
    if (target != region_at(slot))
        g_array_append_val(target->remembered, entry);
}
