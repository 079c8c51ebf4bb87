/* Where control splits and joins, and the phis that this needs. */
#include "builder.h"

enum { USUAL_TURNS = 10, MOST_TURNS = 1000 };

static Arrival *new_arrival(Builder *b, Arrival *next, uint32_t count)
{
    Arrival *arrival = cf_arena_alloc(b->graph->arena, sizeof *arrival + count * sizeof(IrNode *));

    arrival->block = b->folder.block;
    arrival->next = next;
    arrival->count = count;
    b->folder.block = NULL;
    return arrival;
}

void arrive(Builder *b, Arrival **list, IrNode *value)
{
    *list = new_arrival(b, *list, 1);
    (*list)->values[0] = value;
}

static void set_dominator(IrBlock *block, IrBlock *dominator)
{
    block->dominator = dominator;
    block->depth = dominator->depth + 1;
}

static IrBlock *common_dominator(IrBlock *a, IrBlock *b)
{
    while (a != b) {
        if (a->depth > b->depth)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

static void add_input(Builder *b, IrNode *phi, IrNode *input)
{
    if (!input || input->type != phi->type)
        b->refusal = "its code is not type-correct";
    ir_phi_add(b->graph, phi, input);
}

static IrNode *merge_values(Builder *b, IrBlock *block, const Arrival *list, uint32_t index)
{
    const Arrival *other = list;
    IrNode *first = list->values[index];

    while (other && other->values[index] == first)
        other = other->next;
    if (!other || !first)
        return first;
    IrNode *phi = ir_phi_new(b->graph, block, first->type);
    for (other = list; other; other = other->next)
        add_input(b, phi, other->values[index]);
    phi->flags = b->refusal ? 0 : IR_COMPLETE;
    return phi;
}

/* The first arrival gets the merged values. */
static void merge_all(Builder *b, Arrival *list)
{
    IrBlock *block = list->next ? ir_block_new(b->graph, 0) : list->block, *dominator = list->block;

    for (const Arrival *arrival = list; list->next && arrival; arrival = arrival->next) {
        ir_goto(b->graph, arrival->block, block);
        block->frequency += arrival->block->frequency;
        dominator = common_dominator(dominator, arrival->block);
        set_dominator(block, dominator);
    }
    for (uint32_t i = 0; list->next && i < list->count; i++)
        list->values[i] = merge_values(b, block, list, i);
    ir_fold_at(&b->folder, block);
}

IrNode *merge(Builder *b, Arrival *list)
{
    b->folder.block = NULL;
    if (!list || b->refusal)
        return NULL;
    merge_all(b, list);
    return list->values[0];
}

static void close_loop(Builder *b, const Arrival *header)
{
    for (uint32_t i = 0; i < header->count; i++)
        if (header->values[i])
            add_input(b, header->values[i], b->scope->values[i]);
    ir_goto(b->graph, b->folder.block, header->block);
    b->folder.block = NULL;
}

/* NULL unless the block starts a loop whose profile is being collected. A graph that is entered at
 * a loop has other headers and other ways back, so the method's usual flow decides. */
static uint32_t *loop_counters(Builder *b, uint32_t block)
{
    const Scope *scope = b->scope;
    const Flow *usual = b->host->collects_profile ? flow_of(b, scope->code) : NULL;

    if (!usual || block == usual->count || !usual->blocks[block].is_header)
        return NULL;
    return b->host->counters(b->host, scope->method, usual->blocks[block].start, IR_OF_LOOP, 2);
}

static void count_entry(Builder *b, uint32_t to)
{
    const Scope *scope = b->scope;
    uint32_t header = scope->flow->block_at[scope->flow->blocks[to].start];
    uint32_t *counters = loop_counters(b, header);
    const Flow *usual = counters ? flow_of(b, scope->code) : NULL;

    if (usual && scope->block != usual->count &&
        (scope->block == NO_BLOCK ||
         usual->blocks[scope->block].order < usual->blocks[header].order))
        count(b, counters + 1);
}

void jump_to_block(Builder *b, uint32_t block)
{
    Scope *scope = b->scope;
    Join *join = &scope->joins[block];
    const uint64_t *live = flow_live(scope->flow, scope->flow->blocks[block].start);

    count_entry(b, block);
    if (join->header) {
        close_loop(b, join->header);
        return;
    }
    join->arrivals = new_arrival(b, join->arrivals, scope->top);
    for (uint32_t i = 0; i < scope->top; i++)
        if (i >= scope->code->max_locals || flow_set_has(live, i))
            join->arrivals->values[i] = scope->values[i];
    scope->next_order = MIN(scope->next_order, scope->flow->blocks[block].order);
}

void jump(Builder *b, uint32_t bci)
{
    Scope *scope = b->scope;
    CfOpcode opcode = scope->code->bytes[bci];

    /* Each result then reaches the caller alone, which may know what to do with it. */
    if (opcode >= CF_OP_IRETURN && opcode <= CF_OP_ARETURN && !is_synchronized(scope)) {
        uint32_t top = scope->top;
        leave_method(b, pop(b));
        scope->top = top;
    } else {
        jump_to_block(b, flow_target(scope->flow, scope->block, bci));
    }
}

static float turns_of(const Builder *b, uint32_t bci)
{
    const uint32_t *counters =
        b->host->uses_profile ? b->host->counters(b->host, b->scope->method, bci, IR_OF_LOOP, 0)
                              : NULL;

    if (!counters || !counters[0])
        return USUAL_TURNS;
    return CLAMP((float)counters[0] / (float)MAX(counters[1], 1), 1, MOST_TURNS);
}

/* Without loops that nest, any join may get late arrivals, with any values and by any way. */
static void start_header(Builder *b, const FlowBlock *flow_block, Join *join)
{
    Scope *scope = b->scope;
    bool is_tangled = scope->flow->is_irreducible;
    bool is_loop = flow_block->is_header && flow_block->start < flow_block->end;

    IrBlock *header =
        ir_block_new(b->graph, frequency_here(b) * (is_loop ? turns_of(b, flow_block->start) : 1));

    ir_goto(b->graph, b->folder.block, header);
    set_dominator(header, is_tangled ? scope->first_block : b->folder.block);
    join->header = new_arrival(b, NULL, scope->top);
    join->header->block = header;
    for (uint32_t i = 0; i < scope->top; i++) {
        bool may_change = i < scope->code->max_locals
                              ? is_tangled || flow_set_has(flow_block->stored, i)
                              : i >= stack_base(scope);
        if (!scope->values[i] || !may_change)
            continue;
        join->header->values[i] = ir_phi_new(b->graph, header, scope->values[i]->type);
        add_input(b, join->header->values[i], scope->values[i]);
        scope->values[i] = join->header->values[i];
    }
    ir_fold_at(&b->folder, header);
    if (flow_block->is_header)
        append(b, ir_node_new(b->graph, IR_POLL, IR_VOID, 0, NULL))->state =
            state_at(b, flow_block->start, IR_BEFORE, scope->top);
}

bool start_next_block(Builder *b)
{
    Scope *scope = b->scope;
    const Flow *flow = scope->flow;

    while (scope->next_order < flow->ordered_count &&
           !scope->joins[flow->ordered[scope->next_order]].arrivals)
        scope->next_order++;
    if (scope->next_order == flow->ordered_count)
        return false;
    scope->block = flow->ordered[scope->next_order];
    const FlowBlock *block = &flow->blocks[scope->block];
    Join *join = &scope->joins[scope->block];
    Arrival *arrivals = g_steal_pointer(&join->arrivals);

    merge_all(b, arrivals);
    scope->top = arrivals->count;
    memcpy(scope->values, arrivals->values, scope->top * sizeof(IrNode *));
    /* One edge of bytecode may be taken from several places. */
    if (block->is_header || flow->is_irreducible)
        start_header(b, block, join);
    uint32_t *counters = loop_counters(b, scope->block);
    if (counters)
        count(b, counters)->state = state_at(b, block->start, IR_BEFORE, scope->top);
    return !b->refusal;
}

IrBlock *add_successor(Builder *b, float share)
{
    IrBlock *block = ir_block_new(b->graph, frequency_here(b) * share);

    ir_link(b->graph, b->folder.block, block);
    set_dominator(block, b->folder.block);
    block->has_checkpoint = b->folder.block->has_checkpoint;
    return block;
}

IrBlock *fork_on(Builder *b, IrTest test, float probability)
{
    ir_decide(&b->folder, &test);
    append(b, ir_testing_node(b->graph, IR_IF, test));
    IrBlock *yes = add_successor(b, probability), *no = add_successor(b, 1 - probability);
    ir_fold_at(&b->folder, yes);
    ir_assume(&b->folder, test);
    return no;
}

void resume_where_not(Builder *b, IrBlock *block)
{
    ir_fold_at(&b->folder, block);
    ir_assume(&b->folder, ir_opposite(ir_test_of(block->predecessors[0]->last)));
}
