/* Turning a branch that only chooses between cheap values into conditional moves. */
#include <jvmkit/ir_fold.h>

enum { MOST_NODES = 2, MOST_CHOICES = 2 };

/* A processor predicts a branch that goes one way more rarely than this. */
#define UNPREDICTABLE 0.15F
/* The same, where the choice is between numbers that are at hand. */
#define UNPREDICTABLE_IF_FREE 0.02F

static bool is_cheap(const IrNode *node)
{
    return node->op == IR_ADD || node->op == IR_SUB || node->op == IR_NEG ||
           (node->op >= IR_AND && node->op <= IR_USHR) ||
           (node->op == IR_CONVERT && ir_is_integer(node->inputs[0]->type));
}

/* The number of its nodes, or more than MOST_NODES. */
static uint32_t cost_of(const IrBlock *arm)
{
    uint32_t cost = 0;

    for (const IrNode *node = arm->first; node->op != IR_GOTO; node = node->next)
        if (!is_cheap(node) || !ir_is_integer(node->type) || ++cost > MOST_NODES)
            return MOST_NODES + 1;
    return cost;
}

static bool is_worth_it(const IrBlock *yes, const IrBlock *no)
{
    const IrBlock *join = yes->successors[0];
    uint32_t from_yes = ir_predecessor_index(join, yes), from_no = ir_predecessor_index(join, no),
             choices = 0;
    bool is_truth = true, is_free = cost_of(yes) + cost_of(no) == 0;

    IR_EACH_PHI(join, phi) {
        const IrNode *a = ir_actual(phi->inputs[from_yes]), *b = ir_actual(phi->inputs[from_no]);
        if (a == b)
            continue;
        if (!ir_is_integer(phi->type) && phi->type != IR_REF)
            return false;
        choices++;
        is_free &= phi->type != IR_REF && choices == 1;
        is_truth &=
            phi->type == IR_INT && ((ir_is(a, 0) && ir_is(b, 1)) || (ir_is(a, 1) && ir_is(b, 0)));
    }
    float rarer = MIN(yes->frequency, no->frequency) / (yes->frequency + no->frequency);
    return choices <= MOST_CHOICES &&
           (is_truth || rarer >= (is_free ? UNPREDICTABLE_IF_FREE : UNPREDICTABLE));
}

static bool is_diamond(const IrBlock *block)
{
    if (block->last->op != IR_IF || block->last->condition >= IR_INSTANCE)
        return false;
    const IrBlock *yes = block->successors[0], *no = block->successors[1];
    return cost_of(yes) <= MOST_NODES && cost_of(no) <= MOST_NODES &&
           yes->successors[0] == no->successors[0] && is_worth_it(yes, no);
}

static void flatten(IrGraph *graph, IrBlock *block)
{
    IrBlock *yes = block->successors[0], *no = block->successors[1], *join = yes->successors[0];
    uint32_t from_yes = ir_predecessor_index(join, yes), from_no = ir_predecessor_index(join, no);
    IrNode *branch = block->last;

    for (uint32_t i = 0; i < 2; i++) {
        for (IrNode *node; (node = block->successors[i]->first)->op != IR_GOTO;) {
            ir_remove(node);
            node->flags &= ~IR_NO_OVERFLOW;
            ir_insert(block, node, branch);
        }
    }
    IR_EACH_PHI(join, phi) {
        if (phi->inputs[from_yes] == phi->inputs[from_no])
            continue;
        IrNode *choice = ir_make(graph, IR_SELECT, phi->type, branch->inputs[0], branch->inputs[1],
                                 phi->inputs[from_yes], phi->inputs[from_no]);
        choice->condition = branch->condition;
        ir_insert(block, phi->inputs[from_yes] = choice, branch);
    }
    ir_unlink(block, no);
    ir_unlink(no, join);
    yes->frequency = block->frequency;
    branch->op = IR_GOTO;
    branch->input_count = 0;
}

void ir_select(IrGraph *graph)
{
    bool changed = false;

    IR_EACH_BLOCK(graph, block) {
        if (is_diamond(block)) {
            flatten(graph, block);
            changed = true;
        }
    }
    if (changed)
        ir_sweep(graph);
}
