#include "loops.h"

static const IrBlock *last_certain_block(const IrBlock *header)
{
    const IrBlock *block = header->predecessors[1];

    for (uint32_t i = 2; i < header->predecessor_count; i++)
        while (!ir_dominates(block, header->predecessors[i]))
            block = block->dominator;
    return block;
}

void each_loop(IrGraph *graph, bool (*pass)(Loop *l))
{
    if (!graph->loop_count)
        return;
    IrFolder folder = ir_folder(graph);
    bool changed = false;

    for (uint32_t i = 0; i < graph->loop_count; i++) {
        IrBlock *header = graph->loops[i]->header;
        Loop l = {folder, graph, header->loop, header->first, last_certain_block(header), NULL};
        while (l.poll->op == IR_PHI)
            l.poll = l.poll->next;
        if (l.poll->op != IR_POLL)
            continue;
        ir_fold_at(&l.folder, header->predecessors[0]);
        changed |= pass(&l);
    }
    if (changed)
        ir_sweep(graph);
}

bool may_guard_entry(const Loop *l, IrReason reason)
{
    IrHost *host = l->graph->host;

    return host->uses_profile &&
           !host->has_trapped(host, l->poll->state->method, l->poll->state->bci, reason);
}

static IrNode *value_at_entry(IrNode *value, void *header)
{
    return value->op == IR_PHI && value->block == header ? ir_actual(value->inputs[0]) : value;
}

void guard_entry(Loop *l, IrTest test, IrReason reason)
{
    if (!l->entry_state)
        l->entry_state = ir_state_map(l->graph, l->poll->state, value_at_entry, l->loop->header);
    ir_guard(&l->folder, test, reason, l->entry_state->bci, l->entry_state);
}

static bool find_counter(const Loop *l, IrNode *tested, Counted *counted)
{
    int64_t addend;
    IrNode *phi = without_addend(tested, &addend);

    if (phi->op != IR_PHI || phi->block != l->loop->header || phi->type != IR_INT)
        return false;
    counted->phi = phi;
    counted->tested = tested;
    counted->next = phi->inputs[1];
    if (without_addend(counted->next, &counted->stride) != phi || !counted->stride)
        return false;
    for (uint32_t i = 2; i < phi->input_count; i++)
        if (without_addend(phi->inputs[i], &addend) != phi || addend != counted->stride)
            return false;
    return tested == phi || tested->inputs[1]->value == counted->stride;
}

static bool is_counted_test(const Loop *l, IrNode *node, Counted *counted)
{
    IrTest test = ir_test_of(node);
    IrBlock *const *ways = node->block->successors;

    if (test.a->type != IR_INT ||
        (node->op == IR_IF && ir_loop_has(l->loop, ways[0]) == ir_loop_has(l->loop, ways[1])))
        return false;
    if (node->op == IR_IF && !ir_loop_has(l->loop, ways[0]))
        test = ir_opposite(test);
    if (is_invariant(l, test.a))
        test = (IrTest){ir_mirror(test.condition), test.b, test.a};
    if (!is_invariant(l, test.b) || !find_counter(l, test.a, counted))
        return false;
    counted->limit = test.b;
    counted->condition = test.condition;
    counted->test = node;
    if (test.condition == IR_NE)
        return llabs(counted->stride) == 1;
    return counted->stride > 0 ? test.condition == IR_LT || test.condition == IR_LE
                               : test.condition == IR_GT || test.condition == IR_GE;
}

bool find_counted(const Loop *l, Counted *counted)
{
    for (uint32_t i = l->loop->header->order; i <= l->last_certain->order; i++) {
        if (!is_certain(l, l->graph->blocks[i]))
            continue;
        IR_EACH_NODE(l->graph->blocks[i], node)
            if ((node->op == IR_IF || node->op == IR_GUARD) && is_counted_test(l, node, counted))
                return true;
    }
    return false;
}
