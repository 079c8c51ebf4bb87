/* The arrows between boxes that each stand for many objects. */
#include "drawing.h"
#include "objects.h"

enum { NAMES_SHOWN = 3 };

static unsigned hash_ends(const void *key)
{
    const Link *link = key;

    return ((uint64_t)link->from << 24 ^ link->to) * GOLDEN_RATIO >> 32;
}

static gboolean have_same_ends(const void *first, const void *second)
{
    const Link *a = first, *b = second;

    return a->from == b->from && a->to == b->to;
}

Links links_new(void)
{
    return (Links){g_hash_table_new(hash_ends, have_same_ends),
                   g_ptr_array_new_with_free_func(g_free), NULL};
}

void links_clear(Links *links)
{
    g_hash_table_unref(links->by_ends);
    g_ptr_array_unref(links->all);
}

Link *links_between(Links *links, uint32_t from, uint32_t to)
{
    Link key = {.from = from, .to = to};

    if (!links->last || !have_same_ends(links->last, &key))
        links->last = g_hash_table_lookup(links->by_ends, &key);
    if (!links->last) {
        links->last = g_memdup2(&key, sizeof key);
        g_hash_table_add(links->by_ends, links->last);
        g_ptr_array_add(links->all, links->last);
    }
    return links->last;
}

void links_count(Links *links, const Heap *heap, Node source, const uint32_t *set_of)
{
    Node own_class = heap_class_of(heap, source)->node;

    FOR_STRONG_EDGES(heap, source, target) {
        if (!set_of[target] || target == own_class)
            continue;
        Link *link = links_between(links, set_of[source], set_of[target]);
        if (link->count++ == 0) {
            link->source = source;
            link->target = target;
        }
    }
}

static int compare_links(const void *a, const void *b)
{
    return larger_first((*(Link *const *)a)->count, (*(Link *const *)b)->count);
}

void links_sort(Links *links)
{
    g_ptr_array_sort(links->all, compare_links);
}

static void gather_names(GPtrArray *names, const Link *link, const Heap *heap,
                         const uint32_t *set_of, Node source)
{
    for (Slots slots = slots_of(heap, source); slots_next(&slots) && slots.slot.name;) {
        const Slot *slot = &slots.slot;

        if (slot->target != NO_NODE && !slot->weak && set_of[slot->target] == link->to &&
            slot->target != heap_class_of(heap, source)->node && names->len <= NAMES_SHOWN &&
            !g_ptr_array_find_with_equal_func(names, slot->name, g_str_equal, NULL))
            g_ptr_array_add(names, (void *)slot->name);
    }
}

void link_add_label(GString *out, const Link *link, const Heap *heap, const uint32_t *set_of,
                    const GArray *others)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Slot slot;

    if (link->count == 1 && slot_between(heap, link->source, link->target, &slot))
        slot_add_name(out, &slot);
    if (link->count <= 1)
        return;
    gather_names(names, link, heap, set_of, link->source);
    for (uint32_t i = 0; i < MIN(others->len, SOURCES_SAMPLED); i++)
        gather_names(names, link, heap, set_of, g_array_index(others, Node, i));
    for (uint32_t i = 0; i < names->len; i++) {
        text_add(out, i ? ", " : "");
        text_add(out, i < NAMES_SHOWN ? (const char *)names->pdata[i] : "...");
    }
    if (names->len == 0)
        text_add(out, "[*]");
}
