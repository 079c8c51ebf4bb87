/* Failures, grouped by their cause, with the places that would meet them. */
#pragma once
#include "common/program.h"

typedef struct {
    const Class *cls;
    const LkMethod *method; /* NULL for the class as a whole */
    uint32_t bci;
} Place;

typedef struct {
    Place place;
    int32_t line; /* -1 when unknown */
    const char *message;
} Occurrence;

typedef struct {
    const Failure *failure; /* the first */
    GArray *occurrences;    /* of Occurrence */
} Finding;

typedef struct Findings Findings;

Findings *findings_new(void);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

void findings_add(Findings *findings, const Failure *failure, Place place);

/* Whether there is a finding with the cause of `failure`. */
bool findings_have(const Findings *findings, const Failure *failure);

/* Each Finding, by error and then cause, with one occurrence for each line. The caller frees the
 * array. */
GPtrArray *findings_sorted(Findings *findings);
