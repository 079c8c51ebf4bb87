/* Keeps a lock that would be taken again at once. What lay between then runs under the lock, which
 * the memory model allows. */
#include <jvmkit/ir_host.h>

/* The newest locks that are known to be held. */
typedef struct Held {
    const IrNode *lock;
    const struct Held *older;
} Held;

typedef struct {
    const Held *at_start, *at_end;
} Locks;

static const Held *held_at_start(const IrBlock *block, const Locks *locks)
{
    const Held *held = block->predecessor_count ? locks[block->predecessors[0]->id].at_end : NULL;

    for (uint32_t i = 1; i < block->predecessor_count; i++)
        if (block->predecessors[i]->order < block->order &&
            locks[block->predecessors[i]->id].at_end != held)
            return NULL;
    return held;
}

/* Nothing between may stop the thread, as its state would say that the lock is free. A lock belongs
 * to a frame, so the two must be taken at one depth of inlining. */
static bool is_taken_again(const IrNode *unlock, const IrNode *lock)
{
    const IrNode *next = unlock->next;

    while (next && !next->state)
        next = next->next;
    return next && next->op == IR_LOCK && next->inputs[0] == lock->inputs[0] &&
           next->state->depth == lock->state->depth;
}

static const Held *find_in_block(IrGraph *graph, const IrBlock *block, const Held *held,
                                 GPtrArray *needless)
{
    IR_EACH_NODE(block, node) {
        if (node->op == IR_LOCK) {
            Held *more = ir_array(graph, Held, 1);
            *more = (Held){node, held};
            held = more;
        } else if (node->op == IR_UNLOCK) {
            bool is_paired = held && held->lock->inputs[0] == node->inputs[0];
            if (is_paired && is_taken_again(node, held->lock))
                g_ptr_array_add(needless, node);
            held = is_paired ? held->older : NULL;
        }
    }
    return held;
}

/* Bytecode need not pair its locks, and then an unlock may have to throw. */
static bool loops_are_balanced(const IrGraph *graph, const Locks *locks)
{
    IR_EACH_BLOCK(graph, block)
        for (uint32_t i = 0; locks[block->id].at_start && i < block->predecessor_count; i++)
            if (locks[block->predecessors[i]->id].at_end != locks[block->id].at_start)
                return false;
    return true;
}

void ir_coarsen(IrGraph *graph)
{
    Locks *locks = ir_array(graph, Locks, graph->block_count);
    g_autoptr(GPtrArray) needless = g_ptr_array_new();

    IR_EACH_BLOCK(graph, block) {
        locks[block->id].at_start = held_at_start(block, locks);
        locks[block->id].at_end = find_in_block(graph, block, locks[block->id].at_start, needless);
    }
    if (!needless->len || !loops_are_balanced(graph, locks))
        return;
    for (guint i = 0; i < needless->len; i++) {
        IrNode *unlock = needless->pdata[i], *lock = unlock->next;
        while (lock->op != IR_LOCK)
            lock = lock->next;
        ir_remove(unlock);
        ir_remove(lock);
    }
    ir_sweep(graph);
}
