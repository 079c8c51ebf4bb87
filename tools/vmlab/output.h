/* What vmlab learns from the files that a launch wrote. */
#pragma once
#include "lines.h"
#include "study.h"

typedef struct {
    const char *digest; /* of the lines that count */
    double nanos;       /* the last time that the program reported; NAN if none */
} Output;

Output output_read(const Program *program, FILE *file);

typedef struct {
    const char *summary; /* the line that best tells what went wrong */
    bool ran_out_of_memory, lost_thread_to_memory;
} Complaints;

/* Adds to `complaints`, which starts as {0}. */
void complaints_read(Complaints *complaints, FILE *file);

/* See pauses.h. */
GArray *pauses_read(VmKind kind, FILE *file);
/* Adds an event of modvm's that is a collection. */
void pauses_add_collection(GArray *pauses, const cJSON *event);
