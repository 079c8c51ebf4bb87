/* From a launcher's options to a VM that is ready to boot. */
#pragma once
#include <jvmkit/types.h>

/* Applies JAVA_TOOL_OPTIONS, the strings in `given` and _JAVA_OPTIONS in that order, then finds the
 * plugins and the JDK. For --help-vm and --list-plugins it prints, and ends the process.
 * `ignore_unknown` is JavaVMInitArgs.ignoreUnrecognized. */
bool vm_configure(const GPtrArray *given, bool ignore_unknown, GError **error);
