/* vmdiag: looks inside a running modvm. */
#include "common/attach.h"
#include "vmdiag.h"

enum { DEFAULT_DEPTH = 1, MOST_DEPTH = 8, MOST_SECONDS = 1000000 };

typedef struct {
    const char *name, *usage, *help;
    guint least_words, most_words;
    const char *options; /* that it takes besides --json, each between spaces */
    void (*run)(Session *session);
} Command;

// clang-format off
static const Command commands[] = {
    {"dashboard", "", "threads, memory and collections, refreshed", 0, 0, " once count interval ", run_dashboard},
    {"thread", "[ID|NAME]", "stacks, locks and deadlocks", 0, 1, " locks deadlocks count interval ", run_thread},
    {"classloader", "", "the tree of loaders, with their search paths", 0, 0, " details ", run_classloader},
    {"sc", "CLASS", "find loaded classes", 1, 1, " loader subtypes details ", run_sc},
    {"sm", "CLASS [METHOD]", "find their methods", 1, 2, " loader subtypes ", run_sm},
    {"dump", "CLASS", "save their bytes", 1, 1, " loader subtypes output ", run_dump},
    {"jad", "CLASS", "decompile them with Procyon", 1, 1, " loader subtypes ", run_jad},
    {"watch", "CLASS METHOD", "show each call's arguments, outcome and time", 2, 2,
     " loader subtypes count seconds depth failures slower-than receiver ", run_watch},
    {"heapdump", "[FILE]", "write the heap as HPROF; gzipped if FILE ends in .gz", 0, 1, " all overwrite ", run_heapdump},
    {"profile", "", "sample the stacks, and print them folded", 0, 0, " seconds interval wall threads ", run_profile},
};

#define OPTION(name, letter, type, member, value, help) \
    {name, letter, 0, G_OPTION_ARG_##type, GSIZE_TO_POINTER(offsetof(Options, member)), help, value}

/* Each arg_data is an offset in Options. */
static const GOptionEntry option_table[] = {
    OPTION("json", 0, NONE, json, NULL, "Print one JSON object a line"),
    OPTION("once", 0, NONE, once, NULL, "dashboard: show it once"),
    OPTION("count", 'n', INT, count, "N", "dashboard, watch: stop after N; thread: show the N busiest"),
    OPTION("interval", 'i', INT, interval, "MS", "dashboard, thread, profile: the time between samples"),
    OPTION("seconds", 's', DOUBLE, seconds, "S", "watch, profile: stop after this long"),
    OPTION("locks", 'l', NONE, locks, NULL, "thread: search the heap for java.util.concurrent's locks"),
    OPTION("deadlocks", 0, NONE, deadlocks, NULL, "thread: show only deadlocked ones, and then exit with 1"),
    OPTION("details", 'd', NONE, details, NULL, "sc: describe each class; classloader: leave nothing out"),
    OPTION("loader", 'c', STRING, loader, "ID", "Only the classes of this loader"),
    OPTION("subtypes", 0, NONE, subtypes, NULL, "Also the classes that extend or implement a match"),
    OPTION("output", 'o', FILENAME, output, "FOLDER", "dump: where to save them; else classes"),
    OPTION("depth", 'x', INT, depth, "N", "watch: open objects N levels deep; else 1"),
    OPTION("failures", 'e', NONE, failures, NULL, "watch: only calls that throw"),
    OPTION("slower-than", 0, DOUBLE, slower_than, "MS", "watch: only calls that take this long"),
    OPTION("receiver", 0, NONE, receiver, NULL, "watch: show the receiver too"),
    OPTION("all", 0, NONE, all, NULL, "heapdump: do not collect first"),
    OPTION("overwrite", 0, NONE, overwrite, NULL, "heapdump: replace the file if it exists"),
    OPTION("wall", 0, NONE, wall, NULL, "profile: sample waiting threads too"),
    OPTION("threads", 0, NONE, threads, NULL, "profile: start each stack with its thread's name"),
    G_OPTION_ENTRY_NULL,
};
// clang-format on

static const Options defaults = {.depth = DEFAULT_DEPTH};

static char *describe_commands(void)
{
    GString *text =
        g_string_new("Looks inside a running modvm. Alone, lists this user's VMs.\n\nCommands:");

    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++)
        g_string_append_printf(text, "\n  %-11s %-15s %s", command->name, command->usage,
                               command->help);
    g_string_append(
        text, "\n\nIn CLASS, METHOD and NAME, * stands for any text and ? for any character.");
    return g_string_free(text, false);
}

