/* ThreadInfo and deadlocks. Facts are gathered into handles while the world is stopped, and become
 * objects after it has resumed. */
#include "jdk/backtrace.h"
#include "jdk/management/management.h"
#include "jdk/objects.h"
#include "jdk/thread_list.h"
#include "runtime/calls.h"
#include "runtime/heap.h"

/* More bits of a thread's state, from JVM TI. */
enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000 };

/* An array of the objects in `handles`, in the caller's scope. */
static VmHandle array_of(VmThread *thread, VmKnownClass component, const GPtrArray *handles)
{
    VmHandle array = vm_failed(thread) ? NULL : vm_new_blank_array(thread, component, handles->len);

    for (guint i = 0; array && i < handles->len; i++)
        vm_array_store(vm_deref(array), i, vm_deref(handles->pdata[i]));
    return array;
}

/* Deadlocks. */

static VmValue find_deadlocked(VmThread *thread, bool with_synchronizers)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    vm_stop_world(thread);
    g_autoptr(GPtrArray) cycles = vm_find_deadlocks(with_synchronizers);
    for (guint i = 0; i < cycles->len; i++) {
        const GPtrArray *cycle = cycles->pdata[i];
        for (guint j = 0; j < cycle->len; j++)
            g_ptr_array_add(found,
                            vm_root(thread, vm_decode(((VmThread *)cycle->pdata[j])->object)));
    }
    vm_resume_world();
    return found->len ? vm_object_value(vm_deref(array_of(thread, VM_THREAD, found))) : VM_VOID;
}

static VmValue find_monitor_deadlocks(VmThread *thread, VmValue *args G_GNUC_UNUSED)
{
    return find_deadlocked(thread, false);
}

static VmValue find_all_deadlocks(VmThread *thread, VmValue *args G_GNUC_UNUSED)
{
    return find_deadlocked(thread, true);
}

/* Snapshots. */

typedef struct {
    VmHandle object, awaited, obstacle;
    int32_t state;
    int64_t blocked_count, waited_count, blocked_millis, waited_millis;
    GArray *frames;
    GPtrArray *monitors, *synchronizers; /* of handles */
    GArray *depths;                      /* of the frame that locked each monitor */
} Snapshot;

typedef struct {
    VmThread *thread;
    uint32_t depth;
    bool with_monitors, with_synchronizers;
    GPtrArray *snapshots; /* with NULL for an id that no live thread has */
} Dump;

static void free_snapshot(void *pointer)
{
    Snapshot *snapshot = pointer;

    if (!snapshot)
        return;
    g_array_unref(snapshot->frames);
    g_array_unref(snapshot->depths);
    g_ptr_array_unref(snapshot->monitors);
    g_ptr_array_unref(snapshot->synchronizers);
    g_free(snapshot);
}

/* `frame` is NULL, and `depth` -1, for the monitors that JNI has locked. */
static void add_monitors(const Dump *dump, Snapshot *snapshot, const VmThread *target,
                         const VmValue *frame, int32_t depth)
{
    for (const VmLock *lock = target->lock_top - 1; lock >= target->lock_base; lock--) {
        if (lock->frame == frame && vm_holds_lock(target, vm_decode(lock->object))) {
            g_ptr_array_add(snapshot->monitors, vm_root(dump->thread, vm_decode(lock->object)));
            g_array_append_val(snapshot->depths, depth);
        }
    }
}

static void add_all_monitors(const Dump *dump, Snapshot *snapshot, const VmThread *target)
{
    VmFrames frames = vm_frames(target);

    for (uint32_t depth = 0; depth < snapshot->frames->len && vm_frames_next(&frames); depth++)
        add_monitors(dump, snapshot, target, frames.frame.slots, (int32_t)depth);
    add_monitors(dump, snapshot, target, NULL, -1);
}

static int32_t state_of(const VmThreadRecord *record)
{
    const VmEntry *entry = record->thread.entry;
    bool in_native = vm_status_of(record) == VM_THREAD_RUNNABLE && entry && entry->native &&
                     !vm_find_builtin(entry->native);

    return vm_status_of(record) | (record->is_suspended ? STATE_SUSPENDED : 0) |
           (in_native ? STATE_IN_NATIVE : 0);
}

static int64_t contention_millis(int64_t nanos)
{
    return vm_times_contention ? nanos / 1000000 : -1;
}

