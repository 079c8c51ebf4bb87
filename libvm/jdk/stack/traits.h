/* What stack walks ask about a method, worked out once. Nothing here collects. */
#pragma once
#include <jvmkit/class.h>

typedef enum {
    VM_TRAITS_KNOWN = 1 << 0,
    VM_TRAIT_HIDDEN = 1 << 1, /* stack traces leave it out */
    VM_TRAIT_CALLER_SENSITIVE = 1 << 2,
    VM_TRAIT_FORWARDS = 1 << 3, /* it calls for its own caller, as Method.invoke does */
    VM_TRAIT_CONSTRUCTOR = 1 << 4,
    VM_TRAIT_FILLS_TRACE = 1 << 5, /* it is named fillInStackTrace */
    VM_TRAIT_PRIVILEGED = 1 << 6,  /* AccessController.executePrivileged */
} VmTrait;

/* Annotations that direct the VM count only in the JDK's own classes. */
bool vm_is_annotated(const VmMethod *method, const char *descriptor);

uint8_t vm_find_traits(VmMethod *method);

VM_INLINE bool vm_has_trait(VmMethod *method, VmTrait trait)
{
    uint8_t traits = atomic_load_explicit(&method->traits, memory_order_relaxed);

    return (VM_LIKELY(traits) ? traits : vm_find_traits(method)) & trait;
}
