#include "class_path.h"
#include <errno.h>
#include <fcntl.h>
#include <jvmkit/descriptor.h>
#include <unistd.h>

struct ClassPath {
    SearchOptions options;
    Search *search;
    const Source *jdk; /* NULL with --boot-class-path */
    const GPtrArray *sources;
    GHashTable *first_archives; /* from a file's name to 1 + the place in `sources` that has it */
    GArray *folders;            /* the other places, whose files are not listed */
    GMutex lock;
    GHashTable *entries; /* name to Entry, or to NULL when there is no such class */
};

typedef struct {
    FoundClass found;
    GBytes *bytes;
    CfArena *arena;
} Entry;

static void entry_free(void *data)
{
    Entry *entry = data;

    if (!entry)
        return;
    g_clear_error(&entry->found.error);
    g_free(entry->found.origin);
    g_bytes_unref(entry->bytes);
    g_clear_pointer(&entry->arena, cf_arena_free);
    g_free(entry);
}

/* `name` may be NULL, for a file that can hold any class. */
static void parse(Entry *entry, const char *name)
{
    FoundClass *found = &entry->found;
    CfParseOptions options = {
        .newest_version = found->module ? 0 : JAVA_CLASS_VERSION,
        .allow_preview = true,
        .allow_module = !name,
        .trusted = found->module,
        .name = name,
    };
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(entry->bytes, &size);

    entry->arena = cf_arena_new();
    found->cls = cf_class_parse(entry->arena, bytes, size, &options, &found->error);
    if (!found->cls || !name)
        return;
    CfText actual = cf_name(found->cls, found->cls->this_index);
    if (cf_text_is(actual, name))
        return;
    g_set_error(&found->error, CF_ERROR, CF_ERROR_MODULE, "%s (wrong name: %.*s)", name,
                CF_TEXT_ARGS(actual));
    found->cls = NULL;
}

const char *class_path_origin(const Source *source)
{
    return cf_container_path(source->container);
}

static Entry *read_entry(const Source *source, const char *module, const char *file,
                         const char *name)
{
    g_autofree char *resource = module ? g_strconcat(module, "/", file, NULL) : g_strdup(file);

    if (!source_has(source, resource))
        return NULL;
    Entry *entry = g_new0(Entry, 1);
    entry->found.source = source;
    entry->found.module = module;
    entry->found.origin =
        module ? g_strconcat("jrt:/", module, NULL) : g_strdup(class_path_origin(source));
    entry->bytes = source_read(source, resource, NULL, &entry->found.error);
    if (entry->bytes)
        parse(entry, name);
    return entry;
}

/* A file's name is in UTF-8, where a class's is in modified UTF-8. */
static char *file_name(const char *name)
{
    GString *file = g_string_new(NULL);

    text_add_escaped(file, cf_text(name), ESCAPE_NOTHING);
    return g_string_free(g_string_append(file, ".class"), false);
}

static Entry *look_up(const ClassPath *path, const char *name)
{
    g_autofree char *file = file_name(name);
    const char *slash = strrchr(name, '/');
    const char *module =
        path->jdk && slash
            ? cf_image_package_module(path->jdk->image, (CfText){name, (uint32_t)(slash - name)})
            : NULL;
    Entry *entry = NULL;

    if (module)
        return read_entry(path->jdk, module, file, name);
    guint archive = GPOINTER_TO_UINT(g_hash_table_lookup(path->first_archives, file)) - 1;
    for (guint i = 0; !entry && i < path->folders->len; i++) {
        guint folder = g_array_index(path->folders, guint, i);

        entry =
            folder < archive ? read_entry(path->sources->pdata[folder], NULL, file, name) : NULL;
    }
    return entry || archive == G_MAXUINT
               ? entry
               : read_entry(path->sources->pdata[archive], NULL, file, name);
}

static bool recall(ClassPath *path, const char *key, Entry **entry)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&path->lock);

    return g_hash_table_lookup_extended(path->entries, key, NULL, (void **)entry);
}

/* Takes `entry`, and gives the first that was recorded for `key`. */
static Entry *record(ClassPath *path, const char *key, Entry *entry)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&path->lock);

    if (g_hash_table_contains(path->entries, key))
        entry_free(entry);
    else
        g_hash_table_insert(path->entries, g_strdup(key), entry);
    return g_hash_table_lookup(path->entries, key);
}

