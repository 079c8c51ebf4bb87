/* Writing the class of a lambda. */
#include "jdk/invoke/lambdas.h"
#include "jdk/reflection.h"
#include "runtime/loaders.h"

#define SERIALIZED "java/lang/invoke/SerializedLambda"
#define THREE_STRINGS VM_STRING_TYPE VM_STRING_TYPE VM_STRING_TYPE

enum { CLASS_VERSION = 59, SPARE_STACK = 4, SERIALIZING_STACK = 16 };

static GMutex counter_lock;
static int32_t own_count;
static bool is_counter_shared;

static _Atomic int32_t *library_counter(void)
{
    VmObject *counter =
        vm_load_ref(vm_mirror(vm_known[VM_LAMBDA_FACTORY]), vm_offsets.lambda_counter);

    return &VM_FIELD(_Atomic int32_t, counter, vm_offsets.atomic_value);
}

void vm_share_lambda_counter(void)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&counter_lock);

    *library_counter() += own_count;
    is_counter_shared = true;
}

static int32_t next_number(void)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&counter_lock);

    return is_counter_shared ? ++*library_counter() : ++own_count;
}

static void write_cast(const VmClassWriter *writer, const VmClass *from, const VmClass *to)
{
    if (!vm_is_primitive(to) && to != from && to != vm_known[VM_OBJECT])
        vm_write_class_use(writer, CF_OP_CHECKCAST, to->lk.name->text);
}

static void write_widening(const VmClassWriter *writer, char from, char to)
{
    if (from == to || !strchr("JFD", to))
        return;
    if (from == 'F')
        cf_emit(writer->code, CF_OP_F2D, 0);
    else if (from == 'J')
        cf_emit(writer->code, to == 'F' ? CF_OP_L2F : CF_OP_L2D, 0);
    else
        cf_emit(writer->code, to == 'J' ? CF_OP_I2L : to == 'F' ? CF_OP_I2F : CF_OP_I2D, 0);
}

/* For types that are is_convertible. */
static void write_conversion(const VmClassWriter *writer, const VmClass *from, const VmClass *to)
{
    char type = vm_is_primitive(from) ? from->type : vm_boxed_type(from);

    if (vm_is_primitive(from) && !vm_is_primitive(to)) {
        g_autofree char *descriptor = g_strdup_printf("(%c)L%s;", type, vm_box_name(type));
        vm_write_member_use(writer, CF_OP_INVOKESTATIC, vm_box_name(type), "valueOf", descriptor);
    } else if (!vm_is_primitive(from) && vm_is_primitive(to)) {
        g_autofree char *name = g_strconcat(vm_primitive_class(type)->lk.name->text, "Value", NULL);
        vm_write_member_use(writer, CF_OP_INVOKEVIRTUAL, vm_box_name(type), name,
                            (char[]){'(', ')', type, 0});
    }
    if (vm_is_primitive(to))
        write_widening(writer, type, to->type);
}

/* The field of captured value `n`, from 0. The caller frees it. */
static char *field_name(uint32_t n)
{
    return g_strdup_printf("arg$%u", n + 1);
}

static const char *field_type(const VmSite *site, uint32_t n)
{
    CfParameters p = cf_parameters(site->type.descriptor);

    for (uint32_t i = 0; i <= n; i++)
        cf_parameters_next(&p);
    return vm_class_symbol(site->from, p.type)->text;
}

static void load_capture(const VmClassWriter *writer, const VmSite *site, uint32_t n)
{
    g_autofree char *name = field_name(n);

    cf_emit(writer->code, CF_OP_ALOAD, 0);
    vm_write_member_use(writer, CF_OP_GETFIELD, writer->name, name, field_type(site, n));
}

