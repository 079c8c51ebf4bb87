/* The VM as the host of libvm/link: nests and modules for it, and Java errors from it. */
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/modules.h"
#include "runtime/pool.h"
#include "runtime/text.h"

VmClass *vm_nest_host(VmThread *thread, VmClass *cls)
{
    if (cls->nest_host)
        return cls->nest_host;
    uint16_t claim = lk_claimed_nest_host(&cls->lk);
    VmClass *host = claim ? vm_resolve_class(thread, cls, claim) : NULL;
    if (vm_pending_is(thread, VM_VIRTUAL_MACHINE_ERROR))
        return NULL;
    vm_catch(thread);
    if (!host || lk_nest_refusal(&host->lk, &cls->lk))
        host = cls;
    cls->nest_host = host;
    return host;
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

/* Why the claim of `cls` to a nest failed; NULL when it has made none that did. */
static char *describe_nest_failure(const VmClass *cls)
{
    uint16_t claim = cls->nest_host == cls && !cls->is_hidden ? lk_claimed_nest_host(&cls->lk) : 0;

    if (!claim)
        return NULL;
    const VmClass *host = vm_resolved_class(cls, claim);
    const VmObject *error = vm_resolution_error(cls, claim);
    CfText claimed = cf_name(cls->lk.file, claim);
    g_autofree char *name = vm_class_name(cls);
    g_autofree char *host_name = g_strndup(claimed.bytes, claimed.length);
    if (error) {
        g_autofree char *cause = vm_describe_throwable(error);
        return g_strdup_printf("Nest host resolution of %s with host %s failed: %s", name,
                               host_name, cause);
    }
    const char *refusal = host ? lk_nest_refusal(&host->lk, &cls->lk) : NULL;
    if (!refusal)
        return NULL;
    g_autofree char *loader = vm_loader_name(cls->loader);
    g_autofree char *host_loader = vm_loader_name(host->loader);
    return g_strdup_printf("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
                           name, loader, g_strdelimit(host_name, "/", '.'), host_loader, refusal);
}

static void explain(G_GNUC_UNUSED const LkHost *host, GString *message, const LkClass *a,
                    const LkClass *b, bool about_nests)
{
    g_autofree char *places =
        a ? vm_describe_modules(vm_class(a), vm_class(b)) : vm_describe_module(vm_class(b), false);
    g_autofree char *first = about_nests ? describe_nest_failure(vm_class(a)) : NULL;
    g_autofree char *second = about_nests ? describe_nest_failure(vm_class(b)) : NULL;

    g_string_append_printf(message, " (%s)", places);
    if (first || second)
        g_string_append_printf(message, ", (%s%s%s)", first ? first : "",
                               first && second ? ", " : "", second ? second : "");
}

VmHost vm_host(VmThread *thread)
{
    return (VmHost){{nest_host, module_allows, same_module, explain}, thread};
}

char *vm_describe_throwable(const VmObject *throwable)
{
    g_autofree char *type = vm_class_name(vm_class_of(throwable));
    g_autofree char *message =
        vm_string_to_mutf8(vm_load_ref(throwable, vm_offsets.throwable_message));

    return g_strconcat(type, message ? ": " : NULL, message, NULL);
}

/* A failure to find a nest host, such as a full stack, is already pending and comes first. */
static void throw_link_error(VmThread *thread, const GError *error)
{
    if (!vm_failed(thread))
        vm_throw_error(thread, error);
}

bool vm_check_class_access(VmThread *thread, VmClass *from, VmClass *to)
{
    g_autoptr(GError) error = NULL;
    VmHost host = vm_host(thread);

    if (from->skips_checks || lk_check_class_access(&host.lk, &from->lk, &to->lk, &error))
        return true;
    throw_link_error(thread, error);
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
    const LkField *field = lk_resolve_field(&host.lk, &checked, &error);

    if (!field)
        throw_link_error(thread, error);
    else if (checked.from)
        vm_constrain_field(thread, reference, field);
    return vm_failed(thread) ? NULL : vm_field(field);
}

VmMethod *vm_link_method(VmThread *thread, const LkReference *reference)
{
    g_autoptr(GError) error = NULL;
    const VmHost host = vm_host(thread);
    const LkReference checked = checked_part(reference);
    const LkMethod *method = lk_resolve_method(&host.lk, &checked, &error);

    if (!method)
        throw_link_error(thread, error);
    else if (checked.from)
        vm_constrain_method(thread, reference, method);
    return vm_failed(thread) ? NULL : vm_method(method);
}
