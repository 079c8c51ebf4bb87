/* The instructions that use fields and methods. */
#include "frame.h"

static VfType owner_of(VfVerifier *v, uint16_t index)
{
    return vf_class_type(&v->types, cf_first(v->file, index));
}

static uint16_t descriptor_of(const VfVerifier *v, uint16_t index)
{
    return cf_second(v->file, cf_second(v->file, index));
}

static bool clones_array(VfVerifier *v, uint16_t index, VfType receiver)
{
    return vf_is_array(receiver) && owner_of(v, index) == VF_OBJECT &&
           cf_text_is(cf_ref_name(v->file, index), "clone");
}

/* JVMS 4.10.1.8 */
static void check_protected(VfVerifier *v, uint16_t index, VfType receiver, const char *message)
{
    if (receiver != v->this_type && vf_is_protected(v, index) &&
        !clones_array(v, index, receiver) && !vf_may_use_protected(v, receiver))
        vf_reject_popped(v, vf_wording(v, message, "Bad access to protected data"), receiver,
                         v->this_type);
}

/* The order in which classes are loaded shows. Type checking goes from the last operand to the
 * first. Inference pops them all as any object, and then settles each from the first. */
static VfType pop_operand(VfVerifier *v, VfType wanted)
{
    return vf_pop(v, v->infers && vf_is_named(wanted) ? VF_OBJECT : wanted);
}

static void settle_operand(VfVerifier *v, uint32_t slot, VfType wanted, const char *message)
{
    if (v->infers && !v->fault && !vf_is_assignable(v, v->frame.stack[slot], wanted) &&
        vf_reject(v, "%s", message))
        vf_explain_types(v, "stack", slot, v->frame.stack[slot], wanted);
}

static const char wrong_holder[] = "Incompatible type for getting or setting field";

static void get_field(VfVerifier *v, uint16_t index)
{
    VfType holder = pop_operand(v, owner_of(v, index));

    settle_operand(v, v->frame.depth, owner_of(v, index), wrong_holder);
    check_protected(v, index, holder, "Bad access to protected data in getfield");
}

/* A constructor may set its own class's fields before it calls another constructor. */
static bool is_own_field(VfVerifier *v, uint16_t index)
{
    return owner_of(v, index) == v->this_type && vf_declares_field(v, index);
}

/* HotSpot's inference lets it store the object itself there, too. */
static void admit_this_as_value(VfVerifier *v, uint16_t index)
{
    VfType *value = v->frame.depth ? &v->frame.stack[v->frame.depth - 1] : NULL;

    if (value && *value == VF_UNINITIALIZED_THIS && is_own_field(v, index))
        *value = v->this_type;
}

static void put_field(VfVerifier *v, uint16_t index)
{
    VfType holder = vf_pop_slot(v), owner = owner_of(v, index);

    if (holder == VF_UNINITIALIZED_THIS && is_own_field(v, index))
        return;
    if (!vf_is_assignable(v, holder, owner))
        vf_reject_popped(v, vf_wording(v, "Bad type on operand stack in putfield", wrong_holder),
                         holder, owner);
    check_protected(v, index, holder, "Bad access to protected data in putfield");
}

void vf_access_field(VfVerifier *v, const CfInstruction *instruction)
{
    uint16_t index = instruction->index;
    CfOpcode opcode = instruction->opcode;
    VfType type = vf_field_type(&v->types, descriptor_of(v, index));

    if (opcode >= CF_OP_GETFIELD && !v->infers && vf_is_array(owner_of(v, index)))
        vf_reject(v, "Expecting reference to class at constant pool index %u", index);
    if (opcode == CF_OP_GETFIELD)
        get_field(v, index);
    if (opcode == CF_OP_GETFIELD || opcode == CF_OP_GETSTATIC) {
        vf_push(v, type);
        return;
    }
    if (opcode == CF_OP_PUTFIELD && v->infers)
        admit_this_as_value(v, index);
    pop_operand(v, type);
    uint32_t slot = v->frame.depth;
    if (opcode == CF_OP_PUTFIELD)
        put_field(v, index);
    settle_operand(v, slot, type, "Bad type in putfield/putstatic");
}

bool vf_calls_constructor(const VfVerifier *v, const CfInstruction *instruction)
{
    return instruction->opcode == CF_OP_INVOKESPECIAL &&
           cf_ref_name(v->file, instruction->index).bytes[0] == '<';
}

