/* Showing a class file to the agents before the VM reads it. */
#include "jdk/agent/agents.h"
#include "jdk/objects.h"
#include "runtime/calls.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/heap.h"
#include "runtime/modules.h"
#include "runtime/text.h"

/* The agents at work on this thread. An agent is not shown the classes that it needs itself. */
typedef struct Activity {
    const VmAgent *agent;
    const struct Activity *outer;
} Activity;

static _Thread_local const Activity *activities;

static bool wants_classes(const VmAgent *agent)
{
    for (const Activity *activity = activities; activity; activity = activity->outer)
        if (activity->agent == agent)
            return false;
    return agent->has_transformers;
}

/* NULL stands for the loader's unnamed module. */
static VmHandle named_module(VmThread *thread, const VmDefinition *definition)
{
    if (!definition->name)
        return NULL;
    VM_LEASE(lease);
    const LkSymbol *package = lk_package_of(lease, cf_text(definition->name));
    const VmModule *module = vm_module_of_package(definition->loader, package);
    return module->name ? vm_root(thread, vm_module_object(module)) : NULL;
}

/* The agent's version of the class; NULL when it has none. */
static VmHandle ask(VmThread *thread, const VmAgent *agent, const VmDefinition *definition)
{
    const char *text = definition->name;
    VmHandle name = text ? vm_root(thread, vm_new_string(thread, cf_text(text))) : NULL;

    if (vm_failed(thread))
        return NULL;
    VmObject *array = vm_new_array_of(thread, vm_primitive_class('B'), (int32_t)definition->size);
    if (!array)
        return NULL;
    memcpy(VM_ELEMENTS(uint8_t, array), definition->bytes, definition->size);
    VmHandle bytes = vm_root(thread, array), module = named_module(thread, definition);
    VmValue answer = vm_upcall(thread, VM_UPCALL_TRANSFORM, agent->instrumentation, module,
                               definition->loader->object, name, NULL,
                               definition->protection_domain, bytes, false);
    if (vm_failed(thread) || !answer.ref)
        return NULL;
    VmHandle changed = vm_root(thread, vm_decode(answer.ref));
    if (module) /* the new code may call the agent's classes */
        vm_upcall(thread, VM_UPCALL_MODULE_TRANSFORMED, module);
    return changed;
}

/* As ClassFileTransformer specifies, a transformer that throws has changed nothing. */
static uint8_t *transform(VmThread *thread, const VmAgent *agent, VmDefinition *definition)
{
    VM_SCOPE(thread);
    const Activity activity = {agent, activities};

    activities = &activity;
    VmHandle changed = ask(thread, agent, definition);
    activities = activity.outer;
    vm_catch(thread);
    if (!changed)
        return NULL;
    definition->size = (size_t)vm_array_length(vm_deref(changed));
    uint8_t *copy = g_malloc(definition->size + 1); /* never NULL, even for no bytes */
    definition->bytes = memcpy(copy, VM_ELEMENTS(uint8_t, vm_deref(changed)), definition->size);
    definition->prebuilt = NULL;
    definition->is_trusted = false;
    return copy;
}

uint8_t *vm_transform_class(VmThread *thread, VmDefinition *definition)
{
    uint8_t *newest = NULL;

    if (definition->is_hidden)
        return NULL;
    for (const VmAgent *agent = vm_agents; agent; agent = agent->next) {
        uint8_t *changed = wants_classes(agent) ? transform(thread, agent, definition) : NULL;
        if (changed) {
            g_free(newest);
            newest = changed;
        }
    }
    return newest;
}
