/* The expansions of the methods of Object and Class, and of others that ask about classes. */
#include "library.h"

EXPANSION(construct)
{
    IrTest is_plain = {IR_EQ, class_flag(b, class_of(b, call->args[0]), IR_IS_FINALIZED),
                       int_constant(b, 0)};
    IrTruth truth = ir_decide(&b->folder, &is_plain);

    if (truth != IR_FALSE && require(b, is_plain))
        return give(b, call, NULL);
    IrBlock *finalized = fork_on(b, is_plain, 0.5F);
    give(b, call, NULL);
    resume_where_not(b, finalized);
    call_service(b, IR_SERVICE_FINISH_CONSTRUCTION, IR_VOID, 1, call->args);
    return give(b, call, NULL);
}

static IrNode *mirror_of(Builder *b, IrNode *cls)
{
    IrNode *mirror = ir_make(b->graph, IR_MIRROR, IR_REF, cls);

    mirror->flags = IR_NON_NULL;
    return ir_emit(&b->folder, mirror);
}

static IrNode *mirrored(Builder *b, IrNode *mirror)
{
    return ir_unary(&b->folder, IR_MIRRORED, IR_CLASS, mirror);
}

EXPANSION(get_class)
{
    return give(b, call, mirror_of(b, class_of(b, call->args[0])));
}

/* The host's own version runs the first time, and leaves the answer for later. */
static bool give_if_known(Builder *b, const Invocation *call, IrOp op, IrNode *subject,
                          IrCondition against_zero)
{
    IrNode *answer = append(b, ir_make(b->graph, op, IR_INT, subject));
    IrBlock *first_time = fork_on(b, (IrTest){against_zero, answer, int_constant(b, 0)}, 0.99F);

    give(b, call, answer);
    resume_where_not(b, first_time);
    make_call(b, call, IR_CALL_INTRINSIC, NULL);
    return true;
}

EXPANSION(identity_hash)
{
    return require(b, ir_non_null(b->graph, call->args[0])) &&
           give_if_known(b, call, IR_KNOWN_HASH, call->args[0], IR_NE);
}

EXPANSION(modifiers)
{
    return give_if_known(b, call, IR_MODIFIERS, mirrored(b, call->args[0]), IR_GE);
}

static void give_null_if(Builder *b, const Invocation *call, IrNode *flag, bool truth)
{
    IrTest test = {truth ? IR_NE : IR_EQ, flag, int_constant(b, 0)};
    IrTruth known = ir_decide(&b->folder, &test);
    IrBlock *otherwise = known == IR_UNKNOWN ? fork_on(b, test, 0.1F) : NULL;

    if (known != IR_FALSE)
        give(b, call, null_constant(b));
    if (otherwise)
        resume_where_not(b, otherwise);
}

EXPANSION(superclass)
{
    IrNode *cls = mirrored(b, call->args[0]);

    give_null_if(b, call, class_flag(b, cls, IR_IS_INTERFACE), true);
    if (is_reached(b))
        give_null_if(b, call, class_flag(b, cls, IR_IS_SUBCLASS), false);
    return !is_reached(b) ||
           give(b, call, mirror_of(b, ir_unary(&b->folder, IR_SUPER, IR_CLASS, cls)));
}

EXPANSION(class_is)
{
    return give(b, call, class_flag(b, mirrored(b, call->args[0]), row->kind));
}

EXPANSION(is_instance)
{
    return give(b, call,
                truth_of(b, (IrTest){IR_INSTANCE, call->args[1], mirrored(b, call->args[0])}));
}

EXPANSION(is_assignable_from)
{
    return require(b, ir_non_null(b->graph, call->args[1])) &&
           give(b, call,
                truth_of(b, (IrTest){IR_SUBTYPE, mirrored(b, call->args[1]),
                                     mirrored(b, call->args[0])}));
}

EXPANSION(cast)
{
    return require(b, (IrTest){IR_CASTABLE, call->args[1], mirrored(b, call->args[0])}) &&
           give(b, call, call->args[1]);
}

static const LkClass *known_class(const IrNode *mirror)
{
    return ir_is_constant(mirror) && mirror->object ? mirror->object->mirrored : NULL;
}

EXPANSION(allocate_instance)
{
    const LkClass *cls = known_class(call->args[1]);

    return cls && cls->file && !(cls->access & (CF_ACC_ABSTRACT | CF_ACC_INTERFACE)) &&
           b->host->is_plain(b->host, cls) &&
           b->host->class_state(b->host, cls) == IR_INITIALIZED &&
           give(b, call, new_object(b, cls));
}

EXPANSION(allocate_array)
{
    const LkClass *component = known_class(call->args[0]);
    const LkClass *cls = component ? b->host->array_class(b->host, component) : NULL;

    return cls && require(b, (IrTest){IR_GE, call->args[1], int_constant(b, 0)}) &&
           give(b, call, new_array(b, cls, call->args[1]));
}

/* The frames that it would look at are those being inlined. */
EXPANSION(caller_class)
{
    const Scope *caller = b->scope->caller;

    while (caller && b->host->traits(b->host, caller->method) & IR_TRAIT_FORWARDS)
        caller = caller->caller;
    return caller &&
           give(b, call, ir_object(b->graph, b->host->mirror(b->host, caller->method->owner)));
}
