/* The invocation API: how a launcher or an embedding program starts and ends the VM. */
#include "diagnose/attach.h"
#include "diagnose/heap_dump.h"
#include "jdk/agent/agents.h"
#include "jdk/boot.h"
#include "jdk/crash.h"
#include "jdk/host.h"
#include "jdk/signals.h"
#include "jni/functions.h"
#include "runtime/command_line.h"
#include "runtime/exceptions.h"
#include <fcntl.h>
#include <unistd.h>

VmJniTable vm_jni_functions;

/* A process gets one VM, once. */
typedef enum { VM_UNBORN, VM_STARTING, VM_RUNNING, VM_DESTROYED } Phase;
static _Atomic Phase phase;

VM_EXPORT(jboolean, JVM_IsSupportedJNIVersion, jint version)
{
    static const jint known[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                 JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10};

    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (version == known[i])
            return true;
    return false;
}

/* Version 1.1 had other structs for the arguments. */
static bool has_modern_arguments(jint version)
{
    return version != JNI_VERSION_1_1 && JVM_IsSupportedJNIVersion(version);
}

/* Hands a running thread over to native code. */
static JNIEnv *hand_over(VmThread *thread)
{
    vm_push_local_frame(thread);
    vm_enter_safe(thread);
    return vm_env(thread);
}

static jint attach(void **env, const JavaVMAttachArgs *args, bool is_daemon)
{
    VmThread *thread = vm_current_thread();

    if (phase != VM_RUNNING)
        return JNI_ERR;
    if (thread) {
        *env = vm_env(thread);
        return JNI_OK;
    }
    JavaVMAttachArgs given =
        args && has_modern_arguments(args->version) ? *args : (JavaVMAttachArgs){0};
    thread = vm_thread_attach(is_daemon);
    if (!vm_thread_adopt(thread, (VmHandle)given.group, given.name)) {
        vm_catch(thread);
        vm_thread_detach(thread);
        return JNI_ERR;
    }
    *env = hand_over(thread);
    return JNI_OK;
}

static jint attach_current_thread(JavaVM *vm G_GNUC_UNUSED, void **env, void *args)
{
    return attach(env, args, false);
}

static jint attach_current_thread_as_daemon(JavaVM *vm G_GNUC_UNUSED, void **env, void *args)
{
    return attach(env, args, true);
}

static jint detach_current_thread(JavaVM *vm G_GNUC_UNUSED)
{
    VmThread *thread = vm_current_thread();

    if (!thread || phase == VM_DESTROYED)
        return JNI_OK;
    if (thread->entry) /* Java code is waiting for the caller to return */
        return JNI_ERR;
    vm_env_enter(vm_env(thread));
    while (vm_record(thread)->jni_frame)
        vm_pop_local_frame(thread);
    vm_thread_detach(thread);
    return JNI_OK;
}

static jint destroy_java_vm(JavaVM *vm G_GNUC_UNUSED)
{
    JavaVMAttachArgs args = {.version = JNI_VERSION_10, .name = "DestroyJavaVM"};
    void *env = NULL;
    jint status = attach(&env, &args, false);

    if (status != JNI_OK)
        return status;
    if (vm_env_thread(env)->entry)
        return JNI_ERR;
    VmThread *thread = vm_env_enter(env);
    vm_catch(thread);
    vm_shut_down(thread);
    phase = VM_DESTROYED;
    vm_signals_stop();
    vm_attach_stop();
    return JNI_OK;
}

static jint get_env(JavaVM *vm G_GNUC_UNUSED, void **env, jint version)
{
    VmThread *thread = vm_current_thread();

    *env = NULL;
    if (!thread || phase == VM_DESTROYED)
        return JNI_EDETACHED;
    if (!JVM_IsSupportedJNIVersion(version))
        return JNI_EVERSION;
    *env = vm_env(thread);
    return JNI_OK;
}

