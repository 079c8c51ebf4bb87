/* The plugins that this VM runs with. */
#pragma once
#include <jvmkit/engine.h>
#include <jvmkit/gc.h>

/* Chosen before the VM boots. */
extern const VmGcPlugin *vm_gc;
extern const VmEnginePlugin *vm_engine;

/* Each choice is the name of an installed plugin, a file, or NULL for the default. With
 * `needs_hooks` the engine must have them, and the default is the first installed one that does. */
bool vm_choose_plugins(const char *gc, const char *engine, bool needs_hooks, GError **error);

/* Describes each installed plugin. */
void vm_list_plugins(GString *out);

/* The escape analysis that --escape names; NULL leaves the default for when it is needed. */
bool vm_choose_analysis(const char *analysis, GError **error);
extern const VmPluginInfo *vm_chosen_analysis;

/* VmEnginePlugin.changed, if the engine has it. */
VM_INLINE void vm_report_change(VmThread *thread, VmChange change, void *subject)
{
    if (vm_engine->changed)
        vm_engine->changed(thread, change, subject);
}

/* Where libjvm.so is, with the plugins and the boot image. Choosing plugins asks first. */
const char *vm_library_folder(void);

/* The name of the first installed one that suits, which the caller frees; or NULL. */
char *vm_find_collector(bool (*suits)(const VmGcPlugin *gc));
