#include "runtime/arenas.h"
#include "runtime/metaspace.h"
#include <jvmkit/compiler.h>

enum {
    SMALLEST_CHUNK = 2 << 10,
    LARGEST_CHUNK = 128 << 10,
    SMALLEST_ROOT_CHUNK = 8,
    LARGEST_ROOT_CHUNK = 256,
};

typedef struct VmArenaChunk {
    struct VmArenaChunk *next;
    size_t size;
    char memory[];
} Chunk;

VmArena *_Atomic vm_arenas;
uint32_t vm_full_trace_number;
_Atomic size_t vm_mortal_metadata_size;

static Chunk *add_chunk(VmArena *arena, size_t least)
{
    size_t size = (sizeof(Chunk) + least + VM_METASPACE_UNIT - 1) & -(size_t)VM_METASPACE_UNIT;
    Chunk *chunk = vm_metaspace_take(size);

    *chunk = (Chunk){arena->chunks, size};
    arena->chunks = chunk;
    arena->size += size;
    if (arena->is_mortal)
        vm_mortal_metadata_size += size;
    return chunk;
}

static void *allocate(VmArena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (VM_UNLIKELY(size >= (size_t)(arena->limit - arena->cursor))) {
        /* Chunks grow with the arena, as most arenas hold one small class. */
        size_t usual = CLAMP(arena->size / 8, SMALLEST_CHUNK, LARGEST_CHUNK) - sizeof(Chunk);
        Chunk *chunk = add_chunk(arena, size > usual / 2 ? size : usual);
        char *limit = (char *)chunk + chunk->size;
        if (limit - (chunk->memory + size) < arena->limit - arena->cursor)
            return chunk->memory;
        arena->cursor = chunk->memory;
        arena->limit = limit;
    }
    arena->cursor += size;
    return arena->cursor - size;
}

void *vm_arena_alloc(VmArena *arena, size_t size)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&arena->lock);

    return allocate(arena, size);
}

static VmHandle reuse_root(VmArena *arena, const VmObject *object)
{
    VmHandle root = g_ptr_array_steal_index(arena->released, arena->released->len - 1);
    VmRootChunk *chunk = arena->roots;

    while (root < chunk->slots || root >= chunk->slots + chunk->capacity)
        chunk = chunk->next;
    *root = vm_encode(object);
    chunk->is_settled = false;
    return root;
}

void vm_class_release(const VmClass *cls, VmHandle root)
{
    VmArena *arena = cls->arena;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&arena->lock);

    *root = 0;
    arena->released = arena->released ? arena->released : g_ptr_array_new();
    g_ptr_array_add(arena->released, root);
}

VmHandle vm_arena_keep(VmArena *arena, const VmObject *object)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&arena->lock);
    VmRootChunk *chunk = arena->roots;

    if (arena->released && arena->released->len)
        return reuse_root(arena, object);
    if (!chunk || chunk->count == chunk->capacity) {
        uint32_t capacity =
            chunk ? MIN(chunk->capacity * 2, LARGEST_ROOT_CHUNK) : SMALLEST_ROOT_CHUNK;
        chunk = allocate(arena, sizeof(VmRootChunk) + capacity * sizeof(VmRef));
        chunk->next = arena->roots;
        chunk->capacity = (uint16_t)capacity;
        arena->roots = chunk;
    }
    uint32_t index = chunk->count;
    chunk->slots[index] = vm_encode(object);
    chunk->is_settled = false;
    atomic_store_explicit(&chunk->count, index + 1, memory_order_release);
    return &chunk->slots[index];
}

VmArena *vm_arena_new(bool is_mortal)
{
    VmArena first = {.is_mortal = is_mortal, .reached = vm_full_trace_number};
    VmArena *arena = allocate(&first, sizeof *arena);

    *arena = first;
    arena->symbols = is_mortal ? lk_symbols_lease(vm_symbols) : NULL;
    arena->next = vm_arenas;
    while (!atomic_compare_exchange_weak(&vm_arenas, &arena->next, arena))
        continue;
    return arena;
}

void vm_arena_free(VmArena *arena)
{
    vm_mortal_metadata_size -= arena->size;
    lk_symbols_free(arena->symbols);
    g_clear_pointer(&arena->released, g_ptr_array_unref);
    for (Chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        vm_metaspace_give_back(chunk, chunk->size);
    }
}

static void *source(void *arena, size_t size)
{
    return vm_arena_alloc(arena, size);
}

CfArena *vm_arena_view(VmArena *arena)
{
    return cf_arena_new_from(source, arena);
}
