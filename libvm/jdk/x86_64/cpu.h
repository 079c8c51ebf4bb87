/* The optional instructions that this processor has. */
#pragma once
#include <jvmkit/object.h>

typedef enum {
    VM_CPU_VECTORS = 1 << 0, /* AVX2, with SSE4.2 and BMI2 */
    VM_CPU_AES = 1 << 1,
    VM_CPU_CARRYLESS = 1 << 2, /* PCLMULQDQ */
    VM_CPU_SHA = 1 << 3,
    VM_CPU_TWO_CARRIES = 1 << 4, /* ADX */
    VM_CPU_WIDE = 1 << 5,        /* AVX-512 with VBMI, VAES and VPCLMULQDQ */
} VmCpuFeatures;

extern __attribute__((visibility("hidden"))) VmCpuFeatures vm_cpu_features;

void vm_cpu_init(void);

VM_INLINE bool vm_cpu_has(VmCpuFeatures wanted)
{
    return (vm_cpu_features & wanted) == wanted;
}
