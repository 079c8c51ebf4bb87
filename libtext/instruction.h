/* An instruction on one line. */
#pragma once
#include "constant.h"
#include <jvmkit/bytecode.h>

/* Appends a bytecode index as the view shows it. */
typedef void TargetWriter(GString *out, uint32_t bci, const void *context);

/* The mnemonic as the code spells it; for `wide`, that of the instruction that it widens. */
static inline const char *instruction_mnemonic(const uint8_t *at)
{
    return cf_op_info[*at == CF_OP_WIDE ? at[1] : *at].mnemonic;
}

/* How the operands of the instruction whose bytes start at `at` are laid out, `wide` aside. */
static inline CfOperands instruction_operands(const uint8_t *at)
{
    return cf_op_info[*at == CF_OP_WIDE ? at[1] : *at].operands;
}

/* Appends each operand after a space, but for a pool entry. With a NULL `write_target`, targets
 * are numbers. */
void instruction_add_operands(GString *out, const CfInstruction *instruction, CfOperands operands,
                              TargetWriter *write_target, const void *context);

/* Appends the instruction at `at`, with its pool entry resolved. The text is still to be escaped.
 */
void instruction_add(GString *out, const CfClass *cls, const CfInstruction *instruction,
                     const uint8_t *at);

static inline bool operands_use_pool(CfOperands operands)
{
    return operands == CF_OPERANDS_POOL_BYTE || operands == CF_OPERANDS_POOL ||
           operands == CF_OPERANDS_INTERFACE || operands == CF_OPERANDS_DYNAMIC ||
           operands == CF_OPERANDS_DIMENSIONS;
}

/* Whether CfInstruction.value is a number among the operands. */
static inline bool operands_have_value(CfOperands operands)
{
    return operands == CF_OPERANDS_BYTE || operands == CF_OPERANDS_SHORT ||
           operands == CF_OPERANDS_IINC || operands == CF_OPERANDS_DIMENSIONS;
}