static void write_fields_and_constructor(VmClassWriter *writer, const VmSite *site,
                                         const char *descriptor)
{
    vm_begin_method(writer, CF_ACC_PRIVATE, "<init>", descriptor, SPARE_STACK, 0);
    cf_emit(writer->code, CF_OP_ALOAD, 0);
    vm_write_member_use(writer, CF_OP_INVOKESPECIAL, "java/lang/Object", "<init>", "()V");
    for (uint32_t i = 0, local = 1; i < site->type.count; i++) {
        g_autofree char *name = field_name(i);
        const char *type = field_type(site, i);
        cf_builder_add_member(writer->builder, writer->builder->fields,
                              CF_ACC_PRIVATE | CF_ACC_FINAL, name, type);
        cf_emit(writer->code, CF_OP_ALOAD, 0);
        vm_write_typed(writer, CF_OP_ILOAD, *type, local);
        vm_write_member_use(writer, CF_OP_PUTFIELD, writer->name, name, type);
        local += cf_type_slots(*type);
    }
    cf_emit(writer->code, CF_OP_RETURN, 0);
}

static void write_factory(VmClassWriter *writer, const VmSite *site, const char *constructor)
{
    vm_begin_method(writer, CF_ACC_PRIVATE | CF_ACC_STATIC, "<factory>",
                    vm_class_symbol(site->from, site->type.descriptor)->text,
                    cf_parameter_slots(site->type.descriptor) + SPARE_STACK, 0);
    vm_write_class_use(writer, CF_OP_NEW, writer->name);
    cf_emit(writer->code, CF_OP_DUP, 0);
    for (uint32_t i = 0, local = 0; i < site->type.count; i++) {
        vm_write_typed(writer, CF_OP_ILOAD, site->type.parameters[i]->type, local);
        local += cf_type_slots(site->type.parameters[i]->type);
    }
    vm_write_member_use(writer, CF_OP_INVOKESPECIAL, writer->name, "<init>", constructor);
    cf_emit(writer->code, CF_OP_ARETURN, 0);
}

static void write_call(const VmClassWriter *writer, const LkReference *target)
{
    const char *owner = target->cls->name->text, *name = target->name->text,
               *descriptor = target->descriptor->text;
    bool is_interface = lk_is_interface(target->cls);

    if (target->kind == CF_REF_INVOKE_STATIC)
        cf_emit(writer->code, CF_OP_INVOKESTATIC,
                cf_builder_ref(writer->builder,
                               is_interface ? CF_TAG_INTERFACE_METHODREF : CF_TAG_METHODREF, owner,
                               name, descriptor));
    else if (target->kind == CF_REF_NEW_INVOKE_SPECIAL)
        vm_write_member_use(writer, CF_OP_INVOKESPECIAL, owner, name, descriptor);
    else
        vm_write_member_use(writer, is_interface ? CF_OP_INVOKEINTERFACE : CF_OP_INVOKEVIRTUAL,
                            owner, name, descriptor);
}

static void write_forwarder(VmClassWriter *writer, const VmLambda *lambda,
                            const VmSignature *erased)
{
    const VmSignature *target = &lambda->target;

    vm_begin_method(writer, CF_ACC_PUBLIC, lambda->site->name->text,
                    vm_class_symbol(lambda->site->from, erased->descriptor)->text,
                    lambda->method->argument_slots + SPARE_STACK, 0);
    if (lambda->reference.kind == CF_REF_NEW_INVOKE_SPECIAL) {
        vm_write_class_use(writer, CF_OP_NEW, lambda->reference.cls->name->text);
        cf_emit(writer->code, CF_OP_DUP, 0);
    }
    for (uint32_t i = 0; i < lambda->site->type.count; i++)
        load_capture(writer, lambda->site, i);
    for (uint32_t i = 0, local = 1; i < erased->count; i++) {
        const VmClass *given = erased->parameters[i], *exact = lambda->exact.parameters[i];
        vm_write_typed(writer, CF_OP_ILOAD, given->type, local);
        write_cast(writer, given, exact);
        write_conversion(writer, exact, target->parameters[lambda->site->type.count + i]);
        local += cf_type_slots(given->type);
    }
    write_call(writer, &lambda->reference);
    if (erased->result->type != 'V')
        write_conversion(writer, target->result, erased->result);
    if (!vm_is_primitive(target->result))
        write_cast(writer, target->result, erased->result);
    vm_write_typed(writer, CF_OP_IRETURN, erased->result->type, 0);
}

