/* The life of Java threads, their states, and the ways in which they block. */
#pragma once
#include <jvmkit/monitor.h>
#include <pthread.h>

/* Thread.threadStatus: the bits of JVM TI. */
typedef enum {
    VM_THREAD_NEW = 0,
    VM_THREAD_TERMINATED = 0x2,
    VM_THREAD_RUNNABLE = 0x5,
    VM_THREAD_SLEEPING = 0xe1,
    VM_THREAD_WAITING = 0x191,
    VM_THREAD_WAITING_TIMED = 0x1a1,
    VM_THREAD_PARKED = 0x291,
    VM_THREAD_PARKED_TIMED = 0x2a1,
    VM_THREAD_BLOCKED = 0x401,
} VmThreadStatus;

/* All of a thread. Records are reused and never freed, so a stale pointer is harmless. */
typedef struct VmThreadRecord VmThreadRecord;
struct VmThreadRecord {
    VmThread thread;
    const void *jni_functions; /* its address is the thread's JNIEnv */
    bool is_daemon;
    bool is_hidden, is_quiet; /* see compiler.h */
    bool is_out_of_memory;    /* it is making an OutOfMemoryError, and must not collect again */
    uint32_t critical_depth;  /* of JNI critical sections, in which it never stops */
    struct VmLocalFrame *jni_frame; /* the newest frame of local references */
    VmRef *handle_base;
    VmValue *stack_base;
    size_t mapped_size;
    pthread_t os_thread;
    uint64_t number; /* in the order of starting, from 1 */
    pid_t os_id;
    const char *c_stack_end;
    bool has_tried_stack_area;
    VmObject *exempt;         /* see vm_exempt_from_barrier */
    uint64_t allocated_bytes; /* with the whole of its present buffer */

    _Atomic uint32_t wakeup; /* futex: an event of a monitor, or an interrupt */
    _Atomic uint32_t permit; /* futex: LockSupport's */
    VmRef blocked_on;        /* the monitor that it is entering or waiting on */
    VmRef released;          /* the monitor that it has given up in Object.wait */
    _Atomic uint8_t queue;   /* which queue of that monitor it is in */
    GList queue_link;
    uint64_t blocked_count, waited_count;
    /* While vm_times_contention. A notifier changes a waiter's status too. */
    _Atomic int64_t status_since, blocked_nanos, waited_nanos;

    struct VmOpenCall *open_calls; /* of watched methods */
    bool is_reporting;             /* it is in a watcher */

    VmRef sent_exception; /* by Thread.stop */
    _Atomic bool has_lost_access;
    _Atomic uint32_t is_suspended;
    _Atomic bool is_follower, awaits_references; /* see lockstep.h */
    void (*body)(VmThread *thread);              /* what a started thread runs */
    VmThreadRecord *next, **link; /* in the list of all; `link` is what points to it */
};

VM_INLINE VmThreadRecord *vm_record(const VmThread *thread)
{
    return (VmThreadRecord *)thread;
}

/* The thread that is calling, or NULL when it is not attached. Safe in a signal handler. */
VmThread *vm_current_thread(void);

/* The thread of a java.lang.Thread; NULL unless it is alive. */
VmThread *vm_thread_of(const VmObject *object);

/* States. */

/* Locks a mutex whose holder may reach a safepoint. */
void vm_mutex_lock(VmThread *thread, GMutex *mutex);
void vm_cond_wait(VmThread *thread, GCond *cond, GMutex *mutex);

/* Life cycle. */

/* Makes the calling OS thread a running Java thread, so far without a Thread object. */
VmThread *vm_thread_attach(bool is_daemon);

/* Gives an attached thread its Thread object. `group` NULL means "main"; `name` may be NULL. */
bool vm_thread_adopt(VmThread *thread, VmHandle group, const char *name);

/* Reports a pending exception as uncaught, ends the Thread, releases its monitors, and detaches. */
void vm_thread_detach(VmThread *thread);

/* Thread.start. Fails with OutOfMemoryError when the system refuses. */
bool vm_thread_start(VmThread *thread, VmHandle object);

/* Starts a daemon in the system group that runs `body` in the running state. */
bool vm_thread_start_service(VmThread *thread, const char *name, void (*body)(VmThread *thread));

/* Waits until no other non-daemon thread is left. */
void vm_wait_for_other_threads(VmThread *thread);

/* The first of all attached threads, chained by `next`. The caller has stopped the world. */
VmThreadRecord *vm_threads(void);

/* The present stop of the world. */
typedef struct {
    int64_t start_nanos, reach_nanos; /* when it was asked for, and how long threads took */
} VmStop;

VmStop vm_present_stop(void);

typedef struct {
    uint32_t live, daemons, peak;
    uint64_t started;
} VmThreadCounts;

VmThreadCounts vm_thread_counts(void);
void vm_reset_peak_thread_count(void);

/* Whether the time that threads spend blocked and waiting is measured. */
extern _Atomic bool vm_times_contention;
/* Books the time that a thread with a Thread object has had its present status. Never collects. */
void vm_book_status_time(VmThreadRecord *record);

/* Blocking. Sleep and wait fail with InterruptedException. A timeout of 0 is none for wait. */

bool vm_sleep(VmThread *thread, int64_t millis);
bool vm_wait(VmThread *thread, VmHandle object, int64_t millis);
/* Collects only when it fails. */
bool vm_notify(VmThread *thread, VmObject *object, bool all);
/* Unsafe.park. */
void vm_park(VmThread *thread, bool is_absolute, int64_t time);

/* None of these three collects. Another thread's locks can be read while the world is stopped. */
bool vm_holds_lock(const VmThread *thread, const VmObject *object);
void vm_unpark(VmThread *target);
/* Wakes a thread whose `interrupted` field has been set. */
void vm_interrupt(VmThread *target);

/* Thread.stop, suspend and resume. They take effect at the target's next poll. */
void vm_send_exception(VmThread *thread, VmHandle target, VmHandle exception);
void vm_set_suspended(VmThread *thread, VmHandle target, bool is_suspended);
/* Has the calling thread throw an InternalError at its next poll. Safe in a signal handler. */
void vm_report_lost_access(VmThread *thread);
