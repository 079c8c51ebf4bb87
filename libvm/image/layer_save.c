/* Copies into the image the boot layer and the JDK's class loaders, as phase 2 has left them.
 * Nothing here collects. */
#include "image/format.h"
#include "jdk/objects.h"
#include "runtime/arenas.h"
#include "runtime/log.h"
#include "runtime/modules.h"
#include <jvmkit/descriptor.h>
#include <jvmkit/gc.h>

typedef struct {
    GHashTable *constants; /* object to the LkField of the constant that holds it */
    GHashTable *numbers;   /* each object that has been met, to its number once it has one */
    GPtrArray *borrowed, *strings, *objects;
    GPtrArray *classes; /* the names of those of `objects` */
    GPtrArray *modules; /* of VmModule */
} Saver;

/* These set their constants from the archive, so those belong to it. */
static bool is_archive_reader(const VmClass *cls)
{
    return cls == vm_known[VM_CLASS_LOADERS] || cls == vm_known[VM_BUILTIN_LOADER] ||
           cls == vm_known[VM_LOADER_MAPPER];
}

static bool is_constant_object(const LkField *field)
{
    return field->access & CF_ACC_STATIC && cf_type_is_reference(field->descriptor->text[0]) &&
           (field->access & CF_ACC_FINAL ||
            cf_has_annotation(field->owner->file, field->file->attributes,
                              "Ljdk/internal/vm/annotation/Stable;"));
}

static void note_constants(VmClass *cls, void *constants)
{
    for (uint32_t i = 0; !is_archive_reader(cls) && i < cls->lk.field_count; i++) {
        LkField *field = cls->lk.fields[i];
        if (is_constant_object(field))
            g_hash_table_insert(constants, vm_load_ref(vm_mirror(cls), field->offset), field);
    }
}

/* The library fills these in again in each run. */
static bool is_per_run(const VmClass *cls, size_t offset)
{
    return vm_is_subtype(cls, vm_known[VM_BUILTIN_LOADER]) &&
           (offset == vm_offsets.loader_values || offset == vm_offsets.loader_class_path);
}

static void meet(Saver *saver, VmObject *object)
{
    if (!object || !g_hash_table_add(saver->numbers, object))
        return;
    const VmClass *cls = vm_class_of(object);
    if (cls == vm_known[VM_STRING])
        g_ptr_array_add(saver->strings, object);
    else if (g_hash_table_contains(saver->constants, object))
        g_ptr_array_add(saver->borrowed, object);
    else if (cls->shape == VM_SHAPE_MIRROR || cls->shape == VM_SHAPE_REFERENCE || cls->is_hidden ||
             cls->has_finalizer)
        vm_fatal("the boot layer holds a %s, which no image can", cls->lk.name->text);
    else
        g_ptr_array_add(saver->objects, object);
}

/* A walk over the references of one object. */
typedef struct {
    Saver *saver;
    VmObject *holder, *copy;
} Scan;

static size_t offset_of(const Scan *scan, const VmRef *slot)
{
    return (size_t)((const char *)slot - (const char *)scan->holder);
}

static VmObject *saved_target(const Scan *scan, const VmRef *slot)
{
    size_t offset = offset_of(scan, slot);

    return is_per_run(vm_class_of(scan->holder), offset) ? NULL : vm_load_ref(scan->holder, offset);
}

static void meet_target(void *scan, VmRef *slot)
{
    meet(((Scan *)scan)->saver, saved_target(scan, slot));
}

static uint32_t number_of(const Saver *saver, const VmObject *object)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(saver->numbers, object));
}

static void find_and_number(Saver *saver)
{
    const GPtrArray *kinds[] = {saver->borrowed, saver->strings, saver->objects};
    uint32_t number = 0;

    for (guint i = 0; i < saver->objects->len; i++) {
        Scan scan = {saver, saver->objects->pdata[i], NULL};
        vm_scan_object(NULL, scan.holder, vm_class_of(scan.holder), meet_target, &scan);
    }
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        for (guint i = 0; i < kinds[kind]->len; i++)
            g_hash_table_insert(saver->numbers, kinds[kind]->pdata[i], GUINT_TO_POINTER(++number));
}

static void number_target(void *context, VmRef *slot)
{
    const Scan *scan = context;

    *vm_slot(scan->copy, offset_of(scan, slot)) = number_of(scan->saver, saved_target(scan, slot));
}

static uint32_t class_index(const Saver *saver, const VmClass *cls)
{
    guint index = saver->classes->len;

    if (!g_ptr_array_find(saver->classes, cls->lk.name, &index))
        g_ptr_array_add(saver->classes, (void *)cls->lk.name);
    return index;
}

static VmObject *copy_object(Saver *saver, VmObject *object)
{
    const VmClass *cls = vm_class_of(object);
    VmObject *copy = (VmObject *)vm_image_copy(object, vm_object_size(object, cls));

    vm_scan_object(NULL, object, cls, number_target, &(Scan){saver, object, copy});
    copy->cls = class_index(saver, cls);
    copy->status = object->status >> VM_STATUS_HASH_SHIFT << VM_STATUS_HASH_SHIFT;
    if (cls == vm_known[VM_MODULE])
        VM_FIELD(uint32_t, copy, vm_offsets.module_vm_module) = 0;
    if (vm_is_subtype(cls, vm_known[VM_CLASS_LOADER]))
        VM_FIELD(uint32_t, copy, vm_offsets.loader_vm_loader) = 0;
    return copy;
}

