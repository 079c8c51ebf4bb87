/* The configurations of a study: modvm with each choice of plugins, and other JVMs. */
#include "process.h"
#include "study.h"

#define COMPILING_ENGINE "jit"

const char *const axis_names[] = {"gc", "engine", "escape"};

typedef struct {
    const Section *study;
    GPtrArray *configurations;
    GPtrArray *choices[AXIS_COUNT]; /* one NULL where the study leaves the choice to modvm */
    const char *defaults[AXIS_COUNT];
    const char *modvm, *version, *build;
    GStrv options;
} Builder;

static void builder_clear(Builder *builder)
{
    g_clear_pointer(&builder->configurations, g_ptr_array_unref);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        g_clear_pointer(&builder->choices[axis], g_ptr_array_unref);
    g_strfreev(builder->options);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builder, builder_clear)

static void configuration_free(void *data)
{
    Configuration *configuration = data;

    g_strfreev(configuration->command);
    g_free(configuration);
}

const char *installed_program(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ?: ".");

    return words("%s/%s", folder, name);
}

static bool is_file(const char *plugin)
{
    return strchr(plugin, '/') || g_str_has_suffix(plugin, ".so");
}

/* The names on one axis, from the lines "--gc=NAME  summary" of modvm --list-plugins. */
static GStrv installed_plugins(Builder *builder, Axis axis, const char *listing)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    const char *prefix = words("--%s=", axis_names[axis]);

    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, prefix))
            continue;
        const char *start = *line + strlen(prefix),
                   *name = words("%.*s", (int)strcspn(start, " "), start);
        g_strv_builder_add(names, name);
        if (g_str_has_suffix(*line, "(default)"))
            builder->defaults[axis] = name;
    }
    return g_strv_builder_end(names);
}

static bool read_axis(Builder *builder, Axis axis, const char *listing, GError **error)
{
    const Setting *setting = section_find(builder->study, axis_names[axis]);
    g_auto(GStrv) installed = installed_plugins(builder, axis, listing);
    g_autofree char *choices = g_strjoinv(", ", installed);
    GPtrArray *chosen = builder->choices[axis] = g_ptr_array_new();

    if (!setting) {
        g_ptr_array_add(chosen, NULL);
        return true;
    }
    if (!setting_list(setting, chosen, error))
        return false;
    for (EACH(const char, name, chosen)) {
        if (is_file(name) && !g_file_test(setting_path(setting, name), G_FILE_TEST_IS_REGULAR))
            return setting_fail(setting, error, "there is no plugin at %s",
                                setting_path(setting, name));
        if (!is_file(name) && !g_strv_contains((const char *const *)installed, name))
            return setting_fail(setting, error,
                                "unknown %s \"%s\"; the choices are %s, or a plugin's file",
                                setting->key, name, choices);
    }
    return true;
}

/* What `command -version` prints, on one line and without the notices about variables. */
static const char *ask_version(char *const *command, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GString) version = g_string_new(NULL);

    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_add(builder, "-version");
    g_auto(GStrv) question = g_strv_builder_end(builder);
    g_autofree char *answer = process_ask(question, NULL, CHILD_ERRORS, error);
    if (!answer)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
    for (char **line = lines; *line; line++)
        if (strstr(*line, "(build "))
            list_add(version, "; ", *line);
    /* modvm names its default plugins there, which a configuration may not use. */
    g_autoptr(GRegex) plugins = g_regex_new(", \\S+ engine, .* collector", G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(
        plugins, version->len ? version->str : g_strstrip(answer), -1, 0, "", 0, NULL);
    return intern(plain);
}

/* A digest of the VM that a modvm program starts. */
static const char *identify_build(const char *modvm)
{
    g_autofree char *found = g_find_program_in_path(modvm);
    g_autofree char *program = realpath(found ?: modvm, NULL);
    g_autofree char *folder = g_canonicalize_filename("../../lib/jvmkit", program ?: "/");
    GChecksum *digest = digest_new();

    digest_add_file(digest, words("%s/libjvm.so", folder));
    digest_add_tree(digest, words("%s/plugins", folder), (const char *const[]){".so", NULL});
    return digest_end(digest);
}

static bool inspect_modvm(Builder *builder, GError **error)
{
    char *modvm = (char *)builder->modvm;
    g_autofree char *listing =
        process_ask((char *[]){modvm, "--list-plugins", NULL}, NULL, CHILD_OUTPUT, error);

    if (!listing || !(builder->version = ask_version((char *[]){modvm, NULL}, error)))
        return false;
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        if (!read_axis(builder, axis, listing, error))
            return false;
    builder->build = identify_build(modvm);
    return true;
}

/* `digest` holds whatever else tells it from others. */
static void add(Builder *builder, Configuration configuration, GChecksum *digest)
{
    digest_add(digest, configuration.name);
    digest_add(digest, configuration.version);
    digest_add(digest, configuration.build);
    digest_add(digest, java_environment());
    configuration.id = digest_end(digest);
    configuration.order = builder->configurations->len;
    g_ptr_array_add(builder->configurations, g_memdup2(&configuration, sizeof configuration));
}

