/* The objects of java.lang.reflect, and the boxes of primitives. */
#pragma once
#include "jdk/known.h"
#include <jvmkit/engine.h>

/* A Method, or a Constructor for <init>. */
VmObject *vm_reflect_method(VmThread *thread, VmMethod *method);
VmObject *vm_reflect_field(VmThread *thread, VmField *field);

/* The reverse. They never collect. */
VmMethod *vm_reflected_method(const VmObject *executable);
VmField *vm_reflected_field(const VmObject *field);

/* A new box for a primitive of `type`; a reference is passed through, and V gives NULL. */
VmObject *vm_box(VmThread *thread, char type, VmValue value);

/* Reads a box and returns its type; V for any other object. Never collects. */
char vm_unbox(const VmObject *object, VmValue *value);

/* Converts `value` by identity or by primitive widening (JLS 5.1.2). Fails with
 * IllegalArgumentException, and collects only then. */
bool vm_widen_primitive(VmThread *thread, char from, char to, VmValue *value);

/* What Class.getName gives, interned and kept in the mirror. */
VmObject *vm_class_name_string(VmThread *thread, const VmClass *cls);

/* None of the following collects. */

/* What the getModifiers methods give. */
uint16_t vm_class_modifiers(VmClass *cls);
uint16_t vm_method_modifiers(const VmMethod *method);
uint16_t vm_field_modifiers(const VmField *field);

bool vm_is_record(const VmClass *cls);

/* Whether not even reflection may write the field. */
bool vm_is_trusted_final(const VmField *field);

VM_INLINE VmObject *vm_protection_domain(const VmClass *cls)
{
    return vm_load_ref(vm_mirror(cls), vm_offsets.class_domain);
}

VM_INLINE bool vm_is_constructor(const VmMethod *method)
{
    return strcmp(method->lk.name->text, "<init>") == 0;
}

/* The box of a primitive type, such as java/lang/Integer. The class is NULL for V. */
const char *vm_box_name(char type);
VmClass *vm_box_class(VmThread *thread, char type);
/* The primitive type in the box `cls`; V for any other class. */
char vm_boxed_type(const VmClass *cls);
/* Whether a value of the primitive type `from` is one of `to`, or widens to it (JLS 5.1.2). */
bool vm_widens_to(char from, char to);
