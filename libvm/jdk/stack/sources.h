/* Which instruction pushed each slot of the operand stack: a data-flow analysis. */
#pragma once
#include <jvmkit/bytecode.h>

enum { VM_NO_SOURCE = UINT32_MAX };

/* What holds before an instruction. */
typedef struct {
    uint64_t assigned; /* a bit for each of the first locals that has been stored to */
    uint32_t depth;
    uint32_t sources[]; /* a bci for each slot, deepest first; VM_NO_SOURCE where paths differ */
} VmSources;

/* A state for each bci, made in `arena`; NULL where it is not known. The analysis stops once it has
 * reached `goal`, and `code` has passed vm_method_prepare. */
VmSources **vm_find_sources(CfArena *arena, const CfClass *file, const CfCode *code, uint32_t goal);

static inline bool vm_may_be_assigned(const VmSources *state, uint32_t local)
{
    return local >= 64 || (state->assigned >> local & 1);
}
