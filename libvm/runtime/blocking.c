/* Sleep, park and interrupts. */
#include "runtime/exceptions.h"
#include "runtime/futex.h"
#include "runtime/lockstep.h"
#include "runtime/log.h"
#include "runtime/world.h"
#include <sched.h>

enum { NANOS_PER_MILLI = 1000000 };

_Atomic bool vm_times_contention;

static _Atomic int32_t *status_field(const VmThread *thread)
{
    return &VM_FIELD(_Atomic int32_t, vm_decode(thread->object), vm_offsets.thread_status);
}

void vm_book_status_time(VmThreadRecord *record)
{
    enum { WAITING_BIT = 0x80 };
    int32_t status = *status_field(&record->thread);
    int64_t now = vm_nano_time(), elapsed = now - atomic_exchange(&record->status_since, now);

    if (status == VM_THREAD_BLOCKED)
        record->blocked_nanos += elapsed;
    else if (status & WAITING_BIT)
        record->waited_nanos += elapsed;
}

void vm_set_status(const VmThread *thread, VmThreadStatus status)
{
    if (!thread->object)
        return;
    if (VM_UNLIKELY(vm_times_contention))
        vm_book_status_time(vm_record(thread));
    atomic_store_explicit(status_field(thread), status, memory_order_release);
}

static _Atomic bool *interrupted_field(const VmThread *thread)
{
    return &VM_FIELD(_Atomic bool, vm_decode(thread->object), vm_offsets.thread_interrupted);
}

bool vm_is_interrupted(const VmThread *thread)
{
    return *interrupted_field(thread);
}

bool vm_check_interrupt(VmThread *thread, const char *message)
{
    if (!vm_is_interrupted(thread))
        return true;
    *interrupted_field(thread) = false;
    if (!vm_deliver_sent_exception(thread))
        return false;
    VmClass *cls = vm_known_class(thread, VM_INTERRUPTED_EXCEPTION);
    if (cls)
        vm_throw_new(thread, cls, message, NULL);
    return false;
}

void vm_interrupt(VmThread *target)
{
    vm_event_signal(&vm_record(target)->wakeup);
    vm_unpark(target);
}

int64_t vm_deadline(int64_t millis)
{
    int64_t nanos;

    if (__builtin_mul_overflow(millis, NANOS_PER_MILLI, &nanos) ||
        __builtin_add_overflow(nanos, vm_nano_time(), &nanos))
        return VM_FOREVER;
    return nanos;
}

static void await_event(VmThread *thread, _Atomic uint32_t *event, int64_t nanos)
{
    vm_enter_safe(thread);
    vm_lockstep_end_turn(vm_record(thread));
    vm_event_wait(event, nanos);
    vm_lockstep_take_turn(vm_record(thread));
    vm_leave_safe(thread);
}

bool vm_block_until(VmThread *thread, int64_t deadline)
{
    int64_t nanos = deadline == VM_FOREVER ? VM_FOREVER : MAX(deadline - vm_nano_time(), 0);

    if (nanos)
        await_event(thread, &vm_record(thread)->wakeup, nanos);
    return nanos != 0;
}

bool vm_sleep(VmThread *thread, int64_t millis)
{
    if (millis < 0) {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "timeout value is negative");
        return false;
    }
    int64_t deadline = vm_deadline(millis);
    vm_record(thread)->waited_count++;
    vm_set_status(thread, VM_THREAD_SLEEPING);
    if (!millis)
        sched_yield();
    while (!vm_is_interrupted(thread) && vm_block_until(thread, deadline))
        continue;
    vm_set_status(thread, VM_THREAD_RUNNABLE);
    return vm_check_interrupt(thread, "sleep interrupted");
}

void vm_park(VmThread *thread, bool is_absolute, int64_t time)
{
    VmThreadRecord *record = vm_record(thread);
    int64_t nanos = time ? time : VM_FOREVER;

    if (vm_event_take(&record->permit) || vm_is_interrupted(thread) || time < 0)
        return;
    if (is_absolute) {
        int64_t millis = time - g_get_real_time() / 1000;
        if (millis <= 0)
            return;
        nanos = MIN(millis, INT64_MAX / NANOS_PER_MILLI) * NANOS_PER_MILLI;
    }
    record->waited_count++;
    vm_set_status(thread, time ? VM_THREAD_PARKED_TIMED : VM_THREAD_PARKED);
    await_event(thread, &record->permit, nanos);
    vm_set_status(thread, VM_THREAD_RUNNABLE);
}

void vm_unpark(VmThread *target)
{
    vm_event_signal(&vm_record(target)->permit);
}
