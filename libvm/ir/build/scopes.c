/* Entering, reading and leaving a method, whether it is the graph's own or inlined. */
#include "builder.h"

enum { MOST_NODES = 200000, MOST_SLOTS = 4096 };

const Flow *flow_of(Builder *b, const CfCode *code)
{
    const Flow *flow = g_hash_table_lookup(b->flows, code);

    if (!flow) {
        flow = flow_analyze(b->graph->arena, code, IR_USUAL_ENTRY);
        g_hash_table_insert(b->flows, (void *)code, (void *)flow);
    }
    return flow;
}

IrState *state_at(Builder *b, uint32_t bci, IrResume resume, uint32_t top)
{
    const Scope *scope = b->scope;
    const uint64_t *live = flow_live(scope->flow, bci);
    uint32_t locals = scope->code->max_locals;
    IrState *state = ir_state_new(b->graph, scope->outer, top);

    state->method = scope->method;
    state->bci = bci;
    state->resume = resume;
    state->local_count = locals;
    for (uint32_t i = 0; i < top; i++)
        state->values[i] = i >= locals || flow_set_has(live, i) ? scope->values[i] : NULL;
    return state;
}

IrState *state_here(Builder *b, IrResume resume)
{
    Scope *scope = b->scope;
    IrState **state = resume == IR_BEFORE ? &scope->before : &scope->during;

    if (!*state)
        *state = state_at(b, scope->now.bci, resume,
                          resume == IR_BEFORE ? scope->top_before : scope->top);
    return *state;
}

static void open_scope(Builder *b, Scope *scope)
{
    scope->caller = b->scope;
    scope->call_place = b->graph->place;
    scope->first_block = b->folder.block;
    scope->joins = ir_array(b->graph, Join, scope->flow->count);
    scope->values = ir_array(b->graph, IrNode *, stack_base(scope) + scope->code->max_stack + 2);
    scope->block = scope->flow->entry;
    scope->top = stack_base(scope);
    b->scope = scope;
}

/* The interpreter takes the receiver for the lock, whether or not the code loads it. */
static IrState *entry_state(Builder *b)
{
    IrState *state = state_at(b, 0, IR_ENTERED, stack_base(b->scope));

    if (is_synchronized(b->scope) && !(b->scope->method->access & CF_ACC_STATIC))
        state->values[0] = b->scope->values[0];
    return state;
}

static IrNode *monitor_of(const Scope *scope)
{
    return scope->values[scope->code->max_locals];
}

static void lock_method(Builder *b)
{
    const Scope *scope = b->scope;
    bool is_static = scope->method->access & CF_ACC_STATIC;

    if (!is_synchronized(scope))
        return;
    IrNode *monitor = is_static
                          ? ir_object(b->graph, b->host->mirror(b->host, scope->method->owner))
                          : scope->values[0];
    add_lock_op(b, IR_LOCK, monitor, entry_state(b));
    scope->values[scope->code->max_locals] = monitor;
}

void leave_method(Builder *b, IrNode *result)
{
    Scope *scope = b->scope;

    if (is_synchronized(scope))
        add_lock_op(b, IR_UNLOCK, monitor_of(scope), state_here(b, IR_BEFORE));
    if (result)
        result = ir_narrow(&b->folder, result,
                           cf_return_type(lk_text(scope->method->descriptor)).bytes[0]);
    if (scope->caller) {
        arrive(b, &scope->returns, result);
        return;
    }
    append(b, ir_node_new(b->graph, IR_RETURN, IR_VOID, result != NULL, &result));
    b->folder.block = NULL;
}

static void read_block(Builder *b)
{
    Scope *scope = b->scope;
    const FlowBlock *block = &scope->flow->blocks[scope->block];

    scope->is_shown_to_handlers = false;
    for (uint32_t bci = block->start; bci < block->end && is_reached(b); bci += scope->now.length) {
        cf_decode(scope->code, bci, &scope->now);
        read_instruction(b);
    }
    if (is_reached(b))
        jump(b, block->end);
    if (b->graph->node_count > MOST_NODES)
        b->refusal = "it is too large";
}

