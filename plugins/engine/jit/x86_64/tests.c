/* Comparisons and type tests, and the values that depend on them. */
#include "generator.h"

static const Flag integer_flags[] = {EQUAL, NOT_EQUAL,   LESS,  GREATER_EQUAL, GREATER, LESS_EQUAL,
                                     BELOW, ABOVE_EQUAL, ABOVE, BELOW_EQUAL};

static void compare_masked(Generator *g, const IrNode *masked)
{
    uint32_t size = size_of(masked->type);
    bool swaps = masked->inputs[1]->flags & IR_FOLDED;
    IrNode *a = masked->inputs[swaps], *b = masked->inputs[!swaps];

    if (is_immediate(b)) {
        test_immediate(g->as, b->value == (b->value & UINT8_MAX) ? OF_BYTES : size, use_any(g, a),
                       immediate(b));
    } else {
        Register mask = use(g, b);
        encode(g->as, TEST | size, mask, use_any(g, a));
    }
}

static void try_arithmetic(Generator *g, const IrNode *overflows)
{
    IrType type = overflows->inputs[0]->type;
    Register a = use(g, overflows->inputs[0]), b = use(g, overflows->inputs[1]);

    move(g, type, in(SCRATCH), in(a));
    if (overflows->kind == '*')
        encode(g->as, IMUL | size_of(type), SCRATCH, in(b));
    else
        alu(g->as, overflows->kind == '+' ? ADD : SUB, size_of(type), SCRATCH, in(b));
}

void emit_overflow_test(Generator *g, const IrNode *node)
{
    try_arithmetic(g, node);
    encode(g->as, SET | OVERFLOWED, 0, in(SCRATCH));
    encode(g->as, MOVZX_BYTE, define_over(g, node), in(SCRATCH));
}

static Flag compare_integers(Generator *g, IrTest test)
{
    uint32_t size = size_of(test.a->type);
    bool is_folded = test.a->flags & IR_FOLDED;

    if (is_folded && test.a->op == IR_OVERFLOWS) {
        try_arithmetic(g, test.a);
        return test.condition == IR_NE ? OVERFLOWED : NOT_OVERFLOWED;
    }
    if (is_folded && test.a->op == IR_CLASS_IS)
        return test_class(g, test.a->kind, use(g, test.a->inputs[0])) ^ (test.condition == IR_EQ);
    if (is_folded && test.a->op == IR_AND) {
        compare_masked(g, test.a);
    } else if (is_immediate(test.b)) {
        Operand a = use_any(g, test.a);
        if (a.reg != NO_REGISTER && ir_is(test.b, 0))
            encode(g->as, TEST | size, a.reg, a);
        else
            alu_immediate(g->as, CMP,
                          is_folded && test.a->kind && lk_type_size(test.a->kind) == 1 ? OF_BYTES
                                                                                       : size,
                          a, immediate(test.b));
    } else if (is_folded) {
        return compare_integers(g, (IrTest){ir_mirror(test.condition), test.b, test.a});
    } else {
        Register a = use(g, test.a);
        alu(g->as, CMP, size, a, use_any(g, test.b));
    }
    return integer_flags[test.condition];
}

/* The operands go whichever way gives the right answer for NaN. */
static Flag compare_floating(Generator *g, IrTest test)
{
    static const Flag flags[] = {EQUAL,           NOT_EQUAL,          [IR_GE] = ABOVE_EQUAL,
                                 [IR_GT] = ABOVE, [IR_BELOW] = BELOW, [IR_BELOW_EQ] = BELOW_EQUAL};

    if (!flags[test.condition])
        test = (IrTest){ir_mirror(test.condition), test.b, test.a};
    Register a = use(g, test.a);
    compare_unordered(g->as, test.a->type, a, use_any(g, test.b));
    return flags[test.condition];
}

static bool needs_one_flag(IrTest test)
{
    return test.condition < IR_INSTANCE &&
           (!ir_is_floating(test.a->type) || test.condition > IR_NE);
}

static Flag compare(Generator *g, IrTest test)
{
    return ir_is_floating(test.a->type) ? compare_floating(g, test) : compare_integers(g, test);
}

/* Of the class in SCRATCH. */
static void ask_stub(const Generator *g, Register wanted)
{
    push(g->as, wanted);
    push(g->as, wanted);
    call_far(g->as, stubs.is_subtype);
}

static void ask_stub_unless_equal(const Generator *g, const IrNode *wanted, Register spare)
{
    Label search = new_label(g->as);

    jump(g->as, NOT_EQUAL, search);
    Label done = here(g->as);
    begin_slow(g, search);
    load_immediate(g->as, spare, immediate(wanted));
    ask_stub(g, spare);
    end_slow(g, done);
}

static bool is_in_display(const LkClass *cls)
{
    return cls->file && !lk_is_interface(cls) && cls->depth < LK_DISPLAY_SIZE;
}

