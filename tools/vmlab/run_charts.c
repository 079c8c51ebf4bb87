/* The charts of one run. Those over time share their width and axis, so they line up. */
#include "report.h"

enum { STRIP_HEIGHT = 180, TALL_STRIP_HEIGHT = 240, MAP_HEIGHT = 340, MAP_ROWS = 256 };

static Chart strip_new(Page *page, const Timeline *timeline, int height, const char *y_label)
{
    Chart chart = chart_new(page, WIDE_CHART_WIDTH, height, "time (s)", y_label);

    chart_set(&chart, "lmargin 10");
    chart_set(&chart, "rmargin 3");
    chart_set(&chart, "xrange [0:%g]", MAX(timeline->end, 1) / NANOS_PER_SECOND);
    return chart;
}

/* `start` may be NULL. With `end`, the last value holds until then. */
static void add_trace(Chart *chart, const Trace *trace, double unit, const double *start,
                      double end)
{
    g_autoptr(GArray) points = trace_points(trace);

    if (start)
        CHART_ROW(chart, 0, *start);
    for (size_t i = 0; i < points->len; i++)
        CHART_ROW(chart, point_at(points, i)->x / NANOS_PER_SECOND, point_at(points, i)->y / unit);
    if (end && points->len)
        CHART_ROW(chart, end / NANOS_PER_SECOND, point_at(points, points->len - 1)->y / unit);
}

/* Collections that are closer than a pixel would draw patterns that the run never had. */
static void plot_envelope(Chart *chart, const Track *space, uint32_t series)
{
    const Trace *trace = &space->first;

    for (int is_low = 0; is_low < 2; is_low++) {
        chart_plot(chart, words("%s, %s", space->name, is_low ? "least" : "most"),
                   words("with filledcurves y=0 fs solid %g %s", is_low ? 0.9 : 0.4,
                         series_colour(series)));
        for (size_t i = 0; i < TRACE_SLOTS; i++) {
            Point point = is_low ? trace->slots[i].low : trace->slots[i].high;

            if (trace->slots[i].is_used)
                CHART_ROW(chart, point.x / NANOS_PER_SECOND, point.y / MIB);
        }
    }
}

static void chart_space(Page *page, const Timeline *timeline, const Track *space, uint32_t series)
{
    Chart chart = strip_new(page, timeline, STRIP_HEIGHT, "MiB");
    g_autoptr(GArray) committed = trace_points(&space->second);
    bool is_crowded = space->sizes.count > 4 * TRACE_SLOTS;
    double top = space->largest;

    for (size_t i = 0; i < committed->len; i++)
        top = MAX(top, point_at(committed, i)->y);
    chart_set(&chart, "yrange [0:%g]", top * 1.05 / MIB);
    chart_set(&chart, "ytics %g", exp2(floor(log2(top / MIB / 2))));
    chart_set(&chart, "format y '%%.4g'");
    if (is_crowded) {
        plot_envelope(&chart, space, series);
    } else {
        chart_plot(&chart, space->name,
                   words("with filledcurves y=0 fs solid 0.55 %s", series_colour(series)));
        add_trace(&chart, &space->first, MIB, &(double){0}, 0);
    }
    chart_plot(&chart, "committed", "with lines lw 1 lc rgb '#555555'");
    add_trace(&chart, &space->second, MIB, &(double){point_at(committed, 0)->y / MIB}, 0);
    chart_end(
        &chart, words("space-%s", space->name),
        words("%s: %s.", space->name,
              is_crowded
                  ? "the most and the least bytes in use at the collections of each moment"
                  : "bytes in use before and after each collection, joined by straight lines"));
}

static const struct {
    char letter;
    const char *name;
    uint32_t colour;
} roles[] = {
    {'.', "free", 0xf2f2f2},
    {'E', "eden", 0x56b4e9},
    {'S', "survivor", 0xd55e00},
    {'O', "old", 0x009e73},
    {'C', "old, to be evacuated", 0xf0e442},
    {'H', "humongous", 0xcc79a7},
};

static uint32_t colour_of(char letter)
{
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (roles[i].letter == letter)
            return roles[i].colour;
    return roles[0].colour;
}

