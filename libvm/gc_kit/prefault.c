/* Taking page faults ahead of a pause, on another thread. The first touch of a page costs many
 * times more than copying objects into it. */
#include <jvmkit/gc_kit.h>
#include <pthread.h>
#include <unistd.h>

static void *touch_spans(void *queue)
{
    pthread_setname_np(pthread_self(), "GC prefault");
    for (;;) {
        g_autofree VmSpan *span = g_async_queue_pop(queue);
        /* The memory may come into use at any moment, so the write must change nothing. */
        for (char *page = span->start; page < span->end; page += getpagesize())
            __asm__ volatile("lock orb $0, %0" : "+m"(*page));
    }
    return NULL;
}

static void *start_thread(G_GNUC_UNUSED void *unused)
{
    GAsyncQueue *queue = g_async_queue_new();
    pthread_t id;

    if (pthread_create(&id, NULL, touch_spans, queue) == 0)
        return queue;
    g_async_queue_unref(queue);
    return NULL;
}

void vm_prefault(VmSpan span)
{
    static GOnce once = G_ONCE_INIT;
    GAsyncQueue *queue = g_once(&once, start_thread, NULL);

    if (queue)
        g_async_queue_push(queue, g_memdup2(&span, sizeof span));
}
