/* Division by a constant, as Granlund and Montgomery (1994) do it. */
#include "fold.h"

static IrNode *sign_of(IrFolder *f, IrNode *x, uint32_t width)
{
    return ir_range(f, x).low >= 0 ? ir_number(f->graph, x->type, 0)
                                   : ir_binary_with(f, IR_SHR, x, width - 1);
}

/* A shift rounds down, so a negative dividend is first raised by the divisor less one. */
static IrNode *shifted(IrFolder *f, IrNode *x, uint32_t log, uint32_t width)
{
    IrNode *bias = ir_binary_with(f, IR_USHR, sign_of(f, x, width), width - log);

    return ir_binary_with(f, IR_SHR, ir_binary(f, IR_ADD, x, bias), log);
}

static IrNode *multiplied(IrFolder *f, IrNode *x, uint64_t divisor, uint32_t width)
{
    uint32_t log = 64 - (uint32_t)__builtin_clzll(divisor - 1);
    int64_t factor = (int64_t)(((unsigned __int128)1 << (width - 1 + log)) / divisor + 1);
    IrNode *quotient;

    if (x->type == IR_INT) {
        IrNode *product = ir_binary_with(f, IR_MUL, ir_unary(f, IR_CONVERT, IR_LONG, x), factor);
        quotient = ir_unary(f, IR_CONVERT, IR_INT, ir_binary_with(f, IR_SHR, product, 31 + log));
    } else {
        IrNode *high = ir_binary(f, IR_ADD, ir_binary_with(f, IR_MUL_HIGH, x, factor), x);
        quotient = ir_binary_with(f, IR_SHR, high, log - 1);
    }
    return ir_binary(f, IR_SUB, quotient, sign_of(f, x, width));
}

IrNode *ir_fold_division(IrFolder *f, IrNode *node)
{
    IrNode *x = node->inputs[0];
    int64_t divisor = node->inputs[1]->value;
    uint64_t size = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    uint32_t width = node->type == IR_INT ? 32 : 64;

    if (!ir_is_integer(node->type) || !ir_is_constant(node->inputs[1]) || size < 2)
        return node;
    bool is_power = !(size & (size - 1));
    if (node->op == IR_REM && is_power && ir_range(f, x).low >= 0)
        return ir_binary_with(f, IR_AND, x, (int64_t)(size - 1));
    IrNode *quotient = is_power ? shifted(f, x, (uint32_t)__builtin_ctzll(size), width)
                                : multiplied(f, x, size, width);
    if (node->op == IR_REM)
        return ir_binary(f, IR_SUB, x, ir_binary_with(f, IR_MUL, quotient, (int64_t)size));
    return divisor < 0 ? ir_unary(f, IR_NEG, node->type, quotient) : quotient;
}
