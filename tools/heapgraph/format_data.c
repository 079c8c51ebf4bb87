/* JSON and GraphML, which have the same keys. See docs/heapgraph.md. */
#include "drawing.h"

enum { SCHEMA = 1 };

static const char *const box_kinds[] = {
    [BOX_OBJECT] = "object", [BOX_STRING] = "object", [BOX_STATICS] = "statics",
    [BOX_GROUP] = "group",   [BOX_CLASS] = "class",   [BOX_ROOTS] = "roots",
    [BOX_REST] = "rest",
};
static const char *const arrow_kinds[] = {"strong", "weak", "dominates"};

static bool begin_json(Drawing *drawing)
{
    Json *json = &drawing->json;

    json_open(json, NULL, '{');
    json_int(json, "schema", SCHEMA);
    json_string(json, "graph", graph_names[drawing->graph]);
    if (drawing->heap->damage)
        json_string(json, "error", drawing->heap->damage->message);
    json_open(json, "nodes", '[');
    return true;
}

static void add_json_fields(Json *json, const GArray *rows)
{
    json_open(json, "fields", '[');
    for (uint32_t i = 0; i < rows->len; i++) {
        json_open(json, NULL, '{');
        json_string(json, "name", g_array_index(rows, Row, i).name);
        json_string(json, "value", g_array_index(rows, Row, i).value);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void add_json_box(Drawing *drawing, const Box *box)
{
    Json *json = &drawing->json;

    json_open(json, NULL, '{');
    json_string(json, "id", box->id.text);
    json_string(json, "kind", box_kinds[box->kind]);
    json_string(json, "type", box->type);
    json_int(json, "count", (int64_t)box->tally.count);
    json_int(json, "shallow", (int64_t)box->tally.shallow);
    json_int(json, "retained", (int64_t)box->tally.retained);
    if (box->text)
        json_string(json, "text", box->text);
    if (box->root)
        json_string(json, "root", box->root);
    if (box->rows && box->rows->len)
        add_json_fields(json, box->rows);
    json_close(json, '}');
}

static void reach_json_edges(Drawing *drawing)
{
    if (drawing->has_arrows)
        return;
    json_close(&drawing->json, ']');
    json_open(&drawing->json, "edges", '[');
}

static void add_json_arrow(Drawing *drawing, const Arrow *arrow)
{
    Json *json = &drawing->json;

    reach_json_edges(drawing);
    json_open(json, NULL, '{');
    json_string(json, "source", arrow->from.text);
    json_string(json, "target", arrow->to.text);
    json_string(json, "kind", arrow_kinds[arrow->kind]);
    json_string(json, "label", arrow->label);
    json_int(json, "count", (int64_t)arrow->count);
    json_close(json, '}');
}

static void end_json(Drawing *drawing)
{
    reach_json_edges(drawing);
    json_close(&drawing->json, ']');
    json_close(&drawing->json, '}');
    text_add_char(drawing->out, '\n');
}

const Format format_json = {"json", false, begin_json, add_json_box, add_json_arrow, end_json};

static bool begin_graphml(Drawing *drawing)
{
    static const struct {
        const char *name, *domain, *type;
    } keys[] = {
        {"kind", "all", "string"},   {"count", "all", "long"},     {"type", "node", "string"},
        {"shallow", "node", "long"}, {"retained", "node", "long"}, {"text", "node", "string"},
        {"root", "node", "string"},  {"fields", "node", "string"}, {"label", "edge", "string"},
    };

    text_add(drawing->out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                           "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        g_string_append_printf(drawing->out,
                               "<key id=\"%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n",
                               keys[i].name, keys[i].domain, keys[i].name, keys[i].type);
    g_string_append_printf(drawing->out, "<graph id=\"%s\" edgedefault=\"directed\">\n",
                           graph_names[drawing->graph]);
    return true;
}

static void open_data(GString *out, const char *key)
{
    text_add(out, "<data key=\"");
    text_add(out, key);
    text_add(out, "\">");
}

static void add_text(GString *out, const char *key, const char *text)
{
    if (!text || !*text)
        return;
    open_data(out, key);
    add_markup(out, cf_text(text));
    text_add(out, "</data>");
}

static void add_number(GString *out, const char *key, uint64_t number)
{
    open_data(out, key);
    text_add_int(out, (int64_t)number, 0);
    text_add(out, "</data>");
}

static void add_graphml_box(Drawing *drawing, const Box *box)
{
    GString *out = drawing->out;
    g_autoptr(GString) fields = g_string_new(NULL);

    for (uint32_t i = 0; box->rows && i < box->rows->len; i++)
        g_string_append_printf(fields, "%s%s=%s", i ? ", " : "",
                               g_array_index(box->rows, Row, i).name,
                               g_array_index(box->rows, Row, i).value);
    g_string_append_printf(out, "<node id=\"%s\">", box->id.text);
    add_text(out, "kind", box_kinds[box->kind]);
    add_text(out, "type", box->type);
    add_number(out, "count", box->tally.count);
    add_number(out, "shallow", box->tally.shallow);
    add_number(out, "retained", box->tally.retained);
    add_text(out, "text", box->text);
    add_text(out, "root", box->root);
    add_text(out, "fields", fields->str);
    text_add(out, "</node>\n");
}

static void add_graphml_arrow(Drawing *drawing, const Arrow *arrow)
{
    GString *out = drawing->out;

    g_string_append_printf(out, "<edge source=\"%s\" target=\"%s\">", arrow->from.text,
                           arrow->to.text);
    add_text(out, "kind", arrow_kinds[arrow->kind]);
    add_text(out, "label", arrow->label);
    add_number(out, "count", arrow->count);
    text_add(out, "</edge>\n");
}

static void end_graphml(Drawing *drawing)
{
    text_add(drawing->out, "</graph>\n</graphml>\n");
}

const Format format_graphml = {"graphml",         false,      begin_graphml, add_graphml_box,
                               add_graphml_arrow, end_graphml};
