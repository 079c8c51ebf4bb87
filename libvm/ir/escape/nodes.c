/* What each node does to virtual objects. Any that is not named here needs them real. */
#include "../memory.h"
#include "walker.h"

static void drop(Walker *w, IrNode *node)
{
    w->change_count++;
    if (w->edits)
        ir_remove(node);
}

/* A name is replaced in each user as the walk meets that. */
static void replace(Walker *w, IrNode *node, IrNode *resolved)
{
    set_alias(w, node, resolved);
    drop(w, node);
    if (w->edits && !is_name(w, resolved))
        node->replacement = resolved;
}

static uint32_t field_count(const IrNode *allocation)
{
    return allocation->op == IR_NEW_ARRAY ? (uint32_t)allocation->inputs[0]->value
           : allocation->op == IR_BOX     ? 1
                                          : ir_field_count(allocation->cls);
}

static void begin_object(Walker *w, Path *path, IrNode *node)
{
    Info *info = info_of(w, node);
    Object *object = object_new(w, node, node, info->may_be_virtual ? field_count(node) : 0);

    info->is_name = true;
    object->real = info->may_be_virtual ? NULL : node;
    for (uint32_t i = 0; i < object->count; i++)
        object->fields[i] = node->op == IR_BOX
                                ? resolve(w, node->inputs[0])
                                : ir_number(w->graph, ir_type_of(field_kind(object, i)), 0);
    own(w, path, object);
    if (!object->real) {
        tally_object(w, object, 1, node);
        drop(w, node);
    }
}

/* The object's count when the access is to no field of it. Dead code may even ask for another
 * class's. */
static uint32_t index_of(const Walker *w, const Object *object, const IrNode *access)
{
    const LkClass *cls = object->pattern->cls;

    if (access->op == IR_GET_FIELD || access->op == IR_PUT_FIELD) {
        bool is_own =
            !(access->field->access & CF_ACC_STATIC) && lk_is_subtype(cls, access->field->owner);
        return is_own && (access->op == IR_GET_FIELD || object->pattern->op != IR_BOX)
                   ? ir_field_position(access->field)
                   : object->count;
    }
    const IrNode *index = resolve(w, access->inputs[1]);
    if (!cls->component || !is_ordinary(access) || !ir_is_constant(index) ||
        (uint64_t)index->value >= object->count)
        return object->count;
    char kind = field_kind(object, 0);
    return (kind == 'Z' ? 'B' : kind) == access->kind ? (uint32_t)index->value : object->count;
}

static bool walk_load(Walker *w, const Object *object, IrNode *node)
{
    uint32_t index = index_of(w, object, node);

    if (index == object->count)
        return false;
    if (node->op == IR_GET_FIELD || lk_type_size(node->kind) >= 4) {
        replace(w, node, object->fields[index]);
    } else if (w->edits) {
        /* A store into an array has kept the high bits. */
        node->op = IR_NARROW;
        node->inputs[0] = object->fields[index];
        node->input_count = 1;
        node->flags = 0;
        node->holder = NULL;
    }
    return true;
}

static bool walk_store(Walker *w, Path *path, const Object *object, IrNode *node)
{
    uint32_t index = index_of(w, object, node);

    if (index == object->count)
        return false;
    own(w, path, object)->fields[index] = resolve(w, node->inputs[node->input_count - 1]);
    drop(w, node);
    return true;
}

static bool walk_lock(Walker *w, Path *path, const Object *object, IrNode *node)
{
    Info *info = info_of(w, object->name);

    if (info->keeps_locks || object->pattern->op == IR_BOX || (object->real && !info->is_confined))
        return false;
    if (node->op == IR_UNLOCK && !object->locks) {
        rule_out(w, &info->keeps_locks, true);
        return false;
    }
    own(w, path, object)->locks = node->op == IR_LOCK ? object->locks + 1 : object->locks - 1;
    if (node->op == IR_LOCK)
        tally(w, IR_LOCKS_REMOVED, ir_number(w->graph, IR_LONG, 1), node);
    drop(w, node);
    return true;
}

