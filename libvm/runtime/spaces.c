#include "runtime/spaces.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/options.h"
#include "runtime/plugins.h"

static GMutex peak_lock;
static VmSpace peaks[VM_MAX_SPACES + 1];

/* Only a collection shrinks a space, so a survey before each one misses no peak. */
static void raise_peaks(const VmSurvey *survey)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&peak_lock);

    for (size_t i = 0; i < survey->count; i++) {
        const VmSpace *now = &survey->spaces[i];
        peaks[i] = (VmSpace){now->name, MAX(now->used, peaks[i].used),
                             MAX(now->committed, peaks[i].committed), now->limit};
    }
}

VmSurvey vm_survey(void)
{
    VmSurvey survey = {.nanos = vm_nano_time()};
    VmMetaspaceUsage metaspace = vm_metaspace_usage();

    survey.count = vm_gc->list_spaces(survey.spaces);
    survey.spaces[survey.count++] =
        (VmSpace){"Metaspace", metaspace.used, metaspace.committed, metaspace.limit};
    raise_peaks(&survey);
    return survey;
}

static VmSpace total(const VmSpace *spaces, size_t count)
{
    VmSpace sum = {.name = "heap"};

    for (size_t i = 0; i < count; i++) {
        sum.used += spaces[i].used;
        sum.committed += spaces[i].committed;
        sum.limit += spaces[i].limit;
    }
    sum.limit = MIN(sum.limit, vm_span_size(vm_options.heap.reserved));
    return sum;
}

VmSpace vm_heap_total(const VmSurvey *survey)
{
    return total(survey->spaces, survey->count - 1);
}

VmSpace vm_heap_usage(void)
{
    VmSpace spaces[VM_MAX_SPACES];

    return total(spaces, vm_gc->list_spaces(spaces));
}

VmSpace vm_space_peak(size_t index)
{
    vm_survey();
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&peak_lock);
    return peaks[index];
}

void vm_space_reset_peak(size_t index)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&peak_lock);
    peaks[index] = (VmSpace){0};
}
