/* The methods of the JDK 17 class library that become instructions. */
#include "library.h"

static EXPANSION(operation)
{
    IrNode *node = ir_node_new(b->graph, row->op, call->result_type, call->count, call->args);

    node->kind = row->kind;
    return (row->op != IR_FMA || b->host->has_fma) && give(b, call, ir_emit(&b->folder, node));
}

/* With one argument, the other is 1. */
static EXPANSION(exact)
{
    IrNode *left = call->args[0];
    IrNode *right = call->count > 1 ? call->args[1] : ir_number(b->graph, left->type, 1);
    IrNode *overflows = ir_make(b->graph, IR_OVERFLOWS, IR_INT, left, right);

    overflows->kind = row->kind;
    return require(b, (IrTest){IR_EQ, ir_emit(&b->folder, overflows), int_constant(b, 0)}) &&
           give(b, call, ir_binary(&b->folder, row->op, left, right));
}

static EXPANSION(rotate_right)
{
    IrNode *distance = ir_unary(&b->folder, IR_NEG, IR_INT, call->args[1]);

    return give(b, call, ir_binary(&b->folder, IR_ROTATE, call->args[0], distance));
}

static EXPANSION(first_argument)
{
    return give(b, call, call->args[0]);
}

static EXPANSION(keep)
{
    append(b, ir_make(b->graph, IR_KEEP, IR_VOID, call->args[0]));
    return give(b, call, NULL);
}

/* Threads, references and boxes. */

static EXPANSION(current_thread)
{
    IrNode *thread = ir_node_new(b->graph, IR_THREAD, IR_REF, 0, NULL);

    thread->flags = IR_NON_NULL;
    thread->cls = call->method->owner;
    return give(b, call, ir_emit(&b->folder, thread));
}

static const LkField *field_named(const LkClass *cls, const char *name)
{
    for (uint32_t i = 0; cls && i < cls->field_count; i++)
        if (g_str_equal(cls->fields[i]->name->text, name))
            return cls->fields[i];
    return NULL;
}

/* A collection may clear it, so no load of it is ever reused. */
static IrNode *referent_of(Builder *b, const Invocation *call)
{
    IrNode *load = ir_make(b->graph, IR_GET_FIELD, IR_REF, call->args[0]);

    load->field = field_named(call->method->owner, "referent");
    load->kind = 'L';
    load->flags = IR_WEAK;
    return append(b, load);
}

static EXPANSION(get_referent)
{
    return !b->host->has_weak_barrier && give(b, call, referent_of(b, call));
}

static EXPANSION(refers_to)
{
    return give(b, call, truth_of(b, (IrTest){IR_EQ, referent_of(b, call), call->args[1]}));
}

/* `valueOf` as one node, so that a box which is only unboxed again can go. */
static EXPANSION(box)
{
    IrHost *host = b->host;
    const LkClass *cls = call->method->owner;
    g_autofree char *name =
        g_strdup_printf("L%s$%sCache;", cls->name->text, strrchr(cls->name->text, '/') + 1);
    const LkClass *holder = host->find_type(host, cls, cf_text(name));
    const LkField *field = field_named(holder, "cache");
    IrNode *cache = field ? host->fold_field(host, host->mirror(host, holder), field) : NULL;

    if (!cache || !cache->object || host->has_load_barrier)
        return false;
    IrNode *node = ir_make(b->graph, IR_BOX, IR_REF, call->args[0], cache);
    node->cls = cls;
    node->field = field_named(cls, "value");
    node->kind = node->field->descriptor->text[0];
    node->flags = IR_NON_NULL | IR_EXACT;
    node->state = state_here(b, IR_BEFORE);
    return give(b, call, append(b, node));
}

/* Ranges and strings. */

static EXPANSION(check_index)
{
    return require(b,
                   (IrTest){IR_GE, call->args[1], ir_number(b->graph, call->args[1]->type, 0)}) &&
           require(b, (IrTest){IR_BELOW, call->args[0], call->args[1]}) &&
           give(b, call, call->args[0]);
}

