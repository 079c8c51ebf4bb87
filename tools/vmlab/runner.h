/* Carries out a study. Whatever the results already hold is not done again. */
#pragma once
#include "launch.h"

typedef struct {
    Tool *tool;
    const Study *study;
    Results *results;
    bool is_quiet;
    GHashTable *done;     /* job to Result, on this machine */
    GHashTable *anywhere; /* the same on any machine */
    GPtrArray *used;      /* the Results that belong to this study */
    bool shows_line;
} Runner;

Runner runner_new(Tool *tool, const Study *study, Results *results, bool is_quiet);
void runner_clear(Runner *runner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Runner, runner_clear)

/* Shows a line of progress, which on a terminal replaces the one before. NULL wipes it. */
void runner_show(Runner *runner, const char *text);
/* Adds a line, which it frees, to the results. NULL gives NULL. */
const Result *runner_keep(Runner *runner, char *line, GError **error);

/* Runs the study, or with `job` just that launch. */
bool runner_run(Runner *runner, const char *job, GError **error);
/* Writes a command for each launch that no machine has done: `prefix`, --job and `suffix`. */
bool runner_list_jobs(Runner *runner, const char *prefix, const char *suffix, GError **error);

/* search.c */

/* The end of the search for the smallest heap, from any machine; NULL if there is none yet. */
const Result *search_known(const Runner *runner, const Program *program,
                           const Configuration *configuration);
/* NULL after an error. A search that finds nothing is no error. */
const Result *search_min_heap(Runner *runner, const Program *program,
                              const Configuration *configuration, GError **error);
/* For each program under each configuration. */
bool search_all(Runner *runner, GError **error);
