/* The program that the arguments of cflink or cfescape name. */
#pragma once
#include "inventory.h"
#include "program.h"

typedef struct {
    Tool *tool;
    const SearchOptions *options;
    GStrv paths; /* the arguments that are jars, folders and class files */
    GStrv words; /* those that are names of classes */
    ClassPath *path;
    Program *program;
    Inventory inventory; /* all NULL until it is taken */
} Workspace;

/* Sorts `arguments` into paths and words. Without `takes_words` each is a path. */
Workspace workspace_new(Tool *tool, char *const *arguments, bool takes_words);
void workspace_clear(Workspace *workspace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workspace, workspace_clear)

/* Each of these gives false or NULL after a report. */

/* As for `java -jar`, the current folder is no part of a program that was named in full, unless
 * `needs_class_path` says that it was not. `options` must outlive the workspace. */
bool workspace_open(Workspace *workspace, SearchOptions *options, bool needs_class_path);
bool workspace_take_inventory(Workspace *workspace);
/* `name` is in internal form. */
Class *workspace_load(const Workspace *workspace, const char *name);

#define NO_CLASSES "the input has no classes; for a folder of jars, name each"
