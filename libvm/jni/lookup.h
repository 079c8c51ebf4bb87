/* The search of native libraries for the function of a method. */
#pragma once
#include <jvmkit/class.h>

/* Fails with UnsatisfiedLinkError. */
void *vm_look_up_native(VmThread *thread, const VmMethod *method);
