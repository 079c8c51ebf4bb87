#include "files.h"
#include "common/attach.h"
#include "common/progress.h"
#include "hprof.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK = 1 << 18 };

/* A temporary file that an interrupt must not leave behind, or NULL. */
static const char *volatile doomed;

static void remove_doomed(int number)
{
    if (doomed)
        unlink(doomed);
    signal(number, SIG_DFL);
    raise(number);
}

static void doom(const char *path)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};

    doomed = path;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (signal(endings[i], remove_doomed) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}

static bool fail_with_errno(GError **error, const char *action, const char *object)
{
    g_set_error(error, HEAP_ERROR, 0, "cannot %s %s: %s", action, object, g_strerror(errno));
    return false;
}

static bool map(DumpFile *file, int fd, GError **error)
{
    size_t size = (size_t)lseek(fd, 0, SEEK_END);

    if (size == 0) {
        g_set_error(error, HEAP_ERROR, 0, "it is empty");
        return false;
    }
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (bytes == MAP_FAILED)
        return fail_with_errno(error, "map", "it");
    file->dump = (Dump){bytes, size, true};
    return true;
}

static bool starts_as_hprof(const char *bytes, ssize_t size)
{
    return size >= (ssize_t)strlen(HPROF_MAGIC) && !memcmp(bytes, HPROF_MAGIC, strlen(HPROF_MAGIC));
}

static bool write_all(int fd, const char *bytes, size_t size)
{
    for (ssize_t count; size > 0; bytes += count, size -= (size_t)count)
        if ((count = TEMP_FAILURE_RETRY(write(fd, bytes, size))) < 0)
            return false;
    return true;
}

/* zlib joins the members of a gzip file, and passes other bytes through. What is not HPROF is
 * copied no further than is needed to say so. */
static bool copy_unpacked(DumpFile *file, gzFile source, int copy, GError **error)
{
    g_autofree char *chunk = g_malloc(CHUNK);
    size_t total = 0;
    int count, code;

    while ((count = gzread(source, chunk, CHUNK)) > 0 && total < MAX_DUMP_SIZE) {
        if (!write_all(copy, chunk, (size_t)count))
            return fail_with_errno(error, "unpack it in", g_get_tmp_dir());
        if (total == 0 && !starts_as_hprof(chunk, count))
            return true;
        total += (size_t)count;
        progress_show(gzoffset(source) > 0 ? (uint64_t)gzoffset(source) : total);
    }
    gzerror(source, &code);
    if (code == Z_ERRNO)
        return fail_with_errno(error, "read", "it");
    if (code != Z_OK)
        g_set_error(total ? &file->damage : error, HEAP_ERROR, 0, "the gzip stream is %s",
                    code == Z_BUF_ERROR ? "truncated" : "damaged");
    return code == Z_OK || total;
}

/* The analysis needs the bytes in any order, so they go to a file with no name. */
static bool unpack(DumpFile *file, int fd, uint64_t size, GError **error)
{
    g_autofree char *path = NULL;
    int copy = g_file_open_tmp("heapgraph-XXXXXX", &path, error);

    if (copy < 0)
        return false;
    unlink(path);
    gzFile source = gzdopen(dup(fd), "rb");
    gzbuffer(source, CHUNK / 4);
    progress_begin("Unpacking", size);
    bool done = copy_unpacked(file, source, copy, error) && map(file, copy, error);
    gzclose(source);
    close(copy);
    return done;
}

bool dump_file_open(DumpFile *file, const char *path, GError **error)
{
    int fd = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    char start[sizeof HPROF_MAGIC];
    struct stat status = {0};

    if (fd < 0)
        return fail_with_errno(error, "open", "it");
    bool is_file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    bool done = is_file && starts_as_hprof(start, pread(fd, start, sizeof start, 0))
                    ? map(file, fd, error)
                    : unpack(file, fd, is_file ? (uint64_t)status.st_size : 0, error);
    close(fd);
    return done;
}

typedef struct {
    const char *path;
    int is_done;
} Growth;

static void *show_growth(void *context)
{
    Growth *growth = context;
    struct stat status;

    while (!g_atomic_int_get(&growth->is_done)) {
        progress_show(stat(growth->path, &status) == 0 ? (uint64_t)status.st_size : 0);
        g_usleep(G_USEC_PER_SEC / 50);
    }
    return NULL;
}

/* The VM says nothing until it has finished, so the size of the file shows the progress. */
static char *ask_for_dump(int pid, const char *path, const char *seen, GError **error)
{
    Growth growth = {seen, false};

    progress_begin("Dumping the heap", 0);
    GThread *watcher = g_thread_new("progress", show_growth, &growth);
    char *reply = attach_ask(pid, "dumpheap", (const char *const[]){path, "-live", NULL}, error);
    g_atomic_int_set(&growth.is_done, true);
    g_thread_join(watcher);
    return reply;
}

bool dump_file_request(DumpFile *file, int pid, GError **error)
{
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *folder = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    g_autofree char *path = g_strdup_printf("%s/heapgraph-%s.hprof", folder, name);
    /* The VM may have a /tmp of its own. */
    g_autofree char *seen = g_strdup_printf("/proc/%d/root%s", pid, path);

    doom(seen);
    g_autofree char *reply = ask_for_dump(pid, path, seen, error);
    bool written = reply && g_file_test(seen, G_FILE_TEST_EXISTS);
    if (reply && !written)
        g_set_error(error, HEAP_ERROR, 0, "the VM wrote no dump: %s",
                    g_strdelimit(g_strstrip(reply), "\n", ' '));
    bool done = written && dump_file_open(file, seen, error);
    unlink(seen);
    doomed = NULL;
    return done;
}

void dump_file_clear(DumpFile *file)
{
    if (file->dump.bytes)
        munmap((void *)file->dump.bytes, file->dump.size);
    g_clear_error(&file->damage);
}

bool output_check(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    errno = EISDIR;
    return (!g_file_test(path, G_FILE_TEST_IS_DIR) &&
            access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) == 0) ||
           fail_with_errno(error, "write", path);
}

bool output_begin(Output *output, const char *path, GError **error)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int fd;

    *output = (Output){0};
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
    doom(output->temporary);
    dup2(fd, STDOUT_FILENO);
    close(fd);
    return true;
}

bool output_end(Output *output, bool complete, GError **error)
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
