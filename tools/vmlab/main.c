/* vmlab: runs experiments on VMs, and reports them. See docs/vmlab.md. */
#include "report.h"
#include "runner.h"

#define DEFAULT_RESULTS "vmlab.jsonl"

typedef enum { COMMAND_RUN, COMMAND_MINHEAP, COMMAND_JOBS, COMMAND_REPORT, COMMAND_COUNT } Command;
static const char *const command_names[] = {"run", "minheap", "jobs", "report"};
static const char *const format_names[] = {"text", "html", "csv", "json"};

/* Each is the key of [study] that has the same name, and wins over it. */
static const struct {
    const char *key, *argument, *summary;
} study_options[] = {
    {"gc", "NAME,...", "The collectors to compare"},
    {"engine", "NAME,...", "The engines to compare"},
    {"escape", "NAME,...", "The escape analyses to compare"},
    {"heap", "SIZE,...", "Heaps: 64m, 2x (the smallest) or default; for report, the one to chart"},
    {"min-heap", "SIZE", "Take this as the smallest heap, and do not search"},
    {"options", "OPTIONS", "More options for modvm"},
    {"launches", "N", "Measured launches of each combination (default: 10)"},
    {"warmup", "N", "Launches before those, which are set apart (default: 1)"},
    {"timeout", "SECONDS", "End a launch that takes longer (default: 600)"},
    {"seed", "N", "Of the order of the launches (default: 1)"},
    {"time-pattern", "REGEX", "Take the time in ms from this pattern's group in the output"},
    {"ignore", "REGEX", "Do not compare the lines of output that match"},
    {"check-output", "BOOL", "Whether to compare outputs (default: true)"},
    {"expect", "FILE", "The right output"},
    {"results", "FILE", "Add results here (default: STUDY.jsonl, or " DEFAULT_RESULTS ")"},
    {"machine", "NAME", "Record this for the host's name"},
};

typedef struct {
    char *study[G_N_ELEMENTS(study_options)];
    GStrv baselines;
    char *job, *output, *format, *figures, *reference;
    gboolean json, csv, quiet;
} Options;

static void options_clear(Options *options)
{
    char *const texts[] = {options->job, options->output, options->format, options->figures,
                           options->reference};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(options->study); i++)
        g_free(options->study[i]);
    g_strfreev(options->baselines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

typedef struct {
    Tool *tool;
    const Options *options;
    Command command;
    Format format;
    char **argv;     /* all of it */
    char **operands; /* after the command's name */
    char **java;     /* after "--"; NULL if there is none */
    GPtrArray *sections;
} Task;

static GStrv parse_options(Tool *tool, char **argv, Options *options)
{
    g_autoptr(GOptionContext) context =
        g_option_context_new("run|minheap|jobs|report [FILE...] [-- JAVA-ARGUMENTS]");
    const GOptionEntry entries[] = {
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->baselines,
         "Compare with another JVM too; may be repeated", "COMMAND"},
        {"job", 0, 0, G_OPTION_ARG_FILENAME, &options->job,
         "Run only this launch, as vmlab jobs names it", "ID"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Show no progress", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "Write the report to a .html, .csv, .json or .txt file", "FILE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &options->format,
         "text, html, csv or json; without -o, to standard output", "FORMAT"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "The same as --format=json", NULL},
        {"csv", 0, 0, G_OPTION_ARG_NONE, &options->csv, "The same as --format=csv", NULL},
        {"figures", 0, 0, G_OPTION_ARG_FILENAME, &options->figures,
         "Write each chart as an SVG file too", "FOLDER"},
        {"relative-to", 0, 0, G_OPTION_ARG_FILENAME, &options->reference,
         "Divide times by this configuration's (default: the first)", "NAME"},
        G_OPTION_ENTRY_NULL,
    };

    g_option_context_set_summary(
        context, "Compares VMs, collectors, engines and escape analyses, with confidence intervals "
                 "and charts.\n\n"
                 "Commands:\n"
                 "  run      run a study, or what is left of it, and report it\n"
                 "  minheap  find the smallest heap of each program under each configuration\n"
                 "  jobs     print a shell command for each launch that is left\n"
                 "  report   report results files, or one file of modvm --events");
    g_option_context_set_description(
        context, "Examples:\n"
                 "  vmlab run --gc=generational,g1like --escape=none,partial -- -cp app.jar Main\n"
                 "  vmlab run --heap=1.5x,2x,4x --baseline='java -XX:+UseG1GC' -- -jar app.jar\n"
                 "  vmlab run study.ini -o study.html\n"
                 "  vmlab jobs study.ini | parallel -j1\n"
                 "  vmlab report here.jsonl there.jsonl -o both.csv\n"
                 "  vmlab report events.jsonl -o run.html\n");
    for (size_t i = 0; i < G_N_ELEMENTS(study_options); i++) {
        const GOptionEntry entry[] = {{study_options[i].key, 0, 0, G_OPTION_ARG_FILENAME,
                                       &options->study[i], study_options[i].summary,
                                       study_options[i].argument},
                                      G_OPTION_ENTRY_NULL};

        g_option_context_add_main_entries(context, entry, NULL);
    }
    g_option_context_add_main_entries(context, entries, NULL);
    return tool_parse_options(tool, context, NULL, argv);
}

