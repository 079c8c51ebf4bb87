/* The rows of known.h for JNI, signals, Unsafe and management. */
#pragma once

// clang-format off
#define VM_SERVICE_CLASSES(X)

#define VM_SERVICE_FIELDS(X)

#define VM_SERVICE_METHODS(X)
// clang-format on
