#include "source.h"
#include <sys/stat.h>

#define VERSIONS "META-INF/versions/"
enum { FIRST_VERSIONED_RELEASE = 9 };

static void clear_source(void *data)
{
    Source *source = data;

    cf_container_free(source->container);
    cf_image_free(source->image);
    g_free(source->prefix);
}

Source *source_ref(Source *source)
{
    return g_atomic_rc_box_acquire(source);
}

void source_unref(Source *source)
{
    g_atomic_rc_box_release_full(source, clear_source);
}

bool source_is_folder(const Source *source)
{
    return source->prefix[0] == '/' && !g_str_has_suffix(source->prefix, "!/");
}

/* javap escapes what is not ASCII in an archive's path, but not in an entry's name. */
static char *escape_for_url(const char *path, bool keep_letters)
{
    return g_uri_escape_string(path, ";/:@&=+$,!'()*", keep_letters);
}

static Source *wrap_archive(CfContainer *container, const char *url, int release)
{
    if (!container)
        return NULL;
    Source *source = g_atomic_rc_box_new0(Source);
    source->container = container;
    source->prefix = g_strconcat(g_str_has_prefix(url, "jar:") ? "" : "jar:", url, "!/",
                                 cf_container_root(container), NULL);
    if (release >= FIRST_VERSIONED_RELEASE) {
        g_autofree char *value = source_manifest_value(source, "Multi-Release");

        source->release = value && g_ascii_strcasecmp(value, "true") == 0 ? release : 0;
    }
    return source;
}

Source *source_open(const char *path, int release, GError **error)
{
    CfContainer *container = cf_container_open(path, error);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);

    if (container && g_file_test(path, G_FILE_TEST_IS_DIR)) {
        Source *source = g_atomic_rc_box_new0(Source);

        source->container = container;
        source->prefix = g_build_filename(absolute, "/", NULL);
        return source;
    }
    g_autofree char *escaped = escape_for_url(absolute, false);
    g_autofree char *url = g_strconcat("file://", escaped, NULL);
    return wrap_archive(container, url, release);
}

Source *source_open_bytes(const char *location, GBytes *bytes, int release, GError **error)
{
    return wrap_archive(cf_container_open_bytes(location, bytes, error), location, release);
}

Source *source_open_jdk(const char *home, GError **error)
{
    g_autofree char *path = g_build_filename(home, "lib", "modules", NULL);
    CfImage *image = cf_image_open(path, error);
    struct stat status;

    if (!image)
        return NULL;
    Source *source = g_atomic_rc_box_new0(Source);
    source->image = image;
    source->prefix = g_strdup("jrt:/");
    source->image_time = stat(path, &status) == 0 ? status.st_mtime : 0;
    return source;
}

char *source_location(const Source *source, const char *name)
{
    g_autofree char *escaped = source_is_folder(source) ? NULL : escape_for_url(name, true);

    return g_strconcat(source->prefix, escaped ? escaped : name, NULL);
}

/* The release that the entry `name` is for, and through `plain` its name without one. */
static int64_t release_of(const char *name, const char **plain)
{
    char *end = NULL;
    int64_t release =
        g_str_has_prefix(name, VERSIONS) ? g_ascii_strtoll(name + strlen(VERSIONS), &end, 10) : 0;
    bool versioned = release >= FIRST_VERSIONED_RELEASE && *end == '/';

    *plain = versioned ? end + 1 : name;
    return versioned ? release : 0;
}

/* The names that a multi-release jar has for one release. */
static GPtrArray *names_in_release(const GPtrArray *entries, int release)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (uint32_t i = 0; i < entries->len; i++) {
        const char *name;

        if (release_of(entries->pdata[i], &name) <= release && g_hash_table_add(seen, (char *)name))
            g_ptr_array_add(names, g_strdup(name));
    }
    return names;
}

GPtrArray *source_list(const Source *source, GError **error)
{
    if (source->image)
        return cf_image_list(source->image);
    g_autoptr(GPtrArray) entries = cf_container_list(source->container, error);
    return entries && source->release ? names_in_release(entries, source->release)
                                      : g_steal_pointer(&entries);
}

/* The entry that stands for `name`. */
static char *entry_for(const Source *source, const char *name)
{
    int64_t modified;

    for (int release = source->release; release >= FIRST_VERSIONED_RELEASE; release--) {
        g_autofree char *entry = g_strdup_printf(VERSIONS "%d/%s", release, name);

        if (cf_container_stat(source->container, entry, &modified))
            return g_steal_pointer(&entry);
    }
    return g_strdup(name);
}

static GBytes *read_from_image(const CfImage *image, const char *name, GError **error)
{
    const char *slash = strchr(name, '/');
    g_autofree char *module = slash ? g_strndup(name, (size_t)(slash - name)) : NULL;

    return slash ? cf_image_read(image, module, slash + 1, error) : NULL;
}

bool source_has(const Source *source, const char *name)
{
    if (source->image) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) bytes = read_from_image(source->image, name, &error);

        return bytes || error;
    }
    g_autofree char *entry = entry_for(source, name);
    int64_t modified;
    return cf_container_stat(source->container, entry, &modified);
}

GBytes *source_read(const Source *source, const char *name, int64_t *modified, GError **error)
{
    g_autofree char *entry = entry_for(source, name);
    GError *cause = NULL;
    GBytes *bytes = source->image ? read_from_image(source->image, name, &cause)
                                  : cf_container_read(source->container, entry, &cause);

    if (cause)
        g_propagate_error(error, cause);
    else if (!bytes)
        g_set_error(error, CF_ERROR, CF_ERROR_IO, "%s%s: not found", source->prefix, name);
    else if (modified && source->image)
        *modified = source->image_time;
    else if (modified)
        cf_container_stat(source->container, entry, modified);
    return bytes;
}

char *source_manifest_value(const Source *source, const char *key)
{
    g_autoptr(GBytes) bytes = cf_container_read(source->container, "META-INF/MANIFEST.MF", NULL);

    if (!bytes)
        return NULL;
    g_autoptr(GString) text =
        g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    g_string_replace(text, "\r\n", "\n", 0);
    g_string_replace(text, "\n ", "", 0); /* a line that starts with a space continues the last */
    g_auto(GStrv) lines = g_strsplit_set(text->str, "\r\n", -1);
    size_t length = strlen(key);
    for (char **line = lines; *line && **line; line++)
        if (g_ascii_strncasecmp(*line, key, length) == 0 && (*line)[length] == ':')
            return g_strstrip(g_strdup(*line + length + 1));
    return NULL;
}
