/* A box for each object, with its fields: a textbook's picture, or with no limit the whole graph.
 */
#include "common/progress.h"
#include "drawing.h"
#include "objects.h"
#include "table.h"

enum {
    SMALL_HEAP = 100000, /* objects; the JDK alone makes some tens of thousands */
    ARROWS_PER_BOX = 5,
    NUMBERS_SHOWN = 32,
    SHORTEST_RUN = 3,
    LONGEST_TEXT = 1000,
};

typedef struct {
    Drawing *drawing;
    const Heap *heap;
    GArray *nodes;
    bool *is_chosen; /* by node */
    bool is_program; /* only the program's own roots count */
    uint64_t arrows;
} Choice;

static void choose(Choice *choice, Node node)
{
    if (node != NO_NODE && !choice->is_chosen[node]) {
        choice->is_chosen[node] = true;
        g_array_append_val(choice->nodes, node);
    }
}

static void forget_all(Choice *choice)
{
    memset(choice->is_chosen, 0, choice->heap->top);
    g_array_set_size(choice->nodes, 0);
    choice->arrows = 0;
}

static bool is_textbook(const Choice *choice)
{
    return choice->drawing->limit && choice->drawing->graph == GRAPH_OBJECTS;
}

/* A textbook shows a string as its text, and stays out of the JDK's machinery. */
static bool is_closed(const Choice *choice, Node node)
{
    const HeapClass *cls = heap_class_of(choice->heap, node);

    if (cls->node == node)
        return is_textbook(choice) && cls->from_jdk && choice->is_program;
    return is_textbook(choice) && (object_is_string(choice->heap, node) ||
                                   (cls->from_jdk && (cls->is_loader || cls->is_thread)));
}

static bool is_shown(const Choice *choice, const Slot *slot)
{
    return !is_textbook(choice) || !slot_is_link(slot);
}

static bool has_statics(const Choice *choice, Node cls)
{
    for (Slots slots = slots_of(choice->heap, cls); slots_next(&slots);)
        if (!slot_is_link(&slots.slot))
            return true;
    return false;
}

static bool is_within_limit(const Choice *choice)
{
    uint64_t limit = choice->drawing->limit;

    return !limit || (choice->nodes->len <= limit && choice->arrows <= ARROWS_PER_BOX * limit);
}

/* Adds all that the chosen objects lead to. False as soon as that is too much. */
static bool follow_fields(Choice *choice)
{
    for (uint32_t i = 0; i < choice->nodes->len && is_within_limit(choice); i++) {
        Node node = g_array_index(choice->nodes, Node, i);

        if (is_closed(choice, node) || !object_has_references(choice->heap, node))
            continue;
        for (Slots slots = slots_of(choice->heap, node);
             slots_next(&slots) && is_within_limit(choice);)
            if (slots.slot.target != NO_NODE && !slots.slot.weak && !slot_is_link(&slots.slot)) {
                choose(choice, slots.slot.target);
                choice->arrows++;
            }
    }
    return is_within_limit(choice);
}

static bool counts_as_root(const Choice *choice, const Root *root)
{
    return root->node != NO_NODE && !heap_is_class(choice->heap, root->node) &&
           (!choice->is_program || root_is_program_local(choice->heap, root));
}

/* The statics and the local variables of classes that are not the JDK's. */
static bool choose_program(Choice *choice)
{
    const Heap *heap = choice->heap;

    forget_all(choice);
    choice->is_program = true;
    for (uint32_t i = 0; i < heap->classes->len; i++) {
        const HeapClass *cls = heap_class_at(heap, i);

        if (cls->node != NO_NODE && !cls->from_jdk && has_statics(choice, cls->node))
            choose(choice, cls->node);
    }
    for (uint32_t i = 0; i < heap->roots->len; i++)
        if (counts_as_root(choice, &g_array_index(heap->roots, Root, i)))
            choose(choice, g_array_index(heap->roots, Root, i).node);
    return choice->nodes->len > 0 && follow_fields(choice);
}

static void choose_start(Choice *choice, Node node)
{
    if (!heap_is_class(choice->heap, node) || has_statics(choice, node))
        choose(choice, node);
}

static bool choose_for_textbook(Choice *choice)
{
    const Drawing *drawing = choice->drawing;
    const Heap *heap = choice->heap;

    for (uint32_t i = 0; drawing->starts && i < drawing->starts->len; i++)
        choose_start(choice, g_array_index(drawing->starts, Node, i));
    for (Node node = 0; !drawing->starts && node < heap->top; node++)
        if (heap_is_root(heap, node) ||
            (heap_is_class(heap, node) && drawing->dominators->extent[node]))
            choose_start(choice, node);
    return follow_fields(choice) ||
           (drawing->prefers_program && heap->top < SMALL_HEAP && choose_program(choice));
}

