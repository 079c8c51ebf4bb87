#include "runner.h"
#include <sys/ioctl.h>
#include <unistd.h>

static void index_result(Runner *runner, const Result *result)
{
    g_hash_table_insert(runner->anywhere, (void *)result->job, (void *)result);
    if (result->machine.id == runner->study->machine.id)
        g_hash_table_insert(runner->done, (void *)result->job, (void *)result);
}

Runner runner_new(Tool *tool, const Study *study, Results *results, bool is_quiet)
{
    Runner runner = {tool,
                     study,
                     results,
                     is_quiet,
                     g_hash_table_new(NULL, NULL),
                     g_hash_table_new(NULL, NULL),
                     .used = g_ptr_array_new()};

    for (EACH(const Result, result, results->list))
        index_result(&runner, result);
    return runner;
}

void runner_clear(Runner *runner)
{
    runner_show(runner, NULL);
    g_hash_table_unref(runner->done);
    g_hash_table_unref(runner->anywhere);
    g_ptr_array_unref(runner->used);
}

void runner_show(Runner *runner, const char *text)
{
    g_autoptr(GString) line = g_string_new(NULL);
    struct winsize window;

    fputs(runner->shows_line ? "\r\033[K" : "", stderr);
    runner->shows_line = false;
    if (!text || runner->is_quiet)
        return;
    text_add_escaped(line, cf_text(text), ESCAPE_TERMINAL);
    runner->shows_line = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col &&
                         g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    if (runner->shows_line && g_utf8_strlen(line->str, -1) >= window.ws_col)
        *g_utf8_offset_to_pointer(line->str, window.ws_col - 1) = '\0';
    fprintf(stderr, "%s%s", line->str, runner->shows_line ? "" : "\n");
}

const Result *runner_keep(Runner *runner, char *line, GError **error)
{
    const Result *result = line ? results_add(runner->results, line, error) : NULL;

    g_free(line);
    if (result)
        index_result(runner, result);
    return result;
}

static bool has_multiples(const Study *study)
{
    for (EACH(const Heap, heap, study->heaps))
        if (heap->multiple)
            return true;
    return false;
}

/* Every configuration gets the same heaps, which are multiples of the first one's smallest.
 * `*bytes` is 0 if there is none. */
static bool settle_min_heap(Runner *runner, const Program *program, bool may_search, int64_t *bytes,
                            GError **error)
{
    const Configuration *first = runner->study->configurations->pdata[0];

    *bytes = program->min_heap;
    if (*bytes || !has_multiples(runner->study))
        return true;
    const Result *found = may_search ? search_min_heap(runner, program, first, error)
                                     : search_known(runner, program, first);
    if (!found)
        return !may_search && fail(error,
                                   "the smallest heap of %s is not known yet; run vmlab minheap "
                                   "first, or give min-heap",
                                   program->name);
    g_ptr_array_add(runner->used, (void *)found);
    *bytes = found->heap;
    if (!*bytes) {
        runner_show(runner, NULL);
        tool_report(runner->tool, STATUS_FINDING,
                    "%s has no smallest heap, so its multiples are not run: %s", program->name,
                    found->detail);
    }
    return true;
}

/* A launch for each cell of the study. */
static GArray *plan_cells(Runner *runner, bool may_search, GError **error)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Launch));
    int64_t min_heap;

    for (EACH(const Program, program, runner->study->programs)) {
        if (!settle_min_heap(runner, program, may_search, &min_heap, error))
            return NULL;
        for (EACH(const Heap, heap, runner->study->heaps)) {
            Launch cell = {program, .heap = *heap};

            /* 1.1 has no exact binary form, and 1.1 x 10 must not round up to 12. */
            if (heap->multiple)
                cell.heap.bytes =
                    (int64_t)ceil(heap->multiple * (double)min_heap / MIB - 1e-6) * MIB;
            if (heap->multiple && !min_heap)
                continue;
            for (EACH(const Configuration, configuration, runner->study->configurations)) {
                cell.configuration = configuration;
                g_array_append_val(cells, cell);
            }
        }
    }
    return g_steal_pointer(&cells);
}

typedef struct {
    Launch launch;
    const char *job;
    uint32_t cell;
} Step;

/* Each round has every cell once, in an order of its own, so a drift in the machine's speed
 * falls on all alike. */
static GArray *plan_steps(const Study *study, const GArray *cells)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_autoptr(GRand) random = g_rand_new_with_seed(study->seed);

    for (uint32_t round = 0; round < study->warmup + study->launches; round++) {
        for (uint32_t cell = 0, start = steps->len; cell < cells->len; cell++) {
            Step step = {g_array_index(cells, Launch, cell), .cell = cell};
            uint32_t place = start + (uint32_t)g_rand_int_range(random, 0, (int32_t)cell + 1);

            step.launch.phase = round < study->warmup ? PHASE_WARMUP : PHASE_MEASURE;
            step.launch.round = round < study->warmup ? round : round - study->warmup;
            step.job = launch_job(&step.launch);
            g_array_append_val(steps, step);
            g_array_index(steps, Step, start + cell) = g_array_index(steps, Step, place);
            g_array_index(steps, Step, place) = step;
        }
    }
    return steps;
}

