/* java.management. The VM binds its natives directly; those that ask only the operating system
 * stay with the JDK's libraries. */
#include "jdk/management/management.h"
#include "jdk/boot.h"
#include "jni/env.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/log.h"
#include "runtime/options.h"
#include <unistd.h>

enum { INTERFACE_VERSION = 0x20030000, VERSION_SLOT = 2, SLOT_COUNT = 40 };

static jint interface_version(void)
{
    return INTERFACE_VERSION;
}

/* A native that the VM does not bind ends up here, whichever function of the table it wants. */
static jlong not_implemented(JNIEnv *env)
{
    VM_ENTER(thread, env);
    VmFrames frames = vm_frames(thread);

    if (vm_frames_next(&frames))
        vm_throw_internal_error(thread, frames.frame.method, "not implemented");
    return 0;
}

VM_EXPORT(const void *, JVM_GetManagement, jint version)
{
    static void *const table[SLOT_COUNT] = {
        [0 ... VERSION_SLOT - 1] = not_implemented,
        [VERSION_SLOT] = interface_version,
        [VERSION_SLOT + 1 ... SLOT_COUNT - 1] = not_implemented,
    };

    return version == INTERFACE_VERSION ? table : NULL;
}

static VmValue declare_support(VmThread *thread G_GNUC_UNUSED, VmValue *args G_GNUC_UNUSED)
{
    const uint32_t supported[] = {vm_offsets.has_own_cpu_time,  vm_offsets.has_other_cpu_time,
                                  vm_offsets.has_monitor_usage, vm_offsets.has_lock_usage,
                                  vm_offsets.has_allocations,   vm_offsets.has_contention};

    for (size_t i = 0; i < G_N_ELEMENTS(supported); i++)
        VM_FIELD(bool, vm_mirror(vm_known[VM_MANAGEMENT]), supported[i]) = true;
    return VM_VOID;
}

VM_GETTER(times_contention, vm_int(vm_times_contention))
VM_GETTER(measures_cpu_time, vm_int(vm_measures_cpu_time))
VM_GETTER(measures_allocation, vm_int(vm_measures_allocation))
VM_GETTER(loaded_classes, vm_long((int64_t)vm_loaded_class_count()))
VM_GETTER(unloaded_classes, vm_long((int64_t)vm_unloaded_class_count()))
VM_GETTER(logs_classes, vm_int(vm_options.shows_class_loading))
VM_GETTER(logs_collections, vm_int(vm_log_is_shown(VM_LOG_GC)))
VM_GETTER(process_id, vm_int(getpid()))
VM_GETTER(start_time, vm_long(vm_start_epoch_millis))
VM_GETTER(uptime, vm_long((vm_nano_time() - vm_start_nanos) / 1000000))
VM_GETTER(started_threads, vm_long((int64_t)vm_thread_counts().started))
VM_GETTER(live_threads, vm_int((int32_t)vm_thread_counts().live))
VM_GETTER(peak_threads, vm_int((int32_t)vm_thread_counts().peak))
VM_GETTER(daemon_threads, vm_int((int32_t)vm_thread_counts().daemons))
VM_SWITCH(log_classes, vm_options.shows_class_loading)

static const VmBinding runtime_bindings[] = {
    {"initOptionalSupportFields", .builtin = declare_support},
    {"isThreadContentionMonitoringEnabled", .builtin = times_contention},
    {"isThreadCpuTimeEnabled", .builtin = measures_cpu_time},
    {"isThreadAllocatedMemoryEnabled", .builtin = measures_allocation},
    {"getTotalClassCount", .builtin = loaded_classes},
    {"getUnloadedClassCount", .builtin = unloaded_classes},
    {"getVerboseClass", .builtin = logs_classes},
    {"getVerboseGC", .builtin = logs_collections},
    {"getProcessId", .builtin = process_id},
    {"getStartupTime", .builtin = start_time},
    {"getUptime0", .builtin = uptime},
    {"getTotalThreadCount", .builtin = started_threads},
    {"getLiveThreadCount", .builtin = live_threads},
    {"getPeakThreadCount", .builtin = peak_threads},
    {"getDaemonThreadCount", .builtin = daemon_threads},
    {NULL},
};

static const VmBinding class_loading_bindings[] = {
    {"setVerboseClass", .builtin = log_classes},
    {NULL},
};

const VmClassBindings vm_management_bindings[] = {
    {"sun/management/VMManagementImpl", runtime_bindings},
    {"sun/management/ClassLoadingImpl", class_loading_bindings},
    {"sun/management/MemoryImpl", vm_memory_bean_bindings},
    {"sun/management/MemoryPoolImpl", vm_memory_pool_bindings},
    {"sun/management/MemoryManagerImpl", vm_memory_manager_bindings},
    {"sun/management/GarbageCollectorImpl", vm_collector_bindings},
    {"sun/management/ThreadImpl", vm_thread_usage_bindings},
    {"sun/management/ThreadImpl", vm_thread_info_bindings},
    {"com/sun/management/internal/GcInfoBuilder", vm_gc_info_bindings},
    {"com/sun/management/internal/Flag", vm_flag_bindings},
    {"com/sun/management/internal/HotSpotDiagnostic", vm_diagnostic_bindings},
    {NULL},
};
