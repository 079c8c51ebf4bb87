/* Calls from C into Java, and the frames of a thread. */
#pragma once
#include "jdk/known.h"
#include <jvmkit/engine.h>
#include <stdarg.h>

/* Like vm_call, but selects the method by the class of args[0], which is not null. */
VmValue vm_call_virtual(VmThread *thread, VmMethod *method, const VmValue *args);

/* Fills `args` with the method's parameters, not its receiver, as C passes them to a variadic
 * function. A reference is a VmHandle. Never collects. */
void vm_read_arguments(const VmMethod *method, va_list list, VmValue *args);

/* Calls a method of the library, virtually where it can be overridden. The arguments are as for
 * vm_read_arguments, after the receiver's handle if it has one. */
VmValue vm_upcall(VmThread *thread, VmKnownMethod id, ...);

/* Allocates an object and runs the constructor `id` on it. */
VmObject *vm_construct(VmThread *thread, VmKnownMethod id, ...);

/* for (VmFrames f = vm_frames(thread); vm_frames_next(&f);) use(f.frame);
 * Newest first, native and hidden methods included. The thread is the caller, or is stopped. A walk
 * of the caller's own frames stays valid across collections and calls. */
typedef struct {
    VmFrame frame;
    const VmEntry *entry;
} VmFrames;

VM_INLINE VmFrames vm_frames(const VmThread *thread)
{
    return (VmFrames){.entry = thread->entry};
}

bool vm_frames_next(VmFrames *frames);

/* A local variable of the frame that holds a live reference. */
VmRef vm_frame_reference(const VmFrame *frame, uint32_t index);
