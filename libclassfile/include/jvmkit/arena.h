/* Bump allocation for data that dies together. */
#pragma once
#include <glib.h>
#include <stddef.h>

/* Not safe for use by two threads at once. */
typedef struct CfArena CfArena;

/* Supplies an arena with zeroed, 8-aligned memory. It cannot fail. */
typedef void *(*CfArenaSource)(void *context, size_t size);

CfArena *cf_arena_new(void);

/* An arena that passes each request to `source`. That memory belongs to the source, and so
 * outlives the arena: this is how a VM parses straight into its metadata space. */
CfArena *cf_arena_new_from(CfArenaSource source, void *context);

void cf_arena_free(CfArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CfArena, cf_arena_free)

/* Zeroed and 8-aligned; never NULL. */
void *cf_arena_alloc(CfArena *arena, size_t size);
#define cf_arena_array(arena, type, count) ((type *)cf_arena_alloc(arena, sizeof(type) * (count)))
