/* A line on standard error that shows how far long work has come. Only a terminal gets it. */
#pragma once
#include <stdint.h>

/* `total` is 0 when it is not known; the steps are then shown as bytes. */
void progress_begin(const char *stage, uint64_t total);
void progress_show(uint64_t done);

/* Shows the size of a file that another process is writing, until `progress_unwatch`. */
typedef struct FileWatch FileWatch;
FileWatch *progress_watch(const char *stage, const char *path);
void progress_unwatch(FileWatch *watch);

/* Wipes the line, as is needed before any other output. */
void progress_clear(void);

/* Cheap enough to call with each of the numbers up to the total. */
static inline void progress_step(uint64_t done)
{
    if (__builtin_expect(done % (1 << 16) == 0, 0))
        progress_show(done);
}
