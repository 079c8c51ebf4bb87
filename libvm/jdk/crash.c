#include "jdk/crash.h"
#include "jdk/host.h"
#include "jdk/thread_dump.h"
#include "runtime/threads.h"
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

enum { SIGNAL_STACK_SIZE = 64 << 10, MOST_C_FRAMES = 32, REPORT_SECONDS = 10 };

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
static struct sigaction host_actions[NSIG];

/* The first thread to crash makes the report. */
static _Atomic pid_t reporter;
static sigjmp_buf after_section;

bool vm_is_fault_signal(int number)
{
    return number == SIGSEGV || number == SIGILL || number == SIGFPE;
}

static void write_java_stack(void)
{
    const VmThread *thread = vm_current_thread();

    if (thread)
        vm_write_thread(STDERR_FILENO, thread);
    else
        vm_write_line(STDERR_FILENO, "The thread is no Java thread.");
}

static void write_c_stack(void)
{
    void *frames[MOST_C_FRAMES];

    vm_write_line(STDERR_FILENO, "C frames:");
    backtrace_symbols_fd(frames, backtrace(frames, MOST_C_FRAMES), STDERR_FILENO);
}

/* The state that it reads may be what is broken, so a second fault ends only the section. */
static void write_section(void (*write_text)(void))
{
    if (sigsetjmp(after_section, true) == 0)
        write_text();
    else
        vm_write_line(STDERR_FILENO, "\t(the rest is unreadable)");
}

static void report(int number, const siginfo_t *info)
{
    /* backtrace loads a library, and so hangs if the crash has left a lock held. */
    signal(SIGALRM, SIG_DFL);
    alarm(REPORT_SECONDS);
    if (info->si_code > 0)
        vm_write_line(STDERR_FILENO, "modvm: crashed with SIG%s at address %p",
                      sigabbrev_np(number), info->si_addr);
    else
        vm_write_line(STDERR_FILENO, "modvm: crashed with SIG%s", sigabbrev_np(number));
    write_section(write_java_stack);
    write_section(write_c_stack);
    alarm(0);
}

static void on_crash(int number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
    pid_t first = 0;

    if (!atomic_compare_exchange_strong(&reporter, &first, gettid())) {
        if (first == gettid())
            siglongjmp(after_section, 1);
        sleep(REPORT_SECONDS); /* the process ends meanwhile */
        return;
    }
    report(number, info);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i], &host_actions[fatal_signals[i]], NULL);
    vm_run_abort_hook();
    if (info->si_code <= 0) /* a true fault recurs by itself */
        raise(number);
}

void vm_crash_handler_install(void)
{
    struct sigaction action = {.sa_sigaction = on_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};

    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, &host_actions[fatal_signals[i]]);
}

static void free_signal_stack(void *memory)
{
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    g_free(memory);
}

void vm_crash_guard_thread(void)
{
    static GPrivate owned = G_PRIVATE_INIT(free_signal_stack);
    stack_t stack;

    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return;
    stack = (stack_t){.ss_sp = g_malloc(SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE};
    g_private_set(&owned, stack.ss_sp);
    sigaltstack(&stack, NULL);
}
