/* The module graph. */
#include "runtime/modules.h"
#include "jdk/known.h"
#include "runtime/arenas.h"

struct VmModuleLink {
    const VmModule *module;
    VmModuleLink *next;
};

static VmModule *java_base;

/* Makes each definition one step. It is never held across a safepoint. */
static GMutex definition_lock;

static VmModule *new_module(VmLoader *loader, const LkSymbol *name)
{
    VmModule *module = vm_loader_alloc(loader, sizeof *module);

    module->loader = loader;
    module->name = name;
    return module;
}

VmModule *vm_java_base(void)
{
    /* The first class that is loaded asks for it, before any other thread exists. */
    if (VM_UNLIKELY(!java_base))
        java_base = new_module(vm_boot_loader, vm_symbol_of("java.base"));
    return java_base;
}

static bool java_base_is_defined(void)
{
    return vm_java_base()->object != NULL;
}

VmModule *vm_unnamed_module(VmLoader *loader)
{
    VmModule *module = g_atomic_pointer_get(&loader->unnamed_module);

    if (module)
        return module;
    module = new_module(loader, NULL);
    module->is_open = true;
    g_atomic_pointer_compare_and_exchange(&loader->unnamed_module, NULL, module);
    return g_atomic_pointer_get(&loader->unnamed_module);
}

VmPackage *vm_named_package(const VmLoader *loader, const LkSymbol *name)
{
    return name ? vm_table_get(&loader->packages, name) : NULL;
}

VmModule *vm_module_of_package(VmLoader *loader, const LkSymbol *package)
{
    if (loader == vm_boot_loader && !java_base_is_defined())
        return java_base;
    const VmPackage *named = vm_named_package(loader, package);
    return named ? named->module : vm_unnamed_module(loader);
}

const char *vm_module_name(const VmModule *module)
{
    return module->name ? module->name->text : NULL;
}

VmObject *vm_module_object(const VmModule *module)
{
    if (module->name || module->loader == vm_boot_loader)
        return vm_deref(module->object);
    return vm_load_ref(vm_deref(module->loader->object), vm_offsets.loader_unnamed);
}

VmModule *vm_module_of(const VmObject *object)
{
    if (vm_load_ref(object, vm_offsets.module_name))
        return vm_widen(VM_FIELD(uint32_t, object, vm_offsets.module_vm_module));
    return vm_unnamed_module(vm_loader_of(vm_load_ref(object, vm_offsets.module_loader)));
}

void vm_set_boot_unnamed_module(const VmObject *object)
{
    vm_unnamed_module(vm_boot_loader)->object = vm_loader_keep(vm_boot_loader, object);
}

static bool has_module(VmLoader *loader, const LkSymbol *name)
{
    for (const VmModule *module = vm_unnamed_module(loader); module; module = module->next)
        if (module->name == name)
            return true;
    return false;
}

/* One of `packages` in which the loader has already defined a class of its unnamed module. */
static const LkSymbol *find_unnamed_package(VmLoader *loader, const GPtrArray *packages)
{
    for (const VmClass *cls = loader->arena->classes; cls; cls = cls->next_in_arena)
        if (cls->module && !cls->module->name &&
            g_ptr_array_find((GPtrArray *)packages, cls->lk.package, NULL))
            return cls->lk.package;
    return NULL;
}

static char *find_conflict(const VmModuleDefinition *definition)
{
    const char *name = definition->name->text;

    if (has_module(definition->loader, definition->name))
        return g_strdup_printf("Module %s is already defined", name);
    for (guint i = 0; i < definition->packages->len; i++) {
        const LkSymbol *package = definition->packages->pdata[i];
        const VmPackage *taken = vm_named_package(definition->loader, package);
        if (taken)
            return g_strdup_printf("Package %s for module %s is already in another module, %s, "
                                   "defined to the class loader",
                                   package->text, name, taken->module->name->text);
    }
    const LkSymbol *used = find_unnamed_package(definition->loader, definition->packages);
    if (!used)
        return NULL;
    return g_strdup_printf(
        "Package %s for module %s is already in the unnamed module defined to the class loader",
        used->text, name);
}

static void add_packages(VmModule *module, const GPtrArray *names)
{
    VmLoader *loader = module->loader;
    VmPackage *packages = vm_loader_alloc(loader, names->len * sizeof *packages);

    for (guint i = 0; i < names->len; i++) {
        packages[i].name = names->pdata[i];
        packages[i].module = module;
        vm_table_add(&loader->packages, loader, names->pdata[i], &packages[i]);
    }
}

static void join_java_base(VmClass *cls, void *object)
{
    if (cls->module == java_base && cls->mirror)
        vm_store_ref(vm_mirror(cls), vm_offsets.class_module, object);
}

char *vm_define_module(const VmModuleDefinition *definition, VmObject *object)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&definition_lock);
    VmLoader *loader = definition->loader;
    char *conflict = find_conflict(definition);

    if (conflict)
        return conflict;
    bool is_java_base = loader == vm_boot_loader && definition->name == vm_java_base()->name;
    VmModule *module = is_java_base ? java_base : new_module(loader, definition->name);
    VmModule *unnamed = vm_unnamed_module(loader);

    module->version = definition->version;
    module->location = definition->location;
    module->is_open = definition->is_open;
    module->next = unnamed->next;
    unnamed->next = module;
    VM_FIELD(uint32_t, object, vm_offsets.module_vm_module) = vm_narrow(module);
    add_packages(module, definition->packages);
    module->object = vm_loader_keep(loader, object);
    if (is_java_base)
        vm_each_class(join_java_base, object);
    return NULL;
}

bool vm_module_set_has(const VmModuleSet *set, const VmModule *module)
{
    if (!module->name && set->has_all_unnamed)
        return true;
    for (const VmModuleLink *link = set->first; link; link = link->next)
        if (link->module == module)
            return true;
    return false;
}

void vm_module_set_add(VmModuleSet *set, const VmModule *owner, const VmModule *module)
{
    if (vm_module_set_has(set, module))
        return;
    VmModuleLink *link = vm_loader_alloc(owner->loader, sizeof *link);

    *link = (VmModuleLink){module, set->first};
    while (!atomic_compare_exchange_weak(&set->first, &link->next, link))
        continue;
}

static void purge_set(VmModuleSet *set)
{
    for (VmModuleLink **link = (VmModuleLink **)&set->first; *link;) {
        if ((*link)->module->loader->arena->is_dead)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
}

static void purge_package(void *package, void *context G_GNUC_UNUSED)
{
    purge_set(&((VmPackage *)package)->targets);
}

void vm_purge_modules(VmLoader *loader)
{
    for (VmModule *module = loader->unnamed_module; module; module = module->next)
        purge_set(&module->reads);
    vm_table_each(&loader->packages, purge_package, NULL);
}
