/* The process around the VM: its hooks, its streams and its native libraries. */
#pragma once
#include <jvmkit/types.h>
#include <stdio.h>

/* Takes the JNI option "vfprintf", "exit" or "abort". False for any other. */
bool vm_set_hook(const char *option, void *function);

/* Prints and flushes, or hands the text to the host's hook. */
void vm_print(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Prints why the VM cannot start, as one line. */
void vm_print_error(const GError *error);

/* A status of 0 becomes 1 if the file of --events or --stats is incomplete. */
G_NORETURN void vm_exit(int status);
void vm_run_abort_hook(void);

bool vm_open_libjava(GError **error);
/* NULL when libjava has none. */
void *vm_libjava_symbol(const char *name);
