/* The compiler's intermediate form: SSA in basic blocks, with frame states and exception edges.
 * It needs no VM: an IrHost (ir_host.h) answers for the classes. docs/ir.md describes it.
 *
 * A successor of a block that has several has no other predecessor. A loop's header has its one
 * entry as its first predecessor. Constants and virtual objects lie in no block. */
#pragma once
#include <jvmkit/link.h>

typedef struct IrBlock IrBlock;
typedef struct IrGraph IrGraph;
typedef struct IrHost IrHost;
typedef struct IrLoop IrLoop;
typedef struct IrNode IrNode;
typedef struct IrState IrState;

// clang-format off

/* X(id, name). An address is a reference, decoded. */
#define IR_TYPES(X) \
    X(VOID, "void") X(INT, "int") X(LONG, "long") X(FLOAT, "float") X(DOUBLE, "double") \
    X(REF, "ref") X(CLASS, "class") X(ADDRESS, "address") X(VECTOR, "vector")

enum {
    IR_PURE = 1 << 0,      /* it depends on its inputs alone, and cannot fail */
    IR_INVARIANT = 1 << 1, /* the same, but only once its inputs have been checked */
    IR_COMMUTES = 1 << 2,
    IR_EFFECT = 1 << 3,    /* it stays even when nothing uses it */
    IR_BARRIER = 1 << 4,   /* after it, any memory may have changed */
    IR_ENDS = 1 << 5,      /* it is the last of its block */
    IR_TESTS = 1 << 6,     /* it has a condition on its first two inputs */
};

