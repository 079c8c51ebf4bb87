/* Calls: finding out which method runs, by types, the hierarchy, the profile and method handles. */
#include "builder.h"

enum { MOST_THREADED_RESULTS = 8 };

/* A class in the profile gets its own test from this share of the calls that are left. */
#define WORTH_A_TEST 0.3F

void make_call(Builder *b, const Invocation *call, IrCallKind kind, IrNode *selector)
{
    IrNode *node =
        ir_node_new(b->graph, IR_CALL, call->result_type, call->count + (selector != NULL), NULL);

    memcpy(node->inputs, call->args, call->count * sizeof *call->args);
    if (selector)
        node->inputs[call->count] = selector;
    node->kind = (char)kind;
    node->method = call->method;
    add_call(b, node, IR_DURING);
    arrive(b, call->results, node->type == IR_VOID ? NULL : node);
}

static void call_linker(Builder *b, Invocation call, IrLinker linker);

static void call_exactly(Builder *b, Invocation call, const LkMethod *method)
{
    uint32_t traits = b->host->traits(b->host, method);
    IrLinker linker = b->host->linker(b->host, method);

    call.method = method;
    if (linker) {
        call_linker(b, call, linker);
        return;
    }
    if (traits & IR_TRAIT_OPAQUE) {
        make_call(b, &call, IR_CALL_DIRECT, NULL);
        return;
    }
    LibraryVerdict verdict =
        traits & IR_TRAIT_LIBRARY ? expand_library_call(b, &call) : LIBRARY_UNKNOWN;
    bool is_intrinsic = verdict == LIBRARY_UNKNOWN && traits & IR_TRAIT_INTRINSIC;
    if (verdict == LIBRARY_EXPANDED || is_intrinsic)
        b->host->note_absorbed(b->host, method);
    if (verdict != LIBRARY_EXPANDED && (is_intrinsic || !try_inline(b, &call)))
        make_call(b, &call, is_intrinsic ? IR_CALL_INTRINSIC : IR_CALL_DIRECT, NULL);
}

const LkMethod *ir_select_method(const LkClass *cls, const LkMethod *method, IrCallKind kind)
{
    if (!lk_is_subtype(cls, method->owner) || lk_is_interface(cls))
        return NULL;
    return lk_select(cls, (LkMethod *)method,
                     kind == IR_CALL_INTERFACE ? CF_REF_INVOKE_INTERFACE : CF_REF_INVOKE_VIRTUAL,
                     NULL);
}

/* The only method that the call can run; or NULL. */
static const LkMethod *only_target(Builder *b, const Invocation *call, IrCallKind kind)
{
    IrStamp stamp = ir_stamp(&b->folder, call->args[0]);
    bool is_useful =
        stamp.cls && !lk_is_interface(stamp.cls) && lk_is_subtype(stamp.cls, call->method->owner);
    const LkMethod *target =
        ir_select_method(is_useful ? stamp.cls : call->method->owner, call->method, kind);

    if (!target || (is_useful && stamp.is_exact) ||
        (target->access | target->owner->access) & CF_ACC_FINAL)
        return target;
    if (lk_is_interface(target->owner) || b->host->is_exhaustive ||
        !ir_does(b->graph, IR_STEP_HIERARCHY))
        return NULL;
    return b->host->assume_final(b->host, target) ? target : NULL;
}

/* Tests for the classes in the profile. Control is lost when they are all that can come. */
static void call_seen_classes(Builder *b, const Invocation *call, IrCallKind kind,
                              const IrClassProfile *profile)
{
    uint64_t left = profile->total, listed = 0;

    for (uint32_t i = 0; i < IR_CLASS_ROWS; i++)
        listed += profile->counts[i];
    bool is_complete = listed == left && !has_trapped(b, IR_REASON_PROFILE);
    for (uint32_t i = 0; i < IR_CLASS_ROWS && profile->classes[i] && is_reached(b);
         left -= profile->counts[i++]) {
        const LkMethod *target = ir_select_method(profile->classes[i], call->method, kind);
        IrTest test = {IR_EQ, class_of(b, call->args[0]), ir_class(b->graph, profile->classes[i])};
        float share = (float)profile->counts[i] / (float)left;
        if (!target || ir_decide(&b->folder, &test) == IR_FALSE)
            continue;
        if (!is_complete &&
            (share < WORTH_A_TEST || (share < 0.9F && !would_inline(b, target, share))))
            return;
        IrBlock *otherwise = NULL;
        if (is_complete && profile->counts[i] == left)
            guard(b, test, IR_REASON_PROFILE);
        else
            otherwise = fork_on(b, test, MIN(share, 0.999F));
        call_exactly(b, *call, target);
        if (otherwise)
            resume_where_not(b, otherwise);
    }
}

/* The receiver is not null. `has_profile` is false behind a method handle. */
static void call_by_receiver(Builder *b, const Invocation *call, IrTarget target, bool has_profile)
{
    IrNode *receiver = call->args[0];
    const LkMethod *only =
        target.kind == IR_CALL_DIRECT ? call->method : only_target(b, call, target.kind);
    IrClassProfile profile = {0};

    g_assert(call->method);
    if (!only && has_profile)
        note_class(b, receiver);
    bool is_seen = !only && has_profile && seen_classes(b, &profile);
    for (uint32_t i = 0; is_seen && target.receiver_type && i < IR_CLASS_ROWS && profile.classes[i];
         i++)
        is_seen = lk_is_subtype(profile.classes[i], target.receiver_type);
    if (is_seen)
        call_seen_classes(b, call, target.kind, &profile);
    if (!is_reached(b))
        return;
    /* The search of the itable is itself the check for the method's own interface. */
    if (target.receiver_type &&
        (only || target.kind != IR_CALL_INTERFACE || target.receiver_type != call->method->owner))
        guard(b, (IrTest){IR_INSTANCE, receiver, ir_class(b->graph, target.receiver_type)},
              IR_REASON_RARE);
    if (only)
        call_exactly(b, *call, only);
    else
        make_call(b, call, target.kind, NULL);
}

