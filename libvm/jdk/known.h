/* All that the VM knows by name about the JDK 17 class library. */
#pragma once
#include <jvmkit/class.h>

// clang-format off

/* X(id, name) */
#define VM_KNOWN_CLASSES(X) \
    X(OBJECT,                  "java/lang/Object") \
    X(CLASS,                   "java/lang/Class") \
    X(STRING,                  "java/lang/String") \
    X(STRING_BUILDER,          "java/lang/AbstractStringBuilder") \
    X(CLONEABLE,               "java/lang/Cloneable") \
    X(SERIALIZABLE,            "java/io/Serializable") \
    X(SYSTEM,                  "java/lang/System") \
    X(SHUTDOWN,                "java/lang/Shutdown") \
    X(CLASS_LOADER,            "java/lang/ClassLoader") \
    X(PLATFORM_LOADER,         "jdk/internal/loader/ClassLoaders$PlatformClassLoader") \
    X(APP_LOADER,              "jdk/internal/loader/ClassLoaders$AppClassLoader") \
    X(DELEGATING_LOADER,       "jdk/internal/reflect/DelegatingClassLoader") \
    X(MODULE,                  "java/lang/Module") \
    X(THREAD,                  "java/lang/Thread") \
    X(THREAD_GROUP,            "java/lang/ThreadGroup") \
    X(THROWABLE,               "java/lang/Throwable") \
    X(REFERENCE,               "java/lang/ref/Reference") \
    X(SOFT_REFERENCE,          "java/lang/ref/SoftReference") \
    X(WEAK_REFERENCE,          "java/lang/ref/WeakReference") \
    X(FINAL_REFERENCE,         "java/lang/ref/FinalReference") \
    X(PHANTOM_REFERENCE,       "java/lang/ref/PhantomReference") \
    X(FINALIZER,               "java/lang/ref/Finalizer") \
    X(UNSAFE_CONSTANTS,        "jdk/internal/misc/UnsafeConstants") \
    X(SIGNAL,                  "jdk/internal/misc/Signal") \
    X(METHOD,                  "java/lang/reflect/Method") \
    X(MAGIC_ACCESSOR,          "jdk/internal/reflect/MagicAccessorImpl") \
    X(METHOD_HANDLE,           "java/lang/invoke/MethodHandle") \
    X(VAR_HANDLE,              "java/lang/invoke/VarHandle") \
    X(LAMBDA_FORM,             "java/lang/invoke/LambdaForm") \
    X(MEMBER_NAME,             "java/lang/invoke/MemberName") \
    X(RESOLVED_METHOD_NAME,    "java/lang/invoke/ResolvedMethodName") \
    X(METHOD_HANDLE_NATIVES,   "java/lang/invoke/MethodHandleNatives") \
    X(ERROR,                           "java/lang/Error") \
    X(VIRTUAL_MACHINE_ERROR,           "java/lang/VirtualMachineError") \
    X(LINKAGE_ERROR,                   "java/lang/LinkageError") \
    X(ABSTRACT_METHOD_ERROR,           "java/lang/AbstractMethodError") \
    X(BOOTSTRAP_METHOD_ERROR,          "java/lang/BootstrapMethodError") \
    X(CLASS_CIRCULARITY_ERROR,         "java/lang/ClassCircularityError") \
    X(CLASS_FORMAT_ERROR,              "java/lang/ClassFormatError") \
    X(EXCEPTION_IN_INITIALIZER_ERROR,  "java/lang/ExceptionInInitializerError") \
    X(ILLEGAL_ACCESS_ERROR,            "java/lang/IllegalAccessError") \
    X(INCOMPATIBLE_CLASS_CHANGE_ERROR, "java/lang/IncompatibleClassChangeError") \
    X(INSTANTIATION_ERROR,             "java/lang/InstantiationError") \
    X(INTERNAL_ERROR,                  "java/lang/InternalError") \
    X(NO_CLASS_DEF_FOUND_ERROR,        "java/lang/NoClassDefFoundError") \
    X(NO_SUCH_FIELD_ERROR,             "java/lang/NoSuchFieldError") \
    X(NO_SUCH_METHOD_ERROR,            "java/lang/NoSuchMethodError") \
    X(OUT_OF_MEMORY_ERROR,             "java/lang/OutOfMemoryError") \
    X(STACK_OVERFLOW_ERROR,            "java/lang/StackOverflowError") \
    X(UNSATISFIED_LINK_ERROR,          "java/lang/UnsatisfiedLinkError") \
    X(UNSUPPORTED_CLASS_VERSION_ERROR, "java/lang/UnsupportedClassVersionError") \
    X(VERIFY_ERROR,                    "java/lang/VerifyError") \
    X(ARITHMETIC_EXCEPTION,            "java/lang/ArithmeticException") \
    X(ARRAY_INDEX_EXCEPTION,           "java/lang/ArrayIndexOutOfBoundsException") \
    X(ARRAY_STORE_EXCEPTION,           "java/lang/ArrayStoreException") \
    X(CLASS_CAST_EXCEPTION,            "java/lang/ClassCastException") \
    X(CLASS_NOT_FOUND_EXCEPTION,       "java/lang/ClassNotFoundException") \
    X(CLONE_NOT_SUPPORTED_EXCEPTION,   "java/lang/CloneNotSupportedException") \
    X(ILLEGAL_ACCESS_EXCEPTION,        "java/lang/IllegalAccessException") \
    X(ILLEGAL_ARGUMENT_EXCEPTION,      "java/lang/IllegalArgumentException") \
    X(ILLEGAL_MONITOR_STATE_EXCEPTION, "java/lang/IllegalMonitorStateException") \
    X(ILLEGAL_STATE_EXCEPTION,         "java/lang/IllegalStateException") \
    X(INDEX_OUT_OF_BOUNDS_EXCEPTION,   "java/lang/IndexOutOfBoundsException") \
    X(INSTANTIATION_EXCEPTION,         "java/lang/InstantiationException") \
    X(INTERRUPTED_EXCEPTION,           "java/lang/InterruptedException") \
    X(NEGATIVE_ARRAY_SIZE_EXCEPTION,   "java/lang/NegativeArraySizeException") \
    X(NULL_POINTER_EXCEPTION,          "java/lang/NullPointerException") \
    X(SECURITY_EXCEPTION,              "java/lang/SecurityException") \
    X(STRING_INDEX_EXCEPTION,          "java/lang/StringIndexOutOfBoundsException") \
    X(UNSUPPORTED_OPERATION_EXCEPTION, "java/lang/UnsupportedOperationException") \
    VM_AGENT_CLASSES(X) \
    VM_CRYPTO_CLASSES(X) \
    VM_IMAGE_CLASSES(X) \
    VM_REFLECTION_CLASSES(X) \
    VM_SERVICE_CLASSES(X)

