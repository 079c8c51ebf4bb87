#include "progress.h"
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_DELAY = 300 * 1000, INTERVAL = 100 * 1000 }; /* microseconds */

static struct {
    const char *stage;
    uint64_t total;
    int64_t due;
    bool visible;
} line;

void progress_begin(const char *stage, uint64_t total)
{
    if (!line.stage)
        line.due = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0
                       ? g_get_monotonic_time() + FIRST_DELAY
                       : INT64_MAX;
    line.stage = stage;
    line.total = total;
    progress_show(0);
}

void progress_show(uint64_t done)
{
    int64_t now = g_get_monotonic_time();

    if (now < line.due)
        return;
    if (line.total)
        fprintf(stderr, "\r%s: %d%%\033[K", line.stage, (int)(100 * done / line.total));
    else
        fprintf(stderr, "\r%s: %d MB\033[K", line.stage, (int)(done / 1000000));
    line.due = now + INTERVAL;
    line.visible = true;
}

struct FileWatch {
    const char *path;
    GAsyncQueue *stop;
    GThread *thread;
};

static void *show_growth(void *context)
{
    const FileWatch *watch = context;
    struct stat status;

    while (!g_async_queue_timeout_pop(watch->stop, INTERVAL))
        progress_show(stat(watch->path, &status) == 0 ? (uint64_t)status.st_size : 0);
    return NULL;
}

FileWatch *progress_watch(const char *stage, const char *path)
{
    FileWatch *watch = g_memdup2(&(FileWatch){path, g_async_queue_new(), NULL}, sizeof *watch);

    progress_begin(stage, 0);
    watch->thread = g_thread_new("progress", show_growth, watch);
    return watch;
}

void progress_unwatch(FileWatch *watch)
{
    g_async_queue_push(watch->stop, watch);
    g_thread_join(watch->thread);
    g_async_queue_unref(watch->stop);
    g_free(watch);
    progress_clear();
}

void progress_clear(void)
{
    if (line.visible)
        fputs("\r\033[K", stderr);
    line.visible = false;
}
