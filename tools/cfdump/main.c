/* cfdump: shows class files. See docs/cfdump.md. */
#include "cfdump.h"
#include "common/graphviz.h"

typedef struct {
    gboolean only_public, to_protected, to_package, to_private;
    gboolean json, hex, diff;
    char *cfg, *method;
} Options;

static void options_clear(Options *options)
{
    g_free(options->cfg);
    g_free(options->method);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static const OptionAlias aliases[] = {
    SEARCH_ALIASES,
    {"-verbose", "--verbose"},
    {"-public", "--public"},
    {"-protected", "--protected"},
    {"-package", "--package"},
    {"-private", "--private"},
    {"-sysinfo", "--sysinfo"},
    {"-constants", "--constants"},
    {"-help", "--help"},
    {"-version", "--version"},
    {"--cfg", "--cfg=dot"},
    {"-J", NULL},
    {NULL, NULL},
};

static GStrv parse_options(Tool *tool, char **argv, Options *options, Settings *settings,
                           SearchOptions *search)
{
    g_autoptr(GOptionContext) context = g_option_context_new("INPUT...");
    const GOptionEntry entries[] = {
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &settings->verbose,
         "Show the pool, flags and all attributes", NULL},
        {"code", 'c', 0, G_OPTION_ARG_NONE, &settings->code, "Show instructions", NULL},
        {"lines", 'l', 0, G_OPTION_ARG_NONE, &settings->lines,
         "Show line and local variable tables", NULL},
        {"descriptors", 's', 0, G_OPTION_ARG_NONE, &settings->descriptors, "Show descriptors",
         NULL},
        {"constants", 0, 0, G_OPTION_ARG_NONE, &settings->constants,
         "Show the values of constant fields", NULL},
        {"sysinfo", 0, 0, G_OPTION_ARG_NONE, &settings->system_info,
         "Show the path, date, size and SHA-256", NULL},
        {"public", 0, 0, G_OPTION_ARG_NONE, &options->only_public, "Show public members only",
         NULL},
        {"protected", 0, 0, G_OPTION_ARG_NONE, &options->to_protected,
         "Show protected and public members", NULL},
        {"package", 0, 0, G_OPTION_ARG_NONE, &options->to_package, "Show all but private members",
         NULL},
        {"private", 'p', 0, G_OPTION_ARG_NONE, &options->to_private, "Show all members", NULL},
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &options->method,
         "Show only the methods that match: 'get*', 'run()V'", "PATTERN"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Write a line of JSON for each class",
         NULL},
        {"hex", 0, 0, G_OPTION_ARG_NONE, &options->hex,
         "Show each byte beside the field that it encodes", NULL},
        {"cfg", 0, 0, G_OPTION_ARG_FILENAME, &options->cfg,
         "Draw control flow as dot (plain --cfg), svg or png", "FORMAT"},
        {"diff", 0, 0, G_OPTION_ARG_NONE, &options->diff, "Compare two inputs, ignoring pool order",
         NULL},
        G_OPTION_ENTRY_NULL,
    };

    g_option_context_set_summary(
        context,
        "Shows class files as javap does; with no display option, as javap -v -p.\n" INPUT_HELP "\n"
        "javap's spellings, such as -public and -sysinfo, work too.");
    g_option_context_set_description(
        context, "Examples:\n"
                 "  cfdump Foo.class                        # everything in one class\n"
                 "  cfdump -c -cp app.jar com.example.Main  # the code of a class in a jar\n"
                 "  cfdump --diff old.jar new.jar           # what changed\n");
    search_add_options(context, search);
    g_option_context_add_main_entries(context, entries, NULL);
    return tool_parse_options(tool, context, aliases, argv);
}

/* Completes `settings` from the options. False after a report of bad usage. */
static bool settle(Tool *tool, const Options *options, Settings *settings)
{
    int levels =
        options->only_public + options->to_protected + options->to_package + options->to_private;
    int views = options->json + options->hex + options->diff + (options->cfg != NULL);
    bool has_display = settings->verbose || settings->code || settings->lines ||
                       settings->descriptors || settings->constants || settings->system_info;

    if (levels > 1)
        return tool_report(tool, STATUS_ERROR,
                           "choose one of -public, -protected, -package and -private");
    if (views > 1)
        return tool_report(tool, STATUS_ERROR, "choose one of --json, --hex, --cfg and --diff");
    if (views && (has_display || (levels && !options->cfg)))
        return tool_report(tool, STATUS_ERROR, "javap's display options do not apply to this view");
    if (options->method && !g_utf8_validate(options->method, -1, NULL))
        return tool_report(tool, STATUS_ERROR, "the pattern is not UTF-8");
    if (!has_display && !levels)
        settings->verbose = true;
    else if (!options->to_private)
        settings->hidden = CF_ACC_PRIVATE | (options->only_public ? CF_ACC_PROTECTED : 0);
    settings->hides_package = options->only_public || options->to_protected;
    settings->code |= settings->verbose;
    settings->descriptors |= settings->verbose;
    if (options->method) {
        settings->methods = g_pattern_spec_new(options->method);
        settings->matches_descriptor = strchr(options->method, '(') != NULL;
    }
    return true;
}

static void run(Tool *tool, const Options *options, Settings *settings, const SearchOptions *search,
                char **inputs)
{
    GPid renderer;

    if (options->diff && g_strv_length(inputs) != 2) {
        tool_report(tool, STATUS_ERROR, "--diff takes two inputs");
    } else if (options->diff) {
        show_diff(tool, search, inputs, settings);
    } else if (!options->cfg) {
        jobs_run(tool, search, inputs,
                 options->json  ? show_json
                 : options->hex ? show_hex
                                : show_listing,
                 settings);
    } else if (graph_begin(tool, options->cfg, "", &renderer)) {
        jobs_run(tool, search, inputs, show_cfg, settings);
        graph_end(tool, renderer);
    }
    if (options->method && !settings->has_matched && tool->status == STATUS_OK)
        tool_report(tool, STATUS_ERROR, "no method matches \"%s\"", options->method);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    Tool tool = tool_new("cfdump");
    Settings settings = {0};
    g_auto(Options) options = {0};
    g_auto(SearchOptions) search = {0};
    g_auto(GStrv) inputs = parse_options(&tool, argv, &options, &settings, &search);

    if (inputs && settle(&tool, &options, &settings) && inputs_given(&tool, &search, inputs))
        run(&tool, &options, &settings, &search, inputs);
    g_clear_pointer(&settings.methods, g_pattern_spec_free);
    return (int)tool.status;
}