/* X(id, name, properties). The comments give the inputs, and the members that the op uses. */
#define IR_OPS(X) \
    X(CONSTANT,       "constant",       IR_PURE)               /* value, object or cls */ \
    X(PARAMETER,      "parameter",      0)                     /* value is the slot */ \
    X(PHI,            "phi",            0)                     /* one for each predecessor */ \
    X(VIRTUAL,        "virtual",        0)                     /* see IrState */ \
    X(EXCEPTION,      "exception",      IR_EFFECT)             /* starts what a catch leads to */ \
    X(ADD,            "add",            IR_PURE | IR_COMMUTES) \
    X(SUB,            "sub",            IR_PURE) \
    X(MUL,            "mul",            IR_PURE | IR_COMMUTES) \
    X(DIV,            "div",            IR_INVARIANT) \
    X(REM,            "rem",            IR_INVARIANT)          /* of integers */ \
    X(AND,            "and",            IR_PURE | IR_COMMUTES) \
    X(OR,             "or",             IR_PURE | IR_COMMUTES) \
    X(XOR,            "xor",            IR_PURE | IR_COMMUTES) \
    X(SHL,            "shl",            IR_PURE) \
    X(SHR,            "shr",            IR_PURE) \
    X(USHR,           "ushr",           IR_PURE) \
    X(ROTATE,         "rotate",         IR_PURE)               /* to the left */ \
    X(MUL_HIGH,       "mul_high",       IR_PURE | IR_COMMUTES) \
    X(MIN,            "min",            IR_PURE | IR_COMMUTES) /* as Math.min */ \
    X(MAX,            "max",            IR_PURE | IR_COMMUTES) \
    X(OVERFLOWS,      "overflows",      IR_PURE)               /* 1 or 0; kind is +, - or * */ \
    X(COMPARE,        "compare",        IR_PURE)               /* kind is l or g, for NaN */ \
    X(FMA,            "fma",            IR_PURE) \
    X(NEG,            "neg",            IR_PURE) \
    X(ABS,            "abs",            IR_PURE) \
    X(SQRT,           "sqrt",           IR_PURE) \
    X(ROUND,          "round",          IR_PURE)               /* kind is f(loor), c(eil) or r(int) */ \
    X(BIT_COUNT,      "bit_count",      IR_PURE) \
    X(LEADING_ZEROS,  "leading_zeros",  IR_PURE) \
    X(TRAILING_ZEROS, "trailing_zeros", IR_PURE) \
    X(SWAP_BYTES,     "swap_bytes",     IR_PURE) \
    X(CONVERT,        "convert",        IR_PURE) \
    X(NARROW,         "narrow",         IR_PURE)               /* kind is B, C or S */ \
    X(REINTERPRET,    "reinterpret",    IR_PURE) \
    X(TEST,           "test",           IR_PURE | IR_TESTS)    /* 1 or 0 */ \
    X(SELECT,         "select",         IR_PURE | IR_TESTS)    /* a, b, if true, if false */ \
    X(BROADCAST,      "broadcast",      0)                     /* to each lane of type kind */ \
    X(SUM_LANES,      "sum_lanes",      0) \
    X(END_VECTORS,    "end_vectors",    IR_EFFECT)             /* none is live beyond this */ \
    X(DECODE,         "decode",         IR_PURE) \
    X(THREAD,         "thread",         IR_PURE) \
    X(LENGTH,         "length",         IR_INVARIANT) \
    X(CLASS_OF,       "class_of",       IR_INVARIANT) \
    X(COMPONENT,      "component",      IR_INVARIANT)          /* of a class */ \
    X(SUPER,          "super",          IR_INVARIANT)          /* of a class that has one */ \
    X(MIRROR,         "mirror",         IR_INVARIANT)          /* a class's Class object */ \
    X(MIRRORED,       "mirrored",       IR_INVARIANT)          /* the reverse */ \
    X(CLASS_IS,       "class_is",       0)                     /* kind is an IrClassFlag */ \
    X(MODIFIERS,      "modifiers",      0)                     /* of a class; negative until known */ \
    X(KNOWN_HASH,     "known_hash",     0)                     /* the identity hash so far, or 0 */ \
    X(GET_FIELD,      "get_field",      0)                     /* object; field */ \
    X(PUT_FIELD,      "put_field",      IR_EFFECT)             /* object, value; field */ \
    X(GET_ELEMENT,    "get_element",    0)                     /* array, index; kind, holder */ \
    X(PUT_ELEMENT,    "put_element",    IR_EFFECT)             /* array, index, value; kind */ \
    X(GET_RAW,        "get_raw",        0)                     /* object or null, offset; kind */ \
    X(PUT_RAW,        "put_raw",        IR_EFFECT | IR_BARRIER) \
    X(EXCHANGE,       "exchange",       IR_EFFECT | IR_BARRIER) /* object, offset, value */ \
    X(FETCH_ADD,      "fetch_add",      IR_EFFECT | IR_BARRIER) \
    X(EXCHANGE_IF,    "exchange_if",    IR_EFFECT | IR_BARRIER) /* object, offset, value, expected */ \
    X(COPY,           "copy",           IR_EFFECT)             /* from, index, to, index, count; kind */ \
    X(SAME_BYTES,     "same_bytes",     0)                     /* two byte arrays, count */ \
    X(FENCE,          "fence",          IR_EFFECT | IR_BARRIER) /* IR_VOLATILE if it is a full one */ \
    X(NEW,            "new",            0)                     /* cls; state */ \
    X(NEW_ARRAY,      "new_array",      IR_EFFECT)             /* length; cls; state */ \
    X(BOX,            "box",            0)                     /* value, the library's cache; field; state */ \
    X(LOCK,           "lock",           IR_EFFECT | IR_BARRIER) /* object; state */ \
    X(UNLOCK,         "unlock",         IR_EFFECT | IR_BARRIER) \
    X(KEEP,           "keep",           IR_EFFECT)             /* the object is real and live here */ \
    X(CALL,           "call",           IR_EFFECT | IR_BARRIER) /* arguments; kind is an IrCallKind; state */ \
    X(STRESS,         "stress",         IR_EFFECT)             /* 1 now and then */ \
    X(GUARD,          "guard",          IR_EFFECT | IR_TESTS)  /* deoptimises unless it holds; cause; state */ \
    X(POLL,           "poll",           IR_EFFECT)             /* starts a method or a loop; state */ \
    X(CHECKPOINT,     "checkpoint",     IR_EFFECT)             /* a state that holds up to the next effect */ \
    X(TALLY,          "tally",          IR_EFFECT)             /* amount; value is the IrTally */ \
    X(COUNT,          "count",          IR_EFFECT)             /* counters; with a state, it reports hot code */ \
    X(NOTE_CLASS,     "note_class",     IR_EFFECT)             /* object or null; counters */ \
    X(GOTO,           "goto",           IR_EFFECT | IR_ENDS) \
    X(IF,             "if",             IR_EFFECT | IR_ENDS | IR_TESTS) /* to the first successor if true */ \
    X(SWITCH,         "switch",         IR_EFFECT | IR_ENDS)   /* key; cases */ \
    X(CATCH,          "catch",          IR_EFFECT | IR_ENDS)   /* to the second if the call before it threw */ \
    X(RETURN,         "return",         IR_EFFECT | IR_ENDS) \
    X(UNWIND,         "unwind",         IR_EFFECT | IR_ENDS)   /* exception */ \
    X(UNREACHABLE,    "unreachable",    IR_EFFECT | IR_ENDS) \
    X(DEOPTIMIZE,     "deoptimize",     IR_EFFECT | IR_ENDS)   /* cause; state */

