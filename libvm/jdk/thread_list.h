/* The live threads, and what they wait for. Nothing here collects. The world is stopped, or the
 * thread asked about is the caller. */
#pragma once
#include "jdk/known.h"
#include "runtime/threads.h"

/* Whether the program can see the thread: it has started and not yet ended. */
VM_INLINE bool vm_is_live(const VmThreadRecord *record)
{
    return record->thread.object && vm_thread_of(vm_decode(record->thread.object));
}

/* Their VmThreadRecords, oldest first. The caller frees the array. */
GPtrArray *vm_live_threads(void);

/* Thread.getId. */
VM_INLINE int64_t vm_thread_id(const VmObject *object)
{
    return VM_FIELD(int64_t, object, vm_offsets.thread_id);
}

/* A VmThreadStatus. */
VM_INLINE int32_t vm_status_of(const VmThreadRecord *record)
{
    return VM_FIELD(int32_t, vm_decode(record->thread.object), vm_offsets.thread_status);
}

bool vm_is_parked(const VmThreadRecord *record);

/* The monitor or the park blocker that the thread waits for, or NULL. */
VmObject *vm_awaited_by(const VmThreadRecord *record);

/* The Thread that holds what `record` waits for, or NULL. */
VmObject *vm_obstacle_of(const VmThreadRecord *record);

/* NULL unless `object` is a synchronizer that a thread owns. */
VmObject *vm_synchronizer_owner(const VmObject *object);

/* A GPtrArray of VmThreadRecords for each cycle, in which each waits for the next. The caller frees
 * the outer array. */
GPtrArray *vm_find_deadlocks(bool with_synchronizers);

/* In nanoseconds; -1 when the system will not say. */
int64_t vm_cpu_time(const VmThreadRecord *record);
int64_t vm_user_time(const VmThreadRecord *record);
