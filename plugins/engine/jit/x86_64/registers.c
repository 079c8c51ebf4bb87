/* Handing out registers and slots within a block. One that holds a dead value is free. */
#include "generator.h"

#define BIT(reg) (UINT32_C(1) << (reg))

uint32_t allocatable(bool is_xmm)
{
    return is_xmm ? 0xffff0000 & ~BIT(FLOATING_SCRATCH)
                  : 0xffff & ~(BIT(RSP) | BIT(SCRATCH) | BIT(THREAD));
}

bool is_live(const Generator *g, const IrNode *node)
{
    return node && value_of(g, node)->last_use >= g->position;
}

bool dies_in_register(const Generator *g, const IrNode *node)
{
    return !ir_is_constant(node) && !(node->flags & IR_FOLDED) &&
           value_of(g, node)->reg != NO_REGISTER && value_of(g, node)->last_use <= g->position;
}

static void empty(Generator *g, Register reg)
{
    if (g->owners[reg])
        value_of(g, g->owners[reg])->reg = NO_REGISTER;
    g->owners[reg] = NULL;
}

/* Adds to where the value is; NO_REGISTER and NO_SLOT change nothing. */
void set_location(Generator *g, IrNode *node, Register reg, int32_t slot)
{
    Value *value = value_of(g, node);

    if (reg != NO_REGISTER) {
        empty(g, reg);
        g->owners[reg] = node;
        value->reg = (int8_t)reg;
    }
    if (slot == NO_SLOT)
        return;
    if (g->slots[slot].value)
        value_of(g, g->slots[slot].value)->slot = NO_SLOT;
    g->slots[slot].value = node;
    value->slot = (int16_t)slot;
}

static int32_t reserve_slot(Generator *g, const IrNode *node, uint32_t slot)
{
    Value *value = value_of(g, node);

    g->slots[slot].reserved_until = MAX(g->slots[slot].reserved_until, value->end);
    return value->last_slot = (int16_t)slot;
}

static bool is_slot_free(const Generator *g, uint32_t slot, const bool *is_taken)
{
    return is_taken ? !is_taken[slot] : !is_live(g, g->slots[slot].value);
}

/* A value keeps to one slot, and shares it with its phi, so that edges need not move it. */
int32_t free_slot(Generator *g, const IrNode *node, const bool *is_taken)
{
    const Value *value = value_of(g, node);
    int32_t wanted = value->last_slot == NO_SLOT && value->phi ? value_of(g, value->phi)->last_slot
                                                               : value->last_slot;
    bool is_rare = is_cold(g->block);

    if (wanted != NO_SLOT && is_slot_free(g, (uint32_t)wanted, is_taken))
        return reserve_slot(g, node, (uint32_t)wanted);
    for (uint32_t slot = g->object_slots; slot < g->slot_count; slot++)
        if ((is_rare || g->slots[slot].reserved_until < g->position) &&
            is_slot_free(g, slot, is_taken))
            return reserve_slot(g, node, slot);
    if (g->slot_count == g->slot_capacity) {
        Slot *more = ir_array(g->graph, Slot, g->slot_capacity = g->slot_capacity * 2 + 32);
        g->slots = g->slot_count ? memcpy(more, g->slots, g->slot_count * sizeof *more) : more;
    }
    return reserve_slot(g, node, g->slot_count++);
}

static void spill(Generator *g, IrNode *node)
{
    Value *value = value_of(g, node);

    if (value->slot != NO_SLOT)
        return;
    g_assert(node->type != IR_VECTOR);
    set_location(g, node, NO_REGISTER, free_slot(g, node, NULL));
    move(g, node->type, slot_operand(value->slot), in(value->reg));
}

static uint32_t free_registers(const Generator *g, bool is_xmm)
{
    uint32_t free = 0;

    for (uint32_t left = allocatable(is_xmm) & ~g->locked; left; left &= left - 1)
        if (!is_live(g, g->owners[__builtin_ctz(left)]))
            free |= left & -left;
    return free;
}

/* The one whose value is wanted last (Belady, 1966); one that is in memory already is cheaper. */
static Register evict(Generator *g, bool is_xmm)
{
    Register victim = NO_REGISTER;
    uint64_t farthest = 0;

    for (uint32_t left = allocatable(is_xmm) & ~g->locked; left; left &= left - 1) {
        const IrNode *owner = g->owners[__builtin_ctz(left)];
        uint64_t distance = owner->type == IR_VECTOR ? 0
                                                     : (uint64_t)(distance_to_use(g, owner) + 1)
                                                           << (value_of(g, owner)->slot != NO_SLOT);
        if (distance >= farthest) {
            farthest = distance;
            victim = __builtin_ctz(left);
        }
    }
    g_assert(victim != NO_REGISTER);
    spill(g, g->owners[victim]);
    return victim;
}

