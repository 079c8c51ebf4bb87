/* Which loads and stores can meet. Fields are apart from each other, and arrays by element type. */
#pragma once
#include <jvmkit/ir_fold.h>

static inline bool is_load(const IrNode *node)
{
    return node->op == IR_GET_FIELD || node->op == IR_GET_ELEMENT;
}

static inline bool is_store(const IrNode *node)
{
    return node->op == IR_PUT_FIELD || node->op == IR_PUT_ELEMENT;
}

/* Whether an access is one that may be reused or moved. */
static inline bool is_ordinary(const IrNode *access)
{
    return !(access->flags & (IR_VOLATILE | IR_WEAK | IR_PUNNED | IR_DISPLACED)) &&
           access->type != IR_VECTOR && access->inputs[access->input_count - 1]->type != IR_VECTOR;
}

/* What some code may change. */
typedef struct {
    uint64_t locations; /* a bit for each, which several may share */
    bool is_barrier;    /* and all that is not immutable */
} Effects;

Effects ir_effects_of_loop(const IrGraph *graph, const IrLoop *loop);

/* Whether the value of an ordinary access may change. */
bool ir_is_affected(const IrNode *access, Effects effects);

enum { REMEMBERED_ACCESSES = 40 };

/* The ordinary accesses whose values are still those in memory, oldest first. */
typedef struct {
    uint32_t count;
    IrNode *accesses[REMEMBERED_ACCESSES];
} Memory;

void ir_forget_affected(Memory *memory, Effects effects);

/* Keeps what `other` has too. */
void ir_intersect_memory(Memory *memory, const Memory *other);

/* Takes in a node at the folder's place. Returns the value of a needless load, or else the node. */
IrNode *ir_track_memory(IrFolder *f, Memory *memory, IrNode *node);
