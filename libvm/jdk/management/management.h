/* The parts of vm_management_bindings. */
#pragma once
#include "jdk/bindings.h"
#include "runtime/threads.h"

extern const VmBinding vm_memory_bean_bindings[];
extern const VmBinding vm_memory_pool_bindings[];
extern const VmBinding vm_memory_manager_bindings[];
extern const VmBinding vm_collector_bindings[];
extern const VmBinding vm_gc_info_bindings[];
extern const VmBinding vm_thread_usage_bindings[];
extern const VmBinding vm_thread_info_bindings[];
extern const VmBinding vm_diagnostic_bindings[]; /* these two are in diagnose/beans.c */
extern const VmBinding vm_flag_bindings[];

/* A builtin that needs neither its thread nor its arguments, and returns `value`. */
#define VM_GETTER(name, value)                                                       \
    static VmValue name(VmThread *thread G_GNUC_UNUSED, VmValue *args G_GNUC_UNUSED) \
    {                                                                                \
        return value;                                                                \
    }

/* A static builtin that stores its boolean argument in `flag`. */
#define VM_SWITCH(name, flag)                                          \
    static VmValue name(VmThread *thread G_GNUC_UNUSED, VmValue *args) \
    {                                                                  \
        (flag) = args[0].i;                                            \
        return VM_VOID;                                                \
    }

/* The live thread with that Thread.getId, or NULL. The world is stopped. */
const VmThreadRecord *vm_thread_with_id(int64_t id);

/* Whether ThreadMXBean measures these. The library itself obeys them. */
extern bool vm_measures_cpu_time, vm_measures_allocation;
