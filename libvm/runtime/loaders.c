/* The records of class loaders, and the roots that they own. */
#include "runtime/classes.h"
#include "runtime/metaspace.h"
#include "runtime/text.h"

enum { SMALLEST_ROOT_CHUNK = 8, LARGEST_ROOT_CHUNK = 1024 };

struct VmRootChunk {
    VmRootChunk *next;
    uint32_t count, capacity;
    VmRef slots[];
};

VmLoader *vm_boot_loader;
LkSymbols *vm_symbols;

static VmLoader *_Atomic all_loaders;
static GMutex creation_lock;
static _Atomic uint64_t class_count;

const LkSymbol *vm_symbol(CfText text)
{
    return lk_intern(vm_symbols, text);
}

VmHandle vm_loader_keep(VmLoader *loader, const VmObject *object)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&loader->lock);
    VmRootChunk *chunk = loader->roots;

    if (!chunk || chunk->count == chunk->capacity) {
        uint32_t capacity =
            chunk ? MIN(chunk->capacity * 2, LARGEST_ROOT_CHUNK) : SMALLEST_ROOT_CHUNK;
        chunk = vm_loader_alloc(loader, sizeof(VmRootChunk) + capacity * sizeof(VmRef));
        chunk->next = loader->roots;
        chunk->capacity = capacity;
        loader->roots = chunk;
    }
    chunk->slots[chunk->count] = vm_encode(object);
    return &chunk->slots[chunk->count++];
}

void vm_visit_loader_roots(VmVisitor *visitor)
{
    for (const VmLoader *loader = all_loaders; loader; loader = loader->next)
        for (VmRootChunk *chunk = loader->roots; chunk; chunk = chunk->next)
            for (uint32_t i = 0; i < chunk->count; i++)
                visitor->visit(visitor, &chunk->slots[i]);
}

static VmLoader *new_loader(const VmObject *object)
{
    VmLoader *loader = vm_metaspace_new_loader();

    loader->object = object ? vm_loader_keep(loader, object) : NULL;
    loader->next = all_loaders;
    all_loaders = loader;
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
    vm_symbols = lk_symbols_new(vm_loader_arena(vm_boot_loader));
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
    return vm_table_get(&loader->dictionary, name);
}

void vm_loader_add_class(VmClass *cls)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cls->loader->lock);

    cls->next_in_loader = cls->loader->classes;
    __atomic_store_n(&cls->loader->classes, cls, __ATOMIC_RELEASE);
    class_count += cls->type == 'L';
}

void vm_each_class(void (*callback)(VmClass *cls, void *context), void *context)
{
    for (const VmLoader *loader = all_loaders; loader; loader = loader->next)
        for (VmClass *cls = __atomic_load_n(&loader->classes, __ATOMIC_ACQUIRE); cls;
             cls = cls->next_in_loader)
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
