/* The charts of one program in a study. */
#include "report.h"

/* Shares of the heap axis. */
#define SPREAD 0.05
#define MARGIN 0.06

enum { BAR_HEIGHT = 30, BAR_MARGINS = 80, MOST_HEAP_TICS = 9 };

/* In seconds. With one launch, the interval shrinks to the point. */
static Estimate time_of(const Cell *cell)
{
    Estimate time = sample_estimate(&cell->metrics[METRIC_TIME]);
    double mean = time.value / NANOS_PER_SECOND;

    return isnan(time.low)
               ? (Estimate){mean, mean, mean}
               : (Estimate){mean, time.low / NANOS_PER_SECOND, time.high / NANOS_PER_SECOND};
}

static const char *note_on_failures(const GPtrArray *cells)
{
    for (EACH(const Cell, cell, cells))
        if (cell->detail)
            return " A cross marks a failure; see the table.";
    return "";
}

/* `shift` moves it a little to one side, so that the intervals at one heap can be told apart. */
static void plot_series(Chart *chart, const GPtrArray *sized, const Cell *first, double shift)
{
    const char *style = series_style(first->series);

    chart_plot(chart, first->configuration, words("with linespoints %s", style));
    for (EACH(const Cell, cell, sized))
        if (cell->series == first->series)
            CHART_ROW(chart, shift * (double)cell->first->heap / MIB,
                      cell_is_whole(cell) ? time_of(cell).value : NAN);
    chart_plot(chart, NULL, words("with yerrorbars %s ps 0", series_colour(first->series)));
    for (EACH(const Cell, cell, sized))
        if (cell->series == first->series && cell_is_whole(cell))
            CHART_ROW(chart, shift * (double)cell->first->heap / MIB, time_of(cell).value,
                      time_of(cell).low, time_of(cell).high);
}

static int compare_series(const void *a, const void *b)
{
    return COMPARE((*(const Cell *const *)a)->series, (*(const Cell *const *)b)->series);
}

static GPtrArray *first_of_each_series(const GPtrArray *cells)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *firsts = g_ptr_array_new();

    for (EACH(const Cell, cell, cells))
        if (g_hash_table_add(seen, GUINT_TO_POINTER(cell->series)))
            g_ptr_array_add(firsts, (void *)cell);
    g_ptr_array_sort(firsts, compare_series);
    return firsts;
}

/* The heaps on the lower axis, their multiples on the upper, and the failures stacked between. */
static void mark_heaps(Chart *chart, const GPtrArray *sized, uint32_t heap_count)
{
    g_autoptr(GString) sizes = g_string_new(NULL), multiples = g_string_new(NULL);
    const Cell *before = NULL;
    int failures = 0;

    for (EACH(const Cell, cell, sized)) {
        int64_t size = cell->first->heap / MIB;

        if (!before || before->first->heap != cell->first->heap) {
            list_add(sizes, ", ", words("%" PRId64, size));
            if (g_str_has_suffix(cell->first->heap_label, "x"))
                list_add(
                    multiples, ", ",
                    words("'%g×' %" PRId64, g_ascii_strtod(cell->first->heap_label, NULL), size));
            failures = 0;
        }
        if (cell->detail)
            chart_set(chart, "label '' at first %" PRId64 ", graph %g point pt 2 lw 2 %s front",
                      size, 0.97 - 0.055 * failures++, series_colour(cell->series));
        before = cell;
    }
    chart_set(chart, "logscale xx2");
    chart_set(chart, "xtics (%s)", sizes->str);
    if (multiples->len && heap_count <= MOST_HEAP_TICS)
        chart_set(chart, "x2tics scale 0 (%s)", multiples->str);
}

