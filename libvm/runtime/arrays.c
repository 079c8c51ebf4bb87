/* The classes that have no class file: primitives, and arrays (JVMS 5.3.3). */
#include "runtime/arenas.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/modules.h"
#include <jvmkit/descriptor.h>

enum { MAX_DIMENSIONS = 255, FIRST_ARRAY_TYPE = 4 };

/* In the order of newarray's operand. */
static const char primitive_types[] = "ZCFDBSIJV";
static VmClass *primitives['Z' + 1];

static VmClass *new_class(CfArena *arena, VmLoader *loader, char type, const LkSymbol *name)
{
    VmClass *cls = cf_arena_array(arena, VmClass, 1);

    cls->type = type;
    cls->state = VM_CLASS_INITIALIZED;
    cls->nest_host = cls;
    cls->lk.name = name;
    cls->lk.loader = cls->loader = loader;
    cls->arena = loader->arena;
    return cls;
}

static char *array_name(const VmClass *component)
{
    if (vm_is_primitive(component))
        return g_strdup_printf("[%c", component->type);
    return g_strdup_printf(vm_is_array(component) ? "[%s" : "[L%s;", component->lk.name->text);
}

static VmClass *new_array_class(VmClass *component)
{
    g_autoptr(CfArena) arena = vm_arena_view(component->arena);
    g_autofree char *name = array_name(component);
    VmClass *cls =
        new_class(arena, component->loader, '[', vm_class_symbol(component, cf_text(name)));

    cls->shape = vm_is_primitive(component) ? VM_SHAPE_PRIMITIVE_ARRAY : VM_SHAPE_OBJECT_ARRAY;
    cls->element_shift = (uint8_t)__builtin_ctz(lk_type_size(component->type));
    cls->element_type = component->type;
    cls->arena = component->arena;
    cls->is_mortal = component->is_mortal;
    cls->module = component->module;
    lk_create_array(arena, &cls->lk, &component->lk,
                    &(LkArraySupertypes){&vm_known[VM_OBJECT]->lk, &vm_known[VM_CLONEABLE]->lk,
                                         &vm_known[VM_SERIALIZABLE]->lk});
    return cls;
}

VmClass *vm_array_class(VmThread *thread, VmClass *component)
{
    VmClass *winner = component->array_class;

    if (winner)
        return winner;
    if (strspn(component->lk.name->text, "[") == MAX_DIMENSIONS) {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "an array has at most %d dimensions",
                 MAX_DIMENSIONS);
        return NULL;
    }
    VmClass *cls = new_array_class(component);
    if (!vm_create_mirror(thread, cls))
        return NULL;
    if (!atomic_compare_exchange_strong(&component->array_class, &winner, cls))
        return winner;
    vm_loader_add_class(cls);
    return cls;
}

VmClass *vm_primitive_class(char type)
{
    return primitives[(uint8_t)type];
}

VmClass *vm_primitive_array_class(int32_t array_type)
{
    return vm_primitive_class(primitive_types[array_type - FIRST_ARRAY_TYPE])->array_class;
}

void vm_primitives_init(VmThread *thread)
{
    g_autoptr(CfArena) arena = vm_arena_view(vm_boot_loader->arena);

    for (const char *type = primitive_types; *type; type++) {
        g_autoptr(GString) name = g_string_new(NULL);
        cf_append_type(name, (CfText){type, 1});
        VmClass *cls = primitives[(uint8_t)*type] =
            new_class(arena, vm_boot_loader, *type, vm_symbol_of(name->str));
        cls->module = vm_java_base();
        cls->lk.package = vm_known[VM_OBJECT]->lk.package;
        cls->lk.access = CF_ACC_PUBLIC | CF_ACC_FINAL | CF_ACC_ABSTRACT;
        lk_build_tables(arena, &cls->lk, NULL);
        vm_create_mirror(thread, cls);
        vm_loader_add_class(cls);
        if (*type != 'V')
            vm_array_class(thread, cls);
    }
}
