/* cfescape: says which objects escape and why, without running the program. See docs/cfescape.md.
 */
#include "common/graphviz.h"
#include "common/workspace.h"
#include "listing.h"
#include "oracle.h"

#define DEFAULT_ANALYSIS "partial"

enum { DEFAULT_TOP = 10 };

typedef struct {
    SearchOptions search;
    char *escape, *compare, *method, *graph, *oracle;
    gboolean json, csv, all, closed_world, check_ir;
    int top;
} Options;

static void options_clear(Options *options)
{
    char *texts[] = {options->escape, options->compare, options->method, options->graph,
                     options->oracle};

    search_options_clear(&options->search);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static const OptionAlias aliases[] = {
    {"-cp", "--class-path"},
    {"-classpath", "--class-path"},
    {"--graph", "--graph=dot"},
    {NULL, NULL},
};

static const char examples[] =
    "Examples:\n"
    "  cfescape -cp classes app.Main\n"
    "  cfescape --method='Parser.read*' app.jar\n"
    "  cfescape --escape=intra --compare=connection app.jar\n"
    "  cfescape --method=Main.run --graph=svg app.jar > run.svg\n"
    "  cfescape --oracle=run.oracle app.jar\n\n"
    "Exit status: 0 if all is well, 1 for an unsound verdict or a class that cannot be loaded,\n"
    "2 for bad usage, or input or output that fails.";

static GStrv parse_options(Tool *tool, char **argv, Options *options)
{
    g_autoptr(GOptionContext) context = g_option_context_new("CLASS|JAR...");
    const GOptionEntry entries[] = {
        {"class-path", 0, 0, G_OPTION_ARG_FILENAME, &options->search.class_path,
         "Where classes are found; also -cp, -classpath", "PATH"},
        {"module", 'm', 0, G_OPTION_ARG_FILENAME, &options->search.module,
         "Analyse a module of the JDK", "NAME"},
        {"jdk", 0, 0, G_OPTION_ARG_FILENAME, &options->search.system, "The JDK to use", "FOLDER"},
        {"escape", 0, 0, G_OPTION_ARG_FILENAME, &options->escape,
         "The analysis: none, intra, connection, partial or a plugin; by default " DEFAULT_ANALYSIS,
         "NAME|FILE.so"},
        {"compare", 0, 0, G_OPTION_ARG_FILENAME, &options->compare,
         "Show the sites where this analysis differs", "NAME|FILE.so"},
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &options->method,
         "Only these methods: run, Main.run, Main.run(I)V; * and ? match any text", "PATTERN"},
        {"closed-world", 0, 0, G_OPTION_ARG_NONE, &options->closed_world,
         "Assume that the class path has every class outside the JDK", NULL},
        {"all", 'a', 0, G_OPTION_ARG_NONE, &options->all,
         "Also list inlined sites that escape, and those where two analyses agree", NULL},
        {"graph", 0, 0, G_OPTION_ARG_FILENAME, &options->graph,
         "Draw one method's connection graph as dot (plain --graph), svg or png", "FORMAT"},
        {"oracle", 0, 0, G_OPTION_ARG_FILENAME, &options->oracle,
         "Score the analysis against a file from modvm --escape-oracle", "FILE"},
        {"top", 0, 0, G_OPTION_ARG_INT, &options->top,
         "With --oracle, the missed sites to show; 0 for all", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Write JSON", NULL},
        {"csv", 0, 0, G_OPTION_ARG_NONE, &options->csv, "Write CSV", NULL},
        {"check-ir", 0, 0, G_OPTION_ARG_NONE, &options->check_ir,
         "Check each graph before and after the analysis", NULL},
        G_OPTION_ENTRY_NULL,
    };

    g_option_context_set_summary(context,
                                 "Says how far the objects of each allocation escape, and why.\n"
                                 "A JAR may also be a folder of classes or a class file.");
    g_option_context_set_description(context, examples);
    g_option_context_add_main_entries(context, entries, NULL);
    return tool_parse_options(tool, context, aliases, argv);
}

static bool check_usage(Tool *tool, const Options *options, char **arguments)
{
    if (options->json + options->csv + (options->graph != NULL) > 1)
        return tool_report(tool, STATUS_ERROR, "choose one of --json, --csv and --graph");
    if ((options->compare != NULL) + (options->graph != NULL) + (options->oracle != NULL) > 1)
        return tool_report(tool, STATUS_ERROR, "choose one of --compare, --graph and --oracle");
    if (options->oracle && options->method)
        return tool_report(tool, STATUS_ERROR,
                           "--oracle scores the whole run, so it takes no --method");
    if (options->top < 0)
        return tool_report(tool, STATUS_ERROR, "--top takes a number from 0");
    if (!*arguments && !options->search.module && !options->oracle)
        return tool_report(tool, STATUS_ERROR, "no input; try --help");
    return true;
}

static Format format_of(const Options *options)
{
    return options->json ? AS_JSON : options->csv ? AS_CSV : AS_TEXT;
}

/* The pattern may start after any dot or $ of a.B$C.run, and may go on with the descriptor. */
static bool is_chosen(const char *pattern, const LkMethod *method)
{
    g_autofree char *owner = type_words(method->owner->name->text);
    g_autofree char *name =
        g_strconcat(owner, ".", method->name->text,
                    strchr(pattern, '(') ? method->descriptor->text : NULL, NULL);
    const char *last = name + strlen(owner) + 1;

    for (const char *start = name; start <= last; start++)
        if ((start == name || strchr(".$", start[-1])) && (start == last || strchr(pattern, '.')) &&
            g_pattern_match_simple(pattern, start))
            return true;
    return false;
}

static void add_methods(const Workspace *space, const Options *options, const char *name,
                        GPtrArray *methods)
{
    const Class *cls = workspace_load(space, name);

    if (!cls)
        return;
    for (LkMethod **method = cls->lk.methods; method < cls->lk.methods + cls->lk.method_count;
         method++)
        if ((*method)->file->code && (!options->method || is_chosen(options->method, *method)))
            g_ptr_array_add(methods, *method);
}

static void draw(Analysis *analysis, const char *format, const GPtrArray *methods)
{
    g_autoptr(GString) statements = g_string_new(NULL);
    GPid renderer;

    if (methods->len != 1)
        tool_report(analysis->tool, STATUS_ERROR,
                    "--graph draws one method, not %u; choose it with --method", methods->len);
    else if (draw_method(analysis, methods->pdata[0], statements) &&
             graph_begin(analysis->tool, format, statements->str, &renderer))
        graph_end(analysis->tool, renderer);
}

static void show_classes(const Workspace *space, Analysis *analysis, const Options *options,
                         const GPtrArray *names)
{
    g_autoptr(GPtrArray) methods = g_ptr_array_new();
    g_auto(Analysis) other = {0};

    prefetch_classes(space->path, names);
    for (guint i = 0; i < names->len; i++)
        add_methods(space, options, names->pdata[i], methods);
    if (!names->len)
        tool_report(analysis->tool, STATUS_ERROR, NO_CLASSES);
    else if (options->method && !methods->len)
        tool_report(analysis->tool, STATUS_ERROR, "no method with code matches %s",
                    options->method);
    else if (options->graph)
        draw(analysis, options->graph, methods);
    else if (!options->compare ||
             analysis_open(&other, analysis->tool, analysis->world, options->compare))
        list_methods(&(Listing){analysis, options->compare ? &other : NULL, format_of(options),
                                options->all},
                     methods);
}

static void show_score(Analysis *analysis, const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Oracle) oracle = {0};
    Tool *tool = analysis->tool;

    if (!oracle_read(&oracle, options->oracle, &error)) {
        tool_report(tool, STATUS_ERROR, "%s", error->message);
        return;
    }
    g_auto(Score) score = score_analysis(analysis, &oracle);
    write_scorecard(analysis, &oracle, &score, format_of(options), (uint32_t)options->top);
    if (score.changed_methods)
        tool_report(tool, STATUS_OK,
                    "warning: methods that differ from those that ran, and so are left out: %u",
                    score.changed_methods);
    if (score.unsound->len)
        tool->status = MAX(tool->status, STATUS_FINDING);
}

