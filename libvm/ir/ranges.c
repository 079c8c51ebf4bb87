/* What is known of integers: their ranges, and which of two is the smaller. Queries look only a few
 * steps back, so each costs little and none meets a cycle. */
#include "fold.h"

enum { STEPS_BACK = 3 };

static IrRange whole_range(IrType type)
{
    return type == IR_INT ? (IrRange){INT32_MIN, INT32_MAX} : (IrRange){INT64_MIN, INT64_MAX};
}

static IrRange range_of_kind(char kind, IrType type)
{
    switch (kind) {
    case 'Z':
        return (IrRange){0, 1};
    case 'B':
        return (IrRange){INT8_MIN, INT8_MAX};
    case 'C':
        return (IrRange){0, UINT16_MAX};
    case 'S':
        return (IrRange){INT16_MIN, INT16_MAX};
    default:
        return whole_range(type);
    }
}

static IrRange range_of(IrFolder *f, IrNode *node, uint32_t steps);

static IrRange range_of_input(IrFolder *f, const IrNode *node, uint32_t index, uint32_t steps)
{
    return range_of(f, ir_actual(node->inputs[index]), steps - 1);
}

/* 1 or -1 when a loop's phi only ever rises or falls from its first input, without wrapping. */
static int32_t trend_of(const IrFolder *f, IrNode *phi)
{
    int64_t first_step = 0, step;

    /* The graph has its order only once it is whole. */
    for (uint32_t i = 1; f->graph->blocks && ir_is_header(phi->block) && i < phi->input_count;
         i++) {
        IrNode *next = ir_actual(phi->inputs[i]);
        if (without_addend(next, &step) != phi || (step && !(next->flags & IR_NO_OVERFLOW)) ||
            (step && first_step && (step < 0) != (first_step < 0)))
            return 0;
        first_step = step ? step : first_step;
    }
    return (first_step > 0) - (first_step < 0);
}

/* Facts about an input hold of its present value, which in a loop is not the one that came in. */
static IrRange range_of_phi(IrFolder *f, IrNode *phi, uint32_t steps)
{
    IrRange whole = whole_range(phi->type), range = {whole.high, whole.low};
    int32_t trend = trend_of(f, phi);

    if (trend > 0)
        return (IrRange){range_of_input(f, phi, 0, steps).low, whole.high};
    if (trend < 0)
        return (IrRange){whole.low, range_of_input(f, phi, 0, steps).high};
    if (phi->input_count > 4 || phi->input_count < 2 || !f->graph->blocks)
        return whole;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        IrRange one = range_of(NULL, ir_actual(phi->inputs[i]), MIN(steps - 1, 1));
        range = (IrRange){MIN(range.low, one.low), MAX(range.high, one.high)};
    }
    return range;
}

static IrRange range_of_shift(const IrNode *node, IrRange a, IrRange b)
{
    IrRange whole = whole_range(node->type);
    uint32_t distance = (uint32_t)b.low & (node->type == IR_INT ? 31 : 63);

    if (node->op == IR_SHL)
        return b.low == b.high && a.low >= 0 && a.high <= whole.high >> distance
                   ? (IrRange){a.low << distance, a.high << distance}
                   : whole;
    if (b.low != b.high)
        return a.low >= 0 ? (IrRange){0, a.high} : whole;
    if (node->op == IR_SHR || a.low >= 0 || !distance)
        return (IrRange){a.low >> distance, a.high >> distance};
    return (IrRange){0, whole.high >> (distance - 1)};
}

