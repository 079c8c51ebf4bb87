/* A connection graph for Graphviz: objects coloured by their reach, and the fields between them. */
#include "graph.h"

static void append_quoted(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);

    g_string_append_c(out, '"');
    for (const char *c = valid; *c; c++) {
        if (*c == '"' || *c == '\\' || *c == '\n')
            g_string_append_c(out, '\\');
        if (*c == '&')
            g_string_append(out, "&amp;");
        else
            g_string_append_c(out, *c == '\n' ? 'n' : g_ascii_iscntrl(*c) ? '?' : *c);
    }
    g_string_append_c(out, '"');
}

static void append_place(const Graph *g, GString *label, const IrPlace *place)
{
    IrHost *host = g->ir->host;
    int32_t line = cf_code_line(host->code(host, place->method), place->bci);

    g_string_append_printf(label, "\nin %s, %s %d", place->method->name->text,
                           line < 0 ? "bci" : "line", line < 0 ? (int32_t)place->bci : line);
}

static void append_label(const Graph *g, GString *label, const Object *object)
{
    const IrPlace *place = object->node->place;
    const IrWhy *why = explain(g, object->why);

    if (object->cls)
        append_class(label, object->cls);
    else
        g_string_append(label, "array");
    if (object->node->op == IR_CALL)
        g_string_append_printf(label, " from %s", object->node->method->name->text);
    if (place)
        append_place(g, label, place);
    if (why)
        g_string_append_printf(label, "\n%s", why->text);
}

static void draw_object(const Graph *g, GString *out, const Object *object)
{
    g_autoptr(GString) label = g_string_new(NULL);
    const char *colour = object->reach == CAPTURED ? "#c7e9c0"
                         : object->reach == LENT   ? "#fee391"
                                                   : "#fcbba1";

    append_label(g, label, object);
    g_string_append_printf(out,
                           "  o%u [fillcolor=\"%s\", style=\"filled%s\", label=", object->number,
                           colour, object->node->op == IR_CALL ? ",dashed" : "");
    append_quoted(out, label->str);
    g_string_append(out, "];\n");
}

static void draw_field(GString *out, const Object *holder, const Field *field)
{
    for (uint32_t i = 0; i < field->stored->count; i++) {
        const Object *value = field->stored->members[i].object;
        if (value->kind != ALLOCATED)
            continue;
        g_string_append_printf(out, "  o%u -> o%u [label=", holder->number, value->number);
        append_quoted(out, field->field ? field->field->name->text : "[ ]");
        g_string_append(out, "];\n");
    }
}

void draw_connections(IrEscapeJob *job, GString *out)
{
    const Graph *g = read_graph(job, false);
    g_autofree char *name = ir_method_name(job->graph->method);
    g_autofree char *title = g_strconcat(
        name, "\ngreen: no escape, yellow: argument, red: global, dashed: made by a callee", NULL);

    g_string_append(out, "  rankdir=LR;\n  label=");
    append_quoted(out, title);
    g_string_append(out, ";\n");
    for (const Object *object = g->objects; object; object = object->next) {
        if (object->kind == ALLOCATED)
            draw_object(g, out, object);
        for (const Field *field = object->fields; field; field = field->next)
            draw_field(out, object, field);
    }
}
