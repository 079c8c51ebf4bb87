#include "analysis.h"
#include "pauses.h"

enum { DISTINCT_DIGITS = 6 };

bool cell_is_whole(const Cell *cell)
{
    return cell->metrics[METRIC_TIME].count && !cell->detail;
}

bool cells_share_heap(const Cell *a, const Cell *b)
{
    return a->first->heap == b->first->heap && a->first->heap_label == b->first->heap_label;
}

double cell_saving(const Cell *cell)
{
    double saved =
        sample_mean(&cell->metrics[METRIC_REMOVED]) + sample_mean(&cell->metrics[METRIC_ON_STACK]);

    return saved / (saved + sample_mean(&cell->metrics[METRIC_ALLOCATED]));
}

static void cell_free(void *data)
{
    Cell *cell = data;

    g_array_unref(cell->histogram);
    g_array_unref(cell->utilisation);
    g_free(cell);
}

static void group_free(void *data)
{
    Group *group = data;

    g_ptr_array_unref(group->cells);
    g_ptr_array_unref(group->min_heaps);
    g_free(group);
}

void analysis_clear(Analysis *analysis)
{
    GPtrArray **arrays[] = {&analysis->groups, &analysis->overall, &analysis->machines,
                            &analysis->programs, &analysis->configurations};

    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_clear_pointer(arrays[i], g_ptr_array_unref);
}

static guint subject_index(const GPtrArray *subjects, const Subject *wanted)
{
    guint index = 0;

    while (index < subjects->len && ((const Subject *)subjects->pdata[index])->id != wanted->id)
        index++;
    return index;
}

static const char *subject_name(const GPtrArray *subjects, const Subject *wanted)
{
    return ((const Subject *)subjects->pdata[subject_index(subjects, wanted)])->name;
}

const char *analysis_configuration_name(const Analysis *analysis, const Result *result)
{
    return subject_name(analysis->configurations, &result->configuration);
}

static void note_subject(GPtrArray *subjects, Subject subject)
{
    if (subject_index(subjects, &subject) == subjects->len)
        g_ptr_array_add(subjects, g_memdup2(&subject, sizeof subject));
}

static int compare_subjects(const void *a, const void *b)
{
    return COMPARE((*(const Subject *const *)a)->order, (*(const Subject *const *)b)->order);
}

/* Two of one name, such as two builds, are told apart by the start of their ids. */
static void settle_subjects(GPtrArray *subjects)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) repeated = g_hash_table_new(NULL, NULL);

    g_ptr_array_sort(subjects, compare_subjects);
    for (EACH(const Subject, subject, subjects))
        if (!g_hash_table_add(seen, (void *)subject->name))
            g_hash_table_add(repeated, (void *)subject->name);
    for (EACH(Subject, subject, subjects))
        if (g_hash_table_contains(repeated, subject->name))
            subject->name = words("%s #%.*s", subject->name, DISTINCT_DIGITS, subject->id);
}

static void collect_subjects(Analysis *analysis, const GPtrArray *results)
{
    for (EACH(const Result, result, results)) {
        Subject configuration = result->configuration;

        configuration.order -= result->is_baseline ? INT32_MAX : 0;
        note_subject(analysis->machines, result->machine);
        note_subject(analysis->programs, result->program);
        note_subject(analysis->configurations, configuration);
    }
    settle_subjects(analysis->machines);
    settle_subjects(analysis->programs);
    settle_subjects(analysis->configurations);
}

/* A result with its place in the report. */
typedef struct {
    const Result *result;
    guint machine, program, series;
} Placed;

static int compare_groups(const Placed *a, const Placed *b)
{
    return COMPARE(a->machine, b->machine) ?: COMPARE(a->program, b->program);
}

/* Heap 0 is the VM's own choice, and comes last. */
static int compare_cells(const void *first, const void *second)
{
    const Placed *a = first, *b = second;

    return compare_groups(a, b) ?: COMPARE((uint64_t)a->result->heap - 1, (uint64_t)b->result->heap - 1) ?: strcmp(a->result->heap_label, b->result->heap_label) ?: COMPARE(a->series, b->series);
}

