/* The likely leak: the place in the dominator tree where the most memory gathers. */
#include "objects.h"
#include "report.h"

enum {
    SUSPECT_PERCENT = 10, /* of the heap */
    LONGEST_DESCENT = 200,
    REPEATS_OF_A_LIST = 4,
    CLASSES_SHOWN = 3,
};

/* The children of one node that are of one kind. */
typedef struct {
    uint64_t count, retained;
    Node biggest;
} Siblings;

static Siblings biggest_siblings(const Heap *heap, const Tree *dominators, Node node)
{
    g_autofree Siblings *kinds = g_new0(Siblings, 2 * (size_t)heap->classes->len);
    const Siblings *best = kinds;

    FOR_CHILDREN(dominators, node, child) {
        Siblings *kind = &kinds[heap_kind_of(heap, child)];

        if (kind->count++ == 0 || dominators->bytes[child] > dominators->bytes[kind->biggest])
            kind->biggest = child;
        kind->retained += dominators->bytes[child];
        if (kind->retained > best->retained)
            best = kind;
    }
    return *best;
}

/* Whether one of them outweighs the rest together. */
static bool has_giant(const Tree *dominators, Siblings siblings)
{
    return siblings.retained && 2 * dominators->bytes[siblings.biggest] > siblings.retained;
}

/* Follows the biggest child down for as long as it matters, but not along a list or a tree: when
 * a class keeps coming back, its first instance is the answer. */
static Node gathering_point(const Heap *heap, const Tree *dominators, Node node)
{
    Node descent[LONGEST_DESCENT];

    for (uint32_t depth = 0; depth < LONGEST_DESCENT; depth++) {
        uint32_t repeats = 0;

        descent[depth] = node;
        for (uint32_t i = depth; i-- > 0;)
            if (heap_kind_of(heap, descent[i]) == heap_kind_of(heap, node) &&
                ++repeats == REPEATS_OF_A_LIST)
                return descent[i];
        Siblings next = biggest_siblings(heap, dominators, node);
        if (!has_giant(dominators, next) ||
            heap_kind_of(heap, next.biggest) == heap_kind_of(heap, node) ||
            5 * dominators->bytes[next.biggest] < dominators->bytes[node])
            break;
        node = next.biggest;
    }
    return node;
}

static int compare_shallow(const void *a, const void *b)
{
    return larger_first(((const ClassRow *)a)->tally.shallow, ((const ClassRow *)b)->tally.shallow);
}

static void add_contents(const Report *report, Node node)
{
    g_autoptr(GArray) rows = class_rows(report->heap, report->dominators, node);

    g_array_sort(rows, compare_shallow);
    for (uint32_t i = 0; i < rows_within(rows->len, CLASSES_SHOWN); i++) {
        const ClassRow *row = &g_array_index(rows, ClassRow, i);

        report_line(report, STYLE_PLAIN, "%s %s %s (%s)", i ? "    and" : "It holds",
                    phrase_number(row->tally.count).text, row->name,
                    phrase_count(row->tally.shallow, "byte").text);
    }
}

void report_leak(const Report *report)
{
    const Heap *heap = report->heap;
    const Tree *dominators = report->dominators;
    uint64_t total = dominators->bytes[heap->top];
    Siblings suspect = biggest_siblings(heap, dominators, heap->top);
    g_autoptr(GString) name = g_string_new(NULL);

    if (percent(suspect.retained, total) < SUSPECT_PERCENT) {
        report_line(report, STYLE_PLAIN, "None: no object or class retains %d%% of the heap.",
                    SUSPECT_PERCENT);
        return;
    }
    if (!has_giant(dominators, suspect))
        report_line(report, STYLE_REMOVED,
                    "%s of %s, with no single owner, retain %s (%.1f%%). Within the biggest:",
                    phrase_count(suspect.count, "instance").text,
                    heap_class_of(heap, suspect.biggest)->name,
                    phrase_count(suspect.retained, "byte").text, percent(suspect.retained, total));
    Node point = gathering_point(heap, dominators, suspect.biggest);
    object_describe(name, heap, point);
    report_line(report, has_giant(dominators, suspect) ? STYLE_REMOVED : STYLE_PLAIN,
                "%s retains %s (%.1f%%)", name->str,
                phrase_count(dominators->bytes[point], "byte").text,
                percent(dominators->bytes[point], total));
    add_contents(report, point);
    g_auto(Spanning) paths = spanning_shortest(heap, NULL);
    report_path(report, &paths, point);
}
