/* Decoding of instructions (JVMS 6.5). */
#include <jvmkit/bytecode.h>
#include <jvmkit/descriptor.h>

enum { TABLE_HEADER = 12, LOOKUP_HEADER = 8 };

static int32_t s4(const uint8_t *at)
{
    return (int32_t)cf_u4(at);
}

static void fold_short_form(CfInstruction *instruction)
{
    uint32_t opcode = instruction->opcode;

    switch (opcode) {
    case CF_OP_ICONST_M1 ... CF_OP_ICONST_5:
        instruction->value = (int32_t)opcode - CF_OP_ICONST_0;
        break;
    case CF_OP_ILOAD_0 ... CF_OP_ALOAD_3:
        instruction->opcode = CF_OP_ILOAD + (opcode - CF_OP_ILOAD_0) / 4;
        instruction->index = (opcode - CF_OP_ILOAD_0) % 4;
        break;
    case CF_OP_ISTORE_0 ... CF_OP_ASTORE_3:
        instruction->opcode = CF_OP_ISTORE + (opcode - CF_OP_ISTORE_0) / 4;
        instruction->index = (opcode - CF_OP_ISTORE_0) % 4;
        break;
    default:
        break;
    }
}

static bool decode_wide(const uint8_t *at, uint32_t left, CfInstruction *instruction)
{
    if (left < 4)
        return false;
    instruction->opcode = at[1];
    instruction->index = cf_u2(at + 2);
    instruction->length = at[1] == CF_OP_IINC ? 6 : 4;
    if (at[1] != CF_OP_IINC || left < 6)
        return cf_op_info[at[1]].operands == CF_OPERANDS_LOCAL;
    instruction->value = (int16_t)cf_u2(at + 4);
    return true;
}

static bool decode_switch(const uint8_t *at, uint32_t left, CfInstruction *instruction)
{
    bool is_table = instruction->opcode == CF_OP_TABLESWITCH;
    uint32_t padded = 4 - instruction->bci % 4;
    uint32_t header = padded + (is_table ? TABLE_HEADER : LOOKUP_HEADER);

    if (left < header)
        return false;
    const uint8_t *fields = at + padded;
    int64_t count = is_table ? (int64_t)s4(fields + 8) - s4(fields + 4) + 1 : s4(fields + 4);
    int64_t length = header + count * (is_table ? 4 : 8);
    if (count < is_table || length > left)
        return false;
    instruction->target = instruction->bci + cf_u4(fields);
    instruction->case_count = (uint32_t)count;
    instruction->cases = at + header;
    instruction->length = (uint32_t)length;
    return true;
}

bool cf_decode(const CfCode *code, uint32_t bci, CfInstruction *instruction)
{
    if (bci >= code->length)
        return false;
    const uint8_t *at = code->bytes + bci;
    const CfOpInfo *info = &cf_op_info[*at];
    uint32_t left = code->length - bci;

    *instruction = (CfInstruction){.opcode = *at, .bci = bci, .length = info->length};
    if (!info->mnemonic || info->length > left)
        return false;
    switch ((CfOperands)info->operands) {
    case CF_OPERANDS_NONE:
        fold_short_form(instruction);
        break;
    case CF_OPERANDS_BYTE:
        instruction->value = (int8_t)at[1];
        break;
    case CF_OPERANDS_ARRAY_TYPE:
        instruction->value = at[1];
        break;
    case CF_OPERANDS_SHORT:
        instruction->value = (int16_t)cf_u2(at + 1);
        break;
    case CF_OPERANDS_POOL_BYTE:
    case CF_OPERANDS_LOCAL:
        instruction->index = at[1];
        break;
    case CF_OPERANDS_POOL:
    case CF_OPERANDS_DYNAMIC:
        instruction->opcode = *at == CF_OP_LDC_W ? CF_OP_LDC : *at;
        instruction->index = cf_u2(at + 1);
        break;
    case CF_OPERANDS_INTERFACE:
    case CF_OPERANDS_DIMENSIONS:
        instruction->index = cf_u2(at + 1);
        instruction->value = at[3];
        break;
    case CF_OPERANDS_IINC:
        instruction->index = at[1];
        instruction->value = (int8_t)at[2];
        break;
    case CF_OPERANDS_BRANCH:
        instruction->target = bci + (uint32_t)(int16_t)cf_u2(at + 1);
        break;
    case CF_OPERANDS_BRANCH_WIDE:
        instruction->opcode = *at == CF_OP_GOTO_W ? CF_OP_GOTO : CF_OP_JSR;
        instruction->target = bci + cf_u4(at + 1);
        break;
    case CF_OPERANDS_TABLE:
    case CF_OPERANDS_LOOKUP:
        return decode_switch(at, left, instruction);
    case CF_OPERANDS_WIDE:
        return decode_wide(at, left, instruction);
    }
    return true;
}

