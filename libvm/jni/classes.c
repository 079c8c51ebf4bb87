/* The JNI functions on classes, and the bridge to reflection. */
#include "jdk/reflection.h"
#include "jni/functions.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"

static jclass local_class(VmThread *thread, const VmClass *cls)
{
    return cls ? vm_jni_local(thread, vm_mirror(cls)) : NULL;
}

static jclass define_class(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                           jsize size)
{
    VM_ENTER_JAVA(thread, env);
    VmDefinition definition = {.loader = vm_loader_of(vm_unwrap(loader)),
                               .name = name,
                               .bytes = (const uint8_t *)bytes,
                               .size = (size_t)MAX(size, 0)};

    return local_class(thread, vm_define_class(thread, &definition));
}

static VmLoader *system_loader(void)
{
    return vm_loader_of(
        vm_load_ref(vm_mirror(vm_known[VM_CLASS_LOADER]), vm_offsets.system_loader));
}

/* The loader of the running native method. In JNI_OnLoad it is that of the class which loads the
 * library, and on a thread with no frames the system loader. */
static VmLoader *calling_loader(VmThread *thread)
{
    VmFrames frames = vm_frames(thread);

    if (!vm_frames_next(&frames))
        return system_loader();
    const VmClass *caller = vm_method_owner(frames.frame.method);
    if (caller != vm_known[VM_NATIVE_LIBRARIES])
        return caller->loader;
    const VmObject *owner = vm_decode(vm_upcall(thread, VM_UPCALL_LIBRARY_OWNER).ref);
    if (vm_failed(thread))
        return NULL;
    return owner ? vm_mirror_class(owner)->loader : system_loader();
}

static jclass find_class(JNIEnv *env, const char *name)
{
    VM_ENTER_JAVA(thread, env);
    if (!name) {
        vm_throw(thread, VM_NO_CLASS_DEF_FOUND_ERROR, "No class name given");
        return NULL;
    }
    VmLoader *loader = calling_loader(thread);
    VmClass *cls = loader ? vm_load_class(thread, loader, vm_symbol_of(name)) : NULL;

    return cls && vm_initialize(thread, cls) ? local_class(thread, cls) : NULL;
}

static jclass get_superclass(JNIEnv *env, jclass mirror)
{
    VM_ENTER(thread, env);
    const VmClass *cls = vm_unwrap_class(mirror);

    return lk_is_interface(&cls->lk) ? NULL : local_class(thread, vm_super(cls));
}

static jboolean is_assignable_from(JNIEnv *env, jclass from, jclass to)
{
    VM_ENTER(thread, env);
    return vm_is_subtype(vm_unwrap_class(from), vm_unwrap_class(to));
}

static jclass get_object_class(JNIEnv *env, jobject object)
{
    VM_ENTER(thread, env);
    return local_class(thread, vm_class_of(vm_unwrap(object)));
}

static jboolean is_instance_of(JNIEnv *env, jobject handle, jclass cls)
{
    VM_ENTER(thread, env);
    const VmObject *object = vm_unwrap(handle);

    return !object || vm_is_instance(object, vm_unwrap_class(cls));
}

static jobject get_module(JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    const VmObject *mirror = vm_unwrap(cls);

    if (vm_is_instance(mirror, vm_known[VM_CLASS]))
        return vm_jni_local(thread, vm_load_ref(mirror, vm_offsets.class_module));
    if (mirror)
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "Invalid class");
    else
        vm_throw(thread, VM_NULL_POINTER_EXCEPTION, "class is null");
    return NULL;
}

/* Whoever holds the id of a member may take its class to be initialised. */

static jmethodID from_reflected_method(JNIEnv *env, jobject executable)
{
    VM_ENTER_JAVA(thread, env);
    VmMethod *method = vm_reflected_method(vm_unwrap(executable));

    return vm_initialize(thread, vm_method_owner(method)) ? (jmethodID)method : NULL;
}

static jfieldID from_reflected_field(JNIEnv *env, jobject reflected)
{
    VM_ENTER_JAVA(thread, env);
    VmField *field = vm_reflected_field(vm_unwrap(reflected));

    return vm_initialize(thread, vm_field_owner(field)) ? (jfieldID)field : NULL;
}

static jobject to_reflected_method(JNIEnv *env, jclass cls G_GNUC_UNUSED, jmethodID id,
                                   jboolean is_static G_GNUC_UNUSED)
{
    VM_ENTER_JAVA(thread, env);
    return vm_jni_local(thread, vm_reflect_method(thread, (VmMethod *)id));
}

static jobject to_reflected_field(JNIEnv *env, jclass cls G_GNUC_UNUSED, jfieldID id,
                                  jboolean is_static G_GNUC_UNUSED)
{
    VM_ENTER_JAVA(thread, env);
    return vm_jni_local(thread, vm_reflect_field(thread, (VmField *)id));
}

void vm_jni_add_classes(VmJniTable *table)
{
    table->DefineClass = define_class;
    table->FindClass = find_class;
    table->GetSuperclass = get_superclass;
    table->IsAssignableFrom = is_assignable_from;
    table->GetObjectClass = get_object_class;
    table->IsInstanceOf = is_instance_of;
    table->GetModule = get_module;
    table->FromReflectedMethod = from_reflected_method;
    table->FromReflectedField = from_reflected_field;
    table->ToReflectedMethod = to_reflected_method;
    table->ToReflectedField = to_reflected_field;
}