/* X(class id, member of vm_offsets, name, descriptor, injected); statics are in the mirror.
 * An injected field is one that the VM adds, and that reflection does not show. */
#define VM_KNOWN_FIELDS(X) \
    X(CLASS,          class_vm_class,     "vmClass",          "I", true) \
    X(CLASS,          class_domain,       "protectionDomain", "Ljava/lang/Object;", true) \
    X(CLASS,          class_signers,      "signers",          "Ljava/lang/Object;", true) \
    X(CLASS,          class_loader,       "classLoader",      "Ljava/lang/ClassLoader;", false) \
    X(CLASS,          class_module,       "module",           "Ljava/lang/Module;", false) \
    X(CLASS,          class_component,    "componentType",    "Ljava/lang/Class;", false) \
    X(CLASS,          class_data,         "classData",        "Ljava/lang/Object;", false) \
    X(CLASS,          class_name,         "name",             "Ljava/lang/String;", false) \
    X(SYSTEM,         system_security,    "security",         "Ljava/lang/SecurityManager;", false) \
    X(STRING,         string_value,       "value",            "[B", false) \
    X(STRING,         string_coder,       "coder",            "B", false) \
    X(STRING,         string_hash,        "hash",             "I", false) \
    X(STRING,         string_hash_is_zero, "hashIsZero",      "Z", false) \
    X(STRING_BUILDER, builder_value,      "value",            "[B", false) \
    X(STRING_BUILDER, builder_coder,      "coder",            "B", false) \
    X(STRING_BUILDER, builder_count,      "count",            "I", false) \
    X(CLASS_LOADER,   loader_vm_loader,   "vmLoader",         "I", true) \
    X(CLASS_LOADER,   loader_parent,      "parent",           "Ljava/lang/ClassLoader;", false) \
    X(CLASS_LOADER,   loader_name,        "name",             "Ljava/lang/String;", false) \
    X(CLASS_LOADER,   loader_name_and_id, "nameAndId",        "Ljava/lang/String;", false) \
    X(CLASS_LOADER,   loader_unnamed,     "unnamedModule",    "Ljava/lang/Module;", false) \
    X(CLASS_LOADER,   loader_lock_map,    "parallelLockMap", \
                                          "Ljava/util/concurrent/ConcurrentHashMap;", false) \
    X(THREAD,         thread_vm_thread,   "eetop",            "J", false) \
    X(THREAD,         thread_status,      "threadStatus",     "I", false) \
    X(THREAD,         thread_interrupted, "interrupted",      "Z", false) \
    X(THREAD,         thread_priority,    "priority",         "I", false) \
    X(THREAD,         thread_daemon,      "daemon",           "Z", false) \
    X(THREAD,         thread_name,        "name",             "Ljava/lang/String;", false) \
    X(THREAD,         thread_group,       "group",            "Ljava/lang/ThreadGroup;", false) \
    X(THREAD,         thread_stack_size,  "stackSize",        "J", false) \
    X(THREAD,         thread_id,          "tid",              "J", false) \
    X(THROWABLE,      throwable_message,  "detailMessage",    "Ljava/lang/String;", false) \
    X(THROWABLE,      throwable_cause,    "cause",            "Ljava/lang/Throwable;", false) \
    X(THROWABLE,      throwable_trace,    "stackTrace",       "[Ljava/lang/StackTraceElement;", false) \
    X(THROWABLE,      throwable_backtrace, "backtrace",       "Ljava/lang/Object;", false) \
    X(THROWABLE,      throwable_depth,    "depth",            "I", false) \
    X(REFERENCE,      reference_referent, "referent",         "Ljava/lang/Object;", false) \
    X(REFERENCE,      reference_next,     "next",             "Ljava/lang/ref/Reference;", false) \
    X(REFERENCE,      reference_discovered, "discovered",     "Ljava/lang/ref/Reference;", false) \
    X(SOFT_REFERENCE, soft_clock,         "clock",            "J", false) \
    X(SOFT_REFERENCE, soft_timestamp,     "timestamp",        "J", false) \
    X(UNSAFE_CONSTANTS, unsafe_address_size, "ADDRESS_SIZE0", "I", false) \
    X(UNSAFE_CONSTANTS, unsafe_page_size, "PAGE_SIZE",        "I", false) \
    X(UNSAFE_CONSTANTS, unsafe_unaligned, "UNALIGNED_ACCESS", "Z", false) \
    X(METHOD_HANDLE,  handle_form,        "form",             "Ljava/lang/invoke/LambdaForm;", false) \
    X(LAMBDA_FORM,    form_entry,         "vmentry",          "Ljava/lang/invoke/MemberName;", false) \
    X(MEMBER_NAME,    member_target,      "vmTarget",         "I", true) \
    VM_CRYPTO_FIELDS(X) \
    VM_IMAGE_FIELDS(X) \
    VM_REFLECTION_FIELDS(X) \
    VM_SERVICE_FIELDS(X)

