/* Frame states, and the virtual objects in them, which may form cycles. */
#include <jvmkit/ir.h>

IrState *ir_state_new(IrGraph *graph, IrState *outer, uint32_t count)
{
    IrState *state = cf_arena_alloc(graph->arena, sizeof *state + count * sizeof(IrNode *));

    state->outer = outer;
    state->id = graph->state_count++;
    state->count = count;
    state->depth = outer ? outer->depth + 1 : 0;
    return state;
}

typedef struct Copied {
    const IrNode *original;
    IrNode *copy;
    struct Copied *next;
} Copied;

typedef struct {
    IrGraph *graph;
    IrValueMap map;
    void *context;
    Copied *copied;
} Mapper;

static IrNode *map_value(Mapper *mapper, IrNode *value)
{
    value = ir_actual(value);
    if (!value || value->op != IR_VIRTUAL)
        return value ? mapper->map(value, mapper->context) : NULL;
    for (const Copied *done = mapper->copied; done; done = done->next)
        if (done->original == value)
            return done->copy;
    IrNode *copy = ir_node_copy(mapper->graph, value);
    Copied *done = ir_array(mapper->graph, Copied, 1);
    *done = (Copied){value, copy, mapper->copied};
    mapper->copied = done;
    for (uint32_t i = 0; i < copy->input_count; i++)
        copy->inputs[i] = map_value(mapper, copy->inputs[i]);
    return copy;
}

static IrState *copy_state(IrGraph *graph, const IrState *state, IrState *outer)
{
    IrState *copy = ir_state_new(graph, outer, state->count);

    copy->method = state->method;
    copy->bci = state->bci;
    copy->local_count = state->local_count;
    copy->resume = state->resume;
    memcpy(copy->values, state->values, state->count * sizeof(IrNode *));
    return copy;
}

static IrState *map_state(Mapper *mapper, IrState *state)
{
    IrState *outer = state->outer ? map_state(mapper, state->outer) : NULL;
    IrState *result = outer == state->outer ? state : copy_state(mapper->graph, state, outer);

    for (uint32_t i = 0; i < state->count; i++) {
        IrNode *value = map_value(mapper, state->values[i]);
        if (value == ir_actual(state->values[i]))
            continue;
        result = result == state ? copy_state(mapper->graph, state, outer) : result;
        result->values[i] = value;
    }
    return result;
}

IrState *ir_state_map(IrGraph *graph, IrState *state, IrValueMap map, void *context)
{
    return map_state(&(Mapper){graph, map, context, NULL}, state);
}

/* A virtual object has no facts, so that member can say when it was last seen. */
static void visit_values(const IrGraph *graph, IrNode **values, uint32_t count,
                         void (*visit)(IrNode *value, void *context), void *context)
{
    struct IrFact *mark = (struct IrFact *)(uintptr_t)graph->mark;

    for (uint32_t i = 0; i < count; i++) {
        IrNode *value = values[i] = ir_actual(values[i]);
        if (!value || ir_is_constant(value))
            continue;
        if (value->op != IR_VIRTUAL) {
            visit(value, context);
        } else if (value->facts != mark) {
            value->facts = mark;
            visit_values(graph, value->inputs, value->input_count, visit, context);
        }
    }
}

void ir_visit_state(IrGraph *graph, IrState *state, void (*visit)(IrNode *value, void *context),
                    void *context)
{
    for (; state && state->mark != graph->mark; state = state->outer) {
        state->mark = graph->mark;
        visit_values(graph, state->values, state->count, visit, context);
    }
}
