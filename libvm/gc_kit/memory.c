/* The heap's memory: its size, its unused parts, and the side tables that describe it. */
#include "gc_kit/kit.h"
#include "jdk/known.h"
#include "runtime/options.h"
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* Allocating twice the live data between full traces bounds their share of the time. */
    CAPACITY_PER_LIVE_BYTE = 3,
    CAPACITY_UNIT = 1 << 20,
    LARGEST_FILLER = 1 << 30,
};

VmSideTables vm_side;

/* X(table, the shift of its index) */
#define SIDE_TABLES(X)             \
    X(cards, CARD_SHIFT)           \
    X(card_slots, SLOT_WORD_SHIFT) \
    X(marks, BLOCK_SHIFT)          \
    X(live_words, BLOCK_SHIFT)     \
    X(destinations, BLOCK_SHIFT)   \
    X(marked_size, VM_ZONE_SHIFT)

/* The table's address is biased, so that the heap's start indexes its first entry. */
static bool reserve_table(void *table, size_t entry_size, uint32_t shift, VmSpan heap,
                          GError **error)
{
    void *memory = mmap(NULL, ((vm_span_size(heap) >> shift) + 1) * entry_size,
                        PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (memory == MAP_FAILED) {
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno),
                    "cannot reserve the collector's tables: %s", g_strerror(errno));
        return false;
    }
    *(uintptr_t *)table = (uintptr_t)memory - INDEX(heap.start, shift) * entry_size;
    return true;
}

bool vm_kit_init(const VmHeapConfig *config, GError **error)
{
#define AS_RESERVATION(table, shift) \
    reserve_table(&vm_side.table, sizeof *vm_side.table, shift, config->reserved, error) &&
    return SIDE_TABLES(AS_RESERVATION) true;
#undef AS_RESERVATION
}

static void release_pages(const volatile void *start, const volatile void *end)
{
    uintptr_t page = (uintptr_t)getpagesize();
    uintptr_t first = ((uintptr_t)start + page - 1) & -page, last = (uintptr_t)end & -page;

    if (first < last)
        madvise((void *)first, last - first, MADV_DONTNEED);
}

void vm_uncommit(VmSpan span)
{
    release_pages(span.start, span.end);
    if (!vm_side.cards || span.start >= span.end)
        return;
#define AS_RELEASE(table, shift)                                    \
    release_pages(&vm_side.table[INDEX(span.start - 1, shift) + 1], \
                  &vm_side.table[INDEX(span.end, shift)]);
    SIDE_TABLES(AS_RELEASE)
#undef AS_RELEASE
}

size_t vm_next_capacity(size_t capacity, size_t live, size_t needed, VmGcCause cause)
{
    size_t limit = vm_span_size(vm_options.heap.reserved);
    size_t wanted = live * CAPACITY_PER_LIVE_BYTE + (needed <= limit - live ? needed : 0);

    /* Shrinking by degrees keeps a program whose live data swings from paying for it each time. */
    if (cause != VM_GC_EXPLICIT)
        wanted = MAX(wanted, capacity / 4 * 3);
    wanted = (wanted + 2 * (size_t)CAPACITY_UNIT - 1) & -(size_t)CAPACITY_UNIT;
    return CLAMP(wanted, vm_options.heap.initial_size, limit);
}

void vm_set_zones(VmSpan span, uint8_t flags)
{
    if (span.start < span.end)
        memset(&vm_zones[INDEX(span.start, VM_ZONE_SHIFT)], flags,
               INDEX(span.end - 1, VM_ZONE_SHIFT) + 1 - INDEX(span.start, VM_ZONE_SHIFT));
}

void vm_fill(VmSpan span)
{
    while (span.start < span.end) {
        size_t size = MIN(vm_span_size(span), LARGEST_FILLER);
        bool is_array = size >= VM_ARRAY_DATA_OFFSET;
        const VmClass *cls = is_array ? vm_primitive_class('B')->array_class : vm_known[VM_OBJECT];
        *(uint64_t *)span.start = vm_narrow(cls);
        if (is_array)
            VM_FIELD(int32_t, span.start, VM_ARRAY_LENGTH_OFFSET) =
                (int32_t)(size - VM_ARRAY_DATA_OFFSET);
        span.start += size;
    }
}

void vm_walk_span(VmSpan span, VmObjectCallback callback, void *context)
{
    for (char *at = span.start; at < span.end;) {
        VmObject *object = (VmObject *)at;
        at += vm_object_size(object, vm_class_of(object));
        callback(object, context);
    }
}