static IrRange range_of_binary(const IrNode *node, IrRange a, IrRange b)
{
    IrRange whole = whole_range(node->type), sum;

    switch (node->op) {
    case IR_ADD:
        if (__builtin_add_overflow(a.low, b.low, &sum.low) ||
            __builtin_add_overflow(a.high, b.high, &sum.high))
            return whole;
        if (node->flags & IR_NO_OVERFLOW)
            return (IrRange){MAX(sum.low, whole.low), MIN(sum.high, whole.high)};
        return sum.low < whole.low || sum.high > whole.high ? whole : sum;
    case IR_SUB:
        return a.low >= 0 && b.low >= 0 ? (IrRange){a.low - b.high, a.high - b.low} : whole;
    case IR_AND:
        if (a.low < 0 && b.low < 0)
            return whole;
        return (IrRange){0, MIN(a.low < 0 ? whole.high : a.high, b.low < 0 ? whole.high : b.high)};
    case IR_OR:
    case IR_XOR:
        return a.low < 0 || b.low < 0
                   ? whole
                   : (IrRange){0, (int64_t)(UINT64_MAX >>
                                            __builtin_clzll((uint64_t)(a.high | b.high | 1)))};
    case IR_DIV:
        return a.low >= 0 && b.low > 0 ? (IrRange){0, a.high / b.low} : whole;
    case IR_REM:
        if (b.low < 0 || b.high <= 0)
            return a.low >= 0 ? (IrRange){0, a.high} : whole;
        return (IrRange){a.low >= 0 ? 0 : 1 - b.high, b.high - 1};
    case IR_MIN:
        return (IrRange){MIN(a.low, b.low), MIN(a.high, b.high)};
    case IR_MAX:
        return (IrRange){MAX(a.low, b.low), MAX(a.high, b.high)};
    default:
        return range_of_shift(node, a, b);
    }
}

static IrRange range_by_op(IrFolder *f, IrNode *node, uint32_t steps)
{
    IrRange whole = whole_range(node->type), inner;

    switch (node->op) {
    case IR_LENGTH:
        return (IrRange){0, INT32_MAX};
    case IR_OVERFLOWS:
    case IR_TEST:
    case IR_CLASS_IS:
    case IR_SAME_BYTES:
        return (IrRange){0, 1};
    case IR_COMPARE:
        return (IrRange){-1, 1};
    case IR_BIT_COUNT ... IR_TRAILING_ZEROS:
        return (IrRange){0, 64};
    case IR_NARROW:
    case IR_GET_FIELD:
    case IR_GET_ELEMENT:
        return range_of_kind(node->kind, node->type);
    case IR_PHI:
        return f && steps ? range_of_phi(f, node, steps) : whole;
    case IR_CONVERT:
        if (!ir_is_integer(node->inputs[0]->type))
            return whole;
        inner = steps ? range_of_input(f, node, 0, steps) : whole_range(node->inputs[0]->type);
        return inner.low >= whole.low && inner.high <= whole.high ? inner : whole;
    case IR_ADD:
    case IR_SUB:
    case IR_DIV ... IR_USHR:
    case IR_MIN ... IR_MAX:
        return steps ? range_of_binary(node, range_of_input(f, node, 0, steps),
                                       range_of_input(f, node, 1, steps))
                     : whole;
    default:
        return whole;
    }
}

static IrRange narrowed_by(IrRange range, IrCondition condition, IrRange other)
{
    if (condition == IR_BELOW || condition == IR_BELOW_EQ) {
        if (other.low < 0)
            return range;
        range.low = MAX(range.low, 0);
        condition -= IR_BELOW - IR_LT;
    }
    if (condition == IR_LT || condition == IR_LE || condition == IR_EQ)
        range.high = MIN(range.high, other.high - (condition == IR_LT && other.high > INT64_MIN));
    if (condition == IR_GT || condition == IR_GE || condition == IR_EQ)
        range.low = MAX(range.low, other.low + (condition == IR_GT && other.low < INT64_MAX));
    if (condition == IR_ABOVE && range.low == 0)
        range.low = 1;
    if (condition == IR_NE && other.low == other.high && range.low < range.high)
        range =
            (IrRange){range.low + (range.low == other.low), range.high - (range.high == other.low)};
    return range;
}

/* Without a folder, it uses no facts. Facts that contradict each other mark dead code, and are
 * ignored. */
static IrRange range_of(IrFolder *f, IrNode *node, uint32_t steps)
{
    if (ir_is_constant(node))
        return (IrRange){node->value, node->value};
    IrRange range = range_by_op(f, node, steps);
    range = range.low <= range.high ? range : whole_range(node->type);
    for (Facts facts = facts_of(f, node); f && next_fact(&facts);) {
        IrRange narrower = narrowed_by(range, facts.condition, range_of(NULL, facts.other, 0));
        range = narrower.low <= narrower.high ? narrower : range;
    }
    return range;
}

