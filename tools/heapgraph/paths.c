/* Why an object is alive: the shortest strong path to it from a GC root. */
#include "objects.h"
#include "report.h"
#include "table.h"

enum { USUAL_PATHS = 10 };

/* Of a run of one class, as along a list, and of a whole path, only the two ends are shown. */
enum { RUN_END = 2, PATH_END = 20 };

/* The nodes to show, from the target back. Between two of them, `skipped` others are left out. */
typedef struct {
    Node node;
    uint32_t skipped;
} Step;

/* Whether the nodes on both sides of `node` are all like it, given `before` like it below. */
static bool is_inside_run(const Heap *heap, const Spanning *paths, Node node, uint32_t before)
{
    Node above = node;

    for (int i = 0; i < RUN_END; i++) {
        above = paths->parent[above];
        if (above == heap->top || heap_kind_of(heap, above) != heap_kind_of(heap, node))
            return false;
    }
    return before >= RUN_END;
}

static GArray *steps_to(const Heap *heap, const Spanning *paths, Node target)
{
    GArray *steps = g_array_new(false, false, sizeof(Step));
    uint32_t run = 0, skipped = 0, left = 0;

    for (Node node = target; node != heap->top; node = paths->parent[node])
        left++;
    for (Node node = target; node != heap->top; node = paths->parent[node], left--) {
        if (is_inside_run(heap, paths, node, run) || (steps->len >= PATH_END && left > PATH_END)) {
            skipped++;
        } else {
            g_array_append_vals(steps, &(Step){node, skipped}, 1);
            skipped = 0;
        }
        run = heap_kind_of(heap, paths->parent[node]) == heap_kind_of(heap, node) ? run + 1 : 0;
    }
    return steps;
}

static void add_step(const Report *report, Node source, Step step)
{
    const Heap *heap = report->heap;
    g_autoptr(GString) line = g_string_new("  ");
    Slot slot;

    if (source == heap->top) {
        object_describe(line, heap, step.node);
        text_add(line, " (GC root: ");
        object_describe_root(line, heap, step.node);
        text_add_char(line, ')');
    } else if (slot_between(heap, source, step.node, &slot)) {
        text_add(line, slot.name && !slot_is_link(&slot) ? "  ." : "  ");
        slot_add_name(line, &slot);
        text_add(line, " -> ");
        object_describe(line, heap, step.node);
    }
    report_line(report, STYLE_PLAIN, "%s", line->str);
    if (step.skipped)
        report_line(report, STYLE_COMMENT, "    ... %s",
                    phrase_count(step.skipped, "more step").text);
}

void report_path(const Report *report, const Spanning *paths, Node target)
{
    g_autoptr(GArray) steps = steps_to(report->heap, paths, target);

    for (uint32_t i = steps->len; i-- > 0;) {
        Step step = g_array_index(steps, Step, i);

        add_step(report, paths->parent[step.node], step);
    }
}

/* The targets whose paths go through the same classes. */
typedef struct {
    Node nearest;
    Tally tally;
} Route;

/* By node, a hash of the classes on its path, in which a run of one class counts once. */
static uint64_t *hash_routes(const Heap *heap, const Spanning *paths)
{
    uint64_t *hashes = table_new(uint64_t, heap->top + 1);

    for (uint32_t i = 1; i < paths->count; i++) {
        Node node = paths->order[i], parent = paths->parent[node];
        uint64_t hash = hashes[parent];

        if (heap_kind_of(heap, node) != heap_kind_of(heap, parent))
            hash = (hash ^ hash >> 29 ^ heap_kind_of(heap, node)) * GOLDEN_RATIO;
        hashes[node] = hash;
    }
    return hashes;
}

static int compare_routes(const void *first, const void *second)
{
    const Route *a = first, *b = second;

    return larger_first(a->tally.retained, b->tally.retained)
               ?: larger_first(a->tally.count, b->tally.count);
}

/* Each reachable target gets a Route of its own, unless they are to be `merged`. */
static GArray *find_routes(const Report *report, const Spanning *paths, const GArray *targets,
                           bool merged)
{
    const Tree *dominators = report->dominators;
    g_autofree uint64_t *keys = hash_routes(report->heap, paths);
    g_autofree bool *is_target = table_new(bool, report->heap->top + 1);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL); /* from 1 */
    GArray *routes = g_array_new(false, false, sizeof(Route));

    for (uint32_t i = 0; i < targets->len; i++)
        is_target[g_array_index(targets, Node, i)] = true;
    for (uint32_t i = 1; i < paths->count; i++) {
        Node node = paths->order[i];
        void *key = GSIZE_TO_POINTER(merged ? keys[node] : node);

        if (!is_target[node])
            continue;
        keys[node] = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, key)) ?: routes->len + 1;
        if (keys[node] > routes->len) {
            g_array_append_vals(routes, &(Route){.nearest = node}, 1);
            g_hash_table_insert(numbers, key, GSIZE_TO_POINTER(routes->len));
        }
    }
    for (uint32_t i = 1; i < dominators->count; i++) {
        Node node = dominators->order[i];

        if (is_target[node])
            tally_add(&g_array_index(routes, Route, keys[node] - 1).tally, report->heap, dominators,
                      node);
    }
    g_array_sort(routes, compare_routes);
    return routes;
}

static void add_route(const Report *report, const Spanning *paths, const Route *route)
{
    g_autoptr(GString) name = g_string_new(NULL);
    Phrase retained = phrase_count(route->tally.retained, "byte");

    object_describe(name, report->heap, route->nearest);
    text_add_char(report->out, '\n');
    if (route->tally.count == 1)
        report_line(report, STYLE_HEADING, "%s retains %s", name->str, retained.text);
    else
        report_line(report, STYLE_HEADING,
                    "%s, reached through the same classes, retain %s. The nearest:",
                    phrase_count(route->tally.count, "object").text, retained.text);
    report_path(report, paths, route->nearest);
}

void report_paths(const Report *report, const GArray *targets, uint32_t limit)
{
    g_auto(Spanning) paths = spanning_shortest(report->heap, NULL);
    uint32_t reachable = 0;

    limit = limit_or(limit, USUAL_PATHS);
    for (uint32_t i = 0; i < targets->len; i++)
        reachable += paths.parent[g_array_index(targets, Node, i)] != NO_NODE;
    report_line(report, STYLE_PLAIN, "%s, %s with a strong path from a GC root",
                phrase_count(targets->len, "object").text, phrase_number(reachable).text);
    g_autoptr(GArray) routes = find_routes(report, &paths, targets, limit && reachable > limit);
    for (uint32_t i = 0; i < rows_within(routes->len, limit); i++)
        add_route(report, &paths, &g_array_index(routes, Route, i));
    if (limit && routes->len > limit) {
        text_add_char(report->out, '\n');
        report_line(report, STYLE_PLAIN, "... and %s; --limit shows more",
                    phrase_count(routes->len - limit, "other route").text);
    }
}
