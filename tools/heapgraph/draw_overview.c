/* The picture of a large heap. It opens a tree from the top, always at the heaviest part not yet
 * drawn, and folds siblings of one class into a box. For the object graph that tree is the one of
 * shortest paths, so that real references lead to every box. */
#include "drawing.h"
#include "objects.h"
#include "table.h"

enum {
    /* As fractions of the heap: an object this heavy is never folded, and nor is such a class. */
    LONE_OBJECT = 8,
    LONE_CLASS = 100,

    REPEATS_DRAWN = 2,
    BOXES_PER_ASIDE = 6,
    TEXTS_SHOWN = 3,
    LONGEST_TEXT = 32,
};

#define ANY_CLASS UINT32_MAX

typedef struct Group {
    struct Group *parent;
    uint32_t kind;   /* as heap_kind_of gives it, or ANY_CLASS */
    uint32_t number; /* from 1, once it is to be drawn */
    GArray *members;
    uint64_t objects, bytes;               /* of the members and all below them */
    uint64_t hidden_objects, hidden_bytes; /* the part of that which is in no box */
    Tally tally;
} Group;

typedef struct {
    Drawing *drawing;
    const Heap *heap;
    const Tree *tree;
    Group top;
    GPtrArray *waiting, *drawn; /* of Group */
    uint32_t *number_of;        /* by node, its group's, or 0 */
} Overview;

static void group_free(void *group)
{
    g_array_unref(((Group *)group)->members);
    g_free(group);
}

static Node first_of(const Group *group)
{
    return g_array_index(group->members, Node, 0);
}

static uint32_t kind_of(const Overview *overview, Node node)
{
    bool is_light = overview->tree->bytes[node] * LONE_CLASS < overview->top.bytes;

    return heap_is_class(overview->heap, node) && is_light ? ANY_CLASS
                                                           : heap_kind_of(overview->heap, node);
}

/* `siblings` maps kinds to the groups below `parent`. */
static void place_below(Overview *overview, Group *parent, GHashTable *siblings, Node node)
{
    const Tree *tree = overview->tree;
    uint32_t kind = kind_of(overview, node);
    bool is_lone = tree->bytes[node] * LONE_OBJECT > overview->top.bytes;
    Group *group = is_lone ? NULL : g_hash_table_lookup(siblings, GUINT_TO_POINTER(kind));

    if (!group) {
        group = g_new(Group, 1);
        *group = (Group){parent, kind, .members = g_array_new(false, false, sizeof node)};
        g_ptr_array_add(overview->waiting, group);
        if (!is_lone)
            g_hash_table_insert(siblings, GUINT_TO_POINTER(kind), group);
    }
    g_array_append_val(group->members, node);
    group->objects += tree->extent[node];
    group->bytes += tree->bytes[node];
    parent->hidden_objects += tree->extent[node];
    parent->hidden_bytes += tree->bytes[node];
}

/* Children of the group's own kind join it, so a list or a tree is one box. */
static void open_group(Overview *overview, Group *group)
{
    g_autoptr(GHashTable) siblings = g_hash_table_new(NULL, NULL);

    g_ptr_array_add(overview->drawn, group);
    group->number = overview->drawn->len;
    group->parent->hidden_objects -= group->objects;
    group->parent->hidden_bytes -= group->bytes;
    for (uint32_t i = 0; i < group->members->len; i++) {
        Node member = g_array_index(group->members, Node, i);

        overview->number_of[member] = group->number;
        FOR_CHILDREN(overview->tree, member, child)
            if (kind_of(overview, child) == group->kind)
                g_array_append_val(group->members, child);
            else
                place_below(overview, group, siblings, child);
    }
}

/* Whether it only goes on with a list whose links alternate between classes. */
static bool is_repetition(const Group *group)
{
    uint32_t repeats = 0;

    for (const Group *above = group->parent; above->parent; above = above->parent)
        repeats += above->kind == group->kind && above->parent->kind == group->parent->kind;
    return repeats >= REPEATS_DRAWN;
}

static int compare_groups(const void *a, const void *b)
{
    return larger_first((*(Group *const *)b)->bytes, (*(Group *const *)a)->bytes);
}

static int compare_places(const void *a, const void *b, void *place)
{
    return larger_first(((uint32_t *)place)[*(Node *)b], ((uint32_t *)place)[*(Node *)a]);
}

