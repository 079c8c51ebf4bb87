/* Values as text. An object may be half constructed, so any of its fields may still be null. */
#include "jdk/known.h"
#include "runtime/loaders.h"
#include "runtime/text.h"
#include "trace/trace.h"
#include <inttypes.h>
#include <jvmkit/descriptor.h>

static const struct {
    int32_t characters, parts;
} limits[] = {[DETAIL_NAME] = {32, 0}, [DETAIL_BRIEF] = {32, 6}, [DETAIL_FULL] = {1000, 100}};

static void add_class(GString *out, const VmClass *cls)
{
    const char *name = cls->lk.name->text, *slash = strrchr(name, '/');

    if (vm_is_array(cls)) {
        add_class(out, vm_component(cls));
        text_add(out, "[]");
    } else {
        text_add(out, slash ? slash + 1 : name);
    }
}

static void add_characters(GString *out, const uint16_t *units, int32_t count, char quote)
{
    text_add_char(out, quote);
    for (int32_t i = 0; i < count; i++) {
        /* Half of a surrogate pair is left for trace_write to join to the other, or to escape. */
        if (units[i] == quote || units[i] == '\\' || units[i] < ' ')
            text_add_escape(out, units[i]);
        else
            g_string_append_unichar(out, units[i]);
    }
    text_add_char(out, quote);
}

static void add_string(GString *out, const VmObject *string, Detail detail)
{
    int32_t length = vm_string_length(string), count = MIN(length, limits[detail].characters);
    g_autofree uint16_t *units = g_new(uint16_t, count + 1);

    vm_string_region(string, 0, count, units);
    add_characters(out, units, count, '"');
    text_add(out, count < length ? "..." : "");
}

/* Begins the next of the parts between braces; false when there is no room for it. */
static bool begin_part(GString *out, int32_t n, Detail detail)
{
    text_add(out, n ? ", " : "{");
    text_add(out, n < limits[detail].parts ? "" : "...");
    return n < limits[detail].parts;
}

static void add_array(GString *out, const VmObject *array, Detail detail)
{
    const VmClass *cls = vm_class_of(array);
    size_t start = out->len;
    int32_t length = vm_array_length(array);
    g_autofree char *count = g_strdup_printf("%d", length);

    add_class(out, cls);
    g_string_insert(out, strchr(out->str + start, '[') + 1 - out->str, count);
    g_string_append_printf(out, "#%u", object_number(array));
    if (detail == DETAIL_NAME || !length)
        return;
    for (int32_t i = 0; i < length && begin_part(out, i, detail); i++) {
        size_t offset = VM_ARRAY_DATA_OFFSET + ((size_t)i << cls->element_shift);
        add_value(out, cls->element_type, vm_load(array, offset, cls->element_type), DETAIL_NAME);
    }
    text_add_char(out, '}');
}

/* Of the JDK's fields, only those that say what an object stands for. */
static bool is_shown(const VmField *field)
{
    static const char *const telling[] = {"java/lang/Throwable.detailMessage",
                                          "java/lang/Enum.name", NULL};
    const VmClass *owner = vm_field_owner(field);

    if (field->lk.access & CF_ACC_STATIC || !field->lk.file)
        return false;
    if (is_program_class(owner))
        return true;
    g_autofree char *name = g_strjoin(".", owner->lk.name->text, field->lk.name->text, NULL);
    return g_strv_contains(telling, name) ||
           (g_str_has_suffix(name, ".value") && !cf_type_is_reference(vm_field_type(field)));
}

static void gather_fields(GPtrArray *fields, const VmClass *cls)
{
    for (; cls; cls = vm_super(cls))
        for (uint32_t i = cls->lk.field_count; i--;)
            if (is_shown(vm_field(cls->lk.fields[i])))
                g_ptr_array_insert(fields, 0, cls->lk.fields[i]);
}

static void add_instance(GString *out, const VmObject *object, Detail detail)
{
    g_autoptr(GPtrArray) fields = g_ptr_array_new();

    add_class(out, vm_class_of(object));
    g_string_append_printf(out, "#%u", object_number(object));
    if (detail != DETAIL_NAME)
        gather_fields(fields, vm_class_of(object));
    for (uint32_t i = 0; i < fields->len && begin_part(out, (int32_t)i, detail); i++) {
        const VmField *field = fields->pdata[i];
        char type = vm_field_type(field);
        g_string_append_printf(out, "%s=", field->lk.name->text);
        add_value(out, type, vm_load(object, field->lk.offset, type), DETAIL_NAME);
    }
    text_add(out, fields->len ? "}" : "");
}

static void add_object(GString *out, const VmObject *object, Detail detail)
{
    const VmClass *cls = vm_class_of(object);

    if (cls == vm_known[VM_STRING] && vm_string_bytes(object)) {
        add_string(out, object, detail);
    } else if (cls->shape == VM_SHAPE_MIRROR && vm_mirror_class(object)) {
        add_class(out, vm_mirror_class(object));
        text_add(out, ".class");
    } else if (vm_is_array(cls)) {
        add_array(out, object, detail);
    } else {
        add_instance(out, object, detail);
    }
}

void add_value(GString *out, char type, VmValue value, Detail detail)
{
    if (cf_type_is_reference(type) && value.ref) {
        add_object(out, vm_decode(value.ref), detail);
    } else if (cf_type_is_reference(type)) {
        text_add(out, "null");
    } else if (type == 'J') {
        g_string_append_printf(out, "%" PRId64 "L", value.j);
    } else if (type == 'F') {
        text_add_float(out, (uint32_t)value.i);
        text_add_char(out, 'f');
    } else if (type == 'D') {
        text_add_double(out, value.bits);
    } else if (type == 'Z' && (uint32_t)value.i <= 1) {
        text_add(out, value.i ? "true" : "false");
    } else if (type == 'C' && (uint32_t)value.i <= UINT16_MAX) {
        add_characters(out, &(uint16_t){(uint16_t)value.i}, 1, '\'');
    } else {
        text_add_int(out, value.i, 0);
    }
}

void add_method(GString *out, const VmMethod *method)
{
    g_autofree char *owner = vm_class_name(vm_method_owner(method));

    g_string_append_printf(out, "%s.%s", owner, method->lk.name->text);
}

void add_position(GString *out, const VmMethod *method, uint32_t bci)
{
    CfText file = source_name(vm_method_owner(method));
    int32_t line = method->code ? cf_code_line(method->code, bci) : -1;

    file = file.bytes ? file : cf_text("unknown source");
    text_add_bytes(out, file.bytes, file.length);
    if (line >= 0)
        g_string_append_printf(out, ":%d", line);
}
