/* Loader constraints (JVMS 5.3.4): sets of loaders that must mean one class by a name. */
#include "runtime/arenas.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/modules.h"

typedef struct {
    const VmClass *cls; /* NULL until one of the loaders has loaded it */
    GPtrArray *loaders;
} Constraint;

/* Also orders entries to the dictionaries. It is never held across a safepoint. */
static GMutex lock;
static GHashTable *by_name; /* symbol to a GSList of Constraint */

static Constraint *find_constraint(const LkSymbol *name, const VmLoader *loader)
{
    for (GSList *item = by_name ? g_hash_table_lookup(by_name, name) : NULL; item;
         item = item->next)
        if (g_ptr_array_find(((Constraint *)item->data)->loaders, loader, NULL))
            return item->data;
    return NULL;
}

static Constraint *constraint_of(const LkSymbol *name, VmLoader *loader)
{
    Constraint *constraint = find_constraint(name, loader);

    if (constraint)
        return constraint;
    constraint = g_new(Constraint, 1);
    *constraint = (Constraint){vm_find_loaded_class(loader, name), g_ptr_array_new()};
    g_ptr_array_add(constraint->loaders, loader);
    by_name = by_name ? by_name : g_hash_table_new(NULL, NULL);
    g_hash_table_insert(by_name, (void *)name,
                        g_slist_prepend(g_hash_table_lookup(by_name, name), constraint));
    return constraint;
}

static bool impose(const LkSymbol *name, VmLoader *a, VmLoader *b)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    const VmClass *seen_by_a = vm_find_loaded_class(a, name);

    if (seen_by_a && seen_by_a == vm_find_loaded_class(b, name))
        return true;
    Constraint *merged = constraint_of(name, a), *kept = constraint_of(name, b);
    if (merged == kept)
        return true;
    if (kept->cls && merged->cls && kept->cls != merged->cls)
        return false;
    kept->cls = kept->cls ? kept->cls : merged->cls;
    g_ptr_array_extend_and_steal(kept->loaders, merged->loaders);
    g_hash_table_insert(by_name, (void *)name,
                        g_slist_remove(g_hash_table_lookup(by_name, name), merged));
    g_free(merged);
    return true;
}

/* The next class name in a descriptor on which loaders could disagree; its bytes are NULL at the
 * end. Only the JDK's own loaders may define java.* classes, so every loader means the same ones.
 */
static CfText next_name(const char *at)
{
    while ((at = strchr(at, 'L'))) {
        const char *start = at + 1;

        at = strchr(start, ';');
        if (!g_str_has_prefix(start, "java/"))
            return (CfText){start, (uint32_t)(at - start)};
    }
    return (CfText){0};
}

/* A class name within a descriptor, or the descriptor of the array whose element it names. */
static const LkSymbol *type_around(const LkSymbol *descriptor, CfText name)
{
    const char *start = name.bytes - 1;

    while (start > descriptor->text && start[-1] == '[')
        start--;
    return vm_symbol(
        *start == '[' ? (CfText){start, (uint32_t)(name.bytes - start) + name.length + 1} : name);
}

/* Imposes the constraints for `descriptor`, up to the first that fails; gives its type, or NULL. */
static const LkSymbol *constrain(const LkSymbol *descriptor, const LkClass *a, const LkClass *b)
{
    if (a->loader == b->loader)
        return NULL;
    for (CfText name = next_name(descriptor->text); name.bytes;
         name = next_name(name.bytes + name.length))
        if (!impose(vm_symbol(name), vm_class(a)->loader, vm_class(b)->loader))
            return type_around(descriptor, name);
    return NULL;
}

/* One side of a violated constraint, as messages speak of it. */
typedef struct {
    char *name, *loader, *place;
} Side;

static Side side_of(const LkClass *cls)
{
    return (Side){lk_class_name(cls), vm_loader_name(vm_class(cls)->loader),
                  vm_describe_module(vm_class(cls), true)};
}

