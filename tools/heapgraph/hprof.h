/* The HPROF format, and the steps of heap_read. */
#pragma once
#include "heap.h"
#include <jvmkit/reader.h>

#define HPROF_MAGIC "JAVA PROFILE "
#define MAX_DUMP_SIZE (UINT64_C(1) << 40)

/* The tags of the records inside a heap dump. */
typedef enum {
    ROOT_JNI_GLOBAL = 1,
    ROOT_JNI_LOCAL,
    ROOT_JAVA_FRAME,
    ROOT_NATIVE_STACK,
    ROOT_SYSTEM_CLASS,
    ROOT_THREAD_BLOCK,
    ROOT_MONITOR,
    ROOT_THREAD,
    RECORD_CLASS = 0x20,
    RECORD_INSTANCE,
    RECORD_OBJECT_ARRAY,
    RECORD_PRIMITIVE_ARRAY,
    ROOT_UNKNOWN = 0xff,
} HeapTag;

/* These stand in for classes that a damaged dump lacks, and come first among the classes. */
enum { UNKNOWN_CLASS, UNKNOWN_ARRAY_CLASS };

/* What is needed only while a dump is read. */
typedef struct {
    Heap *heap;
    uint64_t *ids; /* by node */
    size_t capacity;
    uint32_t *buckets, *chain; /* a hash table of the ids, whose entries are nodes plus 1 */
    uint64_t bucket_mask;
    size_t paced;                          /* the dump is read up to here */
    CfText layout_note;                    /* what modvm says of its layout, if it wrote the dump */
    uint32_t primitive_arrays[TYPE_COUNT]; /* their classes */
} Loader;

/* Notes where each record is, and reads those of classes and roots. */
bool hprof_scan(Loader *loader, GError **error);
/* Gives each class its name and superclass. */
void classes_link(Loader *loader);
void layout_detect(Loader *loader);
void classes_measure(Heap *heap);
/* Gives each object its class and edges. Fails when there are too many. */
bool graph_link(Loader *loader, GError **error);

bool class_has_jdk_package(const char *name);
/* Fills in cls->fields. */
void class_gather_fields(Heap *heap, HeapClass *cls);

/* Shows progress, and gives back the memory of the dump before `offset`. */
void loader_pace(Loader *loader, size_t offset);
enum { PACE_BYTES = 4 << 20 };

G_GNUC_PRINTF(2, 3) void heap_note_damage(Heap *heap, const char *format, ...);

/* The text of a UTF8 record as a string that the heap owns; "?" when there is none. */
const char *hprof_name(const Heap *heap, uint64_t id);
/* The same for a class, from the body of its LOAD CLASS record, which may be NULL. */
const char *hprof_class_name(const Heap *heap, const uint8_t *load);

/* Neighbours in the VM's memory get neighbouring buckets, so that most look-ups hit the cache. */
static inline uint32_t *ids_bucket(const Loader *loader, uint64_t id)
{
    const uint64_t word_in_block = 0x7ff8;
    uint64_t block = (id & ~word_in_block) * GOLDEN_RATIO;

    return &loader->buckets[((block >> 32) + (id & word_in_block) / 8) & loader->bucket_mask];
}

static inline Node ids_find(const Loader *loader, uint64_t id)
{
    uint32_t entry = *ids_bucket(loader, id);

    while (entry && loader->ids[entry - 1] != id)
        entry = loader->chain[entry - 1];
    return entry - 1;
}

static inline void *hprof_lookup(GHashTable *table, uint64_t key)
{
    return g_hash_table_lookup(table, GSIZE_TO_POINTER(key));
}

/* 0 for a code that is no type. */
static inline uint32_t type_size(uint32_t type, uint32_t reference_size)
{
    static const uint8_t sizes[TYPE_COUNT] = {[TYPE_BOOLEAN] = 1, 2, 4, 8, 1, 2, 4, 8};

    return type == TYPE_OBJECT ? reference_size : type < TYPE_COUNT ? sizes[type] : 0;
}

static inline uint64_t hprof_number(const uint8_t *at, uint32_t size)
{
    uint64_t wide;

    if (size != sizeof wide)
        return size == 4 ? cf_u4(at) : size == 2 ? cf_u2(at) : *at;
    memcpy(&wide, at, sizeof wide);
    return GUINT64_FROM_BE(wide);
}

static inline uint64_t hprof_id(const Heap *heap, const uint8_t *at)
{
    return heap->id_size == 8 ? hprof_number(at, 8) : cf_u4(at);
}

static inline const uint8_t *hprof_record(const Heap *heap, Node node)
{
    return heap->dump.bytes + heap->places[node].offset;
}

/* Every object's record starts with its tag, its id and a serial number. */
static inline uint32_t hprof_prefix_size(const Heap *heap)
{
    return 1 + heap->id_size + 4;
}

/* Where the values start. Before them come an instance's class and the size of its values, or an
 * array's length and its class or the type of its elements. */
static inline uint32_t hprof_values_offset(const Heap *heap, HeapTag tag)
{
    return hprof_prefix_size(heap) + 4 + (tag == RECORD_PRIMITIVE_ARRAY ? 1 : heap->id_size);
}
