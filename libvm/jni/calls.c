/* The JNI functions that call methods and constructors. A jmethodID is a VmMethod. */
#include "runtime/calls.h"
#include "jdk/instances.h"
#include "jni/functions.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include <jvmkit/descriptor.h>

static VmMethod *find_method(const VmClass *cls, const char *name, const char *descriptor)
{
    const LkSymbol *name_symbol = vm_symbol_of(name), *type = vm_symbol_of(descriptor);

    if (name[0] == '<') /* constructors are not inherited */
        return vm_method(lk_declared_method(&cls->lk, name_symbol, type));
    return vm_method(lk_find_method(&cls->lk, name_symbol, type));
}

static jmethodID method_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor,
                           bool is_static)
{
    VM_ENTER_JAVA(thread, env);
    VmClass *cls = vm_unwrap_class(mirror);

    if (!vm_initialize(thread, cls))
        return NULL;
    VmMethod *method = find_method(cls, name, descriptor);
    if (method && vm_is_static(method) == is_static)
        return (jmethodID)method;
    vm_throw(thread, VM_NO_SUCH_METHOD_ERROR, "%s", name);
    return NULL;
}

static jmethodID get_method_id(JNIEnv *env, jclass cls, const char *name, const char *descriptor)
{
    return method_id(env, cls, name, descriptor, false);
}

static jmethodID get_static_method_id(JNIEnv *env, jclass cls, const char *name,
                                      const char *descriptor)
{
    return method_id(env, cls, name, descriptor, true);
}

typedef enum { CALL_VIRTUAL, CALL_NONVIRTUAL, CALL_STATIC, CALL_CONSTRUCTOR } CallKind;

/* The arguments are in `list` unless that is NULL. */
typedef struct {
    va_list *list;
    const jvalue *array;
} Arguments;

static void read_arguments(const VmMethod *method, Arguments from, VmValue *args)
{
    if (from.list) {
        vm_read_arguments(method, *from.list, args);
        return;
    }
    for (CfParameters p = cf_parameters(lk_text(method->lk.descriptor)); cf_parameters_next(&p);) {
        *args = vm_from_jvalue(p.type.bytes[0], *from.array++);
        args += cf_type_slots(p.type.bytes[0]);
    }
}

static VmValue invoke(VmThread *thread, CallKind kind, jobject receiver, VmMethod *method,
                      Arguments from)
{
    VmValue args[VM_MAX_ARGUMENT_SLOTS];

    if (kind == CALL_STATIC) {
        read_arguments(method, from, args);
        return vm_call(thread, method, args);
    }
    args[0] = vm_object_value(vm_unwrap(receiver));
    if (!vm_require_object(thread, vm_decode(args[0].ref)))
        return VM_VOID;
    read_arguments(method, from, args + 1);
    return (kind == CALL_VIRTUAL ? vm_call_virtual : vm_call)(thread, method, args);
}

static jobject construct(VmThread *thread, VmClass *cls, VmMethod *constructor, Arguments from)
{
    jobject object = vm_jni_local(thread, vm_instantiate(thread, cls));

    if (object)
        invoke(thread, CALL_NONVIRTUAL, object, constructor, from);
    if (!vm_failed(thread))
        return object;
    vm_delete_local(thread, object);
    return NULL;
}

/* `target` is the receiver, or else the class. The result is zero after an exception. */
static jvalue call(JNIEnv *env, CallKind kind, jobject target, jmethodID id, Arguments from)
{
    VM_ENTER_JAVA(thread, env);
    VmMethod *method = (VmMethod *)id;

    if (kind == CALL_CONSTRUCTOR)
        return (jvalue){.l = construct(thread, vm_unwrap_class(target), method, from)};
    VmValue result = invoke(thread, kind, target, method, from);
    if (vm_failed(thread))
        return (jvalue){.j = 0};
    if (cf_type_is_reference(method->return_type))
        return (jvalue){.l = vm_jni_local(thread, vm_decode(result.ref))};
    return (jvalue){.j = result.j};
}

static jvalue call_with_list(JNIEnv *env, CallKind kind, jobject target, jmethodID id, va_list list)
{
    va_list copy;

    va_copy(copy, list);
    jvalue result = call(env, kind, target, id, (Arguments){.list = &copy});
    va_end(copy);
    return result;
}

/* The three forms of one function. `finish` returns from a jvalue named `result`; the last
 * arguments are the function's parameters before the method. */
#define DEFINE_FORMS(name, type, finish, kind, ...)                            \
    static type name(__VA_ARGS__, jmethodID id, ...)                           \
    {                                                                          \
        va_list list;                                                          \
        va_start(list, id);                                                    \
        jvalue result = call_with_list(env, kind, target, id, list);           \
        va_end(list);                                                          \
        finish;                                                                \
    }                                                                          \
    static type name##V(__VA_ARGS__, jmethodID id, va_list list)               \
    {                                                                          \
        jvalue result = call_with_list(env, kind, target, id, list);           \
        finish;                                                                \
    }                                                                          \
    static type name##A(__VA_ARGS__, jmethodID id, const jvalue *array)        \
    {                                                                          \
        jvalue result = call(env, kind, target, id, (Arguments){NULL, array}); \
        finish;                                                                \
    }

#define DEFINE_CALLS(Name, type, finish)                                                          \
    DEFINE_FORMS(Call##Name##Method, type, finish, CALL_VIRTUAL, JNIEnv *env, jobject target)     \
    DEFINE_FORMS(CallStatic##Name##Method, type, finish, CALL_STATIC, JNIEnv *env, jclass target) \
    DEFINE_FORMS(CallNonvirtual##Name##Method, type, finish, CALL_NONVIRTUAL, JNIEnv *env,        \
                 jobject target, jclass cls G_GNUC_UNUSED)

#define AS_CALLS(Name, type, descriptor, member) \
    DEFINE_CALLS(Name, type, return (type)result.member)
VM_JNI_PRIMITIVES(AS_CALLS)
DEFINE_CALLS(Object, jobject, return result.l)
DEFINE_CALLS(Void, void, (void)result)
DEFINE_FORMS(NewObject, jobject, return result.l, CALL_CONSTRUCTOR, JNIEnv *env, jclass target)

#define ADD_FORMS(name)       \
    table->name = name;       \
    table->name##V = name##V; \
    table->name##A = name##A;

#define AS_ENTRIES(Name, ...)           \
    ADD_FORMS(Call##Name##Method)       \
    ADD_FORMS(CallStatic##Name##Method) \
    ADD_FORMS(CallNonvirtual##Name##Method)

void vm_jni_add_calls(VmJniTable *table)
{
    table->GetMethodID = get_method_id;
    table->GetStaticMethodID = get_static_method_id;
    VM_JNI_PRIMITIVES(AS_ENTRIES)
    AS_ENTRIES(Object)
    AS_ENTRIES(Void)
    ADD_FORMS(NewObject)
}