static const struct JNIInvokeInterface_ invocation_functions = {
    .DestroyJavaVM = destroy_java_vm,
    .AttachCurrentThread = attach_current_thread,
    .AttachCurrentThreadAsDaemon = attach_current_thread_as_daemon,
    .DetachCurrentThread = detach_current_thread,
    .GetEnv = get_env,
};

static JavaVM java_vm = &invocation_functions;

static jint get_version(JNIEnv *env G_GNUC_UNUSED)
{
    return JNI_VERSION_10;
}

static jint get_java_vm(JNIEnv *env G_GNUC_UNUSED, JavaVM **vm)
{
    *vm = &java_vm;
    return JNI_OK;
}

static void fill_function_table(VmJniTable *table)
{
    table->GetVersion = get_version;
    table->GetJavaVM = get_java_vm;
    vm_jni_add_arrays(table);
    vm_jni_add_calls(table);
    vm_jni_add_classes(table);
    vm_jni_add_exceptions(table);
    vm_jni_add_fields(table);
    vm_jni_add_natives(table);
    vm_jni_add_objects(table);
    vm_jni_add_references(table);
    vm_jni_add_strings(table);
}

static bool configure(const JavaVMInitArgs *args, GError **error)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new();

    for (jint i = 0; i < args->nOptions; i++)
        if (!vm_set_hook(args->options[i].optionString, args->options[i].extraInfo))
            g_ptr_array_add(options, args->options[i].optionString);
    return vm_configure(options, args->ignoreUnrecognized, error);
}

static VmThread *start(GError **error)
{
    if (!vm_check_exit_dump(error) || !vm_open_libjava(error))
        return NULL;
    fill_function_table(&vm_jni_functions);
    vm_crash_handler_install();
    VmThread *thread = vm_boot(error);
    if (thread && !vm_signals_start(thread))
        vm_catch(thread); /* signals then keep their default effect */
    else if (thread)
        vm_attach_start();
    return thread;
}

/* A launcher would bury the cause under two lines of its own, so then the process ends here. */
static jint refuse(const JavaVMInitArgs *args, const GError *error)
{
    if (error)
        vm_print_error(error);
    for (jint i = 0; i < args->nOptions; i++)
        if (g_str_has_prefix(args->options[i].optionString, "-Dsun.java.launcher="))
            vm_exit(1);
    return JNI_ERR;
}

/* Else the next file to be opened, such as that of --events, would get the program's output. The
 * stand-in is opened the wrong way round, so that using it fails as using a closed one does. */
static void reserve_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

JNIEXPORT jint JNI_CreateJavaVM(JavaVM **vm, void **env, void *arguments)
{
    const JavaVMInitArgs *args = arguments;
    g_autoptr(GError) error = NULL;
    Phase expected = VM_UNBORN;

    if (!has_modern_arguments(args->version))
        return JNI_EVERSION;
    if (!atomic_compare_exchange_strong(&phase, &expected, VM_STARTING))
        return expected == VM_DESTROYED ? JNI_ERR : JNI_EEXIST;
    reserve_closed_streams();
    if (!configure(args, &error)) {
        phase = VM_UNBORN; /* the host may try other options */
        return refuse(args, error);
    }
    VmThread *thread = start(&error);
    phase = thread ? VM_RUNNING : VM_DESTROYED;
    if (!thread)
        return refuse(args, error);
    if (!vm_start_agents(thread, &error)) {
        phase = VM_DESTROYED;
        vm_enter_safe(thread);
        return refuse(args, error);
    }
    *vm = &java_vm;
    *env = hand_over(thread);
    return JNI_OK;
}

JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void *arguments)
{
    return has_modern_arguments(((JavaVMInitArgs *)arguments)->version) ? JNI_OK : JNI_EVERSION;
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count)
{
    bool exists = phase == VM_RUNNING;

    if (exists && capacity > 0)
        vms[0] = &java_vm;
    if (count)
        *count = exists;
    return JNI_OK;
}
