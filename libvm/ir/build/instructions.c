/* The meaning of each instruction, and those that only move and compute values. */
#include "../operations.h"
#include "builder.h"

typedef struct {
    uint8_t op, type, input_count;
    char kind;
} Operation;

#define AS_BINARY(opcode, op, result, operand, kind) \
    [CF_OP_##opcode] = {IR_##op, IR_##result, 2, kind},
#define AS_UNARY(opcode, op, result, operand, kind) \
    [CF_OP_##opcode] = {IR_##op, IR_##result, 1, kind},
static const Operation operations[CF_OP_DCMPG + 1] = {IR_BINARY_OPERATIONS(AS_BINARY)
                                                          IR_UNARY_OPERATIONS(AS_UNARY)};

static void read_operation(Builder *b, Operation operation)
{
    IrNode *node = ir_node_new(b->graph, operation.op, operation.type, operation.input_count, NULL);

    for (uint32_t i = node->input_count; i--;)
        node->inputs[i] = pop(b);
    node->kind = operation.kind;
    if ((node->op == IR_DIV || node->op == IR_REM) && ir_is_integer(node->type))
        check(b, (IrTest){IR_NE, node->inputs[1], ir_number(b->graph, node->type, 0)},
              IR_REASON_DIVISION);
    push(b, ir_emit(&b->folder, node));
}

static void read_floating_remainder(Builder *b)
{
    IrNode *operands[2];

    operands[1] = pop(b);
    operands[0] = pop(b);
    IrType type = operands[0]->type;
    push(b, call_service(b, type == IR_FLOAT ? IR_SERVICE_FLOAT_REM : IR_SERVICE_DOUBLE_REM, type,
                         2, operands));
}

static void read_constant(Builder *b)
{
    IrNode *constant = b->host->resolve_constant(b->host, b->scope->method, &b->scope->now);

    if (constant)
        push(b, constant);
    else
        read_unresolved(b);
}

static void read_shuffle(const Builder *b)
{
    enum { LONGEST_SHUFFLE = 4 };
    Scope *scope = b->scope;
    CfStackEffect effect = cf_stack_effect(scope->method->owner->file, &scope->now);
    IrNode *popped[LONGEST_SHUFFLE];

    scope->top -= effect.pops;
    memcpy(popped, &scope->values[scope->top], effect.pops * sizeof *popped);
    for (uint32_t i = 0; i < effect.pushes; i++)
        scope->values[scope->top++] = popped[effect.shuffle[i] - '0'];
}

/* Null when the local holds no such value, which cannot be in verified code. */
static IrNode *local(Builder *b, char kind)
{
    IrNode *value = b->scope->values[b->scope->now.index];

    if (value && value->type == ir_type_of(kind))
        return value;
    b->refusal = "its code is not type-correct";
    return ir_number(b->graph, ir_type_of(kind), 0);
}

static void read_monitor(Builder *b, IrOp op)
{
    IrNode *object = pop(b);

    check_null(b, object);
    add_lock_op(b, op, object, state_here(b, IR_BEFORE));
}

static void read_throw(Builder *b)
{
    IrNode *exception = pop(b);

    check_null(b, exception);
    throw_exception(b, exception);
}

static void read_length(Builder *b)
{
    IrNode *array = pop(b);

    check_null(b, array);
    push(b, ir_unary(&b->folder, IR_LENGTH, IR_INT, array));
}

/* Where the interpreter could be needed anyway. A guard at every instruction would hide too much.
 */
static void add_stress(Builder *b)
{
    CfOpcode opcode = b->scope->now.opcode;

    if (opcode < CF_OP_IFEQ && (opcode < CF_OP_IASTORE || opcode > CF_OP_SASTORE))
        return;
    guard(b, (IrTest){IR_EQ, unknown_truth(b), int_constant(b, 0)}, IR_REASON_STRESS);
}

static void dispatch(Builder *b, Scope *scope, const CfInstruction *now)
{
    switch (now->opcode) {
    case CF_OP_NOP:
        break;
    case CF_OP_ACONST_NULL ... CF_OP_LDC2_W:
        read_constant(b);
        break;
    case CF_OP_ILOAD ... CF_OP_ALOAD:
        push(b, local(b, cf_op_info[now->opcode].stack[1]));
        break;
    case CF_OP_ISTORE ... CF_OP_ASTORE:
        scope->values[now->index] = pop(b);
        break;
    case CF_OP_IINC:
        scope->values[now->index] = ir_binary_with(&b->folder, IR_ADD, local(b, 'I'), now->value);
        break;
    case CF_OP_IALOAD ... CF_OP_SALOAD:
        read_array_load(b);
        break;
    case CF_OP_IASTORE ... CF_OP_SASTORE:
        read_array_store(b);
        break;
    case CF_OP_POP ... CF_OP_SWAP:
        read_shuffle(b);
        break;
    case CF_OP_FREM:
    case CF_OP_DREM:
        read_floating_remainder(b);
        break;
    case CF_OP_IFEQ ... CF_OP_IF_ACMPNE:
    case CF_OP_IFNULL ... CF_OP_IFNONNULL:
        read_branch(b);
        break;
    case CF_OP_GOTO:
        jump(b, now->target);
        break;
    case CF_OP_TABLESWITCH ... CF_OP_LOOKUPSWITCH:
        read_switch(b);
        break;
    case CF_OP_IRETURN ... CF_OP_RETURN:
        leave_method(b, now->opcode == CF_OP_RETURN ? NULL : pop(b));
        break;
    case CF_OP_GETSTATIC ... CF_OP_PUTFIELD:
        read_field_access(b);
        break;
    case CF_OP_INVOKEVIRTUAL ... CF_OP_INVOKEDYNAMIC:
        read_call(b);
        break;
    case CF_OP_NEW ... CF_OP_ANEWARRAY:
    case CF_OP_MULTIANEWARRAY:
        read_allocation(b);
        break;
    case CF_OP_ARRAYLENGTH:
        read_length(b);
        break;
    case CF_OP_ATHROW:
        read_throw(b);
        break;
    case CF_OP_CHECKCAST ... CF_OP_INSTANCEOF:
        read_type_check(b);
        break;
    case CF_OP_MONITORENTER ... CF_OP_MONITOREXIT:
        read_monitor(b, now->opcode == CF_OP_MONITORENTER ? IR_LOCK : IR_UNLOCK);
        break;
    default:
        read_operation(b, operations[now->opcode]);
    }
}

void read_instruction(Builder *b)
{
    Scope *scope = b->scope;

    scope->top_before = scope->top;
    scope->before = scope->during = NULL;
    if (b->host->keeps_places) {
        IrPlace *place = ir_array(b->graph, IrPlace, 1);
        *place = (IrPlace){scope->method, scope->now.bci, scope->call_place,
                           cf_code_line(scope->code, scope->now.bci)};
        b->graph->place = place;
    }
    if (b->host->keeps_checkpoints && b->has_allocated && !b->folder.block->has_checkpoint) {
        append(b, ir_node_new(b->graph, IR_CHECKPOINT, IR_VOID, 0, NULL))->state =
            state_here(b, IR_BEFORE);
        b->folder.block->has_checkpoint = true;
    }
    if (b->host->is_exhaustive)
        allow_for_errors(b);
    else if (b->host->is_stressed)
        add_stress(b);
    dispatch(b, scope, &scope->now);
}
