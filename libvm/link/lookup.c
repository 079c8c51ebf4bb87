#include "lookup.h"

LkField *lk_declared_field(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor)
{
    for (uint32_t i = 0; i < cls->field_count; i++) {
        LkField *field = cls->fields[i];
        if (field->name == name && field->descriptor == descriptor)
            return field;
    }
    return NULL;
}

LkMethod *lk_declared_method(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor)
{
    for (uint32_t i = 0; i < cls->method_count; i++) {
        LkMethod *method = cls->methods[i];
        if (method->name == name && method->descriptor == descriptor)
            return method;
    }
    return NULL;
}

/* Checking the flat itable first keeps a lattice of interfaces from taking exponential time. */
static bool inherits_interface_field(const LkClass *cls, const LkSymbol *name,
                                     const LkSymbol *descriptor)
{
    for (uint32_t i = 0; i < cls->itable_length; i++)
        if (lk_declared_field(cls->itable[i].interface, name, descriptor))
            return true;
    return false;
}

LkField *lk_find_field(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor)
{
    for (; cls; cls = cls->super) {
        LkField *field = lk_declared_field(cls, name, descriptor);
        if (field && field->file)
            return field;
        if (!cls->interface_count || !inherits_interface_field(cls, name, descriptor))
            continue;
        for (uint32_t i = 0; i < cls->interface_count; i++) {
            field = lk_find_field(cls->interfaces[i], name, descriptor);
            if (field)
                return field;
        }
    }
    return NULL;
}

static LkMethod *inheritable_method(const LkClass *interface, const LkSymbol *name,
                                    const LkSymbol *descriptor)
{
    LkMethod *method = lk_declared_method(interface, name, descriptor);

    return method && !(method->access & (CF_ACC_PRIVATE | CF_ACC_STATIC)) ? method : NULL;
}

bool lk_is_maximally_specific(const LkClass *cls, const LkMethod *method)
{
    for (uint32_t i = 0; i < cls->itable_length; i++) {
        const LkClass *other = cls->itable[i].interface;
        if (lk_find_interface(other, method->owner) &&
            inheritable_method(other, method->name, method->descriptor))
            return false;
    }
    return true;
}

LkDefaults lk_find_defaults(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor)
{
    LkDefaults found = {0};

    for (uint32_t i = 0; i < cls->itable_length; i++) {
        LkMethod *method = inheritable_method(cls->itable[i].interface, name, descriptor);
        if (!method || !lk_is_maximally_specific(cls, method))
            continue;
        found.any = found.any ? found.any : method;
        if (!(method->access & CF_ACC_ABSTRACT))
            *(found.concrete ? &found.conflicting : &found.concrete) = method;
    }
    return found;
}

bool lk_is_signature_polymorphic(const LkMethod *method)
{
    const uint16_t flags = CF_ACC_NATIVE | CF_ACC_VARARGS;
    const char *owner = method->owner->name->text;

    return (method->access & flags) == flags &&
           g_str_has_prefix(method->descriptor->text, "([Ljava/lang/Object;)") &&
           (g_str_equal(owner, "java/lang/invoke/MethodHandle") ||
            g_str_equal(owner, "java/lang/invoke/VarHandle"));
}

static LkMethod *polymorphic_method(const LkClass *cls, const LkSymbol *name)
{
    if (!cf_text_is(lk_text(cls->package), "java/lang/invoke"))
        return NULL;
    for (uint32_t i = 0; i < cls->method_count; i++)
        if (cls->methods[i]->name == name && lk_is_signature_polymorphic(cls->methods[i]))
            return cls->methods[i];
    return NULL;
}

LkMethod *lk_find_method(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor)
{
    const LkClass *c = cls;

    do {
        LkMethod *method = lk_declared_method(c, name, descriptor);
        method = method ? method : polymorphic_method(c, name);
        /* An interface sees only the public instance methods of Object. */
        if (method && (c == cls || !lk_is_interface(cls) ||
                       (method->access & (CF_ACC_PUBLIC | CF_ACC_STATIC)) == CF_ACC_PUBLIC))
            return method;
        c = c->super;
    } while (c);
    LkDefaults defaults = lk_find_defaults(cls, name, descriptor);
    return defaults.concrete ? defaults.concrete : defaults.any;
}
