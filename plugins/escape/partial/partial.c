/* Partial escape analysis, and then connection graphs for the allocations that it leaves. */
#include "../graph/analysis.h"

/* A delayed allocation escapes as far as the worst of those that stand in for it. */
static void fold_into_origins(const IrEscapeJob *job)
{
    for (uint32_t i = 0; i < job->verdict_count; i++)
        if (job->verdicts[i].escape == IR_PARTIAL_ESCAPE && !job->verdicts[i].is_merged)
            job->verdicts[i].escape = IR_NO_ESCAPE;
    /* Each is listed after its origin. */
    for (uint32_t i = job->verdict_count; i--;) {
        const IrVerdict *late = &job->verdicts[i];
        IrVerdict *origin = late->from ? ir_verdict_of(job, late->from) : NULL;
        IrEscape escape = MAX(late->escape, IR_PARTIAL_ESCAPE);
        if (origin && escape < origin->escape) {
            origin->escape = escape;
            origin->why = late->why;
        }
        if (origin)
            origin->is_only_lent &= late->is_only_lent;
    }
}

static void analyze(IrEscapeJob *job)
{
    ir_virtualize(job);
    judge_allocations(job);
    fold_into_origins(job);
}

VM_PLUGIN_EXPORT const IrEscapePlugin ir_escape_plugin = {
    .info = {VM_ABI_VERSION, "partial", "allocates only on the paths where an object escapes",
             NULL},
    .analyze = analyze,
    .summarize = summarize_method,
    .draw = draw_connections,
};
