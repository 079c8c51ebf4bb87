/* The listing of instructions, exception tables and stack maps. */
#include "printer.h"
#include <jvmkit/descriptor.h>

static void print_switch(Printer *p, const CfInstruction *instruction)
{
    uint32_t count = instruction->case_count;

    if (instruction->opcode == CF_OP_TABLESWITCH)
        say(p, "{ // %d to %d\n", cf_switch_case(instruction, 0).key,
            cf_switch_case(instruction, count - 1).key);
    else
        say(p, "{ // %u\n", count);
    for (uint32_t n = 0; n < count; n++) {
        CfCase row = cf_switch_case(instruction, n);

        say(p, "      %12d: %d\n", row.key, (int32_t)row.target);
    }
    say(p, "           default: %d\n      }", (int32_t)instruction->target);
}

static void print_operands(Printer *p, const CfInstruction *instruction, const uint8_t *at,
                           CfOperands operands)
{
    const char *array_type;

    switch (operands) {
    case CF_OPERANDS_BYTE:
    case CF_OPERANDS_SHORT:
        say_number(p, "", instruction->value);
        break;
    case CF_OPERANDS_LOCAL:
        say_number(p, "", instruction->index);
        break;
    case CF_OPERANDS_IINC:
        say(p, "%u, %d", instruction->index, instruction->value);
        break;
    case CF_OPERANDS_BRANCH:
    case CF_OPERANDS_BRANCH_WIDE:
        say_number(p, "", (int32_t)instruction->target);
        break;
    case CF_OPERANDS_POOL_BYTE:
    case CF_OPERANDS_POOL:
        say_number(p, "#", instruction->index);
        start_comment(p);
        say_constant(p, instruction->index);
        break;
    case CF_OPERANDS_INTERFACE:
    case CF_OPERANDS_DYNAMIC:
    case CF_OPERANDS_DIMENSIONS:
        say(p, "#%u,  %u\t", instruction->index, at[3]);
        say_constant(p, instruction->index);
        break;
    case CF_OPERANDS_ARRAY_TYPE:
        array_type = cf_array_type_name((uint32_t)instruction->value);
        say(p, " %s", array_type ? array_type : "?");
        break;
    case CF_OPERANDS_TABLE:
    case CF_OPERANDS_LOOKUP:
        print_switch(p, instruction);
        break;
    case CF_OPERANDS_NONE:
    case CF_OPERANDS_WIDE:
        break;
    }
}

static void print_instruction(Printer *p, const CfInstruction *instruction, const uint8_t *at)
{
    const CfOpInfo *info = &cf_op_info[*at == CF_OP_WIDE ? at[1] : *at];
    char wide[32];

    if (*at == CF_OP_WIDE)
        g_snprintf(wide, sizeof wide, "%s_w", info->mnemonic);
    begin_line(p);
    text_add_int(p->out, instruction->bci, 4);
    text_add(p->out, ": ");
    say_keyword(p, *at == CF_OP_WIDE ? wide : info->mnemonic, info->operands ? 14 : 0);
    print_operands(p, instruction, at, info->operands);
    end_line(p);
}

static void print_handlers(Printer *p, const CfCode *code)
{
    say(p, "Exception table:\n   from    to  target type\n");
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const CfHandler *row = &code->handlers[i];

        say(p, "   %5u %5u %5u   %s", row->start, row->end, row->target,
            row->catch_type ? "Class " : "any");
        if (row->catch_type)
            say_value(p, row->catch_type);
        say(p, "\n");
    }
}

void print_instructions(Printer *p, const CfCode *code)
{
    CfInstruction instruction;

    for (uint32_t bci = 0; cf_decode(code, bci, &instruction); bci += instruction.length)
        print_instruction(p, &instruction, code->bytes + bci);
    if (code->handler_count)
        print_handlers(p, code);
}

