/* The instruction set (JVMS 6.5). */
#include "switch.h"
#include <jvmkit/arithmetic.h>
#include <jvmkit/descriptor.h>

enum { MAX_DIMENSIONS = 255 };

/* The slots of operand `n` of an opcode, from the deepest. */
static uint32_t operand_slots(CfOpcode opcode, size_t n)
{
    return cf_type_slots(cf_op_info[opcode].stack[n]);
}

/* The same for the result of one that has `count` operands. */
static uint32_t result_slots(CfOpcode opcode, size_t count)
{
    return operand_slots(opcode, count + 1);
}

/* NULL with NullPointerException pending for null. */
static VmObject *pop_object(const Machine *machine)
{
    VmObject *object = vm_decode(pop(machine->frame, 1).ref);

    if (!object)
        vm_throw_null_pointer(machine->thread);
    return object;
}

static void load_constant(const Machine *machine, const CfInstruction *instruction)
{
    Frame *frame = machine->frame;
    VmClass *owner = vm_method_owner(frame->method);
    VmValue value;
    VmHandle root;

    if (vm_literal(frame->method, instruction, &value) ||
        vm_resolve_constant(machine->thread, owner, instruction->index, &value, &root))
        push(frame, value, cf_stack_effect(owner->lk.file, instruction).pushes);
}

/* Pops an array and an index. NULL when either is bad. */
static VmObject *pop_element(const Machine *machine, size_t *offset)
{
    int32_t index = pop(machine->frame, 1).i;
    VmObject *array = pop_object(machine);

    if (!array)
        return NULL;
    if (index < 0 || index >= vm_array_length(array)) {
        vm_throw_array_index(machine->thread, index, vm_array_length(array));
        return NULL;
    }
    *offset = VM_ARRAY_DATA_OFFSET + ((size_t)index << vm_class_of(array)->element_shift);
    return array;
}

static void load_element(const Machine *machine)
{
    size_t offset;
    const VmObject *array = pop_element(machine, &offset);

    if (array) {
        char type = vm_class_of(array)->element_type;
        push(machine->frame, vm_load(array, offset, type), cf_type_slots(type));
    }
}

static void store_element(const Machine *machine, CfOpcode opcode)
{
    size_t offset;
    VmValue value = pop(machine->frame, operand_slots(opcode, 2));
    VmObject *array = pop_element(machine, &offset);

    if (!array)
        return;
    const VmClass *component = vm_component(vm_class_of(array));
    if (opcode == CF_OP_AASTORE && value.ref && !vm_is_instance(vm_decode(value.ref), component))
        vm_throw_array_store(machine->thread, vm_class_of(vm_decode(value.ref)));
    else
        vm_store(array, offset, component->type, value, false);
}

static void shuffle(Frame *frame, const CfInstruction *instruction)
{
    CfStackEffect effect = cf_stack_effect(frame->method->lk.owner->file, instruction);
    VmValue popped[4];

    frame->sp -= effect.pops;
    memcpy(popped, frame->sp, effect.pops * sizeof *popped);
    for (uint32_t i = 0; i < effect.pushes; i++)
        push(frame, popped[effect.shuffle[i] - '0'], 1);
}

static void apply_unary(Frame *frame, CfOpcode opcode, VmValue (*function)(VmValue))
{
    VmValue a = pop(frame, operand_slots(opcode, 0));

    push(frame, function(a), result_slots(opcode, 1));
}

static void apply_binary(Frame *frame, CfOpcode opcode, VmValue (*function)(VmValue, VmValue))
{
    VmValue b = pop(frame, operand_slots(opcode, 1)), a = pop(frame, operand_slots(opcode, 0));

    push(frame, function(a, b), result_slots(opcode, 2));
}

static void branch_if(Frame *frame, const CfInstruction *instruction, bool condition)
{
    if (condition)
        frame->next = instruction->target;
}

