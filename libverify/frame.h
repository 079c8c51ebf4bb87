/* Operations on the current frame. */
#pragma once
#include "verifier.h"

/* Sets up the frame in which the method starts, for its own code or for a rewriting of that. */
void vf_begin_code(VfVerifier *v, const CfCode *code);

/* Makes a stored frame the current one. */
void vf_load_frame(VfVerifier *v, const VfFrame *stored);

/* The locals as an array that outlasts changes to the frame. NULL after a fault. */
VfType *vf_save_locals(VfVerifier *v);

/* Replaces `old` wherever it is. */
void vf_replace_type(VfVerifier *v, VfType old, VfType replacement);

void vf_set_local(VfVerifier *v, uint32_t index, VfType type);

/* Takes one slot, of any type. */
VfType vf_pop_slot(VfVerifier *v);
VfType vf_pop_slowly(VfVerifier *v, VfType wanted);
/* Takes a reference, which may be uninitialised. */
VfType vf_pop_reference(VfVerifier *v);

/* Rejects the value that was just popped. */
void vf_reject_popped(VfVerifier *v, const char *message, VfType found, VfType wanted);
void vf_reject_overflow(VfVerifier *v);
/* Gives true if the fault is the first, and so is still to be explained. */
bool vf_reject_local(VfVerifier *v, uint32_t index, VfType found);

static inline VfType vf_local(const VfFrame *frame, uint32_t index)
{
    return index < frame->local_count ? frame->locals[index] : VF_TOP;
}

static inline void vf_push(VfVerifier *v, VfType type)
{
    VfFrame *frame = &v->frame;

    if (G_UNLIKELY(frame->depth + vf_is_wide(type) >= v->code->max_stack)) {
        vf_reject_overflow(v);
        return;
    }
    frame->stack[frame->depth++] = type;
    if (vf_is_wide(type))
        frame->stack[frame->depth++] = vf_high_half(type);
}

/* Takes a value that is assignable to `wanted`, and gives its type. */
static inline VfType vf_pop(VfVerifier *v, VfType wanted)
{
    VfFrame *frame = &v->frame;

    /* The top slot of a wide value is its high half, so that takes the slow way. */
    if (G_LIKELY(frame->depth && frame->stack[frame->depth - 1] == wanted)) {
        frame->depth--;
        return wanted;
    }
    return vf_pop_slowly(v, wanted);
}

static inline void vf_begin_instruction(VfVerifier *v, uint32_t bci)
{
    v->frame.bci = bci;
    v->bci = (int32_t)bci;
    v->depth_before = v->frame.depth;
}