static Snapshot *take_snapshot(const Dump *dump, const VmThreadRecord *record)
{
    if (!record)
        return NULL;
    if (vm_times_contention)
        vm_book_status_time(vm_record(&record->thread));
    Snapshot *snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot){
        .object = vm_root(dump->thread, vm_decode(record->thread.object)),
        .awaited = vm_root(dump->thread, vm_awaited_by(record)),
        .obstacle = vm_root(dump->thread, vm_obstacle_of(record)),
        .state = state_of(record),
        .blocked_count = (int64_t)record->blocked_count,
        .waited_count = (int64_t)record->waited_count,
        .blocked_millis = contention_millis(record->blocked_nanos),
        .waited_millis = contention_millis(record->waited_nanos),
        .frames = vm_capture_frames(&record->thread, dump->depth),
        .monitors = g_ptr_array_new(),
        .synchronizers = g_ptr_array_new(),
        .depths = g_array_new(false, false, sizeof(int32_t)),
    };
    if (dump->with_monitors)
        add_all_monitors(dump, snapshot, &record->thread);
    return snapshot;
}

/* Nothing leads from a thread to the synchronizers that it owns, so the heap is searched. */
static void add_if_owned(VmObject *object, void *context)
{
    const Dump *dump = context;
    const VmObject *owner = vm_synchronizer_owner(object);

    for (guint i = 0; owner && i < dump->snapshots->len; i++) {
        const Snapshot *snapshot = dump->snapshots->pdata[i];
        if (snapshot && vm_deref(snapshot->object) == owner)
            g_ptr_array_add(snapshot->synchronizers,
                            vm_root(dump->thread, vm_load_weak(NULL, &(VmRef){vm_encode(object)})));
    }
}

/* `ids` holds a long[], or null for all threads, oldest first. */
static void take_snapshots(Dump *dump, VmHandle ids)
{
    vm_stop_world(dump->thread);
    const VmObject *array = vm_deref(ids);
    for (int32_t i = 0; array && i < vm_array_length(array); i++)
        g_ptr_array_add(dump->snapshots,
                        take_snapshot(dump, vm_thread_with_id(VM_ELEMENTS(int64_t, array)[i])));
    for (const VmThreadRecord *record = vm_threads(); !array && record; record = record->next)
        if (vm_is_live(record))
            g_ptr_array_insert(dump->snapshots, 0, take_snapshot(dump, record));
    if (dump->with_synchronizers)
        vm_heap_walk(add_if_owned, dump);
    vm_resume_world();
}

static VmObject *new_thread_info(VmThread *thread, const Snapshot *snapshot)
{
    VM_SCOPE(thread);
    VmHandle trace = vm_root(thread, vm_trace_elements(thread, snapshot->frames));
    VmHandle monitors = array_of(thread, VM_OBJECT, snapshot->monitors);
    VmHandle synchronizers = array_of(thread, VM_OBJECT, snapshot->synchronizers);
    int32_t count = (int32_t)snapshot->depths->len;
    VmObject *depths =
        synchronizers ? vm_new_array_of(thread, vm_primitive_class('I'), count) : NULL;

    if (!depths)
        return NULL;
    for (int32_t i = 0; i < count; i++)
        VM_ELEMENTS(int32_t, depths)[i] = g_array_index(snapshot->depths, int32_t, i);
    return vm_construct(thread, VM_UPCALL_NEW_THREAD_INFO, snapshot->object, snapshot->state,
                        snapshot->awaited, snapshot->obstacle, snapshot->blocked_count,
                        snapshot->blocked_millis, snapshot->waited_count, snapshot->waited_millis,
                        trace, monitors, vm_root(thread, depths), synchronizers);
}

/* Fills `infos`, or a new array if that is NULL. */
static VmValue describe_threads(Dump dump, VmHandle ids, VmHandle infos)
{
    g_autoptr(GPtrArray) snapshots = g_ptr_array_new_with_free_func(free_snapshot);

    dump.snapshots = snapshots;
    take_snapshots(&dump, ids);
    if (!infos)
        infos = vm_new_blank_array(dump.thread, VM_THREAD_INFO, snapshots->len);
    for (guint i = 0; infos && i < snapshots->len; i++)
        if (snapshots->pdata[i] &&
            !vm_set_element(dump.thread, infos, i,
                            new_thread_info(dump.thread, snapshots->pdata[i])))
            return VM_VOID;
    return vm_object_value(vm_deref(infos));
}

/* For both, a depth of -1 is no limit. */

static VmValue get_thread_info(VmThread *thread, VmValue *args)
{
    return describe_threads((Dump){thread, .depth = (uint32_t)args[1].i}, &args[0].ref,
                            &args[2].ref);
}

static VmValue dump_threads(VmThread *thread, VmValue *args)
{
    Dump dump = {thread, (uint32_t)args[3].i, args[1].i, args[2].i, NULL};

    return describe_threads(dump, &args[0].ref, NULL);
}

const VmBinding vm_thread_info_bindings[] = {
    {"getThreadInfo1", .builtin = get_thread_info},
    {"dumpThreads0", .builtin = dump_threads},
    {"findMonitorDeadlockedThreads0", .builtin = find_monitor_deadlocks},
    {"findDeadlockedThreads0", .builtin = find_all_deadlocks},
    {NULL},
};