static void run(Tool *tool, Options *options, char *const *arguments)
{
    g_auto(Workspace) space = workspace_new(tool, arguments, true);
    bool needs_inventory = *space.paths || options->search.module || options->closed_world;

    if (!workspace_open(&space, &options->search, *space.words))
        return;
    g_auto(World) world = world_new(space.program);
    g_auto(Analysis) analysis = {0};
    g_autoptr(GPtrArray) names = find_classes(tool, space.path, space.words);
    if (!names || (needs_inventory && !workspace_take_inventory(&space)) ||
        !analysis_open(&analysis, tool, &world, options->escape ?: DEFAULT_ANALYSIS))
        return;
    world.checks_ir = options->check_ir;
    if (options->closed_world)
        close_world(&world, space.inventory.names);
    for (guint i = 0; needs_inventory && i < space.inventory.subjects->len; i++)
        g_ptr_array_add(names, g_strdup(space.inventory.subjects->pdata[i]));
    if (options->oracle)
        show_score(&analysis, options);
    else
        show_classes(&space, &analysis, options, names);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    Tool tool = tool_new("cfescape");
    g_auto(Options) options = {.top = DEFAULT_TOP};
    g_auto(GStrv) arguments = parse_options(&tool, argv, &options);

    if (arguments && check_usage(&tool, &options, arguments))
        run(&tool, &options, arguments);
    return (int)tool.status;
}
