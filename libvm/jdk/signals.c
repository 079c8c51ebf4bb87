#include "jdk/signals.h"
#include "diagnose/attach.h"
#include "diagnose/thread_report.h"
#include "jdk/crash.h"
#include "jni/env.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/options.h"
#include <errno.h>
#include <semaphore.h>
#include <signal.h>

/* How jdk.internal.misc.Signal names its own handler, and a refusal. */
#define JAVA_HANDLER ((void *)2)
#define REFUSED ((void *)-1)

static _Atomic uint32_t pending[NSIG];
static sem_t arrivals;
static _Atomic bool is_dispatching;

static void on_signal(int number)
{
    int saved_errno = errno;

    if (is_dispatching) {
        pending[number]++;
        sem_post(&arrivals);
    } else {
        signal(number, SIG_DFL);
        raise(number);
    }
    errno = saved_errno;
}

/* Unlike SIG_IGN, a handler is not inherited by the programs that Java starts. */
static void ignore_signal(int number G_GNUC_UNUSED)
{
}

static sighandler_t handler_of(int number)
{
    struct sigaction action;

    return sigaction(number, NULL, &action) == 0 ? action.sa_handler : SIG_ERR;
}

static void dispatch(VmThread *thread, int number)
{
    if (number != SIGQUIT)
        vm_upcall(thread, VM_UPCALL_DISPATCH_SIGNAL, number);
    else if (!vm_attach_on_request())
        vm_print_thread_dump(thread);
    vm_catch(thread);
}

static void run_dispatcher(VmThread *thread)
{
    for (;;) {
        vm_enter_safe(thread);
        sem_wait(&arrivals);
        vm_leave_safe(thread);
        for (int number = 1; number < NSIG; number++)
            for (uint32_t count = atomic_exchange(&pending[number], 0); count; count--)
                dispatch(thread, number);
    }
}

bool vm_signals_start(VmThread *thread)
{
    /* The write that raises one of these then fails, and the library throws an IOException. */
    static const int from_writes[] = {SIGPIPE, SIGXFSZ};

    for (size_t i = 0; i < G_N_ELEMENTS(from_writes); i++)
        if (handler_of(from_writes[i]) == SIG_DFL)
            signal(from_writes[i], ignore_signal);
    sem_init(&arrivals, 0, 0);
    is_dispatching = vm_thread_start_service(thread, "Signal Dispatcher", run_dispatcher);
    if (!vm_options.leaves_signals)
        signal(SIGQUIT, on_signal);
    return is_dispatching;
}

void vm_signals_stop(void)
{
    is_dispatching = false;
}

static bool asks_for_shutdown(int number)
{
    return number == SIGHUP || number == SIGINT || number == SIGTERM;
}

VM_EXPORT(jint, JVM_FindSignal, const char *name)
{
    if (g_str_equal(name, "IO")) /* glibc calls it POLL */
        return SIGIO;
    for (int number = 1; number < NSIG; number++)
        if (g_strcmp0(sigabbrev_np(number), name) == 0)
            return number;
    return -1;
}

/* Returns the handler that it replaces. */
VM_EXPORT(void *, JVM_RegisterSignal, jint number, void *handler)
{
    if (number == SIGQUIT || vm_is_fault_signal(number) ||
        (asks_for_shutdown(number) && vm_options.leaves_signals))
        return REFUSED;
    if (asks_for_shutdown(number) && handler_of(number) == SIG_IGN) /* as under nohup */
        return SIG_IGN;
    sighandler_t old = signal(number, handler == JAVA_HANDLER ? on_signal : (sighandler_t)handler);
    return old == on_signal ? JAVA_HANDLER : (void *)old;
}

VM_EXPORT(jboolean, JVM_RaiseSignal, jint number)
{
    if (asks_for_shutdown(number) && (vm_options.leaves_signals || handler_of(number) == SIG_IGN))
        return false;
    return raise(number) == 0;
}
