/* The tables of a study. */
#include "pauses.h"
#include "report.h"

static const char method[] =
    "Each launch is a process of its own, and warm-up launches count only when they fail. A time "
    "is "
    "the mean of the good launches, ± the half-width of its 95% confidence interval by Student's "
    "t. "
    "A ratio divides two such means; its interval comes from the delta method on its logarithm, "
    "with "
    "Welch's degrees of freedom. Where a launch failed there is no ratio and no point in a chart. "
    "Pause percentiles are by nearest rank over the pauses of all good launches. MMU is the least "
    "share of any window of that length in which the program ran, averaged over the launches.";

static double mean_of(const Cell *cell, Metric metric)
{
    return sample_mean(&cell->metrics[metric]);
}

static void add_ratio(Table *table, Estimate ratio)
{
    table_number(table, "%.3f", ratio.value);
    table_text(table,
               isfinite(ratio.low + ratio.high) ? words("%.3f–%.3f", ratio.low, ratio.high) : "");
}

static const char *heap_name(const Result *result)
{
    return g_str_has_suffix(result->heap_label, "x")
               ? words("%s = %" PRId64 "m", result->heap_label, result->heap / MIB)
               : result->heap_label;
}

static void add_cell_row(Table *table, const Cell *cell)
{
    Estimate time = sample_estimate(&cell->metrics[METRIC_TIME]);
    double saving = cell_saving(cell);

    table_row(table, cell->detail);
    table_text(table, cell->first->heap ? heap_name(cell->first) : "default");
    table_text(table, cell->configuration);
    table_text(table, words("%u/%u", cell->metrics[METRIC_TIME].count, cell->launches));
    table_number(table, "%.3f", time.value / NANOS_PER_SECOND);
    table_number(table, "±%.3f", (time.high - time.value) / NANOS_PER_SECOND);
    add_ratio(table, cell->ratio);
    table_rounded(table, mean_of(cell, METRIC_PAUSED) / NANOS_PER_MILLI);
    table_rounded(table, histogram_percentile(cell->histogram, 99) / NANOS_PER_MILLI);
    table_number(table, "%.0f", mean_of(cell, METRIC_PEAK) / MIB);
    table_number(table, "%.1f%%", 100 * saving);
    table_text(table, describe_failures(cell->outcomes));
}

static void show_group(Page *page, const Analysis *analysis, const Group *group)
{
    g_autoptr(Table) table = table_new("heap|configuration|#good|#time s|#95%|#ratio|#95%|#paused "
                                       "ms|#p99 ms|#peak MiB|#saved|failed");

    page_heading(page, analysis->machines->len > 1
                           ? words("%s on %s", group->program, group->machine)
                           : group->program);
    for (EACH(const Result, found, group->min_heaps)) {
        const char *name = analysis_configuration_name(analysis, found);

        if (found->heap)
            page_paragraph(page, words("Smallest heap with %s: %s%s%s%s", name, found->heap_label,
                                       *found->detail ? " (below it: " : "", found->detail,
                                       *found->detail ? ")" : ""));
        else
            page_paragraph(page, words("No smallest heap with %s: %s", name, found->detail));
    }
    for (EACH(const Cell, cell, group->cells))
        add_cell_row(table, cell);
    page_table(page, table);
    for (EACH(const Cell, cell, group->cells))
        if (cell->detail)
            page_paragraph(page, words("Failed: %s, heap %s: %s", cell->configuration,
                                       cell->first->heap_label, cell->detail));
}

/* A mean over some of the programs would favour a configuration that fails on the hard ones. */
static Estimate overall_ratio(const Overall *overall)
{
    return ratios_estimate(overall->ratios.count == overall->programs ? &overall->ratios
                                                                      : &(Ratios){0});
}

static void show_overall(Page *page, const Analysis *analysis)
{
    g_autoptr(Table) table = table_new("machine|heap|configuration|against|#programs|#ratio|#95%");

    for (EACH(const Overall, overall, analysis->overall)) {
        if (overall->programs < 2)
            continue;
        table_row(table, overall->ratios.count < overall->programs);
        table_text(table, analysis->machines->len > 1 ? overall->machine : "");
        table_text(table, overall->heap);
        table_text(table, overall->configuration);
        table_text(table, overall->reference);
        table_text(table, words("%u/%u", overall->ratios.count, overall->programs));
        add_ratio(table, overall_ratio(overall));
    }
    if (!table_is_empty(table))
        page_heading(page, "Geometric mean of the time ratios");
    page_table(page, table);
}

static void show_subjects(Page *page, const char *headings, const GPtrArray *subjects)
{
    g_autoptr(Table) table = table_new(headings);

    for (EACH(const Subject, subject, subjects)) {
        g_auto(GStrv) parts = g_strsplit(subject->description, "\n", (int)table->columns->len - 1);
        guint count = g_strv_length(parts);

        table_row(table, false);
        table_text(table, subject->name);
        for (guint i = 0; i + 1 < table->columns->len; i++)
            table_text(table, i < count ? parts[i] : "");
    }
    page_table(page, table);
}

