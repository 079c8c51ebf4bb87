/* Unrolling small counted loops: in part, or wholly where their turns are few and known. */
#include "loops.h"

enum {
    MOST_NODES = 96,
    WIDEST = 4,
    MOST_FLAT_TURNS = 16,
    MOST_FLAT_NODES = 400,
    FULL_GRAPH = 8000
};

/* Turns for each run of the graph. */
#define WORTH_FLATTENING 0.5F

/* Whether it only computes, checks or accesses memory; or locks what the next turn will. */
static bool gains(const Loop *l, const IrNode *node)
{
    if (node->op == IR_LOCK || node->op == IR_UNLOCK)
        return ir_does(l->graph, IR_STEP_COARSEN) && is_invariant(l, node->inputs[0]);
    return !ir_has(node, IR_BARRIER) && node->op != IR_COPY && node->op != IR_SAME_BYTES &&
           (!node->state || node->op == IR_GUARD || node->op == IR_POLL ||
            node->op == IR_CHECKPOINT) &&
           node->op != IR_DIV && node->op != IR_REM;
}

/* 0 when unrolling it would gain nothing. */
static uint32_t size_of(const Loop *l, const IrBlock *block)
{
    uint32_t size = 0;

    IR_EACH_NODE(block, node) {
        if (!gains(l, node))
            return 0;
        size += node->op == IR_PUT_ELEMENT && node->kind == 'L' ? 8 : node->op != IR_PHI;
    }
    return size;
}

static void copy_block(WideLoop *wide, const IrBlock *block)
{
    IR_EACH_NODE(block, node)
        if (node->op != IR_PHI && node->op != IR_POLL && !ir_has(node, IR_ENDS))
            copy_node(wide, node);
}

/* All phis take their next values at once. */
static void step_phis(WideLoop *wide, const IrBlock *header)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    uint32_t i = 0;

    IR_EACH_PHI(header, phi)
        g_ptr_array_add(values, copy_of(ir_actual(phi->inputs[1]), wide));
    IR_EACH_PHI(header, phi)
        wide->copies[phi->id] = values->pdata[i++];
}

static void copy_turns(WideLoop *wide, uint32_t count)
{
    const Loop *l = wide->original;

    while (count--) {
        copy_block(wide, l->loop->header);
        copy_block(wide, l->last_certain);
        step_phis(wide, l->loop->header);
    }
}

/* 0 when copies of it would gain nothing. */
static uint32_t size_of_turn(const Loop *l)
{
    uint32_t test = size_of(l, l->loop->header), body = size_of(l, l->last_certain);

    return test && body ? test + body : 0;
}

static bool unroll(Loop *l)
{
    const IrBlock *header = l->loop->header;
    WideLoop wide;

    if (!find_long_loop(l, &wide) || !size_of_turn(l))
        return false;
    uint32_t width = WIDEST;
    while (width * size_of_turn(l) > MOST_NODES)
        width /= 2;
    if (width < 2)
        return false;
    open_wide_loop(&wide, wide_limit(&wide, width), width);
    IrNode *poll = ir_node_copy(l->graph, l->poll);
    poll->state = ir_state_map(l->graph, poll->state, copy_of, &wide);
    ir_insert(wide.header, poll, wide.header->last);
    copy_turns(&wide, width);
    copy_of(wide.counted.phi, &wide)->flags |= IR_NO_OVERFLOW;
    IR_EACH_PHI(header, phi)
        ir_phi_add(l->graph, phi->inputs[0], copy_of(phi, &wide));
    return true;
}

void ir_unroll(IrGraph *graph)
{
    each_loop(graph, unroll);
}

/* Above MOST_FLAT_TURNS when they are many or unknown. */
static uint32_t known_turns(IrFolder *f, const Counted *counted)
{
    IrNode *start = ir_actual(counted->phi->inputs[0]);

    if (!ir_is_constant(start) || !ir_is_constant(counted->limit))
        return UINT32_MAX;
    for (uint32_t turns = 0; turns <= MOST_FLAT_TURNS; turns++) {
        IrNode *counter = ir_number(f->graph, IR_INT, start->value + turns * counted->stride);
        if (ir_decide(f, &(IrTest){counted->condition, counter, counted->limit}) == IR_FALSE)
            return turns;
    }
    return UINT32_MAX;
}

/* The header stays, as the test that fails. */
static void leave_at_once(const Loop *l)
{
    IrBlock *header = l->loop->header;

    header->frequency = header->predecessors[0]->frequency;
    ir_unlink(header, header->successors[header->successors[1] == l->last_certain]);
    ir_remove(l->poll);
    ir_remove(header->last);
    ir_insert(header, ir_node_new(l->graph, IR_GOTO, IR_VOID, 0, NULL), NULL);
}

static bool flatten(Loop *l)
{
    WideLoop wide;

    if (l->loop->header->frequency < WORTH_FLATTENING || l->graph->node_count > FULL_GRAPH ||
        !find_simple_loop(l, &wide))
        return false;
    uint32_t turns = known_turns(&l->folder, &wide.counted), size = size_of_turn(l);
    if (turns > MOST_FLAT_TURNS || !size || turns * size > MOST_FLAT_NODES)
        return false;
    start_copies(&wide);
    IR_EACH_PHI(l->loop->header, phi)
        wide.copies[phi->id] = ir_actual(phi->inputs[0]);
    copy_turns(&wide, turns);
    IR_EACH_PHI(l->loop->header, phi)
        phi->inputs[0] = copy_of(phi, &wide);
    leave_at_once(l);
    return true;
}

/* A loop that held only flattened ones may be next. */
void ir_flatten(IrGraph *graph)
{
    for (uint32_t before = graph->loop_count; before; before = graph->loop_count) {
        each_loop(graph, flatten);
        if (graph->loop_count == before)
            return;
        ir_simplify(graph);
    }
}
