/* Pictures. Each box is a table in Graphviz's HTML-like labels. */
#include "common/graphviz.h"
#include "drawing.h"
#include <math.h>

#define INK "#37474f"
#define FAINT "#78909c"
#define ROOT_COLOUR "#1565c0"

enum { LONGEST_LINE = 60 };

static bool begin(Drawing *drawing)
{
    g_autoptr(GString) settings =
        g_string_new("  graph [nodesep=0.25, ranksep=0.45, pad=0.2, fontname=\"sans-serif\", "
                     "labelloc=t, labeljust=l];\n"
                     "  node [shape=plain, fontname=\"sans-serif\", fontcolor=\"#212121\"];\n"
                     "  edge [fontname=\"sans-serif\", color=\"" INK "\", fontcolor=\"" INK
                     "\", arrowsize=0.7];\n"
                     "  label=\"");

    graph_add_label(settings, cf_text(drawing->caption));
    text_add(settings, drawing->runs_down ? "\";\n" : "\";\n  rankdir=LR;\n");
    return graph_begin(drawing->tool, drawing->format->name, settings->str, &drawing->renderer);
}

/* Appends `text` so that it shows as itself. Graphviz rejects an element with no text. */
static void add_text(GString *out, const char *text)
{
    g_autoptr(GString) shown = g_string_new(NULL);

    text_add_escaped(shown, cf_text(*text ? text : " "), ESCAPE_TERMINAL);
    if (g_utf8_strlen(shown->str, -1) > LONGEST_LINE) {
        g_string_truncate(
            shown, (size_t)(g_utf8_offset_to_pointer(shown->str, LONGEST_LINE) - shown->str));
        text_add(shown, "...");
    }
    /* Even here, \N and its like stand for names. */
    g_string_replace(shown, "\\", "\\\\", 0);
    add_markup(out, text_of(shown));
}

/* A row that fills the width of the box. */
static void add_line(GString *out, const char *cell, const char *font, const char *text)
{
    g_string_append_printf(out, "<tr><td colspan=\"2\" %s><font %s>", cell, font);
    add_text(out, text);
    text_add(out, "</font></td></tr>");
}

static void add_small_line(GString *out, const char *text)
{
    add_line(out, "", "point-size=\"9\" color=\"" INK "\"", text);
}

static void add_title(GString *out, const Box *box, const char *cell)
{
    const char *dot = strrchr(box->type, '.');
    g_autoptr(GString) title = g_string_new(NULL);

    if (box->kind == BOX_GROUP)
        g_string_printf(title, "%s × ", phrase_number(box->tally.count).text);
    if (box->kind == BOX_STATICS && dot)
        text_add(title, "class ");
    text_add(title, dot ? dot + 1 : box->type);
    g_string_append_printf(out, "<tr><td colspan=\"2\" port=\"head\" %s><b>", cell);
    add_text(out, title->str);
    text_add(out, "</b></td></tr>");
}

static void add_sizes(const Drawing *drawing, const Box *box)
{
    const Tally *tally = &box->tally;
    g_autoptr(GString) line = g_string_new(NULL);

    if (box->kind == BOX_REST || (box->kind == BOX_CLASS && tally->count)) {
        g_string_printf(line, "%s, %s", phrase_count(tally->count, "object").text,
                        phrase_size(tally->shallow).text);
        add_small_line(drawing->out, line->str);
    }
    if (box->kind == BOX_REST)
        return;
    g_string_printf(line, "retains %s (%.1f%%)", phrase_size(tally->retained).text,
                    percent(tally->retained, drawing->dominators->bytes[drawing->heap->top]));
    add_small_line(drawing->out, line->str);
}

static void add_row(GString *out, const Row *row)
{
    text_add(out, "<tr><td align=\"right\" border=\"1\" sides=\"tr\">");
    add_text(out, row->name);
    text_add(out, "</td><td border=\"1\" sides=\"t\" width=\"28\"");
    if (row->port != NO_PORT) {
        g_string_append_printf(out, " port=\"p%u\">●", row->port);
    } else {
        text_add_char(out, '>');
        add_text(out, row->value);
    }
    text_add(out, "</td></tr>");
}

