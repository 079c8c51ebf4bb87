/* Verification of a class as it is linked (JVMS 5.4.1). */
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/options.h"
#include <jvmkit/verify.h>

/* A VfClass is an LkClass. */
typedef struct {
    VfHost vf;
    VmClassFinder find;
    void *context;
} Host;

typedef struct {
    VmThread *thread;
    const VmClass *from;
} Search;

static const LkClass *as_lk(const VfClass *cls)
{
    return (const LkClass *)cls;
}

static const VfClass *load(const VfHost *vf, CfText name)
{
    const Host *host = (const Host *)vf;

    return (const VfClass *)host->find(host->context, name);
}

static const CfClass *file_of(const VfClass *cls)
{
    return as_lk(cls)->file;
}

static const VfClass *superclass_of(const VfClass *cls)
{
    return (const VfClass *)as_lk(cls)->super;
}

static const VfClass *interface_of(const VfClass *cls, uint32_t n)
{
    return (const VfClass *)as_lk(cls)->interfaces[n];
}

static bool same_loader(const VfClass *a, const VfClass *b)
{
    return as_lk(a)->loader == as_lk(b)->loader;
}

static GPtrArray *find_faults(const VmClass *cls, VmClassFinder find, void *context)
{
    const Host host = {{load, file_of, superclass_of, interface_of, same_loader}, find, context};
    const VfOptions options = {.is_hidden = cls->is_hidden};

    return vf_verify(&host.vf, (const VfClass *)&cls->lk, &options);
}

bool vm_passes_verifier(const VmClass *cls, VmClassFinder find, void *context)
{
    g_autoptr(GPtrArray) faults = find_faults(cls, find, context);

    return !faults;
}

static const LkClass *find_by_loading(void *context, CfText name)
{
    const Search *search = context;
    const VmClass *cls =
        vm_load_class(search->thread, search->from->loader, vm_class_symbol(search->from, name));

    return cls ? &cls->lk : NULL;
}

bool vm_needs_verifying(const VmClass *cls)
{
    return cls->lk.file && !cls->skips_checks &&
           (vm_options.verifies_local ||
            (vm_options.verifies_remote && cls->loader != vm_boot_loader));
}

bool vm_verify(VmThread *thread, VmClass *cls)
{
    if (!vm_needs_verifying(cls) || cls->is_preverified)
        return true;
    vm_log_verify(cls);
    g_autoptr(GPtrArray) faults = find_faults(cls, find_by_loading, &(Search){thread, cls});
    const VfFault *fault = faults ? faults->pdata[0] : NULL;

    /* A class that could not be loaded has left its own error pending. */
    if (fault && fault->verdict != VF_UNDECIDED) {
        g_autofree char *message = vf_fault_describe(cls->lk.file, fault);
        vm_throw(thread, fault->verdict == VF_MALFORMED ? VM_CLASS_FORMAT_ERROR : VM_VERIFY_ERROR,
                 "%s", message);
    }
    return !fault;
}