/* Two bytes of a byte array, unchecked. */
static EXPANSION(wide_char)
{
    IrNode *node = ir_node_new(b->graph, row->op, call->result_type, call->count, call->args);

    check_null(b, call->args[0]);
    node->kind = 'C';
    node->flags = IR_PUNNED;
    append(b, node);
    return give(b, call, call->result_type ? node : NULL);
}

/* Method handles. */

static EXPANSION(is_constant)
{
    return give(b, call,
                b->host->is_exhaustive ? unknown_truth(b)
                                       : int_constant(b, ir_is_constant(call->args[0])));
}

// clang-format off
#define OPERATION(name, descriptor, op) {name, descriptor, operation, IR_##op, 0}
#define ROW(name, descriptor, expansion) {name, descriptor, expansion, 0, 0}
#define BYTECODE(name, descriptor) ROW(name, descriptor, NULL)
#define ROWS(...) (const Row[]){__VA_ARGS__, {0}}

#define COPIES(type) BYTECODE("copyOf", "([" type), BYTECODE("copyOfRange", "([" type)

#define BITS \
    OPERATION("bitCount", NULL, BIT_COUNT), OPERATION("reverseBytes", NULL, SWAP_BYTES), \
    OPERATION("numberOfLeadingZeros", NULL, LEADING_ZEROS), OPERATION("rotateLeft", NULL, ROTATE), \
    OPERATION("numberOfTrailingZeros", NULL, TRAILING_ZEROS), ROW("rotateRight", NULL, rotate_right)

