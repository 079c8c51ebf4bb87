/* The commands of jcmd. */
#include "diagnose/client.h"
#include "diagnose/flags.h"
#include "diagnose/heap_dump.h"
#include "diagnose/histogram.h"
#include "diagnose/queries.h"
#include "diagnose/thread_report.h"
#include "jdk/boot.h"
#include "jdk/thread_dump.h"
#include "observe/collections.h"
#include "runtime/calls.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/heap.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include "runtime/spaces.h"
#include "runtime/threads.h"

static void describe_command(GString *out, const VmCommand *command)
{
    g_string_append_printf(out, "%s\n%s\n\nSyntax: %s", command->name, command->help,
                           command->name);
    for (const VmParameter *p = command->parameters; p && p->name; p++)
        g_string_append_printf(out, p->fallback ? " [%s%s]" : " %s%s", p->name,
                               *p->name == '-' && p->kind != VM_SWITCH_VALUE ? "=VALUE" : "");
    g_string_append_c(out, '\n');
    for (const VmParameter *p = command->parameters; p && p->name; p++)
        g_string_append_printf(out, "\t%-12s %s\n", p->name, p->help);
}

static bool help(VmClient *client, GError **error)
{
    const char *name = vm_argument(client, "command");

    if (!*name)
        g_string_append(client->reply, "The following commands are available:\n");
    for (const VmCommand *command = vm_commands; command->name; command++) {
        if (!*name)
            g_string_append_printf(client->reply, "%s\n", command->name);
        else if (g_str_equal(name, command->name))
            describe_command(client->reply, command);
    }
    return client->reply->len || vm_attach_fail(error, "unknown command \"%s\"", name);
}

static bool print_threads(VmClient *client, GError **error G_GNUC_UNUSED)
{
    vm_describe_threads(client->thread, client->reply, vm_switch_argument(client, "-l"));
    return true;
}

bool vm_dump_for_client(VmClient *client, VmDumpResult *result, GError **error)
{
    const VmDumpRequest request = {
        .path = vm_argument(client, "filename"),
        .gzip_level = (uint32_t)vm_number_argument(client, "-gz"),
        .collects = !vm_switch_argument(client, "-all"),
        .overwrites = vm_switch_argument(client, "-overwrite"),
    };

    return vm_dump_heap(client->thread, &request, result, error);
}

static bool dump_heap(VmClient *client, GError **error)
{
    VmDumpResult result;

    if (!vm_dump_for_client(client, &result, error))
        return false;
    g_string_printf(client->reply, "Dumping heap to %s ...\n", vm_argument(client, "filename"));
    vm_describe_dump(client->reply, &result);
    return true;
}

static bool print_histogram(VmClient *client, GError **error)
{
    const char *path = vm_argument(client, "-file");
    GString *reply = client->reply;

    if (!vm_switch_argument(client, "-all"))
        vm_collect(client->thread, VM_GC_EXPLICIT);
    vm_describe_histogram(client->thread, reply);
    if (!*path)
        return true;
    vm_enter_safe(client->thread);
    bool is_saved = g_file_set_contents_full(path, reply->str, (gssize)reply->len,
                                             G_FILE_SET_CONTENTS_NONE, 0600, error);
    vm_leave_safe(client->thread);
    g_string_printf(reply, "Heap inspection file created: %s\n", path);
    return is_saved;
}

static bool collect(VmClient *client, GError **error G_GNUC_UNUSED)
{
    vm_collect(client->thread, VM_GC_EXPLICIT);
    return true;
}

static bool print_spaces(VmClient *client, GError **error G_GNUC_UNUSED)
{
    VmSurvey survey = vm_survey();

    g_string_append_printf(client->reply, "%s, %lu collections\n", vm_gc->info.name,
                           vm_tally(VM_TALLY_ALL)->count);
    for (const VmSpace *space = survey.spaces; space < survey.spaces + survey.count; space++)
        g_string_append_printf(client->reply, " %-14s used %zuK, committed %zuK, limit %zuK\n",
                               space->name, space->used >> 10, space->committed >> 10,
                               space->limit >> 10);
    return true;
}

/* Java code needs a Thread object. */
static bool call_library(VmClient *client, VmKnownMethod method, VmValue *result, GError **error)
{
    if (vm_thread_adopt(client->thread, NULL, "Attach Client"))
        *result = vm_upcall(client->thread, method);
    if (!vm_failed(client->thread))
        return true;
    g_autofree char *cause = vm_describe_throwable(vm_catch(client->thread));
    return vm_attach_fail(error, "%s", cause);
}

static bool run_finalizers(VmClient *client, GError **error)
{
    return call_library(client, VM_UPCALL_RUN_FINALIZATION, &(VmValue){0}, error);
}

static bool print_properties(VmClient *client, GError **error)
{
    VmValue result = VM_VOID;

    if (!call_library(client, VM_UPCALL_SERIALIZE_PROPERTIES, &result, error))
        return false;
    const VmObject *bytes = vm_decode(result.ref);
    g_string_append_len(client->reply, VM_ELEMENTS(char, bytes), vm_array_length(bytes));
    return true;
}

