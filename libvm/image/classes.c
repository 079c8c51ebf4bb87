/* Taking classes from the image. */
#include "runtime/classes.h"
#include "image/format.h"
#include "runtime/arenas.h"
#include "runtime/modules.h"

int vm_image_compare_classes(const void *a, const void *b)
{
    /* A leased symbol lies outside the metaspace, so its address does not fit 32 bits. */
    uintptr_t first = (uintptr_t)((const VmImageClass *)a)->name;
    uintptr_t second = (uintptr_t)((const VmImageClass *)b)->name;

    return (first > second) - (first < second);
}

VmClass *vm_image_class(const LkSymbol *name, const char *source)
{
    const VmImageClass wanted = {.name = name};

    if (!vm_image.classes || !source)
        return NULL;
    const VmImageClass *found = bsearch(&wanted, vm_image.classes, vm_image.class_count,
                                        sizeof wanted, vm_image_compare_classes);
    return found && g_str_equal(found->source->text, source) ? found->cls : NULL;
}

void vm_image_complete(VmDefinition *definition)
{
    VmLoader *loader = definition->loader;

    if (loader->arena->is_mortal || !definition->name)
        return;
    VmClass *cls = vm_image_class(vm_symbol_of(definition->name), definition->source);
    if (!cls || cls->lk.file->size != definition->size ||
        memcmp(cls->lk.file->bytes, definition->bytes, definition->size) != 0)
        return;
    VmPackage *package = vm_named_package(loader, cls->lk.package);
    if (!package)
        return;
    definition->prebuilt = cls;
    definition->may_race = true; /* vm_image_load_class takes none of the loader's locks */
    if (!package->domain)
        package->domain = vm_loader_keep(loader, vm_deref(definition->protection_domain));
}

/* With the first class of a package, the loader has done all that it does beside defining. */
VmClass *vm_image_load_class(VmThread *thread, VmLoader *loader, const LkSymbol *name)
{
    const VmPackage *package = vm_named_package(loader, lk_package_of(vm_symbols, lk_text(name)));

    if (!package || !package->domain || !package->module->location)
        return NULL;
    VmClass *cls = vm_image_class(name, package->module->location->text);
    if (!cls)
        return NULL;
    const VmDefinition definition = {
        .loader = loader,
        .name = name->text,
        .bytes = cls->lk.file->bytes,
        .size = cls->lk.file->size,
        .may_race = true,
        .source = package->module->location->text,
        .protection_domain = package->domain,
        .prebuilt = cls,
    };
    return vm_define_class(thread, &definition);
}
