#include "runtime/metaspace.h"
#include "runtime/log.h"
#include <errno.h>
#include <sys/mman.h>

enum {
    SPACE_START = 0x60000000,
    SPACE_SIZE = 0x1f000000,
    RUNNING_RESERVE = 32 << 20,
    SMALLEST_CHUNK = 2 << 10,
    LARGEST_CHUNK = 256 << 10,
    METADATA_PER_FILE_BYTE = 16, /* a generous bound */
};

static _Atomic size_t space_used;

bool vm_reserve(uintptr_t start, size_t size, const char *purpose, GError **error)
{
    if (mmap((void *)start, size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1,
             0) != MAP_FAILED)
        return true;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno),
                "cannot reserve %zu MiB for %s at %#zx: %s", size >> 20, purpose, start,
                g_strerror(errno));
    return false;
}

static char *take_chunk(size_t size)
{
    size_t offset = atomic_fetch_add(&space_used, size);

    if (offset + size > SPACE_SIZE)
        vm_fatal("the %d MiB of metaspace are used up", SPACE_SIZE >> 20);
    return (char *)(uintptr_t)SPACE_START + offset;
}

void *vm_loader_alloc(VmLoader *loader, size_t size)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&loader->allocation_lock);

    size = (size + 7) & ~(size_t)7;
    loader->allocated += size;
    if (size >= (size_t)(loader->limit - loader->cursor)) {
        /* Chunks grow with the loader, as most loaders hold one small class. */
        size_t chunk = CLAMP(loader->allocated & ~(size_t)7, SMALLEST_CHUNK, LARGEST_CHUNK);
        if (size > chunk / 2)
            return take_chunk(size);
        loader->cursor = take_chunk(chunk);
        loader->limit = loader->cursor + chunk;
    }
    loader->cursor += size;
    return loader->cursor - size;
}

void *vm_class_alloc(const VmClass *cls, size_t size)
{
    return vm_loader_alloc(cls->loader, size);
}

static void *arena_source(void *loader, size_t size)
{
    return vm_loader_alloc(loader, size);
}

CfArena *vm_loader_arena(VmLoader *loader)
{
    return cf_arena_new_from(arena_source, loader);
}

VmLoader *vm_metaspace_new_loader(void)
{
    return (VmLoader *)take_chunk(sizeof(VmLoader));
}

bool vm_metaspace_has_room(size_t size)
{
    return space_used + size * METADATA_PER_FILE_BYTE < SPACE_SIZE - RUNNING_RESERVE;
}

VmMetaspaceUsage vm_metaspace_usage(void)
{
    size_t used = space_used;

    return (VmMetaspaceUsage){used, used, SPACE_SIZE};
}

bool vm_metaspace_init(GError **error)
{
    return vm_reserve(SPACE_START, SPACE_SIZE, "class metadata", error);
}
