/* The shortcut for LambdaMetafactory: reading a site, and deciding whether to take it. */
#include "jdk/invoke/lambdas.h"
#include "jdk/invoke/member_name.h"
#include "jdk/reflection.h"
#include "jdk/stack/traits.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/options.h"

enum { MOST_SLOTS = 100 };
enum { IS_SERIALIZABLE = 1, HAS_MARKERS = 2, HAS_BRIDGES = 4 };

/* The bootstrap arguments are resolved in their order. */
typedef struct {
    VmLambda *lambda;
    uint32_t next;
} Reader;

static uint16_t next_argument(Reader *reader, CfTag tag)
{
    return vm_site_argument(reader->lambda->site, reader->next++, tag);
}

static bool read_number(Reader *reader, uint32_t *number)
{
    uint16_t index = next_argument(reader, CF_TAG_INTEGER);

    if (index)
        *number = cf_bits32(reader->lambda->site->from->lk.file, index);
    return index;
}

static bool read_signature(Reader *reader, VmSignature *signature)
{
    const VmSite *site = reader->lambda->site;
    uint16_t index = next_argument(reader, CF_TAG_METHOD_TYPE);

    return index && vm_resolve_signature(site->thread, site->from,
                                         cf_name(site->from->lk.file, index), signature);
}

static bool read_erased(Reader *reader)
{
    VmLambda *lambda = reader->lambda;
    VmSignature *added = &lambda->erased[lambda->erased_count];

    if (lambda->erased_count++ == VM_MOST_LAMBDA_METHODS || !read_signature(reader, added))
        return false;
    for (const VmSignature *other = lambda->erased; other < added; other++)
        if (cf_text_equal(other->descriptor, added->descriptor))
            return false;
    return true;
}

static bool add_interface(VmLambda *lambda, const VmClass *cls)
{
    if (!cls || !lk_is_interface(&cls->lk) ||
        lambda->interface_count == VM_MOST_LAMBDA_INTERFACES ||
        cf_attribute_find(cls->lk.file->attributes, CF_ATTR_PERMITTED_SUBCLASSES))
        return false;
    for (uint32_t i = 0; i < lambda->interface_count; i++)
        if (lambda->interfaces[i] == cls)
            return false;
    lambda->interfaces[lambda->interface_count++] = cls;
    return true;
}

static bool read_marker(Reader *reader)
{
    const VmSite *site = reader->lambda->site;
    uint16_t index = next_argument(reader, CF_TAG_CLASS);

    return index &&
           add_interface(reader->lambda, vm_resolve_class(site->thread, site->from, index));
}

static bool read_list(Reader *reader, bool (*read_item)(Reader *reader))
{
    uint32_t count = 0;

    if (!read_number(reader, &count))
        return false;
    while (count && read_item(reader))
        count--;
    return !count;
}

static bool read_flags(Reader *reader)
{
    uint32_t flags = 0;

    if (!read_number(reader, &flags))
        return false;
    reader->lambda->is_serializable = flags & IS_SERIALIZABLE;
    return (!(flags & HAS_MARKERS) || read_list(reader, read_marker)) &&
           (!(flags & HAS_BRIDGES) || read_list(reader, read_erased));
}

static bool has_receiver(const VmLambda *lambda)
{
    return lambda->reference.kind != CF_REF_INVOKE_STATIC &&
           lambda->reference.kind != CF_REF_NEW_INVOKE_SPECIAL;
}

