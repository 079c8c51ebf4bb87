/* How tools find this VM and reach it: the files that HotSpot keeps in /tmp. */
#pragma once
#include <stdbool.h>

/* Announces the VM, once SIGQUIT is handled. Nothing listens until a tool asks. */
void vm_attach_start(void);

/* For SIGQUIT: when a tool is asking by its trigger file, listens and returns true. */
bool vm_attach_on_request(void);

/* Removes the files. Safe in a signal handler. */
void vm_attach_stop(void);
