#include "jdk/x86_64/cpu.h"
#include <sys/platform/x86.h>

VmCpuFeatures vm_cpu_features;

/* The C library has run CPUID already, which is slow under a hypervisor. Its answer also obeys
 * GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2, which is how the plain paths are tested. */
void vm_cpu_init(void)
{
    bool has_vectors =
        CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(SSE4_2) && CPU_FEATURE_ACTIVE(BMI2);

    vm_cpu_features = (has_vectors ? VM_CPU_VECTORS : 0) |
                      (CPU_FEATURE_ACTIVE(AES) ? VM_CPU_AES : 0) |
                      (CPU_FEATURE_ACTIVE(PCLMULQDQ) ? VM_CPU_CARRYLESS : 0) |
                      (CPU_FEATURE_ACTIVE(SHA) ? VM_CPU_SHA : 0) |
                      (CPU_FEATURE_ACTIVE(ADX) ? VM_CPU_TWO_CARRIES : 0);
}