static void jump_by_key(Frame *frame, const CfInstruction *instruction)
{
    int32_t key = pop(frame, 1).i;
    uint32_t low = 0, high = instruction->case_count;

    frame->next = instruction->target;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        CfCase row = cf_switch_case(instruction, middle);
        if (row.key == key)
            frame->next = row.target;
        if (row.key < key)
            low = middle + 1;
        else
            high = middle;
    }
}

static void access_field(const Machine *machine, const CfInstruction *instruction)
{
    Frame *frame = machine->frame;
    const VmField *field = vm_resolve_field(machine->thread, frame->method, instruction);
    bool is_static = instruction->opcode <= CF_OP_PUTSTATIC;
    bool is_store = instruction->opcode == CF_OP_PUTSTATIC || instruction->opcode == CF_OP_PUTFIELD;

    if (!field || (is_static && !vm_initialize(machine->thread, vm_field_owner(field))))
        return;
    char type = vm_field_type(field);
    VmValue value = is_store ? pop(frame, cf_type_slots(type)) : VM_VOID;
    VmObject *holder = is_static ? vm_mirror(vm_field_owner(field)) : pop_object(machine);
    if (holder && is_store)
        vm_store(holder, field->lk.offset, type, value, field->lk.access & CF_ACC_VOLATILE);
    else if (holder)
        push(frame, vm_load(holder, field->lk.offset, type), cf_type_slots(type));
}

static VmClass *named_class(const Machine *machine, const CfInstruction *instruction)
{
    return vm_resolve_class(machine->thread, vm_method_owner(machine->frame->method),
                            instruction->index);
}

static void push_new(const Machine *machine, VmObject *object)
{
    if (object && switch_hooks.allocate)
        switch_hooks.allocate(machine->thread, object);
    push(machine->frame, vm_object_value(object), 1);
}

static void new_object(const Machine *machine, const CfInstruction *instruction)
{
    VmClass *cls = named_class(machine, instruction);

    if (cls)
        push_new(machine, vm_new(machine->thread, cls));
}

static void new_array(const Machine *machine, const CfInstruction *instruction, uint32_t dimensions)
{
    VmClass *cls = vm_resolve_array(machine->thread, machine->frame->method, instruction);
    int32_t lengths[MAX_DIMENSIONS];

    for (uint32_t i = dimensions; i--;)
        lengths[i] = pop(machine->frame, 1).i;
    if (cls)
        push_new(machine, vm_new_multi_array(machine->thread, cls, lengths, dimensions));
}

/* Null passes a cast and is an instance of nothing, so for null the class is not resolved. */
static void check_type(const Machine *machine, const CfInstruction *instruction)
{
    VmValue *top = machine->frame->sp - 1;
    const VmClass *cls = top->ref ? named_class(machine, instruction) : NULL;

    if (!cls)
        return;
    bool is_instance = vm_is_instance(vm_decode(top->ref), cls);
    if (instruction->opcode == CF_OP_INSTANCEOF)
        *top = vm_int(is_instance);
    else if (!is_instance)
        vm_throw_class_cast(machine->thread, vm_class_of(vm_decode(top->ref)), cls);
}

/* The instructions that take one object, which must not be null. */
static void use_object(const Machine *machine, CfOpcode opcode)
{
    VmObject *object = pop_object(machine);

    if (!object)
        return;
    if (opcode == CF_OP_ARRAYLENGTH)
        push(machine->frame, vm_int(vm_array_length(object)), 1);
    else if (opcode == CF_OP_ATHROW)
        machine->thread->exception = vm_encode(object);
    else if (opcode == CF_OP_MONITORENTER)
        vm_lock(machine->thread, object, machine->frame->locals);
    else
        vm_unlock(machine->thread, object);
}

