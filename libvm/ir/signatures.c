/* The types, inputs, kinds and flags that each op may have. */
#include "check.h"
#include "text/vocabulary.h"
#include <jvmkit/descriptor.h>
#include <jvmkit/ir_host.h>

/* In the order of IrType; x is a vector. */
static const char type_letters[] = "vilfdrcax";

typedef struct {
    const char *results; /* a letter for each type that it may have; k is the type of its kind */
    /* A letter for each input, or: = for the type of the result, 1 for that of the first input,
     * k for that of the kind, e for the same or a vector, n for a number, w for a whole one, o for
     * a reference or an address, and * for any. NULL when the number varies. */
    const char *inputs;
    const char *kinds; /* NULL when it has none, unless it works on vectors */
    enum { NO_STATE, ANY_STATE, NEEDS_STATE } state;
} Signature;

#define LANES "BSIJFD"
#define STORED "ZBCSIJFDL"
#define ROW(result_types, input_types, ...)                         \
    {                                                               \
        .results = result_types, .inputs = input_types, __VA_ARGS__ \
    }
#define STATE .state = NEEDS_STATE

// clang-format off
static const Signature signatures[IR_OP_COUNT] = {
    [IR_PARAMETER]                   = ROW("ilfdr", ""),
    [IR_PHI]                         = ROW("ilfdrcax", NULL),
    [IR_VIRTUAL]                     = ROW("r", NULL),
    [IR_EXCEPTION]                   = ROW("r", ""),
    [IR_ADD ... IR_DIV]              = ROW("ilfdx", "=="),
    [IR_REM]                         = ROW("il", "=="),
    [IR_AND ... IR_XOR]              = ROW("ilx", "=="),
    [IR_SHL ... IR_USHR]             = ROW("ilx", "=i"),
    [IR_ROTATE]                      = ROW("il", "=i"),
    [IR_MUL_HIGH]                    = ROW("l", "=="),
    [IR_MIN ... IR_MAX]              = ROW("ilfdx", "=="),
    [IR_OVERFLOWS]                   = ROW("i", "w1", .kinds = "+-*"),
    [IR_COMPARE]                     = ROW("i", "n1", .kinds = "lg"),
    [IR_FMA]                         = ROW("fd", "==="),
    [IR_NEG ... IR_ABS]              = ROW("ilfd", "="),
    [IR_SQRT]                        = ROW("fdx", "="),
    [IR_ROUND]                       = ROW("d", "=", .kinds = "fcr"),
    [IR_BIT_COUNT ... IR_TRAILING_ZEROS] = ROW("i", "n"),
    [IR_SWAP_BYTES]                  = ROW("il", "="),
    [IR_CONVERT]                     = ROW("ilfd", "n"),
    [IR_NARROW]                      = ROW("i", "i", .kinds = "BCS"),
    [IR_REINTERPRET]                 = ROW("ilfd", "n"),
    [IR_TEST]                        = ROW("i", "**"),
    [IR_SELECT]                      = ROW("ilr", "**=="),
    [IR_BROADCAST]                   = ROW("x", "k"),
    [IR_SUM_LANES]                   = ROW("k", "x", .kinds = "IJ"),
    [IR_END_VECTORS]                 = ROW("v", ""),
    [IR_DECODE]                      = ROW("a", "r"),
    [IR_THREAD]                      = ROW("r", ""),
    [IR_LENGTH]                      = ROW("i", "o"),
    [IR_CLASS_OF]                    = ROW("c", "o"),
    [IR_COMPONENT ... IR_SUPER]      = ROW("c", "c"),
    [IR_MIRROR]                      = ROW("r", "c"),
    [IR_MIRRORED]                    = ROW("c", "o"),
    [IR_CLASS_IS]                    = ROW("i", "c", .kinds = "anpsif"),
    [IR_MODIFIERS]                   = ROW("i", "c"),
    [IR_KNOWN_HASH]                  = ROW("i", "o"),
    [IR_GET_FIELD]                   = ROW("k", "o", .kinds = STORED),
    [IR_PUT_FIELD]                   = ROW("v", "ok", .kinds = STORED),
    [IR_GET_ELEMENT]                 = ROW("kx", "oi", .kinds = STORED),
    [IR_PUT_ELEMENT]                 = ROW("v", "oie", .kinds = STORED),
    [IR_GET_RAW]                     = ROW("k", "rl", .kinds = STORED),
    [IR_PUT_RAW]                     = ROW("v", "rlk", .kinds = STORED),
    [IR_EXCHANGE ... IR_FETCH_ADD]   = ROW("k", "rlk", .kinds = "IJL"),
    [IR_EXCHANGE_IF]                 = ROW("k", "rlkk", .kinds = "IJL"),
    [IR_COPY]                        = ROW("v", "ririi", .kinds = "BCSIJFD"),
    [IR_SAME_BYTES]                  = ROW("i", "rri"),
    [IR_FENCE]                       = ROW("v", ""),
    [IR_NEW]                         = ROW("r", "", STATE),
    [IR_NEW_ARRAY]                   = ROW("r", "i", STATE),
    [IR_BOX]                         = ROW("r", "kr", .kinds = "IJ", STATE),
    [IR_LOCK ... IR_UNLOCK]          = ROW("v", "r", STATE),
    [IR_KEEP]                        = ROW("v", "r"),
    [IR_CALL]                        = ROW("vilfdr", NULL, .kinds = "dvinxs", .state = ANY_STATE),
    [IR_STRESS]                      = ROW("i", ""),
    [IR_GUARD]                       = ROW("v", "**", STATE),
    [IR_POLL]                        = ROW("v", "", STATE),
    [IR_CHECKPOINT]                  = ROW("v", "", STATE),
    [IR_TALLY]                       = ROW("v", "l"),
    [IR_COUNT]                       = ROW("v", "", .state = ANY_STATE),
    [IR_NOTE_CLASS]                  = ROW("v", "r"),
    [IR_GOTO]                        = ROW("v", ""),
    [IR_IF]                          = ROW("v", "**"),
    [IR_SWITCH]                      = ROW("v", "i"),
    [IR_CATCH]                       = ROW("v", ""),
    [IR_RETURN]                      = ROW("v", NULL),
    [IR_UNWIND]                      = ROW("v", "r"),
    [IR_UNREACHABLE]                 = ROW("v", ""),
    [IR_DEOPTIMIZE]                  = ROW("v", "", STATE),
};

