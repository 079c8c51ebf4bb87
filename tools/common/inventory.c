#include "inventory.h"
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MAX_READERS = 4, NAMES_PER_BATCH = 64 };

typedef struct {
    Inventory *inventory;
    Tool *tool;
    ClassPath *path;
    const CfImage *jdk;
    GHashTable *seen;   /* names */
    GHashTable *wanted; /* the real paths of the arguments */
} Survey;

void inventory_clear(Inventory *inventory)
{
    g_clear_pointer(&inventory->names, g_ptr_array_unref);
    g_clear_pointer(&inventory->subjects, g_ptr_array_unref);
    g_clear_pointer(&inventory->duplicates, g_array_unref);
    g_clear_pointer(&inventory->text, g_string_chunk_free);
}

/* NULL for a file that no class name leads to. macOS keeps metadata in files named ._NAME. */
static char *class_name_of(Survey *survey, const char *file)
{
    if (!g_str_has_suffix(file, ".class") || g_str_has_prefix(file, "META-INF/") ||
        g_str_has_suffix(file, "module-info.class"))
        return NULL;
    size_t length = strlen(file) - strlen(".class");
    if (memchr(file, '.', length))
        return NULL;
    glong count = 0;
    g_autofree uint16_t *units = g_utf8_to_utf16(file, (glong)length, NULL, &count, NULL);
    g_autofree char *name = g_malloc(3 * (size_t)count + 1);
    size_t size = cf_mutf8_encode(units, (size_t)count, name);
    return size ? g_string_chunk_insert_len(survey->inventory->text, name, (gssize)size) : NULL;
}

static void add_name(Survey *survey, char *name, bool is_subject)
{
    g_hash_table_add(survey->seen, name);
    g_ptr_array_add(survey->inventory->names, name);
    if (is_subject)
        g_ptr_array_add(survey->inventory->subjects, name);
}

static bool is_in_jdk_package(const Survey *survey, const char *name)
{
    const char *slash = strrchr(name, '/');

    return slash && cf_image_package_module(survey->jdk, (CfText){name, (uint32_t)(slash - name)});
}

static void add_duplicate(Survey *survey, const Source *source, const char *file, const char *name)
{
    const FoundClass *used = class_path_find(survey->path, cf_text(name));
    g_autoptr(GBytes) bytes = source_read(source, file, NULL, NULL);
    g_autoptr(GBytes) other =
        used && used->cls ? g_bytes_new_static(used->cls->bytes, used->cls->size) : NULL;
    /* A package of the JDK hides even the classes that the JDK lacks. */
    const Duplicate duplicate = {name, used ? used->origin : "a package of the JDK",
                                 class_path_origin(source),
                                 !bytes || !other || !g_bytes_equal(bytes, other)};

    g_array_append_val(survey->inventory->duplicates, duplicate);
}

static bool is_wanted(const Survey *survey, const Source *source)
{
    g_autofree char *real = realpath(class_path_origin(source), NULL);

    return real && g_hash_table_contains(survey->wanted, real);
}

static bool survey_source(Survey *survey, const Source *source)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) files = source_list(source, &error);
    bool is_subject = is_wanted(survey, source);

    if (!files)
        return tool_report(survey->tool, STATUS_ERROR, "%s", error->message);
    for (guint i = 0; i < files->len; i++) {
        char *name = class_name_of(survey, files->pdata[i]);

        if (name && (g_hash_table_contains(survey->seen, name) || is_in_jdk_package(survey, name)))
            add_duplicate(survey, source, files->pdata[i], name);
        else if (name)
            add_name(survey, name, is_subject);
    }
    return true;
}

static bool survey_module(Survey *survey, const char *module)
{
    g_autoptr(GPtrArray) files = cf_image_list(survey->jdk);
    g_autofree char *root = g_strconcat(module, "/", NULL);

    if (!class_path_module(survey->path, module))
        return tool_report(survey->tool, STATUS_ERROR, "the JDK has no module %s", module);
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        char *name =
            g_str_has_prefix(file, root) ? class_name_of(survey, file + strlen(root)) : NULL;

        if (name)
            add_name(survey, name, true);
    }
    return true;
}

