/* What every command-line tool does: options, output, messages and the exit status. */
#pragma once
#include "shown.h"

typedef enum {
    STATUS_OK,
    STATUS_FINDING, /* the input is damaged, or differs */
    STATUS_ERROR,   /* bad usage, or failed input or output */
} Status;

/* One thread at a time may use it. */
typedef struct {
    const char *name;
    int output;       /* a file descriptor */
    bool output_lost; /* a write failed, so there is no point in going on */
    bool is_terminal;
    bool is_monochrome; /* it has no use for --color */
    bool colour, is_colour_forced;
    Status status; /* the worst so far */
} Tool;

Tool tool_new(const char *name);

/* Another spelling of an option, as a whole word: {"-cp", "--class-path"}. A NULL `meaning` drops
 * every word that starts with `word`. */
typedef struct {
    const char *word, *meaning;
} OptionAlias;

/* Parses `argv` by `context`, to which it adds --color, --version and the meaning of each status.
 * The context's description holds the tool's examples. `aliases` is NULL, or ends with a row of
 * NULLs. Gives the other arguments, which the caller owns; NULL when there is nothing left to do.
 */
GStrv tool_parse_options(Tool *tool, GOptionContext *context, const OptionAlias *aliases,
                         char **argv);

/* Notes that the results go to a file, wherever standard output went at first. */
void tool_redirect(Tool *tool);

void tool_write(Tool *tool, const GString *text);

/* Writes a line to standard error, escaped for a terminal, and raises the status. Gives false. */
G_GNUC_PRINTF(3, 4) bool tool_report(Tool *tool, Status status, const char *format, ...);

typedef enum {
    STYLE_PLAIN,
    STYLE_HEADING,
    STYLE_KEYWORD,
    STYLE_COMMENT,
    STYLE_ADDED,
    STYLE_REMOVED,
} Style;

/* Appends the terminal's code for `style`, if the tool writes in colour. */
static inline void tool_add_style(const Tool *tool, GString *out, Style style)
{
    static const char *const codes[] = {"\033[m",   "\033[1m",  "\033[36m",
                                        "\033[33m", "\033[32m", "\033[31m"};

    if (tool->colour)
        text_add(out, codes[style]);
}
