/* Who emits each kind of node, and the kinds that belong to no larger family. */
#include "generator.h"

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

void emit_node(Generator *g, IrNode *node)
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
