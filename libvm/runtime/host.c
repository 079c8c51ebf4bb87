/* The VM as the host of libvm/link: nests and modules for it, and Java errors from it. */
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/modules.h"

static bool lists_member(const VmClass *host, const VmClass *member)
{
    const CfClass *file = host->lk.file;
    const CfAttribute *members =
        file ? cf_attribute_find(file->attributes, CF_ATTR_NEST_MEMBERS) : NULL;

    for (uint32_t at = 2; members && at < members->length; at += 2)
        if (cf_text_equal(cf_name(file, cf_u2(members->data + at)), lk_text(member->lk.name)))
            return true;
    return false;
}

VmClass *vm_nest_host(VmThread *thread, VmClass *cls)
{
    if (cls->nest_host)
        return cls->nest_host;
    const CfAttribute *claim = cf_attribute_find(cls->lk.file->attributes, CF_ATTR_NEST_HOST);
    VmClass *host = claim ? vm_resolve_class(thread, cls, cf_u2(claim->data)) : NULL;
    if (vm_pending_is(thread, VM_VIRTUAL_MACHINE_ERROR))
        return NULL;
    vm_catch(thread);
    if (!host || !lk_same_package(&host->lk, &cls->lk) || !lists_member(host, cls))
        host = cls;
    return cls->nest_host = host;
}

static LkClass *nest_host(const LkHost *host, LkClass *cls)
{
    VmThread *thread = ((const VmHost *)host)->thread;
    VmClass *found = vm_failed(thread) ? NULL : vm_nest_host(thread, vm_class(cls));

    return found ? &found->lk : cls;
}

static bool module_allows(G_GNUC_UNUSED const LkHost *host, const LkClass *from, const LkClass *to,
                          GError **error)
{
    return vm_module_allows(vm_class(from), vm_class(to), error);
}

static bool same_module(G_GNUC_UNUSED const LkHost *host, const LkClass *a, const LkClass *b)
{
    return vm_class(a)->module == vm_class(b)->module;
}

VmHost vm_host(VmThread *thread)
{
    return (VmHost){{nest_host, module_allows, same_module}, thread};
}

static void throw_link_error(VmThread *thread, const GError *error, const VmClass *from,
                             const VmClass *to)
{
    if (vm_failed(thread))
        return;
    if (error->code == LK_ERROR_ILLEGAL_ACCESS && from && to) {
        g_autofree char *modules = vm_describe_modules(from, to);
        vm_throw(thread, VM_ILLEGAL_ACCESS_ERROR, "%s (%s)", error->message, modules);
    } else {
        vm_throw_error(thread, error);
    }
}

bool vm_check_class_access(VmThread *thread, VmClass *from, VmClass *to)
{
    g_autoptr(GError) error = NULL;
    VmHost host = vm_host(thread);

    if (from->skips_checks || lk_check_class_access(&host.lk, &from->lk, &to->lk, &error))
        return true;
    while (vm_is_array(to))
        to = vm_component(to);
    throw_link_error(thread, error, to->lk.access & CF_ACC_PUBLIC ? NULL : to, from);
    return false;
}

static LkReference checked_part(const LkReference *reference)
{
    LkReference checked = *reference;

    if (checked.from && vm_class(checked.from)->skips_checks)
        checked.from = NULL;
    return checked;
}

VmField *vm_link_field(VmThread *thread, const LkReference *reference)
{
    g_autoptr(GError) error = NULL;
    const VmHost host = vm_host(thread);
    const LkReference checked = checked_part(reference);
    const VmClass *from = vm_class(checked.from);
    const LkField *field = lk_resolve_field(&host.lk, &checked, &error);

    if (!field) {
        field = lk_find_field(reference->cls, reference->name, reference->descriptor);
        throw_link_error(thread, error, from, field ? vm_class(field->owner) : NULL);
    } else if (from) {
        vm_constrain(thread, field->descriptor, from, vm_class(field->owner), "resolving a field");
    }
    return vm_failed(thread) ? NULL : vm_field(field);
}

VmMethod *vm_link_method(VmThread *thread, const LkReference *reference)
{
    g_autoptr(GError) error = NULL;
    const VmHost host = vm_host(thread);
    const LkReference checked = checked_part(reference);
    const VmClass *from = vm_class(checked.from);
    const LkMethod *method = lk_resolve_method(&host.lk, &checked, &error);

    if (!method) {
        method = lk_find_method(reference->cls, reference->name, reference->descriptor);
        throw_link_error(thread, error, from, method ? vm_class(method->owner) : NULL);
    } else if (from) {
        vm_constrain(thread, method->descriptor, from, vm_class(method->owner),
                     "resolving a method");
    }
    return vm_failed(thread) ? NULL : vm_method(method);
}