static bool settle_format(Task *task, GError **error)
{
    const Options *options = task->options;
    const char *name = options->json ? "json" : options->csv ? "csv" : options->format ?: options->output ? (strrchr(options->output, '.') ?: ".") + 1 : "text";

    name = g_str_equal(name, "txt") ? "text" : name;
    while (task->format < FORMAT_COUNT && !g_str_equal(name, format_names[task->format]))
        task->format++;
    return task->format < FORMAT_COUNT ||
           fail(error, "a format is text, html, csv or json, not \"%s\"", name);
}

static bool settle_command(Task *task, char **arguments, GError **error)
{
    const Options *options = task->options;

    while (*arguments && task->command < COMMAND_COUNT &&
           !g_str_equal(*arguments, command_names[task->command]))
        task->command++;
    task->operands = arguments + (*arguments != NULL);
    if (!*arguments || task->command == COMMAND_COUNT)
        return fail(error, "the command is run, minheap, jobs or report; try --help");
    if (options->job && task->command != COMMAND_RUN)
        return fail(error, "--job goes with run");
    if ((options->job || task->command == COMMAND_JOBS) &&
        (options->output || options->format || options->json || options->csv || options->figures))
        return fail(error, "jobs make no report; use vmlab report after them");
    if (task->command != COMMAND_REPORT)
        return g_strv_length(task->operands) + (task->java && *task->java) == 1 ||
               fail(error, "give one study file, or -- and the arguments of java; try --help");
    for (size_t i = 0; i < G_N_ELEMENTS(study_options); i++)
        if (options->study[i] && !g_str_equal(study_options[i].key, "heap"))
            return fail(error, "--%s does not go with report", study_options[i].key);
    return !options->baselines || fail(error, "--baseline does not go with report");
}

static bool check_output(const Task *task, const char *input, GError **error)
{
    const char *output = task->options->output;

    if (is_same_file(output, input))
        return fail(error, "the report would replace %s", input);
    return !output || output_check(output, error);
}

static bool deliver(const Task *task, Page *page, const char *title, GError **error)
{
    const char *path = task->options->output;
    OutputFile output = {0};

    if (!page_finish(page, title, error) || (path && !output_begin(&output, path, error)))
        return false;
    tool_write(task->tool, page->body);
    return output_end(&output, !task->tool->output_lost, error);
}

static const char *stem_of(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path,
               *dot = strrchr(name, '.');

    return dot && dot > name ? words("%.*s", (int)(dot - name), name) : name;
}

