#include "flow.h"

enum { LARGEST_SETS = 1 << 20, MOST_EDGES = 1 << 16, DEEPEST_LOOP = 128, UNREACHED = UINT32_MAX };

/* What an instruction does to the locals. */
typedef struct {
    uint32_t bci;
    uint16_t local;
    bool loads, stores;
} Access;

typedef struct {
    CfArena *arena;
    Flow *flow;
    Access *accesses;
    uint32_t *first_access; /* for each block, and one more */
} Analysis;

static bool make_blocks(Analysis *a, const CfGraph *graph, const CfCode *code)
{
    Flow *flow = a->flow;
    uint32_t edges = 0;

    flow->count = graph->block_count + (flow->entry_bci >= 0);
    flow->blocks = cf_arena_array(a->arena, FlowBlock, flow->count);
    flow->block_at = cf_arena_array(a->arena, uint32_t, code->length);
    for (uint32_t i = 0; i < graph->block_count; i++) {
        flow->blocks[i] = (FlowBlock){.start = graph->blocks[i].start, .end = graph->blocks[i].end};
        for (uint32_t bci = graph->blocks[i].start; bci < graph->blocks[i].end; bci++)
            flow->block_at[bci] = i;
        edges += graph->blocks[i].edge_count;
    }
    if (flow->entry_bci >= 0) {
        uint32_t bci = (uint32_t)flow->entry_bci;
        flow->entry = graph->block_count;
        flow->blocks[flow->entry] = (FlowBlock){
            .start = bci, .end = bci, .successors = &flow->block_at[bci], .successor_count = 1};
    }
    for (uint32_t i = 0; i < graph->block_count && edges <= MOST_EDGES; i++) {
        FlowBlock *block = &flow->blocks[i];
        block->successors = cf_arena_array(a->arena, uint32_t, graph->blocks[i].edge_count);
        for (const CfEdge *edge = graph->blocks[i].edges;
             block->successor_count < graph->blocks[i].edge_count; edge++) {
            block->successors[block->successor_count++] =
                flow_target(flow, i, graph->blocks[edge->block].start);
            block->handler_count += edge->kind == CF_EDGE_EXCEPTION;
        }
    }
    return edges <= MOST_EDGES;
}

static void order_blocks(const Analysis *a)
{
    Flow *flow = a->flow;
    g_autofree uint32_t *stack = g_new(uint32_t, flow->count),
                        *taken = g_new0(uint32_t, flow->count);
    uint32_t *end = cf_arena_array(a->arena, uint32_t, flow->count) + flow->count, height = 0;

    flow->ordered = end;
    flow->blocks[flow->entry].predecessor_count = 1;
    for (stack[height++] = flow->entry; height;) {
        uint32_t index = stack[height - 1];
        const FlowBlock *block = &flow->blocks[index];
        if (taken[index] == block->successor_count) {
            *--flow->ordered = stack[--height];
            continue;
        }
        uint32_t next = block->successors[block->successor_count - ++taken[index]];
        if (!flow->blocks[next].predecessor_count++)
            stack[height++] = next;
    }
    flow->ordered_count = (uint32_t)(end - flow->ordered);
    for (uint32_t i = 0; i < flow->ordered_count; i++)
        flow->blocks[flow->ordered[i]].order = i;
}

/* The entry's first predecessor is UNREACHED, which stands for the caller. */
static void list_predecessors(const Analysis *a)
{
    const Flow *flow = a->flow;

    for (FlowBlock *block = flow->blocks; block < flow->blocks + flow->count; block++) {
        block->predecessors = cf_arena_array(a->arena, uint32_t, block->predecessor_count);
        block->predecessor_count = 0;
    }
    flow->blocks[flow->entry].predecessors[flow->blocks[flow->entry].predecessor_count++] =
        UNREACHED;
    for (uint32_t i = 0; i < flow->ordered_count; i++) {
        const FlowBlock *from = &flow->blocks[flow->ordered[i]];
        for (uint32_t n = 0; n < from->successor_count; n++) {
            FlowBlock *to = &flow->blocks[from->successors[n]];
            to->predecessors[to->predecessor_count++] = flow->ordered[i];
            to->is_header |= to->order <= from->order;
        }
    }
}

static void list_accesses(const Analysis *a, const CfCode *code)
{
    const Flow *flow = a->flow;
    uint32_t count = 0;
    CfInstruction now;

    for (uint32_t i = 0; i < flow->count; i++) {
        FlowBlock *block = &flow->blocks[i];
        a->first_access[i] = count;
        for (uint32_t bci = block->start; bci < block->end; bci += now.length) {
            cf_decode(code, bci, &now);
            bool stores = now.opcode >= CF_OP_ISTORE && now.opcode <= CF_OP_ASTORE;
            bool loads = now.opcode >= CF_OP_ILOAD && now.opcode <= CF_OP_ALOAD,
                 steps = now.opcode == CF_OP_IINC;
            a->accesses[count++] = (Access){bci, now.index, loads || steps, stores || steps};
            block->throws = now.opcode == CF_OP_ATHROW;
        }
    }
    a->first_access[flow->count] = count;
}

static void put(uint64_t *set, uint32_t local, bool is_in)
{
    set[local / 64] = (set[local / 64] & ~(UINT64_C(1) << local % 64)) | (uint64_t)is_in
                                                                             << local % 64;
}

static void include(const Flow *flow, uint64_t *set, const uint64_t *more)
{
    for (uint32_t i = 0; i < flow->words; i++)
        set[i] |= more[i];
}

