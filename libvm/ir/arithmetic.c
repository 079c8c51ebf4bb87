/* Constants and identities in arithmetic. A constant operand goes second where it can. */
#include "fold.h"
#include "operations.h"
#include <jvmkit/arithmetic.h>

#define KEY(op, result, operand, kind) ((op) << 16 | (result) << 12 | (operand) << 8 | (kind))
#define AS_BINARY(opcode, op, result, operand, kind)    \
    case KEY(IR_##op, IR_##result, IR_##operand, kind): \
        return ir_number(graph, node->type, vm_##opcode(a, b).j);
#define AS_UNARY(opcode, op, result, operand, kind)     \
    case KEY(IR_##op, IR_##result, IR_##operand, kind): \
        return ir_number(graph, node->type, vm_##opcode(a).j);

/* Every input is constant. */
static IrNode *evaluate(IrGraph *graph, IrNode *node)
{
    VmValue a = vm_long(node->inputs[0]->value),
            b = vm_long(node->inputs[node->input_count - 1]->value);

    if ((node->op == IR_DIV || node->op == IR_REM) && ir_is_integer(node->type) && !b.j)
        return node;
    if ((node->op == IR_MIN || node->op == IR_MAX) && ir_is_integer(node->type))
        return node->inputs[(a.j < b.j) == (node->op == IR_MAX)];
    if (node->op == IR_REINTERPRET)
        return ir_number(graph, node->type, a.j);
    switch (KEY(node->op, node->type, node->inputs[0]->type, node->kind)) {
        IR_BINARY_OPERATIONS(AS_BINARY)
        IR_UNARY_OPERATIONS(AS_UNARY)
    default:
        return node;
    }
}

static uint32_t width_of(const IrNode *node)
{
    return node->type == IR_LONG ? 64 : 32;
}

static bool lies_in(IrFolder *f, IrNode *node, int64_t low, int64_t high)
{
    IrRange range = ir_range(f, node);

    return range.low >= low && range.high <= high;
}

/* The constant second input of `node`, if it is an `op`; else NULL. */
static IrNode *constant_in(const IrNode *node, IrOp op)
{
    return node->op == op && ir_is_constant(ir_actual(node->inputs[1])) ? ir_actual(node->inputs[1])
                                                                        : NULL;
}

static IrNode *first_of(const IrNode *node)
{
    return ir_actual(node->inputs[0]);
}

static IrNode *fold_add_constant(IrFolder *f, IrNode *node, IrNode *a, int64_t b)
{
    int64_t most = node->type == IR_INT ? INT32_MAX : INT64_MAX, least = -most - 1;

    if (!b)
        return a;
    if (b > 0 ? lies_in(f, a, least, most - b) : lies_in(f, a, least - b, most))
        node->flags |= IR_NO_OVERFLOW;
    return node;
}

static IrNode *fold_shift(IrFolder *f, IrNode *node, IrNode *a, int64_t distance)
{
    int64_t masked = distance & (width_of(node) - 1);
    const IrNode *inner = constant_in(a, node->op);

    if (!masked)
        return a;
    if (masked != distance)
        return ir_binary_with(f, node->op, a, masked);
    if (inner && inner->value > 0 && inner->value + distance < width_of(node))
        return ir_binary_with(f, node->op, first_of(a), inner->value + distance);
    return node;
}

static IrNode *fold_mask(IrFolder *f, IrNode *node, IrNode *a, int64_t mask)
{
    if (mask == -1 || (mask > 0 && !(mask & ((uint64_t)mask + 1)) && lies_in(f, a, 0, mask)))
        return a;
    if (mask > 0 && a->op == IR_NARROW && mask <= (a->kind == 'B' ? UINT8_MAX : UINT16_MAX))
        return ir_binary_with(f, IR_AND, first_of(a), mask);
    if (mask > 0 && mask <= INT32_MAX && a->op == IR_CONVERT && first_of(a)->type == IR_INT)
        return ir_unary(f, IR_CONVERT, IR_LONG, ir_binary_with(f, IR_AND, first_of(a), mask));
    return node;
}

static IrNode *fold_with_constant(IrFolder *f, IrNode *node, IrNode *a, IrNode *constant)
{
    int64_t b = constant->value;
    IrNode *inner =
        ir_has(node, IR_COMMUTES) && node->op != IR_MUL_HIGH ? constant_in(a, node->op) : NULL;

    if (inner)
        return ir_binary(f, node->op, first_of(a), ir_binary(f, node->op, inner, constant));
    switch (node->op) {
    case IR_ADD:
        return fold_add_constant(f, node, a, b);
    case IR_SUB:
        return ir_binary_with(f, IR_ADD, a, (int64_t) - (uint64_t)b);
    case IR_MUL:
        if (b > 0 && !(b & (b - 1)))
            return ir_binary_with(f, IR_SHL, a, __builtin_ctzll((uint64_t)b));
        return !b ? constant : b == -1 ? ir_unary(f, IR_NEG, a->type, a) : node;
    case IR_DIV:
        return b == 1 ? a : b == -1 ? ir_unary(f, IR_NEG, a->type, a) : node;
    case IR_REM:
        return b == 1 || b == -1 ? ir_number(f->graph, a->type, 0) : node;
    case IR_AND:
        return b ? fold_mask(f, node, a, b) : constant;
    case IR_OR:
    case IR_XOR:
        return b ? node : a;
    case IR_SHL ... IR_ROTATE:
        return fold_shift(f, node, a, b);
    default:
        return node;
    }
}

/* x << n | x >>> (width - n) */
static IrNode *as_rotation(IrFolder *f, IrNode *node, const IrNode *left, const IrNode *right)
{
    IrNode *up = constant_in(left, IR_SHL), *down = constant_in(right, IR_USHR);

    if (up && down && first_of(left) == first_of(right) && up->value > 0 && down->value > 0 &&
        up->value + down->value == width_of(node))
        return ir_binary(f, IR_ROTATE, first_of(left), up);
    return node;
}

static IrNode *fold_integers(IrFolder *f, IrNode *node, IrNode *a, IrNode *b)
{
    if (ir_is_constant(b))
        return fold_with_constant(f, node, a, b);
    if (a == b && (node->op == IR_SUB || node->op == IR_XOR))
        return ir_number(f->graph, node->type, 0);
    if (a == b &&
        (node->op == IR_AND || node->op == IR_OR || node->op == IR_MIN || node->op == IR_MAX))
        return a;
    if (node->op == IR_SUB && ir_is(a, 0))
        return ir_unary(f, IR_NEG, b->type, b);
    if (node->op == IR_SUB && a->op == IR_ADD && (first_of(a) == b || ir_actual(a->inputs[1]) == b))
        return ir_actual(a->inputs[first_of(a) == b]);
    if (node->op == IR_OR)
        return a->op == IR_SHL ? as_rotation(f, node, a, b) : as_rotation(f, node, b, a);
    /* A shift ignores the high bits of its distance. */
    const IrNode *mask =
        node->op >= IR_SHL && node->op <= IR_ROTATE ? constant_in(b, IR_AND) : NULL;
    if (mask && !(~mask->value & (width_of(node) - 1)))
        return ir_binary(f, node->op, a, first_of(b));
    return node;
}

static IrNode *fold_unary(IrFolder *f, IrNode *node, IrNode *a)
{
    switch (node->op) {
    case IR_NARROW:
        if (node->kind == 'C')
            return lies_in(f, a, 0, UINT16_MAX) ? a : node;
        return (node->kind == 'B' ? lies_in(f, a, INT8_MIN, INT8_MAX)
                                  : lies_in(f, a, INT16_MIN, INT16_MAX))
                   ? a
                   : node;
    case IR_CONVERT:
        return node->type == IR_INT && a->op == IR_CONVERT && a->type == IR_LONG &&
                       first_of(a)->type == IR_INT
                   ? first_of(a)
                   : node;
    case IR_NEG:
    case IR_REINTERPRET:
    case IR_SWAP_BYTES:
        return a->op == node->op ? first_of(a) : node;
    default:
        return node;
    }
}

/* Dividing by a power of two is multiplying by its inverse, when both are normal numbers. */
static IrNode *fold_floating_division(IrFolder *f, IrNode *node, const IrNode *divisor)
{
    VmValue bits = vm_long(divisor->value);
    double value = node->type == IR_FLOAT ? bits.f : bits.d;
    int exponent = 0;

    if (fabs(frexp(value, &exponent)) != 0.5 || abs(exponent) > 100)
        return node;
    bits = node->type == IR_FLOAT ? vm_float((float)(1 / value)) : vm_double(1 / value);
    return ir_binary_with(f, IR_MUL, node->inputs[0], bits.j);
}

/* The extremes of a sum, a difference or a product come from those of its operands. */
static IrNode *fold_overflow(IrFolder *f, IrNode *node)
{
    IrRange a = ir_range(f, node->inputs[0]), b = ir_range(f, node->inputs[1]);
    __int128 most = node->inputs[0]->type == IR_INT ? INT32_MAX : INT64_MAX;

    for (uint32_t corner = 0; corner < 4; corner++) {
        __int128 x = corner & 1 ? a.high : a.low, y = corner & 2 ? b.high : b.low;
        __int128 exact = node->kind == '+' ? x + y : node->kind == '-' ? x - y : x * y;
        if (exact > most || exact < -most - 1)
            return a.low == a.high && b.low == b.high ? ir_number(f->graph, IR_INT, true) : node;
    }
    return ir_number(f->graph, IR_INT, false);
}

IrNode *ir_fold_arithmetic(IrFolder *f, IrNode *node)
{
    IrNode *a = node->inputs[0], *b = node->inputs[node->input_count - 1];

    if (node->op == IR_FMA)
        return node;
    if (node->op == IR_OVERFLOWS)
        return fold_overflow(f, node);
    if (ir_is_constant(a) && ir_is_constant(b))
        return evaluate(f->graph, node);
    if (node->input_count == 1)
        return fold_unary(f, node, a);
    if (ir_has(node, IR_COMMUTES) && ir_is_constant(a)) {
        node->inputs[0] = b;
        node->inputs[1] = a;
    }
    if (node->op == IR_DIV && ir_is_floating(node->type) && ir_is_constant(b))
        return fold_floating_division(f, node, b);
    if (node->op == IR_COMPARE || !ir_is_integer(node->type))
        return node;
    return fold_integers(f, node, node->inputs[0], node->inputs[1]);
}
