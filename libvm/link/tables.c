/* The superclass display, the vtable (JVMS 5.4.5) and the itable. */
#include "errors.h"

static bool is_overridable_kind(const LkMethod *method)
{
    return !(method->access & (CF_ACC_STATIC | CF_ACC_PRIVATE)) && method->name->text[0] != '<';
}

static bool is_open(const LkMethod *method)
{
    return method->access & (CF_ACC_PUBLIC | CF_ACC_PROTECTED);
}

static bool can_override(const LkMethod *method, const LkMethod *inherited)
{
    return is_open(inherited) || lk_same_package(method->owner, inherited->owner);
}

/* Overriding is transitive, so it is enough to override any method that ever held the slot. */
static bool overrides_slot(const LkMethod *method, uint32_t slot)
{
    for (const LkClass *c = method->owner->super; c && slot < c->vtable_length; c = c->super)
        if (can_override(method, c->vtable[slot]))
            return true;
    return false;
}

/* Two methods share a slot only when the same methods override both. */
static bool can_share_slot(const LkMethod *method, const LkMethod *inherited, uint32_t slot)
{
    return inherited->index == slot && is_open(method) == is_open(inherited) &&
           can_override(method, inherited);
}

static bool override_slot(LkClass *cls, LkMethod **vtable, uint32_t slot, GError **error)
{
    const LkMethod *inherited = vtable[slot];
    LkMethod *method = lk_declared_method(cls, inherited->name, inherited->descriptor);

    if (!method || !is_overridable_kind(method) || !overrides_slot(method, slot))
        return true;
    if (inherited->access & CF_ACC_FINAL && can_override(method, inherited))
        return lk_fail(error, LK_ERROR_INCOMPATIBLE_CLASS_CHANGE,
                       "class %C overrides final method %C.%s%s", cls, inherited->owner,
                       inherited->name->text, inherited->descriptor->text);
    if (can_share_slot(method, inherited, slot))
        method->index = slot;
    vtable[slot] = method;
    return true;
}

static bool override_slots(LkClass *cls, LkMethod **vtable, uint32_t length, GError **error)
{
    bool may_declare[256] = {0};

    for (uint32_t i = 0; i < cls->method_count; i++)
        may_declare[(uint8_t)cls->methods[i]->name->hash] = true;
    for (uint32_t slot = 0; slot < length; slot++)
        if (may_declare[(uint8_t)vtable[slot]->name->hash] &&
            !override_slot(cls, vtable, slot, error))
            return false;
    return true;
}

static bool build_vtable(CfArena *arena, LkClass *cls, GError **error)
{
    uint32_t length = cls->super ? cls->super->vtable_length : 0;
    g_autofree LkMethod **vtable = g_new(LkMethod *, length + cls->method_count + 1);

    if (length)
        memcpy(vtable, cls->super->vtable, length * sizeof(void *));
    if (!override_slots(cls, vtable, length, error))
        return false;
    for (uint32_t i = 0; i < cls->method_count; i++) {
        LkMethod *method = cls->methods[i];
        /* A final method takes a slot all the same, where an attempt to override it is seen. */
        if (is_overridable_kind(method) && method->index == LK_NO_INDEX &&
            !(cls->access & CF_ACC_FINAL)) {
            method->index = length;
            vtable[length++] = method;
        }
        if ((method->access | cls->access) & CF_ACC_FINAL)
            method->index = LK_NO_INDEX;
    }
    cls->vtable =
        memcpy(cf_arena_array(arena, LkMethod *, length), vtable, length * sizeof(void *));
    cls->vtable_length = length;
    return true;
}

static bool number_interface_methods(LkClass *cls, GError **error)
{
    const LkClass *object = cls->super;
    g_autofree LkMethod **scratch =
        g_memdup2(object->vtable, object->vtable_length * sizeof(void *));

    if (!override_slots(cls, scratch, object->vtable_length, error))
        return false;
    for (uint32_t i = 0; i < cls->method_count; i++)
        cls->methods[i]->index = is_overridable_kind(cls->methods[i]) ? i : LK_NO_INDEX;
    cls->vtable = object->vtable;
    cls->vtable_length = object->vtable_length;
    return true;
}

static void add_interface(GPtrArray *all, LkClass *interface)
{
    if (!g_ptr_array_find(all, interface, NULL))
        g_ptr_array_add(all, interface);
}

static void add_interfaces_of(GPtrArray *all, const LkClass *cls)
{
    for (uint32_t i = 0; cls && i < cls->itable_length; i++)
        add_interface(all, cls->itable[i].interface);
}

static void build_itable(CfArena *arena, LkClass *cls)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    for (uint32_t i = 0; i < cls->interface_count; i++) {
        add_interface(all, cls->interfaces[i]);
        add_interfaces_of(all, cls->interfaces[i]);
    }
    add_interfaces_of(all, cls->super);
    for (uint32_t i = 0; i < all->len; i++)
        cls->interface_bits |= UINT64_C(1) << lk_interface_bit(all->pdata[i]);
    cls->itable = cf_arena_array(arena, LkInterface, all->len);
    cls->itable_length = (uint32_t)__builtin_popcountll(cls->interface_bits);
    for (uint32_t i = 0; i < all->len; i++) {
        LkClass *interface = all->pdata[i];
        LkInterface *row = lk_likely_interface(cls, lk_interface_bit(interface));
        if (!row || row->interface)
            row = &cls->itable[cls->itable_length++];
        row->interface = interface;
        if (!lk_is_interface(cls))
            row->selected = cf_arena_array(arena, LkMethod *, interface->method_count);
    }
}

bool lk_build_tables(CfArena *arena, LkClass *cls, GError **error)
{
    if (cls->super) {
        cls->depth = cls->super->depth + 1;
        memcpy(cls->display, cls->super->display, sizeof cls->display);
    }
    if (cls->depth < LK_DISPLAY_SIZE)
        cls->display[cls->depth] = cls;
    for (uint32_t i = 0; i < cls->method_count; i++)
        cls->methods[i]->index = LK_NO_INDEX;
    build_itable(arena, cls);
    if (cls->super && lk_is_interface(cls))
        return number_interface_methods(cls, error);
    return build_vtable(arena, cls, error);
}
