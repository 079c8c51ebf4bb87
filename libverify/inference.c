/* Verification by type inference (JVMS 4.10.2): sweeps over the code, each following the joins
 * whose frames have changed, until none does. */
#include "inference.h"

void vf_schedule(VfInference *inference, VfJoin *join)
{
    join->is_pending = true;
    inference->first_pending = MIN(inference->first_pending, join->frame.bci);
}

static void reach(VfInference *inference, VfJoin *join)
{
    VfVerifier *v = inference->v;
    size_t stack_size = v->frame.depth * sizeof(VfType);
    VfFrame frame = v->frame;

    frame.bci = join->frame.bci;
    frame.locals = vf_save_locals(v);
    frame.stack = vf_alloc(v, stack_size);
    if (v->fault)
        return;
    memcpy(frame.stack, v->frame.stack, stack_size);
    join->frame = frame;
    join->calls = inference->calls;
    join->is_reached = true;
    vf_schedule(inference, join);
}

static bool merge_stack(VfVerifier *v, VfFrame *known)
{
    bool has_changed = false;

    if (v->frame.depth != known->depth &&
        vf_reject(v, "Inconsistent stack height %u != %u", v->frame.depth, known->depth))
        vf_explain_frames(v, known);
    for (uint32_t i = 0; i < known->depth && vf_spend(v, 1); i++) {
        VfType merged = vf_merge_types(v, v->frame.stack[i], known->stack[i]);

        if (merged == known->stack[i])
            continue;
        if (merged == VF_TOP && vf_reject(v, "Mismatched stack types")) {
            vf_explain_frames(v, known);
            vf_explain_types(v, "stack", i, v->frame.stack[i], known->stack[i]);
        }
        known->stack[i] = merged;
        has_changed = true;
    }
    return has_changed;
}

static bool own_locals(VfVerifier *v, VfJoin *join)
{
    size_t size = join->frame.local_count * sizeof(VfType);
    VfType *copy = join->owns_locals ? NULL : vf_alloc(v, size);

    if (copy) {
        join->frame.locals = memcpy(copy, join->frame.locals, size);
        join->owns_locals = true;
    }
    return join->owns_locals;
}

static bool merge_locals(VfVerifier *v, VfJoin *join, VfRange range)
{
    VfFrame *known = &join->frame;
    bool has_changed = known->local_count > v->frame.local_count;

    known->local_count = MIN(known->local_count, v->frame.local_count);
    uint32_t end = MIN(range.end, known->local_count);
    if (range.first >= end || known->locals == v->saved_locals || !vf_spend(v, end - range.first))
        return has_changed;
    for (uint32_t i = range.first; i < end; i++) {
        VfType arriving = v->frame.locals[i], old = known->locals[i];
        VfType merged = arriving == old || old == VF_TOP ? old : vf_merge_types(v, arriving, old);

        if (merged != old && own_locals(v, join)) {
            known->locals[i] = merged;
            has_changed = true;
        }
    }
    return has_changed;
}

static void merge(VfInference *inference, VfJoin *join, VfRange locals, bool merges_stack)
{
    VfVerifier *v = inference->v;

    if (!join->is_reached) {
        reach(inference, join);
        return;
    }
    bool has_changed = merges_stack && merge_stack(v, &join->frame);
    has_changed |= merge_locals(v, join, locals);
    const VfCalls *calls = vf_merge_calls(v, inference->calls, join->calls);
    has_changed |= calls != join->calls;
    has_changed |= v->frame.this_is_uninitialized && !join->frame.this_is_uninitialized;
    join->calls = calls;
    join->frame.this_is_uninitialized |= v->frame.this_is_uninitialized;
    if (has_changed)
        vf_schedule(inference, join);
}

void vf_flow_to(VfInference *inference, uint32_t bci)
{
    if (bci == inference->v->code->length)
        vf_reject(inference->v, "Falling off the end of the code");
    if (vf_spend(inference->v, 4))
        merge(inference, inference->join_at[bci], VF_ALL_LOCALS, true);
}

static void enter_handler(void *context, uint32_t bci, VfRange locals, bool is_fresh)
{
    VfInference *inference = context;

    merge(inference, inference->join_at[bci], locals, is_fresh);
}

