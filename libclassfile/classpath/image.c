/* The JDK's jimage: a header, a perfect hash table of locations, strings, then the resources. */
#include "io.h"
#include <errno.h>
#include <fcntl.h>
#include <jvmkit/reader.h>
#include <unistd.h>

#define IMAGE_MAGIC 0xcafedadaU
#define COMPRESSED_MAGIC 0xcafefafaU
enum { IMAGE_MAJOR_VERSION = 1, HASH_MULTIPLIER = 0x01000193 };

typedef struct {
    uint32_t magic, version, flags, resource_count, table_length, locations_size, strings_size;
} Header;

typedef struct __attribute__((packed)) {
    uint32_t magic;
    uint64_t compressed_size, size;
    uint32_t method, configuration;
    uint8_t is_last;
} CompressedHeader;

/* A location's fields. The first four are strings, and spell /MODULE/PARENT/BASE.EXTENSION. */
enum { END, MODULE, PARENT, BASE, EXTENSION, OFFSET, COMPRESSED_SIZE, SIZE, FIELD_COUNT };
typedef struct {
    uint64_t fields[FIELD_COUNT];
} Location;

struct CfImage {
    GMappedFile *file;
    int descriptor;
    char *path;
    Header header;
    const int32_t *redirects;
    const uint32_t *offsets;
    const uint8_t *locations, *data;
    const char *strings;
    size_t data_size;
};

static bool find_sections(CfImage *image)
{
    const Header *header = &image->header;
    size_t size = g_mapped_file_get_length(image->file);

    if (size < sizeof *header)
        return false;
    CfReader reader = cf_reader((const uint8_t *)g_mapped_file_get_contents(image->file), size);
    memcpy(&image->header, reader.at, sizeof *header);
    reader.at += sizeof *header;
    image->redirects = (const int32_t *)cf_read_bytes(&reader, (size_t)header->table_length * 4);
    image->offsets = (const uint32_t *)cf_read_bytes(&reader, (size_t)header->table_length * 4);
    image->locations = cf_read_bytes(&reader, header->locations_size);
    image->strings = (const char *)cf_read_bytes(&reader, header->strings_size);
    image->data = reader.at;
    image->data_size = cf_reader_left(&reader);
    return header->magic == IMAGE_MAGIC && header->version >> 16 == IMAGE_MAJOR_VERSION &&
           !reader.failed && header->table_length && header->strings_size && image->strings &&
           image->strings[header->strings_size - 1] == '\0';
}

CfImage *cf_image_open(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(CfImage) image = g_new0(CfImage, 1);

    image->path = g_strdup(path);
    image->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (image->descriptor < 0)
        return cf_io_fail(error, path, "%s", g_strerror(errno));
    image->file = g_mapped_file_new_from_fd(image->descriptor, false, &cause);
    if (!image->file)
        return cf_io_fail(error, path, "%s", cause->message);
    if (!find_sections(image))
        return cf_io_fail(error, path, "not a jimage of version %d", IMAGE_MAJOR_VERSION);
    return g_steal_pointer(&image);
}

void cf_image_free(CfImage *image)
{
    if (!image)
        return;
    g_clear_pointer(&image->file, g_mapped_file_unref);
    if (image->descriptor >= 0)
        close(image->descriptor);
    g_free(image->path);
    g_free(image);
}

const void *cf_image_contents(const CfImage *image, size_t *size)
{
    *size = g_mapped_file_get_length(image->file);
    return g_mapped_file_get_contents(image->file);
}

static const char *string_at(const CfImage *image, uint64_t offset)
{
    return offset < image->header.strings_size ? image->strings + offset : "";
}

static Location location_in(const CfImage *image, uint32_t slot)
{
    CfReader reader = cf_reader(image->locations, image->header.locations_size);
    Location location = {0};

    cf_read_bytes(&reader, image->offsets[slot]);
    for (uint32_t head; (head = cf_read_u1(&reader)) >> 3 != END && head >> 3 < FIELD_COUNT;)
        for (uint32_t i = 0; i <= (head & 7); i++)
            location.fields[head >> 3] = location.fields[head >> 3] << 8 | cf_read_u1(&reader);
    return location;
}

static uint32_t hash_more(uint32_t hash, const char *text)
{
    for (; *text; text++)
        hash = hash * HASH_MULTIPLIER ^ (uint8_t)*text;
    return hash;
}

static uint32_t hash_slot(const CfImage *image, uint32_t seed, const char *module, const char *name)
{
    uint32_t hash = hash_more(hash_more(hash_more(hash_more(seed, "/"), module), "/"), name);

    return (hash & INT32_MAX) % image->header.table_length;
}

/* The pieces whose concatenation is a location's name within its module. */
enum { PIECE_COUNT = 5 };
static void name_pieces(const CfImage *image, const Location *location, const char **pieces)
{
    pieces[0] = string_at(image, location->fields[PARENT]);
    pieces[1] = *pieces[0] ? "/" : "";
    pieces[2] = string_at(image, location->fields[BASE]);
    pieces[4] = string_at(image, location->fields[EXTENSION]);
    pieces[3] = *pieces[4] ? "." : "";
}

