/* The choices that look at several nodes at once: addresses, barriers, and what one instruction
 * can do together. */
#include "generator.h"

enum { LARGEST_ADDEND = 1 << 20, GUARDED_BYTES = 4096, FARTHEST_LOOK = 6 };

static bool is_element_access(const IrNode *node)
{
    return node->op == IR_GET_ELEMENT || node->op == IR_PUT_ELEMENT;
}

bool has_barrier(const IrNode *access)
{
    if (access->kind != 'L' || vm_barrier.kind == VM_BARRIER_NONE)
        return false;
    if (vm_barrier.kind == VM_BARRIER_CALL)
        return !(access->flags & IR_WEAK);
    bool is_clearing = ir_is(access->inputs[access->input_count - 1], 0);
    return access->type == IR_VOID && !(access->flags & IR_FRESH) &&
           !(is_clearing && vm_barrier.kind == VM_BARRIER_CARD);
}

static void mark_fresh_stores(const IrBlock *block)
{
    const IrNode *fresh = NULL;

    IR_EACH_NODE(block, node) {
        if (node->state && node->op != IR_GUARD)
            fresh = node->op == IR_NEW || node->op == IR_NEW_ARRAY ? node : NULL;
        if (fresh && (node->op == IR_PUT_FIELD || node->op == IR_PUT_ELEMENT) &&
            node->inputs[0] == fresh &&
            (fresh->op == IR_NEW ||
             (ir_is_constant(fresh->inputs[0]) && fresh->inputs[0]->value <= LONGEST_FRESH_ARRAY)))
            node->flags |= IR_FRESH;
    }
}

/* An element access keeps in `value` a constant that is added to its index. That pays only when
 * nothing else needs the sum. */
static bool split_indices(IrGraph *graph)
{
    uint16_t *index_uses = ir_array(graph, uint16_t, graph->node_count);
    bool changed = false;

    IR_EACH_BLOCK(graph, block)
        IR_EACH_NODE(block, node)
            if (is_element_access(node) && node->flags & IR_SPLIT_INDEX)
                index_uses[node->inputs[1]->id]++;
    IR_EACH_BLOCK(graph, block) {
        IR_EACH_NODE(block, node) {
            if (!is_element_access(node))
                continue;
            const IrNode *sum = node->inputs[1];
            node->value = 0;
            if (!(node->flags & IR_SPLIT_INDEX) || sum->op != IR_ADD ||
                index_uses[sum->id] != sum->use_count || !ir_is_constant(sum->inputs[1]) ||
                llabs(sum->inputs[1]->value) > LARGEST_ADDEND)
                continue;
            node->flags |= IR_DISPLACED;
            node->value = sum->inputs[1]->value;
            node->inputs[1] = sum->inputs[0];
            changed = true;
        }
    }
    return changed;
}

/* An int in a register has zeros above it already. */
static bool mark_unsigned(IrNode *node)
{
    IrNode *a = node->input_count ? node->inputs[0] : NULL;

    if (node->type != IR_LONG || !a)
        return false;
    if (node->op == IR_CONVERT && a->type == IR_INT && a->op == IR_AND &&
        ir_is_constant(a->inputs[1]) && a->inputs[1]->value >= 0)
        node->flags |= IR_PUNNED;
    if (node->op != IR_AND || !ir_is(node->inputs[1], UINT32_MAX) || a->op != IR_CONVERT ||
        a->inputs[0]->type != IR_INT)
        return false;
    node->op = IR_CONVERT;
    node->flags |= IR_PUNNED;
    node->inputs[0] = a->inputs[0];
    node->input_count = 1;
    return true;
}

static bool has_warm_call(const IrGraph *graph, const IrLoop *loop)
{
    for (uint32_t i = loop->header->order; i < loop->end; i++)
        IR_EACH_NODE(graph->blocks[i], node)
            if (node->op == IR_CALL && !is_cold(node->block))
                return true;
    return false;
}

static IrNode *decoded_before(IrGraph *graph, IrBlock *before, IrNode *array)
{
    for (IrNode *node = before->last->previous; node && node->op == IR_DECODE;
         node = node->previous)
        if (node->inputs[0] == array)
            return node;
    IrNode *address = ir_make(graph, IR_DECODE, IR_ADDRESS, array);
    ir_insert(before, address, before->last);
    return address;
}

/* An instruction can scale the reference or the index, but not both. */
static void decode_arrays(IrGraph *graph, const IrLoop *loop)
{
    for (uint32_t i = loop->header->order; i < loop->end; i++) {
        IR_EACH_NODE(graph->blocks[i], node) {
            if (is_element_access(node) && !ir_loop_has(loop, node->inputs[0]->block) &&
                !is_cold(node->block) && !has_barrier(node) &&
                !(node->inputs[0]->flags & IR_ON_STACK) &&
                (ir_is_constant(node->inputs[0]) ||
                 (node->kind != 'B' && !ir_is_constant(node->inputs[1]))))
                node->inputs[0] =
                    decoded_before(graph, loop->header->predecessors[0], node->inputs[0]);
        }
    }
}

static void move_before(IrNode *node, IrNode *next)
{
    ir_remove(node);
    ir_insert(next->block, node, next);
    node->flags |= IR_FOLDED;
}