static IrCallKind dispatch_of(const LkMethod *method)
{
    return method->index == LK_NO_INDEX     ? IR_CALL_DIRECT
           : lk_is_interface(method->owner) ? IR_CALL_INTERFACE
                                            : IR_CALL_VIRTUAL;
}

/* The library's own code erases types before it comes here, but keeps their sizes. */
static bool takes(const LkMethod *method, const Invocation *call)
{
    uint32_t i = !(method->access & CF_ACC_STATIC);
    CfText descriptor = lk_text(method->descriptor);

    for (CfParameters p = cf_parameters(descriptor); cf_parameters_next(&p); i++)
        if (i >= call->count || call->args[i]->type != ir_type_of(p.type.bytes[0]))
            return false;
    return i == call->count && ir_type_of(cf_return_type(descriptor).bytes[0]) == call->result_type;
}

static void call_linker(Builder *b, Invocation call, IrLinker linker)
{
    IrHandleFields fields = b->host->handle_fields(b->host);
    const Invocation whole = call;

    if (!fields.target || (linker == IR_LINKER_INVOKE_BASIC && (!fields.form || !fields.entry))) {
        if (b->host->is_exhaustive)
            make_call(b, &whole, IR_CALL_DIRECT, NULL);
        else
            trap(b, IR_REASON_UNRESOLVED);
        return;
    }
    IrNode *member = linker == IR_LINKER_INVOKE_BASIC
                         ? get_field(b, get_field(b, call.args[0], fields.form), fields.entry)
                         : call.args[--call.count];
    IrNode *number = get_field(b, member, fields.target);
    const LkMethod *target =
        ir_is_constant(number) ? b->host->numbered_method(b->host, (int32_t)number->value) : NULL;

    if (linker >= IR_LINKER_SPECIAL)
        check_null(b, call.args[0]);
    if (!target || !takes(target, &call) ||
        (linker == IR_LINKER_SPECIAL && target->access & CF_ACC_ABSTRACT)) {
        if (linker <= IR_LINKER_SPECIAL)
            make_call(b, &call, IR_CALL_INDIRECT, number);
        else
            make_call(b, &whole, IR_CALL_DIRECT, NULL);
    } else if (linker <= IR_LINKER_SPECIAL) {
        call_exactly(b, call, target);
    } else {
        call.method = target;
        call_by_receiver(b, &call, (IrTarget){.kind = dispatch_of(target)}, false);
    }
}

static bool is_branch_or_return(CfOpcode opcode)
{
    return cf_op_info[opcode].flow == CF_FLOW_BRANCH ||
           (opcode >= CF_OP_IRETURN && opcode <= CF_OP_ARETURN);
}

/* A branch on the result is read once for each way in which the callee returns, where its outcome
 * is often known. */
static void go_on_after(Builder *b, Arrival *results)
{
    Scope *scope = b->scope;
    uint32_t next = scope->now.bci + scope->now.length, top = scope->top, ways = 0;

    for (const Arrival *result = results; result; result = result->next)
        ways++;
    if (ways < 2 || ways > MOST_THREADED_RESULTS || !results->values[0] || b->refusal ||
        next == scope->flow->blocks[scope->block].end ||
        !is_branch_or_return(scope->code->bytes[next])) {
        IrNode *value = merge(b, results);
        if (value)
            push(b, value);
        return;
    }
    for (cf_decode(scope->code, next, &scope->now); results; results = results->next) {
        ir_fold_at(&b->folder, results->block);
        scope->top = top;
        push(b, results->values[0]);
        read_instruction(b);
    }
}

static Invocation pop_arguments(const Builder *b, const IrTarget *target)
{
    Scope *scope = b->scope;
    CfStackEffect effect = cf_stack_effect(scope->method->owner->file, &scope->now);
    Invocation call = {.method = target->method,
                       .args = ir_array(b->graph, IrNode *, effect.pops + 1),
                       .result_type = ir_type_of(effect.type)};

    scope->top -= effect.pops;
    for (uint32_t i = scope->top; i < scope->top_before; i++)
        if (scope->values[i])
            call.args[call.count++] = scope->values[i];
    if (target->appendix)
        call.args[call.count++] = target->appendix;
    return call;
}

void read_call(Builder *b)
{
    CfOpcode opcode = b->scope->now.opcode;
    Arrival *results = NULL;
    IrTarget target;

    if (!b->host->resolve_call(b->host, b->scope->method, &b->scope->now, &target)) {
        read_unresolved(b);
        return;
    }
    Invocation call = pop_arguments(b, &target);
    call.results = &results;
    if (opcode != CF_OP_INVOKESTATIC && opcode != CF_OP_INVOKEDYNAMIC) {
        check_null(b, call.args[0]);
        call_by_receiver(b, &call, target, true);
    } else if (opcode == CF_OP_INVOKEDYNAMIC || require_initialized(b, target.method->owner)) {
        call_exactly(b, call, target.method);
    }
    go_on_after(b, results);
}
