/* Entering the engine, unwinding, and the frames as the runtime sees them.
 *
 * A call from C pretends to come from code that is a call followed by a LEAVE op, and whose frame
 * is the callee's own. So a return never asks where it goes. */
#include "interp.h"

static Code *_Atomic gateway;

static Code *make_gateway(const VmMethod *first_method)
{
    enum { LENGTH = CALL_LENGTH + 1 };
    /* Object is the root of every hierarchy, and its metadata lasts for good. */
    const VmClass *object = vm_class(first_method->lk.owner->display[0]);
    char *memory = vm_class_alloc(object, sizeof(Code) + (LENGTH + 1) * sizeof(Op));
    Code *code = (Code *)(memory + (uintptr_t)memory % _Alignof(Code));

    code->ops[CALL_LENGTH].run = interp_handlers[OP_LEAVE];
    return code;
}

static bool is_first_frame(const VmValue *fp)
{
    return header_of(fp)->call == vm_narrow(gateway->ops);
}

Header interp_first_header(VmValue *fp, const Op *entry)
{
    return (Header){fp, vm_narrow(gateway->ops), vm_narrow(entry)};
}

VmValue interp_enter(VmThread *thread, G_GNUC_UNUSED VmEntry *entry, VmMethod *method,
                     const VmValue *args)
{
    VmValue *fp = thread->stack_top + HEADER_SLOTS;
    Op *first = interp_entry(thread, method);

    if (!first)
        return VM_VOID;
    /* The first call comes before there is a second thread. */
    if (!gateway)
        gateway = make_gateway(method);
    if (fp >= thread->stack_limit && !vm_poll(thread, fp))
        return VM_VOID;
    memmove(fp, args, method->argument_slots * sizeof *args);
    *header_of(fp) = interp_first_header(fp, first);
    return first->run(first, fp, thread);
}

void interp_leave_frame(VmValue *fp, VmThread *thread)
{
    save_caller(fp, thread);
    if (is_first_frame(fp))
        thread->entry->slots = NULL;
}

VmValue interp_end_watched(VmValue *fp, VmThread *thread, VmValue result)
{
    interp_leave_frame(fp, thread);
    return vm_watched_call_end(thread, result);
}

Resume interp_return(VmValue *fp, VmThread *thread, VmValue result)
{
    Op *call = vm_widen(header_of(fp)->call);

    if (vm_failed(thread) && !is_first_frame(fp)) {
        save_caller(fp, thread);
        return interp_unwind(thread);
    }
    header_of(fp)->caller[((const Call *)call)->result] = result;
    return (Resume){call + CALL_LENGTH, header_of(fp)->caller};
}

Resume interp_unwind(VmThread *thread)
{
    const Op *op = thread->entry->pc;

    for (VmValue *fp = thread->entry->slots;; op = waiting_op(fp), fp = header_of(fp)->caller) {
        const Code *code = code_of(fp);
        save_state(op, fp, thread);
        /* A handler that covers its own athrow makes a loop in which nothing else polls. */
        if (vm_must_poll(thread, NULL))
            vm_poll(thread, NULL);
        int32_t row = vm_find_handler(thread, code->method, info_of(code, op)->bci);
        if (row >= 0) {
            fp[code->monitor + SPARE_REGISTERS] = vm_ref(thread->exception);
            thread->exception = 0;
            return (Resume){vm_widen(code->handlers[row]), fp};
        }
        if (code->method->lk.access & CF_ACC_SYNCHRONIZED)
            vm_unlock(thread, vm_decode(fp[code->monitor].ref));
        if (code->is_watched)
            interp_end_watched(fp, thread, VM_VOID);
        if (is_first_frame(fp))
            return (Resume){&gateway->ops[CALL_LENGTH], header_of(fp)->caller};
    }
}

bool interp_next_frame(const VmEntry *entry, VmFrame *frame)
{
    if (frame->slots ? is_first_frame(frame->slots) : !entry->slots)
        return false;
    frame->pc = frame->slots ? waiting_op(frame->slots) : entry->pc;
    frame->slots = frame->slots ? header_of(frame->slots)->caller : entry->slots;

    const Code *code = code_of(frame->slots);
    frame->method = code->method;
    frame->bci = info_of(code, frame->pc)->bci;
    return true;
}

void interp_visit_frame(const VmFrame *frame, VmVisitor *visitor)
{
    const Code *code = code_of(frame->slots);

    if (frame->method->lk.access & CF_ACC_SYNCHRONIZED)
        visitor->visit(visitor, &frame->slots[code->monitor].ref);
    vm_visit_live_locals(frame->method, frame->bci, frame->slots, visitor);
    /* A stacked reference may be just another name for a local. */
    for (uint32_t i = info_of(code, frame->pc)->roots; i; i = code->roots[i].below) {
        uint16_t reg = code->roots[i].reg;
        if (reg >= code->monitor || !vm_local_is_live(frame->method, frame->bci, reg))
            visitor->visit(visitor, &frame->slots[reg].ref);
    }
}
