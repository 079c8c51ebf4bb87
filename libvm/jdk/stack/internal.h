/* What the files that walk stacks share. */
#pragma once
#include "jdk/backtrace.h"
#include "jdk/bindings.h"
#include "jdk/objects.h"
#include "jdk/stack/traits.h"
#include "runtime/calls.h"

/* Where the instruction at a VmFrame.bci lies in the class file. */
VM_INLINE uint32_t vm_file_bci(const VmMethod *method, uint32_t bci)
{
    const CfCode *code = method->code;

    return code && code->origins ? code->origins[bci] : bci;
}

/* Fills in a StackTraceElement. `file_bci` is as in the class file. */
bool vm_fill_trace_element(VmThread *thread, VmHandle element, const VmMethod *method,
                           uint32_t file_bci);

/* The builtins that spare the hottest natives their trip through JNI. */
extern const VmBinding vm_throwable_bindings[];
extern const VmBinding vm_caller_bindings[];
extern const VmBinding vm_access_controller_bindings[];
