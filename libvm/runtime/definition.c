/* Deriving a class from a class file (JVMS 5.3.5). */
#include "jdk/bindings.h"
#include "runtime/calls.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/log.h"
#include "runtime/modules.h"
#include "runtime/options.h"
#include "runtime/threads.h"
#include "runtime/unloading.h"
#include <jvmkit/descriptor.h>

enum { NEWEST_CLASS_VERSION = 61 };

/* A class whose supertypes this thread is loading. */
typedef struct VmPendingLoad {
    const VmClass *cls;
    struct VmPendingLoad *outer;
} VmPendingLoad;

const LkSymbol *vm_package_of(CfText name)
{
    const char *slash = memrchr(name.bytes, '/', name.length);

    return vm_symbol((CfText){name.bytes, slash ? (uint32_t)(slash - name.bytes) : 0});
}

static const CfClass *parse(VmThread *thread, CfArena *arena, const VmDefinition *definition)
{
    g_autoptr(GError) error = NULL;
    const uint8_t *bytes = definition->bytes;
    const CfParseOptions options = {
        .newest_version = NEWEST_CLASS_VERSION,
        .allow_preview = vm_options.enable_preview,
        .trusted = definition->is_trusted,
        .name = definition->name,
    };

    if (!definition->bytes_persist && definition->size)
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
        cls->lk.name = vm_symbol_of(unique);
    } else if (definition->name && !cf_text_is(name, definition->name)) {
        vm_throw(thread, VM_NO_CLASS_DEF_FOUND_ERROR, "%s (wrong name: %.*s)", definition->name,
                 CF_TEXT_ARGS(name));
        return false;
    } else {
        cls->lk.name = vm_symbol(name);
    }
    cls->lk.package = vm_package_of(name);
    cls->module = vm_module_of_package(cls->loader, cls->lk.package);
    if (g_str_has_prefix(cls->lk.name->text, "java/") && !vm_loader_is_privileged(cls->loader)) {
        g_autofree char *package = g_strdelimit(g_strdup(cls->lk.package->text), "/", '.');
        vm_throw(thread, VM_SECURITY_EXCEPTION, "Prohibited package name: %s", package);
        return false;
    }
    return true;
}

static LkClass *load_supertype(VmThread *thread, VmClass *cls, uint16_t index)
{
    VmClass *super = vm_load_class(thread, cls->loader, vm_symbol(cf_name(cls->lk.file, index)));

    return super ? &super->lk : NULL;
}

static bool load_supertypes(VmThread *thread, CfArena *arena, VmClass *cls)
{
    const CfClass *file = cls->lk.file;
    VmPendingLoad pending = {cls, vm_record(thread)->pending_loads};

    for (const VmPendingLoad *outer = pending.outer; outer; outer = outer->outer) {
        if (outer->cls->lk.name == cls->lk.name && outer->cls->loader == cls->loader) {
            vm_throw(thread, VM_CLASS_CIRCULARITY_ERROR, "%s", cls->lk.name->text);
            return false;
        }
    }
    vm_record(thread)->pending_loads = &pending;
    cls->lk.interface_count = file->interface_count;
    cls->lk.interfaces = cf_arena_array(arena, LkClass *, file->interface_count);
    for (uint32_t i = 0; i < file->interface_count && !vm_failed(thread); i++)
        cls->lk.interfaces[i] = load_supertype(thread, cls, file->interfaces[i]);
    if (file->super_index && !vm_failed(thread))
        cls->lk.super = load_supertype(thread, cls, file->super_index);
    vm_record(thread)->pending_loads = pending.outer;
    return !vm_failed(thread);
}

static void create_fields(CfArena *arena, VmClass *cls, VmKnownClass id)
{
    const CfClass *file = cls->lk.file;
    uint32_t count = file->field_count;

    for (LkField unused; vm_known_injected_field(id, count - file->field_count, &unused);)
        count++;
    VmField *fields = cf_arena_array(arena, VmField, count);
    cls->lk.fields = cf_arena_array(arena, LkField *, count);
    cls->lk.field_count = count;
    for (uint32_t i = 0; i < count; i++) {
        LkField *field = cls->lk.fields[i] = &fields[i].lk;
        if (i < file->field_count) {
            field->file = &file->fields[i];
            field->name = vm_symbol(cf_utf8(file, field->file->name_index));
            field->descriptor = vm_symbol(cf_utf8(file, field->file->descriptor_index));
            field->access = field->file->access;
        } else {
            vm_known_injected_field(id, i - file->field_count, field);
        }
        field->owner = &cls->lk;
    }
}

void vm_describe_method(VmMethod *method)
{
    CfText descriptor = lk_text(method->lk.descriptor);

    method->argument_slots = (uint16_t)(cf_parameter_slots(descriptor) + !vm_is_static(method));
    method->return_type = cf_return_type(descriptor).bytes[0];
}

