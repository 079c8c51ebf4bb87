/* What the parts of class loading share among themselves. */
#pragma once
#include "jdk/known.h"
#include "runtime/loaders.h"

/* loaders.c */
void vm_loaders_init(void);
void vm_loader_add_class(VmClass *cls);

/* boot_path.c */
bool vm_boot_path_init(GError **error);
/* NULL with nothing pending when there is no such class. */
VmClass *vm_load_boot_class(VmThread *thread, const LkSymbol *name);

/* definition.c */
/* The package of a class name in internal form. */
const LkSymbol *vm_package_of(CfText name);
void vm_describe_method(VmMethod *method);

/* verification.c */
bool vm_needs_verifying(const VmClass *cls);
/* Does nothing for a class that needs none. A failure is not remembered: the next attempt may
 * find a class that this one could not. */
bool vm_verify(VmThread *thread, VmClass *cls);

/* mirrors.c */
/* Does nothing before java.lang.Class is laid out; vm_mirrors_init makes up for that. */
bool vm_create_mirror(VmThread *thread, VmClass *cls);
void vm_mirrors_init(VmThread *thread);

/* arrays.c */
void vm_primitives_init(VmThread *thread);

/* constraints.c: JVMS 5.3.4 */
/* Enters `cls` in the loader's dictionary, and returns the class that then has its name there. */
VmClass *vm_record_class(VmThread *thread, VmLoader *loader, VmClass *cls);
/* Makes both classes' loaders agree on each class in the descriptor. `action` is for the message.
 */
bool vm_constrain(VmThread *thread, const LkSymbol *descriptor, const VmClass *a, const VmClass *b,
                  const char *action);

/* Drops the loaders and classes that are being unloaded. */
void vm_purge_constraints(void);

/* host.c */
typedef struct {
    LkHost lk;
    VmThread *thread;
} VmHost;

VmHost vm_host(VmThread *thread);
