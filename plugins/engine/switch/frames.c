/* Calls, returns and exceptions, and the frames as the runtime sees them. */
#include "switch.h"
#include <jvmkit/arithmetic.h>
#include <jvmkit/descriptor.h>

/* Room for an appendix or a result, above the deepest operand stack. */
enum { SPARE_SLOTS = 2 };

VmHooks switch_hooks;

static void make_current(Machine *machine, Frame *frame)
{
    machine->frame = frame;
    machine->entry->slots = frame ? frame->locals : NULL;
    if (frame)
        machine->thread->stack_top = operands(frame) + frame->method->code->max_stack + SPARE_SLOTS;
}

static bool prepare(VmThread *thread, VmMethod *method)
{
    g_autoptr(CfArena) scratch = cf_arena_new();
    VmCodeFlow flow;

    return vm_method_prepare(thread, method, scratch, &flow);
}

/* `args` are in no frame, so nothing may collect before they have become locals. */
static void enter(Machine *machine, VmMethod *method, const VmValue *args)
{
    VmThread *thread = machine->thread;
    Frame *frame = (Frame *)thread->stack_top;

    memmove(frame->locals, args, method->argument_slots * sizeof *args);
    *frame = (Frame){.caller = machine->frame, .method = method, .is_watched = method->is_watched};
    frame->sp = operands(frame);
    make_current(machine, frame);
    if (switch_hooks.enter)
        frame->hook_context = switch_hooks.enter(thread, method, frame->locals);
    if (method->lk.access & CF_ACC_SYNCHRONIZED) {
        frame->monitor =
            vm_is_static(method) ? *vm_method_owner(method)->mirror : frame->locals[0].ref;
        vm_lock(thread, vm_decode(frame->monitor), frame->locals);
    }
}

static void deliver(Machine *machine, const VmMethod *from, VmValue result)
{
    if (machine->frame)
        push(machine->frame, result, cf_type_slots(from->return_type));
    else
        machine->result = result;
}

static bool has_intrinsic(const VmMethod *method)
{
    return method->intrinsic &&
           (!switch_hooks.allows_intrinsic || switch_hooks.allows_intrinsic(method));
}

static void run_bytecode(Machine *machine, VmMethod *method, VmValue *args)
{
    VmThread *thread = machine->thread;

    if (method->is_watched)
        vm_watched_call_begin(thread, method, args);
    if (has_intrinsic(method) && method->intrinsic(thread, args))
        deliver(machine, method,
                method->is_watched ? vm_watched_call_end(thread, args[0]) : args[0]);
    else
        enter(machine, method, args);
}

static void run_method(Machine *machine, VmMethod *method, const VmValue *arguments)
{
    VmThread *thread = machine->thread;
    VmValue *args = memmove(thread->stack_top, arguments, method->argument_slots * sizeof *args);

    while (method && method->linker)
        method = vm_linker_target(thread, method, args);
    if (!method)
        return;
    if (vm_is_native(method))
        deliver(machine, method,
                (switch_hooks.call_native ? switch_hooks.call_native
                                          : vm_call_native)(thread, method, args));
    else if (method->code || prepare(thread, method))
        run_bytecode(machine, method, args);
}

static VmMethod *select_method(VmThread *thread, const VmCall *call, const VmValue *args)
{
    if (call->opcode == CF_OP_INVOKESTATIC)
        return vm_initialize(thread, vm_method_owner(call->method)) ? call->method : NULL;
    if (call->opcode == CF_OP_INVOKEDYNAMIC)
        return call->method;
    if (args[0].ref)
        return vm_select(thread, call, vm_class_of(vm_decode(args[0].ref)));
    vm_throw_null_pointer(thread);
    return NULL;
}

static bool is_object_constructor(const VmMethod *method)
{
    return !method->lk.owner->super && g_str_equal(method->lk.name->text, "<init>");
}

void switch_invoke(Machine *machine, const CfInstruction *instruction)
{
    VmThread *thread = machine->thread;
    Frame *frame = machine->frame;
    const VmCall *call = vm_resolve_call(thread, frame->method, instruction);

    if (!call || (vm_must_poll(thread, thread->stack_top) && !vm_poll(thread, thread->stack_top)))
        return;
    VmValue *args = frame->sp - (call->method->argument_slots - (call->appendix != NULL));
    VmMethod *method = select_method(thread, call, args);
    if (!method ||
        (is_object_constructor(method) && !vm_finish_construction(thread, vm_decode(args[0].ref))))
        return;
    if (call->appendix)
        *frame->sp = vm_ref(*call->appendix);
    frame->sp = args;
    run_method(machine, method, args);
}

