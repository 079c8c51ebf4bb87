/* libFuzzer's target: one input is opened as a jimage, or else as a jar or jmod, and read whole. */
#include <jvmkit/classpath.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_resource(const CfImage *image, const char *module, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = cf_image_read(image, module, name, &error);
    g_autofree char *package = g_path_get_dirname(name);
    const char *owner = cf_image_package_module(image, cf_text(package));
    size_t size;

    cf_image_contents(image, &size);
    g_assert_true(!owner || strlen(owner) < size);
    if (!bytes)
        return;
    g_autoptr(GBytes) copy = cf_image_copy(image, bytes);
    g_assert_true(!error && g_bytes_get_size(copy) == g_bytes_get_size(bytes));
    g_assert_true(!g_bytes_get_size(bytes) || g_bytes_equal(bytes, copy));
}

/* ASan does not watch a mapped file, so what lies past its end is found by the comparisons. */
static bool read_image(GBytes *bytes)
{
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    int file = memfd_create("image", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);

    g_assert_true(!size || write(file, data, size) == (ssize_t)size);
    g_autoptr(CfImage) image = cf_image_open(path, NULL);
    close(file);
    if (!image)
        return false;
    g_autoptr(GPtrArray) names = cf_image_list(image);
    for (guint i = 0; i < names->len; i++) {
        g_auto(GStrv) parts = g_strsplit(names->pdata[i], "/", 2);

        read_resource(image, parts[0], parts[1]);
    }
    return true;
}

static void read_archive(GBytes *bytes)
{
    g_autoptr(CfContainer) archive = cf_container_open_bytes("input", bytes, NULL);
    g_autoptr(GPtrArray) names = archive ? cf_container_list(archive, NULL) : NULL;

    for (guint i = 0; names && i < names->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) entry = cf_container_read(archive, names->pdata[i], &error);
        int64_t modified;

        g_assert_true(!entry || !error);
        g_assert_true(cf_container_stat(archive, names->pdata[i], &modified) == (entry || error));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);

    if (!read_image(bytes))
        read_archive(bytes);
    return 0;
}
