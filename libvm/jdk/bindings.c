#include "jdk/bindings.h"
#include "jdk/x86_64/cpu.h"
#include "runtime/loaders.h"

static const struct {
    const VmClassBindings *rows;
    VmCpuFeatures needs;
} sets[] = {
    {vm_core_bindings, 0},
    {vm_array_bindings, 0},
    {vm_string_bindings, 0},
    {vm_search_bindings, 0},
    {vm_coding_bindings, 0},
    {vm_math_bindings, 0},
    {vm_unsafe_bindings, 0},
    {vm_handle_bindings, 0},
    {vm_reflection_bindings, 0},
    {vm_management_bindings, 0},
    {vm_agent_bindings, 0},
    {vm_jimage_bindings, 0},
    {vm_aes_bindings, VM_CPU_VECTORS | VM_CPU_AES},
    {vm_base64_bindings, VM_CPU_VECTORS},
    {vm_big_integer_bindings, VM_CPU_VECTORS | VM_CPU_TWO_CARRIES},
    {vm_checksum_bindings, VM_CPU_VECTORS | VM_CPU_CARRYLESS},
    {vm_digest_bindings, VM_CPU_VECTORS},
    {vm_ghash_bindings, VM_CPU_VECTORS | VM_CPU_CARRYLESS},
};

/* The tables that one class has, by its name. */
typedef struct Tables {
    const VmBinding *bindings;
    struct Tables *more;
} Tables;

static VmTable by_class;

void vm_bindings_init(void)
{
    vm_cpu_init();
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        if (!vm_cpu_has(sets[i].needs))
            continue;
        for (const VmClassBindings *row = sets[i].rows; row->class_name; row++) {
            Tables *added = vm_loader_alloc(vm_boot_loader, sizeof *added);
            Tables *first =
                vm_table_add(&by_class, vm_boot_loader, vm_symbol_of(row->class_name), added);
            added->bindings = row->bindings;
            if (first != added) {
                added->more = first->more;
                first->more = added;
            }
        }
    }
}

static bool matches(const VmBinding *binding, const LkSymbol *name, const LkMethod *method)
{
    return method->name == name &&
           (!binding->descriptor || g_str_equal(binding->descriptor, method->descriptor->text));
}

void vm_bind_intrinsics(VmClass *cls)
{
    for (const Tables *t = vm_table_get(&by_class, cls->lk.name); t; t = t->more) {
        for (const VmBinding *binding = t->bindings; binding->name; binding++) {
            const LkSymbol *name = vm_symbol_of(binding->name);
            for (uint32_t i = 0; binding->intrinsic && i < cls->lk.method_count; i++)
                if (matches(binding, name, cls->lk.methods[i]))
                    vm_method(cls->lk.methods[i])->intrinsic = binding->intrinsic;
        }
    }
}

VmBuiltin vm_find_builtin(const VmMethod *method)
{
    const VmClass *cls = vm_method_owner(method);

    if (!vm_loader_is_privileged(cls->loader))
        return NULL;
    for (const Tables *t = vm_table_get(&by_class, cls->lk.name); t; t = t->more)
        for (const VmBinding *binding = t->bindings; binding->name; binding++)
            if (binding->builtin && matches(binding, vm_symbol_of(binding->name), &method->lk))
                return binding->builtin;
    return NULL;
}