static Register hint_for(const Generator *g, const IrNode *node)
{
    const Value *value = value_of(g, node);

    return value->phi && value_of(g, value->phi)->hint != NO_REGISTER
               ? value_of(g, value->phi)->hint
               : value->hint;
}

static Register take(Generator *g, bool is_xmm, Register hint)
{
    uint32_t free = free_registers(g, is_xmm);
    Register reg = hint != NO_REGISTER && free & BIT(hint) ? hint
                   : free                                  ? (Register)__builtin_ctz(free)
                                                           : evict(g, is_xmm);

    empty(g, reg);
    g->locked |= BIT(reg);
    return reg;
}

Register temporary(Generator *g, bool is_xmm)
{
    return take(g, is_xmm, NO_REGISTER);
}

Register use(Generator *g, IrNode *node)
{
    Value *value = value_of(g, node);
    bool is_passing = ir_is_constant(node) || node->flags & IR_FOLDED;

    if (!is_passing && value->reg != NO_REGISTER) {
        g->locked |= BIT(value->reg);
        return value->reg;
    }
    Register reg = take(g, is_in_xmm(node->type), is_passing ? NO_REGISTER : hint_for(g, node));
    if (node->flags & IR_FOLDED)
        load_from(g, node, reg, address_of(g, node));
    else
        move_value(g, in(reg), node);
    if (!is_passing)
        set_location(g, node, reg, NO_SLOT);
    return reg;
}

/* A value that is soon wanted again is worth loading, if that evicts nothing. */
Operand use_any(Generator *g, IrNode *node)
{
    const Value *value = value_of(g, node);

    if (node->flags & IR_FOLDED)
        return address_of(g, node);
    if (ir_is_constant(node))
        return node->type == IR_CLASS || is_immediate(node) ? in(use(g, node))
                                                            : constant_operand(g, node);
    if (value->reg != NO_REGISTER ||
        (value->last_use > g->position && value->last_use != LIVE_OUT &&
         free_registers(g, is_in_xmm(node->type))))
        return in(use(g, node));
    return slot_operand(value->slot);
}

void claim(Generator *g, Register reg)
{
    IrNode *owner = g->owners[reg];

    g->locked |= BIT(reg);
    uint32_t free = is_live(g, owner) ? free_registers(g, false) & ~(BIT(RAX) | BIT(RDX)) : 0;
    if (free) {
        move(g, owner->type, in(__builtin_ctz(free)), in(reg));
        g->owners[reg] = NULL;
        set_location(g, owner, __builtin_ctz(free), NO_SLOT);
    } else if (is_live(g, owner)) {
        spill(g, owner);
    }
    empty(g, reg);
}

Register define(Generator *g, const IrNode *node)
{
    return g->result = take(g, is_in_xmm(node->type), hint_for(g, node));
}

static Register dying_input(const Generator *g, const IrNode *node, bool is_xmm, Register hint)
{
    Register found = NO_REGISTER;

    for (uint32_t i = node->input_count; i--;) {
        const IrNode *input = node->inputs[i];
        if (dies_in_register(g, input) && is_in_xmm(input->type) == is_xmm &&
            (found == NO_REGISTER || found != hint))
            found = value_of(g, input)->reg;
    }
    return found;
}

Register define_over(Generator *g, const IrNode *node)
{
    bool is_xmm = is_in_xmm(node->type);
    Register hint = hint_for(g, node), dying = dying_input(g, node, is_xmm, hint);

    if (dying == NO_REGISTER || (hint != NO_REGISTER && free_registers(g, is_xmm) & BIT(hint)))
        return define(g, node);
    g->locked |= BIT(dying);
    return g->result = dying;
}

Register define_from(Generator *g, const IrNode *node, IrNode *input)
{
    if (dies_in_register(g, input))
        return g->result = use(g, input);
    Register reg = define(g, node);
    move_value(g, in(reg), input);
    return reg;
}

void spill_for_call(Generator *g)
{
    for (Register reg = RAX; reg < REGISTER_COUNT; reg++)
        if (g->owners[reg] && value_of(g, g->owners[reg])->last_use > g->position)
            spill(g, g->owners[reg]);
}

void forget_registers(Generator *g)
{
    for (Register reg = RAX; reg < REGISTER_COUNT; reg++)
        empty(g, reg);
}

bool has_live_xmm(const Generator *g)
{
    for (Register reg = XMM0; reg < REGISTER_COUNT; reg++)
        if (is_live(g, g->owners[reg]))
            return true;
    return false;
}
