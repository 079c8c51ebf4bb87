/* The places where objects are made, with their counts. Threads may share them. */
#pragma once
#include "libtext/oracle_format.h"
#include <jvmkit/engine.h>
#include <stdio.h>

enum { SITE_BITS = 28 };

/* The number of the instruction that the thread is at, with its callers and the class of the
 * object. The thread's newest entry has a frame. */
uint32_t site_here(const VmThread *thread, const VmClass *cls);

/* Adds `count` objects, which may be negative, of `size` bytes each. */
void site_count(uint32_t site, uint32_t fate, int64_t count, size_t size);

void sites_write(FILE *file);
