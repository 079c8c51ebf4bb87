/* The methods that a call can run, when the class path holds every class outside the JDK. */
#include "world.h"
#include <jvmkit/descriptor.h>

static void mark_open(const World *world, CfText name)
{
    const Class *cls = program_load(world->program, name);

    g_hash_table_add(world->open_interfaces, (void *)cls);
    for (uint32_t i = 0; !cls->failure && i < cls->lk.itable_length; i++)
        g_hash_table_add(world->open_interfaces, cls->lk.itable[i].interface);
}

/* A lambda implements what its call site returns, and any marker among the bootstrap's arguments.
 */
static void find_open_interfaces(const World *world, const CfClass *file)
{
    for (uint16_t i = 1; i < file->pool_count; i++) {
        CfText type = cf_tag(file, i) == CF_TAG_INVOKE_DYNAMIC
                          ? cf_return_type(cf_ref_descriptor(file, i))
                          : cf_text("V");
        if (type.bytes[0] == 'L')
            mark_open(world, (CfText){type.bytes + 1, type.length - 2});
    }
    for (const CfBootstrap *row = file->bootstraps; row < file->bootstraps + file->bootstrap_count;
         row++)
        for (size_t i = 0; i < row->argument_count; i++)
            if (cf_tag(file, cf_u2(row->arguments + 2 * i)) == CF_TAG_CLASS)
                mark_open(world, cf_name(file, cf_u2(row->arguments + 2 * i)));
}

void close_world(World *world, const GPtrArray *names)
{
    world->own_classes = g_ptr_array_new();
    world->open_interfaces = g_hash_table_new(NULL, NULL);
    world->targets = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < names->len; i++) {
        Class *cls = program_load(world->program, cf_text(names->pdata[i]));
        if (cls->failure || class_module(cls))
            continue;
        g_ptr_array_add(world->own_classes, cls);
        find_open_interfaces(world, cls->lk.file);
    }
}

static const LkMethod **find_targets(const World *world, const LkMethod *method, IrCallKind kind)
{
    GPtrArray *targets = g_ptr_array_new();

    for (guint i = 0; i < world->own_classes->len; i++) {
        const LkClass *cls = world->own_classes->pdata[i];
        const LkMethod *target =
            cls->access & CF_ACC_ABSTRACT ? NULL : ir_select_method(cls, method, kind);
        if (target && !g_ptr_array_find(targets, target, NULL))
            g_ptr_array_add(targets, (void *)target);
    }
    g_ptr_array_add(targets, NULL);
    return (const LkMethod **)g_ptr_array_free(targets, false);
}

/* With no implementation in sight, one must come from elsewhere after all. */
const LkMethod *const *targets_of(World *world, const LkMethod *method, IrCallKind kind)
{
    if (!world->targets || class_module(class_of(method->owner)) ||
        (lk_is_interface(method->owner) &&
         g_hash_table_contains(world->open_interfaces, method->owner)))
        return NULL;
    const LkMethod **targets = g_hash_table_lookup(world->targets, method);
    if (!targets) {
        targets = find_targets(world, method, kind);
        g_hash_table_insert(world->targets, (void *)method, targets);
    }
    return *targets ? targets : NULL;
}
