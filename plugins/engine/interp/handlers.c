/* Makes a handler of each body, and a superinstruction of each pair. */
#include "handlers/calls.h"
#include "handlers/memory.h"
#include "handlers/objects.h"
#include "handlers/pairs.h"
#include "handlers/values.h"

BODY(LINK)
{
    return interp_handlers[interp_link(op, fp, thread)](op, fp, thread);
}

/* Null passes a cast and is an instance of nothing, so for null the class is not resolved. */

BODY(LINK_CAST)
{
    return A.ref ? body_LINK(op, fp, thread, next, via) : NEXT;
}

BODY(LINK_IS)
{
    if (B.ref)
        return body_LINK(op, fp, thread, next, via);
    A = vm_int(false);
    return NEXT;
}

BODY(UNWIND)
{
    return unwind(op, fp, thread);
}

BODY(CALL_TAIL)
{
    g_assert_not_reached();
}

VmValue interp_counting_handler(Op *op, VmValue *fp, VmThread *thread)
{
    return interp_handlers[interp_count(op, fp)](op, fp, thread);
}

#define OP_ROW(name)                                            \
    static VmValue op_##name(STATE)                             \
    {                                                           \
        return body_##name(op, fp, thread, dispatch, VIA_NONE); \
    }
ALL_OPS
#undef OP_ROW

#define OP_ROW(name) op_##name,
const Handler interp_handlers[OP_COUNT] = {ALL_OPS};
#undef OP_ROW

/* `restrict` says that a store to a register leaves the ops as they are. */
#define AS_HANDLER(first, second, via)                                                             \
    VM_INLINE VmValue after_##first##__##second##__##via(STATE)                                    \
    {                                                                                              \
        return body_##second(op, fp, thread, dispatch, VIA_##via);                                 \
    }                                                                                              \
    static VmValue op_##first##__##second##__##via(Op *restrict op, VmValue *fp, VmThread *thread) \
    {                                                                                              \
        return body_##first(op, fp, thread, after_##first##__##second##__##via, VIA_NONE);         \
    }
PAIRS(AS_HANDLER)

#define KEY(first, second, via) (((first)*OP_COUNT + (second)) * VIA_COUNT + (via))
#define AS_CASE(first, second, via)               \
    case KEY(OP_##first, OP_##second, VIA_##via): \
        return op_##first##__##second##__##via;

Handler interp_pair(OpKind first, OpKind second, Via via)
{
    switch (KEY(first, second, via)) {
        PAIRS(AS_CASE)
    default:
        return NULL;
    }
}
