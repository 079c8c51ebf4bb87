#include "verifier.h"

void vf_infer_types(VfVerifier *v)
{
    CfInstruction instruction;

    vf_find_instructions(v);
    for (uint32_t bci = 0; cf_decode(v->code, bci, &instruction); bci += instruction.length)
        vf_check_operands(v, &instruction);
}