#define UNARY_CASE(name, ...)                  \
    case CF_OP_##name:                         \
        apply_unary(frame, opcode, vm_##name); \
        break;

#define BINARY_CASE(name, ...)                  \
    case CF_OP_##name:                          \
        apply_binary(frame, opcode, vm_##name); \
        break;

#define DIVISION_CASE(name, result, expression, member)          \
    case CF_OP_##name:                                           \
        if ((frame->sp - operand_slots(opcode, 1))->member == 0) \
            vm_throw_division_by_zero(machine->thread);          \
        else                                                     \
            apply_binary(frame, opcode, vm_##name);              \
        break;

#define BRANCH_CASES(name, relation)                                           \
    case CF_OP_IF##name:                                                       \
        branch_if(frame, instruction, pop(frame, 1).i relation 0);             \
        break;                                                                 \
    case CF_OP_IF_ICMP##name:                                                  \
        frame->sp -= 2;                                                        \
        branch_if(frame, instruction, frame->sp[0].i relation frame->sp[1].i); \
        break;

void switch_execute(Machine *machine, const CfInstruction *instruction)
{
    Frame *frame = machine->frame;
    CfOpcode opcode = instruction->opcode;

    switch (opcode) {
        VM_UNARY_OPS(UNARY_CASE)
        VM_INTEGER_OPS(BINARY_CASE)
        VM_OTHER_BINARY_OPS(BINARY_CASE)
        VM_DIVISION_OPS(DIVISION_CASE)
        VM_CONDITIONS(BRANCH_CASES)
    case CF_OP_NOP:
        break;
    case CF_OP_ACONST_NULL ... CF_OP_LDC2_W:
        load_constant(machine, instruction);
        break;
    case CF_OP_ILOAD ... CF_OP_ALOAD:
        push(frame, frame->locals[instruction->index], result_slots(opcode, 0));
        break;
    case CF_OP_ISTORE ... CF_OP_ASTORE:
        frame->locals[instruction->index] = pop(frame, operand_slots(opcode, 0));
        break;
    case CF_OP_IINC:
        frame->locals[instruction->index] =
            vm_IADD(frame->locals[instruction->index], vm_int(instruction->value));
        break;
    case CF_OP_IALOAD ... CF_OP_SALOAD:
        load_element(machine);
        break;
    case CF_OP_IASTORE ... CF_OP_SASTORE:
        store_element(machine, opcode);
        break;
    case CF_OP_POP ... CF_OP_SWAP:
        shuffle(frame, instruction);
        break;
    case CF_OP_IF_ACMPEQ:
    case CF_OP_IF_ACMPNE:
        frame->sp -= 2;
        branch_if(frame, instruction,
                  (frame->sp[0].ref == frame->sp[1].ref) == (opcode == CF_OP_IF_ACMPEQ));
        break;
    case CF_OP_IFNULL:
    case CF_OP_IFNONNULL:
        branch_if(frame, instruction, (pop(frame, 1).ref == 0) == (opcode == CF_OP_IFNULL));
        break;
    case CF_OP_GOTO:
        frame->next = instruction->target;
        break;
    case CF_OP_TABLESWITCH:
    case CF_OP_LOOKUPSWITCH:
        jump_by_key(frame, instruction);
        break;
    case CF_OP_IRETURN ... CF_OP_ARETURN:
        switch_return(machine, operand_slots(opcode, 0));
        break;
    case CF_OP_RETURN:
        switch_return(machine, 0);
        break;
    case CF_OP_GETSTATIC ... CF_OP_PUTFIELD:
        access_field(machine, instruction);
        break;
    case CF_OP_INVOKEVIRTUAL ... CF_OP_INVOKEDYNAMIC:
        switch_invoke(machine, instruction);
        break;
    case CF_OP_NEW:
        new_object(machine, instruction);
        break;
    case CF_OP_NEWARRAY:
    case CF_OP_ANEWARRAY:
        new_array(machine, instruction, 1);
        break;
    case CF_OP_MULTIANEWARRAY:
        new_array(machine, instruction, (uint32_t)instruction->value);
        break;
    case CF_OP_CHECKCAST:
    case CF_OP_INSTANCEOF:
        check_type(machine, instruction);
        break;
    case CF_OP_ARRAYLENGTH:
    case CF_OP_ATHROW:
    case CF_OP_MONITORENTER:
    case CF_OP_MONITOREXIT:
        use_object(machine, opcode);
        break;
    default:
        /* Decoding folds the short and wide forms, and preparation inlines jsr and ret. */
        g_assert_not_reached();
    }
}
