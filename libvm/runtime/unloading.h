/* Which arenas a trace keeps alive, and the unloading of the others (JLS 12.7). */
#pragma once
#include "runtime/arenas.h"

/* Collects if metadata has grown much. Fails with OutOfMemoryError when a class file of `size`
 * bytes does not fit. */
bool vm_make_room_for_class(VmThread *thread, size_t size);

/* The roots of the arenas that `trace` does not have to reach first. */
void vm_visit_arena_roots(VmTrace *trace, VmVisitor *visitor);

/* Traces from the arena of each ClassLoader that has survived, until there are no more. */
void vm_reach_live_loaders(VmTrace *trace, VmTracer *tracer);

void vm_unload_classes(const VmTrace *trace);