static void create_methods(CfArena *arena, VmClass *cls)
{
    const CfClass *file = cls->lk.file;
    const LkSymbol *initializer = vm_symbol_of("<clinit>");
    VmMethod *methods = cf_arena_array(arena, VmMethod, file->method_count);

    cls->lk.methods = cf_arena_array(arena, LkMethod *, file->method_count);
    cls->lk.method_count = file->method_count;
    for (uint32_t i = 0; i < file->method_count; i++) {
        LkMethod *method = cls->lk.methods[i] = &methods[i].lk;
        method->owner = &cls->lk;
        method->file = &file->methods[i];
        method->name = vm_symbol(cf_utf8(file, method->file->name_index));
        method->descriptor = vm_symbol(cf_utf8(file, method->file->descriptor_index));
        /* The flags of a class initialiser are ignored (JVMS 4.6). */
        method->access = method->name == initializer ? CF_ACC_STATIC : method->file->access;
        vm_describe_method(&methods[i]);
    }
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
        cls->skips_checks = super->skips_checks;
    }
    if (finalize && !(finalize->access & CF_ACC_STATIC))
        cls->has_finalizer = !finalize->file->code || finalize->file->code->length > 1;
    cls->skips_checks |= id == VM_MAGIC_ACCESSOR;
}

/* An accessor extends a class of the library that is private to its package. */
static bool may_skip_checks(const VmClass *cls)
{
    const VmObject *loader = vm_deref(cls->loader->object);

    return cls->skips_checks && (!loader || vm_class_of(loader) == vm_known[VM_DELEGATING_LOADER]);
}

static bool prepare(VmThread *thread, CfArena *arena, VmClass *cls, VmKnownClass id)
{
    g_autoptr(GError) error = NULL;

    create_fields(arena, cls, id);
    create_methods(arena, cls);
    inherit_traits(cls, id);
    VmHost host = vm_host(thread);
    if ((!may_skip_checks(cls) && !lk_check_supertypes(&host.lk, &cls->lk, &error)) ||
        !lk_build_tables(arena, &cls->lk, &error)) {
        vm_throw_error(thread, error);
        return false;
    }
    lk_lay_out(arena, &cls->lk);
    cls->resolved = cf_arena_array(arena, _Atomic uint32_t, cls->lk.file->pool_count);
    cls->resolved[cls->lk.file->this_index] = vm_narrow(cls);
    if (cls->loader == vm_boot_loader)
        vm_bind_intrinsics(cls);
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

static VmClass *refuse_duplicate(VmThread *thread, const VmClass *present)
{
    g_autofree char *loader = vm_loader_name(present->loader), *name = vm_class_name(present);

    vm_throw(thread, VM_LINKAGE_ERROR, "loader %s attempted duplicate %s definition for %s.",
             loader,
             lk_is_interface(&present->lk)          ? "interface"
             : present->lk.access & CF_ACC_ABSTRACT ? "abstract class"
                                                    : "class",
             name);
    return NULL;
}

static VmClass *publish(VmThread *thread, VmClass *cls, const VmDefinition *definition)
{
    VmClass *winner = cls->is_hidden ? cls : vm_record_class(thread, cls->loader, cls);

    /* Threads may race to load a boot class, as that loader has no lock of its own. */
    if (winner != cls)
        return winner && !definition->may_race ? refuse_duplicate(thread, winner) : winner;
    vm_loader_add_class(cls);
    if (vm_log_enabled[VM_LOG_CLASS]) {
        g_autofree char *name = vm_class_name(cls), *loader = vm_loader_name(cls->loader);
        vm_log(VM_LOG_CLASS, "load %s by %s from %s", name, loader,
               definition->source ? definition->source : "memory");
    }
    if (cls->loader->object && !cls->is_hidden)
        vm_upcall(thread, VM_UPCALL_ADD_CLASS, cls->loader->object, cls->mirror);
    return vm_failed(thread) ? NULL : cls;
}

static VmClass *define_in(VmThread *thread, VmArena *home, const VmDefinition *definition)
{
    g_autoptr(CfArena) arena = vm_arena_view(home);
    const CfClass *file = parse(thread, arena, definition);
    if (!file)
        return NULL;

    VmClass *cls = cf_arena_array(arena, VmClass, 1);
    cls->type = 'L';
    cls->arena = home;
    cls->is_mortal = home->is_mortal;
    cls->is_hidden = definition->is_hidden;
    cls->is_trusted = definition->is_trusted;
    cls->nest_host = definition->nest_host ? definition->nest_host : cls->is_hidden ? cls : NULL;
    cls->lk.loader = cls->loader = definition->loader;
    cls->lk.file = file;
    cls->lk.access = file->access;
    if (!name_class(thread, cls, definition) || !load_supertypes(thread, arena, cls))
        return NULL;

    VmKnownClass id = cls->loader->object ? VM_KNOWN_CLASS_COUNT : vm_known_id(cls->lk.name);
    if (!prepare(thread, arena, cls, id))
        return NULL;
    vm_known_shape(id, cls);
    if (!furnish_mirror(thread, cls, definition))
        return NULL;
    vm_known_record_offsets(id, cls);
    cls = publish(thread, cls, definition);
    if (cls && id != VM_KNOWN_CLASS_COUNT)
        vm_known[id] = cls;
    return cls;
}

VmClass *vm_define_class(VmThread *thread, const VmDefinition *definition)
{
    VmLoader *loader = definition->loader;

    /* The library must be able to load what it needs to report a full metaspace. */
    if (!definition->is_trusted && !vm_make_room_for_class(thread, definition->size))
        return NULL;
    VmArena *home = definition->is_weak ? vm_arena_new(true) : loader->arena;
    home->pins++;
    if (definition->nest_host)
        vm_depend_on(home, definition->nest_host);
    VmClass *cls = define_in(thread, home, definition);
    if (cls && cls->is_mortal)
        vm_root(thread, vm_mirror(cls));
    home->pins--;
    return cls;
}
