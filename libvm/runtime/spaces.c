#include "runtime/spaces.h"
#include "runtime/loaders.h"
#include "runtime/log.h"
#include "runtime/plugins.h"

VmSurvey vm_before_collection, vm_after_collection;

static GMutex peak_lock;
static VmSpace peaks[VM_MAX_SPACES + 1];
static uint64_t freed_bytes;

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

void vm_survey_before_collection(void)
{
    vm_before_collection = vm_survey();
}

void vm_survey_after_collection(void)
{
    vm_after_collection = vm_survey();
    for (size_t i = 0; i + 1 < vm_after_collection.count; i++)
        freed_bytes += vm_before_collection.spaces[i].used - vm_after_collection.spaces[i].used;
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

uint64_t vm_freed_bytes(void)
{
    return freed_bytes;
}
