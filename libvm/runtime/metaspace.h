/* The memory for class metadata. Loaders draw on it through vm_loader_alloc. */
#pragma once
#include "runtime/loaders.h"

bool vm_metaspace_init(GError **error);

/* A zeroed record. */
VmLoader *vm_metaspace_new_loader(void);

/* Whether a class file of `size` bytes can be defined and leave a reserve for running code. */
bool vm_metaspace_has_room(size_t size);

/* An arena that draws on the loader's metadata. Freeing the arena frees none of that. */
CfArena *vm_loader_arena(VmLoader *loader);

/* Maps zeroed memory at exactly that address, without committing it. */
bool vm_reserve(uintptr_t start, size_t size, const char *purpose, GError **error);
