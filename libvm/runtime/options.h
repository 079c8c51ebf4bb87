/* The VM's options. */
#pragma once
#include <jvmkit/types.h>

typedef struct {
    const char *java_home;
    char **boot_append;          /* -Xbootclasspath/a, split; never NULL */
    size_t heap_initial;         /* -Xms; 0 lets the heap choose */
    size_t heap_limit;           /* -Xmx; 0 lets the heap choose */
    size_t stack_size;           /* -Xss, or its default */
    uint32_t gc_stress_interval; /* collect at every Nth allocation; 0 for never */
    bool enable_preview;
    bool disable_explicit_gc;
    bool show_null_details;   /* -XX:+ShowCodeDetailsInExceptionMessages */
    uint32_t max_trace_depth; /* -XX:MaxJavaStackTraceDepth; 0 for no limit */
} VmOptions;

/* Fixed before the VM boots. */
extern VmOptions vm_options;

/* Each -ea, -da, -esa and -dsa option, long forms too, oldest first, as the user wrote it. */
extern GPtrArray *vm_assertion_options;

/* The --patch-module path of `module`, split; NULL when it has none. */
char **vm_options_patch_path(const char *module);
