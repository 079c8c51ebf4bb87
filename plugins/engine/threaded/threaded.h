/* What the parts of the engine offer each other. */
#pragma once
#include "ops.h"

/* Where to go on. */
typedef struct {
    Op *op;
    VmValue *fp;
} Resume;

/* handlers.c */

extern const Handler threaded_handlers[OP_COUNT];
/* The superinstruction that runs two ops in a row; NULL when there is none. */
Handler threaded_pair(OpKind first, OpKind second);

/* translate.c */

/* Both collect only when they fail. The second makes the code the method's own. */
Code *threaded_new_code(VmThread *thread, VmMethod *method);
Op *threaded_translate(VmThread *thread, VmMethod *method);

VM_INLINE Op *threaded_entry(VmThread *thread, VmMethod *method)
{
    Op *entry = atomic_load_explicit(&method->entry, memory_order_acquire);

    return VM_LIKELY(entry) ? entry : threaded_translate(thread, method);
}

/* install.c */

/* Held while published code is changed, and never across a safepoint. */
extern GMutex threaded_code_lock;
/* Gives an op, whose operands are in place, its kind, and fuses it with its neighbours. */
void threaded_install(Code *code, Op *op, OpKind kind);
/* Sets the handlers of new code from the kinds in its OpInfo. */
void threaded_install_all(Code *code);

/* pair_counts.c */

extern char *threaded_pairs_file;
/* Stands in for every handler while pairs are counted. */
VmValue threaded_counting_handler(Op *op, VmValue *fp, VmThread *thread);
OpKind threaded_count(const Op *op, const VmValue *fp);

/* quicken.c */

CfInstruction threaded_instruction(const Op *op, const VmValue *fp);
/* Resolves an op and writes its operands. Returns the kind to run it as, or OP_UNWIND. */
OpKind threaded_link(Op *op, VmValue *fp, VmThread *thread);

/* quicken_calls.c */

/* Makes any call, however slowly, and improves its op where it can. */
Resume threaded_call(Op *op, VmValue *fp, VmThread *thread);

/* VmEnginePlugin.forget_classes */
void threaded_forget_classes(void);

/* VmEnginePlugin.watch_changed */
void threaded_watch_changed(VmThread *thread, VmMethod *method);

/* frames.c */

/* vm_watched_call_end, for the frame `fp`. */
VmValue threaded_end_watched(VmValue *fp, VmThread *thread, VmValue result);

/* Finds the handler of the pending exception, from the state that was saved. */
Resume threaded_unwind(VmThread *thread);
