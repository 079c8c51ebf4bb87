/* Joining the objects of several paths.
 *
 * An object that is virtual on all of them stays so, with phis for the fields that differ. So does
 * a phi of like objects, if nothing else still refers to them. A loop is planned from its entry
 * alone, and each way back is checked against the plan.
 *
 * An object that is real on some paths must be allocated on the others, unless only states mention
 * it from here on. Then it is half real, and deoptimisation allocates it if need be. */
#include "walker.h"

/* What a loop has been found to do to an object that comes into it. */
typedef struct {
    bool makes_real;
    uint64_t changed_fields;
} LoopFact;

typedef struct {
    Walker *w;
    IrBlock *block;
    uint32_t count;     /* of the predecessors that have been walked */
    GPtrArray *members; /* the names of the objects that go on */
    guint needed_count; /* the first so many are needed by inputs, the rest by states alone */
} Merge;

static LoopFact *fact_about(const Walker *w, const IrBlock *header, const IrNode *name)
{
    void *key = (void *)((uintptr_t)header->id << 32 | name->id);
    LoopFact *fact = g_hash_table_lookup(w->loop_facts, key);

    if (!fact)
        g_hash_table_insert(w->loop_facts, key, fact = ir_array(w->graph, LoopFact, 1));
    return fact;
}

static Spot end_of(const Merge *m, uint32_t edge)
{
    const IrBlock *from = m->block->predecessors[edge];

    return (Spot){&m->w->paths[from->order], from->last};
}

static bool is_own_phi(const Merge *m, const IrNode *node)
{
    return node->op == IR_PHI &&
           (info_of(m->w, node) ? info_of(m->w, node)->home : node->block) == m->block;
}

/* What the member is called on that edge. */
static IrNode *source_name(const Merge *m, IrNode *member, uint32_t edge)
{
    return is_own_phi(m, member) ? resolve(m->w, member->inputs[edge]) : member;
}

static const Object *source_of(const Merge *m, IrNode *member, uint32_t edge)
{
    return find_object(end_of(m, edge).path->objects, source_name(m, member, edge));
}

static void realize_sources(const Merge *m, IrNode *member)
{
    for (uint32_t edge = 0; edge < m->count; edge++)
        realize(m->w, end_of(m, edge), source_name(m, member, edge));
}

static bool is_wholly_real(const Object *object)
{
    return object->real && !object->is_half_real;
}

/* A source of the member whose fields count; NULL when it is real on every edge. */
static const Object *model_of(const Merge *m, IrNode *member)
{
    for (uint32_t edge = 0; edge < m->count; edge++)
        if (!is_wholly_real(source_of(m, member, edge)))
            return source_of(m, member, edge);
    return NULL;
}

static bool is_real_anywhere(const Merge *m, IrNode *member)
{
    for (uint32_t edge = 0; edge < m->count; edge++)
        if (source_of(m, member, edge)->real)
            return true;
    return false;
}

/* Where the object is real any value will do, and the one that it had needs no phi. */
static IrNode *field_on(const Merge *m, IrNode *member, uint32_t edge, uint32_t index)
{
    const Object *source = source_of(m, member, edge);

    return index < source->count
               ? source->fields[index]
               : ir_number(m->w->graph, model_of(m, member)->fields[index]->type, 0);
}

static void add_common(const Merge *m, IrNode *name)
{
    if (!is_name(m->w, name) || g_ptr_array_find(m->members, name, NULL))
        return;
    const Object *first = source_of(m, name, 0);
    Info *info = info_of(m->w, name);
    bool may_be_half_real =
        m->members->len >= m->needed_count && !first->locks && !info->is_never_half_real;

    g_ptr_array_add(m->members, name);
    for (uint32_t edge = 1; edge < m->count; edge++)
        if (source_of(m, name, edge)->locks != first->locks)
            rule_out(m->w, &info->keeps_locks, true);
    if ((!may_be_half_real && is_real_anywhere(m, name)) ||
        (ir_is_header(m->block) && fact_about(m->w, m->block, name)->makes_real))
        realize_sources(m, name);
}

static bool are_alike(const Object *a, const Object *b)
{
    return a && b && !a->real && !b->real && !a->locks && !b->locks &&
           a->pattern->op == b->pattern->op && a->pattern->cls == b->pattern->cls &&
           a->count == b->count;
}

/* The one name that the phi has on every edge; or NULL. */
static IrNode *only_name(const Merge *m, IrNode *phi)
{
    for (uint32_t edge = 1; edge < m->count; edge++)
        if (source_name(m, phi, edge) != source_name(m, phi, 0))
            return NULL;
    return !ir_is_header(m->block) && is_name(m->w, source_name(m, phi, 0)) ? source_name(m, phi, 0)
                                                                            : NULL;
}

