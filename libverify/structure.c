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

static bool reject_entry(VfVerifier *v, uint16_t index)
{
    bool exists = index && index < v->file->pool_count;

    if (v->infers)
        return vf_reject(v,
                         exists ? "Illegal type in constant pool" : "Illegal constant pool index");
    g_autofree char *name =
        g_strdup_printf("%.*s", CF_TEXT_ARGS(cf_name(v->file, v->file->this_index)));
    return vf_reject(v, "Illegal %s %u in class %s",
                     exists ? "type at constant pool entry" : "constant pool index", index,
                     g_strdelimit(name, "/", '.'));
}

static const char *operand_rule(const VfVerifier *v, CfOpcode opcode)
{
    static const char no_local[] = "Illegal local variable number";

    switch (opcode) {
    case CF_OP_ILOAD ... CF_OP_ALOAD:
    case CF_OP_IINC:
    case CF_OP_RET:
        return no_local;
    case CF_OP_ISTORE ... CF_OP_ASTORE:
        return vf_wording(v, "Local variable table overflow", no_local);
    case CF_OP_INVOKEVIRTUAL ... CF_OP_INVOKESTATIC:
        return vf_wording(v, "Illegal call to internal method",
                          "Must call initializers using invokespecial");
    case CF_OP_LOOKUPSWITCH:
        return vf_wording(v, "Bad lookupswitch instruction", "Unsorted lookup switch");
    default:
        return "Illegal operand";
    }
}

void vf_check_operands(VfVerifier *v, const CfInstruction *instruction)
{
    const char *problem = cf_operand_problem(v->file, v->code, instruction);

    if (problem &&
        (problem == cf_wrong_entry ? reject_entry(v, instruction->index)
                                   : vf_reject(v, "%s", operand_rule(v, instruction->opcode))))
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

    if (vf_is_assignable(v, type, VF_THROWABLE))
        return;
    if (v->infers
            ? vf_reject(v, "catch_type not a subclass of Throwable")
            : vf_reject(v, "Catch type is not a subclass of Throwable in exception handler %u",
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
