/* The natives of java.lang.Module. */
#include "runtime/modules.h"
#include "jdk/objects.h"
#include "jni/env.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"

/* `role` names the argument in an exception. */
static VmModule *find_module(VmThread *thread, jobject object, const char *role)
{
    if (!object) {
        vm_throw(thread, VM_NULL_POINTER_EXCEPTION, "%s is null", role);
        return NULL;
    }
    VmModule *module = vm_module_of(vm_unwrap(object));
    if (!module)
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "%s cannot be found", role);
    return module;
}

static bool check_package(VmThread *thread, const VmLoader *loader, const LkSymbol *package)
{
    if (!package) {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "Bad package name");
        return false;
    }
    bool is_reserved =
        g_str_equal(package->text, "java") || g_str_has_prefix(package->text, "java/");
    if (!is_reserved || vm_loader_is_privileged(loader))
        return true;
    g_autofree char *loader_name = vm_loader_name(loader);
    g_autofree char *name = g_strdelimit(g_strdup(package->text), "/", '.');
    vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION,
             "Class loader (instance of): %s tried to define prohibited package name: %s",
             loader_name, name);
    return false;
}

static bool check_definition(VmThread *thread, const VmModuleDefinition *definition)
{
    if (!definition->name) {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "Module name cannot be null");
        return false;
    }
    if (definition->name == vm_java_base()->name && definition->loader != vm_boot_loader) {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION,
                 "Class loader must be the boot class loader");
        return false;
    }
    for (guint i = 0; i < definition->packages->len; i++)
        if (!check_package(thread, definition->loader, definition->packages->pdata[i]))
            return false;
    return true;
}

VM_EXPORT(void, JVM_DefineModule, JNIEnv *env, jobject module, jboolean is_open, jstring version,
          jstring location, jobjectArray package_names)
{
    VM_ENTER(thread, env);
    g_autoptr(GPtrArray) packages = g_ptr_array_new();
    const VmObject *names = vm_unwrap(package_names);

    for (int32_t i = 0; names && i < vm_array_length(names); i++)
        g_ptr_array_add(packages, (void *)vm_internal_name(vm_array_load(names, (size_t)i)));
    const VmModuleDefinition definition = {
        .loader = vm_loader_of(vm_load_ref(vm_unwrap(module), vm_offsets.module_loader)),
        .name =
            vm_string_symbol(vm_symbols, vm_load_ref(vm_unwrap(module), vm_offsets.module_name)),
        .version = vm_string_symbol(vm_symbols, vm_unwrap(version)),
        .location = vm_string_symbol(vm_symbols, vm_unwrap(location)),
        .is_open = is_open,
        .packages = packages,
    };
    if (!check_definition(thread, &definition))
        return;
    g_autofree char *conflict = vm_define_module(&definition, vm_unwrap(module));
    if (conflict)
        vm_throw(thread, VM_ILLEGAL_STATE_EXCEPTION, "%s", conflict);
}

VM_EXPORT(void, JVM_SetBootLoaderUnnamedModule, JNIEnv *env, jobject module)
{
    VM_ENTER(thread, env);
    vm_set_boot_unnamed_module(vm_unwrap(module));
}

/* A null `to_module` stands for all unnamed modules. */
VM_EXPORT(void, JVM_AddReadsModule, JNIEnv *env, jobject from_module, jobject to_module)
{
    VM_ENTER(thread, env);
    VmModule *from = find_module(thread, from_module, "from_module");

    if (!from || !from->name)
        return;
    if (!to_module) {
        from->reads.has_all_unnamed = true;
        return;
    }
    const VmModule *to = find_module(thread, to_module, "to_module");
    if (to)
        vm_module_set_add(&from->reads, from, to);
}

/* NULL with nothing pending when the module is open, and so exports everything already. */
static VmPackage *package_to_export(VmThread *thread, jobject from_module, jstring package_name)
{
    if (!package_name) {
        vm_throw(thread, VM_NULL_POINTER_EXCEPTION, "package is null");
        return NULL;
    }
    const VmModule *from = find_module(thread, from_module, "from_module");
    if (!from || from->is_open)
        return NULL;
    const LkSymbol *name = vm_internal_name(vm_unwrap(package_name));
    VmPackage *package = vm_named_package(from->loader, name);
    if (package && package->module == from)
        return package;
    if (package)
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION,
                 "Package: %s found in module %s, not in from_module: %s", name->text,
                 package->module->name->text, from->name->text);
    else
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "Package %s not found in from_module %s",
                 name->text, from->name->text);
    return NULL;
}

VM_EXPORT(void, JVM_AddModuleExports, JNIEnv *env, jobject from_module, jstring package_name,
          jobject to_module)
{
    VM_ENTER(thread, env);
    const VmModule *to = find_module(thread, to_module, "to_module");
    VmPackage *package = to ? package_to_export(thread, from_module, package_name) : NULL;

    if (package)
        vm_module_set_add(&package->targets, package->module, to);
}

VM_EXPORT(void, JVM_AddModuleExportsToAll, JNIEnv *env, jobject from_module, jstring package_name)
{
    VM_ENTER(thread, env);
    VmPackage *package = package_to_export(thread, from_module, package_name);

    if (package)
        package->is_exported_to_all = true;
}

VM_EXPORT(void, JVM_AddModuleExportsToAllUnnamed, JNIEnv *env, jobject from_module,
          jstring package_name)
{
    VM_ENTER(thread, env);
    VmPackage *package = package_to_export(thread, from_module, package_name);

    if (package)
        package->targets.has_all_unnamed = true;
}
