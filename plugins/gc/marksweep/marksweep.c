/* Marks in a pause, and sweeps as allocation needs it. Objects never move.
 *
 * Sweeping turns each gap between marked objects into a free span, on the list of its size class.
 * Above `frontier` nothing has been allocated, and the heap takes from there last. */
#include <jvmkit/gc_kit.h>

enum { CLASS_COUNT = 36, SWEEP_STEP = 256 << 10, POISON = 0xdb };

/* It starts with a filler's header, so that the heap can be walked. */
typedef struct Free {
    char filler[VM_ARRAY_DATA_OFFSET];
    struct Free *next;
    char *end;
} Free;

static const VmHeapConfig *config;
static GMutex lock;
static Free *free_lists[CLASS_COUNT]; /* by the log2 of the size */
static char *swept, *sweep_end;       /* the marks between the two are still to be read */
static char *frontier;
static size_t used, capacity;

static uint32_t size_class(size_t size)
{
    return 63 - (uint32_t)__builtin_clzll(size);
}

static void add_free(VmSpan span)
{
    vm_fill(span);
    if (vm_span_size(span) < sizeof(Free))
        return;
    Free *free = (Free *)span.start, **list = &free_lists[size_class(vm_span_size(span))];
    free->next = *list;
    free->end = span.end;
    *list = free;
}

/* False when the whole heap has been swept. */
static bool sweep_some(void)
{
    if (swept == sweep_end)
        return false;
    for (const char *stop = swept + SWEEP_STEP; swept < MIN(stop, sweep_end);) {
        const VmObject *live = vm_next_marked((VmSpan){swept, sweep_end});
        VmSpan gap = {swept, live ? (char *)live : sweep_end};
        if (config->poison)
            memset(gap.start, POISON, vm_span_size(gap));
        add_free(gap);
        swept = live ? gap.end + vm_object_size(live, vm_class_of(live)) : sweep_end;
    }
    return true;
}

/* The smallest class whose spans all fit comes first. With `is_thorough`, the class below is
 * searched for one that happens to. */
static VmSpan take_free(size_t least, bool is_thorough)
{
    Free **link = &free_lists[size_class(least)];

    while (is_thorough && *link && (size_t)((*link)->end - (char *)*link) < least)
        link = &(*link)->next;
    for (uint32_t i = size_class(least) + 1; i < CLASS_COUNT; i++)
        if (!*link || (size_t)((*link)->end - (char *)*link) < least)
            link = &free_lists[i];
    Free *free = *link;
    if (!free)
        return (VmSpan){0};
    *link = free->next;
    return (VmSpan){(char *)free, free->end};
}

static VmSpan take(size_t least, size_t wanted)
{
    /* A buffer from a scrap would be used up at once, so scraps wait until nothing else is left. */
    size_t worthwhile = MAX(least, MIN(wanted, 256));
    VmSpan span;

    do
        span = take_free(worthwhile, false);
    while (!span.start && sweep_some());
    if (!span.start)
        span = take_free(least, true);
    if (!span.start && least <= (size_t)(config->reserved.end - frontier)) {
        span =
            (VmSpan){frontier, frontier + MIN(wanted, (size_t)(config->reserved.end - frontier))};
        frontier = span.end;
    }
    if (span.start && vm_span_size(span) > wanted) {
        add_free((VmSpan){span.start + wanted, span.end});
        span.end = span.start + wanted;
    }
    return span;
}

static VmSpan marksweep_allocate(size_t least, size_t wanted)
{
    g_mutex_lock(&lock);
    VmSpan span =
        used + least <= capacity ? take(least, MIN(wanted, capacity - used)) : (VmSpan){0};
    used += vm_span_size(span);
    g_mutex_unlock(&lock);
    if (span.start)
        memset(span.start, 0, vm_span_size(span));
    return span;
}

static bool marksweep_create(const VmHeapConfig *heap, GError **error)
{
    config = heap;
    swept = sweep_end = frontier = config->reserved.start;
    capacity = config->initial_size;
    return vm_kit_init(config, error);
}

/* The end of the last marked object. */
static char *end_of_live(VmSpan heap)
{
    char *zone = heap.start + (vm_span_size(heap) & -(size_t)VM_ZONE_SIZE), *end;

    while (zone > heap.start && !vm_next_marked((VmSpan){zone, MIN(zone + VM_ZONE_SIZE, heap.end)}))
        zone -= VM_ZONE_SIZE;
    end = zone;
    for (const VmObject *live; (live = vm_next_marked((VmSpan){end, heap.end}));)
        end = (char *)live + vm_object_size(live, vm_class_of(live));
    return end;
}

static void give_back(char *old_frontier)
{
    while (sweep_some())
        continue;
    /* A span past 1 GiB has more than one filler, whose headers must stay. */
    for (uint32_t i = size_class(VM_ZONE_SIZE); i < CLASS_COUNT; i++) {
        for (Free *free = free_lists[i]; free; free = free->next) {
            vm_uncommit((VmSpan){(char *)(free + 1), free->end});
            vm_fill((VmSpan){(char *)free, free->end});
        }
    }
    vm_uncommit((VmSpan){frontier, old_frontier});
}

static VmCollection marksweep_collect(VmGcCause cause, size_t needed)
{
    VmSpan heap = {config->reserved.start, frontier};
    size_t before = capacity;

    vm_clear_marks(heap);
    vm_set_zones(heap, VM_ZONE_MARKABLE);
    used = vm_marker_end(vm_marker_begin(cause));
    capacity = vm_next_capacity(capacity, used, needed, cause);
    memset(free_lists, 0, sizeof free_lists);
    swept = heap.start;
    sweep_end = frontier = end_of_live(heap);
    if (capacity < before)
        give_back(heap.end);
    return (VmCollection){.kind = "full"};
}

static size_t marksweep_list_spaces(VmSpace *spaces)
{
    spaces[0] = (VmSpace){"Heap", used, capacity, vm_span_size(config->reserved)};
    return 1;
}

static void marksweep_walk(VmObjectCallback callback, void *context)
{
    while (sweep_some())
        continue;
    vm_walk_span((VmSpan){config->reserved.start, frontier}, callback, context);
}

VM_PLUGIN_EXPORT const VmGcPlugin vm_gc_plugin = {
    .info = {VM_ABI_VERSION, "marksweep", "marks, sweeps lazily, and never moves an object", NULL},
    .create = marksweep_create,
    .allocate = marksweep_allocate,
    .collect = marksweep_collect,
    .list_spaces = marksweep_list_spaces,
    .walk = marksweep_walk,
    .keeps_addresses = true,
};
