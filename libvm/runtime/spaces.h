/* The sizes of the VM's memory over time. Nothing here collects. */
#pragma once
#include <jvmkit/gc.h>

/* The collector's spaces, then metaspace. */
typedef struct {
    VmSpace spaces[VM_MAX_SPACES + 1];
    size_t count; /* 0 for a survey that was never made */
    int64_t nanos;
} VmSurvey;

VmSurvey vm_survey(void);

/* The sum over the collector's spaces. */
VmSpace vm_heap_total(const VmSurvey *survey);

/* The most that a space has used and committed. */
VmSpace vm_space_peak(size_t index);
void vm_space_reset_peak(size_t index);