/* X(id, name), each beside its opposite. For floating point, "below" and its kin are the relations
 * that also hold for NaN. The last six take a class as their second input. */
#define IR_CONDITIONS(X) \
    X(EQ, "eq") X(NE, "ne") X(LT, "lt") X(GE, "ge") X(GT, "gt") X(LE, "le") \
    X(BELOW, "below") X(ABOVE_EQ, "above_eq") X(ABOVE, "above") X(BELOW_EQ, "below_eq") \
    X(INSTANCE, "instance") X(NOT_INSTANCE, "not_instance") \
    X(CASTABLE, "castable") X(NOT_CASTABLE, "not_castable") \
    X(SUBTYPE, "subtype")   X(NOT_SUBTYPE, "not_subtype")

/* X(id, name): why compiled code is left for the interpreter. */
#define IR_REASONS(X) \
    X(NULL, "null") X(RANGE, "range") X(DIVISION, "division") X(CAST, "cast") X(STORE, "store") \
    X(UNREACHED, "unreached")   /* the profile has never seen the branch go this way */ \
    X(PROFILE, "profile")       /* nor this class here */ \
    X(UNRESOLVED, "unresolved") \
    X(EXCEPTION, "exception")   /* a handler that has not been needed before */ \
    X(LOOP_CHECK, "loop-check") /* a check that was moved before its loop */ \
    X(LOOP_RANGE, "loop-range") /* the same, for a loop's range checks */ \
    X(WIDE_RANGE, "wide-range") /* a range check that stands for later ones too */ \
    X(LIBRARY, "library")       /* a case that the expansion of a library method leaves out */ \
    X(RARE, "rare")             /* what is always left to the interpreter */ \
    X(STRESS, "stress")

/* X(id, name): what the runtime does for an IR_CALL_SERVICE. */
#define IR_SERVICES(X) \
    X(THROW_NULL, "throw_null") X(THROW_RANGE, "throw_range") X(THROW_DIVISION, "throw_division") \
    X(THROW_CAST, "throw_cast") X(THROW_STORE, "throw_store") X(INITIALIZE, "initialize") \
    X(NEW_MULTI_ARRAY, "new_multi_array") X(FINISH_CONSTRUCTION, "finish_construction") \
    X(FLOAT_REM, "float_rem") X(DOUBLE_REM, "double_rem") \
    X(UNKNOWN, "unknown") /* only in exhaustive graphs: it may throw, and do anything with its inputs */

// clang-format on

