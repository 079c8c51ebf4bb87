/* Fields, arrays, allocation and type checks. */
#include "builder.h"

enum { CAPTURES_READ = 64, MOST_ROWS = 4 };

IrNode *class_of(Builder *b, IrNode *object)
{
    return ir_unary(&b->folder, IR_CLASS_OF, IR_CLASS, object);
}

IrNode *class_flag(Builder *b, IrNode *cls, IrClassFlag flag)
{
    IrNode *node = ir_make(b->graph, IR_CLASS_IS, IR_INT, cls);

    node->kind = (char)flag;
    return ir_emit(&b->folder, node);
}

/* A static method runs only once its class is initialised, or on the thread that is doing that. */
static bool is_in_static_method_of(const Builder *b, const LkClass *cls)
{
    for (const Scope *scope = b->scope; scope; scope = scope->caller)
        if (scope->method->owner == cls && scope->method->access & CF_ACC_STATIC)
            return true;
    return false;
}

bool require_initialized(Builder *b, const LkClass *cls)
{
    IrClassState state = b->host->class_state(b->host, cls);
    Arrival *ready = NULL;

    if (state == IR_INITIALIZED || (state == IR_INITIALIZING && is_in_static_method_of(b, cls)))
        return true;
    if (state == IR_UNINITIALIZED && !b->host->is_exhaustive) {
        trap(b, IR_REASON_UNRESOLVED);
        return false;
    }
    IrNode *operand = ir_class(b->graph, cls);
    IrBlock *not_yet = fork_on(
        b, (IrTest){IR_NE, class_flag(b, operand, IR_IS_INITIALIZED), int_constant(b, 0)}, 0.99F);
    arrive(b, &ready, NULL);
    resume_where_not(b, not_yet);
    call_service(b, IR_SERVICE_INITIALIZE, IR_VOID, 1, &operand);
    arrive(b, &ready, NULL);
    merge(b, ready);
    return is_reached(b);
}

void add_lock_op(Builder *b, IrOp op, IrNode *object, IrState *state)
{
    append(b, ir_make(b->graph, op, IR_VOID, object))->state = state;
}

void note_class(Builder *b, IrNode *object)
{
    IrHost *host = b->host;

    if (host->collects_profile)
        append(b, ir_make(b->graph, IR_NOTE_CLASS, IR_VOID, object))->counters = host->counters(
            host, b->scope->method, b->scope->now.bci, IR_OF_CLASSES, IR_CLASS_COUNTERS);
}

bool seen_classes(Builder *b, IrClassProfile *profile)
{
    IrHost *host = b->host;

    return host->uses_profile && ir_does(b->graph, IR_STEP_RECEIVERS) &&
           host->class_profile(host, b->scope->method, b->scope->now.bci, profile) &&
           profile->classes[0];
}

/* The one class that has been seen here; or NULL. */
static const LkClass *only_class(Builder *b)
{
    IrClassProfile profile;

    return seen_classes(b, &profile) && profile.counts[0] == profile.total &&
                   !has_trapped(b, IR_REASON_PROFILE)
               ? profile.classes[0]
               : NULL;
}

/* Fields. */

static IrNode *field_access(Builder *b, IrNode *access, const LkField *field)
{
    access->field = field;
    access->kind = field->descriptor->text[0] == '[' ? 'L' : field->descriptor->text[0];
    if (field->access & CF_ACC_VOLATILE)
        access->flags = IR_VOLATILE;
    else if (b->host->is_immutable(b->host, field))
        access->flags = IR_IMMUTABLE;
    return access;
}

/* What a new object's constructor has stored, such as a lambda's captured value; or NULL. */
static IrNode *captured_value(const Builder *b, const IrNode *load)
{
    for (uint32_t i = b->captures->len, left = CAPTURES_READ; i-- && left--;) {
        const IrNode *store = b->captures->pdata[i];
        if (store->inputs[0] == load->inputs[0] && store->field == load->field)
            return ir_is_in_reach(&b->folder, store->block) ? store->inputs[1] : NULL;
    }
    return NULL;
}

IrNode *get_field(Builder *b, IrNode *object, const LkField *field)
{
    IrNode *load = field_access(
        b, ir_make(b->graph, IR_GET_FIELD, ir_type_of(field->descriptor->text[0]), object), field);
    bool may_be_captured = load->flags & IR_IMMUTABLE && object->op == IR_NEW &&
                           !g_str_equal(b->scope->method->name->text, "<init>") &&
                           ir_does(b->graph, IR_STEP_LOADS);
    IrNode *value = may_be_captured ? captured_value(b, load) : NULL;

    return value ? value : ir_emit(&b->folder, load);
}

