/* Finding classes and methods. No class is unloaded between two safepoints of this thread, and
 * classes are only ever added at the head of their lists, so the world goes on. */
#include "diagnose/queries.h"
#include "jdk/peek.h"
#include "jdk/reflection.h"
#include "runtime/loaders.h"
#include "runtime/modules.h"
#include "runtime/text.h"
#include "runtime/threads.h"
#include <jvmkit/descriptor.h>

typedef struct {
    GPatternSpec *pattern;
    const char *loader;
    GHashTable *named; /* the classes that match by their own names */
    GPtrArray *found;
    bool with_subtypes;
} Search;

static GPatternSpec *compile(const char *pattern)
{
    g_autofree char *valid = g_utf8_make_valid(pattern, -1);

    return g_pattern_spec_new(g_strdelimit(valid, "/", '.'));
}

static bool matches(GPatternSpec *pattern, const char *name)
{
    g_autofree char *dotted = g_strdelimit(vm_to_utf8(name), "/", '.');

    return g_pattern_spec_match_string(pattern, dotted);
}

static void note_if_named(VmClass *cls, void *context)
{
    const Search *search = context;
    g_autofree char *name = cls->type == 'L' ? vm_class_name(cls) : NULL;

    if (name && matches(search->pattern, name))
        g_hash_table_add(search->named, &cls->lk);
}

static bool has_named_supertype(const Search *search, const LkClass *cls)
{
    for (uint32_t i = 0; i < cls->itable_length; i++)
        if (g_hash_table_contains(search->named, cls->itable[i].interface))
            return true;
    while ((cls = cls->super))
        if (g_hash_table_contains(search->named, cls))
            return true;
    return false;
}

static void add_if_wanted(VmClass *cls, void *context)
{
    const Search *search = context;

    if (!g_hash_table_contains(search->named, &cls->lk) &&
        !(search->with_subtypes && cls->type == 'L' && has_named_supertype(search, &cls->lk)))
        return;
    g_autofree char *loader = vm_loader_id(vm_deref(cls->loader->object));
    if (*search->loader && !g_str_equal(search->loader, loader))
        return;
    g_ptr_array_add(search->found, cls);
    if (cls->is_mortal)
        vm_root(vm_current_thread(), vm_load_weak(NULL, cls->mirror));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(VmClass *const *)a)->lk.name->text, (*(VmClass *const *)b)->lk.name->text);
}

/* The VmClasses that match the arguments "pattern" and "-loader", by name. Fails if there is none.
 * Handles keep them loaded, and the caller frees the array. */
static GPtrArray *matching_classes(VmClient *client, GError **error)
{
    g_autoptr(GPatternSpec) pattern = compile(vm_argument(client, "pattern"));
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Search search = {pattern, vm_argument(client, "-loader"), named, found,
                     vm_switch_argument(client, "-subtypes")};

    vm_each_class(note_if_named, &search);
    vm_each_class(add_if_wanted, &search);
    g_ptr_array_sort(found, compare_names);
    if (found->len)
        return g_steal_pointer(&found);
    vm_attach_fail(error, "no loaded class matches %s%s%s", vm_argument(client, "pattern"),
                   *search.loader ? " in the loader " : "", search.loader);
    return NULL;
}

GPtrArray *vm_matching_methods(VmClient *client, GError **error)
{
    g_autoptr(GPtrArray) classes = matching_classes(client, error);
    g_autoptr(GPatternSpec) pattern = compile(vm_argument(client, "method"));
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    bool has_descriptor = strchr(vm_argument(client, "method"), '(');

    for (guint i = 0; classes && i < classes->len; i++) {
        const LkClass *cls = &((VmClass *)classes->pdata[i])->lk;
        for (uint32_t j = 0; j < cls->method_count; j++) {
            const LkMethod *method = cls->methods[j];
            g_autofree char *name = g_strconcat(
                method->name->text, has_descriptor ? method->descriptor->text : NULL, NULL);
            if (matches(pattern, name))
                g_ptr_array_add(found, vm_method(method));
        }
    }
    if (found->len)
        return g_steal_pointer(&found);
    if (classes)
        vm_attach_fail(error, "no method of %s matches %s", vm_argument(client, "pattern"),
                       vm_argument(client, "method"));
    return NULL;
}

/* Some bits mean other things on classes and methods, and those are not `meaningful`. */
static GVariant *modifiers_value(uint16_t access, uint16_t meaningful)
{
    static const char *const words[] = {"public",       "private",  "protected", "static", "final",
                                        "synchronized", "volatile", "transient", "native", NULL,
                                        "abstract",     NULL,       "synthetic"};
    GVariantBuilder list = VM_EMPTY_LIST;

    for (size_t bit = 0; bit < G_N_ELEMENTS(words); bit++)
        if (words[bit] && (access & meaningful) >> bit & 1)
            vm_append(&list, vm_text_value(words[bit]));
    return g_variant_builder_end(&list);
}

