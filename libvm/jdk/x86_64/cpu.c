#include "jdk/x86_64/cpu.h"
#include <sys/platform/x86.h>

VmCpuFeatures vm_cpu_features;

/* The C library has run CPUID already, which is slow under a hypervisor. Its answer also obeys
 * GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2, which is how the plain paths are tested. */
void vm_cpu_init(void)
{
    bool has_vectors =
        CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(SSE4_2) && CPU_FEATURE_ACTIVE(BMI2);
    bool has_wide = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512BW) &&
                    CPU_FEATURE_ACTIVE(AVX512_VBMI) && CPU_FEATURE_ACTIVE(VAES) &&
                    CPU_FEATURE_ACTIVE(VPCLMULQDQ);

    vm_cpu_features = (has_wide ? VM_CPU_WIDE : 0) | (has_vectors ? VM_CPU_VECTORS : 0) |
                      (CPU_FEATURE_ACTIVE(AES) ? VM_CPU_AES : 0) |
                      (CPU_FEATURE_ACTIVE(PCLMULQDQ) ? VM_CPU_CARRYLESS : 0) |
                      (CPU_FEATURE_ACTIVE(SHA) ? VM_CPU_SHA : 0) |
                      (CPU_FEATURE_ACTIVE(ADX) ? VM_CPU_TWO_CARRIES : 0);
}
