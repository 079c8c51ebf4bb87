/* The start and the end of the VM. */
#pragma once
#include <jvmkit/types.h>

/* Boots the library, with vm_options, vm_gc and vm_engine set and libjava open. The caller becomes
 * the running thread "main". NULL with `error` unset means that the library has printed why. */
VmThread *vm_boot(GError **error);

/* Waits for the non-daemon threads, runs the shutdown hooks, and stops the world for good. */
void vm_shut_down(VmThread *thread);

/* When the VM started. */
extern int64_t vm_start_nanos, vm_start_epoch_millis;
