/* Calls: which methods they run, and when it is worth asking what those do. */
#include "graph.h"

enum { MOST_TARGETS = 8 };

typedef struct Call {
    const IrNode *node;
    bool is_unknown;       /* all its arguments have been given up */
    bool has_been_skipped; /* so its result can be anything */
    uint32_t target_count;
    const LkMethod *targets[MOST_TARGETS]; /* that have been applied */
    struct Call *next;
} Call;

Pointer *argument_in(Graph *g, const IrNode *call, uint32_t slot)
{
    for (uint32_t i = 0, at = 0; i < call->input_count; at += ir_slots(call->inputs[i++]->type))
        if (at == slot && call->inputs[i]->type == IR_REF)
            return pointer_of(g, call->inputs[i]);
    return NULL;
}

Pointer *made_by(Graph *g, const IrNode *call, const LkClass *cls)
{
    Pointer *pointer = pointer_new(g);

    point(g, pointer, object_new(g, ALLOCATED, call, cls));
    return pointer;
}

static void spread_arguments(Graph *g, const IrNode *call, Reach reach, const Reason *why)
{
    for (uint32_t i = 0; i < call->input_count; i++)
        if (call->inputs[i]->type == IR_REF)
            spread(g, pointer_of(g, call->inputs[i]), reach, why);
}

static void give_up(Graph *g, Call *call, const LkMethod *callee, const char *remark)
{
    const IrNode *node = call->node;

    call->is_unknown = true;
    spread_arguments(g, node, GLOBAL, because(g, node, "passed to ", remark, .callee = callee));
    point(g, pointer_of(g, node), g->outside);
}

/* A method that calls itself needs no summary: both runs share their pointers. */
static void apply_recursion(Graph *g, const IrNode *call)
{
    for (const Object *object = g->objects; object; object = object->next) {
        Pointer *argument =
            object->kind == PARAMETER ? argument_in(g, call, (uint32_t)object->node->value) : NULL;
        if (argument)
            copy(g, pointer_of(g, object->node), argument, NULL);
    }
    copy(g, pointer_of(g, call), g->result, NULL);
}

static void apply_bytecode(Graph *g, Call *call, const LkMethod *target)
{
    const Summary *summary = g->job->summary ? g->job->summary(g->job, target) : NULL;

    if (summary)
        apply_summary(g, call->node, target, summary);
    else
        give_up(g, call, target, " (recursive, too large or without code)");
}

/* It is empty, but says that the runtime may take its argument from the caller's frame. */
static bool is_stack_walk_marker(const LkMethod *method)
{
    return g_str_equal(method->name->text, "ensureMaterializedForStackWalk");
}

static void add_target(Graph *g, Call *call, const LkMethod *target)
{
    for (uint32_t i = 0; i < call->target_count; i++)
        if (call->targets[i] == target)
            return;
    if (call->is_unknown)
        return;
    if (call->target_count == MOST_TARGETS) {
        give_up(g, call, call->node->method, " (which has too many targets)");
        return;
    }
    call->targets[call->target_count++] = target;
    if (g->is_summary && target == g->ir->method)
        apply_recursion(g, call->node);
    else if (is_stack_walk_marker(target))
        give_up(g, call, target, " (for a walk of the stack)");
    else if (!(target->access & CF_ACC_NATIVE))
        apply_bytecode(g, call, target);
    else if (!apply_native(g, call->node, target))
        give_up(g, call, target, " (native)");
}

static void add_target_for(Graph *g, Call *call, const LkClass *cls)
{
    const LkMethod *target = ir_select_method(cls, call->node->method, call->node->kind);

    if (target)
        add_target(g, call, target);
}

static bool has_known_classes(const Pointer *receiver)
{
    for (uint32_t i = 0; i < receiver->count; i++)
        if (!receiver->members[i].object->cls)
            return false;
    return true;
}

static void add_possible_targets(Graph *g, Call *call)
{
    const LkMethod *const *targets = g->job->targets ? g->job->targets(g->job, call->node) : NULL;

    if (!targets)
        give_up(g, call, call->node->method, " (whose target is not known)");
    for (; targets && *targets; targets++)
        add_target(g, call, *targets);
}

static void dispatch(Graph *g, Call *call)
{
    const IrNode *node = call->node;

    if (node->kind == IR_CALL_DIRECT || node->kind == IR_CALL_INTRINSIC) {
        add_target(g, call, node->method);
        return;
    }
    const IrNode *receiver = node->inputs[0];
    const Pointer *receivers = pointer_of(g, receiver);
    if (receiver->cls && (receiver->flags & IR_EXACT || receiver->cls->component))
        add_target_for(g, call, receiver->cls);
    else if (!has_known_classes(receivers))
        add_possible_targets(g, call);
    else
        for (uint32_t i = 0; i < receivers->count; i++)
            add_target_for(g, call, receivers->members[i].object->cls);
}

void add_call(Graph *g, const IrNode *node)
{
    Call *call = ir_array(g->ir, Call, 1);

    call->node = node;
    *(g->last_call ? &g->last_call->next : &g->calls) = call;
    g->last_call = call;
    spread_arguments(g, node, LENT,
                     because(g, node, .before = "passed to ", .callee = node->method));
    if (node->kind == IR_CALL_INDIRECT)
        give_up(g, call, NULL, "a method handle");
    else if (node->method->access & CF_ACC_NATIVE &&
             (node->kind == IR_CALL_DIRECT || node->kind == IR_CALL_INTRINSIC))
        dispatch(g, call);
}

static bool has_stake(Graph *g, const IrNode *call)
{
    for (uint32_t i = 0; i < call->input_count; i++) {
        const Pointer *argument =
            call->inputs[i]->type == IR_REF ? pointer_of(g, call->inputs[i]) : NULL;
        for (uint32_t j = 0; argument && j < argument->count; j++)
            if (argument->members[j].object->reach != GLOBAL)
                return true;
    }
    return false;
}

/* Whether it has added a constraint. */
static bool advance(Graph *g, Call *call)
{
    uint32_t applied = call->target_count;

    if (call->is_unknown)
        return false;
    bool is_settled =
        applied && call->node->kind != IR_CALL_VIRTUAL && call->node->kind != IR_CALL_INTERFACE;
    if (is_settled)
        return false;
    if (applied || has_stake(g, call->node)) {
        dispatch(g, call);
        return call->is_unknown || call->target_count > applied;
    }
    if (call->has_been_skipped)
        return false;
    call->has_been_skipped = true;
    point(g, pointer_of(g, call->node), g->outside);
    return true;
}

/* Objects mostly flow forwards, so few rounds are needed. */
void link_calls(Graph *g)
{
    solve(g);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (Call *call = g->calls; call; call = call->next) {
            has_changed |= advance(g, call);
            solve(g);
        }
    }
}
