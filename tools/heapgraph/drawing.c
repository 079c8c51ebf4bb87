#include "drawing.h"
#include "common/progress.h"
#include "objects.h"

enum { BUFFER_SIZE = 1 << 19 };

/* The boxes that a picture can have and still be taken in. */
enum { USUAL_OBJECTS = 100, USUAL_GROUPS = 30, USUAL_CLASSES = 16 };

enum { LARGEST_WHOLE_HEAP = 1000000, USUAL_DATA_BOXES = 1000 };

const char *const graph_names[GRAPH_COUNT + 1] = {"objects", "dominators", "classes", NULL};

const Format *format_named(const char *name)
{
    static const Format *const formats[] = {&format_svg, &format_png, &format_dot, &format_json,
                                            &format_graphml};

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(name, formats[i]->name) == 0)
            return formats[i];
    return NULL;
}

/* JSON and GraphML have the whole graph, unless that would run to gigabytes. */
static uint32_t usual_data_limit(const Drawing *drawing)
{
    if (drawing->graph == GRAPH_CLASSES || drawing->heap->top <= LARGEST_WHOLE_HEAP)
        return 0;
    progress_clear();
    tool_report(
        drawing->tool, STATUS_OK,
        "the heap is large, so the export has at most %d boxes; --limit=0 writes every object",
        USUAL_DATA_BOXES);
    return USUAL_DATA_BOXES;
}

void drawing_export(Drawing *drawing)
{
    bool is_settled = drawing->format->is_picture || drawing->limit != DEFAULT_LIMIT;
    uint32_t limit = is_settled ? drawing->limit : usual_data_limit(drawing);

    if (drawing->graph == GRAPH_CLASSES) {
        drawing->limit = limit_or(limit, USUAL_CLASSES);
        draw_classes(drawing);
        return;
    }
    drawing->limit = limit_or(limit, USUAL_OBJECTS);
    if (draw_each_object(drawing))
        return;
    drawing->limit = limit_or(limit, USUAL_GROUPS);
    draw_overview(drawing);
}

static void flush(Drawing *drawing)
{
    if (drawing->tool->is_terminal)
        progress_clear();
    tool_write(drawing->tool, drawing->out);
    g_string_truncate(drawing->out, 0);
}

bool drawing_begin(Drawing *drawing, const char *caption, bool shows_sizes)
{
    drawing->caption = caption;
    drawing->shows_sizes = shows_sizes;
    drawing->out = g_string_new(NULL);
    drawing->json = (Json){.out = drawing->out};
    progress_clear();
    if (drawing->format->begin(drawing))
        return true;
    g_string_free(drawing->out, true);
    return false;
}

static void relieve(Drawing *drawing)
{
    if (drawing->out->len > BUFFER_SIZE)
        flush(drawing);
}

void drawing_add_box(Drawing *drawing, const Box *box)
{
    drawing->format->box(drawing, box);
    relieve(drawing);
}

void drawing_add_arrow(Drawing *drawing, const Arrow *arrow)
{
    drawing->format->arrow(drawing, arrow);
    drawing->has_arrows = true;
    relieve(drawing);
}

void drawing_end(Drawing *drawing)
{
    progress_clear();
    flush(drawing);
    drawing->format->end(drawing);
    flush(drawing);
    g_string_free(drawing->out, true);
}

Phrase id_of_object(const Heap *heap, Node node)
{
    Phrase id;

    g_snprintf(id.text, sizeof id.text, "0x%" PRIx64, object_id(heap, node));
    return id;
}

Phrase id_numbered(const char *prefix, uint32_t number)
{
    Phrase id;

    g_snprintf(id.text, sizeof id.text, "%s%u", prefix, number);
    return id;
}

Phrase phrase_size(uint64_t bytes)
{
    g_autofree char *text = g_format_size(bytes);
    Phrase size;

    g_strlcpy(size.text, text, sizeof size.text);
    return size;
}
