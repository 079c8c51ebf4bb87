/* Contended locks, wait and notify.
 *
 * An inflated monitor is no more than the threads that queue for it, in a table keyed by identity
 * hash. It has no owner field, as lock stacks tell that, and it is gone once its last thread is. */
#include "runtime/exceptions.h"
#include "runtime/futex.h"
#include "runtime/world.h"

enum { BUCKET_COUNT = 256, SPINS = 100, INITIAL_LOCK_RECORDS = 16 };

typedef enum { NOT_QUEUED, ENTERING, WAITING } Queue;

/* Its lock is taken while running and never held across a safepoint, so objects stay in place. */
typedef struct {
    GMutex lock;
    VmThreadRecord *_Atomic first;
} Bucket;

static Bucket buckets[BUCKET_COUNT];

static Bucket *bucket_of(VmObject *object)
{
    return &buckets[vm_identity_hash(object) % BUCKET_COUNT];
}

static void enqueue(Bucket *bucket, VmThreadRecord *record, Queue queue)
{
    VmThreadRecord *last = bucket->first;

    record->queue = queue;
    record->next_queued = NULL;
    while (last && last->next_queued)
        last = last->next_queued;
    if (last)
        last->next_queued = record;
    else
        bucket->first = record;
}

static void dequeue(Bucket *bucket, VmThreadRecord *record)
{
    VmThreadRecord *before = bucket->first;

    while (before != record && before->next_queued != record)
        before = before->next_queued;
    if (before == record)
        bucket->first = record->next_queued;
    else
        before->next_queued = record->next_queued;
    record->queue = NOT_QUEUED;
}

static VmThreadRecord *find_queued(VmThreadRecord *from, const VmObject *object, Queue queue)
{
    while (from && (from->blocked_on != vm_encode(object) || from->queue != queue))
        from = from->next_queued;
    return from;
}

static bool try_acquire(VmObject *object)
{
    return !(object->status & VM_STATUS_LOCKED) &&
           !(atomic_fetch_or(&object->status, VM_STATUS_LOCKED) & VM_STATUS_LOCKED);
}

/* False when the lock came free first. */
static bool queue_to_enter(VmThreadRecord *record, VmObject *object)
{
    Bucket *bucket = bucket_of(object);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&bucket->lock);
    uint32_t status = object->status;

    if (!(status & VM_STATUS_LOCKED) ||
        !atomic_compare_exchange_strong(&object->status, &status, status | VM_STATUS_CONTENDED))
        return false;
    enqueue(bucket, record, ENTERING);
    return true;
}

/* Takes the lock of record->blocked_on. The thread may already be queued to enter it. */
static void acquire(VmThreadRecord *record)
{
    VmThread *thread = &record->thread;

    for (uint32_t spins = 0;; spins++) {
        while (record->queue != NOT_QUEUED)
            vm_block_until(thread, VM_FOREVER);
        VmObject *object = vm_decode(record->blocked_on);
        if (try_acquire(object))
            break;
        if (spins < SPINS && !(object->status & VM_STATUS_CONTENDED)) {
            __builtin_ia32_pause();
        } else if (queue_to_enter(record, object)) {
            record->blocked_count++;
            vm_set_status(thread, VM_THREAD_BLOCKED);
        }
    }
    vm_set_status(thread, VM_THREAD_RUNNABLE);
}

/* Wakes one queued thread, which then competes with newcomers. */
static void release(VmObject *object)
{
    uint32_t status = object->status & ~(uint32_t)VM_STATUS_CONTENDED;

    if (atomic_compare_exchange_strong(&object->status, &status,
                                       status & ~(uint32_t)VM_STATUS_LOCKED))
        return;
    Bucket *bucket = bucket_of(object);
    g_mutex_lock(&bucket->lock);
    VmThreadRecord *heir = find_queued(bucket->first, object, ENTERING);
    bool others = heir && find_queued(heir->next_queued, object, ENTERING);
    object->status &= ~(uint32_t)(VM_STATUS_LOCKED | (others ? 0 : VM_STATUS_CONTENDED));
    if (heir)
        dequeue(bucket, heir);
    g_mutex_unlock(&bucket->lock);
    if (heir)
        vm_event_signal(&heir->wakeup);
}

static VmLock *newest_lock(const VmThread *thread, const VmObject *object)
{
    for (VmLock *lock = thread->lock_top; lock-- > thread->lock_base;)
        if (lock->object == vm_encode(object))
            return lock;
    return NULL;
}

