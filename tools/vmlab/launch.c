#include "launch.h"
#include "libtext/json.h"
#include "output.h"
#include "pauses.h"
#include "process.h"
#include <sys/wait.h>

const char *launch_job(const Launch *launch)
{
    g_autofree char *text = g_strdup_printf(
        "%s %s %s %" PRId64 " %s %u", launch->program->id, launch->configuration->id,
        launch->heap.label, launch->heap.bytes, phase_names[launch->phase], launch->round);
    GChecksum *digest = digest_new();

    digest_add(digest, text);
    return digest_end(digest);
}

/* ZGC logs its pauses as phases. Other collectors would pay for many more lines in each pause. */
static const char *pause_log_option(const Configuration *configuration)
{
    bool is_zgc = g_strv_contains((const char *const *)configuration->command, "-XX:+UseZGC");

    return words("-Xlog:gc%s:file=" CHILD_EVENTS_PATH ":uptimenanos:filecount=0",
                 is_zgc ? "+phases" : "");
}

static GStrv build_command(const Launch *launch)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    int64_t mebibytes = launch->heap.bytes / MIB;

    g_strv_builder_addv(command, (const char **)launch->configuration->command);
    if (mebibytes)
        g_strv_builder_add_many(command, words("-Xms%" PRId64 "m", mebibytes),
                                words("-Xmx%" PRId64 "m", mebibytes), NULL);
    if (launch->configuration->kind == VM_MODVM)
        g_strv_builder_add_many(command, "--events=" CHILD_EVENTS_PATH, "--event-topics=gc",
                                "--stats=" CHILD_STATS_PATH, NULL);
    /* HotSpot would mix its warnings, such as those about a small heap, with the program's output.
     */
    if (launch->configuration->kind == VM_HOTSPOT)
        g_strv_builder_add_many(command, "-Xlog:all=off:stdout", "-Xlog:all=warning:stderr",
                                pause_log_option(launch->configuration), NULL);
    g_strv_builder_addv(command, (const char **)launch->program->arguments);
    return g_strv_builder_end(command);
}

static void open_subject(Json *json, const char *key, const char *name, const char *id)
{
    json_open(json, key, '{');
    json_string(json, "name", name);
    json_string(json, "id", id);
}

static void add_machine(Json *json, const Machine *machine)
{
    open_subject(json, "machine", machine->name, machine->id);
    json_string(json, "processor", machine->processor);
    json_int(json, "processors", machine->processors);
    json_int(json, "memory", machine->memory);
    json_string(json, "system", machine->system);
    json_close(json, '}');
}

static void add_program(Json *json, const Program *program)
{
    open_subject(json, "program", program->name, program->id);
    json_int(json, "order", program->order);
    json_string(json, "args", shell_line(program->arguments));
    json_string(json, "directory", program->directory);
    json_close(json, '}');
}

static void add_configuration(Json *json, const Configuration *configuration)
{
    open_subject(json, "configuration", configuration->name, configuration->id);
    json_int(json, "order", configuration->order);
    json_bool(json, "baseline", configuration->is_baseline);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        json_string(json, axis_names[axis], configuration->plugins[axis]);
    json_string(json, "command", shell_line(configuration->command));
    json_string(json, "environment", java_environment());
    json_string(json, "version", configuration->version);
    json_string(json, "build", configuration->build);
    json_close(json, '}');
}

static Json open_line(const Launch *launch, const Machine *machine, Outcome outcome,
                      const char *detail)
{
    g_autofree char *id = g_uuid_string_random();
    Json json = {.out = g_string_new(NULL)};

    json_open(&json, NULL, '{');
    json_string(&json, "format", RESULTS_FORMAT);
    json_int(&json, "version", RESULTS_VERSION);
    json_string(&json, "id", id);
    json_string(&json, "job", launch_job(launch));
    json_int(&json, "end_epoch_ms", g_get_real_time() / 1000);
    add_machine(&json, machine);
    add_program(&json, launch->program);
    add_configuration(&json, launch->configuration);
    json_string(&json, "heap", launch->heap.label);
    json_int(&json, "heap_bytes", launch->heap.bytes);
    json_string(&json, "phase", phase_names[launch->phase]);
    json_int(&json, "round", launch->round);
    json_string(&json, "outcome", outcome_names[outcome]);
    json_string(&json, "detail", detail);
    return json;
}

static char *close_line(Json *json)
{
    json_close(json, '}');
    return g_string_free(json->out, FALSE);
}

