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

/* The heap calls these around each collection, with the world stopped. */
void vm_survey_before_collection(void);
void vm_survey_after_collection(void);

/* They stay the same until the caller next reaches a safepoint. */
extern VmSurvey vm_before_collection, vm_after_collection;

/* The most that a space has used and committed. */
VmSpace vm_space_peak(size_t index);
void vm_space_reset_peak(size_t index);

/* The bytes that all collections have freed. */
uint64_t vm_freed_bytes(void);
