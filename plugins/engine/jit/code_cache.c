/* The memory for machine code. */
#include "code.h"
#include <errno.h>
#include <sys/mman.h>

enum {
    GRANULE = 64,
    /* A page in both views counts twice as resident, so the writable one is dropped this often. */
    WRITTEN_BEFORE_DROP = 512 << 10,
};

static uint8_t *const executable = (uint8_t *)VM_CODE_START;
static uint8_t *writable;

/* First fit. A piece starts with a header that holds its owner. */
static GMutex lock;
static uint16_t *distances; /* of each granule from the start of its piece, plus one; 0 if free */
static size_t granule_count, first_free, written;
static _Atomic size_t used;

enum { LARGEST_PIECE = UINT16_MAX - 1 };

bool code_cache_open(size_t size, GError **error)
{
    void *first = mmap(executable, size, PROT_READ | PROT_EXEC,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);

    /* With an old size of 0, this maps the same pages again. */
    writable = first == MAP_FAILED ? first : mremap(first, 0, size, MREMAP_MAYMOVE);
    if (writable == MAP_FAILED || mprotect(writable, size, PROT_READ | PROT_WRITE) != 0) {
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno),
                    "cannot map %zu KiB for compiled code at %p: %s; --engine=threaded needs none",
                    size >> 10, (void *)executable, g_strerror(errno));
        return false;
    }
    granule_count = size / GRANULE;
    distances = g_new0(uint16_t, granule_count);
    return true;
}

uint8_t *code_cache_writable(const uint8_t *address)
{
    return writable + (address - executable);
}

/* granule_count when there is no such run. */
static size_t find_run(size_t count)
{
    while (first_free < granule_count && distances[first_free])
        first_free++;
    for (size_t start = first_free, length = 0; start + length < granule_count;) {
        if (distances[start + length]) {
            start += length + 1;
            length = 0;
        } else if (++length == count) {
            return start;
        }
    }
    return granule_count;
}

static size_t granules_for(size_t size)
{
    return (CODE_HEADER_SIZE + size + GRANULE - 1) / GRANULE;
}

const uint8_t *code_cache_take(Compiled *owner, size_t size)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    size_t count = granules_for(size),
           first = count <= LARGEST_PIECE ? find_run(count) : granule_count;

    if (first == granule_count)
        return NULL;
    for (size_t i = 0; i < count; i++)
        distances[first + i] = (uint16_t)(i + 1);
    used += count * GRANULE;
    if ((written += count * GRANULE) >= WRITTEN_BEFORE_DROP) {
        madvise(writable, granule_count * GRANULE, MADV_DONTNEED);
        written = 0;
    }
    *(Compiled **)(writable + first * GRANULE) = owner;
    return executable + first * GRANULE + CODE_HEADER_SIZE;
}

void code_cache_give_back(const uint8_t *start, size_t size)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    size_t first = (size_t)(start - executable) / GRANULE, count = granules_for(size);

    memset(distances + first, 0, count * sizeof *distances);
    first_free = MIN(first_free, first);
    used -= count * GRANULE;
}

bool code_cache_has(uintptr_t address)
{
    return address - VM_CODE_START < granule_count * GRANULE;
}

/* A return address may lie just past its call, and so past its code. */
Compiled *code_at_address(uintptr_t address)
{
    size_t granule = (address - 1 - VM_CODE_START) / GRANULE;

    return *(Compiled *const *)(executable + (granule + 1 - distances[granule]) * GRANULE);
}

size_t code_cache_used(void)
{
    return used;
}