const FoundClass *class_path_find(ClassPath *path, CfText name)
{
    g_autofree char *key = g_strndup(name.bytes, name.length);
    Entry *entry = NULL;

    if (!recall(path, key, &entry) && cf_is_class_name(name) && key[0] != '[')
        entry = record(path, key, look_up(path, key));
    return entry ? &entry->found : NULL;
}

const CfClass *class_path_module(ClassPath *path, const char *module)
{
    g_autofree char *key = g_strconcat(".", module, NULL); /* no class has such a name */
    Entry *entry = NULL;

    if (path->jdk && !recall(path, key, &entry))
        entry = record(path, key, read_entry(path->jdk, module, "module-info.class", NULL));
    return entry ? entry->found.cls : NULL;
}

GBytes *read_class_file(const char *file, GError **error)
{
    int descriptor = open(file, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0) {
        g_set_error(error, CF_ERROR, CF_ERROR_IO, "%s: %s", file, g_strerror(errno));
        return NULL;
    }
    GBytes *bytes = cf_read_descriptor(descriptor, file, error);
    close(descriptor);
    return bytes;
}

/* A file that cannot be read or parsed has no name to be found by. */
static void add_class_file(ClassPath *path, const char *file)
{
    GBytes *bytes = read_class_file(file, NULL);

    if (!bytes)
        return;
    Entry *entry = g_new0(Entry, 1);
    entry->found.origin = g_strdup(file);
    entry->bytes = bytes;
    parse(entry, NULL);
    const CfClass *cls = entry->found.cls;
    if (!cls) {
        entry_free(entry);
        return;
    }
    CfText name = cf_name(cls, cls->this_index);
    g_autofree char *key = g_strndup(name.bytes, name.length);
    record(path, key, entry);
}

static const GPtrArray *open_sources(ClassPath *path, char *const *arguments)
{
    g_autoptr(GPtrArray) first = g_ptr_array_new();

    for (; arguments && *arguments; arguments++) {
        if (!g_str_has_suffix(*arguments, ".class"))
            g_ptr_array_add(first, *arguments);
        else if (g_file_test(*arguments, G_FILE_TEST_IS_REGULAR))
            add_class_file(path, *arguments);
    }
    g_ptr_array_add(first, NULL);
    return search_class_path(path->search, (char **)first->pdata);
}

/* Asking each of hundreds of jars for each class would take longer than all the rest. */
static void index_sources(ClassPath *path)
{
    for (guint i = 0; i < path->sources->len; i++) {
        const Source *source = path->sources->pdata[i];

        if (source_is_folder(source)) {
            g_array_append_val(path->folders, i);
            continue;
        }
        g_autoptr(GPtrArray) files = source_list(source, NULL);
        for (guint k = 0; k < files->len; k++)
            if (!g_hash_table_contains(path->first_archives, files->pdata[k]))
                g_hash_table_insert(path->first_archives, g_steal_pointer(&files->pdata[k]),
                                    GUINT_TO_POINTER(i + 1));
    }
}

ClassPath *class_path_new(const SearchOptions *options, char *const *arguments, GError **error)
{
    g_autoptr(ClassPath) path = g_new0(ClassPath, 1);

    path->options = *options;
    path->options.release = options->release ? options->release : JAVA_RELEASE;
    path->search = search_new(&path->options);
    path->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
    path->first_archives = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    path->folders = g_array_new(false, false, sizeof(guint));
    g_mutex_init(&path->lock);
    if (!options->boot_class_path && !(path->jdk = search_jdk(path->search, error)))
        return NULL;
    path->sources = open_sources(path, arguments);
    index_sources(path);
    return g_steal_pointer(&path);
}

void class_path_free(ClassPath *path)
{
    g_hash_table_unref(path->entries);
    g_hash_table_unref(path->first_archives);
    g_array_unref(path->folders);
    search_free(path->search);
    g_mutex_clear(&path->lock);
    g_free(path);
}

Search *class_path_search(ClassPath *path)
{
    return path->search;
}
