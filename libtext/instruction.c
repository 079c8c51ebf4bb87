#include "instruction.h"
#include <jvmkit/vocabulary.h>

static void add_number(GString *out, uint32_t bci, G_GNUC_UNUSED const void *context)
{
    text_add_int(out, (int32_t)bci, 0);
}

void instruction_add_operands(GString *out, const CfInstruction *instruction, CfOperands operands,
                              TargetWriter *write_target, const void *context)
{
    const char *array_type = cf_array_type_name((uint32_t)instruction->value);

    if (operands == CF_OPERANDS_LOCAL || operands == CF_OPERANDS_IINC)
        g_string_append_printf(out, " %u", instruction->index);
    if (operands == CF_OPERANDS_ARRAY_TYPE && array_type)
        g_string_append_printf(out, " %s", array_type);
    else if (operands == CF_OPERANDS_ARRAY_TYPE || operands_have_value(operands))
        g_string_append_printf(out, " %d", instruction->value);
    for (uint32_t n = 0; n < cf_target_count(instruction); n++) {
        if (n < instruction->case_count)
            g_string_append_printf(out, " %d:", cf_switch_case(instruction, n).key);
        else
            text_add(out, instruction->cases ? " default:" : " ");
        (write_target ? write_target : add_number)(out, cf_target(instruction, n), context);
    }
}

void instruction_add(GString *out, const CfClass *cls, const CfInstruction *instruction,
                     const uint8_t *at)
{
    text_add(out, *at == CF_OP_WIDE ? "wide " : "");
    text_add(out, instruction_mnemonic(at));
    if (operands_use_pool(instruction_operands(at))) {
        const char *quote = cf_tag(cls, instruction->index) == CF_TAG_STRING ? "\"" : "";

        g_string_append_printf(out, " #%u %s", instruction->index, quote);
        constant_add(out, cls, instruction->index);
        text_add(out, quote);
    }
    instruction_add_operands(out, instruction, instruction_operands(at), NULL, NULL);
}