static bool release_monitor(const Machine *machine)
{
    return !machine->frame->monitor ||
           vm_unlock(machine->thread, vm_decode(machine->frame->monitor));
}

/* Gives `result` back, as it may have moved. */
static VmValue leave(Machine *machine, VmValue result)
{
    const Frame *frame = machine->frame;

    if (frame->hook_context)
        switch_hooks.leave(machine->thread, frame->hook_context, result);
    make_current(machine, frame->caller);
    return frame->is_watched ? vm_watched_call_end(machine->thread, result) : result;
}

void switch_return(Machine *machine, uint32_t slots)
{
    const VmMethod *method = machine->frame->method;

    if (!release_monitor(machine))
        return;
    VmValue result = pop(machine->frame, slots);
    if (strchr("ZBCS", method->return_type))
        result = vm_int(vm_narrow_int(result.i, method->return_type));
    deliver(machine, method, leave(machine, result));
}

/* JVMS 2.10: goes to this frame's handler, or else ends the frame. */
static void unwind(Machine *machine)
{
    VmThread *thread = machine->thread;
    Frame *frame = machine->frame;

    frame->sp = operands(frame);
    int32_t row = vm_find_handler(thread, frame->method, frame->bci);
    if (row < 0) {
        release_monitor(machine);
        leave(machine, VM_VOID);
        return;
    }
    if (frame->hook_context && switch_hooks.handle)
        switch_hooks.handle(thread, frame->hook_context);
    push(frame, vm_ref(thread->exception), 1);
    thread->exception = 0;
    frame->next = frame->method->code->handlers[row].target;
}

static void step(Machine *machine)
{
    Frame *frame = machine->frame;
    bool went_back = frame->next <= frame->bci;
    CfInstruction instruction;

    frame->bci = frame->next;
    if (went_back && vm_must_poll(machine->thread, (VmValue *)frame) &&
        !vm_poll(machine->thread, (VmValue *)frame))
        return;
    cf_decode(frame->method->code, frame->bci, &instruction);
    frame->next = frame->bci + instruction.length;
    if (frame->hook_context && switch_hooks.instruction)
        switch_hooks.instruction(machine->thread, frame->hook_context, &instruction);
    switch_execute(machine, &instruction);
}

static VmValue switch_call(VmThread *thread, VmEntry *entry, VmMethod *method, const VmValue *args)
{
    Machine machine = {.thread = thread, .entry = entry};

    run_method(&machine, method, args);
    while (machine.frame) {
        if (vm_failed(thread))
            unwind(&machine);
        else
            step(&machine);
    }
    return vm_failed(thread) ? VM_VOID : machine.result;
}

static Frame *frame_of(const VmValue *locals)
{
    return locals ? (Frame *)((char *)locals - offsetof(Frame, locals)) : NULL;
}

static bool switch_next_frame(const VmEntry *entry, VmFrame *view)
{
    Frame *frame = view->slots ? frame_of(view->slots)->caller : frame_of(entry->slots);

    if (frame)
        *view = (VmFrame){.method = frame->method, .bci = frame->bci, .slots = frame->locals};
    return frame;
}

static void switch_visit_frame(const VmFrame *view, VmVisitor *visitor)
{
    Frame *frame = frame_of(view->slots);

    visitor->visit(visitor, &frame->monitor);
    vm_visit_live_locals(frame->method, frame->bci, frame->locals, visitor);
    for (const VmStackShape *shape = vm_stack_shape(frame->method, frame->bci); shape->depth;
         shape = shape->below) {
        VmValue *slot = operands(frame) + shape->depth - 1;
        if (shape->is_reference && slot < frame->sp)
            visitor->visit(visitor, &slot->ref);
    }
}

static void switch_set_hooks(const VmHooks *given)
{
    switch_hooks = *given;
}

VM_PLUGIN_EXPORT const VmEnginePlugin vm_engine_plugin = {
    .info = {VM_ABI_VERSION, "switch", "interprets bytecode just as the specification reads", NULL},
    .call = switch_call,
    .next_frame = switch_next_frame,
    .visit_frame = switch_visit_frame,
    .set_hooks = switch_set_hooks,
};
