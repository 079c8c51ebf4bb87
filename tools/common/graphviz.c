#include "graphviz.h"
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_LABEL = 100 };

static bool start_renderer(Tool *tool, const char *format, GPid *renderer)
{
    const char *command[] = {"dot", "-T", format, NULL};
    g_autoptr(GError) error = NULL;

    if (tool->is_terminal && g_str_equal(format, "png"))
        return tool_report(tool, STATUS_ERROR,
                           "a PNG is not for a terminal; redirect it to a file");
    if (!g_spawn_async_with_pipes(NULL, (char **)command, NULL,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                  renderer, &tool->output, NULL, NULL, &error))
        return tool_report(tool, STATUS_ERROR, "%s needs Graphviz: %s", format, error->message);
    /* If dot fails, its status is the thing to report. */
    signal(SIGPIPE, SIG_IGN);
    return true;
}

bool graph_begin(Tool *tool, const char *format, const char *settings, GPid *renderer)
{
    *renderer = 0;
    if (!g_strv_contains((const char *const[]){"dot", "svg", "png", NULL}, format))
        return tool_report(tool, STATUS_ERROR, "a graph's format is dot, svg or png, not \"%s\"",
                           format);
    if (!g_str_equal(format, "dot") && !start_renderer(tool, format, renderer))
        return false;
    g_autoptr(GString) head = g_string_new("digraph {\n"
                                           "  graph [fontname=monospace, fontsize=11];\n"
                                           "  node [shape=box, fontname=monospace, fontsize=10];\n"
                                           "  edge [fontname=monospace, fontsize=9];\n");
    tool_write(tool, g_string_append(head, settings));
    return true;
}

void graph_end(Tool *tool, GPid renderer)
{
    g_autoptr(GString) tail = g_string_new("}\n");
    g_autoptr(GError) error = NULL;
    int status = 0;

    tool_write(tool, tail);
    if (!renderer)
        return;
    close(tool->output);
    tool->output = STDOUT_FILENO;
    waitpid(renderer, &status, 0);
    if (!(WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE) &&
        !g_spawn_check_wait_status(status, &error))
        tool_report(tool, STATUS_ERROR, "dot: %s", error->message);
}

void graph_add_label(GString *out, CfText text)
{
    g_autoptr(GString) shown = g_string_new(NULL);

    text_add_escaped(shown, text, ESCAPE_TERMINAL);
    if (g_utf8_strlen(shown->str, -1) > LONGEST_LABEL) {
        g_string_truncate(
            shown, (size_t)(g_utf8_offset_to_pointer(shown->str, LONGEST_LABEL) - shown->str));
        text_add(shown, "...");
    }
    /* Graphviz gives a meaning to backslashes and to HTML entities. */
    g_string_replace(shown, "\\", "\\\\", 0);
    g_string_replace(shown, "\"", "\\\"", 0);
    g_string_replace(shown, "&", "&amp;", 0);
    text_add_bytes(out, shown->str, shown->len);
}
