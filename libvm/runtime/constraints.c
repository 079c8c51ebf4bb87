/* Loader constraints (JVMS 5.3.4): sets of loaders that must mean one class by a name. */
#include "runtime/arenas.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"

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

static void throw_disagreement(VmThread *thread, const LkSymbol *name, const VmClass *a,
                               const VmClass *b, const char *action)
{
    g_autofree char *name_a = vm_class_name(a), *loader_a = vm_loader_name(a->loader);
    g_autofree char *name_b = vm_class_name(b), *loader_b = vm_loader_name(b->loader);

    vm_throw(thread, VM_LINKAGE_ERROR,
             "loader constraint violation: when %s, the class loader %s of %s and the class loader "
             "%s of %s have different Class objects for the type %s used in the signature",
             action, loader_a, name_a, loader_b, name_b, name->text);
}

bool vm_constrain(VmThread *thread, const LkSymbol *descriptor, const VmClass *a, const VmClass *b,
                  const char *action)
{
    if (a->loader == b->loader)
        return true;
    for (const char *at = strchr(descriptor->text, 'L'); at; at = strchr(at, 'L')) {
        const char *start = at + 1;
        at = strchr(start, ';');
        /* Only the JDK's own loaders may define these, so every loader means the same. */
        if (g_str_has_prefix(start, "java/"))
            continue;
        const LkSymbol *name = vm_symbol((CfText){start, (uint32_t)(at - start)});
        if (!impose(name, a->loader, b->loader)) {
            throw_disagreement(thread, name, a, b, action);
            return false;
        }
    }
    return true;
}

/* NULL when a constraint forbids it. */
static VmClass *enter(VmLoader *loader, VmClass *cls)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    VmClass *present = vm_find_loaded_class(loader, cls->lk.name);
    Constraint *constraint = find_constraint(cls->lk.name, loader);

    if (present)
        return present;
    if (constraint && constraint->cls && constraint->cls != cls)
        return NULL;
    if (constraint)
        constraint->cls = cls;
    vm_depend_on(loader->arena, cls);
    return vm_table_add(&loader->dictionary, loader, cls->lk.name, cls);
}

VmClass *vm_record_class(VmThread *thread, VmLoader *loader, VmClass *cls)
{
    VmClass *recorded = enter(loader, cls);

    if (!recorded) {
        g_autofree char *loader_name = vm_loader_name(loader), *name = vm_class_name(cls);
        vm_throw(thread, VM_LINKAGE_ERROR,
                 "loader constraint violation: loader %s wants to load class %s. A different class "
                 "with the same name was previously loaded by a loader that it is linked to.",
                 loader_name, name);
    }
    return recorded;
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
