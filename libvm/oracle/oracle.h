/* --escape-oracle: how far each object really gets from the frame that made it. */
#pragma once
#include <jvmkit/engine.h>

/* The name of a collector that it can run under, which the caller frees; or NULL. */
char *vm_oracle_collector(void);

/* Once the plugins are chosen, and before the heap is made. The file is written at exit. */
bool vm_oracle_start(const char *path, GError **error);
