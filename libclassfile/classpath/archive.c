#include "archive.h"
#include <zip.h>

// clang-format off
#define ZIP_FUNCTIONS(X) \
    X(zip_source_file_create) X(zip_source_buffer_create) X(zip_source_free) \
    X(zip_open_from_source) X(zip_discard) X(zip_get_num_entries) X(zip_get_name) X(zip_stat) \
    X(zip_fopen_index) X(zip_fread) X(zip_fclose) X(zip_strerror) X(zip_file_strerror) \
    X(zip_error_strerror) X(zip_error_fini) X(zip_file_extra_field_get_by_id)
// clang-format on
#define AS_POINTER(name) __typeof__(name) *(name);
#define AS_NAME(name) #name,

struct CfArchive {
    struct {
        ZIP_FUNCTIONS(AS_POINTER)
    } lib;
    const char *path;
    const char *root; /* the folder that names are relative to */
    GBytes *bytes;
    zip_t *zip;
    GMutex lock; /* libzip lets one thread at a time use an archive */
};

enum { END_SIZE = 22, END64_SIZE = 56, LOCATOR64_SIZE = 20, MAX_COMMENT = 0xffff };

static uint64_t little_endian(const uint8_t *at, size_t size)
{
    uint64_t value = 0;

    memcpy(&value, at, size);
    return GUINT64_FROM_LE(value);
}

/* How many bytes precede the point that the zip's offsets count from: a launch script, or a jmod's
 * magic number. The directory ends where the end records start, which gives that point away. */
static size_t prefix_size(const uint8_t *bytes, size_t size)
{
    for (size_t back = END_SIZE; back <= MIN(size, END_SIZE + MAX_COMMENT); back++) {
        size_t end = size - back;

        if (memcmp(bytes + end, "PK\5\6", 4) != 0)
            continue;
        uint64_t length = little_endian(bytes + end + 12, 4);
        uint64_t offset = little_endian(bytes + end + 16, 4);
        if (end >= END64_SIZE + LOCATOR64_SIZE &&
            memcmp(bytes + end - END64_SIZE - LOCATOR64_SIZE, "PK\6\6", 4) == 0) {
            end -= END64_SIZE + LOCATOR64_SIZE;
            length = little_endian(bytes + end + 40, 8);
            offset = little_endian(bytes + end + 48, 8);
        }
        if (length <= end && offset <= end - length && memcmp(bytes + end - length, "PK", 2) == 0)
            return end - length - offset;
    }
    return 0;
}

static bool open_zip(CfArchive *archive, GBytes *contents, GError **error)
{
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(contents, &size);
    size_t prefix = prefix_size(bytes, size);
    zip_error_t cause = {0};

    if (size < END_SIZE)
        return cf_io_fail(error, archive->path, "too short to be a zip archive");
    archive->root = memcmp(bytes, "JM\1\0", 4) == 0 ? "classes/" : "";
    /* A file is read rather than mapped, so that memory does not grow with its size. */
    zip_source_t *source =
        archive->bytes
            ? archive->lib.zip_source_buffer_create(bytes + prefix, size - prefix, 0, &cause)
            : archive->lib.zip_source_file_create(archive->path, prefix,
                                                  (zip_int64_t)(size - prefix), &cause);
    if (source)
        archive->zip = archive->lib.zip_open_from_source(source, ZIP_RDONLY, &cause);
    if (!archive->zip) {
        cf_io_fail(error, archive->path, "%s", archive->lib.zip_error_strerror(&cause));
        archive->lib.zip_source_free(source);
    }
    archive->lib.zip_error_fini(&cause);
    return archive->zip != NULL;
}

static GBytes *map_file(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &cause);

    return file ? g_mapped_file_get_bytes(file) : cf_io_fail(error, path, "%s", cause->message);
}

CfArchive *cf_archive_open(const char *path, GBytes *bytes, GError **error)
{
    static const char *const names[] = {ZIP_FUNCTIONS(AS_NAME) NULL};
    g_autoptr(GBytes) contents = bytes ? g_bytes_ref(bytes) : map_file(path, error);
    CfArchive *archive = g_new0(CfArchive, 1);

    archive->path = path;
    archive->bytes = bytes ? g_bytes_ref(bytes) : NULL;
    g_mutex_init(&archive->lock);
    if (contents && cf_io_bind(CF_LIBZIP_SONAME, names, (void **)&archive->lib, error) &&
        open_zip(archive, contents, error))
        return archive;
    cf_archive_free(archive);
    return NULL;
}

