/* libFuzzer's target: one input goes through the HPROF reader and one of heapgraph's views. */
#include "heapgraph/drawing.h"
#include "heapgraph/objects.h"
#include <fcntl.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The time in the header means nothing, so its bytes choose the view. */
enum { VIEW = 23, FORMAT, GRAPH, LIMIT, START };

static void check_dominators(const Heap *heap, const Tree *tree)
{
    g_auto(Spanning) paths = spanning_shortest(heap, NULL);

    g_assert_true(paths.count == tree->count);
    for (uint32_t i = 1; i < tree->count; i++) {
        Node node = tree->order[i], on_path = paths.parent[node];

        while (on_path != tree->parent[node] && on_path != heap->top)
            on_path = paths.parent[on_path];
        g_assert_true(on_path == tree->parent[node] && tree->place[node] == i);
    }
}

static void show(const Heap *heap, const Tree *dominators, const uint8_t *choices)
{
    static const Format *const formats[] = {&format_dot, &format_json, &format_graphml};
    static Tool tool = {.name = "fuzz"};
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GHashTable) comparison = comparison_new();
    const char *name = heap_class_at(heap, choices[START] % heap->classes->len)->name;
    g_autoptr(GArray) named = choices[START] ? objects_named(heap, name, true, NULL) : NULL;
    Report report = {&tool, heap, dominators, out};

    tool.output = tool.output ?: open("/dev/null", O_WRONLY);
    if (choices[VIEW] % 4 == 0) {
        report_summary(&report, choices[LIMIT]);
        comparison_add(comparison, heap, dominators, true);
        report_comparison(&report, comparison, choices[LIMIT]);
    } else if (choices[VIEW] % 4 == 1 && named) {
        report_paths(&report, named, choices[LIMIT]);
    } else {
        drawing_export(&(Drawing){&tool, heap, dominators, formats[choices[FORMAT] % 3],
                                  choices[GRAPH] % GRAPH_COUNT, named, !named,
                                  .limit = choices[LIMIT]});
    }
    g_assert_true(g_utf8_validate(out->str, -1, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Heap) heap = heap_read((Dump){data, size, false}, (Layout){0}, NULL);

    if (!heap)
        return 0;
    g_autoptr(Tree) dominators = tree_new(heap, spanning_dominators(heap));
    check_dominators(heap, dominators);
    show(heap, dominators, data);
    return 0;
}
