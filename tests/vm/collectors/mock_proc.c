/* Preloaded, it serves the files of /proc about control groups from the folder $MOCK_PROC. */
#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *redirect(const char *path, char mock[PATH_MAX])
{
    const char *folder = getenv("MOCK_PROC");

    if (!folder || (strcmp(path, "/proc/self/cgroup") != 0 && strcmp(path, "/proc/cgroups") != 0 &&
                    strcmp(path, "/proc/self/mountinfo") != 0))
        return path;
    snprintf(mock, PATH_MAX, "%s%s", folder, strrchr(path, '/'));
    return mock;
}

int open64(const char *path, int flags, ...);

int open64(const char *path, int flags, ...)
{
    int (*real)(const char *, int, ...) = dlsym(RTLD_NEXT, "open64");
    char mock[PATH_MAX];
    va_list rest;

    va_start(rest, flags);
    unsigned mode = va_arg(rest, unsigned);
    va_end(rest);
    return real(redirect(path, mock), flags, mode);
}