static GStrv parse_options(Session *session, char **argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new("[PID COMMAND]");
    g_autofree char *summary = describe_commands();
    g_autofree GOptionEntry *entries = g_memdup2(option_table, sizeof option_table);

    for (GOptionEntry *entry = entries; entry->long_name; entry++)
        entry->arg_data = (char *)&session->options + GPOINTER_TO_SIZE(entry->arg_data);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(
        context, "Examples:\n"
                 "  vmdiag 4242 dashboard              # watch a VM\n"
                 "  vmdiag 4242 thread -n 3            # its three busiest stacks\n"
                 "  vmdiag 4242 watch Shop price -n 1  # the next call of a method\n");
    g_option_context_add_main_entries(context, entries, NULL);
    return tool_parse_options(&session->tool, context, NULL, argv);
}

static bool is_given(const Options *options, const GOptionEntry *entry)
{
    size_t offset = GPOINTER_TO_SIZE(entry->arg_data);
    bool is_int = entry->arg == G_OPTION_ARG_NONE || entry->arg == G_OPTION_ARG_INT;

    return memcmp((const char *)options + offset, (const char *)&defaults + offset,
                  is_int ? sizeof(int) : sizeof(double)) != 0;
}

static bool check_options(Session *session, const char *name, const char *accepted)
{
    const Options *options = &session->options;
    Tool *tool = &session->tool;

    for (const GOptionEntry *entry = option_table + 1; entry->long_name; entry++) {
        g_autofree char *word = g_strconcat(" ", entry->long_name, " ", NULL);
        if (is_given(options, entry) && !strstr(accepted, word))
            return tool_report(tool, STATUS_ERROR, "--%s does not go with %s", entry->long_name,
                               name);
    }
    if (options->count < 0 || options->interval < 0)
        return tool_report(tool, STATUS_ERROR, "--count and --interval cannot be negative");
    if (!(options->seconds >= 0 && options->seconds <= MOST_SECONDS && options->slower_than >= 0 &&
          options->slower_than <= MOST_SECONDS))
        return tool_report(tool, STATUS_ERROR, "--seconds and --slower-than take 0 to %d",
                           MOST_SECONDS);
    return (options->depth >= 0 && options->depth <= MOST_DEPTH) ||
           tool_report(tool, STATUS_ERROR, "--depth takes 0 to %d", MOST_DEPTH);
}

static void list_vms(Session *session)
{
    g_autoptr(GPtrArray) vms = attach_list_vms();

    for (guint i = 0; i < vms->len; i++) {
        const RunningVm *vm = vms->pdata[i];
        g_autoptr(Value) record = record_new();

        record_put_int(record, "pid", vm->pid);
        record_put_text(record, "command", vm->command);
        if (!print_json(session, record))
            print_line(session, "%d %s", vm->pid, vm->command);
    }
}

/* NULL after a report of bad usage. */
static const Command *choose_command(Session *session, char **words)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands);
         command++) {
        g_string_append_printf(names, " %s", command->name);
        if (g_strcmp0(words[0], command->name) != 0)
            continue;
        guint count = g_strv_length(words + 1);
        if (count >= command->least_words && count <= command->most_words)
            return command;
        tool_report(&session->tool, STATUS_ERROR, "usage: vmdiag PID %s %s", command->name,
                    command->usage);
        return NULL;
    }
    tool_report(&session->tool, STATUS_ERROR, "after the pid comes one of%s", names->str);
    return NULL;
}

static void run(Session *session, char **words)
{
    g_autoptr(GError) error = NULL;

    if (!attach_parse_pid(words[0], &session->pid, &error)) {
        tool_report(&session->tool, STATUS_ERROR, "%s; try --help", error->message);
        return;
    }
    const Command *command = choose_command(session, words + 1);
    session->words = words + 2;
    if (command && check_options(session, command->name, command->options))
        command->run(session);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Session session = {tool_new("vmdiag"), defaults, .out = out};

    session.tool.is_monochrome = true;
    g_auto(GStrv) words = parse_options(&session, argv);
    if (words && words[0])
        run(&session, words);
    else if (words && check_options(&session, "the list of VMs", ""))
        list_vms(&session);
    flush_output(&session);
    g_free(session.options.loader);
    g_free(session.options.output);
    return (int)session.tool.status;
}
