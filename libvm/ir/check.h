/* What the parts of the checker offer each other, and the reader. */
#pragma once
#include <jvmkit/ir.h>

typedef struct {
    const IrBlock *block;
    const IrNode *node; /* NULL for a fault of the block itself */
    char *rule;         /* that is broken, which the caller frees; NULL when there is no fault */
} IrFault;

/* The rules for edges. They need the order and the dominators, but no loops. */
IrFault ir_find_flow_fault(const IrGraph *graph);
/* Those and all others. */
IrFault ir_find_fault(const IrGraph *graph);

/* signatures.c: the rule that the node's own types, kind, flags or members break, which the caller
 * frees; or NULL. Its inputs are there, unless it is virtual. */
char *ir_check_signature(const IrGraph *graph, const IrNode *node);
