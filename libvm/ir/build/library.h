/* What the expansions of library methods share. */
#pragma once
#include "builder.h"

typedef struct Row Row;

/* False when this call does not suit it; it may have added guards. */
typedef bool (*Expansion)(Builder *b, const Invocation *call, const Row *row);

struct Row {
    const char *name;
    const char *descriptor; /* its start; NULL matches every overload */
    Expansion expand;       /* NULL: the bytecode is better than the host's own version */
    uint8_t op;
    char kind;
};

#define EXPANSION(name) bool name(Builder *b, const Invocation *call, G_GNUC_UNUSED const Row *row)

static inline bool give(Builder *b, const Invocation *call, IrNode *result)
{
    arrive(b, call->results, result);
    return true;
}

static inline IrNode *truth_of(Builder *b, IrTest test)
{
    return ir_emit(&b->folder, ir_testing_node(b->graph, IR_TEST, test));
}

/* What a guard leaves out is rare; where it is not, the method itself is called. */
static inline bool require(Builder *b, IrTest test)
{
    if (ir_decide(&b->folder, &test) != IR_TRUE && has_trapped(b, IR_REASON_LIBRARY))
        return false;
    guard(b, test, IR_REASON_LIBRARY);
    return true;
}

/* arrays.c */
EXPANSION(copy_array);
EXPANSION(clone_array);
EXPANSION(equal_bytes);

/* classes.c */
EXPANSION(construct);
EXPANSION(get_class);
EXPANSION(identity_hash);
EXPANSION(modifiers);
EXPANSION(superclass);
EXPANSION(class_is);
EXPANSION(is_instance);
EXPANSION(is_assignable_from);
EXPANSION(cast);
EXPANSION(allocate_instance);
EXPANSION(allocate_array);
EXPANSION(caller_class);
