#include "runtime/option_table.h"
#include "runtime/log.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include "runtime/tunings.h"
#include "trace/tracer.h"
#include <jvmkit/compiler.h>

/* One option as the user wrote it. */
typedef struct {
    const char *text;
    const char *value; /* what follows the row's name */
    const void *data;  /* the row's */
    VmRequests *requests;
} Use;

typedef struct {
    const char *name;
    const char *value; /* what the help calls its value; NULL when it takes none */
    bool (*apply)(const Use *use, GError **error);
    const void *data;
    const char *help; /* NULL keeps it out of the help */
} Option;

bool vm_parse_size(const char *text, size_t *size, GError **error)
{
    static const char units[] = "kmgt";
    size_t length = strlen(text);
    const char *unit = length ? strchr(units, g_ascii_tolower(text[length - 1])) : NULL;
    uint32_t shift = unit ? 10 * (uint32_t)(unit - units + 1) : 0;
    g_autofree char *digits = g_strndup(text, unit ? length - 1 : length);
    guint64 number = 0;

    if (!g_ascii_string_to_unsigned(digits, 10, 0, INT64_MAX >> shift, &number, NULL))
        return vm_option_fail(error, "expected a size such as 512k, 64m or 2g");
    *size = number << shift;
    return true;
}

static bool parse_count(const char *text, uint32_t least, uint32_t *count, GError **error)
{
    guint64 number = 0;

    if (!g_ascii_string_to_unsigned(text, 10, least, INT32_MAX, &number, NULL))
        return vm_option_fail(error, "expected a number from %u to %d", least, INT32_MAX);
    *count = (uint32_t)number;
    return true;
}

static bool set_size(const Use *use, GError **error)
{
    return vm_parse_size(use->value, (size_t *)use->data, error);
}

static bool set_heap_limit(const Use *use, GError **error)
{
    return vm_parse_size(use->value, &vm_options.heap_limit, error) &&
           (vm_options.heap_limit || vm_option_fail(error, "the heap cannot be empty"));
}

/* The data is the unit of a size without a suffix, as a suffix. */
static bool set_stack_size(const Use *use, GError **error)
{
    enum { LEAST = 136 << 10, MOST = 1 << 30 };
    bool is_bare = use->value[strspn(use->value, "0123456789")] == '\0';
    g_autofree char *text = g_strconcat(use->value, is_bare ? use->data : "", NULL);
    size_t size = 0;

    if (!vm_parse_size(text, &size, error))
        return false;
    if (size && (size < LEAST || size > MOST))
        return vm_option_fail(error, "a stack takes from 136k to 1g");
    vm_options.stack_size = size ? size : VM_DEFAULT_STACK_SIZE;
    return true;
}

static bool set_direct_memory(const Use *use, GError **error)
{
    size_t size = 0;

    if (!vm_parse_size(use->value, &size, error))
        return false;
    g_autofree char *bytes = g_strdup_printf("%zu", size);
    vm_set_property("sun.nio.MaxDirectMemorySize", bytes);
    return true;
}

static bool set_count(const Use *use, GError **error)
{
    return parse_count(use->value, 0, (uint32_t *)use->data, error);
}

static bool set_positive(const Use *use, GError **error)
{
    return parse_count(use->value, 1, (uint32_t *)use->data, error);
}

static bool set_age(const Use *use, GError **error)
{
    enum { OLDEST = 15 };
    guint64 age = 0;

    if (!g_ascii_string_to_unsigned(use->value, 10, 0, OLDEST, &age, NULL))
        return vm_option_fail(error, "expected an age from 0 to %d", OLDEST);
    vm_options.heap.tenuring_threshold = (int32_t)age;
    return true;
}

static bool set_percentage(const Use *use, GError **error)
{
    char *end = NULL;
    double percent = g_ascii_strtod(use->value, &end);

    if (*end || !(percent > 0 && percent <= 100))
        return vm_option_fail(error, "expected a number above 0, up to 100");
    *(double *)use->data = percent;
    return true;
}

