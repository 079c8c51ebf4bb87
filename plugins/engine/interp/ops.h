/* The register form that a method is translated into.
 *
 * A frame is an array of registers: the locals, two spare ones, then one for each operand stack
 * slot. An op names its registers and its handler, and a handler ends by jumping to the next. */
#pragma once
#include <jvmkit/arithmetic.h>
#include <jvmkit/engine.h>

typedef struct Op Op;
typedef VmValue (*Handler)(Op *op, VmValue *fp, VmThread *thread);

/* `a` is the result, or else the first operand. `k` is a number or a narrowed pointer. */
struct Op {
    _Atomic Handler run;
    uint16_t a, b;
    union {
        uint16_t c;
        int32_t k;
        uint32_t pointer;
    };
};

/* Which register of an op is the `a` of the op before it: the top of the operand stack, as a rule.
 */
typedef enum { VIA_NONE, VIA_A, VIA_B, VIA_C, VIA_COUNT } Via;

enum { INLINE_ARGUMENTS = 6, MANY_ARGUMENTS = INLINE_ARGUMENTS + 1, CALL_LENGTH = 2 };

/* A call fills two ops. It copies its arguments into the callee's frame, `frame` registers up. */
typedef struct {
    _Atomic Handler run;
    _Atomic uint64_t cache; /* two halves, whose meaning calls.h gives for each kind */
    union {
        uint16_t arguments[INLINE_ARGUMENTS];
        struct {
            uint16_t first, count;
            uint32_t list;
        } many;
    };
    uint16_t frame, result;
} Call;

_Static_assert(sizeof(Call) == CALL_LENGTH * sizeof(Op), "a call is a whole number of ops");