static bool survey_class_file(Survey *survey, const char *file)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = read_class_file(file, &error);
    g_autoptr(CfArena) arena = cf_arena_new();
    const CfParseOptions options = {JAVA_CLASS_VERSION, .allow_preview = true,
                                    .allow_module = true};

    if (!bytes)
        return tool_report(survey->tool, STATUS_ERROR, "%s", error->message);
    const CfClass *cls = cf_class_parse(arena, g_bytes_get_data(bytes, NULL),
                                        g_bytes_get_size(bytes), &options, &error);
    if (!cls)
        return tool_report(survey->tool, STATUS_ERROR, "%s: %s", file, error->message);
    CfText text = cf_name(cls, cls->this_index);
    char *name = g_string_chunk_insert_len(survey->inventory->text, text.bytes, text.length);
    if (!(cls->access & CF_ACC_MODULE) && !g_hash_table_contains(survey->seen, name))
        add_name(survey, name, true);
    return true;
}

static bool survey_argument(Survey *survey, const char *path)
{
    char *real = realpath(path, NULL);

    if (!real)
        return tool_report(survey->tool, STATUS_ERROR, "%s: %s", path, g_strerror(errno));
    g_hash_table_add(survey->wanted, real);
    return !g_str_has_suffix(path, ".class") || survey_class_file(survey, path);
}

bool inventory_take(Inventory *inventory, Tool *tool, ClassPath *path, char *const *paths,
                    const char *module)
{
    Search *search = class_path_search(path);
    const GPtrArray *sources = search_class_path(search, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    Survey survey = {inventory, tool, path, search_jdk(search, NULL)->image, seen, wanted};

    *inventory =
        (Inventory){g_ptr_array_new(), g_ptr_array_new(),
                    g_array_new(false, false, sizeof(Duplicate)), g_string_chunk_new(4096)};
    bool is_whole = !module || survey_module(&survey, module);
    for (; *paths; paths++)
        is_whole &= survey_argument(&survey, *paths);
    if (search_skipped(search))
        is_whole = tool_report(tool, STATUS_ERROR, "%s", search_skipped(search)->message);
    for (guint i = 0; i < sources->len; i++)
        is_whole &= survey_source(&survey, sources->pdata[i]);
    return is_whole;
}

static char *find_class(ClassPath *path, const char *word)
{
    g_autofree char *name = g_strdelimit(g_strdup(word), ".", '/');

    for (char *slash = name; slash;) {
        if (class_path_find(path, cf_text(name)))
            return g_steal_pointer(&name);
        if ((slash = strrchr(name, '/')))
            *slash = '$';
    }
    return NULL;
}

GPtrArray *find_classes(Tool *tool, ClassPath *path, char *const *words)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    for (; words && *words; words++) {
        char *name = find_class(path, *words);

        if (!name) {
            tool_report(tool, STATUS_ERROR, "class or file not found: %s", *words);
            return NULL;
        }
        g_ptr_array_add(names, name);
    }
    return g_steal_pointer(&names);
}

typedef struct {
    ClassPath *path;
    const GPtrArray *names;
    _Atomic guint next;
} Prefetch;

static void *read_batches(void *data)
{
    Prefetch *work = data;

    for (guint start; (start = atomic_fetch_add(&work->next, NAMES_PER_BATCH)) < work->names->len;)
        for (guint i = start; i < MIN(start + NAMES_PER_BATCH, work->names->len); i++)
            class_path_find(work->path, cf_text(work->names->pdata[i]));
    return NULL;
}

void prefetch_classes(ClassPath *path, const GPtrArray *names)
{
    Prefetch work = {path, names, 0};
    GThread *readers[MAX_READERS];
    guint count = MIN(MIN(g_get_num_processors(), MAX_READERS) - 1, names->len / NAMES_PER_BATCH);

    for (guint i = 0; i < count; i++)
        readers[i] = g_thread_new("reader", read_batches, &work);
    read_batches(&work);
    for (guint i = 0; i < count; i++)
        g_thread_join(readers[i]);
}
