/* The beans of memory. Each space is a pool; each collector bean manages all but the last,
 * metaspace. */
#include "jdk/boot.h"
#include "jdk/management/management.h"
#include "jdk/objects.h"
#include "observe/collections.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/log.h"
#include "runtime/plugins.h"
#include "runtime/text.h"

/* A collector of several spaces has a second bean, for its pauses that are not full. */
enum { METASPACE_MANAGER, COLLECTOR, YOUNG_COLLECTOR };

/* How the library spells a size that is undefined, and a threshold that is not supported. */
#define UNDEFINED INT64_C(-1)

static size_t metaspace_index(void)
{
    return vm_survey().count - 1;
}

static size_t collector_count(void)
{
    return metaspace_index() > 1 ? 2 : 1;
}

static VmObject *new_pool(VmThread *thread, size_t index)
{
    VM_SCOPE(thread);
    VmSurvey survey = vm_survey();
    VmHandle name =
        vm_root_result(thread, vm_new_string(thread, cf_text(survey.spaces[index].name)));
    VmObject *pool = name ? vm_construct(thread, VM_UPCALL_NEW_MEMORY_POOL, name,
                                         index + 1 < survey.count, UNDEFINED, UNDEFINED)
                          : NULL;

    if (pool)
        VM_FIELD(uint32_t, pool, vm_offsets.pool_index) = (uint32_t)index;
    return pool;
}

/* The extended bean is there unless the module jdk.management has been left out. */
static VmKnownMethod collector_constructor(VmThread *thread)
{
    if (vm_try_load_class(thread, vm_boot_loader,
                          vm_symbol_of("com/sun/management/internal/GarbageCollectorExtImpl")))
        return VM_UPCALL_NEW_EXTENDED_COLLECTOR;
    vm_catch(thread);
    return VM_UPCALL_NEW_COLLECTOR;
}

static VmObject *new_manager(VmThread *thread, size_t index)
{
    VM_SCOPE(thread);
    bool collects = index != METASPACE_MANAGER;
    VmKnownMethod constructor =
        collects ? collector_constructor(thread) : VM_UPCALL_NEW_MEMORY_MANAGER;
    const char *suffix = index == YOUNG_COLLECTOR ? " young" : collector_count() > 1 ? " full" : "";
    g_autofree char *text =
        collects ? g_strconcat(vm_gc->info.name, suffix, NULL) : g_strdup("Metaspace Manager");
    VmHandle name = vm_root_result(thread, vm_new_string(thread, cf_text(text)));

    return name ? vm_construct(thread, constructor, name) : NULL;
}

/* The beans of one kind. Each is made once, and kept for good. */
typedef struct {
    VmKnownClass interface;
    VmObject *(*make)(VmThread *thread, size_t index);
    _Atomic(VmHandle) made[VM_MAX_SPACES + 1];
} Beans;

static Beans pools = {.interface = VM_MEMORY_POOL_BEAN, .make = new_pool};
static Beans managers = {.interface = VM_MEMORY_MANAGER_BEAN, .make = new_manager};

static VmObject *bean(VmThread *thread, Beans *beans, size_t index)
{
    const VmObject *object = beans->made[index] ? NULL : beans->make(thread, index);
    VmHandle none = NULL;

    if (object)
        atomic_compare_exchange_strong(&beans->made[index], &none,
                                       vm_loader_keep(vm_boot_loader, object));
    return vm_deref(beans->made[index]);
}

static VmValue bean_array(VmThread *thread, Beans *beans, size_t first, size_t count)
{
    VmHandle array = vm_new_blank_array(thread, beans->interface, count);

    for (size_t i = 0; array && i < count; i++)
        if (!vm_set_element(thread, array, i, bean(thread, beans, first + i)))
            return VM_VOID;
    return vm_object_value(vm_deref(array));
}

static size_t pool_index(const VmValue *args)
{
    return VM_FIELD(uint32_t, vm_decode(args[0].ref), vm_offsets.pool_index);
}

static VmValue all_pools(VmThread *thread, VmValue *args G_GNUC_UNUSED)
{
    return bean_array(thread, &pools, 0, vm_survey().count);
}

static VmValue all_managers(VmThread *thread, VmValue *args G_GNUC_UNUSED)
{
    return bean_array(thread, &managers, 0, 1 + collector_count());
}

static VmValue pools_of_manager(VmThread *thread, VmValue *args)
{
    if (vm_decode(args[0].ref) != vm_deref(managers.made[METASPACE_MANAGER]))
        return bean_array(thread, &pools, 0, metaspace_index());
    return bean_array(thread, &pools, metaspace_index(), 1);
}

static VmValue managers_of_pool(VmThread *thread, VmValue *args)
{
    if (pool_index(args) == metaspace_index())
        return bean_array(thread, &managers, METASPACE_MANAGER, 1);
    return bean_array(thread, &managers, COLLECTOR, collector_count());
}

