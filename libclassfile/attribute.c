/* The table of attributes, and questions that their contents answer. */
#include "attribute.h"
#include <jvmkit/reader.h>

enum {
    DECLARATION = CF_IN_CLASS | CF_IN_FIELD | CF_IN_METHOD,
    TYPED = DECLARATION | CF_IN_COMPONENT,
    NEVER = UINT16_MAX,
};

/* The versions are those from which HotSpot reads an attribute, at times earlier than JVMS 4.7. */
// clang-format off
#define ROW(kind, name, ...) [CF_ATTR_##kind] = {{name, sizeof(name) - 1}, __VA_ARGS__}
const CfAttributeInfo cf_attribute_info[] = {
    ROW(UNKNOWN, "", 0, 0, true),
    ROW(CONSTANT_VALUE, "ConstantValue", CF_IN_STATIC_FIELD, 0, false),
    ROW(CODE, "Code", CF_IN_METHOD, 0, false),
    ROW(STACK_MAP_TABLE, "StackMapTable", CF_IN_CODE, 50, false),
    ROW(EXCEPTIONS, "Exceptions", CF_IN_METHOD, 0, false),
    ROW(INNER_CLASSES, "InnerClasses", CF_IN_CLASS, 0, false),
    ROW(ENCLOSING_METHOD, "EnclosingMethod", CF_IN_CLASS, 49, false),
    ROW(SYNTHETIC, "Synthetic", DECLARATION, 0, true),
    ROW(SIGNATURE, "Signature", TYPED, 49, false),
    ROW(SOURCE_FILE, "SourceFile", CF_IN_CLASS, 0, false),
    ROW(SOURCE_DEBUG_EXTENSION, "SourceDebugExtension", CF_IN_CLASS, 0, false),
    ROW(LINE_NUMBER_TABLE, "LineNumberTable", CF_IN_CODE, 0, true),
    ROW(LOCAL_VARIABLE_TABLE, "LocalVariableTable", CF_IN_CODE, 0, true),
    ROW(LOCAL_VARIABLE_TYPE_TABLE, "LocalVariableTypeTable", CF_IN_CODE, 49, true),
    ROW(DEPRECATED, "Deprecated", DECLARATION, 0, true),
    ROW(VISIBLE_ANNOTATIONS, "RuntimeVisibleAnnotations", TYPED, 49, false),
    ROW(INVISIBLE_ANNOTATIONS, "RuntimeInvisibleAnnotations", TYPED, 49, false),
    ROW(VISIBLE_PARAMETER_ANNOTATIONS, "RuntimeVisibleParameterAnnotations", CF_IN_METHOD, 49, false),
    ROW(INVISIBLE_PARAMETER_ANNOTATIONS, "RuntimeInvisibleParameterAnnotations", CF_IN_METHOD, 49, false),
    ROW(VISIBLE_TYPE_ANNOTATIONS, "RuntimeVisibleTypeAnnotations", TYPED | CF_IN_CODE, 49, false),
    ROW(INVISIBLE_TYPE_ANNOTATIONS, "RuntimeInvisibleTypeAnnotations", TYPED | CF_IN_CODE, 49, false),
    ROW(ANNOTATION_DEFAULT, "AnnotationDefault", CF_IN_METHOD, 49, false),
    ROW(BOOTSTRAP_METHODS, "BootstrapMethods", CF_IN_CLASS, 51, false),
    ROW(METHOD_PARAMETERS, "MethodParameters", CF_IN_METHOD, 0, false),
    ROW(MODULE, "Module", CF_IN_MODULE, 53, false),
    ROW(MODULE_PACKAGES, "ModulePackages", CF_IN_MODULE, 53, false),
    ROW(MODULE_MAIN_CLASS, "ModuleMainClass", CF_IN_MODULE, 53, false),
    ROW(NEST_HOST, "NestHost", CF_IN_CLASS, 55, false),
    ROW(NEST_MEMBERS, "NestMembers", CF_IN_CLASS, 55, false),
    ROW(RECORD, "Record", CF_IN_CLASS, 60, false),
    ROW(PERMITTED_SUBCLASSES, "PermittedSubclasses", CF_IN_CLASS, 61, false),
    ROW(MODULE_TARGET, "ModuleTarget", CF_IN_MODULE, NEVER, true),
    ROW(MODULE_HASHES, "ModuleHashes", CF_IN_MODULE, NEVER, true),
    ROW(MODULE_RESOLUTION, "ModuleResolution", CF_IN_MODULE, NEVER, true),
    ROW(CHARACTER_RANGE_TABLE, "CharacterRangeTable", CF_IN_CODE, NEVER, true),
    ROW(COMPILATION_ID, "CompilationID", CF_IN_CLASS, NEVER, true),
    ROW(SOURCE_ID, "SourceID", CF_IN_CLASS, NEVER, true),
    ROW(STACK_MAP, "StackMap", CF_IN_CODE, NEVER, true),
};
// clang-format on

