/* Checks seeded mutations of real requests, where there is no libFuzzer. */
#include "diagnose/request.h"
#include "fuzz_request.h"
#include <stdio.h>

#define PIECE(text)           \
    {                         \
        text, sizeof text - 1 \
    }

typedef struct {
    const char *bytes;
    size_t size;
} Piece;

static const Piece seeds[] = {
    PIECE("1\0jcmd\0GC.heap_dump -all -gz=3 'a b'\0\0\0"),
    PIECE("1\0vmdiag\0watch -gz=1 -- \"x\" y\0\0\0"),
    PIECE("1\0dumpheap\0/a\0-all\0"
          "9\0"),
    PIECE("1\0inspectheap\0-live\0f\0\0"),
    PIECE("1\0threaddump\0-l\0\0\0"),
    PIECE("1\0setflag\0a\0b\0\0"),
};

static const Piece insertions[] = {
    PIECE("\0"),     PIECE(" "),
    PIECE("'"),      PIECE("\""),
    PIECE("\\"),     PIECE("="),
    PIECE(" -- "),   PIECE(" -gz"),
    PIECE(" -all="), PIECE(" filename="),
    PIECE("#"),      PIECE("\xff"),
    PIECE("%n"),     PIECE("99999999999999999999"),
};

static void mutate(GRand *random, GString *request)
{
    gssize at = g_rand_int_range(random, 0, (int)request->len + 1);
    const Piece *piece = &insertions[g_rand_int(random) % G_N_ELEMENTS(insertions)];
    uint32_t choice = g_rand_int(random) % 100;

    if (choice < 60) {
        g_string_insert_len(request, at, piece->bytes, (gssize)piece->size);
    } else if (choice < 80) {
        g_string_insert_c(request, at, (char)g_rand_int(random));
    } else if (choice < 99) {
        g_string_erase(request, at, MIN((gssize)request->len - at, choice % 5));
    } else {
        g_autofree char *filler = g_strnfill(VM_LONGEST_REQUEST - g_rand_int(random) % 64, 'x');
        g_string_insert(request, at, filler);
    }
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int counts[OUTCOME_COUNT] = {0};

    for (int64_t rounds = g_ascii_strtoll(argv[1], NULL, 10); rounds > 0; rounds--) {
        const Piece *seed = &seeds[g_rand_int(random) % G_N_ELEMENTS(seeds)];
        g_autoptr(GString) request = g_string_new_len(seed->bytes, (gssize)seed->size);
        for (int edits = g_rand_int_range(random, 0, 5); edits; edits--)
            mutate(random, request);
        counts[check_request(request->str, request->len)]++;
    }
    printf("%d malformed, %d unbound, %d bound\n", counts[MALFORMED], counts[UNBOUND],
           counts[BOUND]);
    return 0;
}
