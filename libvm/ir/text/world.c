#include "world.h"
#include <jvmkit/descriptor.h>

enum { BUCKETS = 256, VECTOR_SIZE = 32 };

#define CLONEABLE "java/lang/Cloneable"
#define SERIALIZABLE "java/io/Serializable"

typedef struct Method {
    LkMethod lk;
    struct Method *next;
} Method;

typedef struct Class {
    LkClass lk;
    uint32_t twin; /* 0 for a primitive type */
    struct Class *next_in_bucket, *array;
    Method *methods;
    IrObject *mirror;
} Class;

struct World {
    IrHost host;
    CfArena *arena;
    LkClass *object;
    uint32_t object_count;
    Class *buckets[BUCKETS];
};

/* Having a file is what tells a class from an array or a primitive type. Its name is empty. */
static const uint8_t empty_entry[2];
static const uint32_t empty_offset[1];
static const CfClass empty_file = {.bytes = empty_entry, .offsets = empty_offset};

static const LkSymbol *new_symbol(World *world, CfText text)
{
    LkSymbol *symbol = cf_arena_alloc(world->arena, sizeof *symbol + text.length + 1);

    symbol->hash = lk_hash_text(text);
    symbol->length = text.length;
    memcpy(symbol->text, text.bytes, text.length);
    return symbol;
}

static Class **bucket_of(World *world, CfText name)
{
    return &world->buckets[lk_hash_text(name) % BUCKETS];
}

LkClass *ir_world_find(World *world, ClassName name)
{
    for (Class *cls = *bucket_of(world, name.text); cls; cls = cls->next_in_bucket)
        if (cls->twin == name.twin && cf_text_equal(lk_text(cls->lk.name), name.text))
            return &cls->lk;
    return NULL;
}

static LkClass *add_class(World *world, ClassName name, const LkClass *model)
{
    Class *cls = cf_arena_array(world->arena, Class, 1), **bucket = bucket_of(world, name.text);

    *cls = (Class){.lk = *model, .twin = name.twin, .next_in_bucket = *bucket};
    cls->lk.name = new_symbol(world, name.text);
    lk_build_tables(world->arena, &cls->lk, NULL);
    *bucket = cls;
    return &cls->lk;
}

LkClass *ir_world_define(World *world, ClassName name, const LkClass *model)
{
    LkClass whole = *model;

    whole.file = &empty_file;
    whole.super = whole.super ? whole.super : world->object;
    return add_class(world, name, &whole);
}

bool ir_is_array_interface(CfText name)
{
    return cf_text_is(name, CLONEABLE) || cf_text_is(name, SERIALIZABLE);
}

LkClass *ir_world_class(World *world, ClassName name, uint16_t access)
{
    LkClass *cls = ir_world_find(world, name);
    const LkClass model = {.access = ir_is_array_interface(name.text) ? CF_ACC_INTERFACE : access};

    return cls ? cls : ir_world_define(world, name, &model);
}

static LkClass *library_class(World *world, const char *name)
{
    return ir_world_class(world, (ClassName){cf_text(name), 1}, 0);
}

LkClass *ir_world_primitive(World *world, const char *name)
{
    const ClassName key = {cf_text(name), 0};
    LkClass *cls = ir_world_find(world, key);

    return cls ? cls : add_class(world, key, &(LkClass){.access = CF_ACC_FINAL});
}

static char *array_name(const LkClass *component)
{
    const char *name = component->name->text;

    if (component->file)
        return g_strdup_printf("[L%s;", name);
    return component->component ? g_strdup_printf("[%s", name)
                                : g_strdup_printf("[%c", ir_primitive_named(name));
}

LkClass *ir_world_array(World *world, const LkClass *component)
{
    Class *element = (Class *)component;

    if (!element->array) {
        const LkArraySupertypes supertypes = {world->object, library_class(world, CLONEABLE),
                                              library_class(world, SERIALIZABLE)};
        g_autofree char *name = array_name(component);
        element->array = cf_arena_array(world->arena, Class, 1);
        element->array->lk.name = new_symbol(world, cf_text(name));
        lk_create_array(world->arena, &element->array->lk, &element->lk, &supertypes);
    }
    return &element->array->lk;
}

#define IS_NAMED(member, wanted_name, wanted_descriptor)    \
    (cf_text_equal(lk_text((member)->name), wanted_name) && \
     cf_text_equal(lk_text((member)->descriptor), wanted_descriptor))

LkField *ir_world_field(World *world, LkClass *owner, CfText name, CfText descriptor)
{
    uint32_t count = owner->field_count;

    for (uint32_t i = 0; i < count; i++)
        if (IS_NAMED(owner->fields[i], name, descriptor))
            return owner->fields[i];
    /* The array doubles whenever it is full. */
    if (!(count & (count - 1))) {
        LkField **larger = cf_arena_array(world->arena, LkField *, MAX(count * 2, 1));
        owner->fields = count ? memcpy(larger, owner->fields, count * sizeof(LkField *)) : larger;
    }
    LkField *field = cf_arena_array(world->arena, LkField, 1);
    *field = (LkField){.owner = owner,
                       .name = new_symbol(world, name),
                       .descriptor = new_symbol(world, descriptor)};
    return owner->fields[owner->field_count++] = field;
}

