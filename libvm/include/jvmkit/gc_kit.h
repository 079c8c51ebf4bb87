/* Parts that collectors can be built from: a card table, and parallel marking, evacuation and
 * compaction. They learn what to do with an address from its zone (vm_zones in object.h). */
#pragma once
#include <jvmkit/gc.h>

/* Comes before any other function here. */
bool vm_kit_init(const VmHeapConfig *config, GError **error);

/* Gives `flags` to every zone that the span touches. */
void vm_set_zones(VmSpan span, uint8_t flags);

/* Has the pages of a span committed soon, beside the program, for a pause to copy into. */
void vm_prefault(VmSpan span);

/* The card table, which VM_BARRIER_CARD writes to. A card stands for 4 KiB of heap, and has a bit
 * for each slot there, so a pause finds the slots without parsing any object. */

/* Remembers each of the slots that points into a tracked zone, unless its holder is young. */
void vm_mark_cards(VmObject *holder, VmRef *slots, size_t count);
/* VmBarrier.remembered_slots, for a collector that harvests only in pauses. */
const _Atomic uint64_t *vm_card_slots(void);
/* VmGcPlugin.is_remembered, for references from outside the young zones into them. */
bool vm_card_covers(const VmObject *holder, const VmRef *slot);

/* Marking. Only objects in VM_ZONE_MARKABLE are marked; all others count as live, and are not
 * traced through. */

typedef struct VmMarker VmMarker;

/* In a pause: starts a full trace from the roots. The marks must be clear. */
VmMarker *vm_marker_begin(VmGcCause cause);
/* Traces about `budget` objects, beside the program, on one thread. False when none is left. */
bool vm_marker_step(VmMarker *marker, uint32_t budget);
/* Keeps an object alive, as a snapshot barrier must. Any thread may call it. */
void vm_marker_shade(VmMarker *marker, VmRef ref);
/* In a pause: completes the trace in parallel, frees the marker, and returns the bytes marked. */
size_t vm_marker_end(VmMarker *marker);
void vm_marker_abandon(VmMarker *marker);

/* The bytes of the objects that the last marking marked, and that start in the span. */
size_t vm_marked_bytes(VmSpan zones);
/* The first marked object that starts in the span, or NULL. */
VmObject *vm_next_marked(VmSpan span);
void vm_clear_marks(VmSpan zones);

/* Evacuation: copies the live objects out of VM_ZONE_CONDEMNED, in parallel. */

enum { VM_MAX_AGE = 15 };

/* As VmGcPlugin.allocate, but the memory need not be zero. Workers call it at once. */
typedef VmSpan (*VmSpanSource)(size_t least, size_t wanted);

typedef struct {
    VmTraceScope scope;
    VmGcCause cause;
    VmSpan carded; /* every dirty card lies in here; all are cleaned or renewed */
    VmRef **slots; /* more slots outside the condemned zones that may point into them */
    size_t slot_count;
    uint32_t tenuring_age; /* young objects of this age or more are promoted */
    VmSpanSource survivor_space, old_space;
    /* Told of each slot outside the young zones that was found to point into a zone that is tracked
     * but not young, on one thread; may be NULL if there are no such zones. */
    void (*remember)(VmRef *slot);

    /* The results. */
    size_t copied, promoted;
    size_t slots_visited;                /* from cards and `slots` */
    size_t bytes_by_age[VM_MAX_AGE + 1]; /* of young objects that were live, by their old age */
    size_t kept_by_age[VM_MAX_AGE + 1];  /* of those that stayed young, by their new age */
    GPtrArray *failed; /* the live objects that found no room and stayed, sorted; NULL for none */
} VmEvacuation;

void vm_evacuate(VmEvacuation *evacuation);

/* Chooses tenuring ages from what earlier evacuations found. Zeroed, it is ready. */
typedef struct {
    size_t kept_by_age[VM_MAX_AGE + 1];
    uint32_t skipped_trials;
    bool first_survivors_last; /* nearly all that survive one collection survive the next */
} VmTenuring;

/* The age for the evacuation after `last`, for a survivor space of `capacity` bytes. */
uint32_t vm_next_tenuring_age(VmTenuring *tenuring, const VmEvacuation *last, size_t capacity);

/* Compaction: a full collection that slides the live objects down, keeping their order. */

typedef struct {
    VmGcCause cause;
    const VmSpan *spans; /* all that holds objects, ascending, each starting at a zone's start */
    size_t span_count;
    /* Asked in ascending order where the `size` bytes of live objects that start near `from` go.
     * The answer is no higher than `from`. */
    char *(*place)(const char *from, size_t size);
} VmCompaction;

/* Leaves every zone without flags, and every card and mark clear. Returns the bytes moved. */
size_t vm_compact(const VmCompaction *compaction);
