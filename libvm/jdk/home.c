#include "jdk/home.h"
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

#define ADVICE "name a JDK 17 with --jdk=FOLDER or JAVA_HOME"

char *vm_jdk_version(const char *home)
{
    static const char key[] = "JAVA_VERSION=\"";
    g_autofree char *path = g_build_filename(home, "release", NULL);
    g_autofree char *text = NULL;
    const char *line = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;

    return line ? g_strndup(line + strlen(key), strcspn(line + strlen(key), "\"\n")) : NULL;
}

bool vm_is_modules_of(const char *home, const char *file)
{
    g_autofree char *modules = g_build_filename(home, "lib", "modules", NULL);

    if (g_strcmp0(file, modules) == 0)
        return true;
    g_autofree char *ours = realpath(modules, NULL), *theirs = realpath(file, NULL);
    return ours && g_strcmp0(ours, theirs) == 0;
}

/* The JDK of its bin/java or lib/libjli.so, through any links. */
static char *home_of(const char *file)
{
    g_autofree char *real = file ? realpath(file, NULL) : NULL;

    return real ? g_canonicalize_filename("../..", real) : NULL;
}

static char *launcher_home(void)
{
    void *libjli = dlopen("libjli.so", RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *map = NULL;

    return libjli && dlinfo(libjli, RTLD_DI_LINKMAP, &map) == 0 ? home_of(map->l_name) : NULL;
}

static char *check(const char *home, const char *origin, GError **error)
{
    g_autofree char *version = vm_jdk_version(home);
    g_autofree char *modules = g_build_filename(home, "lib", "modules", NULL);

    if (version && g_ascii_strtoll(version, NULL, 10) != 17)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "%s (from %s) is Java %s, not 17; " ADVICE, home, origin, version);
    else if (!version || !g_file_test(modules, G_FILE_TEST_IS_REGULAR))
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    "%s (from %s) is no JDK, as it lacks %s; " ADVICE, home, origin,
                    version ? "lib/modules" : "a release file");
    else
        return realpath(home, NULL);
    return NULL;
}

char *vm_find_jdk(const char *chosen, GError **error)
{
    if (chosen)
        return check(chosen, "--jdk", error);
    g_autofree char *launcher = launcher_home();
    if (launcher)
        return check(launcher, "the launcher", error);
    const char *variable = g_getenv("JAVA_HOME");
    if (variable && *variable)
        return check(variable, "JAVA_HOME", error);
    g_autofree char *java = g_find_program_in_path("java");
    g_autofree char *home = home_of(java);
    if (home)
        return check(home, "PATH", error);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "there is no java on PATH; " ADVICE);
    return NULL;
}
