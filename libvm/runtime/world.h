/* What the parts of the thread system share among themselves. */
#pragma once
#include "runtime/threads.h"

/* safepoints.c: the list of threads. The record is not running while it is added or removed. */
void vm_world_add(VmThreadRecord *record);
void vm_world_remove(VmThreadRecord *record);
/* Makes an exception sent by Thread.stop pending; false if there was one. */
bool vm_deliver_sent_exception(VmThread *thread);

/* blocking.c */
void vm_set_status(const VmThread *thread, VmThreadStatus status);
/* When the thread is interrupted, clears that, throws InterruptedException and returns false. */
bool vm_check_interrupt(VmThread *thread, const char *message);
bool vm_is_interrupted(const VmThread *thread);
/* The vm_nano_time at which `millis` have passed; VM_FOREVER when that is beyond reach. */
int64_t vm_deadline(int64_t millis);
/* Waits for the thread's wakeup event, and may return early. False once the deadline is past. */
bool vm_block_until(VmThread *thread, int64_t deadline);

/* monitors.c */
void vm_locks_init(VmThread *thread);
void vm_release_all_locks(VmThread *thread);

/* threads.c, for the boot */
bool vm_threads_init(VmThread *thread);
