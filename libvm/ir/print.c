/* The text form of a graph. */
#include <jvmkit/ir.h>

typedef struct {
    const IrGraph *graph;
    GString *out;
    bool *has_shown_state, *has_shown_virtual;
} Printer;

char *ir_method_name(const LkMethod *method)
{
    g_autofree char *owner = lk_class_name(method->owner);

    return g_strconcat(owner, ".", method->name->text, method->descriptor->text, NULL);
}

static void print_value(const Printer *p, IrNode *value)
{
    value = ir_actual(value);
    if (!value)
        g_string_append(p->out, " _");
    else if (!ir_is_constant(value))
        g_string_append_printf(p->out, " v%u", value->id);
    else if (value->type == IR_CLASS)
        g_string_append_printf(p->out, " class:%s", value->cls->name->text);
    else if (value->type == IR_REF && value->object)
        g_string_append_printf(p->out, " object:%u:%s", value->object->number, value->cls->name->text);
    else
        g_string_append_printf(p->out, " %s:%" G_GINT64_FORMAT, ir_type_names[value->type], value->value);
}

static void print_node(const Printer *p, const IrNode *node);

static void print_virtuals(const Printer *p, IrNode *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const IrNode *value = ir_actual(values[i]);
        if (!value || value->op != IR_VIRTUAL || p->has_shown_virtual[value->id])
            continue;
        p->has_shown_virtual[value->id] = true;
        print_virtuals(p, value->inputs, value->input_count);
        print_node(p, value);
    }
}

static void print_state(const Printer *p, const IrState *state)
{
    static const char *const resumes[] = {"before", "during", "entered", "thrown"};

    if (!state || p->has_shown_state[state->id])
        return;
    p->has_shown_state[state->id] = true;
    print_state(p, state->outer);
    print_virtuals(p, state->values, state->count);
    g_autofree char *name = ir_method_name(state->method);
    g_string_append_printf(p->out, "      s%u = %s %s %u", state->id, resumes[state->resume], name, state->bci);
    for (uint32_t i = 0; i < state->count; i++)
        print_value(p, state->values[i]);
    if (state->outer)
        g_string_append_printf(p->out, " in s%u", state->outer->id);
    g_string_append_c(p->out, '\n');
}

static void print_details(const Printer *p, const IrNode *node)
{
    g_autofree char *callee = node->op == IR_CALL && node->kind != IR_CALL_SERVICE ? ir_method_name(node->method) : NULL;

    if (node->op == IR_CALL)
        g_string_append_printf(p->out, " %s", callee ? callee : ir_service_names[node->service]);
    if (node->op == IR_GET_FIELD || node->op == IR_PUT_FIELD)
        g_string_append_printf(p->out, " %s.%s", node->field->owner->name->text, node->field->name->text);
    if (node->op == IR_PARAMETER || node->op == IR_VIRTUAL)
        g_string_append_printf(p->out, " %" G_GINT64_FORMAT, node->value);
    if (node->op == IR_GUARD || node->op == IR_DEOPTIMIZE)
        g_string_append_printf(p->out, " %s@%u", ir_reason_names[node->cause.reason], node->cause.bci);
    if (node->op == IR_NEW || node->op == IR_NEW_ARRAY || node->op == IR_VIRTUAL)
        g_string_append_printf(p->out, " %s", node->cls->name->text);
    if (node->state)
        g_string_append_printf(p->out, " s%u", node->state->id);
}

static void print_node(const Printer *p, const IrNode *node)
{
    print_state(p, node->state);
    g_string_append(p->out, "  ");
    if (node->type != IR_VOID)
        g_string_append_printf(p->out, "v%u = %s ", node->id, ir_type_names[node->type]);
    g_string_append(p->out, ir_op_info[node->op].name);
    if (node->kind)
        g_string_append_printf(p->out, ".%c", node->kind);
    if (ir_has(node, IR_TESTS))
        g_string_append_printf(p->out, " %s", ir_condition_names[node->condition]);
    for (uint32_t i = 0; i < node->input_count; i++)
        print_value(p, node->inputs[i]);
    print_details(p, node);
    for (uint32_t i = 0; ir_has(node, IR_ENDS) && i < node->block->successor_count; i++)
        g_string_append_printf(p->out, " b%u", node->block->successors[i]->id);
    g_string_append_c(p->out, '\n');
}

void ir_print(const IrGraph *graph, GString *out)
{
    g_autofree bool *shown = g_new0(bool, graph->state_count + graph->node_count);
    const Printer p = {graph, out, shown, shown + graph->state_count};

    IR_EACH_BLOCK(graph, block) {
        g_string_append_printf(out, "b%u %g from", block->id, block->frequency);
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            g_string_append_printf(out, " b%u", block->predecessors[i]->id);
        g_string_append_c(out, '\n');
        IR_EACH_NODE(block, node)
            print_node(&p, node);
    }
}
