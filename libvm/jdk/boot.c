#include "jdk/boot.h"
#include "diagnose/heap_dump.h"
#include "image/image.h"
#include "jdk/bindings.h"
#include "jdk/host.h"
#include "observe/collections.h"
#include "runtime/calls.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/heap.h"
#include "runtime/lockstep.h"
#include "runtime/log.h"
#include "runtime/metaspace.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include "runtime/text.h"
#include "runtime/world.h"
#include <unistd.h>

int64_t vm_start_nanos, vm_start_epoch_millis;

static bool initialize(VmThread *thread, VmKnownClass id)
{
    VmClass *cls = vm_known_class(thread, id);

    return cls && vm_initialize(thread, cls);
}

/* No Java code can run before these exist. */
static void load_core_classes(VmThread *thread)
{
    vm_known_class(thread, VM_OBJECT);
    vm_known_class(thread, VM_CLASS);
    vm_mirrors_init(thread);
    vm_known_class(thread, VM_CLONEABLE);
    vm_primitives_init(thread);
    vm_known_class(thread, VM_STRING);
    vm_exceptions_init(thread);
    vm_known_class(thread, VM_CLASS_LOADER);
    vm_known_class(thread, VM_THREAD);
}

/* The initialiser zeroes these, so they are set after it. */
static bool set_unsafe_constants(VmThread *thread)
{
    if (!initialize(thread, VM_UNSAFE_CONSTANTS))
        return false;
    VmObject *statics = vm_mirror(vm_known[VM_UNSAFE_CONSTANTS]);
    VM_FIELD(int32_t, statics, vm_offsets.unsafe_address_size) = sizeof(void *);
    VM_FIELD(int32_t, statics, vm_offsets.unsafe_page_size) = getpagesize();
    VM_FIELD(bool, statics, vm_offsets.unsafe_unaligned) = true;
    return true;
}

static bool start_library(VmThread *thread)
{
    if (!initialize(thread, VM_STRING) || !initialize(thread, VM_SYSTEM) ||
        !initialize(thread, VM_CLASS) || !vm_threads_init(thread) ||
        !initialize(thread, VM_MODULE) || !set_unsafe_constants(thread) ||
        !initialize(thread, VM_METHOD) || !initialize(thread, VM_FINALIZER))
        return false;
    vm_upcall(thread, VM_UPCALL_INIT_PHASE1);
    if (vm_failed(thread) || !initialize(thread, VM_OUT_OF_MEMORY_ERROR) ||
        !initialize(thread, VM_STACK_OVERFLOW_ERROR) || !vm_image_restore_layer(thread))
        return false;
    /* The arguments ask for a failure on standard output, without a stack trace, as java's do. */
    if (vm_upcall(thread, VM_UPCALL_INIT_PHASE2, false, false).i != 0 || vm_failed(thread))
        return false;
    if (vm_options.boot_image_output)
        vm_image_save_layer();
    vm_upcall(thread, VM_UPCALL_INIT_PHASE3);
    if (vm_options.boot_image_output && !vm_failed(thread))
        vm_image_finish(thread);
    return !vm_failed(thread);
}

/* Streams may not exist yet, so the chain of causes is read from the fields. */
static void describe_failure(const VmObject *exception, GError **error)
{
    enum { MOST_CAUSES = 8 };
    g_autoptr(GString) text = g_string_new("the class library failed to start");

    for (int i = 0; exception && i < MOST_CAUSES; i++) {
        const VmObject *cause = vm_load_ref(exception, vm_offsets.throwable_cause);
        g_autofree char *type = vm_class_name(vm_class_of(exception));
        g_autofree char *message =
            vm_string_to_mutf8(vm_load_ref(exception, vm_offsets.throwable_message));
        g_string_append_printf(text, "%s%s%s%s", i ? "; caused by " : ": ", type,
                               message ? ": " : "", message ? message : "");
        exception = cause == exception ? NULL : cause;
    }
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, text->str);
}

VmThread *vm_boot(GError **error)
{
    vm_start_nanos = vm_nano_time();
    vm_start_epoch_millis = g_get_real_time() / 1000;
    if (!vm_metaspace_init(error) || !vm_heap_init(error) || !vm_observation_start(error) ||
        !vm_boot_path_init(error))
        return NULL;
    vm_loaders_init();
    vm_known_init();
    vm_bindings_init();
    if (vm_engine->start && !vm_engine->start(error))
        return NULL;

    VmThread *thread = vm_thread_attach(false);
    load_core_classes(thread);
    if (start_library(thread)) {
        vm_lockstep_begin(thread);
        return thread;
    }
    if (vm_failed(thread))
        describe_failure(vm_catch(thread), error);
    vm_enter_safe(thread);
    return NULL;
}

void vm_shut_down(VmThread *thread)
{
    vm_wait_for_other_threads(thread);
    vm_catch(thread);
    vm_upcall(thread, VM_UPCALL_SHUTDOWN);
    vm_catch(thread);
    if (!vm_dump_at_exit(thread))
        vm_exit(1);
    vm_report_exit();
    vm_stop_world(thread);
    if (!vm_observation_end())
        vm_exit(1);
}
