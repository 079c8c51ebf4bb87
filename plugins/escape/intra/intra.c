/* The simplest useful analysis, to copy from. An object stays if the graph only reads it, writes
 * into it, tests it and locks it. Any other use lets it escape, so no alias has to be followed. */
#include <jvmkit/escape.h>

typedef struct {
    IrEscapeJob *job;
    IrVerdict **verdicts; /* by the id of the allocation */
    const IrNode *user;
} Walk;

static bool is_harmless(const IrNode *user, uint32_t input)
{
    switch (user->op) {
    case IR_GET_FIELD:
    case IR_PUT_FIELD:
    case IR_GET_ELEMENT:
    case IR_PUT_ELEMENT:
    case IR_LENGTH:
    case IR_CLASS_OF:
        return input == 0;
    case IR_LOCK:
    case IR_UNLOCK:
        return user->inputs[0]->op != IR_BOX; /* which may come from the library's cache */
    default:
        return ir_has(user, IR_TESTS) && input < 2;
    }
}

static const char *text_of(const IrNode *user)
{
    switch (user->op) {
    case IR_PUT_FIELD:
        return "stored in a field";
    case IR_PUT_ELEMENT:
        return "stored in an array";
    case IR_CALL:
        return "passed to a method";
    case IR_RETURN:
        return "returned";
    case IR_UNWIND:
        return "thrown";
    case IR_PHI:
    case IR_SELECT:
        return "merged with another value";
    default:
        return "used in a way that is not followed";
    }
}

static void escape(const Walk *walk, const IrNode *value, const char *text)
{
    IrVerdict *verdict = walk->verdicts[value->id];
    const IrPlace *place = walk->user->place;

    if (!verdict || verdict->escape == IR_GLOBAL_ESCAPE)
        return;
    IrWhy *why = ir_array(walk->job->graph, IrWhy, 1);
    *why = (IrWhy){text, place ? place->method : NULL, place ? place->bci : 0, NULL};
    *verdict =
        (IrVerdict){.allocation = verdict->allocation, .escape = IR_GLOBAL_ESCAPE, .why = why};
}

static void escape_to_interpreter(IrNode *value, void *walk)
{
    escape(walk, value, "left to the interpreter");
}

static void visit(Walk *walk, const IrNode *user)
{
    IrGraph *graph = walk->job->graph;

    walk->user = user;
    if (ir_is_allocation(user) && !ir_may_stay(graph, user->cls))
        escape(walk, user, "watched by the collector");
    for (uint32_t i = 0; i < user->input_count; i++)
        if (!is_harmless(user, i))
            escape(walk, user->inputs[i], text_of(user));
    if (graph->host->is_exhaustive && (user->op == IR_GUARD || user->op == IR_DEOPTIMIZE))
        ir_visit_state(graph, user->state, escape_to_interpreter, walk);
}

static void analyze(IrEscapeJob *job)
{
    Walk walk = {job, ir_array(job->graph, IrVerdict *, job->graph->node_count), NULL};

    for (uint32_t i = 0; i < job->verdict_count; i++) {
        IrVerdict *verdict = &job->verdicts[i];
        verdict->escape = IR_NO_ESCAPE;
        verdict->is_only_lent = true;
        walk.verdicts[verdict->allocation->id] = verdict;
    }
    ir_forget_states(job->graph);
    IR_EACH_BLOCK(job->graph, block)
        IR_EACH_NODE(block, node)
            visit(&walk, node);
}

VM_PLUGIN_EXPORT const IrEscapePlugin ir_escape_plugin = {
    .info = {VM_ABI_VERSION, "intra", "objects that are never stored, merged or passed", NULL},
    .analyze = analyze,
};
