/* Verification by type checking (JVMS 4.10.1): one pass, which takes the frames at the targets of
 * branches from the stack map. */
#include "frame.h"

typedef struct {
    VfVerifier *v;
    const VfFrame **frame_at;
} Checker;

/* How control reaches a frame of the stack map. */
typedef enum { BY_FALLING, BY_BRANCH, BY_EXCEPTION } Arrival;

static const VfFrame *frame_at(const Checker *checker, uint32_t bci)
{
    return checker->frame_at && bci < checker->v->code->length ? checker->frame_at[bci] : NULL;
}

static bool reject_mismatch(VfVerifier *v, const VfFrame *target, Arrival arrival)
{
    bool is_first =
        arrival == BY_FALLING ? vf_reject(v, "Instruction type does not match stack map")
        : arrival == BY_BRANCH
            ? vf_reject(v, "Inconsistent stackmap frames at branch target %u", target->bci)
            : vf_reject(v, "Stack map does not match the one at exception handler %u", target->bci);

    if (is_first)
        vf_explain_frames(v, target);
    return is_first;
}

static void match_locals(VfVerifier *v, const VfFrame *target, VfRange range, Arrival arrival)
{
    uint32_t end = MIN(range.end, target->local_count);

    if (range.first >= end || (target->locals == v->saved_locals && end <= v->frame.local_count))
        return;
    vf_spend(v, end - range.first);
    for (uint32_t i = range.first; i < end; i++) {
        VfType found = vf_local(&v->frame, i);

        if (!vf_is_assignable(v, found, target->locals[i])) {
            if (reject_mismatch(v, target, arrival))
                vf_explain_types(v, "locals", i, found, target->locals[i]);
            return;
        }
    }
}

static void match_stack(VfVerifier *v, const VfFrame *target, Arrival arrival)
{
    vf_spend(v, target->depth);
    for (uint32_t i = 0; i < target->depth; i++)
        if (!vf_is_assignable(v, v->frame.stack[i], target->stack[i]) &&
            reject_mismatch(v, target, arrival))
            vf_explain_types(v, "stack", i, v->frame.stack[i], target->stack[i]);
}

static void match_flags(VfVerifier *v, const VfFrame *target, Arrival arrival)
{
    if (v->frame.this_is_uninitialized && !target->this_is_uninitialized &&
        reject_mismatch(v, target, arrival))
        vf_explain(v, "Current frame's flags are not assignable to stack map frame's.");
}

static void match_frame(VfVerifier *v, const VfFrame *target, VfRange locals, Arrival arrival)
{
    if (v->frame.depth != target->depth) {
        if (reject_mismatch(v, target, arrival))
            vf_explain(v, "Current frame's stack size doesn't match stackmap.");
        return;
    }
    match_locals(v, target, locals, arrival);
    match_stack(v, target, arrival);
    match_flags(v, target, arrival);
}

static const VfFrame *require_frame(const Checker *checker, uint32_t bci)
{
    const VfFrame *target = frame_at(checker, bci);

    if (!target && vf_reject(checker->v, "Expecting a stackmap frame at branch target %d", bci))
        vf_explain(checker->v, "The stack map has no frame there.");
    return target;
}

static void enter_handler(void *context, uint32_t bci, VfRange locals, bool is_fresh)
{
    const Checker *checker = context;
    VfVerifier *v = checker->v;

    if (!v->code->max_stack)
        vf_reject_overflow(v);
    const VfFrame *target = require_frame(checker, bci);
    if (v->fault)
        return;
    if (!is_fresh) {
        match_locals(v, target, locals, BY_EXCEPTION);
        match_flags(v, target, BY_EXCEPTION);
    } else {
        match_frame(v, target, locals, BY_EXCEPTION);
    }
}

static void branch(const Checker *checker, uint32_t bci)
{
    const VfFrame *target = require_frame(checker, bci);

    if (!checker->v->fault)
        match_frame(checker->v, target, VF_ALL_LOCALS, BY_BRANCH);
}

static void execute(const Checker *checker, const CfInstruction *instruction)
{
    VfVerifier *v = checker->v;
    CfFlow flow = cf_op_info[instruction->opcode].flow;

    vf_execute(v, instruction);
    if (flow == CF_FLOW_NEXT || flow == CF_FLOW_END)
        return;
    branch(checker, instruction->target);
    for (uint32_t n = 0; n < instruction->case_count; n++)
        branch(checker, cf_target(instruction, n));
}

/* A store cannot throw once it has changed its local; a constructor may throw at any point. */
static void execute_covered(const Checker *checker, const CfInstruction *instruction)
{
    VfVerifier *v = checker->v;
    bool stores = instruction->opcode >= CF_OP_ISTORE && instruction->opcode <= CF_OP_ASTORE;
    bool was_uninitialized = v->frame.this_is_uninitialized;

    if (stores || vf_calls_constructor(v, instruction))
        vf_handlers_visit(v, instruction->bci);
    execute(checker, instruction);
    if (!stores)
        vf_handlers_visit_after(v, instruction->bci, was_uninitialized);
}

static void arrive(const Checker *checker, uint32_t bci, bool falls_in)
{
    VfVerifier *v = checker->v;
    const VfFrame *mapped = frame_at(checker, bci);

    vf_begin_instruction(v, bci);
    if (mapped) {
        if (falls_in)
            match_frame(v, mapped, VF_ALL_LOCALS, BY_FALLING);
        vf_load_frame(v, mapped);
        vf_begin_instruction(v, bci);
    } else if (!falls_in && vf_reject(v, "Expecting a stack map frame")) {
        vf_explain(v, "The instruction before does not lead here.");
    }
}

static void check_code(const Checker *checker)
{
    VfVerifier *v = checker->v;
    CfInstruction instruction;
    bool falls_in = true;

    for (uint32_t bci = 0; !v->fault && cf_decode(v->code, bci, &instruction);
         bci += instruction.length) {
        arrive(checker, bci, falls_in);
        if (G_UNLIKELY(v->traces) && !v->fault)
            vf_trace(v);
        if (instruction.opcode == CF_OP_JSR || instruction.opcode == CF_OP_RET) {
            if (vf_reject(v, "Bad instruction"))
                vf_explain(v, "Code with a stack map cannot have subroutines.");
        }
        vf_check_operands(v, &instruction);
        if (v->fault)
            return;
        if (v->handlers)
            execute_covered(checker, &instruction);
        else
            execute(checker, &instruction);
        falls_in = cf_falls_through(instruction.opcode);
    }
    if (falls_in)
        vf_reject(v, "Control flow falls through code end");
}

void vf_check_types(VfVerifier *v)
{
    Checker checker = {v, NULL};

    vf_begin_code(v, v->method->code);
    vf_find_instructions(v);
    vf_check_exception_table(v);
    vf_check_variable_tables(v);
    if (v->fault)
        return;
    checker.frame_at = vf_read_stack_map(v);
    v->handlers = vf_handlers_new(v, enter_handler, &checker);
    check_code(&checker);
}
