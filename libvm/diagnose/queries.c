#include "diagnose/queries.h"
#include "jdk/boot.h"
#include "jdk/peek.h"
#include "observe/collections.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/plugins.h"
#include "runtime/spaces.h"
#include <time.h>

static GVariant *space_record(VmSpace space)
{
    GVariantBuilder record = VM_EMPTY_RECORD;

    vm_put_text(&record, "name", space.name);
    vm_put_int(&record, "used", (int64_t)space.used);
    vm_put_int(&record, "committed", (int64_t)space.committed);
    vm_put_int(&record, "limit", (int64_t)space.limit);
    return g_variant_builder_end(&record);
}

static void put_memory(GVariantBuilder *record)
{
    GVariantBuilder spaces = VM_EMPTY_LIST;
    VmSurvey survey = vm_survey();

    for (size_t i = 0; i + 1 < survey.count; i++)
        vm_append(&spaces, space_record(survey.spaces[i]));
    vm_put(record, "heap", space_record(vm_heap_usage()));
    vm_put(record, "spaces", g_variant_builder_end(&spaces));
    vm_put(record, "metaspace", space_record(survey.spaces[survey.count - 1]));
    vm_put(record, "direct", space_record(vm_direct_memory()));
}

static bool query_dashboard(VmClient *client, GError **error G_GNUC_UNUSED)
{
    GVariantBuilder record = VM_EMPTY_RECORD;
    struct timespec cpu = {0};

    vm_put(&record, "threads", vm_thread_summaries(client->thread));
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    vm_put_int(&record, "uptime_nanos", vm_nano_time() - vm_start_nanos);
    vm_put_int(&record, "cpu_nanos", cpu.tv_sec * INT64_C(1000000000) + cpu.tv_nsec);
    vm_put_text(&record, "collector", vm_gc->info.name);
    vm_put_text(&record, "engine", vm_engine->info.name);
    vm_put_int(&record, "collections", (int64_t)vm_tally(VM_TALLY_ALL)->count);
    vm_put_int(&record, "pause_nanos", vm_tally(VM_TALLY_ALL)->pause_nanos);
    vm_put_int(&record, "classes", (int64_t)(vm_loaded_class_count() - vm_unloaded_class_count()));
    vm_put_int(&record, "unloaded_classes", (int64_t)vm_unloaded_class_count());
    put_memory(&record);
    vm_reply(client, g_variant_builder_end(&record));
    return true;
}

static bool query_heap_dump(VmClient *client, GError **error)
{
    VmDumpResult result;

    if (!vm_dump_for_client(client, &result, error))
        return false;
    GVariantBuilder record = VM_EMPTY_RECORD;
    vm_put_text(&record, "file", vm_argument(client, "filename"));
    vm_put_int(&record, "bytes", result.bytes);
    vm_put_int(&record, "nanos", result.nanos);
    vm_put_int(&record, "cut_arrays", result.cut_arrays);
    vm_reply(client, g_variant_builder_end(&record));
    return true;
}

// clang-format off
#define SWITCH(name) {name, VM_SWITCH_VALUE, "false", NULL, 0, 0}
#define NUMBER(name, least, most) {name, VM_NUMBER_VALUE, NULL, NULL, least, most}
#define TEXT(name, fallback) {name, VM_TEXT_VALUE, fallback, NULL, 0, 0}
#define CLASSES TEXT("-loader", ""), TEXT("pattern", NULL)

const VmCommand vm_queries[] = {
    {"dashboard", NULL, query_dashboard, NULL},
    {"threads", NULL, vm_query_threads, VM_PARAMETERS(SWITCH("-locks"))},
    {"loaders", NULL, vm_query_loaders, NULL},
    {"classes", NULL, vm_query_classes, VM_PARAMETERS(SWITCH("-fields"), SWITCH("-subtypes"), CLASSES)},
    {"methods", NULL, vm_query_methods, VM_PARAMETERS(SWITCH("-subtypes"), CLASSES, TEXT("method", "*"))},
    {"bytes", NULL, vm_query_bytes, VM_PARAMETERS(SWITCH("-subtypes"), CLASSES)},
    {"watch", NULL, vm_query_watch,
     VM_PARAMETERS(NUMBER("-depth", 0, 8), NUMBER("-nanos", 0, INT64_MAX), SWITCH("-failures"),
                   SWITCH("-receiver"), SWITCH("-subtypes"), CLASSES, TEXT("method", NULL))},
    {"heapdump", NULL, query_heap_dump, vm_dump_parameters},
    {"profile", NULL, vm_query_profile,
     VM_PARAMETERS(NUMBER("-millis", 1, INT32_MAX), NUMBER("-interval", 1, INT32_MAX),
                   SWITCH("-wall"), SWITCH("-threads"))},
    {NULL},
};
// clang-format on
