/* The class loaders. It reaches no safepoint, so their addresses can serve as keys. */
#include "diagnose/queries.h"
#include "jdk/known.h"
#include "jdk/peek.h"
#include "runtime/arenas.h"
#include "runtime/text.h"

typedef struct {
    int64_t classes, metadata_size;
    GHashTable *sources;
} Totals;

char *vm_loader_id(VmObject *loader)
{
    return loader ? g_strdup_printf("%x", vm_identity_hash(loader)) : g_strdup("boot");
}

static void free_totals(void *totals)
{
    g_hash_table_unref(((Totals *)totals)->sources);
    g_free(totals);
}

static VmObject *parent_of(const VmObject *loader)
{
    return loader ? vm_load_ref(loader, vm_offsets.loader_parent) : NULL;
}

/* The VM has no record of a loader that has only ever been a parent, so ancestors are added. */
static Totals *totals_of(GHashTable *loaders, VmObject *loader)
{
    for (VmObject *at = loader; !g_hash_table_contains(loaders, at); at = parent_of(at)) {
        Totals totals = {.sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
        g_hash_table_insert(loaders, at, g_memdup2(&totals, sizeof totals));
    }
    return g_hash_table_lookup(loaders, loader);
}

static void add_arena(GHashTable *loaders, const VmArena *arena)
{
    const VmClass *first = arena->classes;
    const VmLoader *loader = first ? first->loader : arena->loader;

    if (!loader)
        return;
    Totals *totals = totals_of(loaders, vm_deref(loader->object));
    totals->metadata_size += (int64_t)arena->size;
    for (const VmClass *cls = first; cls; cls = cls->next_in_arena) {
        char *source = cls->type == 'L' ? vm_class_source(cls) : NULL;
        totals->classes += cls->type == 'L';
        if (source)
            g_hash_table_add(totals->sources, source);
    }
}

static GVariant *loader_record(VmObject *loader, const Totals *totals)
{
    GVariantBuilder record = VM_EMPTY_RECORD, path = VM_EMPTY_LIST, sources = VM_EMPTY_LIST;
    g_auto(GStrv) entries = vm_search_path(loader);
    g_autoptr(GList) sorted =
        g_list_sort(g_hash_table_get_keys(totals->sources), (GCompareFunc)strcmp);
    const VmObject *name = loader ? vm_load_ref(loader, vm_offsets.loader_name) : NULL;

    vm_put(&record, "id", vm_taken_text(vm_loader_id(loader)));
    vm_put(&record, "parent", vm_taken_text(loader ? vm_loader_id(parent_of(loader)) : NULL));
    vm_put(&record, "name", vm_taken_text(vm_string_to_mutf8(name)));
    vm_put(&record, "class", vm_taken_text(loader ? vm_class_name(vm_class_of(loader)) : NULL));
    vm_put_int(&record, "classes", totals->classes);
    vm_put_int(&record, "metadata_bytes", totals->metadata_size);
    for (char **entry = entries; *entry; entry++)
        vm_append(&path, vm_text_value(*entry));
    for (const GList *source = sorted; source; source = source->next)
        vm_append(&sources, vm_text_value(source->data));
    vm_put(&record, "search_path", g_variant_builder_end(&path));
    vm_put(&record, "sources", g_variant_builder_end(&sources));
    return g_variant_builder_end(&record);
}

static void reply_with_loader(void *loader, void *totals, void *client)
{
    vm_reply(client, loader_record(loader, totals));
}

bool vm_query_loaders(VmClient *client, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) loaders = g_hash_table_new_full(NULL, NULL, NULL, free_totals);

    for (const VmArena *arena = vm_arenas; arena; arena = arena->next)
        add_arena(loaders, arena);
    g_hash_table_foreach(loaders, reply_with_loader, client);
    return true;
}
