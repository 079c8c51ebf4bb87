/* The host of the IR where nothing has run: no profile, no value of a field, no call site. */
#include "common/resolve.h"
#include "world.h"

typedef struct {
    IrHost host;
    World *world;
    const LkClass *owner; /* of the graph's method, and so initialised */
} Host;

static World *world_of(IrHost *host)
{
    return ((Host *)host)->world;
}

static const LkClass *load(IrHost *host, CfText name)
{
    const Class *cls = program_load(world_of(host)->program, name);

    return cls->failure ? NULL : &cls->lk;
}

static const CfCode *code(IrHost *host, const LkMethod *method)
{
    const char *problem;

    return code_of(world_of(host), method, &problem);
}

static uint32_t traits(G_GNUC_UNUSED IrHost *host, const LkMethod *method)
{
    return class_module(class_of(method->owner)) ? IR_TRAIT_LIBRARY : 0;
}

static IrLinker linker(G_GNUC_UNUSED IrHost *host, G_GNUC_UNUSED const LkMethod *method)
{
    return IR_LINKER_NONE;
}

static const LkClass *array_class(IrHost *host, const LkClass *component)
{
    g_autofree char *name =
        g_strdup_printf(component->file ? "[L%s;" : "[%s", component->name->text);

    return load(host, cf_text(name));
}

static const LkClass *operand_class(IrHost *host, const LkMethod *user, const CfInstruction *use)
{
    if (use->opcode == CF_OP_NEWARRAY)
        return load(host, cf_text((char[]){'[', primitive_of_newarray(use), '\0'}));
    const Class *cls =
        resolve_class(world_of(host)->program, class_of(user->owner), use->index)->cls;
    if (!cls || (use->opcode == CF_OP_NEW && cls->lk.access & (CF_ACC_ABSTRACT | CF_ACC_INTERFACE)))
        return NULL;
    return use->opcode == CF_OP_ANEWARRAY ? array_class(host, &cls->lk) : &cls->lk;
}

static const Resolution *operand_member(IrHost *host, const LkMethod *user,
                                        const CfInstruction *use)
{
    bool is_store = use->opcode == CF_OP_PUTFIELD || use->opcode == CF_OP_PUTSTATIC;

    return resolve_member(world_of(host)->program, class_of(user->owner), use->index,
                          lk_reference_kind(use->opcode), is_store ? user : NULL);
}

static const LkField *operand_field(IrHost *host, const LkMethod *user, const CfInstruction *use)
{
    return operand_member(host, user, use)->field;
}

static bool operand_call(IrHost *host, const LkMethod *user, const CfInstruction *use,
                         IrTarget *target)
{
    const LkMethod *method =
        use->opcode == CF_OP_INVOKEDYNAMIC ? NULL : operand_member(host, user, use)->method;

    if (!method || lk_is_signature_polymorphic(method))
        return false;
    bool is_direct = use->opcode == CF_OP_INVOKESPECIAL || method->index == LK_NO_INDEX;
    *target = (IrTarget){.method = method,
                         .kind = is_direct                        ? IR_CALL_DIRECT
                                 : lk_is_interface(method->owner) ? IR_CALL_INTERFACE
                                                                  : IR_CALL_VIRTUAL};
    return true;
}

static IrObject *object_for(IrHost *host, const void *key, const char *class_name)
{
    const World *world = world_of(host);
    IrObject *object = g_hash_table_lookup(world->objects, key);

    if (!object) {
        object = cf_arena_array(world->program->arena, IrObject, 1);
        g_hash_table_insert(world->objects, (void *)key, object);
        *object = (IrObject){.cls = load(host, cf_text(class_name)),
                             .number = g_hash_table_size(world->objects)};
    }
    return object;
}

static const IrObject *mirror(IrHost *host, const LkClass *cls)
{
    IrObject *object = object_for(host, cls, "java/lang/Class");

    object->mirrored = cls;
    return object;
}

