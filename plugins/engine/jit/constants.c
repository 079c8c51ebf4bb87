/* The objects that a compilation knows, and the fields and elements that it folds.
 *
 * Each is reached from some class, and is alive for as long as that is. So code keeps it in a root
 * of that class, which holds no class loader that could otherwise go. */
#include "jit.h"
#include <jvmkit/descriptor.h>

/* After this many, a method's call sites are taken to keep changing. */
enum { MOST_RECOMPILATIONS = 8 };

void use_class(Compilation *c, const VmClass *cls)
{
    if (!cls->is_mortal || g_ptr_array_find(c->classes, cls, NULL))
        return;
    /* A profile does not keep a class alive, so a collector that is marking must hear of this. */
    vm_root(c->thread, vm_deref(cls->mirror));
    g_ptr_array_add(c->classes, (void *)cls);
}

static Constant *constant_for(Compilation *c, const VmObject *object, const VmClass *anchor)
{
    for (guint i = 0; i < c->constants->len; i++)
        if (*((Constant *)c->constants->pdata[i])->handle == vm_encode(object))
            return c->constants->pdata[i];
    Constant *constant = cf_arena_array(c->arena, Constant, 1);
    const VmClass *cls = vm_class_of(object);

    constant->object =
        (IrObject){&cls->lk, cls->shape == VM_SHAPE_MIRROR ? &vm_mirror_class(object)->lk : NULL,
                   vm_is_array(cls) ? vm_array_length(object) : 0, c->constants->len};
    constant->handle = vm_root(c->thread, object);
    constant->anchor = anchor;
    use_class(c, anchor);
    g_ptr_array_add(c->constants, constant);
    return constant;
}

IrNode *lasting_constant(Compilation *c, VmHandle root, const VmClass *anchor)
{
    Constant *constant = *root ? constant_for(c, vm_decode(*root), anchor) : NULL;

    if (constant && !constant->is_lasting && constant->anchor == anchor) {
        constant->handle = root;
        constant->is_lasting = true;
    }
    return ir_object(c->host.graph, constant ? &constant->object : NULL);
}

VmHandle root_of_object(void *compilation, const IrObject *object)
{
    Compilation *c = compilation;
    Constant *constant = (Constant *)object;

    if (!constant->is_lasting) {
        RUNNING(c);
        constant->handle = vm_class_keep(constant->anchor, vm_decode(*constant->handle));
        constant->is_lasting = true;
        g_array_append_vals(c->roots, &(HeldRoot){constant->anchor, constant->handle}, 1);
    }
    return constant->handle;
}

static IrNode *node_for(Compilation *c, VmValue value, char type, const VmClass *anchor,
                        uint32_t stable_dimensions)
{
    if (!cf_type_is_reference(type) || !value.ref)
        return ir_number(c->host.graph, ir_type_of(type), value.j);
    Constant *constant = constant_for(c, vm_decode(value.ref), anchor);
    constant->stable_dimensions = (uint8_t)MAX(constant->stable_dimensions, stable_dimensions);
    return ir_object(c->host.graph, &constant->object);
}

/* Code that cannot be reached may read a field of an object that lacks it. */
static bool has_field(const IrObject *object, const LkField *field)
{
    if (field->access & CF_ACC_STATIC)
        return object->mirrored == field->owner && vm_is_initialized(vm_class(field->owner));
    return lk_is_subtype(object->cls, field->owner);
}

IrNode *fold_field(IrHost *host, const IrObject *object, const LkField *field)
{
    Compilation *c = (Compilation *)host;
    const Constant *holder = (const Constant *)object;
    VmFieldTrust trust = vm_field_trust(vm_field(field));
    const char *type = field->descriptor->text;

    if (trust == VM_TRUST_NONE || !has_field(object, field) ||
        (trust == VM_TRUST_CALL_SITE &&
         (host->is_exhaustive || c->task.record->recompilations >= MOST_RECOMPILATIONS)))
        return NULL;
    RUNNING(c);
    VmValue value = vm_load(vm_decode(*holder->handle), field->offset, type[0]);
    if (!value.bits && trust != VM_TRUST_FINAL)
        return NULL;
    if (trust == VM_TRUST_CALL_SITE)
        g_array_append_vals(
            c->call_sites,
            &(FoldedSite){holder->handle, vm_root(thread, vm_decode(value.ref)), field->offset}, 1);
    const VmClass *anchor = field->access & CF_ACC_STATIC ? vm_class(field->owner)
                            : object->mirrored            ? vm_class(object->mirrored)
                                                          : holder->anchor;
    return node_for(c, value, type[0], anchor,
                    trust == VM_TRUST_STABLE ? (uint32_t)strspn(type, "[") : 0);
}

IrNode *fold_element(IrHost *host, const IrObject *array, int32_t index)
{
    Compilation *c = (Compilation *)host;
    const Constant *holder = (const Constant *)array;
    const VmClass *cls = vm_class(array->cls);

    if (!holder->stable_dimensions || index < 0 || index >= array->length)
        return NULL;
    RUNNING(c);
    VmValue value =
        vm_load(vm_decode(*holder->handle),
                VM_ARRAY_DATA_OFFSET + ((size_t)index << cls->element_shift), cls->element_type);
    return value.bits ? node_for(c, value, cls->element_type, holder->anchor,
                                 holder->stable_dimensions - 1U)
                      : NULL;
}
