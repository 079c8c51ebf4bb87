/* The walks, what they mean for the verdicts, and the passes that act on verdicts. */
#include "walker.h"

enum { MOST_FIELDS = 64, LONGEST_ARRAY = 16, MOST_OBJECTS = 400, MOST_WALKS = 12, ROUNDS = 2 };

/* An object that is allocated this often anyway stays where it is. */
#define NO_GAIN 0.9F

static bool can_be_virtual(const IrGraph *graph, const IrNode *node)
{
    if (node->op == IR_NEW_ARRAY)
        return allocation_size(node) && node->inputs[0]->value <= LONGEST_ARRAY;
    /* The size comes first, as counting thousands of fields at each site is slow. */
    return ir_may_stay(graph, node->cls) && node->cls->instance_size <= 16 * MOST_FIELDS &&
           ir_field_count(node->cls) <= MOST_FIELDS;
}

static void walk(Walker *w)
{
    w->has_failed = false;
    w->change_count = 0;
    g_ptr_array_set_size(w->flows, 0);
    for (Info *info = w->infos; info < w->infos + w->info_count; info++)
        memset(info, 0, offsetof(Info, may_be_virtual));
    IR_EACH_BLOCK(w->graph, block) {
        Path *path = &w->paths[block->order];
        *path = start_block(w, block);
        IR_EACH_NODE(block, node)
            walk_node(w, path, node);
        if (block->successor_count == 1 && block->successors[0]->order <= block->order)
            end_turn(w, block);
    }
}

static void rule_out_losses(Walker *w)
{
    for (Info *info = w->infos; info < w->infos + w->info_count; info++)
        if (info->is_delayed && info->cost >= NO_GAIN * info->home->frequency)
            rule_out(w, &info->may_be_virtual, false);
}

/* An object that flows into a phi is allocated if that is. */
static void spread_delays(const Walker *w)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = 0; i < w->flows->len; i += 2) {
            Info *source = info_of(w, w->flows->pdata[i]);
            if (!source->is_merged && info_of(w, w->flows->pdata[i + 1])->is_delayed)
                changed = source->is_merged = source->is_delayed = true;
        }
    }
}

static IrVerdict *origin_among(IrVerdict *verdicts, const IrVerdict *late)
{
    while (verdicts->allocation != late->from)
        verdicts++;
    return verdicts;
}

static void update_verdicts(IrEscapeJob *job, const Walker *w)
{
    IrVerdict *verdicts = ir_array(job->graph, IrVerdict, job->verdict_count + w->made->len / 2);
    uint32_t count = 0;

    spread_delays(w);
    for (const IrVerdict *verdict = job->verdicts; verdict < job->verdicts + job->verdict_count;
         verdict++) {
        const Info *info = info_of(w, verdict->allocation);
        bool is_taken_out = info->is_name && info->may_be_virtual;
        verdicts[count] = *verdict;
        if (is_taken_out && verdict->escape < IR_ARGUMENT_ESCAPE)
            verdicts[count].escape = info->is_delayed ? IR_PARTIAL_ESCAPE : IR_NO_ESCAPE;
        verdicts[count].is_merged |= info->is_merged;
        if (verdict->from && info->is_merged)
            origin_among(verdicts, verdict)->is_merged = true;
        count += !is_taken_out || !verdict->from;
    }
    for (guint i = 0; i < w->made->len; i += 2) {
        const IrVerdict *origin = ir_verdict_of(job, w->made->pdata[i + 1]);
        verdicts[count++] = (IrVerdict){w->made->pdata[i],
                                        .from = origin->from ? origin->from : origin->allocation};
    }
    job->verdicts = verdicts;
    job->verdict_count = count;
}

/* Not so when a loop is entered with a lock held. An unlock by another name, such as a phi, would
 * release what a real object with its lock left out does not have. */
static bool locks_pair_by_name(const IrGraph *graph)
{
    g_autoptr(GHashTable) locked = g_hash_table_new(NULL, NULL);

    IR_EACH_BLOCK(graph, block) {
        IR_EACH_NODE(block, node) {
            if (node->op == IR_LOCK)
                g_hash_table_add(locked, node->inputs[0]);
            if (node->op == IR_UNLOCK && !g_hash_table_contains(locked, node->inputs[0]))
                return false;
        }
    }
    return true;
}

/* False when there is nothing to try. */
static bool set_up(const Walker *w, const IrEscapeJob *job, bool goes_by_verdicts)
{
    const IrGraph *graph = w->graph;
    bool is_any = false, has_lock = false;

    IR_EACH_BLOCK(graph, block) {
        IR_EACH_NODE(block, node) {
            info_of(w, node)->may_be_virtual = node->op == IR_PHI;
            info_of(w, node)->keeps_locks = !ir_does(graph, IR_STEP_LOCKS);
            has_lock |= node->op == IR_LOCK && ir_does(graph, IR_STEP_LOCKS);
        }
    }
    bool confines = goes_by_verdicts && has_lock && locks_pair_by_name(graph);
    for (uint32_t i = 0; i < MIN(job->verdict_count, MOST_OBJECTS); i++) {
        const IrVerdict *verdict = &job->verdicts[i];
        Info *info = info_of(w, verdict->allocation);
        bool is_chosen =
            !goes_by_verdicts || (verdict->escape == IR_NO_ESCAPE && !job->is_virtualized);
        if (!verdict->allocation->block)
            continue;
        info->may_be_virtual = is_chosen && ir_does(graph, IR_STEP_SCALARS) &&
                               can_be_virtual(graph, verdict->allocation);
        info->is_confined = confines && verdict->escape >= IR_ARGUMENT_ESCAPE;
        is_any |= info->may_be_virtual || info->is_confined;
    }
    return is_any;
}

/* Returns whether it has changed the graph. */
static bool virtualize(IrEscapeJob *job, bool goes_by_verdicts)
{
    IrGraph *graph = job->graph;
    g_autoptr(GHashTable) loop_facts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) flows = g_ptr_array_new(), made = g_ptr_array_new();
    g_autofree Info *infos = g_new0(Info, graph->node_count);
    Walker w = {graph,
                infos,
                graph->node_count,
                ir_array(graph, Path, graph->length),
                ir_array(graph, const Objects *, graph->loop_count),
                loop_facts,
                flows,
                made,
                .has_failed = true};

    if (graph->is_irreducible || !set_up(&w, job, goes_by_verdicts))
        return false;
    find_uses(&w);
    for (uint32_t walks = 0; w.has_failed && walks < MOST_WALKS; walks++) {
        walk(&w);
        rule_out_losses(&w);
    }
    if (w.has_failed || !w.change_count)
        return false;
    w.edits = true;
    walk(&w);
    update_verdicts(job, &w);
    ir_sweep(graph);
    ir_end_pass(graph, "virtualize");
    ir_simplify(graph);
    ir_end_pass(graph, "simplify");
    return true;
}

/* A second round gains from the branches that the first has decided. */
void ir_virtualize(IrEscapeJob *job)
{
    for (uint32_t round = 0; round < ROUNDS && virtualize(job, false); round++)
        continue;
    job->is_virtualized = true;
}

void ir_remove_allocations(IrEscapeJob *job)
{
    ir_escape_begin(job);
    if (!job->verdict_count)
        return;
    job->plugin->analyze(job);
    virtualize(job, true);
    if (job->graph->host->has_stack_objects && ir_does(job->graph, IR_STEP_STACK))
        allocate_on_stack(job);
}
