/* The static constraints on code (JVMS 4.9.1). Each check gives the problem, or NULL. */
#include <jvmkit/bytecode.h>
#include <jvmkit/descriptor.h>

enum { MAX_DIMENSIONS = 255, FIRST_ARRAY_TYPE = 4, LAST_ARRAY_TYPE = 11 };

const char cf_wrong_entry[] = "the operand is the wrong kind of constant";

static const char *check_constant(const CfClass *cls, const CfInstruction *instruction)
{
    CfTag tag = cf_tag(cls, instruction->index);

    if (!cf_tag_is_loadable(tag) || (tag == CF_TAG_CLASS && cls->major_version < 49))
        return cf_wrong_entry;
    bool is_wide = cf_stack_effect(cls, instruction).pushes == 2;
    return is_wide == (instruction->opcode == CF_OP_LDC2_W) ? NULL : cf_wrong_entry;
}

static bool may_invoke(const CfClass *cls, CfOpcode opcode, CfTag tag)
{
    if (opcode == CF_OP_INVOKEDYNAMIC)
        return tag == CF_TAG_INVOKE_DYNAMIC;
    if (opcode == CF_OP_INVOKEINTERFACE)
        return tag == CF_TAG_INTERFACE_METHODREF;
    return tag == CF_TAG_METHODREF || (tag == CF_TAG_INTERFACE_METHODREF &&
                                       opcode != CF_OP_INVOKEVIRTUAL && cls->major_version >= 52);
}

static const char *check_invoke(const CfClass *cls, const CfInstruction *call, const uint8_t *at)
{
    if (!may_invoke(cls, call->opcode, cf_tag(cls, call->index)))
        return cf_wrong_entry;
    CfText name = cf_ref_name(cls, call->index);
    if (name.bytes[0] == '<' &&
        !(call->opcode == CF_OP_INVOKESPECIAL && cf_text_is(name, "<init>")))
        return "an initializer cannot be called this way";
    if (call->opcode == CF_OP_INVOKEDYNAMIC)
        return at[3] || at[4] ? "the last two operand bytes must be zero" : NULL;
    if (call->opcode != CF_OP_INVOKEINTERFACE)
        return NULL;
    if (at[3] != 1 + cf_parameter_slots(cf_ref_descriptor(cls, call->index)))
        return "the count of arguments does not match the descriptor";
    return at[4] ? "the last operand byte must be zero" : NULL;
}

static const char *check_class_operand(const CfClass *cls, const CfInstruction *instruction)
{
    if (cf_tag(cls, instruction->index) != CF_TAG_CLASS)
        return cf_wrong_entry;
    CfText name = cf_name(cls, instruction->index);
    int32_t dimensions = 0;
    while ((uint32_t)dimensions < name.length && name.bytes[dimensions] == '[')
        dimensions++;
    switch (instruction->opcode) {
    case CF_OP_NEW:
        return dimensions ? "new cannot make an array" : NULL;
    case CF_OP_ANEWARRAY:
        return dimensions >= MAX_DIMENSIONS ? "the array has too many dimensions" : NULL;
    case CF_OP_MULTIANEWARRAY:
        return instruction->value < 1 || instruction->value > dimensions
                   ? "illegal number of dimensions"
                   : NULL;
    default:
        return NULL;
    }
}

static const char *check_local(const CfCode *code, const CfInstruction *instruction)
{
    CfOpcode opcode = instruction->opcode;
    bool is_wide = opcode == CF_OP_LLOAD || opcode == CF_OP_DLOAD || opcode == CF_OP_LSTORE ||
                   opcode == CF_OP_DSTORE;

    return instruction->index + is_wide < code->max_locals ? NULL : "no such local variable";
}

static const char *check_keys(const CfInstruction *lookup)
{
    for (uint32_t n = 1; n < lookup->case_count; n++)
        if (cf_switch_case(lookup, n - 1).key >= cf_switch_case(lookup, n).key)
            return "the keys are not in increasing order";
    return NULL;
}

const char *cf_operand_problem(const CfClass *cls, const CfCode *code,
                               const CfInstruction *instruction)
{
    if ((instruction->opcode == CF_OP_JSR || instruction->opcode == CF_OP_RET) &&
        cls->major_version >= 51)
        return "subroutines are illegal from class file version 51";
    switch (instruction->opcode) {
    case CF_OP_LDC:
    case CF_OP_LDC2_W:
        return check_constant(cls, instruction);
    case CF_OP_ILOAD ... CF_OP_ALOAD:
    case CF_OP_ISTORE ... CF_OP_ASTORE:
    case CF_OP_IINC:
    case CF_OP_RET:
        return check_local(code, instruction);
    case CF_OP_LOOKUPSWITCH:
        return check_keys(instruction);
    case CF_OP_GETSTATIC ... CF_OP_PUTFIELD:
        return cf_tag(cls, instruction->index) == CF_TAG_FIELDREF ? NULL : cf_wrong_entry;
    case CF_OP_INVOKEVIRTUAL ... CF_OP_INVOKEDYNAMIC:
        return check_invoke(cls, instruction, code->bytes + instruction->bci);
    case CF_OP_NEW:
    case CF_OP_ANEWARRAY:
    case CF_OP_CHECKCAST:
    case CF_OP_INSTANCEOF:
    case CF_OP_MULTIANEWARRAY:
        return check_class_operand(cls, instruction);
    case CF_OP_NEWARRAY:
        return instruction->value < FIRST_ARRAY_TYPE || instruction->value > LAST_ARRAY_TYPE
                   ? "illegal array type"
                   : NULL;
    default:
        return NULL;
    }
}

enum { STARTS = 1, BRANCHES = 2 };

static bool starts_instruction(const CfCode *code, const uint8_t *marks, uint32_t bci)
{
    return bci < code->length && marks[bci];
}

static const char *check_targets(const CfCode *code, const uint8_t *marks, uint32_t bci)
{
    CfInstruction branch;

    cf_decode(code, bci, &branch);
    for (uint32_t n = 0; n < cf_target_count(&branch); n++)
        if (!starts_instruction(code, marks, cf_target(&branch, n)))
            return "the target is not the start of an instruction";
    return NULL;
}

static bool fail_at(uint32_t bci, const char *problem, GError **error)
{
    g_set_error(error, CF_ERROR, CF_ERROR_CODE, "at bytecode index %u: %s", bci, problem);
    return false;
}

bool cf_code_check(const CfClass *cls, const CfCode *code, GError **error)
{
    g_autofree uint8_t *marks = g_malloc0(code->length + 1);
    CfInstruction instruction;
    const char *problem;

    for (uint32_t bci = 0; bci < code->length; bci += instruction.length) {
        if (!cf_decode(code, bci, &instruction))
            return fail_at(bci, "illegal or incomplete instruction", error);
        if ((problem = cf_operand_problem(cls, code, &instruction)))
            return fail_at(bci, problem, error);
        marks[bci] = cf_target_count(&instruction) ? BRANCHES : STARTS;
    }
    for (uint32_t bci = 0; bci < code->length; bci++)
        if (marks[bci] == BRANCHES && (problem = check_targets(code, marks, bci)))
            return fail_at(bci, problem, error);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const CfHandler *row = &code->handlers[i];

        if (!starts_instruction(code, marks, row->start) ||
            !starts_instruction(code, marks, row->target) ||
            (row->end != code->length && !starts_instruction(code, marks, row->end)))
            return fail_at(row->start, "an exception handler splits an instruction", error);
    }
    return true;
}
