#include "attach.h"
#include "libtext/counter_file.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { LISTEN_SECONDS = 10, POLL_MICROSECONDS = 5000 };

typedef struct {
    int pid;
    int own_pid; /* as it sees itself, which differs in a container */
    bool catches_quit;
} Target;

G_GNUC_PRINTF(2, 3) static bool fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(g_quark_from_static_string("attach"), 0, format, arguments));
    va_end(arguments);
    return false;
}

bool attach_parse_pid(const char *text, int *pid, GError **error)
{
    guint64 value;

    if (!g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &value, NULL))
        return fail(error, "\"%s\" is not a process id", text);
    *pid = (int)value;
    return true;
}

static char *read_proc_file(int pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text = NULL;

    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

/* A number on a line of /proc/PID/status: the one in `column`, or the last if there are fewer. */
static uint64_t status_number(const char *status, const char *key, unsigned column, unsigned base)
{
    g_autofree char *start = g_strdup_printf("\n%s:", key);
    char *at = strstr(status, start);
    uint64_t value = 0;

    at = at ? at + strlen(start) : NULL;
    for (unsigned i = 0; at && *at == '\t' && i <= column; i++)
        value = g_ascii_strtoull(at + 1, &at, base);
    return value;
}

static bool runs_libjvm(int pid)
{
    g_autofree char *maps = read_proc_file(pid, "maps");

    return maps && g_regex_match_simple("^\\S+ r.x. .*/libjvm\\.so( \\(deleted\\))?$", maps,
                                        G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static bool inspect(int pid, Target *target, GError **error)
{
    g_autofree char *status = read_proc_file(pid, "status");

    /* A thread has a folder in /proc as well. */
    if (!status || status_number(status, "Tgid", 0, 10) != (uint64_t)pid)
        return fail(error, "there is no process %d", pid);
    if (status_number(status, "Uid", 1, 10) != geteuid())
        return fail(error, "process %d belongs to another user", pid);
    if (!runs_libjvm(pid))
        return fail(error, "process %d is not a JVM", pid);
    int own_pid = (int)status_number(status, "NSpid", G_MAXUINT, 10);
    *target = (Target){pid, own_pid ? own_pid : pid,
                       status_number(status, "SigCgt", 0, 16) >> (SIGQUIT - 1) & 1};
    return true;
}

/* Gives -1 unless the target itself is listening: anyone can make a socket in /tmp. */
static int try_connect(const Target *target)
{
    struct sockaddr_un address = {AF_UNIX, ""};
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (fd < 0)
        return -1;
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/%d/root/tmp/.java_pid%d",
             target->pid, target->own_pid);
    if (connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid == target->pid)
        return fd;
    close(fd);
    return -1;
}

static int await_listener(const Target *target)
{
    int64_t deadline = g_get_monotonic_time() + LISTEN_SECONDS * G_USEC_PER_SEC;
    int fd;

    while ((fd = try_connect(target)) < 0 && g_get_monotonic_time() < deadline &&
           kill(target->pid, 0) == 0)
        g_usleep(POLL_MICROSECONDS);
    return fd;
}

/* `bytes` end with an extra NUL. Gives NULL when there is no such counter. */
static const char *string_counter(const char *bytes, size_t size, const char *name)
{
    CounterFile file;
    Counter counter;

    if (size < sizeof file)
        return NULL;
    memcpy(&file, bytes, sizeof file);
    if (GUINT32_FROM_BE(file.magic) != 0xcafec0c0)
        return NULL;
    for (size_t at = file.first_counter; at + sizeof counter <= size; at += counter.size) {
        memcpy(&counter, bytes + at, sizeof counter);
        if (counter.size < sizeof counter || at + counter.name_offset >= size ||
            at + counter.data_offset >= size)
            break;
        if (g_str_equal(bytes + at + counter.name_offset, name))
            return bytes + at + counter.data_offset;
    }
    return NULL;
}

/* Gives NULL when the VM has no file, and "" for a counter that it lacks. The caller frees it. */
static char *read_counter(int pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/tmp/hsperfdata_%s/%d", g_get_user_name(), pid);
    g_autofree char *bytes = NULL;
    size_t size;

    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &bytes, &size, NULL))
        return NULL;
    return g_strdup(string_counter(bytes, size, name) ?: "");
}