static const Signature service_signatures[IR_SERVICE_COUNT] = {
    [IR_SERVICE_THROW_NULL]          = ROW("v", "", STATE),
    [IR_SERVICE_THROW_RANGE]         = ROW("v", "ii", STATE),
    [IR_SERVICE_THROW_DIVISION]      = ROW("v", "", STATE),
    [IR_SERVICE_THROW_CAST]          = ROW("v", "rc", STATE),
    [IR_SERVICE_THROW_STORE]         = ROW("v", "rc", STATE),
    [IR_SERVICE_INITIALIZE]          = ROW("v", "c", STATE),
    [IR_SERVICE_NEW_MULTI_ARRAY]     = ROW("r", NULL, STATE),
    [IR_SERVICE_FINISH_CONSTRUCTION] = ROW("v", "r", STATE),
    [IR_SERVICE_FLOAT_REM]           = ROW("f", "ff"),
    [IR_SERVICE_DOUBLE_REM]          = ROW("d", "dd"),
    [IR_SERVICE_UNKNOWN]             = ROW("vilfdr", NULL, STATE),
};
// clang-format on

static bool is_service(const IrNode *node)
{
    return node->op == IR_CALL && node->kind == IR_CALL_SERVICE;
}

static IrType undecoded(IrType type)
{
    return type == IR_ADDRESS ? IR_REF : type;
}

static bool fits(const IrNode *node, char letter, IrType type)
{
    switch (letter) {
    case '=':
        return type == node->type;
    case '1':
        return type == node->inputs[0]->type;
    case 'e':
    case 'k':
        return type == ir_type_of(node->kind) || (letter == 'e' && type == IR_VECTOR);
    case 'o':
        return undecoded(type) == IR_REF;
    case 'w':
        return ir_is_integer(type);
    case 'n':
        return ir_is_integer(type) || ir_is_floating(type);
    default:
        return letter == '*' || letter == type_letters[type];
    }
}

static bool has_fitting_result(const IrNode *node, const Signature *signature)
{
    for (const char *letter = signature->results; *letter; letter++)
        if (fits(node, *letter, node->type))
            return true;
    return false;
}