static void chart_time_against_heap(Page *page, const Group *group, const GPtrArray *sized,
                                    uint32_t heap_count)
{
    Chart chart = chart_new(page, CHART_WIDTH, CHART_HEIGHT, "heap (MiB)", "time (s)");
    const Cell *first = sized->pdata[0], *last = sized->pdata[sized->len - 1];
    double span = (double)last->first->heap / (double)first->first->heap, top = 0;

    for (EACH(const Cell, cell, sized))
        top =
            cell_is_whole(cell) ? MAX(top, MIN(time_of(cell).high, 2 * time_of(cell).value)) : top;
    mark_heaps(&chart, sized, heap_count);
    for (int axis = 0; axis < 2; axis++)
        chart_set(&chart, "x%srange [%g:%g]", axis ? "2" : "",
                  (double)first->first->heap / MIB / pow(span, MARGIN),
                  (double)last->first->heap / MIB * pow(span, MARGIN));
    chart_set(&chart, "yrange [0:%g]", top * 1.15);
    g_autoptr(GPtrArray) series = first_of_each_series(sized);
    for (guint i = 0; top > 0 && i < series->len; i++)
        plot_series(&chart, sized, series->pdata[i],
                    pow(span, SPREAD * ((i + 0.5) / series->len - 0.5)));
    chart_end(&chart, words("%s-time-heap", group->program),
              words("%s: time against heap size, with 95%% confidence intervals. The points at one "
                    "size are set side by side.%s",
                    group->program, note_on_failures(sized)));
}

/* A row for each cell, from the top. */
static Chart bar_chart_new(Page *page, const GPtrArray *cells, const char *x_label)
{
    Chart chart =
        chart_new(page, CHART_WIDTH, BAR_MARGINS + BAR_HEIGHT * (int)cells->len, x_label, "");
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = cells->pdata[i];

        list_add(names, ", ", words("%s %u", chart_label(&chart, cell->configuration), i));
        if (cell->detail)
            chart_set(&chart, "label '' at graph 0.03, first %u point pt 2 lw 2 %s", i,
                      series_colour(cell->series));
    }
    chart_set(&chart, "ytics scale 0 (%s)", names->str);
    chart_set(&chart, "yrange [%g:-0.6]", cells->len - 0.4);
    chart_set(&chart, "grid noytics");
    chart_set(&chart, "style fill solid 0.75 noborder");
    return chart;
}

/* At most five steps, which leaves room for their numbers beside long names. */
static void set_bar_range(Chart *chart, double longest)
{
    double end = longest > 0 ? longest * 1.05 : 1, unit = pow(10, floor(log10(end / 5)));

    chart_set(chart, "xrange [0:%g]", end);
    chart_set(chart, "xtics %g", unit * (end / unit <= 10 ? 2 : end / unit <= 25 ? 5 : 10));
}

#define BAR "using (0):1:2:3:($1-0.33):($1+0.33) with boxxyerror"

static void chart_times(Page *page, const GPtrArray *cells, const char *stem, const char *subject)
{
    Chart chart = bar_chart_new(page, cells, "time (s)");
    double longest = 0;

    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = cells->pdata[i];
        Estimate time = time_of(cell);

        if (!cell_is_whole(cell))
            continue;
        chart_plot(&chart, NULL, words(BAR " %s", series_colour(cell->series)));
        CHART_ROW(&chart, i, 0, time.value);
        chart_plot(&chart, NULL, "with xerrorbars lc rgb 'black' ps 0");
        CHART_ROW(&chart, time.value, i, time.low, time.high);
        longest = MAX(longest, MIN(time.high, 2 * time.value));
    }
    set_bar_range(&chart, longest);
    chart_end(
        &chart, words("%s-time", stem),
        words("%s: time, with 95%% confidence intervals.%s", subject, note_on_failures(cells)));
}

