/* Arithmetic on ints and longs. */
#include "generator.h"

static bool is_folded(const IrNode *node)
{
    return node->flags & IR_FOLDED;
}

/* The first operand becomes the result, so it had better be one that is not needed afterwards. */
static void order_operands(const Generator *g, const IrNode *node, IrNode **a, IrNode **b)
{
    bool swaps =
        ir_has(node, IR_COMMUTES) && !is_folded(node->inputs[1]) &&
        (is_folded(node->inputs[0]) ||
         (dies_in_register(g, node->inputs[1]) &&
          (!dies_in_register(g, node->inputs[0]) || value_of(g, node)->phi == node->inputs[1])));

    *a = node->inputs[swaps];
    *b = node->inputs[!swaps];
}

static bool emit_add_as_lea(Generator *g, const IrNode *node, IrNode *a, IrNode *b)
{
    if (dies_in_register(g, a) || is_folded(b) || ir_is_constant(a) ||
        value_of(g, a)->reg == NO_REGISTER)
        return false;
    if (!is_immediate(b) && (ir_is_constant(b) || value_of(g, b)->reg == NO_REGISTER))
        return false;
    Register base = use(g, a);
    Operand sum = is_immediate(b) ? at(base, immediate(b)) : indexed(base, use(g, b), 0, 0);
    encode(g->as, LEA | size_of(node->type), define_over(g, node), sum);
    return true;
}

static bool emit_mask_as_extension(Generator *g, const IrNode *node, IrNode *a, const IrNode *mask)
{
    uint32_t opcode = ir_is(mask, UINT8_MAX)    ? MOVZX_BYTE
                      : ir_is(mask, UINT16_MAX) ? MOVZX_WORD
                      : ir_is(mask, UINT32_MAX) ? LOAD
                                                : 0;

    if (opcode) {
        Operand operand = use_any(g, a);
        encode(g->as, opcode, define_over(g, node), operand);
    }
    return opcode;
}

static void emit_binary(Generator *g, const IrNode *node, Alu op)
{
    uint32_t size = size_of(node->type);
    IrNode *a, *b;

    if (node->op == IR_AND && emit_mask_as_extension(g, node, node->inputs[0], node->inputs[1]))
        return;
    order_operands(g, node, &a, &b);
    if (node->op == IR_ADD && emit_add_as_lea(g, node, a, b))
        return;
    if (node->op == IR_XOR && ir_is(b, -1) && !is_folded(a)) {
        unary(g->as, NOT, size, in(define_from(g, node, a)));
        return;
    }
    if (is_immediate(b)) {
        alu_immediate(g->as, op, size, in(define_from(g, node, a)), immediate(b));
        return;
    }
    Operand operand = use_any(g, b);
    Register result = define_from(g, node, a);
    alu(g->as, op, size, result, operand);
}

static void emit_multiply(Generator *g, const IrNode *node)
{
    uint32_t size = size_of(node->type);
    IrNode *a = node->inputs[0], *b = node->inputs[1];

    if (!is_folded(a) && (ir_is(b, 3) || ir_is(b, 5) || ir_is(b, 9))) {
        Register reg = use(g, a);
        encode(g->as, LEA | size, define_over(g, node),
               indexed(reg, reg, (uint32_t)__builtin_ctzll((uint64_t)b->value - 1), 0));
    } else if (is_immediate(b)) {
        Operand operand = use_any(g, a);
        encode(g->as, 0x69 | size, define_over(g, node), operand);
        put_word(g->as, (uint32_t)immediate(b));
    } else {
        order_operands(g, node, &a, &b);
        Operand operand = use_any(g, b);
        encode(g->as, IMUL | size, define_from(g, node, a), operand);
    }
}

static void emit_high_product(Generator *g, const IrNode *node)
{
    claim(g, RAX);
    claim(g, RDX);
    Operand operand = use_any(g, node->inputs[0]);
    move_value(g, in(RAX), node->inputs[1]);
    unary(g->as, IMUL_WIDE, WIDE, operand);
    g->result = RDX;
}

/* The processor traps on the least value divided by -1. */
static void emit_division(Generator *g, const IrNode *node)
{
    Assembler *as = g->as;
    uint32_t size = size_of(node->type);
    Label by_minus_one = new_label(as);

    claim(g, RAX);
    claim(g, RDX);
    Register divisor = use(g, node->inputs[1]);
    move_value(g, in(RAX), node->inputs[0]);
    alu_immediate(as, CMP, size, in(divisor), -1);
    jump(as, EQUAL, by_minus_one);
    if (size)
        put_byte(as, 0x48);
    put_byte(as, 0x99); /* cdq or cqo */
    unary(as, IDIV, size, in(divisor));
    Label done = here(as);
    begin_slow(g, by_minus_one);
    unary(as, NEG, size, in(RAX));
    alu(as, XOR, 0, RDX, in(RDX));
    end_slow(g, done);
    g->result = node->op == IR_DIV ? RAX : RDX;
}

