/* Classes that are used together should share pages, so an image follows the order in which its
 * maker has loaded them. The maker therefore does what most short programs do. A step that fails
 * only leaves its classes for later. */
#include "image/format.h"
#include "jdk/objects.h"
#include "jdk/reflection.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/options.h"
#include "runtime/text.h"

static void search_class_path(VmThread *thread)
{
    VmObject *statics = vm_mirror(vm_known[VM_CLASS_LOADER]);
    VmLoader *system = vm_loader_of(vm_load_ref(statics, vm_offsets.system_loader));
    VmClass *launcher = vm_known_class(thread, VM_LAUNCHER);

    if (launcher && vm_initialize(thread, launcher))
        vm_try_load_class(thread, system, vm_symbol_of("a class that no path holds"));
}

static void format_number(VmThread *thread)
{
    VmHandle format = vm_root(thread, vm_new_string(thread, cf_text("%d%n")));
    VmHandle values = *format ? vm_new_blank_array(thread, VM_OBJECT, 1) : NULL;

    if (values && vm_set_element(thread, values, 0, vm_box(thread, 'I', vm_int(0))))
        vm_upcall(thread, VM_UPCALL_FORMAT, format, values);
}

static void open_jar(VmThread *thread)
{
    g_autofree char *path = g_build_filename(vm_options.java_home, "lib", "jrt-fs.jar", NULL);
    VmHandle name = vm_root(thread, vm_new_string(thread, cf_text(path)));
    VmHandle jar = vm_root(thread, *name ? vm_construct(thread, VM_UPCALL_NEW_JAR, name) : NULL);

    if (*jar)
        vm_upcall(thread, VM_UPCALL_READ_MANIFEST, jar);
}

void vm_image_rehearse(VmThread *thread)
{
    void (*const steps[])(VmThread *) = {search_class_path, format_number, open_jar};
    VM_SCOPE(thread);

    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        steps[i](thread);
        vm_catch(thread);
    }
}
