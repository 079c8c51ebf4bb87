#include "observe/events.h"
#include "jdk/boot.h"
#include "observe/collections.h"
#include "observe/output.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include <jvmkit/compiler.h>
#include <stdio.h>

#define AS_NAME(id, name, summary) name,
static const char *const topic_names[] = {VM_LOG_TOPICS(AS_NAME) NULL};
#undef AS_NAME

bool vm_log_enabled[VM_LOG_TOPIC_COUNT];

static bool shown[VM_LOG_TOPIC_COUNT];
static uint32_t selected; /* a bit for each topic of --event-topics; without it, 0 */
static VmOutput events = {.option = "--events"}, stats = {.option = "--stats"};

static bool goes_to_file(VmLogTopic topic)
{
    return events.path && (!selected || selected >> topic & 1);
}

void vm_log_show(VmLogTopic topic, bool is_shown)
{
    shown[topic] = is_shown;
    vm_log_enabled[topic] = is_shown || goes_to_file(topic);
}

bool vm_log_is_shown(VmLogTopic topic)
{
    return shown[topic];
}

static bool each_topic(const char *topics, void (*take)(VmLogTopic topic), GError **error)
{
    g_auto(GStrv) names = g_strsplit(topics, ",", -1);
    size_t n = 0;

    do {
        const char *name = names[n] ? names[n] : "";
        VmLogTopic topic = 0;
        while (topic_names[topic] && !g_str_equal(topic_names[topic], name))
            topic++;
        if (!topic_names[topic]) {
            g_autofree char *choices = g_strjoinv(", ", (char **)topic_names);
            return vm_option_fail(error, "unknown log topic '%s'; the topics are %s", name,
                                  choices);
        }
        take(topic);
    } while (names[0] && names[++n]);
    return true;
}

static void show_topic(VmLogTopic topic)
{
    vm_log_show(topic, true);
}

bool vm_log_enable(const char *topics, GError **error)
{
    return each_topic(topics, show_topic, error);
}

static void select_topic(VmLogTopic topic)
{
    selected |= 1U << topic;
}

bool vm_log_select_events(const char *topics, GError **error)
{
    return each_topic(topics, select_topic, error);
}

static int64_t uptime(void)
{
    return vm_nano_time() - vm_start_nanos;
}

G_GNUC_PRINTF(4, 0)
static void write_line(FILE *stream, int64_t nanos, const char *label, const char *format,
                       va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    g_autoptr(GString) safe = g_string_new(NULL);

    /* Class and thread names come from the program, and must not drive the terminal. */
    text_add_escaped(safe, cf_text(text), ESCAPE_TERMINAL);
    fprintf(stream, "[%.3fs][%s] %s\n", (double)nanos / 1e9, label, safe->str);
    fflush(stream);
}

VmLogEvent vm_log_begin(VmLogTopic topic, const char *name)
{
    VmLogEvent event = {{.out = g_string_new(NULL)}, topic, uptime()};

    json_open(&event.json, NULL, '{');
    json_int(&event.json, "time_ns", event.nanos);
    json_string(&event.json, "topic", topic_names[topic]);
    json_string(&event.json, "event", name);
    return event;
}

G_GNUC_PRINTF(2, 0) static void end_event(VmLogEvent *event, const char *format, va_list args)
{
    if (shown[event->topic])
        write_line(stderr, event->nanos, topic_names[event->topic], format, args);
    if (goes_to_file(event->topic))
        vm_output_write(&events, &event->json);
    g_string_free(event->json.out, TRUE);
}

void vm_log_end(VmLogEvent *event, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    end_event(event, format, args);
    va_end(args);
}

static VmLogTopic topic_named(const char *name)
{
    VmLogTopic topic = 0;

    while (!g_str_equal(topic_names[topic], name))
        topic++;
    return topic;
}

bool vm_is_summarized(void)
{
    return vm_options.stats_path != NULL;
}

bool vm_is_reported(const char *topic)
{
    return vm_log_enabled[topic_named(topic)];
}

static void add_data(Json *object, const VmDatum *data)
{
    for (; data->key; data++) {
        if (data->text)
            json_string(object, data->key, data->text);
        else
            json_int(object, data->key, data->number);
    }
}

void vm_report(const char *topic, const char *name, const VmDatum *data, const char *format, ...)
{
    VmLogEvent event = vm_log_begin(topic_named(topic), name);
    va_list args;

    add_data(&event.json, data);
    va_start(args, format);
    end_event(&event, format, args);
    va_end(args);
}

void vm_show_text(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    g_autoptr(GString) safe = g_string_new(NULL);

    for (char **line = lines; *line; line++) {
        text_add_escaped(safe, cf_text(*line), ESCAPE_TERMINAL);
        text_add(safe, line[1] ? "\n" : "");
    }
    fputs(safe->str, stderr);
}

static void summarize(Json *object)
{
    vm_summarize(object);
    if (vm_engine->summarize)
        add_data(object, vm_engine->summarize());
}

void vm_log_like_hotspot(const char *tags, const char *format, ...)
{
    g_autofree char *label = g_strconcat("info][", tags, NULL);
    va_list args;

    va_start(args, format);
    write_line(stdout, uptime(), label, format, args);
    va_end(args);
}

/* `add_members` may be NULL. */
static void write_heading(VmOutput *output, const char *format, void (*add_members)(Json *object))
{
    g_autoptr(GString) text = g_string_new(NULL);
    Json object = {.out = text};

    json_open(&object, NULL, '{');
    vm_output_describe(&object, format);
    if (add_members)
        add_members(&object);
    vm_output_write(output, &object);
}

/* For native code that calls exit itself. */
static void end_at_exit(void)
{
    vm_observation_end();
}

bool vm_observation_start(GError **error)
{
    if (vm_options.stats_path && !vm_output_open(&stats, vm_options.stats_path, error))
        return false;
    if (vm_options.events_path && !vm_output_open(&events, vm_options.events_path, error))
        return false;
    if (stats.path)
        atexit(end_at_exit);
    if (events.path) {
        for (VmLogTopic topic = 0; topic < VM_LOG_TOPIC_COUNT; topic++)
            vm_log_show(topic, shown[topic]);
        write_heading(&events, "jvmkit-events", NULL);
    }
    return true;
}

bool vm_observation_end(void)
{
    static gsize is_written;

    if (stats.path && g_once_init_enter(&is_written)) {
        write_heading(&stats, "jvmkit-stats", summarize);
        g_once_init_leave(&is_written, true);
    }
    return !stats.has_failed && !events.has_failed;
}
