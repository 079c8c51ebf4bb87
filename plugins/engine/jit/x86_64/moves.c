/* Moving values between registers, slots and constants. */
#include "generator.h"

enum { CONSTANT = UINT32_MAX };

Location location_of(const Generator *g, const IrNode *node)
{
    const Value *value = value_of(g, node);

    if (ir_is_constant(node))
        return CONSTANT;
    g_assert(value->reg != NO_REGISTER || value->slot != NO_SLOT);
    return value->reg != NO_REGISTER ? (Location)value->reg : FIRST_SLOT + (Location)value->slot;
}

static Operand operand_at(Location location)
{
    return location < FIRST_SLOT ? in((Register)location)
                                 : slot_operand((int32_t)(location - FIRST_SLOT));
}

Operand number_operand(Generator *g, int64_t bits)
{
    Assembler *as = g->as;
    Section section = as->section;
    Operand operand = absolute(NULL);

    as->section = DATA;
    align(as, sizeof bits, 0);
    operand.label = here(as);
    put_word(as, (uint32_t)bits);
    put_word(as, (uint32_t)((uint64_t)bits >> 32));
    as->section = section;
    return operand;
}

Operand constant_operand(Generator *g, const IrNode *constant)
{
    return constant->type == IR_REF ? absolute(g->host.root_of(g->host.context, constant->object))
                                    : number_operand(g, constant->value);
}

void move(Generator *g, IrType type, Operand to, Operand from)
{
    bool loads = to.reg != NO_REGISTER;
    Register reg = loads ? to.reg : from.reg;
    Operand other = loads ? from : to;

    if (reg == other.reg)
        return;
    if (reg < XMM0 && other.reg < XMM0)
        encode(g->as, (loads ? LOAD : STORE) | size_of(type), reg, other);
    else if (reg < XMM0)
        encode_sse(g->as, STORE_FROM_XMM | size_of(type), other.reg, NO_REGISTER, in(reg));
    else if (other.reg >= XMM0)
        encode_sse(g->as, MOVAPS | (type == IR_VECTOR ? vector_length() : 0), reg, NO_REGISTER,
                   other);
    else if (other.reg != NO_REGISTER)
        encode_sse(g->as, TO_XMM | size_of(type), reg, NO_REGISTER, other);
    else
        encode_sse(g->as,
                   (loads ? LOAD_SSE : STORE_SSE) | (type == IR_VECTOR ? vector_length()
                                                     : size_of(type)   ? PF2
                                                                       : PF3),
                   reg, NO_REGISTER, other);
}

static void load_constant(Generator *g, Register reg, const IrNode *constant)
{
    if (ir_is(constant, 0) && reg < XMM0)
        alu(g->as, XOR, 0, reg, in(reg));
    else if (ir_is(constant, 0))
        encode_sse(g->as, XORPS, reg, reg, in(reg));
    else if (reg >= XMM0 || constant->type == IR_REF)
        move(g, constant->type, in(reg), constant_operand(g, constant));
    else
        load_immediate(g->as, reg,
                       size_of(constant->type) ? constant->value : (uint32_t)immediate(constant));
}

void move_value(Generator *g, Operand to, IrNode *node)
{
    Operand from = ir_is_constant(node) ? absolute(NULL) : operand_at(location_of(g, node));

    if (to.reg == NO_REGISTER && is_immediate(node)) {
        store_immediate(g->as, size_of(node->type), to, immediate(node));
    } else if (to.reg == NO_REGISTER && from.reg == NO_REGISTER) {
        move_value(g, in(SCRATCH), node);
        move(g, node->type, to, in(SCRATCH));
    } else if (ir_is_constant(node)) {
        load_constant(g, to.reg, node);
    } else {
        move(g, node->type, to, from);
    }
}

/* SCRATCH may be holding a value of a cycle. */
static void do_move(Generator *g, Move one)
{
    Operand to = operand_at(one.to), from = operand_at(one.from);

    if (to.reg == NO_REGISTER && from.reg == NO_REGISTER) {
        move(g, one.value->type, in(FLOATING_SCRATCH), from);
        from = in(FLOATING_SCRATCH);
    }
    move(g, one.value->type, to, from);
}

static bool is_read(const Move *moves, uint32_t count, Location location)
{
    for (uint32_t i = 0; i < count; i++)
        if (moves[i].from == location)
            return true;
    return false;
}

static void break_cycle(Generator *g, Move *moves, uint32_t count)
{
    Move saving = {moves[0].value->type == IR_VECTOR ? FLOATING_SCRATCH : SCRATCH, moves[0].from,
                   moves[0].value};

    do_move(g, saving);
    for (uint32_t i = 0; i < count; i++)
        moves[i].from = moves[i].from == saving.from ? saving.to : moves[i].from;
}

void move_all(Generator *g, Move *moves, uint32_t count)
{
    uint32_t waiting = 0;

    /* Those that wait go first, and the constants to the end. */
    for (uint32_t i = 0; i < count; i++) {
        Move one = moves[i];
        if (one.from != CONSTANT && one.from != one.to) {
            moves[i] = moves[waiting];
            moves[waiting++] = one;
        }
    }
    for (uint32_t left = waiting; left;) {
        uint32_t before = left;
        for (uint32_t i = left; i--;) {
            if (!is_read(moves, left, moves[i].to)) {
                do_move(g, moves[i]);
                moves[i] = moves[--left];
            }
        }
        if (left == before)
            break_cycle(g, moves, left);
    }
    for (uint32_t i = waiting; i < count; i++)
        if (moves[i].from == CONSTANT)
            move_value(g, operand_at(moves[i].to), moves[i].value);
}
