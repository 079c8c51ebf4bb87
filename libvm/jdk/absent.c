/* The exports for features that this VM lacks. The JDK's libraries need each one to load at all.
 * Callers pass more arguments than these functions declare, which C's calling convention allows. */
#include "jni/env.h"
#include "runtime/exceptions.h"
#include "runtime/log.h"
#include "runtime/options.h"

/* HotSpot's class data sharing. The boot image needs none of it. */

#define NEVER(name)                                      \
    VM_EXPORT(jboolean, name, JNIEnv *env G_GNUC_UNUSED) \
    {                                                    \
        return false;                                    \
    }

NEVER(JVM_IsSharingEnabled)
NEVER(JVM_IsCDSDumpingEnabled)
NEVER(JVM_IsDumpingClassList)

/* The VM has set those statics that the boot image holds, and the class computes the others. */
VM_EXPORT(void, JVM_InitializeFromArchive, JNIEnv *env G_GNUC_UNUSED, jclass cls G_GNUC_UNUSED)
{
}

/* The VM has defined them as it restored their objects. */
VM_EXPORT(void, JVM_DefineArchivedModules, JNIEnv *env G_GNUC_UNUSED)
{
}

/* It salts the order of Set.of and Map.of. Zero has the library take the clock instead. */
VM_EXPORT(jlong, JVM_GetRandomSeedForDumping, void)
{
    return vm_options.heap.is_deterministic;
}

static void *throw_absent(JNIEnv *env, const char *name)
{
    VM_ENTER(thread, env);
    vm_throw(thread, VM_INTERNAL_ERROR, "%s is not implemented", name);
    return NULL;
}

#define THROWS(name)                     \
    VM_EXPORT(void *, name, JNIEnv *env) \
    {                                    \
        return throw_absent(env, #name); \
    }

THROWS(JVM_DumpClassListToFile)
THROWS(JVM_DumpDynamicArchive)
THROWS(JVM_LogLambdaFormInvoker)
THROWS(JVM_LookupLambdaProxyClassFromArchive)
THROWS(JVM_RegisterLambdaProxyClassForArchiving)

/* The queries of libverify.so, the JDK's verifier for old classes, which this VM never calls.
 * It checks for no exceptions, so a throw would go unseen. */

#define DIES(name)                             \
    VM_EXPORT(void, name, void)                \
    {                                          \
        vm_fatal(#name " is not implemented"); \
    }

DIES(JVM_FindClassFromClass)
DIES(JVM_GetCPClassNameUTF)
DIES(JVM_GetCPFieldClassNameUTF)
DIES(JVM_GetCPFieldModifiers)
DIES(JVM_GetCPFieldSignatureUTF)
DIES(JVM_GetCPMethodClassNameUTF)
DIES(JVM_GetCPMethodModifiers)
DIES(JVM_GetCPMethodNameUTF)
DIES(JVM_GetCPMethodSignatureUTF)
DIES(JVM_GetClassCPEntriesCount)
DIES(JVM_GetClassCPTypes)
DIES(JVM_GetClassFieldsCount)
DIES(JVM_GetClassMethodsCount)
DIES(JVM_GetClassNameUTF)
DIES(JVM_GetFieldIxModifiers)
DIES(JVM_GetMethodIxArgsSize)
DIES(JVM_GetMethodIxByteCode)
DIES(JVM_GetMethodIxByteCodeLength)
DIES(JVM_GetMethodIxExceptionIndexes)
DIES(JVM_GetMethodIxExceptionTableEntry)
DIES(JVM_GetMethodIxExceptionTableLength)
DIES(JVM_GetMethodIxExceptionsCount)
DIES(JVM_GetMethodIxLocalsCount)
DIES(JVM_GetMethodIxMaxStack)
DIES(JVM_GetMethodIxModifiers)
DIES(JVM_GetMethodIxNameUTF)
DIES(JVM_GetMethodIxSignatureUTF)
DIES(JVM_IsConstructorIx)
DIES(JVM_IsSameClassPackage)
DIES(JVM_IsVMGeneratedMethodIx)
DIES(JVM_ReleaseUTF)
