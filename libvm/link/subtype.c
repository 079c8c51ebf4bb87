#include <jvmkit/link.h>

LkInterface *lk_find_interface(const LkClass *cls, const LkClass *interface)
{
    LkInterface *row = lk_likely_interface(cls, lk_interface_bit(interface));

    if (!row || row->interface == interface)
        return row;
    for (uint32_t i = (uint32_t)__builtin_popcountll(cls->interface_bits); i < cls->itable_length;
         i++)
        if (cls->itable[i].interface == interface)
            return &cls->itable[i];
    return NULL;
}

bool lk_is_subclass(const LkClass *cls, const LkClass *ancestor)
{
    if (ancestor->depth < LK_DISPLAY_SIZE)
        return cls->display[ancestor->depth] == ancestor;
    while (cls->depth > ancestor->depth)
        cls = cls->super;
    return cls == ancestor;
}

bool lk_is_subtype(const LkClass *from, const LkClass *to)
{
    for (; to->component; from = from->component, to = to->component)
        if (!from->component)
            return false;
    if (lk_is_interface(to))
        return from == to || lk_find_interface(from, to);
    return lk_is_subclass(from, to);
}
