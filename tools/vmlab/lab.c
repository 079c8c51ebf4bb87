#include "lab.h"

bool fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(g_quark_from_static_string("vmlab"), 0, format, arguments));
    va_end(arguments);
    return false;
}

/* The memory of g_intern_string grows with the square of the number of strings. */
const char *intern(const char *text)
{
    static GStringChunk *texts;

    texts = texts ?: g_string_chunk_new(1 << 16);
    return text ? g_string_chunk_insert_const(texts, text) : NULL;
}

const char *words(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return intern(text);
}

void list_add(GString *list, const char *separator, const char *item)
{
    text_add(list, list->len ? separator : "");
    text_add(list, item);
}

const char *shell_line(char *const *command)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=@_";
    g_autoptr(GString) line = g_string_new(NULL);

    for (; *command; command++) {
        g_autofree char *quoted = g_shell_quote(*command);
        bool is_plain = **command && !(*command)[strspn(*command, plain)];

        list_add(line, " ", is_plain ? *command : quoted);
    }
    return intern(line->str);
}
