/* Charts, which one run of gnuplot draws as SVG. gnuplot can run commands, and gives a meaning to
 * many characters, so it sees only stand-ins for names. */
#include "page.h"
#include "process.h"

enum { LONGEST_LABEL = 40, CHARACTER_WIDTH = 8, KEY_SAMPLE_WIDTH = 70, KEY_HEIGHT = 18 };

static const char common_settings[] = "set border 3 lc rgb '#333333'\n"
                                      "set tics nomirror out scale 0.6, 0.3\n"
                                      "set grid xtics ytics lt 1 lw 0.5 lc rgb '#e0e0e0'\n"
                                      "set key above Left reverse samplen 2.5\n"
                                      "set pointintervalbox 0.001\n"
                                      "set xtics offset 0, 0.4\n"
                                      "set bars 0.6\n";

/* Okabe and Ito's colours, which most colour-blind readers can tell apart. */
const char *series_colour(uint32_t series)
{
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#707070"};

    return words("lc rgb '%s'", colours[series % G_N_ELEMENTS(colours)]);
}

const char *series_style(uint32_t series)
{
    static const int points[] = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 15};
    static const char *const dashes[] = {"solid", "(6,3)", "(2,2)", "(8,2,2,2)"};

    return words("%s lw 1.6 pt %d ps 0.6 dt %s", series_colour(series),
                 points[series % G_N_ELEMENTS(points)], dashes[series % G_N_ELEMENTS(dashes)]);
}

Chart chart_new(Page *page, int width, int height, const char *x_label, const char *y_label)
{
    Chart chart = {page,
                   width,
                   height,
                   g_string_new(common_settings),
                   g_string_new(NULL),
                   .data = g_string_new(NULL)};

    chart_set(&chart, "xlabel '%s' offset 0, 0.8", x_label);
    chart_set(&chart, "ylabel '%s' offset 1, 0", y_label);
    return chart;
}

void chart_set(Chart *chart, const char *format, ...)
{
    va_list arguments;

    text_add(chart->settings, "set ");
    va_start(arguments, format);
    g_string_append_vprintf(chart->settings, format, arguments);
    va_end(arguments);
    text_add_char(chart->settings, '\n');
}

const char *chart_label(Chart *chart, const char *text)
{
    g_autoptr(GString) label = g_string_new(NULL);
    g_autoptr(GString) stand_in = g_string_new(NULL);

    text_add_escaped(label, cf_text(text), ESCAPE_TERMINAL);
    glong length = g_utf8_strlen(label->str, -1);
    if (length > LONGEST_LABEL) {
        const char *start = g_utf8_offset_to_pointer(label->str, LONGEST_LABEL / 2);
        const char *end = g_utf8_offset_to_pointer(label->str, length - LONGEST_LABEL / 2);
        g_string_assign(label, words("%.*s…%s", (int)(start - label->str), label->str, end));
    }
    g_string_printf(stand_in, "~%u~", chart->page->labels->len);
    while ((glong)stand_in->len < MIN(length, LONGEST_LABEL))
        text_add_char(stand_in, 'x');
    g_ptr_array_add(chart->page->labels, (void *)intern(label->str));
    return words("'%s'", stand_in->str);
}

void chart_plot(Chart *chart, const char *title, const char *style)
{
    const char *label = title ? chart_label(chart, title) : "''";

    text_add(chart->data, chart->plots->len ? "e\n" : "");
    list_add(chart->plots, ", ", "'-' ");
    g_string_append_printf(chart->plots, "%s title %s", style, label);
    chart->keys += title != NULL;
    chart->widest_key = MAX(chart->widest_key, (int)strlen(label));
}

void chart_row(Chart *chart, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(chart->data, "%.9g ", isfinite(values[i]) ? values[i] : NAN);
    text_add_char(chart->data, '\n');
}

static void add_to_page(const Chart *chart, const char *name, const char *caption)
{
    Page *page = chart->page;
    int columns = MAX((chart->width - KEY_SAMPLE_WIDTH) /
                          (chart->widest_key * CHARACTER_WIDTH + KEY_SAMPLE_WIDTH),
                      1);
    int height = chart->height + (chart->keys + columns - 1) / columns * KEY_HEIGHT;

    g_ptr_array_add(page->figures, (void *)name);
    g_string_append_printf(page->script,
                           "reset\nset terminal svg size %d,%d noenhanced font 'Helvetica,12' "
                           "background '#ffffff' name 'chart%u'\n%splot %s\n%se\nunset output\n",
                           chart->width, height, page->figures->len, chart->settings->str,
                           chart->plots->str, chart->data->str);
    if (page->format != FORMAT_HTML)
        return;
    g_string_append_printf(
        page->body, "<figure%s style=\"width: %dpx\">" CHART_PLACE "<figcaption><b>Figure %u.</b> ",
        chart->width > CHART_WIDTH ? " class=\"wide\"" : "", chart->width, page->figures->len);
    add_markup(page->body, cf_text(caption));
    text_add(page->body, "</figcaption></figure>\n");
}

void chart_end(Chart *chart, const char *name, const char *caption)
{
    if (chart->plots->len)
        add_to_page(chart, name, caption);
    g_string_free(chart->settings, TRUE);
    g_string_free(chart->plots, TRUE);
    g_string_free(chart->data, TRUE);
}

/* Puts a name for its stand-in, keeps pictures sharp, and drops what a browser would show as a
 * tooltip. */
static gboolean edit_drawing(const GMatchInfo *match, GString *out, void *data)
{
    const GPtrArray *labels = data;
    g_autofree char *found = g_match_info_fetch(match, 0);
    guint64 index = g_ascii_strtoull(found + 1, NULL, 10);

    if (*found == '~' && index < labels->len)
        add_markup(out, cf_text(labels->pdata[index]));
    else if (g_str_equal(found, "<image "))
        text_add(out, "<image style='image-rendering: pixelated' ");
    return FALSE;
}

GStrv charts_draw(const Page *page, GError **error)
{
    g_autoptr(GStrvBuilder) drawings = g_strv_builder_new();

    if (!page->figures->len)
        return g_strv_builder_end(drawings);
    g_autofree char *all =
        process_ask((char *[]){"gnuplot", "--default-settings", "/dev/stdin", NULL},
                    page->script->str, CHILD_OUTPUT, error);
    if (!all) {
        g_prefix_error(error, "charts need gnuplot: ");
        return NULL;
    }
    g_autoptr(GRegex) edits = g_regex_new("~[0-9]+~x*|<(title|desc)>[^<]*</\\1>|<image ",
                                          G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    const char *end = all;
    for (guint i = 0; i < page->figures->len; i++) {
        const char *start = strstr(end, "<svg");

        end = start ? strstr(start, "</svg>") : NULL;
        if (!end) {
            fail(error, "gnuplot drew %u of %u charts", i, page->figures->len);
            return NULL;
        }
        g_autofree char *drawing = g_regex_replace_eval(
            edits, start, end + strlen("</svg>") - start, 0, 0, edit_drawing, page->labels, NULL);
        g_strv_builder_add(drawings, drawing);
    }
    return g_strv_builder_end(drawings);
}