bool vm_holds_lock(const VmThread *thread, const VmObject *object)
{
    return vm_record(thread)->released != vm_encode(object) && newest_lock(thread, object);
}

static void resize_locks(VmThread *thread, size_t capacity)
{
    ptrdiff_t count = thread->lock_top - thread->lock_base;
    VmLock *memory =
        g_renew(VmLock, thread->lock_base ? thread->lock_base - 1 : NULL, capacity + 1);

    memory[0] = (VmLock){0};
    thread->lock_base = memory + 1;
    thread->lock_top = thread->lock_base + count;
    thread->lock_limit = thread->lock_base + capacity;
}

void vm_locks_init(VmThread *thread)
{
    resize_locks(thread, INITIAL_LOCK_RECORDS);
}

void vm_lock(VmThread *thread, VmObject *object, const VmValue *frame)
{
    VmThreadRecord *record = vm_record(thread);

    if (vm_try_lock(thread, object, frame))
        return;
    bool is_reentry = newest_lock(thread, object);
    record->blocked_on = vm_encode(object);
    if (!is_reentry)
        acquire(record);
    if (thread->lock_top == thread->lock_limit)
        resize_locks(thread, 2 * (size_t)(thread->lock_top - thread->lock_base));
    *thread->lock_top++ = (VmLock){record->blocked_on, is_reentry, frame};
    record->blocked_on = 0;
}

static bool check_owner(VmThread *thread, const VmObject *object)
{
    if (newest_lock(thread, object))
        return true;
    vm_throw(thread, VM_ILLEGAL_MONITOR_STATE_EXCEPTION, "current thread is not owner");
    return false;
}

bool vm_unlock(VmThread *thread, VmObject *object)
{
    if (!check_owner(thread, object))
        return false;
    VmLock *lock = newest_lock(thread, object);
    if (!lock->is_reentry)
        release(object);
    memmove(lock, lock + 1, (size_t)(--thread->lock_top - lock) * sizeof *lock);
    return true;
}

void vm_release_all_locks(VmThread *thread)
{
    while (thread->lock_top > thread->lock_base)
        vm_unlock(thread, vm_decode(thread->lock_top[-1].object));
}

/* False when a notification came first. */
static bool stop_waiting(Bucket *bucket, VmThreadRecord *record)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&bucket->lock);

    if (record->queue != WAITING)
        return false;
    dequeue(bucket, record);
    return true;
}

bool vm_wait(VmThread *thread, VmHandle object, int64_t millis)
{
    VmThreadRecord *record = vm_record(thread);

    if (millis < 0) {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "timeout value is negative");
        return false;
    }
    if (!check_owner(thread, vm_deref(object)) || !vm_check_interrupt(thread, NULL))
        return false;
    int64_t deadline = millis ? vm_deadline(millis) : VM_FOREVER;
    Bucket *bucket = bucket_of(vm_deref(object));
    record->blocked_on = record->released = *object;
    record->waited_count++;
    vm_set_status(thread, millis ? VM_THREAD_WAITING_TIMED : VM_THREAD_WAITING);
    g_mutex_lock(&bucket->lock);
    enqueue(bucket, record, WAITING);
    g_mutex_unlock(&bucket->lock);
    release(vm_deref(object));

    while (record->queue == WAITING && !vm_is_interrupted(thread) &&
           vm_block_until(thread, deadline))
        continue;
    /* A thread that was notified returns normally, or the notification would be lost. */
    bool was_notified = !stop_waiting(bucket, record);
    acquire(record);
    record->blocked_on = record->released = 0;
    return was_notified || vm_check_interrupt(thread, NULL);
}

bool vm_notify(VmThread *thread, VmObject *object, bool all)
{
    if (!check_owner(thread, object))
        return false;
    /* A waiter hashed the object and queued while it held the lock, which is now ours. */
    if (!(object->status >> VM_STATUS_HASH_SHIFT) || !bucket_of(object)->first)
        return true;
    Bucket *bucket = bucket_of(object);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&bucket->lock);
    for (VmThreadRecord *waiter = find_queued(bucket->first, object, WAITING); waiter;
         waiter = all ? find_queued(waiter, object, WAITING) : NULL) {
        object->status |= VM_STATUS_CONTENDED;
        vm_set_status(&waiter->thread, VM_THREAD_BLOCKED);
        waiter->blocked_count++;
        waiter->queue = ENTERING;
    }
    return true;
}
