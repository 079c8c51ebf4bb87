/* Watching the calls of a method, under any engine. The program cannot tell: a watched call has
 * the same frames as any other. */
#pragma once
#include <jvmkit/engine.h>

/* A call that has ended. Its references are roots, so read them again after a collection. */
typedef struct {
    VmMethod *method;
    const VmValue *arguments; /* method->argument_slots of them, as they were at entry */
    VmValue result;           /* 0 for a void method, and when there is an exception */
    VmRef exception;          /* what the call threw, or null */
    int64_t start_nanos;      /* vm_nano_time at entry */
    int64_t nanos;            /* how long it took, with any wait for the method's monitor */
} VmWatchedCall;

typedef struct VmWatcher VmWatcher;
struct VmWatcher {
    /* Runs on the thread that made the call, whose newest frame is the caller's again; so several
     * threads may be in it at once. Nothing is pending. It may collect and run Java code, whose
     * calls are not watched. Its handles, and any exception that it leaves, are dropped. */
    void (*on_call)(VmThread *thread, const VmWatcher *watcher, const VmWatchedCall *call);
    void *context;
};

/* Why the calls of `method` cannot be watched; NULL when they can. Not to be freed. */
const char *vm_watch_refusal(const VmMethod *method);

/* Shows `watcher` every call of exactly `method`, not of its overriders, that starts from now on.
 * The method's class is not unloaded while it is watched. A method may have many watchers, and a
 * watcher many methods. Stops the world for a moment. */
void vm_watch_method(VmThread *thread, VmMethod *method, const VmWatcher *watcher);

/* Undoes one vm_watch_method, if there is one. Calls in progress go unreported. It waits for the
 * threads that are reporting a call of `method` to `watcher`, which may then be freed; but called
 * from a watcher, it does not wait. */
void vm_unwatch_method(VmThread *thread, VmMethod *method, const VmWatcher *watcher);

/* For the roots: the watched calls that a thread is in, newest first. */
typedef struct VmOpenCall VmOpenCall;
struct VmOpenCall {
    VmOpenCall *outer;
    uint64_t watch_count; /* it is shown to the watches numbered below this */
    VmWatchedCall call;
    VmValue arguments[];
};