CfAttributeKind cf_attribute_kind(const CfClass *cls, uint16_t name_index, uint32_t places)
{
    CfText name = cf_utf8_or_unknown(cls, name_index);

    for (uint32_t kind = 1; kind < G_N_ELEMENTS(cf_attribute_info); kind++) {
        CfText known = cf_attribute_info[kind].name;

        if (known.length == name.length && known.bytes[0] == name.bytes[0] &&
            cf_text_equal(known, name))
            return cf_attribute_info[kind].places & places ? kind : CF_ATTR_UNKNOWN;
    }
    return CF_ATTR_UNKNOWN;
}

const CfAttribute *cf_attribute_find(CfAttributes attributes, CfAttributeKind kind)
{
    for (uint32_t i = 0; i < attributes.count; i++)
        if (attributes.items[i].kind == kind)
            return &attributes.items[i];
    return NULL;
}

/* Skips a counted list of element values (JVMS 4.7.16.1), each after a name if `named`. */
static void skip_values(CfReader *reader, bool named, uint32_t depth)
{
    if (depth > CF_MAX_NESTING)
        cf_reader_fail(reader);
    for (uint32_t left = cf_read_u2(reader); left && !reader->failed; left--) {
        if (named)
            cf_read_u2(reader);
        uint8_t tag = cf_read_u1(reader);
        if (tag != '[')
            cf_read_bytes(reader, tag == 'e' ? 4 : 2);
        if (tag == '[' || tag == '@')
            skip_values(reader, tag == '@', depth + 1);
    }
}

bool cf_has_annotation(const CfClass *cls, CfAttributes attributes, const char *descriptor)
{
    const CfAttribute *attribute = cf_attribute_find(attributes, CF_ATTR_VISIBLE_ANNOTATIONS);

    if (!attribute)
        return false;
    CfReader reader = cf_attribute_reader(attribute);
    for (uint32_t left = cf_read_u2(&reader); left && !reader.failed; left--) {
        uint16_t type = cf_read_u2(&reader);

        if (cf_tag(cls, type) == CF_TAG_UTF8 && cf_text_is(cf_utf8(cls, type), descriptor))
            return true;
        skip_values(&reader, true, 0);
    }
    return false;
}

static uint32_t original_bci(const CfCode *code, uint32_t bci)
{
    return code->origins && bci < code->length ? code->origins[bci] : bci;
}

static int32_t bisect_lines(const CfAttribute *table, uint32_t bci)
{
    const uint8_t *rows = table->data + 2;
    size_t low = 0, high = (table->length - 2) / 4;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (cf_u2(rows + 4 * middle) <= bci)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? cf_u2(rows + 4 * (low - 1) + 2) : -1;
}

int32_t cf_code_line(const CfCode *code, uint32_t bci)
{
    int32_t line = -1;
    uint32_t nearest = 0;

    bci = original_bci(code, bci);
    for (uint32_t i = 0; i < code->attributes.count; i++) {
        const CfAttribute *table = &code->attributes.items[i];

        if (table->kind != CF_ATTR_LINE_NUMBER_TABLE)
            continue;
        if (code->has_sorted_lines)
            return bisect_lines(table, bci);
        for (uint32_t at = 2; at + 4 <= table->length; at += 4) {
            uint32_t start = cf_u2(table->data + at);

            if (start == bci)
                return cf_u2(table->data + at + 2);
            if (start < bci && start >= nearest) {
                nearest = start;
                line = cf_u2(table->data + at + 2);
            }
        }
    }
    return line;
}

/* The text whose index is at `column` in the local's row of LocalVariableTable. */
static CfText local_text(const CfClass *cls, const CfCode *code, uint32_t bci, uint16_t slot,
                         size_t column)
{
    bci = original_bci(code, bci);
    for (uint32_t i = 0; i < code->attributes.count; i++) {
        const CfAttribute *table = &code->attributes.items[i];

        if (table->kind != CF_ATTR_LOCAL_VARIABLE_TABLE)
            continue;
        for (uint32_t at = 2; at + 10 <= table->length; at += 10) {
            const uint8_t *row = table->data + at;

            if (cf_u2(row + 8) == slot && bci - cf_u2(row) < cf_u2(row + 2))
                return cf_utf8(cls, cf_u2(row + column));
        }
    }
    return (CfText){NULL, 0};
}

CfText cf_code_local_name(const CfClass *cls, const CfCode *code, uint32_t bci, uint16_t slot)
{
    return local_text(cls, code, bci, slot, 4);
}

CfText cf_code_local_type(const CfClass *cls, const CfCode *code, uint32_t bci, uint16_t slot)
{
    return local_text(cls, code, bci, slot, 6);
}
