/* What each instruction makes the VM resolve (JVMS 5.4.3, 6.5). */
#include "check.h"
#include <jvmkit/bytecode.h>
#include <jvmkit/descriptor.h>

static Class *user_of(Place place)
{
    return class_of(place.method->owner);
}

static Class *check_class(Check *check, uint16_t index, Place place)
{
    const Resolution *resolution = resolve_class(check->program, user_of(place), index);

    check_passes(check, resolution->failure, place);
    return resolution->cls;
}

/* Gives the class of a field descriptor; NULL for a primitive, or after a failure. */
static Class *check_type(Check *check, CfText type, Place place)
{
    const Failure *failure = NULL;

    if (!cf_type_is_reference(type.bytes[0]))
        return NULL;
    CfText name = type.bytes[0] == '[' ? type : (CfText){type.bytes + 1, type.length - 2};
    Class *cls = program_resolve(check->program, user_of(place), name, &failure);
    check_passes(check, failure, place);
    return cls;
}

/* A method type resolves each class that it names. Gives the class of the result, if any. */
static Class *check_descriptor(Check *check, CfText descriptor, Place place)
{
    if (descriptor.bytes[0] != '(')
        return check_type(check, descriptor, place);
    for (CfParameters p = cf_parameters(descriptor); cf_parameters_next(&p);)
        check_type(check, p.type, place);
    return check_type(check, cf_return_type(descriptor), place);
}

static void check_new_instance(Check *check, Class *cls, Place place)
{
    if (cls->lk.access & (CF_ACC_ABSTRACT | CF_ACC_INTERFACE)) {
        char *name = lk_class_name(&cls->lk);

        check_passes(check,
                     program_failure(check->program, "InstantiationError", name, name, &cls->lk),
                     place);
        return;
    }
    check_initialize(check, cls);
    dispatch_add_instance(check, cls, place);
}

/* Gives the class that the entry names; NULL after a failure. */
static Class *check_member(Check *check, uint16_t index, CfRefKind kind, const LkMethod *writer,
                           Place place)
{
    Resolution *resolution = resolve_member(check->program, user_of(place), index, kind, writer);
    LkMethod *method = resolution->method;

    if (!check_passes(check, resolution->failure, place))
        return NULL;
    if (kind == CF_REF_GET_STATIC || kind == CF_REF_PUT_STATIC || kind == CF_REF_INVOKE_STATIC)
        check_initialize(check, class_of(method ? method->owner : resolution->field->owner));
    if (!method)
        return resolution->cls;
    if (lk_is_signature_polymorphic(method))
        check_descriptor(check, cf_ref_descriptor(place.method->owner->file, index), place);
    else if (kind == CF_REF_INVOKE_STATIC || kind == CF_REF_INVOKE_SPECIAL ||
             (method->index == LK_NO_INDEX && !(method->access & CF_ACC_ABSTRACT)))
        check_reach(check, method);
    else
        dispatch_add_call(check, resolution, place);
    return resolution->cls;
}

static void check_handle(Check *check, uint16_t index, Place place)
{
    const CfClass *file = place.method->owner->file;
    uint16_t member = cf_handle_member(file, index);
    CfRefKind kind = cf_handle_kind(file, index);
    bool constructs = kind == CF_REF_NEW_INVOKE_SPECIAL;
    Class *cls =
        check_member(check, member, constructs ? CF_REF_INVOKE_SPECIAL : kind, NULL, place);

    if (!cls)
        return;
    check_descriptor(check, cf_ref_descriptor(file, member), place);
    if (constructs)
        check_new_instance(check, cls, place);
}

/* Checks an entry, and adds to `pending` those that it is made from. */
static void check_entry(Check *check, uint16_t index, GArray *pending, Place place)
{
    const CfClass *file = place.method->owner->file;
    CfTag tag = cf_tag(file, index);

    if (tag == CF_TAG_CLASS)
        check_class(check, index, place);
    else if (tag == CF_TAG_METHOD_TYPE)
        check_descriptor(check, cf_name(file, index), place);
    else if (tag == CF_TAG_METHOD_HANDLE)
        check_handle(check, index, place);
    /* Dynamic constants may share their arguments, or depend on themselves. */
    if (tag != CF_TAG_INVOKE_DYNAMIC &&
        (tag != CF_TAG_DYNAMIC ||
         !g_hash_table_add(check->seen_constants, (void *)cf_entry(file, index))))
        return;
    const CfBootstrap *bootstrap = &file->bootstraps[cf_first(file, index)];
    Class *result = check_descriptor(check, cf_ref_descriptor(file, index), place);
    if (result && lk_is_interface(&result->lk))
        dispatch_add_lambda(check, result);
    g_array_append_val(pending, bootstrap->handle_index);
    for (uint32_t i = 0; i < bootstrap->argument_count; i++)
        g_array_append_vals(pending, &(uint16_t){cf_u2(bootstrap->arguments + 2 * i)}, 1);
}

static void check_constant(Check *check, uint16_t index, Place place)
{
    CfTag tag = cf_tag(place.method->owner->file, index);

    if (tag != CF_TAG_CLASS && tag < CF_TAG_METHOD_HANDLE)
        return;
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof index);
    g_array_append_val(pending, index);
    for (guint i = 0; i < pending->len; i++)
        check_entry(check, g_array_index(pending, uint16_t, i), pending, place);
}

static void check_instruction(Check *check, const CfInstruction *instruction, Place place)
{
    CfOpcode opcode = instruction->opcode;
    uint16_t index = instruction->index;
    Class *cls;

    switch (opcode) {
    case CF_OP_GETSTATIC ... CF_OP_INVOKEINTERFACE:
        check_member(check, index, lk_reference_kind(opcode),
                     opcode == CF_OP_PUTFIELD || opcode == CF_OP_PUTSTATIC ? place.method : NULL,
                     place);
        break;
    case CF_OP_NEW:
        if ((cls = check_class(check, index, place)))
            check_new_instance(check, cls, place);
        break;
    case CF_OP_ANEWARRAY:
    case CF_OP_MULTIANEWARRAY:
    case CF_OP_CHECKCAST:
    case CF_OP_INSTANCEOF:
        check_class(check, index, place);
        break;
    case CF_OP_LDC:
    case CF_OP_LDC2_W:
    case CF_OP_INVOKEDYNAMIC:
        check_constant(check, index, place);
        break;
    default:
        break;
    }
}

void check_code(Check *check, const LkMethod *method)
{
    const CfCode *code = method->file->code;
    Place place = {class_of(method->owner), method, 0};
    g_autoptr(GError) error = NULL;
    CfInstruction instruction;

    if (!cf_code_check(method->owner->file, code, &error)) {
        char *name = lk_method_name(method->owner, method->name, method->descriptor);

        check_passes(check,
                     program_failure(check->program, java_error_name(error), name, error->message,
                                     method->owner),
                     place);
        return;
    }
    for (; place.bci < code->length; place.bci += instruction.length) {
        cf_decode(code, place.bci, &instruction);
        check_instruction(check, &instruction, place);
    }
    for (uint32_t i = 0; i < code->handler_count; i++) {
        place.bci = code->handlers[i].target;
        if (code->handlers[i].catch_type)
            check_class(check, code->handlers[i].catch_type, place);
    }
}
