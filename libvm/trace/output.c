#include "jdk/host.h"
#include "trace/trace.h"

GMutex trace_lock;

void trace_write(const GString *text, const char *ending)
{
    g_autoptr(GString) escaped = g_string_sized_new(text->len);

    text_add_escaped(escaped, text_of(text), ESCAPE_TERMINAL);
    vm_print(stderr, "%s%s", escaped->str, ending);
}

void trace_say(const char *format, ...)
{
    g_autoptr(GString) text = g_string_new(NULL);
    va_list args;

    va_start(args, format);
    g_string_vprintf(text, format, args);
    va_end(args);
    trace_write(text, "\n");
}
