/* The java.lang.Class object of each class, which also holds its statics. */
#include "runtime/arenas.h"
#include "runtime/classes.h"
#include "runtime/heap.h"
#include "runtime/log.h"
#include "runtime/modules.h"

bool vm_create_mirror(VmThread *thread, VmClass *cls)
{
    const VmClass *class_class = vm_known[VM_CLASS];

    if (!class_class)
        return true;
    if (!cls->lk.mirror_size) /* a class from the boot image has one */
        lk_lay_out_statics(&cls->lk, class_class->lk.instance_size);
    VmObject *mirror = vm_allocate(thread, class_class, cls->lk.mirror_size);
    if (!mirror)
        return false;
    VM_FIELD(uint32_t, mirror, vm_layout.mirror_class) = vm_narrow(cls);
    vm_store_ref(mirror, vm_offsets.class_loader, vm_deref(cls->loader->object));
    vm_store_ref(mirror, vm_offsets.class_module, vm_module_object(cls->module));
    if (vm_is_array(cls))
        vm_store_ref(mirror, vm_offsets.class_component, vm_mirror(vm_component(cls)));
    cls->mirror = vm_class_keep(cls, mirror);
    return true;
}

void vm_mirrors_init(VmThread *thread)
{
    for (VmClass *cls = vm_boot_loader->arena->classes; cls; cls = cls->next_in_arena)
        if (!vm_create_mirror(thread, cls))
            vm_fatal("the heap is too small to start the VM");
}
