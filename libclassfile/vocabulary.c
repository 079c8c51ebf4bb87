#include <glib.h>
#include <jvmkit/vocabulary.h>

#define LOOK_UP(table, index) ((index) < G_N_ELEMENTS(table) ? (table)[index] : NULL)

const char *cf_flag_name(CfFlagSet set, uint32_t bit)
{
    // clang-format off
    static const char *const names[][16] = {
        [CF_FLAGS_CLASS] = {"ACC_PUBLIC", [4] = "ACC_FINAL", "ACC_SUPER", [9] = "ACC_INTERFACE",
            "ACC_ABSTRACT", [12] = "ACC_SYNTHETIC", "ACC_ANNOTATION", "ACC_ENUM", "ACC_MODULE"},
        [CF_FLAGS_INNER_CLASS] = {"ACC_PUBLIC", "ACC_PRIVATE", "ACC_PROTECTED", "ACC_STATIC",
            "ACC_FINAL", [9] = "ACC_INTERFACE", "ACC_ABSTRACT", [12] = "ACC_SYNTHETIC",
            "ACC_ANNOTATION", "ACC_ENUM"},
        [CF_FLAGS_FIELD] = {"ACC_PUBLIC", "ACC_PRIVATE", "ACC_PROTECTED", "ACC_STATIC", "ACC_FINAL",
            [6] = "ACC_VOLATILE", "ACC_TRANSIENT", [12] = "ACC_SYNTHETIC", [14] = "ACC_ENUM"},
        [CF_FLAGS_METHOD] = {"ACC_PUBLIC", "ACC_PRIVATE", "ACC_PROTECTED", "ACC_STATIC",
            "ACC_FINAL", "ACC_SYNCHRONIZED", "ACC_BRIDGE", "ACC_VARARGS", "ACC_NATIVE",
            [10] = "ACC_ABSTRACT", "ACC_STRICT", "ACC_SYNTHETIC"},
        [CF_FLAGS_PARAMETER] = {[4] = "ACC_FINAL", [12] = "ACC_SYNTHETIC", [15] = "ACC_MANDATED"},
        [CF_FLAGS_MODULE] = {[5] = "ACC_OPEN", [12] = "ACC_SYNTHETIC", [15] = "ACC_MANDATED"},
        [CF_FLAGS_REQUIRES] = {[5] = "ACC_TRANSITIVE", "ACC_STATIC_PHASE", [12] = "ACC_SYNTHETIC",
            [15] = "ACC_MANDATED"},
        [CF_FLAGS_EXPORTS] = {[12] = "ACC_SYNTHETIC", [15] = "ACC_MANDATED"},
    };
    // clang-format on
    return LOOK_UP(names[set], bit);
}

const char *cf_ref_kind_name(uint32_t kind)
{
    static const char *const names[] = {NULL,
                                        "REF_getField",
                                        "REF_getStatic",
                                        "REF_putField",
                                        "REF_putStatic",
                                        "REF_invokeVirtual",
                                        "REF_invokeStatic",
                                        "REF_invokeSpecial",
                                        "REF_newInvokeSpecial",
                                        "REF_invokeInterface"};
    return LOOK_UP(names, kind);
}

const char *cf_array_type_name(uint32_t type)
{
    static const char *const names[] = {[4] = "boolean", "char",  "float", "double",
                                        "byte",          "short", "int",   "long"};
    return LOOK_UP(names, type);
}

const char *cf_path_kind_name(uint32_t kind)
{
    static const char *const names[] = {"ARRAY", "INNER_TYPE", "WILDCARD", "TYPE_ARGUMENT"};
    return LOOK_UP(names, kind);
}

const CfTarget *cf_annotation_target(uint32_t type)
{
    static const CfTarget targets[] = {
        [0x00] = {"CLASS_TYPE_PARAMETER", {{"param_index", 1}}},
        [0x01] = {"METHOD_TYPE_PARAMETER", {{"param_index", 1}}},
        [0x10] = {"CLASS_EXTENDS", {{"type_index", 2}}},
        [0x11] = {"CLASS_TYPE_PARAMETER_BOUND", {{"param_index", 1}, {"bound_index", 1}}},
        [0x12] = {"METHOD_TYPE_PARAMETER_BOUND", {{"param_index", 1}, {"bound_index", 1}}},
        [0x13] = {.name = "FIELD"},
        [0x14] = {.name = "METHOD_RETURN"},
        [0x15] = {.name = "METHOD_RECEIVER"},
        [0x16] = {"METHOD_FORMAL_PARAMETER", {{"param_index", 1}}},
        [0x17] = {"THROWS", {{"type_index", 2}}},
        [0x40] = {.name = "LOCAL_VARIABLE"},
        [0x41] = {.name = "RESOURCE_VARIABLE"},
        [0x42] = {"EXCEPTION_PARAMETER", {{"exception_index", 2}}},
        [0x43] = {"INSTANCEOF", {{"offset", 2}}},
        [0x44] = {"NEW", {{"offset", 2}}},
        [0x45] = {"CONSTRUCTOR_REFERENCE", {{"offset", 2}}},
        [0x46] = {"METHOD_REFERENCE", {{"offset", 2}}},
        [0x47] = {"CAST", {{"offset", 2}, {"type_index", 1}}},
        [0x48] = {"CONSTRUCTOR_INVOCATION_TYPE_ARGUMENT", {{"offset", 2}, {"type_index", 1}}},
        [0x49] = {"METHOD_INVOCATION_TYPE_ARGUMENT", {{"offset", 2}, {"type_index", 1}}},
        [0x4a] = {"CONSTRUCTOR_REFERENCE_TYPE_ARGUMENT", {{"offset", 2}, {"type_index", 1}}},
        [0x4b] = {"METHOD_REFERENCE_TYPE_ARGUMENT", {{"offset", 2}, {"type_index", 1}}},
    };
    return type < G_N_ELEMENTS(targets) && targets[type].name ? &targets[type] : NULL;
}
