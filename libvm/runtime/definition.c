/* Deriving a class from a class file (JVMS 5.3.5). */
#include "jdk/agent/agents.h"
#include "jdk/bindings.h"
#include "runtime/calls.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/modules.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include "runtime/unloading.h"
#include <jvmkit/descriptor.h>

enum { MAX_INJECTED_FIELDS = 8 };

static const CfClass *parse(VmThread *thread, CfArena *arena, const VmDefinition *definition)
{
    g_autoptr(GError) error = NULL;
    const uint8_t *bytes = definition->bytes;
    const CfParseOptions options = {
        .newest_version = VM_NEWEST_CLASS_VERSION,
        .allow_preview = vm_options.enable_preview,
        .trusted = definition->is_trusted,
        .name = definition->name,
    };

    if (definition->size)
        bytes = memcpy(cf_arena_alloc(arena, definition->size), bytes, definition->size);
    const CfClass *file = cf_class_parse(arena, bytes, definition->size, &options, &error);
    if (!file)
        vm_throw_error(thread, error);
    return file;
}

static bool name_class(VmThread *thread, VmClass *cls, const VmDefinition *definition)
{
    CfText name = cf_name(cls->lk.file, cls->lk.file->this_index);

    if (definition->is_hidden) {
        name = definition->name ? cf_text(definition->name) : name;
        g_autofree char *unique =
            g_strdup_printf("%.*s+0x%016x", CF_TEXT_ARGS(name), vm_narrow(cls));
        cls->lk.name = vm_class_symbol(cls, cf_text(unique));
    } else if (definition->name && !cf_text_is(name, definition->name)) {
        vm_throw(thread, VM_NO_CLASS_DEF_FOUND_ERROR, "%s (wrong name: %.*s)", definition->name,
                 CF_TEXT_ARGS(name));
        return false;
    } else {
        cls->lk.name = vm_class_symbol(cls, name);
    }
    cls->lk.package = lk_package_of(vm_class_symbols(cls), name);
    cls->module = vm_module_of_package(cls->loader, cls->lk.package);
    return true;
}

static bool check_package(VmThread *thread, const VmClass *cls)
{
    if (g_str_has_prefix(cls->lk.name->text, "java/") && !vm_loader_is_privileged(cls->loader)) {
        g_autofree char *package = g_strdelimit(g_strdup(cls->lk.package->text), "/", '.');
        g_autofree char *loader = vm_loader_name(cls->loader);
        vm_throw(thread, VM_SECURITY_EXCEPTION,
                 "Class loader (instance of): %s tried to load prohibited package name: %s", loader,
                 package);
        return false;
    }
    return true;
}

void vm_describe_method(VmMethod *method)
{
    CfParameters p = cf_parameters(lk_text(method->lk.descriptor));
    uint32_t slots = !vm_is_static(method);

    while (cf_parameters_next(&p))
        slots += cf_type_slots(p.type.bytes[0]);
    method->argument_slots = (uint16_t)slots;
    method->machine_entry = VM_INTERPRETER_ENTRY;
    method->return_type = p.type.bytes[p.type.length + 1]; /* past the closing parenthesis */
}

static void create_members(CfArena *arena, CfArena *method_arena, VmClass *cls, VmKnownClass id)
{
    LkField injected[MAX_INJECTED_FIELDS + 1];
    LkMemberPlan plan = {sizeof(VmField), sizeof(VmMethod), injected, 0, method_arena};

    while (vm_known_injected_field(id, plan.added_field_count, &injected[plan.added_field_count])) {
        g_assert(plan.added_field_count < MAX_INJECTED_FIELDS);
        plan.added_field_count++;
    }
    lk_create_members(arena, vm_class_symbols(cls), &cls->lk, &plan);
    for (uint32_t i = 0; i < cls->lk.method_count; i++)
        vm_describe_method(vm_method(cls->lk.methods[i]));
}

/* An accessor extends a class of the library that is private to its package. No other loader's
 * class may inherit its freedom. */
