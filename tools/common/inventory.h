/* The names of the classes on a class path, and those that it has more than once. */
#pragma once
#include "class_path.h"

/* A class that is never loaded from `hidden`, as `used` comes first. */
typedef struct {
    const char *name, *used, *hidden;
    bool differs;
} Duplicate;

/* Names are in internal form. */
typedef struct {
    GPtrArray *names;    /* of every class outside the JDK, and of the chosen module's */
    GPtrArray *subjects; /* those that come from the arguments or that module */
    GArray *duplicates;  /* of Duplicate, grouped by `hidden` */
    GStringChunk *text;
} Inventory;

/* `paths` are the jars, folders and class files among the arguments; `module` may be NULL. What
 * cannot be read is reported, and makes the result false. */
bool inventory_take(Inventory *inventory, Tool *tool, ClassPath *path, char *const *paths,
                    const char *module);
void inventory_clear(Inventory *inventory);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inventory, inventory_clear)

/* The internal names of the classes that a user calls `words`, which may be NULL; NULL after a
 * report. Any of a word's last dots may stand for the $ of a nested class. */
GPtrArray *find_classes(Tool *tool, ClassPath *path, char *const *words);

/* Reads and parses those classes on every processor, so that they are at hand. */
void prefetch_classes(ClassPath *path, const GPtrArray *names);
