/* A graph for Graphviz: a box for each block, and a frame around each loop. */
#include "printer.h"

/* Graphviz limits the length of one quoted piece. */
enum { LONGEST_PIECE = 4000 };

/* Moves what has been printed to `dot`, as one string. `line_end` is how its lines are aligned. */
static void move_as_string(Printer *p, GString *dot, const char *line_end)
{
    g_autofree char *text = g_utf8_make_valid(p->out->str, -1);
    uint32_t length = 0;

    g_string_append_c(dot, '"');
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (++length % (LONGEST_PIECE / 8) == 0)
            g_string_append(dot, "\" + \"");
        if (c == '\n')
            g_string_append(dot, line_end);
        else if (c == '&')
            g_string_append(dot, "&amp;");
        else if (c == '"' || c == '\\')
            g_string_append_printf(dot, "\\%c", (char)c);
        else
            g_string_append_unichar(dot, g_unichar_isprint(c) ? c : '?');
    }
    g_string_append_c(dot, '"');
    g_string_truncate(p->out, 0);
}

static void draw_block(Printer *p, GString *dot, const IrBlock *block)
{
    ir_put_label(p, block);
    put(p, "\n");
    IR_EACH_NODE(block, node) {
        put(p, "  ");
        ir_put_node(p, node);
        if (node->place && node->place->line > 0)
            put(p, "  (line %d)", node->place->line);
        put(p, "\n");
    }
    g_string_append_printf(dot, "  b%u [label=", block->order);
    move_as_string(p, dot, "\\l");
    g_string_append(dot, "];\n");
}

static void put_edge_label(Printer *p, const IrNode *last, uint32_t index)
{
    if (last->op == IR_IF)
        put(p, " %s", index ? "false" : "true");
    if (last->op == IR_CATCH && index)
        put(p, " thrown");
    if (last->op != IR_SWITCH)
        return;
    put(p, "%s", index ? "" : " default");
    for (uint32_t i = 0; i < last->cases->count; i++)
        if (last->cases->rows[i].successor == index)
            put(p, " %d", last->cases->rows[i].key);
}

static void draw_edges(Printer *p, GString *dot, const IrBlock *block)
{
    for (uint32_t i = 0; block->last && i < block->successor_count; i++) {
        const IrBlock *to = block->successors[i];
        g_string_append_printf(dot, "  b%u -> b%u [%slabel=", block->order, to->order,
                               to->order <= block->order ? "style=dashed, " : "");
        put_edge_label(p, block->last, i);
        move_as_string(p, dot, "\\n");
        g_string_append(dot, "];\n");
    }
}

void ir_print_dot(const IrGraph *graph, GString *out)
{
    g_autoptr(GString) label = g_string_new(graph->title);
    g_auto(Printer) p = ir_printer(graph, label);

    if (!graph->title)
        ir_put_heading(&p);
    g_string_append(out, "digraph {\n  graph [fontname=monospace, labelloc=t, label=");
    move_as_string(&p, out, "\\n");
    g_string_append(out, "];\n  node [fontname=monospace, fontsize=10, shape=box];\n"
                         "  edge [fontname=monospace, fontsize=10];\n");
    IR_EACH_BLOCK(graph, block) {
        if (ir_is_header(block))
            g_string_append_printf(
                out, "  subgraph cluster_b%u { label=loop; labeljust=l; color=gray;\n",
                block->order);
        draw_block(&p, out, block);
        for (const IrLoop *loop = block->loop; loop && loop->end == block->order + 1;
             loop = loop->parent)
            g_string_append(out, "  }\n");
    }
    IR_EACH_BLOCK(graph, block)
        draw_edges(&p, out, block);
    g_string_append(out, "}\n");
}
