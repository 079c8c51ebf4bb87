/* The file of --events or --stats: JSON objects, one a line. */
#pragma once
#include "libtext/json.h"

typedef struct {
    const char *option; /* --events or --stats */
    const char *path;   /* NULL until it is open */
    int descriptor;
    bool has_failed;
    GMutex lock;
} VmOutput;

bool vm_output_open(VmOutput *output, const char *path, GError **error);

/* Closes the object and writes it at once, so that a crash loses nothing. The first failure is
 * printed, and ends the output. */
void vm_output_write(VmOutput *output, Json *object);

/* The members that name a file's format and describe the VM. */
void vm_output_describe(Json *object, const char *format);
