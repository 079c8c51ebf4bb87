/* The simulated operand stack. */
#include "translator.h"
#include <jvmkit/descriptor.h>

enum { LONGEST_SHUFFLE = 4 };

static uint16_t home_of(const Translator *t, const Slot *slot)
{
    return (uint16_t)(t->first_home + (slot - t->stack));
}

void reset_stack(Translator *t, const VmStackShape *shape)
{
    for (t->depth = shape->depth; shape->depth; shape = shape->below) {
        Slot *slot = &t->stack[shape->depth - 1];
        *slot = (Slot){.reg = home_of(t, slot), .is_reference = shape->is_reference};
    }
}

static void push(Translator *t, Slot slot, char type)
{
    slot.is_reference = cf_type_is_reference(type);
    t->stack[t->depth++] = slot;
    if (cf_type_slots(type) == 2)
        t->stack[t->depth++] = (Slot){.place = NOWHERE};
}

void push_register(Translator *t, uint16_t reg, char type)
{
    push(t, (Slot){.place = IN_REGISTER, .reg = reg}, type);
}

void push_constant(Translator *t, VmValue value, char type)
{
    push(t, (Slot){.place = CONSTANT, .constant = value}, type);
}

static void copy_to(Translator *t, const Slot *slot, uint16_t reg)
{
    if (slot->place == IN_REGISTER && slot->reg != reg) {
        emit(t, OP_MOVE, reg, slot->reg, 0);
    } else if (slot->place == CONSTANT && slot->constant.bits <= UINT32_MAX) {
        emit(t, OP_CONST, reg, 0, slot->constant.i);
    } else if (slot->place == CONSTANT) {
        VmValue *literal = vm_class_alloc(vm_method_owner(t->method), sizeof *literal);
        *literal = slot->constant;
        emit(t, OP_CONST_WIDE, reg, 0, 0)->pointer = vm_narrow(literal);
    }
}

static void send_home(Translator *t, Slot *slot)
{
    copy_to(t, slot, home_of(t, slot));
    slot->place = IN_REGISTER;
    slot->reg = home_of(t, slot);
}

uint16_t operand(Translator *t, uint32_t position)
{
    Slot *slot = slot_at(t, position);

    if (slot->place != IN_REGISTER)
        send_home(t, slot);
    return slot->reg;
}

void settle(Translator *t, uint32_t kept)
{
    for (uint32_t i = 0; i < t->depth - kept; i++)
        send_home(t, &t->stack[i]);
}

static Slot *find_alias(const Translator *t, Slot *from, uint16_t local)
{
    for (; from < t->stack + t->depth; from++)
        if (from->place == IN_REGISTER && from->reg == local)
            return from;
    return NULL;
}

void release_local(Translator *t, uint16_t local)
{
    for (Slot *slot = t->stack; (slot = find_alias(t, slot, local));)
        send_home(t, slot);
}

void store_local(Translator *t, uint16_t local, uint32_t slots)
{
    Slot value = *slot_at(t, slots);

    t->depth -= slots;
    release_local(t, local);
    copy_to(t, &value, local);
}

uint16_t result(Translator *t, char type)
{
    CfInstruction *next = &t->next;
    uint16_t home = (uint16_t)(t->first_home + t->depth);

    if (type == 'V')
        return t->scratch;
    if (next->length && next->opcode >= CF_OP_ISTORE && next->opcode <= CF_OP_ASTORE &&
        cf_type_slots(cf_op_info[next->opcode].stack[0]) == cf_type_slots(type) &&
        !find_alias(t, t->stack, next->index)) {
        t->now.length += next->length;
        next->length = 0;
        return next->index;
    }
    push_register(t, home, type);
    return home;
}

typedef struct {
    uint16_t to, from;
} Move;

static bool is_read(const Move *moves, uint32_t count, uint16_t reg)
{
    for (uint32_t i = 0; i < count; i++)
        if (moves[i].from == reg)
            return true;
    return false;
}

/* As if all at once. No register is read twice or written twice. */
static void emit_moves(Translator *t, Move *moves, uint32_t count)
{
    while (count) {
        uint32_t i = 0;
        while (i < count && is_read(moves, count, moves[i].to))
            i++;
        if (i == count) {
            emit(t, OP_MOVE, t->scratch, moves[0].from, 0);
            moves[0].from = t->scratch;
        } else {
            emit(t, OP_MOVE, moves[i].to, moves[i].from, 0);
            moves[i] = moves[--count];
        }
    }
}

/* A value in the home of a popped slot moves to the home of its deepest new place. */
void shuffle(Translator *t, CfStackEffect effect)
{
    Slot popped[LONGEST_SHUFFLE];
    uint16_t moved_to[LONGEST_SHUFFLE] = {0};
    Move moves[LONGEST_SHUFFLE];
    uint32_t move_count = 0;

    t->depth -= effect.pops;
    memcpy(popped, &t->stack[t->depth], effect.pops * sizeof *popped);
    uint16_t lowest = home_of(t, &t->stack[t->depth]);
    for (uint32_t i = 0; i < effect.pushes; i++) {
        Slot *slot = &t->stack[t->depth++];
        *slot = popped[effect.shuffle[i] - '0'];
        if (slot->place != IN_REGISTER || slot->reg < lowest)
            continue;
        uint16_t *destination = &moved_to[slot->reg - lowest];
        if (!*destination) {
            *destination = home_of(t, slot);
            if (*destination != slot->reg)
                moves[move_count++] = (Move){*destination, slot->reg};
        }
        slot->reg = *destination;
    }
    emit_moves(t, moves, move_count);
}
