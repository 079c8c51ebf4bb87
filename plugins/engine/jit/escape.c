/* The compiler as the host of an escape analysis. */
#include "jit.h"

/* So that summaries cost no more than a compilation or two. */
enum { DEEPEST_SUMMARY = 5, LONGEST_SUMMARIZED = 2000, SUMMARY_BUDGET = 8000 };

/* Stands for a summary that says nothing. */
static const char no_summary;

typedef struct Asker {
    Compilation *compilation;
    const LkMethod *method;
    const struct Asker *outer;
    uint32_t depth;
    int64_t *budget; /* of bytecode */
} Asker;

static const void *summary(IrEscapeJob *job, const LkMethod *method);

/* Code that relied on the hierarchy through a summary could not be deoptimised in its callees. */
static const LkMethod *const *targets(G_GNUC_UNUSED IrEscapeJob *job,
                                      G_GNUC_UNUSED const IrNode *call)
{
    return NULL;
}

static IrEscapeJob job_for(IrGraph *graph, const IrEscapePlugin *plugin, Asker *asker)
{
    return (IrEscapeJob){.graph = graph,
                         .plugin = plugin,
                         .explains = vm_is_reported("escape"),
                         .summary = summary,
                         .targets = targets,
                         .host_data = asker};
}

static void *make_summary(const IrEscapeJob *job, Record *record)
{
    const Asker *outer = job->host_data;
    g_auto(Compilation) c =
        compilation_new(outer->compilation->thread, (Task){record, IR_USUAL_ENTRY, FOR_SUMMARY});
    Asker asker = {&c, &record->method->lk, outer, outer->depth + 1, outer->budget};
    const char *refusal = NULL;
    IrGraph *graph = ir_build(c.arena, &c.host, asker.method, IR_USUAL_ENTRY, &refusal);

    if (!graph)
        return NULL;
    IrEscapeJob inner = job_for(graph, job->plugin, &asker);
    ir_escape_begin(&inner);
    return job->plugin->summarize(&inner);
}

static bool is_being_summarized(const Asker *asker, const LkMethod *method)
{
    return asker->outer && (asker->method == method || is_being_summarized(asker->outer, method));
}

static const void *summary(IrEscapeJob *job, const LkMethod *method)
{
    const Asker *asker = job->host_data;
    IrHost *host = &asker->compilation->host;
    const CfCode *code = job->plugin->summarize ? host->code(host, method) : NULL;
    Record *record =
        code && code->length <= LONGEST_SUMMARIZED ? record_of(vm_method(method)) : NULL;

    if (record && !record->summary && asker->depth < DEEPEST_SUMMARY &&
        !is_being_summarized(asker, method) && (*asker->budget -= code->length) >= 0) {
        void *made = make_summary(job, record), *none = NULL;
        if (!atomic_compare_exchange_strong(&record->summary, &none,
                                            made ? made : (void *)&no_summary))
            g_free(made);
    }
    return record && record->summary != &no_summary ? record->summary : NULL;
}

void forget_summary(Record *record)
{
    if (record->summary != &no_summary)
        g_free(record->summary);
}

static const char *outcome_of(const IrEscapeJob *job, const IrVerdict *verdict)
{
    if (verdict->allocation->block)
        return verdict->allocation->flags & IR_ON_STACK ? "stack" : "heap";
    for (uint32_t i = 0; i < job->verdict_count; i++)
        if (job->verdicts[i].from == verdict->allocation && job->verdicts[i].allocation->block)
            return "delayed";
    return verdict->is_merged ? "delayed" : "removed";
}

static void count_sites(const IrEscapeJob *job)
{
    for (const IrVerdict *verdict = job->verdicts; verdict < job->verdicts + job->verdict_count;
         verdict++) {
        if (verdict->from)
            continue;
        const char *outcome = outcome_of(job, verdict);
        totals.sites++;
        totals.sites_removed += g_str_equal(outcome, "removed");
        totals.sites_delayed += g_str_equal(outcome, "delayed");
        totals.sites_on_stack += g_str_equal(outcome, "stack");
        if (job->explains)
            report_verdict(job->graph, verdict, outcome);
    }
}

void remove_allocations(IrGraph *graph)
{
    int64_t budget = SUMMARY_BUDGET;
    Asker asker = {(Compilation *)graph->host, graph->method, NULL, 0, &budget};
    IrEscapeJob job = job_for(graph, vm_escape_plugin(), &asker);

    if (!job.plugin)
        return;
    ir_remove_allocations(&job);
    count_sites(&job);
}