static bool has_heap(const GPtrArray *results, const char *label, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) choices = g_string_new(NULL);

    for (EACH(const Result, result, results))
        if (result->phase == PHASE_MEASURE && g_hash_table_add(seen, (void *)result->heap_label))
            list_add(choices, ", ", result->heap_label);
    return g_hash_table_contains(seen, intern(label)) ||
           fail(error, "--heap: no launches had the heap \"%s\"; the choices are %s", label,
                choices->str);
}

static bool report_results(const Task *task, const GPtrArray *results, const char *source,
                           GError **error)
{
    const Setting *heap =
        task->command == COMMAND_REPORT ? section_find(task->sections->pdata[0], "heap") : NULL;
    g_auto(Page) page = page_new(task->tool, task->format, task->options->figures);
    g_auto(Analysis) analysis = {0};

    if ((heap && !has_heap(results, heap->value, error)) ||
        !analysis_build(&analysis, results, task->options->reference, error))
        return false;
    report_study(&page, &analysis, heap ? heap->value : NULL);
    if (analysis.has_failure)
        task->tool->status = STATUS_FINDING;
    return deliver(task, &page, words("Study: %s", stem_of(source)), error);
}

static bool report_events(const Task *task, Lines *lines, GError **error)
{
    g_auto(Page) page = page_new(task->tool, task->format, task->options->figures);
    g_auto(Timeline) timeline = {0};

    if (!timeline_read(&timeline, lines, task->tool, error))
        return false;
    report_run(&page, &timeline);
    return deliver(task, &page, words("Events: %s", stem_of(lines->path)), error);
}

static bool report(const Task *task, GError **error)
{
    char *const *paths = *task->operands             ? task->operands
                         : task->java && *task->java ? task->java
                                                     : (char *[]){DEFAULT_RESULTS, NULL};
    g_auto(Results) results = results_new();

    for (char *const *path = paths; *path; path++) {
        g_autoptr(FILE) file = fopen(g_str_equal(*path, "-") ? "/dev/stdin" : *path, "re");
        g_auto(Lines) lines = {file, .path = *path};

        if (!file)
            return fail_with_errno(error, "read", *path);
        if (!check_output(task, *path, error))
            return false;
        bool has_lines = lines_next_object(&lines, task->tool, error);
        if (g_str_equal(member_text(lines.object, "format"), EVENTS_FORMAT))
            return paths[1] ? fail(error, "%s has one run's events, so it is reported alone", *path)
                            : report_events(task, &lines, error);
        if (*error || (has_lines && !results_read_lines(&results, &lines, task->tool, error)))
            return false;
    }
    return results.list->len ? report_results(task, results.list, *paths, error)
                             : fail(error, "%s has no results", *paths);
}

static void add_command_line(const Task *task)
{
    const Options *options = task->options;
    g_autofree char *current = g_get_current_dir();
    const char *folder = intern(current);

    for (size_t i = 0; i < G_N_ELEMENTS(study_options); i++)
        if (options->study[i])
            section_add(task->sections->pdata[0],
                        (Setting){study_options[i].key, options->study[i],
                                  words("--%s", study_options[i].key), folder});
    for (char **command = options->baselines; command && *command; command++)
        section_add(sections_add(task->sections, SECTION_BASELINE, *command, "--baseline", folder),
                    (Setting){"command", *command, "--baseline", folder});
    if (task->java && *task->java) {
        char *const *start = task->java + count_vm_options(task->java);
        g_autofree char *name = g_path_get_basename(!*start                      ? "program"
                                                    : **start == '-' && start[1] ? start[1]
                                                                                 : *start);

        section_add(sections_add(task->sections, SECTION_PROGRAM, name, "--", folder),
                    (Setting){"args", shell_line(task->java), "after --", folder});
    }
}

static const char *results_path(const Task *task)
{
    const Setting *setting = section_find(task->sections->pdata[0], "results");
    const char *study = *task->operands;

    if (setting)
        return setting_path(setting, setting->value);
    if (!study)
        return DEFAULT_RESULTS;
    return words("%.*s%s.jsonl", strrchr(study, '/') ? (int)(strrchr(study, '/') + 1 - study) : 0,
                 study, stem_of(study));
}

