/* --gc-deterministic: the library's threads that handle references run one at a time, while the
 * program waits for them. Without that option, nothing here has any effect. */
#pragma once
#include "runtime/threads.h"

/* Before the OS thread of `record` is made. */
void vm_lockstep_enrol(VmThreadRecord *record);

/* A thread calls these in the safe state: as it starts or wakes, and before it sleeps. */
void vm_lockstep_take_turn(VmThreadRecord *record);
void vm_lockstep_end_turn(const VmThreadRecord *record);

/* Once the library has started. Until then those threads are held back. */
void vm_lockstep_begin(VmThread *thread);

/* Waits until they have nothing left to do. */
void vm_lockstep_settle(VmThread *thread);
