/* A copying young generation above a compacting old one.
 *
 *   | old space ->        free        | eden | survivor | survivor |
 *
 * Eden is empty after every collection, so its lower edge can move. A full collection slides all
 * live objects to the bottom, and then the survivor spaces are cut anew from what is left; so the
 * old space can grow to the whole heap. No decision here depends on a clock. */
#include <jvmkit/gc_kit.h>

enum {
    POISON = 0xdb,
    /* Eden grows while more than one byte in this many survives it, up to LARGEST_GROWN_EDEN. */
    GOOD_SURVIVAL = 10,
    LARGEST_GROWN_EDEN = 128 << 20,
    PREFAULT_STEP = 4 << 20,
    /* A full collection is due when this much of the room that the last one left is still free. */
    FULL_AT_FREE_PERCENT = 25,
};

typedef struct {
    char *start;
    char *_Atomic top;
    char *limit;
    char *_Atomic committed; /* its pages up to here have been touched, or soon will be */
} Space;

static const VmHeapConfig *config;
static Space old, eden, from, to;
static char *survivors_start;
static size_t survivor_reserve; /* the address range of each survivor space */
static size_t capacity;         /* of the whole heap, from -Xms to -Xmx */
static size_t old_after_full;
static double promotion_rate = 1; /* the share of eden that the next collection should expect */
/* What the last collection promoted and kept young, which the next one is prepared for. */
static size_t last_promoted, last_kept;
static VmTenuring tenuring;
static uint32_t tenuring_age;
static bool full_is_due;

static size_t in_zones(size_t size)
{
    return size & -(size_t)VM_ZONE_SIZE;
}

