/* Choosing the objects to allocate on the stack.
 *
 * Such an object has one name in the graph and none in the heap. So when its site runs again, the
 * last one is dead, and when the frame is deoptimised, the frame alone must learn its new place. */
#include "walker.h"

enum { LARGEST_OBJECT = 256, MOST_BYTES = 1024 };

static bool keeps_one_name(const IrNode *user, uint32_t index)
{
    switch (user->op) {
    case IR_LENGTH ... IR_CLASS_OF:
    case IR_KNOWN_HASH ... IR_PUT_ELEMENT:
    case IR_LOCK ... IR_UNLOCK:
        return index == 0;
    default:
        return user->op == IR_CALL || user->op == IR_COPY || user->op == IR_SAME_BYTES ||
               (ir_has(user, IR_TESTS) && index < 2);
    }
}

static bool suits(const IrGraph *graph, const IrVerdict *verdict)
{
    const IrNode *node = verdict->allocation;

    return verdict->escape >= IR_ARGUMENT_ESCAPE && verdict->is_only_lent && node->block &&
           node->op != IR_BOX && allocation_size(node) && allocation_size(node) <= LARGEST_OBJECT &&
           ir_may_stay(graph, node->cls);
}

void allocate_on_stack(const IrEscapeJob *job)
{
    IrGraph *graph = job->graph;
    uint32_t bytes = 0;

    for (const IrVerdict *verdict = job->verdicts; verdict < job->verdicts + job->verdict_count;
         verdict++)
        if (suits(graph, verdict) && (bytes += allocation_size(verdict->allocation)) <= MOST_BYTES)
            verdict->allocation->flags |= IR_ON_STACK;
    if (!bytes)
        return;
    IR_EACH_BLOCK(graph, block)
        IR_EACH_NODE(block, node)
            for (uint32_t i = 0; i < node->input_count; i++)
                node->inputs[i]->flags &= keeps_one_name(node, i) ? UINT16_MAX : ~IR_ON_STACK;
    ir_end_pass(graph, "stack");
}
