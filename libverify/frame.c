/* The current frame. The halves of a long or double always lie side by side. */
#include "frame.h"

static void note_change(VfVerifier *v, uint32_t first, uint32_t end)
{
    v->saved_locals = NULL;
    vf_show_to_handlers(v, first, end);
}

void vf_begin_code(VfVerifier *v, const CfCode *code)
{
    const VfSignature *signature = vf_signature(&v->types, v->method->descriptor_index);
    VfFrame *frame = &v->frame;

    frame->local_count = frame->depth = frame->bci = 0;
    frame->this_is_uninitialized = false;
    if (!(v->method->access & CF_ACC_STATIC)) {
        frame->this_is_uninitialized =
            v->this_type != VF_OBJECT &&
            cf_text_is(cf_utf8(v->file, v->method->name_index), "<init>");
        frame->locals[frame->local_count++] =
            frame->this_is_uninitialized ? VF_UNINITIALIZED_THIS : v->this_type;
    }
    for (uint32_t i = 0; i < signature->count; i++) {
        VfType type = signature->parameters[i];

        frame->locals[frame->local_count++] = type;
        if (vf_is_wide(type))
            frame->locals[frame->local_count++] = vf_high_half(type);
    }
    v->code = code;
    v->result = signature->result;
    v->bci = VF_NO_BCI;
    v->depth_before = VF_NO_FRAME;
    note_change(v, 0, UINT32_MAX);
}

void vf_load_frame(VfVerifier *v, const VfFrame *stored)
{
    VfFrame *frame = &v->frame;

    if (stored->locals != v->saved_locals || stored->local_count != frame->local_count) {
        vf_spend(v, stored->local_count / 8);
        memcpy(frame->locals, stored->locals, stored->local_count * sizeof(VfType));
        v->changed = VF_ALL_LOCALS;
    }
    if (stored->this_is_uninitialized != frame->this_is_uninitialized)
        v->changed = VF_ALL_LOCALS;
    vf_spend(v, stored->depth);
    for (uint32_t i = 0; i < stored->depth; i++)
        frame->stack[i] = stored->stack[i];
    frame->local_count = stored->local_count;
    frame->depth = stored->depth;
    frame->this_is_uninitialized = stored->this_is_uninitialized;
    v->saved_locals = stored->locals;
}

VfType *vf_save_locals(VfVerifier *v)
{
    size_t size = v->frame.local_count * sizeof(VfType);

    if (!v->saved_locals && (v->saved_locals = vf_alloc(v, size)))
        memcpy(v->saved_locals, v->frame.locals, size);
    return v->saved_locals;
}

void vf_replace_type(VfVerifier *v, VfType old, VfType replacement)
{
    VfFrame *frame = &v->frame;

    vf_spend(v, frame->local_count + frame->depth);
    for (uint32_t i = 0; i < frame->local_count; i++) {
        if (frame->locals[i] == old) {
            frame->locals[i] = replacement;
            note_change(v, i, i + 1);
        }
    }
    for (uint32_t i = 0; i < frame->depth; i++)
        if (frame->stack[i] == old)
            frame->stack[i] = replacement;
}

void vf_set_local(VfVerifier *v, uint32_t index, VfType type)
{
    VfFrame *frame = &v->frame;
    VfType *locals = frame->locals;
    uint32_t first = index, end = index + 1 + vf_is_wide(type);

    if (vf_local(frame, index) == type)
        return;
    if (end > frame->local_count) {
        vf_spend(v, (end - frame->local_count) / 8);
        memset(locals + frame->local_count, VF_TOP, (end - frame->local_count) * sizeof *locals);
        frame->local_count = end;
    }
    if (vf_is_high_half(locals[first]))
        locals[--first] = VF_TOP;
    if (vf_is_wide(locals[end - 1]))
        locals[end++] = VF_TOP;
    locals[index] = type;
    if (vf_is_wide(type))
        locals[index + 1] = vf_high_half(type);
    note_change(v, first, end);
}

void vf_reject_overflow(VfVerifier *v)
{
    if (vf_reject(v, "%s", vf_wording(v, "Operand stack overflow", "Stack size too large")))
        vf_explain(v, "Exceeded max stack size.");
}

bool vf_reject_local(VfVerifier *v, uint32_t index, VfType found)
{
    if (!v->infers)
        return vf_reject(v, "Bad local variable type");
    if (vf_is_return_address(found))
        return vf_reject(v, "Cannot load return address from register %u", index);
    return index < v->frame.local_count
               ? vf_reject(v, "Register %u contains wrong type", index)
               : vf_reject(v, "Accessing value from uninitialized register %u", index);
}

static const char *wrong_operand(const VfVerifier *v, VfType wanted)
{
    static const char *const inferred[] = {
        [VF_INT] = "Expecting to find integer on stack",
        [VF_FLOAT] = "Expecting to find float on stack",
        [VF_DOUBLE] = "Expecting to find double on stack",
        [VF_LONG] = "Expecting to find long on stack",
        [VF_NULL] = "Expecting to find object/array on stack",
    };

    return vf_wording(v, "Bad type on operand stack", inferred[MIN(wanted, VF_NULL)]);
}

void vf_reject_popped(VfVerifier *v, const char *message, VfType found, VfType wanted)
{
    if (vf_reject(v, "%s", message))
        vf_explain_types(v, "stack", v->frame.depth, found, wanted);
}

VfType vf_pop_slot(VfVerifier *v)
{
    if (v->frame.depth)
        return v->frame.stack[--v->frame.depth];
    if (vf_reject(
            v, "%s",
            vf_wording(v, "Operand stack underflow", "Unable to pop operand off an empty stack")))
        vf_explain(v, "Attempt to pop empty stack.");
    return VF_TOP;
}

VfType vf_pop_slowly(VfVerifier *v, VfType wanted)
{
    VfType found = vf_pop_slot(v);

    if (vf_is_wide(wanted) && found == vf_high_half(wanted))
        return vf_pop_slot(v);
    if (!vf_is_assignable_slowly(v, found, wanted))
        vf_reject_popped(v, wrong_operand(v, wanted), found, wanted);
    return found;
}

VfType vf_pop_reference(VfVerifier *v)
{
    VfType found = vf_pop_slot(v);

    if (vf_is_reference(found))
        return found;
    if (vf_reject(v, "%s", wrong_operand(v, VF_OBJECT)))
        vf_explain_slot(v, "stack", v->frame.depth, found, "reference type");
    return VF_NULL;
}
