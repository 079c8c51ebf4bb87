/* Virtual objects: on a path, in states, and when they must be allocated after all. */
#include "walker.h"

enum { LEAST_CACHED = -128, ARRAY_HEADER_SIZE = 16 };

Object *find_object(const Objects *objects, const IrNode *name)
{
    for (uint32_t i = objects->count; i--;)
        if (objects->items[i]->name == name)
            return objects->items[i];
    return NULL;
}

Object *virtual_object(const Walker *w, const Path *path, const IrNode *resolved)
{
    Object *object = is_name(w, resolved) ? find_object(path->objects, resolved) : NULL;

    return object && !object->real ? object : NULL;
}

Object *object_new(const Walker *w, IrNode *name, const IrNode *pattern, uint32_t count)
{
    Object *object = cf_arena_alloc(w->graph->arena, sizeof *object + count * sizeof(IrNode *));

    *object = (Object){.name = name, .pattern = pattern, .count = count};
    return object;
}

Object *own(const Walker *w, Path *path, const Object *object)
{
    const Objects *old = path->objects;
    Objects *objects =
        cf_arena_alloc(w->graph->arena, sizeof *objects + (old->count + 1) * sizeof(Object *));
    Object *copy = object_new(w, NULL, NULL, object->count);

    for (uint32_t i = 0; i < old->count; i++)
        if (old->items[i]->name != object->name)
            objects->items[objects->count++] = old->items[i];
    objects->items[objects->count++] =
        memcpy(copy, object, sizeof *object + object->count * sizeof(IrNode *));
    path->objects = objects;
    return copy;
}

char field_kind(const Object *object, uint32_t index)
{
    const LkClass *cls = object->pattern->cls;
    char kind = cls->component ? cls->name->text[1] : ir_field_at(cls, index)->descriptor->text[0];

    return kind == '[' ? 'L' : kind;
}

void set_alias(const Walker *w, IrNode *node, IrNode *resolved)
{
    Info *info = info_of(w, node);

    info->alias = resolved;
    if (is_name(w, resolved)) {
        info->next_alias = info_of(w, resolved)->next_alias;
        info_of(w, resolved)->next_alias = node;
    }
}

void rule_out(Walker *w, bool *flag, bool value)
{
    *flag = value;
    w->has_failed = true;
}

uint32_t allocation_size(const IrNode *allocation)
{
    const LkClass *cls = allocation->cls;

    if (!cls->component)
        return cls->instance_size;
    const IrNode *length = allocation->inputs[0];
    if (!ir_is_constant(length) || length->value < 0 || length->value > UINT16_MAX)
        return 0;
    return (ARRAY_HEADER_SIZE + (uint32_t)length->value * lk_type_size(cls->name->text[1]) +
            LK_OBJECT_ALIGNMENT - 1) &
           -(uint32_t)LK_OBJECT_ALIGNMENT;
}

static IrNode *put(const Walker *w, IrNode *node, IrNode *next)
{
    if (w->edits)
        ir_insert(next->block, node, next);
    return node;
}

void tally(const Walker *w, IrTally kind, IrNode *amount, IrNode *next)
{
    if (w->edits && w->graph->host->counts_savings)
        put(w, ir_make(w->graph, IR_TALLY, IR_VOID, amount), next)->value = kind;
}

/* A box from the cache would have cost nothing. */
void tally_object(const Walker *w, const Object *object, int64_t sign, IrNode *next)
{
    IrGraph *graph = w->graph;

    if (!w->edits || !graph->host->counts_savings)
        return;
    IrNode *amount = ir_number(graph, IR_LONG, sign * allocation_size(object->pattern));
    if (object->pattern->op == IR_BOX) {
        IrType type = object->fields[0]->type;
        IrNode *index = put(
            w,
            ir_make(graph, IR_SUB, type, object->fields[0], ir_number(graph, type, LEAST_CACHED)),
            next);
        amount = put(w,
                     ir_make(graph, IR_SELECT, IR_LONG, index,
                             ir_number(graph, type, object->pattern->inputs[1]->object->length),
                             ir_number(graph, IR_LONG, 0), amount),
                     next);
        amount->condition = IR_BELOW;
    }
    tally(w, IR_BYTES_REMOVED, amount, next);
}

typedef struct {
    Walker *w;
    const Objects *objects;
    IrNode **descriptions; /* beside the objects */
} Describer;