static const char wrong_constructor[] = "Call to wrong initialization method";

static void construct_this(VfVerifier *v, VfType owner)
{
    if (owner != v->this_type && owner != v->super_type) {
        if (vf_reject(v, "%s", vf_wording(v, "Bad <init> method call", wrong_constructor)))
            vf_explain(v, "The constructor is of neither this class nor its superclass.");
        return;
    }
    vf_replace_type(v, VF_UNINITIALIZED_THIS, v->this_type);
    v->frame.this_is_uninitialized = false;
}

static void construct_new(VfVerifier *v, uint16_t index, VfType object)
{
    /* A stack map may name a new that lies ahead, whose operand has not been checked yet. */
    uint16_t operand = cf_u2(v->code->bytes + (object & VF_BCI_MASK) + 1);
    VfType owner = owner_of(v, index);

    if (cf_tag(v->file, operand) != CF_TAG_CLASS || vf_class_type(&v->types, operand) != owner) {
        if (vf_reject(v, "%s", vf_wording(v, "Call to wrong <init> method", wrong_constructor)))
            vf_explain(v, "The new at %u makes another class.", object & VF_BCI_MASK);
        return;
    }
    check_protected(v, index, owner, "Bad access to protected <init> method");
    if (!v->fault)
        vf_replace_type(v, object, owner);
}

static void construct(VfVerifier *v, uint16_t index)
{
    VfType object = vf_pop_reference(v);

    if (object == VF_UNINITIALIZED_THIS)
        construct_this(v, owner_of(v, index));
    else if (vf_is_new(object))
        construct_new(v, index, object);
    else if (vf_reject(v, "Bad operand type when invoking <init>"))
        vf_explain_slot(v, "stack", v->frame.depth, object, "an uninitialized type");
}

static bool is_direct_supertype(VfVerifier *v, VfType type)
{
    vf_spend(v, v->file->interface_count);
    for (uint32_t i = 0; i < v->file->interface_count; i++)
        if (type == vf_class_type(&v->types, v->file->interfaces[i]))
            return true;
    return type == v->super_type;
}

void vf_check_special_owner(VfVerifier *v, const CfInstruction *call)
{
    VfType owner = owner_of(v, call->index);

    if (owner == v->this_type || vf_calls_constructor(v, call))
        return;
    if (v->infers && !vf_names_superclass(v, owner))
        vf_reject(v, "Illegal use of nonvirtual function call");
    if (v->infers || is_direct_supertype(v, owner))
        return;
    if (!vf_is_assignable(v, v->this_type, owner))
        vf_reject(v, "Bad invokespecial instruction: "
                     "current class isn't assignable to reference class.");
    else if (cf_tag(v->file, call->index) == CF_TAG_INTERFACE_METHODREF)
        vf_reject(v, "Bad invokespecial instruction: "
                     "interface method reference is in an indirect superinterface.");
}

static void pop_receiver(VfVerifier *v, const CfInstruction *call)
{
    uint16_t index = call->index;
    VfType wanted = call->opcode == CF_OP_INVOKESPECIAL ? v->this_type : owner_of(v, index);
    VfType receiver = pop_operand(v, wanted);

    settle_operand(v, v->frame.depth, wanted, "Incompatible object argument for function call");
    if (call->opcode == CF_OP_INVOKEVIRTUAL)
        check_protected(v, index, receiver, "Bad access to protected data in invokevirtual");
}

void vf_invoke(VfVerifier *v, const CfInstruction *instruction)
{
    const VfSignature *signature = vf_signature(&v->types, descriptor_of(v, instruction->index));
    CfOpcode opcode = instruction->opcode;

    if (opcode == CF_OP_INVOKESPECIAL && !v->infers)
        vf_check_special_owner(v, instruction);
    for (uint32_t i = signature->count; i--;)
        pop_operand(v, signature->parameters[i]);
    uint32_t slot = v->frame.depth;
    if (vf_calls_constructor(v, instruction))
        construct(v, instruction->index);
    else if (opcode != CF_OP_INVOKESTATIC && opcode != CF_OP_INVOKEDYNAMIC)
        pop_receiver(v, instruction);
    for (uint32_t i = 0; v->infers && i < signature->count; i++) {
        settle_operand(v, slot, signature->parameters[i], "Incompatible argument to function");
        slot += 1 + vf_is_wide(signature->parameters[i]);
    }
    if (signature->result != VF_VOID)
        vf_push(v, signature->result);
}
