/* The up-calls that link method handles and dynamic constants (JVMS 5.4.3.5, 5.4.3.6).
 * The resolver caches each result and each LinkageError.
 *
 * The injected field `member_target` of a resolved MemberName holds its VmMethod or VmField,
 * narrowed. */
#pragma once
#include <jvmkit/engine.h>

typedef struct {
    VmMethod *method;  /* static, of an initialised class */
    VmHandle appendix; /* in the caller's scope; it may hold null */
} VmInvoker;

/* The call site of an invokedynamic instruction whose operand is `index`. */
bool vm_link_call_site(VmThread *thread, VmClass *from, uint16_t index, VmInvoker *invoker);

/* A call of MethodHandle.invoke, invokeExact or an access mode of VarHandle. */
bool vm_link_polymorphic(VmThread *thread, const LkReference *reference, VmInvoker *invoker);

/* The MethodType, MethodHandle or Dynamic at `index`. A primitive is unboxed; a reference is no
 * root. */
bool vm_link_constant(VmThread *thread, VmClass *from, uint16_t index, VmValue *value);
