/* A summary is the part of a method's graph that callers can see, as constraints to repeat at each
 * call. Its nodes are numbered, and each becomes a pointer of the caller. */
#include "graph.h"

enum { MOST_EFFECTS = 128, MOST_NODES = 2 * MOST_EFFECTS + 1, THE_OUTSIDE = 0 };

typedef enum {
    IS_ARGUMENT, /* `other` is its slot */
    IS_NEW,
    IS_STORED,
    IS_LOADED, /* from the field of `other` */
    IS_PUT,    /* into the field of `other` */
    IS_RETURNED,
    ESCAPES,
} EffectKind;

typedef struct {
    uint8_t kind;
    bool is_indirect; /* the node is no argument */
    uint16_t node, other;
    union {
        const LkField *field;
        const LkClass *cls;
    };
    const Reason *why;
} Effect;

/* The reasons follow the effects. */
struct Summary {
    uint32_t count;
    Effect effects[];
};

typedef struct {
    const Graph *g;
    uint16_t *nodes; /* by the number of an object; 0 until it has one */
    uint32_t node_count, count;
    bool is_full;
    Effect effects[MOST_EFFECTS];
} Writer;

static void add_effect(Writer *w, Effect effect)
{
    for (const Effect *old = w->effects; old < w->effects + w->count; old++)
        if (old->kind == effect.kind && old->node == effect.node && old->other == effect.other &&
            old->field == effect.field)
            return;
    if (w->count == MOST_EFFECTS)
        w->is_full = true;
    else
        w->effects[w->count++] = effect;
}

/* New objects of one class share a node, so that summaries do not grow with the depth of calls. */
static uint16_t node_of(Writer *w, const Object *object)
{
    uint16_t *node = &w->nodes[object->number];

    for (uint32_t i = 0; !*node && object->kind == ALLOCATED && i < w->count; i++)
        if (w->effects[i].kind == IS_NEW && w->effects[i].cls == object->cls)
            *node = w->effects[i].node;
    w->is_full |= w->node_count == MOST_NODES;
    if (*node || w->is_full)
        return *node;
    *node = (uint16_t)w->node_count++;
    if (object->kind == ALLOCATED)
        add_effect(w, (Effect){.kind = IS_NEW, .node = *node, .cls = object->cls});
    else if (object->kind == PARAMETER)
        add_effect(
            w,
            (Effect){.kind = IS_ARGUMENT, .node = *node, .other = (uint16_t)object->node->value});
    return *node;
}

static void add_effect_on(Writer *w, const Object *object, Effect effect)
{
    effect.node =
        effect.kind != ESCAPES && object->reach == GLOBAL ? THE_OUTSIDE : node_of(w, object);
    effect.is_indirect = object->kind != PARAMETER;
    add_effect(w, effect);
}

static bool is_visible(const Object *object)
{
    return object->reach == RETURNED || object->reach == EXPOSED;
}

static void write_object(Writer *w, const Object *object)
{
    if (object->kind >= PARAMETER && object->reach == GLOBAL)
        add_effect_on(w, object, (Effect){.kind = ESCAPES, .why = object->why});
    else if (object->kind == PARAMETER && object->is_stored)
        add_effect_on(w, object, (Effect){.kind = IS_STORED});
    for (const Field *field = object->fields; field && is_visible(object); field = field->next)
        for (uint32_t i = 0; i < field->stored->count; i++) {
            const Member *member = &field->stored->members[i];
            add_effect_on(w, member->object,
                          (Effect){.kind = IS_PUT,
                                   .other = node_of(w, object),
                                   .field = field->field,
                                   .why = member->how});
        }
}

/* Only of the phantoms that other effects name. A load may name another. */
static void write_loads(Writer *w)
{
    for (uint32_t known = 0; known != w->node_count && !w->is_full;) {
        known = w->node_count;
        for (const Object *object = w->g->objects; object; object = object->next)
            for (const Field *field = object->fields; field && is_visible(object);
                 field = field->next)
                if (field->phantom && w->nodes[field->phantom->number])
                    add_effect(w, (Effect){.kind = IS_LOADED,
                                           .node = node_of(w, field->phantom),
                                           .other = node_of(w, object),
                                           .field = field->field});
    }
}

static Summary *pack(const Writer *w)
{
    Reason chain[LONGEST_CHAIN];
    size_t step_count = 0;

    for (uint32_t i = 0; i < w->count; i++)
        step_count += flatten(w->effects[i].why, chain);
    Summary *summary =
        g_malloc(sizeof *summary + w->count * sizeof(Effect) + step_count * sizeof(Reason));
    Reason *steps = (Reason *)(summary->effects + w->count);
    summary->count = w->count;
    for (uint32_t i = 0; i < w->count; i++) {
        uint32_t length = flatten(w->effects[i].why, chain);
        summary->effects[i] = w->effects[i];
        summary->effects[i].why = length ? steps : NULL;
        for (uint32_t j = 0; j < length; j++, steps++) {
            *steps = chain[j];
            steps->next = j + 1 < length ? steps + 1 : NULL;
        }
    }
    return summary;
}

void *summarize_method(IrEscapeJob *job)
{
    const Graph *g = read_graph(job, true);
    Writer *w = ir_array(g->ir, Writer, 1);

    w->g = g;
    w->nodes = ir_array(g->ir, uint16_t, g->object_count);
    w->node_count = THE_OUTSIDE + 1;
    for (const Object *object = g->objects; object && !w->is_full; object = object->next)
        write_object(w, object);
    for (uint32_t i = 0; i < g->result->count; i++)
        add_effect_on(w, g->result->members[i].object, (Effect){.kind = IS_RETURNED});
    write_loads(w);
    return w->is_full ? NULL : pack(w);
}

static Pointer *pointer_for(const Graph *g, Pointer **pointers, uint16_t node)
{
    return pointers[node] ? pointers[node] : (pointers[node] = pointer_new(g));
}

/* An argument or a new object is introduced before any other effect names it. */
void apply_summary(Graph *g, const IrNode *call, const LkMethod *callee, const Summary *summary)
{
    Pointer *pointers[MOST_NODES] = {[THE_OUTSIDE] = g->anything};

    for (const Effect *effect = summary->effects; effect < summary->effects + summary->count;
         effect++) {
        if (effect->kind <= IS_NEW) {
            pointers[effect->node] = effect->kind == IS_NEW ? made_by(g, call, effect->cls)
                                                            : argument_in(g, call, effect->other);
            continue;
        }
        Pointer *pointer = pointer_for(g, pointers, effect->node);
        const Reason *why =
            because(g, call, .before = effect->is_indirect ? "within reach of " : "passed to ",
                    .callee = callee, .inner = effect->why);
        if (effect->kind == IS_STORED)
            mark_stored(pointer);
        else if (effect->kind == IS_LOADED)
            load(g, pointer, pointer_for(g, pointers, effect->other), effect->field);
        else if (effect->kind == IS_PUT)
            store(g, pointer_for(g, pointers, effect->other), effect->field, pointer, why);
        else if (effect->kind == IS_RETURNED)
            copy(g, pointer_of(g, call), pointer, NULL);
        else
            spread(g, pointer, GLOBAL, why);
    }
}
