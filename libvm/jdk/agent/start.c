/* From an agent's jar to the call of its first method. */
#include "jdk/agent/agents.h"
#include "jdk/objects.h"
#include "runtime/calls.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/options.h"
#include "runtime/text.h"

VmAgent *_Atomic vm_agents;

static VmHandle new_text(VmThread *thread, const char *text)
{
    return vm_root_result(thread, vm_new_string(thread, cf_text(text)));
}

/* NULL for null, and after a failure. */
static VmHandle keep(VmThread *thread, VmValue result)
{
    return vm_failed(thread) ? NULL : vm_root_result(thread, vm_decode(result.ref));
}

/* Other threads may be searching the old list, so it is never freed. */
void vm_extend_boot_path(const char *jar)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    g_autoptr(GStrvBuilder) path = g_strv_builder_new();

    g_strv_builder_addv(path, (const char **)vm_options.boot_append);
    g_strv_builder_add(path, jar);
    g_atomic_pointer_set(&vm_options.boot_append, g_strv_builder_end(path));
}

/* Instrumentation.appendToSystemClassLoaderSearch specifies this method, which may be private. */
bool vm_extend_class_path(VmThread *thread, const char *jar)
{
    static const char name[] = "appendToClassPathForInstrumentation";
    VmHandle path = new_text(thread, jar);

    if (!path)
        return false;
    VmObject *loader = vm_load_ref(vm_mirror(vm_known[VM_CLASS_LOADER]), vm_offsets.system_loader);
    LkMethod *append = lk_find_method(&vm_class_of(loader)->lk, vm_symbol_of(name),
                                      vm_symbol_of("(Ljava/lang/String;)V"));
    if (append && !(append->access & CF_ACC_STATIC))
        vm_call(thread, vm_method(append), (VmValue[]){vm_object_value(loader), vm_ref(*path)});
    else
        vm_throw(thread, VM_UNSUPPORTED_OPERATION_EXCEPTION,
                 "the system class loader has no method %s(String)", name);
    return !vm_failed(thread);
}

/* NULL with nothing pending for a jar without a manifest. */
static VmHandle read_manifest(VmThread *thread, const char *jar)
{
    VmHandle path = new_text(thread, jar);
    VmHandle file =
        path ? vm_root_result(thread, vm_construct(thread, VM_UPCALL_OPEN_JAR, path, false)) : NULL;
    VmHandle manifest = file ? keep(thread, vm_upcall(thread, VM_UPCALL_JAR_MANIFEST, file)) : NULL;

    return manifest ? keep(thread, vm_upcall(thread, VM_UPCALL_MAIN_ATTRIBUTES, manifest)) : NULL;
}

/* NULL when there is none. The caller frees it. */
static char *attribute(VmThread *thread, VmHandle attributes, const char *name)
{
    VmHandle key = attributes && !vm_failed(thread) ? new_text(thread, name) : NULL;
    VmHandle value =
        key ? keep(thread, vm_upcall(thread, VM_UPCALL_ATTRIBUTE_VALUE, attributes, key)) : NULL;

    return value ? g_strstrip(vm_string_to_utf8(vm_deref(value))) : NULL;
}

/* The entries are paths of URIs, relative to the agent's real file. */
static void add_boot_entries(const char *jar, const char *entries)
{
    g_autofree char *real = realpath(jar, NULL);
    g_autofree char *folder = g_path_get_dirname(real ? real : jar);
    g_auto(GStrv) list = g_strsplit(entries, " ", 0);

    for (char **entry = list; *entry; entry++) {
        g_autofree char *decoded = g_uri_unescape_string(*entry, NULL);
        g_autofree char *path = g_canonicalize_filename(decoded ? decoded : *entry, folder);
        if (**entry)
            vm_extend_boot_path(path);
    }
}

static VmAgent *new_agent(VmThread *thread)
{
    VmAgent *agent = vm_loader_alloc(vm_boot_loader, sizeof *agent);
    const bool can_redefine = false, can_prefix_natives = false;
    VmObject *object = vm_construct(thread, VM_UPCALL_NEW_INSTRUMENTATION, (int64_t)(intptr_t)agent,
                                    can_redefine, can_prefix_natives);
    VmAgent *_Atomic *end = &vm_agents;

    if (!object)
        return NULL;
    agent->instrumentation = vm_loader_keep(vm_boot_loader, object);
    for (VmAgent *last = NULL; !atomic_compare_exchange_strong(end, &last, agent); last = NULL)
        end = &last->next;
    return agent;
}

/* Reads the manifest, and gives the class that `key` names. The caller frees it. */
static char *open_agent(VmThread *thread, const char *jar, const char *key)
{
    VmHandle attributes = read_manifest(thread, jar);
    g_autofree char *boot_entries = attribute(thread, attributes, "Boot-Class-Path");
    char *class_name = attribute(thread, attributes, key);

    if (class_name && boot_entries)
        add_boot_entries(jar, boot_entries);
    return class_name;
}

/* `options` may be NULL. */
static bool run_agent(VmThread *thread, const char *class_name, const char *method,
                      const char *options)
{
    const char *const texts[] = {class_name, method, options};
    VmHandle strings[G_N_ELEMENTS(texts)] = {0};
    const VmAgent *agent = new_agent(thread);

    for (size_t i = 0; i < G_N_ELEMENTS(texts) && texts[i] && !vm_failed(thread); i++)
        strings[i] = new_text(thread, texts[i]);
    if (agent && !vm_failed(thread))
        vm_upcall(thread, VM_UPCALL_START_AGENT, agent->instrumentation, strings[0], strings[1],
                  strings[2]);
    return !vm_failed(thread);
}

bool vm_start_launcher_agent(VmThread *thread, const char *jar)
{
    g_autofree char *class_name = open_agent(thread, jar, "Launcher-Agent-Class");

    return class_name && run_agent(thread, class_name, "agentmain", "");
}

/* What premain itself threw comes wrapped by reflection, and its author needs the stack. */
static bool explain_failure(VmThread *thread, GError **error)
{
    if (!vm_failed(thread))
        return vm_option_fail(error, "the jar's manifest has no Premain-Class");
    bool is_from_premain = vm_pending_is(thread, VM_INVOCATION_TARGET_EXCEPTION);
    VmHandle thrown = vm_root(thread, vm_catch(thread));
    g_autofree char *description = vm_describe_throwable(vm_deref(thrown));

    if (is_from_premain)
        vm_upcall(thread, VM_UPCALL_PRINT_STACK_TRACE, thrown);
    vm_catch(thread);
    return vm_option_fail(error, "%s", is_from_premain ? "premain failed" : description);
}

/* `request` is JAR or JAR=OPTIONS. */
static bool start_agent(VmThread *thread, const char *request, GError **error)
{
    VM_SCOPE(thread);
    g_auto(GStrv) parts = g_strsplit(request, "=", 2);
    g_autofree char *class_name = open_agent(thread, parts[0], "Premain-Class");

    if (class_name && vm_extend_class_path(thread, parts[0]) &&
        run_agent(thread, class_name, "premain", parts[1]))
        return true;
    explain_failure(thread, error);
    g_prefix_error(error, "-javaagent:%s: ", request);
    return false;
}

bool vm_start_agents(VmThread *thread, GError **error)
{
    for (const GSList *request = vm_options.agents; request; request = request->next)
        if (!start_agent(thread, request->data, error))
            return false;
    return true;
}
