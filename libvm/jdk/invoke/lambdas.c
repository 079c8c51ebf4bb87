/* The shortcut for LambdaMetafactory.metafactory. The class has the name, the flags and the members
 * that the library would give it, and for captured values a factory that reflection leaves out. */
#include "jdk/invoke/member_name.h"
#include "jdk/invoke/shortcuts.h"
#include "jdk/reflection.h"
#include "jdk/stack/traits.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/options.h"

enum { CLASS_VERSION = 59, MOST_SLOTS = 200, SPARE_STACK = 4 };
enum { ERASED_TYPE, TARGET, EXACT_TYPE, ARGUMENT_COUNT };

typedef struct {
    const VmSite *site; /* its parameters are the captured values, and its result the interface */
    VmSignature erased, exact; /* of the interface's method: as declared, and as it is used here */
    LkReference reference;     /* to the target */
    VmSignature target;        /* with its receiver, or for a constructor its class as the result */
    VmMethod *method;
} Lambda;

/* Numbers. */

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

/* Resolution, in the order of the bootstrap arguments. */

static bool has_receiver(const Lambda *lambda)
{
    return lambda->reference.kind != CF_REF_INVOKE_STATIC &&
           lambda->reference.kind != CF_REF_NEW_INVOKE_SPECIAL;
}

static bool resolve_target(Lambda *lambda, uint16_t handle)
{
    const VmSite *site = lambda->site;
    const CfClass *file = site->from->lk.file;
    LkReference *reference = &lambda->reference;
    VmSignature *target = &lambda->target;

    if (!vm_pool_reference(site->thread, site->from, cf_handle_member(file, handle),
                           cf_handle_kind(file, handle), reference) ||
        !vm_resolve_signature(site->thread, site->from, lk_text(reference->descriptor), target) ||
        !(lambda->method = vm_find_handle_target(site->thread, reference)))
        return false;
    if (reference->kind == CF_REF_NEW_INVOKE_SPECIAL)
        target->result = vm_class(reference->cls);
    if (has_receiver(lambda)) {
        memmove(target->parameters + 1, target->parameters, target->count++ * sizeof(VmClass *));
        target->parameters[0] = vm_class(reference->cls);
    }
    return true;
}

static bool resolve_arguments(Lambda *lambda)
{
    const VmSite *site = lambda->site;
    const CfClass *file = site->from->lk.file;
    uint16_t erased = vm_site_argument(site, ERASED_TYPE, CF_TAG_METHOD_TYPE);
    uint16_t handle = vm_site_argument(site, TARGET, CF_TAG_METHOD_HANDLE);
    uint16_t exact = vm_site_argument(site, EXACT_TYPE, CF_TAG_METHOD_TYPE);

    return erased && handle && exact && site->bootstrap->argument_count == ARGUMENT_COUNT &&
           !vm_is_field_kind(cf_handle_kind(file, handle)) &&
           vm_resolve_signature(site->thread, site->from, cf_name(file, erased), &lambda->erased) &&
           resolve_target(lambda, handle) &&
           vm_resolve_signature(site->thread, site->from, cf_name(file, exact), &lambda->exact);
}

/* Which sites are taken. */

static bool is_assignable(const VmClass *from, const VmClass *to)
{
    return from == to ||
           (!vm_is_primitive(from) && !vm_is_primitive(to) && vm_is_subtype(from, to));
}

/* By a method invocation conversion (JLS 5.3). */
static bool is_convertible(VmThread *thread, const VmClass *from, const VmClass *to)
{
    if (vm_is_primitive(to))
        return vm_widens_to(vm_is_primitive(from) ? from->type : vm_boxed_type(from), to->type);
    const VmClass *reference = vm_is_primitive(from) ? vm_box_class(thread, from->type) : from;
    return reference && vm_is_subtype(reference, to);
}

static bool do_parameters_fit(const Lambda *lambda)
{
    const VmSignature *captured = &lambda->site->type, *exact = &lambda->exact,
                      *target = &lambda->target;

    if (exact->count != lambda->erased.count || captured->count + exact->count != target->count)
        return false;
    for (uint32_t i = 0; i < target->count; i++) {
        const VmClass *given =
            i < captured->count ? captured->parameters[i] : exact->parameters[i - captured->count];
        const VmClass *wanted = target->parameters[i];
        bool fits = i == 0 && has_receiver(lambda) ? is_assignable(given, wanted)
                    : i < captured->count          ? given == wanted
                                          : is_convertible(lambda->site->thread, given, wanted);
        if (!fits)
            return false;
    }
    for (uint32_t i = 0; i < exact->count; i++)
        if (!is_assignable(exact->parameters[i], lambda->erased.parameters[i]))
            return false;
    return true;
}

