#include "files.h"
#include "common/attach.h"
#include "common/output_file.h"
#include "common/progress.h"
#include "hprof.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK = 1 << 18 };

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

bool dump_file_request(DumpFile *file, int pid, GError **error)
{
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *folder = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    g_autofree char *path = g_strdup_printf("%s/heapgraph-%s.hprof", folder, name);
    /* The VM may have a /tmp of its own. */
    g_autofree char *seen = g_strdup_printf("/proc/%d/root%s", pid, path);

    remove_on_interrupt(seen);
    FileWatch *watch = progress_watch("Dumping the heap", seen);
    g_autofree char *reply =
        attach_ask(pid, "dumpheap", (const char *const[]){path, "-live", NULL}, error);
    progress_unwatch(watch);
    bool written = reply && g_file_test(seen, G_FILE_TEST_EXISTS);
    if (reply && !written)
        g_set_error(error, HEAP_ERROR, 0, "the VM wrote no dump: %s",
                    g_strdelimit(g_strstrip(reply), "\n", ' '));
    bool done = written && dump_file_open(file, seen, error);
    unlink(seen);
    remove_on_interrupt(NULL);
    return done;
}

void dump_file_clear(DumpFile *file)
{
    if (file->dump.bytes)
        munmap((void *)file->dump.bytes, file->dump.size);
    g_clear_error(&file->damage);
}
