/* The translation of a method into register form. Whatever needs resolution becomes a LINK op with
 * its registers in place, which quickens when it first runs. */
#include "translator.h"
#include <jvmkit/descriptor.h>

const Tiers *interp_tiers;

#define AS_KIND(name, ...) [CF_OP_##name] = OP_##name,
// clang-format off
static const uint16_t kind_of[256] = {
    VM_UNARY_OPS(AS_KIND) VM_INTEGER_OPS(AS_KIND) VM_DIVISION_OPS(AS_KIND)
    VM_OTHER_BINARY_OPS(AS_KIND)
    [CF_OP_IALOAD] = OP_LOAD_32,   [CF_OP_LALOAD] = OP_LOAD_64,   [CF_OP_FALOAD] = OP_LOAD_32,
    [CF_OP_DALOAD] = OP_LOAD_64,   [CF_OP_AALOAD] = OP_LOAD_32,   [CF_OP_BALOAD] = OP_LOAD_S8,
    [CF_OP_CALOAD] = OP_LOAD_U16,  [CF_OP_SALOAD] = OP_LOAD_S16,
    [CF_OP_IASTORE] = OP_STORE_32, [CF_OP_LASTORE] = OP_STORE_64, [CF_OP_FASTORE] = OP_STORE_32,
    [CF_OP_DASTORE] = OP_STORE_64, [CF_OP_BASTORE] = OP_STORE_8,  [CF_OP_CASTORE] = OP_STORE_16,
    [CF_OP_SASTORE] = OP_STORE_16, [CF_OP_AASTORE] = OP_STORE_REFERENCE,
    [CF_OP_ARRAYLENGTH] = OP_LENGTH, [CF_OP_ATHROW] = OP_THROW, [CF_OP_INSTANCEOF] = OP_LINK_IS,
    [CF_OP_MONITORENTER] = OP_LOCK,  [CF_OP_MONITOREXIT] = OP_UNLOCK,
};
// clang-format on
#undef AS_KIND

static CfStackEffect effect_of(const Translator *t)
{
    return cf_stack_effect(t->method->lk.owner->file, &t->now);
}

/* An op that takes its result and then its operands, in the order of the stack, as a, b and c. */
static void translate_plain(Translator *t, OpKind kind, const char *operand_types)
{
    CfStackEffect effect = effect_of(t);
    uint16_t fields[3] = {0};
    uint32_t count = effect.pushes != 0;

    for (uint32_t position = effect.pops; position; position -= cf_type_slots(*operand_types++))
        fields[count++] = operand(t, position);
    note_roots(t);
    t->depth -= effect.pops;
    if (effect.pushes)
        fields[0] = result(t, effect.type);
    emit(t, kind, fields[0], fields[1], 0)->c = fields[2];
}

static bool fits_immediate(const Slot *slot, char type)
{
    return slot->place == CONSTANT && (type != 'J' || slot->constant.j == slot->constant.i);
}

static bool is_commutative(CfOpcode opcode)
{
    return opcode == CF_OP_IADD || opcode == CF_OP_LADD || opcode == CF_OP_IMUL ||
           opcode == CF_OP_LMUL || (opcode >= CF_OP_IAND && opcode <= CF_OP_LXOR);
}

/* False when neither operand can be an immediate. */
static bool translate_immediate(Translator *t, bool needs_nonzero)
{
    const char *types = cf_op_info[t->now.opcode].stack;
    uint32_t second = cf_type_slots(types[1]), first = second + cf_type_slots(types[0]);
    bool swap = is_commutative(t->now.opcode) && slot_at(t, first)->place == CONSTANT;
    const Slot constant = *slot_at(t, swap ? first : second);

    if (!fits_immediate(&constant, types[1]) || (needs_nonzero && !constant.constant.i))
        return false;
    uint16_t other = operand(t, swap ? second : first);
    t->depth -= first;
    emit(t, kind_of[t->now.opcode] + 1, result(t, types[0]), other, constant.constant.i);
    return true;
}

static void translate_field(Translator *t)
{
    char type = cf_ref_descriptor(t->method->lk.owner->file, t->now.index).bytes[0];

    translate_plain(t, OP_LINK,
                    t->now.opcode == CF_OP_PUTSTATIC ? (char[]){type, 0} : (char[]){'L', type});
}

static void translate_constant(Translator *t)
{
    VmValue value;

    if (vm_literal(t->method, &t->now, &value))
        push_constant(t, value, effect_of(t).type);
    else
        translate_plain(t, OP_LINK, "");
}

/* The value stays where it is. */
static void translate_cast(Translator *t)
{
    uint16_t object = operand(t, 1);

    note_roots(t);
    emit(t, OP_LINK_CAST, object, 0, 0);
}

/* The lengths are in consecutive registers from b. */
static void translate_multi_array(Translator *t)
{
    settle(t, 0);
    note_roots(t);
    t->depth -= (uint32_t)t->now.value;
    uint32_t lengths = t->first_home + t->depth;
    emit(t, OP_LINK, result(t, 'L'), lengths, 0);
}