static void chart_allocation(Page *page, const GPtrArray *cells, const char *stem,
                             const char *subject)
{
    static const struct {
        Metric metric;
        const char *name, *colour;
    } parts[] = {{METRIC_ALLOCATED, "heap", "#444444"},
                 {METRIC_ON_STACK, "stack", "#56b4e9"},
                 {METRIC_REMOVED, "removed", "#9bd8c4"}};
    g_autoptr(GPtrArray) counted = g_ptr_array_new();
    double longest = 0;

    for (EACH(const Cell, cell, cells))
        if (cell_is_whole(cell) && cell->metrics[METRIC_ALLOCATED].count)
            g_ptr_array_add(counted, (void *)cell);
    if (!counted->len)
        return;
    g_autofree double *ends = g_new0(double, counted->len);
    Chart chart = bar_chart_new(page, counted, "allocation (MiB)");
    for (size_t part = 0; part < G_N_ELEMENTS(parts); part++) {
        chart_plot(&chart, parts[part].name, words(BAR " lc rgb '%s'", parts[part].colour));
        for (guint i = 0; i < counted->len; i++) {
            double start = ends[i];

            ends[i] += ((const Cell *)counted->pdata[i])->metrics[parts[part].metric].mean / MIB;
            CHART_ROW(&chart, i, start, ends[i]);
            longest = MAX(longest, ends[i]);
        }
    }
    set_bar_range(&chart, longest);
    chart_end(&chart, words("%s-allocation", stem),
              words("%s: bytes allocated in the heap, and those that escape analysis saved by "
                    "putting objects on the stack or removing them.",
                    subject));
}

static uint32_t count_whole_beside(const Group *group, const Cell *cell)
{
    uint32_t count = 0;

    for (EACH(const Cell, other, group->cells))
        count += cells_share_heap(cell, other) && cell_is_whole(other);
    return count;
}

/* The wanted heap, or else the middle one of those in which the most configurations are whole. */
static const Cell *choose_heap(const Group *group, const char *wanted)
{
    g_autoptr(GPtrArray) best = g_ptr_array_new();
    const Cell *before = NULL;
    uint32_t most = 0;

    for (EACH(const Cell, cell, group->cells)) {
        if (g_strcmp0(cell->first->heap_label, wanted) == 0)
            return cell;
        if (before && cells_share_heap(before, cell))
            continue;
        uint32_t count = count_whole_beside(group, cell);
        if (count > most)
            g_ptr_array_set_size(best, 0);
        if (count >= most)
            g_ptr_array_add(best, (void *)cell);
        most = MAX(most, count);
        before = cell;
    }
    return best->len ? best->pdata[best->len / 2] : NULL;
}

static void chart_one_heap(Page *page, const Group *group, const Cell *chosen, bool shows_time)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    g_autoptr(GArray) curves = g_array_new(FALSE, FALSE, sizeof(PauseCurves));
    const char *subject = chosen->first->heap
                              ? words("%s, heap %s", group->program, chosen->first->heap_label)
                              : group->program;

    for (EACH(const Cell, cell, group->cells)) {
        PauseCurves curve = {cell->configuration, cell->series, cell->histogram, cell->utilisation};

        if (!cells_share_heap(cell, chosen))
            continue;
        g_ptr_array_add(cells, (void *)cell);
        if (cell_is_whole(cell))
            g_array_append_val(curves, curve);
    }
    if (shows_time)
        chart_times(page, cells, group->program, subject);
    chart_allocation(page, cells, group->program, subject);
    chart_pause_curves(page, curves, group->program, subject);
}

void chart_group(Page *page, const Group *group, const char *heap)
{
    g_autoptr(GPtrArray) sized = g_ptr_array_new();
    const Cell *chosen = choose_heap(group, heap);
    uint32_t heap_count = 0;
    int64_t before = 0;

    for (EACH(const Cell, cell, group->cells)) {
        if (cell->first->heap < MIB)
            continue;
        heap_count += cell->first->heap != before;
        before = cell->first->heap;
        g_ptr_array_add(sized, (void *)cell);
    }
    if (heap_count > 1)
        chart_time_against_heap(page, group, sized, heap_count);
    if (chosen)
        chart_one_heap(page, group, chosen, heap_count < 2 || !chosen->first->heap);
}