static bool may_skip_checks(const VmClass *cls)
{
    const VmObject *loader = cls->loader ? vm_deref(cls->loader->object) : NULL;

    return !loader || vm_class_of(loader) == vm_known[VM_DELEGATING_LOADER];
}

static void inherit_traits(VmClass *cls, VmKnownClass id)
{
    const VmClass *super = vm_super(cls);
    const LkMethod *finalize =
        lk_declared_method(&cls->lk, vm_symbol_of("finalize"), vm_symbol_of("()V"));

    if (super) {
        cls->shape = super->shape;
        cls->strength = super->strength;
        cls->has_finalizer = super->has_finalizer;
        cls->skips_checks = super->skips_checks && may_skip_checks(cls);
    }
    if (finalize && !(finalize->access & CF_ACC_STATIC))
        cls->has_finalizer = !finalize->file->code || finalize->file->code->length > 1;
    cls->skips_checks |= id == VM_MAGIC_ACCESSOR;
}

/* The flag is set before the other is read, and a compiler does the reverse. */
static void note_overrides(VmThread *thread, const LkClass *cls)
{
    for (uint32_t i = 0; cls->super && !lk_is_interface(cls) && i < cls->super->vtable_length;
         i++) {
        VmMethod *inherited = vm_method(cls->super->vtable[i]);
        if (&inherited->lk == cls->vtable[i])
            continue;
        if (!inherited->is_overridden)
            inherited->is_overridden = true;
        if (inherited->is_assumed_final)
            vm_report_change(thread, VM_CHANGED_OVERRIDE, inherited);
    }
}

/* A class for the boot image has no loader yet. */
static VmKnownClass known_id(const VmClass *cls)
{
    return cls->loader && cls->loader->object ? VM_KNOWN_CLASS_COUNT : vm_known_id(cls->lk.name);
}

bool vm_prepare_class(CfArena *constants, CfArena *variables, VmClass *cls, const LkHost *host,
                      GError **error)
{
    VmKnownClass id = known_id(cls);

    create_members(constants, variables, cls, id);
    inherit_traits(cls, id);
    if ((host && !cls->skips_checks && !lk_check_supertypes(host, &cls->lk, error)) ||
        !lk_build_tables(variables, &cls->lk, error))
        return false;
    lk_lay_out(constants, &cls->lk);
    vm_known_shape(id, cls);
    return true;
}

static bool furnish_mirror(VmThread *thread, VmClass *cls, const VmDefinition *definition)
{
    if (!vm_create_mirror(thread, cls))
        return false;
    if (cls->mirror) {
        VmObject *mirror = vm_mirror(cls);
        vm_store_ref(mirror, vm_offsets.class_domain, vm_deref(definition->protection_domain));
        vm_store_ref(mirror, vm_offsets.class_data, vm_deref(definition->class_data));
    }
    return true;
}

/* The class's mirror has its protection domain by now. */
static bool check_supertype_packages(VmThread *thread, const VmClass *cls)
{
    for (uint32_t i = 0; i < cls->lk.interface_count; i++)
        if (!vm_check_package_access(thread, cls->loader, cls, vm_class(cls->lk.interfaces[i])))
            return false;
    return !cls->lk.super || vm_check_package_access(thread, cls->loader, cls, vm_super(cls));
}

static VmClass *publish(VmThread *thread, VmClass *cls, const VmDefinition *definition)
{
    VmClass *winner =
        cls->is_hidden ? cls : vm_record_class(thread, cls->loader, cls, definition->may_race);

    if (winner != cls)
        return winner;
    vm_loader_add_class(cls);
    vm_log_load(cls, definition->source);
    if (cls->loader->object && !cls->is_hidden)
        vm_upcall(thread, VM_UPCALL_ADD_CLASS, cls->loader->object, cls->mirror);
    return vm_failed(thread) ? NULL : cls;
}

