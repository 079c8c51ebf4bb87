#include "report.h"
#include "libtext/json.h"
#include "objects.h"

enum { SUMMARY_CLASSES = 20, SUMMARY_DOMINATORS = 10 };

/* Below each of the biggest dominators, the summary shows the objects with this share of the heap.
 */
enum { NOTABLE_PERCENT = 5, DEEPEST_SHOWN = 8, NOTABLE_CHILDREN = 3 };

void report_line(const Report *report, Style style, const char *format, ...)
{
    va_list arguments;

    if (style != STYLE_PLAIN)
        tool_add_style(report->tool, report->out, style);
    va_start(arguments, format);
    add_shown_list(report->out, format, arguments);
    va_end(arguments);
    if (style != STYLE_PLAIN)
        tool_add_style(report->tool, report->out, STYLE_PLAIN);
    text_add_char(report->out, '\n');
}

void report_json_row(const Report *report, const char *name, int64_t instances, int64_t shallow,
                     int64_t retained)
{
    Json json = {.out = report->out};

    json_open(&json, NULL, '{');
    json_string(&json, "class", name);
    json_int(&json, "instances", instances);
    json_int(&json, "shallow", shallow);
    json_int(&json, "retained", retained);
    json_close(&json, '}');
    text_add_char(report->out, '\n');
}

Phrase phrase_number(uint64_t number)
{
    Phrase phrase = number < 1000 ? (Phrase){""} : phrase_number(number / 1000);
    size_t used = strlen(phrase.text);

    g_snprintf(phrase.text + used, sizeof phrase.text - used, used ? ",%03u" : "%u",
               (unsigned)(number % 1000));
    return phrase;
}

Phrase phrase_count(uint64_t number, const char *noun)
{
    const char *plural = g_str_has_suffix(noun, "s") ? "es" : "s";
    Phrase phrase;

    g_snprintf(phrase.text, sizeof phrase.text, "%s %s%s", phrase_number(number).text, noun,
               number == 1 ? "" : plural);
    return phrase;
}

static int compare_rows(const void *first, const void *second)
{
    const ClassRow *a = first, *b = second;

    return larger_first(a->tally.retained, b->tally.retained)
               ?: larger_first(a->tally.shallow, b->tally.shallow) ?: strcmp(a->name, b->name);
}

GArray *class_rows(const Heap *heap, const Tree *dominators, Node node)
{
    g_autofree Tally *tallies = tally_classes(heap, dominators, node);
    GArray *rows = g_array_new(false, false, sizeof(ClassRow));

    for (uint32_t i = 0; i < heap->classes->len; i++)
        if (tallies[i].count)
            g_array_append_vals(rows, &(ClassRow){heap_class_at(heap, i)->name, tallies[i]}, 1);
    g_array_sort(rows, compare_rows);
    return rows;
}

static void add_histogram(const Report *report, const GArray *rows, uint32_t limit)
{
    report_line(report, STYLE_HEADING, "%11s %14s %14s  %s", "instances", "shallow", "retained",
                "class");
    for (uint32_t i = 0; i < rows_within(rows->len, limit); i++) {
        const ClassRow *row = &g_array_index(rows, ClassRow, i);

        report_line(report, STYLE_PLAIN, "%11" PRIu64 " %14" PRIu64 " %14" PRIu64 "  %s",
                    row->tally.count, row->tally.shallow, row->tally.retained, row->name);
    }
}

void report_histogram(const Report *report, uint32_t limit)
{
    g_autoptr(GArray) rows = class_rows(report->heap, report->dominators, report->heap->top);

    if (!report->json)
        add_histogram(report, rows, limit);
    for (uint32_t i = 0; report->json && i < rows_within(rows->len, limit); i++) {
        const ClassRow *row = &g_array_index(rows, ClassRow, i);

        report_json_row(report, row->name, (int64_t)row->tally.count, (int64_t)row->tally.shallow,
                        (int64_t)row->tally.retained);
    }
}

static void add_total(const Report *report, const char *name, uint64_t objects, uint64_t bytes)
{
    report_line(report, STYLE_PLAIN, "%-12s %s, %s", name, phrase_count(objects, "object").text,
                phrase_count(bytes, "byte").text);
}

