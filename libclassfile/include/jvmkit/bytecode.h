/* Decoding and rewriting of instructions. */
#pragma once
#include <jvmkit/classfile.h>
#include <jvmkit/opcodes.h>

/* One instruction, with its short and wide spellings folded away: iload_2 and `wide iload 2` are
 * ILOAD with index 2, ldc_w is LDC, goto_w is GOTO and jsr_w is JSR. */
typedef struct {
    CfOpcode opcode;
    uint32_t bci, length;
    uint16_t index;  /* a local variable or a pool entry */
    int32_t value;   /* bipush, sipush, iconst_n, iinc's step, newarray's type, dimensions */
    uint32_t target; /* of a branch; a switch's default */
    uint32_t case_count;
    const uint8_t *cases; /* read through cf_switch_case */
} CfInstruction;

typedef struct {
    int32_t key;
    uint32_t target;
} CfCase;

/* Decodes the instruction at `bci`. False when the opcode is unknown, or the instruction is
 * malformed or runs past the end. Operands are not checked against the class. */
bool cf_decode(const CfCode *code, uint32_t bci, CfInstruction *instruction);

/* Case `n` of a tableswitch or lookupswitch. */
CfCase cf_switch_case(const CfInstruction *instruction, uint32_t n);

/* The branch targets, without the next instruction: none, one, or the cases then the default. */
uint32_t cf_target_count(const CfInstruction *instruction);
uint32_t cf_target(const CfInstruction *instruction, uint32_t n);

/* What an instruction does to the operand stack, in slots. */
typedef struct {
    uint16_t pops, pushes;
    char type; /* of the value pushed: I, J, F, D or L; V for none */
    /* For dup and swap forms, the popped slot that each pushed slot copies, both from the deepest:
     * dup_x1 is "101". NULL for other instructions. */
    const char *shuffle;
} CfStackEffect;

/* The instruction's pool operand must be of the right kind. */
CfStackEffect cf_stack_effect(const CfClass *cls, const CfInstruction *instruction);

/* The bits of a pool entry that is a number; else false. An int or float has the low 32. */
bool cf_number(const CfClass *cls, uint16_t index, uint64_t *bits);
/* The same for what aconst_null, a const or push instruction, or an ldc of a number pushes. */
bool cf_literal(const CfClass *cls, const CfInstruction *instruction, uint64_t *bits);

/* The part of cf_code_check that concerns one instruction alone: what is wrong, or NULL. */
const char *cf_operand_problem(const CfClass *cls, const CfCode *code,
                               const CfInstruction *instruction);
/* The problem when the operand is no pool entry of a kind that the instruction takes. */
extern const char cf_wrong_entry[];

/* Checks the static constraints of JVMS 4.9.1 that need no other class: instruction boundaries,
 * branch and handler targets, local variable indices, and the kinds of pool operands.
 * Fails with CF_ERROR_CODE. */
bool cf_code_check(const CfClass *cls, const CfCode *code, GError **error);

/* Code without jsr and ret that does the same, made in `arena`; `code` itself if it has none.
 * Each jsr pushes null and jumps to its own copy of the subroutine. `code` has passed
 * cf_code_check. Recursive subroutines, or growth past 1 MiB, fail with CF_ERROR_CODE. */
const CfCode *cf_inline_subroutines(CfArena *arena, const CfClass *cls, const CfCode *code,
                                    GError **error);