static GVariant *type_value(CfText descriptor)
{
    GString *type = g_string_new(NULL);

    cf_append_type(type, descriptor);
    return vm_taken_text(g_string_free(type, false));
}

static void put_class(GVariantBuilder *record, const VmClass *cls)
{
    vm_put(record, "class", vm_taken_text(vm_class_name(cls)));
    vm_put(record, "loader", vm_taken_text(vm_loader_id(vm_deref(cls->loader->object))));
}

static GVariant *fields_value(const VmClass *cls)
{
    GVariantBuilder fields = VM_EMPTY_LIST;

    for (uint32_t i = 0; i < cls->lk.field_count; i++) {
        const LkField *field = cls->lk.fields[i];
        char type = field->descriptor->text[0];
        if (!field->file)
            continue;
        GVariantBuilder record = VM_EMPTY_RECORD;
        vm_put_text(&record, "name", field->name->text);
        vm_put(&record, "type", type_value(lk_text(field->descriptor)));
        vm_put(&record, "modifiers", modifiers_value(field->access, UINT16_MAX));
        if (field->access & CF_ACC_STATIC)
            vm_put(&record, "value",
                   vm_render(type, vm_load(vm_mirror(cls), field->offset, type), 1));
        vm_append(&fields, g_variant_builder_end(&record));
    }
    return g_variant_builder_end(&fields);
}

static const char *kind_of(const VmClass *cls)
{
    if (lk_is_interface(&cls->lk))
        return cls->lk.access & CF_ACC_ANNOTATION ? "annotation" : "interface";
    return cls->lk.access & CF_ACC_ENUM ? "enum" : vm_is_record(cls) ? "record" : "class";
}

static GVariant *class_record(VmClass *cls, bool with_fields)
{
    static const char *const states[] = {"loaded", "linked", "initializing", "initialized",
                                         "erroneous"};
    GVariantBuilder record = VM_EMPTY_RECORD, interfaces = VM_EMPTY_LIST;

    put_class(&record, cls);
    vm_put_text(&record, "kind", kind_of(cls));
    vm_put(&record, "modifiers", modifiers_value(vm_class_modifiers(cls), ~CF_ACC_SUPER));
    vm_put(&record, "super", vm_taken_text(cls->lk.super ? vm_class_name(vm_super(cls)) : NULL));
    for (uint32_t i = 0; i < cls->lk.interface_count; i++)
        vm_append(&interfaces, vm_taken_text(lk_class_name(cls->lk.interfaces[i])));
    vm_put(&record, "interfaces", g_variant_builder_end(&interfaces));
    vm_put_text(&record, "module", vm_module_name(cls->module));
    vm_put(&record, "source", vm_taken_text(vm_class_source(cls)));
    vm_put_text(&record, "state", states[cls->state]);
    vm_put_bool(&record, "hidden", cls->is_hidden);
    vm_put_int(&record, "instance_size", cls->lk.instance_size);
    if (with_fields)
        vm_put(&record, "fields", fields_value(cls));
    return g_variant_builder_end(&record);
}

bool vm_query_classes(VmClient *client, GError **error)
{
    g_autoptr(GPtrArray) classes = matching_classes(client, error);
    bool with_fields = vm_switch_argument(client, "-fields");

    for (guint i = 0; classes && i < classes->len && vm_client_flush(client); i++)
        vm_reply(client, class_record(classes->pdata[i], with_fields));
    return classes;
}

void vm_put_method(GVariantBuilder *record, const VmMethod *method)
{
    put_class(record, vm_method_owner(method));
    vm_put_text(record, "method", method->lk.name->text);
    vm_put_text(record, "descriptor", method->lk.descriptor->text);
}

static GVariant *method_record(const VmMethod *method)
{
    GVariantBuilder record = VM_EMPTY_RECORD;

    vm_put_method(&record, method);
    vm_put(&record, "signature", vm_taken_text(vm_method_name(method)));
    vm_put(&record, "modifiers",
           modifiers_value(method->lk.access, (uint16_t) ~(CF_ACC_BRIDGE | CF_ACC_VARARGS)));
    return g_variant_builder_end(&record);
}

bool vm_query_methods(VmClient *client, GError **error)
{
    g_autoptr(GPtrArray) methods = vm_matching_methods(client, error);

    for (guint i = 0; methods && i < methods->len && vm_client_flush(client); i++)
        vm_reply(client, method_record(methods->pdata[i]));
    return methods;
}

/* Every class keeps the bytes that it was defined from. */
bool vm_query_bytes(VmClient *client, GError **error)
{
    g_autoptr(GPtrArray) classes = matching_classes(client, error);

    for (guint i = 0; classes && i < classes->len && vm_client_flush(client); i++) {
        const VmClass *cls = classes->pdata[i];
        GVariantBuilder record = VM_EMPTY_RECORD;
        put_class(&record, cls);
        vm_put(&record, "bytes",
               g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, cls->lk.file->bytes,
                                         cls->lk.file->size, 1));
        vm_reply(client, g_variant_builder_end(&record));
    }
    return classes;
}