/* An earlier object from the same new must not pass for this one when that is initialised. */
static void forget_earlier_object(VfVerifier *v, uint32_t bci)
{
    for (uint32_t i = 0; i < v->frame.depth; i++)
        if (v->frame.stack[i] == (VF_UNINITIALIZED | bci))
            vf_reject(v, "Uninitialized object on stack at creating point");
    vf_replace_type(v, VF_UNINITIALIZED | bci, VF_TOP);
}

static void execute(VfVerifier *v, const CfInstruction *instruction)
{
    if (instruction->opcode == CF_OP_NEW)
        forget_earlier_object(v, instruction->bci);
    vf_execute(v, instruction);
}

static void execute_in_subroutine(VfInference *inference, const CfInstruction *instruction)
{
    VfVerifier *v = inference->v;
    CfOpcode opcode = instruction->opcode;
    bool replaces = opcode == CF_OP_NEW || vf_calls_constructor(v, instruction);
    const VfType *before = replaces ? vf_save_locals(v) : NULL;

    execute(v, instruction);
    for (uint32_t i = 0; before && i < v->frame.local_count; i++)
        if (v->frame.locals[i] != before[i])
            vf_use_local(inference, i);
    if (cf_op_info[opcode].operands != CF_OPERANDS_LOCAL && opcode != CF_OP_IINC)
        return;
    vf_use_local(inference, instruction->index);
    if (vf_is_wide(vf_local(&v->frame, instruction->index)))
        vf_use_local(inference, instruction->index + 1);
}

static void step(VfInference *inference, const CfInstruction *instruction)
{
    VfVerifier *v = inference->v;
    bool was_uninitialized = v->frame.this_is_uninitialized;

    if (v->handlers)
        vf_handlers_visit(v, instruction->bci);
    if (inference->calls)
        execute_in_subroutine(inference, instruction);
    else
        execute(v, instruction);
    if (v->handlers && vf_calls_constructor(v, instruction))
        vf_handlers_visit_after(v, instruction->bci, was_uninitialized);
}

/* Gives whether the next instruction follows with no join before it. */
static bool move_on(VfInference *inference, const CfInstruction *instruction)
{
    uint32_t next = instruction->bci + instruction->length;
    CfFlow flow = cf_op_info[instruction->opcode].flow;

    if (instruction->opcode == CF_OP_JSR) {
        vf_call_subroutine(inference, instruction);
        return false;
    }
    if (instruction->opcode == CF_OP_RET)
        vf_return_from_subroutine(inference, instruction);
    bool falls = cf_falls_through(instruction->opcode);
    bool joins = next == inference->v->code->length || inference->join_at[next];
    if (falls && joins)
        vf_flow_to(inference, next);
    for (uint32_t n = 0; flow != CF_FLOW_NEXT && n < cf_target_count(instruction); n++)
        vf_flow_to(inference, cf_target(instruction, n));
    return falls && !joins;
}

static void follow(VfInference *inference, VfJoin *join, bool traces)
{
    enum { STEPS_FOR_INSTRUCTION = 16 };
    VfVerifier *v = inference->v;
    CfInstruction instruction;
    uint32_t bci = join->frame.bci;

    join->is_pending = join->owns_locals = false;
    vf_load_frame(v, &join->frame);
    if (inference->calls != join->calls)
        v->changed = VF_ALL_LOCALS;
    inference->calls = join->calls;
    do {
        cf_decode(v->code, bci, &instruction);
        vf_begin_instruction(v, bci);
        if (traces)
            vf_trace(v);
        step(inference, &instruction);
        bci += instruction.length;
    } while (vf_spend(v, STEPS_FOR_INSTRUCTION) && move_on(inference, &instruction));
}

static void sweep(VfInference *inference)
{
    VfVerifier *v = inference->v;
    uint32_t bci = inference->first_pending, length = v->code->length;

    inference->first_pending = UINT32_MAX;
    for (vf_spend(v, length - bci); bci < length && !v->fault; bci++) {
        VfJoin *join = inference->join_at[bci];

        if (join && join->is_pending)
            follow(inference, join, false);
    }
}

