/* The passes by name, for the driver and the fuzzer. */
#pragma once
#include <jvmkit/escape.h>

typedef struct {
    const char *name;
    void (*run)(IrGraph *graph);
} Pass;

static inline void optimize(IrGraph *graph)
{
    ir_optimize(graph, NULL);
}

static inline void virtualize(IrGraph *graph)
{
    IrEscapeJob job = {.graph = graph};

    ir_escape_begin(&job);
    ir_virtualize(&job);
}

static const Pass passes[] = {
    {"sweep", ir_sweep},        {"simplify", ir_simplify},
    {"hoist", ir_hoist},        {"ranges", ir_check_ranges_early},
    {"select", ir_select},      {"vectorize", ir_vectorize},
    {"unroll", ir_unroll},      {"divide", ir_divide},
    {"flatten", ir_flatten},    {"widen", ir_widen},
    {"coarsen", ir_coarsen},    {"optimize", optimize},
    {"virtualize", virtualize},
};

static inline void abort_if_broken(IrHost *host G_GNUC_UNUSED, IrGraph *graph, const char *pass)
{
    g_autofree char *fault = ir_check(graph);

    if (fault)
        g_error("after %s: %s", pass, fault);
}

static inline void run_checked(IrGraph *graph, const Pass *pass)
{
    graph->host->after_pass = abort_if_broken;
    ir_sweep(graph);
    pass->run(graph);
    ir_end_pass(graph, pass->name);
}
