/* Supertypes and subtypes as a Graphviz picture. */
#include "common/graphviz.h"
#include "report.h"
#include "views.h"

enum { MAX_SUBTYPES = 200 };

typedef struct {
    ClassPath *path;
    GPtrArray *names;    /* of the nodes, in order */
    GHashTable *numbers; /* name to 1 + its place in `names` */
} Graph;

/* Gives whether the node is new. */
static bool add_node(Graph *graph, CfText text)
{
    g_autofree char *name = g_strndup(text.bytes, text.length);

    if (g_hash_table_contains(graph->numbers, name))
        return false;
    g_ptr_array_add(graph->names, name);
    g_hash_table_insert(graph->numbers, g_steal_pointer(&name),
                        GUINT_TO_POINTER(graph->names->len));
    return true;
}

/* 0 when it is no node. */
static guint number_of(const Graph *graph, CfText text)
{
    g_autofree char *name = g_strndup(text.bytes, text.length);

    return GPOINTER_TO_UINT(g_hash_table_lookup(graph->numbers, name));
}

static const CfClass *file_of(const Graph *graph, const char *name)
{
    const FoundClass *found = class_path_find(graph->path, cf_text(name));

    return found ? found->cls : NULL;
}

/* An interface's superclass is Object only as a matter of form. */
static uint32_t supertype_count(const CfClass *file)
{
    return file ? file->interface_count + (file->super_index && !(file->access & CF_ACC_INTERFACE))
                : 0;
}

static CfText supertype(const CfClass *file, uint32_t n)
{
    return cf_name(file, n < file->interface_count ? file->interfaces[n] : file->super_index);
}

static bool has_supertype_in(const Graph *graph, const CfClass *file)
{
    for (uint32_t n = 0; n < supertype_count(file); n++)
        if (number_of(graph, supertype(file, n)))
            return true;
    return false;
}

/* Gives false when some are left out. */
static bool add_subtypes(Graph *graph, const GPtrArray *candidates)
{
    guint limit = graph->names->len + MAX_SUBTYPES;

    for (guint before = 0; before < graph->names->len;) {
        before = graph->names->len;
        for (guint i = 0; i < candidates->len; i++) {
            CfText name = cf_text(candidates->pdata[i]);

            if (number_of(graph, name) || !has_supertype_in(graph, file_of(graph, name.bytes)))
                continue;
            if (graph->names->len == limit)
                return false;
            add_node(graph, name);
        }
    }
    return true;
}

static void add_supertypes(Graph *graph, const GPtrArray *focus)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();

    for (guint i = 0; i < focus->len; i++)
        g_ptr_array_add(pending, focus->pdata[i]);
    for (guint i = 0; i < pending->len; i++) {
        const CfClass *file = file_of(graph, pending->pdata[i]);

        for (uint32_t n = 0; n < supertype_count(file); n++)
            if (add_node(graph, supertype(file, n)))
                g_ptr_array_add(pending, graph->names->pdata[graph->names->len - 1]);
    }
}

static void draw_node(GString *out, const Graph *graph, guint number, bool is_focus)
{
    const char *name = graph->names->pdata[number - 1];
    const FoundClass *found = class_path_find(graph->path, cf_text(name));
    const CfClass *file = found ? found->cls : NULL;
    uint16_t access = file ? file->access : 0;
    g_autofree char *label = dotted(name);
    g_autofree char *origin = g_path_get_basename(found ? found->origin : "missing");

    g_string_append_printf(out, "  n%u [label=\"%s", number,
                           access & CF_ACC_INTERFACE  ? "interface\\n"
                           : access & CF_ACC_ABSTRACT ? "abstract\\n"
                                                      : "");
    graph_add_label(out, cf_text(label));
    text_add(out, "\\n(");
    graph_add_label(out, cf_text(origin));
    g_string_append_printf(out, "%s)\", style=\"filled%s\", fillcolor=\"%s\"];\n",
                           found && !file ? ", damaged" : "",
                           access & CF_ACC_INTERFACE ? ",rounded" : "",
                           !file           ? "#ffc9c9"
                           : is_focus      ? "#ffe9a8"
                           : found->module ? "#eeeeee"
                                           : "white");
    for (uint32_t n = 0; n < supertype_count(file); n++) {
        guint above = number_of(graph, supertype(file, n));
        bool implements = n < file->interface_count && !(access & CF_ACC_INTERFACE);

        if (above)
            g_string_append_printf(out, "  n%u -> n%u%s;\n", number, above,
                                   implements ? " [style=dashed]" : "");
    }
}

void view_hierarchy(Tool *tool, ClassPath *path, const char *format, const GPtrArray *focus,
                    const GPtrArray *candidates)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) out = g_string_new(NULL);
    Graph graph = {path, names, numbers};
    GPid renderer;

    if (!graph_begin(tool, format, "  rankdir=RL;\n  edge [arrowhead=empty];\n", &renderer))
        return;
    for (guint i = 0; i < focus->len; i++)
        add_node(&graph, cf_text(focus->pdata[i]));
    guint focus_count = names->len;
    if (!add_subtypes(&graph, candidates))
        g_string_append_printf(out, "  label=\"only the first %d subtypes are shown\";\n",
                               MAX_SUBTYPES);
    add_supertypes(&graph, focus);
    for (guint number = 1; number <= names->len; number++)
        draw_node(out, &graph, number, number <= focus_count);
    tool_write(tool, out);
    graph_end(tool, renderer);
}