LkMethod *ir_world_method(World *world, LkClass *owner, CfText name, CfText descriptor)
{
    Method **first = &((Class *)owner)->methods;

    for (Method *method = *first; method; method = method->next)
        if (IS_NAMED(&method->lk, name, descriptor))
            return &method->lk;
    Method *method = cf_arena_array(world->arena, Method, 1);
    *method = (Method){{.owner = owner,
                        .name = new_symbol(world, name),
                        .descriptor = new_symbol(world, descriptor),
                        .index = LK_NO_INDEX},
                       *first};
    *first = method;
    return &method->lk;
}

static void lay_out(World *world, LkClass *cls)
{
    if (!cls || !cls->file || cls->instance_size)
        return;
    lay_out(world, cls->super);
    lk_lay_out(world->arena, cls);
}

void ir_world_lay_out(World *world)
{
    for (uint32_t i = 0; i < BUCKETS; i++)
        for (Class *cls = world->buckets[i]; cls; cls = cls->next_in_bucket)
            lay_out(world, &cls->lk);
}

IrObject *ir_world_object(World *world, const LkClass *cls)
{
    IrObject *object = cf_arena_array(world->arena, IrObject, 1);

    *object = (IrObject){.cls = cls, .number = world->object_count++};
    return object;
}

const IrObject *ir_world_mirror(World *world, const LkClass *cls)
{
    Class *made = (Class *)cls;

    if (!made->mirror) {
        made->mirror = ir_world_object(world, library_class(world, "java/lang/Class"));
        made->mirror->mirrored = cls;
    }
    return made->mirror;
}

/* The host. */

#define IGNORED G_GNUC_UNUSED

/* A class that only a descriptor names could be an interface, so it stays unknown. */
static const LkClass *find_type(IrHost *host, const LkClass *from, CfText descriptor)
{
    World *world = (World *)host;

    if (descriptor.bytes[0] == '[') {
        const LkClass *component =
            find_type(host, from, (CfText){descriptor.bytes + 1, descriptor.length - 1});
        return component ? ir_world_array(world, component) : NULL;
    }
    if (descriptor.bytes[0] == 'L') {
        const CfText name = {descriptor.bytes + 1, descriptor.length - 2};
        return ir_world_find(world, (ClassName){name, 2})
                   ? NULL
                   : ir_world_find(world, (ClassName){name, 1});
    }
    g_autoptr(GString) name = g_string_new(NULL);
    cf_append_type(name, descriptor);
    return ir_world_primitive(world, name->str);
}

static const LkClass *array_class(IrHost *host, const LkClass *component)
{
    return ir_world_array((World *)host, component);
}

static const IrObject *mirror(IrHost *host, const LkClass *cls)
{
    return ir_world_mirror((World *)host, cls);
}

static IrClassState class_state(IGNORED IrHost *host, IGNORED const LkClass *cls)
{
    return IR_INITIALIZING;
}

static bool has_finalizer(IGNORED IrHost *host, IGNORED const LkClass *cls)
{
    return false;
}

static bool is_plain(IGNORED IrHost *host, IGNORED const LkClass *cls)
{
    return true;
}

static bool is_immutable(IGNORED IrHost *host, const LkField *field)
{
    return field->access & CF_ACC_FINAL;
}

static IrNode *fold_field(IGNORED IrHost *host, IGNORED const IrObject *object,
                          IGNORED const LkField *field)
{
    return NULL;
}

static IrNode *fold_element(IGNORED IrHost *host, IGNORED const IrObject *array,
                            IGNORED int32_t index)
{
    return NULL;
}

static bool has_trapped(IGNORED IrHost *host, IGNORED const LkMethod *method, IGNORED uint32_t bci,
                        IGNORED IrReason reason)
{
    return false;
}

World *ir_world_new(CfArena *arena)
{
    World *world = cf_arena_array(arena, World, 1);

    world->host = (IrHost){.find_type = find_type,
                           .array_class = array_class,
                           .mirror = mirror,
                           .class_state = class_state,
                           .has_finalizer = has_finalizer,
                           .is_plain = is_plain,
                           .is_immutable = is_immutable,
                           .fold_field = fold_field,
                           .fold_element = fold_element,
                           .has_trapped = has_trapped,
                           .uses_profile = true,
                           .vector_size = VECTOR_SIZE};
    world->arena = arena;
    world->object = library_class(world, OBJECT_NAME);
    return world;
}

IrHost *ir_world_host(World *world)
{
    return &world->host;
}
