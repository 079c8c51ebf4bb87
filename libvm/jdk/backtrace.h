/* Stack traces. */
#pragma once
#include <jvmkit/engine.h>

/* Throwable.fillInStackTrace. It runs no Java code, and never fails: with no room on the heap, the
 * trace is left empty. Nothing may be pending. */
void vm_fill_backtrace(VmThread *thread, VmHandle throwable);