static void put_field(Builder *b, IrNode *object, const LkField *field, IrNode *value)
{
    value = ir_narrow(&b->folder, value, field->descriptor->text[0]);
    IrNode *store =
        append(b, field_access(b, ir_make(b->graph, IR_PUT_FIELD, IR_VOID, object, value), field));

    if (store->flags & IR_IMMUTABLE && object->op == IR_NEW)
        g_ptr_array_add(b->captures, store);
}

void read_field_access(Builder *b)
{
    CfOpcode opcode = b->scope->now.opcode;
    const LkField *field = b->host->resolve_field(b->host, b->scope->method, &b->scope->now);
    IrNode *value = opcode == CF_OP_PUTSTATIC || opcode == CF_OP_PUTFIELD ? pop(b) : NULL;
    IrNode *object = opcode >= CF_OP_GETFIELD ? pop(b) : NULL;

    if (!field) {
        read_unresolved(b);
        return;
    }
    if (object)
        check_null(b, object);
    else if (require_initialized(b, field->owner))
        object = ir_object(b->graph, b->host->mirror(b->host, field->owner));
    if (object && value)
        put_field(b, object, field, value);
    else if (object)
        push(b, get_field(b, object, field));
}

/* Arrays. */

/* In the order of the opcodes. */
static const char element_kinds[] = "IJFDLBCS";

static void check_element(Builder *b, IrNode *array, IrNode *index)
{
    check_null(b, array);
    check(b, (IrTest){IR_BELOW, index, ir_unary(&b->folder, IR_LENGTH, IR_INT, array)},
          IR_REASON_RANGE);
}

void read_array_load(Builder *b)
{
    char kind = element_kinds[b->scope->now.opcode - CF_OP_IALOAD];
    IrNode *index = pop(b), *array = pop(b);
    IrNode *load = ir_make(b->graph, IR_GET_ELEMENT, ir_type_of(kind), array, index);

    check_element(b, array, index);
    load->kind = kind;
    load->holder = ir_stamp(&b->folder, array).cls;
    if (load->holder && !load->holder->component)
        load->holder = NULL;
    if (load->holder && kind == 'L')
        load->cls = load->holder->component;
    push(b, ir_emit(&b->folder, load));
}

/* bastore serves boolean arrays too, which keep only the low bit (JVMS 6.5). */
static IrNode *byte_to_store(Builder *b, IrNode *array, IrNode *value)
{
    IrRange range = ir_range(&b->folder, value);

    if (range.low >= 0 && range.high <= 1)
        return value;
    const LkClass *booleans = b->host->find_type(b->host, b->scope->method->owner, cf_text("[Z"));
    IrNode *choice =
        ir_make(b->graph, IR_SELECT, IR_INT, class_of(b, array), ir_class(b->graph, booleans),
                ir_narrow(&b->folder, value, 'Z'), value);
    choice->condition = IR_EQ;
    return ir_emit(&b->folder, choice);
}

static void check_store(Builder *b, IrNode *array, IrNode *value)
{
    if (ir_is(value, 0))
        return;
    if (!ir_stamp(&b->folder, array).is_exact) {
        const LkClass *seen = only_class(b);
        note_class(b, array);
        if (seen)
            guard(b, (IrTest){IR_EQ, class_of(b, array), ir_class(b->graph, seen)},
                  IR_REASON_PROFILE);
    }
    check(b,
          (IrTest){IR_CASTABLE, value,
                   ir_unary(&b->folder, IR_COMPONENT, IR_CLASS, class_of(b, array))},
          IR_REASON_STORE);
}

void read_array_store(Builder *b)
{
    char kind = element_kinds[b->scope->now.opcode - CF_OP_IASTORE];
    IrNode *value = pop(b), *index = pop(b), *array = pop(b);

    check_element(b, array, index);
    if (kind == 'L')
        check_store(b, array, value);
    else if (kind == 'B')
        value = byte_to_store(b, array, value);
    /* The store drops the high bits by itself. */
    if (value->op == IR_NARROW && lk_type_size(value->kind) >= lk_type_size(kind))
        value = value->inputs[0];
    append(b, ir_make(b->graph, IR_PUT_ELEMENT, IR_VOID, array, index, value))->kind = kind;
}

/* Allocation. */

static IrNode *add_allocation(Builder *b, IrNode *node, const LkClass *cls)
{
    node->cls = cls;
    node->flags = IR_NON_NULL | IR_EXACT;
    node->state = state_here(b, IR_BEFORE);
    return append(b, node);
}

