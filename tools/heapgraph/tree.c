#include "tree.h"
#include "common/progress.h"
#include "table.h"

void spanning_clear(Spanning *spanning)
{
    g_free(spanning->order);
    g_free(spanning->parent);
}

static void spanning_add(Spanning *spanning, Node node, Node parent)
{
    spanning->parent[node] = parent;
    spanning->order[spanning->count++] = node;
}

Spanning spanning_shortest(const Heap *heap, const GArray *starts)
{
    size_t rows = heap->top + 1;
    Spanning paths = {0, table_new(Node, rows), table_new(Node, rows)};

    memset(paths.parent, 0xff, rows * sizeof(Node));
    spanning_add(&paths, heap->top, heap->top);
    for (uint32_t i = 0; starts && i < starts->len; i++)
        if (paths.parent[g_array_index(starts, Node, i)] == NO_NODE)
            spanning_add(&paths, g_array_index(starts, Node, i), heap->top);
    progress_begin("Finding paths", rows);
    for (uint32_t i = starts ? 1 : 0; i < paths.count; i++) {
        Node node = paths.order[i];

        progress_step(i);
        FOR_STRONG_EDGES(heap, node, target)
            if (paths.parent[target] == NO_NODE &&
                !(starts &&
                  (heap_is_class(heap, target) || heap_class_of(heap, target)->is_loader)))
                spanning_add(&paths, target, node);
    }
    return paths;
}

Tree *tree_new(const Heap *heap, Spanning spanning)
{
    size_t rows = heap->top + 1;
    Tree tree = {spanning.count,
                 spanning.order,
                 spanning.parent,
                 table_new(uint32_t, rows),
                 table_new(uint32_t, rows),
                 table_new(uint64_t, rows)};

    /* Going up, a node's place is counted from its parent's; going down, from the start. */
    progress_begin("Adding up sizes", tree.count);
    for (uint32_t i = tree.count - 1; i > 0; i--) {
        Node node = tree.order[i], parent = tree.parent[node];

        progress_step(tree.count - i);
        tree.place[node] = tree.extent[parent] + 1;
        tree.extent[parent] += ++tree.extent[node];
        tree.bytes[node] += heap_size_of(heap, node);
        tree.bytes[parent] += tree.bytes[node];
    }
    tree.extent[heap->top]++;
    for (uint32_t i = 1; i < tree.count; i++)
        tree.place[tree.order[i]] += tree.place[tree.parent[tree.order[i]]];
    for (Node node = 0; node < heap->top; node++)
        if (tree.extent[node])
            tree.order[tree.place[node]] = node;
    return g_memdup2(&tree, sizeof tree);
}

void tree_free(Tree *tree)
{
    g_free(tree->order);
    g_free(tree->parent);
    g_free(tree->place);
    g_free(tree->extent);
    g_free(tree->bytes);
    g_free(tree);
}

static void tally_instance(Tally *tallies, const Heap *heap, const Tree *dominators, Node node)
{
    if (!heap_is_class(heap, node))
        tally_add(&tallies[heap->places[node].cls], heap, dominators, node);
}

Tally *tally_classes(const Heap *heap, const Tree *dominators, Node node)
{
    Tally *tallies = g_new0(Tally, heap->classes->len);
    uint32_t start = dominators->place[node];

    for (uint32_t i = start + 1; i < start + dominators->extent[node]; i++)
        tally_instance(tallies, heap, dominators, dominators->order[i]);
    for (Node other = 0; node == heap->top && other < heap->top; other++)
        if (!dominators->extent[other])
            tally_instance(tallies, heap, dominators, other);
    return tallies;
}
