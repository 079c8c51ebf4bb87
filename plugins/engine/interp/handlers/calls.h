/* Calls and returns. Each kind of call says what the low and high halves of its cache hold.
 * Whatever a handler cannot do at once, call_any does. */
#pragma once
#include "objects.h"

#define CALL ((Call *)op)
#define AFTER_CALL next(op + CALL_LENGTH, fp, thread)
#define RECEIVER (fp[CALL->arguments[0]].ref)

SLOW(call_any)
{
    Resume callee = interp_call(op, fp, thread);

    return dispatch(callee.op, callee.fp, thread);
}

BODY(CALL)
{
    return call_any(op, fp, thread);
}

VM_INLINE uint64_t cache(const Op *op)
{
    return atomic_load_explicit(&CALL->cache, memory_order_relaxed);
}

VM_INLINE uint32_t low(uint64_t word)
{
    return (uint32_t)word;
}

VM_INLINE uint32_t high(uint64_t word)
{
    return (uint32_t)(word >> 32);
}

/* Returns the number of arguments. */
VM_INLINE uint32_t pass_arguments(const Op *op, const VmValue *fp, VmValue *callee, uint32_t count)
{
    const uint16_t *registers = CALL->arguments;

    if (count == MANY_ARGUMENTS) {
        registers = vm_widen(CALL->many.list);
        count = CALL->many.count;
    }
#pragma GCC unroll 6
    for (uint32_t i = 0; i < count; i++)
        callee[i] = fp[registers[i]];
    return count;
}

VM_INLINE VmValue enter(STATE, uint32_t entry, uint32_t count, const VmRef *appendix)
{
    VmValue *callee = fp + CALL->frame;

    if (VM_UNLIKELY(vm_must_poll(thread, callee)))
        return poll_and_retry(op, fp, thread, callee);
    count = pass_arguments(op, fp, callee, count);
    if (appendix)
        callee[count] = vm_ref(*appendix);
    header_of(callee)->caller = fp;
    header_of(callee)->call = vm_narrow(op);
    header_of(callee)->entry = entry;
    return dispatch(vm_widen(entry), callee, thread);
}

VM_INLINE VmValue enter_method(STATE, const LkMethod *method, uint32_t count)
{
    const Op *entry = atomic_load_explicit(&vm_method(method)->entry, memory_order_relaxed);

    if (VM_UNLIKELY(!entry))
        return call_any(op, fp, thread);
    return enter(op, fp, thread, vm_narrow(entry), count, NULL);
}

#define CALL_BODY(name) \
    VM_INLINE VmValue call_##name(STATE, G_GNUC_UNUSED Handler next, uint32_t count)

/* The method, its entry. */
CALL_BODY(STATIC)
{
    return enter(op, fp, thread, high(cache(op)), count, NULL);
}

/* The same. */
CALL_BODY(DIRECT)
{
    REQUIRE_OBJECT(RECEIVER);
    return call_STATIC(op, fp, thread, next, count);
}

/* The one receiver class seen so far, the entry of its method. */
CALL_BODY(CACHED)
{
    uint64_t word = cache(op);

    REQUIRE_OBJECT(RECEIVER);
    if (VM_UNLIKELY(vm_decode(RECEIVER)->cls != low(word)))
        return call_any(op, fp, thread);
    return enter(op, fp, thread, high(word), count, NULL);
}

/* The vtable slot, nothing. */
CALL_BODY(VIRTUAL)
{
    REQUIRE_OBJECT(RECEIVER);
    return enter_method(op, fp, thread, type_of(RECEIVER)->vtable[low(cache(op))], count);
}

/* Never calls out, so the search for a row whose bit was taken is here as well. */
VM_INLINE const LkInterface *find_row(const LkClass *cls, const LkClass *interface, uint32_t bit)
{
    const LkInterface *row = lk_likely_interface(cls, bit);

    if (VM_UNLIKELY(!row))
        return NULL;
    while (VM_UNLIKELY(row->interface != interface))
        if (++row == cls->itable + cls->itable_length)
            return NULL;
    return row;
}

/* The method's index above the interface's bit, the interface. */
CALL_BODY(INTERFACE)
{
    uint64_t word = cache(op);

    REQUIRE_OBJECT(RECEIVER);
    const LkInterface *row = find_row(type_of(RECEIVER), vm_widen(high(word)), word & 63);
    const LkMethod *method = row ? row->selected[low(word) >> 8] : NULL;
    if (VM_UNLIKELY(!method))
        return call_any(op, fp, thread);
    return enter_method(op, fp, thread, method, count);
}

/* Nothing, a VmCall whose receiver must implement an interface other than the method's. */
CALL_BODY(SELECTED)
{
    const VmCall *call = vm_widen(high(cache(op)));
    const LkClass *required = &call->receiver_type->lk;
    const LkMethod *method = &call->method->lk;

    REQUIRE_OBJECT(RECEIVER);
    const LkClass *cls = type_of(RECEIVER);
    if (VM_UNLIKELY(!find_row(cls, required, lk_interface_bit(required))))
        return call_any(op, fp, thread);
    if (call->dispatch == VM_DISPATCH_VIRTUAL) {
        method = cls->vtable[method->index];
    } else if (call->dispatch == VM_DISPATCH_INTERFACE) {
        const LkInterface *row = find_row(cls, method->owner, lk_interface_bit(method->owner));
        method = row ? row->selected[method->index] : NULL;
    }
    if (VM_UNLIKELY(!method))
        return call_any(op, fp, thread);
    return enter_method(op, fp, thread, method, count);
}

/* The root of the appendix, the entry of the invoker. */
CALL_BODY(DYNAMIC)
{
    uint64_t word = cache(op);

    return enter(op, fp, thread, high(word), count, vm_widen(low(word)));
}