static bool set_path(const Use *use, GError **error)
{
    char **path = (char **)use->data;

    g_free(*path);
    *path = g_strdup(use->value);
    return **path || vm_option_fail(error, "expected the name of a file");
}

static bool set_gc_stress(const Use *use, GError **error)
{
    const char *interval = strchr(use->text, '=') ? use->value : "1";

    return parse_count(interval, 1, &vm_options.gc_stress_interval, error);
}

static bool set_flag(const Use *use, GError **error G_GNUC_UNUSED)
{
    *(bool *)use->data = !g_str_has_prefix(use->text, "-XX:-");
    return true;
}

/* For these two, the data is an offset in VmRequests. */
#define REQUEST(member) GSIZE_TO_POINTER(offsetof(VmRequests, member))

static bool request_flag(const Use *use, GError **error G_GNUC_UNUSED)
{
    G_STRUCT_MEMBER(bool, use->requests, GPOINTER_TO_SIZE(use->data)) =
        !g_str_has_prefix(use->text, "-XX:-");
    return true;
}

static bool request_text(const Use *use, GError **error G_GNUC_UNUSED)
{
    G_STRUCT_MEMBER(const char *, use->requests, GPOINTER_TO_SIZE(use->data)) = use->value;
    return true;
}

#define STAND_IN(...) (&(const struct VmStandIn){__VA_ARGS__})

static bool request_stand_in(const Use *use, GError **error G_GNUC_UNUSED)
{
    use->requests->stand_in = use->data;
    return true;
}

/* The data, if any, is the value. */
static bool enable_log(const Use *use, GError **error)
{
    return vm_log_enable(use->data ? use->data : use->value, error);
}

static bool select_events(const Use *use, GError **error)
{
    return vm_log_select_events(use->value, error);
}

static bool enable_hotspot_log(const Use *use, GError **error)
{
    if (g_str_equal(use->value, "gc") || g_str_equal(use->value, "gc*"))
        return vm_log_enable("gc", error);
    return vm_option_fail(error, "this VM has only -Xlog:gc; use --log=TOPIC,... or --events=FILE");
}

static bool set_tracing(const Use *use, GError **error)
{
    return vm_tracer_option(use->text, error);
}

static bool define_property(const Use *use, GError **error G_GNUC_UNUSED)
{
    const char *end = strchrnul(use->value, '=');
    g_autofree char *name = g_strndup(use->value, (size_t)(end - use->value));

    vm_set_property(name, *end ? end + 1 : "");
    return true;
}

/* Java 9 removed these ways to add classes. An empty value asks for nothing. */
static bool refuse_extension(const Use *use, GError **error)
{
    if (*use->value)
        return vm_option_fail(error, "this is not supported; use %s instead",
                              (const char *)use->data);
    return define_property(&(Use){.value = use->text + strlen("-D")}, error);
}

static bool set_property(const Use *use, GError **error G_GNUC_UNUSED)
{
    vm_set_property(use->data, use->value);
    return true;
}

/* The library reads an option that may be repeated from NAME.0, NAME.1 and so on. */
static bool add_property(const Use *use, GError **error G_GNUC_UNUSED)
{
    for (uint32_t n = 0;; n++) {
        g_autofree char *name = g_strdup_printf("%s.%u", (const char *)use->data, n);
        if (!vm_property(name)) {
            vm_set_property(name, use->value);
            return true;
        }
    }
}

static bool patch_module(const Use *use, GError **error)
{
    const char *equals = strchr(use->value, '=');

    if (!equals)
        return vm_option_fail(error, "expected MODULE=PATH");
    g_autofree char *module = g_strndup(use->value, (size_t)(equals - use->value));
    vm_options_set_patch_path(module, equals + 1);
    return add_property(use, error);
}

static bool append_boot_path(const Use *use, GError **error G_GNUC_UNUSED)
{
    const char *earlier = vm_property(use->data);
    g_autofree char *path =
        earlier ? g_strjoin(":", earlier, use->value, NULL) : g_strdup(use->value);

    vm_set_property(use->data, path);
    g_strfreev(vm_options.boot_append);
    vm_options.boot_append = g_strsplit(path, ":", -1);
    return true;
}

