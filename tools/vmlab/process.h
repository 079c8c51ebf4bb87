/* Runs a child to its end, and measures it. */
#pragma once
#include "lines.h"

/* The child's descriptors. Each is a file without a name, so a kill leaves nothing behind. */
typedef enum {
    CHILD_INPUT,
    CHILD_OUTPUT,
    CHILD_ERRORS,
    CHILD_EVENTS,
    CHILD_STATS,
    CHILD_FILES
} ChildFile;
#define CHILD_EVENTS_PATH "/proc/self/fd/3"
#define CHILD_STATS_PATH "/proc/self/fd/4"

typedef struct {
    const char *directory; /* NULL for ours */
    const char *input;     /* NULL for none */
    double timeout;        /* in seconds */

    FILE *files[CHILD_FILES]; /* rewound, once it has run */
    int status;               /* as wait gives it */
    bool timed_out;
    int64_t wall_nanos, cpu_nanos;
    int64_t peak_bytes; /* 0 if it is not known */
} Process;

/* The child gets a process group of its own, and the group ends with it. A signal that would end
 * vmlab ends the group first. If vmlab was suspended the time is void, so the child runs again. */
bool process_run(Process *process, char *const *command, GError **error);
void process_clear(Process *process);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Process, process_clear)

/* All that a helper program writes to `wanted`; the caller frees it. NULL unless it succeeds. */
char *process_ask(char *const *command, const char *input, ChildFile wanted, GError **error);
