/* Checks and exceptions. What has never been thrown is left to the interpreter. */
#include "builder.h"

void deoptimize(Builder *b, IrReason reason, IrState *state)
{
    IrNode *node = append(b, ir_node_new(b->graph, IR_DEOPTIMIZE, IR_VOID, 0, NULL));

    node->cause.reason = reason;
    node->cause.bci = b->scope->now.bci;
    node->state = state;
    b->folder.block = NULL;
}

void trap(Builder *b, IrReason reason)
{
    deoptimize(b, reason, state_here(b, IR_BEFORE));
}

void read_unresolved(Builder *b)
{
    Scope *scope = b->scope;

    if (!b->host->is_exhaustive) {
        trap(b, IR_REASON_UNRESOLVED);
        return;
    }
    CfStackEffect effect = cf_stack_effect(scope->method->owner->file, &scope->now);
    IrNode **operands = ir_array(b->graph, IrNode *, effect.pops + 1);
    uint32_t count = 0;
    scope->top = scope->top_before - effect.pops;
    for (uint32_t i = scope->top; i < scope->top_before; i++)
        if (scope->values[i])
            operands[count++] = scope->values[i];
    IrNode *result = call_service(
        b, IR_SERVICE_UNKNOWN, effect.pushes ? ir_type_of(effect.type) : IR_VOID, count, operands);
    if (effect.pushes)
        push(b, result);
}

void guard(Builder *b, IrTest test, IrReason reason)
{
    if (b->host->is_exhaustive)
        check(b, test, reason);
    else if (ir_decide(&b->folder, &test) != IR_TRUE)
        ir_guard(&b->folder, test, reason, b->scope->now.bci, state_here(b, IR_BEFORE));
}

static bool covers(const CfHandler *row, uint32_t bci)
{
    return row->start <= bci && bci < row->end;
}

/* The innermost scope that has something to do if the present instruction throws; or NULL. */
static const Scope *interested_scope(const Builder *b)
{
    for (const Scope *scope = b->scope; scope; scope = scope->caller)
        if (is_synchronized(scope) ||
            scope->flow->blocks[scope->flow->block_at[scope->now.bci]].handler_count)
            return scope;
    return NULL;
}

static bool may_change_state(CfOpcode opcode)
{
    return (opcode >= CF_OP_ISTORE && opcode <= CF_OP_SASTORE) || opcode == CF_OP_IINC ||
           (opcode >= CF_OP_GETSTATIC && opcode <= CF_OP_NEW) || opcode == CF_OP_MONITORENTER ||
           opcode == CF_OP_MONITOREXIT;
}

void allow_for_errors(Builder *b)
{
    Scope *scope = b->scope;

    if (!scope->is_shown_to_handlers && interested_scope(b))
        call_service(b, IR_SERVICE_UNKNOWN, IR_VOID, 0, NULL);
    scope->is_shown_to_handlers = !may_change_state(scope->now.opcode);
}

/* The stack is put back afterwards, for the ways on which nothing is thrown. */
static void go_to_handler(Builder *b, const CfHandler *row, IrNode *exception, bool is_resolved)
{
    Scope *scope = b->scope;
    uint32_t top = scope->top, base = stack_base(scope);
    IrNode *covered = scope->values[base];

    scope->values[base] = exception;
    scope->top = base + 1;
    if (is_resolved)
        jump_to_block(b, flow_target(scope->flow, scope->block, row->target));
    else
        deoptimize(b, IR_REASON_UNRESOLVED, state_at(b, scope->now.bci, IR_THROWN, scope->top));
    scope->values[base] = covered;
    scope->top = top;
}

IrNode *unknown_truth(Builder *b)
{
    return append(b, ir_node_new(b->graph, IR_STRESS, IR_INT, 0, NULL));
}

/* NULL when it catches everything, or is not resolved. */
static const LkClass *caught_class(const Builder *b, const Scope *scope, const CfHandler *row)
{
    const CfInstruction use = {.opcode = CF_OP_INSTANCEOF, .index = row->catch_type};

    return row->catch_type ? b->host->resolve_class(b->host, scope->method, &use) : NULL;
}

static void try_handler(Builder *b, const CfHandler *row, IrNode *exception)
{
    const LkClass *cls = caught_class(b, b->scope, row);
    IrTest test = {IR_INSTANCE, exception, cls ? ir_class(b->graph, cls) : NULL};
    bool is_guess = !cls && row->catch_type && b->host->is_exhaustive;

    if (is_guess)
        test = (IrTest){IR_NE, unknown_truth(b), int_constant(b, 0)};
    IrTruth truth = cls || is_guess ? ir_decide(&b->folder, &test) : IR_TRUE;
    IrBlock *otherwise = truth == IR_UNKNOWN ? fork_on(b, test, 0.5F) : NULL;

    if (truth != IR_FALSE)
        go_to_handler(b, row, exception, cls || is_guess || !row->catch_type);
    if (otherwise)
        resume_where_not(b, otherwise);
}