IrNode *new_object(Builder *b, const LkClass *cls)
{
    return add_allocation(b, ir_node_new(b->graph, IR_NEW, IR_REF, 0, NULL), cls);
}

IrNode *new_array(Builder *b, const LkClass *cls, IrNode *length)
{
    IrNode *array = add_allocation(b, ir_make(b->graph, IR_NEW_ARRAY, IR_REF, length), cls);

    ir_assume(&b->folder, (IrTest){IR_GE, length, int_constant(b, 0)});
    return array;
}

/* Nothing else can see the rows until they are all there, so each may be made again. */
static IrNode *new_small_matrix(Builder *b, const LkClass *cls, IrNode *rows, IrNode *columns)
{
    IrNode *made[MOST_ROWS];

    for (int64_t i = 0; i < rows->value; i++)
        made[i] = new_array(b, cls->component, columns);
    IrNode *matrix = new_array(b, cls, rows);
    for (int64_t i = 0; i < rows->value; i++)
        append(b, ir_make(b->graph, IR_PUT_ELEMENT, IR_VOID, matrix, int_constant(b, i), made[i]))
            ->kind = 'L';
    return matrix;
}

static IrNode *new_multi_array(Builder *b, const LkClass *cls)
{
    uint32_t count = (uint32_t)b->scope->now.value + 2;
    IrNode **args = ir_array(b->graph, IrNode *, count);

    args[0] = ir_class(b->graph, cls);
    args[1] = int_constant(b, count - 2);
    for (uint32_t i = count; i-- > 2;)
        args[i] = pop(b);
    if (count == 4 && b->host->uses_profile && ir_is_constant(args[2]) && args[2]->value > 0 &&
        args[2]->value <= MOST_ROWS)
        return new_small_matrix(b, cls, args[2], args[3]);
    IrNode *array = call_service(b, IR_SERVICE_NEW_MULTI_ARRAY, IR_REF, count, args);
    array->cls = cls;
    array->flags |= IR_NON_NULL | IR_EXACT;
    return array;
}

void read_allocation(Builder *b)
{
    CfOpcode opcode = b->scope->now.opcode;
    const LkClass *cls = b->host->resolve_class(b->host, b->scope->method, &b->scope->now);

    if (!cls)
        read_unresolved(b);
    else if (opcode == CF_OP_MULTIANEWARRAY)
        push(b, new_multi_array(b, cls));
    else if (opcode != CF_OP_NEW)
        push(b, new_array(b, cls, pop(b)));
    else if (require_initialized(b, cls))
        push(b, new_object(b, cls));
}

/* Type checks. */

static bool is_slow_to_test(const LkClass *cls)
{
    return lk_is_interface(cls) || cls->component || cls->depth >= LK_DISPLAY_SIZE;
}

/* An exact class is quicker to test, and says more, but only of an object that is not null. */
static void speculate_on_class(Builder *b, IrNode *object, const LkClass *wanted)
{
    const LkClass *seen = is_slow_to_test(wanted) ? only_class(b) : NULL;

    if (is_slow_to_test(wanted))
        note_class(b, object);
    if (!seen || has_trapped(b, IR_REASON_NULL))
        return;
    guard(b, ir_non_null(b->graph, object), IR_REASON_NULL);
    guard(b, (IrTest){IR_EQ, class_of(b, object), ir_class(b->graph, seen)}, IR_REASON_PROFILE);
}

void read_type_check(Builder *b)
{
    bool is_cast = b->scope->now.opcode == CF_OP_CHECKCAST;
    const LkClass *cls = b->host->resolve_class(b->host, b->scope->method, &b->scope->now);
    IrNode *object = pop(b);

    if (!cls && b->host->is_exhaustive) {
        IrNode *outcome = call_service(b, IR_SERVICE_UNKNOWN, IR_INT, 0, NULL);
        push(b, is_cast ? object : outcome);
        return;
    }
    /* Null needs no class, so the interpreter may never have resolved it. */
    if (!cls) {
        guard(b, (IrTest){IR_EQ, object, null_constant(b)}, IR_REASON_UNRESOLVED);
        push(b, is_cast ? null_constant(b) : int_constant(b, 0));
        return;
    }
    IrTest test = {is_cast ? IR_CASTABLE : IR_INSTANCE, object, ir_class(b->graph, cls)},
           simplest = test;
    if (ir_decide(&b->folder, &simplest) == IR_UNKNOWN && simplest.condition >= IR_INSTANCE)
        speculate_on_class(b, object, cls);
    if (is_cast)
        check(b, test, IR_REASON_CAST);
    push(b, is_cast ? object : ir_emit(&b->folder, ir_testing_node(b->graph, IR_TEST, test)));
}
