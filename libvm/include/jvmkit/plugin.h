/* What every plugin's descriptor starts with. */
#pragma once
#include <glib.h>
#include <stdint.h>

/* Covers every header in this folder, as plugins inline the layouts of the runtime. */
#define VM_ABI_VERSION 1

/* Marks the descriptor, the one symbol that a plugin exports. */
#define VM_PLUGIN_EXPORT __attribute__((visibility("default")))

typedef struct {
    uint32_t abi_version; /* stays first in every version, so that a mismatch can be reported */
    const char *name;
    const char *summary;         /* one line, for --list-plugins */
    const GOptionEntry *options; /* its own --name=value options; may be NULL */
} VmPluginInfo;
