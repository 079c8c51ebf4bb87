/* heapgraph: explains heap dumps. See docs/heapgraph.md. */
#include "common/attach.h"
#include "common/output_file.h"
#include "common/progress.h"
#include "drawing.h"
#include "files.h"
#include "objects.h"

enum { MOST_BOXES = 2000 };

typedef struct {
    gboolean histogram, diff, json;
    char *pid, *paths_to, *output, *format, *graph, *from, *limit, *layout;
} Options;

static void options_clear(Options *options)
{
    char *const texts[] = {options->pid,   options->paths_to, options->output, options->format,
                           options->graph, options->from,     options->limit,  options->layout};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* The options, checked. */
typedef struct {
    Tool *tool;
    const Options *options;
    int pid;
    Layout layout;
    uint32_t limit;
    const Format *format; /* NULL for a report */
    GraphKind graph;
} Task;

static GStrv parse_options(Tool *tool, char **argv, Options *options)
{
    g_autoptr(GOptionContext) context = g_option_context_new("DUMP");
    const GOptionEntry entries[] = {
        {"pid", 'p', 0, G_OPTION_ARG_FILENAME, &options->pid, "Take the dump from a running VM",
         "PID"},
        {"histogram", 0, 0, G_OPTION_ARG_NONE, &options->histogram,
         "Show only the table of classes", NULL},
        {"paths-to", 0, 0, G_OPTION_ARG_FILENAME, &options->paths_to,
         "Show the shortest strong paths from GC roots", "CLASS|ID"},
        {"diff", 0, 0, G_OPTION_ARG_NONE, &options->diff, "Compare two dumps, the earlier first",
         NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json,
         "Write the table of classes, or of --diff, as JSON Lines", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "Export a graph to a .svg, .png, .dot, .json or .graphml file", "FILE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &options->format,
         "Export in this format; without -o, to standard output", "FORMAT"},
        {"graph", 'g', 0, G_OPTION_ARG_FILENAME, &options->graph,
         "Export objects (the default), dominators or classes", "GRAPH"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &options->from,
         "Export only what these objects lead to", "CLASS|ID|roots"},
        {"limit", 'n', 0, G_OPTION_ARG_FILENAME, &options->limit,
         "Show at most N rows, paths or boxes; 0 shows all", "N"},
        {"layout", 0, 0, G_OPTION_ARG_FILENAME, &options->layout,
         "Size objects as hotspot, hotspot-large, hotspot-32 or modvm does, or by "
         "header=N,array-header=N,reference=N,alignment=N",
         "LAYOUT"},
        G_OPTION_ENTRY_NULL,
    };

    g_option_context_set_summary(
        context, "Shows what fills a Java heap, what keeps it alive, and the likely leak.\n"
                 "A DUMP is an HPROF file, which may be gzipped, or - for standard input.");
    g_option_context_set_description(
        context, "Examples:\n"
                 "  heapgraph dump.hprof                     # what fills the heap\n"
                 "  heapgraph --paths-to=Session dump.hprof  # why are these alive?\n"
                 "  heapgraph -o heap.svg --pid=4242         # a picture of a running VM's heap\n");
    g_option_context_add_main_entries(context, entries, NULL);
    return tool_parse_options(tool, context, NULL, argv);
}

/* Reports `error`, about `subject` unless that is NULL. Gives false. */
static bool report_error(Tool *tool, const char *subject, const GError *error)
{
    progress_clear();
    return tool_report(tool, STATUS_ERROR, "%s%s%s", subject ?: "", subject ? ": " : "",
                       error->message);
}

static bool settle_export(Task *task, const char *dump)
{
    const Options *options = task->options;
    Tool *tool = task->tool;
    const char *format = options->format ?: (strrchr(options->output, '.') ?: ".") + 1;
    g_autoptr(GError) error = NULL;

    task->format = format_named(format);
    if (!task->format)
        return tool_report(tool, STATUS_ERROR,
                           "a format is svg, png, dot, json or graphml, not \"%s\"", format);
    while (options->graph && task->graph < GRAPH_COUNT &&
           !g_str_equal(options->graph, graph_names[task->graph]))
        task->graph++;
    if (task->graph == GRAPH_COUNT)
        return tool_report(tool, STATUS_ERROR,
                           "--graph takes objects, dominators or classes, not \"%s\"",
                           options->graph);
    if (task->graph == GRAPH_CLASSES && options->from)
        return tool_report(tool, STATUS_ERROR, "--from does not go with --graph=classes");
    if (limit_or(task->limit, 0) > MOST_BOXES)
        return tool_report(tool, STATUS_ERROR, "a graph's --limit is at most %d, or 0 for all",
                           MOST_BOXES);
    if (task->limit == 0 && (task->format == &format_svg || task->format == &format_png))
        return tool_report(tool, STATUS_ERROR, "--limit=0 is for dot, json and graphml");
    if (is_same_file(options->output, dump))
        return tool_report(tool, STATUS_ERROR, "the output would replace the dump");
    return !options->output || output_check(options->output, &error) ||
           report_error(tool, NULL, error);
}

/* False after a report of bad usage. */
static bool settle(Task *task, char **dumps)
{
    const Options *options = task->options;
    Tool *tool = task->tool;
    bool exports = options->output || options->format;
    guint64 limit = DEFAULT_LIMIT;
    g_autoptr(GError) error = NULL;

    if (options->histogram + options->diff + (options->paths_to != NULL) + exports > 1)
        return tool_report(tool, STATUS_ERROR,
                           "give only one of --histogram, --paths-to, --diff and an export");
    if (g_strv_length(dumps) + (options->pid != NULL) != (options->diff ? 2 : 1))
        return tool_report(tool, STATUS_ERROR, "%s; try --help",
                           options->diff ? "--diff takes two dumps, or one and --pid"
                                         : "give one dump, or --pid");
    if (options->json && (exports || options->paths_to))
        return tool_report(tool, STATUS_ERROR, "--json is for tables; a graph takes --format=json");
    if (!exports && (options->graph || options->from))
        return tool_report(tool, STATUS_ERROR, "--graph and --from need -o or --format");
    if (options->limit &&
        !g_ascii_string_to_unsigned(options->limit, 10, 0, G_MAXINT, &limit, NULL))
        return tool_report(tool, STATUS_ERROR, "--limit takes a number, not \"%s\"",
                           options->limit);
    task->limit = (uint32_t)limit;
    if ((options->pid && !attach_parse_pid(options->pid, &task->pid, &error)) ||
        (options->layout && !layout_parse(options->layout, &task->layout, &error)))
        return report_error(tool, NULL, error);
    return !exports || settle_export(task, *dumps);
}

typedef struct {
    DumpFile file;
    Heap *heap;
    Tree *dominators;
} Analysis;

static void analysis_clear(Analysis *analysis)
{
    g_clear_pointer(&analysis->dominators, tree_free);
    g_clear_pointer(&analysis->heap, heap_free);
    dump_file_clear(&analysis->file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

/* With a NULL `path`, the dump comes from the VM. False after a report. */
static bool analyse(const Task *task, const char *path, Analysis *analysis)
{
    g_autoptr(GError) error = NULL;

    if (path ? dump_file_open(&analysis->file, path, &error)
             : dump_file_request(&analysis->file, task->pid, &error))
        analysis->heap = heap_read(analysis->file.dump, task->layout, &error);
    if (!analysis->heap)
        return report_error(task->tool, path, error);
    analysis->dominators = tree_new(analysis->heap, spanning_dominators(analysis->heap));
    return true;
}

/* It comes after the results, where it will be seen. */
static void warn_of_damage(const Task *task, const char *path, const Analysis *analysis)
{
    const GError *damage = analysis->file.damage ?: analysis->heap->damage;

    progress_clear();
    if (damage)
        tool_report(task->tool, STATUS_FINDING,
                    "warning: %s: %s; the results cover only what could be read",
                    path ?: "the VM's dump", damage->message);
}

static void write_report(const Task *task, const GString *text)
{
    progress_clear();
    tool_write(task->tool, text);
}

static void compare(const Task *task, char **dumps)
{
    g_autoptr(GHashTable) comparison = comparison_new();
    g_autoptr(GString) out = g_string_new(NULL);

    for (int i = 0; i < 2; i++) {
        g_auto(Analysis) analysis = {0};

        if (!analyse(task, dumps[i], &analysis))
            return;
        comparison_add(comparison, analysis.heap, analysis.dominators, i == 1);
        warn_of_damage(task, dumps[i], &analysis);
    }
    report_comparison(&(Report){task->tool, .out = out, .json = task->options->json}, comparison,
                      limit_or(task->limit, 0));
    write_report(task, out);
}

static void report(const Task *task, const Analysis *analysis, const GArray *targets)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Report report = {task->tool, analysis->heap, analysis->dominators, out, task->options->json};

    if (targets)
        report_paths(&report, targets, task->limit);
    else if (task->options->histogram || report.json)
        report_histogram(&report, limit_or(task->limit, 0));
    else
        report_summary(&report, task->limit);
    write_report(task, out);
}

static void export(const Task *task, const Analysis *analysis, const GArray *starts)
{
    const char *path = task->options->output;
    Tool *tool = task->tool;
    g_autoptr(GError) error = NULL;
    OutputFile output = {0};

    if (path && !output_begin(&output, path, &error)) {
        report_error(tool, NULL, error);
        return;
    }
    if (path)
        tool_redirect(tool);
    drawing_export(&(Drawing){tool, analysis->heap, analysis->dominators, task->format, task->graph,
                              starts, !task->options->from, .limit = task->limit});
    if (!output_end(&output, tool->status != STATUS_ERROR, &error))
        report_error(tool, NULL, error);
}

static void explain(const Task *task, const char *path)
{
    const Options *options = task->options;
    const char *name =
        g_strcmp0(options->from, "roots") ? options->from ?: options->paths_to : NULL;
    g_auto(Analysis) analysis = {0};
    g_autoptr(GError) error = NULL;

    if (!analyse(task, path, &analysis))
        return;
    g_autoptr(GArray) named =
        name ? objects_named(analysis.heap, name, task->format, &error) : NULL;
    if (error)
        report_error(task->tool, path, error);
    else if (task->format)
        export(task, &analysis, named);
    else
        report(task, &analysis, named);
    warn_of_damage(task, path, &analysis);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    Tool tool = tool_new("heapgraph");
    g_auto(Options) options = {0};
    g_auto(GStrv) dumps = parse_options(&tool, argv, &options);
    Task task = {&tool, .options = &options};

    if (dumps && settle(&task, dumps)) {
        if (options.diff)
            compare(&task, dumps);
        else
            explain(&task, *dumps);
    }
    return (int)tool.status;
}
