/* From the nodes of the IR to constraints, and from the solution to verdicts. */
#include "graph.h"

static void read_allocation(Graph *g, const IrNode *node)
{
    Pointer *pointer = pointer_of(g, node);

    point(g, pointer, object_new(g, ALLOCATED, node, node->cls));
    if (!ir_may_stay(g->ir, node->cls))
        spread(g, pointer, GLOBAL, because(g, node, .before = "watched by the collector"));
}

static void read_parameter(Graph *g, const IrNode *node)
{
    Object *parameter = object_new(g, PARAMETER, node, NULL);

    parameter->reach = g->is_summary ? EXPOSED : GLOBAL;
    point(g, pointer_of(g, node), parameter);
}

static void read_store(Graph *g, const IrNode *node, const LkField *field)
{
    const IrNode *value = node->inputs[node->input_count - 1];

    if (value->type != IR_REF || ir_is(value, 0))
        return;
    if (field && field->access & CF_ACC_STATIC)
        spread(g, pointer_of(g, value), GLOBAL,
               because(g, node, .before = "stored in the static field ", .field = field));
    else
        store(g, pointer_of(g, node->inputs[0]), field, pointer_of(g, value),
              because(g, node, .before = field ? "stored in the field " : "stored in an array",
                      .field = field));
}

static void spread_inputs(Graph *g, const IrNode *node, Reach reach, const char *text)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        if (node->inputs[i]->type == IR_REF)
            spread(g, pointer_of(g, node->inputs[i]), reach, because(g, node, .before = text));
    if (node->type == IR_REF)
        point(g, pointer_of(g, node), g->outside);
}

static void read_merge(Graph *g, const IrNode *node, uint32_t first)
{
    for (uint32_t i = first; node->type == IR_REF && i < node->input_count; i++)
        copy(g, pointer_of(g, node), pointer_of(g, node->inputs[i]), NULL);
}

static bool is_dynamic(const Graph *g, const IrNode *node)
{
    IrHost *host = g->ir->host;

    return node->state &&
           host->code(host, node->state->method)->bytes[node->state->bci] == CF_OP_INVOKEDYNAMIC;
}

static void read_service(Graph *g, const IrNode *node)
{
    switch (node->service) {
    case IR_SERVICE_THROW_CAST:
    case IR_SERVICE_THROW_STORE:
    case IR_SERVICE_FINISH_CONSTRUCTION: /* what has a finalizer is global from the start */
        spread_inputs(g, node, LENT, "shown to the runtime");
        break;
    default:
        spread_inputs(g, node, GLOBAL,
                      is_dynamic(g, node) ? "passed to invokedynamic"
                                          : "used by an instruction that is not resolved");
    }
}

static void leave_to_interpreter(IrNode *value, void *context)
{
    Graph *g = context;

    if (value->type == IR_REF)
        spread(g, pointer_of(g, value), GLOBAL,
               because(g, NULL, .before = "left to the interpreter"));
}

static void read_exit(Graph *g, const IrNode *node)
{
    if (!g->ir->host->is_exhaustive)
        return;
    ir_visit_state(g->ir, node->state, leave_to_interpreter, g);
    point(g, g->result, g->outside);
}

static void read_node(Graph *g, const IrNode *node)
{
    switch (node->op) {
    case IR_NEW:
    case IR_NEW_ARRAY:
    case IR_BOX:
        read_allocation(g, node);
        break;
    case IR_PARAMETER:
        if (node->type == IR_REF)
            read_parameter(g, node);
        break;
    case IR_PHI:
    case IR_SELECT:
        read_merge(g, node, node->op == IR_SELECT ? 2 : 0);
        break;
    case IR_GET_FIELD:
    case IR_GET_ELEMENT:
        if (node->type == IR_REF)
            load(g, pointer_of(g, node), pointer_of(g, node->inputs[0]),
                 node->op == IR_GET_FIELD ? node->field : NULL);
        break;
    case IR_PUT_FIELD:
    case IR_PUT_ELEMENT:
        read_store(g, node, node->op == IR_PUT_FIELD ? node->field : NULL);
        break;
    case IR_GET_RAW ... IR_EXCHANGE_IF:
        spread_inputs(g, node, node->kind == 'L' ? GLOBAL : LENT, "accessed through Unsafe");
        break;
    case IR_KEEP: /* the walk of the stack for a security check may take it from the frame */
        spread_inputs(g, node, GLOBAL, "kept in the frame for the runtime");
        break;
    case IR_COPY:
    case IR_SAME_BYTES:
    case IR_KNOWN_HASH:
        spread_inputs(g, node, LENT, "needed as a real object");
        break;
    case IR_CALL:
        if (node->kind == IR_CALL_SERVICE)
            read_service(g, node);
        else
            add_call(g, node);
        break;
    case IR_RETURN:
        if (node->input_count && node->inputs[0]->type == IR_REF)
            copy(g, g->result, pointer_of(g, node->inputs[0]),
                 because(g, node, .before = "returned"));
        break;
    case IR_UNWIND:
        spread_inputs(g, node, GLOBAL, "thrown");
        break;
    case IR_GUARD:
    case IR_DEOPTIMIZE:
        read_exit(g, node);
        break;
    case IR_TEST:
    case IR_IF:
    case IR_LENGTH:
    case IR_CLASS_OF:
    case IR_NOTE_CLASS:
    case IR_LOCK:
    case IR_UNLOCK:
        break;
    default:
        spread_inputs(g, node, GLOBAL, "used in a way that is not followed");
    }
}

/* A box may be the one in the library's cache, whose lock other threads can take. */
static void share_locked_boxes(Graph *g, const IrNode *lock)
{
    const Pointer *locked = pointer_of(g, lock->inputs[0]);

    for (uint32_t i = 0; i < locked->count; i++) {
        const IrNode *node = locked->members[i].object->node;
        if (node && node->op == IR_BOX)
            spread(g, pointer_of(g, node), GLOBAL,
                   because(g, lock, .before = "perhaps from the cache of boxes, and locked"));
    }
}

Graph *read_graph(IrEscapeJob *job, bool is_summary)
{
    Graph *g = graph_new(job, is_summary);

    mark_stored(g->result);
    spread(g, g->result, is_summary ? RETURNED : GLOBAL, NULL);
    ir_forget_states(g->ir);
    IR_EACH_BLOCK(g->ir, block)
        IR_EACH_NODE(block, node)
            read_node(g, node);
    link_calls(g);
    IR_EACH_BLOCK(g->ir, block)
        IR_EACH_NODE(block, node)
            if (node->op == IR_LOCK)
                share_locked_boxes(g, node);
    solve(g);
    return g;
}

void judge_allocations(IrEscapeJob *job)
{
    const Graph *g = job->verdict_count ? read_graph(job, false) : NULL;

    for (uint32_t i = 0; i < job->verdict_count; i++) {
        IrVerdict *verdict = &job->verdicts[i];
        const Pointer *pointer = g->pointers[verdict->allocation->id];
        if (!pointer)
            continue;
        const Object *object = pointer->members[0].object;
        verdict->escape = object->reach == CAPTURED ? IR_NO_ESCAPE
                          : object->reach == LENT   ? IR_ARGUMENT_ESCAPE
                                                    : IR_GLOBAL_ESCAPE;
        verdict->is_only_lent = object->reach <= LENT && !object->is_stored;
        verdict->why = explain(g, object->why);
    }
}
