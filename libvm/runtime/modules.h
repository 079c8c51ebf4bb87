/* Modules, as far as the VM enforces them (JVMS 5.3.6). Nothing here collects. */
#pragma once
#include <jvmkit/class.h>

/* The module of `package` in `loader`: a named one that was defined with it, or else the loader's
 * unnamed module. */
VmModule *vm_module_of_package(VmLoader *loader, const LkSymbol *package);

/* It exists from the start, and holds every class that is loaded before it is defined. */
VmModule *vm_java_base(void);
bool vm_java_base_is_defined(void);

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
