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
    return lk_fail(error, LK_ERROR_ILLEGAL_ACCESS, "failed to access class %C from class %C", to,
                   from);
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
    const CfAttribute *permitted =
        super->file ? cf_attribute_find(super->file->attributes, CF_ATTR_PERMITTED_SUBCLASSES)
                    : NULL;

    if (!permitted)
        return true;
    if (!host->same_module(host, super, cls) ||
        !(cls->access & CF_ACC_PUBLIC || lk_same_package(super, cls)))
        return false;
    for (uint32_t at = 2; at < permitted->length; at += 2)
        if (cf_text_equal(cf_name(super->file, cf_u2(permitted->data + at)), lk_text(cls->name)))
            return true;
    return false;
}

static bool check_supertype_access(const LkHost *host, const LkClass *cls, const LkClass *super,
                                   GError **error)
{
    const char *role = lk_is_interface(super) ? "superinterface" : "superclass";
    bool is_abstract = !lk_is_interface(super) && super->access & CF_ACC_ABSTRACT;

    if (lk_check_class_access(host, cls, super, NULL))
        return true;
    if (!(super->access & CF_ACC_PUBLIC))
        return lk_fail(error, LK_ERROR_ILLEGAL_ACCESS, "class %C cannot access its %s%s %C", cls,
                       is_abstract ? "abstract " : "", role, super);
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

static bool check_interface(const LkHost *host, const LkClass *cls, const LkClass *interface,
                            GError **error)
{
    const LkError changed = LK_ERROR_INCOMPATIBLE_CLASS_CHANGE;

    if (!lk_is_interface(interface))
        return lk_fail(error, changed,
                       "class %C can not implement %C, because it is not an interface", cls,
                       interface);
    if (!permits(host, interface, cls))
        return lk_fail(error, changed, "class %C cannot %s sealed interface %C", cls,
                       lk_is_interface(cls) ? "extend" : "implement", interface);
    return check_supertype_access(host, cls, interface, error);
}

bool lk_check_supertypes(const LkHost *host, const LkClass *cls, GError **error)
{
    if (cls->super && !check_superclass(host, cls, error))
        return false;
    for (uint32_t i = 0; i < cls->interface_count; i++)
        if (!check_interface(host, cls, cls->interfaces[i], error))
            return false;
    return true;
}