static bool is_launch(const Result *result)
{
    return result->phase == PHASE_MEASURE || result->phase == PHASE_WARMUP;
}

/* The output of most launches: of the baselines, if any of those ended well. In a tie nothing
 * tells who is right, and it is NULL. */
static const char *agreed_output(const Placed *start, const Placed *end, bool asks_baselines)
{
    g_autoptr(GHashTable) votes = g_hash_table_new(NULL, NULL);
    const char *winner = NULL;
    guint most = 0;

    for (const Placed *at = start; at < end; at++) {
        const Result *result = at->result;

        if (!is_launch(result) || result->outcome != OUTCOME_OK ||
            (asks_baselines && !result->is_baseline))
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(votes, result->output)) + 1;
        g_hash_table_insert(votes, (void *)result->output, GUINT_TO_POINTER(count));
        winner = count > most ? result->output : count == most ? NULL : winner;
        most = MAX(most, count);
    }
    return !most && asks_baselines ? agreed_output(start, end, false) : winner;
}

static void add_good_launch(Cell *cell, const Result *result)
{
    for (Metric i = 0; i < METRIC_COUNT; i++)
        sample_add(&cell->metrics[i], result->metrics[i]);
    g_array_append_vals(cell->histogram, result->histogram->data, result->histogram->len);
    uint32_t count = cell->metrics[METRIC_TIME].count;
    if (count == 1)
        g_array_append_vals(cell->utilisation, result->utilisation->data, result->utilisation->len);
    g_array_set_size(cell->utilisation, MIN(cell->utilisation->len, result->utilisation->len));
    for (size_t i = 0; i < cell->utilisation->len; i++)
        point_at(cell->utilisation, i)->y +=
            (point_at(result->utilisation, i)->y - point_at(cell->utilisation, i)->y) / count;
}

static void add_launch(Cell *cell, const Result *result, const char *agreed)
{
    Outcome outcome = result->outcome
                          ?: result->output != agreed ? OUTCOME_WRONG_OUTPUT
                                                      : OUTCOME_OK;

    cell->outcomes[outcome]++;
    cell->launches += result->phase == PHASE_MEASURE;
    if (outcome == OUTCOME_OK && result->phase == PHASE_MEASURE)
        add_good_launch(cell, result);
    if (outcome == OUTCOME_OK || cell->detail)
        return;
    cell->detail = result->outcome ? result->detail
                   : agreed        ? "the output differs from that of the other launches"
                            : "no output is the most common; see ignore, expect and check-output";
}

static Group *build_group(const Analysis *analysis, const Placed *start, const Placed *end)
{
    Group group = {start->result, subject_name(analysis->machines, &start->result->machine),
                   subject_name(analysis->programs, &start->result->program),
                   g_ptr_array_new_with_free_func(cell_free), g_ptr_array_new()};
    const char *agreed = agreed_output(start, end, true);
    const Placed *opener = NULL;

    for (const Placed *at = start; at < end; at++) {
        if (at->result->phase == PHASE_MIN_HEAP)
            g_ptr_array_add(group.min_heaps, (void *)at->result);
        if (!is_launch(at->result))
            continue;
        if (!opener || compare_cells(opener, at) != 0) {
            Cell cell = {at->result,
                         analysis_configuration_name(analysis, at->result),
                         at->series,
                         .histogram = points_new(),
                         .utilisation = points_new(),
                         .ratio = {NAN, NAN, NAN}};
            g_ptr_array_add(group.cells, g_memdup2(&cell, sizeof cell));
            opener = at;
        }
        add_launch(group.cells->pdata[group.cells->len - 1], at->result, agreed);
    }
    for (EACH(Cell, cell, group.cells))
        histogram_settle(cell->histogram);
    return g_memdup2(&group, sizeof group);
}

static void build_groups(Analysis *analysis, const GPtrArray *results)
{
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(Placed));

    for (EACH(const Result, result, results)) {
        Placed placed = {result, subject_index(analysis->machines, &result->machine),
                         subject_index(analysis->programs, &result->program),
                         subject_index(analysis->configurations, &result->configuration)};
        g_array_append_val(sorted, placed);
    }
    g_array_sort(sorted, compare_cells);
    const Placed *all = (const Placed *)sorted->data;
    for (size_t start = 0, end = 0; start < sorted->len; start = end) {
        while (end < sorted->len && compare_groups(&all[start], &all[end]) == 0)
            end++;
        g_ptr_array_add(analysis->groups, build_group(analysis, &all[start], &all[end]));
    }
}