static bool add_agent(const Use *use, GError **error)
{
    if (!*use->value || *use->value == '=')
        return vm_option_fail(error, "expected the name of a jar");
    vm_options.agents = g_slist_append(vm_options.agents, g_strdup(use->value));
    return add_property(&(Use){.data = use->data, .value = "java.instrument"}, error);
}

static bool set_gzip_level(const Use *use, GError **error)
{
    return vm_parse_gzip_level(use->value, error);
}

static bool add_assertion(const Use *use, GError **error G_GNUC_UNUSED)
{
    g_ptr_array_add(vm_assertion_options, g_strdup(use->text));
    return true;
}

/* The data, if any, is the value. */
static bool set_verification(const Use *use, GError **error)
{
    const char *scope = use->data ? use->data : use->value;

    vm_options.verifies_local = g_str_equal(scope, "all");
    vm_options.verifies_remote = vm_options.verifies_local || g_str_equal(scope, "remote");
    return vm_options.verifies_remote || g_str_equal(scope, "none") ||
           vm_option_fail(error, "expected all, remote or none");
}

static bool set_boot_image(const Use *use, GError **error)
{
    const char *choice = use->data ? use->data : use->value;

    vm_options.uses_boot_image = g_str_equal(choice, "on");
    return vm_options.uses_boot_image || g_str_equal(choice, "off") ||
           vm_option_fail(error, "expected on or off");
}

static bool refuse(const Use *use, GError **error)
{
    return vm_option_fail(error, "this VM has no %s", (const char *)use->data);
}

