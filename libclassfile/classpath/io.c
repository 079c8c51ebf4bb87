#include "io.h"
#include <errno.h>
#include <gmodule.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

void *cf_io_fail(GError **error, const char *path, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_prefixed_error(error, g_error_new_valist(CF_ERROR, CF_ERROR_IO, format, arguments),
                               "%s: ", path);
    va_end(arguments);
    return NULL;
}

bool cf_io_check_size(uint64_t size, const char *path, GError **error)
{
    return size <= CF_MAX_RESOURCE_SIZE ||
           cf_io_fail(error, path, "larger than the limit of %d MiB", CF_MAX_RESOURCE_SIZE >> 20);
}

bool cf_io_bind(const char *soname, const char *const *names, void **functions, GError **error)
{
    GModule *library = g_module_open(soname, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    bool bound = library != NULL;

    for (size_t i = 0; bound && names[i]; i++)
        bound = g_module_symbol(library, names[i], &functions[i]);
    return bound || cf_io_fail(error, soname, "%s", g_module_error());
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void cf_sort_strings(GPtrArray *names)
{
    g_ptr_array_sort(names, compare_names);
}

GBytes *cf_read_descriptor(int descriptor, const char *name, GError **error)
{
    struct stat status;
    size_t size = 0, expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;

    if (!cf_io_check_size(expected, name, error))
        return NULL;
    size_t room = expected + 1; /* one more, to see the end without growing */
    g_autofree uint8_t *bytes = g_malloc(room);
    for (ssize_t count; (count = read(descriptor, bytes + size, room - size)) != 0;) {
        if (count < 0 && errno != EINTR)
            return cf_io_fail(error, name, "%s", g_strerror(errno));
        size += (size_t)MAX(count, 0);
        if (!cf_io_check_size(size, name, error))
            return NULL;
        if (size == room) {
            room = MIN(2 * room + BUFSIZ, CF_MAX_RESOURCE_SIZE + 1);
            bytes = g_realloc(bytes, room);
        }
    }
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}
