/* The second pass over a dump, which turns the ids in each object into edges. */
#include "common/progress.h"
#include "hprof.h"
#include "table.h"

typedef struct {
    Loader *loader;
    Heap *heap;
    size_t count, capacity; /* of edges */
    uint64_t last_class_id; /* neighbours are often of one class */
    uint32_t last_class;
} Linker;

static inline void add_edge(Linker *linker, Edge edge)
{
    if (G_UNLIKELY(linker->count == linker->capacity)) {
        linker->capacity *= 2;
        table_resize(linker->heap->edges, linker->capacity);
    }
    linker->heap->edges[linker->count++] = edge;
}

static inline void add_reference(Linker *linker, const uint8_t *value, bool weak)
{
    uint64_t id = hprof_id(linker->heap, value);

    /* NO_NODE is EDGE_DANGLING. */
    if (id)
        add_edge(linker, ids_find(linker->loader, id) | (weak ? EDGE_WEAK : 0));
}

static inline void add_fields(Linker *linker, const uint8_t *record, Fields fields)
{
    for (uint32_t i = 0; i < fields.count; i++)
        if (fields.at[i].type == TYPE_OBJECT)
            add_reference(linker, record + fields.at[i].offset, fields.at[i].weak);
}

static uint32_t find_class(Linker *linker, const uint8_t *at)
{
    const Heap *heap = linker->heap;
    uint64_t id = hprof_id(heap, at);

    if (id != linker->last_class_id) {
        Node node = ids_find(linker->loader, id);

        linker->last_class_id = id;
        linker->last_class =
            node != NO_NODE && heap_is_class(heap, node) ? heap->places[node].cls : UNKNOWN_CLASS;
    }
    return linker->last_class;
}

static uint32_t note_misfit(Linker *linker, const uint8_t *record, uint32_t stand_in)
{
    heap_note_damage(linker->heap,
                     "the class of object 0x%" PRIx64 " is missing or does not fit it",
                     hprof_id(linker->heap, record + 1));
    return stand_in;
}

/* These two give the object's class. */

static uint32_t link_instance(Linker *linker, const uint8_t *record)
{
    Heap *heap = linker->heap;
    const uint8_t *counts = record + hprof_prefix_size(heap);
    uint32_t index = find_class(linker, counts);
    HeapClass *cls = heap_class_at(heap, index);

    if (index == UNKNOWN_CLASS || cls->element || cls->value_bytes != cf_u4(counts + heap->id_size))
        return note_misfit(linker, record, UNKNOWN_CLASS);
    if (G_UNLIKELY(!cls->fields.at))
        class_gather_fields(heap, cls);
    add_fields(linker, record, cls->fields);
    return index;
}

static uint32_t link_object_array(Linker *linker, const uint8_t *record, uint32_t length)
{
    const Heap *heap = linker->heap;
    const uint8_t *values = record + hprof_values_offset(heap, RECORD_OBJECT_ARRAY);
    uint32_t index = find_class(linker, values - heap->id_size);

    for (size_t i = 0; i < length; i++)
        add_reference(linker, values + i * heap->id_size, false);
    return heap_class_at(heap, index)->element == TYPE_OBJECT
               ? index
               : note_misfit(linker, record, UNKNOWN_ARRAY_CLASS);
}

static void link_object(Linker *linker, Node node)
{
    Heap *heap = linker->heap;
    const uint8_t *record = hprof_record(heap, node), *counts = record + hprof_prefix_size(heap);

    if (*record == RECORD_CLASS) {
        add_fields(linker, record, heap_class_of(heap, node)->statics);
        return;
    }
    if (*record != RECORD_INSTANCE)
        heap->lengths[node] = cf_u4(counts);
    if (*record == RECORD_PRIMITIVE_ARRAY) {
        heap->places[node].cls = linker->loader->primitive_arrays[counts[4]];
        return;
    }
    uint32_t index = *record == RECORD_INSTANCE
                         ? link_instance(linker, record)
                         : link_object_array(linker, record, heap->lengths[node]);
    Node cls = heap_class_at(heap, index)->node;
    heap->places[node].cls = index;
    if (cls != NO_NODE && !heap_is_root(heap, cls))
        add_edge(linker, cls);
}

