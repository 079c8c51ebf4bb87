#include "runtime/lockstep.h"
#include "jdk/known.h"
#include "runtime/futex.h"
#include "runtime/heap.h"
#include "runtime/options.h"
#include "runtime/text.h"

enum { RECHECK_MICROS = 50, PATIENCE_MICROS = 5 * G_USEC_PER_SEC };

static GMutex lock;
static GPtrArray *followers; /* records, which are never freed, oldest first */
static const VmThreadRecord *turn;
static _Atomic bool has_begun;

static bool handles_references(const VmObject *thread)
{
    g_autofree char *name = vm_string_to_mutf8(vm_load_ref(thread, vm_offsets.thread_name));

    return name && VM_FIELD(bool, thread, vm_offsets.thread_daemon) &&
           (g_str_equal(name, "Reference Handler") || g_str_equal(name, "Finalizer") ||
            g_str_equal(name, "Common-Cleaner") || g_str_has_prefix(name, "Cleaner-"));
}

void vm_lockstep_enrol(VmThreadRecord *record)
{
    if (!vm_options.heap.is_deterministic || !handles_references(vm_decode(record->thread.object)))
        return;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    followers = followers ? followers : g_ptr_array_new();
    record->is_follower = true;
    if (!g_ptr_array_find(followers, record, NULL))
        g_ptr_array_add(followers, record);
}

static bool is_busy(const VmThreadRecord *record)
{
    return record->is_follower && record->thread.object && !vm_event_is_awaited(&record->wakeup) &&
           !vm_event_is_awaited(&record->permit) &&
           (vm_has_pending_references() || !record->awaits_references);
}

/* The oldest that has work goes first. */
static bool try_turn(const VmThreadRecord *record)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    if (!has_begun || (turn && turn != record && is_busy(turn)))
        return false;
    for (guint i = 0; followers->pdata[i] != record; i++)
        if (is_busy(followers->pdata[i]))
            return false;
    turn = record;
    return true;
}

void vm_lockstep_take_turn(VmThreadRecord *record)
{
    if (!record->is_follower)
        return;
    int64_t deadline = g_get_monotonic_time() + PATIENCE_MICROS;
    while (!try_turn(record) && (!has_begun || g_get_monotonic_time() < deadline))
        g_usleep(RECHECK_MICROS);
}

void vm_lockstep_end_turn(const VmThreadRecord *record)
{
    if (!record->is_follower)
        return;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    turn = turn == record ? NULL : turn;
}

/* How often they have blocked in all, or -1 if one is busy. With `gives_up`, a busy one is running
 * the program's own code, and from then on counts as one of the program's threads. */
static int64_t count_rests(bool gives_up)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    int64_t rests = 0;

    for (guint i = 0; i < followers->len; i++) {
        VmThreadRecord *record = followers->pdata[i];
        if (is_busy(record)) {
            record->is_follower = !gives_up;
            return -1;
        }
        rests += record->is_follower ? (int64_t)(record->waited_count + record->blocked_count) : 0;
    }
    return rests;
}

void vm_lockstep_settle(VmThread *thread)
{
    if (!has_begun || !followers || vm_record(thread)->is_follower)
        return;
    int64_t deadline = g_get_monotonic_time() + PATIENCE_MICROS;

    vm_enter_safe(thread);
    /* One may wake another while they are counted, so two counts must agree. */
    for (;; g_usleep(RECHECK_MICROS)) {
        int64_t rests = count_rests(g_get_monotonic_time() > deadline);
        if (rests >= 0 && rests == count_rests(false))
            break;
    }
    vm_leave_safe(thread);
}

void vm_lockstep_begin(VmThread *thread)
{
    has_begun = true;
    vm_lockstep_settle(thread);
}
