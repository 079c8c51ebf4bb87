/* Vector instructions for counted loops that work element by element, or sum integers.
 *
 * The vector loop has no poll, as it is as short as a copy of its arrays. */
#include "loops.h"

/* So that each has a register. */
enum { MOST_VECTORS = 12, MOST_ACCESSES = 12 };

typedef enum { OUTSIDE, INDEX, LANES, SUM } Role;

typedef struct {
    WideLoop wide;
    Loop *l;
    uint8_t *roles; /* a Role for each id */
    uint32_t lane_size, broadcast_count, sum_count;
    IrNode *accesses[MOST_ACCESSES];
    uint32_t access_count;
    IrNode *broadcasts[MOST_VECTORS];
    uint32_t live_count, most_live; /* of the vectors that the body computes */
    uint16_t *uses_seen;
} Plan;

static Role role_of(const Plan *plan, const IrNode *node)
{
    return is_invariant(plan->l, node) ? OUTSIDE : plan->roles[node->id];
}

/* In lanes narrower than an int, only the low bits of a result count. */
static char lane_kind(const Plan *plan, IrType type)
{
    if (type == IR_INT)
        return plan->lane_size == 1   ? 'B'
               : plan->lane_size == 2 ? 'S'
               : plan->lane_size == 4 ? 'I'
                                      : 0;
    if (type == IR_FLOAT)
        return plan->lane_size == 4 ? 'F' : 0;
    return plan->lane_size != 8 ? 0 : type == IR_LONG ? 'J' : type == IR_DOUBLE ? 'D' : 0;
}

/* The kinds of lane that have the operation. */
static const char *kinds_with(const IrNode *node)
{
    bool is_by_constant = node->input_count == 2 && ir_is_constant(node->inputs[1]);

    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
        return "BSIJFD";
    case IR_AND ... IR_XOR:
        return "BSIJ";
    case IR_MUL:
        return "SIFD";
    case IR_DIV:
    case IR_SQRT:
        return "FD";
    case IR_MIN ... IR_MAX:
        return "I";
    case IR_SHL ... IR_USHR:
        return !is_by_constant ? "" : node->op == IR_SHL ? "SIJ" : node->op == IR_SHR ? "I" : "IJ";
    default:
        return "";
    }
}

static bool plan_operand(Plan *plan, IrNode *operand)
{
    if (role_of(plan, operand) == LANES) {
        plan->live_count -= ++plan->uses_seen[operand->id] == operand->use_count;
        return true;
    }
    if (role_of(plan, operand) != OUTSIDE || plan->broadcast_count == MOST_VECTORS)
        return false;
    plan->broadcasts[plan->broadcast_count++] = operand;
    return true;
}

static bool plan_result(Plan *plan, const IrNode *node)
{
    plan->roles[node->id] = LANES;
    plan->most_live = MAX(plan->most_live, plan->live_count + 1);
    plan->live_count++;
    return true;
}

static bool plan_access(Plan *plan, IrNode *access)
{
    uint32_t size = lk_type_size(access->kind);

    plan->lane_size = plan->lane_size ? plan->lane_size : size;
    if (access->kind == 'L' || !is_ordinary(access) || size != plan->lane_size ||
        plan->access_count == MOST_ACCESSES || role_of(plan, access->inputs[0]) != OUTSIDE ||
        role_of(plan, access->inputs[1]) != INDEX)
        return false;
    plan->accesses[plan->access_count++] = access;
    return is_load(access) ? plan_result(plan, access) : plan_operand(plan, access->inputs[2]);
}

/* The phi's one use in the loop, but for the poll's state, adds to it. */
static bool plan_sum(Plan *plan, const IrNode *add, uint32_t side)
{
    const IrNode *phi = add->inputs[side];

    plan->roles[add->id] = SUM;
    return phi->op == IR_PHI && phi->inputs[1] == add && add->use_count == 1 &&
           lane_kind(plan, add->type) == (add->type == IR_INT ? 'I' : 'J') &&
           ir_is_integer(add->type) && plan_operand(plan, add->inputs[!side]) && ++plan->sum_count;
}

static bool plan_node(Plan *plan, IrNode *node)
{
    if (node->op == IR_GET_ELEMENT || node->op == IR_PUT_ELEMENT)
        return plan_access(plan, node);
    for (uint32_t side = 0; side < 2 && node->op == IR_ADD; side++) {
        if (role_of(plan, node->inputs[side]) == SUM)
            return plan_sum(plan, node, side);
        if (role_of(plan, node->inputs[side]) == INDEX &&
            role_of(plan, node->inputs[!side]) == OUTSIDE)
            return (plan->roles[node->id] = INDEX);
    }
    if (node->op == IR_NARROW)
        return lk_type_size(node->kind) >= plan->lane_size &&
               role_of(plan, node->inputs[0]) == LANES && plan_operand(plan, node->inputs[0]) &&
               plan_result(plan, node);
    char kind = lane_kind(plan, node->type);
    if (!kind || !strchr(kinds_with(node), kind))
        return false;
    uint32_t operands = node->op >= IR_SHL && node->op <= IR_USHR ? 1 : node->input_count;
    for (uint32_t i = 0; i < operands; i++)
        if (!plan_operand(plan, node->inputs[i]))
            return false;
    return plan_result(plan, node);
}

