/* A heap dump as a graph. Field values stay in the dump's bytes, and are read when asked for. */
#pragma once
#include "libtext/text.h"
#include <inttypes.h>
#include <jvmkit/arena.h>

#define HEAP_ERROR (heap_error_quark())
GQuark heap_error_quark(void);

/* Multiplying by it spreads the low bits of a key over the high ones. */
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* An object, numbered in the order of the dump. A class is an object too, and holds the statics. */
typedef uint32_t Node;
#define NO_NODE UINT32_MAX

/* The target of a reference that is not null. The top bit says that it keeps nothing alive. */
typedef uint32_t Edge;
#define EDGE_WEAK 0x80000000U
#define EDGE_DANGLING UINT32_MAX

/* HPROF's codes. */
typedef enum {
    TYPE_NONE,
    TYPE_OBJECT = 2,
    TYPE_BOOLEAN = 4,
    TYPE_CHAR,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_BYTE,
    TYPE_SHORT,
    TYPE_INT,
    TYPE_LONG,
    TYPE_COUNT,
} ValueType;

/* How the VM lays objects out, in bytes. */
typedef struct {
    uint32_t header, array_header, reference, alignment;
} Layout;

typedef struct {
    const char *name; /* in <> for a link that is no Java field */
    uint32_t offset;  /* from the start of the object's record */
    ValueType type;
    bool weak;
} Field;

typedef struct {
    Field *at;
    uint32_t count;
} Fields;

typedef struct HeapClass {
    const char *name; /* as Java source spells it, in modified UTF-8, still to be escaped */
    Node node;        /* NO_NODE when the dump has no record of it */
    const struct HeapClass *super;
    bool from_jdk, is_loader, is_thread;
    ValueType element; /* TYPE_NONE unless it is an array class */
    Fields statics;
    Fields declared; /* offsets count from the first of them */
    Fields fields;   /* with the inherited ones first; empty until an instance is met */
    uint64_t value_bytes, base_size; /* of an instance, in the dump and in the VM */
    uint32_t element_size;
} HeapClass;

typedef struct {
    uint64_t offset : 40; /* of its record */
    uint64_t cls : 24;    /* its class; for a class, itself */
} Place;

typedef struct {
    uint64_t id;
    Node node; /* NO_NODE when the dump lacks the object */
    uint8_t tag;
    uint32_t thread, frame; /* a serial number and a depth, for the kinds that have them */
} Root;

typedef struct {
    const uint8_t *bytes;
    size_t size;
    bool mapped; /* from a file, so that pages can be dropped once they are read */
} Dump;

typedef struct {
    Dump dump;
    CfArena *arena;
    GStringChunk *names;
    uint32_t id_size;
    GError *damage; /* the first fault met, or NULL */
    Layout layout;
    const char *layout_source;

    /* The objects are the nodes below `top`, which is itself a node, with an edge to each root. */
    Node top;
    Place *places;
    uint32_t *lengths;    /* 0 for all but arrays */
    uint32_t *first_edge; /* a node's edges end where those of the next begin */
    Edge *edges; /* in the order of its slots, then one to its class, unless that is a root */

    GArray *classes; /* of HeapClass */
    GArray *roots;   /* of Root */
    GHashTable *root_of_node, *root_of_thread;
    uint8_t *root_bits; /* these include the roots presumed in a damaged dump */

    /* The bodies of records, by their ids or serial numbers. */
    GHashTable *texts, *frames, *trace_of_thread, *load_of_serial, *load_of_id;
} Heap;

/* `dump` must outlive the heap. The nonzero members of `layout` override what the dump tells.
 * Fails unless it is HPROF; a dump that is cut short or damaged is read as far as it goes. */
Heap *heap_read(Dump dump, Layout layout, GError **error);
void heap_free(Heap *heap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heap, heap_free)

/* Sets what `text` names: a VM's layout, or settings such as "header=8,alignment=16". */
bool layout_parse(const char *text, Layout *layout, GError **error);

static inline HeapClass *heap_class_at(const Heap *heap, uint32_t index)
{
    return &g_array_index(heap->classes, HeapClass, index);
}

static inline const HeapClass *heap_class_of(const Heap *heap, Node node)
{
    return heap_class_at(heap, heap->places[node].cls);
}

static inline bool heap_is_class(const Heap *heap, Node node)
{
    return heap_class_of(heap, node)->node == node;
}

/* Equal for the instances of one class, and for nothing else. Below twice the number of classes. */
static inline uint32_t heap_kind_of(const Heap *heap, Node node)
{
    return 2 * heap->places[node].cls + heap_is_class(heap, node);
}

static inline bool heap_is_root(const Heap *heap, Node node)
{
    return heap->root_bits[node / 8] >> node % 8 & 1;
}

/* The bytes that the object itself fills. HPROF does not tell those of a class. */
static inline uint64_t heap_size_of(const Heap *heap, Node node)
{
    const HeapClass *cls = heap_class_of(heap, node);
    uint64_t size = cls->base_size + (uint64_t)heap->lengths[node] * cls->element_size;
    uint64_t spare = heap->layout.alignment - 1;

    return cls->node == node || node == heap->top ? 0 : (size + spare) & ~spare;
}

/* Runs the next statement with `target` set to each node that `source` keeps alive. */
#define FOR_STRONG_EDGES(heap, source, target)                \
    for (uint32_t edge_ = (heap)->first_edge[source], target; \
         edge_ < (heap)->first_edge[(source) + 1]; edge_++)   \
        if (!(((target) = (heap)->edges[edge_]) & EDGE_WEAK))
