#include "search.h"
#include "libtext/constant.h"
#include <jvmkit/descriptor.h>
#include <stdlib.h>

enum { NEWEST_RELEASE = 999 };

struct Search {
    const SearchOptions *options;
    Source *jdk, *module;
    GPtrArray *class_path; /* Source; NULL until it is needed */
    GError *skipped;       /* why an entry of a path could not be opened */
};

static gboolean check_options(G_GNUC_UNUSED GOptionContext *context,
                              G_GNUC_UNUSED GOptionGroup *group, void *data, GError **error)
{
    const SearchOptions *options = data;
    bool valid = options->release >= 0 && options->release <= NEWEST_RELEASE;

    if (!valid)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "there is no release %d",
                    options->release);
    return valid;
}

void search_add_options(GOptionContext *context, SearchOptions *options)
{
    const GOptionEntry entries[] = {
        {"class-path", 0, 0, G_OPTION_ARG_FILENAME, &options->class_path,
         "Where classes are; also -cp, -classpath", "PATH"},
        {"module", 'm', 0, G_OPTION_ARG_FILENAME, &options->module,
         "Look in this module; with no input, take all of it", "NAME"},
        {"module-path", 0, 0, G_OPTION_ARG_FILENAME, &options->module_path, "Where modules are",
         "PATH"},
        {"jdk", 0, 0, G_OPTION_ARG_FILENAME, &options->system,
         "The JDK to use, or none; also --system", "FOLDER"},
        {"system", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &options->system, NULL, NULL},
        {"boot-class-path", 0, 0, G_OPTION_ARG_FILENAME, &options->boot_class_path,
         "Use these classes for the JDK's; also -bootclasspath", "PATH"},
        {"multi-release", 0, 0, G_OPTION_ARG_INT, &options->release,
         "See multi-release jars as this release does", "N"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new("search", "", "", options, NULL);

    g_option_group_add_entries(group, entries);
    g_option_group_set_parse_hooks(group, NULL, check_options);
    g_option_context_set_main_group(context, group);
}

void search_options_clear(SearchOptions *options)
{
    g_free(options->class_path);
    g_free(options->boot_class_path);
    g_free(options->module);
    g_free(options->module_path);
    g_free(options->system);
}

Search *search_new(const SearchOptions *options)
{
    return g_memdup2(&(Search){.options = options}, sizeof(Search));
}

void search_free(Search *search)
{
    g_clear_pointer(&search->jdk, source_unref);
    g_clear_pointer(&search->module, source_unref);
    g_clear_pointer(&search->class_path, g_ptr_array_unref);
    g_clear_error(&search->skipped);
    g_free(search);
}

static char *find_jdk_home(const char *system)
{
    const char *home = system ? system : g_getenv("JAVA_HOME");

    if (home && *home)
        return g_str_equal(home, "none") ? NULL : g_strdup(home);
    g_autofree char *program = g_find_program_in_path("java");
    g_autofree char *target = program ? realpath(program, NULL) : NULL;
    return target ? g_canonicalize_filename("../..", target) : NULL;
}

Source *search_jdk(Search *search, GError **error)
{
    if (search->jdk)
        return search->jdk;
    g_autofree char *home = find_jdk_home(search->options->system);
    if (home)
        search->jdk = source_open_jdk(home, error);
    else
        g_set_error(error, CF_ERROR, CF_ERROR_IO, "no JDK to look in; set JAVA_HOME or --jdk");
    return search->jdk;
}

/* As for java, an entry of a path that is missing or unreadable does not stop the search. */
static Source *open_entry(Search *search, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    return source_open(path, search->options->release, search->skipped ? NULL : &search->skipped);
}

static Source *not_found(const Search *search, const char *what, const char *name,
                         const GError *no_jdk, GError **error)
{
    const GError *hint = search->skipped ? search->skipped : no_jdk;

    g_set_error(error, CF_ERROR, CF_ERROR_IO, "%s not found: %s%s%s%s", what, name,
                hint ? " (" : "", hint ? hint->message : "", hint ? ")" : "");
    return NULL;
}

static GPtrArray *children_of(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);

    for (const char *name; directory && (name = g_dir_read_name(directory));)
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    cf_sort_strings(paths);
    return paths;
}

/* Adds `path`, then whatever its manifest's Class-Path names. */
static void add_to_class_path(Search *search, const char *path, GHashTable *seen)
{
    char *real = realpath(path, NULL);
    Source *source = real && g_hash_table_add(seen, real) ? open_entry(search, path) : NULL;

    if (!source)
        return;
    g_ptr_array_add(search->class_path, source);
    g_autofree char *value =
        source_is_folder(source) ? NULL : source_manifest_value(source, "Class-Path");
    g_auto(GStrv) urls = g_strsplit(value ? value : "", " ", -1);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    for (char **url = urls; *url; url++) {
        g_autofree char *name = g_uri_unescape_string(
            *url + (g_str_has_prefix(*url, "file:/") ? strlen("file:") : 0), NULL);
        g_autofree char *next = name && *name ? g_canonicalize_filename(name, folder) : NULL;

        if (next)
            add_to_class_path(search, next, seen);
    }
}

static void add_path(Search *search, const char *path, GHashTable *seen)
{
    g_auto(GStrv) entries = g_strsplit(*path ? path : ".", G_SEARCHPATH_SEPARATOR_S, -1);

    for (char **entry = entries; *entry; entry++) {
        if (!g_str_equal(*entry, "*") && !g_str_has_suffix(*entry, "/*")) {
            add_to_class_path(search, **entry ? *entry : ".", seen);
            continue;
        }
        g_autofree char *folder = g_path_get_dirname(*entry);
        g_autoptr(GPtrArray) children = children_of(folder);
        for (uint32_t i = 0; i < children->len; i++)
            if (g_str_has_suffix(children->pdata[i], ".jar") ||
                g_str_has_suffix(children->pdata[i], ".JAR"))
                add_to_class_path(search, children->pdata[i], seen);
    }
}

const GPtrArray *search_class_path(Search *search, char *const *first)
{
    if (!search->class_path) {
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
        const char *path =
            search->options->class_path ? search->options->class_path : g_getenv("CLASSPATH");

        search->class_path = g_ptr_array_new_with_free_func((GDestroyNotify)source_unref);
        if (search->options->boot_class_path)
            add_path(search, search->options->boot_class_path, seen);
        for (; first && *first; first++)
            add_to_class_path(search, *first, seen);
        add_path(search, path ? path : ".", seen);
    }
    return search->class_path;
}

const GError *search_skipped(const Search *search)
{
    return search->skipped;
}

static char *declared_module_name(const Source *source)
{
    g_autoptr(GBytes) bytes = source_read(source, "module-info.class", NULL, NULL);
    g_autoptr(CfArena) arena = cf_arena_new();

    if (!bytes)
        return NULL;
    const CfClass *cls =
        cf_class_read(arena, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
    const CfAttribute *module = cf_attribute_find(cls->attributes, CF_ATTR_MODULE);
    CfText name =
        constant_name(cls, module && module->length >= 2 ? cf_u2(module->data) : 0, CF_TAG_MODULE);
    return g_strndup(name.bytes, name.length);
}

/* A plain jar is an automatic module, named by its manifest or after its file. */
static char *module_name(const Source *source, const char *path)
{
    char *name = declared_module_name(source);

    if (name || source_is_folder(source) ||
        (name = source_manifest_value(source, "Automatic-Module-Name")))
        return name;
    g_autofree char *file = g_path_get_basename(path);
    g_auto(GStrv) stem = g_regex_split_simple("^[^A-Za-z0-9]+|[^A-Za-z0-9]*(?:-\\d+\\..*|\\.jar)$",
                                              file, G_REGEX_RAW, 0);
    g_autofree char *trimmed = g_strjoinv("", stem);
    g_auto(GStrv) words = g_regex_split_simple("[^A-Za-z0-9]+", trimmed, G_REGEX_RAW, 0);
    return g_strjoinv(".", words);
}

static void try_module(Search *search, const char *path)
{
    g_autoptr(Source) source = search->module ? NULL : open_entry(search, path);
    g_autofree char *name = source ? module_name(source, path) : NULL;

    if (g_strcmp0(name, search->options->module) == 0)
        search->module = g_steal_pointer(&source);
}

static void scan_module_path(Search *search)
{
    const char *path = search->options->module_path;
    g_auto(GStrv) entries = g_strsplit(path ? path : "", G_SEARCHPATH_SEPARATOR_S, -1);

    for (char **entry = entries; *entry && !search->module; entry++) {
        g_autoptr(GPtrArray) children = children_of(*entry);

        try_module(search, *entry);
        for (uint32_t i = 0; i < children->len; i++) {
            const char *child = children->pdata[i];

            if (g_str_has_suffix(child, ".jar") || g_str_has_suffix(child, ".jmod") ||
                g_file_test(child, G_FILE_TEST_IS_DIR))
                try_module(search, child);
        }
    }
}

Source *search_module(Search *search, char **root, GError **error)
{
    const char *module = search->options->module;
    g_autoptr(GError) no_jdk = NULL;
    Source *jdk = search_jdk(search, &no_jdk);
    g_autofree char *descriptor = g_strconcat(module, "/module-info.class", NULL);

    if (jdk && source_has(jdk, descriptor)) {
        *root = g_strconcat(module, "/", NULL);
        return jdk;
    }
    scan_module_path(search);
    *root = g_strdup("");
    return search->module ? search->module : not_found(search, "module", module, no_jdk, error);
}

static Source *try_source(Source *source, const char *root, const char *file, char **name)
{
    g_autofree char *candidate = g_build_path("/", root, file, NULL);

    if (!source_has(source, candidate))
        return NULL;
    *name = g_steal_pointer(&candidate);
    return source;
}

static Source *find_file(Search *search, Source *jdk, const char *file, char **name)
{
    const char *slash = strrchr(file, '/');
    const char *module =
        jdk && slash ? cf_image_package_module(jdk->image, (CfText){file, (uint32_t)(slash - file)})
                     : NULL;
    Source *found = module ? try_source(jdk, module, file, name) : NULL;

    for (uint32_t i = 0; !found && i < search_class_path(search, NULL)->len; i++)
        found = try_source(search->class_path->pdata[i], "", file, name);
    return found;
}

Source *search_class(Search *search, const char *class_name, char **name, GError **error)
{
    const SearchOptions *options = search->options;
    g_autofree char *path = g_strdelimit(g_strdup(class_name), ".", '/');
    g_autofree char *root = NULL;
    g_autoptr(GError) no_jdk = NULL;
    Source *module = options->module ? search_module(search, &root, error) : NULL;

    if (options->module && !module)
        return NULL;
    Source *jdk = module || options->boot_class_path || !strchr(path, '/')
                      ? NULL
                      : search_jdk(search, &no_jdk);
    /* Any of the last dots may stand for the $ of a nested class. */
    for (char *slash = path; slash && cf_is_class_name(cf_text(path));) {
        g_autofree char *file = g_strconcat(path, ".class", NULL);
        Source *found =
            module ? try_source(module, root, file, name) : find_file(search, jdk, file, name);

        if (found)
            return found;
        if ((slash = strrchr(path, '/')))
            *slash = '$';
    }
    return not_found(search, "class or file", class_name, no_jdk, error);
}
