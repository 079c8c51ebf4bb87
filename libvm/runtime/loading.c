/* Finding a class by name (JVMS 5.3.1 to 5.3.3). */
#include "image/image.h"
#include "runtime/arenas.h"
#include "runtime/calls.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/modules.h"
#include "runtime/text.h"
#include <jvmkit/compiler.h>
#include <jvmkit/descriptor.h>

static VmClass *call_load_class(VmThread *thread, VmLoader *loader, const LkSymbol *name)
{
    VM_SCOPE(thread);
    g_autofree char *binary_name = g_strdelimit(g_strdup(name->text), "/", '.');
    VmHandle string = vm_root(thread, vm_new_string(thread, cf_text(binary_name)));

    if (vm_failed(thread))
        return NULL;
    VmValue mirror = vm_upcall(thread, VM_UPCALL_LOAD_CLASS, loader->object, string);
    if (vm_failed(thread) || !mirror.ref)
        return NULL;
    VmClass *cls = vm_mirror_class(vm_decode(mirror.ref));
    if (cls->lk.name != name || cls->type != 'L' || cls->is_hidden)
        return NULL;
    return vm_record_class(thread, loader, cls, false);
}

/* The platform and application loaders leave java.base to the boot loader, and read their own
 * modules from the JDK. Asking them shows only to a security manager. */
static VmClass *answer_for_built_in(VmThread *thread, VmLoader *loader, const LkSymbol *name)
{
    if (loader->arena->is_mortal || vm_has_security_manager())
        return NULL;
    VM_LEASE(lease);
    const LkSymbol *package = lk_package_of(lease, lk_text(name));
    if (vm_module_of_package(vm_boot_loader, package) != vm_java_base())
        return vm_image_load_class(thread, loader, name);
    VmClass *cls = vm_try_load_class(thread, vm_boot_loader, name);
    return cls ? vm_record_class(thread, loader, cls, false) : NULL;
}

static VmClass *ask_loader(VmThread *thread, VmLoader *loader, const LkSymbol *name)
{
    VmObject *object = vm_deref(loader->object);

    /* A reflection accessor must not appear to load classes: its parent does so in its name. */
    if (vm_class_of(object) == vm_known[VM_DELEGATING_LOADER])
        return vm_try_load_class(thread,
                                 vm_loader_of(vm_load_ref(object, vm_offsets.loader_parent)), name);
    if (vm_load_ref(object, vm_offsets.loader_lock_map))
        return call_load_class(thread, loader, name);
    /* A loader that is not parallel capable relies on its monitor being held. */
    vm_lock(thread, object, NULL);
    VmClass *cls = vm_find_loaded_class(loader, name);
    cls = cls ? cls : call_load_class(thread, loader, name);
    return vm_unlock(thread, vm_deref(loader->object)) ? cls : NULL;
}

/* The name inside the descriptor of a class or array. */
static CfText name_in(CfText descriptor)
{
    return descriptor.bytes[0] == '[' ? descriptor
                                      : (CfText){descriptor.bytes + 1, descriptor.length - 2};
}

static VmClass *load_array(VmThread *thread, VmLoader *loader, const LkSymbol *name)
{
    CfText element = {name->text + 1, name->length - 1};
    VmClass *component = cf_type_is_reference(element.bytes[0])
                             ? vm_try_load_named(thread, loader, name_in(element))
                             : vm_primitive_class(element.bytes[0]);

    return component ? vm_array_class(thread, component) : NULL;
}

VmClass *vm_try_load_class(VmThread *thread, VmLoader *loader, const LkSymbol *name)
{
    VmClass *cls = vm_find_loaded_class(loader, name);

    if (cls)
        return cls;
    if (name->length > UINT16_MAX || !cf_is_class_name(lk_text(name)))
        return NULL;
    if (name->text[0] == '[')
        return load_array(thread, loader, name);
    if (vm_refuse_if_quiet(thread))
        return NULL;
    if (!loader->object)
        return vm_load_boot_class(thread, name);
    cls = answer_for_built_in(thread, loader, name);
    return cls || vm_failed(thread) ? cls : ask_loader(thread, loader, name);
}

VmClass *vm_try_load_named(VmThread *thread, VmLoader *loader, CfText name)
{
    VM_LEASE(lease);

    return vm_try_load_class(thread, loader, lk_intern(lease, name));
}

VmClass *vm_load_class(VmThread *thread, VmLoader *loader, const LkSymbol *name)
{
    VmClass *cls = vm_try_load_class(thread, loader, name);

    if (cls || (vm_failed(thread) && !vm_pending_is(thread, VM_CLASS_NOT_FOUND_EXCEPTION)))
        return cls;
    VM_SCOPE(thread);
    VmHandle cause = vm_root(thread, vm_catch(thread));
    VmClass *error = vm_known_class(thread, VM_NO_CLASS_DEF_FOUND_ERROR);
    if (error)
        vm_throw_new(thread, error, name->text, cause);
    return NULL;
}

VmClass *vm_load_type(VmThread *thread, VmLoader *loader, CfText descriptor)
{
    if (!cf_type_is_reference(descriptor.bytes[0]))
        return vm_primitive_class(descriptor.bytes[0]);
    VM_LEASE(lease);
    return vm_load_class(thread, loader, lk_intern(lease, name_in(descriptor)));
}

VmClass *vm_find_loaded_type(const VmClass *from, CfText descriptor)
{
    if (descriptor.bytes[0] == '[') {
        const VmClass *component =
            vm_find_loaded_type(from, (CfText){descriptor.bytes + 1, descriptor.length - 1});
        return component ? component->array_class : NULL;
    }
    if (descriptor.bytes[0] != 'L')
        return vm_primitive_class(descriptor.bytes[0]);
    return vm_find_loaded_class(from->loader, lk_find_symbol(vm_symbols, name_in(descriptor)));
}