char *launch_conclude(const Launch *launch, const Machine *machine, Outcome outcome,
                      const char *detail)
{
    Json json = open_line(launch, machine, outcome, detail);

    return close_line(&json);
}

static void add_points(Json *json, const char *key, const GArray *points)
{
    json_open(json, key, '[');
    for (size_t i = 0; i < points->len; i++) {
        char pair[80];

        g_snprintf(pair, sizeof pair, "[%.0f,%.9g]", point_at(points, i)->x,
                   point_at(points, i)->y);
        json_literal(json, NULL, pair);
    }
    json_close(json, ']');
}

static void add_pauses(Json *json, VmKind kind, const Process *process)
{
    g_autoptr(GArray) pauses = pauses_read(kind, process->files[CHILD_EVENTS]);
    g_autoptr(GArray) histogram = pauses_histogram(pauses);
    g_autoptr(GArray) utilisation = pauses_utilisation(pauses, (double)process->wall_nanos);

    json_open(json, "pauses", '{');
    json_int(json, "count", pauses->len);
    json_int(json, "total_ns", (int64_t)pauses_total(pauses));
    add_points(json, "histogram", histogram);
    add_points(json, "mmu", utilisation);
    json_close(json, '}');
}

static void add_stats(Json *json, FILE *file)
{
    g_auto(Lines) lines = {.file = file};

    if (lines_next(&lines) && (lines.object = cJSON_ParseWithOpts(lines.text, NULL, true)))
        json_literal(json, "stats", lines_stripped(&lines));
}

static Outcome judge_ending(const Process *process, const char **detail)
{
    Complaints complaints = {0};

    complaints_read(&complaints, process->files[CHILD_ERRORS]);
    if (process->status) {
        /* A VM that cannot start says so on the standard output. */
        Complaints early = {0};
        complaints_read(&early, process->files[CHILD_OUTPUT]);
        complaints = early.ran_out_of_memory && !complaints.ran_out_of_memory ? early : complaints;
    }
    const char *said = complaints.summary ? words(": %s", complaints.summary) : "";
    if (process->timed_out) {
        *detail = words("no end after %g s%s", process->timeout, said);
        return OUTCOME_TIMEOUT;
    }
    if (WIFSIGNALED(process->status)) {
        *detail = words("%s%s", g_strsignal(WTERMSIG(process->status)), said);
        return OUTCOME_CRASH;
    }
    if (!process->status && !complaints.lost_thread_to_memory)
        return OUTCOME_OK;
    *detail = words("exit status %d%s", WEXITSTATUS(process->status), said);
    return complaints.ran_out_of_memory ? OUTCOME_OUT_OF_MEMORY : OUTCOME_ERROR;
}

static Outcome judge_output(const Program *program, Output output, const char **detail)
{
    if (program->timing && isnan(output.nanos))
        *detail = "no line of the output gives a time by time-pattern";
    else if (program->expected && program->expected != output.digest)
        *detail = "the output is not the expected one";
    else
        return OUTCOME_OK;
    return OUTCOME_WRONG_OUTPUT;
}

char *launch_run(const Launch *launch, const Machine *machine, GError **error)
{
    const Program *program = launch->program;
    g_auto(GStrv) command = build_command(launch);
    g_auto(Process) process = {program->directory, .timeout = launch->timeout ?: program->timeout};
    const char *detail = "";

    if (!process_run(&process, command, error))
        return NULL;
    Output output = output_read(program, process.files[CHILD_OUTPUT]);
    rewind(process.files[CHILD_OUTPUT]);
    Outcome outcome = judge_ending(&process, &detail) ?: judge_output(program, output, &detail);
    Json json = open_line(launch, machine, outcome, detail);
    json_string(&json, "command", shell_line(command));
    json_string(&json, "output", program->checks_output ? output.digest : NULL);
    if (outcome == OUTCOME_OK)
        json_int(&json, "time_ns", program->timing ? (int64_t)output.nanos : process.wall_nanos);
    json_int(&json, "wall_ns", process.wall_nanos);
    json_int(&json, "cpu_ns", process.cpu_nanos);
    if (process.peak_bytes)
        json_int(&json, "peak_rss", process.peak_bytes);
    if (launch->configuration->kind != VM_OTHER)
        add_pauses(&json, launch->configuration->kind, &process);
    add_stats(&json, process.files[CHILD_STATS]);
    return close_line(&json);
}