/* A reference may be cast to any other. */
static bool does_result_fit(const Lambda *lambda)
{
    const VmClass *given = lambda->target.result, *wanted = lambda->exact.result;

    return is_assignable(wanted, lambda->erased.result) &&
           (wanted->type == 'V' || (!vm_is_primitive(given) && !vm_is_primitive(wanted)) ||
            is_convertible(lambda->site->thread, given, wanted));
}

/* Whether a nestmate's instruction calls the target just as the method handle would. */
static bool is_plain_target(const Lambda *lambda)
{
    const LkClass *from = &lambda->site->from->lk, *named = lambda->reference.cls;
    const LkMethod *method = &lambda->method->lk;
    const VmHost host = vm_host(lambda->site->thread);

    if (lambda->reference.kind == CF_REF_INVOKE_SPECIAL &&
        !(method->access & CF_ACC_PRIVATE && named == from && method->owner == from))
        return false;
    if (method->access & CF_ACC_PROTECTED && !lk_same_package(from, method->owner))
        return false;
    return named->file && !lk_is_signature_polymorphic(method) &&
           !vm_has_trait(lambda->method, VM_TRAIT_CALLER_SENSITIVE) &&
           lk_check_class_access(&host.lk, from, method->owner, NULL);
}

static bool is_plain_interface(const VmClass *cls)
{
    return lk_is_interface(&cls->lk) && !vm_is_subtype(cls, vm_known[VM_SERIALIZABLE]) &&
           !cf_attribute_find(cls->lk.file->attributes, CF_ATTR_PERMITTED_SUBCLASSES);
}

/* Another class could not name a hidden one. The properties change the library's classes. */
static bool is_plain_site(const VmSite *site)
{
    return !site->from->is_hidden && is_plain_interface(site->type.result) &&
           site->name->text[0] != '<' && !g_str_equal(site->name->text, "finalize") &&
           !vm_property("jdk.internal.lambda.dumpProxyClasses") &&
           !vm_property("jdk.internal.lambda.disableEagerInitialization");
}

/* Writing the class. */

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

/* Calls `write` for each captured value, with its field and its place among the arguments. */
static void for_each_capture(const VmClassWriter *writer, const VmSite *site,
                             void (*write)(const VmClassWriter *writer, const char *field,
                                           const char *type, uint32_t slot))
{
    uint32_t number = 0, slot = 0;

    for (CfParameters p = cf_parameters(site->type.descriptor); cf_parameters_next(&p);) {
        g_autofree char *field = g_strdup_printf("arg$%u", ++number);
        write(writer, field, vm_symbol(p.type)->text, slot);
        slot += cf_type_slots(p.type.bytes[0]);
    }
}

static void declare_capture(const VmClassWriter *writer, const char *field, const char *type,
                            uint32_t slot)
{
    cf_builder_add_member(writer->builder, writer->builder->fields, CF_ACC_PRIVATE | CF_ACC_FINAL,
                          field, type);
    cf_emit(writer->code, CF_OP_ALOAD, 0);
    vm_write_typed(writer, CF_OP_ILOAD, *type, 1 + slot);
    vm_write_member_use(writer, CF_OP_PUTFIELD, writer->name, field, type);
}

static void load_capture(const VmClassWriter *writer, const char *field, const char *type,
                         uint32_t slot G_GNUC_UNUSED)
{
    cf_emit(writer->code, CF_OP_ALOAD, 0);
    vm_write_member_use(writer, CF_OP_GETFIELD, writer->name, field, type);
}

static void pass_capture(const VmClassWriter *writer, const char *field G_GNUC_UNUSED,
                         const char *type, uint32_t slot)
{
    vm_write_typed(writer, CF_OP_ILOAD, *type, slot);
}

