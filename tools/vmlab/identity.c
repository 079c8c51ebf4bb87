#include "identity.h"
#include "lines.h"
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { ID_DIGITS = 12, MOST_ENTRIES = 100000 };

static const char *processor_model(void)
{
    g_autoptr(FILE) file = fopen("/proc/cpuinfo", "re");
    g_auto(Lines) lines = {.file = file};

    while (file && lines_next(&lines))
        if (g_str_has_prefix(lines.text, "model name") && strchr(lines.text, ':'))
            return intern(g_strstrip(strchr(lines.text, ':') + 1));
    return "unknown processor";
}

Machine machine_describe(const char *name)
{
    g_autofree char *distribution = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    GChecksum *digest = digest_new();
    struct utsname kernel;
    cpu_set_t allowed;

    uname(&kernel);
    Machine machine = {
        .name = intern(name ?: kernel.nodename),
        .processor = processor_model(),
        .system = words("%s, %s %s", distribution ?: "unknown", kernel.sysname, kernel.release),
        .processors = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                          ? CPU_COUNT(&allowed)
                          : (int)g_get_num_processors(),
        .memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
    };
    digest_add(digest,
               words("%s\n%s\n%" PRId64, machine.name, machine.processor, machine.processors));
    machine.id = digest_end(digest);
    return machine;
}

GChecksum *digest_new(void)
{
    return g_checksum_new(G_CHECKSUM_MD5);
}

void digest_add(GChecksum *digest, const char *text)
{
    text = text ?: "";
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

void digest_add_file(GChecksum *digest, const char *path)
{
    g_autoptr(FILE) file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    guchar block[1 << 16];

    for (size_t size; file && (size = fread(block, 1, sizeof block, file));)
        g_checksum_update(digest, block, (gssize)size);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* A class path of "." may be a whole home folder, hence the budget. */
static void add_tree(GChecksum *digest, const char *path, const char *const *suffixes, int *budget)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);

    for (const char *const *suffix = suffixes; !folder && *suffix; suffix++)
        if (g_str_has_suffix(path, *suffix))
            digest_add_file(digest, path);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (*name != '.')
            g_ptr_array_add(entries, g_build_filename(path, name, NULL));
    g_ptr_array_sort(entries, compare_names);
    for (EACH(const char, entry, entries))
        if (--*budget > 0 &&
            !(g_file_test(entry, G_FILE_TEST_IS_SYMLINK) && g_file_test(entry, G_FILE_TEST_IS_DIR)))
            add_tree(digest, entry, suffixes, budget);
}

void digest_add_tree(GChecksum *digest, const char *path, const char *const *suffixes)
{
    add_tree(digest, path, suffixes, &(int){MOST_ENTRIES});
}

const char *digest_end(GChecksum *digest)
{
    const char *id = words("%.*s", ID_DIGITS, g_checksum_get_string(digest));

    g_checksum_free(digest);
    return id;
}

static bool names_path(const char *option)
{
    return g_strv_contains(
        (const char *const[]){"-cp", "-classpath", "--class-path", "-p", "--module-path", NULL},
        option);
}

size_t count_vm_options(char *const *arguments)
{
    static const char *const endings[] = {"-jar", "-m", "--module", NULL};
    size_t count = 0;

    for (const char *word; (word = arguments[count]) && (*word == '-' || *word == '@') &&
                           !g_strv_contains(endings, word);) {
        bool has_value = names_path(word) || g_str_equal(word, "--source") ||
                         (g_str_has_prefix(word, "--add-") && !strchr(word, '='));

        count += has_value && arguments[count + 1] ? 2 : 1;
    }
    return count;
}

static void add_path(GChecksum *digest, const char *path, const char *directory)
{
    g_auto(GStrv) entries = g_strsplit(path, ":", -1);

    for (char **entry = entries; *entry; entry++) {
        bool is_wildcard = g_str_has_suffix(*entry, "*");

        if (is_wildcard)
            (*entry)[strlen(*entry) - 1] = '\0';
        g_autofree char *absolute = g_canonicalize_filename(*entry, directory);
        digest_add_tree(digest, absolute,
                        (const char *const[]){".jar", is_wildcard ? NULL : ".class", NULL});
    }
}

static void add_named_file(GChecksum *digest, const char *name, const char *directory)
{
    g_autofree char *path = g_canonicalize_filename(name, directory);

    digest_add_file(digest, path);
}

void digest_add_code(GChecksum *digest, char *const *arguments, const char *directory)
{
    size_t count = count_vm_options(arguments);
    const char *start = arguments[count] ?: "";
    bool has_code = false;

    for (size_t i = 0; i < count; i++) {
        g_auto(GStrv) parts = g_strsplit(arguments[i], "=", 2);

        if (*arguments[i] == '@')
            add_named_file(digest, arguments[i] + 1, directory);
        if (*parts && names_path(*parts) && (parts[1] || arguments[i + 1])) {
            add_path(digest, parts[1] ?: arguments[i + 1], directory);
            has_code = true;
        }
    }
    if (g_str_equal(start, "-jar") && arguments[count + 1])
        add_named_file(digest, arguments[count + 1], directory);
    else if (g_str_has_suffix(start, ".java"))
        add_named_file(digest, start, directory);
    else if (!has_code)
        add_path(digest, g_getenv("CLASSPATH") ?: ".", directory);
}

const char *java_environment(void)
{
    static const char *const names[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        char *const value[] = {(char *)g_getenv(names[i]), NULL};

        if (*value)
            list_add(text, " ", words("%s=%s", names[i], shell_line(value)));
    }
    return intern(text->str);
}
