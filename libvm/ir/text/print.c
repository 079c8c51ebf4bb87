/* The text form of a graph: its blocks, and then all that they refer to. */
#include "printer.h"

enum { PLACE_COLUMN = 64 };

char *ir_method_name(const LkMethod *method)
{
    g_autofree char *owner = lk_class_name(method->owner);

    return g_strconcat(owner, ".", method->name->text, method->descriptor->text, NULL);
}

uint32_t ir_number_in(Numbering *numbering, const void *item)
{
    void *number = NULL;

    if (g_hash_table_lookup_extended(numbering->numbers, item, NULL, &number))
        return GPOINTER_TO_UINT(number);
    g_hash_table_insert(numbering->numbers, (void *)item, GUINT_TO_POINTER(numbering->items->len));
    g_ptr_array_add(numbering->items, (void *)item);
    return numbering->items->len - 1;
}

static guint hash_call(const void *place)
{
    return g_direct_hash(((const IrPlace *)place)->outer);
}

static gboolean is_same_call(const void *first, const void *second)
{
    const IrPlace *a = first, *b = second;

    return a->outer == b->outer && a->method == b->method;
}

#define NUMBERINGS(p)                                                                           \
    {                                                                                           \
        &(p)->values, &(p)->states, &(p)->objects, &(p)->counters, &(p)->classes, &(p)->fields, \
            &(p)->calls                                                                         \
    }

Printer ir_printer(const IrGraph *graph, GString *out)
{
    Printer p = {.graph = graph,
                 .out = out,
                 .spellings = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                 .name_counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    Numbering *all[] = NUMBERINGS(&p);

    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        all[i]->numbers = all[i] == &p.calls ? g_hash_table_new(hash_call, is_same_call)
                                             : g_hash_table_new(NULL, NULL);
        all[i]->items = g_ptr_array_new();
    }
    IR_EACH_BLOCK(graph, block)
        IR_EACH_NODE(block, node)
            if (node->type != IR_VOID)
                ir_number_in(&p.values, node);
    return p;
}

void ir_printer_clear(Printer *p)
{
    Numbering *all[] = NUMBERINGS(p);

    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        g_hash_table_unref(all[i]->numbers);
        g_ptr_array_unref(all[i]->items);
    }
    g_hash_table_unref(p->spellings);
    g_hash_table_unref(p->name_counts);
}

static void put_values(Printer *p, const char *heading, IrNode *const *values, uint32_t count)
{
    put(p, "%s", count ? heading : "");
    for (uint32_t i = 0; i < count; i++) {
        const IrNode *value = ir_actual(values[i]);
        if (!value)
            put(p, " _");
        else if (ir_is_constant(value))
            ir_put_constant(p, value);
        else
            put(p, " v%u", ir_number_in(&p->values, value));
    }
}

/* Outer states get the lower numbers, so that each line refers to earlier ones. */
static uint32_t number_of_state(Printer *p, const IrState *state)
{
    if (state->outer)
        number_of_state(p, state->outer);
    return ir_number_in(&p->states, state);
}

static bool is_inlined(const Printer *p, const IrPlace *place)
{
    return place && (place->outer || place->method != p->graph->method);
}

static uint32_t number_of_call(Printer *p, const IrPlace *place)
{
    if (is_inlined(p, place->outer))
        number_of_call(p, place->outer);
    return ir_number_in(&p->calls, place);
}

static void put_place(Printer *p, const IrPlace *place)
{
    put(p, " @%u", place->bci);
    if (place->line > 0)
        put(p, " line %d", place->line);
    if (is_inlined(p, place))
        put(p, " in i%u", number_of_call(p, place));
}

static void put_kind(Printer *p, const IrNode *node)
{
    const KindName *row = ir_kind_names;

    while (row->name && (row->op != node->op || row->kind != node->kind))
        row++;
    if (row->name)
        put(p, ".%s", row->name);
    else if (node->kind && ir_subject_of(node) != OF_FIELD)
        put(p, ".%c", node->kind);
}

static void put_subject(Printer *p, const IrNode *node)
{
    switch (ir_subject_of(node)) {
    case OF_NUMBER:
        put(p, " %" G_GINT64_FORMAT, node->value);
        break;
    case OF_CLASS:
        ir_put_class(p, node->cls);
        ir_note_layout(p, node->cls);
        break;
    case OF_FIELD:
        ir_put_field(p, node->field);
        break;
    case OF_METHOD:
        ir_put_method(p, node->method);
        break;
    case OF_SERVICE:
        put(p, " %s", ir_service_names[node->service]);
        break;
    case OF_TALLY:
        put(p, " %s", ir_tally_names[node->value]);
        break;
    case NO_SUBJECT:
        break;
    }
}

static void put_attributes(Printer *p, const IrNode *node)
{
    if (node->cls && ir_subject_of(node) != OF_CLASS) {
        put(p, " is");
        ir_put_class(p, node->cls);
    }
    if (node->flags & IR_DISPLACED) {
        put(p, " plus %" G_GINT64_FORMAT, node->value);
    } else if (node->op == IR_GET_ELEMENT && node->holder) {
        put(p, " of");
        ir_put_class(p, node->holder);
    }
    if (node->op == IR_VIRTUAL && node->value)
        put(p, " locks %" G_GINT64_FORMAT, node->value);
    if (has_counters(node))
        put(p, " c%u", ir_number_in(&p->counters, node->counters));
    ir_put_flags(p, ir_flag_names, node->flags & ~implied_flags(node));
    if (has_cause(node))
        put(p, " for %s@%u", ir_reason_names[node->cause.reason], node->cause.bci);
    if (node->state)
        put(p, " s%u", number_of_state(p, node->state));
}

