/* The fast paths of allocation and locking, as object.h and monitor.h have them in C. */
#include "generator.h"

enum { LEAST_CACHED = -128 };

/* `end` holds the object's size, or else is free and `size` is known. */
static void allocate(Generator *g, IrNode *node, Register end, size_t size, Label slow)
{
    Assembler *as = g->as;

    encode(as, LOAD | WIDE, SCRATCH, IN_THREAD(allocation_cursor));
    encode(as, LEA | WIDE, end, size ? at(SCRATCH, (int64_t)size) : indexed(SCRATCH, end, 0, 0));
    alu(as, CMP, WIDE, end, IN_THREAD(young_limit));
    jump(as, ABOVE, slow);
    encode(as, STORE | WIDE, end, IN_THREAD(allocation_cursor));
    store_immediate(as, 0, at(SCRATCH, 0), (int32_t)vm_narrow(vm_class(node->cls)));
}

/* Both paths end with the object's reference in SCRATCH. */
static void finish_allocation(Generator *g, IrNode *node, Register result, Label slow)
{
    Assembler *as = g->as;

    shift(as, SHR, WIDE, SCRATCH, 3);
    Label done = here(as);
    encode(as, LOAD, result, in(SCRATCH));
    begin_slow(g, slow);
    if (node->op == IR_NEW_ARRAY)
        move_value(g, thread_argument(0), node->inputs[0]);
    load_immediate(as, SCRATCH, vm_narrow(vm_class(node->cls)));
    call_far(as, node->flags & IR_ON_STACK  ? stubs.new_for_stack
                 : node->op == IR_NEW_ARRAY ? stubs.new_array
                                            : stubs.new_object);
    add_site(g, SITE_PAUSE, node);
    end_slow(g, done);
}

/* A negative length, taken unsigned, is more than any buffer holds. */
static void emit_new_array(Generator *g, IrNode *node)
{
    const VmClass *cls = vm_class(node->cls);
    IrNode *length = node->inputs[0];
    bool is_known = ir_is_constant(length) && length->value >= 0 && length->value <= UINT16_MAX;
    Register count = is_known ? NO_REGISTER : use(g, length), result = define(g, node);
    Label slow = new_label(g->as);

    if (!is_known) {
        encode(g->as, LEA | WIDE, result,
               indexed(NO_REGISTER, count, cls->element_shift, VM_ARRAY_DATA_OFFSET + 7));
        alu_immediate(g->as, AND, WIDE, in(result), -8);
    }
    allocate(g, node, result, is_known ? vm_array_size(cls, (uint32_t)length->value) : 0, slow);
    move_value(g, at(SCRATCH, VM_ARRAY_LENGTH_OFFSET), length);
    finish_allocation(g, node, result, slow);
}

static void emit_new(Generator *g, IrNode *node, Register result)
{
    Label slow = new_label(g->as);

    allocate(g, node, result, node->cls->instance_size, slow);
    finish_allocation(g, node, result, slow);
}

static void emit_box(Generator *g, IrNode *node)
{
    Assembler *as = g->as;
    IrType type = node->inputs[0]->type;
    Register value = use(g, node->inputs[0]), result = define(g, node);
    Label uncached = new_label(as), done = new_label(as);

    encode(as, LEA | size_of(type), result, at(value, -LEAST_CACHED));
    alu_immediate(as, CMP, size_of(type), in(result), node->inputs[1]->object->length);
    jump(as, ABOVE_EQUAL, uncached);
    move_value(g, in(SCRATCH), node->inputs[1]);
    encode(as, LEA | WIDE, result, indexed(result, SCRATCH, 1, 0));
    encode(as, LOAD, result, indexed(NO_REGISTER, result, 2, VM_ARRAY_DATA_OFFSET));
    jump(as, ALWAYS, done);
    bind(as, uncached);
    emit_new(g, node, result);
    move(g, type, in_object(result, node->field->offset), in(value));
    bind(as, done);
}

static uint32_t slots_for(const IrNode *node)
{
    const VmClass *cls = vm_class(node->cls);

    return (uint32_t)(node->op == IR_NEW_ARRAY
                          ? vm_array_size(cls, (uint32_t)node->inputs[0]->value)
                          : cls->lk.instance_size) /
           8;
}

void reserve_stack_objects(Generator *g)
{
    IR_EACH_BLOCK(g->graph, block)
        IR_EACH_NODE(block, node)
            g->object_slots += node->flags & IR_ON_STACK ? slots_for(node) : 0;
    g->slot_count = g->slot_capacity = g->object_slots;
    g->slots = ir_array(g->graph, Slot, g->slot_capacity);
}

