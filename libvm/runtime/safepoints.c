/* The set of all threads, and how it is stopped.
 *
 * A thread sets is_running and then reads `stopping`; a stopper does the reverse. With a fence in
 * each, at least one of the two sees the other. Stops are rare and returns from native code are
 * not, so where the kernel allows it the stopper has every thread's fence made for it. */
#include "runtime/exceptions.h"
#include "runtime/futex.h"
#include "runtime/log.h"
#include "runtime/roots.h"
#include "runtime/world.h"
#include <jvmkit/compiler.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A thread that leaves for native code tells nobody, so a stopper looks again this often. */
enum { RECHECK_NANOS = 50000, SPINS_BEFORE_SLEEP = 200 };

/* Held for the whole of a stop, and to change what follows. Never waited for while running. */
static GMutex world_lock;
static GCond thread_left;
static VmThreadRecord *all_threads;
static VmThreadCounts counts;
static VmStop stop;
static int64_t past_savings[VM_SAVING_COUNT]; /* of the threads that have ended */

static _Atomic uint32_t stopping, arrival;

static bool is_fenced_by_stopper;

/* At once, as registering takes milliseconds when the process has a second thread. */
__attribute__((constructor)) static void register_for_fences(void)
{
    is_fenced_by_stopper =
        !syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
}

G_GNUC_NO_INLINE static void run_once_resumed(VmThread *thread)
{
    _Atomic bool *is_running = &thread->is_running;

    for (*is_running = true; stopping; *is_running = true) {
        *is_running = false;
        vm_event_signal(&arrival);
        vm_futex_wait(&stopping, true, VM_FOREVER);
    }
}

void vm_leave_safe(VmThread *thread)
{
    atomic_store_explicit(&thread->is_running, true, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    if (VM_UNLIKELY(!is_fenced_by_stopper || stopping))
        run_once_resumed(thread);
}

void vm_mutex_lock(VmThread *thread, GMutex *mutex)
{
    if (g_mutex_trylock(mutex))
        return;
    vm_enter_safe(thread);
    g_mutex_lock(mutex);
    vm_leave_safe(thread);
}

void vm_cond_wait(VmThread *thread, GCond *cond, GMutex *mutex)
{
    vm_enter_safe(thread);
    g_cond_wait(cond, mutex);
    vm_leave_safe(thread);
}

static void await_stop(const VmThreadRecord *record)
{
    for (uint32_t spins = 0; record->thread.is_running; spins++) {
        if (spins < SPINS_BEFORE_SLEEP)
            __builtin_ia32_pause();
        else
            vm_event_wait(&arrival, RECHECK_NANOS);
    }
}

static void ask_to_poll(VmThread *thread)
{
    thread->poll_limit = 0;
    thread->machine_poll_limit = UINTPTR_MAX;
}

void vm_stop_world(VmThread *thread)
{
    if (thread)
        vm_mutex_lock(thread, &world_lock);
    else
        g_mutex_lock(&world_lock);
    stop.start_nanos = vm_nano_time();
    stopping = true;
    if (is_fenced_by_stopper && syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0))
        vm_fatal("cannot fence the threads: %s", g_strerror(errno));
    for (VmThreadRecord *record = all_threads; record; record = record->next)
        if (&record->thread != thread && record->thread.is_running)
            ask_to_poll(&record->thread);
    for (VmThreadRecord *record = all_threads; record; record = record->next) {
        if (&record->thread != thread)
            await_stop(record);
        vm_retire_buffer(&record->thread);
    }
    stop.reach_nanos = vm_nano_time() - stop.start_nanos;
}

VmStop vm_present_stop(void)
{
    return stop;
}

static void log_stop(void)
{
    int64_t nanos = vm_nano_time() - stop.start_nanos;
    VmLogEvent event = vm_log_begin(VM_LOG_SAFEPOINT, "stop");

    json_int(&event.json, "threads", counts.live);
    json_int(&event.json, "time_to_safepoint_ns", stop.reach_nanos);
    json_int(&event.json, "duration_ns", nanos);
    vm_log_end(&event, "%u threads stopped in %.3f ms, resumed after %.3f ms", counts.live,
               vm_millis(stop.reach_nanos), vm_millis(nanos));
}

void vm_resume_world(void)
{
    if (vm_log_enabled[VM_LOG_SAFEPOINT])
        log_stop();
    stopping = false;
    vm_futex_wake_all(&stopping);
    g_mutex_unlock(&world_lock);
}

