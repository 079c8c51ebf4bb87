/* Copying, cloning and comparing arrays whose type is known. */
#include "library.h"

enum { LONGEST_UNROLLED = 8 };

/* The kind of access to its elements; 0 unless it is an array of a known primitive type. */
static char primitive_kind(const LkClass *cls)
{
    if (!cls || !cls->component || cf_type_is_reference(cls->name->text[1]))
        return 0;
    return cls->name->text[1] == 'Z' ? 'B' : cls->name->text[1];
}

static IrNode *length_of(Builder *b, IrNode *array)
{
    return ir_unary(&b->folder, IR_LENGTH, IR_INT, array);
}

static bool require_range(Builder *b, IrNode *array, IrNode *start, IrNode *count)
{
    return require(b, ir_non_null(b->graph, array)) &&
           require(b, (IrTest){IR_BELOW_EQ, start, length_of(b, array)}) &&
           require(b, (IrTest){IR_BELOW_EQ, count,
                               ir_binary(&b->folder, IR_SUB, length_of(b, array), start)});
}

EXPANSION(copy_array)
{
    IrNode *const *args = call->args;
    const LkClass *from = ir_stamp(&b->folder, args[0]).cls,
                  *to = ir_stamp(&b->folder, args[2]).cls;
    const LkClass *cls = primitive_kind(from) ? from : to;

    if (!primitive_kind(cls) ||
        !require(b, (IrTest){IR_INSTANCE, args[cls == from ? 2 : 0], ir_class(b->graph, cls)}) ||
        !require_range(b, args[0], args[1], args[4]) ||
        !require_range(b, args[2], args[3], args[4]))
        return false;
    append(b, ir_node_new(b->graph, IR_COPY, IR_VOID, call->count, args))->kind =
        primitive_kind(cls);
    return give(b, call, NULL);
}

static void copy_element(Builder *b, IrNode *from, IrNode *to, int64_t index)
{
    char kind = primitive_kind(to->cls) ? primitive_kind(to->cls) : 'L';
    IrNode *load =
        ir_make(b->graph, IR_GET_ELEMENT, ir_type_of(kind), from, int_constant(b, index));

    load->kind = kind;
    load->holder = to->cls;
    load->cls = kind == 'L' ? to->cls->component : NULL;
    append(b, ir_make(b->graph, IR_PUT_ELEMENT, IR_VOID, to, int_constant(b, index),
                      ir_emit(&b->folder, load)))
        ->kind = kind;
}

/* A short one, such as an enum's values, is copied by elements, which lets the copy stay virtual.
 */
EXPANSION(clone_array)
{
    IrNode *original = call->args[0], *zero = int_constant(b, 0);
    IrStamp stamp = ir_stamp(&b->folder, original);

    if (!stamp.is_exact || !stamp.cls->component)
        return false;
    IrNode *length = length_of(b, original);
    bool is_short = ir_is_constant(length) && length->value <= LONGEST_UNROLLED;
    if (!is_short && !primitive_kind(stamp.cls))
        return false;
    IrNode *copy = new_array(b, stamp.cls, length);
    for (int64_t i = 0; is_short && i < length->value; i++)
        copy_element(b, original, copy, i);
    if (!is_short)
        append(b, ir_make(b->graph, IR_COPY, IR_VOID, original, zero, copy, zero, length))->kind =
            primitive_kind(stamp.cls);
    return give(b, call, copy);
}

EXPANSION(equal_bytes)
{
    IrNode *first = call->args[0], *second = call->args[1];

    if (!require(b, ir_non_null(b->graph, first)) || !require(b, ir_non_null(b->graph, second)))
        return false;
    IrNode *length = length_of(b, first);
    IrBlock *unlike = fork_on(b, (IrTest){IR_EQ, length, length_of(b, second)}, 0.6F);
    give(b, call, append(b, ir_make(b->graph, IR_SAME_BYTES, IR_INT, first, second, length)));
    resume_where_not(b, unlike);
    return give(b, call, int_constant(b, 0));
}