static size_t minus(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

static Space empty_space(char *start, size_t size)
{
    return (Space){start, start, start + size, start};
}

static VmSpan used_part(const Space *space)
{
    return (VmSpan){space->start, space->top};
}

static VmSpan whole(const Space *space)
{
    return (VmSpan){space->start, space->limit};
}

static size_t used(const Space *space)
{
    return vm_span_size(used_part(space));
}

/* What the user fixed the young generation to in a heap of `size`, or 0. */
static size_t fixed_young_size(size_t size)
{
    return config->young_size  ? config->young_size
           : config->new_ratio ? size / (config->new_ratio + 1)
                               : 0;
}

static size_t survivor_size(size_t heap_size, size_t taken)
{
    size_t fixed = fixed_young_size(heap_size), room = minus(heap_size, taken);

    return in_zones(MIN(fixed ? fixed : room / 2, room) / (config->survivor_ratio + 2));
}

/* The young generation is empty. */
static void cut_survivor_spaces(size_t needed)
{
    survivor_reserve = survivor_size(vm_span_size(config->reserved), used(&old) + needed);
    survivors_start = config->reserved.end - 2 * survivor_reserve;
    from = empty_space(survivors_start, 0);
    to = empty_space(survivors_start + survivor_reserve, 0);
}

static bool is_large(size_t size)
{
    return config->pretenure_size
               ? size >= config->pretenure_size || size > vm_span_size(whole(&eden))
               : size > MAX(vm_span_size(whole(&eden)) / 4, VM_ZONE_SIZE);
}

/* Eden is empty. It takes what is free, less room for the promotions that are to be expected. */
static void size_spaces(size_t needed)
{
    size_t taken = in_zones(used(&old) + needed + VM_ZONE_SIZE - 1);
    size_t survivor = MIN(survivor_size(capacity, old_after_full), survivor_reserve);
    size_t extent = MIN(minus(capacity, 2 * survivor), (size_t)(survivors_start - old.start));
    size_t room = minus(extent, taken), fixed = fixed_young_size(capacity);
    size_t size = fixed ? MIN(minus(fixed, 2 * survivor), room)
                        : (size_t)((double)room / (1.1 + promotion_rate));

    size = MAX(in_zones(size), MIN(room, VM_ZONE_SIZE));
    eden = empty_space(survivors_start - size, size);
    old.limit = old.start + MAX(extent - size, used(&old));
    from.limit = MAX(from.start + survivor, from.top);
    to.limit = to.start + survivor;
    vm_set_zones(whole(&eden), VM_ZONE_YOUNG | VM_ZONE_TRACKED);
    full_is_due = fixed ? (double)(room - size) < (double)size * promotion_rate / 2
                        : room * 100 < minus(extent, old_after_full) * FULL_AT_FREE_PERCENT;
}

static bool generational_create(const VmHeapConfig *heap, GError **error)
{
    config = heap;
    old = empty_space(config->reserved.start, 0);
    capacity =
        CLAMP(config->young_size * 3 / 2, config->initial_size, vm_span_size(config->reserved));
    tenuring_age =
        config->tenuring_threshold < 0 ? VM_MAX_AGE : (uint32_t)config->tenuring_threshold;
    cut_survivor_spaces(0);
    size_spaces(0);
    full_is_due = false;
    /* Only who fixes the heap's size has agreed to pay memory for the first pause too. */
    if (config->initial_size == vm_span_size(config->reserved))
        last_promoted = last_kept = vm_span_size(whole(&eden));
    return vm_kit_init(config, error);
}

static void prefault(Space *space, size_t size)
{
    char *end = space->top + MIN(size, (size_t)MAX(space->limit - space->top, 0));
    char *start = MAX(space->committed, space->top);

    if (start < end) {
        space->committed = end;
        vm_prefault((VmSpan){start, end});
    }
}

/* Keeps ahead of what the next collection will copy. Short runs never get this far. */
static void prepare_for_pause(VmSpan allocated)
{
    size_t before = (size_t)(allocated.start - eden.start),
           after = before + vm_span_size(allocated);

    if (before / PREFAULT_STEP == after / PREFAULT_STEP || after < vm_span_size(whole(&eden)) / 3)
        return;
    prefault(&to, tenuring_age ? MIN(after, last_kept / 4 * 5) : 0);
    prefault(&old, MIN(after + PREFAULT_STEP, last_promoted / 4 * 5) + used(&from));
}

static VmSpan generational_allocate(size_t least, size_t wanted)
{
    Space *space = is_large(least) ? &old : &eden;
    VmSpan span = vm_bump(&space->top, space->limit, least, space == &old ? least : wanted);

    if (!span.start)
        return span;
    memset(span.start, 0, vm_span_size(span));
    if (space == &eden)
        prepare_for_pause(span);
    return span;
}

static VmSpan survivor_space(size_t least, size_t wanted)
{
    return vm_bump(&to.top, to.limit, least, wanted);
}

/* Promotion may pass the heap's capacity, as that is better than failing. */
static VmSpan old_space(size_t least, size_t wanted)
{
    return vm_bump(&old.top, eden.start, least, wanted);
}

static void empty(Space *space)
{
    if (config->poison)
        memset(space->start, POISON, used(space));
    vm_set_zones(whole(space), 0);
    space->top = space->start;
}

static void adapt(const VmEvacuation *done, size_t eden_used)
{
    size_t size = vm_span_size(whole(&eden));
    double rate = (double)done->promoted / (double)MAX(size, 1);

    last_promoted = done->promoted;
    last_kept = done->copied - done->promoted;
    promotion_rate = MIN(MAX(rate * 1.2, promotion_rate / 2), 1);
    tenuring_age = vm_next_tenuring_age(&tenuring, done, vm_span_size(whole(&to)));
    if (done->copied * GOOD_SURVIVAL > size && eden_used > size / 2 && size < LARGEST_GROWN_EDEN)
        capacity = MIN(in_zones(capacity / 2 * 3), vm_span_size(config->reserved));
}

/* False when some objects found no room; the spaces are then as they were, but for `to`. */
static bool collect_young(VmGcCause cause, VmCollection *report)
{
    VmEvacuation evacuation = {
        .scope = VM_TRACE_YOUNG,
        .cause = cause,
        .carded = used_part(&old),
        .tenuring_age = tenuring_age,
        .survivor_space = survivor_space,
        .old_space = old_space,
    };

    vm_set_zones(used_part(&eden), VM_ZONE_YOUNG | VM_ZONE_CONDEMNED);
    vm_set_zones(used_part(&from), VM_ZONE_YOUNG | VM_ZONE_CONDEMNED);
    vm_set_zones(whole(&to), VM_ZONE_YOUNG | VM_ZONE_TRACKED);
    vm_evacuate(&evacuation);
    *report = (VmCollection){"young", evacuation.copied, evacuation.promoted};
    if (evacuation.failed) {
        g_ptr_array_unref(evacuation.failed);
        promotion_rate = 1;
        return false;
    }
    adapt(&evacuation, used(&eden));
    empty(&eden);
    empty(&from);
    Space survivors = to;
    to = from;
    from = survivors;
    return true;
}

static size_t promoted_by_full;

static char *place(const char *source, size_t size)
{
    char *destination = atomic_load_explicit(&old.top, memory_order_relaxed);

    atomic_store_explicit(&old.top, destination + size, memory_order_relaxed);
    promoted_by_full += source >= eden.start ? size : 0;
    return destination;
}

static void collect_full(VmGcCause cause, size_t needed, VmCollection *report)
{
    const Space *lower = from.start < to.start ? &from : &to, *upper = lower == &to ? &from : &to;
    const VmSpan spans[] = {used_part(&old), used_part(&eden), used_part(lower), used_part(upper)};
    size_t before = capacity;

    vm_set_zones((VmSpan){eden.start, config->reserved.end}, 0);
    old.top = old.start;
    promoted_by_full = 0;
    report->kind = "full";
    report->copied += vm_compact(&(VmCompaction){cause, spans, G_N_ELEMENTS(spans), place});
    report->promoted += promoted_by_full;

    old_after_full = used(&old);
    needed = needed <= vm_span_size(config->reserved) - old_after_full ? needed : 0;
    capacity = vm_next_capacity(capacity, old_after_full, needed + config->young_size, cause);
    tenuring = (VmTenuring){0};
    cut_survivor_spaces(needed);
    size_spaces(needed);
    if (capacity < before) {
        vm_uncommit((VmSpan){old.top, config->reserved.end});
        old.committed = old.top;
    }
}

static bool has_room(size_t needed)
{
    const Space *space = is_large(needed) ? &old : &eden;

    return needed <= (size_t)(space->limit - space->top);
}

static VmCollection generational_collect(VmGcCause cause, size_t needed)
{
    bool may_be_young = (cause == VM_GC_ALLOCATION || cause == VM_GC_STRESS) && !full_is_due;
    VmCollection report = {0};

    if (may_be_young && collect_young(cause, &report)) {
        size_spaces(needed);
        if (has_room(needed))
            return report;
    }
    collect_full(cause, needed, &report);
    return report;
}

static VmSpace describe(const char *name, const Space *space)
{
    return (VmSpace){name, used(space), vm_span_size(whole(space)), vm_span_size(config->reserved)};
}

static size_t generational_list_spaces(VmSpace *spaces)
{
    spaces[0] = describe("Eden Space", &eden);
    spaces[1] = describe("Survivor Space", &from);
    spaces[2] = describe("Old Space", &old);
    return 3;
}

static void generational_walk(VmObjectCallback callback, void *context)
{
    vm_walk_span(used_part(&old), callback, context);
    vm_walk_span(used_part(&eden), callback, context);
    vm_walk_span(used_part(&from), callback, context);
}

VM_PLUGIN_EXPORT const VmGcPlugin vm_gc_plugin = {
    .info = {VM_ABI_VERSION, "generational",
             "copies young objects and compacts old ones, in parallel", NULL},
    .barrier = &(const VmBarrier){.kind = VM_BARRIER_CARD,
                                  .after_store = vm_mark_cards,
                                  .remembered_slots = vm_card_slots},
    .create = generational_create,
    .allocate = generational_allocate,
    .collect = generational_collect,
    .list_spaces = generational_list_spaces,
    .walk = generational_walk,
    .is_remembered = vm_card_covers,
};
