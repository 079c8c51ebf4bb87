/* What the parts of the heap share among themselves. */
#pragma once
#include "runtime/heap.h"

/* Makes the rest of the thread's allocation buffer walkable, and empties the buffer. */
void vm_retire_buffer(VmThread *thread);

/* Around each collection. */
void vm_references_begin(VmGcCause cause);
void vm_references_end(void);

void vm_visit_pending_references(VmVisitor *visitor);
void vm_visit_globals(VmVisitor *visitor);

/* Update or clear the slots of a weak table. */
void vm_sweep_weak_globals(VmTracer *tracer);
void vm_sweep_interned_strings(VmTracer *tracer);
