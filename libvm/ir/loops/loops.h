/* What the passes on loops share. */
#pragma once
#include "../fold.h"
#include "../memory.h"

/* A pass at work on one loop. The folder stands at the end of the block before the loop. */
typedef struct {
    IrFolder folder;
    IrGraph *graph;
    IrLoop *loop;
    IrNode *poll;
    const IrBlock *last_certain; /* the last block that every whole turn runs */
    IrState *entry_state;        /* NULL until it is needed */
} Loop;

/* Calls `pass` for each loop, inner ones first, and sweeps if one says that it has changed
 * something. */
void each_loop(IrGraph *graph, bool (*pass)(Loop *l));

static inline bool is_invariant(const Loop *l, const IrNode *node)
{
    return !ir_loop_has(l->loop, node->block);
}

/* Whether every whole turn runs the block once. */
static inline bool is_certain(const Loop *l, const IrBlock *block)
{
    return block->loop == l->loop && ir_dominates(block, l->last_certain);
}

static inline float turns_of(const Loop *l)
{
    return l->loop->header->frequency / l->loop->header->predecessors[0]->frequency;
}

/* Whether a guard may stand before the loop, for a check that its turns would make. */
bool may_guard_entry(const Loop *l, IrReason reason);
void guard_entry(Loop *l, IrTest test, IrReason reason);

/* A loop that goes on while `tested condition limit`, where an int moves by a constant. */
typedef struct {
    IrNode *phi, *next; /* its value in this turn and in the next */
    IrNode *tested;     /* one of those two */
    IrNode *limit;
    IrNode *test; /* the if or guard */
    IrCondition condition;
    int64_t stride;
} Counted;

bool find_counted(const Loop *l, Counted *counted);

/* A copy of a counted loop before the original, which runs `width` turns at once for as long as
 * that many are left. */
typedef struct {
    Loop *original;
    Counted counted;
    IrBlock *header, *body, *exit;
    IrNode **copies; /* by id: what each node of the original is in the turn being copied */
    uint32_t copied_ids;
} WideLoop;

/* False unless the loop is a header that tests the phi, and one more block. */
bool find_simple_loop(Loop *l, WideLoop *wide);
/* The same, if it usually makes enough turns for a copy to pay. */
bool find_long_loop(Loop *l, WideLoop *wide);
/* Where the copy must stop. It is made at the folder's place. */
IrNode *wide_limit(WideLoop *wide, uint32_t width);
/* Makes the blocks and the phis, and moves the folder into the body. */
void open_wide_loop(WideLoop *wide, IrNode *limit, uint32_t width);
void start_copies(WideLoop *wide);
IrNode *copy_of(IrNode *node, void *context);
/* Copies a node to the folder's place. */
void copy_node(WideLoop *wide, const IrNode *node);