CfCase cf_switch_case(const CfInstruction *instruction, uint32_t n)
{
    const uint8_t *cases = instruction->cases;

    /* A table's lowest key and its highest lie just before its cases. */
    if (instruction->opcode == CF_OP_TABLESWITCH)
        return (CfCase){(int32_t)(cf_u4(cases - 8) + n),
                        instruction->bci + cf_u4(cases + (size_t)n * 4)};
    cases += (size_t)n * 8;
    return (CfCase){s4(cases), instruction->bci + cf_u4(cases + 4)};
}

uint32_t cf_target_count(const CfInstruction *instruction)
{
    CfFlow flow = cf_op_info[instruction->opcode].flow;

    return flow == CF_FLOW_NEXT || flow == CF_FLOW_END ? 0 : instruction->case_count + 1;
}

uint32_t cf_target(const CfInstruction *instruction, uint32_t n)
{
    return n < instruction->case_count ? cf_switch_case(instruction, n).target
                                       : instruction->target;
}

/* By the first character of a descriptor: its type on the stack. */
static const char stack_types[128] = {
    ['Z'] = 'I', ['B'] = 'I', ['C'] = 'I', ['S'] = 'I', ['I'] = 'I', ['J'] = 'J',
    ['F'] = 'F', ['D'] = 'D', ['L'] = 'L', ['['] = 'L', ['V'] = 'V', [0] = 'V'};

static inline CfStackEffect effect(uint32_t pops, char type)
{
    return (CfStackEffect){(uint16_t)pops, (uint16_t)cf_type_slots(type), stack_types[type & 0x7f],
                           NULL};
}

static CfStackEffect fixed_effect(const CfOpInfo *info)
{
    if (info->pushed >= '0' && info->pushed <= '9')
        return (CfStackEffect){info->pops, info->pushes, 'V', info->stack + info->pops + 1};
    return (CfStackEffect){info->pops, info->pushes, stack_types[(uint8_t)info->pushed], NULL};
}

static CfStackEffect call_effect(CfText descriptor, uint32_t receivers)
{
    CfParameters p = cf_parameters(descriptor);
    uint32_t pops = receivers;

    while (cf_parameters_next(&p))
        pops += cf_type_slots(p.type.bytes[0]);
    return effect(pops, p.type.bytes[p.type.length + 1]); /* past the closing parenthesis */
}

static char constant_type(const CfClass *cls, uint16_t index)
{
    CfTag tag = cf_tag(cls, index);

    if (tag == CF_TAG_DYNAMIC)
        return cf_ref_descriptor(cls, index).bytes[0];
    return tag <= CF_TAG_DOUBLE ? "IFJD"[tag - CF_TAG_INTEGER] : (char)'L';
}

CfStackEffect cf_stack_effect(const CfClass *cls, const CfInstruction *instruction)
{
    CfOpcode opcode = instruction->opcode;

    if (cf_op_info[opcode].stack[0] != '?')
        return fixed_effect(&cf_op_info[opcode]);
    if (opcode == CF_OP_MULTIANEWARRAY)
        return effect((uint32_t)instruction->value, 'L');
    if (opcode <= CF_OP_LDC2_W)
        return effect(0, constant_type(cls, instruction->index));

    CfText descriptor = cf_ref_descriptor(cls, instruction->index);
    if (opcode == CF_OP_GETSTATIC || opcode == CF_OP_GETFIELD)
        return effect(opcode == CF_OP_GETFIELD, descriptor.bytes[0]);
    if (opcode == CF_OP_PUTSTATIC || opcode == CF_OP_PUTFIELD)
        return effect((opcode == CF_OP_PUTFIELD) + cf_type_slots(descriptor.bytes[0]), 'V');
    bool has_receiver = opcode != CF_OP_INVOKESTATIC && opcode != CF_OP_INVOKEDYNAMIC;
    return call_effect(descriptor, has_receiver);
}

bool cf_number(const CfClass *cls, uint16_t index, uint64_t *bits)
{
    CfTag tag = cf_tag(cls, index);

    if (tag < CF_TAG_INTEGER || tag > CF_TAG_DOUBLE)
        return false;
    *bits = tag <= CF_TAG_FLOAT ? cf_bits32(cls, index) : cf_bits64(cls, index);
    return true;
}

bool cf_literal(const CfClass *cls, const CfInstruction *instruction, uint64_t *bits)
{
    static const uint64_t constants[] = {
        [CF_OP_LCONST_1] = 1,
        [CF_OP_FCONST_1] = 0x3f800000,
        [CF_OP_FCONST_2] = 0x40000000,
        [CF_OP_DCONST_1] = 0x3ff0000000000000,
    };

    switch (instruction->opcode) {
    case CF_OP_ICONST_M1 ... CF_OP_ICONST_5:
    case CF_OP_BIPUSH:
    case CF_OP_SIPUSH:
        *bits = (uint32_t)instruction->value;
        return true;
    case CF_OP_ACONST_NULL:
    case CF_OP_LCONST_0 ... CF_OP_DCONST_1:
        *bits = constants[instruction->opcode];
        return true;
    case CF_OP_LDC:
    case CF_OP_LDC2_W:
        return cf_number(cls, instruction->index, bits);
    default:
        return false;
    }
}
