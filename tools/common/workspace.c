#include "workspace.h"

/* A path with no entries, as nothing lies below a device. */
#define NO_CLASS_PATH "/dev/null/none"

Workspace workspace_new(Tool *tool, char *const *arguments, bool takes_words)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new(), words = g_strv_builder_new();

    for (; *arguments; arguments++)
        g_strv_builder_add(takes_words && !g_file_test(*arguments, G_FILE_TEST_EXISTS) ? words
                                                                                       : paths,
                           *arguments);
    return (Workspace){tool, .paths = g_strv_builder_end(paths),
                       .words = g_strv_builder_end(words)};
}

void workspace_clear(Workspace *workspace)
{
    inventory_clear(&workspace->inventory);
    g_clear_pointer(&workspace->program, program_free);
    g_clear_pointer(&workspace->path, class_path_free);
    g_strfreev(workspace->paths);
    g_strfreev(workspace->words);
}

bool workspace_open(Workspace *workspace, SearchOptions *options, bool needs_class_path)
{
    g_autoptr(GError) error = NULL;

    if (!options->class_path && !needs_class_path && (*workspace->paths || options->module))
        options->class_path = g_strdup(NO_CLASS_PATH);
    workspace->options = options;
    workspace->path = class_path_new(options, workspace->paths, &error);
    if (!workspace->path)
        return tool_report(workspace->tool, STATUS_ERROR, "%s", error->message);
    workspace->program = program_new(workspace->path);
    return true;
}

bool workspace_take_inventory(Workspace *workspace)
{
    return inventory_take(&workspace->inventory, workspace->tool, workspace->path, workspace->paths,
                          workspace->options->module);
}

Class *workspace_load(const Workspace *workspace, const char *name)
{
    Class *cls = program_load(workspace->program, cf_text(name));

    if (!cls->failure)
        return cls;
    g_autofree char *shown = lk_class_name(&cls->lk);
    tool_report(workspace->tool, STATUS_FINDING, "%s cannot be loaded: %s: %s", shown,
                cls->failure->error, cls->failure->message);
    return NULL;
}
