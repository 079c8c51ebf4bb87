/* The rows of known.h for JNI, signals, Unsafe and management. */
#pragma once

// clang-format off
#define VM_SERVICE_CLASSES(X) \
    X(NATIVE_LIBRARIES,   "jdk/internal/loader/NativeLibraries") \
    X(BUFFER,             "java/nio/Buffer") \
    X(DIRECT_BYTE_BUFFER, "java/nio/DirectByteBuffer") \
    X(PROPERTIES,         "java/util/Properties")

#define VM_SERVICE_FIELDS(X) \
    X(CLASS_LOADER, system_loader,   "scl",      "Ljava/lang/ClassLoader;", false) \
    X(BUFFER,       buffer_address,  "address",  "J", false) \
    X(BUFFER,       buffer_capacity, "capacity", "I", false)

#define VM_SERVICE_METHODS(X) \
    X(FIND_NATIVE,       CLASS_LOADER, "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J") \
    X(LIBRARY_OWNER,     NATIVE_LIBRARIES, "getFromClass", "()Ljava/lang/Class;") \
    X(NEW_DIRECT_BUFFER, DIRECT_BYTE_BUFFER, "<init>", "(JI)V") \
    X(BUFFER_IS_DIRECT,  BUFFER,       "isDirect",   "()Z") \
    X(DISPATCH_SIGNAL,   SIGNAL,       "dispatch",   "(I)V") \
    X(SET_PROPERTY,      PROPERTIES,   "setProperty", \
                         "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;")
// clang-format on
