/* The interpreter on its own. */
#include "../interp/interp.h"

static const GOptionEntry options[] = {
    {"count-pairs", 0, 0, G_OPTION_ARG_FILENAME, &interp_pairs_file,
     "write to FILE how often each op and each pair of ops ran", "FILE"},
    G_OPTION_ENTRY_NULL,
};

VM_PLUGIN_EXPORT const VmEnginePlugin vm_engine_plugin = {
    .info = {VM_ABI_VERSION, "threaded", "translates bytecode into a fast register form", options},
    .call = interp_enter,
    .next_frame = interp_next_frame,
    .visit_frame = interp_visit_frame,
    .forget_classes = interp_forget_classes,
    .watch_changed = interp_watch_changed,
};
