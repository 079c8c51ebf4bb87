/* Where values lie as a block begins, and the moves that bring them there. */
#include "generator.h"

#define BIT(reg) (UINT32_C(1) << (reg))

/* A loop that calls in this share of its turns keeps what it does not change in slots. */
#define OFTEN 0.25F

enum { MOST_TEMPORARIES = 7 };

void enter_block(Generator *g, const IrBlock *block)
{
    const BlockInfo *info = info_of(g, block);

    forget_registers(g);
    for (uint32_t slot = 0; slot < g->slot_count; slot++) {
        if (g->slots[slot].value)
            value_of(g, g->slots[slot].value)->slot = NO_SLOT;
        g->slots[slot].value = NULL;
    }
    for (const Binding *binding = info->bindings; binding < info->bindings + info->binding_count;
         binding++)
        set_location(g, binding->node, binding->reg, binding->slot);
    find_last_uses(g, block);
}

/* The live values stay where they are. There is room for the phis after them. */
static BlockInfo *bind_live_values(const Generator *g, const IrBlock *block, uint32_t phi_count)
{
    BlockInfo *info = info_of(g, block);
    uint32_t count = phi_count;

    for (uint32_t word = 0; word < g->words; word++)
        count += (uint32_t)__builtin_popcountll(info->live_in[word]);
    info->bindings = ir_array(g->graph, Binding, count);
    info->is_bound = true;
    for (uint32_t word = 0; word < g->words; word++) {
        for (uint64_t bits = info->live_in[word]; bits; bits &= bits - 1) {
            IrNode *node = g->shared[word * 64 + (uint32_t)__builtin_ctzll(bits)];
            info->bindings[info->binding_count++] =
                (Binding){node, value_of(g, node)->reg, value_of(g, node)->slot};
        }
    }
    return info;
}

void bind_successor(Generator *g, const IrBlock *successor)
{
    bind_live_values(g, successor, 0);
}

/* Placing the values of a join. */
typedef struct {
    Generator *g;
    const IrBlock *block;
    BlockInfo *info;
    uint32_t edge;   /* the index of the predecessor */
    uint32_t taken;  /* registers */
    bool *has_value; /* by slot */
} Join;

/* What flows into the binding on this edge. */
static IrNode *source_of(const IrBlock *block, uint32_t edge, const Binding *binding)
{
    return binding->node->op == IR_PHI && binding->node->block == block
               ? binding->node->inputs[edge]
               : binding->node;
}

static void give_slot(Join *j, Binding *binding)
{
    const IrNode *source = source_of(j->block, j->edge, binding);
    int16_t at_hand = ir_is_constant(source) ? NO_SLOT : value_of(j->g, source)->slot;

    if (binding->slot != NO_SLOT)
        return;
    if (at_hand != NO_SLOT && !j->has_value[at_hand])
        value_of(j->g, binding->node)->last_slot = at_hand;
    binding->slot = (int16_t)free_slot(j->g, binding->node, j->has_value);
    j->has_value[binding->slot] = true;
}

static bool give_own_register(Join *j, Binding *binding)
{
    const IrNode *source = source_of(j->block, j->edge, binding);
    Register reg = ir_is_constant(source) ? NO_REGISTER : value_of(j->g, source)->reg;

    if (reg == NO_REGISTER || j->taken & BIT(reg))
        return false;
    j->taken |= BIT(binding->reg = (int8_t)reg);
    return true;
}

static void give_any_register(Join *j, Binding *binding)
{
    uint32_t free = allocatable(is_in_xmm(binding->node->type)) & ~j->taken;
    Register hint = value_of(j->g, binding->node)->hint;

    if (!free) {
        give_slot(j, binding);
        return;
    }
    binding->reg =
        (int8_t)(hint != NO_REGISTER && free & BIT(hint) ? hint : 31 - __builtin_clz(free));
    j->taken |= BIT(binding->reg);
}

