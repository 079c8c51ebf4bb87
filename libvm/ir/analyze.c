/* The order of the blocks, their dominators (Cooper, Harvey and Kennedy, 2001) and their loops. */
#include <jvmkit/ir.h>

typedef struct {
    IrBlock *block;
    uint32_t left; /* successors to look at */
} Visit;

static void order_blocks(IrGraph *graph)
{
    g_autofree Visit *stack = g_new(Visit, graph->block_count);
    g_autofree bool *is_reached = g_new0(bool, graph->block_count);
    IrBlock **end = ir_array(graph, IrBlock *, graph->block_count) + graph->block_count;
    uint32_t height = 0;

    graph->blocks = end;
    is_reached[graph->entry->id] = true;
    for (stack[height++] = (Visit){graph->entry, graph->entry->successor_count}; height;) {
        Visit *top = &stack[height - 1];
        IrBlock *next = top->left ? top->block->successors[--top->left] : NULL;
        if (!next) {
            *--graph->blocks = stack[--height].block;
        } else if (!is_reached[next->id]) {
            is_reached[next->id] = true;
            stack[height++] = (Visit){next, next->successor_count};
        }
    }
    graph->length = (uint32_t)(end - graph->blocks);
    IR_EACH_BLOCK(graph, block) {
        block->order = (uint32_t)(block_at - graph->blocks);
        block->dominator = NULL;
        block->loop = NULL;
        for (uint32_t i = block->predecessor_count; i--;)
            if (!is_reached[block->predecessors[i]->id])
                ir_unlink(block->predecessors[i], block);
    }
}

static IrBlock *common_dominator(IrBlock *a, IrBlock *b)
{
    while (a != b) {
        g_assert(a && b); /* they meet at the entry, at the latest */
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

static bool improve_dominator(const IrGraph *graph, IrBlock *block)
{
    IrBlock *found = NULL, *before = block->dominator;

    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        IrBlock *from = block->predecessors[i];
        if (from->dominator || from == graph->entry)
            found = found ? common_dominator(found, from) : from;
    }
    block->dominator = found;
    block->depth = found ? found->depth + 1 : 0;
    return found != before;
}

/* One round is enough when every jump back leads to a dominator. */
static void find_dominators(const IrGraph *graph)
{
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK(graph, block)
            changed |= improve_dominator(graph, block) && graph->is_irreducible;
    }
}

bool ir_dominates(const IrBlock *a, const IrBlock *b)
{
    while (b->depth > a->depth)
        b = b->dominator;
    return a == b;
}

/* Claims the blocks that lead back to the header. Inner loops have been found. */
static void fill_loop(IrLoop *loop, GPtrArray *work)
{
    while (work->len) {
        IrBlock *block = g_ptr_array_steal_index_fast(work, work->len - 1);
        IrLoop *inner = block->loop;
        while (inner && inner->parent)
            inner = inner->parent;
        if (inner == loop)
            continue;
        if (inner) {
            inner->parent = loop;
            loop->has_inner_loops = true;
            g_ptr_array_add(work, inner->header->predecessors[0]);
            continue;
        }
        block->loop = loop;
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            g_ptr_array_add(work, block->predecessors[i]);
    }
}

static void find_loops(IrGraph *graph)
{
    g_autoptr(GPtrArray) work = g_ptr_array_new();

    for (uint32_t order = graph->length; order--;) {
        IrBlock *block = graph->blocks[order];
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            if (block->predecessors[i]->order >= order)
                g_ptr_array_add(work, block->predecessors[i]);
        if (!work->len)
            continue;
        if (!graph->loop_count)
            graph->loops = ir_array(graph, IrLoop *, order + 1);
        block->loop = graph->loops[graph->loop_count] = ir_array(graph, IrLoop, 1);
        block->loop->header = block;
        block->loop->index = graph->loop_count++;
        fill_loop(block->loop, work);
    }
}

/* Gives each loop one run of places, and keeps the order otherwise. */
static void gather_loops(IrGraph *graph)
{
    g_autofree uint32_t *sizes = g_new0(uint32_t, graph->loop_count);
    IrBlock **gathered = ir_array(graph, IrBlock *, graph->length);
    uint32_t outside = 0;

    IR_EACH_BLOCK(graph, block)
        for (const IrLoop *loop = block->loop; loop; loop = loop->parent)
            sizes[loop->index]++;
    IR_EACH_BLOCK(graph, block) {
        IrLoop *loop = block->loop;
        if (ir_is_header(block)) {
            uint32_t *cursor = loop->parent ? &loop->parent->end : &outside;
            loop->end = *cursor;
            *cursor += sizes[loop->index];
        }
        block->order = loop ? loop->end++ : outside++;
        gathered[block->order] = block;
    }
    graph->blocks = gathered;
}

void ir_analyze(IrGraph *graph)
{
    order_blocks(graph);
    find_dominators(graph);
    graph->loop_count = 0;
    if (!graph->is_irreducible)
        find_loops(graph);
    if (graph->loop_count)
        gather_loops(graph);
}