/* Reads from the entry of the flow. Control is then where the method throws, if it does. */
static IrNode *read_method(Builder *b)
{
    Scope *scope = b->scope;
    IrNode *monitor = monitor_of(scope);

    scope->block = NO_BLOCK;
    jump_to_block(b, scope->flow->entry);
    while (!b->refusal && start_next_block(b))
        read_block(b);
    IrNode *exception = merge(b, scope->unwinds);
    if (is_reached(b) && is_synchronized(scope)) {
        IrState *gone = ir_state_new(b->graph, scope->outer, stack_base(scope));
        gone->method = scope->method;
        gone->local_count = scope->code->max_locals;
        gone->resume = IR_ENTERED;
        add_lock_op(b, IR_UNLOCK, monitor, gone);
    }
    return exception;
}

void inline_call(Builder *b, const Invocation *call, const CfCode *code)
{
    Scope scope = {.method = call->method,
                   .code = code,
                   .flow = flow_of(b, code),
                   .outer = state_here(b, IR_DURING),
                   .returns = *call->results};

    b->host->note_absorbed(b->host, call->method);
    open_scope(b, &scope);
    for (uint32_t i = 0, slot = 0; i < call->count; slot += ir_slots(call->args[i++]->type))
        scope.values[slot] = call->args[i];
    lock_method(b);
    IrNode *exception = read_method(b);
    b->scope = scope.caller;
    b->graph->place = scope.call_place;
    *call->results = scope.returns;
    if (is_reached(b))
        throw_exception(b, exception);
}

static IrNode *add_parameter(Builder *b, uint32_t slot, char kind)
{
    IrNode *parameter = append(b, ir_node_new(b->graph, IR_PARAMETER, ir_type_of(kind), 0, NULL));

    parameter->value = slot;
    return b->scope->values[slot] = parameter;
}

static void enter_at_start(Builder *b)
{
    const LkMethod *method = b->scope->method;
    uint32_t slot = 0;

    if (!(method->access & CF_ACC_STATIC))
        add_parameter(b, slot++, 'L')->flags = IR_NON_NULL;
    for (CfParameters p = cf_parameters(lk_text(method->descriptor)); cf_parameters_next(&p);)
        slot += ir_slots(add_parameter(b, slot, p.type.bytes[0])->type);
    IrState *state = entry_state(b);
    append(b, ir_node_new(b->graph, IR_POLL, IR_VOID, 0, NULL))->state = state;
    if (b->host->collects_profile)
        count(b, b->host->counters(b->host, method, 0, IR_OF_METHOD, 1))->state = state;
    lock_method(b);
}

static void enter_at_loop(Builder *b, uint32_t bci)
{
    const Scope *scope = b->scope;

    for (uint32_t i = 0; i < scope->code->max_locals; i++)
        if (flow_set_has(flow_live(scope->flow, bci), i))
            add_parameter(b, i, flow_local_type(scope->flow, scope->code, bci, i));
    if (is_synchronized(scope))
        add_parameter(b, scope->code->max_locals, 'L')->flags = IR_NON_NULL;
}

static void build(Builder *b, Scope *scope)
{
    b->graph->is_irreducible = scope->flow->is_irreducible;
    ir_fold_at(&b->folder, b->graph->entry);
    open_scope(b, scope);
    if (b->graph->entry_bci == IR_USUAL_ENTRY)
        enter_at_start(b);
    else
        enter_at_loop(b, (uint32_t)b->graph->entry_bci);
    IrNode *exception = read_method(b);
    if (is_reached(b))
        append(b, ir_make(b->graph, IR_UNWIND, IR_VOID, exception));
}

IrGraph *ir_build(CfArena *arena, IrHost *host, const LkMethod *method, int32_t entry_bci,
                  const char **refusal)
{
    IrGraph *graph = host->graph = ir_graph_new(arena, host, method);
    g_autoptr(GHashTable) flows = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) captures = g_ptr_array_new();
    Builder b = {.folder = ir_folder(graph),
                 .graph = graph,
                 .host = host,
                 .flows = flows,
                 .captures = captures};
    Scope scope = {.method = method, .code = host->code(host, method)};

    graph->entry_bci = entry_bci;
    if (scope.code && scope.code->max_locals + scope.code->max_stack <= MOST_SLOTS)
        scope.flow = entry_bci == IR_USUAL_ENTRY ? flow_of(&b, scope.code)
                                                 : flow_analyze(arena, scope.code, entry_bci);
    if (scope.flow)
        build(&b, &scope);
    *refusal = scope.flow ? b.refusal : "its frame or its flow of control is too large";
    if (*refusal)
        return NULL;
    graph->place = NULL;
    ir_sweep(graph);
    ir_end_pass(graph, "build");
    return graph;
}
