/* Trees over the objects that strong references reach. Each has heap->top at its top. */
#pragma once
#include "heap.h"

/* A tree at its simplest. The arrays have a row for each node of the heap. */
typedef struct {
    uint32_t count;
    Node *order;  /* the nodes in the tree, each after its parent */
    Node *parent; /* by node; NO_NODE outside the tree. The top is its own parent */
} Spanning;

void spanning_clear(Spanning *spanning);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spanning, spanning_clear)

/* A node's parent is its immediate dominator: the nearest object on every path to it. */
Spanning spanning_dominators(const Heap *heap);

/* A node's parent is on a shortest path to it, and nearer nodes come first. The paths start at the
 * roots, or at the Nodes in `starts`; from these they enter no class and no class loader, which
 * lead to everything. */
Spanning spanning_shortest(const Heap *heap, const GArray *starts);

/* A tree in which a node and all below it are neighbours in `order`. */
typedef struct {
    uint32_t count;
    Node *order, *parent;
    uint32_t *place;  /* by node, in `order` */
    uint32_t *extent; /* by node, the nodes in its subtree; 0 outside the tree */
    uint64_t *bytes;  /* by node, their size: in the dominator tree, the retained size */
} Tree;

/* Takes `spanning`. */
Tree *tree_new(const Heap *heap, Spanning spanning);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

#define FOR_CHILDREN(tree, node, child)                                                        \
    for (uint32_t at_ = (tree)->place[node] + 1, end_ = at_ - 1 + (tree)->extent[node], child; \
         at_ < end_ && ((child) = (tree)->order[at_], true); at_ += (tree)->extent[child])

/* The totals of a set of objects. */
typedef struct {
    uint64_t count, shallow;
    uint64_t retained;   /* by those members that no other member dominates */
    uint32_t counted_to; /* the place in the dominator tree where the last of those ends */
} Tally;

/* Members must be added in the order of the dominator tree. */
static inline void tally_add(Tally *tally, const Heap *heap, const Tree *dominators, Node node)
{
    tally->count++;
    tally->shallow += heap_size_of(heap, node);
    if (dominators->extent[node] && dominators->place[node] >= tally->counted_to) {
        tally->retained += dominators->bytes[node];
        tally->counted_to = dominators->place[node] + dominators->extent[node];
    }
}

/* A Tally for each class, of its instances in the subtree of `node`; for the top, of all of them,
 * reachable or not. The caller frees it. */
Tally *tally_classes(const Heap *heap, const Tree *dominators, Node node);
