/* The state of one translation from bytecode to IR. It folds and inlines as it reads.
 *
 * Blocks are read in reverse postorder, so all ways into a block but those that close a loop are
 * known when its turn comes. */
#pragma once
#include "flow.h"
#include <jvmkit/descriptor.h>
#include <jvmkit/ir_fold.h>

/* An open block, and the values with which it wants to go on somewhere. */
typedef struct Arrival {
    IrBlock *block;
    struct Arrival *next;
    uint32_t count;
    IrNode *values[];
} Arrival;

/* A block of bytecode. */
typedef struct {
    Arrival *arrivals; /* that wait for it to be read */
    Arrival *header;   /* once a block that takes late arrivals has been read: its block and phis */
} Join;

#define NO_BLOCK UINT32_MAX

/* One method: the graph's own, or one that is being inlined. */
typedef struct Scope {
    struct Scope *caller;
    const LkMethod *method;
    const CfCode *code;
    const Flow *flow;
    IrState *outer;
    const IrPlace *call_place;
    IrBlock *first_block;
    Join *joins;
    uint32_t block;      /* of the flow; NO_BLOCK before the first */
    uint32_t next_order; /* no block before this one has arrivals */
    IrNode **values;     /* as in an IrState */
    uint32_t top;        /* the first free one */
    CfInstruction now;
    bool is_shown_to_handlers;  /* they have a way in with the locals and memory as they are */
    uint32_t top_before;        /* before `now` popped anything */
    IrState *before, *during;   /* of `now`, once they have been made */
    Arrival *returns, *unwinds; /* with the result or the exception as their value */
} Scope;

typedef struct {
    IrFolder folder; /* its block is NULL where control does not arrive */
    IrGraph *graph;
    IrHost *host;
    Scope *scope;
    GHashTable *flows;   /* from CfCode to its Flow */
    GPtrArray *captures; /* the stores into immutable fields of new objects */
    bool has_allocated;
    const char *refusal;
} Builder;

/* A call, once its arguments are off the stack. */
typedef struct {
    const LkMethod *method;
    IrNode **args;
    uint32_t count;
    IrType result_type;
    Arrival **results; /* each way in which the call returns is added here */
} Invocation;

/* The frequency of what hardly ever happens, as a share of its predecessor's. */
#define RARELY 1e-4F

static inline bool is_reached(const Builder *b)
{
    return b->folder.block != NULL;
}

static inline float frequency_here(const Builder *b)
{
    return b->folder.block->frequency;
}

static inline uint32_t stack_base(const Scope *scope)
{
    return scope->code->max_locals + 1U;
}

static inline bool is_synchronized(const Scope *scope)
{
    return scope->method->access & CF_ACC_SYNCHRONIZED;
}

static inline bool has_trapped(const Builder *b, IrReason reason)
{
    return b->host->is_exhaustive ||
           b->host->has_trapped(b->host, b->scope->method, b->scope->now.bci, reason);
}

/* Adds a node that is not to be folded. */
static inline IrNode *append(Builder *b, IrNode *node)
{
    ir_insert(b->folder.block, node, NULL);
    b->folder.block->has_checkpoint &= !ir_has_side_effect(node);
    b->has_allocated |= node->op >= IR_NEW && node->op <= IR_BOX;
    return node;
}

static inline IrNode *int_constant(const Builder *b, int64_t value)
{
    return ir_number(b->graph, IR_INT, value);
}

static inline IrNode *null_constant(const Builder *b)
{
    return ir_object(b->graph, NULL);
}

static inline void push(const Builder *b, IrNode *value)
{
    Scope *scope = b->scope;

    scope->values[scope->top++] = value;
    if (ir_slots(value->type) == 2)
        scope->values[scope->top++] = NULL;
}

/* What is popped stays in place until the next push, so that a state can still be made of it. */
static inline IrNode *pop(const Builder *b)
{
    Scope *scope = b->scope;

    scope->top -= scope->values[scope->top - 1] ? 1 : 2;
    return scope->values[scope->top];
}

/* scopes.c */

/* NULL when the code is past a limit. */
const Flow *flow_of(Builder *b, const CfCode *code);
/* Reads the callee in place of the call. */
void inline_call(Builder *b, const Invocation *call, const CfCode *code);
/* Of the present instruction, for IR_BEFORE and IR_DURING. */
IrState *state_here(Builder *b, IrResume resume);
/* With the stack as it is now, up to `top`. */
IrState *state_at(Builder *b, uint32_t bci, IrResume resume, uint32_t top);
void leave_method(Builder *b, IrNode *result);

