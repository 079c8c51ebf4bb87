/* The class graph: a box for each class, with its instances and its statics, and an arrow for the
 * references between two classes. */
#include "drawing.h"
#include "table.h"

/* A picture keeps a few arrows into each box, down to a fraction of the busiest. */
enum { ARROWS_IN = 3 };

typedef struct {
    uint32_t index;
    Tally tally; /* its retained size counts the statics too */
    GArray *samples;
    uint32_t arrows_in;
    uint64_t busiest_in;
} Entry;

static void entry_clear(void *entry)
{
    g_array_unref(((Entry *)entry)->samples);
}

static int compare_entries(const void *first, const void *second)
{
    const Entry *a = first, *b = second;

    return larger_first(a->tally.retained, b->tally.retained)
               ?: larger_first(a->tally.shallow, b->tally.shallow);
}

static GArray *choose_entries(const Drawing *drawing)
{
    const Heap *heap = drawing->heap;
    const Tree *dominators = drawing->dominators;
    g_autofree Tally *tallies = g_new0(Tally, heap->classes->len);
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    uint32_t limit = drawing->limit;
    uint64_t least = limit ? dominators->bytes[heap->top] / limit / LIGHTEST_BOX : 0;

    for (uint32_t i = 1; i < dominators->count; i++) {
        Node node = dominators->order[i];
        Tally *tally = &tallies[heap->places[node].cls];

        tally_add(tally, heap, dominators, node);
        tally->count -= heap_is_class(heap, node);
    }
    for (uint32_t i = 0; i < heap->classes->len; i++)
        if (tallies[i].retained > least)
            g_array_append_vals(
                entries, &(Entry){i, tallies[i], g_array_new(false, false, sizeof(Node)), 0, 0}, 1);
    g_array_set_clear_func(entries, entry_clear);
    g_array_sort(entries, compare_entries);
    return g_array_set_size(entries, rows_within(entries->len, limit));
}

/* By node, the number of its class's entry, counted from 1; 0 for an unreachable object. */
static uint32_t *number_objects(const Drawing *drawing, const GArray *entries)
{
    const Heap *heap = drawing->heap;
    g_autofree uint32_t *by_class = g_new0(uint32_t, heap->classes->len);
    uint32_t *number_of = table_new(uint32_t, heap->top + 1);

    for (uint32_t i = 0; i < entries->len; i++)
        by_class[g_array_index(entries, Entry, i).index] = i + 1;
    for (Node node = 0; node < heap->top; node++)
        if (drawing->dominators->extent[node])
            number_of[node] = by_class[heap->places[node].cls];
    return number_of;
}

static void draw_links(Drawing *drawing, GArray *entries)
{
    const Heap *heap = drawing->heap;
    g_autofree uint32_t *number_of = number_objects(drawing, entries);
    g_auto(Links) links = links_new();

    for (Node node = 0; node < heap->top; node++) {
        if (!number_of[node])
            continue;
        GArray *samples = g_array_index(entries, Entry, number_of[node] - 1).samples;
        if (samples->len < SOURCES_SAMPLED)
            g_array_append_val(samples, node);
        links_count(&links, heap, node, number_of);
    }
    links_sort(&links);
    for (uint32_t i = 0; i < links.all->len; i++) {
        const Link *link = links.all->pdata[i];
        Entry *target = &g_array_index(entries, Entry, link->to - 1);
        uint32_t rank = link->from == link->to ? 0 : target->arrows_in++;

        if (link->from != link->to && rank == 0)
            target->busiest_in = link->count;
        if (drawing->limit &&
            (rank >= ARROWS_IN || link->count * THINNEST_ARROW < target->busiest_in))
            continue;
        g_autoptr(GString) label = g_string_new(NULL);
        link_add_label(label, link, heap, number_of,
                       g_array_index(entries, Entry, link->from - 1).samples);
        drawing_add_arrow(drawing,
                          &(Arrow){id_numbered("class", link->from), id_numbered("class", link->to),
                                   ARROW_STRONG, label->str, link->count, NO_PORT,
                                   rank > 0 || link->from == link->to});
    }
}

void draw_classes(Drawing *drawing)
{
    g_autoptr(GArray) entries = choose_entries(drawing);
    g_autofree char *caption =
        g_strdup_printf("The classes that retain most of %s, and their busiest references",
                        phrase_size(drawing->dominators->bytes[drawing->heap->top]).text);

    if (!drawing_begin(drawing, drawing->limit ? caption : "", true))
        return;
    for (uint32_t i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);

        drawing_add_box(drawing, &(Box){id_numbered("class", i + 1), BOX_CLASS,
                                        heap_class_at(drawing->heap, entry->index)->name,
                                        .tally = entry->tally});
    }
    draw_links(drawing, entries);
    drawing_end(drawing);
}
