#include "runtime/metaspace.h"
#include "runtime/log.h"
#include "runtime/options.h"
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SPACE_START = 0x60000000,
    SPACE_SIZE = VM_IMAGE_SPACE_START - SPACE_START,
    RUNNING_RESERVE = 32 << 20, /* for the code and tables of classes that are already defined */
    UNIT_COUNT = SPACE_SIZE / VM_METASPACE_UNIT,
    COMMIT_STEP = 128 << 10,
    RETURNED_SIZE = 64 << 10, /* from here on, clearing is left to the system */
};

/* First fit over a byte for each unit, which memchr searches quickly. */
static GMutex lock;
static char is_taken[UNIT_COUNT];
static size_t first_free; /* no unit below it is free */
static _Atomic size_t used;

bool vm_reserve(uintptr_t start, size_t size, const char *purpose, GError **error)
{
    if (mmap((void *)start, size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1,
             0) != MAP_FAILED)
        return true;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno),
                "cannot reserve %zu MiB for %s at %#zx: %s", size >> 20, purpose, start,
                g_strerror(errno));
    return false;
}

/* One call for many pages costs far less than a fault for each. It is only a hint. */
static void commit_up_to(uintptr_t end)
{
    static uintptr_t committed = SPACE_START;

    if (end <= committed)
        return;
    end = (end + COMMIT_STEP - 1) & -(uintptr_t)COMMIT_STEP;
    madvise((void *)committed, end - committed, MADV_POPULATE_WRITE);
    committed = end;
}

void *vm_metaspace_take(size_t size)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    const char *end = is_taken + UNIT_COUNT;
    size_t count = size / VM_METASPACE_UNIT;
    char *start = memchr(is_taken + first_free, false, UNIT_COUNT - first_free);

    first_free = start ? (size_t)(start - is_taken) : UNIT_COUNT;
    while (start && count <= (size_t)(end - start)) {
        char *obstacle = memrchr(start, true, count);
        if (!obstacle) {
            memset(start, true, count);
            used += size;
            uintptr_t memory = SPACE_START + (size_t)(start - is_taken) * VM_METASPACE_UNIT;
            commit_up_to(memory + size);
            return (void *)memory;
        }
        start = memchr(obstacle, false, (size_t)(end - obstacle));
    }
    vm_fatal("the %d MiB of metaspace are used up", SPACE_SIZE >> 20);
}

static void clear(char *start, size_t size)
{
    size_t page = (size_t)getpagesize(), head = -(uintptr_t)start % page;
    size_t whole = size >= RETURNED_SIZE ? (size - head) / page * page : 0;

    if (!whole || madvise(start + head, whole, MADV_DONTNEED) != 0)
        head = whole = 0;
    memset(start, 0, head);
    memset(start + head + whole, 0, size - head - whole);
}

void vm_metaspace_give_back(void *memory, size_t size)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    size_t unit = ((uintptr_t)memory - SPACE_START) / VM_METASPACE_UNIT;

    clear(memory, size);
    memset(is_taken + unit, false, size / VM_METASPACE_UNIT);
    first_free = MIN(first_free, unit);
    used -= size;
}

VmMetaspaceUsage vm_metaspace_usage(void)
{
    size_t now = used, limit = SPACE_SIZE - RUNNING_RESERVE;

    if (vm_options.metaspace_limit)
        limit = MIN(limit, vm_options.metaspace_limit);
    return (VmMetaspaceUsage){now, now, MAX(limit, now)};
}

bool vm_metaspace_init(GError **error)
{
    return vm_reserve(SPACE_START, SPACE_SIZE + VM_IMAGE_SPACE_SIZE, "class metadata", error);
}