#define IR_AS_ENUM(id, ...) IR_##id,
#define IR_AS_REASON(id, ...) IR_REASON_##id,
#define IR_AS_SERVICE(id, ...) IR_SERVICE_##id,
typedef enum { IR_TYPES(IR_AS_ENUM) IR_TYPE_COUNT } IrType;
typedef enum { IR_OPS(IR_AS_ENUM) IR_OP_COUNT } IrOp;
typedef enum { IR_CONDITIONS(IR_AS_ENUM) IR_CONDITION_COUNT } IrCondition;
typedef enum { IR_REASONS(IR_AS_REASON) IR_REASON_COUNT } IrReason;
typedef enum { IR_SERVICES(IR_AS_SERVICE) IR_SERVICE_COUNT } IrService;

typedef struct {
    const char *name;
    uint8_t properties;
} IrOpInfo;

extern const IrOpInfo ir_op_info[IR_OP_COUNT];
extern const char *const ir_type_names[IR_TYPE_COUNT];
extern const char *const ir_condition_names[IR_CONDITION_COUNT];
extern const char *const ir_reason_names[IR_REASON_COUNT];
extern const char *const ir_service_names[IR_SERVICE_COUNT];

typedef enum {
    IR_CALL_DIRECT = 'd',
    IR_CALL_VIRTUAL = 'v',
    IR_CALL_INTERFACE = 'i',
    IR_CALL_INTRINSIC = 'n', /* direct, but the host's own version of the method is tried first */
    IR_CALL_INDIRECT = 'x',  /* one more input has the method, as the host numbers it */
    IR_CALL_SERVICE = 's',
} IrCallKind;

typedef enum {
    IR_IS_ARRAY = 'a',
    IR_IS_INTERFACE = 'n',
    IR_IS_PRIMITIVE = 'p',
    IR_IS_SUBCLASS = 's',
    IR_IS_INITIALIZED = 'i',
    IR_IS_FINALIZED = 'f',
} IrClassFlag;

/* What escape analysis saves. */
typedef enum { IR_BYTES_REMOVED, IR_BYTES_ON_STACK, IR_LOCKS_REMOVED, IR_TALLY_COUNT } IrTally;

/* IrNode.flags */
enum {
    IR_NON_NULL = 1 << 0,
    IR_EXACT = 1 << 1,        /* `cls` is the object's very class */
    IR_VOLATILE = 1 << 2,     /* an access that is ordered with all others */
    IR_IMMUTABLE = 1 << 3,    /* a load that no call changes */
    IR_NO_OVERFLOW = 1 << 4,  /* an add that does not wrap, where it stands */
    IR_UNCAUGHT = 1 << 5,     /* a call whose handler is left to the interpreter */
    IR_ON_STACK = 1 << 6,     /* an allocation that does not outlive its frame */
    IR_FRESH = 1 << 7,        /* a store into an object that no safepoint has seen */
    IR_FOLDED = 1 << 8,       /* a load that is an operand of the next node */
    IR_CLASS_ASKED = 1 << 9,  /* `cls` is as good as the host can make it */
    IR_COMPLETE = 1 << 10,    /* a phi that has all its inputs, though the graph is not whole */
    IR_WEAK = 1 << 11,        /* a load of a referent */
    IR_PUNNED = 1 << 12,      /* an access, as `kind`, to some primitive array or to no object;
                                 or a back end's conversion of an int that it takes as unsigned */
    IR_SPLIT_INDEX = 1 << 13, /* the index adds a constant to a number that is not negative */
    IR_DISPLACED = 1 << 14,   /* a back end has moved that constant to `value`, over `holder` */
};

/* An object that is known while compiling. The host makes one for each object. */
typedef struct {
    const LkClass *cls;
    const LkClass *mirrored; /* what it stands for, if it is a Class object */
    int32_t length;          /* if it is an array */
    uint32_t number;         /* tells it from the others of the graph */
} IrObject;

/* The first successor is the default. */
typedef struct {
    uint32_t count;
    struct {
        int32_t key; /* ascending */
        uint32_t successor;
    } rows[];
} IrCases;

