#include "runtime/log.h"
#include <stdio.h>
#include <time.h>
#include <unistd.h>

void vm_fatal(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autoptr(GString) safe = g_string_new(NULL);
    text_add_escaped(safe, cf_text(text), ESCAPE_TERMINAL);
    fprintf(stderr, "modvm: %s\n", safe->str);
    vm_observation_end();
    _exit(1);
}

int64_t vm_nano_time(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}
