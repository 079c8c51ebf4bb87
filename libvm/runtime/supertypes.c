/* Loading the supertypes of a class that is being defined, and finding circles (JVMS 5.3.5).
 *
 * Threads that each hold their loader's lock for one class of a circle would wait for each other
 * for ever. So every wait for a supertype is on record, and the one that would close a circle
 * fails instead. */
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/threads.h"

typedef struct {
    GList link; /* in `waits`; its data is this record */
    const VmThread *thread;
    const VmClass *cls;
    const LkSymbol *supertype;
} Wait;

/* It is never held across a safepoint. */
static GMutex lock;
static GQueue waits;

/* With `thread` NULL, any thread's wait counts. */
static const Wait *find_wait(const VmThread *thread, const VmLoader *loader, const LkSymbol *name)
{
    for (const GList *link = waits.head; link; link = link->next) {
        const Wait *wait = link->data;

        if (wait->cls->lk.name == name && wait->cls->loader == loader &&
            (!thread || wait->thread == thread))
            return wait;
    }
    return NULL;
}

/* The class whose loading `wait` would make depend on itself, or NULL. */
static const LkSymbol *find_circle(const Wait *wait)
{
    const VmClass *cls = wait->cls;
    const Wait *step = wait;

    /* A circle through several loaders shows only when the thread defines a class again. */
    if (find_wait(wait->thread, cls->loader, cls->lk.name))
        return cls->lk.name;
    for (uint32_t steps = 0; step && steps <= waits.length; steps++) {
        if (step->supertype == cls->lk.name)
            return wait->supertype;
        step = find_wait(NULL, cls->loader, step->supertype);
    }
    return NULL;
}

static VmClass *wait_for(VmThread *thread, const VmClass *cls, const LkSymbol *supertype)
{
    Wait wait = {{.data = &wait}, thread, cls, supertype};

    g_mutex_lock(&lock);
    const LkSymbol *circular = find_circle(&wait);
    if (!circular)
        g_queue_push_head_link(&waits, &wait.link);
    g_mutex_unlock(&lock);
    if (circular) {
        vm_throw(thread, VM_CLASS_CIRCULARITY_ERROR, "%s", circular->text);
        return NULL;
    }
    VmClass *super = vm_load_class(thread, cls->loader, supertype);
    g_mutex_lock(&lock);
    g_queue_unlink(&waits, &wait.link);
    g_mutex_unlock(&lock);
    return super;
}

bool vm_check_depth(VmThread *thread, size_t room)
{
    if ((const char *)__builtin_frame_address(0) >= thread->c_stack_limit + room)
        return true;
    vm_throw_stack_overflow(thread);
    return false;
}

static LkClass *load_supertype(VmThread *thread, const VmClass *cls, uint16_t index)
{
    const LkSymbol *name = vm_class_symbol(cls, cf_name(cls->lk.file, index));
    VmClass *super = name == cls->lk.name ? NULL : vm_find_loaded_class(cls->loader, name);

    if (!super && vm_check_depth(thread, 0))
        super = wait_for(thread, cls, name);
    return super ? &super->lk : NULL;
}

bool vm_load_supertypes(VmThread *thread, CfArena *arena, VmClass *cls)
{
    const CfClass *file = cls->lk.file;

    cls->lk.interface_count = file->interface_count;
    cls->lk.interfaces = cf_arena_array(arena, LkClass *, file->interface_count);
    for (uint32_t i = 0; i < file->interface_count && !vm_failed(thread); i++)
        cls->lk.interfaces[i] = load_supertype(thread, cls, file->interfaces[i]);
    if (file->super_index && !vm_failed(thread))
        cls->lk.super = load_supertype(thread, cls, file->super_index);
    return !vm_failed(thread);
}
