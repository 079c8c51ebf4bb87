/* modvm: the JDK's own launcher library, pointed at our libjvm.so. */
#include "jdk/home.h"
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>

/* The parts of libjli that a launcher uses. The JDK installs no header for them. */

typedef struct {
    char **elements;
    size_t size, capacity;
} JliList;

typedef struct {
    void (*init_argument_processing)(bool has_fixed_arguments, bool disables_files);
    JliList *(*new_list)(size_t capacity);
    bool (*add_from_variable)(JliList *list, const char *name);
    /* NULL for an argument that stays as it is. */
    JliList *(*expand)(const char *argument, bool expands_source_option);
    int (*launch)(int argc, char **argv, int fixed_count, const char **fixed, int class_path_count,
                  const char **class_path, const char *full_version, const char *short_version,
                  const char *program, const char *launcher, bool has_fixed_arguments,
                  bool expands_wildcards, bool is_windowed, int ergonomics);
} Jli;

static bool open_jli(const char *jdk, Jli *jli)
{
    g_autofree char *path = g_build_filename(jdk, "lib", "libjli.so", NULL);
    void *library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);

    return library && (jli->init_argument_processing = dlsym(library, "JLI_InitArgProcessing")) &&
           (jli->new_list = dlsym(library, "JLI_List_new")) &&
           (jli->add_from_variable = dlsym(library, "JLI_AddArgsFromEnvVar")) &&
           (jli->expand = dlsym(library, "JLI_PreprocessArg")) &&
           (jli->launch = dlsym(library, "JLI_Launch"));
}

static bool takes_next_word(const char *option)
{
    static const char *const options[] = {"-cp",
                                          "-classpath",
                                          "--class-path",
                                          "-p",
                                          "--module-path",
                                          "--upgrade-module-path",
                                          "--add-modules",
                                          "--limit-modules",
                                          "--add-reads",
                                          "--add-exports",
                                          "--add-opens",
                                          "--patch-module",
                                          "--enable-native-access",
                                          "-d",
                                          "--describe-module",
                                          "--source",
                                          "-m",
                                          "--module",
                                          NULL};

    return g_strv_contains(options, option);
}

/* The index of the option after the one at `index`, or after the program's name at 0. It is 0 where
 * the words that libjli searches for options end. */
static size_t next_option(char *const *words, size_t index)
{
    index += takes_next_word(words[index]) && words[index + 1] ? 2 : 1;
    return words[index] && words[index][0] == '-' ? index : 0;
}

/* The same, but stops at -m, as what follows its value is the program's. */
static size_t next_vm_option(char *const *words, size_t index)
{
    bool names_main = g_str_equal(words[index], "-m") || g_str_equal(words[index], "--module") ||
                      g_str_has_prefix(words[index], "--module=");

    return names_main ? 0 : next_option(words, index);
}

/* The JDK must be known before its libjli can read any @file. */
static const char *chosen_jdk(char **argv)
{
    const char *chosen = NULL;

    for (size_t i = 0;;) {
        while (argv[i + 1] && argv[i + 1][0] == '@' && !takes_next_word(argv[i]))
            i++;
        i = next_vm_option(argv, i);
        if (!i)
            return chosen;
        if (g_str_has_prefix(argv[i], "--jdk="))
            chosen = argv[i] + strlen("--jdk=");
    }
}

static void add_list(GPtrArray *words, const JliList *list)
{
    for (size_t i = 0; i < list->size; i++)
        g_ptr_array_add(words, list->elements[i]);
}

/* With JDK_JAVA_OPTIONS and each @file read, and NULL at the end. */
static GPtrArray *expand_arguments(const Jli *jli, char **argv)
{
    GPtrArray *words = g_ptr_array_new();

    jli->init_argument_processing(false, false);
    g_ptr_array_add(words, argv[0]);
    JliList *from_variable = jli->new_list(1);
    jli->add_from_variable(from_variable, "JDK_JAVA_OPTIONS");
    add_list(words, from_variable);
    for (char **argument = argv + 1; *argument; argument++) {
        const JliList *expanded = jli->expand(*argument, true);
        if (expanded)
            add_list(words, expanded);
        else
            g_ptr_array_add(words, *argument);
    }
    g_ptr_array_add(words, NULL);
    return words;
}

/* libjli would describe java, so the request goes to the VM instead. */
static void redirect_help(char **words)
{
    static const char *const requests[] = {"--help", "-help", "-h", "-?", NULL};

    for (size_t i = 0; (i = next_vm_option(words, i));)
        if (g_strv_contains(requests, words[i]))
            words[i] = "--help-vm";
}

/* libjli obeys the last option that names a VM, as -server does, so ours goes after all others. */
static void select_vm(GPtrArray *words, char *option)
{
    char **list = (char **)words->pdata;
    size_t last = 0;

    for (size_t i = 0; (i = next_option(list, i));)
        if (!takes_next_word(list[i]))
            last = i;
    g_ptr_array_insert(words, (int)last + 1, option);
}

static char *vm_option(GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);

    if (!program)
        return NULL;
    g_autofree char *folder = g_canonicalize_filename("../../lib/jvmkit", program);
    return g_strconcat("-XXaltjvm=", folder, NULL);
}

#ifdef JVMKIT_SANITIZE
/* libjli frees nothing, and the leak checker cannot see the pointers in the VM's own mappings.
 * A Java program may ask Unsafe for any size, and must get an OutOfMemoryError.
 * Checking strstr reads the whole text each time, which makes g_strsplit quadratic. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "detect_leaks=0:allocator_may_return_null=1:intercept_strstr=0";
}
#endif

static int fail(const char *message)
{
    fprintf(stderr, "modvm: %s\n", message);
    return 1;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return fail(
            "nothing to run; name a class, -jar FILE, -m MODULE or FILE.java, or see --help");
    g_autoptr(GError) error = NULL;
    g_autofree char *jdk = vm_find_jdk(chosen_jdk(argv), &error);
    g_autofree char *option = jdk ? vm_option(&error) : NULL;
    Jli jli;

    if (!option)
        return fail(error->message);
    if (!open_jli(jdk, &jli))
        return fail(dlerror());
    g_autofree char *version = vm_jdk_version(jdk);
    g_autoptr(GPtrArray) words = expand_arguments(&jli, argv);
    redirect_help((char **)words->pdata);
    select_vm(words, option);
    return jli.launch((int)words->len - 1, (char **)words->pdata, 0, NULL, 0, NULL, version, "17",
                      "modvm", "openjdk", false, true, false, 0);
}