static bool has_fitting_kind(const IrNode *node, const Signature *signature)
{
    const char *kinds = signature->kinds          ? signature->kinds
                        : node->type == IR_VECTOR ? LANES
                                                  : NULL;

    if (node->op == IR_VIRTUAL || is_service(node))
        return true;
    if (ir_subject_of(node) == OF_FIELD && node->kind != kind_of_field(node->field))
        return false;
    return kinds ? node->kind && strchr(kinds, node->kind) : !node->kind;
}

static bool has_fitting_condition(const IrNode *node)
{
    IrType a = undecoded(node->inputs[0]->type), b = undecoded(node->inputs[1]->type);

    if (node->condition >= IR_INSTANCE)
        return a == (node->condition >= IR_SUBTYPE ? IR_CLASS : IR_REF) && b == IR_CLASS;
    return a == b && a <= (node->condition <= IR_NE ? IR_CLASS : IR_DOUBLE);
}

/* The methods of MethodHandle that pass their arguments on have no descriptor to go by. */
static bool fits_descriptor(const IrNode *call)
{
    CfText descriptor = lk_text(call->method->descriptor);
    uint32_t i = call->input_count - cf_parameter_count(descriptor);

    if (call->kind == IR_CALL_INDIRECT)
        return call->input_count && ir_is_integer(call->inputs[call->input_count - 1]->type);
    if (call->kind == IR_CALL_DIRECT &&
        g_str_equal(call->method->owner->name->text, "java/lang/invoke/MethodHandle"))
        return true;
    if (i > 1 || (i ? call->inputs[0]->type != IR_REF
                    : call->kind == IR_CALL_VIRTUAL || call->kind == IR_CALL_INTERFACE))
        return false;
    for (CfParameters p = cf_parameters(descriptor); cf_parameters_next(&p); i++)
        if (call->inputs[i]->type != ir_type_of(p.type.bytes[0]))
            return false;
    return call->type == ir_type_of(cf_return_type(descriptor).bytes[0]);
}

/* From the input `first` on. */
static bool are_all(const IrNode *node, uint32_t first, IrType type)
{
    for (uint32_t i = first; i < node->input_count; i++)
        if (node->inputs[i]->type != type)
            return false;
    return true;
}

static bool has_input_of(const IrNode *node, uint32_t index, IrType type)
{
    return node->inputs[index] && ir_actual(node->inputs[index])->type == type;
}

