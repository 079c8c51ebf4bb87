/* The layout, the dispatch tables and the order of initialisation of a class. */
#include "views.h"
#include <jvmkit/descriptor.h>

#define COLUMNS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void add_class(Sheet *sheet, const LkClass *cls)
{
    g_autofree char *name = cls ? lk_class_name(cls) : NULL;

    table_add(sheet, "%s", name ? name : "");
}

static void add_span(Sheet *sheet, uint32_t start, uint32_t end, const char *type, const char *name,
                     const LkClass *owner)
{
    table_add(sheet, "%u", start);
    table_add(sheet, "%u", end - start);
    table_add(sheet, "%s", type);
    table_add(sheet, "%s", name);
    add_class(sheet, owner);
}

static int compare_offsets(const void *a, const void *b)
{
    return (int)((*(LkField *const *)a)->offset - (*(LkField *const *)b)->offset);
}

/* Adds the fields that lie from `start` to `end`, with the gaps, whose total it gives. */
static uint32_t add_fields(Sheet *sheet, const LkClass *cls, bool statics, uint32_t start,
                           uint32_t end)
{
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    uint32_t padding = 0;

    for (; cls; cls = statics ? NULL : cls->super)
        for (uint32_t i = 0; i < cls->field_count; i++)
            if (statics == !!(cls->fields[i]->access & CF_ACC_STATIC))
                g_ptr_array_add(fields, cls->fields[i]);
    g_ptr_array_sort(fields, compare_offsets);
    for (guint i = 0; i <= fields->len; i++) {
        const LkField *field = i < fields->len ? fields->pdata[i] : NULL;
        uint32_t next = field ? field->offset : end;

        if (next > start)
            add_span(sheet, start, next, "", "(padding)", NULL);
        padding += next - start;
        if (!field)
            break;
        g_autoptr(GString) type = g_string_new(NULL);
        g_autofree char *name =
            g_strconcat(field->name->text, field->file ? NULL : " (added by the VM)", NULL);
        cf_append_type(type, lk_text(field->descriptor));
        start = next + lk_type_size(field->descriptor->text[0]);
        add_span(sheet, next, start, type->str, name, field->owner);
    }
    return padding;
}

void view_layout(Sheet *sheet, Program *program, Class *cls)
{
    const char *const *columns = COLUMNS("#offset", "#size", "type", "name", "class");
    LkClass *lk = &cls->lk;
    uint32_t mirror_start = program_load(program, cf_text("java/lang/Class"))->lk.instance_size;

    if (!lk_is_interface(lk)) {
        table_begin(sheet, "instance", "Instance", columns);
        add_span(sheet, 0, LK_HEADER_SIZE / 2, "", "(class pointer)", NULL);
        add_span(sheet, LK_HEADER_SIZE / 2, LK_HEADER_SIZE, "", "(lock, age and hash)", NULL);
        uint32_t padding = add_fields(sheet, lk, false, LK_HEADER_SIZE, lk->instance_size);
        table_end(sheet);
        sheet_add_number(sheet, "size", lk->instance_size);
        sheet_add_number(sheet, "padding", padding);
    }
    if (!lk->mirror_size)
        lk_lay_out_statics(lk, mirror_start);
    table_begin(sheet, "statics", "Statics, in the Class object", columns);
    add_fields(sheet, lk, true, mirror_start, lk->mirror_size);
    table_end(sheet);
}

static void add_signature(Sheet *sheet, const LkMethod *method)
{
    g_autofree char *signature = lk_method_name(NULL, method->name, method->descriptor);

    table_add(sheet, "%s", signature);
}

/* The class of the method that the one in `slot` took the place of, or NULL. */
static const LkClass *overridden_in(const LkClass *cls, uint32_t slot)
{
    const LkClass *above = cls->vtable[slot]->owner->super;

    return above && slot < above->vtable_length ? above->vtable[slot]->owner : NULL;
}

static void add_vtable(Sheet *sheet, const LkClass *cls)
{
    table_begin(sheet, "vtable", "Virtual methods",
                COLUMNS("#slot", "method", "selected", "overrides", "note"));
    for (uint32_t slot = 0; slot < cls->vtable_length; slot++) {
        const LkMethod *method = cls->vtable[slot];

        table_add(sheet, "%u", slot);
        add_signature(sheet, method);
        add_class(sheet, method->owner);
        add_class(sheet, overridden_in(cls, slot));
        table_add(sheet, "%s",
                  method->access & CF_ACC_ABSTRACT ? "abstract"
                  : method->access & CF_ACC_FINAL  ? "final"
                                                   : "");
    }
    table_end(sheet);
}

static void add_selection(Sheet *sheet, const LkClass *cls, LkMethod *method)
{
    g_autoptr(GError) error = NULL;
    const LkMethod *selected = lk_select(cls, method, CF_REF_INVOKE_INTERFACE, &error);

    add_class(sheet, method->owner);
    table_add(sheet, "%u", method->index);
    add_signature(sheet, method);
    add_class(sheet, selected ? selected->owner : NULL);
    table_add(sheet, "%s",
              !selected                          ? java_error_name(error)
              : lk_is_interface(selected->owner) ? "default"
                                                 : "");
}

void view_tables(Sheet *sheet, const Class *cls)
{
    add_vtable(sheet, &cls->lk);
    table_begin(sheet, "itable", "Interface methods",
                COLUMNS("interface", "#slot", "method", "selected", "note"));
    for (uint32_t i = 0; i < cls->lk.itable_length; i++) {
        const LkClass *interface = cls->lk.itable[i].interface;

        for (uint32_t m = 0; m < interface->method_count; m++)
            if (interface->methods[m]->index != LK_NO_INDEX)
                add_selection(sheet, &cls->lk, interface->methods[m]);
    }
    table_end(sheet);
}

/* `subtype` is the class that needs `cls`, or NULL. */
static void add_steps(Sheet *sheet, const LkClass *cls, const LkClass *subtype, GHashTable *begun,
                      uint32_t *step)
{
    if (!g_hash_table_add(begun, (void *)cls))
        return;
    g_autoptr(GPtrArray) supertypes = lk_initialized_first(cls);
    for (guint i = 0; i < supertypes->len; i++)
        add_steps(sheet, supertypes->pdata[i], cls, begun, step);
    g_autofree char *needer = subtype ? lk_class_name(subtype) : NULL;
    table_add(sheet, "%u", ++*step);
    add_class(sheet, cls);
    table_add(sheet, "%s", lk_class_initializer(cls) ? "<clinit>" : "");
    if (!subtype)
        table_add(sheet, "asked for");
    else if (lk_is_interface(cls))
        table_add(sheet, "interface of %s, with a default method", needer);
    else
        table_add(sheet, "superclass of %s", needer);
}

void view_initialization(Sheet *sheet, const Class *cls)
{
    g_autoptr(GHashTable) begun = g_hash_table_new(NULL, NULL);
    uint32_t step = 0;

    table_begin(sheet, "initialization", "Order of initialisation",
                COLUMNS("#step", "class", "runs", "reason"));
    add_steps(sheet, &cls->lk, NULL, begun, &step);
    table_end(sheet);
}
