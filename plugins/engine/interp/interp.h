/* The register interpreter, which the engines `threaded` and `jit` share. */
#pragma once
#include "ops.h"

/* Where to go on. */
typedef struct {
    Op *op;
    VmValue *fp;
} Resume;

/* How the interpreter hands hot code to a compiler. With these set, it starts each method with a
 * COUNT_CALL op and each loop with a COUNT_TURN op, which count `k` down and call here when it runs
 * out. The state has not been saved. Each says where to go on. */
typedef struct {
    int32_t first_call_count, first_turn_count;
    Resume (*count_ended)(Op *op, VmValue *fp, VmThread *thread);
    Resume (*loop_ended)(Op *op, VmValue *fp, VmThread *thread);
} Tiers;

/* NULL when the interpreter runs alone. It is set before any code runs. */
extern const Tiers *interp_tiers;

/* handlers.c */

extern const Handler interp_handlers[OP_COUNT];
/* The superinstruction that runs two ops in a row; NULL when there is none. */
Handler interp_pair(OpKind first, OpKind second, Via via);

/* install.c */

/* For the op at `index`, which follows another. */
Via interp_via(const Code *code, uint32_t index);

/* translate.c */

/* Both collect only when they fail. The second makes the code the method's own. */
Code *interp_new_code(VmThread *thread, VmMethod *method);
Op *interp_translate(VmThread *thread, VmMethod *method);

/* The method, which has been translated before, in a form where every instruction can be entered
 * with its operands at home. It reports no calls. Never collects. */
const Code *interp_unfused_code(VmThread *thread, VmMethod *method);

VM_INLINE Op *interp_entry(VmThread *thread, VmMethod *method)
{
    Op *entry = atomic_load_explicit(&method->entry, memory_order_acquire);

    return VM_LIKELY(entry) ? entry : interp_translate(thread, method);
}

/* install.c */

/* Held while published code is changed, and never across a safepoint. */
extern GMutex interp_code_lock;
/* Gives an op, whose operands are in place, its kind, and fuses it with its neighbours. */
void interp_install(Code *code, Op *op, OpKind kind);
/* Sets the handlers of new code from the kinds in its OpInfo. */
void interp_install_all(Code *code);

/* pair_counts.c */

extern char *interp_pairs_file;
/* Stands in for every handler while pairs are counted. */
VmValue interp_counting_handler(Op *op, VmValue *fp, VmThread *thread);
OpKind interp_count(const Op *op, const VmValue *fp);

/* quicken.c */

CfInstruction interp_instruction(const Op *op, const VmValue *fp);
/* Resolves an op and writes its operands. Returns the kind to run it as, or OP_UNWIND. */
OpKind interp_link(Op *op, VmValue *fp, VmThread *thread);

/* quicken_calls.c */

/* Makes any call, however slowly, and improves its op where it can. */
Resume interp_call(Op *op, VmValue *fp, VmThread *thread);

/* VmEnginePlugin.forget_classes */
void interp_forget_classes(void);

/* VmEnginePlugin.watch_changed */
void interp_watch_changed(VmThread *thread, VmMethod *method);

/* frames.c */

/* These three are members of VmEnginePlugin. */
VmValue interp_enter(VmThread *thread, VmEntry *entry, VmMethod *method, const VmValue *args);
bool interp_next_frame(const VmEntry *entry, VmFrame *frame);
void interp_visit_frame(const VmFrame *frame, VmVisitor *visitor);

/* The header of the oldest frame of an entry. */
Header interp_first_header(VmValue *fp, const Op *entry);

/* Saves the state as if the frame `fp` had ended. */
void interp_leave_frame(VmValue *fp, VmThread *thread);

/* Ends the frame `fp`, with the pending exception or else with `result`. */
Resume interp_return(VmValue *fp, VmThread *thread, VmValue result);

/* vm_watched_call_end, for the frame `fp`. */
VmValue interp_end_watched(VmValue *fp, VmThread *thread, VmValue result);

/* Finds the handler of the pending exception, from the state that was saved. */
Resume interp_unwind(VmThread *thread);
