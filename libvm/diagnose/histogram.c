#include "diagnose/histogram.h"
#include "diagnose/census.h"
#include "jdk/thread_dump.h"
#include "runtime/loaders.h"

typedef struct {
    const VmClass *cls;
    uint64_t count, bytes;
} Row;

typedef struct {
    GHashTable *rows;
    Row *last;
} Tally;

static void count_object(VmObject *object, void *context)
{
    Tally *tally = context;
    VmClass *cls = vm_class_of(object);

    if (!tally->last || tally->last->cls != cls)
        tally->last = g_hash_table_lookup(tally->rows, cls);
    if (!tally->last) {
        tally->last = g_memdup2(&(Row){.cls = cls}, sizeof(Row));
        g_hash_table_insert(tally->rows, cls, tally->last);
    }
    tally->last->count++;
    tally->last->bytes += vm_object_size(object, cls);
}

static int compare_rows(const void *first, const void *second)
{
    const Row *a = first, *b = second;

    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? 1 : -1;
    return strcmp(a->cls->lk.name->text, b->cls->lk.name->text);
}

static void write_rows(VmLines out, const GList *rows)
{
    Row total = {0};

    vm_write_line(out, " num     #instances         #bytes  class name");
    vm_write_line(out, "----------------------------------------------");
    for (uint32_t rank = 1; rows; rows = rows->next, rank++) {
        const Row *row = rows->data;
        g_autofree char *name = vm_class_name(row->cls);
        vm_write_line(out, "%4u: %13lu %14lu  %s", rank, row->count, row->bytes, name);
        total.count += row->count;
        total.bytes += row->bytes;
    }
    vm_write_line(out, "Total %13lu %14lu", total.count, total.bytes);
}

void vm_describe_histogram(VmThread *thread, GString *out)
{
    g_autoptr(GHashTable) rows = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    vm_stop_world(thread);
    g_autoptr(VmCensus) census = vm_census_take();
    vm_census_each(census, count_object, &(Tally){rows, NULL});
    vm_resume_world();
    /* No class is unloaded before this thread reaches a safepoint. */
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(rows), compare_rows);
    write_rows((VmLines){.text = out}, sorted);
}
