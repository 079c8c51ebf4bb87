/* cpdump: explains constant pools. See docs/cpdump.md. */
#include "common/graphviz.h"
#include "cpdump.h"

typedef struct {
    gboolean sizes, json;
    char *kinds, *pattern, *graph;
} Options;

static void options_clear(Options *options)
{
    g_free(options->kinds);
    g_free(options->pattern);
    g_free(options->graph);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static const OptionAlias aliases[] = {
    SEARCH_ALIASES,
    {"--graph", "--graph=dot"},
    {NULL, NULL},
};

static GStrv parse_options(Tool *tool, char **argv, Options *options, Query *query,
                           SearchOptions *search)
{
    g_autoptr(GOptionContext) context = g_option_context_new("INPUT...");
    const GOptionEntry entries[] = {
        {"kind", 'k', 0, G_OPTION_ARG_FILENAME, &options->kinds,
         "Choose entries by kind: String,Methodref", "KINDS"},
        {"match", 'e', 0, G_OPTION_ARG_FILENAME, &options->pattern,
         "Choose entries whose text contains this; * and ? are wildcards", "PATTERN"},
        {"unused", 0, 0, G_OPTION_ARG_NONE, &query->unused, "Choose entries that nothing needs",
         NULL},
        {"uses", 'u', 0, G_OPTION_ARG_NONE, &query->uses, "Show what uses each entry", NULL},
        {"sizes", 0, 0, G_OPTION_ARG_NONE, &options->sizes, "Show the total size of each kind",
         NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Write JSON", NULL},
        {"graph", 0, 0, G_OPTION_ARG_FILENAME, &options->graph,
         "Draw the references as dot (plain --graph), svg or png", "FORMAT"},
        G_OPTION_ENTRY_NULL,
    };

    g_option_context_set_summary(
        context, "Shows and searches constant pools, with every reference resolved.\n" INPUT_HELP);
    g_option_context_set_description(
        context, "Examples:\n"
                 "  cpdump Foo.class                       # the whole pool\n"
                 "  cpdump --uses --match=println app.jar  # who calls this method?\n"
                 "  cpdump --sizes --module java.base      # what takes the room?\n");
    search_add_options(context, search);
    g_option_context_add_main_entries(context, entries, NULL);
    return tool_parse_options(tool, context, aliases, argv);
}

static bool add_kind(Tool *tool, const char *name, Query *query)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (uint32_t tag = 0; tag < TAG_COUNT; tag++) {
        if (!cf_tag_name(tag))
            continue;
        if (g_ascii_strcasecmp(name, cf_tag_name(tag)) == 0) {
            query->kinds |= 1U << tag;
            return true;
        }
        g_string_append_printf(known, " %s", cf_tag_name(tag));
    }
    return tool_report(tool, STATUS_ERROR, "no kind is named \"%s\"; there are%s", name,
                       known->str);
}

/* Completes `query` from the options. False after a report of bad usage. */
static bool settle(Tool *tool, const Options *options, Query *query)
{
    g_auto(GStrv) kinds = g_strsplit(options->kinds ? options->kinds : "", ",", -1);

    if (options->graph && (options->sizes || options->json || query->uses))
        return tool_report(tool, STATUS_ERROR,
                           "--graph does not go with --sizes, --json or --uses");
    if (options->sizes && query->uses)
        return tool_report(tool, STATUS_ERROR, "--sizes does not go with --uses");
    for (char **kind = kinds; *kind; kind++)
        if (!add_kind(tool, *kind, query))
            return false;
    if (options->pattern) {
        g_autoptr(GString) pattern = g_string_new("*");

        text_add_escaped(pattern, cf_text(options->pattern), ESCAPE_TERMINAL);
        query->pattern = g_pattern_spec_new(g_string_append_c(pattern, '*')->str);
    }
    query->view = options->graph   ? view_graph
                  : options->sizes ? view_sizes
                  : options->json  ? view_json
                                   : view_text;
    return true;
}

static void run(Tool *tool, const Options *options, Query *query, const SearchOptions *search,
                char **inputs)
{
    GPid renderer = 0;

    if (options->graph && !graph_begin(tool, options->graph, "  rankdir=LR;\n", &renderer))
        return;
    jobs_run(tool, search, inputs, query_class, query);
    if (options->graph)
        graph_end(tool, renderer);
    if (options->sizes)
        print_sizes(tool, &query->sizes, options->json);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    Tool tool = tool_new("cpdump");
    Query query = {0};
    g_auto(Options) options = {0};
    g_auto(SearchOptions) search = {0};
    g_auto(GStrv) inputs = parse_options(&tool, argv, &options, &query, &search);

    if (inputs && settle(&tool, &options, &query) && inputs_given(&tool, &search, inputs))
        run(&tool, &options, &query, &search, inputs);
    g_clear_pointer(&query.pattern, g_pattern_spec_free);
    return (int)tool.status;
}
