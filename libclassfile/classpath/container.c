/* Folders, and the interface that they share with archives. */
#include "archive.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct CfContainer {
    char *path;
    CfArchive *archive; /* NULL for a folder */
};

static CfContainer *container_new(const char *path)
{
    CfContainer *container = g_new0(CfContainer, 1);

    container->path = g_strdup(path);
    return container;
}

CfContainer *cf_container_open_bytes(const char *path, GBytes *bytes, GError **error)
{
    g_autoptr(CfContainer) container = container_new(path);

    container->archive = cf_archive_open(container->path, bytes, error);
    return container->archive ? g_steal_pointer(&container) : NULL;
}

CfContainer *cf_container_open(const char *path, GError **error)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return cf_io_fail(error, path, "%s", g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        return container_new(path);
    return S_ISREG(status.st_mode) ? cf_container_open_bytes(path, NULL, error)
                                   : cf_io_fail(error, path, "neither a file nor a folder");
}

void cf_container_free(CfContainer *container)
{
    if (!container)
        return;
    g_clear_pointer(&container->archive, cf_archive_free);
    g_free(container->path);
    g_free(container);
}

const char *cf_container_path(const CfContainer *container)
{
    return container->path;
}

static bool is_file(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISREG(status->st_mode);
}

GBytes *cf_container_read(CfContainer *container, const char *name, GError **error)
{
    if (container->archive)
        return cf_archive_read(container->archive, name, error);
    g_autofree char *path = g_build_filename(container->path, name, NULL);
    struct stat status;
    if (!is_file(path, &status))
        return NULL;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return cf_io_fail(error, path, "%s", g_strerror(errno));
    GBytes *bytes = cf_read_descriptor(descriptor, path, error);
    close(descriptor);
    return bytes;
}

bool cf_container_stat(CfContainer *container, const char *name, int64_t *modified)
{
    if (container->archive)
        return cf_archive_stat(container->archive, name, modified);
    g_autofree char *path = g_build_filename(container->path, name, NULL);
    struct stat status;
    if (!is_file(path, &status))
        return false;
    *modified = status.st_mtime;
    return true;
}

static bool list_folder(const char *root, const char *folder, GPtrArray *names, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = g_build_filename(root, folder, NULL);
    g_autoptr(GDir) directory = g_dir_open(path, 0, &cause);

    if (!directory)
        return cf_io_fail(error, root, "%s", cause->message);
    for (const char *entry; (entry = g_dir_read_name(directory));) {
        g_autofree char *name = g_build_filename(folder, entry, NULL);
        g_autofree char *child = g_build_filename(root, name, NULL);
        struct stat status;

        if (is_file(child, &status))
            g_ptr_array_add(names, g_steal_pointer(&name));
        else if (lstat(child, &status) == 0 && S_ISDIR(status.st_mode) &&
                 !list_folder(root, name, names, error))
            return false;
    }
    return true;
}

GPtrArray *cf_container_list(CfContainer *container, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    if (container->archive)
        cf_archive_list(container->archive, names);
    else if (list_folder(container->path, "", names, error))
        cf_sort_strings(names);
    else
        return NULL;
    return g_steal_pointer(&names);
}

const char *cf_container_root(const CfContainer *container)
{
    return container->archive ? cf_archive_root(container->archive) : "";
}
