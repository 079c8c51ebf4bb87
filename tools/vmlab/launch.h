/* One launch of a program, and its line in the results. */
#pragma once
#include "results.h"
#include "study.h"

typedef struct {
    const Program *program;
    const Configuration *configuration;
    Heap heap; /* its bytes are known */
    Phase phase;
    uint32_t round;
    double timeout; /* 0 for the program's */
} Launch;

/* The same on every machine that has the same build and program. */
const char *launch_job(const Launch *launch);

/* Gives the line, which the caller frees. A program that fails is no error; one that cannot be
 * started is. */
char *launch_run(const Launch *launch, const Machine *machine, GError **error);

/* The line for the end of a search, whose answer is the heap of `launch`. */
char *launch_conclude(const Launch *launch, const Machine *machine, Outcome outcome,
                      const char *detail);
