/* The exports on time, memory, the machine and the end of the process. */
#include "diagnose/heap_dump.h"
#include "jdk/boot.h"
#include "jdk/host.h"
#include "jni/env.h"
#include "observe/collections.h"
#include "runtime/container.h"
#include "runtime/heap.h"
#include "runtime/log.h"
#include "runtime/options.h"
#include <time.h>

enum { NANOS_PER_MILLI = 1000000, NANOS_PER_SECOND = 1000000000 };

VM_EXPORT(jlong, JVM_CurrentTimeMillis, JNIEnv *env G_GNUC_UNUSED, jclass system G_GNUC_UNUSED)
{
    return g_get_real_time() / 1000;
}

VM_EXPORT(jlong, JVM_NanoTime, JNIEnv *env G_GNUC_UNUSED, jclass system G_GNUC_UNUSED)
{
    return vm_nano_time();
}

/* The nanoseconds since `seconds` after the epoch; -1 asks the caller for a nearer base. */
VM_EXPORT(jlong, JVM_GetNanoTimeAdjustment, JNIEnv *env G_GNUC_UNUSED, jclass vm G_GNUC_UNUSED,
          jlong seconds)
{
    const int64_t range = INT64_C(1) << 32;
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    if (seconds <= now.tv_sec - range || seconds >= now.tv_sec + range)
        return -1;
    return (now.tv_sec - seconds) * NANOS_PER_SECOND + now.tv_nsec;
}

/* This VM has nothing to save before the shutdown hooks run. */
VM_EXPORT(void, JVM_BeforeHalt, void)
{
}

static bool dump_at_exit(void)
{
    VM_ENTER(thread, vm_env(vm_current_thread()));
    vm_report_exit();
    return vm_dump_at_exit(thread);
}

VM_EXPORT(void, JVM_Halt, jint status)
{
    vm_exit(dump_at_exit() || status ? status : 1);
}

VM_EXPORT(void, JVM_GC, void)
{
    VM_ENTER(thread, vm_env(vm_current_thread()));
    if (!vm_options.disable_explicit_gc)
        vm_collect(thread, VM_GC_EXPLICIT);
}

static VmSpace heap_usage(void)
{
    VM_ENTER(thread, vm_env(vm_current_thread()));
    return vm_heap_usage();
}

VM_EXPORT(jlong, JVM_TotalMemory, void)
{
    return (jlong)heap_usage().committed;
}

VM_EXPORT(jlong, JVM_FreeMemory, void)
{
    VmSpace heap = heap_usage();

    return (jlong)(heap.committed - heap.used);
}

VM_EXPORT(jlong, JVM_MaxMemory, void)
{
    return (jlong)heap_usage().limit;
}

VM_EXPORT(jlong, JVM_MaxObjectInspectionAge, void)
{
    VM_ENTER(thread, vm_env(vm_current_thread()));
    int64_t last_end = vm_tally(VM_TALLY_ALL)->last.after.nanos;

    return (vm_nano_time() - MAX(last_end, vm_start_nanos)) / NANOS_PER_MILLI;
}

VM_EXPORT(jint, JVM_ActiveProcessorCount, void)
{
    return (jint)vm_processor_count();
}

VM_EXPORT(jboolean, JVM_IsUseContainerSupport, void)
{
    return vm_options.obeys_container;
}

VM_EXPORT(jboolean, JVM_SupportsCX8, void)
{
    return __atomic_always_lock_free(sizeof(int64_t), NULL);
}

/* Where tools look for a VM's files, whatever TMPDIR says. */
VM_EXPORT(jstring, JVM_GetTemporaryDirectory, JNIEnv *env)
{
    return (*env)->NewStringUTF(env, "/tmp");
}

VM_EXPORT(char *, JVM_NativePath, char *path)
{
    return path;
}

/* Raw monitors are used from native code alone, so blocking in one delays no safepoint. */

VM_EXPORT(void *, JVM_RawMonitorCreate, void)
{
    GRecMutex *mutex = g_new(GRecMutex, 1);

    g_rec_mutex_init(mutex);
    return mutex;
}

VM_EXPORT(void, JVM_RawMonitorDestroy, void *mutex)
{
    g_rec_mutex_clear(mutex);
    g_free(mutex);
}

VM_EXPORT(jint, JVM_RawMonitorEnter, void *mutex)
{
    g_rec_mutex_lock(mutex);
    return 0;
}

VM_EXPORT(void, JVM_RawMonitorExit, void *mutex)
{
    g_rec_mutex_unlock(mutex);
}