static void plan_phi(const Merge *m, IrNode *phi)
{
    bool stays_virtual = info_of(m->w, phi)->may_be_virtual;

    if (only_name(m, phi)) {
        add_common(m, only_name(m, phi));
        return;
    }
    for (uint32_t edge = 0; edge < m->count; edge++)
        stays_virtual = stays_virtual && are_alike(source_of(m, phi, 0), source_of(m, phi, edge));
    if (stays_virtual)
        g_ptr_array_add(m->members, phi);
    else
        realize_sources(m, phi);
}

static bool needs_phi(const Merge *m, IrNode *member, uint32_t index)
{
    const IrNode *first = field_on(m, member, 0, index);

    if (ir_is_header(m->block))
        return !source_of(m, member, 0)->real &&
               (first->type != IR_REF ||
                fact_about(m->w, m->block, member)->changed_fields >> index & 1);
    for (uint32_t edge = 1; edge < m->count; edge++)
        if (field_on(m, member, edge, index) != first)
            return true;
    return false;
}

/* Of the members from `first` on, and of those that this adds. */
static void plan_fields(const Merge *m, guint first)
{
    for (guint n = first; n < m->members->len; n++) {
        IrNode *member = m->members->pdata[n];
        for (uint32_t i = 0; model_of(m, member) && i < model_of(m, member)->count; i++) {
            bool differs = needs_phi(m, member, i);
            if (!differs)
                add_common(m, field_on(m, member, 0, i));
            for (uint32_t edge = 0; differs && edge < m->count && model_of(m, member); edge++)
                realize(m->w, end_of(m, edge), field_on(m, member, edge, i));
        }
    }
}

static void add_live(const Merge *m, Need need)
{
    const Objects *first = end_of(m, 0).path->objects;

    for (uint32_t i = 0; i < first->count; i++)
        if (is_live_in(m->w, first->items[i]->name, m->block, need))
            add_common(m, first->items[i]->name);
}

/* Whether the phi's object on that edge goes on under another name as well. */
static bool is_shared(const Merge *m, IrNode *phi, uint32_t edge)
{
    for (guint i = 0; i < m->members->len; i++)
        if (m->members->pdata[i] != phi &&
            source_name(m, m->members->pdata[i], edge) == source_name(m, phi, edge))
            return true;
    return false;
}

static void plan(Merge *m)
{
    g_ptr_array_set_size(m->members, 0);
    m->needed_count = G_MAXUINT;
    add_live(m, BY_INPUT);
    IR_EACH_PHI(m->block, phi)
        if (phi->type == IR_REF)
            plan_phi(m, phi);
    plan_fields(m, 0);
    m->needed_count = m->members->len;
    add_live(m, BY_STATE);
    plan_fields(m, m->needed_count);
    for (guint i = 0; i < m->members->len; i++)
        for (uint32_t edge = 0; is_own_phi(m, m->members->pdata[i]) && edge < m->count; edge++)
            if (is_shared(m, m->members->pdata[i], edge))
                realize_sources(m, m->members->pdata[i]);
}

static IrNode *new_phi(const Merge *m, IrType type)
{
    IrNode *phi = ir_node_new(m->w->graph, IR_PHI, type, m->block->predecessor_count, NULL);

    phi->block = m->block;
    if (m->w->edits)
        ir_insert(m->block, phi, m->block->first);
    return phi;
}

static void note_flow(const Merge *m, IrNode *member, uint32_t edge)
{
    if (!is_own_phi(m, member))
        return;
    g_ptr_array_add(m->w->flows, source_name(m, member, edge));
    g_ptr_array_add(m->w->flows, member);
}

static IrNode *joined_real(const Merge *m, IrNode *name)
{
    IrNode *first = source_of(m, name, 0)->real, *phi = NULL;

    for (uint32_t edge = 1; edge < m->count && !phi; edge++)
        phi = source_of(m, name, edge)->real == first ? NULL : new_phi(m, IR_REF);
    for (uint32_t edge = 0; phi && edge < m->count; edge++)
        phi->inputs[edge] = source_of(m, name, edge)->real ? source_of(m, name, edge)->real
                                                           : ir_object(m->w->graph, NULL);
    return phi ? phi : first;
}