/* The same. */
CALL_BODY(HANDLE)
{
    REQUIRE_OBJECT(RECEIVER);
    return call_DYNAMIC(op, fp, thread, next, count);
}

/* The arguments are in place. */
SLOW(intrinsic_declined)
{
    Op *entry = vm_widen(high(cache(op)));
    VmValue *callee = fp + CALL->frame;

    if (vm_must_poll(thread, callee))
        return poll_and_retry(op, fp, thread, callee);
    *header_of(callee) = (Header){fp, vm_narrow(op), vm_narrow(entry)};
    return dispatch(entry + code_at(entry)->start + 1, callee, thread);
}

/* The method, its entry. */
CALL_BODY(STATIC_INTRINSIC)
{
    const VmMethod *method = vm_widen(low(cache(op)));

    pass_arguments(op, fp, fp + CALL->frame, count);
    if (VM_UNLIKELY(!method->intrinsic(thread, fp + CALL->frame)))
        return intrinsic_declined(op, fp, thread);
    fp[CALL->result] = fp[CALL->frame];
    return AFTER_CALL;
}

/* The same. */
CALL_BODY(DIRECT_INTRINSIC)
{
    REQUIRE_OBJECT(RECEIVER);
    return call_STATIC_INTRINSIC(op, fp, thread, next, count);
}

#define ARITY(name, suffix, count)                       \
    BODY(name##_##suffix)                                \
    {                                                    \
        return call_##name(op, fp, thread, next, count); \
    }

// clang-format off
#define ARITIES(name) \
    ARITY(name, 0, 0) ARITY(name, 1, 1) ARITY(name, 2, 2) ARITY(name, 3, 3) \
    ARITY(name, 4, 4) ARITY(name, 5, 5) ARITY(name, 6, 6) ARITY(name, MANY, MANY_ARGUMENTS)
// clang-format on

CALL_KINDS(ARITIES)

/* Inlined trivial methods. The receiver class, and the field's offset or the constant. */
#define TRIVIAL(name, is_cached, value)                                        \
    BODY(name)                                                                 \
    {                                                                          \
        uint64_t word = cache(op);                                             \
        REQUIRE_OBJECT(RECEIVER);                                              \
        if ((is_cached) && VM_UNLIKELY(vm_decode(RECEIVER)->cls != low(word))) \
            return call_any(op, fp, thread);                                   \
        fp[CALL->result] = vm_ref(value);                                      \
        return AFTER_CALL;                                                     \
    }

TRIVIAL(DIRECT_GETTER, false, VM_FIELD(uint32_t, vm_decode(RECEIVER), high(word)))
TRIVIAL(CACHED_GETTER, true, VM_FIELD(uint32_t, vm_decode(RECEIVER), high(word)))
TRIVIAL(DIRECT_CONSTANT, false, high(word))
TRIVIAL(CACHED_CONSTANT, true, high(word))

VM_INLINE VmValue give_back(VmValue *fp, VmThread *thread, VmValue value)
{
    Op *op = vm_widen(header_of(fp)->call);

    fp = header_of(fp)->caller;
    fp[CALL->result] = value;
    return dispatch(op + CALL_LENGTH, fp, thread);
}

BODY(RETURN)
{
    return give_back(fp, thread, A);
}

BODY(RETURN_K)
{
    return give_back(fp, thread, vm_int(op->k));
}

BODY(RETURN_VOID)
{
    return dispatch((Op *)vm_widen(header_of(fp)->call) + CALL_LENGTH, header_of(fp)->caller,
                    thread);
}

BODY(WATCHED_RETURN)
{
    return give_back(fp, thread, interp_end_watched(fp, thread, A));
}

BODY(LEAVE)
{
    return fp[0];
}

/* Threads may lose each other's counts. One that has run out stays so until the Tiers reset it. */
#define COUNTER(name, ended)                               \
    SLOW(ended)                                            \
    {                                                      \
        Resume next = interp_tiers->ended(op, fp, thread); \
        return dispatch(next.op, next.fp, thread);         \
    }                                                      \
    BODY(name)                                             \
    {                                                      \
        if (VM_UNLIKELY(op->k <= 0))                       \
            return ended(op, fp, thread);                  \
        op->k--;                                           \
        return NEXT;                                       \
    }

COUNTER(COUNT_CALL, count_ended)
COUNTER(COUNT_TURN, loop_ended)

/* These four start a method's code, and have the method in `pointer`. */

#define METHOD ((VmMethod *)vm_widen(op->pointer))

BODY(INTRINSIC)
{
    return METHOD->intrinsic(thread, fp) ? give_back(fp, thread, fp[0]) : NEXT;
}

BODY(WATCHED_ENTRY)
{
    vm_watched_call_begin(thread, METHOD, fp);
    if (METHOD->intrinsic && METHOD->intrinsic(thread, fp))
        return give_back(fp, thread, interp_end_watched(fp, thread, fp[0]));
    return NEXT;
}

BODY(NATIVE)
{
    save_caller(fp, thread);
    VmValue result = vm_call_native(thread, METHOD, fp);
    return VM_UNLIKELY(vm_failed(thread)) ? unwind(op, fp, thread) : give_back(fp, thread, result);
}

/* The target takes over the frame. */
BODY(LINKER)
{
    save_caller(fp, thread);
    VmMethod *target = vm_linker_target(thread, METHOD, fp);
    Op *entry = target ? interp_entry(thread, target) : NULL;
    if (VM_UNLIKELY(!entry))
        return unwind(op, fp, thread);
    header_of(fp)->entry = vm_narrow(entry);
    return dispatch(entry, fp, thread);
}
