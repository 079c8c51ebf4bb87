#include "runtime/futex.h"
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { EMPTY, SIGNALLED, SLEEPING, NANOS_PER_SECOND = 1000000000 };

void vm_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t nanos)
{
    const struct timespec timeout = {nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};

    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, nanos == VM_FOREVER ? NULL : &timeout);
}

void vm_futex_wake_all(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT32_MAX);
}

bool vm_event_is_awaited(const _Atomic uint32_t *event)
{
    return *event == SLEEPING;
}

bool vm_event_take(_Atomic uint32_t *event)
{
    return atomic_exchange(event, EMPTY) == SIGNALLED;
}

void vm_event_wait(_Atomic uint32_t *event, int64_t nanos)
{
    uint32_t expected = EMPTY;

    if (atomic_compare_exchange_strong(event, &expected, SLEEPING))
        vm_futex_wait(event, SLEEPING, nanos);
    vm_event_take(event);
}

void vm_event_signal(_Atomic uint32_t *event)
{
    if (atomic_exchange(event, SIGNALLED) == SLEEPING)
        vm_futex_wake_all(event);
}
