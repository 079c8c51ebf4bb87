/* What the library's objects hold, read from their private fields so that no Java code runs.
 * Nothing here collects, and other threads may be changing the objects meanwhile. */
#pragma once
#include <jvmkit/gc.h>

/* The memory of direct buffers. Its limit is 0 until the first is made. */
VmSpace vm_direct_memory(void);

/* The URL that a class was loaded from, or NULL. The caller frees it. */
char *vm_class_source(const VmClass *cls);

/* Where one of the library's own loaders, or with NULL the boot loader, looks for classes. */
GStrv vm_search_path(const VmObject *loader);

/* The name of an enum constant; NULL for any other object. */
const VmObject *vm_enum_name(const VmObject *object);

/* The array of an ArrayList, Arrays.asList or Vector; NULL for any other object. */
const VmObject *vm_list_storage(const VmObject *object, int32_t *size);

/* The first `most` entries of a HashMap, LinkedHashMap or ConcurrentHashMap, as a key and a value
 * each; NULL for any other object. The caller frees the array. */
GPtrArray *vm_map_entries(const VmObject *object, uint32_t most, int32_t *size);
