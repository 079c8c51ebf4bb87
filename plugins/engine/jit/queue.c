/* The tasks that wait, and the threads that take them. Quick ones go first. */
#include "jit.h"

enum {
    MOST_THREADS = 4,
    /* An idle thread looks again for a while before it sleeps, as a wake-up costs the program more.
     */
    NAP_MICROS = 500,
    NAPS = 40,
    STACK_TO_COMPILE = 192 << 10,
};

static GQueue queues[OPTIMIZED + 1];
static GCond work_arrived;
static uint32_t thread_count, sleeper_count;

static uint8_t bit_of(Task task)
{
    return (uint8_t)(1 << (task.level * 2 + (task.entry_bci != IR_USUAL_ENTRY) - 2));
}

static void run(VmThread *thread, Task task)
{
    VM_SCOPE(thread);
    bool was_quiet = vm_set_quiet(thread, true);

    compile(thread, task);
    vm_set_quiet(thread, was_quiet);
    JIT_LOCKED;
    task.record->queued &= (uint8_t)~bit_of(task);
}

static void await_work(VmThread *thread)
{
    vm_enter_safe(thread);
    g_mutex_lock(&jit_lock);
    for (uint32_t naps = 0; !queues[QUICK].length && !queues[OPTIMIZED].length; naps++) {
        if (naps < NAPS) {
            g_cond_wait_until(&work_arrived, &jit_lock, g_get_monotonic_time() + NAP_MICROS);
        } else {
            sleeper_count++;
            g_cond_wait(&work_arrived, &jit_lock);
            sleeper_count--;
        }
    }
    g_mutex_unlock(&jit_lock);
    vm_leave_safe(thread);
}

/* A task is taken in the running state, so its class is rooted before it can be unloaded. */
static void serve(VmThread *thread)
{
    for (;;) {
        await_work(thread);
        g_mutex_lock(&jit_lock);
        g_autofree Task *task = g_queue_pop_head(&queues[queues[QUICK].length ? QUICK : OPTIMIZED]);
        g_mutex_unlock(&jit_lock);
        if (task)
            run(thread, *task);
    }
}

/* Returns whether another thread is wanted. One processor is left to the program. */
static bool enqueue(Task task)
{
    enum { BACKLOG_PER_THREAD = 16 };
    static uint32_t most_threads;
    JIT_LOCKED;

    g_queue_push_tail(&queues[task.level], g_memdup2(&task, sizeof task));
    if (sleeper_count)
        g_cond_signal(&work_arrived);
    if (queues[QUICK].length + queues[OPTIMIZED].length <= thread_count * BACKLOG_PER_THREAD)
        return false;
    if (thread_count && !most_threads)
        most_threads = CLAMP(vm_processor_count() - 1, 1, MOST_THREADS);
    if (thread_count && thread_count >= most_threads)
        return false;
    return ++thread_count;
}

static bool claim(Task task)
{
    JIT_LOCKED;

    if (task.record->is_refused || task.record->queued & bit_of(task))
        return false;
    task.record->queued |= bit_of(task);
    return true;
}

void request(VmThread *thread, Task task)
{
    bool has_stack =
        (const char *)__builtin_frame_address(0) > thread->c_stack_limit + STACK_TO_COMPILE;

    if (!vm_can_compile() || !claim(task))
        return;
    if (options.is_synchronous && has_stack) {
        run(thread, task);
    } else if (enqueue(task) && !vm_thread_start_hidden(serve)) {
        JIT_LOCKED;
        thread_count--;
    }
}

void forget_tasks(void)
{
    for (uint32_t level = QUICK; level <= OPTIMIZED; level++) {
        for (GList *link = queues[level].head, *next; link; link = next) {
            next = link->next;
            if (vm_is_unloading(vm_method_owner(((Task *)link->data)->record->method))) {
                g_free(link->data);
                g_queue_delete_link(&queues[level], link);
            }
        }
    }
}
