/* What the two halves of type inference share. */
#pragma once
#include "frame.h"

/* The subroutines that control is inside, outermost first. Immutable; NULL for none. */
typedef struct VfCalls VfCalls;

/* An instruction that keeps a frame: where paths meet, and each jsr and ret. */
typedef struct VfJoin {
    VfFrame frame;
    const VfCalls *calls;
    bool is_reached, is_pending;
    bool owns_locals;                          /* nothing else points to them, so they may change */
    struct VfJoin *first_caller, *next_caller; /* a list, from a subroutine through its jsrs */
    struct VfJoin *ret;                        /* of a jsr: the one that returns to it */
} VfJoin;

typedef struct {
    VfVerifier *v;
    VfJoin **join_at;
    uint32_t first_pending; /* no join before this index is pending */
    const VfCalls *calls;   /* of the current frame */
    bool has_subroutines;
} VfInference;

/* inference.c */

/* Passes the current frame to the join at `bci`. */
void vf_flow_to(VfInference *inference, uint32_t bci);
void vf_schedule(VfInference *inference, VfJoin *join);

/* subroutines.c */

/* Notes that the active subroutines read or write a local. */
void vf_use_local(VfInference *inference, uint32_t index);
/* What holds on both paths. It is `known` itself when that is so. */
const VfCalls *vf_merge_calls(VfVerifier *v, const VfCalls *arriving, const VfCalls *known);
void vf_call_subroutine(VfInference *inference, const CfInstruction *jsr);
void vf_return_from_subroutine(VfInference *inference, const CfInstruction *ret);