static void write_captures_as_array(const VmClassWriter *writer, const VmSite *site)
{
    cf_emit(writer->code, CF_OP_SIPUSH, site->type.count);
    vm_write_class_use(writer, CF_OP_ANEWARRAY, "java/lang/Object");
    for (uint32_t i = 0; i < site->type.count; i++) {
        cf_emit(writer->code, CF_OP_DUP, 0);
        cf_emit(writer->code, CF_OP_SIPUSH, i);
        load_capture(writer, site, i);
        write_conversion(writer, site->type.parameters[i], vm_known[VM_OBJECT]);
        cf_emit(writer->code, CF_OP_AASTORE, 0);
    }
}

/* Serialization replaces a lambda by a description of its site. */
static void write_replacer(VmClassWriter *writer, const VmLambda *lambda)
{
    const VmSite *site = lambda->site;
    const LkReference *target = &lambda->reference;

    vm_begin_method(writer, CF_ACC_PRIVATE | CF_ACC_FINAL, "writeReplace", "()" VM_OBJECT_TYPE,
                    SERIALIZING_STACK, 0);
    vm_write_class_use(writer, CF_OP_NEW, SERIALIZED);
    cf_emit(writer->code, CF_OP_DUP, 0);
    vm_write_class_use(writer, CF_OP_LDC, site->from->lk.name->text);
    vm_write_string(writer, site->type.result->lk.name->text);
    vm_write_string(writer, site->name->text);
    vm_write_string(writer, vm_class_symbol(site->from, lambda->erased->descriptor)->text);
    cf_emit(writer->code, CF_OP_BIPUSH, target->kind);
    vm_write_string(writer, target->cls->name->text);
    vm_write_string(writer, target->name->text);
    vm_write_string(writer, target->descriptor->text);
    vm_write_string(writer, vm_class_symbol(site->from, lambda->exact.descriptor)->text);
    write_captures_as_array(writer, site);
    vm_write_member_use(writer, CF_OP_INVOKESPECIAL, SERIALIZED, "<init>",
                        "(Ljava/lang/Class;" THREE_STRINGS "I" THREE_STRINGS VM_STRING_TYPE
                        "[" VM_OBJECT_TYPE ")V");
    cf_emit(writer->code, CF_OP_ARETURN, 0);
}

VmClass *vm_define_lambda_class(const VmLambda *lambda)
{
    const VmSite *site = lambda->site;
    CfText captured = site->type.descriptor;
    g_autofree char *name =
        g_strdup_printf("%s$$Lambda$%d", site->from->lk.name->text, next_number());
    g_autofree char *constructor = g_strdup_printf(
        "%.*sV", (int)(cf_return_type(captured).bytes - captured.bytes), captured.bytes);
    g_auto(VmClassWriter) writer = vm_begin_class(CLASS_VERSION, name);

    for (uint32_t i = 0; i < lambda->interface_count; i++) {
        uint16_t index =
            cf_builder_named(writer.builder, CF_TAG_CLASS, lambda->interfaces[i]->lk.name->text);
        g_array_append_val(writer.builder->interfaces, index);
    }
    write_fields_and_constructor(&writer, site, constructor);
    for (uint32_t i = 0; i < lambda->erased_count; i++)
        write_forwarder(&writer, lambda, &lambda->erased[i]);
    if (lambda->is_serializable)
        write_replacer(&writer, lambda);
    if (site->type.count)
        write_factory(&writer, site, constructor);
    return vm_end_class(&writer, site, site->from);
}