static void write_constructor(VmClassWriter *writer, const VmSite *site, const char *descriptor)
{
    vm_begin_method(writer, CF_ACC_PRIVATE, "<init>", descriptor, SPARE_STACK, 0);
    cf_emit(writer->code, CF_OP_ALOAD, 0);
    vm_write_member_use(writer, CF_OP_INVOKESPECIAL, "java/lang/Object", "<init>", "()V");
    for_each_capture(writer, site, declare_capture);
    cf_emit(writer->code, CF_OP_RETURN, 0);
}

static void write_factory(VmClassWriter *writer, const VmSite *site, const char *constructor)
{
    vm_begin_method(writer, CF_ACC_PRIVATE | CF_ACC_STATIC, "<factory>",
                    vm_symbol(site->type.descriptor)->text,
                    cf_parameter_slots(site->type.descriptor) + SPARE_STACK, 0);
    vm_write_class_use(writer, CF_OP_NEW, writer->name);
    cf_emit(writer->code, CF_OP_DUP, 0);
    for_each_capture(writer, site, pass_capture);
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

static void write_forwarder(VmClassWriter *writer, const Lambda *lambda)
{
    const VmSignature *erased = &lambda->erased, *target = &lambda->target;

    vm_begin_method(writer, CF_ACC_PUBLIC, lambda->site->name->text,
                    vm_symbol(erased->descriptor)->text,
                    lambda->method->argument_slots + SPARE_STACK, 0);
    if (lambda->reference.kind == CF_REF_NEW_INVOKE_SPECIAL) {
        vm_write_class_use(writer, CF_OP_NEW, lambda->reference.cls->name->text);
        cf_emit(writer->code, CF_OP_DUP, 0);
    }
    for_each_capture(writer, lambda->site, load_capture);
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

static VmClass *define_class(const Lambda *lambda)
{
    const VmSite *site = lambda->site;
    CfText captured = site->type.descriptor;
    g_autofree char *name =
        g_strdup_printf("%s$$Lambda$%d", site->from->lk.name->text, next_number());
    g_autofree char *constructor = g_strdup_printf(
        "%.*sV", (int)(cf_return_type(captured).bytes - captured.bytes), captured.bytes);
    g_auto(VmClassWriter) writer = vm_begin_class(CLASS_VERSION, name);
    uint16_t interface =
        cf_builder_named(writer.builder, CF_TAG_CLASS, site->type.result->lk.name->text);

    g_array_append_val(writer.builder->interfaces, interface);
    write_constructor(&writer, site, constructor);
    write_forwarder(&writer, lambda);
    if (site->type.count)
        write_factory(&writer, site, constructor);
    return vm_end_class(&writer, site, site->from);
}

/* A lambda that captures nothing is one object, which the site passes through a method. Its
 * constructor would do nothing. */
static bool link_to_constant(VmThread *thread, VmClass *cls, VmInvoker *invoker)
{
    *invoker->appendix = vm_encode(vm_new(thread, cls));
    invoker->method = *invoker->appendix ? vm_known_method(thread, VM_UPCALL_PASS_THROUGH) : NULL;
    return invoker->method != NULL;
}

static bool is_small(const Lambda *lambda)
{
    return cf_parameter_slots(lambda->site->type.descriptor) +
                   cf_parameter_slots(lambda->erased.descriptor) <=
               MOST_SLOTS &&
           lambda->method->argument_slots <= MOST_SLOTS;
}

bool vm_link_lambda(const VmSite *site, VmInvoker *invoker)
{
    VmThread *thread = site->thread;
    g_autofree Lambda *lambda = g_new(Lambda, 1);

    lambda->site = site;
    if (!is_plain_site(site) || !resolve_arguments(lambda) || !is_small(lambda) ||
        !is_plain_target(lambda) || !do_parameters_fit(lambda) || !does_result_fit(lambda))
        return false;
    VmClass *cls = define_class(lambda);
    if (!cls)
        return false;
    /* An interface's initialiser can fail here, which the library reports in this way. */
    if (!vm_initialize(thread, cls)) {
        vm_wrap_pending(thread, VM_UPCALL_NEW_INTERNAL_ERROR);
        return false;
    }
    if (!site->type.count)
        return link_to_constant(thread, cls, invoker);
    invoker->method = vm_method(cls->lk.methods[cls->lk.method_count - 1]);
    return true;
}