/* Its first `count` inputs are its fields or elements. */
static bool has_fitting_fields(const IrNode *node, uint32_t count)
{
    const LkClass *cls = node->cls;

    if (!cls->component && (!cls->file || count != ir_field_count(cls)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        char kind = cls->component ? cls->name->text[1] : kind_of_field(ir_field_at(cls, i));
        if (!has_input_of(node, i, ir_type_of(kind)))
            return false;
    }
    return true;
}

static const char *virtual_fault(const IrNode *node)
{
    bool may_be_real = node->kind == IR_REAL || node->kind == IR_REAL_OR_BOXED;
    uint32_t count = node->input_count - may_be_real;

    if (!node->cls)
        return "a virtual object has a class";
    if (may_be_real && (!node->input_count || !has_input_of(node, count, IR_REF)))
        return "a virtual object that may be real has the object as its last input";
    if (node->kind == IR_BOXED || node->kind == IR_REAL_OR_BOXED)
        return count == 2 && (has_input_of(node, 0, IR_INT) || has_input_of(node, 0, IR_LONG)) &&
                       has_input_of(node, 1, IR_REF)
                   ? NULL
                   : "a boxed virtual object has the inputs of a box";
    return (may_be_real && !count) || has_fitting_fields(node, count)
               ? NULL
               : "a virtual object has an input for each field or element, of its type";
}

static const char *call_fault(const IrNode *node)
{
    if (!is_service(node))
        return !node->state            ? "a call needs a state"
               : fits_descriptor(node) ? NULL
                                       : "the call does not fit its descriptor";
    if (node->service == IR_SERVICE_NEW_MULTI_ARRAY &&
        (node->input_count < 3 || !has_input_of(node, 0, IR_CLASS) || !are_all(node, 1, IR_INT)))
        return "new_multi_array takes a class, a count and the lengths";
    return NULL;
}

/* What a Signature cannot say. */
static const char *special_fault(const IrNode *node)
{
    IrType first = node->input_count && node->inputs[0] ? node->inputs[0]->type : IR_VOID;

    switch (node->op) {
    case IR_PHI:
        return are_all(node, 0, node->type) ? NULL : "a phi's inputs have its type";
    case IR_VIRTUAL:
        return virtual_fault(node);
    case IR_CALL:
        return call_fault(node);
    case IR_COMPARE:
        return first != IR_INT ? NULL : "compare takes longs, floats or doubles";
    case IR_BIT_COUNT ... IR_TRAILING_ZEROS:
        return ir_is_integer(first) ? NULL : "only integers have bits to count";
    case IR_CONVERT:
        return first != node->type ? NULL : "convert changes the type";
    case IR_REINTERPRET:
        return first != node->type && ir_slots(first) == ir_slots(node->type)
                   ? NULL
                   : "reinterpret changes the type, but not the size";
    case IR_NEW:
        return node->cls && node->cls->file && !lk_is_interface(node->cls)
                   ? NULL
                   : "new needs a class that can have instances";
    case IR_BOX:
        return ir_is_constant(node->inputs[1]) && node->inputs[1]->object &&
                       node->cls == node->field->owner && ir_field_count(node->cls) == 1
                   ? NULL
                   : "a box has a constant cache, and is of the class whose only field it names";
    case IR_NEW_ARRAY:
        return node->cls && node->cls->component ? NULL : "new_array needs the class of an array";
    case IR_GET_ELEMENT:
        return node->flags & IR_DISPLACED || !node->holder || node->holder->component
                   ? NULL
                   : "only an array holds elements";
    case IR_RETURN:
        return node->input_count <= 1 && first <= IR_REF
                   ? NULL
                   : "return takes at most one number or reference";
    default:
        return NULL;
    }
}

static const char *flag_fault(const IrNode *node)
{
    uint32_t unnamed = node->flags & ~UNWRITTEN_FLAGS;

    for (const FlagName *row = ir_flag_names; row->name; row++)
        unnamed &= ~row->bit;
    if (unnamed)
        return "it has a flag that ir_flag_names lacks";
    if (node->type != IR_REF && (node->cls || node->flags & (IR_NON_NULL | IR_EXACT)))
        return "only a reference has a class, or is non_null or exact";
    if (node->flags & IR_VOLATILE && (node->op < IR_GET_FIELD || node->op > IR_FENCE))
        return "only an access or a fence is volatile";
    return node->flags & IR_EXACT && !node->cls ? "an exact reference needs its class" : NULL;
}

static char *check_inputs(const IrNode *node, const char *name, const char *letters)
{
    size_t count = strlen(letters);

    if (node->input_count != count)
        return g_strdup_printf("%s takes %zu input%s, not %u", name, count, count == 1 ? "" : "s",
                               node->input_count);
    for (uint32_t i = 0; i < count; i++)
        if (!fits(node, letters[i], node->inputs[i]->type))
            return g_strdup_printf("input %u of this %s cannot be of type %s", i + 1, name,
                                   ir_type_names[node->inputs[i]->type]);
    if (ir_has(node, IR_TESTS) && !has_fitting_condition(node))
        return g_strdup_printf("%s cannot compare %s with %s", ir_condition_names[node->condition],
                               ir_type_names[node->inputs[0]->type],
                               ir_type_names[node->inputs[1]->type]);
    return NULL;
}

char *ir_check_signature(const IrGraph *graph, const IrNode *node)
{
    const Signature *signature =
        is_service(node) ? &service_signatures[node->service] : &signatures[node->op];
    const char *name =
        is_service(node) ? ir_service_names[node->service] : ir_op_info[node->op].name;

    if (!signature->results)
        return g_strdup_printf("signatures.c has no row for %s", name);
    if (!has_fitting_kind(node, signature))
        return g_strdup_printf(
            node->kind ? "this %s cannot be of that kind" : "this %s needs a kind", name);
    if (!has_fitting_result(node, signature))
        return g_strdup_printf("this %s cannot give %s", name, ir_type_names[node->type]);
    /* An exhaustive graph is never run, so a delayed allocation needs no way back. */
    bool is_excused = graph->host->is_exhaustive && node->op >= IR_NEW && node->op <= IR_BOX;
    if (!is_excused && signature->state == (node->state ? NO_STATE : NEEDS_STATE))
        return g_strdup_printf(node->state ? "%s has no state" : "%s needs a state", name);
    char *fault = signature->inputs ? check_inputs(node, name, signature->inputs) : NULL;
    return fault ? fault : g_strdup(flag_fault(node) ? flag_fault(node) : special_fault(node));
}
