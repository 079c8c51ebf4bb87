/* Asking the VM, and printing. */
#include "common/attach.h"
#include "vmdiag.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { TICK_MILLIS = 50 };

static volatile sig_atomic_t is_interrupted;

void print_line(Session *session, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_shown_list(session->out, format, arguments);
    va_end(arguments);
    text_add_char(session->out, '\n');
}

bool print_json(Session *session, const Value *record)
{
    if (session->options.json)
        record_add_json(session->out, record);
    return session->options.json;
}

bool flush_output(Session *session)
{
    tool_write(&session->tool, session->out);
    g_string_truncate(session->out, 0);
    return !session->tool.output_lost;
}

Figure size_figure(int64_t bytes)
{
    int unit = bytes >> 30 ? 2 : bytes >> 20 ? 1 : 0;
    Figure figure;

    snprintf(figure.text, sizeof figure.text, "%.1f%c", (double)bytes / (1 << 10 * (unit + 1)),
             "KMG"[unit]);
    return figure;
}

Figure time_figure(int64_t nanos)
{
    bool is_long = nanos >= 1000000000;
    Figure figure;

    snprintf(figure.text, sizeof figure.text, is_long ? "%.2f s" : "%.3f ms",
             (double)nanos / (is_long ? 1e9 : 1e6));
    return figure;
}

void query_add(GString *query, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(query, " %s", quoted);
}

void query_add_switch(GString *query, const char *name, bool is_on)
{
    if (is_on)
        query_add(query, "%s", name);
}

void query_add_patterns(GString *query, const Session *session)
{
    if (session->options.loader)
        query_add(query, "-loader=%s", session->options.loader);
    query_add_switch(query, "-subtypes", session->options.subtypes);
    query_add(query, "--");
    for (char **word = session->words; *word; word++)
        query_add(query, "%s", *word);
}

static void on_interrupt(int number G_GNUC_UNUSED)
{
    is_interrupted = true;
}

typedef enum { READING, FINISHED, BROKEN } Progress;

/* Hands over the whole records at the start of `input`, and removes them. */
static Progress deliver(Session *session, GByteArray *input, RecordSink *sink, void *context)
{
    uint32_t size = 0, at = 0;

    for (; input->len - at >= sizeof size; at += sizeof size + size) {
        memcpy(&size, input->data + at, sizeof size);
        if (!size)
            return FINISHED;
        if (size > input->len - at - sizeof size)
            break;
        g_autoptr(Value) record = record_decode(input->data + at + sizeof size, size);
        if (!sink(session, &record, context))
            return FINISHED;
    }
    g_byte_array_remove_range(input, 0, at);
    return sink(session, &(Value *){NULL}, context) ? READING : FINISHED;
}

static Progress read_records(Session *session, int fd, RecordSink *sink, void *context)
{
    g_autoptr(GByteArray) input = g_byte_array_new();
    Progress progress = READING;
    uint8_t buffer[1 << 16];

    while (progress == READING && !is_interrupted) {
        if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, TICK_MILLIS) > 0) {
            ssize_t count = TEMP_FAILURE_RETRY(read(fd, buffer, sizeof buffer));
            if (count <= 0)
                return BROKEN;
            g_byte_array_append(input, buffer, (guint)count);
        }
        progress = deliver(session, input, sink, context);
    }
    return progress;
}

static int request(Session *session, const GString *query)
{
    g_autoptr(GError) error = NULL;
    int fd = attach_request(session->pid, "vmdiag", (const char *[]){query->str, NULL}, &error);

    if (fd < 0 && strstr(error->message, "Operation vmdiag not recognized"))
        tool_report(&session->tool, STATUS_ERROR, "JVM %d is not modvm; try jcmd", session->pid);
    else if (fd < 0)
        tool_report(&session->tool, STATUS_ERROR, "%s", error->message);
    return fd;
}

static bool converse(Session *session, const GString *query, RecordSink *sink, void *context,
                     bool catches_interrupt)
{
    int fd = request(session, query);

    if (fd < 0)
        return false;
    if (catches_interrupt) /* a second one ends the process */
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND},
                  NULL);
    Progress progress = read_records(session, fd, sink, context);
    close(fd);
    return progress != BROKEN ||
           tool_report(&session->tool, STATUS_FINDING, "VM %d has ended, or hung up", session->pid);
}

bool ask_each(Session *session, const GString *query, RecordSink *sink, void *context)
{
    return converse(session, query, sink, context, false);
}

bool ask_stream(Session *session, const GString *query, RecordSink *sink, void *context)
{
    return converse(session, query, sink, context, true);
}

static bool collect(Session *session G_GNUC_UNUSED, Value **record, void *records)
{
    if (*record)
        g_ptr_array_add(records, g_steal_pointer(record));
    return true;
}

GPtrArray *ask(Session *session, const GString *query)
{
    g_autoptr(GPtrArray) records = values_new();

    return ask_each(session, query, collect, records) ? g_steal_pointer(&records) : NULL;
}
