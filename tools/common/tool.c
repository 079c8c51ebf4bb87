#include "tool.h"
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

Tool tool_new(const char *name)
{
    /* Without TZ, glibc looks at the zone file again for each zip entry whose date libzip reads. */
    g_setenv("TZ", ":/etc/localtime", false);
    return (Tool){name, STDOUT_FILENO, .is_terminal = isatty(STDOUT_FILENO)};
}

static const char *spelling_of(const char *word, const OptionAlias *aliases)
{
    if (g_str_equal(word, "--color"))
        return "--color=always";
    for (; aliases && aliases->word; aliases++)
        if (aliases->meaning ? g_str_equal(word, aliases->word)
                             : g_str_has_prefix(word, aliases->word))
            return aliases->meaning;
    return word;
}

static GStrv respell(char **argv, const OptionAlias *aliases)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    for (bool in_options = true; *argv; argv++) {
        in_options = in_options && !g_str_equal(*argv, "--");
        const char *word = in_options ? spelling_of(*argv, aliases) : *argv;
        if (word)
            g_strv_builder_add(words, word);
    }
    return g_strv_builder_end(words);
}

/* A tool's own description, which holds its examples, may also have more statuses to explain. */
static void describe_statuses(GOptionContext *context)
{
    const char *own = g_option_context_get_description(context);
    g_autofree char *whole = g_strconcat(
        own ? own : "",
        "\nExit status: 0 if all is well, 1 for a finding, such as damage or a difference,\n"
        "2 for bad usage, or input or output that fails.",
        NULL);

    if (!own || !strstr(own, "Exit status:"))
        g_option_context_set_description(context, whole);
}

static bool choose_colour(Tool *tool, const char *when)
{
    if (!when || g_str_equal(when, "auto")) {
        const char *refusal = g_getenv("NO_COLOR");

        tool->colour =
            tool->is_terminal && !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
        return true;
    }
    tool->colour = tool->is_colour_forced = g_str_equal(when, "always");
    return tool->colour || g_str_equal(when, "never") ||
           tool_report(tool, STATUS_ERROR, "--color takes auto, always or never, not \"%s\"", when);
}

GStrv tool_parse_options(Tool *tool, GOptionContext *context, const OptionAlias *aliases,
                         char **argv)
{
    g_auto(GStrv) words = respell(argv, aliases);
    g_auto(GStrv) arguments = NULL;
    g_autoptr(GError) error = NULL;
    gboolean version = false;
    g_autofree char *colour = NULL;
    const GOptionEntry entries[] = {
        {"color", 0, 0, G_OPTION_ARG_FILENAME, &colour, "auto, always or never", "WHEN"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Show the version", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };

    setlocale(LC_CTYPE, ""); /* for --help */
    g_set_prgname(tool->name);
    describe_statuses(context);
    g_option_context_add_main_entries(context, entries + tool->is_monochrome, NULL);
    if (!g_option_context_parse_strv(context, &words, &error)) {
        tool_report(tool, STATUS_ERROR, "%s; try --help", error->message);
        return NULL;
    }
    if (version) {
        g_autoptr(GString) line = g_string_new(tool->name);

        tool_write(tool, g_string_append(line, " (jvmkit) " JVMKIT_VERSION "\n"));
        return NULL;
    }
    if (!choose_colour(tool, colour))
        return NULL;
    return arguments ? g_steal_pointer(&arguments) : g_new0(char *, 1);
}

void tool_redirect(Tool *tool)
{
    tool->is_terminal = false;
    tool->colour = tool->is_colour_forced;
}

void tool_write(Tool *tool, const GString *text)
{
    for (size_t done = 0; done < text->len && !tool->output_lost;) {
        ssize_t count = write(tool->output, text->str + done, text->len - done);

        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            /* A reader that has seen enough is no error. */
            if (errno != EPIPE)
                tool_report(tool, STATUS_ERROR, "cannot write: %s", g_strerror(errno));
            tool->output_lost = true;
        }
    }
}

bool tool_report(Tool *tool, Status status, const char *format, ...)
{
    g_autoptr(GString) line = g_string_new(NULL);
    va_list arguments;

    va_start(arguments, format);
    add_shown_list(line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", tool->name, line->str);
    tool->status = MAX(tool->status, status);
    return false;
}
