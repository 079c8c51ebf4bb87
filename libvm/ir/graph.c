/* Making and editing nodes and blocks. */
#include <jvmkit/ir.h>

#define AS_INFO(id, name, properties) {name, properties},
#define AS_NAME(id, name) name,
const IrOpInfo ir_op_info[IR_OP_COUNT] = {IR_OPS(AS_INFO)};
const char *const ir_type_names[IR_TYPE_COUNT] = {IR_TYPES(AS_NAME)};
const char *const ir_condition_names[IR_CONDITION_COUNT] = {IR_CONDITIONS(AS_NAME)};
const char *const ir_reason_names[IR_REASON_COUNT] = {IR_REASONS(AS_NAME)};
const char *const ir_service_names[IR_SERVICE_COUNT] = {IR_SERVICES(AS_NAME)};

IrType ir_type_of(char kind)
{
    switch (kind) {
    case 'V':
        return IR_VOID;
    case 'J':
        return IR_LONG;
    case 'F':
        return IR_FLOAT;
    case 'D':
        return IR_DOUBLE;
    case 'L':
    case '[':
        return IR_REF;
    default:
        return IR_INT;
    }
}

IrCondition ir_negate(IrCondition condition, IrType type)
{
    enum { TO_UNORDERED = IR_BELOW - IR_LT };
    IrCondition opposite = condition ^ 1;

    if (!ir_is_floating(type) || opposite <= IR_NE)
        return opposite;
    return opposite < IR_BELOW ? opposite + TO_UNORDERED : opposite - TO_UNORDERED;
}

IrCondition ir_mirror(IrCondition condition)
{
    static const uint8_t mirrored[] = {IR_EQ, IR_NE,    IR_GT,       IR_LE,    IR_LT,
                                       IR_GE, IR_ABOVE, IR_BELOW_EQ, IR_BELOW, IR_ABOVE_EQ};

    return mirrored[condition];
}

static bool is_of_instance(const LkField *field)
{
    return !(field->access & CF_ACC_STATIC);
}

uint32_t ir_field_count(const LkClass *cls)
{
    uint32_t count = 0;

    for (; cls; cls = cls->super)
        for (uint32_t i = 0; i < cls->field_count; i++)
            count += is_of_instance(cls->fields[i]);
    return count;
}

uint32_t ir_field_position(const LkField *field)
{
    uint32_t position = ir_field_count(field->owner->super);

    for (LkField *const *other = field->owner->fields; *other != field; other++)
        position += is_of_instance(*other);
    return position;
}

const LkField *ir_field_at(const LkClass *cls, uint32_t position)
{
    uint32_t next = ir_field_count(cls->super);

    if (position < next)
        return ir_field_at(cls->super, position);
    for (LkField *const *field = cls->fields;; field++)
        if (is_of_instance(*field) && next++ == position)
            return *field;
}

uint32_t ir_case_of(const IrCases *cases, int64_t key)
{
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->rows[i].key == key)
            return cases->rows[i].successor;
    return 0;
}

IrGraph *ir_graph_new(CfArena *arena, IrHost *host, const LkMethod *method)
{
    IrGraph *graph = cf_arena_array(arena, IrGraph, 1);

    graph->arena = arena;
    graph->host = host;
    graph->method = method;
    graph->entry_bci = IR_USUAL_ENTRY;
    graph->entry = ir_block_new(graph, 1);
    return graph;
}

IrNode *ir_node_new(IrGraph *graph, IrOp op, IrType type, uint32_t count, IrNode *const *inputs)
{
    IrNode *node = cf_arena_alloc(graph->arena, sizeof *node + count * sizeof(IrNode *));

    node->op = op;
    node->type = type;
    node->id = graph->node_count++;
    node->input_count = count;
    node->place = graph->place;
    node->inputs = (IrNode **)(node + 1);
    for (uint32_t i = 0; inputs && i < count; i++)
        node->inputs[i] = inputs[i];
    return node;
}

IrNode *ir_node_copy(IrGraph *graph, const IrNode *node)
{
    IrNode *copy = ir_node_new(graph, node->op, node->type, node->input_count, node->inputs);

    copy->condition = node->condition;
    copy->kind = node->kind;
    copy->flags = node->flags;
    copy->state = node->state;
    copy->cls = node->cls;
    copy->place = node->place;
    copy->value = node->value;
    return copy;
}

