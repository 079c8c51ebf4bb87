/* What is known of references and classes, and the reads that this makes needless. */
#include "fold.h"
#include <jvmkit/descriptor.h>

enum { STEPS_BACK = 3, WIDEST_PHI = 4 };

static const LkClass *element_of(const LkClass *cls)
{
    while (cls->component)
        cls = cls->component;
    return cls;
}

static bool has_no_subtype(const LkClass *cls)
{
    const LkClass *element = element_of(cls);

    return !element->file || element->access & CF_ACC_FINAL;
}

/* The verifier lets any reference pass for an interface, so such a declaration says nothing. */
static const LkClass *declared(IrHost *host, const LkClass *from, CfText descriptor)
{
    const LkClass *cls = host->find_type(host, from, descriptor);

    return cls && !lk_is_interface(element_of(cls)) ? cls : NULL;
}

static const LkClass *declared_parameter(IrHost *host, const LkMethod *method, int64_t slot)
{
    if (!(method->access & CF_ACC_STATIC) && !slot--)
        return lk_is_interface(method->owner) ? NULL : method->owner;
    for (CfParameters p = cf_parameters(lk_text(method->descriptor)); cf_parameters_next(&p);
         slot -= cf_type_slots(p.type.bytes[0]))
        if (!slot)
            return declared(host, method->owner, p.type);
    return NULL;
}

static const LkClass *declared_class(const IrGraph *graph, const IrNode *node)
{
    if (node->op == IR_GET_FIELD)
        return declared(graph->host, node->field->owner, lk_text(node->field->descriptor));
    if (node->op == IR_PARAMETER && graph->entry_bci == IR_USUAL_ENTRY)
        return declared_parameter(graph->host, graph->method, node->value);
    if (node->op == IR_CALL && node->kind != IR_CALL_SERVICE && node->kind != IR_CALL_INDIRECT)
        return declared(graph->host, node->method->owner,
                        cf_return_type(lk_text(node->method->descriptor)));
    return NULL;
}

static IrStamp own_stamp(const IrFolder *f, IrNode *node, uint32_t steps);

/* An input that is the phi itself, or null, adds no class. */
static IrStamp stamp_of_phi(const IrFolder *f, const IrNode *phi, uint32_t steps)
{
    IrStamp joined = {.is_exact = true, .is_non_null = true};
    bool is_first = true;

    for (uint32_t i = 0; i < phi->input_count; i++) {
        IrNode *input = ir_actual(phi->inputs[i]);
        IrStamp one = input == phi ? joined : own_stamp(f, input, steps - 1);
        joined.is_non_null &= one.is_non_null;
        if (input == phi || ir_is(input, 0))
            continue;
        joined.is_exact &= one.is_exact && (is_first || one.cls == joined.cls);
        if (is_first || !one.cls || (joined.cls && lk_is_subtype(joined.cls, one.cls)))
            joined.cls = one.cls;
        else if (joined.cls && !lk_is_subtype(one.cls, joined.cls))
            joined.cls = NULL;
        is_first = false;
    }
    joined.is_exact &= joined.cls != NULL;
    return joined;
}

/* What holds wherever the node can be used. The phi of a loop that is being built lacks inputs. */
static IrStamp own_stamp(const IrFolder *f, IrNode *node, uint32_t steps)
{
    if (node->op == IR_PHI && steps && node->input_count <= WIDEST_PHI &&
        (f->graph->blocks || node->flags & IR_COMPLETE))
        return stamp_of_phi(f, node, steps);
    if (!node->cls && node->op != IR_PHI && !(node->flags & IR_CLASS_ASKED)) {
        node->cls = declared_class(f->graph, node);
        node->flags |= IR_CLASS_ASKED;
    }
    return (IrStamp){node->cls, node->flags & IR_EXACT, node->flags & IR_NON_NULL};
}

static bool is_known_class(const IrNode *node)
{
    return node->type == IR_CLASS && ir_is_constant(node);
}

static bool bounds_class(const Facts *facts)
{
    return (facts->condition == IR_INSTANCE || facts->condition == IR_CASTABLE) &&
           is_known_class(facts->other);
}

static bool denies_null(const Facts *facts)
{
    return facts->condition == IR_INSTANCE || facts->condition == IR_NOT_CASTABLE ||
           (facts->condition == IR_NE && ir_is(facts->other, 0)) ||
           (facts->condition == IR_EQ &&
            (facts->other->type == IR_CLASS || facts->other->flags & IR_NON_NULL));
}

