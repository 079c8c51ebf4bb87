/* What the parts of the folder offer each other. */
#pragma once
#include <jvmkit/ir_fold.h>

/* `subject condition other` holds from some point of `block` on. */
typedef struct IrFact {
    const struct IrFact *next;
    IrBlock *block;
    IrNode *other;
    IrCondition condition;
} IrFact;

/* Only a value's newest facts are read, which bounds the cost of a query. */
enum { FACTS_READ = 24 };

/* for (Facts facts = facts_of(f, node); next_fact(&facts);) use(facts.condition, facts.other); */
typedef struct {
    const IrFolder *folder;
    const IrFact *next;
    uint32_t left;
    IrCondition condition;
    IrNode *other;
} Facts;

static inline Facts facts_of(const IrFolder *f, const IrNode *node)
{
    return (Facts){.folder = f, .next = node->facts, .left = FACTS_READ};
}

static inline bool next_fact(Facts *facts)
{
    while (facts->next && facts->left--) {
        const IrFact *fact = facts->next;
        facts->next = fact->next;
        if (ir_is_in_reach(facts->folder, fact->block)) {
            facts->condition = fact->condition;
            facts->other = ir_actual(fact->other);
            return true;
        }
    }
    return false;
}

static inline IrTruth truth_of(bool is_true, bool is_false)
{
    return is_true ? IR_TRUE : is_false ? IR_FALSE : IR_UNKNOWN;
}

static inline IrTruth opposite_truth(IrTruth truth)
{
    return truth == IR_UNKNOWN ? truth : !truth;
}

/* Splits `node` into a value and a constant that is added to it, which may be 0. */
static inline IrNode *without_addend(IrNode *node, int64_t *addend)
{
    bool has_one = node->op == IR_ADD && ir_is_constant(ir_actual(node->inputs[1]));

    *addend = has_one ? ir_actual(node->inputs[1])->value : 0;
    return has_one ? ir_actual(node->inputs[0]) : node;
}

/* arithmetic.c: a simpler node for one that computes with numbers, or the same node. */
IrNode *ir_fold_arithmetic(IrFolder *f, IrNode *node);

/* division.c: the same value without a division, if the divisor is a constant; else the same node.
 */
IrNode *ir_fold_division(IrFolder *f, IrNode *node);

/* ranges.c: a relation between integers. */
IrTruth ir_decide_order(IrFolder *f, IrTest test);

/* types.c: a test of references or classes; a simpler node for one that reads them, or the same. */
IrTruth ir_decide_type(IrFolder *f, IrTest *test);
IrNode *ir_fold_read(IrFolder *f, IrNode *node);
