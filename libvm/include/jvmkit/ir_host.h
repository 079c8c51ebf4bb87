/* Making and optimising the IR of a method, and what that asks of its host. */
#pragma once
#include <jvmkit/bytecode.h>
#include <jvmkit/ir.h>

/* What IrHost.traits gives. */
enum {
    IR_TRAIT_LIBRARY = 1 << 0,   /* the boot loader's: its name says what it does */
    IR_TRAIT_INTRINSIC = 1 << 1, /* the host has its own version */
    IR_TRAIT_FORCE_INLINE = 1 << 2,
    IR_TRAIT_NEVER_INLINE = 1 << 3,
    IR_TRAIT_OPAQUE = 1 << 4,   /* each call must really be made */
    IR_TRAIT_FORWARDS = 1 << 5, /* it calls for its own caller, as Method.invoke does */
    IR_TRAIT_LARGE = 1 << 6,    /* its own optimised code is large */
};

/* The signature-polymorphic methods that pass their arguments on to another method. */
typedef enum {
    IR_LINKER_NONE,
    IR_LINKER_INVOKE_BASIC,
    IR_LINKER_STATIC,
    IR_LINKER_SPECIAL,
    IR_LINKER_VIRTUAL,
    IR_LINKER_INTERFACE,
} IrLinker;

/* A linked invoke instruction. */
typedef struct {
    const LkMethod *method;
    IrCallKind kind;              /* direct, virtual or interface */
    const LkClass *receiver_type; /* what a receiver must be an instance of; may be NULL */
    IrNode *appendix;             /* an extra, last argument; may be NULL */
} IrTarget;

typedef enum { IR_UNINITIALIZED, IR_INITIALIZING, IR_INITIALIZED } IrClassState;

/* The counters of an instruction: taken and not taken for a branch; the default and then each case
 * for a switch; and for classes, IR_CLASS_ROWS pairs of a class and its count, then all others.
 * Those of a loop are its turns and its entries, and those of the method its calls. */
typedef enum { IR_OF_INSTRUCTION, IR_OF_CLASSES, IR_OF_LOOP, IR_OF_METHOD } IrCounterKind;

enum { IR_CLASS_ROWS = 3, IR_CLASS_COUNTERS = IR_CLASS_ROWS * 2 + 1 };

typedef struct {
    const LkClass *classes[IR_CLASS_ROWS]; /* the most frequent first; then NULL */
    uint32_t counts[IR_CLASS_ROWS];
    uint64_t total;
} IrClassProfile;

/* The fields through which a method handle leads to the number of the method that it runs. */
typedef struct {
    const LkField *form, *entry, *target;
} IrHandleFields;

/* Nothing that a host is asked loads a class or has any other effect that a program could see.
 * NULL or false says that it does not know. */
struct IrHost {
    /* Checked code without subroutines. */
    const CfCode *(*code)(IrHost *host, const LkMethod *method);
    uint32_t (*traits)(IrHost *host, const LkMethod *method);
    IrLinker (*linker)(IrHost *host, const LkMethod *method);

    /* The operands of instructions in `user`. For an array allocation, the array's class. */
    const LkClass *(*resolve_class)(IrHost *host, const LkMethod *user, const CfInstruction *use);
    const LkField *(*resolve_field)(IrHost *host, const LkMethod *user, const CfInstruction *use);
    bool (*resolve_call)(IrHost *host, const LkMethod *user, const CfInstruction *use,
                         IrTarget *target);
    /* For aconst_null, the const and push instructions, and ldc. */
    IrNode *(*resolve_constant)(IrHost *host, const LkMethod *user, const CfInstruction *use);

    /* The class that `from` means by a field descriptor. */
    const LkClass *(*find_type)(IrHost *host, const LkClass *from, CfText descriptor);
    const LkClass *(*array_class)(IrHost *host, const LkClass *component);
    const IrObject *(*mirror)(IrHost *host, const LkClass *cls);
    IrClassState (*class_state)(IrHost *host, const LkClass *cls);
    bool (*has_finalizer)(IrHost *host, const LkClass *cls);
    /* Whether its instances are plain data, unlike a Reference, a Class or a Thread. */
    bool (*is_plain)(IrHost *host, const LkClass *cls);

    /* True when no class overrides the method. The host then answers for that staying so. */
    bool (*assume_final)(IrHost *host, const LkMethod *method);
    /* Whether only a constructor stores into the field. */
    bool (*is_immutable)(IrHost *host, const LkField *field);
    /* The value of a field or an element, if it will not change. */
    IrNode *(*fold_field)(IrHost *host, const IrObject *object, const LkField *field);
    IrNode *(*fold_element)(IrHost *host, const IrObject *array, int32_t index);

    IrHandleFields (*handle_fields)(IrHost *host);
    const LkMethod *(*numbered_method)(IrHost *host, int32_t number);

    /* With `count` 0, only counters that exist. Else that many, made if need be. */
    uint32_t *(*counters)(IrHost *host, const LkMethod *method, uint32_t bci, IrCounterKind kind,
                          uint32_t count);
    bool (*class_profile)(IrHost *host, const LkMethod *method, uint32_t bci,
                          IrClassProfile *profile);
    /* Whether code has been left for that reason, so that the case must now be compiled. */
    bool (*has_trapped)(IrHost *host, const LkMethod *method, uint32_t bci, IrReason reason);

