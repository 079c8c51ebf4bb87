/* The calling thread finds the inputs and puts them in a ring of slots. Workers take the slots in
 * order. The worker that completes the oldest slot writes it, and any later ones that are done. */
#include "jobs.h"
#include <jvmkit/walk.h>

enum { MAX_WORKERS = 8, SLOTS_PER_WORKER = 16, KEPT_BUFFER_SIZE = 1 << 17 };

typedef struct {
    Job job;
    bool done;
} Slot;

typedef struct JobQueue {
    Tool *tool; /* belongs to the oldest job */
    JobFunction *function;
    void *context;
    GThread *workers[MAX_WORKERS];
    Slot slots[MAX_WORKERS * SLOTS_PER_WORKER];
    size_t worker_count, slot_count;
    GMutex lock;
    GCond has_work, has_room, turn_changed;
    size_t oldest, taken, added; /* job numbers, in that order */
    bool closed, output_lost;
} JobQueue;

bool job_begin(Job *job)
{
    if (!input_load(job->input))
        return false;
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(job->input->bytes, &size);
    job->arena = cf_arena_new();
    job->cls = cf_class_read(job->arena, bytes, size, &job->fault);
    if (!job->fault)
        cf_class_walk(job->cls, NULL, NULL, &job->fault);
    return true;
}

void job_end(Job *job, Tool *tool)
{
    if (job->input->error)
        tool_report(tool, STATUS_ERROR, "%s", job->input->error->message);
    if (job->fault)
        tool_report(tool, STATUS_FINDING, "%s: %s", job->input->location, job->fault->message);
    g_clear_error(&job->fault);
    g_clear_pointer(&job->arena, cf_arena_free);
    g_clear_pointer(&job->input, input_free);
}

void job_flush(Job *job)
{
    JobQueue *queue = job->queue;

    if (!queue)
        return;
    g_mutex_lock(&queue->lock);
    while (queue->oldest != job->number)
        g_cond_wait(&queue->turn_changed, &queue->lock);
    g_mutex_unlock(&queue->lock);
    tool_write(queue->tool, job->out);
    g_string_truncate(job->out, 0);
}

static Slot *slot_of(JobQueue *queue, size_t number)
{
    return &queue->slots[number % queue->slot_count];
}

/* The lock is held on entry and on return. */
static void write_finished(JobQueue *queue)
{
    for (Slot *slot; (slot = slot_of(queue, queue->oldest))->done;) {
        g_mutex_unlock(&queue->lock);
        tool_write(queue->tool, slot->job.out);
        job_end(&slot->job, queue->tool);
        if (slot->job.out->allocated_len > KEPT_BUFFER_SIZE)
            g_string_free(g_steal_pointer(&slot->job.out), true);
        g_mutex_lock(&queue->lock);
        queue->output_lost = queue->tool->output_lost;
        slot->done = false;
        queue->oldest++;
    }
    g_cond_broadcast(&queue->turn_changed);
    /* Waking the producer for half a ring at a time saves most of its context switches. */
    if (queue->added - queue->oldest <= queue->slot_count / 2)
        g_cond_signal(&queue->has_room);
}

/* The lock is held on entry and on return. */
static void run_next(JobQueue *queue)
{
    Slot *slot = slot_of(queue, queue->taken++);
    Job *job = &slot->job;

    g_mutex_unlock(&queue->lock);
    job->out = job->out ? g_string_truncate(job->out, 0) : g_string_sized_new(KEPT_BUFFER_SIZE / 2);
    if (job_begin(job))
        queue->function(job, queue->context);
    g_mutex_lock(&queue->lock);
    slot->done = true;
    if (job->number == queue->oldest)
        write_finished(queue);
}

static void *work(void *data)
{
    JobQueue *queue = data;

    g_mutex_lock(&queue->lock);
    while (queue->taken < queue->added || !queue->closed) {
        if (queue->taken < queue->added)
            run_next(queue);
        else
            g_cond_wait(&queue->has_work, &queue->lock);
    }
    g_mutex_unlock(&queue->lock);
    return NULL;
}

static bool add_job(void *context, Input *input)
{
    JobQueue *queue = context;

    g_mutex_lock(&queue->lock);
    while (queue->added - queue->oldest == queue->slot_count)
        g_cond_wait(&queue->has_room, &queue->lock);
    Job *job = &slot_of(queue, queue->added)->job;
    *job = (Job){queue->tool, queue->added++, input, .out = job->out, .queue = queue};
    /* A single class is not worth a thread. */
    if (job->number == 0)
        run_next(queue);
    else if (job->number <= queue->worker_count)
        queue->workers[job->number - 1] = g_thread_new("worker", work, queue);
    g_cond_signal(&queue->has_work);
    bool wanted = !queue->output_lost;
    g_mutex_unlock(&queue->lock);
    return wanted;
}

void jobs_run(Tool *tool, const SearchOptions *options, char *const *arguments,
              JobFunction *function, void *context)
{
    JobQueue queue = {tool, function, context,
                      .worker_count = MIN(g_get_num_processors(), MAX_WORKERS)};

    queue.slot_count = queue.worker_count * SLOTS_PER_WORKER;
    inputs_walk(options, arguments, add_job, &queue);
    g_mutex_lock(&queue.lock);
    queue.closed = true;
    g_cond_broadcast(&queue.has_work);
    g_mutex_unlock(&queue.lock);
    for (size_t i = 0; i < queue.worker_count && queue.workers[i]; i++)
        g_thread_join(queue.workers[i]);
    for (size_t i = 0; i < queue.slot_count; i++)
        if (queue.slots[i].job.out)
            g_string_free(queue.slots[i].job.out, true);
}
