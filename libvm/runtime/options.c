#include "runtime/options.h"
#include <jvmkit/compiler.h>

VmOptions vm_options;
GPtrArray *vm_assertion_options, *vm_input_arguments;
GHashTable *vm_properties;

static GHashTable *patch_paths;

G_DEFINE_QUARK(jvmkit_option_error, vm_option_error)

bool vm_option_fail(GError **error, const char *format, ...)
{
    va_list list;

    va_start(list, format);
    g_propagate_error(error, g_error_new_valist(VM_OPTION_ERROR, 0, format, list));
    va_end(list);
    return false;
}

bool vm_parse_gzip_level(const char *text, GError **error)
{
    guint64 level = 0;

    if (!g_ascii_string_to_unsigned(text, 10, 0, 9, &level, NULL))
        return vm_option_fail(error, "expected a level from 0 to 9");
    vm_options.heap_dump_gzip = (uint32_t)level;
    return true;
}

void vm_options_reset(void)
{
    g_strfreev(vm_options.boot_append);
    g_slist_free_full(vm_options.agents, g_free);
    g_free((char *)vm_options.java_home);
    g_free(vm_options.events_path);
    g_free(vm_options.stats_path);
    g_free(vm_options.boot_image_output);
    g_clear_pointer(&vm_assertion_options, g_ptr_array_unref);
    g_clear_pointer(&vm_input_arguments, g_ptr_array_unref);
    g_clear_pointer(&vm_properties, g_hash_table_unref);
    g_clear_pointer(&patch_paths, g_hash_table_unref);

    vm_options = (VmOptions){
        .boot_append = g_new0(char *, 1),
        .heap = {.pause_goal_millis = 200, .survivor_ratio = 8, .tenuring_threshold = -1},
        .uses_buffers = true,
        .uses_boot_image = true,
        .obeys_container = true,
        .metaspace_threshold = 21 << 20,
        .stack_size = VM_DEFAULT_STACK_SIZE,
        .show_null_details = true,
        .verifies_remote = true,
        .uses_perf_data = true,
        .max_trace_depth = 1024};
    vm_assertion_options = g_ptr_array_new_with_free_func(g_free);
    vm_input_arguments = g_ptr_array_new_with_free_func(g_free);
    vm_properties = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    patch_paths =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
}

const char *vm_property(const char *name)
{
    return g_hash_table_lookup(vm_properties, name);
}

void vm_set_property(const char *name, const char *value)
{
    g_hash_table_insert(vm_properties, g_strdup(name), g_strdup(value));
}

char **vm_options_patch_path(const char *module)
{
    return g_hash_table_lookup(patch_paths, module);
}

void vm_options_set_patch_path(const char *module, const char *path)
{
    g_hash_table_insert(patch_paths, g_strdup(module), g_strsplit(path, ":", -1));
}

bool vm_is_deterministic(void)
{
    return vm_options.heap.is_deterministic;
}
