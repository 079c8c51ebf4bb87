/* A sampling profiler. It stops the world for each sample, and keeps only text, which stays valid
 * when classes are unloaded. Counts are sent as they grow, for the client to add up. */
#include "diagnose/queries.h"
#include "jdk/thread_dump.h"
#include "jdk/thread_list.h"
#include "runtime/calls.h"

enum { NANOS_PER_MILLI = 1000000, REPORT_NANOS = 250 * NANOS_PER_MILLI };

typedef struct {
    bool counts_waiting, names_threads;
    int64_t interval;
    GHashTable *cpu_times; /* of each record at the last sample; records are never freed */
    GHashTable *counts;    /* of each folded stack since the last report */
    GPtrArray *methods;
    GString *stack;
} Profile;

/* Native code that waits, in read or epoll, is RUNNABLE too; only its clock gives it away. */
static bool is_busy(Profile *profile, const VmThreadRecord *record)
{
    const VmEntry *entry = record->thread.entry;
    int64_t now = vm_cpu_time(record);
    int64_t before = (intptr_t)g_hash_table_lookup(profile->cpu_times, record);

    g_hash_table_insert(profile->cpu_times, (void *)record, (void *)(intptr_t)now);
    return vm_status_of(record) == VM_THREAD_RUNNABLE && entry && before && now > before &&
           (!entry->native || now - before >= profile->interval / 2);
}

/* A semicolon parts the frames, and the last space comes before the count. */
static void add_name(GString *stack, const char *name, const char *replaced, char replacement)
{
    size_t start = stack->len;

    g_strdelimit(g_string_append(stack, name)->str + start, replaced, replacement);
}

static void sample_thread(Profile *profile, const VmThread *thread)
{
    GString *stack = g_string_truncate(profile->stack, 0);
    GPtrArray *methods = profile->methods;
    VmFrames frames = vm_frames(thread);

    g_ptr_array_set_size(methods, 0);
    while (methods->len < VM_MOST_DUMPED_FRAMES && vm_frames_next(&frames))
        g_ptr_array_add(methods, frames.frame.method);
    if (!methods->len)
        return;
    if (profile->names_threads) {
        add_name(g_string_append_c(stack, '['), vm_thread_name(vm_decode(thread->object)).text, ";",
                 '_');
        g_string_append(stack, "];");
    }
    if (methods->len == VM_MOST_DUMPED_FRAMES && vm_frames_next(&frames))
        g_string_append(stack, "[deeper];");
    for (guint i = methods->len; i--;) {
        const VmMethod *method = methods->pdata[i];
        add_name(stack, method->lk.owner->name->text, "/", '.');
        g_string_append(g_string_append_c(stack, '.'), method->lk.name->text);
        g_string_append(stack, i ? ";" : "");
    }
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(profile->counts, stack->str));
    g_hash_table_insert(profile->counts, g_strdup(stack->str), GSIZE_TO_POINTER(count + 1));
}

static void sample(VmThread *thread, Profile *profile)
{
    vm_stop_world(thread);
    for (const VmThreadRecord *record = vm_threads(); record; record = record->next)
        if (vm_is_live(record) && (profile->counts_waiting || is_busy(profile, record)))
            sample_thread(profile, &record->thread);
    vm_resume_world();
}

static gboolean report_stack(void *stack, void *count, void *client)
{
    GVariantBuilder record = VM_EMPTY_RECORD;

    vm_put_text(&record, "stack", stack);
    vm_put_int(&record, "samples", (int64_t)GPOINTER_TO_SIZE(count));
    vm_reply(client, g_variant_builder_end(&record));
    return true;
}

static bool report(VmClient *client, Profile *profile)
{
    g_hash_table_foreach_remove(profile->counts, report_stack, client);
    return vm_client_flush(client);
}

bool vm_query_profile(VmClient *client, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) cpu_times = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) methods = g_ptr_array_new();
    g_autoptr(GString) stack = g_string_new(NULL);
    Profile profile = {vm_switch_argument(client, "-wall"),
                       vm_switch_argument(client, "-threads"),
                       vm_number_argument(client, "-interval") * NANOS_PER_MILLI,
                       cpu_times,
                       counts,
                       methods,
                       stack};
    int64_t now = vm_nano_time(), next_report = now;
    int64_t end = now + vm_number_argument(client, "-millis") * NANOS_PER_MILLI;

    for (bool is_heard = true; is_heard && now < end; now = vm_nano_time()) {
        sample(client->thread, &profile);
        if (now >= next_report) {
            next_report = now + REPORT_NANOS;
            is_heard = report(client, &profile);
        }
        /* A slow sample is followed by a whole interval too, so the program always gets to run. */
        is_heard = is_heard && vm_client_wait(client, MIN(profile.interval, end - now));
    }
    report(client, &profile);
    return true;
}
