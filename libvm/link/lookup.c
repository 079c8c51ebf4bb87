#include "lookup.h"

enum { MOST_UNINDEXED = 32 };

typedef struct {
    const LkSymbol *name, *descriptor;
} Key;

typedef Key (*KeyAt)(const LkClass *cls, uint32_t position);

static Key field_key(const LkClass *cls, uint32_t position)
{
    return (Key){cls->fields[position]->name, cls->fields[position]->descriptor};
}

static Key method_key(const LkClass *cls, uint32_t position)
{
    return (Key){cls->methods[position]->name, cls->methods[position]->descriptor};
}

/* An index is at most half full. */
static uint32_t index_mask(uint32_t count)
{
    return UINT32_MAX >> (__builtin_clz(count) - 1);
}

static uint32_t hash_of(Key key)
{
    return key.name->hash * 31 + key.descriptor->hash;
}

static const uint16_t *make_index(CfArena *arena, const LkClass *cls, uint32_t count, KeyAt key_at)
{
    if (count <= MOST_UNINDEXED || count > UINT16_MAX)
        return NULL;
    uint32_t mask = index_mask(count);
    uint16_t *index = cf_arena_array(arena, uint16_t, mask + 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = hash_of(key_at(cls, i));
        while (index[at & mask])
            at++;
        index[at & mask] = (uint16_t)(i + 1);
    }
    return index;
}

void lk_index_members(CfArena *arena, LkClass *cls)
{
    cls->field_index = make_index(arena, cls, cls->field_count, field_key);
    cls->method_index = make_index(arena, cls, cls->method_count, method_key);
}

static bool is_same(Key a, Key b)
{
    return a.name == b.name && a.descriptor == b.descriptor;
}

/* The position plus 1, or 0. */
static inline uint32_t find_member(const LkClass *cls, const uint16_t *index, uint32_t count,
                                   KeyAt key_at, Key key)
{
    if (!index) {
        for (uint32_t i = 0; i < count; i++)
            if (is_same(key_at(cls, i), key))
                return i + 1;
        return 0;
    }
    uint32_t mask = index_mask(count), at = hash_of(key);
    while (index[at & mask] && !is_same(key_at(cls, index[at & mask] - 1U), key))
        at++;
    return index[at & mask];
}

LkField *lk_declared_field(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor)
{
    uint32_t found =
        find_member(cls, cls->field_index, cls->field_count, field_key, (Key){name, descriptor});

    return found ? cls->fields[found - 1] : NULL;
}

LkMethod *lk_declared_method(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor)
{
    uint32_t found =
        find_member(cls, cls->method_index, cls->method_count, method_key, (Key){name, descriptor});

    return found ? cls->methods[found - 1] : NULL;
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
