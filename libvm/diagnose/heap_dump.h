/* Heap dumps as files, and the occasions for them. */
#pragma once
#include <jvmkit/types.h>

typedef struct {
    const char *path;
    uint32_t gzip_level; /* 0 for none */
    bool collects;       /* first, so that what is only weakly reachable is gone */
    bool overwrites;
} VmDumpRequest;

typedef struct {
    int64_t bytes, nanos;
    uint32_t cut_arrays; /* that were over the 4 GiB of a record */
} VmDumpResult;

/* A new file has mode 0600. A failure is a G_FILE_ERROR; it leaves no partial file behind, and an
 * older one as it was. */
bool vm_dump_heap(VmThread *thread, const VmDumpRequest *request, VmDumpResult *result,
                  GError **error);

/* The lines that HotSpot's tools expect of a finished dump. */
void vm_describe_dump(GString *out, const VmDumpResult *result);

/* -XX:+HeapDumpOnOutOfMemoryError, before the error with that message is thrown. It dumps once. */
void vm_dump_on_out_of_memory(VmThread *thread, const char *message);

/* --heap-dump=FILE. The first says at the start whether the second has a chance; that prints its
 * own failure. */
bool vm_check_exit_dump(GError **error);
bool vm_dump_at_exit(VmThread *thread);
