/* The report of a crash. The VM raises no faults on purpose, so each one is a bug in C code. */
#pragma once
#include <pthread.h>
#include <stdbool.h>

/* After its report, a signal goes to whichever handler the host had. */
void vm_crash_handler_install(void);

/* Lets the calling thread, which has those attributes, report an overflow of its C stack too. */
void vm_crash_guard_thread(const pthread_attr_t *attributes);

/* Whether the signal reports a faulty instruction, which no Java handler can get past. */
bool vm_is_fault_signal(int number);
