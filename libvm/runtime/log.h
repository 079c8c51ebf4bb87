/* Events, and the end of a VM that cannot go on. */
#pragma once
#include "observe/events.h"
#include <jvmkit/gc.h>

/* Prints one line and exits with status 1: for a limit or a broken JDK, not for our own bugs. */
G_NORETURN void vm_fatal(const char *format, ...) G_GNUC_PRINTF(1, 2);
