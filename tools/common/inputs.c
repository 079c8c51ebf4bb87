#include "inputs.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const SearchOptions *options;
    Search *search;
    InputHandler *handler;
    void *context;
    bool stopped;
} Walk;

bool input_load(Input *input)
{
    if (!input->bytes && !input->error)
        input->bytes =
            source_read(input->source, input->name,
                        input->modified == UNKNOWN_TIME ? &input->modified : NULL, &input->error);
    return input->bytes != NULL;
}

void input_free(Input *input)
{
    g_free(input->location);
    g_free(input->key);
    g_free(input->name);
    g_bytes_unref(input->bytes);
    g_clear_error(&input->error);
    g_clear_pointer(&input->source, source_unref);
    g_free(input);
}

/* Takes what `input` points to. */
static void hand_over(Walk *walk, Input input)
{
    walk->stopped |= !walk->handler(walk->context, g_memdup2(&input, sizeof input));
}

/* Takes `error`. */
static void add_error(Walk *walk, GError *error)
{
    hand_over(walk, (Input){.error = error});
}

static void add_failure(Walk *walk, const char *subject, const char *problem)
{
    add_error(walk, g_error_new(CF_ERROR, CF_ERROR_IO, "%s: %s", subject, problem));
}

static void add_class(Walk *walk, Source *source, const char *name, const char *key)
{
    hand_over(walk, (Input){source_location(source, name), g_strdup(key), UNKNOWN_TIME,
                            .source = source_ref(source), .name = g_strdup(name)});
}

static bool is_class_file(const char *name)
{
    return g_str_has_suffix(name, ".class");
}

static bool is_archive_file(const char *name)
{
    const char *dot = strrchr(name, '.');

    return dot &&
           g_strv_contains((const char *const[]){".jar", ".jmod", ".war", ".ear", NULL}, dot);
}

/* macOS keeps a file's metadata beside it, under its name with this prefix. */
static bool is_metadata(const char *name)
{
    return g_str_has_prefix(name, "._") || strstr(name, "/._");
}

/* Opens the archive `name` of `outer`, which lies within `depth` archives. */
static Source *open_inner(const Walk *walk, Source *outer, const char *name, int depth,
                          GError **error)
{
    g_autofree char *location = source_location(outer, name);

    if (source_is_folder(outer))
        return source_open(location, walk->options->release, error);
    if (depth >= MAX_ARCHIVE_DEPTH) {
        g_set_error(error, CF_ERROR, CF_ERROR_IO, "%s: archives nest more than %d deep", location,
                    MAX_ARCHIVE_DEPTH);
        return NULL;
    }
    g_autoptr(GBytes) bytes = source_read(outer, name, NULL, error);
    return bytes ? source_open_bytes(location, bytes, walk->options->release, error) : NULL;
}

/* Adds the classes whose names start with `root`, and gives the number of such names. */
static uint32_t add_all(Walk *walk, Source *source, const char *root, const char *key_prefix,
                        int depth)
{
    GError *error = NULL;
    g_autoptr(GPtrArray) names = source_list(source, &error);
    uint32_t count = 0;

    if (!names)
        add_error(walk, g_steal_pointer(&error));
    for (uint32_t i = 0; names && i < names->len && !walk->stopped; i++) {
        const char *name = names->pdata[i];

        if (!g_str_has_prefix(name, root) || is_metadata(name))
            continue;
        count++;
        g_autofree char *key =
            g_strconcat(key_prefix, name + strlen(root), is_class_file(name) ? "" : "!/", NULL);
        g_autoptr(Source) inner =
            is_archive_file(name) ? open_inner(walk, source, name, depth, &error) : NULL;
        if (is_class_file(name))
            add_class(walk, source, name, key);
        else if (inner)
            add_all(walk, inner, "", key, depth + 1);
        else if (error)
            add_error(walk, g_steal_pointer(&error));
    }
    return count;
}

/* Takes `source`, or else `error`. */
static void add_source(Walk *walk, Source *source, GError *error)
{
    if (!source) {
        add_error(walk, error);
        return;
    }
    add_all(walk, source, "", "", !source_is_folder(source));
    source_unref(source);
}

static bool starts_like_archive(const char *head, size_t size)
{
    return size >= 2 &&
           (!memcmp(head, "PK", 2) || !memcmp(head, "JM", 2) || !memcmp(head, "#!", 2));
}

static void add_stream(Walk *walk, int descriptor, const char *location, int64_t modified)
{
    GError *error = NULL;
    g_autoptr(GBytes) bytes = cf_read_descriptor(descriptor, location, &error);

    if (!bytes) {
        add_error(walk, error);
    } else if (!is_class_file(location) &&
               starts_like_archive(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))) {
        Source *source = source_open_bytes(location, bytes, walk->options->release, &error);

        add_source(walk, source, error);
    } else {
        hand_over(walk, (Input){g_strdup(location), g_strdup(""), modified,
                                .bytes = g_steal_pointer(&bytes)});
    }
}

static bool holds_classes(int descriptor, const char *path, const struct stat *status)
{
    char head[2];

    if (!S_ISREG(status->st_mode) || is_class_file(path))
        return S_ISDIR(status->st_mode);
    return is_archive_file(path) || (pread(descriptor, head, sizeof head, 0) == sizeof head &&
                                     starts_like_archive(head, sizeof head));
}

