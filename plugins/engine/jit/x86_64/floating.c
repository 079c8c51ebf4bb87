/* What is done in the XMM registers: floating point, conversions and vectors. */
#include "generator.h"

static const uint8_t floating_opcodes[] = {
    [IR_ADD] = 0x58, [IR_SUB] = 0x5c, [IR_MUL] = 0x59, [IR_DIV] = 0x5e, [IR_SQRT] = 0x51};

void compare_unordered(Assembler *as, IrType type, Register a, Operand b)
{
    encode_sse(as, (type == IR_DOUBLE ? P66 : 0) | MAP_0F | 0x2e, a, NO_REGISTER, b);
}

static void emit_binary(Generator *g, const IrNode *node, uint32_t opcode)
{
    IrNode *a = node->inputs[0], *b = node->inputs[1];

    if (a->flags & IR_FOLDED ||
        (ir_has(node, IR_COMMUTES) && ir_is_constant(a) && !(b->flags & IR_FOLDED))) {
        a = b;
        b = node->inputs[0];
    }
    Operand operand = use_any(g, b);
    Register source = features.is_modern ? use(g, a) : define_from(g, node, a);
    encode_sse(g->as, opcode, features.is_modern ? define_over(g, node) : source, source, operand);
}

static void emit_sign_change(Generator *g, const IrNode *node)
{
    int64_t sign = node->type == IR_FLOAT ? INT64_C(1) << 31 : INT64_MIN;
    Register source = use(g, node->inputs[0]), result = define_over(g, node);

    move(g, node->type, in(FLOATING_SCRATCH), number_operand(g, node->op == IR_NEG ? sign : ~sign));
    encode_sse(g->as, node->op == IR_NEG ? XORPS : ANDPS, result, source, in(FLOATING_SCRATCH));
}

/* Naming the operand as the source of the upper half too keeps the result from waiting for another.
 */
static void emit_unary(Generator *g, const IrNode *node, uint32_t opcode)
{
    Register source = use(g, node->inputs[0]);

    encode_sse(g->as, opcode, define_over(g, node), source, in(source));
}

/* The instruction is right unless the operands are zeros, whose signs must be merged, or one is
 * NaN.
 */
static void emit_extreme(Generator *g, const IrNode *node)
{
    enum { ORPS = MAP_0F | 0x56 };
    Assembler *as = g->as;
    uint32_t scalar = scalar_prefix(node->type) | MAP_0F;
    bool swaps = dies_in_register(g, node->inputs[1]) && !dies_in_register(g, node->inputs[0]);
    Register other = use(g, node->inputs[!swaps]),
             result = define_from(g, node, node->inputs[swaps]);
    Label special = new_label(as), unordered = new_label(as);

    compare_unordered(as, node->type, result, in(other));
    jump(as, EQUAL, special);
    encode_sse(as, scalar | (node->op == IR_MIN ? 0x5d : 0x5f), result, result, in(other));
    Label done = here(as);
    begin_slow(g, special);
    jump(as, PARITY, unordered);
    encode_sse(as, node->op == IR_MIN ? ORPS : ANDPS, result, result, in(other));
    jump(as, ALWAYS, done);
    bind(as, unordered);
    encode_sse(as, scalar | floating_opcodes[IR_ADD], result, result, in(other));
    end_slow(g, done);
}

void emit_floating_op(Generator *g, IrNode *node)
{
    enum {
        ROUNDSD = P66 | MAP_0F3A | 0x0b,
        FMADD231 = P66 | MAP_0F38 | 0xb9,
        WITHOUT_EXCEPTION = 8
    };

    if (node->op == IR_NEG || node->op == IR_ABS) {
        emit_sign_change(g, node);
    } else if (node->op == IR_MIN || node->op == IR_MAX) {
        emit_extreme(g, node);
    } else if (node->op == IR_ROUND) {
        emit_unary(g, node, ROUNDSD);
        put_byte(g->as, WITHOUT_EXCEPTION | (node->kind == 'f' ? 1 : node->kind == 'c' ? 2 : 0));
    } else if (node->op == IR_FMA) {
        Register a = use(g, node->inputs[0]);
        Operand b = use_any(g, node->inputs[1]);
        encode_vex(g->as, FMADD231 | size_of(node->type), define_from(g, node, node->inputs[2]), a,
                   b);
    } else {
        (node->op == IR_SQRT ? emit_unary : emit_binary)(
            g, node, scalar_prefix(node->type) | MAP_0F | floating_opcodes[node->op]);
    }
}

/* The processor gives the least value for all that does not fit; JVMS 6.5 d2i saturates. */
static void emit_truncation(Generator *g, const IrNode *node)
{
    Assembler *as = g->as;
    IrType from = node->inputs[0]->type;
    uint32_t size = size_of(node->type);
    Register source = use(g, node->inputs[0]), result = define(g, node);
    Label special = new_label(as);

    encode_sse(as, scalar_prefix(from) | MAP_0F | 0x2c | size, result, NO_REGISTER, in(source));
    alu_immediate(as, CMP, size, in(result), 1);
    jump(as, OVERFLOWED, special);
    Label done = here(as);
    begin_slow(g, special);
    load_immediate(as, SCRATCH, 0);
    compare_unordered(as, from, source, number_operand(g, 0));
    encode(as, CMOV | PARITY | size, result, in(SCRATCH));
    jump(as, BELOW_EQUAL, done);
    unary(as, NOT, size, in(result));
    end_slow(g, done);
}