static void place_at_merge(Join *j, uint32_t first_phi)
{
    Binding *bindings = j->info->bindings;

    for (uint32_t i = 0; i < first_phi; i++)
        j->taken |= bindings[i].reg == NO_REGISTER ? 0 : BIT(bindings[i].reg);
    for (uint32_t i = first_phi; i < j->info->binding_count; i++)
        give_own_register(j, &bindings[i]);
    for (uint32_t i = first_phi; i < j->info->binding_count; i++) {
        const IrNode *source = source_of(j->block, j->edge, &bindings[i]);
        const Value *held = ir_is_constant(source) ? NULL : value_of(j->g, source);
        if (bindings[i].reg == NO_REGISTER && held && held->reg == NO_REGISTER &&
            !j->has_value[held->slot])
            give_slot(j, &bindings[i]);
        else if (bindings[i].reg == NO_REGISTER)
            give_any_register(j, &bindings[i]);
    }
}

/* What a loop needs for the values of one turn. */
typedef struct {
    uint32_t temporaries[2]; /* by is_xmm */
    bool calls_often;
} Demand;

static uint32_t last_wanted(const Value *value)
{
    return value->use_count ? value->uses[value->use_count - 1].position : value->position;
}

static Demand demand_of(const Generator *g, const IrLoop *loop)
{
    uint32_t ends[2][MOST_TEMPORARIES] = {0};
    Demand demand = {{1, 1}, false};
    float calls = 0;

    for (uint32_t i = loop->header->order; i < loop->end; i++) {
        const IrBlock *block = g->graph->blocks[i];
        for (const IrNode *node = block->first; node && !is_cold(block); node = node->next) {
            const Value *value = value_of(g, node);
            uint32_t *class_ends = ends[is_in_xmm(node->type)], index = 0;
            calls += node->op == IR_CALL ? block->frequency : 0;
            if (node->type == IR_VOID || node->flags & IR_FOLDED ||
                (node->op == IR_PHI && block == loop->header) ||
                (value->phi && value->phi->block == loop->header))
                continue;
            while (index + 1 < MOST_TEMPORARIES && class_ends[index] > value->position)
                index++;
            class_ends[index] = last_wanted(value);
            demand.temporaries[is_in_xmm(node->type)] =
                MAX(demand.temporaries[is_in_xmm(node->type)], index + 2);
        }
    }
    demand.calls_often = calls >= OFTEN * loop->header->frequency;
    return demand;
}

typedef struct {
    Binding *binding;
    float weight;
} Candidate;

static int by_weight(const void *a, const void *b)
{
    const Candidate *x = a, *y = b;

    return x->weight != y->weight    ? (x->weight < y->weight ? 1 : -1)
           : x->binding < y->binding ? -1
                                     : 1;
}

/* The values that the loop uses most get the registers that its temporaries leave. */
static void place_at_loop(Join *j, uint32_t first_phi)
{
    const IrLoop *loop = j->block->loop;
    uint32_t count = j->info->binding_count, chosen = 0;
    Candidate *candidates = ir_array(j->g->graph, Candidate, count);
    Demand demand = demand_of(j->g, loop);
    int32_t room[2];

    for (uint32_t is_xmm = 0; is_xmm < 2; is_xmm++)
        room[is_xmm] =
            __builtin_popcount(allocatable(is_xmm)) - (int32_t)demand.temporaries[is_xmm];
    for (uint32_t i = 0; i < count; i++) {
        Binding *binding = &j->info->bindings[i];
        candidates[i] = (Candidate){binding, binding->node->type == IR_VECTOR
                                                 ? G_MAXFLOAT
                                                 : weight_in_loop(j->g, binding->node, loop) *
                                                       (i >= first_phi ? 2.0F : 1)};
    }
    qsort(candidates, count, sizeof *candidates, by_weight);
    for (uint32_t i = 0; i < count; i++) {
        Binding *binding = candidates[i].binding;
        bool is_phi = binding >= j->info->bindings + first_phi,
             is_vector = binding->node->type == IR_VECTOR;
        bool is_wanted = candidates[i].weight > loop->header->frequency * 0.02F ||
                         (binding->reg != NO_REGISTER && !loop->has_inner_loops);
        binding->reg = NO_REGISTER;
        if (is_vector || (is_wanted && (is_phi || !demand.calls_often) &&
                          room[is_in_xmm(binding->node->type)]-- > 0))
            candidates[chosen++].binding = binding;
        else
            give_slot(j, binding);
    }
    for (uint32_t i = 0; i < chosen; i++)
        give_own_register(j, candidates[i].binding);
    for (uint32_t i = 0; i < chosen; i++) {
        Binding *binding = candidates[i].binding;
        bool may_be_evicted = loop->has_inner_loops || room[is_in_xmm(binding->node->type)] < 0;
        if (binding->reg == NO_REGISTER)
            give_any_register(j, binding);
        if (may_be_evicted && binding < j->info->bindings + first_phi &&
            binding->node->type != IR_VECTOR)
            give_slot(j, binding);
    }
}

