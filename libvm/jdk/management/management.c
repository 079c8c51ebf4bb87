/* java.management. */
#include "jdk/bindings.h"
#include "jni/env.h"

/* NULL makes the library throw "Unsupported Management version". */
VM_EXPORT(void *, JVM_GetManagement, jint version G_GNUC_UNUSED)
{
    return NULL;
}

const VmClassBindings vm_management_bindings[] = {{NULL}};
