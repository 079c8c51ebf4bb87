/* Who is calling: caller-sensitive methods, and the stack inspection of access control. */
#include "jdk/reflection.h"
#include "jdk/stack/internal.h"
#include "jni/env.h"
#include "runtime/exceptions.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"

/* The locals of executePrivileged(action, context, caller). It keeps both live across its call. */
enum { PRIVILEGED_CONTEXT_SLOT = 1, PRIVILEGED_CALLER_SLOT = 2 };

/* Frame 0 is getCallerClass, and frame 1 the method that asks. Null when C called that method. */
static VmObject *caller_class(VmThread *thread)
{
    VmFrames frames = vm_frames(thread);

    for (int depth = 0; vm_frames_next(&frames); depth++) {
        VmMethod *method = frames.frame.method;
        if (depth > 1 && !vm_has_trait(method, VM_TRAIT_FORWARDS))
            return vm_mirror(vm_method_owner(method));
        if (depth == 1 && !vm_has_trait(method, VM_TRAIT_CALLER_SENSITIVE)) {
            vm_throw(thread, VM_INTERNAL_ERROR, "CallerSensitive annotation expected at frame 1");
            break;
        }
    }
    return NULL;
}

VM_EXPORT(jclass, JVM_GetCallerClass, JNIEnv *env)
{
    VM_ENTER(thread, env);
    return vm_local(thread, caller_class(thread));
}

VM_EXPORT(jobjectArray, JVM_GetClassContext, JNIEnv *env)
{
    VM_ENTER(thread, env);
    g_autoptr(GPtrArray) classes = g_ptr_array_new();

    for (VmFrames f = vm_frames(thread); vm_frames_next(&f);)
        if (!vm_is_native(f.frame.method) && !vm_has_trait(f.frame.method, VM_TRAIT_FORWARDS))
            g_ptr_array_add(classes, vm_method_owner(f.frame.method));
    return vm_local(thread, vm_new_mirror_array(thread, classes));
}

VM_EXPORT(jobject, JVM_LatestUserDefinedLoader, JNIEnv *env)
{
    VM_ENTER(thread, env);
    for (VmFrames f = vm_frames(thread); vm_frames_next(&f);) {
        const VmClass *owner = vm_method_owner(f.frame.method);
        if (!vm_loader_is_privileged(owner->loader) && !owner->skips_checks)
            return vm_local(thread, vm_deref(owner->loader->object));
    }
    return NULL;
}

/* Adds a class for each run of frames in one protection domain, down to the newest doPrivileged.
 * Returns a handle of the context given to that call, or NULL when there is no such call. */
static VmHandle collect_domains(VmThread *thread, GPtrArray *classes)
{
    const VmObject *previous = NULL;

    for (VmFrames f = vm_frames(thread); vm_frames_next(&f);) {
        bool is_privileged = vm_has_trait(f.frame.method, VM_TRAIT_PRIVILEGED);
        const VmObject *caller =
            is_privileged ? vm_decode(vm_frame_reference(&f.frame, PRIVILEGED_CALLER_SLOT)) : NULL;
        VmClass *cls = caller ? vm_mirror_class(caller) : vm_method_owner(f.frame.method);
        const VmObject *domain = vm_protection_domain(cls);

        if (domain && domain != previous) {
            g_ptr_array_add(classes, cls);
            previous = domain;
        }
        if (is_privileged)
            return vm_root(thread,
                           vm_decode(vm_frame_reference(&f.frame, PRIVILEGED_CONTEXT_SLOT)));
    }
    return NULL;
}

/* Null for none. */
static VmObject *new_domain_array(VmThread *thread, const GPtrArray *classes)
{
    if (classes->len == 0)
        return NULL;
    VmHandle domains = vm_new_blank_array(thread, VM_PROTECTION_DOMAIN, classes->len);

    for (guint i = 0; domains && i < classes->len; i++)
        vm_array_store(vm_deref(domains), i, vm_protection_domain(classes->pdata[i]));
    return vm_deref(domains);
}

/* Null when only the JDK's own code has run since a plain doPrivileged. */
VM_EXPORT(jobject, JVM_GetStackAccessControlContext, JNIEnv *env, jclass unused G_GNUC_UNUSED)
{
    VM_ENTER(thread, env);
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    VmHandle privileged = collect_domains(thread, classes);

    if (classes->len == 0 && privileged && !*privileged)
        return NULL;
    VmHandle context = vm_new_blank(thread, VM_ACCESS_CONTROL_CONTEXT);
    if (!context || !vm_set_field(thread, context, vm_offsets.context_domains,
                                  new_domain_array(thread, classes)))
        return NULL;
    vm_store_ref(vm_deref(context), vm_offsets.context_privileged, vm_deref(privileged));
    VM_FIELD(bool, vm_deref(context), vm_offsets.context_is_privileged) = privileged != NULL;
    VM_FIELD(bool, vm_deref(context), vm_offsets.context_is_authorized) = true;
    return (jobject)context;
}

VM_EXPORT(jobject, JVM_GetInheritedAccessControlContext, JNIEnv *env, jclass unused G_GNUC_UNUSED)
{
    VM_ENTER(thread, env);
    const VmObject *object = vm_decode(thread->object);

    return object ? vm_local(thread, vm_load_ref(object, vm_offsets.thread_access_context)) : NULL;
}

static VmValue get_caller_class(VmThread *thread, VmValue *args G_GNUC_UNUSED)
{
    return vm_object_value(caller_class(thread));
}

/* The call has done its work by keeping its argument live until now. */
static bool keep_alive(VmThread *thread G_GNUC_UNUSED, VmValue *args G_GNUC_UNUSED)
{
    return true;
}

const VmBinding vm_caller_bindings[] = {
    {"getCallerClass", .builtin = get_caller_class},
    {0},
};

const VmBinding vm_access_controller_bindings[] = {
    {"ensureMaterializedForStackWalk", .intrinsic = keep_alive},
    {0},
};
