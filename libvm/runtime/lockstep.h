/* --gc-deterministic: the library's threads that handle references run only while the program
 * waits for them. Without that option, nothing here has any effect. */
#pragma once
#include "runtime/threads.h"

/* Before the OS thread of `record` is made, and as the first thing that it does. */
void vm_lockstep_enrol(VmThreadRecord *record);
void vm_lockstep_enter(VmThreadRecord *record);

/* Once the library has started. Until then those threads are held back. */
void vm_lockstep_begin(VmThread *thread);

/* Waits until they have nothing left to do. */
void vm_lockstep_settle(VmThread *thread);
