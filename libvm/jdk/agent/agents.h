/* Java agents (java.lang.instrument), which may change each class as it is loaded. The VM serves
 * the library's InstrumentationImpl itself, with no JVM TI between them. */
#pragma once
#include "runtime/loaders.h"

/* Runs the premain method of each -javaagent, once the library has started. */
bool vm_start_agents(VmThread *thread, GError **error);

/* Offers the class to each agent's transformers. If one changes it, `definition` then describes
 * the new bytes, and the caller frees the result once it has defined them. Otherwise NULL. */
uint8_t *vm_transform_class(VmThread *thread, VmDefinition *definition);

/* For the files of this folder. */

typedef struct VmAgent VmAgent;
struct VmAgent {
    VmHandle instrumentation; /* which knows the agent by its address */
    _Atomic bool has_transformers;
    VmAgent *_Atomic next;
};

/* In the order in which they started. An agent lasts for good. */
extern VmAgent *_Atomic vm_agents;

/* Starts the agent that the manifest of an executable jar names. */
bool vm_start_launcher_agent(VmThread *thread, const char *jar);

/* Each adds a jar for a loader to search last. The first never collects. */
void vm_extend_boot_path(const char *jar);
bool vm_extend_class_path(VmThread *thread, const char *jar);
