#include "runtime/plugins.h"
#include "jdk/host.h"
#include "runtime/options.h"
#include <dlfcn.h>
#include <jvmkit/compiler.h>

const VmGcPlugin *vm_gc;
const VmEnginePlugin *vm_engine;

typedef struct {
    const char *name; /* of its option and of its folder */
    const char *noun;
    const char *symbol;
    const char *preferred;
} Kind;

static const Kind collectors = {"gc", "collector", "vm_gc_plugin", "generational"};
static const Kind engines = {"engine", "engine", "vm_engine_plugin", "jit"};
static const Kind analyses = {"escape", "escape analysis", "ir_escape_plugin", "partial"};

const VmPluginInfo *vm_chosen_analysis;

static const char *libjvm_path(void)
{
    Dl_info info;

    dladdr(&collectors, &info);
    return info.dli_fname;
}

const char *vm_library_folder(void)
{
    static char *folder;

    if (!folder) {
        g_autofree char *real = realpath(libjvm_path(), NULL);
        folder = g_path_get_dirname(real ? real : libjvm_path());
    }
    return folder;
}

static char *folder_of(const Kind *kind)
{
    return g_build_filename(vm_library_folder(), "plugins", kind->name, NULL);
}

static char *installed_path(const Kind *kind, const char *name)
{
    g_autofree char *folder = folder_of(kind);

    return g_strdup_printf("%s/%s.so", folder, name);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Sorted. */
static GStrv installed_names(const Kind *kind)
{
    g_autofree char *folder = folder_of(kind);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    GPtrArray *names = g_ptr_array_new();

    for (const char *file; dir && (file = g_dir_read_name(dir));)
        if (g_str_has_suffix(file, ".so"))
            g_ptr_array_add(names, g_strndup(file, strlen(file) - strlen(".so")));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}

/* A plugin is never unloaded. */
static const VmPluginInfo *open_file(const Kind *kind, const char *path, GError **error)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const VmPluginInfo *info = library ? dlsym(library, kind->symbol) : NULL;

    if (!library)
        vm_option_fail(error, "%s", dlerror());
    else if (!info)
        vm_option_fail(error, "%s is no %s, as it does not export %s", path, kind->noun,
                       kind->symbol);
    else if (info->abi_version != VM_ABI_VERSION)
        vm_option_fail(error, "%s was built for ABI version %u, but this VM has version %d", path,
                       info->abi_version, VM_ABI_VERSION);
    else
        return info;
    return NULL;
}

static const VmPluginInfo *open_choice(const Kind *kind, const char *choice, GError **error)
{
    bool is_file = strchr(choice, '/') || g_str_has_suffix(choice, ".so");
    g_autofree char *path =
        is_file ? g_canonicalize_filename(choice, NULL) : installed_path(kind, choice);

    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return open_file(kind, path, error);
    vm_option_fail(error, "no such %s", is_file ? "file" : kind->noun);
    return NULL;
}

static const VmPluginInfo *choose(const Kind *kind, const char *choice, GError **error)
{
    const char *chosen = choice ? choice : kind->preferred;
    g_autoptr(GError) cause = NULL;
    const VmPluginInfo *info = open_choice(kind, chosen, &cause);

    if (info)
        return info;
    g_auto(GStrv) names = installed_names(kind);
    g_autofree char *list = g_strjoinv(", ", names);
    vm_option_fail(error, "--%s=%s: %s; the choices are %s%sthe path of a plugin", kind->name,
                   chosen, cause->message, list, names[0] ? " or " : "");
    return NULL;
}

/* Plugins call the runtime, even where the host has opened it with RTLD_LOCAL. */
static void share_runtime(void)
{
    dlopen(libjvm_path(), RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
}

/* The name of the first installed one; NULL when there is none. */
static char *find_engine_with_hooks(void)
{
    g_auto(GStrv) names = installed_names(&engines);

    for (char **name = names; *name; name++) {
        const VmEnginePlugin *engine = (const VmEnginePlugin *)open_choice(&engines, *name, NULL);
        if (engine && engine->set_hooks)
            return g_strdup(*name);
    }
    return NULL;
}

char *vm_find_collector(bool (*suits)(const VmGcPlugin *gc))
{
    g_auto(GStrv) names = installed_names(&collectors);

    share_runtime();
    for (char **name = names; *name; name++) {
        const VmGcPlugin *gc = (const VmGcPlugin *)open_choice(&collectors, *name, NULL);
        if (gc && suits(gc))
            return g_strdup(*name);
    }
    return NULL;
}

bool vm_choose_plugins(const char *gc, const char *engine, bool needs_hooks, GError **error)
{
    share_runtime();
    g_autofree char *hooked = needs_hooks ? find_engine_with_hooks() : NULL;
    engine = engine ? engine : hooked;
    vm_gc = (const VmGcPlugin *)choose(&collectors, gc, error);
    vm_engine = vm_gc ? (const VmEnginePlugin *)choose(&engines, engine, error) : NULL;
    if (!vm_engine || !needs_hooks || vm_engine->set_hooks)
        return vm_engine != NULL;
    return vm_option_fail(error,
                          "--engine=%s: --trace, --step and --escape-oracle need a set of hooks, "
                          "which this engine lacks; %s has one",
                          engine ? engine : engines.preferred,
                          hooked ? hooked : "no installed engine");
}

bool vm_choose_analysis(const char *analysis, GError **error)
{
    return !analysis || (vm_chosen_analysis = choose(&analyses, analysis, error));
}

const struct IrEscapePlugin *vm_escape_plugin(void)
{
    static gsize is_loaded;

    if (g_once_init_enter(&is_loaded)) {
        g_autoptr(GError) error = NULL;
        if (!vm_chosen_analysis && !vm_choose_analysis(analyses.preferred, &error))
            vm_print(stderr, "modvm: going on without escape analysis: %s\n", error->message);
        g_once_init_leave(&is_loaded, true);
    }
    return (const struct IrEscapePlugin *)vm_chosen_analysis;
}

static void list_kind(const Kind *kind, GString *out)
{
    g_auto(GStrv) names = installed_names(kind);

    for (char **name = names; *name; name++) {
        g_autoptr(GError) error = NULL;
        const VmPluginInfo *info = open_choice(kind, *name, &error);
        g_autofree char *option = g_strdup_printf("--%s=%s", kind->name, *name);
        g_string_append_printf(out, "%-20s %s%s%s\n", option,
                               info ? "" : "unusable: ", info ? info->summary : error->message,
                               g_str_equal(*name, kind->preferred) ? " (default)" : "");
    }
}

void vm_list_plugins(GString *out)
{
    share_runtime();
    list_kind(&collectors, out);
    list_kind(&engines, out);
    list_kind(&analyses, out);
}
