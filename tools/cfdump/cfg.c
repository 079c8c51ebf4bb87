/* --cfg: each method's control-flow graph, as a cluster of a Graphviz graph. */
#include "cfdump.h"
#include "common/graphviz.h"
#include "libtext/instruction.h"
#include <jvmkit/cfg.h>

typedef struct {
    Job *job;
    const CfCode *code;
    char id[48]; /* of the method, among all those in the graph */
    GString *text;
} Drawing;

static void draw_block(Drawing *d, const CfBlock *block, uint32_t number)
{
    GString *out = d->job->out;
    CfInstruction instruction;

    g_string_append_printf(out, "    %s_%u [%slabel=", d->id, number, number ? "" : "penwidth=2, ");
    for (uint32_t bci = block->start; bci < block->end; bci += instruction.length) {
        cf_decode(d->code, bci, &instruction);
        g_string_printf(d->text, "%u: ", bci);
        instruction_add(d->text, d->job->cls, &instruction, d->code->bytes + bci);
        /* Graphviz limits the length of a string, but not of a sum of strings. */
        text_add(out, bci == block->start ? "\"" : " +\n      \"");
        graph_add_label(out, text_of(d->text));
        text_add(out, "\\l\"");
        job_relieve(d->job);
    }
    text_add(out, "];\n");
}

static void draw_edge(Drawing *d, uint32_t from, const CfEdge *edge)
{
    GString *out = d->job->out;

    g_string_append_printf(out, "    %s_%u -> %s_%u", d->id, from, d->id, edge->block);
    switch (edge->kind) {
    case CF_EDGE_NEXT:
        break;
    case CF_EDGE_BRANCH:
        text_add(out, " [color=blue]");
        break;
    case CF_EDGE_CASE:
        g_string_append_printf(out, " [color=blue, label=\"%d\"]", edge->value);
        break;
    case CF_EDGE_DEFAULT:
        text_add(out, " [color=blue, label=\"default\"]");
        break;
    case CF_EDGE_EXCEPTION:
        text_add(out, " [color=red, fontcolor=red, style=dashed, label=\"");
        graph_add_label(out, edge->value
                                 ? constant_name(d->job->cls, (uint16_t)edge->value, CF_TAG_CLASS)
                                 : cf_text("any"));
        text_add(out, "\"]");
        break;
    }
    text_add(out, ";\n");
    job_relieve(d->job);
}

static void draw_graph(Drawing *d, const CfMember *method, const CfGraph *graph)
{
    const CfClass *cls = d->job->cls;
    GString *out = d->job->out;

    constant_add(g_string_truncate(d->text, 0), cls, cls->this_index);
    text_add_char(d->text, '.');
    constant_add(d->text, cls, method->name_index);
    constant_add(d->text, cls, method->descriptor_index);
    g_string_append_printf(out, "  subgraph cluster_%s {\n    label=\"", d->id);
    graph_add_label(out, text_of(d->text));
    text_add(out, "\";\n");
    for (uint32_t i = 0; i < graph->block_count; i++)
        draw_block(d, &graph->blocks[i], i);
    for (uint32_t i = 0; i < graph->block_count; i++)
        for (uint32_t k = 0; k < graph->blocks[i].edge_count; k++)
            draw_edge(d, i, &graph->blocks[i].edges[k]);
    text_add(out, "  }\n");
}

static void draw_method(Job *job, uint32_t number)
{
    const CfMember *method = &job->cls->methods[number];
    g_autoptr(CfArena) arena = cf_arena_new();
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    const CfGraph *graph = cf_graph_build(arena, method->code, &error);
    Drawing drawing = {job, method->code, .text = text};

    g_snprintf(drawing.id, sizeof drawing.id, "c%zu_m%u", job->number, number);
    if (graph)
        draw_graph(&drawing, method, graph);
    else if (!job->fault)
        g_set_error(&job->fault, CF_ERROR, CF_ERROR_CODE,
                    "%s, in the code at byte offset %td of method %.*s", error->message,
                    method->code->bytes - job->cls->bytes,
                    CF_TEXT_ARGS(cf_utf8_or_unknown(job->cls, method->name_index)));
}

void show_cfg(Job *job, void *context)
{
    for (uint32_t i = 0; i < job->cls->method_count; i++)
        if (settings_choose(context, job->cls, &job->cls->methods[i]) && job->cls->methods[i].code)
            draw_method(job, i);
}
