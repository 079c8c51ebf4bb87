/* The constraints of a connection graph, and their propagation. */
#include "graph.h"

enum { FEW_MEMBERS = 2, MOST_MEMBERS = 32 };

/* What happens to each member of a pointer. */
typedef struct Use {
    enum { COPY, LOAD, STORE } kind;
    const LkField *field;
    Pointer *other;
    const Reason *how;
    struct Use *next;
} Use;

Object *object_new(Graph *g, ObjectKind kind, const IrNode *node, const LkClass *cls)
{
    Object *object = ir_array(g->ir, Object, 1);

    *object = (Object){.kind = kind, .number = g->object_count++, .node = node, .cls = cls};
    object->root = kind == ALLOCATED ? g->outside : object;
    *(g->last_object ? &g->last_object->next : &g->objects) = object;
    return g->last_object = object;
}

Pointer *pointer_new(const Graph *g)
{
    return ir_array(g->ir, Pointer, 1);
}

Graph *graph_new(IrEscapeJob *job, bool is_summary)
{
    Graph *g = ir_array(job->graph, Graph, 1);

    *g = (Graph){.job = job, .ir = job->graph, .is_summary = is_summary};
    g->pointers = ir_array(g->ir, Pointer *, g->ir->node_count);
    g->outside = object_new(g, OUTSIDE, NULL, NULL);
    g->outside->reach = GLOBAL;
    g->anything = pointer_new(g);
    g->result = pointer_new(g);
    point(g, g->anything, g->outside);
    return g;
}

Pointer *pointer_of(Graph *g, const IrNode *node)
{
    if (ir_is_constant(node) && node->object)
        return g->anything;
    if (!g->pointers[node->id])
        g->pointers[node->id] = pointer_new(g);
    return g->pointers[node->id];
}

static void wake(Graph *g, Pointer *pointer)
{
    if (pointer->is_waiting)
        return;
    pointer->is_waiting = true;
    pointer->next_waiting = NULL;
    *(g->first_waiting ? &g->last_waiting->next_waiting : &g->first_waiting) = pointer;
    g->last_waiting = pointer;
}

void spread(Graph *g, Pointer *pointer, Reach reach, const Reason *why)
{
    if (reach <= pointer->reach)
        return;
    pointer->reach = reach;
    pointer->why = why;
    wake(g, pointer);
}

void mark_stored(Pointer *pointer)
{
    pointer->is_storage = true;
    for (uint32_t i = 0; i < pointer->count; i++)
        pointer->members[i].object->is_stored = true;
}

static Object *phantom_of(Graph *g, Object *root, const LkField *field)
{
    Object *phantom = root->phantoms;

    while (phantom && phantom->field != field)
        phantom = phantom->next_phantom;
    if (phantom)
        return phantom;
    phantom = object_new(g, PHANTOM, NULL, NULL);
    phantom->reach = EXPOSED;
    phantom->field = field;
    phantom->root = root;
    phantom->next_phantom = root->phantoms;
    return root->phantoms = phantom;
}

/* Brings a field up to date with the reach of its holder. */
static void expose(Graph *g, const Object *holder, Field *field)
{
    if (holder->reach > field->stored->reach)
        spread(g, field->stored, holder->reach, held_by(g, holder));
    if (field->loaded && holder->reach == GLOBAL) {
        point(g, field->loaded, g->outside);
    } else if (field->loaded && holder->reach == EXPOSED) {
        field->phantom = phantom_of(g, holder->root, field->field);
        point(g, field->loaded, field->phantom);
    }
}

static void raise_object(Graph *g, Object *object, Reach reach, const Reason *why)
{
    object->reach = reach;
    object->why = why;
    for (Field *field = object->fields; field; field = field->next)
        expose(g, object, field);
}

static bool holds(const Pointer *pointer, const Object *object)
{
    for (uint32_t i = 0; i < pointer->count; i++)
        if (pointer->members[i].object == object)
            return true;
    return false;
}

