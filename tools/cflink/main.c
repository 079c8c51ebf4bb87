/* cflink: finds linkage errors before a program runs. See docs/cflink.md. */
#include "common/workspace.h"
#include "report.h"
#include "views.h"

typedef struct {
    SearchOptions search;
    char **entries, **exports, *hierarchy;
    gboolean json, all, layout, vtable, init_order;
} Options;

static void options_clear(Options *options)
{
    search_options_clear(&options->search);
    g_strfreev(options->entries);
    g_strfreev(options->exports);
    g_free(options->hierarchy);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static const OptionAlias aliases[] = {
    {"-cp", "--class-path"},
    {"-classpath", "--class-path"},
    {"--hierarchy", "--hierarchy=dot"},
    {NULL, NULL},
};

static GStrv parse_options(Tool *tool, char **argv, Options *options)
{
    g_autoptr(GOptionContext) context = g_option_context_new("JAR... [CLASS...]");
    const GOptionEntry entries[] = {
        {"class-path", 0, 0, G_OPTION_ARG_FILENAME, &options->search.class_path,
         "The libraries that the jars use; also -cp, -classpath", "PATH"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->entries,
         "Check only what this class can reach; may be repeated", "CLASS"},
        {"add-exports", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->exports,
         "Allow the use of a package inside the JDK", "MODULE/PACKAGE"},
        {"module", 'm', 0, G_OPTION_ARG_FILENAME, &options->search.module,
         "Check a module of the JDK", "NAME"},
        {"jdk", 0, 0, G_OPTION_ARG_FILENAME, &options->search.system, "The JDK to use", "FOLDER"},
        {"all", 'a', 0, G_OPTION_ARG_NONE, &options->all, "List every place and duplicate", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Write JSON", NULL},
        {"layout", 0, 0, G_OPTION_ARG_NONE, &options->layout, "Show where the fields of CLASS lie",
         NULL},
        {"vtable", 0, 0, G_OPTION_ARG_NONE, &options->vtable,
         "Show the method that each call on CLASS selects", NULL},
        {"init-order", 0, 0, G_OPTION_ARG_NONE, &options->init_order,
         "Show what is initialised before CLASS", NULL},
        {"hierarchy", 0, 0, G_OPTION_ARG_FILENAME, &options->hierarchy,
         "Draw the relatives of CLASS as dot (plain --hierarchy), svg or png", "FORMAT"},
        G_OPTION_ENTRY_NULL,
    };

    g_option_context_set_summary(context, "Finds the linkage errors that would come at run time.\n"
                                          "A JAR may also be a folder of classes or a class file.");
    g_option_context_set_description(
        context, "Examples:\n"
                 "  cflink -cp 'lib/*' app.jar           # every reference in app.jar\n"
                 "  cflink --layout java.util.ArrayList  # where its fields lie\n");
    g_option_context_add_main_entries(context, entries, NULL);
    return tool_parse_options(tool, context, aliases, argv);
}

static bool shows_tables(const Options *options)
{
    return options->layout || options->vtable || options->init_order;
}

static bool is_view(const Options *options)
{
    return shows_tables(options) || options->hierarchy;
}

static bool check_usage(Tool *tool, const Options *options, char **arguments)
{
    if (options->hierarchy && (shows_tables(options) || options->json))
        return tool_report(tool, STATUS_ERROR, "--hierarchy goes with no other view, nor --json");
    if (options->entries && (is_view(options) || options->search.module))
        return tool_report(tool, STATUS_ERROR, "--from goes with no view, nor --module");
    if (!*arguments && !options->entries && !options->search.module)
        return tool_report(tool, STATUS_ERROR, "no input; try --help");
    return true;
}

static void run_check(const Workspace *space, const Options *options, const GPtrArray *entries)
{
    const GPtrArray *roots = entries->len ? entries : space->inventory.subjects;
    g_autoptr(Findings) findings = findings_new();
    g_auto(Check) check = check_new(space->program, findings, entries->len > 0);

    if (!roots->len && !space->inventory.duplicates->len && !options->search.module) {
        tool_report(space->tool, STATUS_ERROR, NO_CLASSES);
        return;
    }
    prefetch_classes(space->path, roots);
    for (guint i = 0; i < roots->len; i++)
        (check.follows ? check_add_entry : check_add_class)(
            &check, program_load(space->program, cf_text(roots->pdata[i])));
    check_run(&check);
    g_autoptr(GPtrArray) sorted = findings_sorted(findings);
    const Report report = {sorted, space->inventory.duplicates, check.class_count,
                           check.method_count, options->all};
    (options->json ? report_as_json : report_as_text)(space->tool, &report);
    if (sorted->len)
        space->tool->status = MAX(space->tool->status, STATUS_FINDING);
}

static void show_tables(const Workspace *space, const Options *options, const char *internal_name)
{
    Class *cls = workspace_load(space, internal_name);
    g_autofree char *name = dotted(internal_name);

    if (!cls)
        return;
    if (options->vtable && lk_is_interface(&cls->lk)) {
        tool_report(space->tool, STATUS_ERROR, "%s is an interface; only a class has tables", name);
        return;
    }
    Sheet sheet = sheet_begin(space->tool, options->json, name);
    if (options->layout)
        view_layout(&sheet, space->program, cls);
    if (options->vtable)
        view_tables(&sheet, cls);
    if (options->init_order)
        view_initialization(&sheet, cls);
    sheet_end(&sheet);
}

static void run_views(const Workspace *space, const Options *options, const GPtrArray *named)
{
    const GPtrArray *subjects = space->inventory.subjects;
    const GPtrArray *focus = !named->len && subjects && subjects->len == 1 ? subjects : named;

    if (!focus->len) {
        tool_report(space->tool, STATUS_ERROR, "name the class to show");
    } else if (options->hierarchy) {
        prefetch_classes(space->path, space->inventory.names);
        view_hierarchy(space->tool, space->path, options->hierarchy, focus, space->inventory.names);
    } else {
        for (guint i = 0; i < focus->len; i++)
            show_tables(space, options, focus->pdata[i]);
    }
}

/* `java -jar` takes these from the jar that it starts with, and passes over those it cannot use. */
static void add_manifest_exports(Program *program, const char *key)
{
    const GPtrArray *sources = search_class_path(class_path_search(program->path), NULL);
    const Source *first = sources->len ? sources->pdata[0] : NULL;
    g_autofree char *value =
        first && !source_is_folder(first) ? source_manifest_value(first, key) : NULL;
    g_auto(GStrv) requests = g_strsplit(value ? value : "", " ", -1);

    for (char **request = requests; *request; request++)
        exports_add(program->exports, *request);
}

static bool add_exports(const Workspace *space, const Options *options)
{
    for (char **request = options->exports; request && *request; request++)
        if (!exports_add(space->program->exports, *request))
            return tool_report(space->tool, STATUS_ERROR,
                               "--add-exports takes a module of the JDK and a package, such as "
                               "java.base/sun.nio.ch, not \"%s\"",
                               *request);
    add_manifest_exports(space->program, "Add-Exports");
    add_manifest_exports(space->program, "Add-Opens");
    return true;
}

static void run(Tool *tool, Options *options, char *const *arguments)
{
    g_auto(Workspace) space = workspace_new(tool, arguments, is_view(options));
    bool needs_inventory = !shows_tables(options) || *space.paths;

    if (!workspace_open(&space, &options->search, false) ||
        (needs_inventory && !workspace_take_inventory(&space)) || !add_exports(&space, options))
        return;
    g_autoptr(GPtrArray) named =
        find_classes(tool, space.path, is_view(options) ? space.words : options->entries);
    if (named)
        (is_view(options) ? run_views : run_check)(&space, options, named);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    Tool tool = tool_new("cflink");
    g_auto(Options) options = {0};
    g_auto(GStrv) arguments = parse_options(&tool, argv, &options);

    if (arguments && check_usage(&tool, &options, arguments))
        run(&tool, &options, arguments);
    return (int)tool.status;
}
