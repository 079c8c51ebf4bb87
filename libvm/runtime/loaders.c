/* The records of class loaders. */
#include "image/image.h"
#include "runtime/arenas.h"
#include "runtime/classes.h"
#include "runtime/options.h"
#include "runtime/text.h"

VmLoader *vm_boot_loader;
LkSymbols *vm_symbols;

static GMutex creation_lock;
static _Atomic uint64_t class_count;

const LkSymbol *vm_symbol(CfText text)
{
    return lk_intern(vm_symbols, text);
}

LkSymbols *vm_class_symbols(const VmClass *cls)
{
    return cls->is_mortal ? cls->arena->symbols : vm_symbols;
}

const LkSymbol *vm_class_symbol(const VmClass *cls, CfText text)
{
    return lk_intern(vm_class_symbols(cls), text);
}

void *vm_loader_alloc(VmLoader *loader, size_t size)
{
    return vm_arena_alloc(loader->arena, size);
}

void *vm_class_alloc(const VmClass *cls, size_t size)
{
    return vm_arena_alloc(cls->arena, size);
}

VmHandle vm_loader_keep(VmLoader *loader, const VmObject *object)
{
    return vm_arena_keep(loader->arena, object);
}

VmHandle vm_class_keep(const VmClass *cls, const VmObject *object)
{
    return vm_arena_keep(cls->arena, object);
}

void vm_depend_on(VmArena *arena, const VmClass *used)
{
    if (used->is_mortal && used->arena != arena)
        vm_arena_keep(arena, vm_mirror(used));
}

/* The JDK's own loaders are held by its static fields for good. */
static bool is_built_in(const VmObject *object)
{
    return !object || vm_class_of(object) == vm_known[VM_PLATFORM_LOADER] ||
           vm_class_of(object) == vm_known[VM_APP_LOADER];
}

static VmLoader *new_loader(const VmObject *object)
{
    VmArena *arena = vm_arena_new(!is_built_in(object));
    VmLoader *loader = vm_arena_alloc(arena, sizeof *loader);

    loader->arena = arena;
    loader->object = object ? vm_loader_keep(loader, object) : NULL;
    arena->loader = loader;
    return loader;
}

VmLoader *vm_loader_of(VmObject *loader)
{
    if (!loader)
        return vm_boot_loader;
    _Atomic uint32_t *record = &VM_FIELD(_Atomic uint32_t, loader, vm_offsets.loader_vm_loader);
    if (!*record) {
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&creation_lock);
        if (!*record)
            *record = vm_narrow(new_loader(loader));
    }
    return vm_widen(*record);
}

void vm_loaders_init(void)
{
    vm_boot_loader = new_loader(NULL);
    vm_symbols = vm_options.boot_image_output ? vm_image_begin()
                                              : vm_image_open(vm_arena_view(vm_boot_loader->arena));
}

bool vm_loader_is_privileged(const VmLoader *loader)
{
    return !loader->object || vm_class_of(vm_deref(loader->object)) == vm_known[VM_PLATFORM_LOADER];
}

char *vm_loader_name(const VmLoader *loader)
{
    const VmObject *object = vm_deref(loader->object);

    if (!object)
        return g_strdup("'bootstrap'");
    const VmObject *name = vm_load_ref(object, vm_offsets.loader_name_and_id);
    return name ? vm_string_to_mutf8(name) : vm_class_name(vm_class_of(object));
}

VmClass *vm_find_loaded_class(VmLoader *loader, const LkSymbol *name)
{
    return name ? vm_table_get(&loader->dictionary, name) : NULL;
}

void vm_loader_add_class(VmClass *cls)
{
    cls->next_in_arena = cls->arena->classes;
    while (!atomic_compare_exchange_weak(&cls->arena->classes, &cls->next_in_arena, cls))
        continue;
    class_count += cls->type == 'L';
}

void vm_each_class(void (*callback)(VmClass *cls, void *context), void *context)
{
    for (const VmArena *arena = vm_arenas; arena; arena = arena->next)
        for (VmClass *cls = arena->classes; cls; cls = cls->next_in_arena)
            callback(cls, context);
}

uint64_t vm_loaded_class_count(void)
{
    return class_count;
}

char *vm_class_name(const VmClass *cls)
{
    return lk_class_name(&cls->lk);
}

char *vm_method_name(const VmMethod *method)
{
    return lk_method_name(method->lk.owner, method->lk.name, method->lk.descriptor);
}
