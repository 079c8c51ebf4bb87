/* The order of the blocks in the code: the likeliest successor follows its block, a loop's usual
 * paths lie together, and what is rare comes last. Each block comes after some predecessor. */
#include "generator.h"

#define COLD 0.01F
/* A join waits only for the predecessors that bring this share of its runs. */
#define WORTH_A_WAIT 0.2F

typedef struct {
    IrBlock **order;
    uint32_t count;
    bool *is_placed;
    GPtrArray *ready; /* taken from its end */
    GQueue postponed;
} Layout;

bool is_cold(const IrBlock *block)
{
    return block->frequency < COLD * (block->loop ? block->loop->header->frequency : 1);
}

static bool is_only_a_jump(const IrBlock *block)
{
    return block->first->op == IR_GOTO;
}

/* A block that is only a jump is there once its predecessor is. */
static bool is_ready(const Layout *layout, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const IrBlock *from = block->predecessors[i];
        if (layout->is_placed[from->order] || from->order >= block->order ||
            from->frequency < WORTH_A_WAIT * block->frequency || is_cold(from))
            continue;
        if (!is_only_a_jump(from) || from->predecessor_count != 1 ||
            !layout->is_placed[from->predecessors[0]->order])
            return false;
    }
    return true;
}

/* Whether to go on with it now, at the cost of a jump for the others. */
static bool may_follow(const Layout *layout, const IrBlock *block, const IrBlock *next)
{
    if (layout->is_placed[next->order] || !is_ready(layout, next) ||
        (is_cold(next) && !is_cold(block)))
        return false;
    if (block->successor_count == 1)
        return true;
    /* A jump to a join that must wait is better made by the branch itself. */
    const IrBlock *beyond = is_only_a_jump(next) ? next->successors[0] : NULL;
    return !beyond || layout->is_placed[beyond->order] || is_ready(layout, beyond);
}

static float appeal_of(const IrBlock *block, const IrBlock *next)
{
    return next->frequency * (block->loop && !ir_loop_has(block->loop, next) ? COLD : 1);
}

static IrBlock *place(Layout *layout, IrBlock *block)
{
    IrBlock *best = NULL;

    layout->is_placed[block->order] = true;
    layout->order[layout->count++] = block;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        IrBlock *next = block->successors[i];
        if (may_follow(layout, block, next) &&
            (!best || appeal_of(block, next) > appeal_of(block, best)) &&
            (block->last->op != IR_CATCH || !i))
            best = next;
    }
    for (uint32_t i = block->successor_count; i--;) {
        IrBlock *next = block->successors[i];
        if (next == best || layout->is_placed[next->order])
            continue;
        g_queue_push_tail(&layout->postponed, next);
        if (!is_cold(next) && next->frequency >= block->frequency * COLD * 5)
            g_ptr_array_add(layout->ready, next);
    }
    return best;
}

/* The earliest in the graph's order keeps loops together, and lets joins become ready. */
static IrBlock *take_ready(Layout *layout)
{
    IrBlock *best = NULL;

    for (guint i = layout->ready->len; i--;) {
        IrBlock *block = layout->ready->pdata[i];
        bool needs_no_place = is_only_a_jump(block) && block->predecessor_count == 1 &&
                              layout->is_placed[block->successors[0]->order];
        if (layout->is_placed[block->order] || needs_no_place)
            g_ptr_array_remove_index_fast(layout->ready, i);
        else if (!best || block->order < best->order)
            best = block;
    }
    return best;
}

IrBlock **lay_out(IrGraph *graph)
{
    g_autoptr(GPtrArray) ready = g_ptr_array_new();
    Layout layout = {ir_array(graph, IrBlock *, graph->length + 1), 0,
                     ir_array(graph, bool, graph->length), ready, G_QUEUE_INIT};

    for (IrBlock *block = graph->entry; block;) {
        block = place(&layout, block);
        block = block ? block : take_ready(&layout);
        while (!block && layout.postponed.length) {
            block = g_queue_pop_head(&layout.postponed);
            block = layout.is_placed[block->order] ? NULL : block;
        }
    }
    return layout.order;
}