/* The Nodes at the top of the picture, none of them below another. */
static GArray *find_heads(const Overview *overview)
{
    const Tree *tree = overview->tree;
    GArray *heads = g_array_new(false, false, sizeof(Node));
    uint32_t covered = 0;

    if (!overview->drawing->starts) {
        FOR_CHILDREN(tree, overview->heap->top, child)
            g_array_append_val(heads, child);
        return heads;
    }
    g_autoptr(GArray) starts = g_array_copy((GArray *)overview->drawing->starts);
    g_array_sort_with_data(starts, compare_places, tree->place);
    for (uint32_t i = 0; i < starts->len; i++) {
        Node node = g_array_index(starts, Node, i);

        if (tree->extent[node] && tree->place[node] >= covered) {
            g_array_append_val(heads, node);
            covered = tree->place[node] + tree->extent[node];
        }
    }
    return heads;
}

static void choose_groups(Overview *overview)
{
    g_autoptr(GArray) heads = find_heads(overview);
    g_autoptr(GHashTable) siblings = g_hash_table_new(NULL, NULL);
    GPtrArray *waiting = overview->waiting;
    uint32_t limit = overview->drawing->limit;

    for (uint32_t i = 0; i < heads->len; i++)
        overview->top.bytes += overview->tree->bytes[g_array_index(heads, Node, i)];
    for (uint32_t i = 0; i < heads->len; i++)
        place_below(overview, &overview->top, siblings, g_array_index(heads, Node, i));
    while (waiting->len > 0 && overview->drawn->len < limit) {
        g_ptr_array_sort(waiting, compare_groups);
        Group *group = waiting->pdata[waiting->len - 1];

        if (group->bytes < overview->top.bytes / limit / LIGHTEST_BOX && overview->drawn->len > 0)
            break;
        if (is_repetition(group))
            g_ptr_array_remove_index(waiting, waiting->len - 1);
        else
            open_group(overview, g_ptr_array_steal_index(waiting, waiting->len - 1));
    }
}

static void tally_groups(const Overview *overview)
{
    const Tree *dominators = overview->drawing->dominators;

    for (uint32_t i = 1; i < dominators->count + overview->heap->top; i++) {
        bool is_reachable = i < dominators->count;
        Node node = is_reachable ? dominators->order[i] : i - dominators->count;

        if (overview->number_of[node] && (is_reachable || !dominators->extent[node])) {
            Group *group = overview->drawn->pdata[overview->number_of[node] - 1];

            tally_add(&group->tally, overview->heap, dominators, node);
        }
    }
}

static Phrase id_of_group(const Overview *overview, uint32_t number)
{
    if (number == 0)
        return (Phrase){"roots"};
    const Group *group = overview->drawn->pdata[number - 1];
    return group->members->len == 1 ? id_of_object(overview->heap, first_of(group))
                                    : id_numbered("group", number);
}

static void note_texts(GPtrArray *notes, const Heap *heap, const GArray *members)
{
    for (uint32_t i = 0; i < MIN(members->len, TEXTS_SHOWN); i++) {
        g_autoptr(GString) text = g_string_new(NULL);

        if (object_add_text(text, heap, g_array_index(members, Node, i), LONGEST_TEXT))
            g_ptr_array_add(notes, g_strdup_printf("\"%s\"", text->str));
    }
}

static void describe_roots(GString *out, const Heap *heap, const GArray *members)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < members->len; i++) {
        Node node = g_array_index(members, Node, i);

        if (heap_is_root(heap, node) && count++ == 0)
            object_describe_root(out, heap, node);
    }
    if (count > 1)
        g_string_append_printf(out, ", and %s more", phrase_number(count - 1).text);
}

static void draw_group(const Overview *overview, const Group *group)
{
    const Heap *heap = overview->heap;
    Node first = first_of(group);
    g_autoptr(GString) type = g_string_new(NULL), text = g_string_new(NULL),
                       root = g_string_new(NULL);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    Box box = {id_of_group(overview, group->number), BOX_GROUP, .tally = group->tally,
               .notes = notes};

    if (group->members->len == 1) {
        box.kind = heap_is_class(heap, first) ? BOX_STATICS : BOX_OBJECT;
        box.text = object_add_text(text, heap, first, LONGEST_TEXT) ? text->str : NULL;
        object_add_type(type, heap, first);
    } else {
        text_add(type, group->kind == ANY_CLASS ? "classes" : heap_class_of(heap, first)->name);
        note_texts(notes, heap, group->members);
    }
    if (group->hidden_bytes)
        g_ptr_array_add(notes, g_strdup_printf("+ %s not drawn, %s",
                                               phrase_count(group->hidden_objects, "object").text,
                                               phrase_size(group->hidden_bytes).text));
    describe_roots(root, heap, group->members);
    box.type = type->str;
    box.root = root->len ? root->str : NULL;
    drawing_add_box(overview->drawing, &box);
}

static ArrowKind kind_of_arrows(const Overview *overview)
{
    return overview->drawing->graph == GRAPH_OBJECTS ? ARROW_STRONG : ARROW_DOMINATES;
}

