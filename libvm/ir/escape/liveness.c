/* Where the nodes that may stand for a virtual object are live. */
#include "walker.h"

typedef struct {
    const Walker *w;
    const IrBlock *block;
    Need need;
} User;

static void note_use(IrNode *node, void *context)
{
    const User *user = context;
    Info *info = node->type == IR_REF ? info_of(user->w, node) : NULL;

    if (!info || node->block == user->block ||
        (info->uses[user->need] && info->uses[user->need]->block == user->block))
        return;
    UseBlock *use = ir_array(user->w->graph, UseBlock, 1);
    *use = (UseBlock){user->block, info->uses[user->need]};
    info->uses[user->need] = use;
}

void find_uses(const Walker *w)
{
    IR_EACH_BLOCK(w->graph, block) {
        ir_forget_states(w->graph);
        IR_EACH_NODE(block, node) {
            for (uint32_t i = 0; i < node->input_count; i++)
                note_use(node->inputs[i],
                         &(User){w, node->op == IR_PHI ? block->predecessors[i] : block, BY_INPUT});
            ir_visit_state(w->graph, node->state, note_use, &(User){w, block, BY_STATE});
        }
        IR_EACH_NODE(block, node)
            info_of(w, node)->home = block;
    }
}

static bool has(const uint64_t *set, const IrBlock *block)
{
    return set[block->order / 64] >> block->order % 64 & 1;
}

/* Walks back from each use to the definition. */
static const uint64_t *live_blocks(const Walker *w, Info *info, Need need)
{
    if (info->live_in[need])
        return info->live_in[need];
    g_autoptr(GPtrArray) work = g_ptr_array_new();

    info->live_in[need] = ir_array(w->graph, uint64_t, w->graph->length / 64 + 1);
    for (const UseBlock *use = info->uses[need]; use; use = use->next)
        g_ptr_array_add(work, (void *)use->block);
    while (work->len) {
        const IrBlock *block = g_ptr_array_steal_index_fast(work, work->len - 1);
        if (block == info->home || has(info->live_in[need], block))
            continue;
        info->live_in[need][block->order / 64] |= UINT64_C(1) << block->order % 64;
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            g_ptr_array_add(work, block->predecessors[i]);
    }
    return info->live_in[need];
}

bool is_live_in(const Walker *w, const IrNode *name, const IrBlock *block, Need need)
{
    for (; name; name = info_of(w, name)->next_alias)
        if (info_of(w, name)->uses[need] && has(live_blocks(w, info_of(w, name), need), block))
            return true;
    return false;
}
