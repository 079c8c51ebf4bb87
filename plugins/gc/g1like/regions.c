/* The table of regions, and allocation in them. */
#include "g1like.h"

enum {
    SMALLEST_REGION_SHIFT = 18,
    LARGEST_REGION_SHIFT = 25,
    WANTED_REGIONS = 2048,
    /* If a young one holds references, the next pause scans all of it. */
    LARGEST_YOUNG_HUMONGOUS = 32 << 20,
    PREFAULT_MARGIN_DIVISOR = 32,
    POISON = 0xdb
};

Heap heap;

static GMutex lock;
static Region *_Atomic current[ROLE_COUNT]; /* where each role allocates */
static size_t first_free;                   /* no region below it is free */

void g1_regions_init(const VmHeapConfig *config)
{
    size_t size = vm_span_size(config->reserved);

    heap.config = config;
    /* The heap's size is whole MiB, so a region up to that size wastes none of it. */
    for (heap.region_shift = SMALLEST_REGION_SHIFT + (size >= 128 << 20 ? 2 : 0);
         heap.region_shift < LARGEST_REGION_SHIFT &&
         size >> heap.region_shift >= 2 * (size_t)WANTED_REGIONS;)
        heap.region_shift++;
    heap.region_size = (size_t)1 << heap.region_shift;
    heap.counts[FREE] = heap.region_count = size >> heap.region_shift;
    heap.regions = g_new0(Region, heap.region_count);
    for (size_t i = 0; i < heap.region_count; i++)
        heap.regions[i].top = heap.regions[i].start = config->reserved.start + i * heap.region_size;
    g1_set_capacity(config->initial_size);
}

void g1_set_role(Region *region, Role role)
{
    size_t index = (size_t)(region - heap.regions);

    heap.counts[region->role]--;
    heap.counts[role]++;
    region->role = role;
    region->is_committed |= role != FREE;
    if (role == FREE)
        first_free = MIN(first_free, index);
    else
        heap.extent = MAX(heap.extent, index + 1);
    vm_set_zones((VmSpan){region->start, region->start + heap.region_size},
                 role == EDEN || role == SURVIVOR ? VM_ZONE_YOUNG | VM_ZONE_TRACKED : 0);
}

void g1_free_region(Region *region)
{
    const char *end = whole(region).end;

    if (heap.config->poison)
        memset(region->start, POISON, vm_span_size(used_part(region)));
    for (; region < heap.regions + heap.region_count && region->start < end; region++) {
        g1_set_role(region, FREE);
        region->top = region->start;
        region->rebuild_end = NULL;
        region->in_snapshot = false;
        region->life++;
    }
}

bool g1_is_humongous(size_t size)
{
    return size > heap.region_size / 2;
}

size_t g1_regions_for(size_t size)
{
    return (size + heap.region_size - 1) >> heap.region_shift;
}

/* The lowest run of `count` free regions, or NULL. */
static Region *find_free(size_t count)
{
    while (first_free < heap.region_count && heap.regions[first_free].role != FREE)
        first_free++;
    for (size_t i = first_free, run = 0; i < heap.region_count; i++) {
        run = heap.regions[i].role == FREE ? run + 1 : 0;
        if (run == count)
            return &heap.regions[i + 1 - count];
    }
    return NULL;
}

static VmSpan bump(Region *region, size_t least, size_t wanted)
{
    return region ? vm_bump(&region->top, region->start + heap.region_size, least, wanted)
                  : (VmSpan){0};
}

/* Keeps enough free regions committed for the next pause to copy into, and for eden to go on. */
static void prepare_for_pause(void)
{
    size_t wanted = heap.eden_target - eden_region_count() +
                    heap.capacity / PREFAULT_MARGIN_DIVISOR +
                    g1_regions_for((size_t)g1_young_work(heap.eden_target));

    /* Before the first pause the prediction is a guess, which only a heap of fixed size pays for.
     */
    if (!heap.counts[OLD] && !heap.counts[SURVIVOR] &&
        (heap.capacity < heap.region_count || heap.counts[EDEN] < heap.eden_target / 3))
        return;
    for (size_t i = first_free; wanted && i < heap.capacity; i++) {
        Region *region = &heap.regions[i];
        if (region->role != FREE)
            continue;
        if (!region->is_committed)
            vm_prefault(whole(region));
        region->is_committed = true;
        wanted--;
    }
}

/* From the role's region, or from a new one while it has fewer than `most`. */
static VmSpan allocate_as(Role role, size_t most, size_t least, size_t wanted)
{
    VmSpan span = g1_is_humongous(least) ? (VmSpan){0} : bump(current[role], least, wanted);

    if (span.start || g1_is_humongous(least))
        return span;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    span = bump(current[role], least, wanted);
    Region *fresh = span.start || (role == EDEN ? eden_region_count() : heap.counts[role]) >= most
                        ? NULL
                        : find_free(1);
    if (!fresh)
        return span;
    g1_set_role(fresh, role);
    span = bump(fresh, least, wanted);
    current[role] = fresh;
    if (role == EDEN)
        prepare_for_pause();
    return span;
}

static Region *find_humongous_room(size_t size)
{
    size_t count = g1_regions_for(size);

    return heap.region_count - heap.counts[FREE] + count <= heap.capacity ? find_free(count) : NULL;
}

static VmSpan allocate_humongous(size_t size)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    bool is_young = size <= LARGEST_YOUNG_HUMONGOUS;
    Region *first = find_humongous_room(size);

    if (!first || (is_young && eden_region_count() && eden_region_count() >= heap.eden_target))
        return (VmSpan){0};
    for (size_t i = 0; i < g1_regions_for(size); i++)
        g1_set_role(first + i, i ? HUMONGOUS_TAIL : HUMONGOUS);
    first->top = first->start + size;
    first->is_young = is_young;
    if (is_young) {
        heap.young_humongous += g1_regions_for(size);
        vm_set_zones(whole(first), VM_ZONE_YOUNG | VM_ZONE_TRACKED);
    }
    return used_part(first);
}

VmSpan g1_allocate(size_t least, size_t wanted)
{
    VmSpan span = g1_is_humongous(least) ? allocate_humongous(least)
                                         : allocate_as(EDEN, heap.eden_target, least, wanted);

    if (span.start)
        memset(span.start, 0, vm_span_size(span));
    return span;
}

VmSpan g1_survivor_space(size_t least, size_t wanted)
{
    return allocate_as(SURVIVOR, g1_survivor_limit(), least, wanted);
}

VmSpan g1_old_space(size_t least, size_t wanted)
{
    return allocate_as(OLD, SIZE_MAX, least, wanted);
}

size_t g1_survivor_limit(void)
{
    return heap.eden_target / heap.config->survivor_ratio + 1;
}

void g1_retire_region(Role role)
{
    current[role] = NULL;
}

bool g1_has_room(size_t size)
{
    return g1_is_humongous(size) ? find_humongous_room(size) != NULL : heap.eden_target > 0;
}

void g1_set_capacity(size_t bytes)
{
    heap.capacity = MIN(g1_regions_for(bytes), heap.region_count);
    for (size_t i = heap.capacity; i < heap.region_count; i++) {
        Region *region = &heap.regions[i];
        if (region->role == FREE && region->is_committed) {
            vm_uncommit(whole(region));
            region->is_committed = false;
        }
    }
}
