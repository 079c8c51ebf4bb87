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
    return A.ref ? body_LINK(op, fp, thread, next) : NEXT;
}

BODY(LINK_IS)
{
    if (B.ref)
        return body_LINK(op, fp, thread, next);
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

#define OP_ROW(name)                                  \
    VM_INLINE VmValue then_##name(STATE)              \
    {                                                 \
        return body_##name(op, fp, thread, dispatch); \
    }                                                 \
    static VmValue op_##name(STATE)                   \
    {                                                 \
        return then_##name(op, fp, thread);           \
    }
ALL_OPS
#undef OP_ROW

#define OP_ROW(name) op_##name,
const Handler interp_handlers[OP_COUNT] = {ALL_OPS};
#undef OP_ROW

#define AS_HANDLER(first, second)                           \
    static VmValue op_##first##__##second(STATE)            \
    {                                                       \
        return body_##first(op, fp, thread, then_##second); \
    }
PAIRS(AS_HANDLER)

#define AS_CASE(first, second)               \
    case OP_##first *OP_COUNT + OP_##second: \
        return op_##first##__##second;

Handler interp_pair(OpKind first, OpKind second)
{
    switch (first * OP_COUNT + second) {
        PAIRS(AS_CASE)
    default:
        return NULL;
    }
}
