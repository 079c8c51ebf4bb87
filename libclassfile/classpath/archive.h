/* A zip file, read through libzip. Threads may share it. */
#pragma once
#include "io.h"

typedef struct CfArchive CfArchive;

/* Opens `bytes`, or the file `path` when they are NULL. `path` must outlive the archive. */
CfArchive *cf_archive_open(const char *path, GBytes *bytes, GError **error);
void cf_archive_free(CfArchive *archive);

/* As the cf_container functions. In a jmod, names are relative to its classes folder. */
GBytes *cf_archive_read(CfArchive *archive, const char *name, GError **error);
bool cf_archive_stat(CfArchive *archive, const char *name, int64_t *modified);
void cf_archive_list(CfArchive *archive, GPtrArray *names);
const char *cf_archive_root(const CfArchive *archive);
