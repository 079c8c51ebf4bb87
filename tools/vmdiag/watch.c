/* The command `watch`. */
#include "vmdiag.h"

typedef struct {
    int calls;
    int64_t deadline; /* 0 for none */
} Watch;

static void print_value(Session *session, const char *label, const Value *call, const char *key)
{
    const Value *value = record_find(call, key);
    g_autofree char *text = value_text(value);

    if (value)
        print_line(session, "    %-8s %s", label, text);
}

static void print_call(Session *session, const Value *call)
{
    int64_t millis = record_int(call, "start_millis");
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_local(millis / 1000);
    g_autofree char *time = g_date_time_format(start, "%T");
    const GPtrArray *arguments = record_list(call, "arguments");

    print_line(session, "%s.%03ld %s.%s took %s on \"%s\"", time, millis % 1000,
               record_text_or(call, "class", "?"), record_text_or(call, "method", "?"),
               time_figure(record_int(call, "nanos")).text, record_text_or(call, "thread", ""));
    print_value(session, "this", call, "receiver");
    for (guint i = 0; i < arguments->len; i++) {
        g_autofree char *text = value_text(arguments->pdata[i]);
        print_line(session, "    arg %-4u %s", i, text);
    }
    print_value(session, "returned", call, "result");
    print_value(session, "threw", call, "exception");
}

static bool on_record(Session *session, Value **next, void *context)
{
    const Value *record = *next;
    Watch *watch = context;

    if (!record)
        return flush_output(session) &&
               (!watch->deadline || g_get_monotonic_time() < watch->deadline);
    int64_t methods = record_int(record, "watching"), lost = record_int(record, "lost");
    if (methods) {
        tool_report(&session->tool, STATUS_OK, "watching %ld method%s", methods,
                    methods == 1 ? "" : "s");
        if (session->options.seconds > 0)
            watch->deadline =
                g_get_monotonic_time() + (int64_t)(session->options.seconds * G_USEC_PER_SEC);
    } else if (lost) {
        flush_output(session);
        tool_report(&session->tool, STATUS_OK, "%ld calls came too fast to be shown", lost);
    } else {
        if (!print_json(session, record))
            print_call(session, record);
        return ++watch->calls != session->options.count;
    }
    return true;
}

void run_watch(Session *session)
{
    const Options *options = &session->options;
    g_autoptr(GString) query = g_string_new("watch");

    query_add(query, "-depth=%d", options->depth);
    query_add(query, "-nanos=%.0f", options->slower_than * 1e6);
    query_add_switch(query, "-failures", options->failures);
    query_add_switch(query, "-receiver", options->receiver);
    query_add_patterns(query, session);
    ask_stream(session, query, on_record, &(Watch){0});
}
