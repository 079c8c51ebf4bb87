/* What the parts of the verifier share.
 *
 * Only the first fault in a method counts. After it every operation is still safe but loads no
 * class, so a rule need not test for failure after each step. */
#pragma once
#include "types.h"
#include <jvmkit/bytecode.h>

enum { VF_STACK_MAP_VERSION = 50, VF_NO_BCI = -1 };
#define VF_NO_FRAME UINT32_MAX

typedef struct {
    VfType *locals, *stack;
    uint32_t local_count; /* the locals from here on are VF_TOP, and are not stored */
    uint32_t depth;
    uint32_t bci;
    bool this_is_uninitialized;
} VfFrame;

/* Locals from `first` up to, but not including, `end`. */
typedef struct {
    uint32_t first, end;
} VfRange;

#define VF_ALL_LOCALS ((VfRange){0, UINT32_MAX})
#define VF_NO_LOCALS ((VfRange){UINT32_MAX, 0})

/* What is known of a bytecode index. */
enum { VF_STARTS_INSTRUCTION = 1, VF_STARTS_NEW = 2 };

typedef struct VfHandlers VfHandlers;

typedef struct {
    /* The class. */
    const VfHost *host;
    const VfOptions *options;
    const VfClass *cls;
    const CfClass *file;
    VfTypes types;
    VfType this_type, super_type;
    uint8_t *protection; /* for each member in the pool, a cache for vf_is_protected */
    bool infers;         /* by JVMS 4.10.2, not 4.10.1 */
    bool traces;
    bool has_unreadable_map; /* a fault that rules out the fallback to inference */
    bool merges_loaded_only; /* other classes merge to Object */

    /* The method. */
    const CfMember *method;
    const CfCode *code;
    VfType result;
    CfArena *scratch;
    size_t scratch_size, memory_left;
    int64_t steps_left;
    uint8_t *marks;
    VfHandlers *handlers; /* NULL when it has none */
    VfFault *fault;

    /* The instruction. */
    VfFrame frame;
    int32_t bci;
    uint32_t depth_before; /* VF_NO_FRAME while no types are being followed */
    VfType *saved_locals;  /* a stored array that starts with the frame's locals; or NULL */
    VfRange changed;       /* since the handlers last saw the frame */
} VfVerifier;

/* faults.c */

/* Each of these three gives true if its fault is the method's first. */
G_GNUC_PRINTF(3, 4) bool vf_fail(VfVerifier *v, VfVerdict verdict, const char *format, ...);
#define vf_reject(v, ...) vf_fail(v, VF_REJECTED, __VA_ARGS__)
#define vf_malformed(v, ...) vf_fail(v, VF_MALFORMED, __VA_ARGS__)

/* Tools know a rule by HotSpot's name for it, which depends on the kind of verification. */
static inline const char *vf_wording(const VfVerifier *v, const char *checked, const char *inferred)
{
    return v->infers ? inferred : checked;
}

/* These add to a fault that has just been made. `place` is "stack" or "locals". */
G_GNUC_PRINTF(2, 3) void vf_explain(VfVerifier *v, const char *format, ...);
void vf_explain_slot(VfVerifier *v, const char *place, uint32_t slot, VfType found,
                     const char *wanted);
void vf_explain_types(VfVerifier *v, const char *place, uint32_t slot, VfType found, VfType wanted);
/* The frame as it is now does not go with `expected`. */
void vf_explain_frames(VfVerifier *v, const VfFrame *expected);

void vf_fault_free(VfFault *fault);
void vf_trace(VfVerifier *v);

/* verify.c */

/* Zeroed memory for this method. NULL, with a fault, past VF_MAX_MEMORY. */
void *vf_alloc(VfVerifier *v, size_t size);
/* The same for what the size of the code bounds; never NULL. */
void *vf_alloc_bounded(VfVerifier *v, size_t size);

/* Counts work. False once there is a fault. */
static inline bool vf_spend(VfVerifier *v, uint32_t steps)
{
    if (G_UNLIKELY((v->steps_left -= steps) < 0))
        vf_reject(v, "Method is too complex to verify in %d steps", VF_MAX_STEPS);
    return !v->fault;
}

/* hierarchy.c */

bool vf_is_assignable_slowly(VfVerifier *v, VfType from, VfType to);

static inline bool vf_is_assignable(VfVerifier *v, VfType from, VfType to)
{
    return from == to || to == VF_TOP || vf_is_assignable_slowly(v, from, to);
}

/* The type that holds where two paths meet; VF_TOP if there is none. */
VfType vf_merge_types(VfVerifier *v, VfType arriving, VfType known);

/* Whether the member in pool entry `index` is protected, and is inherited from another package. */
bool vf_is_protected(VfVerifier *v, uint16_t index);
/* Whether such a member may be used on a `receiver` (JVMS 4.10.1.8). */
bool vf_may_use_protected(VfVerifier *v, VfType receiver);
bool vf_declares_field(VfVerifier *v, uint16_t index);
/* Whether `type` names a superclass of the class being verified. */
bool vf_names_superclass(VfVerifier *v, VfType type);

/* structure.c */

/* Fills `marks`. */
void vf_find_instructions(VfVerifier *v);
void vf_check_operands(VfVerifier *v, const CfInstruction *instruction);
void vf_check_exception_table(VfVerifier *v);
void vf_check_variable_tables(VfVerifier *v);

static inline bool vf_starts_instruction(const VfVerifier *v, uint32_t bci)
{
    return bci < v->code->length && v->marks[bci];
}

/* instructions.c */

/* Applies the instruction to the frame. Where control goes next is the caller's concern. */
void vf_execute(VfVerifier *v, const CfInstruction *instruction);

/* members.c */

void vf_access_field(VfVerifier *v, const CfInstruction *instruction);
void vf_invoke(VfVerifier *v, const CfInstruction *instruction);
/* JVMS 4.9.2: invokespecial reaches only this class's own and inherited methods. */
void vf_check_special_owner(VfVerifier *v, const CfInstruction *call);
bool vf_calls_constructor(const VfVerifier *v, const CfInstruction *instruction);

/* handlers.c */

/* The frame, whose stack is the exception, may pass to the handler at `target`. Only the range of
 * `locals` is news to it, and the stack only if it `is_fresh`. */
typedef void VfHandlerEntry(void *context, uint32_t target, VfRange locals, bool is_fresh);

VfHandlers *vf_handlers_new(VfVerifier *v, VfHandlerEntry *enter, void *context);
/* Shows the frame to the handlers that cover `bci`. It is fastest when `bci` keeps rising. */
void vf_handlers_visit(VfVerifier *v, uint32_t bci);

/* The same once the instruction has acted. A constructor may throw at any point, so a handler
 * cannot count on `this` having been initialised. */
void vf_handlers_visit_after(VfVerifier *v, uint32_t bci, bool this_was_uninitialized);

static inline void vf_show_to_handlers(VfVerifier *v, uint32_t first, uint32_t end)
{
    v->changed = (VfRange){MIN(v->changed.first, first), MAX(v->changed.end, end)};
}

/* stack_map.c */

/* For each bytecode index, its frame or NULL; NULL without a table. It starts from the frame. */
const VfFrame **vf_read_stack_map(VfVerifier *v);

/* checking.c and inference.c */

void vf_check_types(VfVerifier *v);
void vf_infer_types(VfVerifier *v);
