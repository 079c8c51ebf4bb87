/* Method selection (JVMS 5.4.6). */
#include "errors.h"
#include "lookup.h"

/* `selected` is the abstract method that was found, or NULL. */
static LkMethod *fail_abstract(const LkClass *receiver, const LkMethod *resolved,
                               const LkMethod *selected, GError **error)
{
    if (!error)
        return NULL;
    g_autofree char *signature = lk_method_name(NULL, resolved->name, resolved->descriptor);
    g_autofree char *other =
        selected && selected != resolved
            ? lk_method_name(selected->owner, selected->name, selected->descriptor)
            : NULL;
    g_autofree char *remark =
        other ? g_strdup_printf(" Selected method is 'abstract %s'.", other) : NULL;

    lk_fail(error, LK_ERROR_ABSTRACT_METHOD,
            "Receiver class %C does not define or inherit an implementation of the resolved method "
            "'%s%s' of %s %C.%s",
            receiver, resolved->access & CF_ACC_ABSTRACT ? "abstract " : "", signature,
            lk_class_kind(resolved->owner), resolved->owner, remark ? remark : "");
    return NULL;
}

static LkMethod *require_concrete(const LkClass *receiver, const LkMethod *resolved,
                                  LkMethod *selected, GError **error)
{
    return selected->access & CF_ACC_ABSTRACT ? fail_abstract(receiver, resolved, selected, error)
                                              : selected;
}

/* Appends the competing default methods of `cls` and its supertypes, in the order declared. */
static void list_conflicts(GString *out, const LkClass *receiver, const LkClass *cls,
                           const LkMethod *resolved, GHashTable *seen)
{
    if (!cls || !g_hash_table_add(seen, (void *)cls))
        return;
    const LkMethod *method =
        lk_is_interface(cls) ? lk_declared_method(cls, resolved->name, resolved->descriptor) : NULL;
    if (method && method->index != LK_NO_INDEX && !(method->access & CF_ACC_ABSTRACT) &&
        lk_is_maximally_specific(receiver, method))
        g_string_append_printf(out, " %s.%s", cls->name->text, method->name->text);
    list_conflicts(out, receiver, cls->super, resolved, seen);
    for (uint32_t i = 0; i < cls->interface_count; i++)
        list_conflicts(out, receiver, cls->interfaces[i], resolved, seen);
}

LkMethod *lk_select_default(const LkClass *receiver, const LkMethod *resolved, CfRefKind kind,
                            GError **error)
{
    LkDefaults found = lk_find_defaults(receiver, resolved->name, resolved->descriptor);

    if (!found.conflicting)
        return found.concrete ? found.concrete : fail_abstract(receiver, resolved, NULL, error);
    g_autoptr(GString) conflicts = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    list_conflicts(conflicts, receiver, receiver, resolved, seen);
    /* For invokeinterface HotSpot throws this subclass of the error that JVMS 6.5 names. */
    lk_fail(error,
            kind == CF_REF_INVOKE_INTERFACE ? LK_ERROR_ABSTRACT_METHOD
                                            : LK_ERROR_INCOMPATIBLE_CLASS_CHANGE,
            "Conflicting default methods:%s", conflicts->str);
    return NULL;
}

static LkMethod *select_implementation(const LkClass *receiver, const LkMethod *resolved,
                                       CfRefKind kind, GError **error)
{
    const LkClass *c = receiver;

    do {
        LkMethod *method = lk_declared_method(c, resolved->name, resolved->descriptor);
        c = c->super;
        if (!method || method->access & (CF_ACC_STATIC | CF_ACC_PRIVATE))
            continue;
        if (method->access & CF_ACC_PUBLIC || kind != CF_REF_INVOKE_INTERFACE)
            return require_concrete(receiver, resolved, method, error);
        lk_fail(error, LK_ERROR_ILLEGAL_ACCESS, "%M",
                &(LkMethod){(LkClass *)receiver, method->name, method->descriptor, NULL, 0, 0});
        return NULL;
    } while (c);
    return lk_select_default(receiver, resolved, kind, error);
}

static LkMethod *select_by_interface(const LkClass *receiver, const LkMethod *resolved,
                                     CfRefKind kind, GError **error)
{
    const LkInterface *row = lk_find_interface(receiver, resolved->owner);

    if (!row) {
        lk_fail(error, LK_ERROR_INCOMPATIBLE_CLASS_CHANGE,
                "Class %C does not implement the requested interface %C", receiver,
                resolved->owner);
        return NULL;
    }
    LkMethod *method = __atomic_load_n(&row->selected[resolved->index], __ATOMIC_RELAXED);
    if (method)
        return method;
    method = select_implementation(receiver, resolved, kind, error);
    /* Both kinds of call read the row, and invokeinterface runs only public methods. */
    if (method && method->access & CF_ACC_PUBLIC)
        __atomic_store_n(&row->selected[resolved->index], method, __ATOMIC_RELAXED);
    return method;
}

LkMethod *lk_select(const LkClass *receiver, LkMethod *resolved, CfRefKind kind, GError **error)
{
    if (resolved->index != LK_NO_INDEX && lk_is_interface(resolved->owner))
        return select_by_interface(receiver, resolved, kind, error);
    return require_concrete(
        receiver, resolved,
        resolved->index == LK_NO_INDEX ? resolved : receiver->vtable[resolved->index], error);
}
