/* Rebuilds the boot layer on the heap. Its objects are then like any other, so no collector, heap
 * dump or check has to know of the image. */
#include "image/format.h"
#include "jdk/objects.h"
#include "runtime/heap.h"
#include "runtime/modules.h"
#include "runtime/text.h"
#include <jvmkit/gc.h>

typedef struct {
    VmThread *thread;
    const VmImageLayer *layer;
    VmClass **classes;
    VmHandle handles; /* by number; they are made one after the other */
    VmObject *holder; /* whose references are being filled in */
} Restorer;

static VmObject *numbered(const Restorer *restorer, uint32_t number)
{
    return vm_decode(restorer->handles[number]);
}

static bool adopt_hash(VmObject *object, uint32_t hash)
{
    uint32_t status = object->status;

    while (!(status >> VM_STATUS_HASH_SHIFT))
        if (atomic_compare_exchange_weak(&object->status, &status,
                                         status | hash << VM_STATUS_HASH_SHIFT))
            return true;
    return !hash || status >> VM_STATUS_HASH_SHIFT == hash;
}

/* False with nothing pending when the library has gone too far its own way to take the layer. */
static bool borrow_constants(const Restorer *restorer)
{
    VmThread *thread = restorer->thread;

    for (uint32_t i = 0; i < restorer->layer->borrowed_count; i++) {
        const VmImageBorrowed *borrowed = &restorer->layer->borrowed[i];
        VmClass *owner = vm_load_class(thread, vm_boot_loader, borrowed->owner);
        if (!owner || !vm_initialize(thread, owner))
            return false;
        VmObject *constant = vm_load_ref(vm_mirror(owner), borrowed->offset);
        if (!constant || !adopt_hash(constant, borrowed->hash))
            return false;
        vm_root(thread, constant);
    }
    return !vm_known[VM_ARCHIVED_LOADERS];
}

static bool load_classes(const Restorer *restorer)
{
    for (uint32_t i = 0; i < restorer->layer->class_count; i++)
        if (!(restorer->classes[i] =
                  vm_load_class(restorer->thread, vm_boot_loader, restorer->layer->classes[i])))
            return false;
    return true;
}

/* They stay blank until all exist, so that a collection meets no number in place of a reference. */
static bool allocate_objects(const Restorer *restorer)
{
    const VmImageLayer *layer = restorer->layer;
    VmThread *thread = restorer->thread;

    for (uint32_t i = 0; i < layer->string_count && !vm_failed(thread); i++)
        vm_root(thread, vm_symbol_string(thread, layer->strings[i]));
    for (uint32_t i = 0; i < layer->object_count && !vm_failed(thread); i++) {
        const VmObject *saved = layer->objects[i];
        VmClass *cls = restorer->classes[saved->cls];
        vm_root(thread, vm_is_array(cls) ? vm_new_array(thread, cls, vm_array_length(saved))
                                         : vm_allocate(thread, cls, cls->lk.instance_size));
    }
    return !vm_failed(thread);
}

static void replace_number(void *context, VmRef *slot)
{
    const Restorer *restorer = context;
    uint32_t number = *slot;

    *slot = 0;
    if (number)
        vm_store_ref(restorer->holder, (size_t)((char *)slot - (char *)restorer->holder),
                     numbered(restorer, number));
}

static void fill_objects(Restorer *restorer)
{
    const VmImageLayer *layer = restorer->layer;
    uint32_t first = 1 + layer->borrowed_count + layer->string_count;

    for (uint32_t i = 0; i < layer->object_count; i++) {
        const VmObject *saved = layer->objects[i];
        VmObject *object = restorer->holder = numbered(restorer, first + i);
        const VmClass *cls = vm_class_of(object);
        vm_copy_body(object, saved, vm_object_size(object, cls));
        if (saved->status)
            adopt_hash(object, saved->status >> VM_STATUS_HASH_SHIFT);
        vm_scan_object(NULL, object, cls, replace_number, restorer);
    }
}

static VmModule *module_at(const Restorer *restorer, uint32_t index)
{
    return vm_module_of(numbered(restorer, restorer->layer->modules[index].object));
}

static void define_module(const Restorer *restorer, const VmImageModule *saved)
{
    VmObject *object = numbered(restorer, saved->object);
    const VmModuleDefinition definition = {
        .loader = vm_loader_of(vm_load_ref(object, vm_offsets.module_loader)),
        .name = saved->name,
        .version = saved->version,
        .location = saved->location,
        .is_open = saved->is_open,
        .packages = &(GPtrArray){(void **)saved->packages, saved->package_count},
    };
    g_autofree char *conflict = vm_define_module(&definition, object);

    g_assert(!conflict);
}

static void add_edge(const Restorer *restorer, VmModule *from, const VmImageEdge *edge)
{
    VmPackage *package = vm_named_package(from->loader, edge->package);
    VmModuleSet *set = package ? &package->targets : &from->reads;

    if (edge->to >= 0)
        vm_module_set_add(set, from, module_at(restorer, (uint32_t)edge->to));
    else if (package && edge->to == VM_IMAGE_EVERYONE)
        package->is_exported_to_all = true;
    else
        set->has_all_unnamed = true;
}

static void define_modules(const Restorer *restorer)
{
    const VmImageLayer *layer = restorer->layer;

    for (uint32_t i = 0; i < layer->module_count; i++)
        define_module(restorer, &layer->modules[i]);
    for (uint32_t i = 0; i < layer->module_count; i++)
        for (uint32_t n = 0; n < layer->modules[i].edge_count; n++)
            add_edge(restorer, module_at(restorer, i), &layer->modules[i].edges[n]);
}

/* The loaders' own initialisers read the archive, so the objects must be in place before them. */
static bool hand_over(const Restorer *restorer)
{
    const VmImageLayer *layer = restorer->layer;

    vm_store_ref(vm_mirror(vm_known[VM_ARCHIVED_LOADERS]), vm_offsets.archived_loaders,
                 numbered(restorer, layer->archived_loaders));
    vm_store_ref(vm_mirror(vm_known[VM_ARCHIVED_LAYER]), vm_offsets.archived_layer,
                 numbered(restorer, layer->archived_layer));
    for (uint32_t i = 0; i < layer->class_count; i++)
        if (!vm_initialize(restorer->thread, restorer->classes[i]))
            return false;
    return true;
}

bool vm_image_restore_layer(VmThread *thread)
{
    if (!vm_image.layer || !vm_image_layer_applies())
        return true;
    VM_SCOPE(thread);
    g_autofree VmClass **classes = g_new(VmClass *, vm_image.layer->class_count);
    Restorer restorer = {thread, vm_image.layer, classes, vm_root(thread, NULL), NULL};

    if (!borrow_constants(&restorer) || !load_classes(&restorer) || !allocate_objects(&restorer))
        return !vm_failed(thread);
    fill_objects(&restorer);
    define_modules(&restorer);
    return hand_over(&restorer);
}
