/* A collector of regions, after Detlefs et al., "Garbage-First Garbage Collection" (2004).
 *
 * Young pauses evacuate eden and the survivors. Once the old regions are many, a cycle runs:
 *   1. A young pause promotes everything and takes a snapshot: the old regions as they then are.
 *   2. A thread marks the snapshot beside the program, under a snapshot-at-the-beginning barrier.
 *   3. The remark pause ends marking, frees the empty regions and picks the emptiest as candidates.
 *   4. The thread walks the old regions, and builds the candidates' remembered sets.
 *   5. Mixed pauses evacuate a few candidates each, with the young regions.
 * References into young regions and candidates dirty cards, which the next pause reads. */
#pragma once
#include <jvmkit/gc_kit.h>

typedef enum { FREE, EDEN, SURVIVOR, EVACUATING, OLD, HUMONGOUS, HUMONGOUS_TAIL, ROLE_COUNT } Role;

typedef struct {
    char *start;
    char *_Atomic top; /* of a humongous region, the end of its object */
    Role role;
    uint32_t life; /* counts the times that it was freed, which dates remembered slots */
    bool is_committed;
    bool is_young;     /* humongous, and like eden freed by the next pause unless that reaches it */
    bool in_snapshot;  /* its marks tell its live objects */
    char *rebuild_end; /* where step 4 stops in it */
    size_t live;       /* of a candidate */
    GArray
        *remembered; /* the slots of other old regions that point here; NULL unless a candidate */
} Region;

typedef struct {
    const VmHeapConfig *config;
    Region *regions;
    size_t region_count, region_size;
    uint32_t region_shift;
    size_t counts[ROLE_COUNT];
    size_t young_humongous; /* in regions */
    size_t extent;          /* no region from here on is in use */
    size_t capacity;        /* the regions that the heap should keep to, from -Xms to -Xmx */
    size_t eden_target;     /* the regions to allocate before the next pause */
    size_t live_regions;    /* what the last full trace found live would fill */
} Heap;

extern Heap heap;

static inline Region *region_at(const void *address)
{
    return &heap.regions[((const char *)address - heap.config->reserved.start) >>
                         heap.region_shift];
}

static inline VmSpan whole(const Region *region)
{
    return (VmSpan){region->start, MAX(region->start + heap.region_size, region->top)};
}

static inline VmSpan used_part(const Region *region)
{
    return (VmSpan){region->start, region->top};
}

static inline size_t old_region_count(void)
{
    return heap.counts[OLD] + heap.counts[HUMONGOUS] + heap.counts[HUMONGOUS_TAIL] -
           heap.young_humongous;
}

static inline size_t eden_region_count(void)
{
    return heap.counts[EDEN] + heap.young_humongous;
}

#define EACH_REGION(region)              \
    Region *region = heap.regions;       \
    region < heap.regions + heap.extent; \
    region++

/* regions.c */

void g1_regions_init(const VmHeapConfig *config);
void g1_set_role(Region *region, Role role);
/* With the tails of a humongous one. */
void g1_free_region(Region *region);
bool g1_is_humongous(size_t size);
size_t g1_regions_for(size_t size);
VmSpan g1_allocate(size_t least, size_t wanted);
VmSpan g1_survivor_space(size_t least, size_t wanted);
VmSpan g1_old_space(size_t least, size_t wanted);
/* In regions. */
size_t g1_survivor_limit(void);
/* The next allocation for `role` starts a new region. */
void g1_retire_region(Role role);
bool g1_has_room(size_t size);
void g1_set_capacity(size_t bytes);

/* candidates.c */

/* From the marks, the old regions that are worth evacuating. */
void g1_choose_candidates(void);
void g1_drop_candidates(void);
/* The emptiest, or NULL. */
Region *g1_next_candidate(void);
/* Takes that region off the list, and appends the slots that may point into it. */
void g1_take_candidate(GPtrArray *slots);
size_t g1_candidate_count(void);
/* For a slot outside the young regions. It does nothing unless the target is in a candidate. */
void g1_remember(VmRef *slot);

/* cycle.c */

typedef enum { IDLE, MARKING, MARKED, REBUILDING, MIXING } Phase;

/* Only the holder of the cycle's lock reads or changes it. */
extern Phase g1_phase;

/* Around a pause: holds the cycle's thread still. */
void g1_lock_cycle(void);
void g1_unlock_cycle(void);
/* There are no young objects. */
void g1_start_cycle(void);
void g1_remark(void);
void g1_abandon_cycle(void);
void g1_walk_region(const Region *region, VmObjectCallback callback, void *context);

/* predictor.c */

/* What a pause has to do, in the bytes that take as long to copy. */
double g1_work(size_t copied, size_t slots);
/* The work that fits in the pause goal. */
double g1_affordable_work(void);
/* The work that the young regions are expected to be, with `eden` regions of eden. */
double g1_young_work(size_t eden);
void g1_learn(const VmEvacuation *done, size_t eden, double old_work, int64_t nanos);

/* pauses.c */

void g1_size_eden(size_t needed);
VmCollection g1_evacuate(VmGcCause cause, bool starts_cycle);
size_t g1_compact(VmGcCause cause, size_t needed);
