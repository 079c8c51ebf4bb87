/* The dump of all threads that SIGQUIT and jstack ask for. Both stop the world. */
#pragma once
#include <jvmkit/types.h>

/* `with_synchronizers` searches the heap for the java.util.concurrent locks that each one owns. */
void vm_describe_threads(VmThread *thread, GString *text, bool with_synchronizers);

/* To the standard output. */
void vm_print_thread_dump(VmThread *thread);

/* From each Thread object to a GPtrArray of the synchronizers that it owns. The caller has stopped
 * the world, and frees the table. */
GHashTable *vm_owned_synchronizers(void);