static IrNode *operand_constant(IrHost *host, const LkMethod *user, const CfInstruction *use)
{
    const CfClass *file = user->owner->file;
    uint64_t bits;

    if (cf_literal(file, use, &bits))
        return ir_number(host->graph, ir_type_of(cf_stack_effect(file, use).type), (int64_t)bits);
    if (cf_tag(file, use->index) == CF_TAG_STRING)
        return ir_object(
            host->graph,
            object_for(host, lk_intern(world_of(host)->program->symbols, cf_name(file, use->index)),
                       "java/lang/String"));
    const LkClass *cls =
        cf_tag(file, use->index) == CF_TAG_CLASS ? operand_class(host, user, use) : NULL;
    return cls ? ir_object(host->graph, mirror(host, cls)) : NULL;
}

static const LkClass *find_type(IrHost *host, G_GNUC_UNUSED const LkClass *from, CfText descriptor)
{
    if (descriptor.bytes[0] == 'L')
        return load(host, (CfText){descriptor.bytes + 1, descriptor.length - 2});
    return descriptor.bytes[0] == '[' ? load(host, descriptor) : NULL;
}

static IrClassState class_state(IrHost *host, const LkClass *cls)
{
    return !has_initializer(world_of(host), cls) || lk_is_subclass(((Host *)host)->owner, cls)
               ? IR_INITIALIZED
               : IR_UNINITIALIZED;
}

static bool is_finalized(IrHost *host, const LkClass *cls)
{
    return has_finalizer(world_of(host), cls);
}

static bool is_plain(G_GNUC_UNUSED IrHost *host, const LkClass *cls)
{
    const char *name = cls->depth ? cls->display[1]->name->text : "";

    return !g_str_equal(name, "java/lang/ref/Reference") && !g_str_equal(name, "java/lang/Class");
}

static bool is_immutable(G_GNUC_UNUSED IrHost *host, G_GNUC_UNUSED const LkField *field)
{
    return false;
}

static IrNode *fold_field(G_GNUC_UNUSED IrHost *host, G_GNUC_UNUSED const IrObject *object,
                          G_GNUC_UNUSED const LkField *field)
{
    return NULL;
}

static IrNode *fold_element(G_GNUC_UNUSED IrHost *host, G_GNUC_UNUSED const IrObject *array,
                            G_GNUC_UNUSED int32_t index)
{
    return NULL;
}

static bool has_trapped(G_GNUC_UNUSED IrHost *host, G_GNUC_UNUSED const LkMethod *method,
                        G_GNUC_UNUSED uint32_t bci, G_GNUC_UNUSED IrReason reason)
{
    return true;
}

static void note_absorbed(G_GNUC_UNUSED IrHost *host, G_GNUC_UNUSED const LkMethod *method)
{
}

/* What is left out serves profiles, speculation and method handles. */
static const IrHost services = {
    .code = code,
    .traits = traits,
    .linker = linker,
    .resolve_class = operand_class,
    .resolve_field = operand_field,
    .resolve_call = operand_call,
    .resolve_constant = operand_constant,
    .find_type = find_type,
    .array_class = array_class,
    .mirror = mirror,
    .class_state = class_state,
    .has_finalizer = is_finalized,
    .is_plain = is_plain,
    .is_immutable = is_immutable,
    .fold_field = fold_field,
    .fold_element = fold_element,
    .has_trapped = has_trapped,
    .note_absorbed = note_absorbed,
    .is_exhaustive = true,
    .keeps_places = true,
};

IrGraph *build_graph(World *world, CfArena *arena, const LkMethod *method, bool inlines,
                     const char **refusal)
{
    Host *host = cf_arena_array(arena, Host, 1);

    *refusal = "it has no code";
    if (!code_of(world, method, refusal))
        return NULL;
    *host = (Host){services, world, method->owner};
    host->host.disabled = inlines ? 0 : 1U << IR_STEP_INLINE;
    IrGraph *graph = ir_build(arena, &host->host, method, IR_USUAL_ENTRY, refusal);
    if (graph && inlines)
        ir_simplify(graph);
    return graph;
}
