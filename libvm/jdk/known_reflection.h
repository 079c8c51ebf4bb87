/* The rows of known.h for reflection, modules, stack traces and method handles. */
#pragma once

// clang-format off
#define VM_REFLECTION_CLASSES(X)

#define VM_REFLECTION_FIELDS(X)

#define VM_REFLECTION_METHODS(X)
// clang-format on
