/* Object, Class, System, Thread, Reference, and the smallest helpers of java.util.Objects. */
#include "jdk/intrinsics/intrinsic.h"
#include "runtime/exceptions.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/log.h"
#include "runtime/objects.h"
#include "runtime/threads.h"

INTRINSIC(identity_hash)
{
    return give(args, vm_int(args[0].ref ? vm_identity_hash(object_at(args, 0)) : 0));
}

INTRINSIC(get_class)
{
    return give(args, vm_ref(*vm_class_of(object_at(args, 0))->mirror));
}

static bool is_cloneable(const VmClass *cls)
{
    return cls->shape != VM_SHAPE_REFERENCE && vm_is_subtype(cls, vm_known[VM_CLONEABLE]);
}

INTRINSIC(clone_in_buffer)
{
    const VmObject *original = object_at(args, 0);
    const VmClass *cls = vm_class_of(original);
    size_t size = vm_object_size(original, cls);
    VmObject *copy =
        is_cloneable(cls) && !cls->has_finalizer ? vm_try_allocate(thread, cls, size) : NULL;

    if (copy)
        vm_copy_contents(copy, original, size);
    return give_new(args, copy);
}

static VmValue clone_object(VmThread *thread, VmValue *args)
{
    const VmClass *cls = vm_class_of(object_at(args, 0));

    if (is_cloneable(cls))
        return vm_object_value(vm_clone(thread, &args[0].ref));
    g_autofree char *name = vm_class_name(cls);
    vm_throw(thread, VM_CLONE_NOT_SUPPORTED_EXCEPTION, "%s", name);
    return VM_VOID;
}

static VmValue wait_on(VmThread *thread, VmValue *args)
{
    return vm_int(vm_wait(thread, &args[0].ref, args[1].j));
}

static VmValue notify_one(VmThread *thread, VmValue *args)
{
    return vm_int(vm_notify(thread, object_at(args, 0), false));
}

static VmValue notify_all(VmThread *thread, VmValue *args)
{
    return vm_int(vm_notify(thread, object_at(args, 0), true));
}

static const VmClass *class_at(const VmValue *args, size_t index)
{
    return vm_mirror_class(object_at(args, index));
}

INTRINSIC(is_instance)
{
    return give(args, vm_int(vm_is_instance(object_at(args, 1), class_at(args, 0))));
}

INTRINSIC(cast)
{
    return (!args[1].ref || vm_is_instance(object_at(args, 1), class_at(args, 0))) &&
           give(args, args[1]);
}

INTRINSIC(is_assignable_from)
{
    return args[1].ref && give(args, vm_int(vm_is_subtype(class_at(args, 1), class_at(args, 0))));
}

INTRINSIC(is_array)
{
    return give(args, vm_int(vm_is_array(class_at(args, 0))));
}

INTRINSIC(is_interface)
{
    return give(args, vm_int(lk_is_interface(&class_at(args, 0)->lk)));
}

INTRINSIC(is_primitive)
{
    return give(args, vm_int(vm_is_primitive(class_at(args, 0))));
}

INTRINSIC(get_superclass)
{
    const VmClass *cls = class_at(args, 0), *super = vm_super(cls);

    return give(args, vm_ref(super && !lk_is_interface(&cls->lk) ? *super->mirror : 0));
}

INTRINSIC(nano_time)
{
    return give(args, vm_long(vm_nano_time()));
}

INTRINSIC(current_time_millis)
{
    return give(args, vm_long(g_get_real_time() / 1000));
}

INTRINSIC(current_thread)
{
    return give(args, vm_ref(thread->object));
}

INTRINSIC(spin_wait)
{
    __builtin_ia32_pause();
    return give(args, VM_VOID);
}

/* Its bytecode would read the referent as a strong field, behind the collector's back. */
INTRINSIC(get_referent)
{
    const VmObject *reference = object_at(args, 0);

    return give(args,
                vm_object_value(vm_load_weak(reference, vm_slot(reference, vm_layout.referent))));
}

INTRINSIC(refers_to)
{
    return give(args, vm_int(*vm_slot(object_at(args, 0), vm_layout.referent) == args[1].ref));
}

INTRINSIC(require_non_null)
{
    return args[0].ref && give(args, args[0]);
}

INTRINSIC(check_index)
{
    return args[0].i >= 0 && args[0].i < args[1].i && give(args, args[0]);
}

static const VmBinding object_methods[] = {
    {"hashCode", NULL, identity_hash, NULL},
    {"getClass", NULL, get_class, NULL},
    {"clone", NULL, clone_in_buffer, clone_object},
    {"wait", "(J)V", NULL, wait_on},
    {"notify", NULL, NULL, notify_one},
    {"notifyAll", NULL, NULL, notify_all},
    {0},
};

static const VmBinding class_methods[] = {
    {"isInstance", NULL, is_instance, NULL},
    {"cast", NULL, cast, NULL},
    {"isAssignableFrom", NULL, is_assignable_from, NULL},
    {"isArray", NULL, is_array, NULL},
    {"isInterface", NULL, is_interface, NULL},
    {"isPrimitive", NULL, is_primitive, NULL},
    {"getSuperclass", NULL, get_superclass, NULL},
    {0},
};

static const VmBinding system_methods[] = {
    {"identityHashCode", NULL, identity_hash, NULL},
    {"nanoTime", NULL, nano_time, NULL},
    {"currentTimeMillis", NULL, current_time_millis, NULL},
    {0},
};

static const VmBinding thread_methods[] = {
    {"currentThread", NULL, current_thread, NULL},
    {"onSpinWait", NULL, spin_wait, NULL},
    {0},
};

static const VmBinding reference_methods[] = {
    {"get", NULL, get_referent, NULL},
    {"refersTo", NULL, refers_to, NULL},
    {0},
};

static const VmBinding objects_methods[] = {
    {"requireNonNull", NULL, require_non_null, NULL},
    {"checkIndex", "(II)I", check_index, NULL},
    {0},
};

static const VmBinding preconditions_methods[] = {
    {"checkIndex", "(IILjava/util/function/BiFunction;)I", check_index, NULL},
    {0},
};

const VmClassBindings vm_core_bindings[] = {
    {"java/lang/Object", object_methods},
    {"java/lang/Class", class_methods},
    {"java/lang/System", system_methods},
    {"java/lang/Thread", thread_methods},
    {"java/lang/ref/Reference", reference_methods},
    {"java/util/Objects", objects_methods},
    {"jdk/internal/util/Preconditions", preconditions_methods},
    {0},
};
