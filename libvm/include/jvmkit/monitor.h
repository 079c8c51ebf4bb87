/* Monitors. A thread owns a monitor exactly while its lock stack has a record of the object. */
#pragma once
#include <jvmkit/object.h>

/* Never collects. False means "call vm_lock". */
VM_INLINE bool vm_try_lock(VmThread *thread, VmObject *object, const VmValue *frame)
{
    VmLock *top = thread->lock_top;
    uint32_t status = atomic_load_explicit(&object->status, memory_order_relaxed);
    bool is_reentry = status & VM_STATUS_LOCKED;

    if (VM_UNLIKELY(top == thread->lock_limit))
        return false;
    if (is_reentry
            ? top[-1].object != vm_encode(object)
            : !atomic_compare_exchange_strong(&object->status, &status, status | VM_STATUS_LOCKED))
        return false;
    *top = (VmLock){vm_encode(object), is_reentry, frame};
    thread->lock_top = top + 1;
    return true;
}

/* Never collects. False means "call vm_unlock". `object` is not null. */
VM_INLINE bool vm_try_unlock(VmThread *thread, VmObject *object)
{
    VmLock *newest = thread->lock_top - 1;

    if (VM_UNLIKELY(newest->object != vm_encode(object)))
        return false;
    if (!newest->is_reentry) {
        uint32_t status = atomic_load_explicit(&object->status, memory_order_relaxed);
        status &= ~(uint32_t)VM_STATUS_CONTENDED;
        if (!atomic_compare_exchange_strong(&object->status, &status,
                                            status & ~(uint32_t)VM_STATUS_LOCKED))
            return false;
    }
    thread->lock_top = newest;
    return true;
}

/* `frame` becomes VmLock.frame. Cannot fail. */
void vm_lock(VmThread *thread, VmObject *object, const VmValue *frame);

/* Fails with IllegalMonitorStateException, which replaces a pending exception.
 * Collects only when it fails. */
bool vm_unlock(VmThread *thread, VmObject *object);
