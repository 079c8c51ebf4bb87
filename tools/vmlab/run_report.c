/* The tables of one run. */
#include "pauses.h"
#include "report.h"

static const double percents[] = {50, 90, 99, 100}, windows[] = {1, 10, 100};

/* A table is made twice: rounded for people, and in full for programs. */
typedef struct {
    const char *key, *headings, *data_headings;
    void (*fill)(Table *table, const Timeline *timeline, bool is_data);
} Part;

static void add_value(Table *table, double value, bool is_data)
{
    (is_data ? table_datum : table_rounded)(table, value);
}

static void fill_run(Table *table, const Timeline *timeline, bool is_data)
{
    table_row(table, false);
    table_text(table, timeline->collector);
    table_text(table, timeline->engine);
    add_value(table, timeline->end / NANOS_PER_SECOND, is_data);
    table_datum(table, timeline->pauses->len);
    add_value(table, pauses_total(timeline->pauses) / NANOS_PER_MILLI, is_data);
    for (size_t i = 0; i < G_N_ELEMENTS(percents); i++)
        add_value(table, histogram_percentile(timeline->histogram, percents[i]) / NANOS_PER_MILLI,
                  is_data);
    for (size_t i = 0; i < G_N_ELEMENTS(windows); i++)
        add_value(table, utilisation_at(timeline->utilisation, windows[i] * NANOS_PER_MILLI),
                  is_data);
}

static void fill_spaces(Table *table, const Timeline *timeline, bool is_data)
{
    for (EACH(const Track, space, timeline->spaces)) {
        table_row(table, false);
        table_text(table, space->name);
        add_value(table, space->largest / (is_data ? 1 : MIB), is_data);
    }
}

static void add_tracks(Table *table, const char *topic, const GPtrArray *tracks, bool is_data)
{
    for (EACH(const Track, track, tracks)) {
        double unit = track->largest ? NANOS_PER_MILLI : NAN;

        table_row(table, false);
        table_text(table, topic);
        table_text(table, track->name);
        table_datum(table, track->sizes.count);
        add_value(table, track->sizes.mean * track->sizes.count / unit, is_data);
        add_value(table, track->largest / unit, is_data);
    }
}

static void fill_events(Table *table, const Timeline *timeline, bool is_data)
{
    add_tracks(table, "collection", timeline->collections, is_data);
    add_tracks(table, "concurrent", timeline->phases, is_data);
    add_tracks(table, "class", timeline->classes, is_data);
    add_tracks(table, "compiler", timeline->compilations, is_data);
}

static void add_part(Page *page, const Timeline *timeline, const char *heading, Part part)
{
    g_autoptr(Table) shown = table_new(part.headings), data = table_new(part.data_headings);

    part.fill(shown, timeline, false);
    part.fill(data, timeline, true);
    if (!table_is_empty(shown))
        page_heading(page, heading);
    page_table(page, shown);
    page_data(page, part.key, data);
}

void report_run(Page *page, const Timeline *timeline)
{
    bool draws = page_has_charts(page);

    add_part(page, timeline, "Run",
             (Part){"run",
                    "collector|engine|#time s|#pauses|#paused ms|#p50 ms|#p90 ms|#p99 ms|#longest "
                    "ms|#MMU 1 ms|#10 ms|#100 ms",
                    "collector|engine|#time_s|#pauses|#paused_ms|#pause_p50_ms|#pause_p90_ms|#"
                    "pause_p99_ms|#pause_max_ms|#mmu_1ms|#mmu_10ms|#mmu_100ms",
                    fill_run});
    if (!timeline->saw_exit)
        page_paragraph(page, "The events do not show the VM's exit, so the run is taken to end at "
                             "the last of them.");
    if (draws)
        chart_pauses(page, timeline);
    add_part(page, timeline, "Spaces",
             (Part){"spaces", "space|#peak MiB", "name|#peak_used", fill_spaces});
    if (draws)
        chart_spaces(page, timeline);
    add_part(page, timeline, "Events",
             (Part){"events", "of|kind|#count|#total ms|#longest ms",
                    "of|kind|#count|#total_ms|#max_ms", fill_events});
    if (draws)
        chart_code(page, timeline);
}
