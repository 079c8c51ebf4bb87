/* Reports calls until the client hangs up. The calling threads only render and queue them, so a
 * client that stops reading loses calls and never holds up the program. */
#include "diagnose/queries.h"
#include "jdk/boot.h"
#include "jdk/thread_dump.h"
#include "jdk/thread_list.h"
#include "runtime/loaders.h"
#include "runtime/watch.h"
#include <jvmkit/descriptor.h>

enum { MOST_METHODS = 1000, MOST_QUEUED = 4096, SEND_NANOS = 10000000 };

typedef struct {
    uint32_t depth;
    int64_t least_nanos;
    bool wants_failures_only, wants_receiver;
    GAsyncQueue *calls;
    _Atomic int64_t lost;
} Watch;

static void put_arguments(GVariantBuilder *record, const Watch *watch, const VmWatchedCall *call)
{
    const VmValue *argument = call->arguments;
    GVariantBuilder list = VM_EMPTY_LIST;

    if (!vm_is_static(call->method) && watch->wants_receiver)
        vm_put(record, "receiver", vm_render('L', *argument, watch->depth));
    argument += !vm_is_static(call->method);
    for (CfParameters p = cf_parameters(lk_text(call->method->lk.descriptor));
         cf_parameters_next(&p); argument += cf_type_slots(p.type.bytes[0]))
        vm_append(&list, vm_render(p.type.bytes[0], *argument, watch->depth));
    vm_put(record, "arguments", g_variant_builder_end(&list));
}

static void on_call(VmThread *thread, const VmWatcher *watcher, const VmWatchedCall *call)
{
    Watch *watch = watcher->context;

    if (call->nanos < watch->least_nanos || (watch->wants_failures_only && !call->exception))
        return;
    if (g_async_queue_length(watch->calls) >= MOST_QUEUED) {
        watch->lost++;
        return;
    }
    GVariantBuilder record = VM_EMPTY_RECORD;
    vm_put_method(&record, call->method);
    vm_put_text(&record, "thread", vm_thread_name(vm_decode(thread->object)).text);
    vm_put_int(&record, "start_millis",
               vm_start_epoch_millis + (call->start_nanos - vm_start_nanos) / 1000000);
    vm_put_int(&record, "nanos", call->nanos);
    put_arguments(&record, watch, call);
    if (call->exception)
        vm_put(&record, "exception", vm_render_object(vm_decode(call->exception), watch->depth));
    else if (call->method->return_type != 'V')
        vm_put(&record, "result", vm_render(call->method->return_type, call->result, watch->depth));
    g_async_queue_push(watch->calls, g_variant_ref_sink(g_variant_builder_end(&record)));
}

static void reply_with_count(VmClient *client, const char *key, int64_t count)
{
    GVariantBuilder record = VM_EMPTY_RECORD;

    vm_put_int(&record, key, count);
    vm_reply(client, g_variant_builder_end(&record));
}

static bool send_calls(VmClient *client, Watch *watch)
{
    vm_enter_safe(client->thread); /* nothing here touches the heap */
    for (int count = g_async_queue_length(watch->calls); count > 0; count--)
        vm_reply(client, g_async_queue_pop(watch->calls));
    int64_t lost = atomic_exchange(&watch->lost, 0);
    if (lost)
        reply_with_count(client, "lost", lost);
    vm_leave_safe(client->thread);
    return vm_client_flush(client);
}

/* Leaves only the methods that can be watched. */
static bool choose(GPtrArray *methods, GError **error)
{
    g_autofree char *first = vm_method_name(methods->pdata[0]);
    const char *refusal = vm_watch_refusal(methods->pdata[0]);

    for (guint i = methods->len; i--;)
        if (vm_watch_refusal(methods->pdata[i]))
            g_ptr_array_remove_index_fast(methods, i);
    if (!methods->len)
        return vm_attach_fail(error, "cannot watch %s: %s", first, refusal);
    return methods->len <= MOST_METHODS ||
           vm_attach_fail(error, "%u methods match, and the limit is %d", methods->len,
                          MOST_METHODS);
}

bool vm_query_watch(VmClient *client, GError **error)
{
    g_autoptr(GPtrArray) methods = vm_matching_methods(client, error);
    g_autoptr(GAsyncQueue) calls = g_async_queue_new_full((GDestroyNotify)g_variant_unref);
    Watch watch = {(uint32_t)vm_number_argument(client, "-depth"),
                   vm_number_argument(client, "-nanos"),
                   vm_switch_argument(client, "-failures"),
                   vm_switch_argument(client, "-receiver"),
                   calls,
                   0};
    const VmWatcher watcher = {on_call, &watch};

    if (!methods || !choose(methods, error))
        return false;
    for (guint i = 0; i < methods->len; i++)
        vm_watch_method(client->thread, methods->pdata[i], &watcher);
    reply_with_count(client, "watching", methods->len);
    while (send_calls(client, &watch) && vm_client_wait(client, SEND_NANOS))
        continue;
    for (guint i = 0; i < methods->len; i++)
        vm_unwatch_method(client->thread, methods->pdata[i], &watcher);
    return true;
}