/* An instruction, and the call that its method is inlined at. */
typedef struct IrPlace {
    const LkMethod *method;
    uint32_t bci;
    const struct IrPlace *outer;
    int32_t line; /* in the source, if it is positive */
} IrPlace;

struct IrNode {
    uint8_t op;        /* an IrOp */
    uint8_t type;      /* an IrType */
    uint8_t condition; /* an IrCondition */
    char kind;         /* of an access or a lane: the first character of its descriptor */
    uint16_t flags;
    uint16_t use_count; /* by inputs and states, after ir_sweep; it saturates */
    uint32_t id;
    uint32_t input_count;
    IrNode **inputs;
    IrState *state;
    IrBlock *block;
    IrNode *previous, *next;
    IrNode *replacement; /* once set, users mean that node: see ir_actual */
    const LkClass *cls;  /* what a reference is an instance of; NULL when unknown */
    union {
        int64_t value;          /* an int is sign-extended; floating point is its bits */
        const IrObject *object; /* NULL for null */
        const LkField *field;
        const LkClass *holder; /* the class that an array is known to have; may be NULL */
        const LkMethod *method;
        IrService service;
        const IrCases *cases;
        uint32_t *counters;
        struct {
            uint32_t reason; /* an IrReason */
            uint32_t bci;    /* in the state's method: what to blame */
        } cause;
    };
    const IrPlace *place;   /* that it stems from, if the host keeps_places; may be NULL */
    struct IrFact *facts;   /* see ir_fold.h */
    IrNode *next_in_bucket; /* likewise */
};

/* How the interpreter goes on from a state. */
typedef enum {
    IR_BEFORE,  /* it runs the instruction */
    IR_DURING,  /* it awaits the result of the call, whose arguments have been popped */
    IR_ENTERED, /* it starts the method, and takes its lock */
    IR_THROWN,  /* it looks for a handler of the one value on the stack */
} IrResume;

enum { IR_BOXED = 'b', IR_REAL = 'r', IR_REAL_OR_BOXED = 's' };

/* An interpreter frame. `values` are the locals, the object that a synchronized method has locked,
 * and the stack. A dead slot, and the second of a long or double, is NULL.
 *
 * An IR_VIRTUAL value is an object that was never allocated, with one input for each instance field
 * (see ir_field_position) or element. Its `value` is how often it is locked. If its `kind` is
 * IR_BOXED it has the inputs of an IR_BOX. The two kinds that may be real have one more input,
 * last: the object, or null on the paths that have not allocated it. One that always is real has no
 * others. Equal nodes in one chain of states are one object. */
struct IrState {
    IrState *outer; /* the frame that this one is inlined into, or NULL */
    const LkMethod *method;
    uint32_t bci, id;
    uint32_t local_count, count;
    uint8_t resume; /* an IrResume */
    uint8_t depth;  /* the number of outer states */
    uint32_t mark;  /* see ir_visit_state */
    IrNode *values[];
};

struct IrBlock {
    uint32_t id;
    uint32_t predecessor_count, successor_count;
    IrBlock **predecessors, **successors;
    IrNode *first, *last; /* phis come first */
    bool has_checkpoint;  /* while it is being built: nothing has had an effect since one */
    float frequency;      /* for each run of the graph */

    /* From ir_analyze. */
    uint32_t order; /* its place in IrGraph.blocks */
    uint32_t depth; /* in the tree of dominators */
    IrBlock *dominator;
    IrLoop *loop; /* the innermost, or NULL */
};

/* Its blocks are those from header->order up to `end`. */
struct IrLoop {
    IrBlock *header;
    IrLoop *parent;
    uint32_t end, index;
    bool has_inner_loops;
};

enum { IR_USUAL_ENTRY = -1 };

struct IrGraph {
    CfArena *arena;
    IrHost *host;
    const LkMethod *method;
    int32_t entry_bci; /* the loop that it is entered at, with the live locals as parameters */
    IrBlock *entry;
    const char *title;                             /* for the text form; may be NULL */
    bool is_irreducible;                           /* it then has no IrLoops */
    uint32_t node_count, block_count, state_count; /* ids lie below these */
    uint32_t mark;
    const IrPlace *place; /* of new nodes */
    IrNode *constants[256];

