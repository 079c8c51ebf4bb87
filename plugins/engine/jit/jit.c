/* The interpreter, with a compiler for what is hot. */
#include "jit.h"

GMutex jit_lock;

static bool start(GError **error)
{
    if (!options.levels)
        return true;
    if (!code_cache_open(options.cache_size, error))
        return false;
    machine_start(options.is_baseline);
    options.is_synchronous |= vm_is_deterministic();
    start_policy();
    return true;
}

static void forget_classes(void)
{
    interp_forget_classes();
    JIT_LOCKED;
    forget_code();
    forget_tasks();
    forget_records();
}

static void watch_changed(VmThread *thread, VmMethod *method)
{
    interp_watch_changed(thread, method);
    invalidate_users_of(method);
}

VM_PLUGIN_EXPORT const VmEnginePlugin vm_engine_plugin = {
    .info = {VM_ABI_VERSION, "jit", "interprets, and compiles what is hot at two levels",
             option_entries},
    .call = interp_enter,
    .next_frame = next_frame,
    .visit_frame = visit_frame,
    .forget_classes = forget_classes,
    .watch_changed = watch_changed,
    .tune = apply_hotspot_option,
    .start = start,
    .read_reference = read_reference,
    .changed = note_change,
    .handle_fault = machine_handle_fault,
    .summarize = summarize,
};
