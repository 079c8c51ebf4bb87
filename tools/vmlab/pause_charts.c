/* Pause percentiles and minimum mutator utilisation, for a study or for one run. */
#include "pauses.h"
#include "report.h"

enum { STEPS_IN_A_DECADE = 16, MOST_NINES = 6 };

static const char *line_style(const PauseCurves *curve)
{
    return words("with linespoints %s pi %d", series_style(curve->series), 4);
}

/* x is the number of nines in the percentile, which spreads out the tail. Gives the last x. */
static double plot_percentiles(Chart *chart, const PauseCurves *curve)
{
    double end = MIN(log10(MAX(histogram_count(curve->histogram), 2)), MOST_NINES);
    double steps = ceil(end * STEPS_IN_A_DECADE);

    chart_plot(chart, curve->name, line_style(curve));
    for (int i = 0; i <= steps; i++) {
        double nines = end * i / steps, percent = i == steps ? 100 : 100 - 100 * pow(10, -nines);

        CHART_ROW(chart, nines,
                  MAX(histogram_percentile(curve->histogram, percent), 1) / NANOS_PER_MILLI);
    }
    return end;
}

static void chart_percentiles(Page *page, const GArray *curves, const char *stem,
                              const char *subject)
{
    Chart chart = chart_new(page, CHART_WIDTH, CHART_HEIGHT, "percentile", "pause (ms)");
    double end = 1;

    for (size_t i = 0; i < curves->len; i++) {
        const PauseCurves *curve = &g_array_index(curves, PauseCurves, i);

        if (curve->histogram->len)
            end = fmax(end, plot_percentiles(&chart, curve));
    }
    chart_set(&chart, "logscale y");
    chart_set(&chart, "xrange [0:%g]", end * 1.02);
    chart_set(&chart, "xtics ('0' 0, '50' log10(2), '90' 1, '99' 2, '99.9' 3, '99.99' 4, '99.999' "
                      "5, '99.9999' 6)");
    chart_end(&chart, words("%s-pauses", stem),
              words("%s: pause percentiles. Each line ends at the longest pause; without pauses "
                    "there is none.",
                    subject));
}

static void chart_utilisation(Page *page, const GArray *curves, const char *stem,
                              const char *subject)
{
    Chart chart =
        chart_new(page, CHART_WIDTH, CHART_HEIGHT, "window (ms)", "minimum mutator utilisation");

    for (size_t i = 0; i < curves->len; i++) {
        const PauseCurves *curve = &g_array_index(curves, PauseCurves, i);

        if (curve->utilisation->len)
            chart_plot(&chart, curve->name, line_style(curve));
        for (size_t p = 0; p < curve->utilisation->len; p++)
            CHART_ROW(&chart, MAX(point_at(curve->utilisation, p)->x, 1) / NANOS_PER_MILLI,
                      point_at(curve->utilisation, p)->y);
    }
    chart_set(&chart, "logscale x");
    chart_set(&chart, "autoscale xfix");
    chart_set(&chart, "yrange [0:1.02]");
    chart_end(&chart, words("%s-mmu", stem),
              words("%s: the least share of any window in which the program ran.", subject));
}

void chart_pause_curves(Page *page, const GArray *curves, const char *stem, const char *subject)
{
    for (size_t i = 0; i < curves->len; i++) {
        if (g_array_index(curves, PauseCurves, i).histogram->len) {
            chart_percentiles(page, curves, stem, subject);
            chart_utilisation(page, curves, stem, subject);
            return;
        }
    }
}
