#include "shown.h"

void add_shown_list(GString *out, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);

    text_add_escaped(out, cf_text(text), ESCAPE_TERMINAL);
}

void add_shown(GString *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_shown_list(out, format, arguments);
    va_end(arguments);
}

void add_markup(GString *out, CfText text)
{
    size_t start = out->len;

    text_add_escaped(out, text, ESCAPE_TERMINAL);
    if (!strpbrk(out->str + start, "&<>'\""))
        return;
    g_autofree char *markup = g_markup_escape_text(out->str + start, -1);
    text_add(g_string_truncate(out, start), markup);
}

void add_csv_field(GString *out, const char *text)
{
    char first = text[strspn(text, " ")];
    g_autoptr(GString) field = g_string_new(first && strchr("=+-@", first) ? "'" : "");

    text_add_escaped(field, cf_text(text), ESCAPE_TERMINAL);
    const char *quote = strpbrk(field->str, "\",; ") ? "\"" : "";
    g_string_replace(field, "\"", "\"\"", 0);
    g_string_append_printf(out, "%s%s%s", quote, field->str, quote);
}