static void bind_join(Generator *g, const IrBlock *block, uint32_t edge)
{
    uint32_t phi_count = 0;

    IR_EACH_PHI(block, phi)
        phi_count++;
    BlockInfo *info = bind_live_values(g, block, phi_count);
    uint32_t first_phi = info->binding_count;
    Join join = {g,    block, info,
                 edge, 0,     ir_array(g->graph, bool, g->slot_count + first_phi + phi_count)};

    for (uint32_t i = 0; i < first_phi; i++)
        if (info->bindings[i].slot != NO_SLOT)
            join.has_value[info->bindings[i].slot] = true;
    IR_EACH_PHI(block, phi)
        info->bindings[info->binding_count++] = (Binding){phi, NO_REGISTER, NO_SLOT};
    if (ir_is_header(block))
        place_at_loop(&join, first_phi);
    else
        place_at_merge(&join, first_phi);
    for (uint32_t i = first_phi; i < info->binding_count; i++)
        if (info->bindings[i].reg != NO_REGISTER)
            value_of(g, info->bindings[i].node)->hint = info->bindings[i].reg;
    /* So that a value which is evicted and loaded again goes back to its place. */
    for (uint32_t i = 0; i < first_phi && ir_is_header(block); i++)
        value_of(g, info->bindings[i].node)->hint = info->bindings[i].reg;
}

static void move_to_bindings(Generator *g, const IrBlock *block, uint32_t edge)
{
    const BlockInfo *info = info_of(g, block);
    g_autofree Move *moves = g_new(Move, info->binding_count * 2 + 1);
    uint32_t count = 0;

    for (const Binding *binding = info->bindings; binding < info->bindings + info->binding_count;
         binding++) {
        IrNode *source = source_of(block, edge, binding);
        if (binding->reg != NO_REGISTER)
            moves[count++] = (Move){(Location)binding->reg, location_of(g, source), source};
        if (binding->slot != NO_SLOT &&
            (ir_is_constant(source) || value_of(g, source)->slot != binding->slot))
            moves[count++] =
                (Move){FIRST_SLOT + (Location)binding->slot, location_of(g, source), source};
    }
    move_all(g, moves, count);
}

/* On the way back into a loop, the poll is the jump. */
void emit_goto(Generator *g, const IrNode *node)
{
    const IrBlock *from = node->block, *to = from->successors[0];
    const BlockInfo *info = info_of(g, to);
    uint32_t edge = ir_predecessor_index(to, from), before = g->as->buffers[MAIN].length;

    if (!info->is_bound)
        bind_join(g, to, edge);
    move_to_bindings(g, to, edge);
    if (info->poll) {
        alu(g->as, CMP, WIDE, RSP, IN_THREAD(machine_poll_limit));
        jump(g->as, ABOVE_EQUAL, info->label);
        jump(g->as, ALWAYS, info->poll);
    } else if (node == from->first && before == g->as->buffers[MAIN].length && !g->is_fallen_into &&
               to != from) {
        alias(g->as, info_of(g, from)->label, info->label);
    } else if (to != g->next_block) {
        jump(g->as, ALWAYS, info->label);
    } else {
        g->falls_through = true;
    }
}
