/* --count-pairs=FILE: how often each op runs, alone and straight after each other op. The
 * superinstructions of pairs.h are chosen from this. Threads may lose each other's counts. */
#include "interp.h"
#include <stdio.h>

char *interp_pairs_file;

#define OP_ROW(name) #name,
static const char *const names[] = {ALL_OPS};
#undef OP_ROW

static const char *const via_names[VIA_COUNT] = {"NONE", "A", "B", "C"};

static uint64_t singles[OP_COUNT], pairs[OP_COUNT][OP_COUNT][VIA_COUNT];

OpKind interp_count(const Op *op, const VmValue *fp)
{
    static _Thread_local const Op *successor;
    static _Thread_local OpKind previous;
    OpKind kind = info_of(code_of(fp), op)->kind;

    singles[kind]++;
    if (op == successor)
        pairs[previous][kind][interp_via(code_of(fp), (uint32_t)(op - code_of(fp)->ops))]++;
    successor = op + (is_call(kind) ? CALL_LENGTH : 1);
    previous = kind;
    return kind;
}

__attribute__((destructor)) static void write_counts(void)
{
    if (!interp_pairs_file)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    for (size_t first = 0; first < OP_COUNT; first++) {
        if (singles[first])
            g_string_append_printf(text, "%" G_GUINT64_FORMAT " %s\n", singles[first],
                                   names[first]);
        for (size_t second = 0; second < OP_COUNT; second++)
            for (Via via = 0; via < VIA_COUNT; via++)
                if (pairs[first][second][via])
                    g_string_append_printf(text, "%" G_GUINT64_FORMAT " %s %s %s\n",
                                           pairs[first][second][via], names[first], names[second],
                                           via_names[via]);
    }
    if (!g_file_set_contents(interp_pairs_file, text->str, (gssize)text->len, &error))
        fprintf(stderr, "modvm: --count-pairs: %s\n", error->message);
}