// clang-format off
/* "-XX:?Name" stands for both -XX:+Name and -XX:-Name. */
static const Option options[] = {
    {"--gc=", "NAME|FILE", request_text, REQUEST(gc), "the collector"},
    {"--engine=", "NAME|FILE", request_text, REQUEST(engine), "the execution engine"},
    {"--escape=", "NAME|FILE", request_text, REQUEST(escape), "the compiler's escape analysis"},
    {"--list-plugins", NULL, request_flag, REQUEST(lists_plugins), "describe the installed plugins"},
    {"--trace=", "CLASS.METHOD,...", set_tracing, NULL, "show each instruction of these methods as it runs"},
    {"--step", NULL, set_tracing, NULL, "run main one instruction at a time"},
    {"--step=", "CLASS.METHOD,...", set_tracing, NULL, "start stepping when one of these is called"},
    {"--step-input=", "FILE", set_tracing, NULL, "where --step reads commands; - is the standard input"},
    {"--escape-oracle=", "FILE", request_text, REQUEST(oracle), "record how far each object really escapes"},
    {"--gc-stress", NULL, set_gc_stress, NULL, "collect at every allocation"},
    {"--gc-stress=", "N", set_gc_stress, NULL, "collect at every Nth allocation"},
    {"--log=", "TOPIC,...", enable_log, NULL, "log what the VM does"},
    {"--events=", "FILE", set_path, &vm_options.events_path, "write every event as JSON Lines"},
    {"--event-topics=", "TOPIC,...", select_events, NULL, "write only these to --events"},
    {"--stats=", "FILE", set_path, &vm_options.stats_path, "write a JSON summary at exit"},
    {"--verify-heap", NULL, set_flag, &vm_options.verifies_heap, "check the heap around each collection"},
    {"--jdk=", "FOLDER", request_text, REQUEST(jdk), "the JDK 17 to run on; else JAVA_HOME, else PATH"},
    {"--boot-image=", "on|off", set_boot_image, NULL, "start from cached classes and modules; on by default"},
    {"--make-boot-image=", "FILE", set_path, &vm_options.boot_image_output, "write that cache and exit, as the build does"},
    {"-Xshare:off", NULL, set_boot_image, "off", NULL},
    {"-Xshare:on", NULL, set_boot_image, "on", NULL},
    {"-Xshare:auto", NULL, set_boot_image, "on", NULL},
    {"--help-vm", NULL, request_flag, REQUEST(shows_help), NULL},
    {"-Djava.ext.dirs=", "", refuse_extension, "-classpath", NULL},
    {"-Djava.endorsed.dirs=", "", refuse_extension, "--upgrade-module-path", NULL},
    {"-D", "NAME=VALUE", define_property, NULL, "set a system property"},
    {"-Xms", "SIZE", set_size, &vm_options.heap_initial, "the initial size of the heap"},
    {"-Xmx", "SIZE", set_heap_limit, NULL, "the largest size of the heap"},
    {"-Xss", "SIZE", set_stack_size, "", "the size of a thread's stack"},
    {"-Xmn", "SIZE", set_size, &vm_options.heap.young_size, "the size of the young generation"},
    {"-XX:NewSize=", "SIZE", set_size, &vm_options.heap.young_size, NULL},
    {"-XX:MaxNewSize=", "SIZE", set_size, &vm_options.heap.young_size, NULL},
    {"-XX:NewRatio=", "N", set_positive, &vm_options.heap.new_ratio, "the old generation's size over the young one's"},
    {"-XX:SurvivorRatio=", "N", set_positive, &vm_options.heap.survivor_ratio, "Eden's size over a survivor space's"},
    {"-XX:MaxTenuringThreshold=", "AGE", set_age, NULL, "the collections that an object may stay young for"},
    {"-XX:PretenureSizeThreshold=", "SIZE", set_size, &vm_options.heap.pretenure_size, "larger objects start in the old generation"},
    {"-XX:?UseTLAB", NULL, set_flag, &vm_options.uses_buffers, "give each thread its own allocation buffer"},
    {"-XX:ParallelGCThreads=", "N", set_count, &vm_options.heap.worker_count, "the threads that work in a pause"},
    {"-XX:MaxGCPauseMillis=", "N", set_positive, &vm_options.heap.pause_goal_millis, "the pause goal"},
    {"-XX:?UseStringDeduplication", NULL, set_flag, &vm_options.heap.deduplicates_strings, "let equal old strings share their bytes"},
    {"-XX:MetaspaceSize=", "SIZE", set_size, &vm_options.metaspace_threshold, "the unloadable metadata that starts a collection"},
    {"-XX:MaxMetaspaceSize=", "SIZE", set_size, &vm_options.metaspace_limit, "the limit for class metadata"},
    {"--gc-deterministic", NULL, set_flag, &vm_options.heap.is_deterministic, "collect at the same allocations in every run"},
    {"-XX:MaxRAM=", "SIZE", set_size, &vm_options.memory_size, "the memory to size the heap by"},
    {"-XX:MaxRAMPercentage=", "N", set_percentage, &vm_options.heap_limit_percent, "-Xmx as a share of the memory"},
    {"-XX:InitialRAMPercentage=", "N", set_percentage, &vm_options.heap_initial_percent, "-Xms as a share of the memory"},
    {"-XX:?UseContainerSupport", NULL, set_flag, &vm_options.obeys_container, "keep to a container's limits; the default"},
    {"-XX:+UseSerialGC", NULL, request_stand_in, STAND_IN("generational", true), "generational, on one thread"},
    {"-XX:+UseParallelGC", NULL, request_stand_in, STAND_IN("generational", false), "generational"},
    {"-XX:+UseG1GC", NULL, request_stand_in, STAND_IN("g1like", false), "g1like"},
    {"-XX:+UseZGC", NULL, request_stand_in, STAND_IN("g1like", false), NULL},
    {"-XX:+UseShenandoahGC", NULL, request_stand_in, STAND_IN("g1like", false), NULL},
    {"-XX:+UseEpsilonGC", NULL, request_stand_in, STAND_IN("epsilon", false), NULL},
    {"-XX:InitialHeapSize=", "SIZE", set_size, &vm_options.heap_initial, NULL},
    {"-XX:MaxHeapSize=", "SIZE", set_heap_limit, NULL, NULL},
    {"-XX:ThreadStackSize=", "KIB", set_stack_size, "k", NULL},

    {"-ea", NULL, add_assertion, NULL, "enable assertions; also -ea:CLASS and -ea:PACKAGE..."},
    {"-da", NULL, add_assertion, NULL, "disable them, with the same forms"},
    {"-esa", NULL, add_assertion, NULL, "enable the JDK's own assertions; -dsa disables them"},
    {"-dsa", NULL, add_assertion, NULL, NULL},
    {"-ea:", "", add_assertion, NULL, NULL},
    {"-da:", "", add_assertion, NULL, NULL},
    {"-enableassertions", NULL, add_assertion, NULL, NULL},
    {"-enableassertions:", "", add_assertion, NULL, NULL},
    {"-disableassertions", NULL, add_assertion, NULL, NULL},
    {"-disableassertions:", "", add_assertion, NULL, NULL},
    {"-enablesystemassertions", NULL, add_assertion, NULL, NULL},
    {"-disablesystemassertions", NULL, add_assertion, NULL, NULL},

    {"--module-path=", "PATH", set_property, "jdk.module.path", "where to find modules; also -p"},
    {"--upgrade-module-path=", "PATH", set_property, "jdk.module.upgrade.path", "modules that replace the JDK's"},
    {"--add-modules=", "MODULE,...", add_property, "jdk.module.addmods", "more root modules"},
    {"--limit-modules=", "MODULE,...", set_property, "jdk.module.limitmods", "the only observable modules"},
    {"--add-reads=", "MODULE=OTHER", add_property, "jdk.module.addreads", "let a module read another"},
    {"--add-exports=", "MODULE/PKG=TO", add_property, "jdk.module.addexports", "export a package"},
    {"--add-opens=", "MODULE/PKG=TO", add_property, "jdk.module.addopens", "open a package"},
    {"--patch-module=", "MODULE=PATH", patch_module, "jdk.module.patch", "override a module's classes"},
    {"--enable-native-access=", "MODULE,...", add_property, "jdk.module.enable.native.access", NULL},
    {"--enable-preview", NULL, set_flag, &vm_options.enable_preview, "allow preview features"},
    {"-Xbootclasspath/a:", "PATH", append_boot_path, "jdk.boot.class.path.append", "append to the boot class path"},

    {"-javaagent:", "JAR[=OPTIONS]", add_agent, "jdk.module.addmods", "start an agent, which may change classes as they load"},
    {"-Xverify:", "all|remote|none", set_verification, NULL, "what to verify; remote omits the boot loader's classes"},
    {"-Xverify", NULL, set_verification, "all", NULL},
    {"-noverify", NULL, set_verification, "none", NULL},
    {"-XX:?BytecodeVerificationLocal", NULL, set_flag, &vm_options.verifies_local, NULL},
    {"-XX:?BytecodeVerificationRemote", NULL, set_flag, &vm_options.verifies_remote, NULL},

    {"-verbose", NULL, set_flag, &vm_options.shows_class_loading, NULL},
    {"-verbose:class", NULL, set_flag, &vm_options.shows_class_loading, "show each class loaded, as java does"},
    {"-XX:?TraceClassLoading", NULL, set_flag, &vm_options.shows_class_loading, NULL},
    {"-verbose:", "gc|jni", enable_log, NULL, "the same as --log"},
    {"-Xlog:", "", enable_hotspot_log, NULL, NULL},
    {"-XX:+PrintGC", NULL, enable_log, "gc", NULL},
    {"-XX:+PrintGCDetails", NULL, enable_log, "gc", NULL},
    {"-Xrs", NULL, set_flag, &vm_options.leaves_signals, "leave SIGHUP, INT, QUIT and TERM alone"},
    {"-XX:MaxDirectMemorySize=", "SIZE", set_direct_memory, NULL, "the limit for direct buffers"},
    {"-XX:ActiveProcessorCount=", "N", set_count, &vm_options.processor_count, "the number of processors to report"},
    {"-XX:MaxJavaStackTraceDepth=", "N", set_count, &vm_options.max_trace_depth, "the frames in a stack trace; 0 for all"},
    {"-XX:?DisableExplicitGC", NULL, set_flag, &vm_options.disable_explicit_gc, "make System.gc() do nothing"},
    {"-XX:?ShowCodeDetailsInExceptionMessages", NULL, set_flag, &vm_options.show_null_details, NULL},
    {"-XX:?IgnoreUnrecognizedVMOptions", NULL, request_flag, REQUEST(ignores_unknown), "skip unknown options"},

    {"--heap-dump=", "FILE", set_path, &vm_options.exit_dump_path, "write a heap dump at exit"},
    {"-XX:?HeapDumpOnOutOfMemoryError", NULL, set_flag, &vm_options.dumps_on_out_of_memory, "write one when memory first runs out"},
    {"-XX:HeapDumpPath=", "FILE|FOLDER", set_path, &vm_options.heap_dump_path, "where that one goes"},
    {"-XX:HeapDumpGzipLevel=", "N", set_gzip_level, NULL, "compress both kinds, at a level from 1 to 9"},
    {"-XX:?ExitOnOutOfMemoryError", NULL, set_flag, &vm_options.exits_on_out_of_memory, "exit with status 3 when the heap or metaspace runs out"},
    {"-XX:?DisableAttachMechanism", NULL, set_flag, &vm_options.disables_attach, "keep jcmd, vmdiag and the like out"},
    {"-XX:?UsePerfData", NULL, set_flag, &vm_options.uses_perf_data, "let jps and vmdiag list this VM"},

    {"-agentlib:", "", refuse, "JVM TI agents", NULL},
    {"-agentpath:", "", refuse, "JVM TI agents", NULL},
    {"-Xrun", "", refuse, "JVM TI agents", NULL},
    {"-Xcheck:jni", NULL, refuse, "checked mode of JNI", NULL},
    {"-Xlog", "", refuse, "unified logging; use --log=TOPIC,...", NULL},
    {"-XX:StartFlightRecording", "", refuse, "flight recorder", NULL},
};
// clang-format on

