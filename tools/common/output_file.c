#include "output_file.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *volatile doomed;

static void remove_doomed(int number)
{
    if (doomed)
        unlink(doomed);
    signal(number, SIG_DFL);
    raise(number);
}

void remove_on_interrupt(const char *path)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};

    doomed = path;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (signal(endings[i], remove_doomed) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}

bool fail_with_errno(GError **error, const char *action, const char *object)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot %s %s: %s", action, object,
                g_strerror(errno));
    return false;
}

bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;

    return first && second && stat(first, &a) == 0 && stat(second, &b) == 0 &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool output_check(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    errno = EISDIR;
    return (!g_file_test(path, G_FILE_TEST_IS_DIR) &&
            access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) == 0) ||
           fail_with_errno(error, "write", path);
}

bool output_begin(OutputFile *output, const char *path, GError **error)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int fd;

    *output = (OutputFile){0};
    if (exists && !S_ISREG(old.st_mode)) {
        fd = open(path, O_WRONLY);
    } else {
        output->path = realpath(path, NULL) ?: g_strdup(path);
        output->temporary = g_strconcat(output->path, ".XXXXXX", NULL);
        fd = g_mkstemp_full(output->temporary, O_WRONLY, exists ? old.st_mode & 0777 : 0666);
    }
    if (fd < 0) {
        fail_with_errno(error, "write", path);
        g_free(output->path);
        g_free(output->temporary);
        return false;
    }
    remove_on_interrupt(output->temporary);
    dup2(fd, STDOUT_FILENO);
    close(fd);
    return true;
}

bool output_end(OutputFile *output, bool complete, GError **error)
{
    g_autofree char *path = output->path;
    g_autofree char *temporary = output->temporary;
    bool failed = temporary && complete && rename(temporary, path) != 0;

    if (failed)
        fail_with_errno(error, "write", path);
    if (temporary && (failed || !complete))
        unlink(temporary);
    doomed = NULL;
    return !failed;
}
