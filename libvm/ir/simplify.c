/* One walk over the graph, in which each simplification makes the next possible: folding, value
 * numbering, and the removal of checks, loads and branches. */
#include "fold.h"
#include "memory.h"

#define RARE_SHARE 0.01F

typedef struct {
    IrFolder folder;
    IrGraph *graph;
    Memory **memories; /* at the end of each block, by order; NULL for one that is dead */
    Memory *memory;
    bool divides;
} Walk;

static void unlink_successors(IrBlock *block, const IrBlock *kept)
{
    for (uint32_t i = block->successor_count; i--;)
        if (block->successors[i] != kept)
            ir_unlink(block, block->successors[i]);
}

static void go_only_to(const Walk *w, IrBlock *block, uint32_t successor)
{
    unlink_successors(block, block->successors[successor]);
    ir_remove(block->last);
    ir_insert(block, ir_node_new(w->graph, IR_GOTO, IR_VOID, 0, NULL), NULL);
}

static IrTruth decide(Walk *w, IrNode *node)
{
    IrTest test = ir_test_of(node);
    IrTruth truth = ir_decide(&w->folder, &test);

    node->condition = test.condition;
    node->inputs[0] = test.a;
    node->inputs[1] = test.b;
    return truth;
}

/* False when nothing after it runs. */
static bool simplify_guard(Walk *w, IrNode *guard)
{
    IrTruth truth = decide(w, guard);

    if (truth == IR_UNKNOWN)
        ir_assume(&w->folder, ir_test_of(guard));
    if (truth == IR_TRUE)
        ir_remove(guard);
    if (truth != IR_FALSE)
        return true;
    guard->op = IR_DEOPTIMIZE;
    guard->input_count = 0;
    while (guard->next)
        ir_remove(guard->next);
    unlink_successors(guard->block, NULL);
    return false;
}

/* The node that leaves unresolved code to the interpreter, if nothing else happens from here on. */
static const IrNode *only_exit(const IrBlock *block)
{
    const IrNode *node = block->first;

    if (node->op == IR_GOTO)
        node = block->successors[0]->first;
    if (node->op == IR_CHECKPOINT)
        node = node->next;
    return node->op == IR_DEOPTIMIZE && node->cause.reason == IR_REASON_UNRESOLVED ? node : NULL;
}

/* A guard does not divide its block, and may move out of a loop. A loop's own test stays. */
static void guard_rare_exit(Walk *w, IrNode *branch)
{
    IrBlock *block = branch->block;

    for (uint32_t way = 0; way < 2 && !ir_is_header(block); way++) {
        const IrNode *exit = only_exit(block->successors[way]);
        if (!exit || block->successors[way]->frequency > RARE_SHARE * block->frequency)
            continue;
        IrTest test = ir_test_of(branch);
        ir_guard(&w->folder, way ? test : ir_opposite(test), exit->cause.reason, exit->cause.bci,
                 exit->state);
        go_only_to(w, block, !way);
        return;
    }
}

static void note_index(Walk *w, IrNode *access)
{
    int64_t addend;
    IrNode *base = without_addend(access->inputs[1], &addend);

    /* The sum is in range, so a number that is larger than it is not negative, taken unsigned. */
    if (addend < 0 || (addend && ir_range(&w->folder, base).low >= 0))
        access->flags |= IR_SPLIT_INDEX;
    else
        access->flags &= ~IR_SPLIT_INDEX;
}

static IrNode *simpler_value(Walk *w, IrNode *node)
{
    IrNode *simpler = w->divides && (node->op == IR_DIV || node->op == IR_REM)
                          ? ir_fold_division(&w->folder, node)
                          : node;

    if (simpler == node)
        simpler = ir_fold(&w->folder, node);
    if (simpler == node && ir_does(w->graph, IR_STEP_LOADS))
        simpler = ir_track_memory(&w->folder, w->memory, node);
    if (simpler == node && (node->op == IR_GET_ELEMENT || node->op == IR_PUT_ELEMENT))
        note_index(w, node);
    return simpler;
}

static bool simplify_node(Walk *w, IrNode *node)
{
    IrTruth truth;

    ir_update_inputs(node);
    w->folder.next = node;
    switch (node->op) {
    case IR_GUARD:
        return simplify_guard(w, node);
    case IR_IF:
        truth = decide(w, node);
        if (truth != IR_UNKNOWN)
            go_only_to(w, node->block, !truth);
        else if (ir_does(w->graph, IR_STEP_PRUNE))
            guard_rare_exit(w, node);
        return true;
    case IR_SWITCH:
        if (ir_is_constant(node->inputs[0]))
            go_only_to(w, node->block, ir_case_of(node->cases, node->inputs[0]->value));
        return true;
    default: {
        IrNode *simpler = node->op == IR_PHI ? ir_only_input(node) : simpler_value(w, node);
        if (simpler && simpler != node)
            ir_replace(node, simpler);
        return true;
    }
    }
}

/* False when no way into the block is left. */
static bool merge_memories(Walk *w, const IrBlock *block)
{
    bool is_reached = block == w->graph->entry, is_reentered = false;

    w->memory = ir_array(w->graph, Memory, 1);
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const IrBlock *from = block->predecessors[i];
        if (from->order >= block->order)
            is_reentered = true;
        else if (is_reached)
            ir_intersect_memory(w->memory, w->memories[from->order]);
        else
            *w->memory = *w->memories[from->order];
        is_reached |= from->order < block->order;
    }
    if (is_reentered && w->memory->count)
        ir_forget_affected(w->memory, ir_is_header(block)
                                          ? ir_effects_of_loop(w->graph, block->loop)
                                          : (Effects){UINT64_MAX, true});
    return is_reached || (is_reentered && w->graph->is_irreducible);
}

static void simplify_block(Walk *w, IrBlock *block)
{
    if (!merge_memories(w, block)) {
        unlink_successors(block, NULL);
        return;
    }
    w->memories[block->order] = w->memory;
    ir_fold_at(&w->folder, block);
    const IrBlock *from = block->predecessor_count == 1 ? block->predecessors[0] : NULL;
    if (from && from->last->op == IR_IF && from->order < block->order) {
        IrTest test = ir_test_of(from->last);
        ir_assume(&w->folder, from->successors[0] == block ? test : ir_opposite(test));
    }
    IR_EACH_NODE(block, node)
        if (!simplify_node(w, node))
            break;
}

static void walk(IrGraph *graph, bool divides)
{
    Walk w = {ir_folder(graph), graph, ir_array(graph, Memory *, graph->length), NULL, divides};

    /* A guard must not be taken for its own proof. */
    IR_EACH_BLOCK(graph, block)
        IR_EACH_NODE(block, node)
            node->facts = NULL;
    IR_EACH_BLOCK(graph, block)
        simplify_block(&w, block);
    ir_sweep(graph);
}

void ir_simplify(IrGraph *graph)
{
    walk(graph, false);
}

void ir_divide(IrGraph *graph)
{
    walk(graph, true);
}
