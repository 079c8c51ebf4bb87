/* The shape of the operand stack before each instruction. It needs no verifier, and refuses code
 * whose stack would leave the frame. */
#include "runtime/code_flow.h"
#include "runtime/arenas.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"

enum { LAST_VERSION_WITH_SUBROUTINES = 50 };

typedef struct {
    CfArena *arena;
    const CfClass *file;
    const CfCode *code;
    VmCodeFlow flow;
    VmStackShape *empty;
    uint32_t *work, work_count; /* the bcis from which to go on */
    bool *is_queued;
    const char *fault;
} Analysis;

static VmStackShape *pushed(Analysis *analysis, VmStackShape *shape, bool is_reference)
{
    if (!shape->above[is_reference]) {
        VmStackShape *top = cf_arena_array(analysis->arena, VmStackShape, 1);
        *top =
            (VmStackShape){.below = shape, .depth = shape->depth + 1, .is_reference = is_reference};
        shape->above[is_reference] = top;
    }
    return shape->above[is_reference];
}

/* Where paths disagree, a slot is unusable, and so no reference. */
static VmStackShape *meet(Analysis *analysis, VmStackShape *a, VmStackShape *b)
{
    g_autofree bool *kinds = g_new(bool, a->depth + 1);
    uint32_t count = 0;

    for (; a != b; a = a->below, b = b->below)
        kinds[count++] = a->is_reference && b->is_reference;
    while (count)
        a = pushed(analysis, a, kinds[--count]);
    return a;
}

/* Whether the shape at `bci` has changed, so that the code from there must be followed. */
static bool merge(Analysis *analysis, uint32_t bci, VmStackShape *shape)
{
    if (bci >= analysis->code->length) {
        analysis->fault = "Control flow falls through code end";
        return false;
    }
    VmStackShape *known = analysis->flow.shapes[bci];
    if (known == shape)
        return false;
    if (shape->depth > analysis->code->max_stack)
        analysis->fault = "Operand stack overflow";
    else if (known && known->depth != shape->depth)
        analysis->fault = "Inconsistent stack height";
    else
        analysis->flow.shapes[bci] = known ? meet(analysis, known, shape) : shape;
    return analysis->flow.shapes[bci] != known;
}

static void branch(Analysis *analysis, uint32_t bci, VmStackShape *shape)
{
    analysis->flow.is_target[bci] = true;
    if (merge(analysis, bci, shape) && !analysis->is_queued[bci]) {
        analysis->is_queued[bci] = true;
        analysis->work[analysis->work_count++] = bci;
    }
}

static VmStackShape *apply(Analysis *analysis, const CfInstruction *instruction,
                           VmStackShape *shape)
{
    CfStackEffect effect = cf_stack_effect(analysis->file, instruction);
    bool popped[4] = {0};

    if (effect.pops > shape->depth) {
        analysis->fault = "Operand stack underflow";
        return shape;
    }
    for (uint32_t i = effect.pops; i--; shape = shape->below)
        popped[i % G_N_ELEMENTS(popped)] = shape->is_reference;
    for (uint32_t i = 0; i < effect.pushes; i++)
        shape = pushed(analysis, shape,
                       effect.shuffle ? popped[effect.shuffle[i] - '0'] : effect.type == 'L');
    return shape;
}

static void follow(Analysis *analysis, uint32_t bci)
{
    CfInstruction instruction;
    VmStackShape *shape;

    do {
        cf_decode(analysis->code, bci, &instruction);
        shape = apply(analysis, &instruction, analysis->flow.shapes[bci]);
        if (cf_op_info[instruction.opcode].flow != CF_FLOW_NEXT)
            for (uint32_t i = cf_target_count(&instruction); i--;)
                branch(analysis, cf_target(&instruction, i), shape);
        bci += instruction.length;
    } while (!analysis->fault && cf_falls_through(instruction.opcode) &&
             merge(analysis, bci, shape));
}

const char *vm_analyze_code(CfArena *arena, const VmMethod *method, const CfCode *code,
                            VmCodeFlow *flow)
{
    Analysis analysis = {
        .arena = arena,
        .file = method->lk.owner->file,
        .code = code,
        .flow = {cf_arena_array(arena, VmStackShape *, code->length),
                 cf_arena_array(arena, bool, code->length)},
        .empty = cf_arena_array(arena, VmStackShape, 1),
        .work = cf_arena_array(arena, uint32_t, code->length),
        .is_queued = cf_arena_array(arena, bool, code->length),
    };

    for (uint32_t i = 0; i < code->handler_count; i++)
        branch(&analysis, code->handlers[i].target, pushed(&analysis, analysis.empty, true));
    if (merge(&analysis, 0, analysis.empty))
        follow(&analysis, 0);
    while (analysis.work_count && !analysis.fault) {
        uint32_t bci = analysis.work[--analysis.work_count];
        analysis.is_queued[bci] = false;
        follow(&analysis, bci);
    }
    *flow = analysis.flow;
    return analysis.fault;
}

static const CfCode *checked_code(const VmMethod *method, GError **error)
{
    const VmClass *owner = vm_method_owner(method);
    const CfClass *file = owner->lk.file;
    const CfCode *code = method->lk.file->code;
    bool is_verified = owner->state != VM_CLASS_LOADED && vm_needs_verifying(owner);

    if (!owner->is_trusted && !is_verified && !cf_code_check(file, code, error))
        return NULL;
    if (file->major_version > LAST_VERSION_WITH_SUBROUTINES)
        return code;
    g_autoptr(CfArena) arena = vm_arena_view(owner->arena);
    return cf_inline_subroutines(arena, file, code, error);
}

bool vm_method_prepare(VmThread *thread, VmMethod *method, CfArena *scratch, VmCodeFlow *flow)
{
    g_autoptr(GError) error = NULL;
    const CfCode *code = method->code ? method->code : checked_code(method, &error);
    const char *fault = error ? error->message : vm_analyze_code(scratch, method, code, flow);

    if (fault) {
        g_autofree char *name = vm_method_name(method);
        vm_throw(thread, VM_VERIFY_ERROR, "%s in '%s'", fault, name);
        return false;
    }
    method->code = code;
    return true;
}
