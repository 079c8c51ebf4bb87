/* The verifier's host, over a class path. */
#pragma once
#include "common/class_path.h"
#include <jvmkit/verify.h>

/* The classes as one class sees them: its own name stands for it, whatever the path holds.
 * For one thread. */
typedef struct {
    VfHost host;
    ClassPath *path;
    CfArena *arena;
    GHashTable *classes;  /* by name */
    GHashTable *failures; /* from the name of each class that cannot be loaded, to why */
} Hierarchy;

/* It borrows `path` and `arena`. */
Hierarchy hierarchy_new(ClassPath *path, CfArena *arena);
void hierarchy_clear(Hierarchy *hierarchy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hierarchy, hierarchy_clear)

/* NULL when a supertype cannot be loaded. */
const VfClass *hierarchy_define(Hierarchy *hierarchy, const CfClass *file);

/* Why `name` could not be loaded or defined, as a sentence about the class at the root of it. */
const char *hierarchy_failure(const Hierarchy *hierarchy, CfText name);
