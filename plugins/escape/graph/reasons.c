/* Explanations. They are trees of static text while the graph is solved, and words only at the end.
 */
#include "graph.h"
#include <jvmkit/descriptor.h>

const Reason *reason_at(const Graph *g, const IrNode *at, Reason reason)
{
    Reason *placed = ir_array(g->ir, Reason, 1);

    *placed = reason;
    if (at && at->place) {
        placed->method = at->place->method;
        placed->bci = at->place->bci;
    } else if (at && at->state) {
        placed->method = at->state->method;
        placed->bci = at->state->bci;
    }
    return placed;
}

const Reason *joined(const Graph *g, const Reason *first, const Reason *second)
{
    if (!first || !second)
        return first ? first : second;
    return because(g, NULL, .inner = first, .next = second);
}

const Reason *held_by(const Graph *g, const Object *holder)
{
    if (holder->kind == ALLOCATED)
        return because(g, holder->node, holder->cls ? "held by the " : "held by an array", " made",
                       .cls = holder->cls, .next = holder->why);
    if (holder->kind == OUTSIDE)
        return because(g, NULL, .before = "held by an object from elsewhere");
    bool is_receiver = holder->kind == PARAMETER && holder->node->value == 0 &&
                       !(g->ir->method->access & CF_ACC_STATIC);
    return because(g, NULL, is_receiver ? "held by the receiver of " : "held by an argument of ",
                   .callee = g->ir->method, .next = holder->why);
}

static uint32_t flatten_after(const Reason *reason, Reason *steps, uint32_t count)
{
    for (; reason && count < LONGEST_CHAIN; reason = reason->next) {
        if (reason->before) {
            steps[count] = *reason;
            steps[count].inner = steps[count].next = NULL;
            count++;
        }
        count = flatten_after(reason->inner, steps, count);
    }
    return count;
}

uint32_t flatten(const Reason *reason, Reason steps[LONGEST_CHAIN])
{
    return flatten_after(reason, steps, 0);
}

void append_class(GString *out, const LkClass *cls)
{
    g_autoptr(GString) name = g_string_new(cls->component ? "" : cls->name->text);
    size_t start = 0;

    if (cls->component)
        cf_append_type(name, lk_text(cls->name));
    for (size_t i = 0; i < name->len; i++)
        if (name->str[i] == '/' || name->str[i] == '.')
            start = i + 1;
    g_string_append(out, name->str + start);
}

static const char *text_of(const Graph *g, const Reason *step)
{
    g_autoptr(GString) text = g_string_new(step->before);
    const LkClass *cls = step->field    ? step->field->owner
                         : step->callee ? step->callee->owner
                                        : step->cls;

    if (cls)
        append_class(text, cls);
    if (step->field || step->callee)
        g_string_append_printf(text, ".%s",
                               (step->field ? step->field->name : step->callee->name)->text);
    if (step->after)
        g_string_append(text, step->after);
    return memcpy(ir_array(g->ir, char, text->len + 1), text->str, text->len);
}

const IrWhy *explain(const Graph *g, const Reason *reason)
{
    Reason steps[LONGEST_CHAIN];
    const IrWhy *chain = NULL;

    for (uint32_t i = flatten(reason, steps); i--;) {
        IrWhy *why = ir_array(g->ir, IrWhy, 1);
        *why = (IrWhy){text_of(g, &steps[i]), steps[i].method, steps[i].bci, chain};
        chain = why;
    }
    return chain;
}
