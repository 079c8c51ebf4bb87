/* What the two parts of the shortcut for LambdaMetafactory share. */
#pragma once
#include "jdk/invoke/shortcuts.h"

/* A site with more of either is left to the library. */
enum { VM_MOST_LAMBDA_INTERFACES = 4, VM_MOST_LAMBDA_METHODS = 4 };

typedef struct {
    const VmSite *site; /* its parameters are the captured values, and its result an interface */
    const VmClass *interfaces[VM_MOST_LAMBDA_INTERFACES];
    VmSignature erased[VM_MOST_LAMBDA_METHODS]; /* the interface's method, then any bridges */
    uint32_t interface_count, erased_count;
    VmSignature exact;     /* that method as it is used here */
    LkReference reference; /* to the target */
    VmSignature target;    /* with its receiver, or for a constructor its class as the result */
    VmMethod *method;
    bool is_serializable;
} VmLambda;

/* The class has the name, the flags and the members that the library would give it. If it captures
 * values, its last method is a static factory that reflection leaves out. See vm_end_class. */
VmClass *vm_define_lambda_class(const VmLambda *lambda);
