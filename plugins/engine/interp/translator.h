/* The state of one translation.
 *
 * The operand stack is simulated. A slot stays a constant, or another name for a register, until
 * an op needs it, so loads and constants cost no op. Where control flow joins, each slot is in its
 * own register, its "home". */
#pragma once
#include "interp.h"

typedef enum {
    IN_REGISTER, /* a local, its home, or the home of a deeper slot that is at home */
    CONSTANT,
    NOWHERE, /* the second half of a long or double */
} Place;

typedef struct {
    VmValue constant;
    uint16_t reg;
    uint8_t place; /* a Place */
    bool is_reference;
} Slot;

/* What note_roots remembers of a register. */
typedef struct {
    uint32_t root; /* the newest that names it */
    uint32_t note; /* the value of note_count when it was last listed */
} Noted;

typedef struct {
    VmMethod *method;
    const CfCode *code;
    VmCodeFlow flow;
    bool is_watched, is_unfused;
    bool *is_loop_head;      /* by bci; NULL unless turns are counted */
    CfInstruction now, next; /* `next.length` is 0 when nothing may be folded into `now` */

    Slot *stack;
    uint32_t depth;
    uint16_t monitor, scratch, first_home, frame_size;

    Op *ops;
    OpInfo *info;
    uint32_t length, capacity;
    uint32_t *op_of_bci;
    GArray *roots;          /* of Root; the first is never used */
    uint32_t current_roots; /* for the next op */
    Noted *noted;
    uint32_t note_count;
} Translator;

/* emit.c */

Op *emit(Translator *t, OpKind kind, uint32_t a, uint32_t b, int32_t k);
/* Must come before an op that may collect or throw, while its operands are still stacked. */
void note_roots(Translator *t);
/* Copies the ops into the class's metadata, and turns each branch's bci into its op. */
Code *finish_code(Translator *t);

/* stack.c. A position counts slots from the top, which is 1. */

VM_INLINE Slot *slot_at(const Translator *t, uint32_t position)
{
    return &t->stack[t->depth - position];
}

/* Makes the stack what it is where control flow joins. */
void reset_stack(Translator *t, const VmStackShape *shape);
void push_register(Translator *t, uint16_t reg, char type);
void push_constant(Translator *t, VmValue value, char type);
/* The register of an operand, into which a constant is first loaded. */
uint16_t operand(Translator *t, uint32_t position);
/* The register for a result of `type`. It is a local, if the next instruction would store it
 * there; that one is then consumed. Otherwise the result is pushed. */
uint16_t result(Translator *t, char type);
/* Sends home each slot but the top `kept`. */
void settle(Translator *t, uint32_t kept);
/* Sends home each slot that stands for the local, before that is overwritten. */
void release_local(Translator *t, uint16_t local);
void store_local(Translator *t, uint16_t local, uint32_t slots);
void shuffle(Translator *t, CfStackEffect effect);

/* translate_control.c */

void translate_branch(Translator *t);
/* An lcmp and the branch on it as one op; false when no branch follows. */
bool translate_long_branch(Translator *t);
void translate_switch(Translator *t);
void translate_return(Translator *t, CfOpcode opcode);
/* Leaves the block for the one at `bci`. False when control then still has to go there. */
bool translate_join(Translator *t, uint32_t bci);
void translate_call(Translator *t);
