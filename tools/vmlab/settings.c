#include "settings.h"
#include "lines.h"

#define PROGRAM_DEFAULTS "min-heap", "timeout", "time-pattern", "ignore", "check-output", "expect"
#define NO_BREAK_SPACE "\xc2\xa0"
#define LONGEST_TIMEOUT 1e7

static const struct {
    const char *word;
    const char *const *keys;
} kinds[] = {
    [SECTION_STUDY] = {"study", (const char *const[]){"gc", "engine", "escape", "heap", "options",
                                                      "launches", "warmup", "seed", "results",
                                                      "machine", PROGRAM_DEFAULTS, NULL}},
    [SECTION_PROGRAM] = {"program",
                         (const char *const[]){"args", "directory", PROGRAM_DEFAULTS, NULL}},
    [SECTION_BASELINE] = {"baseline", (const char *const[]){"command", NULL}},
    [SECTION_VARIANT] = {"variant", (const char *const[]){"options", NULL}},
};

static void section_free(void *data)
{
    Section *section = data;

    g_ptr_array_unref(section->settings);
    g_free(section);
}

Section *sections_add(GPtrArray *sections, SectionKind kind, const char *name, const char *place,
                      const char *folder)
{
    Section section = {kind, intern(name), place, folder, g_ptr_array_new_with_free_func(g_free)};

    g_ptr_array_add(sections, g_memdup2(&section, sizeof section));
    return sections->pdata[sections->len - 1];
}

GPtrArray *sections_new(void)
{
    GPtrArray *sections = g_ptr_array_new_with_free_func(section_free);

    sections_add(sections, SECTION_STUDY, "", NULL, NULL);
    return sections;
}

void section_add(Section *section, Setting setting)
{
    g_ptr_array_add(section->settings, g_memdup2(&setting, sizeof setting));
}

const Setting *section_find(const Section *section, const char *key)
{
    const Setting *found = NULL;

    for (EACH(const Setting, setting, section->settings))
        if (g_str_equal(setting->key, key))
            found = setting;
    return found;
}

typedef struct {
    GPtrArray *sections;
    GHashTable *places; /* of the headings so far, by their interned text */
    Section *section;   /* the one being read */
    const char *place, *folder;
} Reader;

static bool read_heading(Reader *reader, char *heading, GError **error)
{
    size_t length = strcspn(g_strstrip(heading), " \t");
    const char *word = words("%.*s", (int)length, heading);
    const char *name = intern(g_strchug(heading + length));
    SectionKind kind = 0;

    while (kind < SECTION_KINDS && g_ascii_strcasecmp(word, kinds[kind].word) != 0)
        kind++;
    if (kind == SECTION_KINDS || (kind == SECTION_STUDY) != !*name)
        return fail(
            error,
            "a section is [study], [program NAME], [baseline NAME] or [variant NAME], not [%s%s%s]",
            word, *name ? " " : "", name);
    const char *title = words("%s %s", kinds[kind].word, name);
    const char *earlier = g_hash_table_lookup(reader->places, title);
    if (earlier)
        return fail(error, "this section is already at %s", earlier);
    g_hash_table_insert(reader->places, (void *)title, (void *)reader->place);
    reader->section = kind == SECTION_STUDY
                          ? reader->sections->pdata[0]
                          : sections_add(reader->sections, kind, name, NULL, reader->folder);
    reader->section->place = reader->place;
    return true;
}

/* Drops the quotes around a value and a comment after it, except where they have a meaning. */
static const char *bare_value(const char *key, char *value)
{
    static const char *const verbatim[] = {"args",   "options",      "command",
                                           "ignore", "time-pattern", NULL};

    if (g_strv_contains(verbatim, key))
        return value;
    char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    char *end = closing ? closing + 1 : value;
    while (*end && !(end > value && g_ascii_isspace(end[-1]) && strchr("#;", *end)))
        end++;
    *end = '\0';
    if (!closing || closing != value + strlen(g_strchomp(value)) - 1)
        return value;
    *closing = '\0';
    return value + 1;
}

static bool read_setting(Reader *reader, const char *spelling, char *written, GError **error)
{
    g_autofree char *key = g_ascii_strdown(spelling, -1);
    const char *value = bare_value(key, written);
    Section *section = reader->section;

    if (!section)
        return fail(error, "%s comes before any section, such as [study]", key);
    if (!g_strv_contains(kinds[section->kind].keys, key)) {
        g_autofree char *choices = g_strjoinv(", ", (char **)kinds[section->kind].keys);
        return fail(error, "unknown key \"%s\"; the keys of [%s] are %s", spelling,
                    kinds[section->kind].word, choices);
    }
    const Setting *earlier = section_find(section, key);
    if (earlier)
        return fail(error, "%s is already set at %s", key, earlier->place);
    if (!*value)
        return fail(error, "%s has no value", key);
    section_add(section, (Setting){intern(key), intern(value), reader->place, reader->folder});
    return true;
}

