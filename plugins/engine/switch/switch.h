/* The engine that reads like the specification: an operand stack, and a case for each opcode.
 *
 * An instruction pushes nothing before its last chance to collect, so the operand stack is always
 * the bottom part of the shape that holds before the instruction. */
#pragma once
#include <jvmkit/engine.h>

/* The locals follow it on the interpreter stack, and the operand stack follows them. */
typedef struct Frame Frame;
struct Frame {
    Frame *caller; /* NULL for the first frame of an entry */
    VmMethod *method;
    void *hook_context; /* NULL unless the hooks follow this frame */
    VmValue *sp;        /* above the top operand */
    uint32_t bci, next; /* of the instruction that is running, and of the one to run after it */
    VmRef monitor;      /* held by a synchronized method */
    bool is_watched;    /* as the method was when it was called */
    VmValue locals[];
};

typedef struct {
    VmThread *thread;
    VmEntry *entry;
    Frame *frame;   /* NULL once the first frame has ended */
    VmValue result; /* of the first frame */
} Machine;

static inline VmValue *operands(const Frame *frame)
{
    return (VmValue *)frame->locals + frame->method->code->max_locals;
}

static inline void push(Frame *frame, VmValue value, uint32_t slots)
{
    if (slots)
        *frame->sp = value;
    frame->sp += slots;
}

static inline VmValue pop(Frame *frame, uint32_t slots)
{
    frame->sp -= slots;
    return *frame->sp;
}

extern VmHooks switch_hooks;

/* Each of these leaves an exception pending when it fails. */

/* instructions.c */
void switch_execute(Machine *machine, const CfInstruction *instruction);

/* frames.c */
void switch_invoke(Machine *machine, const CfInstruction *instruction);
void switch_return(Machine *machine, uint32_t slots);
