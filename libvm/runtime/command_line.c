#include "runtime/command_line.h"
#include "jdk/home.h"
#include "jdk/host.h"
#include "jdk/properties.h"
#include "oracle/oracle.h"
#include "runtime/log.h"
#include "runtime/option_table.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include "trace/tracer.h"

/* Splits as java does: at white space outside quotes. Unlike a shell, it knows no escapes. */
static bool split_words(const char *text, GPtrArray *words)
{
    for (;;) {
        while (g_ascii_isspace(*text))
            text++;
        if (!*text)
            return true;
        g_autoptr(GString) word = g_string_new(NULL);
        char quote = 0;
        for (; *text && (quote || !g_ascii_isspace(*text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = quote ? 0 : *text;
            else
                g_string_append_c(word, *text);
        }
        if (quote)
            return false;
        g_ptr_array_add(words, g_strdup(word->str));
    }
}

static bool add_variable(const char *name, GPtrArray *options, GError **error)
{
    const char *text = secure_getenv(name);

    if (!text || !*text)
        return true;
    vm_print(stderr, "Picked up %s: %s\n", name, text);
    return split_words(text, options) || vm_option_fail(error, "%s has an unmatched quote", name);
}

static bool gather(const GPtrArray *given, GPtrArray *options, GError **error)
{
    if (!add_variable("JAVA_TOOL_OPTIONS", options, error))
        return false;
    for (guint i = 0; i < given->len; i++)
        g_ptr_array_add(options, g_strdup(given->pdata[i]));
    return add_variable("_JAVA_OPTIONS", options, error);
}

static bool is_from_launcher(const char *option)
{
    return g_str_has_prefix(option, "-Djava.class.path") ||
           g_str_has_prefix(option, "-Dsun.java.command") ||
           g_str_has_prefix(option, "-Dsun.java.launcher");
}

/* Offers one option to the chosen plugins. */
static VmOptionResult apply_plugin_option(const char *option, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(GStrv) rest = g_strdupv((char *[]){"modvm", (char *)option, NULL});

    g_option_context_set_help_enabled(context, false);
    g_option_context_set_ignore_unknown_options(context, true);
    if (vm_gc->info.options)
        g_option_context_add_main_entries(context, vm_gc->info.options, NULL);
    if (vm_engine->info.options)
        g_option_context_add_main_entries(context, vm_engine->info.options, NULL);
    if (vm_chosen_analysis && vm_chosen_analysis->options)
        g_option_context_add_main_entries(context, vm_chosen_analysis->options, NULL);
    if (!g_option_context_parse_strv(context, &rest, error))
        return VM_OPTION_FAILED;
    return rest[1] ? VM_OPTION_UNKNOWN : VM_OPTION_APPLIED;
}

static bool refuse_unknown(const char *option, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    vm_name_options(names);
    return vm_option_fail(error, "unknown option %s; the choices are %s", option, names->str);
}

static bool apply_leftover(const char *option, const VmRequests *requests, bool ignore_unknown,
                           GError **error)
{
    VmOptionResult result = g_str_has_prefix(option, "--") && option[2]
                                ? apply_plugin_option(option, error)
                                : VM_OPTION_UNKNOWN;

    if (result != VM_OPTION_UNKNOWN)
        return result == VM_OPTION_APPLIED;
    /* JNI lets a host skip only the non-standard options. */
    if (ignore_unknown && (g_str_has_prefix(option, "-X") || option[0] == '_'))
        return true;
    return requests->ignores_unknown || refuse_unknown(option, error);
}

static void describe_usage(GString *out)
{
    g_string_append(out,
                    "Usage: modvm [OPTION...] CLASS [ARGUMENT...]\n"
                    "       modvm [OPTION...] -jar FILE [ARGUMENT...]\n"
                    "       modvm [OPTION...] -m MODULE[/CLASS] [ARGUMENT...]\n"
                    "       modvm [OPTION...] FILE.java [ARGUMENT...]\n"
                    "Runs a Java 17 program on a VM with a choice of collector and engine.\n"
                    "\nOptions of the launcher:\n"
                    "  -cp PATH                         where to find classes; DIR/* is its jars\n"
                    "  @FILE                            read more arguments from a file\n"
                    "  -version                         show the version\n"
                    "  --help                           show this help\n"
                    "\nOptions of the VM, also read from JAVA_TOOL_OPTIONS:\n");
    vm_describe_options(out);
    g_string_append(out, "\nTopics of --log:\n");
#define AS_HELP(id, name, what) g_string_append_printf(out, "  %-32s %s\n", name, what);
    VM_LOG_TOPICS(AS_HELP)
#undef AS_HELP
    g_string_append(out,
                    "\nExamples:\n"
                    "  modvm -cp app.jar Main             # as java would\n"
                    "  modvm --log=gc -jar app.jar        # each collection\n"
                    "  modvm --trace=Main.main Main.java  # each instruction as it runs\n"
                    "\nExit status: the program's own, or 1 if it cannot start, as with java.\n");
}

static void answer_and_exit(void (*describe)(GString *out))
{
    g_autoptr(GString) out = g_string_new(NULL);

    describe(out);
    vm_print(stdout, "%s", out->str);
    vm_exit(0);
}

/* Adds to `leftovers` the options that only a plugin may know. */
static bool apply_own(const GPtrArray *options, VmRequests *requests, GPtrArray *leftovers,
                      GError **error)
{
    for (guint i = 0; i < options->len; i++) {
        char *option = options->pdata[i];
        VmOptionResult result = vm_apply_option(option, requests, error);
        if (result == VM_OPTION_FAILED)
            return false;
        if (result != VM_OPTION_APPLIED)
            g_ptr_array_add(result == VM_OPTION_UNKNOWN ? leftovers : requests->tunings, option);
        if (!is_from_launcher(option))
            g_ptr_array_add(vm_input_arguments, g_strdup(option));
    }
    return true;
}

/* Gives the options that it has no use for, each after a space. The caller frees that. */
static char *tune_engine(const GPtrArray *tunings)
{
    GString *idle = g_string_new(NULL);

    for (guint i = 0; i < tunings->len; i++)
        if (!vm_engine->tune || !vm_engine->tune(tunings->pdata[i]))
            g_string_append_printf(idle, " %s", (const char *)tunings->pdata[i]);
    return g_string_free(idle, false);
}

bool vm_configure(const GPtrArray *given, bool ignore_unknown, GError **error)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) leftovers = g_ptr_array_new();
    g_autoptr(GPtrArray) tunings = g_ptr_array_new();
    VmRequests requests = {.tunings = tunings};

    vm_options_reset();
    if (!gather(given, options, error) || !apply_own(options, &requests, leftovers, error))
        return false;
    if (requests.lists_plugins)
        answer_and_exit(vm_list_plugins);
    g_autofree char *oracle_gc = requests.oracle && !requests.gc ? vm_oracle_collector() : NULL;
    requests.gc = oracle_gc ? oracle_gc : requests.gc;
    if (requests.stand_in && !requests.gc) {
        requests.gc = requests.stand_in->gc;
        vm_options.heap.worker_count =
            requests.stand_in->is_serial ? 1 : vm_options.heap.worker_count;
    }
    if (!vm_choose_plugins(requests.gc, requests.engine, vm_tracer_is_wanted() || requests.oracle,
                           error) ||
        !vm_choose_analysis(requests.escape, error))
        return false;
    if (requests.shows_help)
        answer_and_exit(describe_usage);
    g_autofree char *idle = tune_engine(tunings);
    for (guint i = 0; i < leftovers->len; i++)
        if (!apply_leftover(leftovers->pdata[i], &requests, ignore_unknown, error))
            return false;
    if (*idle)
        vm_print(stderr, "modvm: ignoring what only tunes HotSpot:%s\n", idle);
    vm_options.java_home = vm_find_jdk(requests.jdk, error);
    if (vm_options.java_home)
        vm_add_default_properties();
    return vm_options.java_home && vm_tracer_start(error) &&
           (!requests.oracle || vm_oracle_start(requests.oracle, error));
}
