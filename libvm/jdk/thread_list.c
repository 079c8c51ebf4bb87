#include "jdk/thread_list.h"
#include <time.h>

GPtrArray *vm_live_threads(void)
{
    GPtrArray *threads = g_ptr_array_new();

    for (VmThreadRecord *record = vm_threads(); record; record = record->next)
        if (vm_is_live(record))
            g_ptr_array_insert(threads, 0, record);
    return threads;
}

bool vm_is_parked(const VmThreadRecord *record)
{
    return vm_status_of(record) == VM_THREAD_PARKED ||
           vm_status_of(record) == VM_THREAD_PARKED_TIMED;
}

VmObject *vm_awaited_by(const VmThreadRecord *record)
{
    if (vm_is_parked(record))
        return vm_load_ref(vm_decode(record->thread.object), vm_offsets.thread_blocker);
    return vm_status_of(record) == VM_THREAD_RUNNABLE ? NULL : vm_decode(record->blocked_on);
}

VmObject *vm_synchronizer_owner(const VmObject *object)
{
    const VmClass *cls = vm_known[VM_SYNCHRONIZER];

    return cls && vm_is_instance(object, cls) ? vm_load_ref(object, vm_offsets.synchronizer_owner)
                                              : NULL;
}

VmObject *vm_obstacle_of(const VmThreadRecord *record)
{
    const VmObject *awaited = vm_awaited_by(record);

    if (!awaited || vm_is_parked(record))
        return vm_synchronizer_owner(awaited);
    for (const VmThreadRecord *other = vm_threads(); other; other = other->next)
        if (vm_holds_lock(&other->thread, awaited))
            return vm_decode(other->thread.object);
    return NULL;
}

/* From each thread to the thread that blocks it. */
static GHashTable *wait_graph(bool with_synchronizers)
{
    GHashTable *graph = g_hash_table_new(NULL, NULL);

    for (VmThreadRecord *record = vm_threads(); record; record = record->next) {
        if (!vm_is_live(record))
            continue;
        bool waits = vm_status_of(record) == VM_THREAD_BLOCKED ||
                     (with_synchronizers && vm_is_parked(record));
        const VmObject *obstacle = waits ? vm_obstacle_of(record) : NULL;
        if (obstacle)
            g_hash_table_insert(graph, record, vm_thread_of(obstacle));
    }
    return graph;
}

static bool is_in_cycle(GHashTable *graph, const void *start)
{
    const void *at = g_hash_table_lookup(graph, start);

    for (guint steps = g_hash_table_size(graph); steps && at && at != start; steps--)
        at = g_hash_table_lookup(graph, at);
    return at == start;
}

GPtrArray *vm_find_deadlocks(bool with_synchronizers)
{
    GPtrArray *cycles = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) graph = wait_graph(with_synchronizers);
    g_autoptr(GPtrArray) threads = vm_live_threads();

    for (guint i = 0; i < threads->len; i++) {
        void *at = threads->pdata[i], *next = NULL;
        if (!is_in_cycle(graph, at))
            continue;
        GPtrArray *cycle = g_ptr_array_new();
        for (; g_hash_table_steal_extended(graph, at, NULL, &next); at = next)
            g_ptr_array_add(cycle, at);
        g_ptr_array_add(cycles, cycle);
    }
    return cycles;
}

/* Linux keeps the kind of a thread's clock in the low bits of its id. */
enum { CLOCK_KIND_MASK = 3, CLOCK_KIND_USER = 1, CLOCK_KIND_TOTAL = 2 };

static int64_t read_clock(const VmThreadRecord *record, int kind)
{
    clockid_t clock = 0;
    struct timespec time;

    if (!record->os_thread) /* it has yet to run */
        return 0;
    if (pthread_getcpuclockid(record->os_thread, &clock) != 0 ||
        clock_gettime((clock & ~CLOCK_KIND_MASK) | kind, &time) != 0)
        return -1;
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

int64_t vm_cpu_time(const VmThreadRecord *record)
{
    return read_clock(record, CLOCK_KIND_TOTAL);
}

int64_t vm_user_time(const VmThreadRecord *record)
{
    return read_clock(record, CLOCK_KIND_USER);
}