static void mark_root(Heap *heap, Node node)
{
    heap->root_bits[node / 8] |= 1 << node % 8;
}

static void find_roots(const Loader *loader)
{
    Heap *heap = loader->heap;

    heap->root_bits = g_malloc0(heap->top / 8 + 1);
    for (uint32_t i = 0; i < heap->roots->len; i++) {
        Root *root = &g_array_index(heap->roots, Root, i);

        root->node = ids_find(loader, root->id);
        if (root->node == NO_NODE)
            continue;
        if (root->tag == ROOT_THREAD)
            g_hash_table_insert(heap->root_of_thread, GSIZE_TO_POINTER(root->thread), root);
        if (root->tag == ROOT_THREAD || !heap_is_root(heap, root->node))
            g_hash_table_insert(heap->root_of_node, GSIZE_TO_POINTER(root->node), root);
        mark_root(heap, root->node);
    }
}

enum { UNREFERENCED, REFERENCED, REACHED };

/* `stack` has room for every node. */
static void reach_from(Heap *heap, Node root, uint8_t *states, Node *stack)
{
    mark_root(heap, root);
    states[root] = REACHED;
    stack[0] = root;
    for (size_t depth = 1; depth > 0;) {
        Node node = stack[--depth];

        FOR_STRONG_EDGES(heap, node, target)
            if (states[target] != REACHED) {
                states[target] = REACHED;
                stack[depth++] = target;
            }
    }
}

/* HotSpot writes the roots last, so a truncated dump has none. To leave nothing out, classes are
 * taken for roots, then objects that nothing refers to, then one object of each ring that is left.
 */
static void presume_roots(Heap *heap)
{
    g_autofree uint8_t *states = table_new(uint8_t, heap->top);
    g_autofree Node *stack = table_new(Node, heap->top);

    for (Node node = 0; node < heap->top; node++)
        FOR_STRONG_EDGES(heap, node, target)
            states[target] = REFERENCED;
    for (Node node = 0; node < heap->top; node++)
        if (states[node] == UNREFERENCED || heap_is_root(heap, node) || heap_is_class(heap, node))
            reach_from(heap, node, states, stack);
    for (Node node = 0; node < heap->top; node++)
        if (states[node] != REACHED)
            reach_from(heap, node, states, stack);
}

static bool fits(const Linker *linker, GError **error)
{
    if (linker->count >= UINT32_MAX)
        g_set_error(error, HEAP_ERROR, 0, "the dump is past the limit of 2^32 references");
    return linker->count < UINT32_MAX;
}

bool graph_link(Loader *loader, GError **error)
{
    Heap *heap = loader->heap;
    Linker linker = {loader, heap, .capacity = 2 * (size_t)heap->top + 1};
    bool is_partial = heap->damage;

    heap->lengths = table_new(uint32_t, heap->top + 1);
    heap->first_edge = table_new(uint32_t, heap->top + 2);
    heap->edges = table_new(Edge, linker.capacity);
    find_roots(loader);
    loader->paced = 0;
    progress_begin("Reading references", heap->dump.size);
    for (Node node = 0; node < heap->top; node++) {
        if (G_UNLIKELY(heap->places[node].offset >= loader->paced + PACE_BYTES))
            loader_pace(loader, heap->places[node].offset);
        link_object(&linker, node);
        heap->first_edge[node + 1] = (uint32_t)linker.count;
        if (!fits(&linker, error))
            return false;
    }
    loader_pace(loader, heap->dump.size);
    if (is_partial)
        presume_roots(heap);
    for (Node node = 0; node < heap->top; node++)
        if (heap_is_root(heap, node))
            add_edge(&linker, node);
    heap->first_edge[heap->top + 1] = (uint32_t)linker.count;
    return fits(&linker, error);
}
