/* What a Class says about itself. */
#include "jdk/reflect/internal.h"
#include "jni/env.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/text.h"

bool vm_is_record(const VmClass *cls)
{
    return (cls->lk.access & CF_ACC_FINAL) && vm_super(cls) == vm_known[VM_RECORD] &&
           vm_class_attribute(cls, CF_ATTR_RECORD);
}

VmObject *vm_class_name_string(VmThread *thread, const VmClass *cls)
{
    VmObject *string = vm_load_ref(vm_mirror(cls), vm_offsets.class_name);

    if (string)
        return string;
    g_autofree char *name = vm_class_name(cls);
    string = vm_intern_text(thread, cf_text(name));
    if (string)
        vm_store_ref(vm_mirror(cls), vm_offsets.class_name, string);
    return string;
}

VM_EXPORT(jstring, JVM_InitClassName, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return vm_local(thread, vm_class_name_string(thread, vm_unwrap_class(cls)));
}

VM_EXPORT(jobjectArray, JVM_GetClassInterfaces, JNIEnv *env, jclass mirror)
{
    VM_ENTER(thread, env);
    const LkClass *cls = &vm_unwrap_class(mirror)->lk;
    VmHandle array = vm_new_blank_array(thread, VM_CLASS, cls->interface_count);

    for (uint32_t i = 0; array && i < cls->interface_count; i++)
        vm_array_store(vm_deref(array), i, vm_mirror(vm_class(cls->interfaces[i])));
    return (jobjectArray)array;
}

VM_EXPORT(jboolean, JVM_IsInterface, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return lk_is_interface(&vm_unwrap_class(cls)->lk);
}

VM_EXPORT(jboolean, JVM_IsArrayClass, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return vm_is_array(vm_unwrap_class(cls));
}

VM_EXPORT(jboolean, JVM_IsPrimitiveClass, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return vm_is_primitive(vm_unwrap_class(cls));
}

VM_EXPORT(jboolean, JVM_IsHiddenClass, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return vm_unwrap_class(cls)->is_hidden;
}

VM_EXPORT(jboolean, JVM_IsRecord, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return vm_is_record(vm_unwrap_class(cls));
}

VM_EXPORT(jint, JVM_GetClassModifiers, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return vm_class_modifiers(vm_unwrap_class(cls));
}

VM_EXPORT(jint, JVM_GetClassAccessFlags, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return vm_unwrap_class(cls)->lk.access;
}

VM_EXPORT(jobject, JVM_GetProtectionDomain, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return vm_local(thread, vm_protection_domain(vm_unwrap_class(cls)));
}

VM_EXPORT(jobjectArray, JVM_GetClassSigners, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    VmHandle signers =
        vm_root_result(thread, vm_load_ref(vm_unwrap(cls), vm_offsets.class_signers));

    return signers ? vm_local(thread, vm_clone(thread, signers)) : NULL;
}

VM_EXPORT(void, JVM_SetClassSigners, JNIEnv *env, jclass cls, jobjectArray signers)
{
    VM_ENTER(thread, env);
    if (vm_unwrap_class(cls)->lk.file)
        vm_store_ref(vm_unwrap(cls), vm_offsets.class_signers, vm_unwrap(signers));
}

VM_EXPORT(jstring, JVM_GetClassSignature, JNIEnv *env, jclass mirror)
{
    VM_ENTER(thread, env);
    const VmClass *cls = vm_unwrap_class(mirror);

    return vm_local(thread,
                    vm_signature_string(thread, cls, vm_class_attribute(cls, CF_ATTR_SIGNATURE)));
}

static jbyteArray class_bytes(VmThread *thread, jclass cls, CfAttributeKind kind)
{
    const CfAttribute *attribute = vm_class_attribute(vm_unwrap_class(cls), kind);

    return vm_local(thread, vm_attribute_bytes(thread, attribute));
}

VM_EXPORT(jbyteArray, JVM_GetClassAnnotations, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return class_bytes(thread, cls, CF_ATTR_VISIBLE_ANNOTATIONS);
}

VM_EXPORT(jbyteArray, JVM_GetClassTypeAnnotations, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return class_bytes(thread, cls, CF_ATTR_VISIBLE_TYPE_ANNOTATIONS);
}

static VmClass *class_argument(const VmValue *args)
{
    return vm_mirror_class(vm_decode(args[0].ref));
}

static bool get_modifiers(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    args[0] = vm_int(vm_class_modifiers(class_argument(args)));
    return true;
}

static bool is_hidden(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    args[0] = vm_int(class_argument(args)->is_hidden);
    return true;
}

static bool get_access_flags(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    args[0] = vm_int(class_argument(args)->lk.access);
    return true;
}

const VmBinding vm_class_query_bindings[] = {
    {"getModifiers", .intrinsic = get_modifiers},
    {"isHidden", .intrinsic = is_hidden},
    {0},
};

const VmBinding vm_access_flags_bindings[] = {
    {"getClassAccessFlags", .intrinsic = get_access_flags},
    {0},
};
