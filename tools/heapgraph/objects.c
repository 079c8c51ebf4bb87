#include "objects.h"
#include "hprof.h"

enum { SHORT_TEXT = 60 };

Slots slots_of(const Heap *heap, Node node)
{
    return (Slots){.heap = heap, .node = node, .next_edge = heap->first_edge[node]};
}

static void read_slot(Slots *slots, const char *name, ValueType type, size_t offset)
{
    const Heap *heap = slots->heap;
    uint64_t bits =
        hprof_number(hprof_record(heap, slots->node) + offset, type_size(type, heap->id_size));

    slots->slot = (Slot){name, slots->next++, type, bits, NO_NODE, false};
    if (type != TYPE_OBJECT || !bits)
        return;
    Edge edge = heap->edges[slots->next_edge++];
    if (edge != EDGE_DANGLING) {
        slots->slot.target = edge & ~EDGE_WEAK;
        slots->slot.weak = edge & EDGE_WEAK;
    }
}

bool slots_next(Slots *slots)
{
    const Heap *heap = slots->heap;
    const HeapClass *cls = heap_class_of(heap, slots->node);
    Fields fields = cls->node == slots->node ? cls->statics : cls->fields;

    if (slots->next < fields.count) {
        const Field *field = &fields.at[slots->next];

        read_slot(slots, field->name, field->type, field->offset);
    } else if (slots->next < heap->lengths[slots->node]) {
        read_slot(slots, NULL, cls->element,
                  hprof_values_offset(heap, *hprof_record(heap, slots->node)) +
                      (size_t)slots->next * type_size(cls->element, heap->id_size));
    } else if (slots->next_edge < heap->first_edge[slots->node + 1]) {
        slots->next_edge++;
        slots->slot =
            (Slot){"<class>", 0, TYPE_OBJECT, object_id(heap, cls->node), cls->node, false};
    } else {
        return false;
    }
    return true;
}

bool slot_between(const Heap *heap, Node source, Node target, Slot *slot)
{
    for (Slots slots = slots_of(heap, source); slots_next(&slots);)
        if (slots.slot.target == target && !slots.slot.weak) {
            *slot = slots.slot;
            return true;
        }
    return false;
}

void slot_add_name(GString *out, const Slot *slot)
{
    if (slot->name) {
        text_add(out, slot->name);
    } else {
        text_add_char(out, '[');
        text_add_int(out, slot->index, 0);
        text_add_char(out, ']');
    }
}

static void add_unit(GString *out, uint16_t unit)
{
    cf_mutf8_encode(&unit, 1, text_extend(out, cf_mutf8_encode(&unit, 1, NULL)));
}

void slot_add_value(GString *out, const Slot *slot)
{
    uint32_t unused_bits = 64 - 8 * type_size(slot->type, 8);

    switch (slot->type) {
    case TYPE_OBJECT:
        if (slot->bits)
            g_string_append_printf(out, "0x%" PRIx64, slot->bits);
        else
            text_add(out, "null");
        break;
    case TYPE_BOOLEAN:
        text_add(out, slot->bits ? "true" : "false");
        break;
    case TYPE_CHAR:
        text_add_char(out, '\'');
        add_unit(out, (uint16_t)slot->bits);
        text_add_char(out, '\'');
        break;
    case TYPE_FLOAT:
        text_add_float(out, (uint32_t)slot->bits);
        break;
    case TYPE_DOUBLE:
        text_add_double(out, slot->bits);
        break;
    default:
        text_add_int(out, (int64_t)(slot->bits << unused_bits) >> unused_bits, 0);
    }
}

uint64_t object_id(const Heap *heap, Node node)
{
    return hprof_id(heap, hprof_record(heap, node) + 1);
}

void object_add_type(GString *out, const Heap *heap, Node node)
{
    const HeapClass *cls = heap_class_of(heap, node);
    const char *brackets = strstr(cls->name, "[]");

    if (cls->node == node) {
        text_add(out, "class ");
        text_add(out, cls->name);
    } else if (cls->element) {
        text_add_bytes(out, cls->name, (size_t)(brackets - cls->name) + 1);
        text_add_int(out, heap->lengths[node], 0);
        text_add(out, brackets + 1);
    } else {
        text_add(out, cls->name);
    }
}

/* Of an instance. A superclass's field comes before one that hides it. */
static Slot field_named(const Heap *heap, Node node, const char *name)
{
    for (Slots slots = slots_of(heap, node); slots_next(&slots) && slots.slot.name;)
        if (g_str_equal(slots.slot.name, name))
            return slots.slot;
    return (Slot){.target = NO_NODE};
}

/* Before JDK 9 the array is a char[]. Since then it is a byte[], which holds either Latin-1 or
 * UTF-16 in the order of the machine, taken to be little-endian. */
static bool add_characters(GString *out, const Heap *heap, Node array, bool utf16, uint32_t limit)
{
    ValueType element = array == NO_NODE ? TYPE_NONE : heap_class_of(heap, array)->element;

    if ((element != TYPE_CHAR && element != TYPE_BYTE) || heap_is_class(heap, array))
        return false;
    const uint8_t *at =
        hprof_record(heap, array) + hprof_values_offset(heap, RECORD_PRIMITIVE_ARRAY);
    uint32_t length = heap->lengths[array] / (element == TYPE_BYTE && utf16 ? 2 : 1);
    for (size_t i = 0; i < MIN(length, limit); i++)
        add_unit(out, element == TYPE_CHAR ? cf_u2(at + 2 * i)
                      : utf16              ? GUINT16_SWAP_LE_BE(cf_u2(at + 2 * i))
                                           : at[i]);
    if (length > limit)
        text_add(out, "...");
    return true;
}

