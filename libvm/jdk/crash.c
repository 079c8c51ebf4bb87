#include "jdk/crash.h"
#include "diagnose/attach.h"
#include "jdk/host.h"
#include "jdk/thread_dump.h"
#include "jdk/x86_64/faults.h"
#include "runtime/plugins.h"
#include "runtime/threads.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SIGNAL_STACK_SIZE = 64 << 10, MOST_C_FRAMES = 32, REPORT_SECONDS = 10 };

static const VmLines errors = {STDERR_FILENO, NULL};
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
        vm_write_thread(errors, thread);
    else
        vm_write_line(errors, "The thread is no Java thread.");
}

static void write_c_stack(void)
{
    void *frames[MOST_C_FRAMES];

    vm_write_line(errors, "C frames:");
    backtrace_symbols_fd(frames, backtrace(frames, MOST_C_FRAMES), STDERR_FILENO);
}

/* The state that it reads may be what is broken, so a second fault ends only the section. */
static void write_section(void (*write_text)(void))
{
    if (sigsetjmp(after_section, true) == 0)
        write_text();
    else
        vm_write_line(errors, "\t(the rest is unreadable)");
}

static void report(int number, const siginfo_t *info)
{
    /* backtrace loads a library, and so hangs if the crash has left a lock held. */
    signal(SIGALRM, SIG_DFL);
    alarm(REPORT_SECONDS);
    if (info->si_code > 0)
        vm_write_line(errors, "modvm: crashed with SIG%s at address %p", sigabbrev_np(number),
                      info->si_addr);
    else
        vm_write_line(errors, "modvm: crashed with SIG%s", sigabbrev_np(number));
    write_section(write_java_stack);
    write_section(write_c_stack);
    alarm(0);
}

/* A mapped file has become shorter, or its disk full. The files that the VM itself needs lie at
 * its fixed addresses or are libraries, and native code gets no help. */
static bool forgive_access(const siginfo_t *info, ucontext_t *context)
{
    VmThread *thread = vm_current_thread();

    if (info->si_code != BUS_ADRERR || !thread || !thread->is_running ||
        (uintptr_t)info->si_addr <= (uintptr_t)vm_decode(UINT32_MAX) ||
        dladdr(info->si_addr, &(Dl_info){0}))
        return false;
    vm_skip_access(context);
    vm_report_lost_access(thread);
    return true;
}

static void on_crash(int number, siginfo_t *info, void *context)
{
    pid_t first = 0;

    if (number == SIGSEGV && info->si_code > 0 && vm_engine && vm_engine->handle_fault &&
        vm_engine->handle_fault(context))
        return;
    if (number == SIGBUS && forgive_access(info, context))
        return;
    if (!atomic_compare_exchange_strong(&reporter, &first, gettid())) {
        if (first == gettid())
            siglongjmp(after_section, 1);
        sleep(REPORT_SECONDS); /* the process ends meanwhile */
        return;
    }
    report(number, info);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i], &host_actions[fatal_signals[i]], NULL);
    vm_attach_stop();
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

/* What a thread is given so that it can report an overflow. */
typedef struct {
    void *page; /* the guard page that was added to its stack, or NULL */
    bool owns_signal_stack;
    char signal_stack[SIGNAL_STACK_SIZE];
} Guard;

static void remove_guard(void *pointer)
{
    Guard *guard = pointer;

    if (guard->page)
        mprotect(guard->page, (size_t)getpagesize(), PROT_READ | PROT_WRITE);
    if (guard->owns_signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    g_free(guard);
}

/* libjli starts the main thread without one, so an overflow would overwrite other memory. */
static void *add_guard_page(const pthread_attr_t *attributes)
{
    size_t size = 0, guard_size = 0;
    void *lowest = NULL;

    pthread_attr_getguardsize(attributes, &guard_size);
    pthread_attr_getstack(attributes, &lowest, &size);
    return !guard_size && mprotect(lowest, (size_t)getpagesize(), PROT_NONE) == 0 ? lowest : NULL;
}

static bool add_signal_stack(void *memory)
{
    stack_t present;

    return sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE) &&
           sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = SIGNAL_STACK_SIZE}, NULL) == 0;
}

void vm_crash_guard_thread(const pthread_attr_t *attributes)
{
    static GPrivate owned = G_PRIVATE_INIT(remove_guard);

    if (g_private_get(&owned))
        return;
    Guard *guard = g_new(Guard, 1);
    guard->page = add_guard_page(attributes);
    guard->owns_signal_stack = add_signal_stack(guard->signal_stack);
    g_private_set(&owned, guard);
}
