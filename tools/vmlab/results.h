/* The results file: a line for each launch, and for each smallest heap. See docs/vmlab.md. */
#pragma once
#include "lines.h"

#define RESULTS_FORMAT "jvmkit-results"
enum { RESULTS_VERSION = 1 };

typedef enum { PHASE_MEASURE, PHASE_WARMUP, PHASE_SEARCH, PHASE_MIN_HEAP, PHASE_COUNT } Phase;
extern const char *const phase_names[PHASE_COUNT + 1];

typedef enum {
    OUTCOME_OK,
    OUTCOME_CRASH,
    OUTCOME_TIMEOUT,
    OUTCOME_OUT_OF_MEMORY,
    OUTCOME_ERROR,
    OUTCOME_WRONG_OUTPUT,
    OUTCOME_COUNT
} Outcome;
extern const char *const outcome_names[OUTCOME_COUNT + 1];

/* "2 crash, 1 timeout", from a count for each outcome; "" if all are ok. */
const char *describe_failures(const uint32_t *counts);

typedef enum {
    METRIC_TIME,
    METRIC_WALL,
    METRIC_CPU,
    METRIC_PEAK,
    METRIC_PAUSED,
    METRIC_PAUSES,
    METRIC_ALLOCATED,
    METRIC_REMOVED,
    METRIC_ON_STACK,
    METRIC_LOCKS_REMOVED,
    METRIC_COUNT
} Metric;

/* A machine, a program or a configuration. */
typedef struct {
    const char *name, *id, *description;
    int64_t order;
} Subject;

typedef struct {
    const char *id, *job;
    Phase phase;
    Subject machine, program, configuration;
    bool is_baseline;
    const char *heap_label;
    int64_t heap; /* 0 where the VM chose, or no smallest heap was found */
    Outcome outcome;
    const char *detail;
    const char *output;              /* its digest; "" when it is not to be compared with others */
    double metrics[METRIC_COUNT];    /* NAN where unknown */
    GArray *histogram, *utilisation; /* see pauses.h */
} Result;

typedef struct {
    GPtrArray *list;
    GHashTable *seen; /* the id of each line, so that one that is merged twice counts once */
    int descriptor;   /* for appending; 0 until then */
    const char *path;
    bool is_light; /* it keeps no curves, and so stays small beside the VMs that it measures */
} Results;

Results results_new(void);
void results_clear(Results *results);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Results, results_clear)

/* Reads from the present object of `lines` to their end. */
bool results_read_lines(Results *results, Lines *lines, Tool *tool, GError **error);
/* Reads the file that results are added to, if there is one yet. A NULL `tool` gets no warnings. */
bool results_resume(Results *results, const char *path, Tool *tool, GError **error);
bool results_open_for_adding(Results *results, GError **error);
/* Puts `line` on the disk, safely beside other writers, and then in the list. */
const Result *results_add(Results *results, const char *line, GError **error);
