/* java.lang.reflect.Array. */
#include "jdk/reflect/internal.h"
#include "jni/functions.h"
#include "runtime/exceptions.h"
#include "runtime/heap.h"

enum { MAX_DIMENSIONS = 255 }; /* JVMS 4.3.2 */

/* libjava names a primitive type by the operand of newarray. */
static char type_of_code(int32_t code)
{
    return vm_primitive_array_class(code)->element_type;
}

static char element_type(const VmObject *array)
{
    return vm_class_of(array)->element_type;
}

static size_t element_offset(const VmObject *array, int32_t index)
{
    return VM_ARRAY_DATA_OFFSET + ((size_t)index << vm_class_of(array)->element_shift);
}

/* The checks collect only when they fail. */

static bool check_array(VmThread *thread, const VmObject *array)
{
    if (!array)
        vm_throw_null_pointer(thread);
    else if (!vm_is_array(vm_class_of(array)))
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "Argument is not an array");
    return !vm_failed(thread);
}

static bool check_primitive_array(VmThread *thread, const VmObject *array)
{
    if (check_array(thread, array) && vm_class_of(array)->shape != VM_SHAPE_PRIMITIVE_ARRAY)
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION,
                 "Argument is not an array of primitive type");
    return !vm_failed(thread);
}

static bool check_index(VmThread *thread, const VmObject *array, int32_t index)
{
    if (index < 0 || index >= vm_array_length(array))
        vm_throw(thread, VM_ARRAY_INDEX_EXCEPTION, NULL);
    return !vm_failed(thread);
}

static VmObject *get_element(VmThread *thread, const VmObject *array, int32_t index)
{
    if (!check_array(thread, array) || !check_index(thread, array, index))
        return NULL;
    char type = element_type(array);
    return vm_box(thread, type, vm_load(array, element_offset(array, index), type));
}

static void set_primitive(VmThread *thread, VmObject *array, int32_t index, char type,
                          VmValue value)
{
    if (check_index(thread, array, index) &&
        vm_widen_primitive(thread, type, element_type(array), &value))
        vm_store(array, element_offset(array, index), element_type(array), value, false);
}

static void set_reference(VmThread *thread, VmObject *array, int32_t index, const VmObject *element)
{
    if (!check_index(thread, array, index))
        return;
    if (element && !vm_is_instance(element, vm_component(vm_class_of(array))))
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "array element type mismatch");
    else
        vm_array_store(array, (size_t)index, element);
}

static void set_element(VmThread *thread, VmObject *array, int32_t index, const VmObject *element)
{
    if (!check_array(thread, array))
        return;
    if (vm_class_of(array)->shape == VM_SHAPE_OBJECT_ARRAY) {
        set_reference(thread, array, index, element);
    } else if (!element) {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, NULL);
    } else {
        VmValue value = VM_VOID;
        char type = vm_unbox(element, &value);
        set_primitive(thread, array, index, type, value);
    }
}

VM_EXPORT(jint, JVM_GetArrayLength, JNIEnv *env, jobject array)
{
    VM_ENTER(thread, env);
    return check_array(thread, vm_unwrap(array)) ? vm_array_length(vm_unwrap(array)) : 0;
}

VM_EXPORT(jobject, JVM_GetArrayElement, JNIEnv *env, jobject array, jint index)
{
    VM_ENTER(thread, env);
    return vm_local(thread, get_element(thread, vm_unwrap(array), index));
}

VM_EXPORT(void, JVM_SetArrayElement, JNIEnv *env, jobject array, jint index, jobject element)
{
    VM_ENTER(thread, env);
    set_element(thread, vm_unwrap(array), index, vm_unwrap(element));
}

VM_EXPORT(jvalue, JVM_GetPrimitiveArrayElement, JNIEnv *env, jobject handle, jint index, jint code)
{
    VM_ENTER(thread, env);
    const VmObject *array = vm_unwrap(handle);

    if (!check_primitive_array(thread, array) || !check_index(thread, array, index))
        return (jvalue){0};
    VmValue value = vm_load(array, element_offset(array, index), element_type(array));
    vm_widen_primitive(thread, element_type(array), type_of_code(code), &value);
    return (jvalue){.j = value.j}; /* its narrower members are the low bytes */
}

VM_EXPORT(void, JVM_SetPrimitiveArrayElement, JNIEnv *env, jobject array, jint index, jvalue value,
          unsigned char code)
{
    VM_ENTER(thread, env);
    char type = type_of_code(code);

    if (check_primitive_array(thread, vm_unwrap(array)))
        set_primitive(thread, vm_unwrap(array), index, type, vm_from_jvalue(type, value));
}

/* The class with `count` more dimensions than `component`, if such an array can be made. */
static VmClass *array_class(VmThread *thread, jclass component, const int32_t *lengths,
                            size_t count)
{
    if (!component) {
        vm_throw_null_pointer(thread);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (lengths[i] < 0) {
            vm_throw(thread, VM_NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", lengths[i]);
            return NULL;
        }
    }
    VmClass *cls = vm_unwrap_class(component);
    if (cls->type == 'V' || strspn(cls->lk.name->text, "[") + count > MAX_DIMENSIONS) {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, NULL);
        return NULL;
    }
    for (size_t i = 0; cls && i < count; i++)
        cls = vm_array_class(thread, cls);
    return cls;
}

VM_EXPORT(jobject, JVM_NewArray, JNIEnv *env, jclass component, jint length)
{
    VM_ENTER(thread, env);
    VmClass *cls = array_class(thread, component, &length, 1);

    return cls ? vm_local(thread, vm_new_array(thread, cls, length)) : NULL;
}

VM_EXPORT(jobject, JVM_NewMultiArray, JNIEnv *env, jclass component, jintArray dimensions)
{
    VM_ENTER(thread, env);
    int32_t lengths[MAX_DIMENSIONS];

    if (!check_array(thread, vm_unwrap(dimensions)))
        return NULL;
    uint32_t count = (uint32_t)vm_array_length(vm_unwrap(dimensions));
    if (count == 0 || count > MAX_DIMENSIONS) {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, NULL);
        return NULL;
    }
    memcpy(lengths, VM_ELEMENTS(int32_t, vm_unwrap(dimensions)), count * sizeof *lengths);
    VmClass *cls = array_class(thread, component, lengths, count);
    return cls ? vm_local(thread, vm_new_multi_array(thread, cls, lengths, count)) : NULL;
}

static VmValue get_builtin(VmThread *thread, VmValue *args)
{
    return vm_object_value(get_element(thread, vm_decode(args[0].ref), args[1].i));
}

static VmValue set_builtin(VmThread *thread, VmValue *args)
{
    set_element(thread, vm_decode(args[0].ref), args[1].i, vm_decode(args[2].ref));
    return VM_VOID;
}

const VmBinding vm_reflect_array_bindings[] = {
    {"get", .builtin = get_builtin},
    {"set", .builtin = set_builtin},
    {0},
};
