/* The folder's place, its table of values, and tests in general. */
#include "fold.h"

enum { FEWEST_BUCKETS = 256 };

IrFolder ir_folder(IrGraph *graph)
{
    uint32_t count = FEWEST_BUCKETS;

    while (count < graph->node_count / 2)
        count *= 2;
    return (IrFolder){
        .graph = graph, .buckets = ir_array(graph, IrNode *, count), .bucket_mask = count - 1};
}

void ir_fold_at(IrFolder *f, IrBlock *block)
{
    if (block->depth >= f->chain_capacity) {
        f->chain_capacity = block->depth * 2 + 32;
        f->chain = ir_array(f->graph, IrBlock *, f->chain_capacity);
        f->chain_length = 0;
    }
    for (IrBlock *up = block; up && (up->depth >= f->chain_length || f->chain[up->depth] != up);
         up = up->dominator)
        f->chain[up->depth] = up;
    f->chain_length = block->depth + 1;
    f->block = block;
    f->next = block->last && ir_has(block->last, IR_ENDS) ? block->last : NULL;
}

static bool is_equal(const IrNode *a, const IrNode *b)
{
    if (a->op != b->op || a->type != b->type || a->kind != b->kind || a->condition != b->condition)
        return false;
    for (uint32_t i = 0; i < a->input_count; i++)
        if (a->inputs[i] != b->inputs[i])
            return false;
    return true;
}

static IrNode *number(IrFolder *f, IrNode *node)
{
    uint32_t hash = node->op;

    for (uint32_t i = 0; i < node->input_count; i++)
        hash = hash * 31 + node->inputs[i]->id;
    IrNode **bucket = &f->buckets[hash * 0x9e3779b1U >> 12 & f->bucket_mask];
    uint32_t left = FACTS_READ;
    for (IrNode *other = *bucket; other && left--; other = other->next_in_bucket)
        if (other->block && is_equal(node, other) && ir_is_in_reach(f, other->block))
            return other;
    node->next_in_bucket = *bucket;
    return *bucket = node;
}

static void set_test(IrNode *node, IrTest test)
{
    node->condition = test.condition;
    node->inputs[0] = test.a;
    node->inputs[1] = test.b;
}

static IrNode *fold_choice(IrFolder *f, IrNode *node)
{
    IrTest test = ir_test_of(node);
    IrTruth truth = ir_decide(f, &test);

    set_test(node, test);
    if (node->op == IR_TEST)
        return truth == IR_UNKNOWN ? node : ir_number(f->graph, IR_INT, truth);
    if (truth != IR_UNKNOWN || node->inputs[2] == node->inputs[3])
        return node->inputs[truth == IR_FALSE ? 3 : 2];
    if (node->type == IR_INT && ir_is(node->inputs[2], 1) && ir_is(node->inputs[3], 0))
        return ir_emit(f, ir_testing_node(f->graph, IR_TEST, test));
    if (node->type == IR_INT && ir_is(node->inputs[2], 0) && ir_is(node->inputs[3], 1))
        return ir_emit(f, ir_testing_node(f->graph, IR_TEST, ir_opposite(test)));
    return node;
}

static IrNode *simplify(IrFolder *f, IrNode *node)
{
    switch (node->op) {
    case IR_ADD ... IR_REINTERPRET:
        return node->type == IR_VECTOR ? node : ir_fold_arithmetic(f, node);
    case IR_TEST:
    case IR_SELECT:
        return fold_choice(f, node);
    case IR_LENGTH ... IR_GET_ELEMENT:
        return ir_fold_read(f, node);
    default:
        return node;
    }
}

IrNode *ir_fold(IrFolder *f, IrNode *node)
{
    IrNode *simpler = ir_does(f->graph, IR_STEP_FOLD) ? simplify(f, node) : node;

    if (simpler != node || !ir_has(node, IR_PURE | IR_INVARIANT))
        return simpler;
    return ir_does(f->graph, IR_STEP_NUMBER) ? number(f, node) : node;
}

IrNode *ir_emit(IrFolder *f, IrNode *node)
{
    IrNode *folded = ir_fold(f, node);

    if (folded == node)
        ir_insert(f->block, node, f->next);
    return folded;
}

IrNode *ir_unary(IrFolder *f, IrOp op, IrType type, IrNode *a)
{
    return ir_emit(f, ir_make(f->graph, op, type, a));
}

IrNode *ir_binary(IrFolder *f, IrOp op, IrNode *a, IrNode *b)
{
    return ir_emit(f, ir_make(f->graph, op, a->type, a, b));
}