static bool is_named(const CfImage *image, const Location *location, const char *name)
{
    const char *pieces[PIECE_COUNT];

    name_pieces(image, location, pieces);
    for (size_t i = 0; i < PIECE_COUNT; i++)
        for (const char *at = pieces[i]; *at;)
            if (*at++ != *name++)
                return false;
    return !*name;
}

static bool find(const CfImage *image, const char *module, const char *name, Location *location)
{
    int32_t redirect = image->redirects[hash_slot(image, HASH_MULTIPLIER, module, name)];
    uint32_t slot =
        redirect < 0 ? ~(uint32_t)redirect : hash_slot(image, (uint32_t)redirect, module, name);

    if (redirect == 0 || slot >= image->header.table_length)
        return false;
    *location = location_in(image, slot);
    return strcmp(string_at(image, location->fields[MODULE]), module) == 0 &&
           is_named(image, location, name);
}

/* NULL when the range lies outside the file. */
static const uint8_t *data_of(const CfImage *image, const Location *location, uint64_t size)
{
    uint64_t offset = location->fields[OFFSET];

    return offset <= image->data_size && size <= image->data_size - offset ? image->data + offset
                                                                           : NULL;
}

const char *cf_image_package_module(const CfImage *image, CfText package)
{
    g_autofree char *name = g_strdelimit(g_strndup(package.bytes, package.length), "/", '.');
    struct {
        uint32_t is_empty, module;
    } row;
    Location location;

    if (!name || memchr(package.bytes, '.', package.length) ||
        !find(image, "packages", name, &location))
        return NULL;
    const uint8_t *rows = data_of(image, &location, location.fields[SIZE]);
    for (size_t at = 0; rows && at + sizeof row <= location.fields[SIZE]; at += sizeof row) {
        memcpy(&row, rows + at, sizeof row);
        if (!row.is_empty)
            return string_at(image, row.module);
    }
    return NULL;
}

static GBytes *decompress(const CfImage *image, const uint8_t *data, const Location *location,
                          GError **error)
{
    static const char *const names[] = {"uncompress", NULL};
    int (*uncompress)(uint8_t *, unsigned long *, const uint8_t *, unsigned long);
    uint64_t stored = location->fields[COMPRESSED_SIZE];
    unsigned long size = location->fields[SIZE];
    CompressedHeader header = {0};

    memcpy(&header, data, MIN(sizeof header, stored));
    if (stored < sizeof header || header.magic != COMPRESSED_MAGIC)
        return cf_io_fail(error, image->path, "a compressed resource is damaged");
    if (strcmp(string_at(image, header.method), "zip") != 0 || !header.is_last)
        return cf_io_fail(error, image->path, "only zip compression of a jimage is supported");
    if (!cf_io_check_size(size, image->path, error) ||
        !cf_io_bind("libz.so.1", names, (void **)&uncompress, error))
        return NULL;
    g_autofree uint8_t *bytes = g_malloc(size + 1);
    if (uncompress(bytes, &size, data + sizeof header, stored - sizeof header) != 0)
        return cf_io_fail(error, image->path, "a compressed resource is damaged");
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

GBytes *cf_image_read(const CfImage *image, const char *module, const char *name, GError **error)
{
    Location location;

    if (!find(image, module, name, &location))
        return NULL;
    uint64_t compressed = location.fields[COMPRESSED_SIZE], size = location.fields[SIZE];
    const uint8_t *data = data_of(image, &location, compressed ? compressed : size);
    if (!data)
        return cf_io_fail(error, image->path, "%s lies outside the file", name);
    return compressed ? decompress(image, data, &location, error) : g_bytes_new_static(data, size);
}

GBytes *cf_image_copy(const CfImage *image, GBytes *resource)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(resource, &size);
    uintptr_t offset = (uintptr_t)data - (uintptr_t)g_mapped_file_get_contents(image->file);

    if (offset >= g_mapped_file_get_length(image->file))
        return g_bytes_ref(resource);
    g_autofree char *copy = g_malloc(size);
    if (pread(image->descriptor, copy, size, (off_t)offset) != (ssize_t)size)
        return g_bytes_ref(resource);
    return g_bytes_new_take(g_steal_pointer(&copy), size);
}

GPtrArray *cf_image_list(const CfImage *image)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (uint32_t slot = 0; slot < image->header.table_length; slot++) {
        Location location = location_in(image, slot);
        const char *pieces[PIECE_COUNT + 3] = {string_at(image, location.fields[MODULE]), "/"};

        /* These hold the image's own directories. */
        if (!*pieces[0] || g_str_equal(pieces[0], "modules") || g_str_equal(pieces[0], "packages"))
            continue;
        name_pieces(image, &location, pieces + 2);
        g_ptr_array_add(names, g_strjoinv("", (char **)pieces));
    }
    cf_sort_strings(names);
    return names;
}