static void settle_in(VmClass *cls, VmArena *home, const VmDefinition *definition)
{
    cls->arena = home;
    cls->is_mortal = home->is_mortal;
    cls->is_hidden = definition->is_hidden;
    cls->is_trusted = definition->is_trusted;
    cls->nest_host = definition->nest_host ? definition->nest_host : cls->is_hidden ? cls : NULL;
    cls->lk.loader = definition->loader;
}

static VmClass *derive(VmThread *thread, VmArena *home, const VmDefinition *definition)
{
    g_autoptr(CfArena) arena = vm_arena_view(home);
    g_autoptr(GError) error = NULL;
    const CfClass *file = parse(thread, arena, definition);
    const VmHost host = vm_host(thread);

    if (!file)
        return NULL;
    VmClass *cls = cf_arena_array(arena, VmClass, 1);
    cls->type = 'L';
    cls->lk.file = file;
    cls->lk.access = file->access;
    cls->loader = definition->loader;
    settle_in(cls, home, definition);
    if (!name_class(thread, cls, definition) || !vm_load_supertypes(thread, arena, cls) ||
        !check_package(thread, cls))
        return NULL;
    if (vm_prepare_class(arena, arena, cls, &host.lk, &error))
        return cls;
    vm_throw_error(thread, error);
    return NULL;
}

static bool loads_as(VmThread *thread, VmLoader *loader, const LkClass *expected)
{
    return vm_check_depth(thread, 0) &&
           vm_load_class(thread, loader, expected->name) == vm_class(expected);
}

/* A prebuilt class serves once, and only below the supertypes that it was built on. Otherwise the
 * result is NULL with nothing pending, and the class is derived like any other. */
static VmClass *take_prebuilt(VmThread *thread, VmArena *home, const VmDefinition *definition)
{
    VmClass *cls = definition->prebuilt;
    VmLoader *none = NULL;

    for (uint32_t i = 0; i < cls->lk.interface_count; i++)
        if (!loads_as(thread, definition->loader, cls->lk.interfaces[i]))
            return NULL;
    if ((cls->lk.super && !loads_as(thread, definition->loader, cls->lk.super)) ||
        !__atomic_compare_exchange_n(&cls->loader, &none, definition->loader, false,
                                     __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        return NULL;
    settle_in(cls, home, definition);
    cls->module = vm_module_of_package(cls->loader, cls->lk.package);
    return cls;
}

static VmClass *define_in(VmThread *thread, VmArena *home, const VmDefinition *definition)
{
    VmClass *cls = definition->prebuilt ? take_prebuilt(thread, home, definition) : NULL;

    if (!cls && (vm_failed(thread) || !(cls = derive(thread, home, definition))))
        return NULL;
    VmKnownClass id = known_id(cls);
    note_overrides(thread, &cls->lk);
    cls->resolved = vm_class_alloc(cls, cls->lk.file->pool_count * sizeof *cls->resolved);
    cls->resolved[cls->lk.file->this_index] = vm_narrow(cls);
    if (cls->loader == vm_boot_loader)
        vm_bind_intrinsics(cls);
    if (!furnish_mirror(thread, cls, definition) || !check_supertype_packages(thread, cls))
        return NULL;
    vm_known_record_offsets(id, cls);
    cls = publish(thread, cls, definition);
    if (cls && id != VM_KNOWN_CLASS_COUNT)
        vm_known[id] = cls;
    return cls;
}

VmClass *vm_define_class(VmThread *thread, const VmDefinition *given)
{
    VmDefinition definition = *given;
    G_GNUC_UNUSED g_autofree uint8_t *transformed = vm_transform_class(thread, &definition);

    /* The library must be able to load what it needs to report a full metaspace. */
    if (!definition.is_trusted && !vm_make_room_for_class(thread, definition.size))
        return NULL;
    VmArena *home = definition.is_weak ? vm_arena_new(true) : definition.loader->arena;
    home->pins++;
    if (definition.nest_host)
        vm_depend_on(home, definition.nest_host);
    VmClass *cls = define_in(thread, home, &definition);
    if (cls && cls->is_mortal)
        vm_root(thread, vm_mirror(cls));
    home->pins--;
    return cls;
}