static bool has_own_identity(const Object *object)
{
    return object && object->pattern->op != IR_BOX;
}

/* It makes the test one of constants, for the next simplification. */
static void decide_test(Walker *w, const Path *path, IrNode *node, bool *is_decided)
{
    IrNode *a = resolve(w, node->inputs[0]), *b = resolve(w, node->inputs[1]);
    const Object *first = virtual_object(w, path, a), *second = virtual_object(w, path, b);
    bool holds;

    if (node->condition <= IR_NE &&
        (has_own_identity(first) || has_own_identity(second) || (first && (a == b || ir_is(b, 0)))))
        holds = a == b;
    else if (first && node->condition >= IR_INSTANCE && ir_is_constant(b))
        holds = lk_is_subtype(first->pattern->cls, b->cls);
    else
        return;
    *is_decided = true;
    if (!w->edits)
        return;
    node->condition = holds != (node->condition & 1) ? IR_EQ : IR_NE;
    node->inputs[0] = node->inputs[1] = ir_number(w->graph, IR_INT, 0);
}

/* False when the node must see a real object. */
static bool walk_use(Walker *w, Path *path, const Object *object, IrNode *node)
{
    if (node->op == IR_LOCK || node->op == IR_UNLOCK)
        return walk_lock(w, path, object, node);
    if (object->real)
        return false;
    switch (node->op) {
    case IR_GET_FIELD:
    case IR_GET_ELEMENT:
        return walk_load(w, object, node);
    case IR_PUT_FIELD:
    case IR_PUT_ELEMENT:
        return walk_store(w, path, object, node);
    case IR_LENGTH:
        replace(w, node, ir_number(w->graph, IR_INT, object->count));
        return true;
    case IR_CLASS_OF:
        replace(w, node, ir_class(w->graph, object->pattern->cls));
        return true;
    default:
        return false;
    }
}

typedef struct {
    Walker *w;
    Spot spot;
} Exit;

static void realize_for_exit(IrNode *value, void *context)
{
    const Exit *exit = context;

    realize(exit->w, exit->spot, resolve(exit->w, value));
}

static void keep_node(Walker *w, Path *path, IrNode *node)
{
    Spot spot = {path, node};
    bool is_decided = false;

    if (ir_has(node, IR_TESTS))
        decide_test(w, path, node, &is_decided);
    for (uint32_t i = is_decided ? 2 : 0; i < node->input_count; i++) {
        IrNode *value = realize(w, spot, resolve(w, node->inputs[i]));
        node->inputs[i] = w->edits ? value : node->inputs[i];
    }
    if (w->graph->host->is_exhaustive && !is_decided &&
        (node->op == IR_GUARD || node->op == IR_DEOPTIMIZE)) {
        ir_forget_states(w->graph);
        ir_visit_state(w->graph, node->state, realize_for_exit, &(Exit){w, spot});
    }
    if (node->op == IR_CHECKPOINT || ir_has_side_effect(node)) {
        path->checkpoint = node->op == IR_CHECKPOINT ? node->state : NULL;
        path->at_checkpoint = path->objects;
    }
    if (w->edits && node->state)
        node->state = describe(w, node->state, path->objects);
}

void walk_node(Walker *w, Path *path, IrNode *node)
{
    const Info *info = info_of(w, node);
    IrNode *first = node->input_count ? resolve(w, node->inputs[0]) : NULL;

    if (!info || node->op == IR_PHI ||
        (first && is_name(w, first) && walk_use(w, path, find_object(path->objects, first), node)))
        return;
    if (!ir_is_allocation(node) || !info->may_be_virtual)
        keep_node(w, path, node);
    if (ir_is_allocation(node) &&
        (info->may_be_virtual || (info->is_confined && !info->keeps_locks)))
        begin_object(w, path, node);
}
