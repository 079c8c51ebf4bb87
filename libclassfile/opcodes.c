#include <jvmkit/opcodes.h>

#define AS_INFO(id, mnemonic, byte, length, operands, flow, stack) \
    [byte] = {mnemonic, stack, length, CF_OPERANDS_##operands, CF_FLOW_##flow},
const CfOpInfo cf_op_info[256] = {CF_OPCODES(AS_INFO)};
