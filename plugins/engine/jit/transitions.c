/* Calls between the interpreter and compiled code, and exceptions on their way through the latter.
 */
#include "jit.h"

Resume resume_frame(VmThread *thread, Resume place)
{
    if (!vm_failed(thread))
        return place;
    save_state(place.op, place.fp, thread);
    return interp_unwind(thread);
}

static void adopt_locks(const VmThread *thread, const VmValue *fp, const Activation *activation)
{
    for (VmLock *lock = thread->lock_base; lock < thread->lock_top; lock++)
        if (lock->frame == fp)
            lock->frame = (const VmValue *)activation;
}

/* Frames that the code makes for the interpreter start where this one did. */
Resume run_compiled(VmThread *thread, VmValue *fp, uintptr_t code, const VmMethod *from_start)
{
    const Header header = *header_of(fp);

    interp_leave_frame(fp, thread);
    Activation activation = {.entry = {.previous = thread->entry, .pc = COMPILED_ENTRY}, .fp = fp};
    thread->entry = &activation.entry;
    thread->stack_top = fp - HEADER_SLOTS;
    if (!from_start)
        adopt_locks(thread, fp, &activation);
    for (uint32_t slot = ARGUMENT_REGISTERS; from_start && slot < from_start->argument_slots;
         slot++)
        thread->arguments[slot] = fp[slot];
    VmValue result = (from_start ? gates.enter : gates.enter_at_loop)(thread, fp, code);
    thread->entry = activation.entry.previous;
    header_of(fp)->caller = header.caller;
    header_of(fp)->call = header.call;
    return activation.resume.op ? resume_frame(thread, activation.resume)
                                : interp_return(fp, thread, result);
}

/* Whether selection fails, and in which words, depends on the instruction and on the method that it
 * resolved to. `guess` serves behind a method handle. */
static VmValue select_and_call(VmThread *thread, VmCall guess)
{
    VmFrame caller = {0};
    CfInstruction invoke;
    const VmCall *call = NULL;

    if (next_frame(thread->entry, &caller) && cf_decode(caller.method->code, caller.bci, &invoke) &&
        (invoke.opcode == CF_OP_INVOKEVIRTUAL || invoke.opcode == CF_OP_INVOKEINTERFACE))
        call = vm_resolve_call(thread, caller.method, &invoke);
    if (!call || call->dispatch == VM_DISPATCH_DIRECT)
        call = &guess;
    VmMethod *selected = vm_select(thread, call, vm_class_of(vm_decode(thread->arguments[0].ref)));
    return selected ? vm_call(thread, selected, thread->arguments) : VM_VOID;
}

VmValue jit_call_method(VmThread *thread, VmMethod *method)
{
    /* The caller has checked the C stack, and the interpreter's has its slack. */
    if (vm_is_native(method) && !method->linker)
        return vm_call_native(thread, method, vm_push_arguments(thread, method, thread->arguments));
    if (VM_UNLIKELY(method->lk.access & CF_ACC_ABSTRACT))
        return select_and_call(thread, (VmCall){.method = method,
                                                .dispatch = VM_DISPATCH_VIRTUAL,
                                                .opcode = CF_OP_INVOKEVIRTUAL});
    return vm_call(thread, method, thread->arguments);
}

VmValue jit_call_by_interface(VmThread *thread, VmMethod *method)
{
    return select_and_call(thread, (VmCall){.method = method,
                                            .receiver_type = vm_method_owner(method),
                                            .dispatch = VM_DISPATCH_INTERFACE,
                                            .opcode = CF_OP_INVOKEINTERFACE});
}

Continuation jit_unwind(G_GNUC_UNUSED VmThread *thread, uintptr_t *slot)
{
    const Compiled *code = NULL;
    SiteInfo site = {0};

    /* A deep stack is mostly one call, over and over. */
    for (uintptr_t found = 0; *slot != gates.leave;) {
        if (!code || found != return_address(slot)) {
            found = return_address(slot);
            code = code_at_address(found);
            site_find(code, found, &site);
        }
        if (site.kind == SITE_HANDLED && *slot != gates.invalid_frame)
            return (Continuation){(uintptr_t)code->start + site.handler, slot + 1};
        if (site.kind != SITE_CALL)
            return (Continuation){gates.deoptimize, slot};
        slot = caller_slot(slot, code);
    }
    return (Continuation){gates.leave, slot + 1};
}
