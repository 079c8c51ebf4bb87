#include "diagnose/queries.h"
#include "diagnose/thread_report.h"
#include "jdk/thread_dump.h"
#include "jdk/thread_list.h"
#include "runtime/calls.h"
#include "runtime/loaders.h"
#include "runtime/text.h"

static void put_summary(GVariantBuilder *out, const VmThreadRecord *record)
{
    const VmObject *object = vm_decode(record->thread.object);

    vm_put_int(out, "id", vm_thread_id(object));
    vm_put(out, "name",
           vm_taken_text(vm_string_to_mutf8(vm_load_ref(object, vm_offsets.thread_name))));
    vm_put_text(out, "state", vm_state_name(object));
    vm_put_bool(out, "daemon", record->is_daemon);
    vm_put_int(out, "cpu_nanos", vm_cpu_time(record));
    vm_put_int(out, "allocated_bytes", (int64_t)record->allocated_bytes);
}

GVariant *vm_thread_summaries(VmThread *thread)
{
    GVariantBuilder list = VM_EMPTY_LIST;

    vm_stop_world(thread);
    g_autoptr(GPtrArray) threads = vm_live_threads();
    for (guint i = 0; i < threads->len; i++) {
        GVariantBuilder summary = VM_EMPTY_RECORD;
        put_summary(&summary, threads->pdata[i]);
        vm_append(&list, g_variant_builder_end(&summary));
    }
    vm_resume_world();
    return g_variant_builder_end(&list);
}

static GVariant *lock_value(const VmObject *object)
{
    if (!object)
        return vm_text_value(NULL);
    GVariantBuilder record = VM_EMPTY_RECORD;
    vm_put(&record, "class", vm_taken_text(vm_class_name(vm_class_of(object))));
    vm_put(&record, "address", vm_taken_text(g_strdup_printf("0x%lx", (uintptr_t)object)));
    return g_variant_builder_end(&record);
}

static GVariant *frame_record(const VmThread *thread, const VmFrame *frame)
{
    const VmClass *owner = vm_method_owner(frame->method);
    CfText file = vm_source_file(owner);
    GVariantBuilder record = VM_EMPTY_RECORD, locks = VM_EMPTY_LIST;

    vm_put(&record, "class", vm_taken_text(vm_class_name(owner)));
    vm_put_text(&record, "method", frame->method->lk.name->text);
    vm_put(&record, "file", vm_taken_text(g_strndup(file.bytes, file.length)));
    vm_put_int(&record, "line", vm_line(frame));
    vm_put_bool(&record, "native", vm_is_native(frame->method));
    for (const VmLock *lock = thread->lock_top - 1; lock >= thread->lock_base; lock--)
        if (lock->frame == frame->slots && lock->object != vm_record(thread)->released)
            vm_append(&locks, lock_value(vm_decode(lock->object)));
    vm_put(&record, "locked", g_variant_builder_end(&locks));
    return g_variant_builder_end(&record);
}

/* The threads of a pool stand at the same places, and a record is slow to build while the world
 * is stopped. `known` has those of the frames that hold no lock. */
static GVariant *shared_frame_record(GHashTable *known, const VmThread *thread,
                                     const VmFrame *frame)
{
    void *place = (void *)((uintptr_t)frame->method << 32 | (uint32_t)frame->bci);

    for (const VmLock *lock = thread->lock_base; lock < thread->lock_top; lock++)
        if (lock->frame == frame->slots)
            return frame_record(thread, frame);
    if (!g_hash_table_contains(known, place)) {
        GVariant *record = g_variant_ref_sink(frame_record(thread, frame));
        g_variant_get_data(record); /* serialises it, once */
        g_hash_table_insert(known, place, record);
    }
    return g_hash_table_lookup(known, place);
}

static void put_stack(GVariantBuilder *out, const VmThread *thread, GHashTable *known)
{
    GVariantBuilder stack = VM_EMPTY_LIST;
    int64_t depth = 0;

    for (VmFrames frames = vm_frames(thread); vm_frames_next(&frames); depth++)
        if (depth < VM_MOST_DUMPED_FRAMES)
            vm_append(&stack, shared_frame_record(known, thread, &frames.frame));
    vm_put_int(out, "depth", depth);
    vm_put(out, "frames", g_variant_builder_end(&stack));
}

static void put_synchronizers(GVariantBuilder *out, const GPtrArray *owned)
{
    GVariantBuilder list = VM_EMPTY_LIST;

    for (guint i = 0; owned && i < owned->len; i++)
        vm_append(&list, lock_value(owned->pdata[i]));
    vm_put(out, "synchronizers", g_variant_builder_end(&list));
}

static bool is_deadlocked(const GPtrArray *cycles, const VmThreadRecord *record)
{
    for (guint i = 0; i < cycles->len; i++)
        if (g_ptr_array_find(cycles->pdata[i], record, NULL))
            return true;
    return false;
}

bool vm_query_threads(VmClient *client, GError **error G_GNUC_UNUSED)
{
    vm_stop_world(client->thread);
    g_autoptr(GPtrArray) threads = vm_live_threads(), cycles = vm_find_deadlocks(true);
    g_autoptr(GHashTable) owners =
        vm_switch_argument(client, "-locks") ? vm_owned_synchronizers() : NULL;
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_variant_unref);
    for (guint i = 0; i < threads->len; i++) {
        const VmThreadRecord *record = threads->pdata[i];
        const VmObject *obstacle = vm_obstacle_of(record);
        GVariantBuilder out = VM_EMPTY_RECORD;
        put_summary(&out, record);
        vm_put(&out, "waits_for", lock_value(vm_awaited_by(record)));
        vm_put(&out, "held_by",
               obstacle ? g_variant_new_int64(vm_thread_id(obstacle)) : vm_text_value(NULL));
        vm_put_bool(&out, "deadlocked", is_deadlocked(cycles, record));
        put_stack(&out, &record->thread, known);
        if (owners)
            put_synchronizers(&out, g_hash_table_lookup(owners, vm_decode(record->thread.object)));
        vm_reply(client, g_variant_builder_end(&out));
    }
    vm_resume_world();
    return true;
}
