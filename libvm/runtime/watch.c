#include "runtime/watch.h"
#include "runtime/arenas.h"
#include "runtime/exceptions.h"
#include "runtime/plugins.h"
#include "runtime/threads.h"

/* Reference counted, since a thread may be reporting to it when it ends. */
typedef struct {
    VmMethod *method;
    const VmWatcher *watcher;
    uint64_t number;
    uint32_t reporters; /* the threads that are in its callback */
} Watch;

/* For what follows. A thread that holds it never waits for the world to resume. */
static GMutex lock;
static GCond report_ended;
static GList *watches; /* oldest first */
static _Atomic uint64_t watch_count;

const char *vm_watch_refusal(const VmMethod *method)
{
    if (method->lk.access & CF_ACC_ABSTRACT)
        return "it is abstract, so it never runs";
    if (method->linker || lk_is_signature_polymorphic(&method->lk))
        return "it is signature polymorphic, so its calls are linked to other methods";
    if (!method->lk.owner->super && !lk_is_interface(method->lk.owner) &&
        g_str_equal(method->lk.name->text, "<init>"))
        return "it is empty, and engines leave its calls out";
    return NULL;
}

void vm_visit_methods(void (*visit)(VmMethod *method, void *context), void *context)
{
    for (const VmArena *arena = vm_arenas; arena; arena = arena->next)
        for (const VmClass *cls = arena->classes; cls; cls = cls->next_in_arena)
            for (uint32_t i = 0; i < cls->lk.method_count; i++)
                visit(vm_method(cls->lk.methods[i]), context);
}

/* The oldest watch of `method` from number `first` on; of any watcher if that is NULL. */
static Watch *find(const VmMethod *method, const VmWatcher *watcher, uint64_t first)
{
    for (const GList *link = watches; link; link = link->next) {
        Watch *watch = link->data;
        if (watch->method == method && watch->number >= first &&
            (!watcher || watch->watcher == watcher))
            return watch;
    }
    return NULL;
}

/* Brings VmMethod.is_watched, and the engine, in line with the list. */
static void update_method(VmThread *thread, VmMethod *method)
{
    vm_stop_world(thread);
    g_mutex_lock(&lock);
    bool is_watched = find(method, NULL, 0);
    g_mutex_unlock(&lock);
    if (method->is_watched != is_watched) {
        method->is_watched = is_watched;
        if (vm_engine->watch_changed)
            vm_engine->watch_changed(thread, method);
    }
    vm_resume_world();
}

void vm_watch_method(VmThread *thread, VmMethod *method, const VmWatcher *watcher)
{
    Watch *watch = g_atomic_rc_box_new(Watch);

    vm_method_owner(method)->arena->pins++;
    g_mutex_lock(&lock);
    *watch = (Watch){.method = method, .watcher = watcher, .number = watch_count++};
    watches = g_list_append(watches, watch);
    g_mutex_unlock(&lock);
    update_method(thread, method);
}

static void await_reporters(VmThread *thread, const Watch *watch)
{
    vm_enter_safe(thread);
    g_mutex_lock(&lock);
    while (watch->reporters)
        g_cond_wait(&report_ended, &lock);
    g_mutex_unlock(&lock);
    vm_leave_safe(thread);
}

void vm_unwatch_method(VmThread *thread, VmMethod *method, const VmWatcher *watcher)
{
    g_mutex_lock(&lock);
    Watch *watch = find(method, watcher, 0);
    watches = g_list_remove(watches, watch);
    g_mutex_unlock(&lock);
    if (!watch)
        return;
    update_method(thread, method);
    vm_method_owner(method)->arena->pins--;
    if (!vm_record(thread)->is_reporting)
        await_reporters(thread, watch);
    g_atomic_rc_box_release(watch);
}

void vm_watched_call_begin(VmThread *thread, VmMethod *method, const VmValue *args)
{
    VmThreadRecord *record = vm_record(thread);
    size_t size = method->argument_slots * sizeof *args;
    VmOpenCall *open = g_malloc(sizeof *open + size);

    open->outer = record->open_calls;
    open->watch_count = record->is_reporting ? 0 : watch_count;
    open->call = (VmWatchedCall){.method = method,
                                 .arguments = memcpy(open->arguments, args, size),
                                 .start_nanos = vm_nano_time()};
    record->open_calls = open;
}

/* The next watch to show the call to, which the thread is then reporting to. */
static Watch *begin_report(const VmOpenCall *open, uint64_t first)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    Watch *watch = find(open->call.method, NULL, first);

    if (!watch || watch->number >= open->watch_count)
        return NULL;
    watch->reporters++;
    return g_atomic_rc_box_acquire(watch);
}

static void end_report(Watch *watch)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    if (!--watch->reporters)
        g_cond_broadcast(&report_ended);
    g_atomic_rc_box_release(watch);
}

static void report(VmThread *thread, const VmWatcher *watcher, const VmWatchedCall *call)
{
    VM_SCOPE(thread);

    vm_record(thread)->is_reporting = true;
    watcher->on_call(thread, watcher, call);
    vm_record(thread)->is_reporting = false;
    vm_catch(thread);
}

VmValue vm_watched_call_end(VmThread *thread, VmValue result)
{
    g_autofree VmOpenCall *open = vm_record(thread)->open_calls;
    VmWatchedCall *call = &open->call;
    uint64_t next = 0;

    call->nanos = vm_nano_time() - call->start_nanos;
    call->exception = vm_encode(vm_catch(thread));
    call->result = call->exception || call->method->return_type == 'V' ? VM_VOID : result;
    for (Watch *watch; (watch = begin_report(open, next)); end_report(watch)) {
        report(thread, watch->watcher, call);
        next = watch->number + 1;
    }
    vm_record(thread)->open_calls = open->outer;
    thread->exception = call->exception;
    return call->result;
}