/* A VM that finds the trigger file takes SIGQUIT as a request to listen. */
static int wake(const Target *target, GError **error)
{
    g_autofree char *trigger =
        g_strdup_printf("/proc/%d/root/tmp/.attach_pid%d", target->pid, target->own_pid);
    g_autofree char *capabilities = read_counter(target->pid, "sun.rt.jvmCapabilities");

    if (!target->catches_quit) {
        fail(error, "JVM %d does not catch SIGQUIT, which would end it", target->pid);
        return -1;
    }
    if (capabilities && *capabilities == '0') {
        fail(error, "JVM %d has attaching disabled", target->pid);
        return -1;
    }
    int file = open(trigger, O_CREAT | O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (file < 0) {
        fail(error, "cannot create %s: %s", trigger, g_strerror(errno));
        return -1;
    }
    close(file);
    kill(target->pid, SIGQUIT);
    int fd = await_listener(target);
    unlink(trigger);
    if (fd < 0)
        fail(error, "JVM %d does not answer; it may be stopped, or have attaching disabled",
             target->pid);
    return fd;
}

static GString *make_request(const char *command, const char *const *arguments, GError **error)
{
    g_autoptr(GString) request = g_string_new_len("1", 2);

    g_string_append_len(request, command, (gssize)strlen(command) + 1);
    for (int i = 0; i < ATTACH_ARGUMENTS; i++) {
        const char *argument = arguments && *arguments ? *arguments++ : "";

        if (strlen(argument) > ATTACH_LONGEST_ARGUMENT) {
            fail(error, "an argument is longer than the limit of %d bytes",
                 ATTACH_LONGEST_ARGUMENT);
            return NULL;
        }
        g_string_append_len(request, argument, (gssize)strlen(argument) + 1);
    }
    return g_steal_pointer(&request);
}

static bool drain(int fd, GString *text, GError **error)
{
    char buffer[1 << 14];
    ssize_t count;

    while ((count = TEMP_FAILURE_RETRY(read(fd, buffer, sizeof buffer))) > 0)
        g_string_append_len(text, buffer, count);
    return count == 0 || fail(error, "the VM's reply broke off: %s", g_strerror(errno));
}

/* Reads the first line alone, unless it tells of an error. */
static bool read_status(int fd, GError **error)
{
    g_autoptr(GString) status = g_string_new(NULL);
    g_autoptr(GString) reason = g_string_new(NULL);
    char c = 0;

    while (TEMP_FAILURE_RETRY(read(fd, &c, 1)) == 1 && c != '\n')
        g_string_append_c(status, c);
    if (c != '\n')
        return fail(error, "the VM hung up without an answer");
    if (g_str_equal(status->str, "0"))
        return true;
    drain(fd, reason, NULL);
    return *g_strstrip(reason->str) ? fail(error, "%s", reason->str)
                                    : fail(error, "the VM answered with error %s", status->str);
}

int attach_request(int pid, const char *command, const char *const *arguments, GError **error)
{
    g_autoptr(GString) request = make_request(command, arguments, error);
    Target target = {0};

    if (!request || !inspect(pid, &target, error))
        return -1;
    int fd = try_connect(&target);
    if (fd < 0)
        fd = wake(&target, error);
    if (fd < 0)
        return -1;
    /* A VM that refuses a client may hang up first. Its reason can still be read. */
    TEMP_FAILURE_RETRY(send(fd, request->str, request->len, MSG_NOSIGNAL));
    if (read_status(fd, error))
        return fd;
    close(fd);
    return -1;
}

char *attach_ask(int pid, const char *command, const char *const *arguments, GError **error)
{
    int fd = attach_request(pid, command, arguments, error);

    if (fd < 0)
        return NULL;
    GString *reply = g_string_new(NULL);
    bool complete = drain(fd, reply, error);
    close(fd);
    return g_string_free(reply, !complete);
}

/* A VM that was killed leaves its file behind, so the process is checked too. */
static RunningVm *running_vm_new(const char *name)
{
    Target target;
    int pid = 0;

    if (!attach_parse_pid(name, &pid, NULL) || !inspect(pid, &target, NULL))
        return NULL;
    char *command = read_counter(pid, "sun.rt.javaCommand");
    return command ? g_memdup2(&(RunningVm){pid, command}, sizeof(RunningVm)) : NULL;
}

static void running_vm_free(void *vm)
{
    g_free(((RunningVm *)vm)->command);
    g_free(vm);
}

static int compare_pids(const void *a, const void *b)
{
    return (*(RunningVm *const *)a)->pid - (*(RunningVm *const *)b)->pid;
}

GPtrArray *attach_list_vms(void)
{
    g_autofree char *path = g_strconcat("/tmp/hsperfdata_", g_get_user_name(), NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    GPtrArray *vms = g_ptr_array_new_with_free_func(running_vm_free);

    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        RunningVm *vm = running_vm_new(name);

        if (vm)
            g_ptr_array_add(vms, vm);
    }
    g_ptr_array_sort(vms, compare_pids);
    return vms;
}
