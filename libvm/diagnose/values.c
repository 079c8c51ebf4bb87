/* Values as data. They are read from the fields: toString would run the program's code, which may
 * block, throw or have effects. Other threads may be changing them meanwhile. */
#include "diagnose/queries.h"
#include "jdk/instances.h"
#include "jdk/peek.h"
#include "jdk/reflection.h"
#include "runtime/loaders.h"
#include "runtime/text.h"

enum { MOST_CHARACTERS = 1024, MOST_MEMBERS = 32, MOST_OBJECTS = 256 };

/* The objects that may still be opened, which bounds the time for which a caller is held up. */
typedef struct {
    uint32_t budget;
} Renderer;

static GVariant *render(Renderer *renderer, char type, VmValue value, uint32_t depth);

static GVariant *units_value(const uint16_t *units, size_t count)
{
    char text[3 * MOST_CHARACTERS + 1];

    text[cf_mutf8_encode(units, count, text)] = '\0';
    return vm_text_value(text);
}

static GVariant *string_start(const VmObject *string)
{
    uint16_t units[MOST_CHARACTERS];

    if (!string || !vm_string_bytes(string))
        return vm_text_value(NULL);
    int32_t count = MIN(vm_string_length(string), MOST_CHARACTERS);
    vm_string_region(string, 0, count, units);
    return units_value(units, (size_t)count);
}

static GVariant *render_ref(Renderer *renderer, const VmObject *object, uint32_t depth)
{
    return render(renderer, 'L', vm_object_value(object), depth);
}

static GVariant *elements_of(Renderer *renderer, const VmObject *array, int32_t length,
                             uint32_t depth)
{
    const VmClass *cls = vm_class_of(array);
    GVariantBuilder elements = VM_EMPTY_LIST;

    for (int32_t i = 0; i < MIN(length, MOST_MEMBERS); i++) {
        size_t offset = VM_ARRAY_DATA_OFFSET + ((size_t)i << cls->element_shift);
        vm_append(&elements, render(renderer, cls->element_type,
                                    vm_load(array, offset, cls->element_type), depth));
    }
    return g_variant_builder_end(&elements);
}

static GVariant *entries_of(Renderer *renderer, const GPtrArray *pairs, uint32_t depth)
{
    GVariantBuilder entries = VM_EMPTY_LIST;

    for (guint i = 0; i < pairs->len; i += 2) {
        GVariantBuilder entry = VM_EMPTY_RECORD;
        vm_put(&entry, "key", render_ref(renderer, pairs->pdata[i], depth));
        vm_put(&entry, "value", render_ref(renderer, pairs->pdata[i + 1], depth));
        vm_append(&entries, g_variant_builder_end(&entry));
    }
    return g_variant_builder_end(&entries);
}

static void put_fields(Renderer *renderer, GVariantBuilder *record, const VmObject *object,
                       uint32_t depth)
{
    GVariantBuilder fields = VM_EMPTY_LIST;
    int64_t count = 0;

    for (const LkClass *cls = &vm_class_of(object)->lk; cls; cls = cls->super) {
        for (uint32_t i = 0; i < cls->field_count; i++) {
            const LkField *field = cls->fields[i];
            char type = field->descriptor->text[0];
            if (field->access & CF_ACC_STATIC || !field->file || count++ >= MOST_MEMBERS)
                continue;
            GVariantBuilder entry = VM_EMPTY_RECORD;
            vm_put_text(&entry, "name", field->name->text);
            vm_put(&entry, "value",
                   render(renderer, type, vm_load(object, field->offset, type), depth));
            vm_append(&fields, g_variant_builder_end(&entry));
        }
    }
    vm_put(record, "fields", g_variant_builder_end(&fields));
    if (count > MOST_MEMBERS)
        vm_put_int(record, "length", count);
}

static void put_contents(Renderer *renderer, GVariantBuilder *record, const VmObject *object,
                         uint32_t depth)
{
    bool is_array = vm_is_array(vm_class_of(object)), opens = depth && renderer->budget;
    int32_t length = is_array ? vm_array_length(object) : 0;
    const VmObject *array = is_array ? object : vm_list_storage(object, &length);
    g_autoptr(GPtrArray) pairs = vm_map_entries(object, opens ? MOST_MEMBERS : 0, &length);

    renderer->budget -= opens;
    if (array || pairs)
        vm_put_int(record, "length", length);
    if (opens && array)
        vm_put(record, "elements", elements_of(renderer, array, length, depth - 1));
    else if (opens && pairs)
        vm_put(record, "entries", entries_of(renderer, pairs, depth - 1));
    else if (opens)
        put_fields(renderer, record, object, depth - 1);
}

static GVariant *render_instance(Renderer *renderer, const VmObject *object, uint32_t depth)
{
    const VmClass *cls = vm_class_of(object);
    const VmObject *constant = vm_enum_name(object);
    GVariantBuilder record = VM_EMPTY_RECORD;

    vm_put(&record, "class", vm_taken_text(vm_class_name(cls)));
    if (cls == vm_string_class) {
        vm_put_int(&record, "length", vm_string_length(object));
        vm_put(&record, "start", string_start(object));
    } else if (cls->shape == VM_SHAPE_MIRROR) {
        vm_put(&record, "name", vm_taken_text(vm_class_name(vm_mirror_class(object))));
    } else if (constant) {
        vm_put(&record, "name", string_start(constant));
    } else if (vm_is_instance(object, vm_known[VM_THROWABLE])) {
        vm_put(&record, "message", string_start(vm_load_ref(object, vm_offsets.throwable_message)));
    } else {
        put_contents(renderer, &record, object, depth);
    }
    return g_variant_builder_end(&record);
}

static GVariant *render_reference(Renderer *renderer, const VmObject *object, uint32_t depth)
{
    VmValue value;

    /* A String has no bytes until its constructor has run. */
    if (!object || (vm_class_of(object) == vm_string_class &&
                    (!vm_string_bytes(object) || vm_string_length(object) <= MOST_CHARACTERS)))
        return string_start(object);
    char type = vm_unbox(object, &value);
    return type == 'V' ? render_instance(renderer, object, depth)
                       : render(renderer, type, value, 0);
}

static GVariant *render(Renderer *renderer, char type, VmValue value, uint32_t depth)
{
    switch (type) {
    case 'L':
    case '[':
        return render_reference(renderer, vm_decode(value.ref), depth);
    case 'Z':
        return g_variant_new_boolean(value.i != 0);
    case 'C':
        return units_value(&(uint16_t){(uint16_t)value.i}, 1);
    case 'F':
        return g_variant_new_uint32((uint32_t)value.i);
    case 'D':
        return g_variant_new_double(value.d);
    default:
        return g_variant_new_int64(type == 'J' ? value.j : value.i);
    }
}

GVariant *vm_render(char type, VmValue value, uint32_t depth)
{
    return render(&(Renderer){MOST_OBJECTS}, type, value, depth);
}

GVariant *vm_render_object(const VmObject *object, uint32_t depth)
{
    return vm_render('L', vm_object_value(object), depth);
}
