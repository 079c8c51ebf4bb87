/* cfverify: verifies classes as a JVM does, without running any. See docs/cfverify.md. */
#include "cfverify.h"

enum { STATUS_UNDECIDED = 3 };

typedef struct {
    gboolean frames, json;
} Options;

static const OptionAlias aliases[] = {
    SEARCH_ALIASES,
    {NULL, NULL},
};

static GStrv parse_options(Tool *tool, char **argv, Options *options, SearchOptions *search)
{
    g_autoptr(GOptionContext) context = g_option_context_new("INPUT...");
    const GOptionEntry entries[] = {
        {"frames", 0, 0, G_OPTION_ARG_NONE, &options->frames, "Show the types at each instruction",
         NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Write JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };

    g_option_context_set_summary(
        context, "Verifies classes as a JVM does, without running any.\n" INPUT_HELP);
    g_option_context_set_description(
        context, "Examples:\n"
                 "  cfverify -cp 'lib/*' app.jar  # every class in app.jar\n"
                 "  cfverify --frames Foo.class   # the types at each instruction\n"
                 "\nExit status: 0 if all pass, 1 if one is rejected, 2 for bad usage or input,\n"
                 "3 if a verdict needs a class that is not on the class path.");
    search_add_options(context, search);
    g_option_context_add_main_entries(context, entries, NULL);
    return tool_parse_options(tool, context, aliases, argv);
}

static void summarize(Tool *tool, const Run *run)
{
    g_autoptr(GString) line = g_string_new(NULL);

    g_string_printf(line, "%zu passed, %zu rejected, %zu undecided\n", run->counts[OUTCOME_PASSED],
                    run->counts[OUTCOME_REJECTED], run->counts[OUTCOME_UNDECIDED]);
    tool_write(tool, line);
}

static int verify_inputs(Tool *tool, const Options *options, SearchOptions *search, char **inputs)
{
    g_autoptr(GError) error = NULL;

    search->release = search->release ? search->release : JAVA_RELEASE;
    g_autoptr(ClassPath) path = class_path_new(search, inputs, &error);
    if (!path) {
        tool_report(tool, STATUS_ERROR, "%s", error->message);
        return STATUS_ERROR;
    }
    Run run = {path, options->json ? &json_view : &text_view, options->frames, {0}};
    jobs_run(tool, search, inputs, verify_class, &run);
    if (!options->json)
        summarize(tool, &run);
    if (tool->status != STATUS_OK)
        return (int)tool->status;
    return run.counts[OUTCOME_REJECTED]    ? STATUS_FINDING
           : run.counts[OUTCOME_UNDECIDED] ? STATUS_UNDECIDED
                                           : STATUS_OK;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    Tool tool = tool_new("cfverify");
    Options options = {0};
    g_auto(SearchOptions) search = {0};
    g_auto(GStrv) inputs = parse_options(&tool, argv, &options, &search);

    if (inputs && inputs_given(&tool, &search, inputs))
        return verify_inputs(&tool, &options, &search, inputs);
    return (int)tool.status;
}