static void describe_flag(GString *out, const VmFlag *flag, char separator)
{
    if (flag->type == VM_FLAG_BOOL)
        g_string_append_printf(out, "-XX:%c%s", vm_flag_number(flag) ? '+' : '-', flag->name);
    else if (flag->type == VM_FLAG_TEXT)
        g_string_append_printf(out, "-XX:%s=%s", flag->name, vm_flag_text(flag));
    else
        g_string_append_printf(out, "-XX:%s=%ld", flag->name, vm_flag_number(flag));
    g_string_append_c(out, separator);
}

static bool print_flags(VmClient *client, GError **error)
{
    const char *name = vm_argument(client, "name");
    bool shows_all = vm_switch_argument(client, "-all");

    if (*name && !vm_find_flag(name))
        return vm_attach_fail(error, "there is no flag %s", name);
    if (*name) {
        describe_flag(client->reply, vm_find_flag(name), '\n');
        return true;
    }
    for (const VmFlag *flag = vm_flags; flag < vm_flags + vm_flag_count; flag++)
        if (shows_all || flag->alias || !g_str_equal(vm_flag_origin(flag), "DEFAULT"))
            describe_flag(client->reply, flag, shows_all ? '\n' : ' ');
    g_string_append_printf(client->reply, "--gc=%s --engine=%s\n", vm_gc->info.name,
                           vm_engine->info.name);
    return true;
}

static bool set_flag(VmClient *client, GError **error)
{
    return vm_set_flag(vm_argument(client, "name"), vm_argument(client, "value"), error);
}

static bool print_command_line(VmClient *client, GError **error G_GNUC_UNUSED)
{
    g_autofree char *arguments = vm_joined_arguments();

    g_string_printf(
        client->reply,
        "VM Arguments:\njvm_args: %s\njava_command: %s\njava_class_path (initial): %s\n", arguments,
        vm_property("sun.java.command") ?: "<unknown>", vm_property("java.class.path"));
    return true;
}

static bool print_libraries(VmClient *client, GError **error)
{
    g_autofree char *maps = NULL;

    return g_file_get_contents("/proc/self/maps", &maps, NULL, error) &&
           g_string_append(client->reply, maps);
}

static bool print_uptime(VmClient *client, GError **error G_GNUC_UNUSED)
{
    int64_t millis = (vm_nano_time() - vm_start_nanos) / 1000000;

    g_string_printf(client->reply, "%ld.%03ld s\n", millis / 1000, millis % 1000);
    return true;
}

static bool print_version(VmClient *client, GError **error G_GNUC_UNUSED)
{
    g_string_printf(client->reply, "%s version %s\nJDK %s\n", vm_property("java.vm.name"),
                    vm_property("java.vm.version"), vm_property("java.vm.specification.version"));
    return true;
}

// clang-format off
#define SWITCH(name, help) {name, VM_SWITCH_VALUE, "false", help, 0, 0}
#define TEXT(name, fallback, help) {name, VM_TEXT_VALUE, fallback, help, 0, 0}

const VmParameter vm_dump_parameters[] = {
    SWITCH("-all", "do not collect first"),
    {"-gz", VM_NUMBER_VALUE, "0", "compress with gzip at this level", 1, 9},
    SWITCH("-overwrite", "replace the file if it exists"),
    TEXT("filename", NULL, "relative to the VM's own folder"),
    {NULL},
};

const VmCommand vm_commands[] = {
    {"GC.class_histogram", "Count the reachable objects of each class.", print_histogram,
     VM_PARAMETERS(SWITCH("-all", "do not collect first"),
                   TEXT("-file", "", "write to this file"),
                   {"-parallel", VM_NUMBER_VALUE, "0", "has no effect", 0, INT32_MAX})},
    {"GC.heap_dump", "Write the reachable objects as HPROF.", dump_heap, vm_dump_parameters},
    {"GC.heap_info", "Show the size of each space.", print_spaces, NULL},
    {"GC.run", "Collect, even under -XX:+DisableExplicitGC.", collect, NULL},
    {"GC.run_finalization", "Call System.runFinalization.", run_finalizers, NULL},
    {"Thread.print", "Show all stacks, and any deadlocks.", print_threads,
     VM_PARAMETERS(SWITCH("-l", "show the locks of java.util.concurrent"),
                   SWITCH("-e", "has no effect"))},
    {"VM.command_line", "Show how the VM was started.", print_command_line, NULL},
    {"VM.dynlibs", "Show the memory map, with the native libraries.", print_libraries, NULL},
    {"VM.flags", "Show the heap's sizes and the flags that were set.", print_flags,
     VM_PARAMETERS(SWITCH("-all", "show every flag"), TEXT("name", "", "show this flag alone"))},
    {"VM.set_flag", "Change a flag.", set_flag,
     VM_PARAMETERS(TEXT("name", NULL, "such as HeapDumpPath"), TEXT("value", NULL, "its new value"))},
    {"VM.system_properties", "Show the system properties.", print_properties, NULL},
    {"VM.uptime", "Show how long the VM has run.", print_uptime, NULL},
    {"VM.version", "Show the VM's version.", print_version, NULL},
    {"help", "List the commands, or describe one.", help,
     VM_PARAMETERS(TEXT("command", "", "the command to describe"))},
    {NULL},
};
// clang-format on
