/* How the classes of two dumps differ. Ids are addresses, which collections change, so objects
 * cannot be matched, and classes are matched by name. */
#include "report.h"

typedef struct {
    char *name;
    int64_t count, shallow, retained; /* the later less the earlier */
    uint64_t final_count;
} Change;

static void change_free(void *change)
{
    g_free(((Change *)change)->name);
    g_free(change);
}

Comparison *comparison_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, change_free);
}

/* The name of a hidden class ends in an address, which differs from run to run. */
static char *lasting_name(const char *name)
{
    const char *address = g_strrstr(name, "+0x") ?: g_strrstr(name, ".0x");

    return address
               ? g_strdup_printf("%.*s%s", (int)(address - name), name, strchr(address, '[') ?: "")
               : g_strdup(name);
}

static Change *change_of(Comparison *comparison, const char *class_name)
{
    g_autofree char *name = lasting_name(class_name);
    Change *change = g_hash_table_lookup(comparison, name);

    if (!change) {
        change = g_new0(Change, 1);
        change->name = g_steal_pointer(&name);
        g_hash_table_insert(comparison, change->name, change);
    }
    return change;
}

void comparison_add(Comparison *comparison, const Heap *heap, const Tree *dominators, bool is_later)
{
    g_autoptr(GArray) rows = class_rows(heap, dominators, heap->top);
    int64_t sign = is_later ? 1 : -1;

    for (uint32_t i = 0; i < rows->len; i++) {
        const ClassRow *row = &g_array_index(rows, ClassRow, i);
        Change *change = change_of(comparison, row->name);

        change->count += sign * (int64_t)row->tally.count;
        change->shallow += sign * (int64_t)row->tally.shallow;
        change->retained += sign * (int64_t)row->tally.retained;
        change->final_count += is_later ? row->tally.count : 0;
    }
}

/* What grew most comes first, and what shrank most last. */
static int compare_changes(const void *first, const void *second)
{
    const Change *a = first, *b = second;

    if (a->shallow != b->shallow)
        return a->shallow > b->shallow ? -1 : 1;
    return a->retained == b->retained  ? strcmp(a->name, b->name)
           : a->retained > b->retained ? -1
                                       : 1;
}

static void add_change(const Report *report, const Change *change)
{
    Style style = change->shallow > 0   ? STYLE_ADDED
                  : change->shallow < 0 ? STYLE_REMOVED
                                        : STYLE_PLAIN;

    if (report->json)
        report_json_row(report, change->name, change->count, change->shallow, change->retained);
    else
        report_line(report, style, "%+11" PRId64 " %+14" PRId64 " %+14" PRId64 " %11" PRIu64 "  %s",
                    change->count, change->shallow, change->retained, change->final_count,
                    change->name);
}

void report_comparison(const Report *report, Comparison *comparison, uint32_t limit)
{
    g_autoptr(GList) changes = g_list_sort(g_hash_table_get_values(comparison), compare_changes);
    Change total = {0};
    uint32_t rows = 0;

    if (!report->json)
        report_line(report, STYLE_HEADING, "%11s %14s %14s %11s  %s", "instances", "shallow",
                    "retained", "now", "class");
    for (const GList *link = changes; link; link = link->next) {
        const Change *change = link->data;

        total.count += change->count;
        total.shallow += change->shallow;
        total.final_count += change->final_count;
        if ((change->count || change->shallow || change->retained) && (!limit || rows++ < limit))
            add_change(report, change);
    }
    if (!report->json)
        report_line(report, STYLE_HEADING,
                    "%+11" PRId64 " %+14" PRId64 " %14s %11" PRIu64 "  (total)", total.count,
                    total.shallow, "-", total.final_count);
}
