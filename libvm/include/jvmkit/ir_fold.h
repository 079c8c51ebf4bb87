/* Making nodes as cheaply as what is known at one place in a graph allows. The builder and the
 * passes share this. A fact holds in the blocks that its own dominates. */
#pragma once
#include <jvmkit/ir_host.h>

typedef struct {
    IrGraph *graph;
    IrBlock *block; /* the place: before `next` in this block, or for NULL at its end */
    IrNode *next;
    IrBlock **chain; /* its dominators, by depth */
    uint32_t chain_length, chain_capacity;
    IrNode **buckets; /* the values so far */
    uint32_t bucket_mask;
} IrFolder;

/* It knows no values yet, but the facts that nodes have. */
IrFolder ir_folder(IrGraph *graph);

/* Moves to the end of `block`, before the node that ends it if there is one. */
void ir_fold_at(IrFolder *f, IrBlock *block);

static inline bool ir_is_in_reach(const IrFolder *f, const IrBlock *block)
{
    return block->depth <= f->block->depth && f->chain[block->depth] == block;
}

/* A simpler or earlier node with the value of `node`, which stands or will stand at the place; else
 * `node`, perhaps changed, which later ones may then be folded to. */
IrNode *ir_fold(IrFolder *f, IrNode *node);

/* Folds a node that is in no block, and puts it at the place if it is needed. */
IrNode *ir_emit(IrFolder *f, IrNode *node);

IrNode *ir_unary(IrFolder *f, IrOp op, IrType type, IrNode *a);
/* Of the type of `a`. */
IrNode *ir_binary(IrFolder *f, IrOp op, IrNode *a, IrNode *b);
/* The same, with a constant of the fitting type. */
IrNode *ir_binary_with(IrFolder *f, IrOp op, IrNode *a, int64_t b);
/* The int as a field or element of `kind` holds it. */
IrNode *ir_narrow(IrFolder *f, IrNode *value, char kind);

/* `a condition b` */
typedef struct {
    IrCondition condition;
    IrNode *a, *b;
} IrTest;

static inline IrTest ir_test_of(const IrNode *node)
{
    return (IrTest){node->condition, node->inputs[0], node->inputs[1]};
}

static inline IrTest ir_opposite(IrTest test)
{
    return (IrTest){ir_negate(test.condition, test.a->type), test.a, test.b};
}

static inline IrTest ir_non_null(IrGraph *graph, IrNode *object)
{
    return (IrTest){IR_NE, object, ir_object(graph, NULL)};
}

/* An IR_TEST, IR_GUARD or IR_IF in no block. */
IrNode *ir_testing_node(IrGraph *graph, IrOp op, IrTest test);

typedef enum { IR_FALSE, IR_TRUE, IR_UNKNOWN } IrTruth;

/* Whether the test holds at the place. It also brings the test into its simplest form. */
IrTruth ir_decide(IrFolder *f, IrTest *test);

/* Notes that the test holds from the place on. */
void ir_assume(IrFolder *f, IrTest test);

/* Adds a guard unless the test is known to hold. */
void ir_guard(IrFolder *f, IrTest test, IrReason reason, uint32_t bci, IrState *state);

typedef struct {
    int64_t low, high;
} IrRange;

/* The values that an int or long can have at the place. */
IrRange ir_range(IrFolder *f, IrNode *node);

/* What is known of a reference at the place. */
typedef struct {
    const LkClass *cls; /* may be NULL */
    bool is_exact, is_non_null;
} IrStamp;

IrStamp ir_stamp(IrFolder *f, IrNode *object);