void throw_exception(Builder *b, IrNode *exception)
{
    Scope *scope = b->scope;

    for (uint32_t i = 0; i < scope->code->handler_count && is_reached(b); i++)
        if (covers(&scope->code->handlers[i], scope->now.bci))
            try_handler(b, &scope->code->handlers[i], exception);
    if (is_reached(b))
        arrive(b, &scope->unwinds, exception);
}

static void add_exception_edge(Builder *b)
{
    append(b, ir_node_new(b->graph, IR_CATCH, IR_VOID, 0, NULL));
    IrBlock *returned = add_successor(b, 1), *thrown = add_successor(b, RARELY);

    ir_fold_at(&b->folder, thrown);
    IrNode *exception = append(b, ir_node_new(b->graph, IR_EXCEPTION, IR_REF, 0, NULL));
    exception->flags = IR_NON_NULL;
    throw_exception(b, exception);
    ir_fold_at(&b->folder, returned);
}

IrNode *add_call(Builder *b, IrNode *call, IrResume resume)
{
    const Scope *interested = interested_scope(b);

    call->state = state_here(b, resume);
    append(b, call);
    if (interested && (b->host->is_exhaustive ||
                       b->host->has_trapped(b->host, interested->method, 0, IR_REASON_EXCEPTION)))
        add_exception_edge(b);
    else if (interested)
        call->flags |= IR_UNCAUGHT;
    return call;
}

IrNode *call_service(Builder *b, IrService service, IrType type, uint32_t count,
                     IrNode *const *args)
{
    IrNode *call = ir_node_new(b->graph, IR_CALL, type, count, args);

    call->kind = IR_CALL_SERVICE;
    call->service = service;
    if (service == IR_SERVICE_FLOAT_REM || service == IR_SERVICE_DOUBLE_REM)
        return append(b, call);
    return add_call(b, call,
                    service == IR_SERVICE_INITIALIZE || service == IR_SERVICE_UNKNOWN ? IR_BEFORE
                                                                                      : IR_DURING);
}

static bool drops_exception(const Scope *scope, const CfHandler *row)
{
    CfInstruction first;

    cf_decode(scope->code, row->target, &first);
    return first.opcode == CF_OP_POP ||
           (first.opcode == CF_OP_ASTORE &&
            !flow_set_has(flow_live(scope->flow, first.bci + first.length), first.index));
}

/* Whether an exception of that class, thrown here, reaches a handler that never looks at it. */
static bool is_ignored(const Builder *b, const LkClass *thrown)
{
    for (const Scope *scope = b->scope; scope; scope = scope->caller) {
        for (uint32_t i = 0; i < scope->code->handler_count; i++) {
            const CfHandler *row = &scope->code->handlers[i];
            if (!covers(row, scope->now.bci))
                continue;
            const LkClass *caught = caught_class(b, scope, row);
            if (!caught || lk_is_subtype(thrown, caught))
                return caught && drops_exception(scope, row);
        }
    }
    return false;
}

/* Only its class matters then, so it gets no message and no stack trace, and is usually swept. */
static bool throw_if_ignored(Builder *b, IrReason reason)
{
    static const char *const descriptors[] = {
        [IR_REASON_NULL] = "Ljava/lang/NullPointerException;",
        [IR_REASON_RANGE] = "Ljava/lang/ArrayIndexOutOfBoundsException;",
        [IR_REASON_DIVISION] = "Ljava/lang/ArithmeticException;",
        [IR_REASON_CAST] = "Ljava/lang/ClassCastException;",
        [IR_REASON_STORE] = "Ljava/lang/ArrayStoreException;",
    };
    const LkClass *object = b->graph->method->owner->display[0];
    const LkClass *cls = b->host->find_type(b->host, object, cf_text(descriptors[reason]));

    if (!cls || b->host->class_state(b->host, cls) != IR_INITIALIZED || !is_ignored(b, cls))
        return false;
    throw_exception(b, new_object(b, cls));
    return true;
}

/* The first reasons and the first services go together. The service never returns. */
static void throw_for(Builder *b, IrTest failed, IrReason reason)
{
    IrNode *operands[] = {failed.a, failed.b};

    if (!b->host->is_exhaustive && throw_if_ignored(b, reason))
        return;
    if (reason > IR_REASON_STORE)
        call_service(b, IR_SERVICE_UNKNOWN, IR_VOID, 0, NULL);
    else
        call_service(b, (IrService)reason, IR_VOID,
                     reason == IR_REASON_NULL || reason == IR_REASON_DIVISION ? 0 : 2, operands);
    append(b, ir_node_new(b->graph, IR_UNREACHABLE, IR_VOID, 0, NULL));
}

void check(Builder *b, IrTest test, IrReason reason)
{
    IrTest simplest = test;

    if (ir_decide(&b->folder, &simplest) == IR_TRUE)
        return;
    if (!has_trapped(b, reason)) {
        guard(b, simplest, reason);
        return;
    }
    IrBlock *failed = fork_on(b, simplest, 1 - RARELY), *passed = b->folder.block;
    resume_where_not(b, failed);
    throw_for(b, test, reason);
    ir_fold_at(&b->folder, passed);
}

void check_null(Builder *b, IrNode *object)
{
    check(b, ir_non_null(b->graph, object), IR_REASON_NULL);
}
