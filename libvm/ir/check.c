/* The checker: the shape of the graph, and that each value is defined wherever it is used. */
#include <jvmkit/ir.h>

typedef struct {
    IrGraph *graph;
    bool *is_passed; /* by id: the walk has met the node */
    const IrBlock *block;
    const IrNode *user;
    char *fault;
} Checker;

static void expect(Checker *c, bool holds, const char *what)
{
    if (!holds && !c->fault)
        c->fault = g_strdup_printf("b%u, v%u (%s): %s", c->user->block->id, c->user->id, ir_op_info[c->user->op].name, what);
}

static void check_use(IrNode *value, void *context)
{
    Checker *c = context;

    if (value && ir_is_constant(value))
        return;
    expect(c, value && value->block && value->type != IR_VOID, "it uses what is no value of the graph");
    expect(c, c->fault || (ir_dominates(value->block, c->block) && (value->block != c->block || c->user->op == IR_PHI || c->is_passed[value->id])), "it uses a value that may not have been computed");
}

static void check_node(Checker *c, const IrBlock *block, const IrNode *node)
{
    c->user = node;
    expect(c, node->block == block && ir_has(node, IR_ENDS) == (node == block->last), "just the last node ends a block");
    if (node->op == IR_PHI) {
        expect(c, !node->previous || node->previous->op == IR_PHI, "phis come first");
        expect(c, node->input_count == block->predecessor_count, "a phi has an input for each predecessor");
    }
    expect(c, node->op != IR_CATCH || (node->previous && node->previous->op == IR_CALL), "a catch follows a call");
    for (uint32_t i = 0; i < node->input_count && !c->fault; i++) {
        c->block = node->op == IR_PHI ? block->predecessors[i] : block;
        check_use(node->inputs[i], c);
        expect(c, c->fault || node->op != IR_PHI || node->inputs[i]->type == node->type, "a phi's inputs have its type");
    }
    c->block = block;
    ir_forget_states(c->graph);
    ir_visit_state(c->graph, node->state, check_use, c);
    c->is_passed[node->id] = true;
}

char *ir_check(IrGraph *graph)
{
    g_autofree bool *is_passed = g_new0(bool, graph->node_count);
    Checker c = {.graph = graph, .is_passed = is_passed};

    IR_EACH_BLOCK(graph, block) {
        if (!block->last)
            return g_strdup_printf("b%u is empty", block->id);
        IR_EACH_NODE(block, node)
            check_node(&c, block, node);
        for (uint32_t i = 0; i < block->successor_count; i++)
            expect(&c, block->successor_count == 1 || block->successors[i]->predecessor_count == 1, "an edge leads from a split to a join");
        for (uint32_t i = 0; ir_is_header(block) && i < block->predecessor_count; i++)
            expect(&c, ir_loop_has(block->loop, block->predecessors[i]) == (i > 0), "just the first way into a loop comes from outside");
    }
    return c.fault;
}
