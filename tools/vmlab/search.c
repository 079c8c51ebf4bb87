/* The search for the smallest heap in which a program ends with its usual output. Each probe is a
 * result, so a search that was interrupted takes the same path again without launching. */
#include "runner.h"

enum {
    FIRST_GUESS = 16,       /* MiB */
    PRECISION_DIVISOR = 50, /* the answer is within this part of itself, or 1 MiB */
    MOST_SLOWDOWN = 20,     /* a heap that makes the program this much slower is too small */
    LEAST_PATIENCE = 10,    /* seconds */
};

typedef struct {
    Runner *runner;
    Launch launch;
    const Result *usual; /* in the heap that the VM chooses */
    uint32_t outcomes[OUTCOME_COUNT];
    GError **error;
} Search;

static Heap heap_of(int64_t mebibytes)
{
    return (Heap){mebibytes ? words("%" PRId64 "m", mebibytes) : words("default"),
                  .bytes = mebibytes * MIB};
}

static const Result *probe(Search *search, int64_t mebibytes, uint32_t round)
{
    Runner *runner = search->runner;
    Launch *launch = &search->launch;

    launch->heap = heap_of(mebibytes);
    launch->round = round;
    const Result *known = g_hash_table_lookup(runner->done, launch_job(launch));
    if (known)
        return known;
    runner_show(runner, words("[smallest heap] %s, %s, heap %s", launch->program->name,
                              launch->configuration->name, launch->heap.label));
    return runner_keep(runner, launch_run(launch, &runner->study->machine, search->error),
                       search->error);
}

static bool fits(Search *search, int64_t mebibytes)
{
    const Result *result = probe(search, mebibytes, 0);

    if (!result)
        return false;
    Outcome outcome = result->outcome
                          ?: result->output != search->usual->output ? OUTCOME_WRONG_OUTPUT
                                                                     : OUTCOME_OK;
    search->outcomes[outcome]++;
    return outcome == OUTCOME_OK;
}

/* Doubles, then bisects. In MiB; 0 if nothing fits. */
static int64_t narrow(Search *search)
{
    int64_t low = SMALLEST_HEAP / MIB - 1, high = FIRST_GUESS, most = LARGEST_HEAP / MIB;

    while (!fits(search, high)) {
        if (*search->error || high == most)
            return 0;
        low = high;
        high = MIN(2 * high, most);
    }
    while (!*search->error && high - low > MAX(high / PRECISION_DIVISOR, 1)) {
        int64_t middle = (low + high) / 2;

        *(fits(search, middle) ? &high : &low) = middle;
    }
    return high;
}

static const Result *conclude(Search *search, int64_t mebibytes, Outcome outcome,
                              const char *detail)
{
    Launch answer = {search->launch.program, search->launch.configuration, heap_of(mebibytes),
                     .phase = PHASE_MIN_HEAP};

    return runner_keep(search->runner,
                       launch_conclude(&answer, &search->runner->study->machine, outcome, detail),
                       search->error);
}

const Result *search_known(const Runner *runner, const Program *program,
                           const Configuration *configuration)
{
    const Result *known = NULL;

    /* The first that found a heap stands, so that jobs keep their sizes as files merge. */
    for (EACH(const Result, result, runner->results->list))
        if (result->phase == PHASE_MIN_HEAP && result->program.id == program->id &&
            result->configuration.id == configuration->id && !(known && known->heap))
            known = result;
    return known;
}

const Result *search_min_heap(Runner *runner, const Program *program,
                              const Configuration *configuration, GError **error)
{
    Search search = {runner, {program, configuration, .phase = PHASE_SEARCH}, .error = error};
    const Result *known = search_known(runner, program, configuration);

    if (known)
        return known;
    for (uint32_t round = 0; round < 2; round++) {
        const Result *result = probe(&search, 0, round);

        if (!result)
            return NULL;
        if (result->outcome != OUTCOME_OK)
            return conclude(&search, 0, result->outcome,
                            words("%s in the default heap: %s", outcome_names[result->outcome],
                                  result->detail));
        if (search.usual && search.usual->output != result->output)
            return conclude(&search, 0, OUTCOME_WRONG_OUTPUT,
                            "the output varies from launch to launch; see ignore and check-output");
        search.usual = result;
    }
    double patience = MOST_SLOWDOWN * search.usual->metrics[METRIC_WALL] / NANOS_PER_SECOND;
    search.launch.timeout = MIN(MAX(patience, LEAST_PATIENCE), program->timeout);
    int64_t mebibytes = narrow(&search);
    return *error ? NULL
                  : conclude(&search, mebibytes, mebibytes ? OUTCOME_OK : OUTCOME_ERROR,
                             describe_failures(search.outcomes));
}

bool search_all(Runner *runner, GError **error)
{
    for (EACH(const Program, program, runner->study->programs)) {
        for (EACH(const Configuration, configuration, runner->study->configurations)) {
            const Result *found = search_min_heap(runner, program, configuration, error);

            if (!found)
                return false;
            g_ptr_array_add(runner->used, (void *)found);
        }
    }
    return true;
}