    /* The code will do the work of `method` with no call. */
    void (*note_absorbed)(IrHost *host, const LkMethod *method);
    /* These two may be NULL. `caller` is the state at the call. */
    void (*note_inlining)(IrHost *host, const IrState *caller, const LkMethod *callee,
                          bool is_inlined, const char *reason);
    void (*after_pass)(IrHost *host, IrGraph *graph, const char *pass);

    IrGraph *graph; /* the one that constants are made in; ir_build sets it */

    /* What to make. */
    bool collects_profile; /* the code counts, and inlines only trivial methods */
    bool uses_profile;     /* it speculates on the counts, and inlines what is hot */
    /* The graph is for analysis, and cannot be compiled. It assumes nothing and never deoptimises:
     * handlers are reached from wherever the JVM may throw, and what is not resolved becomes an
     * IR_SERVICE_UNKNOWN. It inlines by size and loops alone. The profile must be off. */
    bool is_exhaustive;
    bool keeps_places;
    bool keeps_checkpoints; /* which ir_virtualize needs */
    bool counts_savings;    /* with IR_TALLY nodes */
    bool has_stack_objects;
    bool has_weak_barrier; /* reading a referent needs more than a load */
    bool has_load_barrier; /* and so does reading any reference */
    bool is_stressed;      /* guards that fail now and then stand all over the code */
    bool has_fma;
    uint32_t vector_size; /* in bytes; 0 for none */
    uint32_t disabled;    /* a bit for each IrStep */
};

// clang-format off
/* X(id, name, what it does): what can be switched off. */
#define IR_STEPS(X) \
    X(INLINE,    "inline",    "inline calls") \
    X(HIERARCHY, "hierarchy", "call directly a method that no class overrides") \
    X(RECEIVERS, "receivers", "speculate on the classes in the profile") \
    X(PRUNE,     "prune",     "leave out branches that have never been taken") \
    X(LIBRARY,   "library",   "expand methods of the library into instructions") \
    X(FOLD,      "fold",      "fold constants, and apply identities") \
    X(NUMBER,    "number",    "compute equal values once") \
    X(CHECKS,    "checks",    "remove null, type and range checks that must pass") \
    X(LOADS,     "loads",     "remove loads whose value is at hand") \
    X(FLATTEN,   "flatten",   "replace a loop of a few known turns by copies of its body") \
    X(SCALARS,   "scalars",   "replace objects that do not escape by their fields") \
    X(LOCKS,     "locks",     "remove locks on objects that stay on their thread") \
    X(STACK,     "stack",     "allocate on the stack what only callees get") \
    X(HOIST,     "hoist",     "move what is invariant out of loops") \
    X(RANGES,    "ranges",    "check the ranges of a counted loop before it") \
    X(SELECT,    "select",    "turn unpredictable branches into conditional moves") \
    X(VECTORIZE, "vectorize", "use vector instructions for simple counted loops") \
    X(UNROLL,    "unroll",    "unroll small counted loops") \
    X(WIDEN,     "widen",     "check only the ends of a run of nearby indices") \
    X(COARSEN,   "coarsen",   "keep a lock that would be taken again at once") \
    X(DIVIDE,    "divide",    "divide by constants with multiplication") \
    X(FUSE,      "fuse",      "fuse loads with their null checks and their users")
// clang-format on

#define IR_AS_STEP(id, ...) IR_STEP_##id,
typedef enum { IR_STEPS(IR_AS_STEP) IR_STEP_COUNT } IrStep;

static inline bool ir_does(const IrGraph *graph, IrStep step)
{
    return !(graph->host->disabled >> step & 1);
}

/* The graph of `method`, which has code, from its start or from the loop at `entry_bci`, where the
 * stack is empty. It has been swept. NULL, with a `refusal` that is not to be freed, past a limit.
 */
IrGraph *ir_build(CfArena *arena, IrHost *host, const LkMethod *method, int32_t entry_bci,
                  const char **refusal);

/* The method that a virtual or interface call runs on an instance of `cls`; NULL where it fails. */
const LkMethod *ir_select_method(const LkClass *cls, const LkMethod *method, IrCallKind kind);

/* Whether the bytecode of a library method compiles to better code than a host's intrinsic. */
bool ir_prefers_bytecode(const LkMethod *method);

/* The passes. Each takes and leaves a swept graph. */

/* Folds, numbers values, and removes checks, loads and branches, in one walk. */
void ir_simplify(IrGraph *graph);
void ir_flatten(IrGraph *graph);
void ir_hoist(IrGraph *graph);
void ir_check_ranges_early(IrGraph *graph);
void ir_select(IrGraph *graph);
void ir_vectorize(IrGraph *graph);
void ir_unroll(IrGraph *graph);
void ir_widen(IrGraph *graph);
void ir_coarsen(IrGraph *graph);
/* ir_simplify once more, with divisions by constants turned into multiplications. */
void ir_divide(IrGraph *graph);

/* Runs those that are switched on, in their order. `remove_allocations` may be NULL. */
void ir_optimize(IrGraph *graph, void (*remove_allocations)(IrGraph *graph));

/* Shows the host the graph as `pass` has left it. */
void ir_end_pass(IrGraph *graph, const char *pass);
