#include "jdk/known.h"
#include "runtime/loaders.h"
#include "runtime/log.h"

typedef struct {
    VmKnownClass cls;
    uint32_t *offset;
    const char *name, *descriptor;
    bool is_injected;
} KnownField;

typedef struct {
    VmKnownClass cls;
    const char *name, *descriptor;
} KnownMethod;

VmClass *_Atomic vm_known[VM_KNOWN_CLASS_COUNT];
VmOffsets vm_offsets;

#define AS_NAME(id, name) name,
static const char *const class_names[] = {VM_KNOWN_CLASSES(AS_NAME)};
#undef AS_NAME

#define AS_FIELD(cls, member, name, descriptor, injected) \
    {VM_##cls, &vm_offsets.member, name, descriptor, injected},
static const KnownField known_fields[] = {VM_KNOWN_FIELDS(AS_FIELD)};
#undef AS_FIELD

#define AS_METHOD(id, cls, name, descriptor) {VM_##cls, name, descriptor},
static const KnownMethod known_methods[] = {VM_KNOWN_METHODS(AS_METHOD)};
#undef AS_METHOD

static const LkSymbol *class_symbols[VM_KNOWN_CLASS_COUNT];

void vm_known_init(void)
{
    for (size_t id = 0; id < VM_KNOWN_CLASS_COUNT; id++)
        class_symbols[id] = vm_symbol_of(class_names[id]);
}

const char *vm_known_name(VmKnownClass id)
{
    return class_names[id];
}

VmKnownClass vm_known_id(const LkSymbol *name)
{
    VmKnownClass id = 0;

    while (id < VM_KNOWN_CLASS_COUNT && class_symbols[id] != name)
        id++;
    return id;
}

bool vm_known_injected_field(VmKnownClass id, uint32_t n, LkField *field)
{
    for (size_t i = 0; id != VM_KNOWN_CLASS_COUNT && i < G_N_ELEMENTS(known_fields); i++) {
        const KnownField *known = &known_fields[i];
        if (known->cls == id && known->is_injected && n-- == 0) {
            *field = (LkField){
                .name = vm_symbol_of(known->name),
                .descriptor = vm_symbol_of(known->descriptor),
                .access = CF_ACC_PRIVATE | CF_ACC_SYNTHETIC,
            };
            return true;
        }
    }
    return false;
}

void vm_known_record_offsets(VmKnownClass id, const VmClass *cls)
{
    for (size_t i = 0; id != VM_KNOWN_CLASS_COUNT && i < G_N_ELEMENTS(known_fields); i++) {
        const KnownField *known = &known_fields[i];
        if (known->cls != id)
            continue;
        const LkField *field =
            lk_declared_field(&cls->lk, vm_symbol_of(known->name), vm_symbol_of(known->descriptor));
        if (!field)
            vm_fatal("the JDK's %s has no field %s", class_names[id], known->name);
        *known->offset = field->offset;
    }
    if (id == VM_CLASS)
        vm_layout.mirror_class = vm_offsets.class_vm_class;
    if (id == VM_REFERENCE)
        vm_layout.referent = vm_offsets.reference_referent;
    if (id == VM_STRING) {
        vm_string_class = cls;
        vm_layout.string_value = vm_offsets.string_value;
        vm_layout.string_coder = vm_offsets.string_coder;
    }
}

static void hide_referent(VmClass *cls)
{
    uint32_t kept = 0;

    vm_known_record_offsets(VM_REFERENCE, cls);
    for (uint32_t i = 0; i < cls->lk.reference_count; i++)
        if (cls->lk.reference_offsets[i] != vm_layout.referent)
            cls->lk.reference_offsets[kept++] = cls->lk.reference_offsets[i];
    cls->lk.reference_count = kept;
}

void vm_known_shape(VmKnownClass id, VmClass *cls)
{
    if (id == VM_CLASS)
        cls->shape = VM_SHAPE_MIRROR;
    if (id == VM_REFERENCE) {
        cls->shape = VM_SHAPE_REFERENCE;
        hide_referent(cls);
    }
    if (id >= VM_SOFT_REFERENCE && id <= VM_PHANTOM_REFERENCE)
        cls->strength = (uint8_t)(VM_SOFT + (id - VM_SOFT_REFERENCE));
}

VmClass *vm_known_class(VmThread *thread, VmKnownClass id)
{
    if (vm_known[id])
        return vm_known[id];
    VmClass *cls = vm_try_load_class(thread, vm_boot_loader, class_symbols[id]);
    if (!cls && !vm_failed(thread))
        vm_fatal("the JDK has no class %s", class_names[id]);
    /* The thread that defined it may not have recorded it yet. */
    if (cls)
        vm_known[id] = cls;
    return cls;
}

VmMethod *vm_known_method(VmThread *thread, VmKnownMethod id)
{
    static VmMethod *_Atomic found[VM_KNOWN_METHOD_COUNT];
    const KnownMethod *known = &known_methods[id];
    VmClass *cls = vm_known_class(thread, known->cls);

    if (!cls || !vm_initialize(thread, cls))
        return NULL;
    if (!found[id])
        found[id] = vm_method(lk_declared_method(&cls->lk, vm_symbol_of(known->name),
                                                 vm_symbol_of(known->descriptor)));
    if (!found[id])
        vm_fatal("the JDK's %s has no method %s", class_names[known->cls], known->name);
    return found[id];
}
