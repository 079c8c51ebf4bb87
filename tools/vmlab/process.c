#include "process.h"
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HELPER_TIMEOUT = 300 };

typedef struct {
    pid_t pid;
    sigset_t mask;
} Parent;

void process_clear(Process *process)
{
    for (ChildFile i = 0; i < CHILD_FILES; i++)
        g_clear_pointer(&process->files[i], fclose);
}

static bool open_files(Process *process, GError **error)
{
    process_clear(process);
    for (ChildFile i = 0; i < CHILD_FILES; i++) {
        g_autofree char *path = NULL;
        int descriptor = g_file_open_tmp("vmlab-XXXXXX", &path, error);

        if (descriptor < 0)
            return false;
        unlink(path);
        process->files[i] = fdopen(descriptor, "r+");
    }
    FILE *input = process->files[CHILD_INPUT];
    return (fputs(process->input ?: "", input) >= 0 && fseek(input, 0, SEEK_SET) == 0) ||
           fail_with_errno(error, "write in", g_get_tmp_dir());
}

static void prepare_child(void *data)
{
    const Parent *parent = data;

    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent->pid)
        _exit(EXIT_FAILURE);
    sigprocmask(SIG_SETMASK, &parent->mask, NULL);
}

/* One that is ignored, as under nohup, stays so. */
static sigset_t awaited_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction action;
    sigset_t signals;

    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGCONT);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, endings[i]);
    return signals;
}

static bool has_ended(pid_t child)
{
    siginfo_t info = {0};

    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* Gives SIGCHLD when the child has ended, 0 at the deadline, or the signal that came first. */
static int await(pid_t child, const sigset_t *signals, int64_t deadline)
{
    for (;;) {
        int64_t left = MAX(deadline - g_get_monotonic_time(), 0);
        struct timespec wait = {left / G_USEC_PER_SEC, left % G_USEC_PER_SEC * 1000};
        int number = sigtimedwait(signals, NULL, &wait);

        if (number == SIGCHLD && has_ended(child)) {
            sigset_t pending;
            sigpending(&pending);
            return sigismember(&pending, SIGCONT) ? SIGCONT : SIGCHLD;
        }
        if (number > 0 && number != SIGCHLD)
            return number;
        if (number < 0 && !left)
            return 0;
    }
}

static int64_t nanos_of(struct timeval time)
{
    return (time.tv_sec * G_USEC_PER_SEC + time.tv_usec) * 1000;
}

/* A child's peak starts at the private memory that it was forked with, so one as low may be ours.
 */
static int64_t peak_of_child(const struct rusage *usage)
{
    g_autofree char *status = NULL;
    const char *line = g_file_get_contents("/proc/self/status", &status, NULL, NULL)
                           ? strstr(status, "VmRSS:")
                           : NULL;

    return line && usage->ru_maxrss <= g_ascii_strtoll(line + strlen("VmRSS:"), NULL, 10)
               ? 0
               : usage->ru_maxrss * 1024;
}

/* Until the child is reaped its number cannot be reused, so the group is certainly ours. */
static void reap(Process *process, pid_t child)
{
    struct rusage usage = {0};

    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    wait4(child, &process->status, 0, &usage);
    process->cpu_nanos = nanos_of(usage.ru_utime) + nanos_of(usage.ru_stime);
    process->peak_bytes = peak_of_child(&usage);
    for (ChildFile i = 0; i < CHILD_FILES; i++)
        rewind(process->files[i]);
}

static bool spawn(const Process *process, char *const *command, Parent *parent, GPid *child,
                  GError **error)
{
    static const int targets[] = {CHILD_EVENTS, CHILD_STATS};
    int sources[CHILD_FILES];

    for (ChildFile i = 0; i < CHILD_FILES; i++)
        sources[i] = fileno(process->files[i]);
    return g_spawn_async_with_pipes_and_fds(
        process->directory, (const char *const *)command, NULL,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, parent,
        sources[CHILD_INPUT], sources[CHILD_OUTPUT], sources[CHILD_ERRORS], &sources[CHILD_EVENTS],
        targets, G_N_ELEMENTS(targets), child, NULL, NULL, NULL, error);
}

/* As `await`, or -1 after an error. */
static int run_once(Process *process, char *const *command, GError **error)
{
    sigset_t signals = awaited_signals();
    Parent parent = {.pid = getpid()};
    GPid child;
    int ending = -1;

    sigprocmask(SIG_BLOCK, &signals, &parent.mask);
    int64_t start = g_get_monotonic_time();
    if (spawn(process, command, &parent, &child, error)) {
        ending = await(child, &signals, start + (int64_t)(process->timeout * G_USEC_PER_SEC));
        process->wall_nanos = (g_get_monotonic_time() - start) * 1000;
        process->timed_out = !ending;
        reap(process, child);
    }
    sigprocmask(SIG_SETMASK, &parent.mask, NULL);
    return ending;
}

bool process_run(Process *process, char *const *command, GError **error)
{
    int ending;

    do
        ending = open_files(process, error) ? run_once(process, command, error) : -1;
    while (ending == SIGCONT);
    if (ending <= 0 || ending == SIGCHLD)
        return ending >= 0;
    fputs(isatty(STDERR_FILENO) ? "\n" : "", stderr);
    raise(ending);
    return fail(error, "interrupted");
}

static char *read_all(FILE *file)
{
    g_auto(Lines) lines = {.file = file};
    GString *text = g_string_new(NULL);

    while (lines_next(&lines))
        text_add(text, lines.text);
    return g_string_free(text, FALSE);
}

char *process_ask(char *const *command, const char *input, ChildFile wanted, GError **error)
{
    g_auto(Process) process = {.input = input, .timeout = HELPER_TIMEOUT};

    if (!process_run(&process, command, error))
        return NULL;
    if (process.status == 0)
        return read_all(process.files[wanted]);
    g_autofree char *complaint = read_all(process.files[CHILD_ERRORS]);
    fail(error, "%s failed: %.400s", shell_line(command),
         g_strstrip(g_strdelimit(complaint, "\n", ' ')));
    return NULL;
}
