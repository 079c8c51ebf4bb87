/* Making the parts of a class from its file, and array classes from their components. */
#include "lookup.h"

const LkSymbol *lk_package_of(LkSymbols *symbols, CfText name)
{
    const char *slash = memrchr(name.bytes, '/', name.length);

    return lk_intern(symbols, (CfText){name.bytes, slash ? (uint32_t)(slash - name.bytes) : 0});
}

static void create_fields(CfArena *arena, LkSymbols *symbols, LkClass *cls,
                          const LkMemberPlan *plan)
{
    const CfClass *file = cls->file;

    cls->field_count = file->field_count + plan->added_field_count;
    cls->fields = cf_arena_array(arena, LkField *, cls->field_count);
    char *memory = cf_arena_alloc(arena, cls->field_count * plan->field_size);
    for (uint32_t i = 0; i < cls->field_count; i++) {
        LkField *field = cls->fields[i] = (LkField *)(memory + i * plan->field_size);

        if (i < file->field_count) {
            field->file = &file->fields[i];
            field->name = lk_intern(symbols, cf_utf8(file, field->file->name_index));
            field->descriptor = lk_intern(symbols, cf_utf8(file, field->file->descriptor_index));
            field->access = field->file->access;
        } else {
            *field = plan->added_fields[i - file->field_count];
        }
        field->owner = cls;
    }
}

static void create_methods(CfArena *arena, LkSymbols *symbols, LkClass *cls,
                           const LkMemberPlan *plan)
{
    const CfClass *file = cls->file;
    size_t method_size = plan->method_size;

    cls->method_count = file->method_count;
    cls->methods = cf_arena_array(arena, LkMethod *, cls->method_count);
    char *memory = cf_arena_alloc(plan->method_arena ? plan->method_arena : arena,
                                  cls->method_count * method_size);
    for (uint32_t i = 0; i < cls->method_count; i++) {
        LkMethod *method = cls->methods[i] = (LkMethod *)(memory + i * method_size);

        method->owner = cls;
        method->file = &file->methods[i];
        method->name = lk_intern(symbols, cf_utf8(file, method->file->name_index));
        method->descriptor = lk_intern(symbols, cf_utf8(file, method->file->descriptor_index));
        method->access = method->file->access;
    }
}

void lk_create_members(CfArena *arena, LkSymbols *symbols, LkClass *cls, const LkMemberPlan *plan)
{
    create_fields(arena, symbols, cls, plan);
    create_methods(arena, symbols, cls, plan);
    lk_index_members(arena, cls);
}

void lk_create_array(CfArena *arena, LkClass *cls, LkClass *component,
                     const LkArraySupertypes *supertypes)
{
    cls->component = component;
    cls->package = component->package;
    cls->loader = component->loader;
    cls->access = CF_ACC_FINAL | CF_ACC_ABSTRACT | (component->access & CF_ACC_PUBLIC);
    cls->super = supertypes->object;
    cls->interface_count = 2;
    cls->interfaces = cf_arena_array(arena, LkClass *, cls->interface_count);
    cls->interfaces[0] = supertypes->cloneable;
    cls->interfaces[1] = supertypes->serializable;
    lk_build_tables(arena, cls, NULL);
}
