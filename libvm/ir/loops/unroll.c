/* Unrolling small counted loops. */
#include "loops.h"

enum { MOST_NODES = 96, WIDEST = 4 };

/* Whether it only computes, checks or accesses memory; or locks what the next turn will. */
static bool gains(const Loop *l, const IrNode *node)
{
    if (node->op == IR_LOCK || node->op == IR_UNLOCK)
        return ir_does(l->graph, IR_STEP_COARSEN) && is_invariant(l, node->inputs[0]);
    return !ir_has(node, IR_BARRIER) && node->op != IR_COPY && node->op != IR_SAME_BYTES &&
           (!node->state || node->op == IR_GUARD || node->op == IR_POLL) && node->op != IR_DIV &&
           node->op != IR_REM;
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

static bool unroll(Loop *l)
{
    const IrBlock *header = l->loop->header;
    WideLoop wide;

    if (!find_simple_loop(l, &wide) || !size_of(l, header) || !size_of(l, l->last_certain))
        return false;
    uint32_t width = WIDEST;
    while (width * (size_of(l, header) + size_of(l, l->last_certain)) > MOST_NODES)
        width /= 2;
    if (width < 2)
        return false;
    open_wide_loop(&wide, wide_limit(&wide, width), width);
    IrNode *poll = ir_node_copy(l->graph, l->poll);
    poll->state = ir_state_map(l->graph, poll->state, copy_of, &wide);
    ir_insert(wide.header, poll, wide.header->last);
    for (uint32_t turn = 0; turn < width; turn++) {
        copy_block(&wide, header);
        copy_block(&wide, l->last_certain);
        step_phis(&wide, header);
    }
    copy_of(wide.counted.phi, &wide)->flags |= IR_NO_OVERFLOW;
    IR_EACH_PHI(header, phi)
        ir_phi_add(l->graph, phi->inputs[0], copy_of(phi, &wide));
    return true;
}

void ir_unroll(IrGraph *graph)
{
    each_loop(graph, unroll);
}
