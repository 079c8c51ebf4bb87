/* What the parts of class loading share among themselves. */
#pragma once
#include "jdk/known.h"
#include "runtime/loaders.h"
#include <jvmkit/classpath.h>

/* loaders.c */
void vm_loaders_init(void);
void vm_loader_add_class(VmClass *cls);

/* boot_path.c */
extern CfImage *vm_jdk_classes;
bool vm_boot_path_init(GError **error);
/* NULL with nothing pending when there is no such class. */
VmClass *vm_load_boot_class(VmThread *thread, const LkSymbol *name);

/* definition.c */
enum { VM_NEWEST_CLASS_VERSION = 61 };
void vm_describe_method(VmMethod *method);
/* Gives a class that has its file and supertypes its members, tables and layout. What a run writes
 * to comes from `variables`. With `host` NULL the supertypes go unchecked. Never collects. */
bool vm_prepare_class(CfArena *constants, CfArena *variables, VmClass *cls, const LkHost *host,
                      GError **error);

/* verification.c */
bool vm_needs_verifying(const VmClass *cls);
/* Does nothing for a class that needs none. A failure is not remembered: the next attempt may
 * find a class that this one could not. */
bool vm_verify(VmThread *thread, VmClass *cls);
/* Gives NULL for a class that it cannot find. */
typedef const LkClass *(*VmClassFinder)(void *context, CfText name);
/* For a class that no loader has yet. */
bool vm_passes_verifier(const VmClass *cls, VmClassFinder find, void *context);

/* mirrors.c */
/* Does nothing before java.lang.Class is laid out; vm_mirrors_init makes up for that. */
bool vm_create_mirror(VmThread *thread, VmClass *cls);
void vm_mirrors_init(VmThread *thread);

/* arrays.c */
void vm_primitives_init(VmThread *thread);

/* supertypes.c */
/* Sets the superclass and the interfaces of a class that is being defined. */
bool vm_load_supertypes(VmThread *thread, CfArena *arena, VmClass *cls);
/* For work that recurses through supertypes: fails with StackOverflowError unless the stack has
 * `room` bytes left. */
bool vm_check_depth(VmThread *thread, size_t room);

/* constraints.c: JVMS 5.3.4 */
/* Enters `cls` in the loader's dictionary, and returns it. If another class has its name there, the
 * result is that one with `may_race`, and otherwise a LinkageError. */
VmClass *vm_record_class(VmThread *thread, VmLoader *loader, VmClass *cls, bool may_race);
/* These make the loaders on both sides agree on each class in a member's descriptor. */
bool vm_constrain_field(VmThread *thread, const LkReference *reference, const LkField *field);
bool vm_constrain_method(VmThread *thread, const LkReference *reference, const LkMethod *method);
bool vm_constrain_overrides(VmThread *thread, const LkClass *cls);

/* class_log.c: --log=class and -verbose:class. Each does nothing when they are off. */
void vm_log_load(const VmClass *cls, const char *source);
void vm_log_verify(const VmClass *cls);
/* It does not read the loader, which may be dead. */
void vm_log_unload(const VmClass *cls);
void vm_log_prepare(const VmClass *cls);
/* `index` is the pool entry of `from` that has just been resolved, or has failed to be. */
void vm_log_resolve(const VmThread *thread, const VmClass *from, uint16_t index,
                    const LkClass *holder);
/* `subtype` is the class that needs it, or NULL when the thread's present instruction does. */
void vm_log_initialize(const VmThread *thread, const VmClass *cls, const VmClass *subtype);
void vm_log_initialization_failure(const VmThread *thread, const VmClass *cls);

/* Drops the loaders and classes that are being unloaded. */
void vm_purge_constraints(void);

/* host.c */
typedef struct {
    LkHost lk;
    VmThread *thread;
} VmHost;

VmHost vm_host(VmThread *thread);
/* Its class and message, as Throwable.toString gives them. The caller frees it. */
char *vm_describe_throwable(const VmObject *throwable);