void ir_put_node(Printer *p, const IrNode *node)
{
    if (node->type != IR_VOID)
        put(p, "v%u = %s ", ir_number_in(&p->values, node), ir_type_names[node->type]);
    put(p, "%s", ir_op_info[node->op].name);
    put_kind(p, node);
    if (ir_has(node, IR_TESTS))
        put(p, " %s", ir_condition_names[node->condition]);
    put_subject(p, node);
    put_values(p, "", node->inputs, node->input_count);
    put_attributes(p, node);
}

static void put_blocks(Printer *p, const char *heading, IrBlock *const *blocks, uint32_t count)
{
    put(p, "%s", count ? heading : "");
    for (uint32_t i = 0; i < count; i++)
        put(p, " b%u", blocks[i]->order);
}

static void put_line(Printer *p, const char *indent, const IrNode *node)
{
    const IrBlock *block = node->block;
    size_t start = p->out->len;

    put(p, "%s", indent);
    ir_put_node(p, node);
    if (ir_has(node, IR_ENDS))
        put_blocks(p, " ->", block->successors, block->successor_count);
    for (uint32_t i = 0; node->op == IR_SWITCH && i < node->cases->count; i++)
        put(p, " %d:b%u", node->cases->rows[i].key,
            block->successors[node->cases->rows[i].successor]->order);
    if (node->place) {
        put(p, "%*s", (int)(PLACE_COLUMN - MIN(p->out->len - start, PLACE_COLUMN)), "");
        put_place(p, node->place);
    }
    put(p, "\n");
}

void ir_put_label(Printer *p, const IrBlock *block)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    put(p, "b%u", block->order);
    put_blocks(p, " from", block->predecessors, block->predecessor_count);
    if (!g_str_equal(g_ascii_formatd(text, sizeof text, "%g", block->frequency), "1"))
        put(p, " frequency %s", text);
}

static void put_state(Printer *p, const IrState *state, uint32_t number)
{
    uint32_t locals = MIN(state->local_count, state->count), base = MIN(locals + 1, state->count);

    put(p, "s%u = %s", number, ir_resume_names[state->resume]);
    if (state->method != p->graph->method)
        ir_put_method(p, state->method);
    put(p, " @%u", state->bci);
    put_values(p, " locals", state->values, locals);
    put_values(p, " lock", state->values + locals, base > locals && state->values[locals]);
    put_values(p, " stack", state->values + base, state->count - base);
    if (state->outer)
        put(p, " in s%u", number_of_state(p, state->outer));
    put(p, "\n");
}

static void put_call(Printer *p, const IrPlace *place, uint32_t number)
{
    put(p, "i%u = inlined", number);
    ir_put_method(p, place->method);
    if (place->outer)
        put_place(p, place->outer);
    put(p, "\n");
}

/* Each list may grow while it, or one before it, is printed. */
static void put_appendix(Printer *p)
{
    for (uint32_t i = 0; i < p->states.items->len; i++)
        put_state(p, p->states.items->pdata[i], i);
    for (uint32_t i = 0; i < p->values.items->len; i++)
        if (((const IrNode *)p->values.items->pdata[i])->op == IR_VIRTUAL)
            put_line(p, "", p->values.items->pdata[i]);
    for (uint32_t i = 0; i < p->calls.items->len; i++)
        put_call(p, p->calls.items->pdata[i], i);
    ir_put_declarations(p);
}

void ir_put_heading(Printer *p)
{
    put(p, "graph");
    ir_put_method(p, p->graph->method);
    ir_put_flags(p, ir_modifier_names, p->graph->method->access & CF_ACC_STATIC);
    if (p->graph->entry_bci != IR_USUAL_ENTRY)
        put(p, " @%d", p->graph->entry_bci);
    if (p->graph->is_irreducible)
        put(p, " irreducible");
}

void ir_print(const IrGraph *graph, GString *out)
{
    g_auto(Printer) p = ir_printer(graph, out);
    g_auto(GStrv) title = g_strsplit_set(graph->title ? graph->title : "", "\r\n", 0);

    for (char **line = title; *line; line++)
        put(&p, "#%s%s\n", **line ? " " : "", *line);
    ir_put_heading(&p);
    put(&p, "\n");
    IR_EACH_BLOCK(graph, block) {
        ir_put_label(&p, block);
        put(&p, "%s\n", ir_is_header(block) ? "  # loop" : "");
        IR_EACH_NODE(block, node)
            put_line(&p, "    ", node);
    }
    put(&p, "\n");
    size_t length = out->len;
    put_appendix(&p);
    put(&p, "%s", out->len > length ? "\n" : "");
}

char *ir_line_of(const IrGraph *graph, const IrBlock *block, const IrNode *node)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_auto(Printer) p = ir_printer(graph, out);

    /* The nodes before it decide its numbers. */
    IR_EACH_BLOCK(graph, earlier) {
        IR_EACH_NODE(earlier, other) {
            g_string_printf(out, "b%u, ", earlier->order);
            ir_put_node(&p, other);
            if (other == node)
                return g_strdup(out->str);
        }
    }
    return g_strdup_printf("b%u", block->order);
}
