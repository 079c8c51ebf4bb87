/* The limit on a hierarchy's depth, which spares those who load supertypes by recursion. */
#pragma once
#include "class_path.h"

/* A VM runs out of stack on a hierarchy of about this depth. */
#define MOST_LEVELS 1000
#define TOO_MANY_LEVELS "over " G_STRINGIFY(MOST_LEVELS) " levels of supertypes"

/* Whether a chain of supertypes above `cls` is longer than that. Each class of the path is measured
 * once. A ring of supertypes may give either answer. Threads may share the path. */
bool has_too_many_levels(ClassPath *path, const CfClass *cls);
