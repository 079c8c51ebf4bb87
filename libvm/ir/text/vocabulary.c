#include "vocabulary.h"

const KindName ir_kind_names[] = {
    {IR_CALL, IR_CALL_DIRECT, "direct"},
    {IR_CALL, IR_CALL_VIRTUAL, "virtual"},
    {IR_CALL, IR_CALL_INTERFACE, "interface"},
    {IR_CALL, IR_CALL_INTRINSIC, "intrinsic"},
    {IR_CALL, IR_CALL_INDIRECT, "indirect"},
    {IR_CALL, IR_CALL_SERVICE, "service"},
    {IR_CLASS_IS, IR_IS_ARRAY, "array"},
    {IR_CLASS_IS, IR_IS_INTERFACE, "interface"},
    {IR_CLASS_IS, IR_IS_PRIMITIVE, "primitive"},
    {IR_CLASS_IS, IR_IS_SUBCLASS, "subclass"},
    {IR_CLASS_IS, IR_IS_INITIALIZED, "initialized"},
    {IR_CLASS_IS, IR_IS_FINALIZED, "finalized"},
    {IR_OVERFLOWS, '+', "add"},
    {IR_OVERFLOWS, '-', "sub"},
    {IR_OVERFLOWS, '*', "mul"},
    {IR_ROUND, 'f', "floor"},
    {IR_ROUND, 'c', "ceil"},
    {IR_ROUND, 'r', "rint"},
    {IR_VIRTUAL, IR_BOXED, "boxed"},
    {IR_VIRTUAL, IR_REAL, "real"},
    {IR_VIRTUAL, IR_REAL_OR_BOXED, "real_or_boxed"},
    {0},
};

const FlagName ir_flag_names[] = {
    {IR_NON_NULL, "non_null"},
    {IR_EXACT, "exact"},
    {IR_VOLATILE, "volatile"},
    {IR_IMMUTABLE, "immutable"},
    {IR_NO_OVERFLOW, "no_overflow"},
    {IR_UNCAUGHT, "uncaught"},
    {IR_ON_STACK, "on_stack"},
    {IR_FRESH, "fresh"},
    {IR_FOLDED, "folded"},
    {IR_WEAK, "weak"},
    {IR_PUNNED, "punned"},
    {IR_SPLIT_INDEX, "split_index"},
    {0},
};

const FlagName ir_modifier_names[] = {
    {CF_ACC_STATIC, "static"},
    {CF_ACC_FINAL, "final"},
    {CF_ACC_VOLATILE, "volatile"},
    {0},
};

const char *const ir_resume_names[] = {"before", "during", "entered", "thrown"};
const char *const ir_tally_names[] = {"bytes_removed", "bytes_on_stack", "locks_removed"};

Subject ir_subject_of(const IrNode *node)
{
    switch (node->op) {
    case IR_PARAMETER:
        return OF_NUMBER;
    case IR_TALLY:
        return OF_TALLY;
    case IR_NEW:
    case IR_NEW_ARRAY:
    case IR_VIRTUAL:
        return OF_CLASS;
    case IR_GET_FIELD:
    case IR_PUT_FIELD:
    case IR_BOX:
        return OF_FIELD;
    case IR_CALL:
        return node->kind == IR_CALL_SERVICE ? OF_SERVICE : OF_METHOD;
    default:
        return NO_SUBJECT;
    }
}

char ir_primitive_named(const char *name)
{
    static const char *const names[] = {"boolean", "byte",  "short",  "char", "int",
                                        "long",    "float", "double", "void"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(name, names[i]))
            return "ZBSCIJFDV"[i];
    return 0;
}
