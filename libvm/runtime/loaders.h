/* Class loaders, and the loading, defining and linking of classes (JVMS 5.3, 5.4). */
#pragma once
#include "runtime/table.h"
#include <jvmkit/object.h>

/* The VM's record of a class loader. It lives in its own arena. */
struct VmLoader {
    VmHandle object; /* its ClassLoader; NULL for the boot loader */
    VmArena *arena;
    GMutex lock;              /* for adding to the tables; never held across a safepoint */
    VmTable dictionary;       /* name to each class that it initiated */
    VmTable packages;         /* name to each package of its named modules; see modules.h */
    VmModule *unnamed_module; /* see modules.h */
};

extern VmLoader *vm_boot_loader;
extern LkSymbols *vm_symbols;

/* Nothing in this group collects or fails. */

/* Only a running thread may look symbols up, as a pause sweeps their table.
 * This one lasts for good. Names that a program can make up without end need a shorter life. */
const LkSymbol *vm_symbol(CfText text);
#define vm_symbol_of(string) vm_symbol(cf_text(string))
/* The symbols that last as long as the class, and one of them. */
LkSymbols *vm_class_symbols(const VmClass *cls);
const LkSymbol *vm_class_symbol(const VmClass *cls, CfText text);
/* Declares a lease of symbols until the end of the block. */
#define VM_LEASE(name) g_autoptr(LkSymbols) name = lk_symbols_lease(vm_symbols)

/* The record of a ClassLoader object, or of the boot loader for NULL. */
VmLoader *vm_loader_of(VmObject *loader);
/* Zeroed, 8-aligned metadata that lasts as long as the loader. */
void *vm_loader_alloc(VmLoader *loader, size_t size);
/* A root that lasts as long as the loader. It lies in metaspace. */
VmHandle vm_loader_keep(VmLoader *loader, const VmObject *object);
/* Keeps `used` loaded for as long as the arena lasts, since metadata there points to it. */
void vm_depend_on(VmArena *arena, const VmClass *used);
/* Whether it is the boot or the platform loader. */
bool vm_loader_is_privileged(const VmLoader *loader);
/* 'app', 'bootstrap' or com.example.Loader @1b6d3586, for messages. The caller frees it. */
char *vm_loader_name(const VmLoader *loader);
/* The class of that name which `loader` has initiated, or NULL; so too for a NULL name. */
VmClass *vm_find_loaded_class(VmLoader *loader, const LkSymbol *name);
/* Shows every class, arrays and primitives included. `callback` must not collect. The list is
 * weak: only a mirror read with vm_load_weak keeps its class beyond the next safepoint. */
void vm_each_class(void (*callback)(VmClass *cls, void *context), void *context);
/* Classes defined so far, arrays aside. */
uint64_t vm_loaded_class_count(void);
uint64_t vm_unloaded_class_count(void);

typedef struct {
    size_t used, committed, limit;
} VmMetaspaceUsage;

VmMetaspaceUsage vm_metaspace_usage(void);

/* What Class.getName gives. The caller frees it. */
char *vm_class_name(const VmClass *cls);
/* void a.B.run(int). The caller frees it. */
char *vm_method_name(const VmMethod *method);

/* Loading. `name` is in internal form, or the descriptor of an array. */

/* Lets the loader's exception through, and gives NULL with nothing pending when the boot loader
 * has no such class or the name is not valid. */
VmClass *vm_try_load_class(VmThread *thread, VmLoader *loader, const LkSymbol *name);
/* The same for a name that need not stay a symbol. */
VmClass *vm_try_load_named(VmThread *thread, VmLoader *loader, CfText name);
/* A missing class is a NoClassDefFoundError. */
VmClass *vm_load_class(VmThread *thread, VmLoader *loader, const LkSymbol *name);
/* The class for a field descriptor, or V. */
VmClass *vm_load_type(VmThread *thread, VmLoader *loader, CfText descriptor);

/* Where the boot loader found the classes of `package`: jrt:/MODULE or a path. NULL if it has
 * loaded none. */
const char *vm_boot_package_source(const LkSymbol *package);
/* The symbols of all such packages. The caller frees the array. */
GPtrArray *vm_boot_packages(void);

typedef struct {
    VmLoader *loader;
    const char *name; /* the name expected, in internal form; NULL accepts any */
    const uint8_t *bytes;
    size_t size;
    bool is_trusted;    /* they are the JDK's own */
    bool may_race;      /* if another thread defines the name first, its class is the result */
    const char *source; /* for the log; may be NULL */
    VmHandle protection_domain;
    VmClass *prebuilt;   /* from the boot image, for these very bytes; may be NULL */
    bool is_hidden;      /* `name` then replaces the file's, and gets a suffix: a/B+0x1234 */
    bool is_weak;        /* a hidden class that may be unloaded before its loader */
    VmClass *nest_host;  /* of a hidden nestmate */
    VmHandle class_data; /* of a hidden class */
} VmDefinition;

/* Agents may change the bytes first. The result has a handle in the caller's scope, which keeps it
 * loaded. */
VmClass *vm_define_class(VmThread *thread, const VmDefinition *given);

/* JVMS 5.4. */
bool vm_link_class(VmThread *thread, VmClass *cls);

/* JVMS 5.4.4. A class whose claim fails is its own host; only a VirtualMachineError gives NULL. */
VmClass *vm_nest_host(VmThread *thread, VmClass *cls);

/* Resolution of references that come from no pool: access checks and loader constraints as
 * for an instruction, failing with the same errors. */

bool vm_check_class_access(VmThread *thread, VmClass *from, VmClass *to);
bool vm_has_security_manager(void);
/* A security manager may close `to`, which `loader` found, to the protection domain of `from`. */
bool vm_check_package_access(VmThread *thread, const VmLoader *loader, const VmClass *from,
                             const VmClass *to);
VmField *vm_link_field(VmThread *thread, const LkReference *reference);
/* A signature-polymorphic reference gives the declared method. */
VmMethod *vm_link_method(VmThread *thread, const LkReference *reference);
/* The symbolic reference in pool entry `index` of `from`, with its class resolved. */
bool vm_pool_reference(VmThread *thread, VmClass *from, uint16_t index, CfRefKind kind,
                       LkReference *reference);
/* The class in pool entry `index` if it has been resolved, else NULL. Never collects. */
VmClass *vm_resolved_class(const VmClass *from, uint16_t index);

/* A made-up native method of MethodHandle: invokeBasic or a linkTo method, with any descriptor.
 * NULL when `name` is none of those. Never collects. */
VmMethod *vm_linker_method(const LkSymbol *name, const LkSymbol *descriptor);