static void emit_shift(Generator *g, const IrNode *node)
{
    static const Shift shifts[] = {SHL, SAR, SHR, ROL};
    static const uint32_t prefixes[] = {P66, PF3, PF2};
    uint32_t size = size_of(node->type), which = node->op - IR_SHL;
    IrNode *a = node->inputs[0], *distance = node->inputs[1];

    if (ir_is_constant(distance)) {
        shift(g->as, shifts[which], size, define_from(g, node, a),
              (uint32_t)distance->value & (size ? 63 : 31));
    } else if (features.is_modern && node->op != IR_ROTATE) {
        Register by = use(g, distance);
        Operand operand = use_any(g, a);
        encode_vex(g->as, prefixes[which] | MAP_0F38 | 0xf7 | size, define_over(g, node), by,
                   operand);
    } else {
        claim(g, RCX);
        move_value(g, in(RCX), distance);
        encode(g->as, 0xd3 | size, shifts[which], in(define_from(g, node, a)));
    }
}

static void emit_extreme(Generator *g, const IrNode *node)
{
    uint32_t size = size_of(node->type);
    IrNode *a, *b;

    order_operands(g, node, &a, &b);
    Register other = use(g, b), result = define_from(g, node, a);
    alu(g->as, CMP, size, result, in(other));
    encode(g->as, CMOV | (node->op == IR_MIN ? GREATER : LESS) | size, result, in(other));
}

static void emit_absolute(Generator *g, const IrNode *node)
{
    uint32_t size = size_of(node->type);
    Register operand = use(g, node->inputs[0]), result = define(g, node);

    move(g, node->type, in(result), in(operand));
    unary(g->as, NEG, size, in(result));
    encode(g->as, CMOV | SIGNED | size, result, in(operand));
}

/* The older instructions give the index of a bit, and nothing for zero. */
static void emit_bit_count(Generator *g, const IrNode *node)
{
    uint32_t size = size_of(node->inputs[0]->type), width = size ? 64 : 32;
    uint32_t opcode = node->op == IR_BIT_COUNT ? POPCNT : node->op == IR_LEADING_ZEROS ? BSR : BSF;
    Operand operand = use_any(g, node->inputs[0]);
    Register result = define_over(g, node);

    encode(g->as, opcode | size | (features.is_modern ? PF3 : 0), result, operand);
    if (features.is_modern || node->op == IR_BIT_COUNT)
        return;
    load_immediate(g->as, SCRATCH, opcode == BSF ? width : 2 * width - 1);
    encode(g->as, CMOV | EQUAL, result, in(SCRATCH));
    if (opcode == BSR)
        alu_immediate(g->as, XOR, 0, in(result), (int32_t)width - 1);
}

static void emit_swap_bytes(Generator *g, const IrNode *node)
{
    Register result = define_from(g, node, node->inputs[0]);

    put_byte(g->as, 0x40 | (size_of(node->type) ? 8 : 0) | (result >= R8));
    put_byte(g->as, 0x0f);
    put_byte(g->as, 0xc8 | (result & 7));
}

static void emit_narrow(Generator *g, const IrNode *node)
{
    Operand operand = use_any(g, node->inputs[0]);

    encode(g->as,
           node->kind == 'B'   ? MOVSX_BYTE
           : node->kind == 'C' ? MOVZX_WORD
                               : MOVSX_WORD,
           define_over(g, node), operand);
}

void emit_integer_op(Generator *g, IrNode *node)
{
    static const Alu alus[] = {
        [IR_ADD] = ADD, [IR_SUB] = SUB, [IR_AND] = AND, [IR_OR] = OR, [IR_XOR] = XOR};

    switch (node->op) {
    case IR_MUL:
        emit_multiply(g, node);
        break;
    case IR_DIV:
    case IR_REM:
        emit_division(g, node);
        break;
    case IR_SHL ... IR_ROTATE:
        emit_shift(g, node);
        break;
    case IR_MUL_HIGH:
        emit_high_product(g, node);
        break;
    case IR_MIN ... IR_MAX:
        emit_extreme(g, node);
        break;
    case IR_NEG:
        unary(g->as, NEG, size_of(node->type), in(define_from(g, node, node->inputs[0])));
        break;
    case IR_ABS:
        emit_absolute(g, node);
        break;
    case IR_BIT_COUNT ... IR_TRAILING_ZEROS:
        emit_bit_count(g, node);
        break;
    case IR_SWAP_BYTES:
        emit_swap_bytes(g, node);
        break;
    case IR_NARROW:
        emit_narrow(g, node);
        break;
    default:
        emit_binary(g, node, alus[node->op]);
    }
}