typedef struct {
    uint32_t launched, left;
    double nanos;
} Pace;

static void note_pace(Pace *pace, const Result *result)
{
    pace->launched++;
    pace->nanos += MAX(result->metrics[METRIC_WALL], 0);
}

/* A cell that has not run yet is taken to be like the others. */
static const char *time_left(const Pace *paces, size_t count)
{
    double known = 0, sum = 0, nanos = 0, unknown = 0;

    for (const Pace *pace = paces; pace < paces + count; pace++) {
        double each = pace->launched ? pace->nanos / pace->launched : 0;

        known += pace->launched > 0;
        sum += each;
        nanos += each * pace->left;
        unknown += pace->launched ? 0 : pace->left;
    }
    if (!known)
        return "";
    int64_t seconds = (int64_t)ceil((nanos + unknown * sum / known) / NANOS_PER_SECOND);
    return words(", %" PRId64 ":%02d:%02d left", seconds / 3600, (int)(seconds / 60 % 60),
                 (int)(seconds % 60));
}

static const char *describe(const Launch *launch)
{
    return words("%s, %s, heap %s%s", launch->program->name, launch->configuration->name,
                 launch->heap.label, launch->phase == PHASE_WARMUP ? ", warm-up" : "");
}

static const Result *run_step(Runner *runner, const Step *step, GError **error)
{
    const Result *result =
        runner_keep(runner, launch_run(&step->launch, &runner->study->machine, error), error);

    if (result && result->outcome != OUTCOME_OK) {
        runner_show(runner, NULL);
        tool_report(runner->tool, STATUS_FINDING, "%s: %s: %s", describe(&step->launch),
                    outcome_names[result->outcome], result->detail);
    }
    return result;
}

static bool run_steps(Runner *runner, const GArray *steps, size_t cell_count, GError **error)
{
    g_autofree Pace *paces = g_new0(Pace, cell_count + 1);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();

    for (size_t i = 0; i < steps->len; i++) {
        Step *step = &g_array_index(steps, Step, i);
        const Result *result = g_hash_table_lookup(runner->done, step->job);

        g_ptr_array_add(result ? runner->used : pending, result ? (void *)result : step);
        if (result)
            note_pace(&paces[step->cell], result);
        else
            paces[step->cell].left++;
    }
    uint32_t number = steps->len - pending->len;
    if (number && !runner->is_quiet) {
        runner_show(runner, NULL);
        tool_report(runner->tool, STATUS_OK, "%u of %u launches are already in %s", number,
                    steps->len, runner->results->path);
    }
    for (EACH(const Step, step, pending)) {
        g_autofree char *line =
            g_strdup_printf("[%u/%u%s] %s", ++number, steps->len, time_left(paces, cell_count),
                            describe(&step->launch));

        runner_show(runner, line);
        const Result *result = run_step(runner, step, error);
        if (!result)
            return false;
        g_ptr_array_add(runner->used, (void *)result);
        note_pace(&paces[step->cell], result);
        paces[step->cell].left--;
    }
    return true;
}

static bool run_job(Runner *runner, const GArray *steps, const char *job, GError **error)
{
    for (size_t i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);

        if (g_str_equal(step->job, job))
            return g_hash_table_contains(runner->done, step->job) || run_step(runner, step, error);
    }
    return fail(
        error,
        "the study has no job %s; if it, a program or a VM has changed, run vmlab jobs again", job);
}

bool runner_run(Runner *runner, const char *job, GError **error)
{
    g_autoptr(GArray) cells = plan_cells(runner, !job, error);

    if (!cells)
        return false;
    g_autoptr(GArray) steps = plan_steps(runner->study, cells);
    return job ? run_job(runner, steps, job, error) : run_steps(runner, steps, cells->len, error);
}

bool runner_list_jobs(Runner *runner, const char *prefix, const char *suffix, GError **error)
{
    g_autoptr(GArray) cells = plan_cells(runner, false, error);
    g_autoptr(GString) lines = g_string_new(NULL);

    if (!cells)
        return false;
    g_autoptr(GArray) steps = plan_steps(runner->study, cells);
    for (size_t i = 0; i < steps->len; i++) {
        const char *job = g_array_index(steps, Step, i).job;

        if (!g_hash_table_contains(runner->anywhere, job))
            g_string_append_printf(lines, "%s --job=%s %s\n", prefix, job, suffix);
    }
    tool_write(runner->tool, lines);
    return true;
}
