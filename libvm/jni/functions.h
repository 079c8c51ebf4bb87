/* The JNI function table. Each topic fills in its own part. */
#pragma once
#include "jni/locals.h"

typedef struct JNINativeInterface_ VmJniTable;

void vm_jni_add_arrays(VmJniTable *table);
void vm_jni_add_calls(VmJniTable *table);
void vm_jni_add_classes(VmJniTable *table);
void vm_jni_add_exceptions(VmJniTable *table);
void vm_jni_add_fields(VmJniTable *table);
void vm_jni_add_natives(VmJniTable *table);
void vm_jni_add_objects(VmJniTable *table);
void vm_jni_add_references(VmJniTable *table);
void vm_jni_add_strings(VmJniTable *table);

/* X(name in functions, C type, descriptor, member of VmValue) */
#define VM_JNI_PRIMITIVES(X)     \
    X(Boolean, jboolean, 'Z', i) \
    X(Byte, jbyte, 'B', i)       \
    X(Char, jchar, 'C', i)       \
    X(Short, jshort, 'S', i)     \
    X(Int, jint, 'I', i)         \
    X(Long, jlong, 'J', j)       \
    X(Float, jfloat, 'F', f)     \
    X(Double, jdouble, 'D', d)

/* The Java value of a C value whose descriptor starts with `type`. It reads no more of `value`
 * than the type fills. Never collects. */
VM_INLINE VmValue vm_from_jvalue(char type, jvalue value)
{
    switch (type) {
    case 'V':
        return VM_VOID;
    case 'Z':
        return vm_int(value.z != 0);
    case 'B':
        return vm_int(value.b);
    case 'C':
        return vm_int(value.c);
    case 'S':
        return vm_int(value.s);
    case 'I':
    case 'F':
        return vm_int(value.i);
    case 'J':
    case 'D':
        return vm_long(value.j);
    default:
        return vm_object_value(vm_unwrap(value.l));
    }
}

/* Sets the `isCopy` argument of a function, which is optional. */
VM_INLINE void vm_report_copy(jboolean *is_copy, bool value)
{
    if (is_copy)
        *is_copy = value;
}

/* Whether `count` elements from `start` lie within `length`. */
VM_INLINE bool vm_is_region(int32_t start, int32_t count, int32_t length)
{
    return start >= 0 && count >= 0 && start <= length - count;
}
