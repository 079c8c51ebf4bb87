/* Going on after an access to memory that is gone. */
#pragma once
#include <ucontext.h>

/* Makes a signal's handler return to the instruction after the one that faulted, which must have
 * an operand in memory. What it would have loaded stays undefined; a compare-and-swap succeeds. */
void vm_skip_access(ucontext_t *context);