/* Returns whether the set at the block's start has grown. */
static bool find_live_in_block(const Analysis *a, uint32_t index, uint64_t *live, uint64_t *handled)
{
    const Flow *flow = a->flow;
    const FlowBlock *block = &flow->blocks[index];
    size_t size = flow->words * sizeof *live;
    bool has_grown = false;

    memset(live, 0, size);
    memset(handled, 0, size);
    for (uint32_t n = 0; n < block->successor_count; n++)
        include(flow, n < block->successor_count - block->handler_count ? live : handled,
                flow_live(flow, flow->blocks[block->successors[n]].start));
    for (uint32_t i = a->first_access[index + 1]; i-- > a->first_access[index];) {
        const Access *access = &a->accesses[i];
        uint64_t *row = (uint64_t *)flow_live(flow, access->bci);
        if (access->loads || access->stores)
            put(live, access->local, access->loads);
        has_grown = false;
        for (uint32_t word = 0; word < flow->words; word++) {
            live[word] |= handled[word];
            has_grown |= row[word] != live[word];
            row[word] = live[word];
        }
    }
    return has_grown;
}

static void find_live(const Analysis *a)
{
    const Flow *flow = a->flow;
    uint64_t *scratch = cf_arena_array(a->arena, uint64_t, flow->words * 2);

    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = flow->ordered_count; i--;) {
            const FlowBlock *block = &flow->blocks[flow->ordered[i]];
            bool has_grown =
                find_live_in_block(a, flow->ordered[i], scratch, scratch + flow->words);
            again |= has_grown && (block->is_header || (int32_t)block->start == flow->entry_bci);
        }
    }
}

/* Walks back from the edges that close the loop. Reaching the caller shows a second way in. */
static bool find_loop(const Analysis *a, uint32_t header, uint32_t *marks, uint32_t *work)
{
    Flow *flow = a->flow;
    FlowBlock *first = &flow->blocks[header];
    uint32_t count = 0;

    first->stored = cf_arena_array(a->arena, uint64_t, flow->words);
    marks[header] = header + 1;
    for (work[count++] = header; count;) {
        uint32_t index = work[--count];
        FlowBlock *block = &flow->blocks[index];
        if (++block->loop_depth > DEEPEST_LOOP)
            return false;
        for (uint32_t i = a->first_access[index]; i < a->first_access[index + 1]; i++)
            if (a->accesses[i].stores)
                put(first->stored, a->accesses[i].local, true);
        for (uint32_t n = 0; n < block->predecessor_count; n++) {
            uint32_t from = block->predecessors[n];
            if (from == UNREACHED || flow->blocks[from].order < first->order) {
                flow->is_irreducible |= index != header;
            } else if (marks[from] != header + 1) {
                marks[from] = header + 1;
                work[count++] = from;
            }
        }
    }
    return true;
}

const Flow *flow_analyze(CfArena *arena, const CfCode *code, int32_t entry_bci)
{
    const CfGraph *graph = cf_graph_build(arena, code, NULL);
    Flow *flow = cf_arena_array(arena, Flow, 1);
    Analysis a = {.arena = arena, .flow = flow};

    flow->entry_bci = entry_bci;
    flow->words = code->max_locals / 64 + 1;
    if (!graph || (size_t)flow->words * code->length > LARGEST_SETS ||
        !make_blocks(&a, graph, code))
        return NULL;
    g_autofree Access *accesses = a.accesses = g_new0(Access, code->length);
    g_autofree uint32_t *numbers = a.first_access = g_new0(uint32_t, flow->count * 3 + 1);
    flow->live = cf_arena_array(arena, uint64_t, (size_t)flow->words * code->length);
    order_blocks(&a);
    list_predecessors(&a);
    list_accesses(&a, code);
    find_live(&a);
    for (uint32_t i = 0; i < flow->count; i++)
        if (flow->blocks[i].is_header &&
            !find_loop(&a, i, numbers + flow->count + 1, numbers + flow->count * 2 + 1))
            return NULL;
    return flow;
}

char flow_local_type(const Flow *flow, const CfCode *code, uint32_t bci, uint32_t local)
{
    g_autofree bool *is_seen = g_new0(bool, flow->count);
    g_autofree uint32_t *work = g_new(uint32_t, flow->count + 1);
    uint32_t count = 0;
    CfInstruction now;

    for (work[count++] = flow->block_at[bci]; count;) {
        const FlowBlock *block = &flow->blocks[work[--count]];
        uint32_t at = block->start;
        for (; at < block->end && flow_set_has(flow_live(flow, at), local); at += now.length) {
            cf_decode(code, at, &now);
            CfOperands operands = cf_op_info[now.opcode].operands;
            if ((operands != CF_OPERANDS_LOCAL && operands != CF_OPERANDS_IINC) ||
                now.index != local)
                continue;
            if (now.opcode >= CF_OP_ISTORE && now.opcode <= CF_OP_ASTORE)
                break;
            return now.opcode == CF_OP_IINC ? 'I' : cf_op_info[now.opcode].stack[1];
        }
        /* Where the value is lost, only a handler can still want it. */
        for (uint32_t n = at < block->end ? block->successor_count - block->handler_count : 0;
             n < block->successor_count; n++) {
            uint32_t next = block->successors[n];
            if (!is_seen[next] && flow_set_has(flow_live(flow, flow->blocks[next].start), local)) {
                is_seen[next] = true;
                work[count++] = next;
            }
        }
    }
    return 'I';
}
