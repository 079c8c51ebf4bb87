/* The walk over the blocks, and what it leaves: code, and sites. */
#include "generator.h"

/* So that the runtime's reserve of stack is enough for a frame that is made before its check. */
enum { MOST_SLOTS = 4096, LOOP_ALIGNMENT = 32 };

const char code_cache_is_full[] = "the code cache is full";

typedef struct {
    Label label;
    uint32_t record;
} Mark;

static uint32_t list_roots(const Generator *g, LiveRoot *roots)
{
    uint32_t count = 0;

    for (Location location = 0; location < FIRST_SLOT + g->slot_count; location++) {
        const IrNode *value =
            location < FIRST_SLOT ? g->owners[location] : g->slots[location - FIRST_SLOT].value;
        if (!is_live(g, value) || (value->type != IR_REF && value->type != IR_ADDRESS))
            continue;
        bool is_own = value->flags & IR_ON_STACK && location == location_of(g, value);
        roots[count++] = (LiveRoot){location, value->type == IR_ADDRESS ? HOLDS_ADDRESS
                                              : is_own                  ? HOLDS_OWN_OBJECT
                                                                        : HOLDS_REFERENCE};
    }
    return count;
}

static uint32_t write_record(Generator *g, SiteKind kind, const IrNode *node)
{
    LiveRoot *roots = g_newa(LiveRoot, FIRST_SLOT + g->slot_count);

    g->deepest_frame = MAX(g->deepest_frame, node->state->depth);
    return site_write(g->writer, kind, node, roots, kind == SITE_GUARD ? 0 : list_roots(g, roots));
}

static void mark(GArray *marks, Label label, uint32_t record)
{
    g_array_append_vals(marks, &(Mark){label, record}, 1);
}

uint32_t add_site(Generator *g, SiteKind kind, const IrNode *node)
{
    uint32_t record = write_record(g, kind, node);

    mark(g->sites[g->as->section], here(g->as), record);
    return record;
}

void add_handler(Generator *g, uint32_t record, const IrBlock *handler)
{
    mark(g->handlers, info_of(g, handler)->label, record);
}

/* Guards in a row with the same record share their way out. */
void emit_guard(Generator *g, const IrNode *node)
{
    Assembler *as = g->as;
    Label exit = new_label(as);

    jump_if(g, ir_opposite(ir_test_of(node)), exit);
    uint32_t record = write_record(g, SITE_GUARD, node);
    if (g->last_exit && record == g->last_exit_record) {
        alias(as, exit, g->last_exit);
        return;
    }
    g->last_exit = exit;
    g->last_exit_record = record;
    begin_slow(g, exit);
    call_far(as, gates.deoptimize);
    mark(g->sites[SLOW], here(as), record);
    as->section = MAIN;
}

static void emit_with_operands(Generator *g, IrNode *node)
{
    g->position = value_of(g, node)->position;
    g->locked = 0;
    g->result = NO_REGISTER;
    emit_node(g, node);
    if (g->null_check) {
        g_assert(g->as->guarded);
        mark(g->sites[MAIN], g->as->guarded, write_record(g, SITE_GUARD, g->null_check));
        g->null_check = NULL;
        g->as->guarded = 0;
    }
    if (g->result != NO_REGISTER)
        set_location(g, node, g->result, NO_SLOT);
}

static void emit_block(Generator *g, IrBlock *block)
{
    g->block = block;
    g->position = info_of(g, block)->start;
    g->is_fallen_into = g->falls_through || block == g->graph->entry;
    g->falls_through = false;
    enter_block(g, block);
    if (ir_is_header(block) && !block->loop->has_inner_loops && g->graph->host->uses_profile &&
        block->frequency > 4)
        align(g->as, LOOP_ALIGNMENT, CODE_HEADER_SIZE);
    bind(g->as, info_of(g, block)->label);
    if (block == g->graph->entry)
        emit_prologue(g);
    IR_EACH_NODE(block, node) {
        if (!(node->flags & IR_FOLDED))
            emit_with_operands(g, node);
        else if (node->op == IR_GUARD)
            g->null_check = node;
    }
}

static Location locate(void *generator, const IrNode *value)
{
    return location_of(generator, value);
}

/* A byte of the frame stands for each inlined method in lock records, and calls need the alignment.
 */
static void set_frame_size(const Generator *g, Compiled *code)
{
    code->frame_size = (MAX(8 + g->slot_count * 8, g->deepest_frame + 1) + 7) / 16 * 16 + 8;
    for (guint i = 0; i < g->frame_sizes->len; i++)
        memcpy(g->as->buffers[MAIN].bytes + g_array_index(g->frame_sizes, uint32_t, i) - 4,
               &code->frame_size, 4);
}

static void list_sites(const Generator *g, Compiled *code)
{
    code->sites = g_new(Site, g->sites[MAIN]->len + g->sites[SLOW]->len);
    for (Section section = MAIN; section <= SLOW; section++) {
        for (guint i = 0; i < g->sites[section]->len; i++) {
            Mark site = g_array_index(g->sites[section], Mark, i);
            code->sites[code->site_count++] = (Site){offset_of(g->as, site.label), site.record};
        }
    }
    for (guint i = 0; i < g->handlers->len; i++) {
        Mark handler = g_array_index(g->handlers, Mark, i);
        site_set_handler(g->writer, handler.record, offset_of(g->as, handler.label));
    }
}

static const char *finish(const Generator *g, Compiled *code)
{
    if (g->slot_count > MOST_SLOTS)
        return "its frame is too large";
    set_frame_size(g, code);
    list_sites(g, code);
    code->hot_size = g->as->buffers[MAIN].length;
    code->instructions_size = code->hot_size + g->as->buffers[SLOW].length;
    code->size = assembled_size(g->as);
    code->start = code_cache_take(code, code->size);
    if (!code->start)
        return code_cache_is_full;
    assembler_finish(g->as, code_cache_writable(code->start), (uintptr_t)code->start);
    return NULL;
}

const char *machine_generate(IrGraph *graph, Compiled *code, CodeHost host)
{
    g_autoptr(GArray) main_sites = g_array_new(FALSE, FALSE, sizeof(Mark)),
                      slow_sites = g_array_new(FALSE, FALSE, sizeof(Mark));
    g_autoptr(GArray) handlers = g_array_new(FALSE, FALSE, sizeof(Mark)),
                      frame_sizes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Assembler as = assembler_new(features.is_modern);
    Generator g = {.as = &as,
                   .graph = graph,
                   .host = host,
                   .sites = {main_sites, slow_sites},
                   .handlers = handlers,
                   .frame_sizes = frame_sizes};

    lower(graph);
    ir_end_pass(graph, "lower");
    g.writer = site_writer_new(graph, host, locate, &g);
    g.values = ir_array(graph, Value, graph->node_count);
    g.blocks = ir_array(graph, BlockInfo, graph->length);
    IR_EACH_BLOCK(graph, block)
        info_of(&g, block)->label = new_label(&as);
    find_liveness(&g);
    reserve_stack_objects(&g);
    for (IrBlock **block = lay_out(graph); *block && g.slot_count <= MOST_SLOTS; block++) {
        g.next_block = block[1];
        emit_block(&g, *block);
    }
    const char *refusal = finish(&g, code);
    code->records = site_writer_finish(g.writer);
    assembler_free(&as);
    return refusal;
}
