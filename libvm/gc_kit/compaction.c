/* Sliding compaction. The objects that start in one 512-byte block move together, so a new address
 * follows from two side tables alone. Headers stay intact, and one pass both updates and moves. */
#include "gc_kit/kit.h"

enum { BLOCKS_PER_ZONE = VM_ZONE_SIZE >> BLOCK_SHIFT, WORD = sizeof(uint64_t) };

typedef struct {
    GArray *zones; /* the first block of each zone in which live objects start, ascending */
    _Atomic size_t claimed, moved_zones;
    VmRef first_moved; /* objects below it stay where they are */
    size_t moved_bytes;
} Job;

/* for (EACH_MARKED(bits, block)) use(first_object(block, bits)); */
#define EACH_MARKED(bits, block)          \
    uint64_t bits = vm_side.marks[block]; \
    bits;                                 \
    bits &= bits - 1

VM_INLINE VmObject *first_object(size_t block, uint64_t bits)
{
    return vm_decode((VmRef)(block * 64 + (size_t)__builtin_ctzll(bits)));
}

VM_INLINE size_t size_of(const VmObject *object)
{
    return vm_object_size(object, vm_class_of(object));
}

static bool claim_zone(Job *job, size_t *index, size_t *first_block)
{
    enum { WORTH_SHARING = 16 };

    *index = job->claimed++;
    if (*index == 0 && job->zones->len >= WORTH_SHARING)
        vm_wake_workers();
    if (*index >= job->zones->len)
        return false;
    *first_block = g_array_index(job->zones, size_t, *index);
    return true;
}

/* Leaves the words of each block's objects, for now, in place of their destination. */
static void measure(void *job, G_GNUC_UNUSED uint32_t worker)
{
    for (size_t index, first; claim_zone(job, &index, &first);) {
        for (size_t block = first; block < first + BLOCKS_PER_ZONE; block++) {
            uint64_t live = 0, total = 0;
            for (EACH_MARKED(bits, block)) {
                size_t words = size_of(first_object(block, bits)) / WORD;
                live |= (words < 64 ? (UINT64_C(1) << words) - 1 : UINT64_MAX)
                        << __builtin_ctzll(bits);
                total += words;
            }
            vm_side.live_words[block] = live;
            vm_side.destinations[block] = (uint32_t)total;
        }
    }
}

static void plan(Job *job, const VmCompaction *compaction)
{
    job->first_moved = UINT32_MAX;
    for (size_t i = 0; i < job->zones->len; i++) {
        size_t first = g_array_index(job->zones, size_t, i);
        for (size_t block = first; block < first + BLOCKS_PER_ZONE; block++) {
            size_t size = (size_t)vm_side.destinations[block] * WORD;
            if (!size)
                continue;
            const VmObject *from = first_object(block, vm_side.marks[block]);
            const VmObject *to = (VmObject *)compaction->place((const char *)from, size);
            uint64_t run = vm_side.live_words[block] >> vm_encode(from) % 64;
            vm_side.destinations[block] = vm_encode(to);
            if (to != from || run & (run + 1))
                job->first_moved = MIN(job->first_moved, vm_encode(from));
        }
    }
}

VM_INLINE VmRef new_address(VmRef ref)
{
    uint64_t before = vm_side.live_words[ref / 64] & ((UINT64_C(1) << ref % 64) - 1);

    return vm_side.destinations[ref / 64] + (VmRef)__builtin_popcountll(before);
}

VM_INLINE void update_slot(void *job, VmRef *slot)
{
    if (*slot >= ((const Job *)job)->first_moved && vm_zone_of(*slot) & VM_ZONE_MARKABLE)
        *slot = new_address(*slot);
}

typedef struct {
    VmVisitor visitor;
    Job *job;
} RootUpdater;

static void update_root(VmVisitor *visitor, VmRef *slot)
{
    update_slot(((RootUpdater *)visitor)->job, slot);
}

/* Adjacent objects that stay adjacent are moved at once. */
typedef struct {
    char *from, *to;
    size_t size;
} Run;

static void move_runs(Job *job, const Run *runs, size_t count)
{
    for (const Run *run = runs; run < runs + count; run++) {
        if (run->to != run->from) {
            memmove(run->to, run->from, run->size);
            job->moved_bytes += run->size;
        }
    }
}

/* Zones are updated in parallel, but move in order, as each may land on the ones before. */
static void update_and_move(void *context, G_GNUC_UNUSED uint32_t worker)
{
    Job *job = context;
    g_autofree Run *runs = g_new(Run, VM_ZONE_SIZE / WORD + 1);

    for (size_t index, first; claim_zone(job, &index, &first);) {
        Run *last = runs;
        *last = (Run){0};
        for (size_t block = first; block < first + BLOCKS_PER_ZONE; block++) {
            for (EACH_MARKED(bits, block)) {
                VmObject *object = first_object(block, bits);
                char *to = (char *)vm_decode(new_address(vm_encode(object)));
                vm_scan_object(NULL, object, vm_class_of(object), update_slot, job);
                if ((uintptr_t)last->from + last->size != (uintptr_t)object ||
                    last->to + last->size != to)
                    *++last = (Run){(char *)object, to, 0};
                last->size += size_of(object);
            }
        }
        for (uint32_t rounds = 0; job->moved_zones != index;)
            vm_spin(&rounds);
        move_runs(job, runs + 1, (size_t)(last - runs));
        job->moved_zones = index + 1;
    }
}

static void ignore_slot(G_GNUC_UNUSED void *context, G_GNUC_UNUSED VmRef *slot)
{
}

size_t vm_compact(const VmCompaction *compaction)
{
    const VmSpan *spans = compaction->spans, *end = spans + compaction->span_count;
    g_autoptr(GArray) zones = g_array_new(FALSE, FALSE, sizeof(size_t));
    Job job = {.zones = zones};
    RootUpdater roots = {{update_root}, &job};

    for (const VmSpan *span = spans; span < end; span++)
        vm_set_zones(*span, VM_ZONE_MARKABLE);
    vm_marker_end(vm_marker_begin(compaction->cause));
    for (const VmSpan *span = spans; span < end; span++)
        for (const char *at = span->start; at < span->end; at += VM_ZONE_SIZE)
            if (vm_side.marked_size[INDEX(at, VM_ZONE_SHIFT)])
                g_array_append_vals(zones, &(size_t){INDEX(at, BLOCK_SHIFT)}, 1);
    vm_run_workers(measure, &job);
    plan(&job, compaction);
    vm_visit_roots(NULL, &roots.visitor);
    vm_visit_weak_roots(&roots.visitor);
    job.claimed = 0;
    vm_run_workers(update_and_move, &job);
    for (const VmSpan *span = spans; span < end; span++) {
        vm_clear_marks(*span);
        vm_set_zones(*span, 0);
        if (span->start < span->end)
            vm_harvest_cards(*span, ignore_slot, NULL);
    }
    return job.moved_bytes;
}
