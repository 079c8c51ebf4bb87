/* What each instruction demands of the frame and does to it (JVMS 4.10.1.9, 4.10.2.2). */
#include "frame.h"

/* Loads, stores and returns come in runs of opcodes with these types, then one for references. */
static const VfType run_types[] = {VF_INT, VF_LONG, VF_FLOAT, VF_DOUBLE};
static const char array_run_letters[] = "IJFDLBCS";

static VfType constant_type(VfVerifier *v, uint16_t index)
{
    static const VfType of_tag[] = {
        [CF_TAG_INTEGER] = VF_INT,
        [CF_TAG_FLOAT] = VF_FLOAT,
        [CF_TAG_LONG] = VF_LONG,
        [CF_TAG_DOUBLE] = VF_DOUBLE,
        [CF_TAG_CLASS] = VF_CLASS,
        [CF_TAG_STRING] = VF_STRING,
        [CF_TAG_METHOD_HANDLE] = VF_METHOD_HANDLE,
        [CF_TAG_METHOD_TYPE] = VF_METHOD_TYPE,
    };
    CfTag tag = cf_tag(v->file, index);

    return tag == CF_TAG_DYNAMIC
               ? vf_field_type(&v->types, cf_second(v->file, cf_second(v->file, index)))
               : of_tag[tag];
}

static VfType read_primitive(VfVerifier *v, uint16_t index, VfType wanted)
{
    VfType found = vf_local(&v->frame, index);

    if (found != wanted && vf_reject_local(v, index, found))
        vf_explain_types(v, "locals", index, found, wanted);
    return wanted;
}

static VfType read_reference(VfVerifier *v, uint16_t index)
{
    VfType found = vf_local(&v->frame, index);

    if (!vf_is_reference(found) && vf_reject_local(v, index, found))
        vf_explain_slot(v, "locals", index, found, "reference type");
    return found;
}

static void store(VfVerifier *v, uint16_t index, VfType type)
{
    if (!v->fault)
        vf_set_local(v, index, type);
}

static VfType pop_storable(VfVerifier *v)
{
    const VfFrame *frame = &v->frame;

    return frame->depth && vf_is_return_address(frame->stack[frame->depth - 1])
               ? vf_pop_slot(v)
               : vf_pop_reference(v);
}

/* `letter` is the descriptor of the components; L stands for any reference, and ? for anything. */
static bool is_array_of(VfType type, char letter)
{
    if (!vf_is_array(type))
        return type == VF_NULL;
    if (letter == '?' || letter == 'L')
        return letter == '?' || !vf_is_primitive_element(type - VF_DIMENSION);
    return type == vf_primitive_array(letter) || (letter == 'B' && type == vf_primitive_array('Z'));
}

static VfType pop_array(VfVerifier *v, CfOpcode opcode, char letter)
{
    VfType array = vf_pop_reference(v);

    if (is_array_of(array, letter))
        return array;
    if (!vf_reject(v, "Bad type on operand stack in %s", cf_op_info[opcode].mnemonic))
        return VF_NULL;
    if (letter == '?')
        vf_explain_slot(v, "stack", v->frame.depth, array, "an array type");
    else
        vf_explain_types(v, "stack", v->frame.depth, array,
                         letter == 'L' ? VF_OBJECT + VF_DIMENSION : vf_primitive_array(letter));
    return VF_NULL;
}

static void load_from_array(VfVerifier *v, CfOpcode opcode)
{
    char letter = array_run_letters[opcode - CF_OP_IALOAD];

    vf_pop(v, VF_INT);
    VfType array = pop_array(v, opcode, letter);
    if (letter != 'L')
        vf_push(v, vf_primitive_type(letter));
    else
        vf_push(v, array == VF_NULL ? VF_NULL : array - VF_DIMENSION);
}

static void store_in_array(VfVerifier *v, CfOpcode opcode)
{
    char letter = array_run_letters[opcode - CF_OP_IASTORE];

    vf_pop(v, letter == 'L' ? VF_OBJECT : vf_primitive_type(letter));
    vf_pop(v, VF_INT);
    pop_array(v, opcode, letter);
}

/* pop, dup and swap move one or two groups of slots, and no group may start inside a value. */
static void shuffle(VfVerifier *v, CfOpcode opcode)
{
    const char *pattern = cf_op_info[opcode].stack;
    VfType taken[4];
    uint32_t pops = 0, pushes = 0;

    while (pattern[pops] != '>')
        pops++;
    const char *result = pattern + pops + 1;
    while (result[pushes])
        pushes++;
    uint32_t upper_group = pushes ? (uint32_t)(*result - '0') : 0;
    for (uint32_t i = pops; i--;) {
        taken[i] = vf_pop_slot(v);
        bool splits = vf_is_high_half(taken[i]) && (i == 0 || i == upper_group);
        if ((splits || (taken[i] == VF_TOP && !v->infers)) &&
            vf_reject(v, "Bad type on operand stack"))
            vf_explain_slot(v, "stack", v->frame.depth, taken[i], "category1 type");
    }
    if (v->frame.depth + pushes > v->code->max_stack)
        vf_reject_overflow(v);
    for (uint32_t i = 0; i < pushes && !v->fault; i++)
        v->frame.stack[v->frame.depth++] = taken[result[i] - '0'];
}

