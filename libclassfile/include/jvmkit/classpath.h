/* Classes and resources from folders, jars, jmods and the JDK's jimage. */
#pragma once
#include <jvmkit/classfile.h>

/* A JDK's lib/modules, mapped into memory. Threads may share it. */
typedef struct CfImage CfImage;

CfImage *cf_image_open(const char *path, GError **error);
void cf_image_free(CfImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CfImage, cf_image_free)

/* The module that holds `package` (java/lang), or NULL. The image owns the text. */
const char *cf_image_package_module(const CfImage *image, CfText package);

/* The resource `name` (java/lang/Object.class) of `module`. Uncompressed bytes are not copied, and
 * last as long as the image. NULL without an error when there is no such resource. */
GBytes *cf_image_read(const CfImage *image, const char *module, const char *name, GError **error);

/* A folder, jar or jmod. Threads may share it. */
typedef struct CfContainer CfContainer;

CfContainer *cf_container_open(const char *path, GError **error);
void cf_container_free(CfContainer *container);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CfContainer, cf_container_free)

const char *cf_container_path(const CfContainer *container);

/* The resource `name` (a/b/C.class). NULL without an error when there is no such resource. */
GBytes *cf_container_read(CfContainer *container, const char *name, GError **error);
