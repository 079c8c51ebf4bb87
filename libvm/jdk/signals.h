/* The signals that Java code handles. */
#pragma once
#include <jvmkit/types.h>

/* Starts the thread that hands signals to the library, and that answers SIGQUIT with a dump. */
bool vm_signals_start(VmThread *thread);

/* From now on, each signal has its default effect. */
void vm_signals_stop(void);
