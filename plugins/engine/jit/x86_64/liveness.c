/* Where values are live, and where they are wanted in registers. */
#include "generator.h"

/* A use in a block this much colder than the present one keeps no value in a register. */
#define NEGLIGIBLE 0.05F

enum { OUTSIDE_LOOP = 1 << 24, NEVER = 1 << 30, USES_READ = 16 };

static bool is_allocated(const IrNode *node)
{
    return !ir_is_constant(node) && !(node->flags & IR_FOLDED);
}

/* A node that is folded into the next shares its position. */
static void number_nodes(const Generator *g)
{
    uint32_t position = 2;

    IR_EACH_BLOCK(g->graph, block) {
        info_of(g, block)->start = position;
        IR_EACH_NODE(block, node) {
            *value_of(g, node) = (Value){NO_REGISTER, NO_REGISTER,          NO_SLOT,
                                         NO_SLOT,     .position = position, .end = position};
            position += node->flags & IR_FOLDED ? 0 : 2;
        }
        info_of(g, block)->end = position;
    }
}

typedef struct {
    Generator *g;
    const IrBlock *block; /* of the use */
    uint32_t position;
    GArray *crossings; /* of Crossing */
    GPtrArray *shared;
} Survey;

/* A use in a block other than the value's own. */
typedef struct {
    const IrNode *node;
    const IrBlock *block;
} Crossing;

static void note_use(IrNode *node, void *context)
{
    Survey *s = context;
    Value *value = value_of(s->g, node);

    if (!is_cold(s->block))
        value->end = MAX(value->end, s->position);
    /* Until the scan begins, last_use only keeps a block from being listed twice. */
    if (node->block == s->block || value->last_use == s->block->order + 1)
        return;
    value->last_use = s->block->order + 1;
    if (value->bit == NOT_SHARED) {
        value->bit = s->shared->len;
        g_ptr_array_add(s->shared, node);
    }
    g_array_append_vals(s->crossings, &(Crossing){node, s->block}, 1);
}

static void note_input(Survey *s, IrNode *input, bool wants_register)
{
    Value *value = value_of(s->g, input);

    if (!is_allocated(input))
        return;
    note_use(input, s);
    if (!wants_register)
        return;
    if (!(value->use_count & (value->use_count - 1)) && value->use_count != 1) {
        Use *more = ir_array(s->g->graph, Use, MAX(value->use_count * 2, 2));
        value->uses =
            value->use_count ? memcpy(more, value->uses, value->use_count * sizeof *more) : more;
    }
    value->uses[value->use_count++] = (Use){s->position, s->block->frequency};
}

static void note_hints(const Generator *g, const IrNode *node)
{
    for (uint32_t i = 0, slot = 0; i < node->input_count && slot < ARGUMENT_REGISTERS;
         slot += ir_slots(node->inputs[i++]->type)) {
        Value *value = value_of(g, node->inputs[i]);
        if (is_allocated(node->inputs[i]) && !is_in_xmm(node->inputs[i]->type) &&
            value->hint == NO_REGISTER)
            value->hint = (int8_t)(node->op == IR_RETURN ? RAX : argument_registers[slot]);
    }
}

static void survey_block(Survey *s, const IrBlock *block)
{
    s->block = block;
    ir_forget_states(s->g->graph);
    IR_EACH_NODE(block, node) {
        s->position = value_of(s->g, node)->position;
        for (uint32_t i = 0; node->op != IR_PHI && i < node->input_count; i++)
            note_input(s, node->inputs[i], node->op != IR_KEEP);
        if (node->op == IR_CALL || node->op == IR_RETURN)
            note_hints(s->g, node);
        ir_visit_state(s->g->graph, node->state, note_use, s);
    }
    if (block->last->op != IR_GOTO)
        return;
    uint32_t index = ir_predecessor_index(block->successors[0], block);
    IR_EACH_PHI(block->successors[0], phi) {
        note_input(s, phi->inputs[index], true);
        if (is_allocated(phi->inputs[index]) && !value_of(s->g, phi->inputs[index])->phi)
            value_of(s->g, phi->inputs[index])->phi = phi;
    }
}

/* Walks back from a use to the definition. */
static void spread(const Generator *g, Crossing crossing, const IrBlock **work)
{
    Value *value = value_of(g, crossing.node);
    uint32_t count = 0;

    for (work[count++] = crossing.block; count;) {
        const IrBlock *block = work[--count];
        if (block == crossing.node->block || is_live_in(g, block, crossing.node))
            continue;
        info_of(g, block)->live_in[value->bit / 64] |= UINT64_C(1) << value->bit % 64;
        if (ir_is_header(block))
            value->end = MAX(value->end, info_of(g, g->graph->blocks[block->loop->end - 1])->end);
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            work[count++] = block->predecessors[i];
    }
}

