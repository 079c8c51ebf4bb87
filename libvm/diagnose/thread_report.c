#include "diagnose/thread_report.h"
#include "diagnose/census.h"
#include "jdk/host.h"
#include "jdk/thread_dump.h"
#include "jdk/thread_list.h"
#include "runtime/loaders.h"
#include "runtime/options.h"

static void add_if_owned(VmObject *object, void *owners)
{
    VmObject *owner = vm_synchronizer_owner(object);

    if (!owner)
        return;
    if (!g_hash_table_contains(owners, owner))
        g_hash_table_insert(owners, owner, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(owners, owner), object);
}

GHashTable *vm_owned_synchronizers(void)
{
    GHashTable *owners = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(VmCensus) census = vm_census_take();

    vm_census_each(census, add_if_owned, owners);
    return owners;
}

static void write_synchronizers(VmLines out, const GPtrArray *owned)
{
    vm_write_line(out, "   Locked ownable synchronizers:");
    for (guint i = 0; owned && i < owned->len; i++)
        vm_write_lock(out, "", owned->pdata[i]);
    if (!owned)
        vm_write_line(out, "\t- None");
    g_string_append_c(out.text, '\n');
}

static void write_deadlock(VmLines out, const GPtrArray *cycle)
{
    g_string_append(out.text, "Found one Java-level deadlock:\n=============================\n");
    for (guint i = 0; i < cycle->len; i++) {
        const VmThreadRecord *record = cycle->pdata[i];
        const VmObject *awaited = vm_awaited_by(record);
        g_autofree char *type = vm_class_name(vm_class_of(awaited));
        vm_write_line(out, "\"%s\":", vm_thread_name(vm_decode(record->thread.object)).text);
        vm_write_line(out, "  waiting %s 0x%016lx (a %s),",
                      vm_is_parked(record) ? "for ownable synchronizer" : "to lock monitor",
                      (uintptr_t)awaited, type);
        vm_write_line(out, "  which is held by \"%s\"",
                      vm_thread_name(vm_obstacle_of(record)).text);
    }
    g_string_append_c(out.text, '\n');
}

static void write_deadlocks(VmLines out)
{
    g_autoptr(GPtrArray) cycles = vm_find_deadlocks(true);

    for (guint i = 0; i < cycles->len; i++)
        write_deadlock(out, cycles->pdata[i]);
    if (cycles->len)
        vm_write_line(out, "Found %u deadlock%s.", cycles->len, cycles->len == 1 ? "" : "s");
}

void vm_describe_threads(VmThread *thread, GString *text, bool with_synchronizers)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%F %T");
    VmLines out = {.text = text};

    g_string_append_printf(text, "%s\nFull thread dump %s (%s %s):\n\n", date,
                           vm_property("java.vm.name"), vm_property("java.vm.version"),
                           vm_property("java.vm.info"));
    vm_stop_world(thread);
    g_autoptr(GHashTable) owners = with_synchronizers ? vm_owned_synchronizers() : NULL;
    g_autoptr(GPtrArray) threads = vm_live_threads();
    for (guint i = 0; i < threads->len; i++) {
        const VmThread *target = threads->pdata[i];
        vm_write_thread(out, target);
        g_string_append_c(text, '\n');
        if (owners)
            write_synchronizers(out, g_hash_table_lookup(owners, vm_decode(target->object)));
    }
    write_deadlocks(out);
    vm_resume_world();
}

void vm_print_thread_dump(VmThread *thread)
{
    g_autoptr(GString) text = g_string_new(NULL);

    vm_describe_threads(thread, text, false);
    vm_enter_safe(thread); /* the reader may be slow */
    vm_print(stdout, "%s", text->str);
    vm_leave_safe(thread);
}