IrNode *ir_binary_with(IrFolder *f, IrOp op, IrNode *a, int64_t b)
{
    bool is_shift = op >= IR_SHL && op <= IR_ROTATE;

    return ir_binary(f, op, a, ir_number(f->graph, is_shift ? IR_INT : a->type, b));
}

IrNode *ir_narrow(IrFolder *f, IrNode *value, char kind)
{
    if (kind == 'Z')
        return ir_binary_with(f, IR_AND, value, 1);
    if (kind != 'B' && kind != 'C' && kind != 'S')
        return value;
    IrNode *node = ir_make(f->graph, IR_NARROW, IR_INT, value);
    node->kind = kind;
    return ir_emit(f, node);
}

IrNode *ir_testing_node(IrGraph *graph, IrOp op, IrTest test)
{
    IrNode *node = ir_make(graph, op, op == IR_TEST ? IR_INT : IR_VOID, test.a, test.b);

    node->condition = test.condition;
    return node;
}

/* The relation between the operands of a three-way comparison, whose result is compared with 0. */
static IrTest through_comparison(IrCondition condition, const IrNode *compare)
{
    IrTest test = {condition, ir_actual(compare->inputs[0]), ir_actual(compare->inputs[1])};
    bool wants_greater = condition == IR_GT || condition == IR_GE;

    if (ir_is_floating(test.a->type) && condition > IR_NE &&
        wants_greater == (compare->kind == 'g'))
        test.condition += IR_BELOW - IR_LT;
    return test;
}

static IrTest updated(IrTest test)
{
    return (IrTest){test.condition, ir_actual(test.a), ir_actual(test.b)};
}

static IrTest canonical(IrTest test)
{
    if (test.condition < IR_INSTANCE && ir_is_constant(test.a) && !ir_is_constant(test.b))
        test = (IrTest){ir_mirror(test.condition), test.b, test.a};
    if (test.a->op == IR_COMPARE && ir_is(test.b, 0) && test.condition <= IR_LE)
        return canonical(through_comparison(test.condition, test.a));
    if (test.a->op == IR_TEST && test.condition <= IR_NE &&
        (ir_is(test.b, 0) || ir_is(test.b, 1))) {
        IrTest inner = updated(ir_test_of(test.a));
        return canonical((test.condition == IR_NE) == ir_is(test.b, 0) ? inner
                                                                       : ir_opposite(inner));
    }
    return test;
}

static IrTruth decide_floating(IrTest test)
{
    union {
        int64_t bits;
        float f;
        double d;
    } a = {test.a->value}, b = {test.b->value};

    if (!ir_is_constant(test.a) || !ir_is_constant(test.b))
        return IR_UNKNOWN;
    double x = test.a->type == IR_FLOAT ? a.f : a.d, y = test.a->type == IR_FLOAT ? b.f : b.d;
    const bool results[] = {x == y, x != y,    (x < y),  x >= y,    (x > y),
                            x <= y, !(x >= y), !(x < y), !(x <= y), !(x > y)};
    return results[test.condition];
}

IrTruth ir_decide(IrFolder *f, IrTest *test)
{
    *test = canonical(*test);
    if (!ir_does(f->graph, IR_STEP_CHECKS))
        return IR_UNKNOWN;
    if (ir_is_floating(test->a->type))
        return decide_floating(*test);
    return ir_is_integer(test->a->type) ? ir_decide_order(f, *test) : ir_decide_type(f, test);
}

static void add_fact(IrFolder *f, IrNode *subject, IrCondition condition, IrNode *other)
{
    if (ir_is_constant(subject))
        return;
    IrFact *fact = ir_array(f->graph, IrFact, 1);
    *fact = (IrFact){subject->facts, f->block, other, condition};
    subject->facts = fact;
}

void ir_assume(IrFolder *f, IrTest test)
{
    if (ir_is_floating(test.a->type))
        return;
    add_fact(f, test.a, test.condition, test.b);
    if (test.condition < IR_INSTANCE)
        add_fact(f, test.b, ir_mirror(test.condition), test.a);
    /* On a reference, equality with a class gives its exact class. */
    if (test.a->op == IR_CLASS_OF && test.condition == IR_EQ && ir_is_constant(test.b))
        add_fact(f, ir_actual(test.a->inputs[0]), IR_EQ, test.b);
}

void ir_guard(IrFolder *f, IrTest test, IrReason reason, uint32_t bci, IrState *state)
{
    if (ir_decide(f, &test) == IR_TRUE)
        return;
    IrNode *guard = ir_testing_node(f->graph, IR_GUARD, test);
    guard->cause.reason = reason;
    guard->cause.bci = bci;
    guard->state = state;
    ir_insert(f->block, guard, f->next);
    ir_assume(f, test);
}
