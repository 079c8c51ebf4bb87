#include <jvmkit/opcodes.h>

/* The compiler reads the stack patterns. At most four characters come before the arrow. */
#define AT(stack, n) (stack "\0\0\0\0\0")[n]
#define ARROW(stack)           \
    (AT(stack, 1) == '>'   ? 1 \
     : AT(stack, 2) == '>' ? 2 \
     : AT(stack, 3) == '>' ? 3 \
     : AT(stack, 4) == '>' ? 4 \
                           : 0)
#define IS_WIDE(stack, n) (AT(stack, n) == 'J' || AT(stack, n) == 'D')
#define IS_WIDE_OPERAND(stack, n) ((n) < ARROW(stack) && IS_WIDE(stack, n))
#define POPS(stack)                                                         \
    (ARROW(stack) + IS_WIDE_OPERAND(stack, 0) + IS_WIDE_OPERAND(stack, 1) + \
     IS_WIDE_OPERAND(stack, 2))
#define PUSHES(stack) (sizeof(stack) - 2 - ARROW(stack) + IS_WIDE(stack, ARROW(stack) + 1))

#define AS_INFO(id, mnemonic, byte, length, operands, flow, stack)                \
    [byte] = {mnemonic,       stack,       length,        CF_OPERANDS_##operands, \
              CF_FLOW_##flow, POPS(stack), PUSHES(stack), AT(stack, ARROW(stack) + 1)},
const CfOpInfo cf_op_info[256] = {CF_OPCODES(AS_INFO)};