static bool make_plan(Plan *plan)
{
    const IrBlock *header = plan->l->loop->header;
    uint32_t phi_count = 0;

    plan->roles = ir_array(plan->l->graph, uint8_t, plan->l->graph->node_count);
    plan->uses_seen = ir_array(plan->l->graph, uint16_t, plan->l->graph->node_count);
    IR_EACH_PHI(header, phi) {
        plan->roles[phi->id] = phi == plan->wide.counted.phi ? INDEX : SUM;
        phi_count++;
    }
    IR_EACH_NODE(plan->l->last_certain, node)
        if (node->op != IR_GOTO && !plan_node(plan, node))
            return false;
    return plan->l->poll->next == header->last && plan->access_count &&
           phi_count == plan->sum_count + 1 &&
           plan->most_live + plan->broadcast_count + plan->sum_count <= MOST_VECTORS;
}

/* Two accesses with different indices must be to different arrays. NULL when they cannot be. */
static IrNode *limit_if_apart(Plan *plan, IrNode *limit)
{
    IrGraph *graph = plan->l->graph;

    for (uint32_t i = 0; i < plan->access_count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            const IrNode *a = plan->accesses[i], *b = plan->accesses[k];
            if ((is_load(a) && is_load(b)) || a->kind != b->kind || a->inputs[1] == b->inputs[1])
                continue;
            if (a->inputs[0] == b->inputs[0])
                return NULL;
            limit = ir_make(graph, IR_SELECT, IR_INT, a->inputs[0], b->inputs[0],
                            ir_number(graph, IR_INT, INT32_MIN), limit);
            limit->condition = IR_EQ;
            limit = ir_emit(&plan->l->folder, limit);
        }
    }
    return limit;
}

/* It is made before the vector loop. */
static IrNode *broadcast(const Plan *plan, IrNode *scalar)
{
    IrBlock *before = plan->wide.header->predecessors[0];
    IrNode *vector = ir_make(plan->l->graph, IR_BROADCAST, IR_VECTOR, scalar);

    vector->kind = lane_kind(plan, scalar->type);
    ir_insert(before, vector, before->last);
    return vector;
}

static void copy_as_vector(Plan *plan, const IrNode *node)
{
    WideLoop *wide = &plan->wide;
    IrNode *copy = ir_node_copy(plan->l->graph, node);
    bool is_access = is_load(node) || is_store(node),
         is_shift = node->op >= IR_SHL && node->op <= IR_USHR;

    for (uint32_t i = 0; i < node->input_count; i++) {
        bool is_lanes = is_access ? i == 2 : !is_shift || !i;
        copy->inputs[i] = is_lanes && role_of(plan, node->inputs[i]) == OUTSIDE
                              ? broadcast(plan, node->inputs[i])
                              : copy_of(node->inputs[i], wide);
    }
    if (node->op == IR_NARROW) {
        wide->copies[node->id] = copy->inputs[0];
        return;
    }
    copy->kind = is_access ? node->kind : lane_kind(plan, node->type);
    copy->type = is_store(node) ? IR_VOID : IR_VECTOR;
    copy->flags &= ~IR_NO_OVERFLOW;
    ir_insert(wide->body, wide->copies[node->id] = copy, wide->body->last);
}

/* The vector loop sums from zero, and the original goes on from the total. */
static void start_sum(Plan *plan, IrNode *phi)
{
    IrGraph *graph = plan->l->graph;
    IrBlock *exit = plan->wide.exit;
    IrNode *lanes = phi->inputs[0], *total = ir_make(graph, IR_SUM_LANES, phi->type, lanes);

    phi->inputs[0] = ir_make(graph, IR_ADD, phi->type, lanes->inputs[0], total);
    lanes->inputs[0] = broadcast(plan, ir_number(graph, phi->type, 0));
    lanes->type = IR_VECTOR;
    total->kind = lanes->kind = lane_kind(plan, phi->type);
    ir_insert(exit, total, exit->last);
    ir_insert(exit, phi->inputs[0], exit->last);
}

static bool vectorize(Loop *l)
{
    Plan plan = {.l = l};
    WideLoop *wide = &plan.wide;

    if (!find_long_loop(l, wide) || wide->counted.stride != 1 || !make_plan(&plan))
        return false;
    uint32_t width = l->graph->host->vector_size / plan.lane_size;
    IrNode *limit = limit_if_apart(&plan, wide_limit(wide, width));
    if (!limit)
        return true;
    open_wide_loop(wide, limit, width);
    IR_EACH_PHI(l->loop->header, phi)
        if (phi != wide->counted.phi)
            start_sum(&plan, phi);
    IR_EACH_NODE(l->last_certain, node) {
        if (role_of(&plan, node) == INDEX)
            copy_node(wide, node);
        else if (node->op != IR_GOTO)
            copy_as_vector(&plan, node);
    }
    IrNode *next = ir_binary_with(&l->folder, IR_ADD, copy_of(wide->counted.phi, wide), width);
    next->flags |= IR_NO_OVERFLOW;
    IR_EACH_PHI(l->loop->header, phi)
        ir_phi_add(l->graph, copy_of(phi, wide),
                   phi == wide->counted.phi ? next : copy_of(phi->inputs[1], wide));
    ir_insert(wide->exit, ir_node_new(l->graph, IR_END_VECTORS, IR_VOID, 0, NULL),
              wide->exit->last);
    return true;
}

void ir_vectorize(IrGraph *graph)
{
    if (graph->host->vector_size)
        each_loop(graph, vectorize);
}
