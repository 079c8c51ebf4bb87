/* Where dumps come from, and where exports go. */
#pragma once
#include "heap.h"

typedef struct {
    Dump dump;
    GError *damage; /* to the gzip stream, whose bytes up to there are in `dump` */
} DumpFile;

/* `path` may be gzipped or a pipe, and "-" is standard input. */
bool dump_file_open(DumpFile *file, const char *path, GError **error);
/* Has a running VM dump its live objects. */
bool dump_file_request(DumpFile *file, int pid, GError **error);
void dump_file_clear(DumpFile *file);

/* Whether an export can go to `path`, as far as can be told before the work is done. */
bool output_check(const char *path, GError **error);

/* A file that replaces the one at its path only once it is complete. */
typedef struct {
    char *path, *temporary;
} Output;

/* Points standard output at it. */
bool output_begin(Output *output, const char *path, GError **error);
bool output_end(Output *output, bool complete, GError **error);