static void add_totals(const Report *report, const GArray *rows)
{
    const Heap *heap = report->heap;
    const Layout *layout = &heap->layout;
    uint64_t objects = 0, bytes = 0, classes = 0;
    uint64_t reachable = report->dominators->count - 1;

    for (uint32_t i = 0; i < rows->len; i++) {
        objects += g_array_index(rows, ClassRow, i).tally.count;
        bytes += g_array_index(rows, ClassRow, i).tally.shallow;
    }
    for (uint32_t i = 0; i < heap->classes->len; i++) {
        Node node = heap_class_at(heap, i)->node;

        classes += node != NO_NODE;
        reachable -= node != NO_NODE && report->dominators->extent[node];
    }
    add_total(report, "Total", objects, bytes);
    add_total(report, "Reachable", reachable, report->dominators->bytes[heap->top]);
    add_total(report, "Unreachable", objects - reachable,
              bytes - report->dominators->bytes[heap->top]);
    report_line(report, STYLE_PLAIN, "%-12s %s", "Classes", phrase_number(classes).text);
    report_line(report, STYLE_PLAIN, "%-12s %s", "GC roots",
                phrase_number(heap->first_edge[heap->top + 1] - heap->first_edge[heap->top]).text);
    report_line(report, STYLE_PLAIN,
                "%-12s header=%u array-header=%u reference=%u alignment=%u (%s)", "Layout",
                layout->header, layout->array_header, layout->reference, layout->alignment,
                heap->layout_source);
}

static int compare_retained(const void *a, const void *b, void *dominators)
{
    const uint64_t *bytes = ((const Tree *)dominators)->bytes;
    Node first = *(const Node *)a, second = *(const Node *)b;

    return larger_first(bytes[first], bytes[second]) ?: larger_first(second, first);
}

/* At most `limit` children that retain at least `least` bytes, the biggest first. */
static GArray *biggest_children(const Tree *dominators, Node node, uint64_t least, uint32_t limit)
{
    GArray *best = g_array_new(false, false, sizeof(Node));

    FOR_CHILDREN(dominators, node, child) {
        if (dominators->bytes[child] >= least)
            g_array_append_val(best, child);
        if (limit && best->len > 2 * (uint64_t)limit) {
            g_array_sort_with_data(best, compare_retained, (void *)dominators);
            least = dominators->bytes[g_array_index(best, Node, limit - 1)] + 1;
            g_array_set_size(best, limit);
        }
    }
    g_array_sort_with_data(best, compare_retained, (void *)dominators);
    return g_array_set_size(best, rows_within(best->len, limit));
}

static void add_dominators(const Report *report, Node parent, uint32_t depth, uint32_t limit)
{
    const Heap *heap = report->heap;
    const uint64_t *retained = report->dominators->bytes;
    uint64_t least = depth ? retained[heap->top] * NOTABLE_PERCENT / 100 : 0;
    g_autoptr(GArray) children = biggest_children(report->dominators, parent, least + 1, limit);

    for (uint32_t i = 0; i < children->len; i++) {
        Node node = g_array_index(children, Node, i);
        g_autoptr(GString) name = g_string_new(NULL);

        object_describe(name, heap, node);
        report_line(report, STYLE_PLAIN, "%14" PRIu64 " %5.1f%%  %*s%s", retained[node],
                    percent(retained[node], retained[heap->top]), 2 * (int)depth, "", name->str);
        if (depth < DEEPEST_SHOWN && heap_kind_of(heap, node) != heap_kind_of(heap, parent))
            add_dominators(report, node, depth + 1, NOTABLE_CHILDREN);
    }
}

static void add_heading(const Report *report, const char *heading)
{
    text_add_char(report->out, '\n');
    report_line(report, STYLE_KEYWORD, "%s", heading);
}

void report_summary(const Report *report, uint32_t limit)
{
    g_autoptr(GArray) rows = class_rows(report->heap, report->dominators, report->heap->top);
    uint32_t shown = rows_within(rows->len, limit_or(limit, SUMMARY_CLASSES));

    add_totals(report, rows);
    add_heading(report, "Classes by retained size");
    add_histogram(report, rows, shown);
    if (shown < rows->len)
        report_line(report, STYLE_PLAIN, "%43s... and %s more; --histogram lists them all", "",
                    phrase_number(rows->len - shown).text);
    add_heading(report, "Biggest dominators");
    report_line(report, STYLE_HEADING, "%14s %6s  %s", "retained", "share", "object");
    add_dominators(report, report->heap->top, 0, limit_or(limit, SUMMARY_DOMINATORS));
    add_heading(report, "Likely leak");
    report_leak(report);
}