void find_liveness(Generator *g)
{
    g_autoptr(GArray) crossings = g_array_sized_new(FALSE, FALSE, sizeof(Crossing), 256);
    g_autoptr(GPtrArray) shared = g_ptr_array_sized_new(64);
    g_autofree const IrBlock **work = g_new(const IrBlock *, g->graph->length * 2 + 1);
    Survey survey = {.g = g, .crossings = crossings, .shared = shared};

    g_ptr_array_add(shared, NULL);
    number_nodes(g);
    IR_EACH_BLOCK(g->graph, block)
        survey_block(&survey, block);
    g->shared = memcpy(ir_array(g->graph, IrNode *, shared->len), shared->pdata,
                       shared->len * sizeof(IrNode *));
    g->words = shared->len / 64 + 1;
    IR_EACH_BLOCK(g->graph, block)
        info_of(g, block)->live_in = ir_array(g->graph, uint64_t, g->words);
    for (guint i = 0; i < crossings->len; i++)
        spread(g, g_array_index(crossings, Crossing, i), work);
}

typedef struct {
    const Generator *g;
    uint32_t position;
} Stamp;

static void stamp(IrNode *node, void *context)
{
    const Stamp *s = context;
    Value *value = value_of(s->g, node);

    value->last_use = MAX(value->last_use, s->position);
}

static void stamp_live_out(const Generator *g, const IrBlock *block, const IrBlock *successor)
{
    const uint64_t *live = info_of(g, successor)->live_in;

    for (uint32_t word = 0; word < g->words; word++)
        for (uint64_t bits = live[word]; bits; bits &= bits - 1)
            value_of(g, g->shared[word * 64 + (uint32_t)__builtin_ctzll(bits)])->last_use =
                LIVE_OUT;
    if (successor->first->op != IR_PHI)
        return;
    uint32_t index = ir_predecessor_index(successor, block);
    IR_EACH_PHI(successor, phi)
        stamp(phi->inputs[index], &(Stamp){g, info_of(g, block)->end});
}

/* A call's state is needed until it has returned, and so for longer than its arguments, but
 * for objects on the stack, whose fields only this frame shows the collector. */
void find_last_uses(Generator *g, const IrBlock *block)
{
    const BlockInfo *info = info_of(g, block);

    for (uint32_t i = 0; i < info->binding_count; i++)
        value_of(g, info->bindings[i].node)->last_use = 0;
    IR_EACH_NODE(block, node)
        value_of(g, node)->last_use = 0;
    for (uint32_t i = 0; i < block->successor_count; i++)
        stamp_live_out(g, block, block->successors[i]);
    ir_forget_states(g->graph);
    for (const IrNode *node = block->last; node && node->op != IR_PHI; node = node->previous) {
        Stamp here = {g, value_of(g, node)->position};
        for (uint32_t i = 0; i < node->input_count; i++)
            stamp(node->inputs[i],
                  &(Stamp){g, here.position +
                                  (node->op == IR_CALL && node->inputs[i]->flags & IR_ON_STACK)});
        here.position += node->op == IR_CALL;
        ir_visit_state(g->graph, node->state, stamp, &here);
    }
}

/* The index of the first use from `position` on. */
static uint32_t first_use_from(const Value *value, uint32_t position)
{
    uint32_t low = 0, high = value->use_count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (value->uses[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t next_use(const Generator *g, const Value *value, uint32_t position)
{
    for (uint32_t i = first_use_from(value, position), left = USES_READ; i < value->use_count; i++)
        if (value->uses[i].frequency >= NEGLIGIBLE * g->block->frequency || !left--)
            return value->uses[i].position;
    return NEVER;
}

static uint32_t end_of(const Generator *g, const IrLoop *loop)
{
    return info_of(g, g->graph->blocks[loop->end - 1])->end;
}

uint32_t distance_to_use(const Generator *g, const IrNode *node)
{
    const Value *value = value_of(g, node);
    const IrLoop *loop = g->block->loop;
    uint32_t next = next_use(g, value, g->position);

    if (!loop || next < end_of(g, loop))
        return next - g->position;
    uint32_t start = info_of(g, loop->header)->start;
    uint32_t again = ir_loop_has(loop, node->block) ? NEVER : next_use(g, value, start);
    return again < g->position ? end_of(g, loop) - g->position + again - start
                               : next - g->position + OUTSIDE_LOOP;
}

float weight_in_loop(const Generator *g, const IrNode *node, const IrLoop *loop)
{
    const Value *value = value_of(g, node);
    float weight = 0;

    for (uint32_t i = first_use_from(value, info_of(g, loop->header)->start);
         i < value->use_count && value->uses[i].position < end_of(g, loop); i++)
        weight += value->uses[i].frequency;
    return weight;
}
