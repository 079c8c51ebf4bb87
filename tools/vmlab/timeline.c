#include "timeline.h"
#include "common/progress.h"
#include "output.h"
#include "pauses.h"

enum { MOST_TRACKS = 32, LINES_BETWEEN_PROGRESS = 4096 };

static void trace_put(Trace *trace, Point point)
{
    typeof(*trace->slots) *slot = &trace->slots[(int64_t)point.x >> trace->shift];

    if (!slot->is_used || point.y < slot->low.y)
        slot->low = point;
    if (!slot->is_used || point.y >= slot->high.y)
        slot->high = point;
    slot->is_used = true;
}

static void trace_add(Trace *trace, double time, double value)
{
    Point point = {MAX(time, 0), value};

    while ((int64_t)point.x >> trace->shift >= TRACE_SLOTS) {
        trace->shift++;
        for (size_t i = 1; i < TRACE_SLOTS; i++) {
            if (!trace->slots[i].is_used)
                continue;
            trace->slots[i].is_used = false;
            trace_put(trace, trace->slots[i].low);
            trace_put(trace, trace->slots[i].high);
        }
    }
    trace_put(trace, point);
}

GArray *trace_points(const Trace *trace)
{
    GArray *points = points_new();

    for (size_t i = 0; i < TRACE_SLOTS; i++) {
        Point low = trace->slots[i].low, high = trace->slots[i].high;

        if (!trace->slots[i].is_used)
            continue;
        g_array_append_vals(points, low.x <= high.x ? &low : &high, 1);
        if (low.x != high.x || low.y != high.y)
            g_array_append_vals(points, low.x <= high.x ? &high : &low, 1);
    }
    return points;
}

/* Past a number that no VM reaches, all further names share one track. */
static Track *track_named(GPtrArray *tracks, const char *name)
{
    for (EACH(Track, track, tracks))
        if (g_str_equal(track->name, name))
            return track;
    if (tracks->len > MOST_TRACKS)
        return tracks->pdata[MOST_TRACKS];
    Track *track = g_new0(Track, 1);
    track->name = intern(tracks->len == MOST_TRACKS ? "others" : name);
    g_ptr_array_add(tracks, track);
    return track;
}

static void track_add(Track *track, double time, double size, double second)
{
    sample_add(&track->sizes, size);
    track->largest = MAX(track->largest, size);
    trace_add(&track->first, time, size);
    trace_add(&track->second, time, second);
}

static void count_event(GPtrArray *tracks, const char *name, double time, int64_t nanos)
{
    Track *track = track_named(tracks, name);

    track_add(track, time, (double)nanos, track->sizes.count + 1);
}

static void add_spaces(Timeline *timeline, const cJSON *event, double time, const char *used,
                       const char *committed)
{
    const cJSON *spaces = member(event, "spaces");

    for (const cJSON *space = spaces ? spaces->child : NULL; space; space = space->next)
        track_add(track_named(timeline->spaces, member_text(space, "name")), time,
                  (double)member_int(space, used), (double)member_int(space, committed));
}

static void add_collection(Timeline *timeline, const cJSON *event, double time)
{
    int64_t pause = MAX(member_int(event, "pause_ns"), 0);

    pauses_add_collection(timeline->pauses, event);
    count_event(timeline->collections, member_text(event, "kind"), time, pause);
    add_spaces(timeline, event, time - (double)pause, "used_before", "committed_before");
    add_spaces(timeline, event, time, "used_after", "committed_after");
}

static void add_map(Timeline *timeline, const cJSON *event)
{
    GPtrArray *maps = timeline->maps;

    timeline->region_size = member_int(event, "region_size");
    if (timeline->map_count++ % timeline->map_stride)
        return;
    if (maps->len == MOST_MAPS) {
        for (guint i = 1; i < maps->len; i++)
            g_ptr_array_remove_index(maps, i);
        timeline->map_stride *= 2;
    }
    g_ptr_array_add(maps, g_strdup(member_text(event, "map")));
}

static void add_event(Timeline *timeline, const cJSON *event)
{
    const char *topic = member_text(event, "topic"), *name = member_text(event, "event");
    double time = (double)member_int(event, "time_ns");

    timeline->end = MAX(timeline->end, time);
    if (g_str_equal(name, "collection")) {
        add_collection(timeline, event, time);
    } else if (g_str_equal(name, "phase")) {
        count_event(timeline->phases, member_text(event, "name"), time,
                    member_int(event, "duration_ns"));
    } else if (g_str_equal(name, "regions")) {
        add_map(timeline, event);
    } else if (g_str_equal(name, "exit")) {
        add_spaces(timeline, event, time, "used", "committed");
        timeline->saw_exit = true;
    } else if (g_str_equal(topic, "class")) {
        if (g_strv_contains((const char *const[]){"load", "initialise", "unload", NULL}, name))
            count_event(timeline->classes, name, time, 0);
    } else if (g_str_equal(name, "compile")) {
        count_event(timeline->compilations, words("level %" PRId64, member_int(event, "level")),
                    time, member_int(event, "duration_ns"));
    } else if (g_str_equal(topic, "jit") &&
               g_strv_contains((const char *const[]){"deoptimize", "invalidate", "refuse", NULL},
                               name)) {
        count_event(timeline->compilations, name, time, 0);
    }
}

bool timeline_read(Timeline *timeline, Lines *lines, Tool *tool, GError **error)
{
    *timeline = (Timeline){
        .collector = member_name(lines->object, "collector"),
        .engine = member_name(lines->object, "engine"),
        .heap_limit = member_int(lines->object, "heap_limit"),
        .spaces = g_ptr_array_new_with_free_func(g_free),
        .collections = g_ptr_array_new_with_free_func(g_free),
        .phases = g_ptr_array_new_with_free_func(g_free),
        .classes = g_ptr_array_new_with_free_func(g_free),
        .compilations = g_ptr_array_new_with_free_func(g_free),
        .maps = g_ptr_array_new_with_free_func(g_free),
        .map_stride = 1,
        .pauses = points_new(),
    };
    if (!lines_expect(lines, EVENTS_FORMAT, EVENTS_VERSION, error))
        return false;
    progress_begin("reading events", 0);
    while (lines_next_object(lines, tool, error)) {
        if (g_str_equal(member_text(lines->object, "format"), EVENTS_FORMAT)) {
            fail(error, "%s:%zu: a second run starts here; a report is of one run's events",
                 lines->path, lines->number);
            break;
        }
        add_event(timeline, lines->object);
        if (lines->number % LINES_BETWEEN_PROGRESS == 0)
            progress_show(lines->bytes_read);
    }
    progress_clear();
    timeline->histogram = pauses_histogram(timeline->pauses);
    timeline->utilisation = pauses_utilisation(timeline->pauses, timeline->end);
    return !*error;
}

void timeline_clear(Timeline *timeline)
{
    GPtrArray **lists[] = {&timeline->spaces,  &timeline->collections,  &timeline->phases,
                           &timeline->classes, &timeline->compilations, &timeline->maps};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_clear_pointer(lists[i], g_ptr_array_unref);
    g_clear_pointer(&timeline->pauses, g_array_unref);
    g_clear_pointer(&timeline->histogram, g_array_unref);
    g_clear_pointer(&timeline->utilisation, g_array_unref);
}
