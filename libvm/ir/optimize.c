/* The order of the passes. */
#include <jvmkit/ir_host.h>

void ir_end_pass(IrGraph *graph, const char *pass)
{
    if (graph->host->after_pass)
        graph->host->after_pass(graph->host, graph, pass);
}

static void simplify(IrGraph *graph)
{
    ir_simplify(graph);
    ir_end_pass(graph, "simplify");
}

#define AS_NAME(id, name, what) name,

static void run(IrGraph *graph, IrStep step, void (*pass)(IrGraph *graph))
{
    static const char *const names[] = {IR_STEPS(AS_NAME)};

    if (!ir_does(graph, step))
        return;
    pass(graph);
    ir_end_pass(graph, names[step]);
}

static void drop_checkpoints(IrGraph *graph)
{
    bool is_any = false;

    IR_EACH_BLOCK(graph, block) {
        IR_EACH_NODE(block, node) {
            if (node->op == IR_CHECKPOINT)
                ir_remove(node);
            is_any |= node->op == IR_CHECKPOINT;
        }
    }
    if (is_any)
        ir_sweep(graph);
}

void ir_optimize(IrGraph *graph, void (*remove_allocations)(IrGraph *graph))
{
    simplify(graph);
    run(graph, IR_STEP_FLATTEN, ir_flatten);
    if (remove_allocations)
        remove_allocations(graph);
    drop_checkpoints(graph);
    if (graph->loop_count) {
        run(graph, IR_STEP_HOIST, ir_hoist);
        simplify(graph);
        run(graph, IR_STEP_RANGES, ir_check_ranges_early);
    }
    run(graph, IR_STEP_SELECT, ir_select);
    run(graph, IR_STEP_FLATTEN, ir_flatten);
    run(graph, IR_STEP_VECTORIZE, ir_vectorize);
    run(graph, IR_STEP_UNROLL, ir_unroll);
    run(graph, IR_STEP_WIDEN, ir_widen);
    run(graph, IR_STEP_COARSEN, ir_coarsen);
    if (ir_does(graph, IR_STEP_DIVIDE))
        run(graph, IR_STEP_DIVIDE, ir_divide);
    else
        simplify(graph);
}