static VfJoin *add_join(VfInference *inference, uint32_t bci)
{
    if (!inference->join_at[bci]) {
        inference->join_at[bci] = vf_alloc_bounded(inference->v, sizeof(VfJoin));
        inference->join_at[bci]->frame.bci = bci;
    }
    return inference->join_at[bci];
}

static void add_joins(VfInference *inference, const CfInstruction *instruction)
{
    VfVerifier *v = inference->v;

    for (uint32_t n = 0; n < cf_target_count(instruction); n++) {
        if (!vf_starts_instruction(v, cf_target(instruction, n))) {
            vf_reject(v, "Illegal target of jump or branch");
            return;
        }
        add_join(inference, cf_target(instruction, n));
    }
    if (instruction->opcode == CF_OP_RET)
        add_join(inference, instruction->bci);
    if (instruction->opcode == CF_OP_JSR) {
        VfJoin *jsr = add_join(inference, instruction->bci);
        VfJoin *entry = add_join(inference, instruction->target);

        jsr->next_caller = entry->first_caller;
        entry->first_caller = jsr;
        add_join(inference, instruction->bci + instruction->length);
        inference->has_subroutines = true;
    }
}

/* The static constraints hold for unreachable code too. */
static void survey(VfInference *inference)
{
    VfVerifier *v = inference->v;
    CfInstruction instruction;

    vf_find_instructions(v);
    inference->join_at = vf_alloc_bounded(v, (v->code->length + 1) * sizeof(VfJoin *));
    for (uint32_t bci = 0; !v->fault && cf_decode(v->code, bci, &instruction);
         bci += instruction.length) {
        v->bci = (int32_t)bci;
        vf_check_operands(v, &instruction);
        if (!v->fault && instruction.opcode == CF_OP_INVOKESPECIAL)
            vf_check_special_owner(v, &instruction);
        if (cf_op_info[instruction.opcode].flow != CF_FLOW_NEXT)
            add_joins(inference, &instruction);
    }
    v->bci = VF_NO_BCI;
    if (v->code->handler_count && !v->code->max_stack)
        vf_reject_overflow(v);
    vf_check_exception_table(v);
    for (uint32_t i = 0; i < v->code->handler_count; i++)
        add_join(inference, v->code->handlers[i].target);
}

/* Gives whether the code calls subroutines. */
static bool infer(VfVerifier *v, const CfCode *code, bool traces)
{
    VfInference inference = {.v = v};

    vf_begin_code(v, code);
    survey(&inference);
    if (v->fault)
        return false;
    v->handlers = vf_handlers_new(v, enter_handler, &inference);
    reach(&inference, add_join(&inference, 0));
    while (inference.first_pending != UINT32_MAX && !v->fault)
        sweep(&inference);
    for (uint32_t bci = 0; traces && bci < code->length && !v->fault; bci++)
        if (inference.join_at[bci] && inference.join_at[bci]->is_reached)
            follow(&inference, inference.join_at[bci], true);
    return inference.has_subroutines;
}

static void point_at_original(VfFault *fault, const CfCode *inlined)
{
    if (fault->bci != VF_NO_BCI)
        fault->bci = inlined->origins[fault->bci];
    if (fault->found)
        fault->found->bci = inlined->origins[fault->found->bci];
    if (fault->expected)
        fault->expected->bci = inlined->origins[fault->expected->bci];
}

/* A VM runs the code with its subroutines inlined, which pairs each ret with a jsr by simpler
 * means than the types do. So that code must be safe as well. Code that cannot be inlined never
 * runs. */
static void infer_inlined(VfVerifier *v)
{
    const CfCode *inlined = cf_inline_subroutines(v->scratch, v->file, v->method->code, NULL);

    if (!inlined)
        return;
    v->scratch_size += inlined->length;
    v->merges_loaded_only = true;
    infer(v, inlined, false);
    v->merges_loaded_only = false;
    if (v->fault && v->fault->verdict != VF_UNDECIDED) {
        vf_fault_free(g_steal_pointer(&v->fault));
        infer(v, inlined, false);
    }
    if (v->fault)
        point_at_original(v->fault, inlined);
}

void vf_infer_types(VfVerifier *v)
{
    if (infer(v, v->method->code, v->traces) && !v->fault)
        infer_inlined(v);
}
