#include "study.h"
#include "output.h"

enum {
    DEFAULT_LAUNCHES = 10,
    MOST_LAUNCHES = 10000,
    DEFAULT_TIMEOUT = 600,
    LARGEST_MULTIPLE = 1000,
    MOST_IN_A_STUDY = 1000000
};

static void program_free(void *data)
{
    Program *program = data;

    g_strfreev(program->arguments);
    g_clear_pointer(&program->ignored, g_regex_unref);
    g_clear_pointer(&program->timing, g_regex_unref);
    g_free(program);
}

void study_clear(Study *study)
{
    g_clear_pointer(&study->programs, g_ptr_array_unref);
    g_clear_pointer(&study->configurations, g_ptr_array_unref);
    g_clear_pointer(&study->heaps, g_ptr_array_unref);
}

static int64_t whole_mebibytes(double bytes)
{
    return (int64_t)ceil(bytes / MIB) * MIB;
}

static bool parse_heap(const char *text, Heap *heap)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    char *unit;
    double number = g_ascii_strtod(lower, &unit);

    if (g_str_equal(lower, "default")) {
        *heap = (Heap){.label = words("default")};
        return true;
    }
    g_strchug(unit);
    if (g_str_equal(unit, "x")) {
        *heap = (Heap){words("%gx", number), .multiple = number};
        return number >= 1 && number <= LARGEST_MULTIPLE;
    }
    number *= g_str_equal(unit, "m") ? MIB : g_str_equal(unit, "g") ? 1024 * MIB : NAN;
    if (!(number >= SMALLEST_HEAP && number <= LARGEST_HEAP))
        return false;
    int64_t bytes = whole_mebibytes(number);
    *heap = (Heap){words("%" PRId64 "m", bytes / MIB), .bytes = bytes};
    return true;
}

static bool read_heaps(GPtrArray *heaps, const Setting *setting, GError **error)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    Heap heap;

    if (!setting_list(setting, items, error))
        return false;
    for (EACH(const char, item, items)) {
        if (!parse_heap(item, &heap))
            return setting_fail(setting, error,
                                "a heap is a size from 2m to 28g, a multiple of the smallest heap "
                                "such as 1.5x, or default; not \"%s\"",
                                item);
        if (!g_hash_table_add(labels, (void *)heap.label))
            return setting_fail(setting, error, "heap has %s twice", heap.label);
        g_ptr_array_add(heaps, g_memdup2(&heap, sizeof heap));
    }
    return true;
}

static bool read_min_heap(Program *program, const Setting *setting, GError **error)
{
    Heap heap = {0};

    if (setting && !(parse_heap(setting->value, &heap) && heap.bytes))
        return setting_fail(setting, error, "min-heap takes a size from 2m to 28g, not \"%s\"",
                            setting->value);
    program->min_heap = heap.bytes;
    return true;
}

bool check_vm_options(const Setting *setting, char *const *arguments, const Section *study,
                      GError **error)
{
    static const struct {
        const char *prefix, *key;
    } rivals[] = {{"--gc=", "gc"},  {"--engine=", "engine"}, {"--escape=", "escape"},
                  {"-Xmx", "heap"}, {"-Xms", "heap"},        {"--stats=", NULL},
                  {"--event", NULL}};

    for (size_t i = 0, count = count_vm_options(arguments); i < count; i++) {
        for (size_t r = 0; r < G_N_ELEMENTS(rivals); r++) {
            if (!g_str_has_prefix(arguments[i], rivals[r].prefix))
                continue;
            if (!rivals[r].key)
                return setting_fail(setting, error, "%s is an option that vmlab gives itself",
                                    arguments[i]);
            const Setting *varied = section_find(study, rivals[r].key);
            if (varied)
                return setting_fail(setting, error, "%s would override the %s of %s", arguments[i],
                                    varied->key, varied->place);
        }
    }
    return true;
}

static bool read_directory(Program *program, const Setting *setting, GError **error)
{
    if (!setting)
        return true;
    program->directory = setting_path(setting, setting->value);
    return g_file_test(program->directory, G_FILE_TEST_IS_DIR) ||
           setting_fail(setting, error, "%s is not a folder", program->directory);
}

static bool read_expected(Program *program, const Setting *setting, GError **error)
{
    if (!setting)
        return true;
    const char *path = setting_path(setting, setting->value);
    g_autoptr(FILE) file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!file)
        return setting_fail(setting, error, "%s is not a file that can be read", path);
    program->expected = output_read(program, file).digest;
    program->checks_output = true;
    return true;
}

static const Setting *inherited(const Section *section, const Section *study, const char *key)
{
    return section_find(section, key) ?: section_find(study, key);
}

