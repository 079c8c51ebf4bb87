/* The shortcut for ObjectMethods: equals, hashCode and toString of a record. */
#include "jdk/invoke/shortcuts.h"
#include "jdk/reflection.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/text.h"

#define BUILDER "java/lang/StringBuilder"
#define OBJECTS "java/util/Objects"

/* The last version whose branches need no stack maps. */
enum { CLASS_VERSION = 49, MAX_STACK = 4, FIRST_GETTER = 2, HASH_FACTOR = 31 };

typedef struct {
    const VmSite *site;
    VmClassWriter *writer;
    const GPtrArray *fields; /* of LkField */
} Record;

static const char *descriptor_at(const Record *record, guint n)
{
    return ((const LkField *)record->fields->pdata[n])->descriptor->text;
}

static void load_field(const Record *record, uint32_t local, guint n)
{
    const LkField *field = record->fields->pdata[n];

    cf_emit(record->writer->code, CF_OP_ALOAD, local);
    vm_write_member_use(record->writer, CF_OP_GETFIELD, field->owner->name->text, field->name->text,
                        field->descriptor->text);
}

/* A static method of the box of the primitive `type`, which takes `count` values and gives an int.
 */
static void call_box(const VmClassWriter *writer, const char *name, char type, uint32_t count)
{
    g_autofree char *values = g_strnfill(count, type);
    g_autofree char *descriptor = g_strconcat("(", values, ")I", NULL);

    vm_write_member_use(writer, CF_OP_INVOKESTATIC, vm_box_name(type), name, descriptor);
}

/* Returns `result` unless `branch` is taken. */
static void return_unless(const VmClassWriter *writer, CfOpcode branch, bool result)
{
    cf_emit(writer->code, branch, cf_op_info[branch].length + 2);
    cf_emit(writer->code, result ? CF_OP_ICONST_1 : CF_OP_ICONST_0, 0);
    cf_emit(writer->code, CF_OP_IRETURN, 0);
}

static void write_comparison(const VmClassWriter *writer, char type)
{
    if (cf_type_is_reference(type)) {
        vm_write_member_use(writer, CF_OP_INVOKESTATIC, OBJECTS, "equals",
                            "(" VM_OBJECT_TYPE VM_OBJECT_TYPE ")Z");
        return_unless(writer, CF_OP_IFNE, false);
    } else if (strchr("JFD", type)) {
        call_box(writer, "compare", type, 2);
        return_unless(writer, CF_OP_IFEQ, false);
    } else {
        return_unless(writer, CF_OP_IF_ICMPEQ, false);
    }
}

/* The library compares the last component first. */
static void write_equals(const Record *record)
{
    const VmClassWriter *writer = record->writer;
    const char *name = record->site->from->lk.name->text;

    cf_emit(writer->code, CF_OP_ALOAD, 0);
    cf_emit(writer->code, CF_OP_ALOAD, 1);
    return_unless(writer, CF_OP_IF_ACMPNE, true);
    cf_emit(writer->code, CF_OP_ALOAD, 1);
    vm_write_class_use(writer, CF_OP_INSTANCEOF, name);
    return_unless(writer, CF_OP_IFNE, false);
    cf_emit(writer->code, CF_OP_ALOAD, 1);
    vm_write_class_use(writer, CF_OP_CHECKCAST, name);
    cf_emit(writer->code, CF_OP_ASTORE, 1);
    for (guint i = record->fields->len; i--;) {
        load_field(record, 0, i);
        load_field(record, 1, i);
        write_comparison(writer, descriptor_at(record, i)[0]);
    }
    cf_emit(writer->code, CF_OP_ICONST_1, 0);
}

static void write_hash_code(const Record *record)
{
    const VmClassWriter *writer = record->writer;

    cf_emit(writer->code, CF_OP_ICONST_0, 0);
    for (guint i = 0; i < record->fields->len; i++) {
        char type = descriptor_at(record, i)[0];
        cf_emit(writer->code, CF_OP_BIPUSH, HASH_FACTOR);
        cf_emit(writer->code, CF_OP_IMUL, 0);
        load_field(record, 0, i);
        if (cf_type_is_reference(type))
            vm_write_member_use(writer, CF_OP_INVOKESTATIC, OBJECTS, "hashCode",
                                "(" VM_OBJECT_TYPE ")I");
        else if (strchr("ZJFD", type))
            call_box(writer, "hashCode", type, 1);
        cf_emit(writer->code, CF_OP_IADD, 0);
    }
}

static void write_append(const VmClassWriter *writer, const char *type)
{
    g_autofree char *descriptor =
        g_strconcat("(", strchr("BS", *type) ? "I" : type, ")L" BUILDER ";", NULL);

    vm_write_member_use(writer, CF_OP_INVOKEVIRTUAL, BUILDER, "append", descriptor);
}

static void write_text(const VmClassWriter *writer, const char *text)
{
    vm_write_string(writer, text);
    write_append(writer, VM_STRING_TYPE);
}

