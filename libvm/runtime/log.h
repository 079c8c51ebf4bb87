/* --log=TOPICS, and the end of a VM that cannot go on. */
#pragma once
#include <jvmkit/gc.h>

/* X(id, name, what it shows) */
#define VM_LOG_TOPICS(X)                                                                 \
    X(CLASS, "class", "each step in the life of each class")                             \
    X(GC, "gc", "each collection, with the heap before and after")                       \
    X(SAFEPOINT, "safepoint", "each stop of the world, with the time taken to reach it") \
    X(THREAD, "thread", "each thread as it starts and ends")                             \
    X(JNI, "jni", "each native method as it is bound")

#define AS_TOPIC(id, ...) VM_LOG_##id,
typedef enum { VM_LOG_TOPICS(AS_TOPIC) VM_LOG_TOPIC_COUNT } VmLogTopic;
#undef AS_TOPIC

extern bool vm_log_enabled[VM_LOG_TOPIC_COUNT];

/* Enables a comma-separated list of topics. An unknown one fails, naming the valid choices. */
bool vm_log_enable(const char *topics, GError **error);

void vm_log_line(VmLogTopic topic, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A line on standard output in the form of HotSpot's -Xlog, for programs that parse it. */
void vm_log_like_hotspot(const char *tags, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The arguments are evaluated only when the topic is on. */
#define vm_log(topic, ...) (vm_log_enabled[topic] ? vm_log_line(topic, __VA_ARGS__) : (void)0)

/* Prints one line and exits with status 1: for a limit or a broken JDK, not for our own bugs. */
G_NORETURN void vm_fatal(const char *format, ...) G_GNUC_PRINTF(1, 2);