static const void *copy_pointers(const GPtrArray *array)
{
    return vm_image_copy(array->pdata, array->len * sizeof(void *));
}

static void copy_objects(Saver *saver, VmImageLayer *layer)
{
    VmImageBorrowed *borrowed =
        cf_arena_array(vm_image_arena(VM_IMAGE_CONSTANTS), VmImageBorrowed, saver->borrowed->len);

    for (guint i = 0; i < saver->borrowed->len; i++) {
        const VmObject *object = saver->borrowed->pdata[i];
        const LkField *field = g_hash_table_lookup(saver->constants, object);
        borrowed[i] = (VmImageBorrowed){field->owner->name, field->offset,
                                        object->status >> VM_STATUS_HASH_SHIFT};
    }
    for (guint i = 0; i < saver->strings->len; i++)
        saver->strings->pdata[i] = (void *)vm_string_symbol(vm_symbols, saver->strings->pdata[i]);
    for (guint i = 0; i < saver->objects->len; i++)
        saver->objects->pdata[i] = copy_object(saver, saver->objects->pdata[i]);
    layer->borrowed = borrowed;
    layer->borrowed_count = saver->borrowed->len;
    layer->strings = copy_pointers(saver->strings);
    layer->string_count = saver->strings->len;
    layer->objects = copy_pointers(saver->objects);
    layer->object_count = saver->objects->len;
    layer->classes = copy_pointers(saver->classes);
    layer->class_count = saver->classes->len;
}

/* The VM's own records of the modules. */

typedef struct {
    const Saver *saver;
    const VmModule *module;
    GPtrArray *packages;
    GArray *edges;
} ModuleDraft;

static void add_edge(const ModuleDraft *draft, const LkSymbol *package, int32_t to)
{
    g_array_append_vals(draft->edges, &(VmImageEdge){package, to}, 1);
}

static void add_edges(const ModuleDraft *draft, const LkSymbol *package, const VmModuleSet *set)
{
    const GPtrArray *modules = draft->saver->modules;

    if (set->has_all_unnamed)
        add_edge(draft, package, VM_IMAGE_ALL_UNNAMED);
    for (guint i = 0; i < modules->len; i++)
        if (vm_module_set_has(set, modules->pdata[i]))
            add_edge(draft, package, (int32_t)i);
}

static void add_package(void *value, void *context)
{
    const VmPackage *package = value;
    const ModuleDraft *draft = context;

    if (package->module != draft->module)
        return;
    g_ptr_array_add(draft->packages, (void *)package->name);
    if (package->is_exported_to_all)
        add_edge(draft, package->name, VM_IMAGE_EVERYONE);
    add_edges(draft, package->name, &package->targets);
}

static VmImageModule copy_module(const Saver *saver, const VmModule *module)
{
    g_autoptr(GPtrArray) packages = g_ptr_array_new();
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(VmImageEdge));
    ModuleDraft draft = {saver, module, packages, edges};

    add_edges(&draft, NULL, &module->reads);
    vm_table_each(&module->loader->packages, add_package, &draft);
    return (VmImageModule){
        .name = module->name,
        .version = module->version,
        .location = module->location,
        .packages = copy_pointers(packages),
        .edges = vm_image_copy(edges->data, edges->len * sizeof(VmImageEdge)),
        .package_count = packages->len,
        .edge_count = edges->len,
        .object = number_of(saver, vm_module_object(module)),
        .is_open = module->is_open,
    };
}

static void copy_modules(const Saver *saver, VmImageLayer *layer)
{
    for (const VmArena *arena = vm_arenas; arena; arena = arena->next)
        for (VmModule *module = vm_unnamed_module(arena->loader)->next; module;
             module = module->next)
            g_ptr_array_add(saver->modules, module);
    VmImageModule *modules =
        cf_arena_array(vm_image_arena(VM_IMAGE_CONSTANTS), VmImageModule, saver->modules->len);
    for (guint i = 0; i < saver->modules->len; i++)
        modules[i] = copy_module(saver, saver->modules->pdata[i]);
    layer->modules = modules;
    layer->module_count = saver->modules->len;
}

static VmObject *static_field(VmKnownClass id, size_t offset)
{
    return vm_known[id] ? vm_load_ref(vm_mirror(vm_known[id]), offset) : NULL;
}

const VmImageLayer *vm_image_copy_layer(void)
{
    VmObject *loaders = static_field(VM_ARCHIVED_LOADERS, vm_offsets.archived_loaders);
    VmObject *boot_layer = static_field(VM_ARCHIVED_LAYER, vm_offsets.archived_layer);
    g_autoptr(GHashTable) constants = g_hash_table_new(NULL, NULL),
                          numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) borrowed = g_ptr_array_new(), strings = g_ptr_array_new(),
                         objects = g_ptr_array_new(), classes = g_ptr_array_new(),
                         modules = g_ptr_array_new();
    Saver saver = {constants, numbers, borrowed, strings, objects, classes, modules};

    /* The library archives no layer that has split packages or incubating modules. */
    if (!loaders || !boot_layer)
        return NULL;
    vm_each_class(note_constants, constants);
    meet(&saver, loaders);
    meet(&saver, boot_layer);
    find_and_number(&saver);
    VmImageLayer layer = {.archived_loaders = number_of(&saver, loaders),
                          .archived_layer = number_of(&saver, boot_layer)};
    copy_modules(&saver, &layer);
    copy_objects(&saver, &layer);
    return vm_image_copy(&layer, sizeof layer);
}
