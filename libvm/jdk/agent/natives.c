/* The natives of InstrumentationImpl. After the receiver, each takes its agent as a long. Those for
 * redefinition, retransformation and native prefixes are missing: the library throws
 * UnsupportedOperationException before it would call them. */
#include "jdk/agent/agents.h"
#include "jdk/bindings.h"
#include "jdk/objects.h"
#include "jni/env.h"
#include "runtime/text.h"

enum { AGENT = 1, FIRST = 3, SECOND };

/* By this name System.loadLibrary finds that the process has the library built in. */
VM_EXPORT(jint, JNI_OnLoad_instrument, JavaVM *vm G_GNUC_UNUSED, void *reserved G_GNUC_UNUSED)
{
    return JNI_VERSION_1_8;
}

static VmValue set_has_transformers(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    ((VmAgent *)(intptr_t)args[AGENT].j)->has_transformers = args[FIRST].i;
    return VM_VOID;
}

typedef struct {
    VmThread *thread;
    VmLoader *initiator; /* NULL for any */
    GPtrArray *classes;
} Listing;

static bool is_initiated_by(VmLoader *loader, const VmClass *cls)
{
    while (vm_is_array(cls))
        cls = vm_component(cls);
    return cls->type != 'L' || vm_find_loaded_class(loader, cls->lk.name) == cls;
}

static void list_class(VmClass *cls, void *context)
{
    const Listing *listing = context;
    bool is_primitive = cls->type != 'L' && !vm_is_array(cls);

    if (is_primitive || (listing->initiator && !is_initiated_by(listing->initiator, cls)))
        return;
    vm_root(listing->thread, vm_load_weak(NULL, cls->mirror)); /* keeps it loaded */
    g_ptr_array_add(listing->classes, cls);
}

static VmValue list_classes(VmThread *thread, VmLoader *initiator)
{
    g_autoptr(GPtrArray) classes = g_ptr_array_new();

    vm_each_class(list_class, &(Listing){thread, initiator, classes});
    return vm_object_value(vm_new_mirror_array(thread, classes));
}

static VmValue all_loaded_classes(VmThread *thread, VmValue *args G_GNUC_UNUSED)
{
    return list_classes(thread, NULL);
}

static VmValue initiated_classes(VmThread *thread, VmValue *args)
{
    return list_classes(thread, vm_loader_of(vm_decode(args[FIRST].ref)));
}

static VmValue object_size(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    const VmObject *object = vm_decode(args[FIRST].ref);

    return (VmValue){.j = (int64_t)vm_object_size(object, vm_class_of(object))};
}

static VmValue append_to_search(VmThread *thread, VmValue *args)
{
    g_autofree char *jar = vm_string_to_utf8(vm_decode(args[FIRST].ref));
    bool is_for_boot_loader = args[SECOND].i;

    if (is_for_boot_loader)
        vm_extend_boot_path(jar);
    else
        vm_extend_class_path(thread, jar);
    return VM_VOID;
}

/* It is static, and takes no agent. */
static VmValue load_agent(VmThread *thread, VmValue *args)
{
    g_autofree char *jar = vm_string_to_utf8(vm_decode(args[0].ref));

    vm_start_launcher_agent(thread, jar);
    return VM_VOID;
}

static const VmBinding instrumentation[] = {
    {"isModifiableClass0", .builtin = vm_do_nothing},
    {"isRetransformClassesSupported0", .builtin = vm_do_nothing},
    {"setHasTransformers", .builtin = set_has_transformers},
    {"getAllLoadedClasses0", .builtin = all_loaded_classes},
    {"getInitiatedClasses0", .builtin = initiated_classes},
    {"getObjectSize0", .builtin = object_size},
    {"appendToClassLoaderSearch0", .builtin = append_to_search},
    {"loadAgent0", .builtin = load_agent},
    {0},
};

const VmClassBindings vm_agent_bindings[] = {
    {"sun/instrument/InstrumentationImpl", instrumentation},
    {0},
};
