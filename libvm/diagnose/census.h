/* The set of reachable objects, found without the collector's help. A collector's walk also shows
 * fillers, and dead objects whose references lead nowhere. */
#pragma once
#include <jvmkit/gc.h>

/* Valid while the world stays stopped. Referents, and all loaded classes, count as reachable. */
typedef struct VmCensus VmCensus;

VmCensus *vm_census_take(void);
void vm_census_free(VmCensus *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VmCensus, vm_census_free)

/* In the order of their addresses. */
void vm_census_each(const VmCensus *census, VmObjectCallback callback, void *context);
