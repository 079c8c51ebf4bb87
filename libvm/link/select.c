/* Method selection (JVMS 5.4.6). */
#include "errors.h"
#include "lookup.h"

static LkMethod *fail_abstract(const LkClass *receiver, const LkMethod *resolved, GError **error)
{
    const LkClass *owner = resolved->owner;
    g_autofree char *owner_name = lk_class_name(owner);
    g_autofree char *qualifier = g_strconcat(" ", owner_name, ".", NULL);
    g_autofree char *full = lk_method_name(owner, resolved->name, resolved->descriptor);
    g_autoptr(GString) signature = g_string_new(full);
    const char *kind = lk_is_interface(owner)            ? "interface"
                       : owner->access & CF_ACC_ABSTRACT ? "abstract class"
                                                         : "class";

    g_string_replace(signature, qualifier, " ", 1);
    lk_fail(error, LK_ERROR_ABSTRACT_METHOD,
            "Receiver class %C does not define or inherit an implementation of the resolved method "
            "'%s%s' of %s %C.",
            receiver, resolved->access & CF_ACC_ABSTRACT ? "abstract " : "", signature->str, kind,
            owner);
    return NULL;
}

LkMethod *lk_select_default(const LkClass *receiver, const LkMethod *resolved, GError **error)
{
    LkDefaults found = lk_find_defaults(receiver, resolved->name, resolved->descriptor);

    if (!found.conflicting)
        return found.concrete ? found.concrete : fail_abstract(receiver, resolved, error);
    lk_fail(error, LK_ERROR_INCOMPATIBLE_CLASS_CHANGE, "Conflicting default methods: %s.%s %s.%s",
            found.concrete->owner->name->text, resolved->name->text,
            found.conflicting->owner->name->text, resolved->name->text);
    return NULL;
}

static LkMethod *select_implementation(const LkClass *receiver, const LkMethod *resolved,
                                       GError **error)
{
    const LkClass *c = receiver;

    do {
        LkMethod *method = lk_declared_method(c, resolved->name, resolved->descriptor);
        c = c->super;
        if (!method || method->access & (CF_ACC_STATIC | CF_ACC_PRIVATE))
            continue;
        if (method->access & CF_ACC_PUBLIC)
            return method->access & CF_ACC_ABSTRACT ? fail_abstract(receiver, resolved, error)
                                                    : method;
        lk_fail(error, LK_ERROR_ILLEGAL_ACCESS, "%M", method);
        return NULL;
    } while (c);
    return lk_select_default(receiver, resolved, error);
}

static LkMethod *select_by_interface(const LkClass *receiver, const LkMethod *resolved,
                                     GError **error)
{
    const LkInterface *row = lk_find_interface(receiver, resolved->owner);

    if (!row) {
        lk_fail(error, LK_ERROR_INCOMPATIBLE_CLASS_CHANGE,
                "Class %C does not implement the requested interface %C", receiver,
                resolved->owner);
        return NULL;
    }
    LkMethod *method = __atomic_load_n(&row->selected[resolved->index], __ATOMIC_RELAXED);
    if (!method) {
        method = select_implementation(receiver, resolved, error);
        __atomic_store_n(&row->selected[resolved->index], method, __ATOMIC_RELAXED);
    }
    return method;
}

LkMethod *lk_select(const LkClass *receiver, LkMethod *resolved, GError **error)
{
    if (resolved->index != LK_NO_INDEX && lk_is_interface(resolved->owner))
        return select_by_interface(receiver, resolved, error);
    LkMethod *method =
        resolved->index == LK_NO_INDEX ? resolved : receiver->vtable[resolved->index];
    return method->access & CF_ACC_ABSTRACT ? fail_abstract(receiver, resolved, error) : method;
}