/* The last place is kept for the outside, which stands for all that do not fit. */
static void add_member(Graph *g, Pointer *pointer, Object *object, const Reason *how)
{
    if (holds(pointer, object))
        return;
    if (pointer->count >= MOST_MEMBERS - 1 && object != g->outside) {
        Pointer *surplus = pointer_new(g);
        point(g, surplus, object);
        spread(g, surplus, GLOBAL,
               because(g, NULL, .before = "merged with too many other objects"));
        point(g, pointer, g->outside);
        return;
    }
    if (pointer->count == 0 || pointer->count == FEW_MEMBERS) {
        Member *members = ir_array(g->ir, Member, pointer->count ? MOST_MEMBERS : FEW_MEMBERS);
        for (uint32_t i = 0; i < pointer->count; i++)
            members[i] = pointer->members[i];
        pointer->members = members;
    }
    pointer->members[pointer->count++] = (Member){object, how};
    object->is_stored |= pointer->is_storage;
    wake(g, pointer);
}

void point(Graph *g, Pointer *pointer, Object *object)
{
    add_member(g, pointer, object, NULL);
}

static Field *field_of(Graph *g, Object *holder, const LkField *which)
{
    Field *field = holder->fields;

    while (field && field->field != which)
        field = field->next;
    if (field)
        return field;
    field = ir_array(g->ir, Field, 1);
    *field = (Field){.field = which, .stored = pointer_new(g), .next = holder->fields};
    mark_stored(field->stored);
    expose(g, holder, field);
    return holder->fields = field;
}

static Pointer *loaded_from(Graph *g, Object *holder, const LkField *which)
{
    Field *field = field_of(g, holder, which);

    if (!field->loaded) {
        field->loaded = pointer_new(g);
        copy(g, field->loaded, field->stored, NULL);
        expose(g, holder, field);
    }
    return field->loaded;
}

static void meet(Graph *g, const Use *use, Object *object)
{
    if (use->kind == COPY)
        add_member(g, use->other, object, use->how);
    else if (use->kind == LOAD && object->reach == GLOBAL)
        point(g, use->other, g->outside);
    else if (use->kind == LOAD)
        copy(g, use->other, loaded_from(g, object, use->field), NULL);
    else if (object->reach == GLOBAL)
        spread(g, use->other, GLOBAL, joined(g, use->how, held_by(g, object)));
    else
        copy(g, field_of(g, object, use->field)->stored, use->other, use->how);
}

static void add_use(Graph *g, Pointer *pointer, Use use)
{
    use.next = pointer->uses;
    pointer->uses = ir_array(g->ir, Use, 1);
    *pointer->uses = use;
    for (uint32_t i = 0; i < pointer->done; i++)
        meet(g, &use, pointer->members[i].object);
}

void copy(Graph *g, Pointer *to, Pointer *from, const Reason *how)
{
    add_use(g, from, (Use){COPY, NULL, to, how, NULL});
}

void load(Graph *g, Pointer *to, Pointer *holder, const LkField *field)
{
    add_use(g, holder, (Use){LOAD, field, to, NULL, NULL});
}

void store(Graph *g, Pointer *holder, const LkField *field, Pointer *value, const Reason *how)
{
    add_use(g, holder, (Use){STORE, field, value, how, NULL});
}

static void propagate(Graph *g, Pointer *pointer)
{
    for (uint32_t i = 0; i < pointer->count; i++) {
        Member member = pointer->members[i];
        if (member.object->reach < pointer->reach)
            raise_object(g, member.object, pointer->reach, joined(g, member.how, pointer->why));
    }
    while (pointer->done < pointer->count) {
        Object *object = pointer->members[pointer->done++].object;
        for (const Use *use = pointer->uses; use; use = use->next)
            meet(g, use, object);
    }
}

void solve(Graph *g)
{
    while (g->first_waiting) {
        Pointer *pointer = g->first_waiting;
        g->first_waiting = pointer->next_waiting;
        pointer->is_waiting = false;
        propagate(g, pointer);
    }
}
