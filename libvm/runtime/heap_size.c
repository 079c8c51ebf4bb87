/* Where the heap lies, and how large it is. */
#include "runtime/container.h"
#include "runtime/heap.h"
#include "runtime/options.h"

#define MIB ((size_t)1 << 20)

/* References reach 32 GiB. The sanitizers' shadow memory starts at 2 GiB. */
#ifdef JVMKIT_SANITIZE
#define HEAP_START (256 * MIB)
#define HEAP_END (1536 * MIB)
#else
#define HEAP_START (4096 * MIB)
#define HEAP_END (32768 * MIB)
#endif

enum {
    SMALLEST_HEAP = 2 << 20,
    DEFAULT_INITIAL_SIZE = 64 << 20,
    MODEST_HEAP = 128 << 20,
    MOST_DEFAULT_WORKERS = 8,
};

static bool refuse_size(GError **error, const char *format, size_t size)
{
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, size / MIB);
    return false;
}

static size_t share(size_t memory, double percent)
{
    return (size_t)((double)memory * percent / 100);
}

/* A quarter of a small memory would be too little, so a modest heap may take half. */
static size_t default_limit(void)
{
    size_t memory = vm_available_memory();
    size_t limit = vm_options.heap_limit_percent ? share(memory, vm_options.heap_limit_percent)
                                                 : MAX(memory / 4, MIN(memory / 2, MODEST_HEAP));

    return CLAMP(limit, SMALLEST_HEAP, HEAP_END - HEAP_START);
}

static size_t default_initial_size(void)
{
    double percent = vm_options.heap_initial_percent;

    return percent ? share(vm_available_memory(), percent) : DEFAULT_INITIAL_SIZE;
}

bool vm_size_heap(VmHeapConfig *config, GError **error)
{
    size_t initial = vm_options.heap_initial;
    size_t limit = vm_options.heap_limit ? vm_options.heap_limit : default_limit();

    limit = vm_options.heap_limit ? limit : MAX(limit, initial);
    if (limit > HEAP_END - HEAP_START)
        return refuse_size(error, "the heap can be at most %zu MiB", HEAP_END - HEAP_START);
    if (limit < SMALLEST_HEAP)
        return refuse_size(error, "the heap must be at least %zu MiB", SMALLEST_HEAP);
    if (initial > limit)
        return refuse_size(error, "-Xms is larger than the -Xmx of %zu MiB", limit);
    limit &= ~(MIB - 1);
    initial = (initial ? initial : default_initial_size()) & ~(MIB - 1);

    config->reserved = (VmSpan){(char *)HEAP_START, (char *)HEAP_START + limit};
    config->initial_size = CLAMP(initial, SMALLEST_HEAP, limit);
    if (config->is_deterministic)
        config->worker_count = 1;
    else if (!config->worker_count)
        config->worker_count = MIN(vm_processor_count(), MOST_DEFAULT_WORKERS);
    return true;
}
