#include "hierarchy.h"
#include "common/levels.h"

struct VfClass {
    const CfClass *file;
    const VfClass *super;
    const VfClass **interfaces;
    bool is_complete;
};

static guint hash_name(const void *key)
{
    const CfText *name = key;
    guint hash = 0;

    for (uint32_t i = 0; i < name->length; i++)
        hash = hash * 31 + (uint8_t)name->bytes[i];
    return hash;
}

static gboolean equal_names(const void *a, const void *b)
{
    return cf_text_equal(*(const CfText *)a, *(const CfText *)b);
}

static CfText *keep(const Hierarchy *hierarchy, CfText name)
{
    CfText *key = cf_arena_array(hierarchy->arena, CfText, 1);

    *key = name;
    return key;
}

const char *hierarchy_failure(const Hierarchy *hierarchy, CfText name)
{
    return g_hash_table_lookup(hierarchy->failures, &name);
}

/* Takes `why`, and gives NULL. */
static const VfClass *fail(const Hierarchy *hierarchy, CfText name, char *why)
{
    g_hash_table_insert(hierarchy->failures, keep(hierarchy, name), why);
    return NULL;
}

static const VfClass *find(const Hierarchy *hierarchy, CfText name, uint32_t depth);

static const VfClass *define(const Hierarchy *hierarchy, const CfClass *file, uint32_t depth)
{
    VfClass *cls = cf_arena_array(hierarchy->arena, VfClass, 1);
    CfText name = cf_name(file, file->this_index);

    /* Only a ring of supertypes can go deeper than the first class has shown. */
    if (depth ? depth > MOST_LEVELS : has_too_many_levels(hierarchy->path, file))
        return fail(hierarchy, name,
                    g_strdup_printf("%.*s has " TOO_MANY_LEVELS, CF_TEXT_ARGS(name)));
    cls->file = file;
    cls->interfaces = cf_arena_array(hierarchy->arena, const VfClass *, file->interface_count);
    g_hash_table_insert(hierarchy->classes, keep(hierarchy, name), cls);
    for (uint32_t i = 0; file->super_index && i <= file->interface_count; i++) {
        bool is_interface = i < file->interface_count;
        CfText parent = cf_name(file, is_interface ? file->interfaces[i] : file->super_index);
        const VfClass **place = is_interface ? &cls->interfaces[i] : &cls->super;

        if (!(*place = find(hierarchy, parent, depth + 1)))
            return fail(hierarchy, name, g_strdup(hierarchy_failure(hierarchy, parent)));
    }
    cls->is_complete = true;
    return cls;
}

static const VfClass *find(const Hierarchy *hierarchy, CfText name, uint32_t depth)
{
    const VfClass *known = g_hash_table_lookup(hierarchy->classes, &name);

    if (known && known->is_complete)
        return known;
    if (hierarchy_failure(hierarchy, name))
        return NULL;
    if (known)
        return fail(hierarchy, name,
                    g_strdup_printf("%.*s is its own supertype", CF_TEXT_ARGS(name)));
    const FoundClass *found = class_path_find(hierarchy->path, name);
    if (found && found->cls)
        return define(hierarchy, found->cls, depth);
    return fail(hierarchy, name,
                g_strdup_printf("%.*s %s%s", CF_TEXT_ARGS(name),
                                found ? "cannot be loaded: " : "is not on the class path",
                                found ? found->error->message : ""));
}

const VfClass *hierarchy_define(Hierarchy *hierarchy, const CfClass *file)
{
    return define(hierarchy, file, 0);
}

static const VfClass *load(const VfHost *host, CfText name)
{
    return find((const Hierarchy *)host, name, 0);
}

static const CfClass *file_of(const VfClass *cls)
{
    return cls->file;
}

static const VfClass *superclass_of(const VfClass *cls)
{
    return cls->super;
}

static const VfClass *interface_of(const VfClass *cls, uint32_t n)
{
    return cls->interfaces[n];
}

/* The verifier asks only about two classes of one package, and the path never splits one. */
static bool same_loader(G_GNUC_UNUSED const VfClass *a, G_GNUC_UNUSED const VfClass *b)
{
    return true;
}

Hierarchy hierarchy_new(ClassPath *path, CfArena *arena)
{
    return (Hierarchy){
        {load, file_of, superclass_of, interface_of, same_loader},
        path,
        arena,
        g_hash_table_new(hash_name, equal_names),
        g_hash_table_new_full(hash_name, equal_names, NULL, g_free),
    };
}

void hierarchy_clear(Hierarchy *hierarchy)
{
    g_hash_table_unref(hierarchy->classes);
    g_hash_table_unref(hierarchy->failures);
}