static void write_to_string(const Record *record, const char *simple_name)
{
    const VmClassWriter *writer = record->writer;
    g_autofree char *opening = g_strconcat(simple_name, "[", NULL);

    vm_write_class_use(writer, CF_OP_NEW, BUILDER);
    cf_emit(writer->code, CF_OP_DUP, 0);
    vm_write_member_use(writer, CF_OP_INVOKESPECIAL, BUILDER, "<init>", "()V");
    write_text(writer, opening);
    for (guint i = 0; i < record->fields->len; i++) {
        const LkField *field = record->fields->pdata[i];
        g_autofree char *label = g_strconcat(i ? ", " : "", field->name->text, "=", NULL);
        bool is_reference = cf_type_is_reference(field->descriptor->text[0]);
        write_text(writer, label);
        load_field(record, 0, i);
        if (is_reference)
            vm_write_member_use(writer, CF_OP_INVOKESTATIC, OBJECTS, "toString",
                                "(" VM_OBJECT_TYPE ")" VM_STRING_TYPE);
        write_append(writer, is_reference ? VM_STRING_TYPE : field->descriptor->text);
    }
    write_text(writer, "]");
    vm_write_member_use(writer, CF_OP_INVOKEVIRTUAL, BUILDER, "toString", "()" VM_STRING_TYPE);
}

/* Every argument from FIRST_GETTER on must read an instance field of the site's own class. */
static bool find_fields(const VmSite *site, GPtrArray *fields)
{
    const CfClass *file = site->from->lk.file;

    for (uint32_t n = FIRST_GETTER; n < site->bootstrap->argument_count; n++) {
        uint16_t handle = vm_site_argument(site, n, CF_TAG_METHOD_HANDLE);
        if (!handle || cf_handle_kind(file, handle) != CF_REF_GET_FIELD)
            return false;
        uint16_t member = cf_handle_member(file, handle);
        CfText type = cf_ref_descriptor(file, member);
        LkField *field = lk_declared_field(&site->from->lk,
                                           vm_class_symbol(site->from, cf_ref_name(file, member)),
                                           vm_class_symbol(site->from, type));
        if (cf_first(file, member) != file->this_index || !field || field->access & CF_ACC_STATIC ||
            !vm_resolve_type(site->thread, site->from, type))
            return false;
        g_ptr_array_add(fields, field);
    }
    return true;
}

/* Whether the argument with the names lists those of the fields. */
static bool has_usual_names(const VmSite *site, const GPtrArray *fields)
{
    uint16_t index = vm_site_argument(site, 1, CF_TAG_STRING);
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < fields->len; i++)
        g_string_append_printf(names, "%s%s", i ? ";" : "",
                               ((const LkField *)fields->pdata[i])->name->text);
    return index && cf_text_is(cf_name(site->from->lk.file, index), names->str) &&
           !strchr(names->str, '%');
}

/* NULL unless it is free of %, which the library would take for part of a format. */
static char *plain_simple_name(const VmSite *site)
{
    VmValue string = vm_upcall(site->thread, VM_UPCALL_SIMPLE_NAME, site->from->mirror);
    g_autofree char *name =
        vm_catch(site->thread) ? NULL : vm_string_to_mutf8(vm_decode(string.ref));

    return name && !strchr(name, '%') ? g_steal_pointer(&name) : NULL;
}

/* `rest` is the descriptor from after the record on. */
static bool is_method(const VmSite *site, const char *name, const char *rest)
{
    g_autofree char *descriptor = g_strconcat("(L", site->from->lk.name->text, ";", rest, NULL);

    return g_str_equal(site->name->text, name) && cf_text_is(site->type.descriptor, descriptor);
}

static bool write_body(const Record *record)
{
    const VmSite *site = record->site;
    g_autofree char *simple_name = NULL;

    if (is_method(site, "equals", VM_OBJECT_TYPE ")Z"))
        write_equals(record);
    else if (is_method(site, "hashCode", ")I"))
        write_hash_code(record);
    else if (is_method(site, "toString", ")" VM_STRING_TYPE) &&
             (simple_name = plain_simple_name(site)))
        write_to_string(record, simple_name);
    else
        return false;
    vm_write_typed(record->writer, CF_OP_IRETURN, site->type.result->type, 0);
    return true;
}

bool vm_link_record_method(const VmSite *site, VmInvoker *invoker)
{
    VmClass *from = site->from;
    g_autoptr(GPtrArray) fields = g_ptr_array_new();

    /* Another class could not name a hidden one. */
    if (from->is_hidden || vm_site_argument(site, 0, CF_TAG_CLASS) != from->lk.file->this_index ||
        !find_fields(site, fields) || !has_usual_names(site, fields))
        return false;
    g_autofree char *name = g_strconcat(from->lk.name->text, "$$Record", NULL);
    g_auto(VmClassWriter) writer = vm_begin_class(CLASS_VERSION, name);
    vm_begin_method(&writer, CF_ACC_STATIC, site->name->text,
                    vm_class_symbol(site->from, site->type.descriptor)->text, MAX_STACK, 0);
    return write_body(&(Record){site, &writer, fields}) &&
           vm_link_to_class(&writer, site, from, invoker);
}
