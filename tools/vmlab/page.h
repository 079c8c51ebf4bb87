/* A report in the making. Each format takes the parts that suit it. */
#pragma once
#include "table.h"

typedef enum { FORMAT_TEXT, FORMAT_HTML, FORMAT_CSV, FORMAT_JSON, FORMAT_COUNT } Format;

typedef struct {
    const Tool *tool;
    Format format;
    const char *figure_folder; /* NULL unless each chart is wanted as a file too */
    GString *body, *script;
    Json json;
    GPtrArray *labels;  /* the texts in the charts */
    GPtrArray *figures; /* the stem of each chart's file */
} Page;

Page page_new(const Tool *tool, Format format, const char *figure_folder);
void page_clear(Page *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

/* For people: text and HTML. An empty table shows nothing. */
void page_heading(Page *page, const char *text);
void page_paragraph(Page *page, const char *text);
void page_table(Page *page, const Table *table);

/* For programs. JSON has every such table, and CSV the first. */
void page_data(Page *page, const char *key, const Table *table);

bool page_has_charts(const Page *page);
/* Draws the charts, and leaves the whole report in `body`. */
bool page_finish(Page *page, const char *title, GError **error);

/* chart.c */

enum { CHART_WIDTH = 520, WIDE_CHART_WIDTH = 1060, CHART_HEIGHT = 290 };

/* Commands for gnuplot. No text of the user's goes into them, except through chart_label. */
typedef struct {
    Page *page;
    int width, height;
    GString *settings, *plots, *data;
    int keys, widest_key; /* in its legend; in characters */
} Chart;

Chart chart_new(Page *page, int width, int height, const char *x_label, const char *y_label);
G_GNUC_PRINTF(2, 3) void chart_set(Chart *chart, const char *format, ...);
/* A quoted stand-in as wide as `text`, which takes its place once gnuplot has drawn it. */
const char *chart_label(Chart *chart, const char *text);
/* Starts a plot in `style`. A NULL `title` keeps it out of the legend. */
void chart_plot(Chart *chart, const char *title, const char *style);
void chart_row(Chart *chart, const double *values, size_t count);
#define CHART_ROW(chart, ...)                       \
    chart_row(chart, (const double[]){__VA_ARGS__}, \
              sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
/* Puts it on the page, unless it has no plot, and frees it. */
void chart_end(Chart *chart, const char *name, const char *caption);

/* A colour, and with it a point and a dash that tell series apart in grey. */
const char *series_colour(uint32_t series);
const char *series_style(uint32_t series);

/* Where a chart goes in the body. Escaped text never holds this character. */
#define CHART_PLACE "\001"
/* An SVG element for each chart; NULL after an error. */
GStrv charts_draw(const Page *page, GError **error);