/* For instructions that the opcode table describes in full. Inference lets only the tests for null
 * take an uninitialised object. */
static void compute(VfVerifier *v, CfOpcode opcode)
{
    const char *pattern = cf_op_info[opcode].stack, *arrow = pattern;

    while (*arrow != '>')
        arrow++;
    for (const char *operand = arrow; operand-- > pattern;) {
        if (*operand != 'L')
            vf_pop(v, vf_primitive_type(*operand));
        else if (v->infers && opcode != CF_OP_IFNULL && opcode != CF_OP_IFNONNULL)
            vf_pop(v, VF_OBJECT);
        else
            vf_pop_reference(v);
    }
    if (arrow[1])
        vf_push(v, vf_primitive_type(arrow[1]));
}

static const char wrong_return[] = "Wrong return type in function";

static void return_value(VfVerifier *v, VfType type)
{
    if (v->result == VF_VOID && !v->infers)
        vf_reject(v, "Method does not expect a return value");
    else if (!vf_is_assignable(v, type, v->result))
        vf_reject_popped(v, vf_wording(v, "Bad return type", wrong_return), type, v->result);
}

static void return_nothing(VfVerifier *v)
{
    if (v->result != VF_VOID)
        vf_reject(v, "%s", vf_wording(v, "Method expects a return value", wrong_return));
    else if (v->frame.this_is_uninitialized &&
             cf_text_is(cf_utf8(v->file, v->method->name_index), "<init>"))
        vf_reject(v, "Constructor must call super() or this()%s",
                  vf_wording(v, " before return", ""));
}

static void make_array(VfVerifier *v, int32_t lengths, VfType array)
{
    while (lengths--)
        vf_pop(v, VF_INT);
    vf_push(v, array);
}

void vf_execute(VfVerifier *v, const CfInstruction *instruction)
{
    CfOpcode opcode = instruction->opcode;
    uint16_t index = instruction->index;

    switch (opcode) {
    case CF_OP_ACONST_NULL:
        vf_push(v, VF_NULL);
        break;
    case CF_OP_ICONST_M1 ... CF_OP_ICONST_5:
    case CF_OP_BIPUSH:
    case CF_OP_SIPUSH:
        vf_push(v, VF_INT);
        break;
    case CF_OP_LDC:
    case CF_OP_LDC2_W:
        vf_push(v, constant_type(v, index));
        break;
    case CF_OP_ILOAD ... CF_OP_DLOAD:
        vf_push(v, read_primitive(v, index, run_types[opcode - CF_OP_ILOAD]));
        break;
    case CF_OP_ALOAD:
        vf_push(v, read_reference(v, index));
        break;
    case CF_OP_ISTORE ... CF_OP_DSTORE:
        store(v, index, vf_pop(v, run_types[opcode - CF_OP_ISTORE]));
        break;
    case CF_OP_ASTORE:
        store(v, index, pop_storable(v));
        break;
    case CF_OP_IINC:
        read_primitive(v, index, VF_INT);
        break;
    case CF_OP_IALOAD ... CF_OP_SALOAD:
        load_from_array(v, opcode);
        break;
    case CF_OP_IASTORE ... CF_OP_SASTORE:
        store_in_array(v, opcode);
        break;
    case CF_OP_POP ... CF_OP_SWAP:
        shuffle(v, opcode);
        break;
    case CF_OP_JSR:
        vf_push(v, VF_RETURN_ADDRESS | instruction->target);
        break;
    case CF_OP_IRETURN ... CF_OP_DRETURN:
        return_value(v, vf_pop(v, run_types[opcode - CF_OP_IRETURN]));
        break;
    case CF_OP_ARETURN:
        return_value(v, vf_pop_reference(v));
        break;
    case CF_OP_RETURN:
        return_nothing(v);
        break;
    case CF_OP_GETSTATIC ... CF_OP_PUTFIELD:
        vf_access_field(v, instruction);
        break;
    case CF_OP_INVOKEVIRTUAL ... CF_OP_INVOKEDYNAMIC:
        vf_invoke(v, instruction);
        break;
    case CF_OP_NEW:
        vf_push(v, VF_UNINITIALIZED | instruction->bci);
        break;
    case CF_OP_NEWARRAY:
        make_array(v, 1, VF_NAMED + VF_DIMENSION + instruction->value - VF_FIRST_ARRAY_TYPE);
        break;
    case CF_OP_ANEWARRAY:
        make_array(v, 1, vf_class_type(&v->types, index) + VF_DIMENSION);
        break;
    case CF_OP_MULTIANEWARRAY:
        make_array(v, instruction->value, vf_class_type(&v->types, index));
        break;
    case CF_OP_ARRAYLENGTH:
        pop_array(v, opcode, '?');
        vf_push(v, VF_INT);
        break;
    case CF_OP_ATHROW:
        vf_pop(v, VF_THROWABLE);
        break;
    case CF_OP_CHECKCAST:
    case CF_OP_INSTANCEOF:
        vf_pop(v, VF_OBJECT);
        vf_push(v, opcode == CF_OP_CHECKCAST ? vf_class_type(&v->types, index) : VF_INT);
        break;
    default:
        compute(v, opcode);
    }
}
