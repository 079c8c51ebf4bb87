/* The record of collections, behind their events, --stats and the collector's beans. */
#pragma once
#include "libtext/json.h"
#include "runtime/spaces.h"

typedef struct {
    VmCollection done;
    VmGcCause cause;
    VmSurvey before, after;
    int64_t safepoint_nanos; /* taken to stop the world; 0 if an earlier collection had done so */
    bool extends_pause;      /* the program has not run since the last collection */
} VmCollectionRecord;

/* The world is stopped. */
void vm_record_collection(const VmCollectionRecord *record);

typedef struct {
    uint64_t count;
    int64_t pause_nanos;
    VmCollectionRecord last; /* zero before the first */
} VmTally;

typedef enum { VM_TALLY_FULL, VM_TALLY_OTHERS, VM_TALLY_ALL } VmTallyKind;

/* It stays the same until the caller next reaches a safepoint. */
const VmTally *vm_tally(VmTallyKind kind);

const char *vm_cause_name(VmGcCause cause);

/* Reports how full each space is as the VM ends. */
void vm_report_exit(void);

/* Adds the members of --stats. */
void vm_summarize(Json *object);
