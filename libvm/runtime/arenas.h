/* Metadata that is unloaded as one: that of a class loader, or of one weak hidden class. Metadata
 * reaches objects only through its arena's roots. Nothing here collects or fails. */
#pragma once
#include "runtime/loaders.h"
#include <jvmkit/gc.h>

struct VmArena {
    GMutex lock; /* for what it hands out; never held across a safepoint */
    char *cursor, *limit;
    struct VmArenaChunk *chunks;
    size_t size;
    VmRootChunk *_Atomic roots;
    GPtrArray *released;      /* roots to use again; may be NULL */
    VmClass *_Atomic classes; /* newest first */
    VmLoader *loader;         /* NULL for a hidden class's */
    LkSymbols *symbols;       /* a lease; NULL unless it is mortal */
    bool is_mortal;
    bool is_dead;             /* it is being unloaded */
    _Atomic uint32_t pins;    /* definitions in progress and watches, which no object leads to */
    _Atomic uint32_t reached; /* the number of the last full trace that found it live */
    VmArena *next;
};

/* The first of all. Arenas leave the chain only while the world is stopped. */
extern VmArena *_Atomic vm_arenas;

/* The number of the newest full trace. An arena made during a trace survives it. */
extern uint32_t vm_full_trace_number;

/* The size of all mortal arenas. */
extern _Atomic size_t vm_mortal_metadata_size;

VmArena *vm_arena_new(bool is_mortal);
/* The caller has taken it out of the chain. */
void vm_arena_free(VmArena *arena);

/* Zeroed and 8-aligned. */
void *vm_arena_alloc(VmArena *arena, size_t size);
VmHandle vm_arena_keep(VmArena *arena, const VmObject *object);

/* The arena as the libraries take one. Freeing the view frees nothing that it handed out. */
CfArena *vm_arena_view(VmArena *arena);