void emit_conversion(Generator *g, IrNode *node)
{
    IrType from = node->inputs[0]->type;

    if (node->op == IR_REINTERPRET) {
        move_value(g, in(define(g, node)), node->inputs[0]);
    } else if (ir_is_floating(from)) {
        if (ir_is_floating(node->type))
            emit_unary(g, node, scalar_prefix(from) | MAP_0F | 0x5a);
        else
            emit_truncation(g, node);
    } else {
        Operand operand = use_any(g, node->inputs[0]);
        Register result = define_over(g, node);
        if (node->flags & IR_PUNNED) {
            move(g, IR_INT, in(result), operand);
            return;
        }
        if (ir_is_integer(node->type)) {
            encode(g->as, node->type == IR_LONG ? MOVSXD : LOAD, result, operand);
            return;
        }
        encode_sse(g->as, XORPS, result, result, in(result));
        encode_sse(g->as, scalar_prefix(node->type) | MAP_0F | 0x2a | size_of(from), result, result,
                   operand);
    }
}

/* Vectors. */

static uint32_t lane_shift(char kind)
{
    return (uint32_t)__builtin_ctz(lk_type_size(kind));
}

static uint32_t packed_opcode(IrOp op, char kind)
{
    static const uint16_t by_lane[][4] = {
        [IR_ADD] = {MAP_0F | 0xfc, MAP_0F | 0xfd, MAP_0F | 0xfe, MAP_0F | 0xd4},
        [IR_SUB] = {MAP_0F | 0xf8, MAP_0F | 0xf9, MAP_0F | 0xfa, MAP_0F | 0xfb},
        [IR_MUL] = {0, MAP_0F | 0xd5, MAP_0F38 | 0x40},
        [IR_MIN] = {0, 0, MAP_0F38 | 0x39},
        [IR_MAX] = {0, 0, MAP_0F38 | 0x3d},
    };

    if (kind == 'F' || kind == 'D')
        return (kind == 'D' ? P66 : 0) | MAP_0F | floating_opcodes[op];
    if (op >= IR_AND && op <= IR_XOR)
        return P66 | MAP_0F | (op == IR_AND ? 0xdb : op == IR_OR ? 0xeb : 0xef);
    return P66 | by_lane[op][lane_shift(kind)];
}

enum { PSHUFD = P66 | MAP_0F | 0x70 };

static void emit_broadcast(Generator *g, const IrNode *node)
{
    static const uint8_t opcodes[] = {0x78, 0x79, 0x58, 0x59};
    uint32_t lane = lane_shift(node->kind);
    Register result = define(g, node);

    move_value(g, in(result), node->inputs[0]);
    if (features.is_modern) {
        encode_vex(g->as, P66 | MAP_0F38 | YMM | opcodes[lane], result, NO_REGISTER, in(result));
        return;
    }
    for (uint32_t narrow = lane; narrow < 2; narrow++)
        encode(g->as, P66 | MAP_0F | (0x60 + narrow), result, in(result)); /* punpckl */
    encode(g->as, PSHUFD, result, in(result));
    put_byte(g->as, lane == 3 ? 0x44 : 0);
}

/* Adds the upper half to the lower until one lane is left. */
static void emit_lane_sum(Generator *g, const IrNode *node)
{
    uint32_t add = packed_opcode(IR_ADD, node->kind);
    Register sum = use(g, node->inputs[0]), result = define(g, node);

    if (features.is_modern) {
        encode_vex(g->as, P66 | MAP_0F3A | YMM | 0x39, sum, NO_REGISTER,
                   in(FLOATING_SCRATCH)); /* vextracti128 */
        put_byte(g->as, 1);
        encode_sse(g->as, add, sum, sum, in(FLOATING_SCRATCH));
    }
    for (uint32_t step = 0; step < (node->kind == 'I' ? 2U : 1); step++) {
        encode_sse(g->as, PSHUFD, FLOATING_SCRATCH, NO_REGISTER, in(sum));
        put_byte(g->as, step ? 0xb1 : 0x4e);
        encode_sse(g->as, add, sum, sum, in(FLOATING_SCRATCH));
    }
    move(g, node->type, in(result), in(sum));
}

static void emit_lane_shift(Generator *g, const IrNode *node)
{
    uint32_t opcode = P66 | MAP_0F | (0x70 + lane_shift(node->kind));
    int extension = node->op == IR_SHL ? 6 : node->op == IR_SHR ? 4 : 2;
    Register result = define_from(g, node, node->inputs[0]);

    if (features.is_modern)
        encode_vex(g->as, opcode | YMM, extension, result, in(result));
    else
        encode(g->as, opcode, extension, in(result));
    put_byte(g->as, (uint32_t)node->inputs[1]->value & (node->kind == 'J' ? 63 : 31));
}

void emit_vector_op(Generator *g, IrNode *node)
{
    if (node->op == IR_BROADCAST) {
        emit_broadcast(g, node);
    } else if (node->op == IR_SUM_LANES) {
        emit_lane_sum(g, node);
    } else if (node->op == IR_END_VECTORS) {
        /* vzeroupper, without which SSE code in C would be slow. */
        for (const char *byte = "\xc5\xf8\x77"; *byte && features.is_modern; byte++)
            put_byte(g->as, (uint8_t)*byte);
    } else if (node->op >= IR_SHL && node->op <= IR_USHR) {
        emit_lane_shift(g, node);
    } else if (node->op == IR_SQRT) {
        Register source = use(g, node->inputs[0]);
        encode_sse(g->as, packed_opcode(node->op, node->kind) | vector_length(),
                   define_over(g, node), NO_REGISTER, in(source));
    } else {
        emit_binary(g, node, packed_opcode(node->op, node->kind) | vector_length());
    }
}
