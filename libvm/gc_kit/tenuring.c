/* When to promote. Copying an object again is wasted unless it then dies young. */
#include "runtime/options.h"
#include <jvmkit/gc_kit.h>

enum {
    LASTING_PERCENT = 85,      /* of a cohort that survives, for it to count as long-lived */
    WORTH_SPARING = 256 << 10, /* a smaller cohort is copied in no time */
    TRIAL_INTERVAL = 8, /* collections that promote at once, before survivors are tried again */
};

/* The first age at which the survivors would fill more than half their space. */
static uint32_t age_by_room(const VmEvacuation *last, size_t capacity)
{
    uint32_t age = 1;

    for (size_t total = last->kept_by_age[age]; age < VM_MAX_AGE && total <= capacity / 2;)
        total += last->kept_by_age[++age];
    return age;
}

static bool lasts(const VmTenuring *tenuring, const VmEvacuation *last, uint32_t age)
{
    size_t before = tenuring->kept_by_age[age];

    return before && last->bytes_by_age[age] * 100 >= before * LASTING_PERCENT;
}

uint32_t vm_next_tenuring_age(VmTenuring *tenuring, const VmEvacuation *last, size_t capacity)
{
    int32_t chosen = vm_options.heap.tenuring_threshold;
    uint32_t age = age_by_room(last, capacity);

    if (chosen >= 0)
        return MIN(age, (uint32_t)chosen);
    for (uint32_t younger = age; younger; younger--)
        age = lasts(tenuring, last, younger) ? younger : age;
    if (tenuring->kept_by_age[1])
        tenuring->first_survivors_last =
            lasts(tenuring, last, 1) && tenuring->kept_by_age[1] >= WORTH_SPARING;
    memcpy(tenuring->kept_by_age, last->kept_by_age, sizeof tenuring->kept_by_age);
    if (tenuring->first_survivors_last && ++tenuring->skipped_trials % TRIAL_INTERVAL)
        return 0;
    return age;
}
