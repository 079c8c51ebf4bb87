/* The JNI functions on arrays. */
#include "jni/functions.h"
#include "runtime/exceptions.h"
#include "runtime/heap.h"

static jsize get_array_length(JNIEnv *env, jarray array)
{
    VM_ENTER(thread, env);
    return vm_array_length(vm_unwrap(array));
}

static jobjectArray new_object_array(JNIEnv *env, jsize length, jclass component, jobject initial)
{
    VM_ENTER_JAVA(thread, env);
    VmObject *array = vm_new_array_of(thread, vm_unwrap_class(component), length);

    for (jsize i = 0; array && initial && i < length; i++)
        vm_array_store(array, (size_t)i, vm_unwrap(initial));
    return vm_jni_local(thread, array);
}

static bool check_index(VmThread *thread, const VmObject *array, jsize index)
{
    if (vm_is_region(index, 1, vm_array_length(array)))
        return true;
    vm_throw_array_index(thread, index, vm_array_length(array));
    return false;
}

static jobject get_object_array_element(JNIEnv *env, jobjectArray array, jsize index)
{
    VM_ENTER(thread, env);
    if (!check_index(thread, vm_unwrap(array), index))
        return NULL;
    return vm_jni_local(thread, vm_array_load(vm_unwrap(array), (size_t)index));
}

static void set_object_array_element(JNIEnv *env, jobjectArray handle, jsize index, jobject element)
{
    VM_ENTER(thread, env);
    VmObject *array = vm_unwrap(handle);
    const VmObject *value = vm_unwrap(element);

    if (!check_index(thread, array, index))
        return;
    if (value && !vm_is_instance(value, vm_component(vm_class_of(array))))
        vm_throw_array_store(thread, vm_class_of(value));
    else
        vm_array_store(array, (size_t)index, value);
}

static jarray new_primitive_array(JNIEnv *env, char type, jsize length)
{
    VM_ENTER_JAVA(thread, env);
    return vm_jni_local(thread, vm_new_array_of(thread, vm_primitive_class(type), length));
}

static size_t bytes_in(const VmObject *array, jsize count)
{
    return (size_t)count << vm_class_of(array)->element_shift;
}

static void *get_elements(JNIEnv *env, jarray handle, jboolean *is_copy)
{
    VM_ENTER(thread, env);
    const VmObject *array = vm_unwrap(handle);
    size_t size = bytes_in(array, vm_array_length(array));
    void *copy = g_try_malloc(MAX(size, 1));

    if (!copy) {
        vm_throw_out_of_memory(thread, "no native memory for a copy of the array");
        return NULL;
    }
    vm_report_copy(is_copy, true);
    return memcpy(copy, VM_ELEMENTS(char, array), size);
}

static void release_elements(JNIEnv *env, jarray handle, void *copy, jint mode)
{
    VM_ENTER(thread, env);
    VmObject *array = vm_unwrap(handle);

    if (mode != JNI_ABORT)
        memcpy(VM_ELEMENTS(char, array), copy, bytes_in(array, vm_array_length(array)));
    if (mode != JNI_COMMIT)
        g_free(copy);
}

/* The first element of a region. NULL when that is empty, or has thrown. */
static char *find_region(VmThread *thread, VmObject *array, jsize start, jsize count)
{
    int32_t length = vm_array_length(array);

    if (vm_is_region(start, count, length))
        return count ? VM_ELEMENTS(char, array) + bytes_in(array, start) : NULL;
    if (count < 0)
        vm_throw(thread, VM_ARRAY_INDEX_EXCEPTION, "Length %d is negative", count);
    else
        vm_throw(thread, VM_ARRAY_INDEX_EXCEPTION,
                 "Array region %d..%" G_GINT64_FORMAT " out of bounds for length %d", start,
                 (int64_t)start + count, length);
    return NULL;
}

static void get_region(JNIEnv *env, jarray array, jsize start, jsize count, void *buffer)
{
    VM_ENTER(thread, env);
    const char *region = find_region(thread, vm_unwrap(array), start, count);

    if (region)
        memcpy(buffer, region, bytes_in(vm_unwrap(array), count));
}

static void set_region(JNIEnv *env, jarray array, jsize start, jsize count, const void *buffer)
{
    VM_ENTER(thread, env);
    char *region = find_region(thread, vm_unwrap(array), start, count);

    if (region)
        memcpy(region, buffer, bytes_in(vm_unwrap(array), count));
}

/* The thread stays in the running state, so no collection starts until the release. */
static void *get_critical(JNIEnv *env, jarray array, jboolean *is_copy)
{
    VM_ENTER(thread, env);
    vm_record(thread)->critical_depth++;
    vm_report_copy(is_copy, false);
    return VM_ELEMENTS(char, vm_unwrap(array));
}

static void release_critical(JNIEnv *env, jarray array G_GNUC_UNUSED, void *elements G_GNUC_UNUSED,
                             jint mode G_GNUC_UNUSED)
{
    VM_ENTER(thread, env);
    vm_record(thread)->critical_depth--;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define AS_FUNCTIONS(Name, type, descriptor, member)                                               \
    static jarray new_##type(JNIEnv *env, jsize length)                                            \
    {                                                                                              \
        return new_primitive_array(env, descriptor, length);                                       \
    }                                                                                              \
    static type *get_##type##_elements(JNIEnv *env, jarray array, jboolean *is_copy)               \
    {                                                                                              \
        return get_elements(env, array, is_copy);                                                  \
    }                                                                                              \
    static void release_##type##_elements(JNIEnv *env, jarray array, type *copy, jint mode)        \
    {                                                                                              \
        release_elements(env, array, copy, mode);                                                  \
    }                                                                                              \
    static void get_##type##_region(JNIEnv *env, jarray array, jsize start, jsize count, type *to) \
    {                                                                                              \
        get_region(env, array, start, count, to);                                                  \
    }                                                                                              \
    static void set_##type##_region(JNIEnv *env, jarray array, jsize start, jsize count,           \
                                    const type *from)                                              \
    {                                                                                              \
        set_region(env, array, start, count, from);                                                \
    }
// NOLINTEND(bugprone-macro-parentheses)
VM_JNI_PRIMITIVES(AS_FUNCTIONS)

#define AS_ENTRIES(Name, type, ...)                                  \
    table->New##Name##Array = new_##type;                            \
    table->Get##Name##ArrayElements = get_##type##_elements;         \
    table->Release##Name##ArrayElements = release_##type##_elements; \
    table->Get##Name##ArrayRegion = get_##type##_region;             \
    table->Set##Name##ArrayRegion = set_##type##_region;

void vm_jni_add_arrays(VmJniTable *table)
{
    table->GetArrayLength = get_array_length;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_object_array_element;
    table->SetObjectArrayElement = set_object_array_element;
    table->GetPrimitiveArrayCritical = get_critical;
    table->ReleasePrimitiveArrayCritical = release_critical;
    VM_JNI_PRIMITIVES(AS_ENTRIES)
}
