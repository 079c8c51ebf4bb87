/* Both ends of a call. */
#include "generator.h"

/* From this frequency an interface call has its lookup inline. */
#define HOT 0.1F

/* The intrinsic changes nothing when it declines, so the arguments can be loaded again. */
static void call_intrinsic(Generator *g, const VmMethod *method, Label declined)
{
    encode(g->as, LOAD | WIDE, RDI, in(THREAD));
    encode(g->as, LEA | WIDE, RSI, thread_argument(0));
    call_c(g->as, (uintptr_t)method->intrinsic);
    encode(g->as, 0x84, RAX, in(RAX)); /* test al, al */
    jump(g->as, EQUAL, declined);
    encode(g->as, LOAD | WIDE, RAX, thread_argument(0));
}

static void move_argument_registers(const Generator *g, const VmMethod *method, uint32_t opcode)
{
    for (uint32_t slot = 0; slot < MIN(method->argument_slots, ARGUMENT_REGISTERS); slot++)
        encode(g->as, opcode | WIDE, argument_registers[slot], thread_argument(slot));
}

/* For callers that cannot know that the method has one. */
static void try_own_intrinsic(Generator *g, const VmMethod *method)
{
    Label declined = new_label(g->as);

    move_argument_registers(g, method, STORE);
    push(g->as, RAX);
    call_intrinsic(g, method, declined);
    pop(g->as, RCX);
    ret(g->as, 0);
    bind(g->as, declined);
    pop(g->as, RCX);
    move_argument_registers(g, method, LOAD);
}

static bool is_in_register(const Generator *g, const IrNode *parameter)
{
    return g->graph->entry_bci == IR_USUAL_ENTRY && parameter->value < ARGUMENT_REGISTERS;
}

/* At a loop, SCRATCH points to the interpreter's frame. */
static void receive(Generator *g, IrNode *parameter)
{
    uint32_t slot = (uint32_t)parameter->value;
    Operand source = is_in_register(g, parameter)            ? in(argument_registers[slot])
                     : g->graph->entry_bci == IR_USUAL_ENTRY ? thread_argument(slot)
                                                             : at(SCRATCH, slot * sizeof(VmValue));
    Register reg = source.reg != NO_REGISTER && !is_in_xmm(parameter->type) ? source.reg
                                                                            : define(g, parameter);

    move(g, parameter->type, in(reg), source);
    set_location(g, parameter, reg, NO_SLOT);
    g->locked = 0;
}

void emit_prologue(Generator *g)
{
    const VmMethod *method = vm_method(g->graph->method);

    if (method->intrinsic && g->graph->entry_bci == IR_USUAL_ENTRY &&
        !ir_prefers_bytecode(&method->lk))
        try_own_intrinsic(g, method);
    emit_frame_change(g, SUB);
    /* They are in the order of their slots, so those in registers come first. */
    IR_EACH_NODE(g->graph->entry, node)
        if (node->op == IR_PARAMETER)
            receive(g, node);
}

/* The whole word is written, as the interpreter and intrinsics may copy it. */
static void pass_in_thread(Generator *g, IrNode *argument, uint32_t slot)
{
    Location location = location_of(g, argument);

    if (is_immediate(argument) && immediate(argument) >= 0) {
        store_immediate(g->as, WIDE, thread_argument(slot), immediate(argument));
        return;
    }
    if (location >= XMM0)
        move_value(g, in(SCRATCH), argument);
    encode(g->as, STORE | WIDE, location >= XMM0 ? SCRATCH : (Register)location,
           thread_argument(slot));
}

static void pass_arguments(Generator *g, const IrNode *call, uint32_t in_registers)
{
    uint32_t count = call->input_count - (call->kind == IR_CALL_INDIRECT), move_count = 0;
    Move moves[ARGUMENT_REGISTERS + 1];

    for (uint32_t i = 0, slot = 0; i < count; slot += ir_slots(call->inputs[i++]->type)) {
        if (slot < in_registers)
            moves[move_count++] = (Move){(Location)argument_registers[slot],
                                         location_of(g, call->inputs[i]), call->inputs[i]};
        else
            pass_in_thread(g, call->inputs[i], slot);
    }
    if (count < call->input_count)
        moves[move_count++] = (Move){RAX, location_of(g, call->inputs[count]), call->inputs[count]};
    move_all(g, moves, move_count);
}

