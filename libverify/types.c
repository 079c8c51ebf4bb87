/* Interning of names, and the types that pool entries stand for. */
#include "types.h"
#include <jvmkit/descriptor.h>

enum { FIRST_ROOM = 32 };

static uint32_t hash_text(CfText text)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = text.length, word = 0;

    if (text.length < sizeof word) {
        memcpy(&word, text.bytes, text.length);
        return (uint32_t)((hash ^ word) * odd >> 32);
    }
    for (size_t at = 0; at < text.length; at += sizeof word) {
        memcpy(&word, text.bytes + MIN(at, text.length - sizeof word), sizeof word);
        hash = (hash ^ word) * odd;
        hash ^= hash >> 32;
    }
    return (uint32_t)(hash * odd >> 32);
}

/* The bucket that holds `text`, or the empty one where it belongs. */
static uint32_t *find_bucket(const VfTypes *types, CfText text, uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        uint32_t *bucket = &types->buckets[at & (2 * types->name_room - 1)];
        const VfName *name = &types->names[*bucket];

        if (!*bucket || (name->hash == hash && cf_text_equal(name->text, text)))
            return bucket;
    }
}

static void make_room(VfTypes *types, uint32_t room)
{
    const VfTypes old = *types;

    types->name_room = room;
    types->names = cf_arena_array(types->arena, VfName, room);
    types->buckets = cf_arena_array(types->arena, uint32_t, 2 * room);
    if (old.names)
        memcpy(types->names, old.names, old.name_count * sizeof(VfName));
    for (uint32_t i = 0; i < 2 * old.name_room; i++) {
        const VfName *name = &types->names[old.buckets[i]];

        if (old.buckets[i])
            *find_bucket(types, name->text, name->hash) = old.buckets[i];
    }
}

static VfType add_name(VfTypes *types, VfName name)
{
    if (types->name_count == VF_DIMENSION) {
        types->is_full = true;
        return VF_OBJECT;
    }
    if (types->name_count == types->name_room)
        make_room(types, 2 * types->name_room);
    types->names[types->name_count] = name;
    return VF_NAMED + types->name_count++;
}

VfType vf_named_type(VfTypes *types, CfText name)
{
    uint32_t hash = hash_text(name), number = *find_bucket(types, name, hash);

    if (number)
        return VF_NAMED + number;
    VfType type = add_name(types, (VfName){name, hash, NULL});
    if (!types->is_full)
        *find_bucket(types, name, hash) = type - VF_NAMED;
    return type;
}

VfType vf_unnamed_type(VfTypes *types, CfText name, const VfClass *cls)
{
    return add_name(types, (VfName){name, 0, cls});
}

void vf_types_init(VfTypes *types, CfArena *arena, const CfClass *file)
{
    static const char *const known[] = {
        "java/lang/Object",    "java/lang/Throwable",         "java/lang/String",
        "java/lang/Class",     "java/lang/invoke/MethodType", "java/lang/invoke/MethodHandle",
        "java/lang/Cloneable", "java/io/Serializable",
    };

    *types = (VfTypes){
        .arena = arena,
        .file = file,
        .name_count = VF_PRIMITIVE_COUNT,
        .of_entry = cf_arena_array(arena, VfType, file->pool_count),
        .signatures = cf_arena_array(arena, const VfSignature *, file->pool_count),
    };
    make_room(types, FIRST_ROOM);
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        vf_named_type(types, cf_text(known[i]));
}

static VfType parse_descriptor(VfTypes *types, CfText descriptor)
{
    uint32_t dimensions = 0;

    while (descriptor.bytes[dimensions] == '[')
        dimensions++;
    const char *element = descriptor.bytes + dimensions;
    if (*element == 'L')
        return vf_named_type(types, (CfText){element + 1, descriptor.length - dimensions - 2}) +
               dimensions * VF_DIMENSION;
    return dimensions ? vf_primitive_array(*element) + (dimensions - 1) * VF_DIMENSION
                      : vf_primitive_type(*element);
}

VfType vf_class_type(VfTypes *types, uint16_t index)
{
    if (!types->of_entry[index]) {
        CfText name = cf_name(types->file, index);

        types->of_entry[index] = name.length && name.bytes[0] == '[' ? parse_descriptor(types, name)
                                                                     : vf_named_type(types, name);
    }
    return types->of_entry[index];
}

VfType vf_field_type(VfTypes *types, uint16_t index)
{
    if (!types->of_entry[index])
        types->of_entry[index] = parse_descriptor(types, cf_utf8(types->file, index));
    return types->of_entry[index];
}

static const VfSignature *parse_signature(VfTypes *types, CfText descriptor)
{
    size_t size = sizeof(VfSignature) + cf_parameter_count(descriptor) * sizeof(VfType);
    VfSignature *signature = cf_arena_alloc(types->arena, size);
    CfParameters parameters = cf_parameters(descriptor);

    while (cf_parameters_next(&parameters))
        signature->parameters[signature->count++] = parse_descriptor(types, parameters.type);
    const char *result = parameters.type.bytes + parameters.type.length + 1;
    signature->result = parse_descriptor(
        types, (CfText){result, (uint32_t)(descriptor.bytes + descriptor.length - result)});
    return signature;
}

const VfSignature *vf_signature(VfTypes *types, uint16_t index)
{
    if (!types->signatures[index])
        types->signatures[index] = parse_signature(types, cf_utf8(types->file, index));
    return types->signatures[index];
}

static void append_named(GString *out, const VfTypes *types, VfType type)
{
    g_string_append_c(out, '\'');
    for (uint32_t i = vf_dimensions(type); i--;)
        g_string_append_c(out, '[');
    if (vf_is_primitive_element(vf_element(type)))
        g_string_append_c(out, VF_PRIMITIVE_LETTERS[vf_element(type) - VF_NAMED]);
    else if (vf_is_array(type))
        g_string_append_printf(out, "L%.*s;", CF_TEXT_ARGS(vf_name(types, type)->text));
    else
        g_string_append_len(out, vf_name(types, type)->text.bytes,
                            vf_name(types, type)->text.length);
    g_string_append_c(out, '\'');
}

void vf_append_type(GString *out, const VfTypes *types, VfType type)
{
    static const char *const words[] = {
        "top",  "integer",           "float",      "double",   "long",
        "null", "uninitializedThis", "double_2nd", "long_2nd", "void",
    };

    if (vf_is_named(type))
        append_named(out, types, type);
    else if (type <= VF_VOID)
        g_string_append(out, words[type]);
    else
        g_string_append_printf(out, "%s %u", vf_is_new(type) ? "uninitialized" : "returnAddress",
                               type & VF_BCI_MASK);
}
