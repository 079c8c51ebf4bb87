/* libFuzzer target. What ir_read accepts must read back from its own print, and every pass must
 * leave it a graph that the checker accepts. */
#include "passes.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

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

/* The piece around a random byte, between any of `bounds`. */
static CfText random_piece(GRand *random, const GString *text, const char *bounds)
{
    const char *start = text->str + g_rand_int_range(random, 0, (int32_t)text->len);

    while (start > text->str && !strchr(bounds, start[-1]))
        start--;
    return (CfText){start, (uint32_t)strcspn(start, bounds)};
}

/* Changed bytes seldom give a graph that reaches the passes, so most changes put one of the text's
 * words or lines in the place of another. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
    if (!size || seed % 4 == 0)
        return LLVMFuzzerMutate(bytes, size, most);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len((const char *)bytes, (gssize)size);
    const char *bounds = seed % 4 == 1 ? "\n" : " \n";
    CfText old = random_piece(random, text, bounds), new = random_piece(random, text, bounds);

    /* A label is best replaced by one of its own sort. */
    for (uint32_t tries = seed % 4 == 2 ? 50 : 0; tries && *new.bytes != *old.bytes; tries--)
        new = random_piece(random, text, bounds);
    size_t start = (size_t)(old.bytes - text->str), rest = size - start - old.length;
    if (start + new.length + rest > most)
        return size;
    memcpy(bytes + start, new.bytes, new.length);
    memcpy(bytes + start + new.length, old.bytes + old.length, rest);
    return start + new.length + rest;
}
