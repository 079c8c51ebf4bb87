/* Which packages the JDK's modules let other code use (JVMS 5.3.6). */
#pragma once
#include "class_path.h"
#include <jvmkit/link.h>

typedef struct Exports Exports;

Exports *exports_new(ClassPath *path, LkSymbols *symbols);
void exports_free(Exports *exports);

/* Exports a package to the class path. `request` is MODULE/PACKAGE, perhaps with =ALL-UNNAMED.
 * False when it has another form, or the JDK has no such module. */
bool exports_add(Exports *exports, const char *request);

/* `user` is NULL for the class path. */
bool exports_allow(Exports *exports, const char *module, const LkSymbol *package, const char *user);