static bool choose_subtree(Choice *choice, Node node)
{
    const Tree *tree = choice->drawing->dominators;

    if (node != choice->heap->top && choice->is_chosen[node])
        return true;
    for (uint32_t i = node == choice->heap->top; i < tree->extent[node]; i++) {
        choose(choice, tree->order[tree->place[node] + i]);
        if (!is_within_limit(choice))
            return false;
    }
    return true;
}

static bool choose_objects(Choice *choice)
{
    const GArray *starts = choice->drawing->starts;

    if (is_textbook(choice))
        return choose_for_textbook(choice);
    if (choice->drawing->graph == GRAPH_DOMINATORS) {
        for (uint32_t i = 0; starts && i < starts->len; i++)
            if (!choose_subtree(choice, g_array_index(starts, Node, i)))
                return false;
        return starts || choose_subtree(choice, choice->heap->top);
    }
    for (uint32_t i = 0; i < (starts ? starts->len : choice->heap->top); i++)
        choose(choice, starts ? g_array_index(starts, Node, i) : i);
    return !starts || follow_fields(choice);
}

static void row_clear(void *row)
{
    g_free(((Row *)row)->name);
    g_free(((Row *)row)->value);
}

static bool has_arrow(const Choice *choice, const Slot *slot)
{
    return slot->target != NO_NODE && choice->is_chosen[slot->target] && is_shown(choice, slot);
}

/* `run` elements from `slot` on have the same value. */
static void add_row(GArray *rows, const Choice *choice, const Slot *slot, uint32_t run)
{
    GString *name = g_string_new(NULL), *value = g_string_new(NULL);

    if (run > 1)
        g_string_printf(name, "[%u..%u]", slot->index, slot->index + run - 1);
    else
        slot_add_name(name, slot);
    slot_add_value(value, slot);
    Row row = {g_string_free(name, false), g_string_free(value, false),
               has_arrow(choice, slot) ? slot->index : NO_PORT};
    g_array_append_val(rows, row);
}

/* If the current element starts a run of equal ones, moves to its end. Gives its length. */
static uint32_t skip_run(Slots *slots)
{
    Slots last = *slots;

    for (Slots ahead = last;
         slots_next(&ahead) && !ahead.slot.name && ahead.slot.bits == slots->slot.bits;)
        last = ahead;
    uint32_t run = last.slot.index - slots->slot.index + 1;
    if (run < SHORTEST_RUN)
        return 1;
    *slots = last;
    return run;
}

/* Outside a textbook, the arrows alone tell what an array of references holds. */
static bool has_rows(const Choice *choice, Node node)
{
    if (choice->drawing->graph != GRAPH_OBJECTS || is_closed(choice, node))
        return false;
    return is_textbook(choice) || !choice->heap->lengths[node] ||
           heap_class_of(choice->heap, node)->element != TYPE_OBJECT;
}

static void gather_rows(GArray *rows, const Choice *choice, Node node)
{
    for (Slots slots = slots_of(choice->heap, node); slots_next(&slots);) {
        Slot slot = slots.slot;

        if (!slot.name && slot.type != TYPE_OBJECT && rows->len == NUMBERS_SHOWN) {
            Row rest = {g_strdup_printf("[%u..%u]", slot.index, choice->heap->lengths[node] - 1),
                        g_strdup("..."), NO_PORT};

            g_array_append_val(rows, rest);
            return;
        }
        if (!slot_is_link(&slot))
            add_row(rows, choice, &slot,
                    slot.name || has_arrow(choice, &slot) ? 1 : skip_run(&slots));
    }
}

/* A textbook draws the GC roots as boxes of their own. */
static bool has_root_boxes(const Choice *choice)
{
    return is_textbook(choice) && !choice->drawing->starts && !choice->heap->damage;
}

static void draw_object(const Choice *choice, Node node)
{
    const Heap *heap = choice->heap;
    g_autoptr(GString) type = g_string_new(NULL), text = g_string_new(NULL),
                       root = g_string_new(NULL);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Row));
    Box box = {id_of_object(heap, node),
               heap_is_class(heap, node)      ? BOX_STATICS
               : object_is_string(heap, node) ? BOX_STRING
                                              : BOX_OBJECT,
               .rows = rows};

    g_array_set_clear_func(rows, row_clear);
    object_add_type(type, heap, node);
    box.type = type->str;
    tally_add(&box.tally, heap, choice->drawing->dominators, node);
    if (object_add_text(text, heap, node, LONGEST_TEXT))
        box.text = text->str;
    if (heap_is_root(heap, node) && (!has_root_boxes(choice) || box.kind == BOX_STATICS)) {
        object_describe_root(root, heap, node);
        box.root = root->str;
    }
    if (has_rows(choice, node))
        gather_rows(rows, choice, node);
    drawing_add_box(choice->drawing, &box);
}