/* From white to orange, as the box retains more of the heap. */
static Phrase fill_of(const Drawing *drawing, const Box *box)
{
    double share =
        percent(box->tally.retained, drawing->dominators->bytes[drawing->heap->top]) / 100;
    double heat = drawing->shows_sizes ? sqrt(share) : 0;
    Phrase fill;

    g_snprintf(fill.text, sizeof fill.text, "#ff%02x%02x", (unsigned)(255 - 85 * heat),
               (unsigned)(255 - 165 * heat));
    return box->kind == BOX_STRING && !drawing->shows_sizes ? (Phrase){"#e8f5e9"} : fill;
}

/* Breaks the description of a root before the thread's name. */
static void add_root(GString *out, const char *prefix, const char *root)
{
    g_autofree char *whole = g_strconcat(prefix, root, NULL);
    g_auto(GStrv) lines = g_strsplit(whole, ", ", 2);

    for (char **line = lines; *line; line++)
        add_line(out, "bgcolor=\"" ROOT_COLOUR "\"", "point-size=\"9\" color=\"white\"", *line);
}

static void add_contents(const Drawing *drawing, const Box *box)
{
    GString *out = drawing->out;
    bool is_bare_string = box->kind == BOX_STRING && box->text && !drawing->shows_sizes;

    if (box->root)
        add_root(out, "GC root: ", box->root);
    if (!is_bare_string)
        add_title(out, box,
                  drawing->shows_sizes       ? ""
                  : box->kind == BOX_STATICS ? "bgcolor=\"#bbdefb\""
                                             : "bgcolor=\"#ffecb3\"");
    if (box->text) {
        g_autofree char *quoted = g_strdup_printf("\"%s\"", box->text);

        add_line(out, is_bare_string ? "port=\"head\"" : "", "color=\"#1b5e20\"", quoted);
    }
    if (drawing->shows_sizes)
        add_sizes(drawing, box);
    for (uint32_t i = 0; box->notes && i < box->notes->len; i++)
        add_small_line(out, box->notes->pdata[i]);
    for (uint32_t i = 0; box->rows && i < box->rows->len; i++)
        add_row(out, &g_array_index(box->rows, Row, i));
}

static void add_box(Drawing *drawing, const Box *box)
{
    GString *out = drawing->out;

    g_string_append_printf(out, "  \"%s\" [tooltip=\"", box->id.text);
    graph_add_label(out, cf_text(box->type));
    g_string_append_printf(out,
                           " %s\", label=<<table border=\"%d\" cellborder=\"0\" cellspacing=\"0\" "
                           "cellpadding=\"4\" color=\"%s\" bgcolor=\"%s\"%s>",
                           box->id.text, box->kind == BOX_GROUP ? 2 : 1,
                           box->kind == BOX_REST ? FAINT : INK, fill_of(drawing, box).text,
                           box->kind == BOX_REST ? " style=\"dashed\"" : "");
    if (box->kind == BOX_ROOTS)
        add_root(out, "", box->type);
    else
        add_contents(drawing, box);
    text_add(out, "</table>>];\n");
}

static void add_arrow_label(GString *out, const Arrow *arrow)
{
    g_auto(GStrv) names = g_strsplit(arrow->label, ", ", -1);

    text_add(out, "label=\" ");
    for (char **name = names; *name; name++) {
        text_add(out, name == names ? "" : "\\n");
        graph_add_label(out, cf_text(*name));
    }
    if (arrow->count > 1)
        g_string_append_printf(out, "\\n× %s", phrase_number(arrow->count).text);
    g_string_append_printf(out, " \", penwidth=%.1f", 1 + log10((double)arrow->count) / 3);
}

static void add_arrow(Drawing *drawing, const Arrow *arrow)
{
    GString *out = drawing->out;

    if (arrow->port != NO_PORT) {
        g_string_append_printf(out, "  \"%s\":p%u:e -> \"%s\":head [penwidth=1", arrow->from.text,
                               arrow->port, arrow->to.text);
    } else {
        g_string_append_printf(out, "  \"%s\" -> \"%s\" [", arrow->from.text, arrow->to.text);
        add_arrow_label(out, arrow);
    }
    if (arrow->kind == ARROW_WEAK)
        text_add(out, ", style=dashed");

    if (arrow->is_aside)
        text_add(out, ", weight=0, color=\"#b0bec5\", fontcolor=\"" FAINT "\"");
    text_add(out, "];\n");
}

static void end(Drawing *drawing)
{
    graph_end(drawing->tool, drawing->renderer);
}

const Format format_dot = {"dot", true, begin, add_box, add_arrow, end};
const Format format_svg = {"svg", true, begin, add_box, add_arrow, end};
const Format format_png = {"png", true, begin, add_box, add_arrow, end};
