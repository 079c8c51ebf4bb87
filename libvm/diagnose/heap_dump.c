#include "diagnose/heap_dump.h"
#include "diagnose/hprof.h"
#include "jdk/host.h"
#include "runtime/heap.h"
#include "runtime/options.h"
#include "runtime/threads.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define CUT_ARRAYS "cut to the 4 GiB that a record holds: %u\n"

static bool fail(GError **error, const char *path, int cause)
{
    g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(cause),
                "cannot write the heap dump %s: %s", path, g_strerror(cause));
    return false;
}

/* Sets `*created` to the file that it makes: one beside the target, if that may be replaced. A
 * pipe or a device is written as it is. */
static int create(const VmDumpRequest *request, char **created)
{
    struct stat status;

    if (!request->overwrites) {
        *created = g_strdup(request->path);
        return open(*created, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    }
    if (stat(request->path, &status) == 0 && !S_ISREG(status.st_mode))
        return open(request->path, O_WRONLY | O_CLOEXEC);
    *created = g_strconcat(request->path, ".XXXXXX", NULL);
    return g_mkstemp_full(*created, O_WRONLY | O_CLOEXEC, 0600);
}

/* Gives an errno, or 0. */
static int write_dump(VmThread *thread, int fd, const VmDumpRequest *request, VmDumpResult *result)
{
    Hprof *out = hprof_open(fd, request->gzip_level);

    if (request->collects)
        vm_collect(thread, VM_GC_EXPLICIT);
    vm_stop_world(thread);
    hprof_write_names(out);
    hprof_write_traces(out);
    result->cut_arrays = hprof_write_objects(out);
    hprof_write_roots(out);
    int failure = hprof_close(out); /* before another thread can end the process */
    vm_resume_world();
    return failure;
}

bool vm_dump_heap(VmThread *thread, const VmDumpRequest *request, VmDumpResult *result,
                  GError **error)
{
    g_autofree char *created = NULL;
    g_autofree char *target = realpath(request->path, NULL); /* a link is kept, not replaced */
    VmDumpRequest actual = *request;
    int64_t start = vm_nano_time();
    struct stat status = {0};

    actual.path = target && request->overwrites ? target : request->path;
    vm_enter_safe(thread);
    int fd = create(&actual, &created), failure = errno;
    vm_leave_safe(thread);
    if (fd < 0)
        return fail(error, request->path, failure);
    failure = write_dump(thread, fd, &actual, result);
    if (!failure && created && rename(created, actual.path) != 0)
        failure = errno;
    if (failure && created)
        unlink(created);
    stat(actual.path, &status);
    result->bytes = status.st_size;
    result->nanos = vm_nano_time() - start;
    return !failure || fail(error, request->path, failure);
}

void vm_describe_dump(GString *out, const VmDumpResult *result)
{
    int64_t millis = result->nanos / 1000000;

    if (result->cut_arrays)
        g_string_append_printf(out, "Arrays " CUT_ARRAYS, result->cut_arrays);
    g_string_append_printf(out, "Heap dump file created [%ld bytes in %ld.%03ld secs]\n",
                           result->bytes, millis / 1000, millis % 1000);
}

static char *out_of_memory_path(void)
{
    const char *path = vm_options.heap_dump_path;
    g_autofree char *name =
        g_strdup_printf("java_pid%d.hprof%s", getpid(), vm_options.heap_dump_gzip ? ".gz" : "");

    if (!path || !*path)
        return g_steal_pointer(&name);
    return g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? name : NULL, NULL);
}

static void dump_for_error(VmThread *thread, const char *message)
{
    g_autofree char *path = out_of_memory_path();
    g_autoptr(GString) outcome = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    VmDumpResult result = {0};

    vm_print(stdout, "java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", message, path);
    if (vm_dump_heap(thread, &(VmDumpRequest){path, .gzip_level = vm_options.heap_dump_gzip},
                     &result, &error))
        vm_describe_dump(outcome, &result);
    else
        vm_print_error(error);
    vm_print(stdout, "%s", outcome->str);
}

/* Other threads that run out meanwhile wait, or they might unwind and drop the evidence. */
void vm_dump_on_out_of_memory(VmThread *thread, const char *message)
{
    static GMutex lock;
    static bool is_done;

    if (!vm_options.dumps_on_out_of_memory || !thread->object)
        return;
    vm_mutex_lock(thread, &lock);
    if (!is_done)
        dump_for_error(thread, message);
    is_done = true;
    g_mutex_unlock(&lock);
}

bool vm_check_exit_dump(GError **error)
{
    const char *path = vm_options.exit_dump_path;

    if (!path)
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    if (!*path || g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, path, *path ? EISDIR : ENOENT);
    return access(path, W_OK) == 0 || access(folder, W_OK) == 0 || fail(error, path, errno);
}

bool vm_dump_at_exit(VmThread *thread)
{
    static GMutex lock;
    static bool is_done;
    const char *path = vm_options.exit_dump_path;
    g_autoptr(GError) error = NULL;
    VmDumpResult result = {0};

    if (!path)
        return true;
    VmDumpRequest request = {path, vm_options.heap_dump_gzip, true, true};
    if (!request.gzip_level)
        request.gzip_level = g_str_has_suffix(path, ".gz");
    vm_mutex_lock(thread, &lock);
    if (!is_done && !vm_dump_heap(thread, &request, &result, &error))
        vm_print_error(error);
    if (result.cut_arrays)
        vm_print(stderr, "modvm: arrays " CUT_ARRAYS, result.cut_arrays);
    is_done = true;
    g_mutex_unlock(&lock);
    return !error;
}