/* Each job is this very command line, with run for jobs. */
static bool list_jobs(const Task *task, Runner *runner, GError **error)
{
    g_autofree char *folder = g_get_current_dir();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool has_passed_command = false;

    for (char **word = task->argv + 1; *word; word++) {
        bool is_value = word > task->argv + 1 && g_str_has_prefix(word[-1], "--") &&
                        !strchr(word[-1], '=') && !g_str_equal(word[-1], "--quiet") &&
                        !g_str_equal(word[-1], "--color");

        if (!has_passed_command && !is_value && g_str_equal(*word, "jobs"))
            has_passed_command = true;
        else
            g_strv_builder_add(builder, *word);
    }
    g_auto(GStrv) rest = g_strv_builder_end(builder);
    const char *prefix =
        words("cd %s && %s", shell_line((char *[]){folder, NULL}),
              shell_line((char *[]){(char *)installed_program("vmlab"), "run", NULL}));
    if (strchr(prefix, '\n') || strchr(shell_line(rest), '\n'))
        return fail(error,
                    "a job is one line, so no argument or folder name may hold a line break");
    return runner_list_jobs(runner, prefix, shell_line(rest), error);
}

/* The file may also hold other studies, and older builds. */
static bool report_used(const Task *task, const Runner *runner, GError **error)
{
    g_auto(Results) full = results_new();
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) used = g_ptr_array_new();

    if (!results_resume(&full, runner->results->path, NULL, error))
        return false;
    for (EACH(const Result, result, runner->used))
        g_hash_table_add(wanted, (void *)result->id);
    for (EACH(const Result, result, full.list))
        if (g_hash_table_contains(wanted, result->id))
            g_ptr_array_add(used, (void *)result);
    return report_results(task, used, full.path, error);
}

static bool conduct(const Task *task, GError **error)
{
    g_auto(Study) study = {0};
    g_auto(Results) results = results_new();
    const char *path = results_path(task), *job = task->options->job;

    results.is_light = true;
    if (!study_build(&study, task->sections, error) ||
        !results_resume(&results, path, task->tool, error))
        return false;
    g_auto(Runner) runner = runner_new(task->tool, &study, &results, task->options->quiet);
    if (task->command == COMMAND_JOBS)
        return list_jobs(task, &runner, error);
    if (!results_open_for_adding(&results, error) || !check_output(task, path, error) ||
        !check_output(task, *task->operands ?: path, error) ||
        !(task->command == COMMAND_MINHEAP ? search_all(&runner, error)
                                           : runner_run(&runner, job, error)))
        return false;
    runner_show(&runner, NULL);
    return job || report_used(task, &runner, error);
}

static bool perform(Task *task, char **arguments, GError **error)
{
    if (!settle_command(task, arguments, error) || !settle_format(task, error))
        return false;
    if (task->command != COMMAND_REPORT && *task->operands &&
        !sections_read(task->sections, *task->operands, error))
        return false;
    add_command_line(task);
    return task->command == COMMAND_REPORT ? report(task, error) : conduct(task, error);
}

int main(int argc, char **argv)
{
    Tool tool = tool_new("vmlab");
    g_auto(Options) options = {0};
    g_autoptr(GPtrArray) sections = sections_new();
    g_autoptr(GError) error = NULL;
    int count = 0;

    while (count < argc && !g_str_equal(argv[count], "--"))
        count++;
    g_autofree char **own = g_new0(char *, count + 1);
    g_auto(GStrv) arguments =
        parse_options(&tool, memcpy(own, argv, count * sizeof *argv), &options);
    Task task = {&tool, &options, .argv = argv, .java = count < argc ? argv + count + 1 : NULL,
                 .sections = sections};

    if (options.output)
        tool_redirect(&tool);
    if (arguments && !perform(&task, arguments, &error))
        tool_report(&tool, STATUS_ERROR, "%s", error->message);
    return tool.status;
}