/* Threads allocate while a space is read, yet the constructor insists on figures that agree. */
static VmObject *new_usage(VmThread *thread, VmSpace space)
{
    size_t committed = MAX(space.committed, space.used);

    return vm_construct(thread, VM_UPCALL_NEW_MEMORY_USAGE, UNDEFINED, (int64_t)space.used,
                        (int64_t)committed, (int64_t)MAX(space.limit, committed));
}

static VmValue total_usage(VmThread *thread, VmValue *args)
{
    VmSpace space = args[1].i ? vm_heap_usage() : vm_survey().spaces[metaspace_index()];

    return vm_object_value(new_usage(thread, space));
}

static VmValue pool_usage(VmThread *thread, VmValue *args)
{
    return vm_object_value(new_usage(thread, vm_survey().spaces[pool_index(args)]));
}

static VmValue peak_usage(VmThread *thread, VmValue *args)
{
    return vm_object_value(new_usage(thread, vm_space_peak(pool_index(args))));
}

static VmValue reset_peak_usage(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    vm_space_reset_peak(pool_index(args));
    return VM_VOID;
}

/* Null for a pool that is not collected. */
static VmValue collection_usage(VmThread *thread, VmValue *args)
{
    size_t index = pool_index(args);

    if (index == metaspace_index())
        return VM_VOID;
    VmSpace space = vm_tally(VM_TALLY_ALL)->last.after.spaces[index];
    space.limit = vm_survey().spaces[index].limit;
    return vm_object_value(new_usage(thread, space));
}

static bool fill_usages(VmThread *thread, VmHandle array, const VmSurvey *survey)
{
    for (size_t i = 0; i < survey->count; i++)
        if (!vm_set_element(thread, array, i, new_usage(thread, survey->spaces[i])))
            return false;
    return true;
}

static int64_t uptime_millis(const VmSurvey *survey)
{
    return (survey->nanos - vm_start_nanos) / 1000000;
}

static const VmTally *tally_of(VmRef collector)
{
    if (vm_decode(collector) == vm_deref(managers.made[YOUNG_COLLECTOR]))
        return vm_tally(VM_TALLY_OTHERS);
    return vm_tally(collector_count() > 1 ? VM_TALLY_FULL : VM_TALLY_ALL);
}

static VmValue last_gc_info(VmThread *thread, VmValue *args)
{
    VmHandle builder = &args[0].ref, extras = &args[3].ref;
    VmHandle before_array = &args[5].ref, after_array = &args[6].ref;
    const VmTally *tally = tally_of(args[1].ref);
    const VmSurvey before = tally->last.before, after = tally->last.after;
    int64_t number = (int64_t)tally->count;

    if (!number || !fill_usages(thread, before_array, &before) ||
        !fill_usages(thread, after_array, &after))
        return VM_VOID;
    return vm_object_value(vm_construct(thread, VM_UPCALL_NEW_GC_INFO, builder, number,
                                        uptime_millis(&before), uptime_millis(&after), before_array,
                                        after_array, extras));
}

VM_GETTER(no_extras, VM_VOID)

static VmValue collection_count(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    return vm_long((int64_t)tally_of(args[0].ref)->count);
}

static VmValue collection_time(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    return vm_long(tally_of(args[0].ref)->pause_nanos / 1000000);
}

static VmValue log_collections(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    vm_log_show(VM_LOG_GC, args[1].i);
    return VM_VOID;
}

const VmBinding vm_memory_bean_bindings[] = {
    {"getMemoryPools0", .builtin = all_pools},
    {"getMemoryManagers0", .builtin = all_managers},
    {"getMemoryUsage0", .builtin = total_usage},
    {"setVerboseGC", .builtin = log_collections},
    {NULL},
};

const VmBinding vm_memory_pool_bindings[] = {
    {"getMemoryManagers0", .builtin = managers_of_pool},
    {"getUsage0", .builtin = pool_usage},
    {"getPeakUsage0", .builtin = peak_usage},
    {"resetPeakUsage0", .builtin = reset_peak_usage},
    {"getCollectionUsage0", .builtin = collection_usage},
    {NULL},
};

const VmBinding vm_memory_manager_bindings[] = {
    {"getMemoryPools0", .builtin = pools_of_manager},
    {NULL},
};

const VmBinding vm_collector_bindings[] = {
    {"getCollectionCount", .builtin = collection_count},
    {"getCollectionTime", .builtin = collection_time},
    {NULL},
};

const VmBinding vm_gc_info_bindings[] = {
    {"getNumGcExtAttributes", .builtin = no_extras},
    {"fillGcAttributeInfo", .builtin = no_extras},
    {"getLastGcInfo0", .builtin = last_gc_info},
    {NULL},
};
