/* What the initialisation of a class consists of (JVMS 5.5). */
#include <jvmkit/link.h>

static bool declares_default_method(const LkClass *interface)
{
    for (uint32_t i = 0; i < interface->method_count; i++)
        if (!(interface->methods[i]->access & (CF_ACC_ABSTRACT | CF_ACC_STATIC)))
            return true;
    return false;
}

/* `seen` has a flag for each itable row of `root`, so a lattice of interfaces takes linear time. */
static void add_interfaces(const LkClass *root, const LkClass *cls, bool *seen, GPtrArray *order)
{
    for (uint32_t i = 0; i < cls->interface_count; i++) {
        LkClass *interface = cls->interfaces[i];
        ptrdiff_t row = lk_find_interface(root, interface) - root->itable;

        if (seen[row])
            continue;
        seen[row] = true;
        add_interfaces(root, interface, seen, order);
        if (declares_default_method(interface))
            g_ptr_array_add(order, interface);
    }
}

GPtrArray *lk_initialized_first(const LkClass *cls)
{
    GPtrArray *order = g_ptr_array_new();

    if (!cls->super || lk_is_interface(cls))
        return order;
    g_autofree bool *seen = g_new0(bool, cls->itable_length + 1);
    g_ptr_array_add(order, cls->super);
    add_interfaces(cls, cls, seen, order);
    return order;
}

LkMethod *lk_class_initializer(const LkClass *cls)
{
    /* Compilers put it last. */
    for (uint32_t i = cls->method_count; i-- > 0;) {
        LkMethod *method = cls->methods[i];

        if (cf_text_is(lk_text(method->name), "<clinit>") &&
            cf_text_is(lk_text(method->descriptor), "()V"))
            return method;
    }
    return NULL;
}
