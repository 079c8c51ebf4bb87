#include <jvmkit/cfg.h>

enum { INSTRUCTION = 1, LEADER = 2 };

/* Marks where instructions and blocks start. False if a block would start inside an instruction. */
static bool mark_leaders(const CfCode *code, uint8_t *marks)
{
    CfInstruction instruction;

    marks[0] = LEADER;
    marks[code->length] |= INSTRUCTION;
    for (uint32_t bci = 0; bci < code->length; bci += instruction.length) {
        if (!cf_decode(code, bci, &instruction))
            return false;
        marks[bci] |= INSTRUCTION;
        if (cf_op_info[instruction.opcode].flow != CF_FLOW_NEXT)
            marks[bci + instruction.length] |= LEADER;
        for (uint32_t n = 0; n < cf_target_count(&instruction); n++) {
            if (cf_target(&instruction, n) >= code->length)
                return false;
            marks[cf_target(&instruction, n)] |= LEADER;
        }
    }
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const CfHandler *row = &code->handlers[i];

        if (row->start > row->end || row->end > code->length || row->target >= code->length)
            return false;
        marks[row->start] |= LEADER;
        marks[row->end] |= LEADER;
        marks[row->target] |= LEADER;
    }
    return !memchr(marks, LEADER, code->length);
}

static void add_edge(GArray *edges, CfEdgeKind kind, uint32_t block, int32_t value)
{
    CfEdge edge = {kind, block, value};

    g_array_append_val(edges, edge);
}

static void find_edges(const CfCode *code, const CfBlock *block, const uint32_t *block_at,
                       GArray *edges)
{
    CfInstruction last;

    cf_decode(code, block->start, &last);
    while (last.bci + last.length < block->end)
        cf_decode(code, last.bci + last.length, &last);
    if (cf_falls_through(last.opcode) && block->end < code->length)
        add_edge(edges, CF_EDGE_NEXT, block_at[block->end], 0);
    for (uint32_t n = 0; n < last.case_count; n++)
        add_edge(edges, CF_EDGE_CASE, block_at[cf_target(&last, n)], cf_switch_case(&last, n).key);
    if (cf_target_count(&last))
        add_edge(edges, last.cases ? CF_EDGE_DEFAULT : CF_EDGE_BRANCH, block_at[last.target], 0);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const CfHandler *row = &code->handlers[i];

        if (row->start <= block->start && block->start < row->end)
            add_edge(edges, CF_EDGE_EXCEPTION, block_at[row->target], row->catch_type);
    }
}

static const CfGraph *fail(GError **error, const char *problem)
{
    g_set_error_literal(error, CF_ERROR, CF_ERROR_CODE, problem);
    return NULL;
}

const CfGraph *cf_graph_build(CfArena *arena, const CfCode *code, GError **error)
{
    g_autofree uint8_t *marks = g_malloc0((size_t)code->length + 1);
    g_autofree uint32_t *block_at = g_new(uint32_t, code->length);
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(CfEdge));
    uint32_t count = 0;

    if (!mark_leaders(code, marks))
        return fail(error, "an instruction, a branch target or an exception handler is malformed");
    for (uint32_t bci = 0; bci < code->length; bci++) {
        count += marks[bci] >= LEADER;
        block_at[bci] = count - 1;
    }
    CfBlock *blocks = cf_arena_array(arena, CfBlock, count);
    for (uint32_t bci = 0; bci < code->length; bci++)
        blocks[block_at[bci]].end = bci + 1;
    for (uint32_t i = 0, total = 0; i < count; i++) {
        blocks[i].start = i ? blocks[i - 1].end : 0;
        g_array_set_size(edges, 0);
        find_edges(code, &blocks[i], block_at, edges);
        if ((total += edges->len) > CF_MAX_EDGES)
            return fail(error, "the control-flow graph has too many edges");
        if (edges->len)
            blocks[i].edges = memcpy(cf_arena_array(arena, CfEdge, edges->len), edges->data,
                                     edges->len * sizeof(CfEdge));
        blocks[i].edge_count = edges->len;
    }
    CfGraph *graph = cf_arena_array(arena, CfGraph, 1);
    *graph = (CfGraph){blocks, count};
    return graph;
}