static void emit_new_on_stack(Generator *g, IrNode *node)
{
    Assembler *as = g->as;
    Register result = define(g, node);
    Label slow = new_label(as);

    encode(as, LOAD | WIDE, SCRATCH, IN_THREAD(stack_area_offset));
    encode(as, TEST | WIDE, SCRATCH, in(SCRATCH));
    jump(as, EQUAL, slow);
    encode(as, LEA | WIDE, SCRATCH,
           indexed(RSP, SCRATCH, 0, slot_operand((int32_t)g->object_slots_used).offset));
    g->object_slots_used += slots_for(node);
    store_immediate(as, WIDE, at(SCRATCH, 0), (int32_t)vm_narrow(vm_class(node->cls)));
    for (uint32_t word = 1; word < slots_for(node); word++)
        store_immediate(as, WIDE, at(SCRATCH, word * 8),
                        word == 1 && node->op == IR_NEW_ARRAY ? immediate(node->inputs[0]) : 0);
    if (g->graph->host->counts_savings)
        alu_immediate(as, ADD, WIDE, thread_saving(VM_BYTES_ON_STACK),
                      (int32_t)slots_for(node) * 8);
    finish_allocation(g, node, result, slow);
}

void emit_allocation(Generator *g, IrNode *node)
{
    if (node->flags & IR_ON_STACK)
        emit_new_on_stack(g, node);
    else if (node->op == IR_NEW_ARRAY)
        emit_new_array(g, node);
    else if (node->op == IR_BOX)
        emit_box(g, node);
    else
        emit_new(g, node, define(g, node));
}

#define IN_LOCK(reg, distance, member) \
    at(reg, (distance) * (int32_t)sizeof(VmLock) + (int32_t)offsetof(VmLock, member))

/* As frames.c gives it for VmFrame.slots. */
static void load_frame_identity(const Generator *g, const IrState *state)
{
    bool is_at_loop = g->graph->entry_bci != IR_USUAL_ENTRY;

    if (is_at_loop)
        encode(g->as, LOAD | WIDE, SCRATCH, IN_THREAD(entry));
    encode(g->as, LEA | WIDE, SCRATCH, at(is_at_loop ? SCRATCH : RSP, state->depth));
}

void emit_lock(Generator *g, IrNode *node)
{
    Assembler *as = g->as;

    claim(g, RAX);
    Register object = use(g, node->inputs[0]), top = temporary(g, false);
    Operand status = in_object(object, offsetof(VmObject, status));
    Label held = new_label(as), slow = new_label(as);

    encode(as, LOAD | WIDE, top, IN_THREAD(lock_top));
    alu(as, CMP, WIDE, top, IN_THREAD(lock_limit));
    jump(as, EQUAL, slow);
    encode(as, STORE | WIDE, object, IN_LOCK(top, 0, object)); /* and clears is_reentry */
    encode(as, LOAD, RAX, status);
    test_immediate(as, OF_BYTES, in(RAX), VM_STATUS_LOCKED);
    jump(as, NOT_EQUAL, held);
    encode(as, LEA, SCRATCH, at(RAX, VM_STATUS_LOCKED));
    encode(as, CMPXCHG, SCRATCH, status);
    jump(as, NOT_EQUAL, slow);
    Label taken = here(as);
    load_frame_identity(g, node->state);
    encode(as, STORE | WIDE, SCRATCH, IN_LOCK(top, 0, frame));
    alu_immediate(as, ADD, WIDE, in(top), sizeof(VmLock));
    encode(as, STORE | WIDE, top, IN_THREAD(lock_top));
    Label done = here(as);

    begin_slow(g, held);
    store_immediate(as, OF_BYTES, IN_LOCK(top, 0, is_reentry), true);
    alu(as, CMP, 0, object, IN_LOCK(top, -1, object));
    jump(as, EQUAL, taken);
    bind(as, slow);
    load_frame_identity(g, node->state);
    encode(as, STORE | WIDE, SCRATCH, thread_argument(0));
    encode(as, LOAD, SCRATCH, in(object));
    call_far(as, stubs.lock);
    add_site(g, SITE_LOCK, node);
    end_slow(g, done);
}

void emit_unlock(Generator *g, IrNode *node)
{
    Assembler *as = g->as;

    claim(g, RAX);
    Register object = use(g, node->inputs[0]), top = temporary(g, false);
    Operand status = in_object(object, offsetof(VmObject, status));
    Label released = new_label(as), slow = new_label(as);

    encode(as, LOAD | WIDE, top, IN_THREAD(lock_top));
    alu_immediate(as, SUB, WIDE, in(top), sizeof(VmLock));
    alu(as, CMP, 0, object, IN_LOCK(top, 0, object));
    jump(as, NOT_EQUAL, slow);
    alu_immediate(as, CMP, OF_BYTES, IN_LOCK(top, 0, is_reentry), false);
    jump(as, NOT_EQUAL, released);
    encode(as, LOAD, RAX, status);
    alu_immediate(as, AND, 0, in(RAX), ~VM_STATUS_CONTENDED);
    encode(as, LEA, SCRATCH, at(RAX, -VM_STATUS_LOCKED));
    encode(as, CMPXCHG, SCRATCH, status);
    jump(as, NOT_EQUAL, slow);
    bind(as, released);
    encode(as, STORE | WIDE, top, IN_THREAD(lock_top));
    Label done = here(as);

    begin_slow(g, slow);
    encode(as, LOAD, SCRATCH, in(object));
    call_far(as, stubs.unlock);
    add_site(g, SITE_PAUSE, node);
    end_slow(g, done);
}
