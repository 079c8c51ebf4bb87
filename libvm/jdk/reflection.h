/* The objects of java.lang.reflect, and the boxes of primitives. */
#pragma once
#include <jvmkit/engine.h>

/* A Method, or a Constructor for <init>. */
VmObject *vm_reflect_method(VmThread *thread, VmMethod *method);
VmObject *vm_reflect_field(VmThread *thread, VmField *field);

/* The reverse. They never collect. */
VmMethod *vm_reflected_method(const VmObject *executable);
VmField *vm_reflected_field(const VmObject *field);

/* A new box for a primitive of `type`; a reference is passed through, and V gives NULL. */
VmObject *vm_box(VmThread *thread, char type, VmValue value);
