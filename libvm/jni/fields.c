/* The JNI functions on fields. A jfieldID is a VmField. */
#include "jdk/instances.h"
#include "jni/functions.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"

static bool is_static_field(const VmField *field)
{
    return field->lk.access & CF_ACC_STATIC;
}

static jfieldID field_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor,
                         bool is_static)
{
    VM_ENTER_JAVA(thread, env);
    VmClass *cls = vm_unwrap_class(mirror);

    if (!vm_initialize(thread, cls))
        return NULL;
    VmField *field =
        vm_field(lk_find_field(&cls->lk, vm_symbol_of(name), vm_symbol_of(descriptor)));
    if (field && field->lk.file && is_static_field(field) == is_static)
        return (jfieldID)field;
    vm_throw(thread, VM_NO_SUCH_FIELD_ERROR, "%s", name);
    return NULL;
}

static jfieldID get_field_id(JNIEnv *env, jclass cls, const char *name, const char *descriptor)
{
    return field_id(env, cls, name, descriptor, false);
}

static jfieldID get_static_field_id(JNIEnv *env, jclass cls, const char *name,
                                    const char *descriptor)
{
    return field_id(env, cls, name, descriptor, true);
}

/* A static lies in the mirror of the class that declares it, whichever class the caller names. */
static VmObject *holder_of(const VmField *field, jobject object)
{
    return is_static_field(field) ? vm_mirror(vm_field_owner(field)) : vm_unwrap(object);
}

static jobject get_object(JNIEnv *env, jobject object, jfieldID id)
{
    VM_ENTER(thread, env);
    const VmField *field = (VmField *)id;

    return vm_jni_local(thread, vm_load_any_ref(holder_of(field, object), field->lk.offset));
}

static void set_field(JNIEnv *env, jobject object, const VmField *field, jvalue value)
{
    VM_ENTER(thread, env);
    char type = vm_field_type(field);

    vm_store(holder_of(field, object), field->lk.offset, type, vm_from_jvalue(type, value),
             field->lk.access & CF_ACC_VOLATILE);
}

static void set_object(JNIEnv *env, jobject object, jfieldID id, jobject value)
{
    set_field(env, object, (VmField *)id, (jvalue){.l = value});
}

#define AS_FUNCTIONS(Name, type, descriptor, member)                               \
    static type get_##type(JNIEnv *env, jobject object, jfieldID id)               \
    {                                                                              \
        VM_ENTER(thread, env);                                                     \
        const VmField *field = (VmField *)id;                                      \
        return VM_FIELD(_Atomic type, holder_of(field, object), field->lk.offset); \
    }                                                                              \
    static void set_##type(JNIEnv *env, jobject object, jfieldID id, type value)   \
    {                                                                              \
        set_field(env, object, (VmField *)id, (jvalue){.member = value});          \
    }
VM_JNI_PRIMITIVES(AS_FUNCTIONS)

#define AS_ENTRIES(Name, type, ...)                                       \
    table->Get##Name##Field = table->GetStatic##Name##Field = get_##type; \
    table->Set##Name##Field = table->SetStatic##Name##Field = set_##type;

void vm_jni_add_fields(VmJniTable *table)
{
    table->GetFieldID = get_field_id;
    table->GetStaticFieldID = get_static_field_id;
    VM_JNI_PRIMITIVES(AS_ENTRIES)
    AS_ENTRIES(Object, object)
}