    /* From ir_analyze. */
    IrBlock **blocks; /* each after its predecessors, but for jumps back */
    uint32_t length;
    IrLoop **loops; /* inner ones first */
    uint32_t loop_count;
};

#define IR_EACH_BLOCK(graph, block)                      \
    for (IrBlock **block##_at = (graph)->blocks, *block; \
         block##_at < (graph)->blocks + (graph)->length && (block = *block##_at); block##_at++)

/* The body may remove or move `node`. */
#define IR_EACH_NODE(block, node)                                                               \
    for (IrNode *node = (block)->first, *node##_next; node && (node##_next = node->next, true); \
         node = node##_next)

#define IR_EACH_PHI(block, phi)                     \
    for (IrNode *phi = (block)->first, *phi##_next; \
         phi && phi->op == IR_PHI && (phi##_next = phi->next, true); phi = phi##_next)

/* Zeroed memory that lasts as long as the graph. */
#define ir_array(graph, type, count) cf_arena_array((graph)->arena, type, count)

/* Nodes. */

static inline bool ir_has(const IrNode *node, uint32_t properties)
{
    return ir_op_info[node->op].properties & properties;
}

/* Whether running it a second time could be noticed. */
static inline bool ir_has_side_effect(const IrNode *node)
{
    return ir_has(node, IR_BARRIER) || node->op == IR_PUT_FIELD || node->op == IR_PUT_ELEMENT ||
           node->op == IR_COPY;
}

static inline bool ir_is_floating(IrType type)
{
    return type == IR_FLOAT || type == IR_DOUBLE;
}

static inline bool ir_is_integer(IrType type)
{
    return type == IR_INT || type == IR_LONG;
}

static inline uint32_t ir_slots(IrType type)
{
    return type == IR_VOID ? 0 : type == IR_LONG || type == IR_DOUBLE ? 2 : 1;
}

static inline bool ir_is_constant(const IrNode *node)
{
    return node->op == IR_CONSTANT;
}

/* Whether it is the number `value`; or for 0, null. */
static inline bool ir_is(const IrNode *node, int64_t value)
{
    return node->op == IR_CONSTANT && node->value == value && node->type != IR_CLASS;
}

/* What stands for `node` now. NULL stays NULL. */
static inline IrNode *ir_actual(IrNode *node)
{
    while (node && node->replacement)
        node = node->replacement;
    return node;
}

/* The type that holds a value whose descriptor starts with `kind`. */
IrType ir_type_of(char kind);

/* The condition that holds exactly when this one, on inputs of `type`, does not. */
IrCondition ir_negate(IrCondition condition, IrType type);
/* The same relation with its inputs exchanged. */
IrCondition ir_mirror(IrCondition condition);

/* The place of an instance field among all those of its class, inherited ones first. */
uint32_t ir_field_position(const LkField *field);
uint32_t ir_field_count(const LkClass *cls);
const LkField *ir_field_at(const LkClass *cls, uint32_t position);

/* The successor that a switch takes for `key`. */
uint32_t ir_case_of(const IrCases *cases, int64_t key);

/* An empty graph in `arena`, with its entry block. */
IrGraph *ir_graph_new(CfArena *arena, IrHost *host, const LkMethod *method);

/* A node in no block. `inputs` are copied; NULL leaves them for the caller to fill. */
IrNode *ir_node_new(IrGraph *graph, IrOp op, IrType type, uint32_t count, IrNode *const *inputs);
#define ir_make(graph, op, type, ...)                                                  \
    ir_node_new(graph, op, type, sizeof((IrNode *[]){__VA_ARGS__}) / sizeof(IrNode *), \
                (IrNode *[]){__VA_ARGS__})
/* The copy lies in no block, and shares the state. */
IrNode *ir_node_copy(IrGraph *graph, const IrNode *node);

/* Equal constants are one node. */
IrNode *ir_number(IrGraph *graph, IrType type, int64_t value);
IrNode *ir_object(IrGraph *graph, const IrObject *object);
IrNode *ir_class(IrGraph *graph, const LkClass *cls);

/* Puts a node that is in no block before `next`, or for NULL at the end. */
void ir_insert(IrBlock *block, IrNode *node, IrNode *next);
void ir_remove(IrNode *node);
/* Removes `node`, whose users will mean `other`. */
void ir_replace(IrNode *node, IrNode *other);
/* Brings the inputs up to date with replacements. */
void ir_update_inputs(IrNode *node);

/* A phi with no inputs yet. */
IrNode *ir_phi_new(IrGraph *graph, IrBlock *block, IrType type);
void ir_phi_add(IrGraph *graph, IrNode *phi, IrNode *input);

/* The one value that a phi can have; NULL when there are more. */
IrNode *ir_only_input(const IrNode *phi);

/* States. */

/* Its values are NULL. */
IrState *ir_state_new(IrGraph *graph, IrState *outer, uint32_t count);

typedef IrNode *(*IrValueMap)(IrNode *value, void *context);

/* A chain with each value, and each input of a virtual object, replaced by what `map` gives for it.
 * It shares what does not change. */
IrState *ir_state_map(IrGraph *graph, IrState *state, IrValueMap map, void *context);

/* Shows the values of a chain that lie in blocks, looking inside virtual objects. It skips the
 * states that it has shown since ir_forget_states. */
void ir_visit_state(IrGraph *graph, IrState *state, void (*visit)(IrNode *value, void *context),
                    void *context);

static inline void ir_forget_states(IrGraph *graph)
{
    graph->mark++;
}

/* Blocks. */

IrBlock *ir_block_new(IrGraph *graph, float frequency);
/* The caller gives each phi of `to` its input. */
void ir_link(IrGraph *graph, IrBlock *from, IrBlock *to);
/* Removes one edge, with the inputs of phis. */
void ir_unlink(IrBlock *from, IrBlock *to);
/* Ends `from` with a jump. */
void ir_goto(IrGraph *graph, IrBlock *from, IrBlock *to);
uint32_t ir_predecessor_index(const IrBlock *block, const IrBlock *predecessor);

/* Drops the blocks that cannot be reached, and finds the order, dominators and loops. */
void ir_analyze(IrGraph *graph);

bool ir_dominates(const IrBlock *a, const IrBlock *b);

static inline bool ir_is_header(const IrBlock *block)
{
    return block->loop && block->loop->header == block;
}

/* `block` may be NULL. */
static inline bool ir_loop_has(const IrLoop *loop, const IrBlock *block)
{
    return block && block->order >= loop->header->order && block->order < loop->end;
}

/* Applies replacements, and removes what nothing needs: idle phis and nodes, and jumps to a block
 * with no other way in. It counts uses, and leaves the graph analysed. */
void ir_sweep(IrGraph *graph);

/* Text. */

/* Both append an analysed graph: as text that ir_read takes, or as a Graphviz digraph. */
void ir_print(const IrGraph *graph, GString *out);
void ir_print_dot(const IrGraph *graph, GString *out);

#define IR_ERROR (ir_error_quark())
GQuark ir_error_quark(void);

/* The graphs of a text in UTF-8, analysed and checked but not swept. They live in `arena`, and the
 * caller frees the array. Each has classes of its own, made up from what the text says, and a host
 * that serves the passes but not ir_build. Bad text gives NULL and an IR_ERROR with the line. */
GPtrArray *ir_read(CfArena *arena, const char *text, size_t size, GError **error);

/* "java.lang.String.charAt(I)C", which the caller frees. */
char *ir_method_name(const LkMethod *method);

/* The first thing that is wrong with an analysed graph, which the caller frees; or NULL. */
char *ir_check(IrGraph *graph);