static IrNode *describe_value(IrNode *value, void *context)
{
    const Describer *d = context;
    uint32_t index = 0;

    value = resolve(d->w, value);
    if (!is_name(d->w, value))
        return value;
    while (d->objects->items[index]->name != value)
        index++;
    const Object *object = d->objects->items[index];
    bool is_real = object->real && !object->is_half_real,
         is_box = !is_real && object->pattern->op == IR_BOX;
    if (d->descriptions[index] || (is_real && !object->locks))
        return d->descriptions[index] ? d->descriptions[index] : object->real;
    uint32_t count = is_real ? 0 : object->count;
    IrNode *description = d->descriptions[index] =
        ir_node_new(d->w->graph, IR_VIRTUAL, IR_REF, count + is_box + (object->real != NULL), NULL);
    description->cls = object->pattern->cls;
    description->value = object->locks;
    description->kind = object->real ? (is_box ? IR_REAL_OR_BOXED : IR_REAL)
                        : is_box     ? IR_BOXED
                                     : 0;
    if (is_box)
        description->inputs[1] = object->pattern->inputs[1];
    if (object->real)
        description->inputs[description->input_count - 1] = object->real;
    for (uint32_t i = 0; i < count; i++)
        description->inputs[i] = describe_value(object->fields[i], context);
    return description;
}

IrState *describe(Walker *w, IrState *state, const Objects *objects)
{
    IrNode **descriptions = g_newa(IrNode *, objects->count + 1);

    memset(descriptions, 0, objects->count * sizeof *descriptions);
    return objects->count ? ir_state_map(w->graph, state, describe_value,
                                         &(Describer){w, objects, descriptions})
                          : state;
}

static void store_field(const Walker *w, const Object *object, uint32_t index, IrNode *value,
                        IrNode *next)
{
    IrGraph *graph = w->graph;
    const LkClass *cls = object->pattern->cls;
    IrNode *store = cls->component ? ir_make(graph, IR_PUT_ELEMENT, IR_VOID, object->real,
                                             ir_number(graph, IR_INT, index), value)
                                   : ir_make(graph, IR_PUT_FIELD, IR_VOID, object->real, value);

    store->kind =
        cls->component && field_kind(object, index) == 'Z' ? 'B' : field_kind(object, index);
    store->place = object->pattern->place;
    if (!cls->component) {
        store->field = ir_field_at(cls, index);
        store->flags = graph->host->is_immutable(graph->host, store->field) ? IR_IMMUTABLE : 0;
    }
    put(w, store, next);
}

static void check_allocation(Walker *w, Spot spot, const Object *object)
{
    Info *info = info_of(w, object->name);

    info->cost += spot.next->block->frequency;
    info->is_delayed = true;
    w->change_count++;
    if (!spot.path->checkpoint && !w->graph->host->is_exhaustive)
        rule_out(w, &info->may_be_virtual, false);
    else if (object->locks && !info->is_confined)
        rule_out(w, &info->keeps_locks, true);
}

typedef struct {
    const Object *object;
    uint32_t index;
} LateStore;

/* What it refers to comes first, so that it is filled while it is the newest object, which needs no
 * barrier. Only a cycle leaves a store for later. */
static void allocate(Walker *w, Spot spot, const Object *virtual, IrState *state,
                     GArray *late_stores)
{
    check_allocation(w, spot, virtual);
    Object *object = own(w, spot.path, virtual);
    IrNode *real = object->real = ir_node_copy(w->graph, object->pattern);

    real->state = state;
    for (uint32_t i = 0; i < object->count; i++)
        if (virtual_object(w, spot.path, object->fields[i]))
            allocate(w, spot, virtual_object(w, spot.path, object->fields[i]), state, late_stores);
    if (!w->edits)
        return;
    tally_object(w, object, -1, spot.next);
    put(w, real, spot.next);
    g_ptr_array_add(w->made, real);
    g_ptr_array_add(w->made, (void *)object->pattern);
    if (real->op == IR_BOX)
        real->inputs[0] = object->fields[0];
    for (uint32_t i = 0; real->op != IR_BOX && i < object->count; i++) {
        IrNode *value = realize(w, spot, object->fields[i]);
        if (ir_is_allocation(value) && !value->block)
            g_array_append_vals(late_stores, &(LateStore){object, i}, 1);
        else if (!ir_is(value, 0))
            store_field(w, object, i, value, spot.next);
    }
}

IrNode *realize(Walker *w, Spot spot, IrNode *resolved)
{
    if (!is_name(w, resolved))
        return resolved;
    const Object *object = find_object(spot.path->objects, resolved);
    if (object->is_half_real)
        rule_out(w, &info_of(w, resolved)->is_never_half_real, true);
    if (object->real)
        return object->real;
    g_autoptr(GArray) late_stores = g_array_new(FALSE, FALSE, sizeof(LateStore));
    const Path *path = spot.path;
    allocate(w, spot, object,
             w->edits && path->checkpoint ? describe(w, path->checkpoint, path->at_checkpoint)
                                          : NULL,
             late_stores);
    for (guint i = 0; i < late_stores->len; i++) {
        LateStore late = g_array_index(late_stores, LateStore, i);
        store_field(w, late.object, late.index, realize(w, spot, late.object->fields[late.index]),
                    spot.next);
    }
    return realize(w, spot, resolved);
}