/* X(id, class id, name, descriptor) */
#define VM_KNOWN_METHODS(X) \
    X(INIT_PHASE1,        SYSTEM,       "initPhase1", "()V") \
    X(INIT_PHASE2,        SYSTEM,       "initPhase2", "(ZZ)I") \
    X(INIT_PHASE3,        SYSTEM,       "initPhase3", "()V") \
    X(SHUTDOWN,           SHUTDOWN,     "shutdown",   "()V") \
    X(LOAD_CLASS,         CLASS_LOADER, "loadClass",  "(Ljava/lang/String;)Ljava/lang/Class;") \
    X(ADD_CLASS,          CLASS_LOADER, "addClass",   "(Ljava/lang/Class;)V") \
    X(CHECK_PACKAGE_ACCESS, CLASS_LOADER, "checkPackageAccess", \
                          "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V") \
    X(NEW_SYSTEM_GROUP,   THREAD_GROUP, "<init>",     "()V") \
    X(NEW_THREAD_GROUP,   THREAD_GROUP, "<init>", \
                          "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V") \
    X(GROUP_ADD,          THREAD_GROUP, "add",        "(Ljava/lang/Thread;)V") \
    X(NEW_NAMED_THREAD,   THREAD,       "<init>",     "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V") \
    X(NEW_UNNAMED_THREAD, THREAD,       "<init>",     "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V") \
    X(THREAD_RUN,         THREAD,       "run",        "()V") \
    X(THREAD_EXIT,        THREAD,       "exit",       "()V") \
    X(THREAD_UNCAUGHT,    THREAD,       "dispatchUncaughtException", "(Ljava/lang/Throwable;)V") \
    X(INIT_CAUSE,         THROWABLE,    "initCause",  "(Ljava/lang/Throwable;)Ljava/lang/Throwable;") \
    X(PRINT_STACK_TRACE,  THROWABLE,    "printStackTrace", "()V") \
    X(NEW_INITIALIZER_ERROR, EXCEPTION_IN_INITIALIZER_ERROR, "<init>", "(Ljava/lang/Throwable;)V") \
    X(REGISTER_FINALIZER, FINALIZER,    "register",   "(Ljava/lang/Object;)V") \
    VM_AGENT_METHODS(X) \
    VM_IMAGE_METHODS(X) \
    VM_REFLECTION_METHODS(X) \
    VM_SERVICE_METHODS(X)