void print_code(Printer *p, const CfMember *method)
{
    const CfCode *code = method->code;
    CfText descriptor = cf_utf8_or_unknown(p->cls, method->descriptor_index);

    say(p, "stack=%u, locals=%u, args_size=", code->max_stack, code->max_locals);
    if (cf_is_method_descriptor(descriptor))
        say(p, "%u\n", cf_parameter_count(descriptor) + !(method->access & CF_ACC_STATIC));
    else
        say(p, "?\n");
    print_instructions(p, code);
    print_attributes(p, code->attributes, method);
}

static void print_types(Printer *p, CfReader *in, const char *name, uint32_t count)
{
    static const char *const words[] = {"top", "int", "float", "double", "long", "null", "this"};

    say(p, "%s = [", name);
    for (uint32_t left = count; more(in, &left);) {
        uint8_t tag = cf_read_u1(in);

        say(p, " ");
        if (tag < G_N_ELEMENTS(words))
            say(p, "%s", words[tag]);
        else if (tag == CF_ITEM_OBJECT)
            say_constant(p, cf_read_u2(in));
        else if (tag == CF_ITEM_UNINITIALIZED)
            say(p, "uninitialized %u", cf_read_u2(in));
        else
            cf_reader_fail(in);
        say(p, "%s", left ? "," : " ");
    }
    say(p, "]\n");
}

static void print_frame_contents(Printer *p, CfReader *in)
{
    print_types(p, in, "locals", cf_read_u2(in));
    print_types(p, in, "stack", cf_read_u2(in));
}

static const char *frame_form(uint32_t type)
{
    switch (type) {
    case CF_FRAME_SAME ... CF_FRAME_ONE_ITEM - 1:
        return "same";
    case CF_FRAME_ONE_ITEM ... CF_FRAME_RESERVED - 1:
        return "same_locals_1_stack_item";
    case CF_FRAME_ONE_ITEM_EXTENDED:
        return "same_locals_1_stack_item_frame_extended";
    case CF_FRAME_CHOP ... CF_FRAME_SAME_EXTENDED - 1:
        return "chop";
    case CF_FRAME_SAME_EXTENDED:
        return "same_frame_extended";
    case CF_FRAME_APPEND ... CF_FRAME_FULL - 1:
        return "append";
    case CF_FRAME_FULL:
        return "full_frame";
    default:
        return NULL;
    }
}

static void print_frame(Printer *p, CfReader *in)
{
    uint32_t type = cf_read_u1(in);

    if (!frame_form(type)) {
        cf_reader_fail(in);
        return;
    }
    say(p, "frame_type = %u /* %s */\n", type, frame_form(type));
    p->depth++;
    if (type >= CF_FRAME_RESERVED)
        say(p, "offset_delta = %u\n", cf_read_u2(in));
    if (type == CF_FRAME_FULL)
        print_frame_contents(p, in);
    else if (type >= CF_FRAME_APPEND)
        print_types(p, in, "locals", type - CF_FRAME_SAME_EXTENDED);
    else if (type >= CF_FRAME_ONE_ITEM && type <= CF_FRAME_ONE_ITEM_EXTENDED)
        print_types(p, in, "stack", 1);
    p->depth--;
}

static void print_micro_frame(Printer *p, CfReader *in)
{
    say(p, "frame_type = %u offset = %u\n", CF_FRAME_FULL, cf_read_u2(in));
    p->depth++;
    print_frame_contents(p, in);
    p->depth--;
}

static void print_frames(Printer *p, CfReader *in, AttributePrinter *print)
{
    uint32_t left = cf_read_u2(in);

    say(p, " number_of_entries = %u\n", left);
    while (more(in, &left))
        print(p, in);
}

void print_stack_map_table(Printer *p, CfReader *in)
{
    print_frames(p, in, print_frame);
}

void print_stack_map(Printer *p, CfReader *in)
{
    print_frames(p, in, print_micro_frame);
}
