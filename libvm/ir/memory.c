#include "memory.h"
#include "fold.h"

static bool is_of_field(const IrNode *access)
{
    return access->op == IR_GET_FIELD || access->op == IR_PUT_FIELD;
}

static uintptr_t location_of(const IrNode *access)
{
    return is_of_field(access)         ? (uintptr_t)access->field
           : access->flags & IR_PUNNED ? 'B'
                                       : (uintptr_t)access->kind;
}

/* The bits of Effects.locations: one for each of these, and the rest for fields. */
static const char element_kinds[] = "BCSIJFDL";
enum {
    ELEMENT_BITS = sizeof element_kinds - 1,
    PRIMITIVE_ELEMENTS = (1 << (ELEMENT_BITS - 1)) - 1
};

/* By what is the same in every run, so that compilation repeats. */
static uint64_t bit_of(const IrNode *access)
{
    if (is_of_field(access))
        return UINT64_C(1) << (ELEMENT_BITS + access->field->name->hash % (64 - ELEMENT_BITS));
    return UINT64_C(1) << (strchr(element_kinds,
                                  location_of(access) == 'Z' ? 'B' : (int)location_of(access)) -
                           element_kinds);
}

/* Of what changes more than one known place. What follows a volatile load must be read afresh
 * (JLS 17.4.4). */
static Effects wide_effects_of(const IrNode *node)
{
    if (node->op == IR_COPY || (node->op == IR_PUT_RAW && node->flags & IR_PUNNED))
        return (Effects){node->op == IR_COPY ? bit_of(node) : PRIMITIVE_ELEMENTS, false};
    return (Effects){0, node->flags & IR_VOLATILE ||
                            (ir_has(node, IR_BARRIER) && (node->op != IR_CALL || node->state))};
}

Effects ir_effects_of_loop(const IrGraph *graph, const IrLoop *loop)
{
    Effects effects = {0};

    for (uint32_t i = loop->header->order; i < loop->end; i++) {
        IR_EACH_NODE(graph->blocks[i], node) {
            Effects wide = wide_effects_of(node);
            effects.is_barrier |= wide.is_barrier;
            effects.locations |= is_store(node) ? bit_of(node) : wide.locations;
        }
    }
    return effects;
}

bool ir_is_affected(const IrNode *access, Effects effects)
{
    return effects.locations & bit_of(access) ||
           (effects.is_barrier && !(access->flags & IR_IMMUTABLE));
}

#define KEEP_IF(memory, access, condition)               \
    do {                                                 \
        uint32_t kept = 0;                               \
        for (uint32_t i = 0; i < (memory)->count; i++) { \
            IrNode *access = (memory)->accesses[i];      \
            if (condition)                               \
                (memory)->accesses[kept++] = access;     \
        }                                                \
        (memory)->count = kept;                          \
    } while (false)

void ir_forget_affected(Memory *memory, Effects effects)
{
    KEEP_IF(memory, access, !ir_is_affected(access, effects));
}

static bool has(const Memory *memory, const IrNode *access)
{
    for (uint32_t i = 0; i < memory->count; i++)
        if (memory->accesses[i] == access)
            return true;
    return false;
}

void ir_intersect_memory(Memory *memory, const Memory *other)
{
    KEEP_IF(memory, access, has(other, access));
}

static bool is_same_place(const IrNode *a, const IrNode *b)
{
    return a->inputs[0] == b->inputs[0] && location_of(a) == location_of(b) &&
           (is_of_field(a) || a->inputs[1] == b->inputs[1]);
}

static bool are_apart(IrNode *a, IrNode *b)
{
    int64_t first, second;

    if (ir_is_constant(a) && ir_is_constant(b))
        return a != b;
    return without_addend(a, &first) == without_addend(b, &second) && first != second;
}

static bool is_new(const IrNode *node)
{
    return node->op == IR_NEW || node->op == IR_NEW_ARRAY;
}

static bool may_overwrite(const IrNode *store, const IrNode *access)
{
    const IrNode *a = store->inputs[0], *b = access->inputs[0];

    if (location_of(store) != location_of(access))
        return false;
    if (a != b && (is_new(a) || ir_is_constant(a)) && (is_new(b) || ir_is_constant(b)))
        return false;
    return is_of_field(store) || !is_ordinary(store) ||
           !are_apart(store->inputs[1], access->inputs[1]);
}

static void remember(Memory *memory, IrNode *access)
{
    if (memory->count == REMEMBERED_ACCESSES)
        memmove(memory->accesses, memory->accesses + 1, --memory->count * sizeof *memory->accesses);
    memory->accesses[memory->count++] = access;
}

static IrNode *value_of(IrFolder *f, IrNode *access)
{
    return is_load(access) ? access
                           : ir_narrow(f, access->inputs[access->input_count - 1], access->kind);
}

IrNode *ir_track_memory(IrFolder *f, Memory *memory, IrNode *node)
{
    Effects wide = wide_effects_of(node);

    if (wide.is_barrier || wide.locations)
        ir_forget_affected(memory, wide);
    if (is_store(node))
        KEEP_IF(memory, access, !may_overwrite(node, access));
    if ((!is_load(node) && !is_store(node)) || !is_ordinary(node))
        return node;
    for (uint32_t i = memory->count; is_load(node) && i--;)
        if (is_same_place(memory->accesses[i], node))
            return value_of(f, memory->accesses[i]);
    remember(memory, node);
    return node;
}
