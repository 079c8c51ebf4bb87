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
static void emit_guard(Generator *g, const IrNode *node)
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

static void emit_slow_call(Generator *g, const IrNode *node, Label start, uintptr_t stub,
                           Label back)
{
    begin_slow(g, start);
    call_far(g->as, stub);
    add_site(g, SITE_PAUSE, node);
    end_slow(g, back);
}

/* A loop's poll is made by the jumps back to it. */
static void emit_poll(Generator *g, const IrNode *node)
{
    BlockInfo *info = info_of(g, node->block);
    Label slow = new_label(g->as);

    if (ir_is_header(node->block) && (!node->previous || node->previous->op == IR_PHI)) {
        emit_slow_call(g, node, info->poll = slow, stubs.poll, info->label);
        return;
    }
    alu(g->as, CMP, WIDE, RSP, IN_THREAD(machine_poll_limit));
    jump(g->as, BELOW, slow);
    emit_slow_call(g, node, slow, stubs.poll, here(g->as));
}

static void emit_count(Generator *g, const IrNode *node)
{
    Label slow = new_label(g->as);

    encode(g->as, 0xff, 0, absolute(node->counters)); /* inc */
    if (!node->state)
        return;
    test_immediate(g->as, OF_BYTES, absolute(node->counters), (int32_t)jit_report_mask());
    jump(g->as, EQUAL, slow);
    emit_slow_call(g, node, slow, stubs.count_passed, here(g->as));
}

static void emit_note_class(Generator *g, const IrNode *node)
{
    push(g->as, use(g, node->inputs[0]));
    load_immediate(g->as, SCRATCH, vm_narrow(node->counters));
    call_far(g->as, stubs.note_class);
}

_Static_assert((int)IR_TALLY_COUNT == (int)VM_SAVING_COUNT, "the tallies are the savings");

static void emit_tally(Generator *g, const IrNode *node)
{
    Operand total = thread_saving((VmSaving)node->value);

    if (is_immediate(node->inputs[0]))
        alu_immediate(g->as, ADD, WIDE, total, immediate(node->inputs[0]));
    else
        encode(g->as, 0x01 | WIDE, use(g, node->inputs[0]), total); /* add to memory */
}

static void emit_stress(Generator *g, const IrNode *node)
{
    Register result = define(g, node);

    alu(g->as, XOR, 0, result, in(result));
    alu_immediate(g->as, SUB, 0, absolute(jit_stress_counter), 1);
    encode(g->as, SET | LESS_EQUAL, 0, in(result));
}

/* The size is filled in at the end. */
void emit_frame_change(Generator *g, Alu op)
{
    alu_immediate(g->as, op, WIDE, in(RSP), INT32_MAX);
    g_array_append_val(g->frame_sizes, g->as->buffers[MAIN].length);
}

static void emit_exit(Generator *g, const IrNode *node)
{
    if (node->input_count)
        move_value(g, node->op == IR_RETURN ? in(RAX) : IN_THREAD(exception), node->inputs[0]);
    emit_frame_change(g, ADD);
    if (node->op == IR_RETURN)
        ret(g->as, 0);
    else
        jump_far(g->as, ALWAYS, stubs.unwind);
}

static void emit_catch(Generator *g, const IrNode *node)
{
    IrBlock *const *ways = node->block->successors;

    bind_successor(g, ways[0]);
    bind_successor(g, ways[1]);
    g->falls_through = ways[0] == g->next_block;
    if (!g->falls_through)
        jump(g->as, ALWAYS, info_of(g, ways[0])->label);
}

static void emit_decode(Generator *g, IrNode *node)
{
    Register reference = use(g, node->inputs[0]);

    encode(g->as, LEA | WIDE, define_over(g, node), in_object(reference, 0));
}

static void emit_arithmetic(Generator *g, IrNode *node)
{
    if (node->type == IR_VECTOR)
        emit_vector_op(g, node);
    else if (node->op == IR_OVERFLOWS)
        emit_overflow_test(g, node);
    else if (node->op == IR_COMPARE)
        emit_three_way(g, node);
    else if (node->op == IR_CONVERT || node->op == IR_REINTERPRET)
        emit_conversion(g, node);
    else if (ir_is_floating(node->type))
        emit_floating_op(g, node);
    else
        emit_integer_op(g, node);
}

static void emit_node(Generator *g, IrNode *node)
{
    switch ((IrOp)node->op) {
    case IR_CONSTANT ... IR_VIRTUAL:
    case IR_KEEP:
    case IR_CHECKPOINT:
    case IR_OP_COUNT:
        break;
    case IR_EXCEPTION:
        encode(g->as, LOAD, define(g, node), IN_THREAD(exception));
        store_immediate(g->as, 0, IN_THREAD(exception), 0);
        break;
    case IR_ADD ... IR_REINTERPRET:
        emit_arithmetic(g, node);
        break;
    case IR_TEST ... IR_SELECT:
        emit_choice(g, node);
        break;
    case IR_BROADCAST ... IR_END_VECTORS:
        emit_vector_op(g, node);
        break;
    case IR_DECODE:
        emit_decode(g, node);
        break;
    case IR_THREAD:
        encode(g->as, LOAD, define(g, node), IN_THREAD(object));
        break;
    case IR_COMPONENT ... IR_MIRROR:
    case IR_CLASS_IS ... IR_MODIFIERS:
        emit_class_read(g, node);
        break;
    case IR_LENGTH ... IR_CLASS_OF:
    case IR_MIRRORED:
    case IR_KNOWN_HASH:
    case IR_GET_FIELD:
    case IR_GET_ELEMENT:
    case IR_GET_RAW:
        emit_load(g, node);
        break;
    case IR_PUT_FIELD:
    case IR_PUT_ELEMENT:
    case IR_PUT_RAW:
        emit_store(g, node);
        break;
    case IR_EXCHANGE ... IR_EXCHANGE_IF:
        emit_atomic(g, node);
        break;
    case IR_COPY ... IR_SAME_BYTES:
        emit_bulk(g, node);
        break;
    case IR_FENCE:
        if (node->flags & IR_VOLATILE)
            emit_fence(g);
        break;
    case IR_NEW ... IR_BOX:
        emit_allocation(g, node);
        break;
    case IR_LOCK:
        emit_lock(g, node);
        break;
    case IR_UNLOCK:
        emit_unlock(g, node);
        break;
    case IR_CALL:
        emit_call(g, node);
        break;
    case IR_STRESS:
        emit_stress(g, node);
        break;
    case IR_GUARD:
        emit_guard(g, node);
        break;
    case IR_POLL:
        emit_poll(g, node);
        break;
    case IR_COUNT:
        emit_count(g, node);
        break;
    case IR_TALLY:
        emit_tally(g, node);
        break;
    case IR_NOTE_CLASS:
        emit_note_class(g, node);
        break;
    case IR_GOTO:
        emit_goto(g, node);
        break;
    case IR_IF:
        emit_if(g, node);
        break;
    case IR_SWITCH:
        emit_switch(g, node);
        break;
    case IR_CATCH:
        emit_catch(g, node);
        break;
    case IR_RETURN ... IR_UNWIND:
        emit_exit(g, node);
        break;
    case IR_UNREACHABLE:
        put_byte(g->as, 0xcc); /* int3 */
        break;
    case IR_DEOPTIMIZE:
        call_far(g->as, gates.deoptimize);
        add_site(g, SITE_GUARD, node);
        break;
    }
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
