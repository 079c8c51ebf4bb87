/* Linking (JVMS 5.4) and initialisation (JVMS 5.5) of a whole class. */
#include "jdk/invoke/shortcuts.h"
#include "runtime/calls.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/text.h"
#include "runtime/threads.h"

/* A class that failed for want of stack in the VM's own recursion would stay unusable for good. */
enum { ROOM_FOR_SUPERTYPES = 4 << 10 };

/* One lock serves as the initialisation lock of every class. No Java code runs under it. */
static GMutex lock;
static GCond finished;

bool vm_link_class(VmThread *thread, VmClass *cls)
{
    uint8_t expected = VM_CLASS_LOADED;

    if (cls->state != VM_CLASS_LOADED)
        return true;
    if (!vm_check_depth(thread, 0) || (cls->lk.super && !vm_link_class(thread, vm_super(cls))))
        return false;
    for (uint32_t i = 0; i < cls->lk.interface_count; i++)
        if (!vm_link_class(thread, vm_class(cls->lk.interfaces[i])))
            return false;
    if (!vm_verify(thread, cls) || !vm_constrain_overrides(thread, &cls->lk))
        return false;
    if (atomic_compare_exchange_strong(&cls->state, &expected, VM_CLASS_LINKED))
        vm_log_prepare(cls);
    return true;
}

static bool set_constant_fields(VmThread *thread, VmClass *cls)
{
    for (uint32_t i = 0; i < cls->lk.file->field_count; i++) {
        const LkField *field = cls->lk.fields[i];
        const CfAttribute *constant =
            cf_attribute_find(field->file->attributes, CF_ATTR_CONSTANT_VALUE);
        VmValue value;
        VmHandle root;
        if (!constant || !(field->access & CF_ACC_STATIC))
            continue;
        if (!vm_resolve_constant(thread, cls, cf_u2(constant->data), &value, &root))
            return false;
        vm_store(vm_mirror(cls), field->offset, field->descriptor->text[0], value, false);
    }
    return true;
}

static bool initialize(VmThread *thread, VmClass *cls, const VmClass *subtype);

static bool initialize_supertypes(VmThread *thread, const VmClass *cls)
{
    g_autoptr(GPtrArray) supertypes = lk_initialized_first(&cls->lk);

    for (uint32_t i = 0; i < supertypes->len; i++)
        if (!initialize(thread, vm_class(supertypes->pdata[i]), cls))
            return false;
    return true;
}

/* Keeps an account of the pending exception, as the cause of later NoClassDefFoundErrors. */
static void remember_failure(VmThread *thread, VmClass *cls)
{
    VM_SCOPE(thread);
    VmHandle failure = vm_root(thread, vm_catch(thread));
    g_autofree char *description = vm_describe_throwable(vm_deref(failure));
    g_autofree char *thread_name =
        thread->object
            ? vm_string_to_mutf8(vm_load_ref(vm_decode(thread->object), vm_offsets.thread_name))
            : NULL;

    vm_throw(thread, VM_EXCEPTION_IN_INITIALIZER_ERROR, "Exception %s [in thread \"%s\"]",
             description, thread_name ? thread_name : "");
    if (vm_pending_is(thread, VM_EXCEPTION_IN_INITIALIZER_ERROR)) {
        VmObject *account = vm_catch(thread), *original = vm_deref(failure);
        vm_store_ref(account, vm_offsets.throwable_backtrace,
                     vm_load_ref(original, vm_offsets.throwable_backtrace));
        VM_FIELD(int32_t, account, vm_offsets.throwable_depth) =
            VM_FIELD(int32_t, original, vm_offsets.throwable_depth);
        cls->initialization_error = vm_class_keep(cls, account);
    }
    vm_rethrow(thread, vm_deref(failure));
}

static bool throw_erroneous(VmThread *thread, const VmClass *cls)
{
    g_autofree char *name = vm_class_name(cls);
    g_autofree char *message = g_strconcat("Could not initialize class ", name, NULL);
    VmClass *error = vm_known_class(thread, VM_NO_CLASS_DEF_FOUND_ERROR);

    if (error)
        vm_throw_new(thread, error, message, cls->initialization_error);
    return false;
}

/* Waits for any other initialiser, and returns the state found. From LINKED, takes the job on. */
static VmClassState claim(VmThread *thread, VmClass *cls)
{
    vm_mutex_lock(thread, &lock);
    while (cls->state == VM_CLASS_INITIALIZING && cls->initializer != thread)
        vm_cond_wait(thread, &finished, &lock);
    VmClassState found = cls->state;
    if (found == VM_CLASS_LINKED) {
        cls->initializer = thread;
        cls->state = VM_CLASS_INITIALIZING;
    }
    g_mutex_unlock(&lock);
    return found;
}

static void finish(VmThread *thread, VmClass *cls, VmClassState state)
{
    vm_mutex_lock(thread, &lock);
    cls->state = state;
    cls->initializer = NULL;
    g_cond_broadcast(&finished);
    g_mutex_unlock(&lock);
}

static void run_initializer(VmThread *thread, VmClass *cls, const VmClass *subtype)
{
    const LkMethod *initializer = lk_class_initializer(&cls->lk);

    vm_log_initialize(thread, cls, subtype);
    if (initializer)
        vm_call(thread, vm_method(initializer), &VM_VOID);
    if (cls == vm_known[VM_LAMBDA_FACTORY] && !vm_failed(thread))
        vm_share_lambda_counter();
}

static bool initialize(VmThread *thread, VmClass *cls, const VmClass *subtype)
{
    if (vm_is_initialized(cls) || cls->initializer == thread)
        return true;
    if (!vm_check_depth(thread, subtype ? 0 : ROOM_FOR_SUPERTYPES) || !vm_link_class(thread, cls))
        return false;
    VmClassState found = claim(thread, cls);
    if (found != VM_CLASS_LINKED)
        return found != VM_CLASS_ERRONEOUS || throw_erroneous(thread, cls);

    if (set_constant_fields(thread, cls) && initialize_supertypes(thread, cls))
        run_initializer(thread, cls, subtype);
    if (!vm_failed(thread)) {
        finish(thread, cls, VM_CLASS_INITIALIZED);
        return true;
    }
    vm_log_initialization_failure(thread, cls);
    remember_failure(thread, cls);
    finish(thread, cls, VM_CLASS_ERRONEOUS);
    if (!vm_pending_is(thread, VM_ERROR))
        vm_wrap_pending(thread, VM_UPCALL_NEW_INITIALIZER_ERROR);
    return false;
}

bool vm_initialize(VmThread *thread, VmClass *cls)
{
    return vm_is_initialized(cls) || initialize(thread, cls, NULL);
}
