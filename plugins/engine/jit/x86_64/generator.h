/* Turning a graph into machine code.
 *
 * Registers are allocated in the same linear scan that writes the instructions, in the manner of
 * Traub, Holloway and Smith (1998): a value that is evicted gets a second chance at its next use.
 * The first edge into a block fixes where its values lie, and the others move theirs to match, so
 * blocks are written hottest first and cold paths pay for their own spills. */
#pragma once
#include "stubs.h"
#include <jvmkit/ir_fold.h>

enum { NO_SLOT = -1, NOT_SHARED = 0, LIVE_OUT = UINT32_MAX };

typedef struct {
    uint32_t position;
    float frequency;
} Use;

typedef struct {
    int8_t reg;  /* where it is now */
    int8_t hint; /* where it is wanted */
    int16_t slot, last_slot;
    uint32_t position; /* in the order of the graph; two apart */
    uint32_t last_use; /* in the present block, or LIVE_OUT */
    uint32_t end;      /* of its life, but for cold blocks */
    uint32_t bit;      /* in the sets of live values, if other blocks use it */
    const IrNode *phi; /* one that it flows into */
    Use *uses;         /* that want a register, in order */
    uint32_t use_count;
} Value;

/* Where a value lies as a block begins. */
typedef struct {
    IrNode *node;
    int8_t reg;
    int16_t slot;
} Binding;

typedef struct {
    Label label, poll;   /* the second is the slow path of a loop's poll */
    uint32_t start, end; /* positions */
    uint64_t *live_in;   /* without its phis */
    Binding *bindings;
    uint32_t binding_count;
    bool is_bound;
} BlockInfo;

typedef struct {
    IrNode *value;
    uint32_t reserved_until; /* a position: before it, its last value may want it back */
} Slot;

typedef struct {
    Assembler *as;
    IrGraph *graph;
    CodeHost host;
    SiteWriter *writer;
    GArray *sites[SLOW + 1], *handlers, *frame_sizes;

    Value *values;     /* by id */
    BlockInfo *blocks; /* by order */
    IrNode **shared;   /* by bit */
    uint32_t words;    /* in a set of live values */

    IrBlock *block, *next_block;
    bool is_fallen_into, falls_through; /* the present block */
    uint32_t position;
    IrNode *owners[REGISTER_COUNT];
    Slot *slots;
    uint32_t slot_count, slot_capacity, deepest_frame;
    uint32_t object_slots,
        object_slots_used;    /* the first ones, which stand for objects on the stack */
    uint32_t locked;          /* the registers that the present node needs */
    Register result;          /* of the present node, which gets it once it is written */
    const IrNode *null_check; /* the guard that the present node's access stands for */
    Label last_exit;
    uint32_t last_exit_record;
} Generator;

static inline Value *value_of(const Generator *g, const IrNode *node)
{
    return &g->values[node->id];
}

static inline BlockInfo *info_of(const Generator *g, const IrBlock *block)
{
    return &g->blocks[block->order];
}

static inline bool is_live_in(const Generator *g, const IrBlock *block, const IrNode *node)
{
    uint32_t bit = value_of(g, node)->bit;

    return info_of(g, block)->live_in[bit / 64] >> bit % 64 & 1;
}

static inline bool is_in_xmm(IrType type)
{
    return ir_is_floating(type) || type == IR_VECTOR;
}

/* WIDE or 0. */
static inline uint32_t size_of(IrType type)
{
    return type == IR_LONG || type == IR_DOUBLE || type == IR_ADDRESS ? WIDE : 0;
}

static inline uint32_t scalar_prefix(IrType type)
{
    return type == IR_FLOAT ? PF3 : PF2;
}

static inline uint32_t vector_length(void)
{
    return features.vector_size == 32 ? YMM : 0;
}

static inline Operand slot_operand(int32_t slot)
{
    return at(RSP, 8 + slot * 8);
}

/* Whether the node is a constant that an instruction can hold; then `immediate` gives it. */
static inline bool is_immediate(const IrNode *node)
{
    return ir_is_constant(node) &&
           (node->type == IR_CLASS ||
            (node->type == IR_REF ? !node->object
                                  : !is_in_xmm(node->type) && node->value == (int32_t)node->value));
}

static inline int32_t immediate(const IrNode *node)
{
    return node->type == IR_CLASS ? (int32_t)vm_narrow(vm_class(node->cls)) : (int32_t)node->value;
}

/* Goes on in a slow path, until end_slow jumps back from it. Slow paths allocate no register. */
static inline void begin_slow(const Generator *g, Label start)
{
    g->as->section = SLOW;
    bind(g->as, start);
}

static inline void end_slow(const Generator *g, Label back)
{
    jump(g->as, ALWAYS, back);
    g->as->section = MAIN;
}

/* lower.c: shapes the graph for these instructions. It is no graph for other passes afterwards. */
void lower(IrGraph *graph);
bool has_barrier(const IrNode *access);

/* layout.c: the order in which the blocks are written. */
IrBlock **lay_out(IrGraph *graph);
bool is_cold(const IrBlock *block);