static OpKind plain_kind(CfOpcode opcode)
{
    if (vm_barrier.kind == VM_BARRIER_CALL && (opcode == CF_OP_AALOAD || opcode == CF_OP_AASTORE))
        return opcode == CF_OP_AALOAD ? OP_LOAD_ANY : OP_STORE_ANY;
    return kind_of[opcode] ? kind_of[opcode] : OP_LINK;
}

#define AS_CASE(name, ...) case CF_OP_##name:

/* False when the instruction must take the plain form. */
static bool translate_special(Translator *t)
{
    const CfInstruction *now = &t->now;
    const char *types = cf_op_info[now->opcode].stack;

    switch (now->opcode) {
        VM_INTEGER_OPS(AS_CASE)
        return translate_immediate(t, false);
        VM_DIVISION_OPS(AS_CASE)
        return translate_immediate(t, true);
    case CF_OP_LCMP:
        return translate_long_branch(t);
    case CF_OP_NOP:
        break;
    case CF_OP_ACONST_NULL ... CF_OP_LDC2_W:
        translate_constant(t);
        break;
    case CF_OP_ILOAD ... CF_OP_ALOAD:
        push_register(t, now->index, types[1]);
        break;
    case CF_OP_ISTORE ... CF_OP_ASTORE:
        store_local(t, now->index, cf_type_slots(types[0]));
        break;
    case CF_OP_IINC:
        release_local(t, now->index);
        emit(t, OP_IADD_K, now->index, now->index, now->value);
        break;
    case CF_OP_POP ... CF_OP_SWAP:
        shuffle(t, effect_of(t));
        break;
    case CF_OP_IFEQ ... CF_OP_IF_ACMPNE:
    case CF_OP_IFNULL ... CF_OP_IFNONNULL:
        translate_branch(t);
        break;
    case CF_OP_GOTO:
        if (!translate_join(t, now->target)) {
            note_roots(t);
            emit(t, OP_GOTO, 0, 0, (int32_t)now->target);
        }
        break;
    case CF_OP_TABLESWITCH ... CF_OP_LOOKUPSWITCH:
        translate_switch(t);
        break;
    case CF_OP_IRETURN ... CF_OP_RETURN:
        translate_return(t, now->opcode);
        break;
    case CF_OP_GETSTATIC ... CF_OP_PUTFIELD:
        translate_field(t);
        break;
    case CF_OP_INVOKEVIRTUAL ... CF_OP_INVOKEDYNAMIC:
        translate_call(t);
        break;
    case CF_OP_CHECKCAST:
        translate_cast(t);
        break;
    case CF_OP_MULTIANEWARRAY:
        translate_multi_array(t);
        break;
    default:
        return false;
    }
    return true;
}

/* Translates from `bci` to the end of its basic block, and returns the bci after that. */
static uint32_t translate_block(Translator *t, uint32_t bci)
{
    const CfCode *code = t->code;

    reset_stack(t, t->flow.shapes[bci]);
    t->op_of_bci[bci] = t->length;
    if (t->is_loop_head && t->is_loop_head[bci] && !t->depth) {
        t->now.bci = bci;
        note_roots(t);
        emit(t, OP_COUNT_TURN, 0, 0, interp_tiers->first_turn_count);
    }
    for (t->next.length = 0;;) {
        if (t->next.length && t->next.bci == bci)
            t->now = t->next;
        else
            cf_decode(code, bci, &t->now);
        bool falls_through = cf_falls_through(t->now.opcode);
        t->next.length = 0;
        if (falls_through && !t->flow.is_target[bci + t->now.length])
            cf_decode(code, bci + t->now.length, &t->next);
        if (!translate_special(t))
            translate_plain(t, plain_kind(t->now.opcode), cf_op_info[t->now.opcode].stack);
        bci += t->now.length;
        if (!falls_through)
            return bci;
        if (t->flow.is_target[bci]) {
            /* An empty stack has nothing to settle, and the block's own return will do. */
            if (t->depth)
                translate_join(t, bci);
            return bci;
        }
    }
}

static void translate_prologue(Translator *t)
{
    if (!(t->method->lk.access & CF_ACC_SYNCHRONIZED))
        return;
    if (vm_is_static(t->method))
        emit(t, OP_ROOT, t->monitor, 0, 0)->pointer = vm_narrow(vm_method_owner(t->method)->mirror);
    else
        emit(t, OP_MOVE, t->monitor, 0, 0);
    emit(t, OP_LOCK, t->monitor, 0, 0);
}

/* Code may declare more than it uses, which matters only when the declared frame is too large. */
static void measure_frame(const Translator *t, uint32_t *locals, uint32_t *stack)
{
    CfInstruction instruction;

    *locals = t->method->argument_slots;
    *stack = 0;
    for (uint32_t bci = 0; bci < t->code->length; bci += instruction.length) {
        cf_decode(t->code, bci, &instruction);
        CfOperands operands = cf_op_info[instruction.opcode].operands;
        if (operands == CF_OPERANDS_LOCAL || operands == CF_OPERANDS_IINC)
            *locals = MAX(*locals, instruction.index + 2U);
        if (t->flow.shapes[bci])
            *stack = MAX(*stack, t->flow.shapes[bci]->depth);
    }
}