/* As lk_likely_interface does. The stub takes over when the row is another's, or not yet filled. */
static void look_up_in_itable(Generator *g, const LkMethod *method)
{
    Assembler *as = g->as;
    Label search = new_label(as);

    encode(as, LOAD, RAX, in_object(RDI, 0));
    encode(as, LOAD | WIDE, SCRATCH, IN_CLASS(RAX, lk.interface_bits));
    encode(as, LOAD, RAX, IN_CLASS(RAX, lk.itable));
    if (lk_interface_bit(method->owner) < 63)
        shift(as, SHL, WIDE, SCRATCH, 63 - lk_interface_bit(method->owner));
    encode(as, POPCNT | WIDE, SCRATCH, in(SCRATCH));
    jump(as, EQUAL, search);
    alu(as, ADD, 0, SCRATCH, in(SCRATCH));
    alu_immediate(as, CMP, 0, indexed(RAX, SCRATCH, 3, -(int32_t)sizeof(LkInterface)),
                  (int32_t)vm_narrow(method->owner));
    jump(as, NOT_EQUAL, search);
    encode(as, LOAD, RAX,
           indexed(RAX, SCRATCH, 3,
                   (int32_t)offsetof(LkInterface, selected) - (int32_t)sizeof(LkInterface)));
    encode(as, LOAD, RAX, at(RAX, method->index * sizeof(LkMethod *)));
    encode(as, TEST, RAX, in(RAX));
    jump(as, EQUAL, search);
    Label found = here(as);
    begin_slow(g, search);
    load_immediate(as, R10, vm_narrow(method));
    load_immediate(as, RAX, (int64_t)stubs.itable_search);
    end_slow(g, found);
}

static void dispatch(Generator *g, const IrNode *call)
{
    Assembler *as = g->as;

    if (call->kind == IR_CALL_SERVICE) {
        load_immediate(as, RAX, call->service);
        call_far(as, stubs.serve);
        return;
    }
    if (call->kind == IR_CALL_INTERFACE &&
        (!g->graph->host->uses_profile || call->block->frequency < HOT)) {
        load_immediate(as, R10, vm_narrow(call->method));
        call_far(as, stubs.search_itable);
        return;
    }
    if (call->kind == IR_CALL_INTERFACE) {
        look_up_in_itable(g, call->method);
    } else if (call->kind == IR_CALL_VIRTUAL) {
        encode(as, LOAD, RAX, in_object(RDI, 0));
        encode(as, LOAD, RAX, IN_CLASS(RAX, lk.vtable));
        encode(as, LOAD, RAX, at(RAX, call->method->index * sizeof(LkMethod *)));
    } else if (call->kind != IR_CALL_INDIRECT) {
        load_immediate(as, RAX, vm_narrow(call->method));
    }
    call_through(as, IN_METHOD(RAX, machine_entry));
}

static void dispatch_at_site(Generator *g, const IrNode *call)
{
    bool is_handled = call->next->op == IR_CATCH;

    dispatch(g, call);
    if (!call->state)
        return;
    uint32_t record = add_site(g,
                               is_handled                  ? SITE_HANDLED
                               : call->flags & IR_UNCAUGHT ? SITE_UNCAUGHT
                                                           : SITE_CALL,
                               call);
    if (is_handled)
        add_handler(g, record, call->block->successors[1]);
}

void emit_call(Generator *g, IrNode *node)
{
    spill_for_call(g);
    pass_arguments(g, node, node->kind == IR_CALL_INTRINSIC ? 0 : ARGUMENT_REGISTERS);
    forget_registers(g);
    g->position++;
    if (node->kind == IR_CALL_INTRINSIC) {
        Label declined = new_label(g->as);
        call_intrinsic(g, vm_method(node->method), declined);
        Label done = here(g->as);
        begin_slow(g, declined);
        move_argument_registers(g, vm_method(node->method), LOAD);
        dispatch_at_site(g, node);
        end_slow(g, done);
    } else {
        dispatch_at_site(g, node);
    }
    if (ir_is_floating(node->type))
        move(g, node->type, in(define(g, node)), in(RAX));
    else if (node->type != IR_VOID)
        g->result = RAX;
}