/* A class says more than an interface does. */
static bool is_tighter(const LkClass *cls, const LkClass *known)
{
    return !known || lk_is_subtype(cls, known) ||
           (lk_is_interface(known) && !lk_is_interface(cls) && cls->depth);
}

IrStamp ir_stamp(IrFolder *f, IrNode *object)
{
    IrStamp stamp = own_stamp(f, object, STEPS_BACK);

    for (Facts facts = facts_of(f, object); next_fact(&facts);) {
        stamp.is_non_null |= denies_null(&facts);
        if (facts.condition == IR_EQ && ir_is_constant(facts.other) && facts.other->cls)
            return (IrStamp){facts.other->cls, true, true};
        if (bounds_class(&facts) && !stamp.is_exact && is_tighter(facts.other->cls, stamp.cls))
            stamp.cls = facts.other->cls;
    }
    stamp.is_exact |= stamp.cls && has_no_subtype(stamp.cls);
    return stamp;
}

/* It asks the host for no class, as most objects are only ever tested for null. */
static IrTruth is_null(IrFolder *f, IrNode *object)
{
    if (ir_is_constant(object) || object->flags & IR_NON_NULL)
        return ir_is(object, 0);
    for (Facts facts = facts_of(f, object); next_fact(&facts);)
        if (denies_null(&facts) || (facts.condition == IR_EQ && ir_is(facts.other, 0)))
            return !denies_null(&facts);
    return object->op == IR_PHI && own_stamp(f, object, STEPS_BACK).is_non_null ? IR_FALSE
                                                                                : IR_UNKNOWN;
}

static bool are_disjoint(const LkClass *a, const LkClass *b)
{
    return !lk_is_interface(element_of(a)) && !lk_is_interface(element_of(b)) &&
           !lk_is_subtype(a, b) && !lk_is_subtype(b, a);
}

/* Of an object that is not null. */
static IrTruth is_instance(IrFolder *f, IrNode *object, const IrNode *cls)
{
    for (Facts facts = facts_of(f, object); next_fact(&facts);) {
        if (facts.condition >= IR_INSTANCE && facts.other == cls)
            return facts.condition == IR_INSTANCE || facts.condition == IR_CASTABLE;
        if (bounds_class(&facts) && ir_is_constant(cls) &&
            lk_is_subtype(facts.other->cls, cls->cls))
            return IR_TRUE;
    }
    if (cls->op == IR_COMPONENT && object->op == IR_GET_ELEMENT) {
        const IrNode *array_class = ir_actual(cls->inputs[0]);
        return truth_of(array_class->op == IR_CLASS_OF &&
                            ir_actual(array_class->inputs[0]) == ir_actual(object->inputs[0]),
                        false);
    }
    if (!ir_is_constant(cls))
        return IR_UNKNOWN;
    if (!cls->cls->super && cls->cls->file)
        return IR_TRUE;
    IrStamp stamp = ir_stamp(f, object);
    if (!stamp.cls)
        return IR_UNKNOWN;
    return truth_of(lk_is_subtype(stamp.cls, cls->cls),
                    stamp.is_exact || are_disjoint(stamp.cls, cls->cls));
}

/* A test whose only doubt is null becomes a test for null. */
static IrTruth decide_instance(IrFolder *f, IrTest *test)
{
    bool null_passes = test->condition == IR_CASTABLE;
    IrTruth null = is_null(f, test->a);
    IrTruth truth = null == IR_TRUE ? null_passes : is_instance(f, test->a, test->b);

    if (null == IR_FALSE)
        test->condition = IR_INSTANCE;
    if (null != IR_UNKNOWN || truth == IR_UNKNOWN || truth == null_passes)
        return truth;
    *test = (IrTest){null_passes ? IR_EQ : IR_NE, test->a, ir_object(f->graph, NULL)};
    return IR_UNKNOWN;
}

static bool is_allocation(const IrNode *node)
{
    return node->op == IR_NEW || node->op == IR_NEW_ARRAY;
}

static bool is_older_than_any_allocation(const IrNode *node)
{
    return ir_is_constant(node) || node->op == IR_PARAMETER;
}

static IrNode *class_behind(IrFolder *f, const IrNode *mirror)
{
    if (mirror->op == IR_MIRROR)
        return ir_actual(mirror->inputs[0]);
    return ir_is_constant(mirror) && mirror->object && mirror->object->mirrored
               ? ir_class(f->graph, mirror->object->mirrored)
               : NULL;
}