static bool read_timing(Program *program, const Setting *setting, GError **error)
{
    return setting_pattern(setting, &program->timing, error) &&
           (!program->timing || g_regex_get_capture_count(program->timing) == 1 ||
            setting_fail(setting, error,
                         "time-pattern needs one (group), around the milliseconds"));
}

static const char *identify(const Program *program, const Section *section)
{
    const Setting *directory = section_find(section, "directory");
    GChecksum *digest = digest_new();

    digest_add(digest, program->name);
    digest_add(digest, shell_line(program->arguments));
    digest_add(digest, directory ? directory->value : NULL);
    digest_add(digest, words("%g %d", program->timeout, program->checks_output));
    digest_add(digest, program->ignored ? g_regex_get_pattern(program->ignored) : NULL);
    digest_add(digest, program->timing ? g_regex_get_pattern(program->timing) : NULL);
    digest_add(digest, program->expected);
    digest_add_code(digest, program->arguments, program->directory);
    return digest_end(digest);
}

static bool add_program(GPtrArray *programs, const Section *section, const Section *study,
                        GError **error)
{
    const Setting *arguments = section_find(section, "args");
    Program *program = g_new(Program, 1);

    *program = (Program){.name = section->name,
                         .directory = section->folder,
                         .order = programs->len,
                         .timeout = DEFAULT_TIMEOUT,
                         .checks_output = true};
    g_ptr_array_add(programs, program);
    if (!arguments)
        return fail(error, "%s: a program needs args, such as args = -jar app.jar", section->place);
    if (!setting_words(arguments, &program->arguments, error) ||
        !check_vm_options(arguments, program->arguments, study, error) ||
        !read_directory(program, section_find(section, "directory"), error) ||
        !read_min_heap(program, inherited(section, study, "min-heap"), error) ||
        !setting_seconds(inherited(section, study, "timeout"), &program->timeout, error) ||
        !setting_switch(inherited(section, study, "check-output"), &program->checks_output,
                        error) ||
        !setting_pattern(inherited(section, study, "ignore"), &program->ignored, error) ||
        !read_timing(program, inherited(section, study, "time-pattern"), error) ||
        !read_expected(program, inherited(section, study, "expect"), error))
        return false;
    program->id = identify(program, section);
    return true;
}

static guint count_sections(const GPtrArray *sections, SectionKind kind)
{
    guint count = 0;

    for (EACH(const Section, section, sections))
        count += section->kind == kind;
    return count;
}

static bool check_size(const Study *study, guint programs, guint configurations, GError **error)
{
    double count =
        (double)programs * configurations * study->heaps->len * (study->launches + study->warmup);

    return count <= MOST_IN_A_STUDY ||
           fail(error, "the study has %.0f launches or more, and the limit is %d", count,
                MOST_IN_A_STUDY);
}

static bool read_counts(Study *study, const Section *common, GError **error)
{
    static const Setting default_heap = {.key = "heap", .value = "default"};

    return read_heaps(study->heaps, section_find(common, "heap") ?: &default_heap, error) &&
           setting_count(section_find(common, "launches"), 1, MOST_LAUNCHES, &study->launches,
                         error) &&
           setting_count(section_find(common, "warmup"), 0, MOST_LAUNCHES, &study->warmup, error) &&
           setting_count(section_find(common, "seed"), 0, UINT32_MAX, &study->seed, error);
}

bool study_build(Study *study, const GPtrArray *sections, GError **error)
{
    const Section *common = sections->pdata[0];
    const Setting *machine = section_find(common, "machine");
    guint programs = count_sections(sections, SECTION_PROGRAM);
    guint least_configurations = MAX(count_sections(sections, SECTION_VARIANT), 1) +
                                 count_sections(sections, SECTION_BASELINE);

    *study = (Study){
        .programs = g_ptr_array_new_with_free_func(program_free),
        .heaps = g_ptr_array_new_with_free_func(g_free),
        .launches = DEFAULT_LAUNCHES,
        .warmup = 1,
        .seed = 1,
        .machine = machine_describe(machine ? machine->value : NULL),
    };
    if (!programs)
        return fail(error, "the study has no [program NAME] section");
    /* The size comes first, as the rest reads each program's files and starts each baseline. */
    if (!read_counts(study, common, error) ||
        !check_size(study, programs, least_configurations, error))
        return false;
    for (EACH(const Section, section, sections))
        if (section->kind == SECTION_PROGRAM &&
            !add_program(study->programs, section, common, error))
            return false;
    study->configurations = configurations_build(sections, error);
    return study->configurations && check_size(study, programs, study->configurations->len, error);
}