void cf_archive_free(CfArchive *archive)
{
    if (archive->zip)
        archive->lib.zip_discard(archive->zip);
    g_bytes_unref(archive->bytes);
    g_mutex_clear(&archive->lock);
    g_free(archive);
}

static bool find_entry(CfArchive *archive, const char *name, zip_stat_t *entry)
{
    g_autofree char *full_name = g_strconcat(archive->root, name, NULL);

    return archive->lib.zip_stat(archive->zip, full_name, 0, entry) == 0;
}

static GBytes *read_entry(CfArchive *archive, const zip_stat_t *entry, const char *label,
                          GError **error)
{
    zip_file_t *file = archive->lib.zip_fopen_index(archive->zip, entry->index, 0);

    if (!file)
        return cf_io_fail(error, label, "%s", archive->lib.zip_strerror(archive->zip));
    g_autofree uint8_t *bytes = g_malloc(entry->size + 1);
    zip_int64_t count = archive->lib.zip_fread(file, bytes, entry->size);
    /* libzip checks the CRC when a read meets the end. */
    zip_int64_t extra = count < 0 ? count : archive->lib.zip_fread(file, bytes + count, 1);
    bool intact = extra == 0 && (zip_uint64_t)count == entry->size;
    if (!intact)
        cf_io_fail(error, label, "%s",
                   extra < 0 ? archive->lib.zip_file_strerror(file) : "its stated size is wrong");
    archive->lib.zip_fclose(file);
    return intact ? g_bytes_new_take(g_steal_pointer(&bytes), entry->size) : NULL;
}

GBytes *cf_archive_read(CfArchive *archive, const char *name, GError **error)
{
    GBytes *bytes = NULL;
    zip_stat_t entry;

    g_mutex_lock(&archive->lock);
    if (find_entry(archive, name, &entry)) {
        g_autofree char *label = g_strconcat(archive->path, "!/", name, NULL);

        if (cf_io_check_size(entry.size, label, error))
            bytes = read_entry(archive, &entry, label, error);
    }
    g_mutex_unlock(&archive->lock);
    return bytes;
}

/* An entry's own time is local and coarse; an "extended timestamp" field, if any, is neither. */
static int64_t entry_time(CfArchive *archive, const zip_stat_t *entry)
{
    enum { EXTENDED_TIMESTAMP = 0x5455, HAS_MODIFIED = 1 };
    zip_uint16_t length = 0;
    const uint8_t *field = archive->lib.zip_file_extra_field_get_by_id(
        archive->zip, entry->index, EXTENDED_TIMESTAMP, 0, &length, ZIP_FL_CENTRAL);

    return field && length >= 5 && field[0] & HAS_MODIFIED ? (int32_t)little_endian(field + 1, 4)
                                                           : entry->mtime;
}

bool cf_archive_stat(CfArchive *archive, const char *name, int64_t *modified)
{
    zip_stat_t entry;

    g_mutex_lock(&archive->lock);
    bool found = find_entry(archive, name, &entry);
    if (found)
        *modified = entry_time(archive, &entry);
    g_mutex_unlock(&archive->lock);
    return found;
}

void cf_archive_list(CfArchive *archive, GPtrArray *names)
{
    g_mutex_lock(&archive->lock);
    zip_int64_t count = archive->lib.zip_get_num_entries(archive->zip, 0);
    for (zip_int64_t i = 0; i < count; i++) {
        const char *name = archive->lib.zip_get_name(archive->zip, (zip_uint64_t)i, 0);

        if (name && g_str_has_prefix(name, archive->root) && !g_str_has_suffix(name, "/"))
            g_ptr_array_add(names, g_strdup(name + strlen(archive->root)));
    }
    g_mutex_unlock(&archive->lock);
}

const char *cf_archive_root(const CfArchive *archive)
{
    return archive->root;
}
