/* Access control (JVMS 5.4.4), and the constraints on supertypes (JVMS 5.3.5). */
#include "errors.h"
#include "lookup.h"

bool lk_check_class_access(const LkHost *host, const LkClass *from, const LkClass *to,
                           GError **error)
{
    while (to->component)
        to = to->component;
    if (!to->file || lk_same_package(from, to))
        return true;
    if (to->access & CF_ACC_PUBLIC)
        return host->module_allows(host, from, to, error);
    lk_fail(error, LK_ERROR_ILLEGAL_ACCESS, "failed to access class %C from class %C", to, from);
    return lk_explain(host, error, to, from, false);
}

static const CfAttribute *attribute_of(const LkClass *cls, CfAttributeKind kind)
{
    return cls->file ? cf_attribute_find(cls->file->attributes, kind) : NULL;
}

/* `list` is a NestMembers or PermittedSubclasses attribute of `owner`, or NULL. */
static bool lists(const LkClass *owner, const CfAttribute *list, const LkClass *cls)
{
    for (uint32_t at = 2; list && at < list->length; at += 2)
        if (cf_text_equal(cf_name(owner->file, cf_u2(list->data + at)), lk_text(cls->name)))
            return true;
    return false;
}

uint16_t lk_claimed_nest_host(const LkClass *cls)
{
    const CfAttribute *claim = attribute_of(cls, CF_ATTR_NEST_HOST);

    return claim ? cf_u2(claim->data) : 0;
}

const char *lk_nest_refusal(const LkClass *host, const LkClass *member)
{
    if (!lk_same_package(host, member))
        return "types are in different packages";
    if (!lists(host, attribute_of(host, CF_ATTR_NEST_MEMBERS), member))
        return "current type is not listed as a nest member";
    return NULL;
}

bool lk_member_is_accessible(const LkHost *host, LkClass *from, const LkClass *named,
                             LkClass *owner, uint16_t access)
{
    if (access & CF_ACC_PUBLIC || from == owner)
        return true;
    if (access & CF_ACC_PRIVATE)
        return host->nest_host(host, from) == host->nest_host(host, owner);
    if (lk_same_package(from, owner))
        return true;
    return access & CF_ACC_PROTECTED && lk_is_subclass(from, owner) &&
           (access & CF_ACC_STATIC || lk_is_subclass(named, from) || lk_is_subclass(from, named));
}

static bool permits(const LkHost *host, const LkClass *super, const LkClass *cls)
{
    const CfAttribute *permitted = attribute_of(super, CF_ATTR_PERMITTED_SUBCLASSES);

    return !permitted || (host->same_module(host, super, cls) &&
                          (cls->access & CF_ACC_PUBLIC || lk_same_package(super, cls)) &&
                          lists(super, permitted, cls));
}

static bool check_supertype_access(const LkHost *host, const LkClass *cls, const LkClass *super,
                                   GError **error)
{
    const char *role = lk_is_interface(super) ? "superinterface" : "superclass";
    bool is_abstract = !lk_is_interface(super) && super->access & CF_ACC_ABSTRACT;

    if (lk_check_class_access(host, cls, super, NULL))
        return true;
    if (!(super->access & CF_ACC_PUBLIC)) {
        lk_fail(error, LK_ERROR_ILLEGAL_ACCESS, "class %C cannot access its %s%s %C", cls,
                is_abstract ? "abstract " : "", role, super);
        return lk_explain(host, error, cls, super, false);
    }
    lk_check_class_access(host, cls, super, error);
    g_prefix_error(error, "%s%s check failed: ", role, lk_is_interface(super) ? "" : " access");
    return false;
}

static bool check_superclass(const LkHost *host, const LkClass *cls, GError **error)
{
    const LkError changed = LK_ERROR_INCOMPATIBLE_CLASS_CHANGE;
    const LkClass *super = cls->super;

    if (lk_is_interface(super))
        return lk_fail(error, changed, "class %C has interface %C as super class", cls, super);
    if (super->access & CF_ACC_FINAL)
        return lk_fail(error, changed, "class %C cannot inherit from final class %C", cls, super);
    if (!permits(host, super, cls))
        return lk_fail(error, changed, "class %C cannot inherit from sealed class %C", cls, super);
    return check_supertype_access(host, cls, super, error);
}

static bool check_interface_kind(const LkHost *host, const LkClass *cls, const LkClass *interface,
                                 GError **error)
{
    if (lk_is_interface(interface))
        return true;
    lk_fail(error, LK_ERROR_INCOMPATIBLE_CLASS_CHANGE,
            "class %C can not implement %C, because it is not an interface", cls, interface);
    return lk_explain(host, error, NULL, interface, false);
}

static bool check_interface(const LkHost *host, const LkClass *cls, const LkClass *interface,
                            GError **error)
{
    if (!permits(host, interface, cls))
        return lk_fail(error, LK_ERROR_INCOMPATIBLE_CLASS_CHANGE,
                       "class %C cannot %s sealed interface %C", cls,
                       lk_is_interface(cls) ? "extend" : "implement", interface);
    return check_supertype_access(host, cls, interface, error);
}

/* Of several faults, this order reports the one that HotSpot does. */
bool lk_check_supertypes(const LkHost *host, const LkClass *cls, GError **error)
{
    for (uint32_t i = 0; i < cls->interface_count; i++)
        if (!check_interface_kind(host, cls, cls->interfaces[i], error))
            return false;
    if (cls->super && !check_superclass(host, cls, error))
        return false;
    for (uint32_t i = cls->interface_count; i-- > 0;)
        if (!check_interface(host, cls, cls->interfaces[i], error))
            return false;
    return true;
}
