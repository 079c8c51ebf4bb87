/* Connection graphs with summaries (Choi, Gupta, Serrano, Sreedhar and Midkiff, 1999). */
#include "../graph/analysis.h"

VM_PLUGIN_EXPORT const IrEscapePlugin ir_escape_plugin = {
    .info = {VM_ABI_VERSION, "connection", "connection graphs, with summaries of callees", NULL},
    .analyze = judge_allocations,
    .summarize = summarize_method,
    .draw = draw_connections,
};
