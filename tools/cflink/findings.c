#include "findings.h"

struct Findings {
    GHashTable *by_cause; /* Failure to Finding */
};

/* The program interns each cause. */
static guint hash_failure(const void *failure)
{
    return g_direct_hash(((const Failure *)failure)->cause);
}

static gboolean same_cause(const void *a, const void *b)
{
    const Failure *first = a, *second = b;

    return first->cause == second->cause && g_str_equal(first->error, second->error);
}

static void finding_free(void *data)
{
    Finding *finding = data;

    g_array_unref(finding->occurrences);
    g_free(finding);
}

Findings *findings_new(void)
{
    Findings *findings = g_new(Findings, 1);

    findings->by_cause = g_hash_table_new_full(hash_failure, same_cause, NULL, finding_free);
    return findings;
}

void findings_free(Findings *findings)
{
    g_hash_table_unref(findings->by_cause);
    g_free(findings);
}

bool findings_have(const Findings *findings, const Failure *failure)
{
    return g_hash_table_contains(findings->by_cause, failure);
}

void findings_add(Findings *findings, const Failure *failure, Place place)
{
    Finding *finding = g_hash_table_lookup(findings->by_cause, failure);
    const CfCode *code = place.method ? place.method->file->code : NULL;
    const Occurrence occurrence = {place, code ? cf_code_line(code, place.bci) : -1,
                                   failure->message};

    if (!finding) {
        finding = g_new(Finding, 1);
        *finding = (Finding){failure, g_array_new(false, false, sizeof(Occurrence))};
        g_hash_table_insert(findings->by_cause, (void *)failure, finding);
    }
    g_array_append_val(finding->occurrences, occurrence);
}

static int compare_findings(const void *a, const void *b)
{
    const Failure *first = (*(Finding *const *)a)->failure,
                  *second = (*(Finding *const *)b)->failure;
    int order = strcmp(first->error, second->error);

    return order ? order : strcmp(first->cause, second->cause);
}

static ptrdiff_t method_number(const Place *place)
{
    return place->method ? place->method->file - place->cls->lk.file->methods : -1;
}

static int compare_occurrences(const void *a, const void *b)
{
    const Occurrence *first = a, *second = b;

    if (first->place.cls != second->place.cls)
        return strcmp(first->place.cls->lk.name->text, second->place.cls->lk.name->text);
    if (first->line != second->line)
        return first->line - second->line;
    return (int)(method_number(&first->place) - method_number(&second->place));
}

static void sort_and_merge(GArray *occurrences)
{
    Occurrence *items = (Occurrence *)occurrences->data;
    guint kept = 0;

    g_array_sort(occurrences, compare_occurrences);
    for (guint i = 0; i < occurrences->len; i++)
        if (!kept || compare_occurrences(&items[kept - 1], &items[i]) != 0)
            items[kept++] = items[i];
    g_array_set_size(occurrences, kept);
}

GPtrArray *findings_sorted(Findings *findings)
{
    GPtrArray *sorted = g_ptr_array_new();
    GHashTableIter iterator;
    void *finding;

    for (g_hash_table_iter_init(&iterator, findings->by_cause);
         g_hash_table_iter_next(&iterator, NULL, &finding);) {
        sort_and_merge(((Finding *)finding)->occurrences);
        g_ptr_array_add(sorted, finding);
    }
    g_ptr_array_sort(sorted, compare_findings);
    return sorted;
}
