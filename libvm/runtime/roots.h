/* What the parts of the heap share among themselves. */
#pragma once
#include "runtime/calls.h"
#include "runtime/heap.h"
#include "runtime/threads.h"

struct VmTrace {
    VmTraceScope scope;
    uint32_t number; /* of a full trace; an arena that it has reached carries it */
    int64_t soft_clock, soft_age_limit;
    GMutex lock;
    GPtrArray *discovered[VM_STRENGTH_COUNT];
};

/* A VmSlotFunction whose context is a VmVisitor. */
static inline void vm_show_visitor(void *visitor, VmRef *slot)
{
    ((VmVisitor *)visitor)->visit(visitor, slot);
}

/* Makes the rest of the thread's allocation buffer walkable, and empties the buffer. */
void vm_retire_buffer(VmThread *thread);

/* At the end of each pause, once every object is in its place. */
void vm_references_after_pause(void);

void vm_visit_thread_roots(VmTrace *trace, VmVisitor *visitor);
/* A thread's roots are its Thread object, handles and locks, and these two. */
void vm_visit_frame(const VmFrames *frames, VmVisitor *visitor);
void vm_visit_thread_state(VmTrace *trace, VmThreadRecord *record, VmVisitor *visitor);

void vm_visit_pending_references(VmVisitor *visitor);
void vm_visit_globals(VmVisitor *visitor);

/* Update or clear the slots of weak tables. */
void vm_sweep_weak_roots(VmTracer *tracer, VmTraceScope scope);
void vm_sweep_weak_globals(VmTracer *tracer);
void vm_sweep_string_tables(VmTracer *tracer, VmTraceScope scope);