static void side_clear(Side *side)
{
    g_free(side->name);
    g_free(side->loader);
    g_free(side->place);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

static char *dotted(const LkSymbol *name)
{
    return g_strdelimit(g_strdup(name->text), "/", '.');
}

bool vm_constrain_field(VmThread *thread, const LkReference *reference, const LkField *field)
{
    const LkSymbol *clash = constrain(field->descriptor, reference->from, field->owner);

    if (!clash)
        return true;
    g_auto(Side) user = side_of(reference->from), owner = side_of(field->owner);
    g_autofree char *type = dotted(clash);
    vm_throw(
        thread, VM_LINKAGE_ERROR,
        "loader constraint violation: when resolving field \"%s\" of type %s, the class loader "
        "%s of the current class, %s, and the class loader %s for the field's defining %s, %s, "
        "have different Class objects for type %s (%s; %s)",
        field->name->text, type, user.loader, user.name, owner.loader, lk_class_kind(field->owner),
        owner.name, type, user.place, owner.place);
    return false;
}

bool vm_constrain_method(VmThread *thread, const LkReference *reference, const LkMethod *method)
{
    const LkSymbol *clash = constrain(method->descriptor, reference->from, method->owner);

    if (!clash)
        return true;
    g_auto(Side) user = side_of(reference->from), owner = side_of(method->owner);
    g_autofree char *name = lk_method_name(reference->cls, method->name, method->descriptor);
    vm_throw(thread, VM_LINKAGE_ERROR,
             "loader constraint violation: when resolving %smethod '%s' the class loader %s of the "
             "current class, %s, and the class loader %s for the method's defining class, %s, have "
             "different Class objects for the type %s used in the signature (%s; %s)",
             reference->is_interface ? "interface " : "", name, user.loader,
             reference->from->name->text, owner.loader, method->owner->name->text, clash->text,
             user.place, owner.place);
    return false;
}

static bool constrain_override(VmThread *thread, const LkClass *cls, const LkMethod *method,
                               const LkMethod *inherited)
{
    const LkSymbol *clash = constrain(method->descriptor, method->owner, inherited->owner);

    if (!clash)
        return true;
    g_auto(Side) lower = side_of(method->owner), upper = side_of(inherited->owner);
    g_autofree char *class_name = lk_class_name(cls), *type = dotted(clash);
    const LkMethod *shown = lk_is_interface(inherited->owner) ? inherited : method;
    g_autofree char *name = vm_method_name(vm_method(shown));
    if (lk_is_interface(inherited->owner))
        vm_throw(
            thread, VM_LINKAGE_ERROR,
            "loader constraint violation in interface itable initialization for class %s: when "
            "selecting method '%s' the class loader %s for super interface %s, and the class "
            "loader %s of the selected method's %s, %s have different Class objects for the "
            "type %s used in the signature (%s; %s)",
            class_name, name, upper.loader, upper.name, lower.loader, lk_class_kind(method->owner),
            lower.name, type, upper.place, lower.place);
    else
        vm_throw(
            thread, VM_LINKAGE_ERROR,
            "loader constraint violation for class %s: when selecting overriding method '%s' "
            "the class loader %s of the selected method's type %s, and the class loader %s for "
            "its super type %s have different Class objects for the type %s used in the "
            "signature (%s; %s)",
            class_name, name, lower.loader, lower.name, upper.loader, upper.name, type, lower.place,
            upper.place);
    return false;
}

static bool constrain_implementations(VmThread *thread, const LkClass *cls,
                                      const LkClass *interface)
{
    for (uint32_t i = 0; i < interface->method_count; i++) {
        LkMethod *declared = interface->methods[i];
        const LkMethod *selected = next_name(declared->descriptor->text).bytes
                                       ? lk_select(cls, declared, CF_REF_INVOKE_VIRTUAL, NULL)
                                       : NULL;

        if (selected && !constrain_override(thread, cls, selected, declared))
            return false;
    }
    return true;
}

/* JVMS 5.4.2 */
bool vm_constrain_overrides(VmThread *thread, const LkClass *cls)
{
    if (lk_is_interface(cls) || cls->loader == vm_boot_loader)
        return true;
    for (uint32_t i = 0; i < cls->super->vtable_length; i++)
        if (cls->vtable[i]->owner == cls &&
            !constrain_override(thread, cls, cls->vtable[i], cls->super->vtable[i]))
            return false;
    for (uint32_t i = 0; i < cls->itable_length; i++)
        if (!constrain_implementations(thread, cls, cls->itable[i].interface))
            return false;
    return true;
}

/* Gives the class that then has the name in `loader`; NULL, and through `rival` the class that
 * must have it, when a constraint forbids the entry. */
static VmClass *enter(VmLoader *loader, VmClass *cls, const VmClass **rival)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    VmClass *present = vm_find_loaded_class(loader, cls->lk.name);

    if (present)
        return present;
    Constraint *constraint = find_constraint(cls->lk.name, loader);
    if (constraint && constraint->cls && constraint->cls != cls) {
        *rival = constraint->cls;
        return NULL;
    }
    if (constraint)
        constraint->cls = cls;
    vm_depend_on(loader->arena, cls);
    return vm_table_add(&loader->dictionary, loader, cls->lk.name, cls);
}

VmClass *vm_record_class(VmThread *thread, VmLoader *loader, VmClass *cls, bool may_race)
{
    const VmClass *rival = NULL;
    VmClass *recorded = enter(loader, cls, &rival);

    if (recorded == cls || (recorded && may_race))
        return recorded;
    g_autofree char *loader_name = vm_loader_name(loader);
    g_auto(Side) other = side_of(rival ? &rival->lk : &cls->lk);
    if (rival)
        vm_throw(thread, VM_LINKAGE_ERROR,
                 "loader constraint violation: loader %s wants to load %s %s. A different %s with "
                 "the same name was previously loaded by %s. (%s)",
                 loader_name, lk_class_kind(&cls->lk), other.name, lk_class_kind(&rival->lk),
                 other.loader, other.place);
    else
        vm_throw(thread, VM_LINKAGE_ERROR,
                 "loader %s attempted duplicate %s definition for %s. (%s)", loader_name,
                 lk_class_kind(&cls->lk), other.name, other.place);
    return NULL;
}

/* False when no loader is left. */
static bool purge(Constraint *constraint)
{
    for (guint i = constraint->loaders->len; i--;)
        if (((const VmLoader *)constraint->loaders->pdata[i])->arena->is_dead)
            g_ptr_array_remove_index_fast(constraint->loaders, i);
    if (constraint->cls && vm_is_unloading(constraint->cls))
        constraint->cls = NULL;
    if (constraint->loaders->len)
        return true;
    g_ptr_array_unref(constraint->loaders);
    g_free(constraint);
    return false;
}

void vm_purge_constraints(void)
{
    GHashTableIter iterator;
    GSList *list;

    if (!by_name)
        return;
    for (g_hash_table_iter_init(&iterator, by_name);
         g_hash_table_iter_next(&iterator, NULL, (void **)&list);) {
        for (GSList *item = list; item; item = item->next)
            item->data = purge(item->data) ? item->data : NULL;
        list = g_slist_remove_all(list, NULL);
        if (list)
            g_hash_table_iter_replace(&iterator, list);
        else
            g_hash_table_iter_remove(&iterator);
    }
}