IrNode *ir_number(IrGraph *graph, IrType type, int64_t value)
{
    value = type == IR_INT ? (int32_t)value : type == IR_FLOAT ? (uint32_t)value : value;
    IrNode **bucket = &graph->constants[((uint64_t)value + type) * 0x9e3779b97f4a7c15U >> 56];

    for (IrNode *node = *bucket; node; node = node->next_in_bucket)
        if (node->value == value && node->type == type)
            return node;
    IrNode *node = ir_node_new(graph, IR_CONSTANT, type, 0, NULL);
    node->value = value;
    node->next_in_bucket = *bucket;
    return *bucket = node;
}

IrNode *ir_object(IrGraph *graph, const IrObject *object)
{
    IrNode *node = ir_number(graph, IR_REF, (intptr_t)object);

    if (object) {
        node->cls = object->cls;
        node->flags = IR_NON_NULL | IR_EXACT;
    }
    return node;
}

IrNode *ir_class(IrGraph *graph, const LkClass *cls)
{
    IrNode *node = ir_number(graph, IR_CLASS, (intptr_t)cls);

    node->cls = cls;
    return node;
}

void ir_insert(IrBlock *block, IrNode *node, IrNode *next)
{
    node->block = block;
    node->next = next;
    node->previous = next ? next->previous : block->last;
    *(node->previous ? &node->previous->next : &block->first) = node;
    *(next ? &next->previous : &block->last) = node;
}

void ir_remove(IrNode *node)
{
    *(node->previous ? &node->previous->next : &node->block->first) = node->next;
    *(node->next ? &node->next->previous : &node->block->last) = node->previous;
    node->block = NULL;
}

void ir_replace(IrNode *node, IrNode *other)
{
    ir_remove(node);
    node->replacement = other;
}

void ir_update_inputs(IrNode *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        node->inputs[i] = ir_actual(node->inputs[i]);
}

/* An array that grows this way always has room up to the next power of two. */
static void *grown(IrGraph *graph, void *pointers, uint32_t count)
{
    if (count == 1 || count & (count - 1))
        return pointers;
    void *larger = ir_array(graph, void *, MAX(count * 2, 2));
    return count ? memcpy(larger, pointers, count * sizeof(void *)) : larger;
}

IrNode *ir_phi_new(IrGraph *graph, IrBlock *block, IrType type)
{
    IrNode *phi = ir_node_new(graph, IR_PHI, type, 0, NULL);

    ir_insert(block, phi, block->first);
    return phi;
}

void ir_phi_add(IrGraph *graph, IrNode *phi, IrNode *input)
{
    phi->inputs = grown(graph, phi->inputs, phi->input_count);
    phi->inputs[phi->input_count++] = input;
}

IrBlock *ir_block_new(IrGraph *graph, float frequency)
{
    IrBlock *block = ir_array(graph, IrBlock, 1);

    block->id = graph->block_count++;
    block->frequency = frequency;
    return block;
}

void ir_link(IrGraph *graph, IrBlock *from, IrBlock *to)
{
    from->successors = grown(graph, from->successors, from->successor_count);
    from->successors[from->successor_count++] = to;
    to->predecessors = grown(graph, to->predecessors, to->predecessor_count);
    to->predecessors[to->predecessor_count++] = from;
}

static void remove_at(void *array, uint32_t *count, uint32_t index)
{
    void **pointers = array;

    memmove(pointers + index, pointers + index + 1, (--*count - index) * sizeof *pointers);
}

uint32_t ir_predecessor_index(const IrBlock *block, const IrBlock *predecessor)
{
    uint32_t index = 0;

    while (block->predecessors[index] != predecessor)
        index++;
    return index;
}

void ir_unlink(IrBlock *from, IrBlock *to)
{
    uint32_t index = ir_predecessor_index(to, from), place = from->successor_count - 1;

    while (from->successors[place] != to)
        place--;
    remove_at(from->successors, &from->successor_count, place);
    remove_at(to->predecessors, &to->predecessor_count, index);
    IR_EACH_PHI(to, phi)
        remove_at(phi->inputs, &phi->input_count, index);
}

void ir_goto(IrGraph *graph, IrBlock *from, IrBlock *to)
{
    ir_insert(from, ir_node_new(graph, IR_GOTO, IR_VOID, 0, NULL), NULL);
    ir_link(graph, from, to);
}
