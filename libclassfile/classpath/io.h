/* What the kinds of container share. */
#pragma once
#include <jvmkit/classpath.h>

/* Sets a CF_ERROR_IO about `path`, and gives NULL. */
G_GNUC_PRINTF(3, 4) void *cf_io_fail(GError **error, const char *path, const char *format, ...);

/* Whether a resource of `size` bytes is within CF_MAX_RESOURCE_SIZE. */
bool cf_io_check_size(uint64_t size, const char *path, GError **error);

/* Looks up `names`, which ends with NULL, in the shared library `soname`, which then stays loaded.
 * Compression libraries are loaded this way because most runs never need them. */
bool cf_io_bind(const char *soname, const char *const *names, void **functions, GError **error);