bool object_is_string(const Heap *heap, Node node)
{
    return g_str_equal(heap_class_of(heap, node)->name, "java.lang.String") &&
           !heap_is_class(heap, node);
}

bool object_add_text(GString *out, const Heap *heap, Node node, uint32_t limit)
{
    if (heap_class_of(heap, node)->is_thread && !heap_is_class(heap, node))
        node = field_named(heap, node, "name").target;
    return node != NO_NODE && object_is_string(heap, node) &&
           add_characters(out, heap, field_named(heap, node, "value").target,
                          field_named(heap, node, "coder").bits, limit);
}

static void add_quoted_text(GString *out, const Heap *heap, Node node, const char *before)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (object_add_text(text, heap, node, SHORT_TEXT))
        g_string_append_printf(out, "%s\"%s\"", before, text->str);
}

void object_describe(GString *out, const Heap *heap, Node node)
{
    object_add_type(out, heap, node);
    g_string_append_printf(out, " 0x%" PRIx64, object_id(heap, node));
    add_quoted_text(out, heap, node, " ");
}

/* The body of the STACK FRAME record of a local variable, or NULL. It has ids for itself and for
 * the method's name, descriptor and file, then the serial number of the class. */
static const uint8_t *frame_of(const Heap *heap, const Root *root)
{
    const uint8_t *trace = hprof_lookup(heap->trace_of_thread, root->thread);

    if ((root->tag != ROOT_JAVA_FRAME && root->tag != ROOT_JNI_LOCAL) || !trace ||
        root->frame >= cf_u4(trace + 8))
        return NULL;
    return hprof_lookup(heap->frames,
                        hprof_id(heap, trace + 12 + (size_t)root->frame * heap->id_size));
}

static const char *class_of_frame(const Heap *heap, const uint8_t *frame)
{
    return hprof_class_name(heap,
                            hprof_lookup(heap->load_of_serial, cf_u4(frame + 4 * heap->id_size)));
}

void root_describe(GString *out, const Heap *heap, const Root *root)
{
    static const char *const kinds[] = {
        [ROOT_JNI_GLOBAL] = "JNI global",     [ROOT_JNI_LOCAL] = "JNI local",
        [ROOT_JAVA_FRAME] = "local",          [ROOT_NATIVE_STACK] = "native stack",
        [ROOT_SYSTEM_CLASS] = "system class", [ROOT_THREAD_BLOCK] = "thread block",
        [ROOT_MONITOR] = "monitor in use",    [ROOT_THREAD] = "running thread",
    };
    const Root *thread = hprof_lookup(heap->root_of_thread, root->thread);
    const uint8_t *frame = frame_of(heap, root);

    text_add(out, root->tag == ROOT_UNKNOWN ? "held by the VM" : kinds[root->tag]);
    if (frame)
        g_string_append_printf(out, " in %s.%s", class_of_frame(heap, frame),
                               hprof_name(heap, hprof_id(heap, frame + heap->id_size)));
    if (thread && root->thread && root->tag != ROOT_THREAD)
        add_quoted_text(out, heap, thread->node, ", thread ");
}

void object_describe_root(GString *out, const Heap *heap, Node node)
{
    const Root *root = hprof_lookup(heap->root_of_node, node);

    if (root)
        root_describe(out, heap, root);
    else
        text_add(out, "presumed, as the dump is incomplete");
}

bool root_is_program_local(const Heap *heap, const Root *root)
{
    const uint8_t *frame = frame_of(heap, root);

    return frame && !class_has_jdk_package(class_of_frame(heap, frame));
}

static GArray *object_with_id(const Heap *heap, const char *name, GError **error)
{
    guint64 id = 0;
    bool is_number = g_ascii_string_to_unsigned(name + 2, 16, 1, UINT64_MAX, &id, NULL);

    for (Node node = 0; is_number && node < heap->top; node++)
        if (object_id(heap, node) == id)
            return g_array_append_val(g_array_new(false, false, sizeof node), node);
    g_set_error(error, HEAP_ERROR, 0, "no object has the id %s", name);
    return NULL;
}

/* Whether `name` is what follows the package, or the outer class. */
static bool is_short_for(const char *name, const char *full)
{
    size_t spare = strlen(full) - strlen(name);

    return g_str_has_suffix(full, name) && spare > 0 && strchr(".$", full[spare - 1]);
}

/* Sets `chosen` for the classes with this full name, or else with this short one. */
static bool choose_classes(const Heap *heap, const char *name, bool *chosen)
{
    bool found = false;

    for (int exact = true; exact >= false && !found; exact--)
        for (uint32_t i = 0; i < heap->classes->len; i++) {
            g_autoptr(GString) shown = g_string_new(NULL);

            text_add_escaped(shown, cf_text(heap_class_at(heap, i)->name), ESCAPE_TERMINAL);
            chosen[i] = exact ? g_str_equal(name, shown->str) : is_short_for(name, shown->str);
            found |= chosen[i];
        }
    return found;
}

GArray *objects_named(const Heap *heap, const char *name, bool with_classes, GError **error)
{
    if (g_ascii_strncasecmp(name, "0x", 2) == 0)
        return object_with_id(heap, name, error);
    g_autofree char *dotted = g_strdelimit(g_strdup(name), "/", '.');
    g_autofree bool *chosen = g_new0(bool, heap->classes->len);
    if (!choose_classes(heap, dotted, chosen)) {
        g_set_error(error, HEAP_ERROR, 0, "the dump has no class named %s", name);
        return NULL;
    }
    GArray *nodes = g_array_new(false, false, sizeof(Node));
    for (Node node = 0; node < heap->top; node++)
        if (chosen[heap->places[node].cls] && (with_classes || !heap_is_class(heap, node)))
            g_array_append_val(nodes, node);
    return nodes;
}