/* gnuplot needs two rows and two columns, so a map is drawn as two columns where there is one. */
static void add_map_pixels(Chart *chart, const Timeline *timeline, size_t regions)
{
    size_t rows = CLAMP(regions, 2, MAP_ROWS), count = timeline->maps->len, columns = MAX(count, 2);
    double width = (double)timeline->map_stride * (double)count / (double)columns;
    double height = (double)regions / (double)rows;

    for (size_t column = 0; column < columns; column++) {
        const char *map = timeline->maps->pdata[column * count / columns];
        size_t length = strlen(map);

        for (size_t row = 0; row < rows; row++) {
            size_t region = (size_t)(((double)row + 0.5) * height);
            uint32_t colour = colour_of(region < length ? map[region] : '.');

            g_string_append_printf(
                chart->data, "%.9g %.9g %u %u %u\n", ((double)column + 0.5) * width - 0.5,
                ((double)row + 0.5) * height, colour >> 16, colour >> 8 & 0xff, colour & 0xff);
        }
    }
}

static void chart_regions(Page *page, const Timeline *timeline)
{
    Chart chart = chart_new(page, WIDE_CHART_WIDTH, MAP_HEIGHT, "collection", "region");
    size_t regions = 1;

    for (EACH(const char, map, timeline->maps))
        regions = MAX(regions, strlen(map));
    chart_set(&chart, "lmargin 10");
    chart_set(&chart, "rmargin 3");
    chart_set(&chart, "xrange [-0.5:%.1f]",
              (double)timeline->map_stride * timeline->maps->len - 0.5);
    chart_set(&chart, "yrange [0:%zu]", regions);
    if (timeline->map_count < 10)
        chart_set(&chart, "xtics 1");
    chart_plot(&chart, NULL, "with rgbimage");
    add_map_pixels(&chart, timeline, regions);
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        chart_plot(&chart, roles[i].name,
                   words("with boxes fs solid noborder lc rgb '#%06x'", roles[i].colour));
        CHART_ROW(&chart, 0, NAN);
    }
    bool is_sampled = timeline->map_stride > 1 || regions > MAP_ROWS;
    chart_end(&chart, "regions",
              words("The heap's regions, of %" PRId64 " KiB each, as each collection starts%s.",
                    timeline->region_size / 1024, is_sampled ? "; an even sample of them" : ""));
}

void chart_spaces(Page *page, const Timeline *timeline)
{
    static const uint32_t series[] = {5, 1, 2, 3, 4, 0}; /* as in the map of regions */

    for (guint i = 0; i < timeline->spaces->len; i++)
        if (((const Track *)timeline->spaces->pdata[i])->largest)
            chart_space(page, timeline, timeline->spaces->pdata[i],
                        series[i % G_N_ELEMENTS(series)]);
    if (timeline->maps->len)
        chart_regions(page, timeline);
}

static void chart_durations(Page *page, const Timeline *timeline, const GPtrArray *tracks,
                            const char *name, const char *caption)
{
    Chart chart = strip_new(page, timeline, TALL_STRIP_HEIGHT, "duration (ms)");

    chart_set(&chart, "logscale y");
    for (guint i = 0; i < tracks->len; i++) {
        const Track *track = tracks->pdata[i];

        if (!track->largest)
            continue;
        chart_plot(&chart, track->name, words("with points %s", series_style(i)));
        add_trace(&chart, &track->first, NANOS_PER_MILLI, NULL, 0);
    }
    chart_end(
        &chart, name,
        words("%s Of those that crowd together, the longest and the shortest are shown.", caption));
}

void chart_pauses(Page *page, const Timeline *timeline)
{
    g_autoptr(GArray) curves = g_array_new(FALSE, FALSE, sizeof(PauseCurves));

    chart_durations(page, timeline, timeline->collections, "collections",
                    "The pause of each collection.");
    g_array_append_vals(curves, &(PauseCurves){NULL, 0, timeline->histogram, timeline->utilisation},
                        1);
    chart_pause_curves(page, curves, "run", timeline->collector);
}

static void chart_counts(Page *page, const Timeline *timeline, const GPtrArray *tracks,
                         const char *name, const char *caption)
{
    Chart chart = strip_new(page, timeline, TALL_STRIP_HEIGHT, name);

    chart_set(&chart, "yrange [0:*]");
    chart_set(&chart, "offsets 0, 0, graph 0.02, 0");
    for (guint i = 0; i < tracks->len; i++) {
        const Track *track = tracks->pdata[i];

        chart_plot(&chart, track->name, words("with steps lw 1.6 %s", series_colour(i)));
        add_trace(&chart, &track->second, 1, &(double){0}, timeline->end);
    }
    chart_end(&chart, name, caption);
}

void chart_code(Page *page, const Timeline *timeline)
{
    chart_counts(page, timeline, timeline->classes, "classes",
                 "The classes that have been loaded, initialised and unloaded so far.");
    chart_counts(page, timeline, timeline->compilations, "compilations",
                 "The compilations at each level so far, and how often code was left or given up.");
    chart_durations(page, timeline, timeline->compilations, "compile-times",
                    "The time that each compilation took.");
}
