/* Classes and resources from folders, jars, jmods and the JDK's jimage. */
#pragma once
#include <jvmkit/classfile.h>

/* A JDK's lib/modules, mapped into memory. Threads may share it. */
typedef struct CfImage CfImage;

CfImage *cf_image_open(const char *path, GError **error);
void cf_image_free(CfImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CfImage, cf_image_free)

/* The whole file, which lasts as long as the image. */
const void *cf_image_contents(const CfImage *image, size_t *size);

/* The module that holds `package` (java/lang), or NULL. The image owns the text. */
const char *cf_image_package_module(const CfImage *image, CfText package);

/* The resource `name` (java/lang/Object.class) of `module`. Uncompressed bytes are not copied, and
 * last as long as the image. NULL without an error when there is no such resource. */
GBytes *cf_image_read(const CfImage *image, const char *module, const char *name, GError **error);

/* The same bytes as `resource`, which cf_image_read gave, without touching the mapping. The first
 * touch would bring the 64 KiB around them into the process. */
GBytes *cf_image_copy(const CfImage *image, GBytes *resource);

/* Every resource as "module/name", sorted. The caller owns the array. */
GPtrArray *cf_image_list(const CfImage *image);

/* A larger resource is refused with CF_ERROR_IO before it is read. */
enum { CF_MAX_RESOURCE_SIZE = 256 << 20 };

/* A folder, jar or jmod. Threads may share it. */
typedef struct CfContainer CfContainer;

CfContainer *cf_container_open(const char *path, GError **error);
void cf_container_free(CfContainer *container);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CfContainer, cf_container_free)

const char *cf_container_path(const CfContainer *container);

/* The resource `name` (a/b/C.class). NULL without an error when there is no such resource. */
GBytes *cf_container_read(CfContainer *container, const char *name, GError **error);

/* A jar or jmod in memory, such as one inside another. `path` names it in messages. */
CfContainer *cf_container_open_bytes(const char *path, GBytes *bytes, GError **error);

/* The names of the resources: an archive's in its own order, a folder's sorted. The caller owns
 * the array. Links to folders are not followed. */
GPtrArray *cf_container_list(CfContainer *container, GError **error);

/* Whether there is a resource `name`; if so, `*modified` gets its time in seconds since 1970. */
bool cf_container_stat(CfContainer *container, const char *name, int64_t *modified);

/* Reads a whole file, pipe or device, up to CF_MAX_RESOURCE_SIZE. `name` is for messages. */
GBytes *cf_read_descriptor(int descriptor, const char *name, GError **error);

/* The folder that an archive's names are relative to: "classes/" in a jmod, else "". */
const char *cf_container_root(const CfContainer *container);

/* Sorts an array of strings by their bytes, as the lists above are. */
void cf_sort_strings(GPtrArray *names);
