/* Access between modules (JVMS 5.4.4), and how messages speak of modules. */
#include "jdk/known.h"
#include "runtime/loaders.h"
#include "runtime/modules.h"

static bool reads(const VmModule *from, const VmModule *to)
{
    return !from->name || to == vm_java_base() || vm_module_set_has(&from->reads, to);
}

static bool is_exported(const VmClass *cls, const VmModule *to)
{
    if (cls->module->is_open)
        return true;
    const VmPackage *package = vm_named_package(cls->loader, cls->lk.package);
    /* Primitives and their arrays are in no package. */
    return !package || package->is_exported_to_all || vm_module_set_has(&package->targets, to);
}

static char *module_title(const VmModule *module)
{
    if (module->name)
        return g_strdup_printf("module %s", module->name->text);
    return g_strdup_printf("unnamed module @0x%x", vm_identity_hash(vm_module_object(module)));
}

static void refuse(const VmClass *from, const VmClass *to, GError **error)
{
    g_autofree char *from_name = vm_class_name(from), *to_name = vm_class_name(to);
    g_autofree char *from_module = module_title(from->module);
    g_autofree char *to_module = module_title(to->module);
    g_autofree char *package = g_strdelimit(g_strdup(to->lk.package->text), "/", '.');
    g_autofree char *reason =
        reads(from->module, to->module)
            ? g_strdup_printf("%s does not export %s to %s", to_module, package, from_module)
            : g_strdup_printf("%s does not read %s", from_module, to_module);

    g_set_error(error, LK_ERROR, LK_ERROR_ILLEGAL_ACCESS,
                "class %s (in %s) cannot access class %s (in %s) because %s", from_name,
                from_module, to_name, to_module, reason);
}

bool vm_module_allows(const VmClass *from, const VmClass *to, GError **error)
{
    if (from->module == to->module ||
        (reads(from->module, to->module) && is_exported(to, from->module)))
        return true;
    if (error)
        refuse(from, to, error);
    return false;
}

/* The versions of the JDK's own modules would only be noise. */
static bool shows_version(const VmModule *module)
{
    const char *location = module->location ? module->location->text : "";

    return module->version && !g_str_has_prefix(location, "jrt:/java.") &&
           !g_str_has_prefix(location, "jrt:/jdk.");
}

static char *describe_place(const VmModule *module)
{
    g_autofree char *loader = vm_loader_name(module->loader);

    if (!module->name)
        return g_strdup_printf("unnamed module of loader %s", loader);
    if (shows_version(module))
        return g_strdup_printf("module %s@%s of loader %s", module->name->text,
                               module->version->text, loader);
    return g_strdup_printf("module %s of loader %s", module->name->text, loader);
}

char *vm_describe_modules(const VmClass *a, const VmClass *b)
{
    g_autofree char *a_name = vm_class_name(a), *b_name = vm_class_name(b);
    g_autofree char *a_place = describe_place(a->module), *b_place = describe_place(b->module);

    if (a->module == b->module)
        return g_strdup_printf("%s and %s are in %s", a_name, b_name, a_place);
    return g_strdup_printf("%s is in %s; %s is in %s", a_name, a_place, b_name, b_place);
}

char *vm_describe_module(const VmClass *cls, bool names_parent)
{
    g_autofree char *name = vm_class_name(cls), *place = describe_place(cls->module);
    const VmObject *loader = vm_deref(cls->loader->object);

    if (!names_parent || vm_loader_is_privileged(cls->loader) ||
        vm_class_of(loader) == vm_known[VM_APP_LOADER])
        return g_strdup_printf("%s is in %s", name, place);
    g_autofree char *parent =
        vm_loader_name(vm_loader_of(vm_load_ref(loader, vm_offsets.loader_parent)));
    return g_strdup_printf("%s is in %s, parent loader %s", name, place, parent);
}