static void draw_link(const Overview *overview, const Link *link)
{
    g_autoptr(GString) label = g_string_new(NULL);

    if (link->from)
        link_add_label(label, link, overview->heap, overview->number_of,
                       ((Group *)overview->drawn->pdata[link->from - 1])->members);
    /* The one reference that links_count leaves out. */
    if (overview->drawing->graph == GRAPH_OBJECTS && link->from && link->count == 0)
        text_add(label, "<class>");
    drawing_add_arrow(overview->drawing,
                      &(Arrow){id_of_group(overview, link->from), id_of_group(overview, link->to),
                               kind_of_arrows(overview), label->str, MAX(link->count, 1), NO_PORT,
                               !link->is_main});
}

/* Whether it reaches a fair part of its target. */
static bool is_worth_an_aside(const Overview *overview, const Link *link)
{
    const Group *target = overview->drawn->pdata[link->to - 1];

    return !heap_is_class(overview->heap, link->target) &&
           link->count * THINNEST_ARROW >= target->members->len;
}

/* The arrows of the tree, and in the object graph the busiest of the others. */
static void draw_links(const Overview *overview, bool has_top)
{
    g_auto(Links) links = links_new();
    uint32_t asides =
        overview->drawing->graph == GRAPH_OBJECTS ? overview->drawn->len / BOXES_PER_ASIDE + 1 : 0;

    for (uint32_t i = 0; i < overview->drawn->len; i++) {
        const Group *group = overview->drawn->pdata[i];

        if (has_top || group->parent->number)
            links_between(&links, group->parent->number, group->number)->is_main = true;
        for (uint32_t m = 0; m < group->members->len; m++)
            links_count(&links, overview->heap, g_array_index(group->members, Node, m),
                        overview->number_of);
    }
    links_sort(&links);
    for (uint32_t i = 0; i < links.all->len; i++) {
        const Link *link = links.all->pdata[i];

        if (link->is_main ||
            (link->from == link->to && !heap_is_class(overview->heap, link->source))) {
            draw_link(overview, link);
        } else if (asides > 0 && is_worth_an_aside(overview, link)) {
            draw_link(overview, link);
            asides--;
        }
    }
}

static void draw_groups(const Overview *overview)
{
    Drawing *drawing = overview->drawing;
    bool has_top = !drawing->starts;
    Tally rest = {.count = overview->top.hidden_objects, .shallow = overview->top.hidden_bytes};

    if (has_top)
        drawing_add_box(drawing, &(Box){{"roots"}, BOX_ROOTS, .type = "GC roots"});
    for (uint32_t i = 0; i < overview->drawn->len; i++)
        draw_group(overview, overview->drawn->pdata[i]);
    if (rest.count)
        drawing_add_box(drawing, &(Box){{"rest"}, BOX_REST, "everything else", .tally = rest});
    draw_links(overview, has_top);
    if (rest.count && has_top)
        drawing_add_arrow(
            drawing,
            &(Arrow){{"roots"}, {"rest"}, kind_of_arrows(overview), "", 1, NO_PORT, false});
}

/* Boxes are wide, so a tree that is deeper than it is broad fits a page better from the top down.
 */
static bool is_deep(const GPtrArray *groups)
{
    g_autoptr(GHashTable) parents = g_hash_table_new(NULL, NULL);
    uint32_t deepest = 0;

    for (uint32_t i = 0; i < groups->len; i++) {
        const Group *group = groups->pdata[i];
        uint32_t depth = 0;

        g_hash_table_add(parents, group->parent);
        for (; group->parent; group = group->parent)
            depth++;
        deepest = MAX(deepest, depth);
    }
    return deepest > groups->len + 1 - g_hash_table_size(parents);
}

void draw_overview(Drawing *drawing)
{
    const Heap *heap = drawing->heap;
    bool is_graph = drawing->graph == GRAPH_OBJECTS;
    g_autoptr(Tree) paths =
        is_graph ? tree_new(heap, spanning_shortest(heap, drawing->starts)) : NULL;
    g_autoptr(GPtrArray) waiting = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GPtrArray) drawn = g_ptr_array_new_with_free_func(group_free);
    g_autofree uint32_t *number_of = table_new(uint32_t, heap->top + 1);
    Overview overview = {drawing,
                         heap,
                         paths ?: drawing->dominators,
                         .waiting = waiting,
                         .drawn = drawn,
                         .number_of = number_of};

    choose_groups(&overview);
    tally_groups(&overview);
    drawing->runs_down = is_deep(drawn);
    g_autofree char *caption =
        g_strdup_printf("The largest parts of %s: %s", phrase_size(overview.top.bytes).text,
                        is_graph ? "what refers to what" : "what keeps what alive");
    if (drawing_begin(drawing, caption, true)) {
        draw_groups(&overview);
        drawing_end(drawing);
    }
}
