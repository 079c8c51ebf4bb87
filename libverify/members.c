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
        vf_reject_popped(v, message, receiver, v->this_type);
}

/* A constructor may set its own class's fields before it calls another constructor. */
static VfType pop_field_holder(VfVerifier *v, uint16_t index)
{
    VfType holder = vf_pop_slot(v), owner = owner_of(v, index);

    if (holder == VF_UNINITIALIZED_THIS && owner == v->this_type && vf_declares_field(v, index))
        return owner;
    if (!vf_is_assignable(v, holder, owner))
        vf_reject_popped(v, "Bad type on operand stack in putfield", holder, owner);
    return holder;
}

void vf_access_field(VfVerifier *v, const CfInstruction *instruction)
{
    uint16_t index = instruction->index;
    VfType type = vf_field_type(&v->types, descriptor_of(v, index));

    if (instruction->opcode >= CF_OP_GETFIELD && vf_is_array(owner_of(v, index)))
        vf_reject(v, "Expecting reference to class at constant pool index %u", index);
    switch (instruction->opcode) {
    case CF_OP_GETSTATIC:
        vf_push(v, type);
        break;
    case CF_OP_PUTSTATIC:
        vf_pop(v, type);
        break;
    case CF_OP_GETFIELD:
        check_protected(v, index, vf_pop(v, owner_of(v, index)),
                        "Bad access to protected data in getfield");
        vf_push(v, type);
        break;
    default:
        vf_pop(v, type);
        check_protected(v, index, pop_field_holder(v, index),
                        "Bad access to protected data in putfield");
    }
}

bool vf_calls_constructor(const VfVerifier *v, const CfInstruction *instruction)
{
    return instruction->opcode == CF_OP_INVOKESPECIAL &&
           cf_ref_name(v->file, instruction->index).bytes[0] == '<';
}

static void construct_this(VfVerifier *v, VfType owner)
{
    if (owner != v->this_type && owner != v->super_type) {
        if (vf_reject(v, "Bad <init> method call"))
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
        if (vf_reject(v, "Call to wrong <init> method"))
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

/* JVMS 4.9.2: invokespecial reaches only this class's own and inherited methods. */
static void check_special_owner(VfVerifier *v, uint16_t index)
{
    VfType owner = owner_of(v, index);

    if (owner == v->this_type || is_direct_supertype(v, owner))
        return;
    if (!vf_is_assignable(v, v->this_type, owner))
        vf_reject(v, "Bad invokespecial instruction: "
                     "current class isn't assignable to reference class.");
    else if (cf_tag(v->file, index) == CF_TAG_INTERFACE_METHODREF)
        vf_reject(v, "Bad invokespecial instruction: "
                     "interface method reference is in an indirect superinterface.");
}

void vf_invoke(VfVerifier *v, const CfInstruction *instruction)
{
    uint16_t index = instruction->index;
    const VfSignature *signature = vf_signature(&v->types, descriptor_of(v, index));
    bool constructs = vf_calls_constructor(v, instruction);

    if (instruction->opcode == CF_OP_INVOKESPECIAL && !constructs && !v->infers)
        check_special_owner(v, index);
    for (uint32_t i = signature->count; i--;)
        vf_pop(v, signature->parameters[i]);
    if (constructs)
        construct(v, index);
    else if (instruction->opcode == CF_OP_INVOKESPECIAL)
        vf_pop(v, v->this_type);
    else if (instruction->opcode == CF_OP_INVOKEINTERFACE)
        vf_pop(v, owner_of(v, index));
    else if (instruction->opcode == CF_OP_INVOKEVIRTUAL)
        check_protected(v, index, vf_pop(v, owner_of(v, index)),
                        "Bad access to protected data in invokevirtual");
    if (signature->result != VF_VOID)
        vf_push(v, signature->result);
}
