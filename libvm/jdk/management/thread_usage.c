/* What each thread has used of the processor and of the heap. */
#include "jdk/management/management.h"
#include "jdk/thread_list.h"
#include "runtime/heap.h"

bool vm_measures_cpu_time = true, vm_measures_allocation = true;

const VmThreadRecord *vm_thread_with_id(int64_t id)
{
    for (const VmThreadRecord *record = vm_threads(); record; record = record->next)
        if (vm_is_live(record) && vm_thread_id(vm_decode(record->thread.object)) == id)
            return record;
    return NULL;
}

static int64_t allocated_bytes(const VmThreadRecord *record)
{
    return (int64_t)record->allocated_bytes -
           (record->thread.allocation_limit - record->thread.allocation_cursor);
}

typedef int64_t (*Measure)(const VmThreadRecord *record);

static int64_t measure_id(Measure measure, int64_t id)
{
    const VmThreadRecord *record = vm_thread_with_id(id);

    return record ? measure(record) : -1;
}

/* The id 0 means the caller. */
static VmValue measure_one(VmThread *thread, const VmValue *args, Measure measure)
{
    if (!args[0].j)
        return vm_long(measure(vm_record(thread)));
    vm_stop_world(thread);
    int64_t result = measure_id(measure, args[0].j);
    vm_resume_world();
    return vm_long(result);
}

static VmValue measure_each(VmThread *thread, const VmValue *args, Measure measure)
{
    vm_stop_world(thread);
    const VmObject *ids = vm_decode(args[0].ref);
    int64_t *results = VM_ELEMENTS(int64_t, vm_decode(args[1].ref));
    for (int32_t i = 0; i < vm_array_length(ids); i++)
        results[i] = measure_id(measure, VM_ELEMENTS(int64_t, ids)[i]);
    vm_resume_world();
    return VM_VOID;
}

#define DEFINE_MEASURE(measure)                                       \
    static VmValue measure##_of_one(VmThread *thread, VmValue *args)  \
    {                                                                 \
        return measure_one(thread, args, measure);                    \
    }                                                                 \
    static VmValue measure##_of_each(VmThread *thread, VmValue *args) \
    {                                                                 \
        return measure_each(thread, args, measure);                   \
    }

DEFINE_MEASURE(vm_cpu_time)
DEFINE_MEASURE(vm_user_time)
DEFINE_MEASURE(allocated_bytes)

VM_GETTER(total_allocated_bytes, vm_long((int64_t)vm_allocated_bytes()))
VM_SWITCH(enable_cpu_time, vm_measures_cpu_time)
VM_SWITCH(enable_allocation, vm_measures_allocation)

/* It starts every thread's times from 0. */
static VmValue enable_contention_times(VmThread *thread, VmValue *args)
{
    vm_stop_world(thread);
    for (VmThreadRecord *record = vm_threads(); record; record = record->next) {
        record->blocked_nanos = record->waited_nanos = 0;
        record->status_since = vm_nano_time();
    }
    vm_times_contention = args[0].i;
    vm_resume_world();
    return VM_VOID;
}

static VmValue reset_peak(VmThread *thread G_GNUC_UNUSED, VmValue *args G_GNUC_UNUSED)
{
    vm_reset_peak_thread_count();
    return VM_VOID;
}

const VmBinding vm_thread_usage_bindings[] = {
    {"getThreadTotalCpuTime0", .builtin = vm_cpu_time_of_one},
    {"getThreadTotalCpuTime1", .builtin = vm_cpu_time_of_each},
    {"getThreadUserCpuTime0", .builtin = vm_user_time_of_one},
    {"getThreadUserCpuTime1", .builtin = vm_user_time_of_each},
    {"getThreadAllocatedMemory0", .builtin = allocated_bytes_of_one},
    {"getThreadAllocatedMemory1", .builtin = allocated_bytes_of_each},
    {"getTotalThreadAllocatedMemory", .builtin = total_allocated_bytes},
    {"setThreadCpuTimeEnabled0", .builtin = enable_cpu_time},
    {"setThreadAllocatedMemoryEnabled0", .builtin = enable_allocation},
    {"setThreadContentionMonitoringEnabled0", .builtin = enable_contention_times},
    {"resetContentionTimes0", .builtin = vm_do_nothing},
    {"resetPeakThreadCount0", .builtin = reset_peak},
    {NULL},
};
