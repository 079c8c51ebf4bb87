/* Reading a dump, step by step. */
#include "common/progress.h"
#include "hprof.h"
#include "table.h"

G_DEFINE_QUARK(heap_error, heap_error)

static Heap *heap_new(Dump dump)
{
    Heap heap = {
        .dump = dump,
        .arena = cf_arena_new(),
        .names = g_string_chunk_new(1 << 16),
        .classes = g_array_new(false, false, sizeof(HeapClass)),
        .roots = g_array_new(false, false, sizeof(Root)),
        .root_of_node = g_hash_table_new(NULL, NULL),
        .root_of_thread = g_hash_table_new(NULL, NULL),
        .texts = g_hash_table_new(NULL, NULL),
        .frames = g_hash_table_new(NULL, NULL),
        .trace_of_thread = g_hash_table_new(NULL, NULL),
        .load_of_serial = g_hash_table_new(NULL, NULL),
        .load_of_id = g_hash_table_new(NULL, NULL),
    };
    const HeapClass unknown[] = {
        [UNKNOWN_CLASS] = {.name = "<unknown>", .node = NO_NODE},
        [UNKNOWN_ARRAY_CLASS] = {.name = "<unknown>[]", .node = NO_NODE, .element = TYPE_OBJECT},
    };

    g_array_append_vals(heap.classes, unknown, G_N_ELEMENTS(unknown));
    return g_memdup2(&heap, sizeof heap);
}

void heap_free(Heap *heap)
{
    cf_arena_free(heap->arena);
    g_string_chunk_free(heap->names);
    g_clear_error(&heap->damage);
    g_free(heap->places);
    g_free(heap->lengths);
    g_free(heap->first_edge);
    g_free(heap->edges);
    g_free(heap->root_bits);
    g_array_unref(heap->classes);
    g_array_unref(heap->roots);
    g_hash_table_unref(heap->root_of_node);
    g_hash_table_unref(heap->root_of_thread);
    g_hash_table_unref(heap->texts);
    g_hash_table_unref(heap->frames);
    g_hash_table_unref(heap->trace_of_thread);
    g_hash_table_unref(heap->load_of_serial);
    g_hash_table_unref(heap->load_of_id);
    g_free(heap);
}

void heap_note_damage(Heap *heap, const char *format, ...)
{
    va_list arguments;

    if (heap->damage)
        return;
    va_start(arguments, format);
    heap->damage = g_error_new_valist(HEAP_ERROR, 0, format, arguments);
    va_end(arguments);
}

void loader_pace(Loader *loader, size_t offset)
{
    const Dump *dump = &loader->heap->dump;
    size_t start = loader->paced / PACE_BYTES * PACE_BYTES;

    if (dump->mapped)
        madvise((void *)(dump->bytes + start), offset - start, MADV_DONTNEED);
    loader->paced = offset;
    progress_show(offset);
}

static void ids_index(Loader *loader)
{
    Heap *heap = loader->heap;
    size_t size = (size_t)1 << g_bit_storage(heap->top);

    loader->buckets = table_new(uint32_t, size);
    loader->chain = table_new(uint32_t, heap->top);
    loader->bucket_mask = size - 1;
    progress_begin("Indexing objects", heap->top);
    for (Node node = 0; node < heap->top; node++) {
        uint64_t id = loader->ids[node];
        uint32_t *bucket = ids_bucket(loader, id);

        progress_step(node);
        if (id && ids_find(loader, id) == NO_NODE) {
            loader->chain[node] = *bucket;
            *bucket = node + 1;
        } else if (!heap_is_class(heap, node)) { /* old HotSpots write some classes twice */
            heap_note_damage(heap, "an object has the id 0x%" PRIx64 ", which is taken", id);
        }
    }
}

static void loader_clear(Loader *loader)
{
    g_free(loader->ids);
    g_free(loader->buckets);
    g_free(loader->chain);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loader, loader_clear)

static void override_layout(Heap *heap, Layout wanted)
{
    Layout *layout = &heap->layout;

    if (wanted.header || wanted.array_header || wanted.reference || wanted.alignment)
        heap->layout_source = "--layout";
    *layout =
        (Layout){wanted.header ?: layout->header, wanted.array_header ?: layout->array_header,
                 wanted.reference ?: layout->reference, wanted.alignment ?: layout->alignment};
}

Heap *heap_read(Dump dump, Layout layout, GError **error)
{
    g_autoptr(Heap) heap = heap_new(dump);
    g_auto(Loader) loader = {.heap = heap};

    if (!hprof_scan(&loader, error))
        return NULL;
    ids_index(&loader);
    classes_link(&loader);
    layout_detect(&loader);
    override_layout(heap, layout);
    classes_measure(heap);
    return graph_link(&loader, error) ? g_steal_pointer(&heap) : NULL;
}
