/* One run, from its --events file. Only its pauses take memory in step with the file's length. */
#pragma once
#include "lines.h"
#include "statistics.h"

#define EVENTS_FORMAT "jvmkit-events"
enum { EVENTS_VERSION = 1, TRACE_SLOTS = 1024, MOST_MAPS = 512 };

/* A value over time. Each slot keeps the extremes of a stretch of time, and the stretches double
 * whenever the run outgrows them. */
typedef struct {
    struct {
        Point low, high; /* x is in nanoseconds */
        bool is_used;
    } slots[TRACE_SLOTS];
    int shift; /* a stretch is 1 << shift nanoseconds */
} Trace;

/* The extremes in order of time. */
GArray *trace_points(const Trace *trace);

/* A space of the heap, a kind of pause, or some other kind of event. */
typedef struct {
    const char *name;
    Sample sizes; /* bytes used, or nanoseconds taken */
    double largest;
    Trace first;  /* the sizes */
    Trace second; /* the bytes committed, or how many events there have been */
} Track;

typedef struct {
    const char *collector, *engine;
    int64_t heap_limit;
    double end; /* the time of the last event */
    bool saw_exit;
    GPtrArray *spaces, *collections, *phases, *classes, *compilations; /* of Tracks */
    GArray *pauses, *histogram, *utilisation;                          /* see pauses.h */
    GPtrArray *maps; /* of the regions, for every `map_stride`th pause */
    uint64_t map_count, map_stride;
    int64_t region_size;
} Timeline;

/* The present object of `lines` is the heading. */
bool timeline_read(Timeline *timeline, Lines *lines, Tool *tool, GError **error);
void timeline_clear(Timeline *timeline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Timeline, timeline_clear)
