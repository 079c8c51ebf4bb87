/* What the VM would find out about a class when it links it. */
#include "world.h"
#include <jvmkit/verify.h>

typedef struct {
    const CfCode *code;
    const char *problem;
} Body;

typedef struct {
    bool has_finalizer, has_initializer;
    Body *bodies; /* for each method; NULL until one is asked for */
} Facts;

World world_new(Program *program)
{
    return (World){program, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                   .checks_ir = false};
}

void world_clear(World *world)
{
    g_hash_table_unref(world->facts);
    g_hash_table_unref(world->objects);
    g_clear_pointer(&world->own_classes, g_ptr_array_unref);
    g_clear_pointer(&world->open_interfaces, g_hash_table_unref);
    g_clear_pointer(&world->targets, g_hash_table_unref);
}

/* A finalizer that only returns is never run. */
static bool finalizes(World *world, const LkClass *cls)
{
    LkSymbols *symbols = world->program->symbols;
    const LkMethod *method = lk_declared_method(cls, lk_intern(symbols, cf_text("finalize")),
                                                lk_intern(symbols, cf_text("()V")));

    if (method && !(method->access & CF_ACC_STATIC))
        return !method->file->code || method->file->code->length > 1;
    return cls->super && has_finalizer(world, cls->super);
}

static Facts *facts_of(World *world, const LkClass *cls)
{
    Facts *facts = g_hash_table_lookup(world->facts, cls);

    if (facts)
        return facts;
    g_autoptr(GPtrArray) earlier = lk_initialized_first(cls);
    facts = cf_arena_array(world->program->arena, Facts, 1);
    facts->has_finalizer = finalizes(world, cls);
    facts->has_initializer = lk_class_initializer(cls);
    for (guint i = 0; i < earlier->len; i++)
        facts->has_initializer |= has_initializer(world, earlier->pdata[i]);
    g_hash_table_insert(world->facts, (void *)cls, facts);
    return facts;
}

bool has_finalizer(World *world, const LkClass *cls)
{
    return facts_of(world, cls)->has_finalizer;
}

bool has_initializer(World *world, const LkClass *cls)
{
    return facts_of(world, cls)->has_initializer;
}

/* To the verifier, an LkClass is a VfClass. */
typedef struct {
    VfHost host;
    Program *program;
} Verifier;

static const VfClass *load(const VfHost *host, CfText name)
{
    const Class *cls = program_load(((const Verifier *)host)->program, name);

    return cls->failure ? NULL : (const VfClass *)cls;
}

static const CfClass *file_of(const VfClass *cls)
{
    return ((const LkClass *)cls)->file;
}

static const VfClass *superclass_of(const VfClass *cls)
{
    return (const VfClass *)((const LkClass *)cls)->super;
}

static const VfClass *interface_of(const VfClass *cls, uint32_t n)
{
    return (const VfClass *)((const LkClass *)cls)->interfaces[n];
}

static bool same_loader(const VfClass *a, const VfClass *b)
{
    return ((const LkClass *)a)->loader == ((const LkClass *)b)->loader;
}

static const char *problem_text(const World *world, const char *lead, const char *detail)
{
    g_autofree char *text = g_strconcat(lead, detail, NULL);

    return lk_intern(world->program->symbols, cf_text(text))->text;
}

static void verify(const World *world, const LkClass *cls, Body *bodies)
{
    const Verifier verifier = {{load, file_of, superclass_of, interface_of, same_loader},
                               world->program};
    g_autoptr(GPtrArray) faults =
        vf_verify(&verifier.host, (const VfClass *)cls, &(VfOptions){.finds_all = true});

    for (guint i = 0; faults && i < faults->len; i++) {
        const VfFault *fault = faults->pdata[i];
        bodies[fault->method - cls->file->methods].problem =
            problem_text(world,
                         fault->verdict == VF_UNDECIDED ? "verifying it needs the missing class "
                                                        : "it fails verification: ",
                         fault->message);
    }
}

const CfCode *code_of(World *world, const LkMethod *method, const char **problem)
{
    const LkClass *cls = method->owner;
    g_autoptr(GError) error = NULL;

    if (!method->file || !method->file->code)
        return NULL;
    Facts *facts = facts_of(world, cls);
    if (!facts->bodies) {
        facts->bodies = cf_arena_array(world->program->arena, Body, cls->file->method_count);
        if (!class_module(class_of(cls)))
            verify(world, cls, facts->bodies);
    }
    Body *body = &facts->bodies[method->file - cls->file->methods];
    if (!body->code && !body->problem)
        body->code =
            cf_inline_subroutines(world->program->arena, cls->file, method->file->code, &error);
    if (error)
        body->problem = problem_text(world, "", error->message);
    if (body->problem)
        *problem = body->problem;
    return body->code;
}
