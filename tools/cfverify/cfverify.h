/* What the parts of cfverify share. */
#pragma once
#include "common/class_path.h"
#include "common/jobs.h"
#include "libtext/json.h"
#include <jvmkit/verify.h>

/* From the best to the worst. */
typedef enum { OUTCOME_PASSED, OUTCOME_UNDECIDED, OUTCOME_REJECTED, OUTCOME_COUNT } Outcome;

/* One reason why a class does not pass. */
typedef struct {
    const char *error; /* the class of what a JVM throws; NULL when undecided */
    const char *rule, *reason;
    const VfFault *fault; /* NULL when it concerns no one method */
} Finding;

/* The output for one class. */
typedef struct {
    Job *job;
    const CfClass *file;    /* NULL if it is malformed */
    const CfMember *traced; /* the last method whose frames were shown */
    Json json;
} Report;

/* The calls come in this order. `begin` may be NULL. */
typedef struct {
    void (*begin)(Report *report);
    void (*frame)(void *report, const CfMember *method, const VfFrameText *frame);
    void (*end)(Report *report, Outcome outcome, const Finding *findings, size_t count);
} View;

extern const View text_view, json_view;

typedef struct {
    ClassPath *path;
    const View *view;
    bool shows_frames;
    _Atomic size_t counts[OUTCOME_COUNT];
} Run;

/* A JobFunction whose context is a Run. */
void verify_class(Job *job, void *context);

/* The instruction at `bci` with its operands, still to be escaped. The caller frees it. */
char *instruction_text(const CfClass *file, const CfCode *code, uint32_t bci);
