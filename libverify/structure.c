/* The static constraints (JVMS 4.9.1), and the tables that point into the code. */
#include "verifier.h"

enum { FREE_PADDING_VERSION = 51, VARIABLE_ROW = 10 };

void vf_find_instructions(VfVerifier *v)
{
    const CfCode *code = v->code;
    uint8_t *marks = v->marks = vf_alloc_bounded(v, code->length + 1);

    for (uint32_t bci = 0, length; bci < code->length; bci += length) {
        CfInstruction instruction;

        length = cf_op_info[code->bytes[bci]].length;
        if (!length && cf_decode(code, bci, &instruction))
            length = instruction.length;
        if (!length || length > code->length - bci) {
            v->bci = (int32_t)bci;
            if (vf_reject(v, "Bad instruction"))
                vf_explain(v, "The instruction is unknown, malformed or incomplete.");
            return;
        }
        marks[bci] = VF_STARTS_INSTRUCTION | (code->bytes[bci] == CF_OP_NEW ? VF_STARTS_NEW : 0);
    }
}

static bool has_zero_padding(const CfCode *code, uint32_t bci)
{
    while (++bci % 4)
        if (code->bytes[bci])
            return false;
    return true;
}

static const char *operand_rule(const CfInstruction *instruction)
{
    switch (cf_op_info[instruction->opcode].operands) {
    case CF_OPERANDS_LOCAL:
    case CF_OPERANDS_IINC:
        return "Illegal local variable number";
    case CF_OPERANDS_LOOKUP:
        return "Bad lookupswitch instruction";
    default:
        return "Illegal operand";
    }
}

void vf_check_operands(VfVerifier *v, const CfInstruction *instruction)
{
    const char *problem = cf_operand_problem(v->file, v->code, instruction);

    if (problem && vf_reject(v, "%s", operand_rule(instruction)))
        vf_explain(v, "%c%s.", g_ascii_toupper(*problem), problem + 1);
    if (instruction->cases && v->file->major_version < FREE_PADDING_VERSION &&
        !has_zero_padding(v->code, instruction->bci))
        vf_reject(v, "Nonzero padding byte in lookupswitch or tableswitch");
}

static bool ends_instruction(const VfVerifier *v, uint32_t bci)
{
    return bci == v->code->length || vf_starts_instruction(v, bci);
}

static void check_catch_type(VfVerifier *v, const CfHandler *row)
{
    VfType type = vf_class_type(&v->types, row->catch_type);

    if (!vf_is_assignable(v, type, VF_THROWABLE) &&
        vf_reject(v, "Catch type is not a subclass of Throwable in exception handler %u",
                  row->target))
        vf_explain(v, "The handler catches %.*s.", CF_TEXT_ARGS(cf_name(v->file, row->catch_type)));
}

void vf_check_exception_table(VfVerifier *v)
{
    for (uint32_t i = 0; i < v->code->handler_count && !v->fault; i++) {
        /* HotSpot loads the catch types in this order. */
        const CfHandler *row = &v->code->handlers[v->infers ? v->code->handler_count - 1 - i : i];

        if (!vf_starts_instruction(v, row->start))
            vf_malformed(v, "Illegal exception table start_pc %u", row->start);
        else if (!ends_instruction(v, row->end))
            vf_malformed(v, "Illegal exception table end_pc %u", row->end);
        else if (!vf_starts_instruction(v, row->target) || (v->infers && !row->target))
            vf_malformed(v, "Illegal exception table handler_pc %u", row->target);
        else if (row->catch_type)
            check_catch_type(v, row);
    }
}

void vf_check_variable_tables(VfVerifier *v)
{
    for (uint32_t i = 0; i < v->code->attributes.count; i++) {
        const CfAttribute *table = &v->code->attributes.items[i];

        if (table->kind != CF_ATTR_LOCAL_VARIABLE_TABLE)
            continue;
        for (uint32_t at = 2; at < table->length; at += VARIABLE_ROW) {
            uint32_t start = cf_u2(table->data + at), length = cf_u2(table->data + at + 2);

            if (!vf_starts_instruction(v, start))
                vf_malformed(v, "Illegal local variable table start_pc %u", start);
            else if (!ends_instruction(v, start + length))
                vf_malformed(v, "Illegal local variable table length %u", length);
        }
    }
}
