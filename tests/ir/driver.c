/* driver FILE [STEP...] reads graphs, takes each through the steps, and prints it.
 *
 * A step is a pass, which the checker follows; no-NAME, which switches off a name of --jit-disable;
 * no-profile, which forbids new guards; or dot, which prints for Graphviz. */
#include "passes.h"
#include <stdio.h>
#include <stdlib.h>

#define AS_NAME(id, name, what) "no-" name,

static bool apply_setting(IrHost *host, const char *step)
{
    static const char *const switches[] = {IR_STEPS(AS_NAME)};

    for (uint32_t i = 0; i < IR_STEP_COUNT; i++) {
        if (g_str_equal(step, switches[i])) {
            host->disabled |= 1U << i;
            return true;
        }
    }
    host->uses_profile &= !g_str_equal(step, "no-profile");
    return g_str_equal(step, "no-profile") || g_str_equal(step, "dot");
}

static bool take_step(IrGraph *graph, const char *step)
{
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        if (g_str_equal(step, passes[i].name)) {
            run_checked(graph, &passes[i]);
            return true;
        }
    }
    return apply_setting(graph->host, step);
}

static int fail(const char *subject, const char *problem)
{
    fprintf(stderr, "%s: %s\n", subject, problem);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    g_autoptr(CfArena) arena = cf_arena_new();
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    gsize size = 0;

    if (argc < 2)
        return fail("usage", "driver FILE [STEP...]");
    bool draws = g_strv_contains((const char *const *)argv + 2, "dot");
    g_autoptr(GPtrArray) graphs = g_file_get_contents(argv[1], &text, &size, &error)
                                      ? ir_read(arena, text, size, &error)
                                      : NULL;
    if (!graphs)
        return fail(argv[1], error->message);
    for (uint32_t i = 0; i < graphs->len; i++) {
        for (char **step = argv + 2; *step; step++)
            if (!take_step(graphs->pdata[i], *step))
                return fail(*step, "there is no such step");
        (draws ? ir_print_dot : ir_print)(graphs->pdata[i], out);
    }
    fputs(out->str, stdout);
    return EXIT_SUCCESS;
}
