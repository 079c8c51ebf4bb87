/* Verification of code (JVMS 4.9, 4.10). The host supplies the class hierarchy. */
#pragma once
#include <jvmkit/classfile.h>

/* A loaded class, in the host's own form. Equal classes are the same pointer. */
typedef struct VfClass VfClass;

typedef struct VfHost VfHost;
struct VfHost {
    /* The class that `name` means to the class being verified, with its supertypes loaded; NULL
     * when it cannot be had. It is never asked for an array. */
    const VfClass *(*load)(const VfHost *host, CfText name);
    /* The file has passed cf_class_parse. */
    const CfClass *(*file)(const VfClass *cls);
    /* NULL for Object. */
    const VfClass *(*superclass)(const VfClass *cls);
    /* In the order of the file. */
    const VfClass *(*interface)(const VfClass *cls, uint32_t n);
    bool (*same_loader)(const VfClass *a, const VfClass *b);
};

typedef enum {
    VF_PASSED,
    VF_REJECTED,  /* a JVM throws VerifyError */
    VF_MALFORMED, /* a JVM throws ClassFormatError */
    VF_UNDECIDED, /* the host could not load a class */
} VfVerdict;

/* A method that needs more steps or more bytes than these is rejected. */
enum { VF_MAX_STEPS = 1 << 30, VF_MAX_MEMORY = 128 << 20 };

/* All text below is modified UTF-8, and may hold anything that a class file can name. */

/* The types before an instruction, one for each slot. Unusable locals at the end are left out. */
typedef struct {
    uint32_t bci;
    bool this_is_uninitialized;
    GStrv locals, stack;
} VfFrameText;

typedef struct {
    VfVerdict verdict;
    const CfMember *method;
    int32_t bci;                   /* -1 when no one instruction is at fault */
    bool is_inferred;              /* found by type inference (JVMS 4.10.2) */
    char *message;                 /* the rule broken; if undecided, the name of the class needed */
    char *reason;                  /* how it is broken; may be NULL */
    VfFrameText *found, *expected; /* each may be NULL */
} VfFault;

typedef struct {
    bool is_hidden; /* so only its this_class entry stands for it (JVMS 5.3.5) */
    bool finds_all; /* go on to the other methods after a fault */
    /* If set, it is shown each instruction that is reached, in order. It borrows the frame. */
    void (*trace)(void *context, const CfMember *method, const VfFrameText *frame);
    void *trace_context;
} VfOptions;

/* Verifies the methods of `cls` in order. Gives NULL when all pass; else a VfFault for each that
 * does not, in an array that owns them and that the caller owns. The first is a JVM's verdict.
 * Calls may nest, and may run on several threads. */
GPtrArray *vf_verify(const VfHost *host, const VfClass *cls, const VfOptions *options);

/* The message for the Java error, over several lines. The caller frees it. */
char *vf_fault_describe(const CfClass *file, const VfFault *fault);
