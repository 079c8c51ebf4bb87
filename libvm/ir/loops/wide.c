/* The loop that unrolling and vectorising put before the original, which runs the turns left over.
 */
#include "loops.h"

enum { LARGEST_STRIDE = 1024, FEWEST_TURNS = 8 };

bool find_simple_loop(Loop *l, WideLoop *wide)
{
    const IrBlock *header = l->loop->header;
    Counted *counted = &wide->counted;

    *wide = (WideLoop){.original = l};
    return l->loop->end == header->order + 2 && header->predecessor_count == 2 &&
           l->last_certain->last->op == IR_GOTO && find_counted(l, counted) &&
           counted->test == header->last && counted->tested == counted->phi &&
           llabs(counted->stride) <= LARGEST_STRIDE;
}

bool find_long_loop(Loop *l, WideLoop *wide)
{
    return turns_of(l) >= FEWEST_TURNS && find_simple_loop(l, wide);
}

/* The copy tests strictly, and the limit is kept from wrapping. */
IrNode *wide_limit(WideLoop *wide, uint32_t width)
{
    IrFolder *f = &wide->original->folder;
    int64_t stride = wide->counted.stride, margin = stride * (width - 1);
    bool is_inclusive = wide->counted.condition == IR_LE || wide->counted.condition == IR_GE;
    IrNode *limit = wide->counted.limit;

    /* The counter must not wrap when the copy steps past its last turn either. */
    if (llabs(stride) > 1 || is_inclusive)
        limit = ir_binary_with(f, stride > 0 ? IR_MIN : IR_MAX, limit,
                               (stride > 0 ? INT32_MAX : INT32_MIN) - stride);
    limit = ir_binary_with(f, stride > 0 ? IR_MAX : IR_MIN, limit,
                           (stride > 0 ? INT32_MIN : INT32_MAX) + margin);
    return ir_binary_with(f, IR_SUB, limit, margin);
}

void start_copies(WideLoop *wide)
{
    IrGraph *graph = wide->original->graph;

    wide->copied_ids = graph->node_count;
    wide->copies = ir_array(graph, IrNode *, graph->node_count);
}

IrNode *copy_of(IrNode *node, void *context)
{
    const WideLoop *wide = context;

    return node->id < wide->copied_ids && wide->copies[node->id] ? wide->copies[node->id] : node;
}

void copy_node(WideLoop *wide, const IrNode *node)
{
    IrFolder *f = &wide->original->folder;
    IrNode *copy = ir_node_copy(f->graph, node);

    for (uint32_t i = 0; i < copy->input_count; i++)
        copy->inputs[i] = copy_of(ir_actual(copy->inputs[i]), wide);
    if (copy->state)
        copy->state = ir_state_map(f->graph, copy->state, copy_of, wide);
    wide->copies[node->id] = ir_emit(f, copy);
}

static IrBlock *new_block(IrGraph *graph, IrBlock *dominator, float frequency)
{
    IrBlock *block = ir_block_new(graph, frequency);

    block->dominator = dominator;
    block->depth = dominator->depth + 1;
    return block;
}

/* The new blocks take the place of the edge into the original. */
static void make_blocks(WideLoop *wide, uint32_t width)
{
    IrGraph *graph = wide->original->graph;
    IrBlock *old = wide->original->loop->header, *before = old->predecessors[0];
    float frequency = old->frequency;

    wide->header = new_block(graph, before, frequency / (float)width + before->frequency);
    wide->body = new_block(graph, wide->header, frequency / (float)width);
    wide->exit = new_block(graph, wide->header, before->frequency);
    before->successor_count = 0;
    ir_link(graph, before, wide->header);
    ir_link(graph, wide->header, wide->body);
    ir_link(graph, wide->header, wide->exit);
    ir_goto(graph, wide->body, wide->header);
    ir_goto(graph, wide->exit, old);
    old->predecessors[0] = old->predecessors[--old->predecessor_count];
    old->frequency = before->frequency * ((float)width / 2 + 1);
    old->predecessors[1]->frequency = old->frequency - before->frequency;
}

void open_wide_loop(WideLoop *wide, IrNode *limit, uint32_t width)
{
    IrGraph *graph = wide->original->graph;

    start_copies(wide);
    make_blocks(wide, width);
    IR_EACH_PHI(wide->original->loop->header, phi) {
        IrNode *copy = wide->copies[phi->id] = ir_phi_new(graph, wide->header, phi->type);
        ir_phi_add(graph, copy, phi->inputs[0]);
        phi->inputs[0] = copy;
    }
    IrTest test = {wide->counted.stride > 0 ? IR_LT : IR_GT, wide->counted.phi->inputs[0], limit};
    ir_insert(wide->header, ir_testing_node(graph, IR_IF, test), NULL);
    ir_fold_at(&wide->original->folder, wide->body);
}