static void add_options(GStrvBuilder *command, GChecksum *digest, char **options)
{
    if (!options)
        return;
    g_strv_builder_addv(command, (const char **)options);
    digest_add(digest, shell_line(options));
}

/* `variant` is "" for none, and `options` may be NULL. */
static void add_modvm(Builder *builder, const char *const *plugins, const char *variant,
                      char **options)
{
    Configuration configuration = {.version = builder->version, .build = builder->build};
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autoptr(GString) name = g_string_new(NULL);
    GChecksum *digest = digest_new();

    g_strv_builder_add(command, builder->modvm);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        const char *plugin = configuration.plugins[axis] = plugins[axis];

        digest_add(digest, plugin);
        if (!plugin)
            continue;
        list_add(name, "/", plugin);
        if (is_file(plugin)) {
            plugin = setting_path(section_find(builder->study, axis_names[axis]), plugin);
            digest_add_file(digest, plugin);
        }
        g_strv_builder_add(command, words("--%s=%s", axis_names[axis], plugin));
    }
    if (*variant)
        list_add(name, "/", variant);
    add_options(command, digest, builder->options);
    add_options(command, digest, options);
    configuration.name = intern(name->len ? name->str : "modvm");
    configuration.command = g_strv_builder_end(command);
    add(builder, configuration, digest);
}

static bool compiles(const Builder *builder, const char *engine)
{
    g_autofree char *name = g_path_get_basename(engine ?: builder->defaults[AXIS_ENGINE] ?: "");

    return g_str_equal(name, COMPILING_ENGINE) || g_str_equal(name, COMPILING_ENGINE ".so");
}

static void add_combinations(Builder *builder, const char *variant, char **options)
{
    for (EACH(const char, gc, builder->choices[AXIS_GC])) {
        for (EACH(const char, engine, builder->choices[AXIS_ENGINE])) {
            if (!compiles(builder, engine)) {
                add_modvm(builder, (const char *[]){gc, engine, NULL}, variant, options);
                continue;
            }
            for (EACH(const char, escape, builder->choices[AXIS_ESCAPE]))
                add_modvm(builder, (const char *[]){gc, engine, escape}, variant, options);
        }
    }
}

static bool read_options(const Builder *builder, const Section *section, GStrv *options,
                         GError **error)
{
    const Setting *setting = section_find(section, "options");

    if (!setting)
        return true;
    if (!setting_words(setting, options, error) ||
        !check_vm_options(setting, *options, builder->study, error))
        return false;
    const char *stray = (*options)[count_vm_options(*options)];
    return !stray || setting_fail(setting, error, "\"%s\" is not an option of the VM", stray);
}

static bool add_variants(Builder *builder, const GPtrArray *sections, GError **error)
{
    for (EACH(const Section, section, sections)) {
        g_auto(GStrv) options = NULL;

        if (section->kind != SECTION_VARIANT)
            continue;
        if (!read_options(builder, section, &options, error))
            return false;
        add_combinations(builder, section->name, options);
    }
    if (!builder->configurations->len)
        add_combinations(builder, "", NULL);
    return true;
}

static bool add_baseline(Builder *builder, const Section *section, GError **error)
{
    const Setting *setting = section_find(section, "command");
    g_autoptr(GError) cause = NULL;
    g_auto(GStrv) command = NULL;

    if (!setting)
        return fail(error, "%s: a baseline needs a command, such as command = java",
                    section->place);
    if (!setting_words(setting, &command, error))
        return false;
    const char *written = shell_line(command);
    if (strchr(*command, '/')) {
        const char *path = setting_path(setting, *command);
        g_free(*command);
        *command = g_strdup(path);
    }
    const char *version = ask_version(command, &cause);
    if (!version)
        return setting_fail(setting, error, "%s", cause->message);
    VmKind kind = strstr(version, "jvmkit")      ? VM_MODVM
                  : strstr(version, "Server VM") ? VM_HOTSPOT
                                                 : VM_OTHER;
    if (kind != VM_MODVM && !check_vm_options(setting, command + 1, builder->study, error))
        return false;
    GChecksum *digest = digest_new();
    const char *build = kind == VM_MODVM ? identify_build(*command) : "";
    digest_add(digest, written);
    add(builder,
        (Configuration){section->name, .version = version, .build = build, .kind = kind,
                        .is_baseline = true, .command = g_steal_pointer(&command)},
        digest);
    return true;
}

GPtrArray *configurations_build(const GPtrArray *sections, GError **error)
{
    g_auto(Builder) builder = {
        .study = sections->pdata[0],
        .configurations = g_ptr_array_new_with_free_func(configuration_free),
        .modvm = installed_program("modvm"),
    };

    if (!inspect_modvm(&builder, error) ||
        !read_options(&builder, builder.study, &builder.options, error) ||
        !add_variants(&builder, sections, error))
        return NULL;
    for (EACH(const Section, section, sections))
        if (section->kind == SECTION_BASELINE && !add_baseline(&builder, section, error))
            return NULL;
    return g_steal_pointer(&builder.configurations);
}