static Object *joined(const Merge *m, IrNode *member)
{
    const Object *first = source_of(m, member, 0), *model = model_of(m, member);
    Object *object = object_new(m->w, member, first->pattern, model ? model->count : 0);

    object->locks = first->locks;
    object->real = joined_real(m, member);
    object->is_half_real = object->real && model;
    for (uint32_t i = 0; model && i < model->count; i++) {
        bool differs = needs_phi(m, member, i);
        object->fields[i] =
            differs ? new_phi(m, model->fields[i]->type) : field_on(m, member, 0, i);
        for (uint32_t edge = 0; differs && edge < m->count; edge++)
            object->fields[i]->inputs[edge] =
                realize(m->w, end_of(m, edge), field_on(m, member, edge, i));
    }
    for (uint32_t edge = 0; edge < m->count; edge++)
        note_flow(m, member, edge);
    return object;
}

static void realize_input(const Merge *m, IrNode *phi, uint32_t edge)
{
    const Object *source = source_of(m, phi, edge);
    IrNode *value = realize(m->w, end_of(m, edge), resolve(m->w, phi->inputs[edge]));

    /* It may be unlocked through the phi. */
    if (source && source->locks)
        rule_out(m->w, &info_of(m->w, source->name)->keeps_locks, true);
    phi->inputs[edge] = m->w->edits ? value : phi->inputs[edge];
}

static void settle_phi(const Merge *m, IrNode *phi)
{
    IrNode *only = only_name(m, phi);

    if (only)
        set_alias(m->w, phi, only);
    info_of(m->w, phi)->is_name = g_ptr_array_find(m->members, phi, NULL);
    if (!only && !is_name(m->w, phi))
        for (uint32_t edge = 0; edge < m->count; edge++)
            realize_input(m, phi, edge);
    else if (m->w->edits)
        ir_remove(phi);
}

Path start_block(Walker *w, IrBlock *block)
{
    if (block->predecessor_count == 1)
        return w->paths[block->predecessors[0]->order];
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    Merge m = {w, block, ir_is_header(block) ? 1 : block->predecessor_count, members, 0};

    /* Making one object real may change what the others need. */
    for (uint32_t before = w->change_count - 1; m.count && before != w->change_count;) {
        before = w->change_count;
        plan(&m);
    }
    Objects *objects =
        cf_arena_alloc(w->graph->arena, sizeof *objects + members->len * sizeof(Object *));
    for (guint i = 0; i < members->len; i++)
        objects->items[objects->count++] = joined(&m, members->pdata[i]);
    IR_EACH_PHI(block, phi)
        if (info_of(w, phi) && phi->type == IR_REF)
            settle_phi(&m, phi);
    if (ir_is_header(block))
        w->at_headers[block->loop->index] = objects;
    return (Path){.objects = objects};
}

static void give_up_in_loop(const Merge *m, IrNode *name)
{
    if (is_own_phi(m, name))
        rule_out(m->w, &info_of(m->w, name)->may_be_virtual, false);
    else
        rule_out(m->w, &fact_about(m->w, m->block, name)->makes_real, true);
}

static void pass_fields_back(const Merge *m, const Object *planned, uint32_t edge)
{
    for (uint32_t i = 0; i < planned->count; i++) {
        const Object *now = source_of(m, planned->name, edge);
        if (!now || now->real || now->count != planned->count)
            return;
        if (is_own_phi(m, planned->fields[i])) {
            planned->fields[i]->inputs[edge] = realize(m->w, end_of(m, edge), now->fields[i]);
        } else if (now->fields[i] != planned->fields[i]) {
            fact_about(m->w, m->block, planned->name)->changed_fields |= UINT64_C(1) << i;
            m->w->has_failed = true;
        }
    }
}

static void check_against_plan(const Merge *m, const Object *planned, uint32_t edge)
{
    const Object *now = source_of(m, planned->name, edge);

    if (is_own_phi(m, planned->name) ? !are_alike(planned, now) || is_shared(m, planned->name, edge)
                                     : !planned->real && (!now || now->real))
        give_up_in_loop(m, planned->name);
    else if (now && now->locks != planned->locks)
        rule_out(m->w, &info_of(m->w, planned->name)->keeps_locks, true);
    else
        note_flow(m, planned->name, edge);
}

void end_turn(Walker *w, IrBlock *latch)
{
    IrBlock *header = latch->successors[0];
    const Objects *planned = w->at_headers[header->loop->index];
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    const Merge m = {w, header, 0, members, 0};
    uint32_t edge = ir_predecessor_index(header, latch);

    IR_EACH_PHI(header, phi)
        if (info_of(w, phi) && phi->type == IR_REF && !is_name(w, phi))
            realize_input(&m, phi, edge);
    for (uint32_t i = 0; i < planned->count; i++) {
        g_ptr_array_add(members, planned->items[i]->name);
        pass_fields_back(&m, planned->items[i], edge);
    }
    for (uint32_t i = 0; i < planned->count; i++)
        check_against_plan(&m, planned->items[i], edge);
}
