/* --graph: the chosen entries and all that they refer to, as a cluster of a Graphviz graph. */
#include "common/graphviz.h"
#include "cpdump.h"

typedef struct {
    Pool *pool;
    bool *shown, *row_shown; /* entries, and rows of BootstrapMethods */
} Drawing;

/* The row that entry `index` names, or -1. */
static int32_t bootstrap_of(const CfClass *cls, uint32_t index)
{
    CfTag tag = cf_tag(cls, index);
    bool is_dynamic = tag == CF_TAG_DYNAMIC || tag == CF_TAG_INVOKE_DYNAMIC;

    return is_dynamic && cf_first(cls, index) < cls->bootstrap_count ? cf_first(cls, index) : -1;
}

/* A row's method for 0, then its arguments. */
static uint16_t row_operand(const CfBootstrap *row, size_t n)
{
    return n ? cf_u2(row->arguments + 2 * (n - 1)) : row->handle_index;
}

static bool show(Drawing *d, uint16_t index)
{
    bool is_new = cf_tag(d->pool->cls, index) && !d->shown[index];

    if (is_new)
        d->shown[index] = true;
    return is_new;
}

/* Dynamic constants can form a chain of any length, so they are followed with a work list. */
static void show_bootstraps(Drawing *d)
{
    const CfClass *cls = d->pool->cls;
    uint16_t *pending = cf_arena_array(d->pool->job->arena, uint16_t, cls->pool_count);
    uint32_t count = 0;

    for (uint32_t index = 1; index < cls->pool_count; index++)
        if (d->pool->chosen[index] && show(d, (uint16_t)index))
            pending[count++] = (uint16_t)index;
    while (count) {
        int32_t row = bootstrap_of(cls, pending[--count]);

        if (row < 0 || d->row_shown[row])
            continue;
        d->row_shown[row] = true;
        for (size_t n = 0; n <= cls->bootstraps[row].argument_count; n++)
            if (show(d, row_operand(&cls->bootstraps[row], n)))
                pending[count++] = row_operand(&cls->bootstraps[row], n);
    }
}

static void draw_entry(Drawing *d, uint16_t index)
{
    Pool *pool = d->pool;
    GString *out = pool->job->out;
    size_t id = pool->job->number;

    constant_add(g_string_truncate(pool->scratch, 0), pool->cls, index);
    g_string_append_printf(out, "    c%zu_%u [%slabel=\"#%u %s\\n", id, index,
                           pool->uses.reached[index] ? "" : "style=dashed, ", index,
                           cf_tag_name(cf_tag(pool->cls, index)));
    graph_add_label(out, text_of(pool->scratch));
    text_add(out, "\"];\n");
    for (uint32_t at = pool->uses.first[index]; at < pool->uses.first[index + 1]; at++) {
        const Use *use = use_at(&pool->uses, at);

        if (d->shown[use->holder])
            g_string_append_printf(out, "    c%zu_%u -> c%zu_%u [label=\"%s\"];\n", id, use->holder,
                                   id, index, use->role);
    }
    if (bootstrap_of(pool->cls, index) >= 0)
        g_string_append_printf(out, "    c%zu_%u -> c%zu_b%d;\n", id, index, id,
                               bootstrap_of(pool->cls, index));
    job_relieve(pool->job);
}

static void draw_row(Drawing *d, uint32_t number)
{
    const CfBootstrap *row = &d->pool->cls->bootstraps[number];
    Job *job = d->pool->job;

    g_string_append_printf(job->out, "    c%zu_b%u [shape=ellipse, label=\"bootstrap %u\"];\n",
                           job->number, number, number);
    for (size_t n = 0; n <= row->argument_count; n++)
        if (cf_tag(job->cls, row_operand(row, n)))
            g_string_append_printf(job->out, "    c%zu_b%u -> c%zu_%u [label=\"%s\"];\n",
                                   job->number, number, job->number, row_operand(row, n),
                                   n ? "argument" : "method");
    job_relieve(job);
}

void view_graph(Pool *pool, G_GNUC_UNUSED Query *query)
{
    const CfClass *cls = pool->cls;
    Job *job = pool->job;
    Drawing d = {pool, cf_arena_array(job->arena, bool, cls->pool_count),
                 cf_arena_array(job->arena, bool, cls->bootstrap_count)};

    show_bootstraps(&d);
    uses_spread(&pool->uses, d.shown);
    g_string_append_printf(job->out, "  subgraph cluster_c%zu {\n    label=\"", job->number);
    graph_add_label(job->out, constant_name(cls, cls->this_index, CF_TAG_CLASS));
    text_add(job->out, "\";\n");
    for (uint32_t index = 1; index < cls->pool_count; index++)
        if (d.shown[index])
            draw_entry(&d, (uint16_t)index);
    for (uint32_t row = 0; row < cls->bootstrap_count; row++)
        if (d.row_shown[row])
            draw_row(&d, row);
    text_add(job->out, "  }\n");
}
