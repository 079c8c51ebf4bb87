/* Each program in the bin folder of lib/jvmkit-jdk, a JDK whose VM is ours. java is modvm, and any
 * other name is that tool of the real JDK, which its launcher runs on our libjvm.so. */
#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void add_option(GPtrArray *words, const char *name, const char *value)
{
    g_ptr_array_add(words, g_strconcat(name, value, NULL));
}

/* Build tools start further VMs from java.home, so it must lead back here. */
static GPtrArray *command_for(const char *tool, const char *home, const char *jdk)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);

    if (g_str_equal(tool, "java")) {
        g_ptr_array_add(words, g_canonicalize_filename("../../bin/modvm", home));
        add_option(words, "--jdk=", jdk);
        add_option(words, "-Djava.home=", home);
    } else {
        g_autofree char *vm = g_canonicalize_filename("../jvmkit", home);
        g_ptr_array_add(words, g_build_filename(jdk, "bin", tool, NULL));
        add_option(words, "-J-XXaltjvm=", vm);
        add_option(words, "-J-Djava.home=", home);
    }
    return words;
}

static int fail(const char *path)
{
    fprintf(stderr, "modvm: %s: %s\n", path, g_strerror(errno));
    return 1;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autofree char *program = realpath("/proc/self/exe", NULL);

    if (!program)
        return fail("/proc/self/exe");
    g_autofree char *tool = g_path_get_basename(program);
    g_autofree char *home = g_canonicalize_filename("../..", program);
    g_autofree char *above_libraries = g_build_filename(home, "lib", "..", NULL);
    g_autofree char *jdk = realpath(above_libraries, NULL);
    if (!jdk)
        return fail(above_libraries);
    g_autoptr(GPtrArray) words = command_for(tool, home, jdk);
    for (char **argument = argv + 1; *argument; argument++)
        g_ptr_array_add(words, g_strdup(*argument));
    g_ptr_array_add(words, NULL);
    execv(words->pdata[0], (char **)words->pdata);
    return fail(words->pdata[0]);
}
