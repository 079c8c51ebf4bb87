/* Reading graphs. The lines of each are taken sort by sort, so most may stand in any order. */
#include "../check.h"
#include "reader.h"

/* In the order in which they are read. The last five start with a label, or may. */
typedef enum { CLASS, FIELD, HEADING, OBJECT, CALL, STATE, NODE, BLOCK, BLANK } Sort;

static Sort sort_of(const Line *line)
{
    const char *word = line->words[0];

    if (!word)
        return BLANK;
    if (g_str_equal(word, "class") || g_str_equal(word, "interface"))
        return CLASS;
    if (g_str_equal(word, "field") || g_str_equal(word, "graph"))
        return *word == 'f' ? FIELD : HEADING;
    if (ir_is_label(word, 'o') || ir_is_label(word, 'i'))
        return *word == 'o' ? OBJECT : CALL;
    return ir_is_label(word, 's') ? STATE : ir_is_label(word, 'b') ? BLOCK : NODE;
}

static void read_heading(Reader *r)
{
    take(r);
    LkMethod *method = ir_take_method(r);

    if (take_if(r, "static") && method)
        method->access |= CF_ACC_STATIC;
    r->graph->method = method;
    if (*peek(r) == '@')
        r->graph->entry_bci = (int32_t)ir_take_bci(r);
    r->graph->is_irreducible = take_if(r, "irreducible");
}

/* The edges are there; this gives them the order that the phis go by. */
static void take_predecessors(Reader *r, IrBlock *block)
{
    uint32_t count = 0;

    for (; ir_is_label(peek(r), 'b'); count++) {
        const char *word = take(r);
        IrBlock *from = ir_meaning_of(r, word, 'b', "a block");
        uint32_t i = count;
        while (i < block->predecessor_count && block->predecessors[i] != from)
            i++;
        if (i == block->predecessor_count) {
            ir_refuse(r, "%s does not lead here, or is listed twice", word);
            return;
        }
        block->predecessors[i] = block->predecessors[count];
        block->predecessors[count] = from;
    }
    if (count != block->predecessor_count)
        ir_refuse(r, "it lists %u of the %u blocks that lead here", count,
                  block->predecessor_count);
}

static void read_block(Reader *r)
{
    char *end = NULL;

    take(r);
    if (take_if(r, "from"))
        take_predecessors(r, r->line->block);
    if (!take_if(r, "frequency"))
        return;
    const char *word = take(r);
    r->line->block->frequency = (float)g_ascii_strtod(word, &end);
    if (!*word || *end || !(r->line->block->frequency >= 0))
        ir_refuse_word(r, word, "a frequency such as 0.5");
}

/* Blocks and nodes are made first, as a line may name those of later ones. */
static void make_shells(Reader *r, Line *lines, const Line *end)
{
    IrBlock *block = NULL;

    for (Line *line = r->line = lines; line < end && !r->error; r->line = ++line) {
        if (line->sort == BLOCK) {
            block = block ? ir_block_new(r->graph, 1) : r->graph->entry;
            ir_define_label(r, line->words[0], block);
        }
        if (line->sort == NODE)
            line->node = ir_node_new(r->graph, IR_UNREACHABLE, IR_VOID, 0, NULL);
        if (line->sort == NODE && ir_is_label(line->words[0], 'v'))
            ir_define_label(r, line->words[0], line->node);
        line->block = block;
    }
    r->line = lines;
    if (!block)
        ir_refuse(r, "the graph has no block");
}

static void read_line(Reader *r, Line *line)
{
    static void (*const readers[])(Reader * r) = {
        ir_read_class_line, ir_read_field_line, read_heading,      ir_read_object_line,
        ir_read_call_line,  ir_read_state_line, ir_read_node_line, read_block};

    r->line = line;
    r->next = line->words;
    if ((line->sort >= OBJECT && line->sort <= STATE) || ir_is_label(line->words[0], 'v')) {
        take(r);
        if (!take_if(r, "="))
            ir_refuse_word(r, peek(r), "=");
    }
    readers[line->sort](r);
    if (*peek(r))
        ir_refuse_word(r, peek(r), "the end of the line");
}

