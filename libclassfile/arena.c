#include <jvmkit/arena.h>

enum { CHUNK_SIZE = 8192, ALIGNMENT = 8 };

typedef struct Chunk {
    struct Chunk *previous;
    char data[];
} Chunk;

struct CfArena {
    char *cursor;
    size_t room;
    Chunk *chunks;
    CfArenaSource source;
    void *context;
};

CfArena *cf_arena_new(void)
{
    return g_new0(CfArena, 1);
}

CfArena *cf_arena_new_from(CfArenaSource source, void *context)
{
    CfArena *arena = cf_arena_new();

    arena->source = source;
    arena->context = context;
    return arena;
}

void cf_arena_free(CfArena *arena)
{
    if (!arena)
        return;
    for (Chunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        g_free(chunk);
    }
    g_free(arena);
}

static char *add_chunk(CfArena *arena, Chunk *chunk)
{
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->data;
}

void *cf_arena_alloc(CfArena *arena, size_t size)
{
    size = MAX((size + ALIGNMENT - 1) & -(size_t)ALIGNMENT, ALIGNMENT);
    if (arena->source)
        return arena->source(arena->context, size);
    if (size > arena->room) {
        /* A large request gets its own chunk, so the current one keeps its room. */
        if (size > CHUNK_SIZE / 4)
            return add_chunk(arena, g_malloc0(sizeof(Chunk) + size));
        arena->cursor = add_chunk(arena, g_malloc(sizeof(Chunk) + CHUNK_SIZE));
        arena->room = CHUNK_SIZE;
    }
    void *memory = arena->cursor;
    arena->cursor += size;
    arena->room -= size;
    return memset(memory, 0, size); /* most arenas use little of their chunk */
}
