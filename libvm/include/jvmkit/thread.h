/* Java threads, as plugins see them: stacks, handles, safepoints and monitors. */
#pragma once
#include <jvmkit/types.h>
#include <stdatomic.h>

/* A crossing between C and Java. The records of a thread are chained on its C stack. */
typedef struct VmEntry VmEntry;
struct VmEntry {
    VmEntry *previous;
    VmMethod *native; /* a call out to this method; NULL for a call into the engine */
    VmValue *slots;   /* the native's arguments, or the engine's newest frame */
    const void *pc;   /* the engine's position in that frame */
};

/* One acquisition of a monitor. */
typedef struct {
    VmRef object;
    bool is_reentry;      /* an older record holds the same object */
    const VmValue *frame; /* VmFrame.slots of the frame that locked it; NULL from C */
} VmLock;

/* An engine may write this many slots above any frame that starts below the stack limit. */
enum { VM_STACK_SLACK_SLOTS = 3 << 16 };

enum { VM_MAX_ARGUMENT_SLOTS = 256 };

/* What escape analysis has saved a thread. */
typedef enum { VM_BYTES_REMOVED, VM_BYTES_ON_STACK, VM_LOCKS_REMOVED, VM_SAVING_COUNT } VmSaving;

struct VmThread {
    /* An interpreter calls vm_poll once a frame lies at or above this address. It is the stack
     * limit, or 0 when the thread is asked to stop, so one comparison checks for both. */
    _Atomic uintptr_t poll_limit;
    /* The same for compiled code, whose stack pointer must not lie below this address. */
    _Atomic uintptr_t machine_poll_limit;
    char *allocation_cursor, *allocation_limit; /* the memory between is zeroed */
    char *young_limit; /* allocation_limit, or NULL if stores into the buffer need a card */
    VmEntry *entry;    /* the newest */
    VmLock *lock_top, *lock_limit, *lock_base; /* a record of null lies below the base */
    VmRef exception;                           /* pending, or null */
    VmRef object;                              /* its java.lang.Thread */
    /* The interpreter stack grows upwards. An engine sets the top before it calls the runtime. */
    VmValue *stack_top, *stack_limit;
    VmRef *handle_top, *handle_limit;
    _Atomic bool is_running;   /* false while it cannot touch the heap, and so counts as stopped */
    const char *c_stack_limit; /* what lies below is left to the runtime and to native code */
    uintptr_t stack_area_offset; /* see vm_open_stack_area; 0 while it has none */
    int64_t savings[VM_SAVING_COUNT];
    VmValue arguments[VM_MAX_ARGUMENT_SLOTS]; /* in passing to or from compiled code; no roots */
};

VM_INLINE bool vm_failed(const VmThread *thread)
{
    return thread->exception != 0;
}

VM_INLINE bool vm_must_poll(VmThread *thread, const VmValue *frame)
{
    return (uintptr_t)frame >= atomic_load_explicit(&thread->poll_limit, memory_order_relaxed);
}

/* A safepoint. Fails with StackOverflowError when `frame` lies beyond the stack limit, or with an
 * exception that another thread sent. */
bool vm_poll(VmThread *thread, const VmValue *frame);

/* Until vm_leave_safe, the thread counts as stopped and must not touch objects or handles. */
VM_INLINE void vm_enter_safe(VmThread *thread)
{
    atomic_store_explicit(&thread->is_running, false, memory_order_release);
}

/* Waits while the world is stopped. */
void vm_leave_safe(VmThread *thread);

/* Brings every other Java thread to a safepoint, and retires all allocation buffers. `thread` is
 * the caller, or NULL if that is no Java thread. It may collect while it waits its turn. */
void vm_stop_world(VmThread *thread);
void vm_resume_world(void);

/* Handles. Those made after a scope opens are released when it closes. */

typedef struct {
    VmThread *thread;
    VmRef *saved_top;
} VmScope;

G_NORETURN void vm_handles_exhausted(void);

/* Never collects. */
VM_INLINE VmHandle vm_root(VmThread *thread, const VmObject *object)
{
    if (VM_UNLIKELY(thread->handle_top == thread->handle_limit))
        vm_handles_exhausted();
    *thread->handle_top = vm_encode(object);
    return thread->handle_top++;
}

VM_INLINE void vm_scope_close(const VmScope *scope)
{
    scope->thread->handle_top = scope->saved_top;
}

/* Opens a scope that closes with the enclosing block. */
#define VM_SCOPE(thread)                                                                         \
    __attribute__((cleanup(vm_scope_close), unused)) const VmScope G_PASTE(scope_, __LINE__) = { \
        (thread), (thread)->handle_top}