/* joins.c */

/* Ends the block; `value` may be NULL. */
void arrive(Builder *b, Arrival **list, IrNode *value);
/* Goes on in one block with all of them, and returns their value. With none, control is lost. */
IrNode *merge(Builder *b, Arrival *list);
/* Ends the block with a jump to the bytecode at `bci`. */
void jump(Builder *b, uint32_t bci);
void jump_to_block(Builder *b, uint32_t block);
/* Goes on in the next block of bytecode that has arrivals; false when there is none. */
bool start_next_block(Builder *b);
/* A block that only the present one leads to, with `share` of its frequency. */
IrBlock *add_successor(Builder *b, float share);
/* Goes on where the test holds, and returns the block where it does not. */
IrBlock *fork_on(Builder *b, IrTest test, float probability);
/* Goes on in a block from fork_on. */
void resume_where_not(Builder *b, IrBlock *block);

/* branches.c */

void read_branch(Builder *b);
void read_switch(Builder *b);
/* Adds 1 to a counter of the profile. */
IrNode *count(Builder *b, uint32_t *counter);

/* exceptions.c */

/* Ends the block by leaving the present instruction to the interpreter. */
void trap(Builder *b, IrReason reason);
/* The same for one whose operand is not resolved; but an exhaustive graph goes on after it. */
void read_unresolved(Builder *b);
/* In an exhaustive graph: the way to the handlers for what the JVM may throw anywhere (JVMS 2.10).
 */
void allow_for_errors(Builder *b);
void deoptimize(Builder *b, IrReason reason, IrState *state);
/* Leaves the present instruction to the interpreter unless the test holds. */
void guard(Builder *b, IrTest test, IrReason reason);
/* The same, but once that has happened the code itself throws. */
void check(Builder *b, IrTest test, IrReason reason);
/* A 0 or 1 that nothing can be concluded about. */
IrNode *unknown_truth(Builder *b);
void check_null(Builder *b, IrNode *object);
/* Adds a call, with its way to any handler. */
IrNode *add_call(Builder *b, IrNode *call, IrResume resume);
IrNode *call_service(Builder *b, IrService service, IrType type, uint32_t count,
                     IrNode *const *args);
/* Ends the block by throwing at the present instruction. */
void throw_exception(Builder *b, IrNode *exception);

/* instructions.c */

void read_instruction(Builder *b);

/* objects.c */

/* False, with control lost, when the interpreter must do it. */
bool require_initialized(Builder *b, const LkClass *cls);
IrNode *class_of(Builder *b, IrNode *object);
IrNode *class_flag(Builder *b, IrNode *cls, IrClassFlag flag);
IrNode *get_field(Builder *b, IrNode *object, const LkField *field);
IrNode *new_object(Builder *b, const LkClass *cls);
IrNode *new_array(Builder *b, const LkClass *cls, IrNode *length);
void add_lock_op(Builder *b, IrOp op, IrNode *object, IrState *state);
/* Counts the object's class for the present instruction, if the code collects a profile. */
void note_class(Builder *b, IrNode *object);
/* False when the code may not speculate on the classes seen at the present instruction. */
bool seen_classes(Builder *b, IrClassProfile *profile);
void read_field_access(Builder *b);
void read_array_load(Builder *b);
void read_array_store(Builder *b);
void read_allocation(Builder *b);
void read_type_check(Builder *b);

/* calls.c */

void read_call(Builder *b);
/* Makes the call, with no more thought. `selector` is the method of an indirect one. */
void make_call(Builder *b, const Invocation *call, IrCallKind kind, IrNode *selector);

/* inlining.c */

/* Whether the call would be inlined where it has `share` of the present frequency. */
bool would_inline(Builder *b, const LkMethod *callee, float share);
/* Inlines the call if that is worth while. */
bool try_inline(Builder *b, const Invocation *call);

/* library.c */

typedef enum {
    LIBRARY_UNKNOWN,
    LIBRARY_EXPANDED, /* the call has been replaced */
    LIBRARY_BYTECODE, /* its bytecode is better than the host's version */
} LibraryVerdict;

LibraryVerdict expand_library_call(Builder *b, const Invocation *call);

/* unsafe.c: false for a method that it has no expansion for. */
bool expand_unsafe_call(Builder *b, const Invocation *call);
