/* The rows of known.h for JNI, signals, Unsafe and management. */
#pragma once

// clang-format off
#define VM_SERVICE_CLASSES(X) \
    X(NATIVE_LIBRARIES,     "jdk/internal/loader/NativeLibraries") \
    X(BUFFER,               "java/nio/Buffer") \
    X(DIRECT_BYTE_BUFFER,   "java/nio/DirectByteBuffer") \
    X(PROPERTIES,           "java/util/Properties") \
    X(SYNCHRONIZER,         "java/util/concurrent/locks/AbstractOwnableSynchronizer") \
    X(MEMORY_USAGE,         "java/lang/management/MemoryUsage") \
    X(THREAD_INFO,          "java/lang/management/ThreadInfo") \
    X(MEMORY_POOL_BEAN,     "java/lang/management/MemoryPoolMXBean") \
    X(MEMORY_MANAGER_BEAN,  "java/lang/management/MemoryManagerMXBean") \
    X(MANAGEMENT,           "sun/management/VMManagementImpl") \
    X(MEMORY_POOL,          "sun/management/MemoryPoolImpl") \
    X(MEMORY_MANAGER,       "sun/management/MemoryManagerImpl") \
    X(COLLECTOR,            "sun/management/GarbageCollectorImpl") \
    X(EXTENDED_COLLECTOR,   "com/sun/management/internal/GarbageCollectorExtImpl") \
    X(FLAG,                 "com/sun/management/internal/Flag") \
    X(FLAG_ORIGIN,          "com/sun/management/VMOption$Origin") \
    X(SUPPORT,              "jdk/internal/vm/VMSupport") \
    X(IO_EXCEPTION,         "java/io/IOException") \
    X(GC_INFO,              "com/sun/management/GcInfo")

#define VM_SERVICE_FIELDS(X) \
    X(CLASS_LOADER, system_loader,      "scl",         "Ljava/lang/ClassLoader;", false) \
    X(BUFFER,       buffer_address,     "address",     "J", false) \
    X(BUFFER,       buffer_capacity,    "capacity",    "I", false) \
    X(THREAD,       thread_blocker,     "parkBlocker", "Ljava/lang/Object;", false) \
    X(SYNCHRONIZER, synchronizer_owner, "exclusiveOwnerThread", "Ljava/lang/Thread;", false) \
    X(MEMORY_POOL,  pool_index,         "vmIndex",     "I", true) \
    X(MANAGEMENT,   has_own_cpu_time,   "currentThreadCpuTimeSupport",  "Z", false) \
    X(MANAGEMENT,   has_other_cpu_time, "otherThreadCpuTimeSupport",    "Z", false) \
    X(MANAGEMENT,   has_monitor_usage,  "objectMonitorUsageSupport",    "Z", false) \
    X(MANAGEMENT,   has_contention,     "threadContentionMonitoringSupport", "Z", false) \
    X(MANAGEMENT,   has_lock_usage,     "synchronizerUsageSupport",     "Z", false) \
    X(MANAGEMENT,   has_allocations,    "threadAllocatedMemorySupport", "Z", false)

#define VM_SERVICE_METHODS(X) \
    X(FIND_NATIVE,       CLASS_LOADER, "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J") \
    X(LIBRARY_OWNER,     NATIVE_LIBRARIES, "getFromClass", "()Ljava/lang/Class;") \
    X(NEW_DIRECT_BUFFER, DIRECT_BYTE_BUFFER, "<init>", "(JI)V") \
    X(BUFFER_IS_DIRECT,  BUFFER,       "isDirect",   "()Z") \
    X(DISPATCH_SIGNAL,   SIGNAL,       "dispatch",   "(I)V") \
    X(SET_PROPERTY,      PROPERTIES,   "setProperty", \
                         "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;") \
    X(RUN_FINALIZATION,  SYSTEM,       "runFinalization", "()V") \
    X(SERIALIZE_PROPERTIES, SUPPORT,   "serializePropertiesToByteArray", "()[B") \
    X(FLAG_ORIGIN,       FLAG_ORIGIN,  "valueOf", \
                         "(Ljava/lang/String;)Lcom/sun/management/VMOption$Origin;") \
    X(NEW_FLAG,          FLAG,         "<init>", \
                         "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V") \
    X(NEW_MEMORY_USAGE,  MEMORY_USAGE, "<init>",     "(JJJJ)V") \
    X(NEW_MEMORY_POOL,   MEMORY_POOL,  "<init>",     "(Ljava/lang/String;ZJJ)V") \
    X(NEW_MEMORY_MANAGER, MEMORY_MANAGER, "<init>",  "(Ljava/lang/String;)V") \
    X(NEW_COLLECTOR,     COLLECTOR,    "<init>",     "(Ljava/lang/String;)V") \
    X(NEW_EXTENDED_COLLECTOR, EXTENDED_COLLECTOR, "<init>", "(Ljava/lang/String;)V") \
    X(NEW_GC_INFO,       GC_INFO,      "<init>", \
                         "(Lcom/sun/management/internal/GcInfoBuilder;JJJ" \
                         "[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;" \
                         "[Ljava/lang/Object;)V") \
    X(NEW_THREAD_INFO,   THREAD_INFO,  "<init>", \
                         "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ" \
                         "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V")
// clang-format on
