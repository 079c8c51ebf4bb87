#include "vmdiag.h"
#include <math.h>
#include <sys/ioctl.h>

enum { DEFAULT_INTERVAL = 1000, FIRST_INTERVAL = 200 };

static double percent(int64_t part, int64_t whole)
{
    return whole > 0 && part > 0 ? round(1000 * (double)part / (double)whole) / 10 : 0;
}

static double cpu_percent(const Value *record)
{
    return record_real(record, "cpu_percent");
}

static int compare_load(const void *a, const void *b)
{
    double first = cpu_percent(*(Value *const *)a), second = cpu_percent(*(Value *const *)b);

    return (first < second) - (first > second);
}

/* `earlier` may be NULL. */
static void put_load(Value *now, const Value *earlier, int64_t nanos)
{
    int64_t used = record_int(now, "cpu_nanos") - record_int(earlier, "cpu_nanos");

    record_put_real(now, "cpu_percent", percent(used, nanos));
}

GHashTable *threads_by_id(const GPtrArray *threads)
{
    GHashTable *by_id = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < threads->len; i++)
        g_hash_table_insert(by_id, (void *)record_int(threads->pdata[i], "id"), threads->pdata[i]);
    return by_id;
}

void rank_threads(GPtrArray *now, const GPtrArray *earlier, int64_t nanos)
{
    g_autoptr(GHashTable) by_id = threads_by_id(earlier);

    for (guint i = 0; i < now->len; i++) {
        Value *thread = now->pdata[i];

        put_load(thread, g_hash_table_lookup(by_id, (void *)record_int(thread, "id")), nanos);
    }
    g_ptr_array_sort(now, compare_load);
}

static void compare_samples(Value *now, const Value *earlier)
{
    int64_t nanos = record_int(now, "uptime_nanos") - record_int(earlier, "uptime_nanos");
    const Value *threads = record_member(now, "threads", VALUE_LIST);

    put_load(now, earlier, nanos);
    if (threads)
        rank_threads(threads->members, record_list(earlier, "threads"), nanos);
}

static void print_space(Session *session, const Value *space, int indent)
{
    int64_t used = record_int(space, "used"), limit = record_int(space, "limit");

    print_line(session, "%*s%-*s %9s %9s %9s %6.1f", indent, "", 16 - indent,
               record_text_or(space, "name", ""), size_figure(used).text,
               size_figure(record_int(space, "committed")).text,
               limit ? size_figure(limit).text : "-", percent(used, limit));
}

static void print_memory(Session *session, const Value *sample)
{
    const GPtrArray *spaces = record_list(sample, "spaces");

    print_line(session, "%-16s %9s %9s %9s %6s", "MEMORY", "USED", "COMMITTED", "LIMIT", "%");
    print_space(session, record_find(sample, "heap"), 0);
    for (guint i = 0; i < spaces->len; i++)
        print_space(session, spaces->pdata[i], 2);
    print_space(session, record_find(sample, "metaspace"), 0);
    print_space(session, record_find(sample, "direct"), 0);
}

/* The rows that are left on a screen that is being refreshed. */
static guint free_rows(const Session *session)
{
    struct winsize size = {0};
    int used = 2;

    for (const char *c = session->out->str; *c; c++)
        used += *c == '\n';
    ioctl(session->tool.output, TIOCGWINSZ, &size);
    return size.ws_row ? (guint)MAX(size.ws_row - used, 1) : G_MAXUINT;
}

static void print_threads(Session *session, const Value *sample, bool refreshes)
{
    const GPtrArray *threads = record_list(sample, "threads");

    print_line(session, "%5s %-13s %6s %12s %9s  %s", "ID", "STATE", "%CPU", "CPU TIME",
               "ALLOCATED", "THREAD");
    guint shown = MIN(threads->len, refreshes ? free_rows(session) : G_MAXUINT);
    for (guint i = 0; i < shown; i++) {
        const Value *thread = threads->pdata[i];
        print_line(session, "%5ld %-13s %6.1f %12s %9s  %s", record_int(thread, "id"),
                   record_text_or(thread, "state", ""), cpu_percent(thread),
                   time_figure(record_int(thread, "cpu_nanos")).text,
                   size_figure(record_int(thread, "allocated_bytes")).text,
                   record_text_or(thread, "name", ""));
    }
    if (shown < threads->len)
        print_line(session, "and %u more", threads->len - shown);
}

static void print_sample(Session *session, const Value *sample, bool refreshes)
{
    if (refreshes)
        text_add(session->out, "\033[H\033[J");
    print_line(session, "VM %d, %s engine: up %s, %.1f%% CPU, %ld classes (%ld unloaded)",
               session->pid, record_text_or(sample, "engine", ""),
               time_figure(record_int(sample, "uptime_nanos")).text, cpu_percent(sample),
               record_int(sample, "classes"), record_int(sample, "unloaded_classes"));
    print_line(session, "%s collector: %ld collections, %s in pauses",
               record_text_or(sample, "collector", ""), record_int(sample, "collections"),
               time_figure(record_int(sample, "pause_nanos")).text);
    text_add_char(session->out, '\n');
    print_memory(session, sample);
    text_add_char(session->out, '\n');
    print_threads(session, sample, refreshes);
}

static Value *take_sample(Session *session)
{
    g_autoptr(GString) query = g_string_new("dashboard");
    g_autoptr(GPtrArray) records = ask(session, query);

    return records && records->len ? g_ptr_array_steal_index(records, 0) : NULL;
}

void run_dashboard(Session *session)
{
    const Options *options = &session->options;
    int count = options->once ? 1 : options->count;
    bool refreshes =
        count != 1 && session->tool.is_terminal && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    g_autoptr(Value) earlier = take_sample(session);

    for (int round = 0; earlier && (!count || round < count) && flush_output(session); round++) {
        g_usleep((gulong)1000 * (options->interval ?: round ? DEFAULT_INTERVAL : FIRST_INTERVAL));
        Value *now = take_sample(session);
        if (!now)
            return;
        compare_samples(now, earlier);
        if (!print_json(session, now)) {
            text_add(session->out, round && !refreshes ? "\n" : "");
            print_sample(session, now, refreshes);
        }
        value_free(earlier);
        earlier = now;
    }
}
