/* A run of range checks on indices that differ by constants, as in b[i], b[i + 1], b[i + 2].
 *
 * If the least and the greatest index are in range, so is each between, and none has wrapped. So
 * the first check is made for those two, and the others go. */
#include "fold.h"

enum { FARTHEST_ADDEND = 1 << 16, LONGEST_GAP = 64 };

typedef struct {
    IrNode *base; /* NULL for a constant */
    int64_t addend;
    IrNode *length;
} Check;

static bool read_check(const IrNode *node, Check *check)
{
    if (node->op != IR_GUARD || node->cause.reason != IR_REASON_RANGE)
        return false;
    IrTest test = ir_test_of(node);
    if (test.condition == IR_ABOVE)
        test = (IrTest){IR_BELOW, test.b, test.a};
    check->base = without_addend(test.a, &check->addend);
    check->length = test.b;
    if (ir_is_constant(check->base)) {
        check->addend += check->base->value;
        check->base = NULL;
    }
    return test.condition == IR_BELOW && test.b->op == IR_LENGTH &&
           llabs(check->addend) <= FARTHEST_ADDEND && (check->base || check->addend >= 0);
}

/* The next check of the same run, if it comes soon. */
static IrNode *next_in_run(const IrNode *guard, const Check *first, Check *next)
{
    IrNode *node = guard->next;

    for (uint32_t gap = 0; node && gap < LONGEST_GAP; node = node->next, gap++)
        if (read_check(node, next) && next->base == first->base && next->length == first->length)
            return node;
    return NULL;
}

static void check_before(IrGraph *graph, IrNode *guard, const Check *check, int64_t addend)
{
    IrNode *index = ir_number(graph, IR_INT, addend);

    if (check->base) {
        index = ir_make(graph, IR_ADD, IR_INT, check->base, index);
        ir_insert(guard->block, index, guard);
    }
    IrNode *wide = ir_testing_node(graph, IR_GUARD, (IrTest){IR_BELOW, index, check->length});
    wide->cause = guard->cause;
    wide->cause.reason = IR_REASON_WIDE_RANGE;
    wide->state = guard->state;
    ir_insert(guard->block, wide, guard);
}

static void remove_run(IrNode *guard, const Check *first)
{
    for (IrNode *next; guard; guard = next) {
        next = next_in_run(guard, first, &(Check){0});
        ir_remove(guard);
    }
}

static bool widen_run(IrGraph *graph, IrNode *guard)
{
    IrHost *host = graph->host;
    Check first, next;

    if (!read_check(guard, &first))
        return false;
    int64_t least = first.addend, greatest = first.addend;
    uint32_t count = 1;
    for (const IrNode *at = guard; (at = next_in_run(at, &first, &next)); count++) {
        least = MIN(least, next.addend);
        greatest = MAX(greatest, next.addend);
    }
    if (count <= (first.base ? 2 : 1) ||
        host->has_trapped(host, guard->state->method, guard->cause.bci, IR_REASON_WIDE_RANGE))
        return false;
    if (first.base)
        check_before(graph, guard, &first, least);
    check_before(graph, guard, &first, greatest);
    remove_run(guard, &first);
    return true;
}

void ir_widen(IrGraph *graph)
{
    bool changed = false;

    if (!graph->host->uses_profile)
        return;
    IR_EACH_BLOCK(graph, block) {
        for (IrNode *node = block->first; node; node = node->next) {
            IrNode *before = node->previous;
            if (!widen_run(graph, node))
                continue;
            changed = true;
            node = before ? before : block->first;
        }
    }
    if (changed)
        ir_sweep(graph);
}