/* Leaves EQUAL if the class in SCRATCH is a subtype, or goes to `no`. */
static void test_known_class(const Generator *g, const IrNode *wanted, Register spare, Label no)
{
    Assembler *as = g->as;
    const LkClass *cls = wanted->cls;

    if (is_in_display(cls)) {
        alu_immediate(as, CMP, 0,
                      at(SCRATCH, offsetof(VmClass, lk.display) + cls->depth * sizeof(LkClass *)),
                      (int32_t)vm_narrow(cls));
        return;
    }
    if (lk_is_interface(cls)) {
        /* As in lk_likely_interface. */
        encode(as, LOAD | WIDE, spare, IN_CLASS(SCRATCH, lk.interface_bits));
        shift(as, SHL, WIDE, spare, 63 - lk_interface_bit(cls));
        encode(as, TEST | WIDE, spare, in(spare));
        jump(as, NOT_SIGNED, no);
        encode(as, POPCNT | WIDE, spare, in(spare));
        shift(as, SHL, 0, spare, 4);
        alu(as, ADD, 0, spare, IN_CLASS(SCRATCH, lk.itable));
        alu_immediate(as, CMP, 0, at(spare, -(int32_t)sizeof(LkInterface)),
                      (int32_t)vm_narrow(cls));
    } else {
        alu_immediate(as, CMP, 0, in(SCRATCH), immediate(wanted));
    }
    if (!cls->component || cls->component->file || cls->component->component)
        ask_stub_unless_equal(g, wanted, spare);
}

static void jump_if_type(Generator *g, IrTest test, Label target)
{
    Assembler *as = g->as;
    bool is_negated = test.condition & 1, is_of_class = test.a->type == IR_CLASS;
    bool is_known = ir_is_constant(test.b) && (!is_of_class || is_in_display(test.b->cls));
    Register subject = use(g, test.a);
    Register other = !is_known                    ? use(g, test.b)
                     : is_in_display(test.b->cls) ? NO_REGISTER
                                                  : temporary(g, false);
    Label past = new_label(as), yes = is_negated ? past : target, no = is_negated ? target : past;

    if (!is_of_class && !(test.a->flags & IR_NON_NULL)) {
        encode(as, TEST, subject, in(subject));
        jump(as, EQUAL, (test.condition & ~1U) == IR_CASTABLE ? yes : no);
    }
    if (is_known && !is_of_class && test.b->cls->file && test.b->cls->access & CF_ACC_FINAL) {
        alu_immediate(as, CMP, 0, in_object(subject, 0), immediate(test.b));
    } else {
        encode(as, LOAD, SCRATCH, is_of_class ? in(subject) : in_object(subject, 0));
        if (is_known)
            test_known_class(g, test.b, other, no);
        else
            ask_stub(g, other);
    }
    jump(as, is_negated ? NOT_EQUAL : EQUAL, target);
    bind(as, past);
}

void jump_if(Generator *g, IrTest test, Label target)
{
    if (test.condition >= IR_INSTANCE) {
        jump_if_type(g, test, target);
        return;
    }
    Flag flag = compare(g, test);
    Label past = needs_one_flag(test) ? 0 : new_label(g->as);
    if (past)
        jump(g->as, PARITY, flag == EQUAL ? past : target);
    jump(g->as, flag, target);
    if (past)
        bind(g->as, past);
}

static void emit_test(Generator *g, const IrNode *node)
{
    IrTest test = ir_test_of(node);
    Register result = define(g, node);

    if (needs_one_flag(test)) {
        alu(g->as, XOR, 0, result, in(result));
        encode(g->as, SET | compare(g, test), 0, in(result));
        return;
    }
    Label done = new_label(g->as);
    load_immediate(g->as, result, true);
    jump_if(g, test, done);
    load_immediate(g->as, result, false);
    bind(g->as, done);
}

/* A result that takes over an input's register is not changed until the comparison is made. */
void emit_choice(Generator *g, IrNode *node)
{
    if (node->op == IR_TEST) {
        emit_test(g, node);
        return;
    }
    IrTest test = ir_test_of(node);
    bool starts_true =
        dies_in_register(g, node->inputs[2]) && !dies_in_register(g, node->inputs[3]);
    Register other = use(g, node->inputs[starts_true ? 3 : 2]),
             result = define_from(g, node, node->inputs[starts_true ? 2 : 3]);

    test = starts_true ? ir_opposite(test) : test;
    if (needs_one_flag(test)) {
        encode(g->as, CMOV | compare(g, test) | size_of(node->type), result, in(other));
        return;
    }
    Label done = new_label(g->as);
    jump_if(g, ir_opposite(test), done);
    move(g, node->type, in(result), in(other));
    bind(g->as, done);
}

void emit_three_way(Generator *g, IrNode *node)
{
    bool is_floating = ir_is_floating(node->inputs[0]->type), swaps = node->kind == 'g';
    Register result = define(g, node);

    /* NaN counts as below, so for the other bias the comparison and its result are turned round. */
    compare(g, (IrTest){IR_GT, node->inputs[swaps], node->inputs[!swaps]});
    encode(g->as, SET | (is_floating ? ABOVE : GREATER), 0, in(swaps ? SCRATCH : result));
    encode(g->as, SET | (is_floating ? BELOW : LESS), 0, in(swaps ? result : SCRATCH));
    encode(g->as, 0x2a | OF_BYTES, result, in(SCRATCH)); /* sub */
    encode(g->as, MOVSX_BYTE, result, in(result));
}
