/* The live threads. */
#pragma once
#include "runtime/threads.h"

/* Whether the program can see the thread: it has started and not yet ended. */
VM_INLINE bool vm_is_live(const VmThreadRecord *record)
{
    return record->thread.object && vm_thread_of(vm_decode(record->thread.object));
}