/* Sorted by name. */
static const struct Class { const char *name; const Row *rows; } classes[] = {
    {"java/lang/AbstractStringBuilder", ROWS(BYTECODE("append", NULL))},
    {"java/lang/Class", ROWS(
        ROW("isInstance", NULL, is_instance), ROW("isAssignableFrom", NULL, is_assignable_from),
        ROW("cast", NULL, cast), ROW("getSuperclass", NULL, superclass), ROW("getModifiers", NULL, modifiers),
        {"isArray", NULL, class_is, 0, IR_IS_ARRAY}, {"isInterface", NULL, class_is, 0, IR_IS_INTERFACE},
        {"isPrimitive", NULL, class_is, 0, IR_IS_PRIMITIVE})},
    {"java/lang/Double", ROWS(
        OPERATION("doubleToRawLongBits", NULL, REINTERPRET), OPERATION("longBitsToDouble", NULL, REINTERPRET))},
    {"java/lang/Float", ROWS(
        OPERATION("floatToRawIntBits", NULL, REINTERPRET), OPERATION("intBitsToFloat", NULL, REINTERPRET))},
    {"java/lang/Integer", ROWS(BITS, ROW("valueOf", "(I)", box))},
    {"java/lang/Long", ROWS(BITS, ROW("valueOf", "(J)", box))},
    {"java/lang/Math", ROWS(
        OPERATION("min", NULL, MIN), OPERATION("max", NULL, MAX),
        {"addExact", NULL, exact, IR_ADD, '+'}, {"incrementExact", NULL, exact, IR_ADD, '+'},
        {"subtractExact", NULL, exact, IR_SUB, '-'}, {"decrementExact", NULL, exact, IR_SUB, '-'},
        {"multiplyExact", "(II", exact, IR_MUL, '*'}, {"multiplyExact", "(JJ", exact, IR_MUL, '*'},
        OPERATION("abs", NULL, ABS), OPERATION("sqrt", NULL, SQRT), OPERATION("fma", NULL, FMA),
        OPERATION("multiplyHigh", NULL, MUL_HIGH),
        {"floor", NULL, operation, IR_ROUND, 'f'}, {"ceil", NULL, operation, IR_ROUND, 'c'},
        {"rint", NULL, operation, IR_ROUND, 'r'})},
    {"java/lang/Object", ROWS(
        ROW("<init>", NULL, construct), ROW("getClass", NULL, get_class), ROW("hashCode", NULL, identity_hash),
        ROW("clone", NULL, clone_array))},
    {"java/lang/StrictMath", ROWS(OPERATION("sqrt", NULL, SQRT))},
    {"java/lang/String", ROWS(BYTECODE("length", NULL), BYTECODE("charAt", NULL), BYTECODE("hashCode", NULL),
        BYTECODE("equals", NULL), BYTECODE("substring", NULL))},
    {"java/lang/StringBuilder", ROWS(BYTECODE("append", NULL), BYTECODE("toString", NULL))},
    {"java/lang/StringLatin1", ROWS(ROW("equals", NULL, equal_bytes))},
    {"java/lang/StringUTF16", ROWS(
        {"getChar", NULL, wide_char, IR_GET_ELEMENT, 0}, {"putChar", NULL, wide_char, IR_PUT_ELEMENT, 0})},
    {"java/lang/System", ROWS(ROW("identityHashCode", NULL, identity_hash), ROW("arraycopy", NULL, copy_array))},
    {"java/lang/Thread", ROWS(ROW("currentThread", NULL, current_thread))},
    {"java/lang/invoke/MethodHandleImpl", ROWS(
        ROW("isCompileConstant", NULL, is_constant), ROW("profileBoolean", NULL, first_argument))},
    {"java/lang/ref/Reference", ROWS(
        ROW("get", NULL, get_referent), ROW("refersTo0", NULL, refers_to), BYTECODE("refersTo", NULL),
        ROW("reachabilityFence", NULL, keep))},
    {"java/lang/reflect/Array", ROWS(ROW("newArray", NULL, allocate_array))},
    {"java/security/AccessController", ROWS(ROW("ensureMaterializedForStackWalk", NULL, keep))},
    {"java/util/Arrays", ROWS(COPIES("B"), COPIES("C"), COPIES("I"))},
    {"java/util/Objects", ROWS(BYTECODE("requireNonNull", NULL), ROW("checkIndex", NULL, check_index))},
    {"jdk/internal/misc/ScopedMemoryAccess", ROWS(BYTECODE("", NULL))},
    {"jdk/internal/misc/Unsafe", ROWS(ROW("allocateInstance", NULL, allocate_instance), BYTECODE("", NULL))},
    {"jdk/internal/reflect/Reflection", ROWS(ROW("getCallerClass", NULL, caller_class))},
    {"jdk/internal/util/Preconditions", ROWS(ROW("checkIndex", NULL, check_index))},
};
// clang-format on

static int compare_names(const void *name, const void *row)
{
    return strcmp(name, ((const struct Class *)row)->name);
}

/* A row with an empty name stands for every method that has bytecode. */
static const Row *row_of(const LkMethod *method)
{
    const struct Class *cls = bsearch(method->owner->name->text, classes, G_N_ELEMENTS(classes),
                                      sizeof *classes, compare_names);

    for (const Row *row = cls ? cls->rows : NULL; row && row->name; row++)
        if ((*row->name ? g_str_equal(row->name, method->name->text)
                        : !(method->access & CF_ACC_NATIVE)) &&
            (!row->descriptor || g_str_has_prefix(method->descriptor->text, row->descriptor)))
            return row;
    return NULL;
}

bool ir_prefers_bytecode(const LkMethod *method)
{
    const Row *row = row_of(method);

    return row && !row->expand;
}

LibraryVerdict expand_library_call(Builder *b, const Invocation *call)
{
    const Row *row = row_of(call->method);

    /* No constructor would ever be finished without its expansion. */
    if (!ir_does(b->graph, IR_STEP_LIBRARY) && !(row && row->expand == construct))
        return LIBRARY_UNKNOWN;
    if (expand_unsafe_call(b, call))
        return LIBRARY_EXPANDED;
    if (row && !row->expand)
        return LIBRARY_BYTECODE;
    return row && row->expand(b, call, row) ? LIBRARY_EXPANDED : LIBRARY_UNKNOWN;
}