static bool read_target(Reader *reader)
{
    VmLambda *lambda = reader->lambda;
    uint16_t handle = next_argument(reader, CF_TAG_METHOD_HANDLE);
    const VmSite *site = lambda->site;
    const CfClass *file = site->from->lk.file;
    LkReference *reference = &lambda->reference;
    VmSignature *target = &lambda->target;

    if (!handle || vm_is_field_kind(cf_handle_kind(file, handle)) ||
        !vm_pool_reference(site->thread, site->from, cf_handle_member(file, handle),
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

static bool read_arguments(VmLambda *lambda, bool has_flags)
{
    Reader reader = {lambda, 0};

    return add_interface(lambda, lambda->site->type.result) && read_erased(&reader) &&
           read_target(&reader) && read_signature(&reader, &lambda->exact) &&
           (!has_flags || read_flags(&reader)) &&
           reader.next == lambda->site->bootstrap->argument_count;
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

static bool does_argument_fit(const VmLambda *lambda, uint32_t n)
{
    const VmSignature *captured = &lambda->site->type;
    const VmClass *given = n < captured->count ? captured->parameters[n]
                                               : lambda->exact.parameters[n - captured->count];
    const VmClass *wanted = lambda->target.parameters[n];

    if (n == 0 && has_receiver(lambda))
        return is_assignable(given, wanted);
    return n < captured->count ? given == wanted
                               : is_convertible(lambda->site->thread, given, wanted);
}

/* A result that is a reference may be cast to any other. */
static bool does_target_fit(const VmLambda *lambda)
{
    const VmClass *given = lambda->target.result, *wanted = lambda->exact.result;

    if (lambda->site->type.count + lambda->exact.count != lambda->target.count)
        return false;
    for (uint32_t i = 0; i < lambda->target.count; i++)
        if (!does_argument_fit(lambda, i))
            return false;
    return wanted->type == 'V' || (!vm_is_primitive(given) && !vm_is_primitive(wanted)) ||
           is_convertible(lambda->site->thread, given, wanted);
}

static bool is_erasure(const VmSignature *erased, const VmSignature *exact)
{
    if (erased->count != exact->count)
        return false;
    for (uint32_t i = 0; i < exact->count; i++)
        if (!is_assignable(exact->parameters[i], erased->parameters[i]))
            return false;
    return is_assignable(exact->result, erased->result);
}

static bool do_types_fit(const VmLambda *lambda)
{
    for (uint32_t i = 0; i < lambda->erased_count; i++)
        if (!is_erasure(&lambda->erased[i], &lambda->exact))
            return false;
    return lambda->method->argument_slots <= MOST_SLOTS && does_target_fit(lambda);
}

/* Whether a nestmate's instruction calls the target just as the method handle would. */
static bool is_plain_target(const VmLambda *lambda)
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

/* The library gives other methods to a lambda that is Serializable by accident, and describes an
 * inherited target in its own way. */
static bool settle_serialization(VmLambda *lambda)
{
    bool has_interface = false;

    for (uint32_t i = 0; i < lambda->interface_count; i++)
        has_interface |= vm_is_subtype(lambda->interfaces[i], vm_known[VM_SERIALIZABLE]);
    if (!lambda->is_serializable)
        return !has_interface;
    return lambda->method->lk.owner == lambda->reference.cls &&
           (has_interface || add_interface(lambda, vm_known[VM_SERIALIZABLE]));
}

/* Another class could not name a hidden one. The properties change the library's classes. */
static bool is_plain_site(const VmSite *site)
{
    static const char *const special_names[] = {"finalize", "writeReplace", NULL};

    return !site->from->is_hidden && site->name->text[0] != '<' &&
           !g_strv_contains(special_names, site->name->text) &&
           !vm_property("jdk.internal.lambda.dumpProxyClasses") &&
           !vm_property("jdk.internal.lambda.disableEagerInitialization");
}

/* A lambda that captures nothing is one object, which the site passes through a method. Its
 * constructor would do nothing. */
static bool link_to_constant(VmThread *thread, VmClass *cls, VmInvoker *invoker)
{
    *invoker->appendix = vm_encode(vm_new(thread, cls));
    invoker->method = *invoker->appendix ? vm_known_method(thread, VM_UPCALL_PASS_THROUGH) : NULL;
    return invoker->method != NULL;
}

static bool link_lambda(const VmSite *site, bool has_flags, VmInvoker *invoker)
{
    VmThread *thread = site->thread;
    g_autofree VmLambda *lambda = g_new0(VmLambda, 1);

    lambda->site = site;
    if (!is_plain_site(site) || !read_arguments(lambda, has_flags) || !is_plain_target(lambda) ||
        !do_types_fit(lambda) || !settle_serialization(lambda))
        return false;
    VmClass *cls = vm_define_lambda_class(lambda);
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

bool vm_link_lambda(const VmSite *site, VmInvoker *invoker)
{
    return link_lambda(site, false, invoker);
}

bool vm_link_flagged_lambda(const VmSite *site, VmInvoker *invoker)
{
    return link_lambda(site, true, invoker);
}