static void show_method(Page *page, const Analysis *analysis)
{
    page_heading(page, "Method");
    page_paragraph(page, method);
    show_subjects(page, "machine|description", analysis->machines);
    show_subjects(page, "program|arguments", analysis->programs);
    show_subjects(page, "configuration|command|version", analysis->configurations);
}

static void add_estimate(Table *table, Estimate estimate, double unit)
{
    table_datum(table, estimate.value / unit);
    table_datum(table, estimate.low / unit);
    table_datum(table, estimate.high / unit);
}

static void add_cell_data(Table *table, const Group *group, const Cell *cell)
{
    static const double percents[] = {50, 90, 99, 100}, windows[] = {1, 10, 100};

    table_row(table, false);
    table_text(table, group->machine);
    table_text(table, group->program);
    table_text(table, cell->configuration);
    table_text(table, cell->first->heap_label);
    table_datum(table, cell->first->heap ? (double)cell->first->heap : NAN);
    table_datum(table, cell->launches);
    table_datum(table, cell->metrics[METRIC_TIME].count);
    table_text(table, describe_failures(cell->outcomes));
    add_estimate(table, sample_estimate(&cell->metrics[METRIC_TIME]), NANOS_PER_SECOND);
    table_datum(table, sample_deviation(&cell->metrics[METRIC_TIME]) / NANOS_PER_SECOND);
    table_text(table, cell->reference ? cell->reference->configuration : "");
    add_estimate(table, cell->ratio, 1);
    for (Metric i = METRIC_WALL; i < METRIC_COUNT; i++)
        table_datum(table,
                    mean_of(cell, i) / (i == METRIC_WALL || i == METRIC_CPU || i == METRIC_PAUSED
                                            ? NANOS_PER_SECOND
                                            : 1));
    for (size_t i = 0; i < G_N_ELEMENTS(percents); i++)
        table_datum(table, histogram_percentile(cell->histogram, percents[i]) / NANOS_PER_MILLI);
    for (size_t i = 0; i < G_N_ELEMENTS(windows); i++)
        table_datum(table, utilisation_at(cell->utilisation, windows[i] * NANOS_PER_MILLI));
    table_text(table, cell->detail);
}

static void export_cells(Page *page, const Analysis *analysis)
{
    g_autoptr(Table) table = table_new(
        "machine|program|configuration|heap|#heap_bytes|#launches|#good|failures|#time_s|#time_low_"
        "s|"
        "#time_high_s|#time_sd_s|reference|#ratio|#ratio_low|#ratio_high|#wall_s|#cpu_s|#peak_rss|"
        "#paused_s|#pauses|#allocated|#bytes_removed|#bytes_on_stack|#locks_removed|#pause_p50_ms|"
        "#pause_p90_ms|#pause_p99_ms|#pause_max_ms|#mmu_1ms|#mmu_10ms|#mmu_100ms|detail");

    for (EACH(const Group, group, analysis->groups))
        for (EACH(const Cell, cell, group->cells))
            add_cell_data(table, group, cell);
    if (page->format == FORMAT_JSON || !table_is_empty(table))
        page_data(page, "cells", table);
}

static void export_min_heaps(Page *page, const Analysis *analysis)
{
    g_autoptr(Table) table = table_new("machine|program|configuration|#heap_bytes|detail");

    for (EACH(const Group, group, analysis->groups)) {
        for (EACH(const Result, found, group->min_heaps)) {
            table_row(table, false);
            table_text(table, group->machine);
            table_text(table, group->program);
            table_text(table, analysis_configuration_name(analysis, found));
            table_datum(table, found->heap ? (double)found->heap : NAN);
            table_text(table, found->detail);
        }
    }
    page_data(page, "min_heaps", table);
}

static void export_overall(Page *page, const Analysis *analysis)
{
    g_autoptr(Table) table = table_new(
        "machine|configuration|reference|heap|#programs|#compared|#ratio|#ratio_low|#ratio_high");

    for (EACH(const Overall, overall, analysis->overall)) {
        table_row(table, false);
        table_text(table, overall->machine);
        table_text(table, overall->configuration);
        table_text(table, overall->reference);
        table_text(table, overall->heap);
        table_datum(table, overall->programs);
        table_datum(table, overall->ratios.count);
        add_estimate(table, overall_ratio(overall), 1);
    }
    page_data(page, "geometric_means", table);
}

void report_study(Page *page, const Analysis *analysis, const char *heap)
{
    for (EACH(const Group, group, analysis->groups)) {
        show_group(page, analysis, group);
        if (page_has_charts(page))
            chart_group(page, group, heap);
    }
    show_overall(page, analysis);
    if (page->format == FORMAT_HTML)
        show_method(page, analysis);
    export_cells(page, analysis);
    export_min_heaps(page, analysis);
    export_overall(page, analysis);
}