static void refuse_fault(Reader *r, Line *lines, const Line *end, IrFault fault)
{
    for (Line *line = lines; line < end && fault.rule; line++) {
        if (fault.node ? line->node == fault.node
                       : line->sort == BLOCK && line->block == fault.block) {
            r->line = line;
            ir_refuse(r, "%s", fault.rule);
        }
    }
    g_free(fault.rule);
}

/* An analysis would drop such a block without a word. */
static void refuse_unreached(Reader *r, Line *lines, const Line *end)
{
    g_autofree bool *is_reached = g_new0(bool, r->graph->block_count);
    g_autoptr(GPtrArray) work = g_ptr_array_new();

    for (g_ptr_array_add(work, r->graph->entry); work->len;) {
        const IrBlock *block = g_ptr_array_steal_index_fast(work, work->len - 1);
        for (uint32_t i = 0; !is_reached[block->id] && i < block->successor_count; i++)
            g_ptr_array_add(work, block->successors[i]);
        is_reached[block->id] = true;
    }
    for (r->line = lines; r->line < end; r->line++) {
        const IrBlock *block = r->line->sort == BLOCK ? r->line->block : NULL;
        if (block && !is_reached[block->id])
            ir_refuse(r, "the block cannot be reached");
        if (block && block == r->graph->entry && block->predecessor_count)
            ir_refuse(r, "nothing may jump to the first block");
    }
}

/* The search for loops relies on the rules of flow, so a first analysis goes without it. */
static void analyze(Reader *r, Line *lines, const Line *end)
{
    IrGraph *graph = r->graph;
    bool is_irreducible = graph->is_irreducible;

    graph->is_irreducible = true;
    ir_analyze(graph);
    graph->is_irreducible = is_irreducible;
    refuse_fault(r, lines, end, ir_find_flow_fault(graph));
    if (r->error)
        return;
    ir_analyze(graph);
    refuse_fault(r, lines, end, ir_find_fault(graph));
}

static IrGraph *read_graph(CfArena *arena, Line *lines, const Line *end, GError **error)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    Reader r = {.arena = arena, .world = ir_world_new(arena), .labels = labels};
    IrHost *host = ir_world_host(r.world);

    host->graph = r.graph = ir_graph_new(arena, host, NULL);
    make_shells(&r, lines, end);
    for (Sort sort = CLASS; sort < BLANK; sort++)
        for (Line *line = lines; line < end && !r.error; line++)
            if (line->sort == sort)
                read_line(&r, line);
    ir_world_lay_out(r.world);
    if (!r.error)
        refuse_unreached(&r, lines, end);
    if (!r.error)
        analyze(&r, lines, end);
    if (r.error)
        g_propagate_error(error, r.error);
    return r.error ? NULL : r.graph;
}

/* The comments right above a heading. */
static const char *title_of(CfArena *arena, const Line *first, const Line *heading)
{
    g_autoptr(GString) title = g_string_new(NULL);
    const Line *line = heading;

    while (line > first && line[-1].comment)
        line--;
    for (; line < heading; line++)
        g_string_append_printf(title, "%s%s", line->comment, line + 1 < heading ? "\n" : "");
    return title->len ? memcpy(cf_arena_alloc(arena, title->len + 1), title->str, title->len)
                      : NULL;
}

GPtrArray *ir_read(CfArena *arena, const char *text, size_t size, GError **error)
{
    g_autoptr(GArray) lines = ir_split_lines(arena, text, size, error);
    g_autoptr(GPtrArray) graphs = g_ptr_array_new();

    if (!lines)
        return NULL;
    Line *all = (Line *)lines->data;
    uint32_t start = 0;
    for (uint32_t i = 0; i < lines->len; i++)
        all[i].sort = sort_of(&all[i]);
    while (start < lines->len && all[start].sort == BLANK)
        start++;
    if (start == lines->len || all[start].sort != HEADING) {
        g_set_error(error, IR_ERROR, 0, "line %u: expected a heading such as \"graph Sum.of([I)I\"",
                    start + 1);
        return NULL;
    }
    for (uint32_t end; start < lines->len; start = end) {
        for (end = start + 1; end < lines->len && all[end].sort != HEADING;)
            end++;
        IrGraph *graph = read_graph(arena, all + start, all + end, error);
        if (!graph)
            return NULL;
        graph->title = title_of(arena, all, all + start);
        g_ptr_array_add(graphs, graph);
    }
    return g_steal_pointer(&graphs);
}
