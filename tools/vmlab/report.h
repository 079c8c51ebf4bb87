/* What goes on a page: a study's results, or one run's events. */
#pragma once
#include "analysis.h"
#include "page.h"
#include "timeline.h"

/* `heap` labels the heap that the charts of pauses and allocation are for; NULL lets vmlab choose.
 */
void report_study(Page *page, const Analysis *analysis, const char *heap);
void report_run(Page *page, const Timeline *timeline);

/* study_charts.c */
void chart_group(Page *page, const Group *group, const char *heap);

/* run_charts.c */
void chart_spaces(Page *page, const Timeline *timeline);
void chart_pauses(Page *page, const Timeline *timeline);
void chart_code(Page *page, const Timeline *timeline);

/* pause_charts.c */

/* One line in the charts of pauses. */
typedef struct {
    const char *name; /* may be NULL */
    uint32_t series;
    const GArray *histogram, *utilisation;
} PauseCurves;

/* Draws the percentiles and the minimum mutator utilisation. `subject` opens the captions. */
void chart_pause_curves(Page *page, const GArray *curves, const char *stem, const char *subject);
