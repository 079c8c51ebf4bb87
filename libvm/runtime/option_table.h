/* Every option that the VM knows, with its meaning and its help. */
#pragma once
#include <jvmkit/types.h>

/* The nearest that we have to one of HotSpot's collectors. */
struct VmStandIn {
    const char *gc;
    bool is_serial;
};

/* What the options ask of start-up itself. The strings are borrowed from them. */
typedef struct {
    const char *gc, *engine, *escape, *jdk;
    const char *oracle;               /* the file of --escape-oracle */
    const struct VmStandIn *stand_in; /* for HotSpot's collector, unless `gc` is set */
    GPtrArray *tunings;               /* the options that would only tune HotSpot */
    bool lists_plugins, shows_help, ignores_unknown;
} VmRequests;

typedef enum {
    VM_OPTION_APPLIED,
    VM_OPTION_HARMLESS,
    VM_OPTION_UNKNOWN,
    VM_OPTION_FAILED
} VmOptionResult;

__attribute__((nonnull)) VmOptionResult vm_apply_option(const char *option, VmRequests *requests,
                                                        GError **error);

/* Appends one line for each documented option, a chosen plugin's included. */
void vm_describe_options(GString *out);

/* Fills the empty `out` with their names, separated by commas. */
void vm_name_options(GString *out);
