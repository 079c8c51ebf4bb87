/* Removing what nothing needs. */
#include <jvmkit/ir.h>

IrNode *ir_only_input(const IrNode *phi)
{
    IrNode *only = NULL;

    for (uint32_t i = 0; i < phi->input_count; i++) {
        IrNode *input = ir_actual(phi->inputs[i]);
        if (input == phi || input == only)
            continue;
        if (only)
            return NULL;
        only = input;
    }
    return only;
}

static void remove_idle_phis(const IrGraph *graph)
{
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK(graph, block) {
            IR_EACH_PHI(block, phi) {
                IrNode *only = ir_only_input(phi);
                if (only)
                    ir_replace(phi, only);
                changed |= only != NULL;
            }
        }
    }
}

static void absorb(IrBlock *block, IrBlock *next)
{
    ir_remove(block->last);
    IR_EACH_NODE(next, node) {
        ir_remove(node);
        /* The loop that this poll began is no loop any more. */
        if (node->op != IR_POLL)
            ir_insert(block, node, NULL);
    }
    block->successors = next->successors;
    block->successor_count = next->successor_count;
    next->successor_count = 0;
    for (uint32_t i = 0; i < block->successor_count; i++)
        block->successors[i]->predecessors[ir_predecessor_index(block->successors[i], next)] =
            block;
}

static bool join_blocks(const IrGraph *graph)
{
    bool changed = false;

    IR_EACH_BLOCK(graph, block) {
        while (block->successor_count == 1 && block->successors[0]->predecessor_count == 1) {
            absorb(block, block->successors[0]);
            changed = true;
        }
    }
    return changed;
}

typedef struct {
    IrNode **work;
    uint32_t count;
} Marker;

static void use(IrNode *node, void *context)
{
    Marker *marker = context;

    if (node->use_count == UINT16_MAX || ir_is_constant(node))
        return;
    if (!node->use_count++ && !ir_has(node, IR_EFFECT))
        marker->work[marker->count++] = node;
}

static bool is_needed_for_itself(const IrNode *node)
{
    return ir_has(node, IR_EFFECT) || node->flags & IR_VOLATILE;
}

static void remove_unused_nodes(IrGraph *graph)
{
    /* A volatile load may be listed both for itself and for its users. */
    g_autofree IrNode **work = g_new(IrNode *, (size_t)graph->node_count * 2);
    Marker marker = {work, 0};

    IR_EACH_BLOCK(graph, block) {
        IR_EACH_NODE(block, node) {
            node->use_count = 0;
            if (is_needed_for_itself(node))
                work[marker.count++] = node;
        }
    }
    for (ir_forget_states(graph); marker.count;) {
        IrNode *node = work[--marker.count];
        for (uint32_t i = 0; i < node->input_count; i++)
            use(node->inputs[i] = ir_actual(node->inputs[i]), &marker);
        ir_visit_state(graph, node->state, use, &marker);
    }
    IR_EACH_BLOCK(graph, block)
        IR_EACH_NODE(block, node)
            if (!node->use_count && !is_needed_for_itself(node))
                ir_remove(node);
}

void ir_sweep(IrGraph *graph)
{
    ir_analyze(graph);
    remove_idle_phis(graph);
    if (join_blocks(graph))
        ir_analyze(graph);
    remove_unused_nodes(graph);
}