static void draw_references(const Choice *choice, Node node)
{
    const Heap *heap = choice->heap;

    if (is_closed(choice, node) || !object_has_references(heap, node))
        return;
    g_autoptr(GString) label = g_string_new(NULL);
    Arrow arrow = {id_of_object(heap, node), .count = 1};
    for (Slots slots = slots_of(heap, node); slots_next(&slots);) {
        const Slot *slot = &slots.slot;

        if (!has_arrow(choice, slot))
            continue;
        slot_add_name(g_string_truncate(label, 0), slot);
        arrow.to = id_of_object(heap, slot->target);
        arrow.kind = slot->weak ? ARROW_WEAK : ARROW_STRONG;
        arrow.label = label->str;
        arrow.port = has_rows(choice, node) && !slot_is_link(slot) ? slot->index : NO_PORT;
        drawing_add_arrow(choice->drawing, &arrow);
    }
}

static void draw_dominator(const Choice *choice, Node node)
{
    const Heap *heap = choice->heap;
    Node parent = choice->drawing->dominators->parent[node];
    g_autoptr(GString) label = g_string_new(NULL);
    Slot slot;

    if (parent == heap->top ? choice->drawing->starts != NULL : !choice->is_chosen[parent])
        return;
    /* The search for the field is too slow for all the elements of a large array. */
    if (choice->drawing->limit && parent != heap->top && slot_between(heap, parent, node, &slot))
        slot_add_name(label, &slot);
    drawing_add_arrow(choice->drawing,
                      &(Arrow){parent == heap->top ? (Phrase){"roots"} : id_of_object(heap, parent),
                               id_of_object(heap, node), ARROW_DOMINATES, label->str, 1, NO_PORT,
                               false});
}

/* Draws a box for each place that holds roots, such as a frame. Gives the Arrows from them. */
static GArray *draw_root_boxes(const Choice *choice)
{
    const Heap *heap = choice->heap;
    GArray *arrows = g_array_new(false, false, sizeof(Arrow));
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);

    for (uint32_t i = 0; has_root_boxes(choice) && i < heap->roots->len; i++) {
        const Root *root = &g_array_index(heap->roots, Root, i);
        g_autoptr(GString) place = g_string_new(NULL);
        unsigned number = places->len;

        if (!counts_as_root(choice, root))
            continue;
        root_describe(place, heap, root);
        if (!g_ptr_array_find_with_equal_func(places, place->str, g_str_equal, &number)) {
            number = places->len;
            g_ptr_array_add(places, g_strdup(place->str));
            drawing_add_box(choice->drawing,
                            &(Box){id_numbered("roots", number), BOX_ROOTS, .type = place->str});
        }
        if (g_hash_table_add(drawn, GSIZE_TO_POINTER((size_t)number << 32 | root->node)))
            g_array_append_vals(arrows,
                                &(Arrow){id_numbered("roots", number),
                                         id_of_object(heap, root->node), ARROW_STRONG, "", 1,
                                         NO_PORT, false},
                                1);
    }
    return arrows;
}

static void draw_choice(const Choice *choice)
{
    Drawing *drawing = choice->drawing;
    const GArray *nodes = choice->nodes;
    bool is_tree = drawing->graph == GRAPH_DOMINATORS;
    g_autoptr(GArray) root_arrows = draw_root_boxes(choice);

    if (is_tree && !drawing->starts)
        drawing_add_box(drawing, &(Box){{"roots"}, BOX_ROOTS, .type = "GC roots"});
    progress_begin("Writing", 2 * (uint64_t)nodes->len + 1);
    for (uint32_t i = 0; i < nodes->len && !drawing->tool->output_lost; i++) {
        progress_step(i);
        draw_object(choice, g_array_index(nodes, Node, i));
    }
    for (uint32_t i = 0; i < root_arrows->len; i++)
        drawing_add_arrow(drawing, &g_array_index(root_arrows, Arrow, i));
    for (uint32_t i = 0; i < nodes->len && !drawing->tool->output_lost; i++) {
        progress_step(nodes->len + i);
        (is_tree ? draw_dominator : draw_references)(choice, g_array_index(nodes, Node, i));
    }
}

bool draw_each_object(Drawing *drawing)
{
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(Node));
    g_autofree bool *is_chosen = table_new(bool, drawing->heap->top + 1);
    Choice choice = {drawing, drawing->heap, nodes, .is_chosen = is_chosen};

    if (!choose_objects(&choice))
        return false;
    const char *caption =
        choice.is_program ? "The program's own objects; --from=roots shows the JDK's too" : "";
    if (drawing_begin(drawing, caption, drawing->graph == GRAPH_DOMINATORS)) {
        draw_choice(&choice);
        drawing_end(drawing);
    }
    return true;
}
