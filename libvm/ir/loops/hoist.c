/* Moving what is invariant out of loops.
 *
 * A node that reads memory takes with it its own guards, made afresh, so its safety never depends
 * on knowing which checks it stood behind. Those that this repeats go in the next simplification.
 */
#include "loops.h"

typedef struct {
    Loop *l;
    Effects effects;
    bool may_guard; /* for the present block */
} Hoisting;

static bool require(Hoisting *h, IrTest test)
{
    IrTruth truth = ir_decide(&h->l->folder, &test);

    if (truth == IR_UNKNOWN && h->may_guard)
        guard_entry(h->l, test, IR_REASON_LOOP_CHECK);
    return truth == IR_TRUE || (truth == IR_UNKNOWN && h->may_guard);
}

static bool require_instance(Hoisting *h, IrNode *object, const LkClass *cls)
{
    return cls && require(h, (IrTest){IR_INSTANCE, object, ir_class(h->l->graph, cls)});
}

static bool make_load_safe(Hoisting *h, const IrNode *load)
{
    IrNode *base = load->inputs[0];

    if (!is_ordinary(load) || ir_is_affected(load, h->effects))
        return false;
    if (load->op == IR_GET_FIELD)
        return load->field->access & CF_ACC_STATIC || require_instance(h, base, load->field->owner);
    return require_instance(h, base, load->holder) &&
           require(h, (IrTest){IR_BELOW, load->inputs[1],
                               ir_unary(&h->l->folder, IR_LENGTH, IR_INT, base)});
}

static bool is_class_of_array(Hoisting *h, const IrNode *cls)
{
    const LkClass *known =
        cls->op == IR_CLASS_OF ? ir_stamp(&h->l->folder, ir_actual(cls->inputs[0])).cls : NULL;

    return known && known->component;
}

/* The length of what is no array is only some number, which nothing then acts on. */
static bool make_safe(Hoisting *h, const IrNode *node)
{
    IrGraph *graph = h->l->graph;

    switch (node->op) {
    case IR_DIV:
    case IR_REM:
        return ir_is_floating(node->type) ||
               require(h, (IrTest){IR_NE, node->inputs[1], ir_number(graph, node->type, 0)});
    case IR_LENGTH:
    case IR_CLASS_OF:
        return require(h, ir_non_null(graph, node->inputs[0]));
    case IR_COMPONENT:
        return is_class_of_array(h, node->inputs[0]);
    case IR_GET_FIELD:
    case IR_GET_ELEMENT:
        return make_load_safe(h, node);
    default:
        return node->op == IR_MIRROR || ir_has(node, IR_PURE);
    }
}

static bool hoist_node(Hoisting *h, IrNode *node)
{
    IrFolder *f = &h->l->folder;

    ir_update_inputs(node);
    for (uint32_t i = 0; i < node->input_count; i++)
        if (!is_invariant(h->l, node->inputs[i]))
            return false;
    if (!(node->op == IR_GUARD ? require(h, ir_test_of(node)) : make_safe(h, node)))
        return false;
    ir_remove(node);
    node->flags &= ~(IR_NO_OVERFLOW | IR_SPLIT_INDEX);
    IrNode *equal = node->op == IR_GUARD ? node : ir_emit(f, node);
    node->replacement = equal == node ? NULL : equal;
    return true;
}

static bool hoist(Loop *l)
{
    Hoisting h = {l, ir_effects_of_loop(l->graph, l->loop), false};
    bool may_guard = may_guard_entry(l, IR_REASON_LOOP_CHECK), changed = false;

    for (uint32_t i = l->loop->header->order; i < l->loop->end; i++) {
        IrBlock *block = l->graph->blocks[i];
        if (block->loop != l->loop || block->frequency < 1.5F * l->folder.block->frequency)
            continue;
        h.may_guard = may_guard && is_certain(l, block);
        IR_EACH_NODE(block, node)
            changed |= hoist_node(&h, node);
    }
    return changed;
}

void ir_hoist(IrGraph *graph)
{
    each_loop(graph, hoist);
}