/* The first of the group's configurations that has the name, or with NULL the first of all. */
static const Cell *choose_reference(const Group *group, const char *name)
{
    const Cell *chosen = NULL;

    for (EACH(const Cell, cell, group->cells))
        if ((!name || cell->configuration == name || cell->first->configuration.name == name) &&
            (!chosen || cell->series < chosen->series))
            chosen = cell;
    return chosen;
}

static Overall *overall_for(Analysis *analysis, Overall wanted)
{
    for (EACH(Overall, overall, analysis->overall))
        if (overall->machine == wanted.machine && overall->configuration == wanted.configuration &&
            overall->reference == wanted.reference && overall->heap == wanted.heap)
            return overall;
    g_ptr_array_add(analysis->overall, g_memdup2(&wanted, sizeof wanted));
    return analysis->overall->pdata[analysis->overall->len - 1];
}

static void compare_with(Analysis *analysis, const Group *group, Cell *cell, const Cell *chosen)
{
    for (EACH(const Cell, other, group->cells))
        if (other->series == chosen->series && cells_share_heap(cell, other) &&
            cell_is_whole(cell) && cell_is_whole(other))
            cell->reference = other;
    if (cell->series == chosen->series) {
        cell->ratio.value = cell->reference ? 1 : NAN;
        return;
    }
    Overall *overall =
        overall_for(analysis, (Overall){group->machine, cell->configuration, chosen->configuration,
                                        .heap = cell->first->heap_label});

    if (!cell->reference)
        return;
    Ratios alone = {0};
    ratios_add(&alone, &cell->metrics[METRIC_TIME], &cell->reference->metrics[METRIC_TIME]);
    ratios_add(&overall->ratios, &cell->metrics[METRIC_TIME],
               &cell->reference->metrics[METRIC_TIME]);
    cell->ratio = ratios_estimate(&alone);
}

static bool was_meant_for(const Group *group, const char *heap)
{
    for (EACH(const Cell, cell, group->cells))
        if (cell->first->heap_label == heap)
            return true;
    for (EACH(const Result, found, group->min_heaps))
        if (found->heap)
            return false;
    return group->min_heaps->len && g_str_has_suffix(heap, "x");
}

static void count_programs(const Analysis *analysis)
{
    for (EACH(Overall, overall, analysis->overall))
        for (EACH(const Group, group, analysis->groups))
            overall->programs +=
                group->machine == overall->machine && was_meant_for(group, overall->heap);
}

static bool refuse_reference(const Analysis *analysis, const char *name, GError **error)
{
    g_autoptr(GString) choices = g_string_new(NULL);

    for (EACH(const Subject, configuration, analysis->configurations))
        list_add(choices, ", ", configuration->name);
    return fail(error, "--relative-to: no launches are of \"%s\"; the choices are %s", name,
                choices->str);
}

bool analysis_build(Analysis *analysis, const GPtrArray *results, const char *reference,
                    GError **error)
{
    bool has_reference = !reference;

    *analysis = (Analysis){
        g_ptr_array_new_with_free_func(group_free), g_ptr_array_new_with_free_func(g_free),
        g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free),
        .configurations = g_ptr_array_new_with_free_func(g_free)};
    collect_subjects(analysis, results);
    build_groups(analysis, results);
    for (EACH(const Group, group, analysis->groups)) {
        const Cell *chosen = choose_reference(group, intern(reference));

        has_reference |= chosen != NULL;
        for (EACH(Cell, cell, group->cells)) {
            analysis->has_failure |= cell->detail != NULL;
            if (chosen)
                compare_with(analysis, group, cell, chosen);
        }
        for (EACH(const Result, min_heap, group->min_heaps))
            analysis->has_failure |= min_heap->outcome != OUTCOME_OK;
    }
    count_programs(analysis);
    return has_reference || refuse_reference(analysis, reference, error);
}
