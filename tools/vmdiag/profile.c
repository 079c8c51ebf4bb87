/* The command `profile`. */
#include "common/progress.h"
#include "vmdiag.h"

enum { DEFAULT_SECONDS = 10, DEFAULT_INTERVAL = 10 };

typedef struct {
    GTree *counts; /* by stack */
    int64_t start;
} Profile;

static bool add_samples(Session *session G_GNUC_UNUSED, Value **record, void *context)
{
    const Profile *profile = context;

    if (!*record) {
        progress_show((uint64_t)(g_get_monotonic_time() - profile->start) / 1000);
        return true;
    }
    const char *stack = record_text_or(*record, "stack", "");
    int64_t count =
        (intptr_t)g_tree_lookup(profile->counts, stack) + record_int(*record, "samples");
    g_tree_insert(profile->counts, g_strdup(stack), (void *)count);
    return true;
}

static gboolean print_stack(void *stack, void *count, void *context)
{
    Session *session = context;
    g_autoptr(Value) record = record_new();

    record_put_text(record, "stack", stack);
    record_put_int(record, "samples", (int64_t)count);
    if (!print_json(session, record))
        print_line(session, "%s %ld", (const char *)stack, (int64_t)count);
    return false;
}

static int compare_stacks(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

/* What has been gathered is printed even when the VM ends first, or the user interrupts. */
void run_profile(Session *session)
{
    const Options *options = &session->options;
    int64_t millis = MAX((int64_t)((options->seconds ?: DEFAULT_SECONDS) * 1000), 1);
    g_autoptr(GTree) counts = g_tree_new_full(compare_stacks, NULL, g_free, NULL);
    g_autoptr(GString) query = g_string_new("profile");

    query_add(query, "-millis=%ld", millis);
    query_add(query, "-interval=%d", options->interval ?: DEFAULT_INTERVAL);
    query_add_switch(query, "-wall", options->wall);
    query_add_switch(query, "-threads", options->threads);
    progress_begin("sampling", (uint64_t)millis);
    bool is_whole =
        ask_stream(session, query, add_samples, &(Profile){counts, g_get_monotonic_time()});
    progress_clear();
    g_tree_foreach(counts, print_stack, session);
    if (is_whole && !g_tree_nnodes(counts))
        tool_report(&session->tool, STATUS_OK,
                    "no thread was busy; --wall samples those that wait too");
}
