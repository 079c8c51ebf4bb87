#include "diagnose/flags.h"
#include "runtime/options.h"

static const bool compresses = true;
static const uint32_t alignment = LK_OBJECT_ALIGNMENT;

/* The one flag whose value is not stored as such. */
#define HEAP_LIMIT NULL

// clang-format off
const VmFlag vm_flags[] = {
    {"DisableAttachMechanism", VM_FLAG_BOOL, &vm_options.disables_attach, false, NULL},
    {"DisableExplicitGC", VM_FLAG_BOOL, &vm_options.disable_explicit_gc, false, NULL},
    {"HeapDumpGzipLevel", VM_FLAG_COUNT, &vm_options.heap_dump_gzip, true, NULL},
    {"HeapDumpOnOutOfMemoryError", VM_FLAG_BOOL, &vm_options.dumps_on_out_of_memory, true, NULL},
    {"HeapDumpPath", VM_FLAG_TEXT, &vm_options.heap_dump_path, true, NULL},
    {"InitialHeapSize", VM_FLAG_SIZE, &vm_options.heap.initial_size, false, "-Xms"},
    {"MaxGCPauseMillis", VM_FLAG_COUNT, &vm_options.heap.pause_goal_millis, false, NULL},
    {"MaxHeapSize", VM_FLAG_SIZE, HEAP_LIMIT, false, "-Xmx"},
    {"MaxJavaStackTraceDepth", VM_FLAG_COUNT, &vm_options.max_trace_depth, false, NULL},
    {"MetaspaceSize", VM_FLAG_SIZE, &vm_options.metaspace_threshold, false, NULL},
    {"ObjectAlignmentInBytes", VM_FLAG_COUNT, &alignment, false, NULL},
    {"ParallelGCThreads", VM_FLAG_COUNT, &vm_options.heap.worker_count, false, NULL},
    {"ShowCodeDetailsInExceptionMessages", VM_FLAG_BOOL, &vm_options.show_null_details, true, NULL},
    {"SurvivorRatio", VM_FLAG_COUNT, &vm_options.heap.survivor_ratio, false, NULL},
    {"UseCompressedOops", VM_FLAG_BOOL, &compresses, false, NULL},
    {"UsePerfData", VM_FLAG_BOOL, &vm_options.uses_perf_data, false, NULL},
    {"UseStringDeduplication", VM_FLAG_BOOL, &vm_options.heap.deduplicates_strings, false, NULL},
    {"UseTLAB", VM_FLAG_BOOL, &vm_options.uses_buffers, false, NULL},
};
// clang-format on

const size_t vm_flag_count = G_N_ELEMENTS(vm_flags);

static _Atomic bool was_set[G_N_ELEMENTS(vm_flags)];

const VmFlag *vm_find_flag(const char *name)
{
    for (size_t i = 0; i < vm_flag_count; i++)
        if (g_strcmp0(vm_flags[i].name, name) == 0)
            return &vm_flags[i];
    return NULL;
}

int64_t vm_flag_number(const VmFlag *flag)
{
    if (flag->value == HEAP_LIMIT)
        return (int64_t)vm_span_size(vm_options.heap.reserved);
    if (flag->type == VM_FLAG_SIZE)
        return (int64_t) * (const size_t *)flag->value;
    return flag->type == VM_FLAG_BOOL ? *(const bool *)flag->value : *(const uint32_t *)flag->value;
}

const char *vm_flag_text(const VmFlag *flag)
{
    return *(const char *const *)flag->value ?: "";
}

static bool sets(const char *option, const VmFlag *flag)
{
    if (!g_str_has_prefix(option, "-XX:"))
        return flag->alias && g_str_has_prefix(option, flag->alias);
    option += strlen("-XX:");
    option += *option == '+' || *option == '-';
    return g_str_has_prefix(option, flag->name) && strchr("=", option[strlen(flag->name)]);
}

const char *vm_flag_origin(const VmFlag *flag)
{
    if (was_set[flag - vm_flags])
        return "MANAGEMENT";
    for (guint i = 0; i < vm_input_arguments->len; i++)
        if (sets(vm_input_arguments->pdata[i], flag))
            return "VM_CREATION";
    return "DEFAULT";
}

bool vm_set_flag(const char *name, const char *value, GError **error)
{
    const VmFlag *flag = vm_find_flag(name);

    if (!flag || !flag->is_writable)
        return vm_option_fail(error, flag ? "%s is fixed once the VM runs" : "there is no flag %s",
                              name);
    if (flag->type == VM_FLAG_TEXT) {
        *(const char **)flag->value = g_intern_string(value);
    } else if (flag->type == VM_FLAG_BOOL) {
        bool is_on = g_str_equal(value, "1") || g_str_equal(value, "true");
        if (!is_on && !g_str_equal(value, "0") && !g_str_equal(value, "false"))
            return vm_option_fail(error, "%s takes true or false, not \"%s\"", name, value);
        *(bool *)flag->value = is_on;
    } else if (!vm_parse_gzip_level(value, error)) { /* the only number that can be written */
        return false;
    }
    was_set[flag - vm_flags] = true;
    return true;
}

char *vm_joined_arguments(void)
{
    GString *joined = g_string_new(NULL);

    for (guint i = 0; i < vm_input_arguments->len; i++)
        g_string_append_printf(joined, "%s%s", i ? " " : "", (char *)vm_input_arguments->pdata[i]);
    return g_string_free(joined, false);
}
