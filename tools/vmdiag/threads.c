/* The command `thread`. */
#include "vmdiag.h"

enum { DEFAULT_INTERVAL = 200 };

static void print_lock(Session *session, const char *relation, const Value *lock, const char *rest)
{
    print_line(session, "      - %s %s@%s%s", relation, record_text_or(lock, "class", "?"),
               record_text_or(lock, "address", "?"), rest);
}

static void print_locks(Session *session, const char *relation, const Value *holder,
                        const char *key)
{
    const GPtrArray *locks = record_list(holder, key);

    for (guint i = 0; i < locks->len; i++)
        print_lock(session, relation, locks->pdata[i], "");
}

static void print_obstacle(Session *session, const Value *thread, GHashTable *by_id)
{
    const Value *lock = record_member(thread, "waits_for", VALUE_RECORD);
    int64_t id = record_int(thread, "held_by");
    const Value *owner = g_hash_table_lookup(by_id, (void *)id);
    g_autofree char *holder =
        owner ? g_strdup_printf(", held by \"%s\" #%ld", record_text_or(owner, "name", ""), id)
              : NULL;

    if (lock)
        print_lock(session, "waits for", lock, holder ?: "");
}

static void print_frame(Session *session, const Value *frame)
{
    const char *file = record_bool(frame, "native")
                           ? "Native Method"
                           : record_text_or(frame, "file", "Unknown Source");
    int64_t line = record_int(frame, "line");
    g_autofree char *position = line < 0 ? g_strdup(file) : g_strdup_printf("%s:%ld", file, line);

    print_line(session, "    at %s.%s(%s)", record_text_or(frame, "class", "?"),
               record_text_or(frame, "method", "?"), position);
}

static void print_thread(Session *session, const Value *thread, GHashTable *by_id)
{
    const GPtrArray *frames = record_list(thread, "frames");
    const Value *load = record_member(thread, "cpu_percent", VALUE_DOUBLE);
    g_autofree char *share = load ? g_strdup_printf(", now %.1f%%", load->real) : NULL;

    print_line(session, "\"%s\" #%ld%s %s, CPU %s%s%s", record_text_or(thread, "name", ""),
               record_int(thread, "id"), record_bool(thread, "daemon") ? " daemon" : "",
               record_text_or(thread, "state", ""),
               time_figure(record_int(thread, "cpu_nanos")).text, share ?: "",
               record_bool(thread, "deadlocked") ? ", DEADLOCKED" : "");
    for (guint i = 0; i < frames->len; i++) {
        print_frame(session, frames->pdata[i]);
        if (i == 0)
            print_obstacle(session, thread, by_id);
        print_locks(session, "holds", frames->pdata[i], "locked");
    }
    if (record_int(thread, "depth") > frames->len)
        print_line(session, "    ... %ld more", record_int(thread, "depth") - frames->len);
    print_locks(session, "owns", thread, "synchronizers");
    text_add_char(session->out, '\n');
}

static bool is_wanted(const Session *session, const Value *thread)
{
    const char *pattern = session->words[0];
    g_autofree char *id = g_strdup_printf("%ld", record_int(thread, "id"));
    g_autoptr(GString) name = g_string_new(NULL);

    text_add_escaped(name, cf_text(record_text_or(thread, "name", "")), ESCAPE_NOTHING);
    return (!session->options.deadlocks || record_bool(thread, "deadlocked")) &&
           (!pattern || g_str_equal(pattern, id) || g_pattern_match_simple(pattern, name->str));
}

/* With --count they are ranked, which takes two looks. */
static GPtrArray *fetch(Session *session)
{
    g_autoptr(GString) query = g_string_new("threads");
    int64_t start = g_get_monotonic_time();
    g_autoptr(GPtrArray) earlier = session->options.count ? ask(session, query) : NULL;

    if (session->options.count && !earlier)
        return NULL;
    if (earlier)
        g_usleep((gulong)1000 * (session->options.interval ?: DEFAULT_INTERVAL));
    query_add_switch(query, "-locks", session->options.locks);
    GPtrArray *threads = ask(session, query);
    if (threads && earlier)
        rank_threads(threads, earlier, (g_get_monotonic_time() - start) * 1000);
    return threads;
}

void run_thread(Session *session)
{
    const Options *options = &session->options;
    g_autoptr(GPtrArray) threads = fetch(session);
    int shown = 0, deadlocked = 0;

    if (!threads)
        return;
    g_autoptr(GHashTable) by_id = threads_by_id(threads);
    for (guint i = 0; i < threads->len; i++) {
        const Value *thread = threads->pdata[i];
        deadlocked += record_bool(thread, "deadlocked");
        if (!is_wanted(session, thread) || (options->count && shown == options->count))
            continue;
        shown++;
        if (!print_json(session, thread))
            print_thread(session, thread, by_id);
    }
    if (!options->json && (options->deadlocks || (deadlocked && shown)))
        print_line(session, "Deadlocked threads: %d", deadlocked);
    if (options->deadlocks && deadlocked)
        session->tool.status = STATUS_FINDING;
    else if (!shown && !options->deadlocks)
        tool_report(&session->tool, STATUS_ERROR, "no thread has the id or name %s",
                    session->words[0]);
}
