#include "runtime/log.h"
#include "jdk/boot.h"
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define AS_NAME(id, name, summary) name,
static const char *const topic_names[] = {VM_LOG_TOPICS(AS_NAME) NULL};
#undef AS_NAME

bool vm_log_enabled[VM_LOG_TOPIC_COUNT];

bool vm_log_enable(const char *topics, GError **error)
{
    g_auto(GStrv) names = g_strsplit(topics, ",", -1);
    size_t n = 0;

    do {
        const char *name = names[n] ? names[n] : "";
        size_t topic = 0;
        while (topic_names[topic] && !g_str_equal(topic_names[topic], name))
            topic++;
        if (!topic_names[topic]) {
            g_autofree char *choices = g_strjoinv(", ", (char **)topic_names);
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        "unknown log topic '%s'; the topics are %s", name, choices);
            return false;
        }
        vm_log_enabled[topic] = true;
    } while (names[++n]);
    return true;
}

G_GNUC_PRINTF(3, 0)
static void write_line(FILE *stream, const char *label, const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);

    /* Class and thread names come from the program, and must not drive the terminal. */
    for (char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = '?';
    fprintf(stream, "[%.3fs][%s] %s\n", (double)(vm_nano_time() - vm_start_nanos) / 1e9, label,
            text);
    fflush(stream);
}

void vm_log_line(VmLogTopic topic, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    write_line(stderr, topic_names[topic], format, args);
    va_end(args);
}

void vm_log_like_hotspot(const char *tags, const char *format, ...)
{
    g_autofree char *label = g_strconcat("info][", tags, NULL);
    va_list args;

    va_start(args, format);
    write_line(stdout, label, format, args);
    va_end(args);
}

void vm_fatal(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    fprintf(stderr, "modvm: %s\n", text);
    _exit(1);
}

int64_t vm_nano_time(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}
