/* libFuzzer target. What ir_read accepts must read back from its own print, and every pass must
 * leave it a graph that the checker accepts. */
#include "passes.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_round_trip(CfArena *arena, const IrGraph *graph)
{
    g_autoptr(GString) first = g_string_new(NULL), second = g_string_new(NULL);
    g_autoptr(GError) error = NULL;

    ir_print(graph, first);
    g_autoptr(GPtrArray) graphs = ir_read(arena, first->str, first->len, &error);
    if (!graphs)
        g_error("%s\n%s", error->message, first->str);
    ir_print(graphs->pdata[0], second);
    if (!g_string_equal(first, second))
        g_error("this:\n%s\nreads back as:\n%s", first->str, second->str);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(CfArena) arena = cf_arena_new();
    g_autoptr(GString) picture = g_string_new(NULL);
    g_autoptr(GPtrArray) graphs = ir_read(arena, (const char *)bytes, size, NULL);

    for (uint32_t i = 0; graphs && i < graphs->len; i++) {
        IrGraph *graph = graphs->pdata[i];
        check_round_trip(arena, graph);
        ir_print_dot(graph, picture);
        /* The size picks the pass that sees the graph as it was written. */
        for (size_t turn = 0; turn < G_N_ELEMENTS(passes); turn++)
            run_checked(graph, &passes[(size + turn) % G_N_ELEMENTS(passes)]);
        check_round_trip(arena, graph);
    }
    return 0;
}
