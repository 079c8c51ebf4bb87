/* Stack traces. */
#pragma once
#include <jvmkit/engine.h>

/* Throwable.fillInStackTrace. It runs no Java code, and never fails: with no room on the heap, the
 * trace is left empty. Nothing may be pending. */
void vm_fill_backtrace(VmThread *thread, VmHandle throwable);

/* One captured frame. Throwable.backtrace is an int[] of these, newest first. */
typedef struct {
    uint32_t method; /* a narrowed VmMethod */
    uint32_t bci;    /* as in VmFrame */
} VmTraceFrame;

/* The frame in which `throwable` was made. False when its trace does not show that frame.
 * Never collects. */
bool vm_backtrace_origin(const VmObject *throwable, VmTraceFrame *origin);

/* A VmTraceFrame for each of the newest `limit` frames that vm_frames shows, hidden ones included.
 * `target` is the caller, or is stopped. Never collects. The caller frees the array. */
/* Handles in the caller's scope keep their classes loaded. */
GArray *vm_capture_frames(const VmThread *target, uint32_t limit);

/* A StackTraceElement[] for captured frames. */
VmObject *vm_trace_elements(VmThread *thread, const GArray *frames);