/* GKeyFile tells no line numbers and lets a repeated key win, so it gets one line at a time. */
static bool read_line(Reader *reader, const char *line, GError **error)
{
    static const char group[] = "a line of a study";
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *text = g_strdup_printf("[%s]\n%s", group, line);

    if (!*line || *line == '#' || *line == ';')
        return true;
    if (g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS, NULL)) {
        g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
        g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
        g_autofree char *value = *keys ? g_key_file_get_value(file, group, *keys, NULL) : NULL;

        if (groups[1])
            return read_heading(reader, groups[1], error);
        if (value)
            return read_setting(reader, *keys, value, error);
    }
    return fail(error, "expected [SECTION], KEY = VALUE or a comment, not \"%.60s\"", line);
}

bool sections_read(GPtrArray *sections, const char *path, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "re");
    g_auto(Lines) lines = {.file = file};

    if (!file)
        return fail_with_errno(error, "read", path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *absolute = realpath(folder, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Reader reader = {sections, places, .folder = intern(absolute ?: folder)};
    while (lines_next(&lines)) {
        reader.place = words("%s:%zu", path, lines.number);
        if (!g_utf8_validate_len(lines.text, lines.length, NULL))
            return fail(error, "%s: this is not UTF-8; save the file in that encoding",
                        reader.place);
        g_autoptr(GString) line = g_string_new(lines_stripped(&lines));
        g_string_replace(line, NO_BREAK_SPACE, " ", 0);
        if (strchr(line->str, '\r'))
            return fail(error, "%s: lines must end in LF or CR LF, not in CR alone", reader.place);
        if (!read_line(&reader, g_strstrip(line->str), error)) {
            g_prefix_error(error, "%s: ", reader.place);
            return false;
        }
    }
    return !ferror(file) || fail_with_errno(error, "read", path);
}

bool setting_fail(const Setting *setting, GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, "%s: %s", setting->place, message);
}

bool setting_count(const Setting *setting, uint32_t least, uint32_t most, uint32_t *value,
                   GError **error)
{
    guint64 number = *value;

    if (setting && !g_ascii_string_to_unsigned(setting->value, 10, least, most, &number, NULL))
        return setting_fail(setting, error, "%s takes a whole number from %u to %u, not \"%s\"",
                            setting->key, least, most, setting->value);
    *value = (uint32_t)number;
    return true;
}

bool setting_seconds(const Setting *setting, double *value, GError **error)
{
    char *unit;

    if (!setting)
        return true;
    *value = g_ascii_strtod(setting->value, &unit);
    unit += strspn(unit, " ");
    *value *= !*unit || g_str_equal(unit, "s") ? 1
              : g_str_equal(unit, "m")         ? 60
              : g_str_equal(unit, "h")         ? 3600
                                               : NAN;
    return (*value > 0 && *value <= LONGEST_TIMEOUT) ||
           setting_fail(setting, error, "%s takes a time such as 90, 90s, 10m or 2h, not \"%s\"",
                        setting->key, setting->value);
}

bool setting_switch(const Setting *setting, bool *value, GError **error)
{
    if (!setting)
        return true;
    *value = g_ascii_strcasecmp(setting->value, "true") == 0;
    return *value || g_ascii_strcasecmp(setting->value, "false") == 0 ||
           setting_fail(setting, error, "%s takes true or false, not \"%s\"", setting->key,
                        setting->value);
}

bool setting_pattern(const Setting *setting, GRegex **value, GError **error)
{
    g_autoptr(GError) cause = NULL;

    return !setting || (*value = g_regex_new(setting->value, G_REGEX_RAW, 0, &cause)) ||
           setting_fail(setting, error, "%s", cause->message);
}

bool setting_words(const Setting *setting, GStrv *value, GError **error)
{
    g_autoptr(GError) cause = NULL;

    return !setting || g_shell_parse_argv(setting->value, NULL, value, &cause) ||
           setting_fail(setting, error, "%s", cause->message);
}

bool setting_list(const Setting *setting, GPtrArray *items, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(setting->value, ",", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (char **part = parts; *part; part++) {
        const char *item = intern(g_strstrip(*part));

        if (*item && !g_hash_table_add(seen, (void *)item))
            return setting_fail(setting, error, "%s has \"%s\" twice", setting->key, item);
        if (*item)
            g_ptr_array_add(items, (void *)item);
    }
    return items->len || setting_fail(setting, error, "%s has no value", setting->key);
}

const char *setting_path(const Setting *setting, const char *path)
{
    return g_path_is_absolute(path) ? intern(path) : words("%s/%s", setting->folder, path);
}