bool vm_deliver_sent_exception(VmThread *thread)
{
    VmThreadRecord *record = vm_record(thread);

    if (!record->sent_exception)
        return true;
    thread->exception = record->sent_exception;
    record->sent_exception = 0;
    return false;
}

bool vm_poll(VmThread *thread, const VmValue *frame)
{
    VmThreadRecord *record = vm_record(thread);

    if (frame >= thread->stack_limit) {
        vm_throw_stack_overflow(thread);
        return false;
    }
    if (record->critical_depth)
        return true;
    thread->poll_limit = (uintptr_t)thread->stack_limit;
    thread->machine_poll_limit = (uintptr_t)thread->c_stack_limit;
    do {
        vm_enter_safe(thread);
        if (record->is_suspended)
            vm_futex_wait(&record->is_suspended, true, VM_FOREVER);
        vm_leave_safe(thread);
    } while (record->is_suspended);
    if (!record->has_lost_access)
        return vm_deliver_sent_exception(thread);
    record->has_lost_access = false;
    vm_throw(thread, VM_INTERNAL_ERROR,
             "a fault occurred in a recent unsafe memory access operation");
    vm_deliver_sent_exception(thread);
    return false;
}

void vm_report_lost_access(VmThread *thread)
{
    vm_record(thread)->has_lost_access = true;
    ask_to_poll(thread);
}

void vm_send_exception(VmThread *thread, VmHandle target, VmHandle exception)
{
    vm_stop_world(thread);
    VmThread *victim = vm_thread_of(vm_deref(target));
    if (victim) {
        vm_record(victim)->sent_exception = *exception;
        ask_to_poll(victim);
        VM_FIELD(_Atomic bool, vm_deref(target), vm_offsets.thread_interrupted) = victim != thread;
        vm_interrupt(victim);
    }
    vm_resume_world();
    vm_deliver_sent_exception(thread);
}

void vm_set_suspended(VmThread *thread, VmHandle target, bool is_suspended)
{
    vm_stop_world(thread);
    VmThread *victim = vm_thread_of(vm_deref(target));
    if (victim) {
        vm_record(victim)->is_suspended = is_suspended;
        ask_to_poll(victim);
        vm_futex_wake_all(&vm_record(victim)->is_suspended);
    }
    vm_resume_world();
    if (victim && victim == thread)
        vm_poll(thread, NULL);
}

void vm_world_add(VmThreadRecord *record)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&world_lock);

    record->next = all_threads;
    record->link = &all_threads;
    if (all_threads)
        all_threads->link = &record->next;
    all_threads = record;
    if (record->is_hidden)
        return;
    counts.live++;
    counts.daemons += record->is_daemon;
    counts.peak = MAX(counts.peak, counts.live);
    record->number = ++counts.started;
}

void vm_world_remove(VmThreadRecord *record)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&world_lock);

    *record->link = record->next;
    if (record->next)
        record->next->link = record->link;
    for (VmSaving saving = 0; saving < VM_SAVING_COUNT; saving++)
        past_savings[saving] += record->thread.savings[saving];
    if (record->is_hidden)
        return;
    counts.live--;
    counts.daemons -= record->is_daemon;
    g_cond_broadcast(&thread_left);
}

void vm_wait_for_other_threads(VmThread *thread)
{
    vm_mutex_lock(thread, &world_lock);
    while (counts.live - counts.daemons > !vm_record(thread)->is_daemon)
        vm_cond_wait(thread, &thread_left, &world_lock);
    g_mutex_unlock(&world_lock);
}

VmThreadRecord *vm_threads(void)
{
    return all_threads;
}

void vm_visit_entries(void (*visit)(VmEntry *newest, void *context), void *context)
{
    for (VmThreadRecord *record = all_threads; record; record = record->next)
        visit(record->thread.entry, context);
}

/* The VM may exit with the world stopped, so this takes no lock; records are never freed. */
int64_t vm_total_saving(VmSaving saving)
{
    int64_t total = past_savings[saving];

    for (const VmThreadRecord *record = all_threads; record; record = record->next)
        total += record->thread.savings[saving];
    return total;
}

VmThreadCounts vm_thread_counts(void)
{
    return counts;
}

void vm_reset_peak_thread_count(void)
{
    counts.peak = counts.live;
}
