/* The accesses and fences of jdk.internal.misc.Unsafe, whose names are a verb, a type and an order.
 */
#include "builder.h"

enum { BASE = 1, OFFSET, OPERAND };

/* What follows `prefix` in `text`, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

/* The order that follows the type, with `kind` set; or NULL. */
static const char *after_type(const char *text, char *kind)
{
    static const char *const names[] = {"Boolean", "Byte",  "Short",  "Char",     "Int",
                                        "Long",    "Float", "Double", "Reference"};

    for (size_t i = 0; text && i < G_N_ELEMENTS(names); i++) {
        *kind = "ZBSCIJFDL"[i];
        if (after(text, names[i]))
            return after(text, names[i]);
    }
    return NULL;
}

static IrNode *add_access(Builder *b, const Invocation *call, IrOp op, char kind, uint32_t count)
{
    IrNode *node =
        append(b, ir_node_new(b->graph, op, op == IR_PUT_RAW ? IR_VOID : ir_type_of(kind), count,
                              call->args + BASE));

    node->kind = kind == 'Z' ? 'B' : kind;
    return node;
}

static bool is_plain(const char *order)
{
    return !*order || g_str_equal(order, "Unaligned");
}

static IrNode *get(Builder *b, const Invocation *call, char kind, const char *order)
{
    IrNode *load = add_access(b, call, IR_GET_RAW, kind, 2);

    load->flags = is_plain(order) ? 0 : IR_VOLATILE;
    return kind == 'Z'
               ? ir_emit(&b->folder, ir_testing_node(b->graph, IR_TEST,
                                                     (IrTest){IR_NE, load, int_constant(b, 0)}))
               : load;
}

static void put(Builder *b, const Invocation *call, char kind, const char *order)
{
    const LkClass *cls = ir_stamp(&b->folder, call->args[BASE]).cls;
    bool spares_fields = ir_is(call->args[BASE], 0) ||
                         (cls && cls->component && !cls->component->super && !cls->component->file);

    add_access(b, call, IR_PUT_RAW, kind, 3)->flags = g_str_equal(order, "Volatile") ? IR_VOLATILE
                                                      : spares_fields && is_plain(order) ? IR_PUNNED
                                                                                         : 0;
}

static IrNode *exchange_if(Builder *b, const Invocation *call, char kind, bool gives_success)
{
    IrNode *expected = call->args[OPERAND], *found = add_access(b, call, IR_EXCHANGE_IF, kind, 4);

    found->inputs[2] = call->args[OPERAND + 1];
    found->inputs[3] = expected;
    return gives_success ? ir_emit(&b->folder, ir_testing_node(b->graph, IR_TEST,
                                                               (IrTest){IR_EQ, found, expected}))
                         : found;
}

/* NULL for a method that is none. References are left to the host if it must see the old one. */
static IrNode *expand_update(Builder *b, const Invocation *call, const char *name)
{
    static const char *const verbs[] = {"compareAndSet", "weakCompareAndSet", "compareAndExchange",
                                        "getAndSet", "getAndAdd"};
    char kind = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        if (!after_type(after(name, verbs[i]), &kind) ||
            (kind != 'I' && kind != 'J' && (kind != 'L' || b->host->has_weak_barrier)))
            continue;
        return i <= 2 ? exchange_if(b, call, kind, i < 2)
                      : add_access(b, call, i == 3 ? IR_EXCHANGE : IR_FETCH_ADD, kind, 3);
    }
    return NULL;
}

bool expand_unsafe_call(Builder *b, const Invocation *call)
{
    const char *name = call->method->name->text, *order;
    IrNode *result = NULL;
    char kind = 0;

    if (!g_str_equal(call->method->owner->name->text, "jdk/internal/misc/Unsafe"))
        return false;
    if (g_str_has_suffix(name, "Fence"))
        append(b, ir_node_new(b->graph, IR_FENCE, IR_VOID, 0, NULL))->flags =
            after(name, "full") ? IR_VOLATILE : 0;
    else if (!after(call->method->descriptor->text, "(Ljava/lang/Object;J"))
        return false;
    else if ((order = after_type(after(name, "get"), &kind)) && call->count == OPERAND)
        result = get(b, call, kind, order);
    else if ((order = after_type(after(name, "put"), &kind)) && call->count == OPERAND + 1)
        put(b, call, kind, order);
    else if (!(result = expand_update(b, call, name)))
        return false;
    arrive(b, call->results, result);
    return true;
}
