/* The translation of branches, switches, returns and calls. */
#include "translator.h"
#include <jvmkit/descriptor.h>

enum { KINDS_PER_CONDITION = OP_IF_NE - OP_IF_EQ };

/* Branches on the top `slots`. The second operand is an immediate if it is absent or small. */
static void emit_branch(Translator *t, OpKind kind, uint32_t width, uint32_t slots, uint32_t target)
{
    const Slot *second = slots > width ? slot_at(t, width) : &(Slot){.place = CONSTANT};
    int64_t immediate = width == 2 ? second->constant.j : second->constant.i;
    bool is_immediate = second->place == CONSTANT && immediate == (int16_t)immediate;

    settle(t, slots);
    uint16_t a = operand(t, slots), b = is_immediate ? (uint16_t)immediate : operand(t, width);
    note_roots(t);
    emit(t, kind + is_immediate, a, b, (int32_t)target);
    t->depth -= slots;
}

void translate_branch(Translator *t)
{
    uint32_t opcode = t->now.opcode, condition, slots = 2;

    if (opcode <= CF_OP_IFLE || opcode >= CF_OP_IFNULL) {
        condition = opcode - (opcode <= CF_OP_IFLE ? CF_OP_IFEQ : CF_OP_IFNULL);
        slots = 1;
    } else {
        condition = opcode - (opcode <= CF_OP_IF_ICMPLE ? CF_OP_IF_ICMPEQ : CF_OP_IF_ACMPEQ);
    }
    /* References compare as ints do, and null is 0. */
    emit_branch(t, OP_IF_EQ + condition * KINDS_PER_CONDITION, 1, slots, t->now.target);
}

bool translate_long_branch(Translator *t)
{
    const CfInstruction *next = &t->next;

    if (!next->length || next->opcode < CF_OP_IFEQ || next->opcode > CF_OP_IFLE)
        return false;
    emit_branch(t, OP_IF_LONG_EQ + (next->opcode - CF_OP_IFEQ) * KINDS_PER_CONDITION, 2, 4,
                next->target);
    t->now.length += next->length;
    return true;
}

/* A lookupswitch whose keys lie close together is faster as a table. */
static bool suits_table(const CfInstruction *instruction, int64_t span)
{
    enum { HOLES_PER_CASE = 4, FREE_HOLES = 128 };

    return span <= (int64_t)instruction->case_count * HOLES_PER_CASE + FREE_HOLES;
}

void translate_switch(Translator *t)
{
    const CfInstruction *now = &t->now;
    uint32_t count = now->case_count;
    int32_t first = count ? cf_switch_case(now, 0).key : 0;
    int64_t span = count ? (int64_t)cf_switch_case(now, count - 1).key - first + 1 : 0;
    bool is_table = suits_table(now, span);
    size_t words = is_table ? (size_t)span : (size_t)count * 2;
    Cases *cases =
        vm_class_alloc(vm_method_owner(t->method), sizeof *cases + words * sizeof(uint32_t));

    *cases = (Cases){now->target, is_table ? (uint32_t)span : count, first};
    for (size_t i = 0; i < words; i++)
        cases->words[i] = now->target;
    for (uint32_t i = 0; i < count; i++) {
        CfCase row = cf_switch_case(now, i);
        if (!is_table)
            cases->words[i] = (uint32_t)row.key;
        cases->words[is_table ? (uint32_t)(row.key - first) : count + i] = row.target;
    }
    settle(t, 1);
    uint16_t key = operand(t, 1);
    note_roots(t);
    emit(t, is_table ? OP_TABLE_SWITCH : OP_LOOKUP_SWITCH, key, 0, 0)->pointer = vm_narrow(cases);
}

/* JVMS 6.5 ireturn */
static uint16_t narrowed(Translator *t, uint16_t reg)
{
    char type = t->method->return_type;

    if (type == 'Z')
        emit(t, OP_IAND_K, t->scratch, reg, 1);
    else if (type == 'B' || type == 'C' || type == 'S')
        emit(t, type == 'B' ? OP_I2B : type == 'C' ? OP_I2C : OP_I2S, t->scratch, reg, 0);
    else
        return reg;
    return t->scratch;
}

void translate_return(Translator *t, CfOpcode opcode)
{
    uint32_t slots = opcode == CF_OP_RETURN ? 0 : cf_type_slots(cf_op_info[opcode].stack[0]);
    const Slot *value = slot_at(t, slots);

    if (t->method->lk.access & CF_ACC_SYNCHRONIZED) {
        note_roots(t);
        emit(t, OP_UNLOCK, t->monitor, 0, 0);
    }
    if (t->is_watched)
        emit(t, OP_WATCHED_RETURN, slots ? narrowed(t, operand(t, slots)) : t->scratch, 0, 0);
    else if (!slots)
        emit(t, OP_RETURN_VOID, 0, 0, 0);
    else if (value->place == CONSTANT && value->constant.bits <= UINT32_MAX)
        emit(t, OP_RETURN_K, 0, 0, vm_narrow_int(value->constant.i, t->method->return_type));
    else
        emit(t, OP_RETURN, narrowed(t, operand(t, slots)), 0, 0);
}

bool translate_join(Translator *t, uint32_t bci)
{
    CfOpcode opcode = t->code->bytes[bci];

    /* Returning at once saves the jump, and usually a move too. */
    if (opcode >= CF_OP_IRETURN && opcode <= CF_OP_RETURN && !t->is_unfused &&
        !(t->method->lk.access & CF_ACC_SYNCHRONIZED)) {
        translate_return(t, opcode);
        return true;
    }
    settle(t, 0);
    return false;
}

/* Its body is empty, so it needs no frame. */
static bool is_object_constructor(const Translator *t)
{
    const CfClass *file = t->method->lk.owner->file;
    uint16_t index = t->now.index;

    return t->now.opcode == CF_OP_INVOKESPECIAL && cf_text_is(cf_ref_name(file, index), "<init>") &&
           cf_text_is(cf_name(file, cf_first(file, index)), "java/lang/Object") &&
           cf_text_is(cf_ref_descriptor(file, index), "()V");
}

void translate_call(Translator *t)
{
    CfStackEffect effect = cf_stack_effect(t->method->lk.owner->file, &t->now);
    Call call = {.frame = t->frame_size};
    uint16_t *registers = call.arguments;

    if (is_object_constructor(t)) {
        uint16_t object = operand(t, 1);
        note_roots(t);
        emit(t, OP_CONSTRUCT, object, 0, 0);
        t->depth--;
        return;
    }
    if (effect.pops > INLINE_ARGUMENTS)
        registers = vm_class_alloc(vm_method_owner(t->method), effect.pops * sizeof *registers);
    for (uint32_t i = 0; i < effect.pops; i++)
        registers[i] = operand(t, effect.pops - i);
    if (effect.pops > INLINE_ARGUMENTS) {
        call.many.first = registers[0];
        call.many.count = effect.pops;
        call.many.list = vm_narrow(registers);
    }
    note_roots(t);
    Op *op = emit(t, OP_CALL, 0, 0, 0);
    t->depth -= effect.pops;
    note_roots(t);
    emit(t, OP_CALL_TAIL, 0, 0, 0);
    call.result = result(t, effect.type);
    memcpy(op, &call, sizeof call);
}
