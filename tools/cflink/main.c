/* cflink: finds linkage errors before a program runs. See docs/cflink.md. */
#include "report.h"
#include "views.h"

typedef struct {
    SearchOptions search;
    char **entries, **exports, *hierarchy, *colour;
    gboolean json, all, layout, vtable, init_order;
} Options;

static void options_clear(Options *options)
{
    search_options_clear(&options->search);
    g_strfreev(options->entries);
    g_strfreev(options->exports);
    g_free(options->hierarchy);
    g_free(options->colour);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static const OptionAlias aliases[] = {
    {"-cp", "--class-path"},
    {"-classpath", "--class-path"},
    {"--hierarchy", "--hierarchy=dot"},
    {"--color", "--color=always"},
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
        {"color", 0, 0, G_OPTION_ARG_FILENAME, &options->colour, "auto, always or never", "WHEN"},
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
    return tool_choose_colour(tool, options->colour);
}

/* What one run works with. */
typedef struct {
    Tool *tool;
    const Options *options;
    Program *program;
    const Inventory *inventory;
} Run;

static void run_check(const Run *run, const GPtrArray *entries)
{
    const GPtrArray *roots = entries->len ? entries : run->inventory->subjects;
    g_autoptr(Findings) findings = findings_new();
    g_auto(Check) check = check_new(run->program, findings, entries->len > 0);

    if (!roots->len && !run->inventory->duplicates->len && !run->options->search.module) {
        tool_report(run->tool, STATUS_ERROR,
                    "the input has no classes; for a folder of jars, name each");
        return;
    }
    prefetch_classes(run->program->path, roots);
    for (guint i = 0; i < roots->len; i++)
        (check.follows ? check_add_entry : check_add_class)(
            &check, program_load(run->program, cf_text(roots->pdata[i])));
    check_run(&check);
    g_autoptr(GPtrArray) sorted = findings_sorted(findings);
    const Report report = {sorted, run->inventory->duplicates, check.class_count,
                           check.method_count, run->options->all};
    (run->options->json ? report_as_json : report_as_text)(run->tool, &report);
    if (sorted->len)
        run->tool->status = MAX(run->tool->status, STATUS_FINDING);
}

static void show_tables(const Run *run, const char *internal_name)
{
    const Options *options = run->options;
    Class *cls = program_load(run->program, cf_text(internal_name));
    g_autofree char *name = dotted(internal_name);

    if (cls->failure) {
        tool_report(run->tool, STATUS_FINDING, "%s cannot be loaded: %s: %s", name,
                    cls->failure->error, cls->failure->message);
        return;
    }
    if (options->vtable && lk_is_interface(&cls->lk)) {
        tool_report(run->tool, STATUS_ERROR, "%s is an interface; only a class has tables", name);
        return;
    }
    Sheet sheet = sheet_begin(run->tool, options->json, name);
    if (options->layout)
        view_layout(&sheet, run->program, cls);
    if (options->vtable)
        view_tables(&sheet, cls);
    if (options->init_order)
        view_initialization(&sheet, cls);
    sheet_end(&sheet);
}

static void run_views(const Run *run, const GPtrArray *named)
{
    const GPtrArray *subjects = run->inventory->subjects;
    const GPtrArray *focus = !named->len && subjects && subjects->len == 1 ? subjects : named;

    if (!focus->len) {
        tool_report(run->tool, STATUS_ERROR, "name the class to show");
    } else if (run->options->hierarchy) {
        prefetch_classes(run->program->path, run->inventory->names);
        view_hierarchy(run->tool, run->program->path, run->options->hierarchy, focus,
                       run->inventory->names);
    } else {
        for (guint i = 0; i < focus->len; i++)
            show_tables(run, focus->pdata[i]);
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

static bool add_exports(const Run *run)
{
    for (char **request = run->options->exports; request && *request; request++)
        if (!exports_add(run->program->exports, *request))
            return tool_report(run->tool, STATUS_ERROR,
                               "--add-exports takes a module of the JDK and a package, such as "
                               "java.base/sun.nio.ch, not \"%s\"",
                               *request);
    add_manifest_exports(run->program, "Add-Exports");
    add_manifest_exports(run->program, "Add-Opens");
    return true;
}

static void run_on(Tool *tool, const Options *options, char *const *paths, char *const *words)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ClassPath) path = class_path_new(&options->search, paths, &error);
    g_auto(Inventory) inventory = {0};

    if (!path) {
        tool_report(tool, STATUS_ERROR, "%s", error->message);
        return;
    }
    g_autoptr(Program) program = program_new(path);
    const Run run = {tool, options, program, &inventory};
    bool needs_inventory = !shows_tables(options) || *paths;
    if ((needs_inventory &&
         !inventory_take(&inventory, tool, path, paths, options->search.module)) ||
        !add_exports(&run))
        return;
    g_autoptr(GPtrArray) named =
        find_classes(tool, path, is_view(options) ? words : options->entries);
    if (named)
        (is_view(options) ? run_views : run_check)(&run, named);
}

static void sort_arguments_and_run(Tool *tool, Options *options, char **arguments)
{
    g_autoptr(GStrvBuilder) path_list = g_strv_builder_new(), word_list = g_strv_builder_new();

    for (; *arguments; arguments++)
        g_strv_builder_add(is_view(options) && !g_file_test(*arguments, G_FILE_TEST_EXISTS)
                               ? word_list
                               : path_list,
                           *arguments);
    g_auto(GStrv) paths = g_strv_builder_end(path_list), words = g_strv_builder_end(word_list);
    /* As for `java -jar`, the current folder is no part of a program that was named in full. */
    if (!options->search.class_path && (*paths || options->search.module))
        options->search.class_path = g_strdup(NO_CLASS_PATH);
    run_on(tool, options, paths, words);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    Tool tool = tool_new("cflink");
    g_auto(Options) options = {0};
    g_auto(GStrv) arguments = parse_options(&tool, argv, &options);

    if (arguments && check_usage(&tool, &options, arguments))
        sort_arguments_and_run(&tool, &options, arguments);
    return (int)tool.status;
}
