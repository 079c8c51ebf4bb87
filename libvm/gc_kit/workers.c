/* The threads that help in a pause. A pause never waits for one to wake up. */
#include "gc_kit/kit.h"
#include "runtime/futex.h"
#include "runtime/options.h"
#include <pthread.h>
#include <sched.h>

enum { CLOSED = 1 << 30, SPINS_BEFORE_YIELD = 4096, SPINS_BEFORE_NAP = 6000, NAP_MICROS = 20 };

static void (*current_task)(void *context, uint32_t worker);
static void *current_context;
static _Atomic uint32_t round_number;
static _Atomic uint32_t helping = CLOSED; /* the helpers in the task, plus CLOSED once it ends */
static uint32_t started = 1;

uint32_t vm_worker_count(void)
{
    return MIN(vm_options.heap.worker_count, MAX_WORKERS);
}

void vm_spin(uint32_t *rounds)
{
    if (++*rounds < SPINS_BEFORE_YIELD)
        __builtin_ia32_pause();
    else if (*rounds < SPINS_BEFORE_NAP)
        sched_yield();
    else
        g_usleep(NAP_MICROS);
}

static bool join_task(void)
{
    uint32_t count = helping;

    while (!(count & CLOSED))
        if (atomic_compare_exchange_weak(&helping, &count, count + 1))
            return true;
    return false;
}

static void *help(void *number)
{
    pthread_setname_np(pthread_self(), "GC worker");
    for (uint32_t seen = 0;;) {
        while (round_number == seen)
            vm_futex_wait(&round_number, seen, VM_FOREVER);
        seen = round_number;
        if (join_task()) {
            current_task(current_context, GPOINTER_TO_UINT(number));
            helping--;
        }
    }
    return NULL;
}

void vm_wake_workers(void)
{
    pthread_t id;

    while (started < vm_worker_count() &&
           !pthread_create(&id, NULL, help, GUINT_TO_POINTER(started)))
        started++;
    round_number++;
    if (started > 1)
        vm_futex_wake_all(&round_number);
}

void vm_run_workers(void (*task)(void *context, uint32_t worker), void *context)
{
    current_task = task;
    current_context = context;
    helping = 0;
    task(context, 0);
    helping |= CLOSED;
    for (uint32_t rounds = 0; helping != CLOSED;)
        vm_spin(&rounds);
}