static bool lay_out_frame(VmThread *thread, Translator *t)
{
    uint32_t locals = MAX(t->code->max_locals, t->method->argument_slots);
    uint32_t stack = t->code->max_stack;

    if (locals + stack + SPARE_REGISTERS + HEADER_SLOTS > UINT16_MAX)
        measure_frame(t, &locals, &stack);
    if (locals + stack + SPARE_REGISTERS + HEADER_SLOTS > UINT16_MAX) {
        vm_throw_internal_error(thread, t->method,
                                "it uses more than 65531 locals and stack slots, which only "
                                "--engine=switch can run");
        return false;
    }
    t->monitor = (uint16_t)locals;
    t->scratch = (uint16_t)(locals + 1);
    t->first_home = (uint16_t)(locals + SPARE_REGISTERS);
    t->frame_size = (uint16_t)(t->first_home + stack + HEADER_SLOTS);
    return true;
}

/* A watched frame stays here, as only the interpreter reports its end. */
static void find_loop_heads(Translator *t, CfArena *scratch)
{
    CfInstruction jump;

    t->is_loop_head = cf_arena_array(scratch, bool, t->code->length);
    for (uint32_t bci = 0; bci < t->code->length; bci++) {
        if (!t->flow.shapes[bci] || cf_op_info[t->code->bytes[bci]].flow == CF_FLOW_NEXT)
            continue;
        cf_decode(t->code, bci, &jump);
        for (uint32_t i = cf_target_count(&jump); i--;)
            t->is_loop_head[cf_target(&jump, i)] |= cf_target(&jump, i) <= bci;
    }
}

static bool translate_bytecode(VmThread *thread, Translator *t, CfArena *scratch)
{
    if (!vm_method_prepare(thread, t->method, scratch, &t->flow))
        return false;
    t->code = t->method->code;
    if (!lay_out_frame(thread, t))
        return false;
    t->stack = cf_arena_array(scratch, Slot, t->code->max_stack);
    t->noted = cf_arena_array(scratch, Noted, t->frame_size);
    t->op_of_bci = cf_arena_array(scratch, uint32_t, t->code->length);
    if (interp_tiers && !t->is_watched)
        find_loop_heads(t, scratch);
    if (t->is_unfused)
        memset(t->flow.is_target, true, t->code->length);
    translate_prologue(t);
    for (uint32_t bci = 0; bci < t->code->length;)
        bci = t->flow.shapes[bci] ? translate_block(t, bci) : bci + 1;
    return true;
}

static Code *new_code(VmThread *thread, VmMethod *method, bool is_unfused)
{
    g_autoptr(CfArena) scratch = cf_arena_new();
    g_autoptr(GArray) roots = g_array_sized_new(FALSE, TRUE, sizeof(Root), 64);
    Translator t = {.method = method,
                    .is_watched = method->is_watched && !is_unfused,
                    .is_unfused = is_unfused,
                    .roots = g_array_set_size(roots, 1)};

    if (interp_tiers && !method->is_watched && !is_unfused && !vm_is_native(method))
        emit(&t, OP_COUNT_CALL, 0, 0, interp_tiers->first_call_count);
    /* vm_call_native reports the calls of a native method, and tries its intrinsic. */
    if (t.is_watched && !vm_is_native(method))
        emit(&t, OP_WATCHED_ENTRY, 0, 0, 0)->pointer = vm_narrow(method);
    if (method->intrinsic && !t.is_watched)
        emit(&t, OP_INTRINSIC, 0, 0, 0)->pointer = vm_narrow(method);
    if (vm_is_native(method))
        emit(&t, method->linker ? OP_LINKER : OP_NATIVE, 0, 0, 0)->pointer = vm_narrow(method);
    bool is_done = vm_is_native(method) || translate_bytecode(thread, &t, scratch);
    Code *code = is_done ? finish_code(&t) : NULL;
    g_free(t.ops);
    g_free(t.info);
    return code;
}

Code *interp_new_code(VmThread *thread, VmMethod *method)
{
    return new_code(thread, method, false);
}

const Code *interp_unfused_code(VmThread *thread, VmMethod *method)
{
    Code *usual = code_at(method->entry);
    uint32_t none = 0;

    if (!usual->unfused)
        atomic_compare_exchange_strong(&usual->unfused, &none,
                                       vm_narrow(new_code(thread, method, true)));
    return vm_widen(usual->unfused);
}

Op *interp_translate(VmThread *thread, VmMethod *method)
{
    Code *code = interp_new_code(thread, method);
    void *winner = NULL;

    if (!code)
        return NULL;
    return atomic_compare_exchange_strong(&method->entry, &winner, code->ops) ? code->ops : winner;
}
