/* A study, checked: programs x configurations x heap sizes. */
#pragma once
#include "identity.h"
#include "settings.h"

#define SMALLEST_HEAP (2 * MIB)
#define LARGEST_HEAP (28 * 1024 * MIB)

typedef struct {
    const char *name, *id, *directory;
    uint32_t order;
    GStrv arguments;
    double timeout;
    int64_t min_heap; /* 0 unless the study gives it */
    bool checks_output;
    GRegex *ignored, *timing; /* each may be NULL */
    const char *expected;     /* the digest of the right output; NULL unless the study gives it */
} Program;

typedef enum { VM_MODVM, VM_HOTSPOT, VM_OTHER } VmKind;
typedef enum { AXIS_GC, AXIS_ENGINE, AXIS_ESCAPE, AXIS_COUNT } Axis;
extern const char *const axis_names[AXIS_COUNT];

/* A VM with its options. */
typedef struct {
    const char *name, *id, *version, *build;
    uint32_t order;
    VmKind kind;
    bool is_baseline;
    const char *plugins[AXIS_COUNT]; /* NULL where there is none */
    GStrv command;
} Configuration;

/* With neither a size nor a multiple, the VM chooses. */
typedef struct {
    const char *label;
    int64_t bytes;
    double multiple; /* of the program's smallest heap */
} Heap;

typedef struct {
    GPtrArray *programs, *configurations, *heaps;
    uint32_t launches, warmup, seed;
    Machine machine;
} Study;

bool study_build(Study *study, const GPtrArray *sections, GError **error);
void study_clear(Study *study);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Study, study_clear)

/* Those of modvm, then the baselines. NULL after an error. */
GPtrArray *configurations_build(const GPtrArray *sections, GError **error);

/* Refuses an option among `arguments` that would override what vmlab varies or collects. */
bool check_vm_options(const Setting *setting, char *const *arguments, const Section *study,
                      GError **error);

/* A program in the folder of vmlab's own file. */
const char *installed_program(const char *name);
