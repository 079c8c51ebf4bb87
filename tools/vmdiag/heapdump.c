/* The command `heapdump`. */
#include "common/progress.h"
#include "vmdiag.h"
#include <sys/stat.h>

enum { PROGRESS_MICROSECONDS = 100000 };

typedef struct {
    const char *path;
    GAsyncQueue *done;
} Growth;

/* The VM answers only once the file is finished. */
static void *show_growth(void *context)
{
    const Growth *growth = context;
    struct stat status;

    progress_begin("dumping", 0);
    while (!g_async_queue_timeout_pop(growth->done, PROGRESS_MICROSECONDS))
        progress_show(stat(growth->path, &status) == 0 ? (uint64_t)status.st_size : 0);
    progress_clear();
    return NULL;
}

static GPtrArray *ask_with_progress(Session *session, const GString *query, const char *path)
{
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    Growth growth = {path, done};
    GThread *thread = g_thread_new("progress", show_growth, &growth);
    GPtrArray *records = ask(session, query);

    g_async_queue_push(done, &growth);
    g_thread_join(thread);
    return records;
}

void run_heapdump(Session *session)
{
    g_autofree char *usual = g_strdup_printf("java_pid%d.hprof", session->pid);
    g_autofree char *path = g_canonicalize_filename(session->words[0] ?: usual, NULL);
    g_autoptr(GString) query = g_string_new("heapdump");

    query_add_switch(query, "-all", session->options.all);
    query_add_switch(query, "-overwrite", session->options.overwrite);
    query_add_switch(query, "-gz=1", g_str_has_suffix(path, ".gz"));
    query_add(query, "filename=%s", path);
    g_autoptr(GPtrArray) records = ask_with_progress(session, query, path);
    if (!records || !records->len)
        return;
    GVariant *dump = records->pdata[0];
    if (!print_json(session, dump))
        print_line(session, "%s: %s in %s", path, size_figure(record_int(dump, "bytes")).text,
                   time_figure(record_int(dump, "nanos")).text);
    if (record_int(dump, "cut_arrays"))
        tool_report(&session->tool, STATUS_FINDING,
                    "arrays cut to the 4 GiB that a record holds: %ld",
                    record_int(dump, "cut_arrays"));
}