static void add_path(Walk *walk, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;

    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        add_failure(walk, path, g_strerror(errno));
    } else if (holds_classes(descriptor, path, &status)) {
        GError *error = NULL;
        Source *source = source_open(path, walk->options->release, &error);

        add_source(walk, source, error);
    } else {
        g_autofree char *absolute = g_canonicalize_filename(path, NULL);

        add_stream(walk, descriptor, absolute,
                   S_ISREG(status.st_mode) ? status.st_mtime : UNKNOWN_TIME);
    }
    if (descriptor >= 0)
        close(descriptor);
}

/* Adds what `name` is in `source`: a class, for which javap shows `url` and `modified`, or a
 * folder. */
static void add_url_target(Walk *walk, const char *url, Source *source, const char *name,
                           int64_t modified, int depth)
{
    if (is_class_file(name)) {
        hand_over(walk, (Input){g_strdup(url), g_strdup(""), modified, .source = source_ref(source),
                                .name = g_strdup(name)});
        return;
    }
    g_autofree char *root = *name ? g_build_path("/", name, "/", NULL) : g_strdup("");
    if (!add_all(walk, source, root, "", depth) && *name)
        add_failure(walk, url, "not found");
}

/* The path in what follows "file:". */
static const char *file_path(const char *rest)
{
    return rest + (g_str_has_prefix(rest, "//localhost/") ? strlen("//localhost")
                   : g_str_has_prefix(rest, "///")        ? 2
                                                          : 0);
}

/* `path` is ARCHIVE!/NAME, where NAME may in turn lie in an inner archive. */
static void add_jar_url(Walk *walk, const char *url, const char *path)
{
    g_autofree char *full =
        g_strconcat(path, is_archive_file(path) || !strstr(path, "!/") ? "!/" : "", NULL);
    g_auto(GStrv) parts = g_strsplit(full, "!/", -1);
    GError *error = NULL;
    g_autoptr(Source) source = source_open(parts[0], walk->options->release, &error);
    struct stat status;
    int depth = 1;

    for (; source && parts[depth + 1]; depth++) {
        g_autoptr(Source) outer = source;

        source = open_inner(walk, outer, parts[depth], depth, &error);
    }
    if (!source) {
        add_error(walk, error);
        return;
    }
    const char *name = parts[depth], *root = cf_container_root(source->container);
    add_url_target(walk, url, source, name + (g_str_has_prefix(name, root) ? strlen(root) : 0),
                   stat(parts[0], &status) == 0 ? status.st_mtime : UNKNOWN_TIME, depth);
}

static void add_jrt_url(Walk *walk, const char *url, const char *name)
{
    GError *error = NULL;
    Source *jdk = search_jdk(walk->search, &error);

    if (jdk)
        add_url_target(walk, url, jdk, name, 0, 0);
    else
        add_error(walk, error);
}

static void add_url(Walk *walk, const char *url)
{
    g_autofree char *plain = g_uri_unescape_string(url, NULL);

    if (!plain)
        add_failure(walk, url, "a malformed % escape");
    else if (g_str_has_prefix(plain, "file:"))
        add_path(walk, file_path(plain + strlen("file:")));
    else if (g_str_has_prefix(plain, "jar:file:"))
        add_jar_url(walk, url, file_path(plain + strlen("jar:file:")));
    else if (g_str_has_prefix(plain, "jrt:/"))
        add_jrt_url(walk, url, plain + strlen("jrt:/"));
    else
        add_failure(walk, url, "only file:, jar:file: and jrt:/ URLs can be read");
}

/* A word that could be either is a class's name before it is a path, as for javap. */
static void add_name(Walk *walk, const char *word, bool exists)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *name = NULL;
    Source *source = search_class(walk->search, word, &name, &error);

    if (source)
        add_class(walk, source, name, "");
    else if (exists)
        add_path(walk, word);
    else
        add_error(walk, g_steal_pointer(&error));
}

static void add_argument(Walk *walk, const char *argument)
{
    bool exists = g_file_test(argument, G_FILE_TEST_EXISTS);

    if (g_str_equal(argument, "-"))
        add_stream(walk, STDIN_FILENO, "-", UNKNOWN_TIME);
    else if (!exists && g_uri_peek_scheme(argument))
        add_url(walk, argument);
    else if (is_class_file(argument) || (exists && is_archive_file(argument)))
        add_path(walk, argument);
    else
        add_name(walk, argument, exists);
}

static void add_module(Walk *walk)
{
    GError *error = NULL;
    g_autofree char *root = NULL;
    Source *module = search_module(walk->search, &root, &error);

    if (module)
        add_all(walk, module, root, "", 1);
    else
        add_error(walk, error);
}

void inputs_walk(const SearchOptions *options, char *const *arguments, InputHandler *handler,
                 void *context)
{
    g_autoptr(Search) search = search_new(options);
    Walk walk = {options, search, handler, context, false};

    if (!*arguments && options->module)
        add_module(&walk);
    for (; *arguments && !walk.stopped; arguments++)
        add_argument(&walk, *arguments);
}

bool inputs_given(Tool *tool, const SearchOptions *options, char *const *arguments)
{
    return *arguments || options->module || tool_report(tool, STATUS_ERROR, "no input; try --help");
}