VmOptionResult vm_apply_option(const char *option, VmRequests *requests, GError **error)
{
    for (const Option *row = options; row < options + G_N_ELEMENTS(options); row++) {
        Use use = {option, vm_after_option_name(row->name, option), row->data, requests};
        if (!use.value || (*use.value && !row->value))
            continue;
        if (row->apply(&use, error))
            return VM_OPTION_APPLIED;
        g_prefix_error(error, "%s: ", option);
        return VM_OPTION_FAILED;
    }
    return vm_is_tuning(option) ? VM_OPTION_HARMLESS : VM_OPTION_UNKNOWN;
}

typedef void (*Show)(GString *out, const char *usage, const char *help);

static void show_plugin_options(const VmPluginInfo *plugin, Show show, GString *out)
{
    for (const GOptionEntry *entry = plugin->options; entry && entry->long_name; entry++) {
        const char *value = entry->arg_description;
        g_autofree char *usage =
            g_strconcat("--", entry->long_name, value ? "=" : NULL, value, NULL);
        g_autofree char *help = g_strjoin(": ", plugin->name, entry->description, NULL);
        show(out, usage, help);
    }
}

static void show_options(Show show, GString *out)
{
    for (const Option *row = options; row < options + G_N_ELEMENTS(options); row++) {
        g_autofree char *usage = g_strdelimit(g_strconcat(row->name, row->value, NULL), "?", '+');
        if (row->help)
            show(out, usage, row->help);
    }
    show_plugin_options(&vm_gc->info, show, out);
    show_plugin_options(&vm_engine->info, show, out);
    if (vm_chosen_analysis)
        show_plugin_options(vm_chosen_analysis, show, out);
}

static void show_line(GString *out, const char *usage, const char *help)
{
    g_string_append_printf(out, "  %-31s  %s\n", usage, help);
}

static void show_name(GString *out, const char *usage, const char *help G_GNUC_UNUSED)
{
    g_string_append_printf(out, "%s%s", out->len ? ", " : "", usage);
}

void vm_describe_options(GString *out)
{
    show_options(show_line, out);
}

void vm_name_options(GString *out)
{
    show_options(show_name, out);
}