static IrTruth decide_same(IrFolder *f, IrTest *test)
{
    IrNode *a = test->a, *b = test->b;

    if (a == b || (ir_is_constant(a) && ir_is_constant(b)))
        return a == b;
    if (ir_is(b, 0))
        return is_null(f, a);
    for (Facts facts = facts_of(f, a); next_fact(&facts);)
        if (facts.condition <= IR_NE && facts.other == b)
            return facts.condition == IR_EQ;
    if (a->type == IR_CLASS) {
        const LkClass *bound = a->op == IR_CLASS_OF && ir_is_constant(b)
                                   ? ir_stamp(f, ir_actual(a->inputs[0])).cls
                                   : NULL;
        return truth_of(false, bound && !lk_is_subtype(b->cls, bound));
    }
    if (class_behind(f, a) && class_behind(f, b)) {
        *test = (IrTest){IR_EQ, class_behind(f, a), class_behind(f, b)};
        return decide_same(f, test);
    }
    return truth_of(false,
                    (is_allocation(a) && (is_allocation(b) || is_older_than_any_allocation(b))) ||
                        (is_allocation(b) && is_older_than_any_allocation(a)));
}

IrTruth ir_decide_type(IrFolder *f, IrTest *test)
{
    if (test->condition & 1) {
        *test = ir_opposite(*test);
        IrTruth truth = ir_decide_type(f, test);
        *test = ir_opposite(*test);
        return opposite_truth(truth);
    }
    if (test->condition == IR_EQ)
        return decide_same(f, test);
    if (test->condition != IR_SUBTYPE)
        return decide_instance(f, test);
    if (ir_is_constant(test->a) && ir_is_constant(test->b))
        return lk_is_subtype(test->a->cls, test->b->cls);
    return truth_of(test->a == test->b, false);
}

static IrNode *fold_class_flag(IrFolder *f, IrNode *node, const LkClass *cls)
{
    IrHost *host = f->graph->host;
    bool truth;

    if (node->kind == IR_IS_INITIALIZED && host->class_state(host, cls) != IR_INITIALIZED)
        return node;
    if (node->kind == IR_IS_ARRAY)
        truth = cls->component;
    else if (node->kind == IR_IS_INTERFACE)
        truth = lk_is_interface(cls);
    else if (node->kind == IR_IS_PRIMITIVE)
        truth = !cls->file && !cls->component;
    else if (node->kind == IR_IS_SUBCLASS)
        truth = cls->super;
    else
        truth = node->kind == IR_IS_INITIALIZED || host->has_finalizer(host, cls);
    return ir_number(f->graph, IR_INT, truth);
}

static IrNode *fold_read_of_constant(IrFolder *f, IrNode *node, const IrNode *a)
{
    IrHost *host = f->graph->host;

    switch (node->op) {
    case IR_LENGTH:
        return ir_number(f->graph, IR_INT, a->object->length);
    case IR_COMPONENT:
        return a->cls->component ? ir_class(f->graph, a->cls->component) : NULL;
    case IR_SUPER:
        return a->cls->super ? ir_class(f->graph, a->cls->super) : NULL;
    case IR_MIRROR:
        return ir_object(f->graph, host->mirror(host, a->cls));
    case IR_CLASS_IS:
        return fold_class_flag(f, node, a->cls);
    case IR_GET_FIELD:
        return host->fold_field(host, a->object, node->field);
    case IR_GET_ELEMENT:
        return ir_is_constant(node->inputs[1])
                   ? host->fold_element(host, a->object, (int32_t)node->inputs[1]->value)
                   : NULL;
    default:
        return NULL;
    }
}

IrNode *ir_fold_read(IrFolder *f, IrNode *node)
{
    IrNode *a = node->inputs[0], *simpler = NULL;

    if (node->op == IR_CLASS_OF) {
        IrStamp stamp = ir_stamp(f, a);
        return stamp.is_exact ? ir_class(f->graph, stamp.cls) : node;
    }
    if (node->op == IR_MIRRORED)
        simpler = class_behind(f, a);
    else if (node->op == IR_LENGTH && a->op == IR_NEW_ARRAY)
        simpler = ir_actual(a->inputs[0]);
    else if (node->op == IR_GET_FIELD && a->op == IR_BOX && a->field == node->field)
        simpler = ir_actual(a->inputs[0]);
    else if (ir_is_constant(a) && a->value && node->type != IR_VECTOR &&
             !(node->flags & (IR_PUNNED | IR_WEAK)))
        simpler = fold_read_of_constant(f, node, a);
    return simpler && simpler->type == node->type ? simpler : node;
}
