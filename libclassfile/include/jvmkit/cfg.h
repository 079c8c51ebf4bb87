/* Control-flow graphs of methods. */
#pragma once
#include <jvmkit/bytecode.h>

typedef enum {
    CF_EDGE_NEXT,      /* falls through, or comes back from a jsr */
    CF_EDGE_BRANCH,    /* a condition that holds, a goto or a jsr */
    CF_EDGE_CASE,      /* `value` is the key */
    CF_EDGE_DEFAULT,   /* of a switch */
    CF_EDGE_EXCEPTION, /* `value` is the catch type's pool index, or 0 for any */
} CfEdgeKind;

typedef struct {
    CfEdgeKind kind;
    uint32_t block;
    int32_t value;
} CfEdge;

/* The instructions from `start` up to `end`. All of them have the same handlers. */
typedef struct {
    uint32_t start, end;
    const CfEdge *edges; /* exception edges come last, in the order in which they are tried */
    uint32_t edge_count;
} CfBlock;

typedef struct {
    const CfBlock *blocks; /* in the order of the code, unreachable ones too */
    uint32_t block_count;
} CfGraph;

enum { CF_MAX_EDGES = 1 << 20 };

/* The graph of `code`, made in `arena`. Malformed instructions or targets, or more than
 * CF_MAX_EDGES edges, give NULL and a CF_ERROR_CODE. */
const CfGraph *cf_graph_build(CfArena *arena, const CfCode *code, GError **error);
