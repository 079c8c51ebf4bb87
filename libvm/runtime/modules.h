/* Modules, as far as the VM enforces them (JVMS 5.3.6). Nothing here collects. */
#pragma once
#include <jvmkit/class.h>

/* Threads may read a set while another adds to it. */
typedef struct VmModuleLink VmModuleLink;
typedef struct {
    VmModuleLink *_Atomic first;
    _Atomic bool has_all_unnamed;
} VmModuleSet;

/* Modules and packages live in their loader's metaspace. */
struct VmModule {
    VmLoader *loader;
    const LkSymbol *name;               /* NULL for an unnamed module */
    const LkSymbol *version, *location; /* each may be NULL */
    _Atomic VmHandle object;
    bool is_open;
    VmModuleSet reads;
    VmModule *next; /* a loader's named modules are chained from its unnamed one */
};

/* A package of a named module. */
typedef struct {
    const LkSymbol *name;
    VmModule *module;
    _Atomic VmHandle domain; /* of its classes, once the library has defined one from the image */
    _Atomic bool is_exported_to_all;
    VmModuleSet targets; /* of qualified exports */
} VmPackage;

/* The module of `package` in `loader`: a named one that was defined with it, or else the loader's
 * unnamed module. */
VmModule *vm_module_of_package(VmLoader *loader, const LkSymbol *package);

/* It exists from the start, and holds every class that is loaded before it is defined. */
VmModule *vm_java_base(void);

/* NULL for an unnamed module. */
const char *vm_module_name(const VmModule *module);

/* Its java.lang.Module. NULL for java.base until that is defined, which then sets Class.module in
 * every mirror. */
VmObject *vm_module_object(const VmModule *module);

/* LkHost.module_allows. */
bool vm_module_allows(const VmClass *from, const VmClass *to, GError **error);

/* "a.A and b.B are in module m of loader 'app'", as ClassCastException explains itself. The caller
 * frees it. */
char *vm_describe_modules(const VmClass *a, const VmClass *b);

/* "a.A is in module m of loader 'app'", and with `names_parent` ", parent loader 'platform'" if the
 * loader is the program's own. The caller frees it. */
char *vm_describe_module(const VmClass *cls, bool names_parent);

/* Changing the module graph. */

VmModule *vm_unnamed_module(VmLoader *loader);

/* NULL unless a named module of `loader` has that package. */
VmPackage *vm_named_package(const VmLoader *loader, const LkSymbol *name);

typedef struct {
    VmLoader *loader;
    const LkSymbol *name, *version, *location;
    bool is_open;
    const GPtrArray *packages; /* of LkSymbol */
} VmModuleDefinition;

/* Makes the record behind the java.lang.Module `object`. When the loader already has the name or
 * one of the packages, it defines nothing and returns a message for the caller to free. */
char *vm_define_module(const VmModuleDefinition *definition, VmObject *object);

/* The boot loader has no ClassLoader to hold its unnamed module. */
void vm_set_boot_unnamed_module(const VmObject *object);

/* The record behind a java.lang.Module; NULL for a named one that has not been defined. */
VmModule *vm_module_of(const VmObject *object);

/* `set` belongs to `owner` or to one of its packages. */
void vm_module_set_add(VmModuleSet *set, const VmModule *owner, const VmModule *module);
bool vm_module_set_has(const VmModuleSet *set, const VmModule *module);

/* Drops the edges from the loader's modules to those that are being unloaded. */
void vm_purge_modules(VmLoader *loader);
