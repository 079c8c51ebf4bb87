#include "jdk/host.h"
#include "diagnose/attach.h"
#include "jni/env.h"
#include "observe/events.h"
#include "runtime/exceptions.h"
#include "runtime/options.h"
#include <dlfcn.h>

static jint (*vfprintf_hook)(FILE *stream, const char *format, va_list list);
static void (*exit_hook)(jint status);
static void (*abort_hook)(void);
static void *libjava;

bool vm_set_hook(const char *option, void *function)
{
    if (g_str_equal(option, "vfprintf"))
        vfprintf_hook = function;
    else if (g_str_equal(option, "exit"))
        exit_hook = function;
    else if (g_str_equal(option, "abort"))
        abort_hook = function;
    else
        return false;
    return true;
}

void vm_exit(int status)
{
    vm_attach_stop();
    if (!vm_observation_end() && !status)
        status = 1;
    if (exit_hook)
        exit_hook(status);
    exit(status);
}

void vm_run_abort_hook(void)
{
    if (abort_hook)
        abort_hook();
}

VM_EXPORT(int, jio_vfprintf, FILE *stream, const char *format, va_list list)
{
    return vfprintf_hook ? vfprintf_hook(stream, format, list) : vfprintf(stream, format, list);
}

VM_EXPORT(int, jio_fprintf, FILE *stream, const char *format, ...)
{
    va_list list;

    va_start(list, format);
    int length = jio_vfprintf(stream, format, list);
    va_end(list);
    return length;
}

/* Unlike vsnprintf, it gives -1 for text that does not fit. */
VM_EXPORT(int, jio_vsnprintf, char *buffer, size_t size, const char *format, va_list list)
{
    int length = (ptrdiff_t)size > 0 ? vsnprintf(buffer, size, format, list) : -1;

    return length >= 0 && (size_t)length < size ? length : -1;
}

VM_EXPORT(int, jio_snprintf, char *buffer, size_t size, const char *format, ...)
{
    va_list list;

    va_start(list, format);
    int length = jio_vsnprintf(buffer, size, format, list);
    va_end(list);
    return length;
}

void vm_print(FILE *stream, const char *format, ...)
{
    va_list list;

    va_start(list, format);
    jio_vfprintf(stream, format, list);
    va_end(list);
    fflush(stream);
}

void vm_print_error(const GError *error)
{
    g_autofree char *line = g_strdup(error->message);

    for (char *c = line; *c; c++) /* it may quote an option */
        if (g_ascii_iscntrl(*c))
            *c = '?';
    vm_print(stderr, "modvm: %s\n", line);
}

bool vm_open_libjava(GError **error)
{
    g_autofree char *path = g_build_filename(vm_options.java_home, "lib", "libjava.so", NULL);

    libjava = dlopen(path, RTLD_LAZY);
    return libjava || vm_option_fail(error, "%s", dlerror());
}

void *vm_libjava_symbol(const char *name)
{
    return dlsym(libjava, name);
}

VM_EXPORT(void *, JVM_LoadLibrary, const char *path, jboolean throws)
{
    void *library = dlopen(path, RTLD_LAZY);

    if (!library && throws) {
        g_autofree char *cause = g_strdup(dlerror());
        VM_ENTER(thread, vm_env(vm_current_thread()));
        vm_throw(thread, VM_UNSATISFIED_LINK_ERROR, "%s: %s", path, cause);
    }
    return library;
}

VM_EXPORT(void, JVM_UnloadLibrary, void *library)
{
    dlclose(library);
}

VM_EXPORT(void *, JVM_FindLibraryEntry, void *library, const char *name)
{
    return dlsym(library, name);
}
