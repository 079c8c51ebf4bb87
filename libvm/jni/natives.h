/* Native methods. */
#pragma once
#include <jvmkit/engine.h>

/* Binds the method if need be, and runs its builtin or its JNI function. vm_call_native has pushed
 * the entry record that roots `args`, taken the monitor and opened a handle scope. */
VmValue vm_run_native(VmThread *thread, VmMethod *method, VmValue *args);
