/* The names, the hierarchy and the fields of a dump's classes. */
#include "hprof.h"
#include <jvmkit/descriptor.h>

/* A bound for the damaged dump in which superclasses make a ring. */
enum { DEEPEST_HIERARCHY = 4096 };

static const char *const primitive_array_names[TYPE_COUNT] = {
    [TYPE_BOOLEAN] = "boolean[]",
    "char[]",
    "float[]",
    "double[]",
    "byte[]",
    "short[]",
    "int[]",
    "long[]",
};

const char *hprof_class_name(const Heap *heap, const uint8_t *load)
{
    const char *internal = load ? hprof_name(heap, hprof_id(heap, load + heap->id_size + 8)) : "?";
    g_autoptr(GString) name = g_string_new(NULL);

    if (*internal == '[' && cf_is_field_descriptor(cf_text(internal)))
        cf_append_type(name, cf_text(internal));
    else
        text_add(name, internal);
    g_strdelimit(name->str, "/", '.');
    return g_string_chunk_insert_const(heap->names, name->str);
}

static ValueType element_type(const char *name)
{
    if (!g_str_has_suffix(name, "[]"))
        return TYPE_NONE;
    for (ValueType type = TYPE_BOOLEAN; type < TYPE_COUNT; type++)
        if (g_str_equal(name, primitive_array_names[type]))
            return type;
    return TYPE_OBJECT;
}

bool class_has_jdk_package(const char *name)
{
    return g_str_has_prefix(name, "java.") || g_str_has_prefix(name, "jdk.") ||
           g_str_has_prefix(name, "sun.") || g_str_has_prefix(name, "com.sun.");
}

static void mark_referent(HeapClass *reference)
{
    for (uint32_t i = 0; i < reference->declared.count; i++)
        reference->declared.at[i].weak = g_str_equal(reference->declared.at[i].name, "referent");
}

static void link_class(Loader *loader, HeapClass *cls)
{
    Heap *heap = loader->heap;
    const uint8_t *links = hprof_record(heap, cls->node) + hprof_prefix_size(heap);
    Node super = ids_find(loader, hprof_id(heap, links));

    cls->name = hprof_class_name(heap, hprof_lookup(heap->load_of_id, loader->ids[cls->node]));
    cls->super = super != NO_NODE && heap_is_class(heap, super) ? heap_class_of(heap, super) : NULL;
    cls->element = element_type(cls->name);
    cls->from_jdk = !hprof_id(heap, links + heap->id_size) || class_has_jdk_package(cls->name);
    if (cls->element > TYPE_OBJECT)
        loader->primitive_arrays[cls->element] = heap->places[cls->node].cls;
    if (g_str_equal(cls->name, "java.lang.ref.Reference"))
        mark_referent(cls);
}

static void inherit(Heap *heap, HeapClass *cls)
{
    uint32_t depth = 0;

    for (const HeapClass *above = cls; above; above = above->super) {
        cls->is_loader |= g_str_equal(above->name, "java.lang.ClassLoader");
        cls->is_thread |= g_str_equal(above->name, "java.lang.Thread");
        if (++depth > DEEPEST_HIERARCHY) {
            heap_note_damage(heap, "the superclasses of %s have no end", cls->name);
            cls->super = NULL;
            return;
        }
    }
}

static void reverse(Fields fields)
{
    for (uint32_t i = 0; i < fields.count / 2; i++) {
        Field first = fields.at[i];

        fields.at[i] = fields.at[fields.count - 1 - i];
        fields.at[fields.count - 1 - i] = first;
    }
}

/* Some HotSpots list fields from last to first. String, which declares `value` first, shows it. */
static void restore_source_order(const Heap *heap)
{
    bool is_reversed = false;

    for (uint32_t i = 0; i < heap->classes->len; i++) {
        const HeapClass *cls = heap_class_at(heap, i);

        if (cls->declared.count > 1 && g_str_equal(cls->name, "java.lang.String"))
            is_reversed = g_str_equal(cls->declared.at[cls->declared.count - 1].name, "value");
    }
    for (uint32_t i = 0; is_reversed && i < heap->classes->len; i++) {
        reverse(heap_class_at(heap, i)->declared);
        reverse(heap_class_at(heap, i)->statics);
    }
}

void classes_link(Loader *loader)
{
    Heap *heap = loader->heap;

    /* A dump need not have the classes of primitive arrays. These come first, since adding a
     * class moves the others. */
    for (ValueType type = TYPE_BOOLEAN; type < TYPE_COUNT; type++) {
        HeapClass cls = {primitive_array_names[type], NO_NODE, .from_jdk = true, .element = type};

        loader->primitive_arrays[type] = heap->classes->len;
        g_array_append_val(heap->classes, cls);
    }
    for (uint32_t i = 0; i < heap->classes->len; i++)
        if (heap_class_at(heap, i)->node != NO_NODE)
            link_class(loader, heap_class_at(heap, i));
    for (uint32_t i = 0; i < heap->classes->len; i++)
        inherit(heap, heap_class_at(heap, i));
    restore_source_order(heap);
}

static uint64_t declared_size(const HeapClass *cls, uint32_t reference_size)
{
    uint64_t size = 0;

    for (uint32_t i = 0; i < cls->declared.count; i++)
        size += type_size(cls->declared.at[i].type, reference_size);
    return size;
}

/* Both VMs fill the gaps between fields, so only the end of an object is padded. */
void classes_measure(Heap *heap)
{
    const Layout *layout = &heap->layout;

    for (uint32_t i = 0; i < heap->classes->len; i++) {
        HeapClass *cls = heap_class_at(heap, i);

        cls->element_size = type_size(cls->element, layout->reference);
        cls->base_size = cls->element ? layout->array_header : layout->header;
        for (const HeapClass *above = cls; above && !cls->element; above = above->super) {
            cls->value_bytes += declared_size(above, heap->id_size);
            cls->base_size += declared_size(above, layout->reference);
        }
    }
}

/* An instance's record has the values of its own class first, then those of each superclass. */
void class_gather_fields(Heap *heap, HeapClass *cls)
{
    uint32_t count = cls->declared.count, offset = hprof_values_offset(heap, RECORD_INSTANCE);

    for (const HeapClass *above = cls->super; above; above = above->super)
        count += above->declared.count;
    cls->fields = (Fields){cf_arena_array(heap->arena, Field, count), count};
    for (const HeapClass *above = cls; above; above = above->super) {
        count -= above->declared.count;
        for (uint32_t i = 0; i < above->declared.count; i++) {
            cls->fields.at[count + i] = above->declared.at[i];
            cls->fields.at[count + i].offset += offset;
        }
        offset += declared_size(above, heap->id_size);
    }
}
