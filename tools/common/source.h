/* A place that holds classes: a folder, an archive or a JDK's image. Threads may share it. */
#pragma once
#include <jvmkit/classpath.h>

typedef struct {
    CfContainer *container;
    CfImage *image; /* its names start with the module: java.base/java/lang/Object.class */
    char *prefix;   /* a path or a URL, which with a name gives that resource's location */
    int64_t image_time;
    int release; /* of a multi-release jar that is seen as that release; else 0 */
} Source;

/* `release` is the value of --multi-release, or 0. */
Source *source_open(const char *path, int release, GError **error);
/* An archive in memory, which is at `location`. */
Source *source_open_bytes(const char *location, GBytes *bytes, int release, GError **error);
Source *source_open_jdk(const char *home, GError **error);

Source *source_ref(Source *source);
void source_unref(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_unref)

bool source_is_folder(const Source *source);

/* The caller owns what these give. */

GPtrArray *source_list(const Source *source, GError **error);
/* The location of `name`, as javap gives it. */
char *source_location(const Source *source, const char *name);
bool source_has(const Source *source, const char *name);
/* A missing resource is an error. `modified` may be NULL. */
GBytes *source_read(const Source *source, const char *name, int64_t *modified, GError **error);
/* An attribute in the main section of a jar's manifest, or NULL. */
char *source_manifest_value(const Source *source, const char *key);
