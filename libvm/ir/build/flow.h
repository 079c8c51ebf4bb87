/* What the builder must know of a method's bytecode before it reads it. */
#pragma once
#include <jvmkit/cfg.h>

typedef struct {
    uint32_t start, end;
    uint32_t order;             /* reverse postorder from the entry */
    uint32_t predecessor_count; /* by edges, not blocks */
    uint32_t loop_depth;
    bool is_header;   /* some edge comes back to it */
    bool throws;      /* it ends in athrow */
    uint64_t *stored; /* of a header: the locals that its loop may change */
    uint32_t *successors, *predecessors;
    uint32_t successor_count, handler_count; /* the handlers are the last successors */
} FlowBlock;

typedef struct {
    FlowBlock *blocks;
    uint32_t *block_at; /* by bci */
    uint32_t *ordered;  /* the blocks that can be reached */
    uint32_t count, ordered_count;
    uint32_t entry;
    int32_t entry_bci;
    bool is_irreducible;
    uint32_t words; /* in a set of locals */
    uint64_t *live; /* a set for each bci at which an instruction starts */
} Flow;

/* `entry_bci` is negative for the usual entry. Otherwise the entry is an extra, empty block before
 * that loop, to which the outer loops go back too. NULL when the code is past a limit. */
const Flow *flow_analyze(CfArena *arena, const CfCode *code, int32_t entry_bci);

/* The block that a jump from block `from` to `bci` leads to. */
static inline uint32_t flow_target(const Flow *flow, uint32_t from, uint32_t bci)
{
    bool is_from_outside = (int32_t)bci == flow->entry_bci && flow->blocks[from].start < bci;

    return is_from_outside ? flow->entry : flow->block_at[bci];
}

static inline bool flow_set_has(const uint64_t *set, uint32_t local)
{
    return set[local / 64] >> local % 64 & 1;
}

/* The locals that some path from `bci` loads before it stores into them. */
static inline const uint64_t *flow_live(const Flow *flow, uint32_t bci)
{
    return &flow->live[(size_t)bci * flow->words];
}

/* The first character of the type that a local which is live at `bci` is loaded as. */
char flow_local_type(const Flow *flow, const CfCode *code, uint32_t bci, uint32_t local);
