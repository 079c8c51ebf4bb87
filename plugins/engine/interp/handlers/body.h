/* How a handler is written.
 *
 * Every handler ends in a tail call, which the compiler makes a jump, so op, fp and thread stay in
 * the argument registers. No handler may have a local whose address escapes, as that would turn the
 * jump into a call. A rare case is a SLOW function, so that the common one saves no registers. */
#pragma once
#include "../interp.h"

#define STATE G_GNUC_UNUSED Op *op, G_GNUC_UNUSED VmValue *fp, G_GNUC_UNUSED VmThread *thread

/* `next` runs the following op: through its handler, or inline in a superinstruction. */
#define BODY(name) \
    VM_INLINE VmValue body_##name(STATE, G_GNUC_UNUSED Handler next, G_GNUC_UNUSED Via via)
#define NEXT next(op + 1, fp, thread)

#define SLOW(name, ...) __attribute__((noinline)) static VmValue name(STATE, ##__VA_ARGS__)

/* A SLOW function that uses the op's registers. */
#define SLOW_BODY(name)                                         \
    BODY(name);                                                 \
    SLOW(name)                                                  \
    {                                                           \
        return body_##name(op, fp, thread, dispatch, VIA_NONE); \
    }                                                           \
    BODY(name)

/* `via` is a constant. Where it names a register, the compiler sees that the op before has just
 * used that one, and takes the value from the machine register that still holds it. */
#define A (fp[via == VIA_A ? op[-1].a : op->a])
#define B (fp[via == VIA_B ? op[-1].a : op->b])
#define C (fp[via == VIA_C ? op[-1].a : op->c])

VM_INLINE VmValue dispatch(STATE)
{
    return atomic_load_explicit(&op->run, memory_order_relaxed)(op, fp, thread);
}

/* The state has been saved. */
SLOW(unwind)
{
    Resume handler = interp_unwind(thread);

    return dispatch(handler.op, handler.fp, thread);
}

/* After a call to the runtime. */
VM_INLINE VmValue next_or_unwind(STATE)
{
    return VM_UNLIKELY(vm_failed(thread)) ? unwind(op, fp, thread) : dispatch(op + 1, fp, thread);
}

SLOW(throw_null)
{
    save_state(op, fp, thread);
    vm_throw_null_pointer(thread);
    return unwind(op, fp, thread);
}

/* An op polls before it has changed anything, and then runs again. */
SLOW(poll_and_retry, const VmValue *frame)
{
    save_state(op, fp, thread);
    return vm_poll(thread, frame) ? dispatch(op, fp, thread) : unwind(op, fp, thread);
}

#define REQUIRE_OBJECT(ref)  \
    if (VM_UNLIKELY(!(ref))) \
    return throw_null(op, fp, thread)
