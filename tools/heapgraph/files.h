/* Where dumps come from. */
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
