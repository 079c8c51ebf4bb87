#include "observe/collections.h"
#include "jdk/boot.h"
#include "observe/events.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/options.h"
#include "runtime/threads.h"

static VmTally tallies[VM_TALLY_ALL + 1];

typedef struct {
    const char *name;
    int64_t count, pause_nanos;
} Kind;

/* Kept only for --stats. The lock is for an exit in the middle of a collection. */
static struct {
    GMutex lock;
    GArray *kinds, *pauses;
    int64_t copied, promoted, safepoint_nanos;
} totals;

const VmTally *vm_tally(VmTallyKind kind)
{
    return &tallies[kind];
}

const char *vm_cause_name(VmGcCause cause)
{
    static const char *const names[] = {
        [VM_GC_ALLOCATION] = "allocation", [VM_GC_LAST_RESORT] = "last resort",
        [VM_GC_EXPLICIT] = "System.gc()",  [VM_GC_METADATA] = "metadata",
        [VM_GC_STRESS] = "stress",         [VM_GC_CONCURRENT] = "concurrent cycle",
    };

    return names[cause];
}

static int64_t pause_of(const VmCollectionRecord *record)
{
    return record->safepoint_nanos + record->after.nanos - record->before.nanos;
}

static void add_spaces(Json *json, const VmSurvey *before, const VmSurvey *after)
{
    json_open(json, "spaces", '[');
    for (size_t i = 0; i < after->count; i++) {
        json_open(json, NULL, '{');
        json_string(json, "name", after->spaces[i].name);
        json_int(json, "used_before", (int64_t)before->spaces[i].used);
        json_int(json, "used_after", (int64_t)after->spaces[i].used);
        json_int(json, "committed_before", (int64_t)before->spaces[i].committed);
        json_int(json, "committed_after", (int64_t)after->spaces[i].committed);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void report(const VmCollectionRecord *record, uint64_t number)
{
    VmLogEvent event = vm_log_begin(VM_LOG_GC, "collection");
    VmSpace before = vm_heap_total(&record->before), after = vm_heap_total(&record->after);

    json_int(&event.json, "number", (int64_t)number);
    json_string(&event.json, "kind", record->done.kind);
    json_string(&event.json, "cause", vm_cause_name(record->cause));
    json_int(&event.json, "pause_ns", pause_of(record));
    json_int(&event.json, "time_to_safepoint_ns", record->safepoint_nanos);
    json_bool(&event.json, "extends_pause", record->extends_pause);
    json_int(&event.json, "allocated", (int64_t)vm_allocated_bytes());
    json_int(&event.json, "copied", (int64_t)record->done.copied);
    json_int(&event.json, "promoted", (int64_t)record->done.promoted);
    add_spaces(&event.json, &record->before, &record->after);
    vm_log_end(&event, "#%" G_GUINT64_FORMAT " %s (%s): %zuK -> %zuK of %zuK, %.3f ms", number,
               record->done.kind, vm_cause_name(record->cause), before.used >> 10, after.used >> 10,
               after.committed >> 10, vm_millis(pause_of(record)));
}

void vm_report_phase(const char *name, int64_t nanos)
{
    if (!vm_log_enabled[VM_LOG_GC])
        return;
    VmLogEvent event = vm_log_begin(VM_LOG_GC, "phase");
    json_string(&event.json, "name", name);
    json_int(&event.json, "duration_ns", nanos);
    vm_log_end(&event, "concurrent %s: %.3f ms", name, vm_millis(nanos));
}

void vm_report_exit(void)
{
    if (!vm_log_enabled[VM_LOG_HEAP])
        return;
    VmSurvey survey = vm_survey();
    VmSpace heap = vm_heap_total(&survey);
    VmLogEvent event = vm_log_begin(VM_LOG_HEAP, "exit");
    json_open(&event.json, "spaces", '[');
    for (size_t i = 0; i < survey.count; i++) {
        json_open(&event.json, NULL, '{');
        json_string(&event.json, "name", survey.spaces[i].name);
        json_int(&event.json, "used", (int64_t)survey.spaces[i].used);
        json_int(&event.json, "committed", (int64_t)survey.spaces[i].committed);
        json_close(&event.json, '}');
    }
    json_close(&event.json, ']');
    vm_log_end(&event, "at exit: %zuK of %zuK", heap.used >> 10, heap.committed >> 10);
}

static GMutexLocker *lock_totals(void)
{
    GMutexLocker *locked = g_mutex_locker_new(&totals.lock);

    if (!totals.kinds) {
        totals.kinds = g_array_new(FALSE, FALSE, sizeof(Kind));
        totals.pauses = g_array_new(FALSE, TRUE, sizeof(int64_t));
    }
    return locked;
}

static Kind *kind_named(const char *name)
{
    guint i = 0;

    while (i < totals.kinds->len && !g_str_equal(g_array_index(totals.kinds, Kind, i).name, name))
        i++;
    if (i == totals.kinds->len)
        g_array_append_vals(totals.kinds, &(Kind){.name = name}, 1);
    return &g_array_index(totals.kinds, Kind, i);
}

static void add_to_totals(const VmCollectionRecord *record)
{
    g_autoptr(GMutexLocker) locked = lock_totals();
    Kind *kind = kind_named(record->done.kind);

    kind->count++;
    kind->pause_nanos += pause_of(record);
    totals.copied += (int64_t)record->done.copied;
    totals.promoted += (int64_t)record->done.promoted;
    totals.safepoint_nanos += record->safepoint_nanos;
    g_array_set_size(totals.pauses, totals.pauses->len + !record->extends_pause);
    g_array_index(totals.pauses, int64_t, totals.pauses->len - 1) += pause_of(record);
}

static void add_to_tally(VmTally *tally, const VmCollectionRecord *record)
{
    *tally = (VmTally){tally->count + 1, tally->pause_nanos + pause_of(record), *record};
}

void vm_record_collection(const VmCollectionRecord *record)
{
    bool is_full = g_str_equal(record->done.kind, "full");

    if (vm_log_enabled[VM_LOG_GC])
        report(record, tallies[VM_TALLY_ALL].count);
    if (vm_options.stats_path)
        add_to_totals(record);
    add_to_tally(&tallies[is_full ? VM_TALLY_FULL : VM_TALLY_OTHERS], record);
    add_to_tally(&tallies[VM_TALLY_ALL], record);
}

static int compare_nanos(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;

    return (first > second) - (first < second);
}

/* By nearest rank, so it is a pause that happened. */
static int64_t percentile(const GArray *sorted, size_t percent)
{
    return sorted->len ? g_array_index(sorted, int64_t, (sorted->len * percent + 99) / 100 - 1) : 0;
}

static void summarize_pauses(Json *object)
{
    g_autoptr(GArray) sorted = g_array_copy(totals.pauses);
    int64_t sum = 0;

    g_array_sort(sorted, compare_nanos);
    for (guint i = 0; i < sorted->len; i++)
        sum += g_array_index(sorted, int64_t, i);
    json_open(object, "pauses", '{');
    json_int(object, "count", sorted->len);
    json_int(object, "total_ns", sum);
    json_int(object, "p50_ns", percentile(sorted, 50));
    json_int(object, "p99_ns", percentile(sorted, 99));
    json_int(object, "max_ns", percentile(sorted, 100));
    json_int(object, "time_to_safepoint_ns", totals.safepoint_nanos);
    json_close(object, '}');
}

static void summarize_kinds(Json *object)
{
    json_open(object, "collections", '[');
    for (guint i = 0; i < totals.kinds->len; i++) {
        const Kind *kind = &g_array_index(totals.kinds, Kind, i);
        json_open(object, NULL, '{');
        json_string(object, "kind", kind->name);
        json_int(object, "count", kind->count);
        json_int(object, "pause_ns", kind->pause_nanos);
        json_close(object, '}');
    }
    json_close(object, ']');
}

void vm_summarize(Json *object)
{
    g_autoptr(GMutexLocker) locked = lock_totals();

    json_int(object, "uptime_ns", vm_nano_time() - vm_start_nanos);
    json_int(object, "allocated", (int64_t)vm_allocated_bytes());
    json_int(object, "copied", totals.copied);
    json_int(object, "promoted", totals.promoted);
    summarize_kinds(object);
    summarize_pauses(object);
    json_int(object, "classes_loaded", (int64_t)vm_loaded_class_count());
    json_int(object, "classes_unloaded", (int64_t)vm_unloaded_class_count());
    json_int(object, "threads_started", (int64_t)vm_thread_counts().started);
}
