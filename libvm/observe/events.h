/* The one stream of events, which --log shows as text and --events as JSON Lines. Any thread may
 * use it, and nothing here collects. docs/observation.md has the formats. */
#pragma once
#include "libtext/json.h"

/* X(id, name, what it shows) */
#define VM_LOG_TOPICS(X)                                                                 \
    X(CLASS, "class", "each step in the life of each class")                             \
    X(GC, "gc", "each collection, with the heap before and after")                       \
    X(HEAP, "heap", "the map of regions at each collection, and the spaces at exit")     \
    X(SAFEPOINT, "safepoint", "each stop of the world, with the time taken to reach it") \
    X(JIT, "jit", "each compilation, inlining decision and deoptimisation")              \
    X(ESCAPE, "escape", "the verdict on each allocation in compiled code")               \
    X(THREAD, "thread", "each thread as it starts and ends")                             \
    X(JNI, "jni", "each native method as it is bound")                                   \
    X(IMAGE, "image", "each boot image that is tried, and why it is skipped")

#define AS_TOPIC(id, ...) VM_LOG_##id,
typedef enum { VM_LOG_TOPICS(AS_TOPIC) VM_LOG_TOPIC_COUNT } VmLogTopic;
#undef AS_TOPIC

/* Whether a topic's events go anywhere. Test it before making one. */
extern bool vm_log_enabled[VM_LOG_TOPIC_COUNT];

/* Shows a comma-separated list of topics as text. An unknown one fails, naming the choices. */
bool vm_log_enable(const char *topics, GError **error);
/* Narrows --events to these topics, and those of other calls. */
bool vm_log_select_events(const char *topics, GError **error);
void vm_log_show(VmLogTopic topic, bool is_shown);
bool vm_log_is_shown(VmLogTopic topic);

/* An event is begun, given its own members through `json`, and ended with its text. */
typedef struct {
    Json json;
    VmLogTopic topic;
    int64_t nanos;
} VmLogEvent;

VmLogEvent vm_log_begin(VmLogTopic topic, const char *name);
void vm_log_end(VmLogEvent *event, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A line on standard output in the form of HotSpot's -Xlog, for programs that parse it. */
void vm_log_like_hotspot(const char *tags, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline double vm_millis(int64_t nanos)
{
    return (double)nanos / 1e6;
}

/* Opens the files of --events and --stats, once the heap has its size. */
bool vm_observation_start(GError **error);
/* Writes the summary, once. False if either file is incomplete; the cause has been printed. */
bool vm_observation_end(void);
