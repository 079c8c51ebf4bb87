/* Runs a function on every class of a tool's arguments, in parallel, with the output in order. */
#pragma once
#include "inputs.h"

/* The work on one class. */
typedef struct {
    const Tool *tool;
    size_t number; /* its place in the order, from 0 */
    Input *input;
    CfArena *arena;     /* freed when the job ends */
    const CfClass *cls; /* unchecked, and partial if it is damaged */
    GError *fault; /* the damage, if any. The function may set it; it is reported after `out` */
    GString *out;
    struct JobQueue *queue; /* NULL for a job on its own, which keeps all its output */
} Job;

typedef void JobFunction(Job *job, void *context);

/* `function` runs on several threads at once. */
void jobs_run(Tool *tool, const SearchOptions *options, char *const *arguments,
              JobFunction *function, void *context);

/* Reads the class of job->input, and looks for damage. False if the input cannot be loaded. */
bool job_begin(Job *job);
/* Reports what went wrong, if anything, and frees all that the job holds but `out`. */
void job_end(Job *job, Tool *tool);

/* Waits for the job's turn, then writes and empties `out`. */
void job_flush(Job *job);

enum { JOB_BUFFER_SIZE = 1 << 19 };

/* To be called as output grows, so that memory does not. */
static inline void job_relieve(Job *job)
{
    if (G_UNLIKELY(job->out->len > JOB_BUFFER_SIZE))
        job_flush(job);
}
