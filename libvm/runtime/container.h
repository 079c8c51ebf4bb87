/* What the process may use of the machine, within the limits of its control groups (v1 or v2). */
#pragma once
#include <jvmkit/compiler.h>
#include <jvmkit/types.h>

/* In bytes; -XX:MaxRAM overrides it. */
size_t vm_available_memory(void);