VM_INLINE uint64_t cache_of(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

/* The cases of a tableswitch, from key `first`; or of a lookupswitch, as sorted keys and targets.
 */
typedef struct {
    uint32_t fallback, count;
    int32_t first;
    uint32_t words[];
} Cases;

/* What is known of an op but not needed to run it. */
typedef struct {
    uint32_t bci : 22;
    uint32_t kind : 10;
    /* The first in Code.roots of the registers that hold stacked references. The second op of a
     * call has those for while the callee runs. */
    uint32_t roots;
} OpInfo;

/* Ops share the tails of their chains, so a deep stack is not listed again for each. */
typedef struct {
    uint32_t below; /* 0 ends the chain */
    uint16_t reg;
} Root;

enum { SPARE_REGISTERS = 2 };

/* VmMethod.entry points to `ops`. */
typedef struct {
    VmMethod *method;
    OpInfo *info;
    const Root *roots;
    const uint32_t *handlers; /* the op that each row of the exception table goes to */
    uint32_t length;
    uint16_t frame_size; /* with the callee's header */
    uint16_t monitor;    /* the register that a synchronized method keeps its lock in */
    uint32_t twin;       /* the narrowed Code that differs in is_watched; 0 until it is needed */
    bool is_watched;     /* it reports its calls */
    uint8_t start;       /* the first op after the COUNT_CALL, if there is one */
    _Atomic uint32_t unfused; /* narrowed; 0 until it is needed */
    uint32_t op_of_bci;       /* of unfused code: a narrowed array of indices into `ops` */
    _Atomic uint32_t record;  /* what the Tiers keep of the method, narrowed */
    _Alignas(sizeof(Op)) Op ops[];
} Code;

/* It lies just below the frame. */
typedef struct {
    VmValue *caller;
    uint32_t call;  /* the narrowed Call that made the frame */
    uint32_t entry; /* the narrowed first op of its code */
} Header;

enum { HEADER_SLOTS = sizeof(Header) / sizeof(VmValue) };

VM_INLINE Header *header_of(const VmValue *fp)
{
    return (Header *)fp - 1;
}

VM_INLINE Code *code_at(const Op *entry)
{
    return (Code *)((char *)entry - offsetof(Code, ops));
}

VM_INLINE Code *code_of(const VmValue *fp)
{
    return code_at(vm_widen(header_of(fp)->entry));
}

VM_INLINE OpInfo *info_of(const Code *code, const Op *op)
{
    return &code->info[op - code->ops];
}

/* Shows the runtime where the thread is. It must come before anything that may collect. */
VM_INLINE void save_state(const Op *op, VmValue *fp, VmThread *thread)
{
    thread->entry->pc = op;
    thread->entry->slots = fp;
    thread->stack_top = fp + code_of(fp)->frame_size;
}

/* While a callee runs, its caller is at the second op of the call. */
VM_INLINE const Op *waiting_op(const VmValue *callee)
{
    return (const Op *)vm_widen(header_of(callee)->call) + 1;
}

/* The same as save_state, where `fp` is no frame of ours: a native method's, or one that ended. */
VM_INLINE void save_caller(VmValue *fp, VmThread *thread)
{
    thread->entry->pc = waiting_op(fp);
    thread->entry->slots = header_of(fp)->caller;
    thread->stack_top = fp;
}

/* The kinds of op. Define OP_ROW(name), then expand ALL_OPS. */

// clang-format off
#define PLAIN_ROW(name, ...) OP_ROW(name)
#define IMMEDIATE_ROWS(name, ...) OP_ROW(name) OP_ROW(name##_K)
#define BRANCH_ROWS(name, ...) IMMEDIATE_ROWS(IF_##name,) IMMEDIATE_ROWS(IF_LONG_##name,)
#define CALL_ROWS(name) \
    OP_ROW(name##_0) OP_ROW(name##_1) OP_ROW(name##_2) OP_ROW(name##_3) \
    OP_ROW(name##_4) OP_ROW(name##_5) OP_ROW(name##_6) OP_ROW(name##_MANY)

/* X(name, C type of the field or element) */
#define LOAD_TYPES(X) X(S8, int8_t) X(U16, uint16_t) X(S16, int16_t) X(32, int32_t) X(64, int64_t)
#define STORE_TYPES(X) X(8, int8_t) X(16, int16_t) X(32, int32_t) X(64, int64_t)
#define LOAD_ROWS(name, type) OP_ROW(GET_##name) OP_ROW(LOAD_##name)
#define STORE_ROWS(name, type) OP_ROW(PUT_##name) OP_ROW(STORE_##name)

#define CALL_KINDS(X) \
    X(STATIC) X(DIRECT) X(CACHED) X(VIRTUAL) X(INTERFACE) X(SELECTED) X(DYNAMIC) X(HANDLE) \
    X(STATIC_INTRINSIC) X(DIRECT_INTRINSIC)

#define ALL_OPS \
    OP_ROW(LINK) OP_ROW(LINK_CAST) OP_ROW(LINK_IS) OP_ROW(UNWIND) OP_ROW(LEAVE) \
    OP_ROW(MOVE) OP_ROW(CONST) OP_ROW(CONST_WIDE) OP_ROW(ROOT) \
    VM_UNARY_OPS(PLAIN_ROW) VM_OTHER_BINARY_OPS(PLAIN_ROW) \
    VM_INTEGER_OPS(IMMEDIATE_ROWS) VM_DIVISION_OPS(IMMEDIATE_ROWS) \
    VM_CONDITIONS(BRANCH_ROWS) OP_ROW(GOTO) OP_ROW(TABLE_SWITCH) OP_ROW(LOOKUP_SWITCH) \
    LOAD_TYPES(LOAD_ROWS) STORE_TYPES(STORE_ROWS) \
    OP_ROW(PUT_REFERENCE) OP_ROW(PUT_BOOLEAN) OP_ROW(PUT_VOLATILE_32) OP_ROW(GET_ANY) OP_ROW(PUT_ANY) \
    OP_ROW(GET_STATIC_32) OP_ROW(GET_STATIC_64) OP_ROW(GET_STATIC_S8) OP_ROW(PUT_STATIC_32) \
    OP_ROW(GET_STATIC_ANY) OP_ROW(PUT_STATIC_ANY) \
    OP_ROW(LENGTH) OP_ROW(LOAD_ANY) OP_ROW(STORE_REFERENCE) OP_ROW(STORE_ANY) \
    OP_ROW(CONSTRUCT) OP_ROW(NEW) OP_ROW(NEW_ANY) OP_ROW(NEW_ARRAY) OP_ROW(NEW_MULTI_ARRAY) \
    OP_ROW(CAST_CLASS) OP_ROW(CAST_INTERFACE) OP_ROW(CAST_ANY) \
    OP_ROW(IS_CLASS) OP_ROW(IS_INTERFACE) OP_ROW(IS_ANY) \
    OP_ROW(LOCK) OP_ROW(UNLOCK) OP_ROW(THROW) \
    OP_ROW(RETURN) OP_ROW(RETURN_K) OP_ROW(RETURN_VOID) \
    OP_ROW(COUNT_CALL) OP_ROW(COUNT_TURN) \
    OP_ROW(INTRINSIC) OP_ROW(NATIVE) OP_ROW(LINKER) OP_ROW(WATCHED_ENTRY) OP_ROW(WATCHED_RETURN) \
    OP_ROW(CALL_TAIL) OP_ROW(CALL) CALL_KINDS(CALL_ROWS) \
    OP_ROW(DIRECT_GETTER) OP_ROW(DIRECT_CONSTANT) OP_ROW(CACHED_GETTER) OP_ROW(CACHED_CONSTANT)
// clang-format on

#define OP_ROW(name) OP_##name,
typedef enum { ALL_OPS OP_COUNT } OpKind;
#undef OP_ROW

VM_INLINE bool is_call(OpKind kind)
{
    return kind >= OP_CALL;
}
