/* The memory for class metadata, which arenas draw on. Nothing here collects. */
#pragma once
#include "runtime/loaders.h"

enum { VM_METASPACE_UNIT = 1 << 10 };

/* Reserved with metaspace, which ends there. */
enum { VM_IMAGE_SPACE_SIZE = 64 << 20, VM_IMAGE_SPACE_START = VM_CODE_START - VM_IMAGE_SPACE_SIZE };

bool vm_metaspace_init(GError **error);

/* Zeroed memory. `size` is a multiple of VM_METASPACE_UNIT. It may pass -XX:MaxMetaspaceSize,
 * which is enforced where classes are defined. */
void *vm_metaspace_take(size_t size);
void vm_metaspace_give_back(void *memory, size_t size);

/* Maps zeroed memory at exactly that address, without committing it. */
bool vm_reserve(uintptr_t start, size_t size, const char *purpose, GError **error);
