/* Which pause to run, and the plugin's descriptor. */
#include "g1like.h"
#include <jvmkit/compiler.h>

enum { CYCLE_AT_PERCENT = 45 };

static bool g1like_create(const VmHeapConfig *config, GError **error)
{
    if (!vm_kit_init(config, error))
        return false;
    g1_regions_init(config);
    g1_size_eden(0);
    return true;
}

/* Where much is live, a cycle waits until there is some garbage for it to find. */
static bool cycle_is_due(size_t needed)
{
    size_t old = old_region_count() + (g1_is_humongous(needed) ? g1_regions_for(needed) : 0);
    size_t spare = heap.capacity - MIN(heap.live_regions, heap.capacity);

    return old * 100 >= heap.capacity * CYCLE_AT_PERCENT && old > heap.live_regions + spare / 4;
}

/* Growing beats a full compaction, as long as a cycle is on its way to free what it can. */
static bool make_room(size_t needed)
{
    size_t least =
        heap.region_count - heap.counts[FREE] + g1_regions_for(needed) + heap.capacity / 8;

    if (least > heap.capacity && heap.capacity < heap.region_count &&
        heap.region_count - heap.counts[FREE] < 4 * MAX(heap.live_regions, heap.capacity / 3))
        g1_set_capacity(MAX(least, heap.capacity / 4 * 5) * heap.region_size);
    g1_size_eden(needed);
    return g1_has_room(needed);
}

static VmCollection run_pause(VmGcCause cause, size_t needed)
{
    VmCollection report = {.kind = "remark"};

    if (cause == VM_GC_CONCURRENT) {
        /* A full collection may have ended the cycle while this pause waited its turn. */
        if (g1_phase == MARKED)
            g1_remark();
        return report;
    }
    if (cause != VM_GC_EXPLICIT && cause != VM_GC_LAST_RESORT) {
        report =
            g1_evacuate(cause, cause == VM_GC_METADATA ? g1_phase == IDLE || g1_phase == MIXING
                                                       : g1_phase == IDLE && cycle_is_due(needed));
        if (make_room(needed))
            return report;
    }
    report.kind = "full";
    report.copied += g1_compact(cause, needed);
    g1_size_eden(needed);
    return report;
}

static void report_regions(void)
{
    static const char letters[ROLE_COUNT] = {
        [FREE] = '.', [EDEN] = 'E',      [SURVIVOR] = 'S',
        [OLD] = 'O',  [HUMONGOUS] = 'H', [HUMONGOUS_TAIL] = 'H'};

    if (!vm_is_reported("heap"))
        return;
    g_autofree char *map = g_malloc0(heap.extent + 1);
    for (EACH_REGION(region))
        map[region - heap.regions] = region->remembered ? 'C' : letters[region->role];
    const VmDatum data[] = {
        {"region_size", (int64_t)heap.region_size, NULL}, {"map", .text = map}, {0}};
    vm_report("heap", "regions", data, "regions: %s", map);
}

static VmCollection g1like_collect(VmGcCause cause, size_t needed)
{
    g1_lock_cycle();
    report_regions();
    VmCollection report = run_pause(cause, needed);
    g1_unlock_cycle();
    return report;
}

static size_t g1like_list_spaces(VmSpace *spaces)
{
    size_t limit = heap.region_count * heap.region_size, used[ROLE_COUNT] = {0};
    size_t regions[ROLE_COUNT] = {0};

    for (EACH_REGION(region)) {
        Role role = region->role;
        size_t size = vm_span_size(used_part(region));
        used[role] += size;
        regions[role] += g1_regions_for(size);
    }
    size_t eden = MAX(regions[EDEN], heap.eden_target),
           taken = eden + regions[SURVIVOR] + regions[HUMONGOUS];
    size_t old = MAX(regions[OLD], heap.capacity - MIN(taken, heap.capacity));
    eden = MAX(regions[EDEN], MIN(eden, heap.region_count - old - (taken - eden)));
    spaces[0] = (VmSpace){"Eden Space", used[EDEN], eden * heap.region_size, limit};
    spaces[1] =
        (VmSpace){"Survivor Space", used[SURVIVOR], regions[SURVIVOR] * heap.region_size, limit};
    spaces[2] = (VmSpace){"Old Space", used[OLD], old * heap.region_size, limit};
    spaces[3] =
        (VmSpace){"Humongous Space", used[HUMONGOUS], regions[HUMONGOUS] * heap.region_size, limit};
    return 4;
}

static void g1like_walk(VmObjectCallback callback, void *context)
{
    g1_lock_cycle();
    for (EACH_REGION(region))
        g1_walk_region(region, callback, context);
    g1_unlock_cycle();
}

VM_PLUGIN_EXPORT const VmGcPlugin vm_gc_plugin = {
    .info = {VM_ABI_VERSION, "g1like",
             "marks concurrently, and evacuates the emptiest regions within a pause goal", NULL},
    .barrier = &(const VmBarrier){.kind = VM_BARRIER_SNAPSHOT,
                                  .after_store = vm_mark_cards,
                                  .remembered_slots = vm_card_slots},
    .create = g1like_create,
    .allocate = g1_allocate,
    .collect = g1like_collect,
    .list_spaces = g1like_list_spaces,
    .walk = g1like_walk,
    .is_remembered = vm_card_covers,
};
