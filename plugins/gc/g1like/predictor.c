/* How long a pause will take: its work, times a cost that is learnt from earlier pauses. */
#include "g1like.h"

enum {
    /* A remembered slot costs a cache miss or two, as does copying this many bytes. */
    BYTES_PER_SLOT = 32,
    /* Pauses vary, and the goal is for the longest of them. */
    GOAL_SHARE_PERCENT = 40,
    /* A pause with less work than this is mostly overhead, and so only bounds the cost. */
    LEAST_TELLING_WORK = 256 << 10,
};

static double nanos_per_work = 1.5;
static double work_per_eden_byte = 1;

/* Bad news counts at once, and good news by degrees. */
static void update(double *estimate, double observed)
{
    *estimate += (observed - *estimate) * (observed > *estimate ? 0.7 : 0.15);
}

double g1_work(size_t copied, size_t slots)
{
    return (double)(copied + slots * BYTES_PER_SLOT);
}

double g1_affordable_work(void)
{
    return heap.config->pause_goal_millis * 1e6 * GOAL_SHARE_PERCENT / 100 / nanos_per_work;
}

double g1_young_work(size_t eden)
{
    /* Survival can jump at any time, so a long calm must not make eden boundless. */
    return (double)(eden * heap.region_size) * MAX(work_per_eden_byte, 0.05);
}

void g1_learn(const VmEvacuation *done, size_t eden, double old_work, int64_t nanos)
{
    double work = g1_work(done->copied, done->slots_visited);

    if (eden && eden * 2 >= heap.eden_target)
        update(&work_per_eden_byte, MAX(work - old_work, 0) / (double)(eden * heap.region_size));
    /* One stall, as when the system runs something else, is no reason to shrink eden to nothing. */
    double cost = MIN((double)nanos / MAX(work, 1), nanos_per_work * 2);
    if ((work >= LEAST_TELLING_WORK || cost < nanos_per_work) && !heap.config->is_deterministic)
        update(&nanos_per_work, cost);
}
