/* Stacks as text, without the help of Java code. Nothing here locks, or allocates unless it writes
 * to a GString, so it can follow a crash. */
#pragma once
#include <jvmkit/engine.h>

enum { VM_MOST_DUMPED_FRAMES = 1024 };

/* Where lines go: to `text`, or without one to `fd`. */
typedef struct {
    int fd;
    GString *text;
} VmLines;

/* printf of modified UTF-8. It replaces control characters, and cuts a very long line short. */
void vm_write_line(VmLines out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Writes the name and frames of `thread`, which is stopped or is the caller, as jstack does. */
void vm_write_thread(VmLines out, const VmThread *thread);
/* `relation` is empty, or ends with a space. */
void vm_write_lock(VmLines out, const char *relation, const VmObject *object);

typedef struct {
    char text[400];
} VmName;

/* These two take a Thread, which may be NULL. */
VmName vm_thread_name(const VmObject *object);
const char *vm_state_name(const VmObject *object);

/* Its bytes are NULL when the class does not say. */
CfText vm_source_file(const VmClass *cls);
/* -1 when unknown. */
int32_t vm_line(const VmFrame *frame);
