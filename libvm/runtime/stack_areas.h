/* Objects that compiled code keeps on the stack, as far as the rest of the runtime must know. */
#pragma once
#include <jvmkit/thread.h>

void vm_close_stack_area(VmThread *thread);

/* Passes on only the slots that do not refer to such objects, so no collector ever meets one. */
typedef struct {
    VmVisitor visitor;
    VmVisitor *next;
} VmHeapFilter;

VmHeapFilter vm_heap_filter(VmVisitor *visitor);