IrRange ir_range(IrFolder *f, IrNode *node)
{
    return range_of(f, node, STEPS_BACK);
}

static bool is_non_negative(IrFolder *f, IrNode *node)
{
    return ir_range(f, node).low >= 0;
}

static bool is_smaller(IrFolder *f, IrNode *a, IrNode *b, bool may_equal, uint32_t steps);

/* By the form of `a`. */
static bool is_made_smaller(IrFolder *f, IrNode *a, IrNode *b, bool may_equal, uint32_t steps)
{
    int64_t addend;
    IrNode *base = without_addend(a, &addend);

    if (addend < 0 && a->flags & IR_NO_OVERFLOW)
        return is_smaller(f, base, b, true, steps);
    if (addend == 1 && may_equal)
        return is_smaller(f, base, b, false, steps);
    if (a->op == IR_PHI)
        return trend_of(f, a) < 0 && is_smaller(f, ir_actual(a->inputs[0]), b, may_equal, steps);
    if (a->op == IR_REM)
        return ir_actual(a->inputs[1]) == b && is_non_negative(f, b);
    for (uint32_t i = 0; i < 2 && (a->op == IR_AND || a->op == IR_MIN); i++) {
        IrNode *bound = ir_actual(a->inputs[i]);
        if (is_smaller(f, bound, b, may_equal, steps) &&
            (a->op == IR_MIN || is_non_negative(f, bound)))
            return true;
    }
    return false;
}

/* Whether a < b, or a <= b, by reasons other than their ranges. */
static bool is_smaller(IrFolder *f, IrNode *a, IrNode *b, bool may_equal, uint32_t steps)
{
    if (a == b || !steps--)
        return a == b && may_equal;
    for (Facts facts = facts_of(f, a); next_fact(&facts);) {
        bool is_strict = facts.condition == IR_LT ||
                         (facts.condition == IR_BELOW && range_of(NULL, facts.other, 0).low >= 0);
        if ((is_strict || facts.condition == IR_LE || facts.condition == IR_EQ) &&
            !ir_is_constant(facts.other) &&
            is_smaller(f, facts.other, b, may_equal || is_strict, MIN(steps, 1)))
            return true;
    }
    return is_made_smaller(f, a, b, may_equal, steps);
}

static IrTruth decide_less(IrFolder *f, IrNode *a, IrNode *b, IrRange of_a, IrRange of_b)
{
    if (of_a.high < of_b.low || of_a.low >= of_b.high)
        return of_a.high < of_b.low;
    if (ir_is_constant(a) || ir_is_constant(b))
        return IR_UNKNOWN;
    return is_smaller(f, a, b, false, STEPS_BACK) ? IR_TRUE
           : is_smaller(f, b, a, true, 1)         ? IR_FALSE
                                                  : IR_UNKNOWN;
}

static IrTruth decide_by_repeat(IrFolder *f, IrTest test)
{
    for (Facts facts = facts_of(f, test.a); next_fact(&facts);)
        if (facts.other == test.b && (facts.condition | 1) == (test.condition | 1))
            return facts.condition == test.condition;
    return IR_UNKNOWN;
}

IrTruth ir_decide_order(IrFolder *f, IrTest test)
{
    g_assert(f);
    if (test.condition & 1)
        return opposite_truth(ir_decide_order(f, ir_opposite(test)));
    IrTruth repeated = decide_by_repeat(f, test);
    if (repeated != IR_UNKNOWN)
        return repeated;
    bool is_mirrored = test.condition == IR_GT || test.condition == IR_ABOVE;
    IrNode *a = is_mirrored ? test.b : test.a, *b = is_mirrored ? test.a : test.b;
    IrRange of_a = ir_range(f, a), of_b = ir_range(f, b);

    if (test.condition == IR_EQ)
        return truth_of(a == b || (of_a.low == of_b.high && of_a.high == of_b.low),
                        of_a.high < of_b.low || of_b.high < of_a.low);
    if (test.condition < IR_BELOW || (of_a.low >= 0 && of_b.low >= 0))
        return decide_less(f, a, b, of_a, of_b);
    return truth_of(of_a.low >= 0 && of_b.high < 0, of_b.low >= 0 && of_a.high < 0);
}
