/* Stacks as text, without the help of Java code. */
#pragma once
#include <jvmkit/types.h>

/* Writes the name and frames of `thread`, which is stopped or is the caller. It neither allocates
 * nor locks, so it can follow a crash. */
void vm_write_thread(int fd, const VmThread *thread);

/* Stops the world, and writes every thread to the standard output. */
void vm_print_thread_dump(VmThread *thread);

/* printf with the same guarantees as vm_write_thread. It cuts a very long line short. */
void vm_write_line(int fd, const char *format, ...) G_GNUC_PRINTF(2, 3);
