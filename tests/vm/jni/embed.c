/* A program that hosts a VM: embed LIBJVM SCENARIO [OPTION...] */
#include "report.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static jint (*create_vm)(JavaVM **vm, void **env, void *args);
static jint (*created_vms)(JavaVM **vms, jsize capacity, jsize *count);
static jint (*default_args)(void *args);
static JavaVM *vm;
static int printed;

static jint on_print(FILE *stream UNUSED, const char *format UNUSED, va_list list UNUSED)
{
    return ++printed;
}

static void on_exit_called(jint status)
{
    SAY("exit hook: %d", status);
}

static void on_abort(void)
{
    SAY("abort hook");
}

static jsize count_vms(void)
{
    JavaVM *found = NULL;
    jsize count = -1;

    created_vms(&found, 1, &count);
    return count && found != vm ? -1 : count;
}

static void call(JNIEnv *env, const char *name)
{
    jclass cls = JNI(FindClass, "Guest");

    JNI(CallStaticVoidMethod, cls, JNI(GetStaticMethodID, cls, name, "()V"));
}

static void *visit_as_daemon(void *unused UNUSED)
{
    JNIEnv *env = NULL, *again = NULL;

    (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL);
    (*vm)->AttachCurrentThread(vm, (void **)&again, NULL);
    SAY("a second attach changes nothing: %d", env == again);
    call(env, "describeThread");
    call(env, "fail");
    SAY("detach: %d", (*vm)->DetachCurrentThread(vm));
    SAY("detach again: %d", (*vm)->DetachCurrentThread(vm));
    return NULL;
}

static void live(JNIEnv *env, JavaVMInitArgs *args)
{
    JavaVM *second = NULL;
    void *second_env = NULL;
    pthread_t id;

    SAY("VMs: %d", count_vms());
    call(env, "describeThread");
    pthread_create(&id, NULL, visit_as_daemon, NULL);
    pthread_join(id, NULL);
    SAY("a second VM: %d", create_vm(&second, &second_env, args));
    call(env, "leaveWork");
    SAY("destroy: %d", (*vm)->DestroyJavaVM(vm));
    SAY("VMs: %d", count_vms());
}

int main(int argc, char **argv)
{
    void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    const char *scenario = argv[2];
    JavaVMOption options[16] = {
        {"vfprintf", on_print}, {"exit", on_exit_called}, {"abort", on_abort}};
    JavaVMInitArgs args = {JNI_VERSION_10, 3, options, strcmp(scenario, "lenient") == 0};
    JNIEnv *env = NULL;

    create_vm = dlsym(library, "JNI_CreateJavaVM");
    created_vms = dlsym(library, "JNI_GetCreatedJavaVMs");
    default_args = dlsym(library, "JNI_GetDefaultJavaVMInitArgs");
    for (int i = 3; i < argc; i++)
        options[args.nOptions++].optionString = argv[i];
    SAY("defaults: %d, VMs: %d", default_args(&(JavaVMInitArgs){.version = JNI_VERSION_10}),
        count_vms());
    jint status = create_vm(&vm, (void **)&env, &args);
    SAY("create: %d", status);
    if (status != JNI_OK)
        SAY("the cause went to the hook: %d", printed > 0);
    else if (strcmp(scenario, "exit") == 0)
        call(env, "exit");
    else if (strcmp(scenario, "fatal") == 0)
        JNI(FatalError, "the host gives up");
    else
        live(env, &args);
    return 0;
}
