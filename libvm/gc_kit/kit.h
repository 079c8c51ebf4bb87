/* What the parts of the kit share: side tables, worker threads and work sharing. */
#pragma once
#include <jvmkit/gc_kit.h>

/* Each is indexed by an address, shifted right. For free memory, each may be zeroed at will. */
typedef struct {
    uint8_t *cards;
    _Atomic uint64_t *card_slots;  /* a bit for each 4 bytes */
    _Atomic uint64_t *marks;       /* a bit for each 8 bytes, set where a live object starts */
    uint64_t *live_words;          /* the same for all its words in that block, while compacting */
    uint32_t *destinations;        /* for each block, while compacting */
    _Atomic uint32_t *marked_size; /* for each zone, in words */
} VmSideTables;

enum {
    CARD_SHIFT = 12,
    SLOT_WORD_SHIFT = 8, /* the heap that one word of card_slots covers */
    BLOCK_SHIFT = 9,     /* the heap that one word of marks covers */
};

extern VmSideTables vm_side;

#define INDEX(address, shift) ((uintptr_t)(address) >> (shift))

/* Zeroes the entries of a side table for a span that starts and ends at zones' edges. */
#define CLEAR_SIDE(table, span, shift)                      \
    memset((void *)&(table)[INDEX((span).start, shift)], 0, \
           (vm_span_size(span) >> (shift)) * sizeof *(table))

VM_INLINE uint8_t zone_at(const void *address)
{
    return vm_zones[INDEX(address, VM_ZONE_SHIFT)];
}

/* cards.c */

void vm_remember_slot(const VmRef *slot);
/* Cleans the cards of a span of whole zones, and shows the slots that they remembered. */
void vm_harvest_cards(VmSpan span, VmSlotFunction visit, void *context);

/* workers.c */

enum { MAX_WORKERS = 64 };

uint32_t vm_worker_count(void);

/* Runs `task` as worker 0, and on each other worker that is woken and comes before that returns. */
void vm_run_workers(void (*task)(void *context, uint32_t worker), void *context);
/* For worker 0, once it has seen that the task is long enough to share. */
void vm_wake_workers(void);

/* One round of a loop that waits for another worker. */
void vm_spin(uint32_t *rounds);

/* work.c */

typedef struct {
    uint64_t *items;
    size_t count, capacity;
} WorkStack;

void vm_work_grow(WorkStack *stack);

VM_INLINE void work_push(WorkStack *stack, uint64_t item)
{
    if (VM_UNLIKELY(stack->count == stack->capacity))
        vm_work_grow(stack);
    stack->items[stack->count++] = item;
}

/* Workers keep to their own stacks, and give half to the pool when another has run dry. */
typedef struct {
    GMutex lock;
    WorkStack shared;
    uint32_t busy;
    _Atomic bool has_work, is_done;
    _Alignas(64) _Atomic bool is_hungry;
} WorkPool;

/* Worker 0 counts as busy from the start. */
#define WORK_POOL_INIT ((WorkPool){.busy = 1})

/* For the other workers. False when the work is over. */
bool vm_pool_join(WorkPool *pool);
void vm_pool_donate(WorkPool *pool, WorkStack *stack);
/* Waits for work for an empty stack. False when every worker has run dry. */
bool vm_pool_refill(WorkPool *pool, WorkStack *stack);

VM_INLINE void pool_share(WorkPool *pool, WorkStack *stack)
{
    /* Handing over less than this costs more than doing it. */
    enum { LEAST_TO_SHARE = 8 };

    if (VM_UNLIKELY(atomic_load_explicit(&pool->is_hungry, memory_order_relaxed)) &&
        stack->count >= LEAST_TO_SHARE)
        vm_pool_donate(pool, stack);
}

/* Holds popped items for a few steps, while the memory that they need is prefetched. */
enum { PIPE_LENGTH = 32 };

typedef struct {
    uint64_t items[PIPE_LENGTH];
    uint32_t in, out;
} Pipe;

/* Its first fields may lie in the line after its header's. */
VM_INLINE void prefetch_object(VmRef ref)
{
    __builtin_prefetch(vm_decode(ref));
    __builtin_prefetch((const char *)vm_decode(ref) + 32);
}

VM_INLINE bool pipe_has_room(const Pipe *pipe)
{
    return pipe->in - pipe->out < PIPE_LENGTH;
}

VM_INLINE bool pipe_is_empty(const Pipe *pipe)
{
    return pipe->in == pipe->out;
}

VM_INLINE void pipe_put(Pipe *pipe, uint64_t item)
{
    pipe->items[pipe->in++ % PIPE_LENGTH] = item;
}

VM_INLINE uint64_t pipe_take(Pipe *pipe)
{
    return pipe->items[pipe->out++ % PIPE_LENGTH];
}