/* liveness.c */

void find_liveness(Generator *g);
/* Sets the last uses of what the block touches. */
void find_last_uses(Generator *g, const IrBlock *block);
/* How far off the value's next use is, from the present position. */
uint32_t distance_to_use(const Generator *g, const IrNode *node);
/* The frequencies of its uses in the loop, added up. */
float weight_in_loop(const Generator *g, const IrNode *node, const IrLoop *loop);

/* registers.c. A node asks for all its registers before it writes an instruction of its own. */

uint32_t allocatable(bool is_xmm);
bool is_live(const Generator *g, const IrNode *node);
void set_location(Generator *g, IrNode *node, Register reg, int32_t slot);
/* One that holds no live value. `is_taken` may exclude more. */
int32_t free_slot(Generator *g, const IrNode *node, const bool *is_taken);
Register use(Generator *g, IrNode *node);
/* A register or memory. A folded load may use SCRATCH for its address. */
Operand use_any(Generator *g, IrNode *node);
Register temporary(Generator *g, bool is_xmm);
/* Empties a particular register, as a temporary. It comes before the node's other requests. */
void claim(Generator *g, Register reg);
/* A register for the node's result that is no operand's. */
Register define(Generator *g, const IrNode *node);
/* The same, but it may be that of an input which is not needed afterwards. */
Register define_over(Generator *g, const IrNode *node);
/* A result that starts as a copy of `input`, and is no other operand's register. */
Register define_from(Generator *g, const IrNode *node, IrNode *input);
/* Whether the value is in a register and is not needed after the present node. */
bool dies_in_register(const Generator *g, const IrNode *node);
/* Gives a slot to each value in a register that is needed after the present node. */
void spill_for_call(Generator *g);
void forget_registers(Generator *g);
bool has_live_xmm(const Generator *g);

/* moves.c */

Location location_of(const Generator *g, const IrNode *node);
/* Of a constant that lies in memory: an object's root, or else a number in the data. */
Operand constant_operand(Generator *g, const IrNode *constant);
Operand number_operand(Generator *g, int64_t bits);
/* From a register or memory to a register or memory, but not both memory. */
void move(Generator *g, IrType type, Operand to, Operand from);
/* From wherever the value is. It may use SCRATCH, and may change the flags. */
void move_value(Generator *g, Operand to, IrNode *node);

typedef struct {
    Location to, from;
    IrNode *value;
} Move;

/* As if all at once. */
void move_all(Generator *g, Move *moves, uint32_t count);

/* edges.c */

void enter_block(Generator *g, const IrBlock *block);
/* For a block with no other way in: its values are where they are now. */
void bind_successor(Generator *g, const IrBlock *successor);
void emit_goto(Generator *g, const IrNode *node);

/* generate.c */

/* A site just after the last instruction. Returns its record. */
uint32_t add_site(Generator *g, SiteKind kind, const IrNode *node);
void add_handler(Generator *g, uint32_t record, const IrBlock *handler);
void emit_guard(Generator *g, const IrNode *node);

/* nodes.c */

void emit_node(Generator *g, IrNode *node);
/* Makes the frame with SUB, or removes it with ADD. */
void emit_frame_change(Generator *g, Alu op);

/* Each of these writes one kind of node. */

/* integers.c */
void emit_integer_op(Generator *g, IrNode *node);
/* floating.c */
/* NaN sets the flags for BELOW, EQUAL and PARITY. */
void compare_unordered(Assembler *as, IrType type, Register a, Operand b);
void emit_floating_op(Generator *g, IrNode *node);
void emit_conversion(Generator *g, IrNode *node);
void emit_vector_op(Generator *g, IrNode *node);
/* tests.c */
void jump_if(Generator *g, IrTest test, Label target);
void emit_choice(Generator *g, IrNode *node);
void emit_overflow_test(Generator *g, const IrNode *node);
void emit_three_way(Generator *g, IrNode *node);
/* branches.c */
void emit_if(Generator *g, const IrNode *node);
void emit_switch(Generator *g, const IrNode *node);
/* memory.c */
/* Of a load or a store. It may use SCRATCH. */
Operand address_of(Generator *g, const IrNode *access);
void load_from(Generator *g, const IrNode *load, Register reg, Operand address);
void emit_load(Generator *g, IrNode *node);
void emit_store(Generator *g, IrNode *node);
void emit_bulk(Generator *g, IrNode *node);
void emit_atomic(Generator *g, IrNode *node);
void emit_fence(Generator *g);
/* Returns the flag that holds if the class has the property. */
Flag test_class(const Generator *g, IrClassFlag flag, Register cls);
void emit_class_read(Generator *g, IrNode *node);
/* objects.c */
void reserve_stack_objects(Generator *g);
void emit_allocation(Generator *g, IrNode *node);
void emit_lock(Generator *g, IrNode *node);
void emit_unlock(Generator *g, IrNode *node);
/* calls.c */
void emit_prologue(Generator *g);
void emit_call(Generator *g, IrNode *node);
