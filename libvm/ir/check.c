/* The checker: the shape of the graph, and that each value is defined wherever it is used. */
#include "check.h"
#include "text/printer.h"

/* The passes walk virtual objects by recursion. */
enum { DEEPEST_VIRTUAL = 1000 };

typedef struct {
    const IrGraph *graph;
    bool *is_passed;        /* by id: the walk has met the node */
    const IrNode **seen_by; /* by id: the last user whose state led to the virtual object */
    IrFault fault;          /* the place of the walk, until it has a rule */
} Checker;

/* False once anything has failed. */
static bool expect(IrFault *fault, bool holds, const char *rule)
{
    if (!holds && !fault->rule)
        fault->rule = g_strdup(rule);
    return !fault->rule;
}

static void check_edges(IrFault *fault, const IrGraph *graph, const IrBlock *block)
{
    uint32_t jumps_back = 0;

    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const IrBlock *from = block->predecessors[i];
        bool is_back = from->order >= block->order && !graph->is_irreducible;
        jumps_back += is_back;
        expect(fault, from->successor_count == 1 || block->predecessor_count == 1,
               "an edge leads from a split to a join");
        expect(fault, !is_back || ir_dominates(block, from),
               "a loop has several entries, so the graph must be marked irreducible");
    }
    expect(fault,
           !jumps_back || (jumps_back == block->predecessor_count - 1 &&
                           block->predecessors[0]->order < block->order),
           "just the first way into a loop comes from outside");
}

IrFault ir_find_flow_fault(const IrGraph *graph)
{
    IrFault fault = {0};

    for (uint32_t i = 0; i < graph->length && !fault.rule; i++)
        check_edges(&fault, graph, fault.block = graph->blocks[i]);
    return fault;
}

static void check_cases(IrFault *fault, const IrCases *cases, const IrBlock *block)
{
    for (uint32_t i = 0; i < cases->count; i++) {
        expect(fault, !i || cases->rows[i - 1].key < cases->rows[i].key,
               "the keys of a switch ascend");
        expect(fault, cases->rows[i].successor < block->successor_count,
               "a case leads to a successor of its switch");
    }
}

static void check_end(IrFault *fault, const IrNode *node, const IrBlock *block)
{
    uint32_t count = block->successor_count;

    if (node->op == IR_SWITCH) {
        expect(fault, count > 1, "a switch has several successors");
        check_cases(fault, node->cases, block);
    } else if (node->op == IR_IF || node->op == IR_CATCH) {
        expect(fault, count == 2, "an if or a catch has two successors");
    } else {
        expect(fault, count == (node->op == IR_GOTO),
               node->op == IR_GOTO ? "a goto has one successor"
                                   : "what leaves the graph has no successor");
    }
}

static bool is_handler(const IrBlock *block)
{
    const IrBlock *from = block->predecessor_count == 1 ? block->predecessors[0] : NULL;

    return from && from->last->op == IR_CATCH && from->successors[0] != block;
}

static void check_position(Checker *c, const IrBlock *block, const IrNode *node)
{
    IrFault *fault = &c->fault;

    expect(fault,
           node->block == block && !node->replacement && node->op != IR_CONSTANT &&
               node->op != IR_VIRTUAL,
           "it does not belong in this block");
    if (expect(fault, ir_has(node, IR_ENDS) == (node == block->last),
               "just the last node ends a block") &&
        node == block->last)
        check_end(fault, node, block);
    if (node->op == IR_PHI) {
        expect(fault, !node->previous || node->previous->op == IR_PHI, "phis come first");
        expect(fault, node->input_count && node->input_count == block->predecessor_count,
               "a phi has an input for each predecessor");
    }
    expect(fault, node->op != IR_CATCH || (node->previous && node->previous->op == IR_CALL),
           "a catch follows a call");
    expect(fault, node->op != IR_EXCEPTION || is_handler(block),
           "an exception lies in the second successor of a catch");
    expect(fault, node->op != IR_PARAMETER || block == c->graph->entry,
           "parameters lie in the first block");
}

/* `end_of` is the predecessor that a phi has the value from; else NULL. */
static void check_use(Checker *c, const IrNode *value, const IrBlock *end_of)
{
    if (value && ir_is_constant(value))
        return;
    if (!value || !value->block || value->type == IR_VOID)
        expect(&c->fault, false, "it uses what is no value in a block");
    else
        expect(&c->fault,
               end_of ? ir_dominates(value->block, end_of)
                      : ir_dominates(value->block, c->fault.block) && c->is_passed[value->id],
               "it uses a value that may not have been computed");
}

static void check_slots(Checker *c, IrNode *const *values, uint32_t count, uint32_t depth)
{
    expect(&c->fault, depth <= DEEPEST_VIRTUAL, "the virtual objects of its state nest too deeply");
    for (uint32_t i = 0; i < count && !c->fault.rule; i++) {
        const IrNode *value = ir_actual(values[i]);
        if (!value)
            continue;
        if (value->op != IR_VIRTUAL) {
            check_use(c, value, NULL);
            expect(&c->fault, value->type <= IR_REF, "a state holds only numbers and references");
        } else if (c->seen_by[value->id] != c->fault.node) {
            c->seen_by[value->id] = c->fault.node;
            c->fault.rule = ir_check_signature(c->graph, value);
            check_slots(c, value->inputs, value->input_count, depth + 1);
        }
    }
}

static void check_node(Checker *c, const IrBlock *block, const IrNode *node)
{
    c->fault.node = node;
    check_position(c, block, node);
    for (uint32_t i = 0; i < node->input_count && !c->fault.rule; i++)
        check_use(c, node->inputs[i], node->op == IR_PHI ? block->predecessors[i] : NULL);
    if (!c->fault.rule)
        c->fault.rule = ir_check_signature(c->graph, node);
    for (const IrState *state = node->state; state; state = state->outer) {
        expect(&c->fault, state->method && state->local_count < state->count,
               "a state has a method, and a slot for its lock");
        check_slots(c, state->values, state->count, 0);
    }
    c->is_passed[node->id] = true;
}

IrFault ir_find_fault(const IrGraph *graph)
{
    g_autofree bool *is_passed = g_new0(bool, graph->node_count);
    g_autofree const IrNode **seen_by = g_new0(const IrNode *, graph->node_count);
    Checker c = {graph, is_passed, seen_by, ir_find_flow_fault(graph)};

    for (uint32_t i = 0; i < graph->length && !c.fault.rule; i++) {
        const IrBlock *block = graph->blocks[i];
        c.fault = (IrFault){.block = block};
        expect(&c.fault, block->last, "the block is empty");
        for (const IrNode *node = block->first; node && !c.fault.rule; node = node->next)
            check_node(&c, block, node);
    }
    return c.fault;
}

char *ir_check(IrGraph *graph)
{
    IrFault fault = ir_find_fault(graph);
    g_autofree char *rule = fault.rule;
    g_autofree char *line = rule ? ir_line_of(graph, fault.block, fault.node) : NULL;

    return rule ? g_strdup_printf("%s: %s", line, rule) : NULL;
}
