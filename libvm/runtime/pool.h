/* What the resolvers of constants and of calls share. */
#pragma once
#include "runtime/loaders.h"

/* The pending exception as a lasting root if it is a LinkageError, which every later attempt must
 * repeat (JVMS 5.4.3); else NULL. Never collects. */
VmHandle vm_keep_linkage_error(VmThread *thread, const VmClass *from);

/* The error with which the class in pool entry `index` failed to resolve, or NULL. */
VmObject *vm_resolution_error(const VmClass *from, uint16_t index);

/* Throws a new error like the one that was kept. */
void vm_repeat_linkage_error(VmThread *thread, VmHandle error);
