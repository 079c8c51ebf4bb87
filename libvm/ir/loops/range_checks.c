/* Range checks of a counted loop, made once before it.
 *
 * An index that is linear in the counter has its extremes in the first and the last turn. Both are
 * computed as longs, so if they are in range, no int between them has wrapped. */
#include "loops.h"

enum { DEEPEST_INDEX = 4, LARGEST_FACTOR = 128, FEWEST_TURNS = 3 };

typedef struct {
    Loop *l;
    Counted counted;
    IrNode *first, *last; /* of the phi in turns that pass the test; NULL until needed */
} Bounds;

/* 1 or -1 as the index rises or falls with the counter; 0 when it is not linear in it. */
static int32_t direction_of(const Bounds *b, const IrNode *index, uint32_t depth)
{
    if (index == b->counted.phi)
        return 1;
    if (!depth || is_invariant(b->l, index) || index->input_count != 2 || index->op == IR_PHI)
        return 0;
    const IrNode *left = index->inputs[0], *right = index->inputs[1];
    bool is_small =
        ir_is_constant(right) && right->value > 0 &&
        right->value <= (index->op == IR_MUL ? LARGEST_FACTOR : __builtin_ctz(LARGEST_FACTOR));
    if (index->op == IR_MUL || index->op == IR_SHL)
        return is_small ? direction_of(b, left, depth - 1) : 0;
    if (index->op != IR_ADD && index->op != IR_SUB)
        return 0;
    if (is_invariant(b->l, right))
        return direction_of(b, left, depth - 1);
    return is_invariant(b->l, left)
               ? direction_of(b, right, depth - 1) * (index->op == IR_SUB ? -1 : 1)
               : 0;
}

static IrNode *widened(Bounds *b, IrNode *value)
{
    return ir_unary(&b->l->folder, IR_CONVERT, IR_LONG, value);
}

static IrNode *index_for(Bounds *b, IrNode *index, IrNode *counter)
{
    if (index == b->counted.phi)
        return counter;
    if (is_invariant(b->l, index))
        return widened(b, index);
    IrNode *left = index_for(b, index->inputs[0], counter);
    return ir_binary(&b->l->folder, index->op, left,
                     index->op == IR_SHL ? index->inputs[1]
                                         : index_for(b, index->inputs[1], counter));
}

static void require(Bounds *b, IrCondition condition, IrNode *x, IrNode *y)
{
    guard_entry(b->l, (IrTest){condition, x, y}, IR_REASON_LOOP_RANGE);
}

static void require_no_wrap(Bounds *b, IrNode *counter)
{
    bool rises = b->counted.stride > 0;

    require(b, rises ? IR_LE : IR_GE, counter,
            ir_number(b->l->graph, IR_LONG, (rises ? INT32_MAX : INT32_MIN) - b->counted.stride));
}

static void find_bounds(Bounds *b)
{
    IrFolder *f = &b->l->folder;
    const Counted *c = &b->counted;
    int64_t sign = c->stride > 0 ? 1 : -1, size = c->stride * sign,
            lead = c->tested == c->phi ? 0 : c->stride;
    IrNode *limit = widened(b, c->limit);

    b->first = widened(b, c->phi->inputs[0]);
    if (lead)
        require_no_wrap(b, b->first);
    IrNode *start = ir_binary_with(f, IR_ADD, b->first, lead);
    if (c->condition == IR_NE)
        require(b, sign > 0 ? IR_LE : IR_GE, start, limit);
    IrNode *end = ir_binary_with(f, IR_ADD, limit,
                                 c->condition == IR_LE || c->condition == IR_GE ? 0 : -sign);
    if (size > 1 && !(size & (size - 1))) {
        IrNode *span =
            sign > 0 ? ir_binary(f, IR_SUB, end, start) : ir_binary(f, IR_SUB, start, end);
        end =
            ir_binary(f, sign > 0 ? IR_ADD : IR_SUB, start, ir_binary_with(f, IR_AND, span, -size));
    }
    require_no_wrap(b, end);
    b->last = ir_binary_with(f, IR_ADD, end, -lead);
    if (!lead)
        c->next->flags |=
            c->next->block != c->test->block && ir_dominates(c->test->block, c->next->block)
                ? IR_NO_OVERFLOW
                : 0;
}

static IrNode *long_constant(const Bounds *b, int64_t value)
{
    return ir_number(b->l->graph, IR_LONG, value);
}

/* Both ends are checked, against the limits of an int where the test itself sets none. */
static bool check_early(Bounds *b, IrNode *guard)
{
    IrTest test = ir_test_of(guard);

    if (test.a->type != IR_INT || test.condition <= IR_NE)
        return false;
    if (is_invariant(b->l, test.a))
        test = (IrTest){ir_mirror(test.condition), test.b, test.a};
    int64_t trend =
        is_invariant(b->l, test.b) ? direction_of(b, test.a, DEEPEST_INDEX) * b->counted.stride : 0;
    if (!trend || test.condition == IR_ABOVE || test.condition == IR_ABOVE_EQ)
        return false;
    if (!b->first)
        find_bounds(b);
    bool is_floor = test.condition == IR_GT || test.condition == IR_GE,
         is_unsigned = test.condition >= IR_BELOW;
    IrCondition lower = is_floor ? test.condition : IR_GE,
                upper = is_floor      ? IR_LE
                        : is_unsigned ? test.condition - (IR_BELOW - IR_LT)
                                      : test.condition;
    IrNode *floor = is_floor ? test.b : ir_number(b->l->graph, IR_INT, is_unsigned ? 0 : INT32_MIN);

    /* As an int, this also tells later passes that the counter is not negative. */
    if (test.a == b->counted.phi && trend > 0)
        require(b, lower, test.a->inputs[0], floor);
    else
        require(b, lower, index_for(b, test.a, trend > 0 ? b->first : b->last), widened(b, floor));
    require(b, upper, index_for(b, test.a, trend > 0 ? b->last : b->first),
            is_floor ? long_constant(b, INT32_MAX) : widened(b, test.b));
    ir_remove(guard);
    return true;
}

static bool check_ranges_early(Loop *l)
{
    Bounds b = {.l = l};
    bool is_past_test = false, changed = false;

    if (turns_of(l) < FEWEST_TURNS || !may_guard_entry(l, IR_REASON_LOOP_RANGE) ||
        !find_counted(l, &b.counted))
        return false;
    for (uint32_t i = b.counted.test->block->order; i <= l->last_certain->order; i++) {
        if (!is_certain(l, l->graph->blocks[i]))
            continue;
        IR_EACH_NODE(l->graph->blocks[i], node) {
            changed |= is_past_test && node->op == IR_GUARD && check_early(&b, node);
            is_past_test |= node == b.counted.test;
        }
    }
    return changed;
}

void ir_check_ranges_early(IrGraph *graph)
{
    each_loop(graph, check_ranges_early);
}
