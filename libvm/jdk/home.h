/* Finds the JDK. The launcher and the VM both link this. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* The real path of a JDK 17: `chosen` if that is not NULL, else the one whose launcher is running,
 * else JAVA_HOME, else the one whose java is on PATH. The first that applies must be right.
 * The caller frees it. */
char *vm_find_jdk(const char *chosen, GError **error);

/* JAVA_VERSION from the JDK's `release` file, or NULL. The caller frees it. */
char *vm_jdk_version(const char *home);

/* Whether `file` is lib/modules of the JDK in `home`, through any links. */
bool vm_is_modules_of(const char *home, const char *file);
