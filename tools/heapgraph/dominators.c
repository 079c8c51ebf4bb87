/* Immediate dominators by the Semi-NCA algorithm (Georgiadis, 2005), with no recursion and in
 * O(m log n) time. A vertex is a reachable node's number in depth-first order; the top's is 1. */
#include "common/progress.h"
#include "table.h"
#include "tree.h"

typedef uint32_t Vertex;
enum { UNSEEN, TOP_VERTEX };

typedef struct {
    const Heap *heap;
    Vertex last;
    Vertex *vertex; /* by node */

    /* The rest are by vertex. Memory sets the limit on a dump's size, so each step finds its own
     * use for the two spare arrays. */
    Vertex *parent; /* in the depth-first tree; in the end, the immediate dominator */
    Vertex *semi;   /* the semidominator */
    uint32_t *spare, *other_spare;
} Search;

static void number_depth_first(Search *search)
{
    const Heap *heap = search->heap;
    Node *node_of = search->spare;
    uint32_t *next_edge = search->other_spare;

    search->last = search->vertex[heap->top] = TOP_VERTEX;
    node_of[TOP_VERTEX] = heap->top;
    next_edge[TOP_VERTEX] = heap->first_edge[heap->top];
    for (Vertex v = TOP_VERTEX; v != UNSEEN;) {
        uint32_t edge = next_edge[v], end = heap->first_edge[node_of[v] + 1];

        while (edge < end && (heap->edges[edge] & EDGE_WEAK || search->vertex[heap->edges[edge]]))
            edge++;
        if (edge == end) {
            v = search->parent[v];
            continue;
        }
        Node target = heap->edges[edge];
        Vertex w = search->vertex[target] = ++search->last;
        progress_step(w);
        next_edge[v] = edge + 1;
        search->parent[w] = search->semi[w] = v;
        node_of[w] = target;
        next_edge[w] = heap->first_edge[target];
        v = w;
    }
}

/* An edge from an earlier vertex bounds the semidominator at once. The others are returned, as the
 * sources for each target in turn, and those of w start at `starts[w]`. */
static Vertex *gather_back_edges(Search *search, uint32_t *starts)
{
    const Heap *heap = search->heap;

    memset(starts, 0, (search->last + 2) * sizeof *starts);
    for (Node node = 0; node <= heap->top; node++) {
        Vertex v = search->vertex[node];

        FOR_STRONG_EDGES(heap, node, target) {
            Vertex w = search->vertex[target];

            if (v > w)
                starts[w]++;
            else if (v != UNSEEN && v < search->semi[w])
                search->semi[w] = v;
        }
    }
    for (Vertex w = TOP_VERTEX; w <= search->last + 1; w++)
        starts[w] += starts[w - 1];
    Vertex *sources = table_new(Vertex, starts[search->last + 1] + (size_t)1);
    for (Node node = 0; node < heap->top; node++)
        FOR_STRONG_EDGES(heap, node, target)
            if (search->vertex[node] > search->vertex[target])
                sources[--starts[search->vertex[target]]] = search->vertex[node];
    return sources;
}

/* The least semidominator on the path up from `v` through the vertices after `w`. It shortens the
 * path, turning the links round on the way up so as to need no stack on the way down. */
static Vertex evaluate(Vertex *ancestor, Vertex *least, Vertex v, Vertex w)
{
    Vertex below = UNSEEN;

    while (ancestor[v] > w) {
        Vertex above = ancestor[v];

        ancestor[v] = below;
        below = v;
        v = above;
    }
    while (below != UNSEEN) {
        Vertex next = ancestor[below];

        least[below] = MIN(least[below], least[v]);
        ancestor[below] = ancestor[v];
        v = below;
        below = next;
    }
    return least[v];
}

static void find_semidominators(Search *search)
{
    /* least[w] is first needed when starts[w] is needed no more. */
    uint32_t *starts = search->other_spare;
    Vertex *least = search->other_spare, *ancestor = search->spare;
    g_autofree Vertex *sources = gather_back_edges(search, starts);
    uint32_t edge = starts[search->last + 1];

    for (Vertex w = search->last; w > TOP_VERTEX; w--) {
        Vertex semi = search->semi[w];

        progress_step(2 * (uint64_t)search->last - w);
        for (; edge > starts[w] && semi != TOP_VERTEX; edge--) {
            Vertex candidate = evaluate(ancestor, least, sources[edge - 1], w);

            semi = MIN(semi, candidate);
        }
        edge = starts[w];
        search->semi[w] = least[w] = semi;
        ancestor[w] = search->parent[w];
    }
}

/* The dominator of w is the first ancestor of its parent, in the dominator tree, that is not after
 * its semidominator. Step by step that climb is quadratic for a long list whose items are shared,
 * so each vertex also has a jump of skew-binary length (Myers, 1983). */
static void climb_to_dominators(Search *search)
{
    Vertex *dominator = search->parent, *jump = search->spare;
    uint32_t *depth = search->other_spare;

    jump[TOP_VERTEX] = dominator[TOP_VERTEX] = TOP_VERTEX;
    depth[TOP_VERTEX] = 0;
    for (Vertex w = TOP_VERTEX + 1; w <= search->last; w++) {
        Vertex v = search->parent[w], semi = search->semi[w];

        while (v > semi)
            v = jump[v] > semi ? jump[v] : dominator[v];
        Vertex far = jump[v];
        dominator[w] = v;
        depth[w] = depth[v] + 1;
        jump[w] = depth[v] - depth[far] == depth[far] - depth[jump[far]] ? jump[far] : v;
    }
}

/* The result takes over two of the arrays. */
static Spanning finish(Search *search)
{
    Spanning tree = {search->last, search->spare, search->vertex};

    for (Node node = 0; node <= search->heap->top; node++)
        if (search->vertex[node] != UNSEEN)
            tree.order[search->vertex[node] - TOP_VERTEX] = node;
    for (Node node = 0; node <= search->heap->top; node++) {
        Vertex v = search->vertex[node];

        tree.parent[node] = v == UNSEEN ? NO_NODE : tree.order[search->parent[v] - TOP_VERTEX];
    }
    g_free(search->parent);
    g_free(search->semi);
    g_free(search->other_spare);
    return tree;
}

Spanning spanning_dominators(const Heap *heap)
{
    size_t rows = heap->top + 3;
    Search search = {heap,
                     .vertex = table_new(Vertex, rows),
                     .parent = table_new(Vertex, rows),
                     .semi = table_new(Vertex, rows),
                     .spare = table_new(uint32_t, rows),
                     .other_spare = table_new(uint32_t, rows)};

    progress_begin("Finding dominators", 2 * rows);
    number_depth_first(&search);
    find_semidominators(&search);
    climb_to_dominators(&search);
    return finish(&search);
}