static bool faults_on_null(const IrNode *node, const IrNode *object)
{
    bool is_near_field = (node->op == IR_GET_FIELD || node->op == IR_PUT_FIELD) &&
                         node->field->offset < GUARDED_BYTES - sizeof(int64_t) &&
                         !has_barrier(node);

    return (is_near_field || node->op == IR_LENGTH || node->op == IR_CLASS_OF) &&
           node->inputs[0] == object;
}

static void fuse_null_check(IrNode *guard)
{
    IrNode *next = guard->next;

    if (guard->condition != IR_NE || guard->inputs[0]->type != IR_REF ||
        !ir_is(guard->inputs[1], 0) || guard->cause.reason == IR_REASON_RARE)
        return;
    for (uint32_t left = FARTHEST_LOOK; left && ir_has(next, IR_PURE); left--)
        next = next->next;
    if (faults_on_null(next, guard->inputs[0]))
        move_before(guard, next);
}

static bool is_plain_load(const IrNode *node)
{
    bool is_access = node->op == IR_GET_FIELD || node->op == IR_GET_ELEMENT;

    return node->op == IR_LENGTH || node->op == IR_CLASS_OF ||
           (is_access && !(node->flags & IR_VOLATILE) && !has_barrier(node));
}

static bool is_guarded(const IrNode *node)
{
    return node->previous && node->previous->flags & IR_FOLDED;
}

static bool can_move_to(const IrNode *load, const IrNode *user)
{
    const IrNode *between = load->next;

    for (uint32_t left = is_guarded(load) ? 0 : FARTHEST_LOOK;
         left && between != user && (ir_has(between, IR_PURE) || is_plain_load(between)); left--)
        between = between->next;
    return between == user;
}

static bool is_comparison(const IrNode *node)
{
    return (node->op == IR_IF || node->op == IR_GUARD || node->op == IR_TEST) &&
           node->condition < IR_INSTANCE && !(node->flags & IR_FOLDED);
}

/* Without VEX, a vector in memory would have to be aligned. */
static bool suits(const IrNode *load, const IrNode *user)
{
    if (load->type == IR_VECTOR)
        return features.is_modern;
    if (load->op == IR_LENGTH || load->op == IR_CLASS_OF || lk_type_size(load->kind) >= 4)
        return true;
    if (user->op == IR_AND)
        return lk_type_size(load->kind) == 1 && ir_is(user->inputs[1], UINT8_MAX);
    return lk_type_size(load->kind) == 1 && is_comparison(user) && user->condition <= IR_NE &&
           ir_is_constant(user->inputs[1]) &&
           user->inputs[1]->value == (int8_t)user->inputs[1]->value;
}

static void fuse_operand(IrNode *user)
{
    bool is_arithmetic = (user->op >= IR_ADD && user->op <= IR_XOR && user->op != IR_REM &&
                          (user->op != IR_DIV || is_in_xmm(user->type)));
    bool converts = user->op == IR_CONVERT && ir_is_integer(user->inputs[0]->type);
    uint32_t first = converts || is_comparison(user) || ir_has(user, IR_COMMUTES) ? 0 : 1;

    for (uint32_t i = converts ? 1 : 2;
         (is_arithmetic || converts || is_comparison(user)) && i-- > first;) {
        IrNode *input = user->inputs[i];
        if (input->use_count != 1 || input->block != user->block)
            continue;
        bool sets_flags =
            (input->op == IR_AND || input->op == IR_OVERFLOWS || input->op == IR_CLASS_IS) &&
            is_comparison(user) && user->condition <= IR_NE && ir_is(user->inputs[1], 0) &&
            input->next == user;
        if (sets_flags ||
            (is_plain_load(input) && suits(input, user) && can_move_to(input, user))) {
            move_before(input, user);
            return;
        }
    }
}

/* Only a call or a loop can fill the stack or delay a safepoint. An object must lie within it. */
static void drop_idle_poll(const IrGraph *graph)
{
    IrNode *poll = NULL;

    IR_EACH_BLOCK(graph, block) {
        IR_EACH_NODE(block, node) {
            if (node->op == IR_CALL || node->flags & IR_ON_STACK ||
                (node->op == IR_POLL && block != graph->entry))
                return;
            poll = node->op == IR_POLL ? node : poll;
        }
    }
    if (poll)
        ir_remove(poll);
}

void lower(IrGraph *graph)
{
    drop_idle_poll(graph);
    bool changed = split_indices(graph);
    IR_EACH_BLOCK(graph, block)
        IR_EACH_NODE(block, node)
            changed |= mark_unsigned(node);
    if (changed)
        ir_sweep(graph);
    IR_EACH_BLOCK(graph, block)
        mark_fresh_stores(block);
    for (uint32_t i = 0; i < graph->loop_count && graph->host->uses_profile; i++)
        if (!graph->loops[i]->has_inner_loops && !has_warm_call(graph, graph->loops[i]))
            decode_arrays(graph, graph->loops[i]);
    if (!ir_does(graph, IR_STEP_FUSE))
        return;
    IR_EACH_BLOCK(graph, block) {
        IR_EACH_NODE(block, node)
            if (node->op == IR_GUARD && !(node->flags & IR_FOLDED))
                fuse_null_check(node);
        IR_EACH_NODE(block, node)
            fuse_operand(node);
    }
}
