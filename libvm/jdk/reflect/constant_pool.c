/* jdk.internal.reflect.ConstantPool, through which the library parses annotations.
 * Its natives pass on `pool`, the mirror of the class. */
#include "jdk/reflect/internal.h"
#include "jni/env.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/text.h"

#define TAG(name) (1U << CF_TAG_##name)
#define METHOD_TAGS (TAG(METHODREF) | TAG(INTERFACE_METHODREF))
#define MEMBER_TAGS (METHOD_TAGS | TAG(FIELDREF))

/* Defines the export that reads one entry. The body that follows runs once the entry's tag is known
 * to be in `tags`. */
#define POOL_READER(type, name, tags)                                                   \
    static type read_##name(VmThread *thread, VmClass *cls, uint16_t index);            \
    VM_EXPORT(type, JVM_ConstantPoolGet##name, JNIEnv *env, jobject self G_GNUC_UNUSED, \
              jclass pool, jint index)                                                  \
    {                                                                                   \
        VM_ENTER(thread, env);                                                          \
        VmClass *cls = vm_unwrap_class(pool);                                           \
        bool is_valid = vm_check_pool_entry(thread, cls->lk.file, index, tags);         \
        return is_valid ? read_##name(thread, cls, (uint16_t)index) : 0;                \
    }                                                                                   \
    static type read_##name(VmThread *thread G_GNUC_UNUSED, VmClass *cls, uint16_t index)

bool vm_check_pool_entry(VmThread *thread, const CfClass *file, int32_t index, uint32_t tags)
{
    if (index < 0 || index >= file->pool_count)
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "Constant pool index out of bounds");
    else if (!(tags >> cf_tag(file, (uint32_t)index) & 1))
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "Wrong type at constant pool index");
    return !vm_failed(thread);
}

VM_EXPORT(jobject, JVM_GetClassConstantPool, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    VmHandle pool = vm_unwrap_class(cls)->lk.file ? vm_new_blank(thread, VM_CONSTANT_POOL) : NULL;

    if (pool)
        vm_store_ref(vm_deref(pool), vm_offsets.pool_class, vm_unwrap(cls));
    return (jobject)pool;
}

VM_EXPORT(jint, JVM_ConstantPoolGetSize, JNIEnv *env, jobject self G_GNUC_UNUSED, jclass pool)
{
    VM_ENTER(thread, env);
    return vm_unwrap_class(pool)->lk.file->pool_count;
}

POOL_READER(jbyte, TagAt, UINT32_MAX)
{
    return (jbyte)cf_tag(cls->lk.file, index);
}

POOL_READER(jint, IntAt, TAG(INTEGER))
{
    return (jint)cf_bits32(cls->lk.file, index);
}

POOL_READER(jlong, LongAt, TAG(LONG))
{
    return (jlong)cf_bits64(cls->lk.file, index);
}

POOL_READER(jfloat, FloatAt, TAG(FLOAT))
{
    return (VmValue){.bits = cf_bits32(cls->lk.file, index)}.f;
}

POOL_READER(jdouble, DoubleAt, TAG(DOUBLE))
{
    return (VmValue){.bits = cf_bits64(cls->lk.file, index)}.d;
}

POOL_READER(jstring, StringAt, TAG(STRING))
{
    return vm_local(thread, vm_intern_text(thread, cf_name(cls->lk.file, index)));
}

POOL_READER(jstring, UTF8At, TAG(UTF8))
{
    return vm_local(thread, vm_new_string(thread, cf_utf8(cls->lk.file, index)));
}

POOL_READER(jclass, ClassAt, TAG(CLASS))
{
    return vm_local_class(thread, vm_resolve_class(thread, cls, index));
}

static VmClass *class_if_loaded(const VmClass *cls, uint16_t index)
{
    VmClass *resolved = vm_resolved_class(cls, index);

    return resolved ? resolved
                    : vm_find_loaded_class(cls->loader,
                                           vm_class_symbol(cls, cf_name(cls->lk.file, index)));
}

POOL_READER(jclass, ClassAtIfLoaded, TAG(CLASS))
{
    return vm_local_class(thread, class_if_loaded(cls, index));
}

POOL_READER(jint, ClassRefIndexAt, MEMBER_TAGS)
{
    return cf_first(cls->lk.file, index);
}

POOL_READER(jint, NameAndTypeRefIndexAt, MEMBER_TAGS | TAG(INVOKE_DYNAMIC))
{
    return cf_second(cls->lk.file, index);
}

static jobjectArray new_strings(VmThread *thread, const CfText *texts, size_t count)
{
    VmHandle array = vm_new_blank_array(thread, VM_STRING, count);

    for (size_t i = 0; array && i < count; i++)
        if (!vm_set_element(thread, array, i, vm_new_string(thread, texts[i])))
            return NULL;
    return (jobjectArray)array;
}

POOL_READER(jobjectArray, NameAndTypeRefInfoAt, TAG(NAME_AND_TYPE))
{
    const CfClass *file = cls->lk.file;
    const CfText texts[] = {cf_name(file, index), cf_utf8(file, cf_second(file, index))};

    return new_strings(thread, texts, G_N_ELEMENTS(texts));
}

POOL_READER(jobjectArray, MemberRefInfoAt, MEMBER_TAGS)
{
    const CfClass *file = cls->lk.file;
    const CfText texts[] = {cf_name(file, cf_first(file, index)), cf_ref_name(file, index),
                            cf_ref_descriptor(file, index)};

    return new_strings(thread, texts, G_N_ELEMENTS(texts));
}

/* The Field, Method or Constructor that entry `index` names. */
static jobject reflect_member(VmThread *thread, VmClass *cls, uint16_t index, bool may_load)
{
    const CfClass *file = cls->lk.file;
    VmClass *owner = may_load ? vm_resolve_class(thread, cls, cf_first(file, index))
                              : class_if_loaded(cls, cf_first(file, index));
    const LkSymbol *name = vm_class_symbol(cls, cf_ref_name(file, index));
    const LkSymbol *descriptor = vm_class_symbol(cls, cf_ref_descriptor(file, index));
    bool is_field = cf_tag(file, index) == CF_TAG_FIELDREF;

    if (!owner || (owner->lk.file && !vm_link_class(thread, owner)))
        return NULL;
    const LkField *field = is_field ? lk_find_field(&owner->lk, name, descriptor) : NULL;
    if (field && field->file)
        return vm_local(thread, vm_reflect_field(thread, vm_field(field)));
    const LkMethod *method = is_field ? NULL : lk_declared_method(&owner->lk, name, descriptor);
    if (method)
        return vm_local(thread, vm_reflect_method(thread, vm_method(method)));
    vm_throw(thread, VM_RUNTIME_EXCEPTION, "Unable to look up %s in target class",
             is_field ? "field" : "method");
    return NULL;
}

POOL_READER(jobject, MethodAt, METHOD_TAGS)
{
    return reflect_member(thread, cls, index, true);
}

POOL_READER(jobject, MethodAtIfLoaded, METHOD_TAGS)
{
    return reflect_member(thread, cls, index, false);
}

POOL_READER(jobject, FieldAt, TAG(FIELDREF))
{
    return reflect_member(thread, cls, index, true);
}

POOL_READER(jobject, FieldAtIfLoaded, TAG(FIELDREF))
{
    return reflect_member(thread, cls, index, false);
}
