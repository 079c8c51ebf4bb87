/* The VM's options. */
#pragma once
#include <jvmkit/gc.h>

typedef struct {
    const char *java_home;
    char **boot_append;          /* -Xbootclasspath/a, split; never NULL */
    GSList *agents;              /* what follows each -javaagent: */
    size_t heap_initial;         /* -Xms; 0 lets the heap choose */
    size_t heap_limit;           /* -Xmx; 0 lets the heap choose */
    double heap_initial_percent; /* -XX:InitialRAMPercentage; 0 lets the heap choose */
    double heap_limit_percent;   /* -XX:MaxRAMPercentage; likewise */
    size_t memory_size;          /* -XX:MaxRAM; 0 asks the system */
    bool obeys_container;        /* -XX:+UseContainerSupport */
    bool verifies_heap;
    char *events_path, *stats_path; /* NULL for none */
    VmHeapConfig heap;              /* what collectors are told; the heap fills in the rest */
    bool uses_buffers;              /* -XX:+UseTLAB */
    size_t metaspace_threshold;     /* -XX:MetaspaceSize */
    size_t metaspace_limit;         /* -XX:MaxMetaspaceSize; 0 for none */
    size_t stack_size;              /* -Xss, or its default */
    uint32_t gc_stress_interval;    /* collect at every Nth allocation; 0 for never */
    bool uses_boot_image;
    char *boot_image_output; /* --make-boot-image, or NULL */
    bool enable_preview;
    bool disable_explicit_gc;
    bool shows_class_loading; /* -verbose:class */
    bool show_null_details;   /* -XX:+ShowCodeDetailsInExceptionMessages */
    uint32_t max_trace_depth; /* -XX:MaxJavaStackTraceDepth; 0 for no limit */
    uint32_t processor_count; /* -XX:ActiveProcessorCount; 0 asks the system */
    bool verifies_local;      /* the boot loader's classes, and so all others too */
    bool verifies_remote;     /* the classes of other loaders */
    bool leaves_signals;      /* -Xrs */

    bool disables_attach; /* -XX:+DisableAttachMechanism */
    bool uses_perf_data;  /* -XX:+UsePerfData */
    bool exits_on_out_of_memory;
    bool dumps_on_out_of_memory; /* -XX:+HeapDumpOnOutOfMemoryError */
    uint32_t heap_dump_gzip;     /* -XX:HeapDumpGzipLevel */
    char *heap_dump_path;        /* -XX:HeapDumpPath, or NULL */
    char *exit_dump_path;        /* --heap-dump, or NULL */
} VmOptions;

enum { VM_DEFAULT_STACK_SIZE = 1 << 20 };

/* Fixed before the VM boots, but for the few that diagnose/flags.c can write. */
extern VmOptions vm_options;

/* Each -ea, -da, -esa and -dsa option, long forms too, oldest first, as the user wrote it. */
extern GPtrArray *vm_assertion_options;

/* The --patch-module path of `module`, split; NULL when it has none. */
char **vm_options_patch_path(const char *module);

/* The options as RuntimeMXBean shows them, oldest first. */
extern GPtrArray *vm_input_arguments;

/* The system properties that the VM starts with, from name to value. */
extern GHashTable *vm_properties;

/* NULL when it is not set. */
const char *vm_property(const char *name);

/* For the parser. */

#define VM_OPTION_ERROR (vm_option_error_quark())
GQuark vm_option_error_quark(void);

/* Sets `error`, and returns false. */
bool vm_option_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets heap_dump_gzip. */
bool vm_parse_gzip_level(const char *text, GError **error);

/* Gives everything above its default. */
void vm_options_reset(void);
void vm_set_property(const char *name, const char *value);
void vm_options_set_patch_path(const char *module, const char *path);
