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
    GQueue entering, waiting; /* of VmThreadRecord.queue_link */
    _Atomic bool has_waiters;
} Bucket;

static Bucket buckets[BUCKET_COUNT];

static Bucket *bucket_of(VmObject *object)
{
    return &buckets[vm_identity_hash(object) % BUCKET_COUNT];
}

/* Moves the thread to the end of a queue, or out of both. */
static void set_queue(Bucket *bucket, VmThreadRecord *record, Queue queue)
{
    GQueue *const queues[] = {[ENTERING] = &bucket->entering, [WAITING] = &bucket->waiting};

    if (record->queue != NOT_QUEUED)
        g_queue_unlink(queues[record->queue], &record->queue_link);
    record->queue_link.data = record;
    if (queue != NOT_QUEUED)
        g_queue_push_tail_link(queues[queue], &record->queue_link);
    atomic_store_explicit(&bucket->has_waiters, bucket->waiting.length, memory_order_relaxed);
    record->queue = queue;
}

static VmThreadRecord *find_queued(const GList *from, const VmObject *object)
{
    for (; from; from = from->next)
        if (((VmThreadRecord *)from->data)->blocked_on == vm_encode(object))
            return from->data;
    return NULL;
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
    set_queue(bucket, record, ENTERING);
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
    VmThreadRecord *heir = find_queued(bucket->entering.head, object);
    bool others = heir && find_queued(heir->queue_link.next, object);
    object->status &= ~(uint32_t)(VM_STATUS_LOCKED | (others ? 0 : VM_STATUS_CONTENDED));
    if (heir)
        set_queue(bucket, heir, NOT_QUEUED);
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
    set_queue(bucket, record, NOT_QUEUED);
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
    set_queue(bucket, record, WAITING);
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
    if (!(object->status >> VM_STATUS_HASH_SHIFT) || !bucket_of(object)->has_waiters)
        return true;
    Bucket *bucket = bucket_of(object);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&bucket->lock);
    const GList *rest = bucket->waiting.head;
    for (VmThreadRecord *waiter; (waiter = find_queued(rest, object));) {
        rest = all ? waiter->queue_link.next : NULL;
        object->status |= VM_STATUS_CONTENDED;
        vm_set_status(&waiter->thread, VM_THREAD_BLOCKED);
        waiter->blocked_count++;
        set_queue(bucket, waiter, ENTERING);
    }
    return true;
}