// clang-format on

#include "jdk/known_agents.h"
#include "jdk/known_crypto.h"
#include "jdk/known_image.h"
#include "jdk/known_reflection.h"
#include "jdk/known_services.h"

#define AS_CLASS_ID(id, name) VM_##id,
typedef enum { VM_KNOWN_CLASSES(AS_CLASS_ID) VM_KNOWN_CLASS_COUNT } VmKnownClass;
#undef AS_CLASS_ID

#define AS_METHOD_ID(id, ...) VM_UPCALL_##id,
typedef enum { VM_KNOWN_METHODS(AS_METHOD_ID) VM_KNOWN_METHOD_COUNT } VmKnownMethod;
#undef AS_METHOD_ID

#define AS_OFFSET(cls, member, ...) uint32_t member;
typedef struct {
    VM_KNOWN_FIELDS(AS_OFFSET)
} VmOffsets;
#undef AS_OFFSET

/* Each entry of these two is set when the boot loader defines its class, and is 0 until then. */
extern VmClass *_Atomic vm_known[VM_KNOWN_CLASS_COUNT];
extern VmOffsets vm_offsets;

const char *vm_known_name(VmKnownClass id);
/* Loads the class if need be, but does not initialise it. */
VmClass *vm_known_class(VmThread *thread, VmKnownClass id);

/* Initialises the method's class. */
VmMethod *vm_known_method(VmThread *thread, VmKnownMethod id);

/* For the class definer. */

void vm_known_init(void);
/* The id of a boot class; VM_KNOWN_CLASS_COUNT when it has none. */
VmKnownClass vm_known_id(const LkSymbol *name);
/* Injected field `n` of a class; false when it has no more. */
bool vm_known_injected_field(VmKnownClass id, uint32_t n, LkField *field);
/* Gives the classes that collectors treat specially their shape, once their fields are placed. */
void vm_known_shape(VmKnownClass id, VmClass *cls);
/* Once its statics are placed too. */
void vm_known_record_offsets(VmKnownClass id, const VmClass *cls);
