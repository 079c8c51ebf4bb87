#include "gc_kit/kit.h"

enum { INITIAL_CAPACITY = 1024 };

void vm_work_grow(WorkStack *stack)
{
    stack->capacity = MAX(stack->capacity * 2, INITIAL_CAPACITY);
    stack->items = g_renew(uint64_t, stack->items, stack->capacity);
}

bool vm_pool_join(WorkPool *pool)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);

    pool->busy += !pool->is_done;
    return !pool->is_done;
}

/* The oldest items lie nearest the roots, and so tend to lead to the most work. */
void vm_pool_donate(WorkPool *pool, WorkStack *stack)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    size_t half = stack->count / 2;

    for (size_t i = 0; i < half; i++)
        work_push(&pool->shared, stack->items[i]);
    stack->count -= half;
    memmove(stack->items, stack->items + half, stack->count * sizeof *stack->items);
    pool->is_hungry = false;
    pool->has_work = true;
}

static bool try_take(WorkPool *pool, WorkStack *stack, bool was_busy)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);

    pool->busy -= was_busy;
    if (!pool->has_work) {
        pool->is_done = pool->busy == 0;
        pool->is_hungry = !pool->is_done;
        return false;
    }
    WorkStack empty = *stack;
    *stack = pool->shared;
    pool->shared = empty;
    pool->has_work = false;
    pool->busy++;
    return true;
}

bool vm_pool_refill(WorkPool *pool, WorkStack *stack)
{
    for (bool was_busy = true; !try_take(pool, stack, was_busy); was_busy = false) {
        for (uint32_t rounds = 0; pool->is_hungry;)
            vm_spin(&rounds);
        if (pool->is_done)
            return false;
    }
    return true;
}
