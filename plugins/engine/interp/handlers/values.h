/* Moves, constants, arithmetic and branches. */
#pragma once
#include "body.h"

BODY(MOVE)
{
    A = B;
    return NEXT;
}

BODY(CONST)
{
    A = vm_int(op->k);
    return NEXT;
}

BODY(CONST_WIDE)
{
    A = *(const VmValue *)vm_widen(op->pointer);
    return NEXT;
}

BODY(ROOT)
{
    A = vm_ref(*(const VmRef *)vm_widen(op->pointer));
    return NEXT;
}

SLOW(throw_division_by_zero)
{
    save_state(op, fp, thread);
    vm_throw_division_by_zero(thread);
    return unwind(op, fp, thread);
}

#define COMPUTE(name, value) \
    BODY(name)               \
    {                        \
        A = value;           \
        return NEXT;         \
    }

#define UNARY(name, ...) COMPUTE(name, vm_##name(B))
#define BINARY(name, ...) COMPUTE(name, vm_##name(B, C))
#define IMMEDIATE(name, ...) COMPUTE(name##_K, vm_##name(B, vm_long(op->k)))
#define DIVISION(name, result, expression, member)         \
    BODY(name)                                             \
    {                                                      \
        if (VM_UNLIKELY(!C.member))                        \
            return throw_division_by_zero(op, fp, thread); \
        A = vm_##name(B, C);                               \
        return NEXT;                                       \
    }

VM_UNARY_OPS(UNARY)
VM_INTEGER_OPS(BINARY)
VM_INTEGER_OPS(IMMEDIATE)
VM_DIVISION_OPS(DIVISION)
VM_DIVISION_OPS(IMMEDIATE)
VM_OTHER_BINARY_OPS(BINARY)

/* Polling on every jump costs less than telling the backward ones apart. */
VM_INLINE VmValue jump(STATE, uint32_t target)
{
    if (VM_UNLIKELY(vm_must_poll(thread, fp)))
        return poll_and_retry(op, fp, thread, fp);
    return dispatch(vm_widen(target), fp, thread);
}

#define BRANCH(name, condition)                       \
    BODY(name)                                        \
    {                                                 \
        if (condition)                                \
            return jump(op, fp, thread, op->pointer); \
        return NEXT;                                  \
    }

#define BRANCHES(name, relation)                       \
    BRANCH(IF_##name, A.i relation B.i)                \
    BRANCH(IF_##name##_K, A.i relation(int16_t) op->b) \
    BRANCH(IF_LONG_##name, A.j relation B.j)           \
    BRANCH(IF_LONG_##name##_K, A.j relation(int16_t) op->b)

VM_CONDITIONS(BRANCHES)

BODY(GOTO)
{
    return jump(op, fp, thread, op->pointer);
}

BODY(TABLE_SWITCH)
{
    const Cases *cases = vm_widen(op->pointer);
    uint32_t index = (uint32_t)A.i - (uint32_t)cases->first;

    return jump(op, fp, thread, index < cases->count ? cases->words[index] : cases->fallback);
}

BODY(LOOKUP_SWITCH)
{
    const Cases *cases = vm_widen(op->pointer);
    const int32_t *key = (const int32_t *)cases->words;

    for (uint32_t left = cases->count; left > 1; left -= left / 2)
        key += key[left / 2] <= A.i ? left / 2 : 0;
    return jump(op, fp, thread, *key == A.i ? (uint32_t)key[cases->count] : cases->fallback);
}
