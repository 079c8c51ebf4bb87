/* The sizes of headers and references in the VM that wrote a dump, which HPROF does not state. */
#include "hprof.h"

enum { LARGEST_SETTING = 256 };

enum { HOTSPOT, HOTSPOT_LARGE, HOTSPOT_32, MODVM };

static const struct {
    const char *name;
    Layout layout;
} known[] = {
    [HOTSPOT] = {"hotspot", {12, 16, 4, 8}},
    [HOTSPOT_LARGE] = {"hotspot-large", {12, 16, 8, 8}},
    [HOTSPOT_32] = {"hotspot-32", {8, 12, 4, 8}},
    [MODVM] = {"modvm", {8, 16, 4, 8}},
};

static bool parse_word(const char *word, Layout *layout)
{
    const struct {
        const char *prefix;
        uint32_t *value;
    } settings[] = {{"header=", &layout->header},
                    {"array-header=", &layout->array_header},
                    {"reference=", &layout->reference},
                    {"alignment=", &layout->alignment}};
    guint64 value;

    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (g_str_equal(word, known[i].name)) {
            *layout = known[i].layout;
            return true;
        }
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (g_str_has_prefix(word, settings[i].prefix) &&
            g_ascii_string_to_unsigned(word + strlen(settings[i].prefix), 10, 1, LARGEST_SETTING,
                                       &value, NULL)) {
            *settings[i].value = (uint32_t)value;
            return (layout->alignment & (layout->alignment - 1)) == 0;
        }
    return false;
}

bool layout_parse(const char *text, Layout *layout, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(text, ", ", -1);

    for (char **word = words; *word; word++)
        if (**word && !parse_word(*word, layout)) {
            g_set_error(error, HEAP_ERROR, 0,
                        "bad layout \"%s\": give hotspot, hotspot-large, hotspot-32 or modvm, or "
                        "header=, array-header=, reference= or alignment= (a power of 2) with 1 to "
                        "%d bytes",
                        *word, LARGEST_SETTING);
            return false;
        }
    return true;
}

/* A small static number in the JDK's Unsafe, or 0. */
static uint32_t unsafe_constant(const Heap *heap, const char *name)
{
    for (uint32_t i = 0; i < heap->classes->len; i++) {
        const HeapClass *cls = heap_class_at(heap, i);

        if (!g_str_equal(cls->name, "jdk.internal.misc.Unsafe") &&
            !g_str_equal(cls->name, "sun.misc.Unsafe"))
            continue;
        for (const Field *field = cls->statics.at; field < cls->statics.at + cls->statics.count;
             field++) {
            uint64_t value = hprof_number(hprof_record(heap, cls->node) + field->offset,
                                          type_size(field->type, heap->id_size));

            if (value && value <= LARGEST_SETTING && g_str_equal(field->name, name))
                return (uint32_t)value;
        }
    }
    return 0;
}

/* HotSpot's ids are addresses. */
static uint32_t alignment_of_ids(const Loader *loader)
{
    uint64_t bits = LARGEST_SETTING;

    for (Node node = 0; node < loader->heap->top && bits % 16 == 0; node++)
        bits |= loader->ids[node];
    return MAX(8, bits & -bits);
}

static bool detect_hotspot(const Loader *loader, Layout *layout)
{
    uint32_t array_header = unsafe_constant(loader->heap, "ARRAY_BYTE_BASE_OFFSET");
    uint32_t reference = unsafe_constant(loader->heap, "ARRAY_OBJECT_INDEX_SCALE");

    if (array_header < 12 || !reference)
        return false;
    /* An array has the header, a length of 4 bytes and, after the longest header, padding. */
    *layout =
        (Layout){MIN(array_header - 4, 16), array_header, reference, alignment_of_ids(loader)};
    return true;
}

static bool detect_modvm(const Loader *loader, Layout *layout)
{
    g_autofree char *note = g_strndup(loader->layout_note.bytes, loader->layout_note.length);
    Layout noted = known[MODVM].layout;

    if (!note || !layout_parse(note, &noted, NULL))
        return false;
    *layout = noted;
    return true;
}

void layout_detect(Loader *loader)
{
    Heap *heap = loader->heap;

    heap->layout = known[heap->id_size == 4 ? HOTSPOT_32 : HOTSPOT].layout;
    heap->layout_source = detect_modvm(loader, &heap->layout)     ? "modvm"
                          : detect_hotspot(loader, &heap->layout) ? "HotSpot"
                                                                  : "assumed";
}
