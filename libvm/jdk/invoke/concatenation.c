/* The shortcut for StringConcatFactory: straight-line calls of the library's StringConcatHelper,
 * which measure the parts and then fill an array of the exact size from its end. */
#include "jdk/invoke/shortcuts.h"
#include "runtime/loaders.h"

#define HELPER "java/lang/StringConcatHelper"

enum { CLASS_VERSION = 61, MOST_SLOTS = 200, ARGUMENT_TAG = 1, CONSTANT_TAG = 2 };
enum { MAX_STACK = 7, WORKING_LOCALS = 3 };

/* An argument, with the constant text that comes before it. */
typedef struct {
    const char *prefix;
    char type; /* L for any reference, and I for byte and short */
    uint32_t local;
} Part;

typedef struct {
    Part parts[MOST_SLOTS];
    uint32_t count, slots;
    const char *suffix;
} Recipe;

static void add_part(Recipe *recipe, const char *prefix, char type)
{
    char plain = type == '[' ? 'L' : type == 'B' || type == 'S' ? 'I' : type;

    recipe->parts[recipe->count++] = (Part){prefix, plain, recipe->slots};
    recipe->slots += cf_type_slots(type);
}

static bool append_constant(GString *text, const VmSite *site, uint32_t n)
{
    uint16_t index = vm_site_argument(site, n, CF_TAG_STRING);

    if (index) {
        CfText constant = cf_name(site->from->lk.file, index);
        g_string_append_len(text, constant.bytes, constant.length);
    }
    return index;
}

/* `texts` keeps the constants. */
static bool read_recipe(const VmSite *site, GStringChunk *texts, Recipe *recipe)
{
    uint16_t index = vm_site_argument(site, 0, CF_TAG_STRING);
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t arguments = 1;

    if (!index)
        return false;
    CfText pattern = cf_name(site->from->lk.file, index);
    for (const char *at = pattern.bytes; at < pattern.bytes + pattern.length; at++) {
        if (*at == ARGUMENT_TAG) {
            if (recipe->count == site->type.count)
                return false;
            add_part(recipe, g_string_chunk_insert(texts, text->str),
                     site->type.parameters[recipe->count]->type);
            g_string_truncate(text, 0);
        } else if (*at != CONSTANT_TAG) {
            g_string_append_c(text, *at);
        } else if (!append_constant(text, site, arguments++)) {
            return false;
        }
    }
    recipe->suffix = g_string_chunk_insert(texts, text->str);
    return recipe->count == site->type.count && arguments == site->bootstrap->argument_count;
}

static void call_helper(const VmClassWriter *writer, const char *name, const char *descriptor)
{
    vm_write_member_use(writer, CF_OP_INVOKESTATIC, HELPER, name, descriptor);
}

/* The descriptor is `before`, the part's type and `after`. A reference is a String by now. */
static void call_for_part(const VmClassWriter *writer, const char *owner, const char *name,
                          const char *before, const Part *part, const char *after)
{
    const char primitive[] = {part->type, 0};
    g_autofree char *descriptor =
        g_strconcat(before, part->type == 'L' ? VM_STRING_TYPE : primitive, after, NULL);

    vm_write_member_use(writer, CF_OP_INVOKESTATIC, owner, name, descriptor);
}

static void load(const VmClassWriter *writer, const Part *part)
{
    vm_write_typed(writer, CF_OP_ILOAD, part->type, part->local);
}

static void write_to_string(const VmClassWriter *writer, const Part *part, const char *helper)
{
    load(writer, part);
    if (part->type == 'L')
        call_helper(writer, helper, "(" VM_OBJECT_TYPE ")" VM_STRING_TYPE);
    else
        call_for_part(writer, "java/lang/String", "valueOf", "(", part, ")" VM_STRING_TYPE);
}

/* The helper counts characters in the low half of a long, and sets bit 32 for UTF-16. */
static int64_t measure(int64_t so_far, const char *constant, bool counts_length)
{
    CfText text = cf_text(constant);

    for (uint32_t at = 0; at < text.length; so_far += counts_length)
        if (cf_mutf8_next(text, &at) > UINT8_MAX)
            so_far |= INT64_C(1) << 32;
    return so_far;
}

static void write_measuring(const VmClassWriter *writer, const Recipe *recipe)
{
    int64_t constants = measure(0, recipe->suffix, false);

    for (uint32_t i = 0; i < recipe->count; i++)
        constants = measure(constants, recipe->parts[i].prefix, true);
    cf_emit(writer->code, CF_OP_LDC2_W, cf_builder_long(writer->builder, constants));
    for (uint32_t i = 0; i < recipe->count; i++) {
        load(writer, &recipe->parts[i]);
        call_for_part(writer, HELPER, "mix", "(J", &recipe->parts[i], ")J");
    }
}

static void write_filling(const VmClassWriter *writer, const Recipe *recipe, uint32_t array)
{
    for (uint32_t i = recipe->count; i--;) {
        const Part *part = &recipe->parts[i];
        cf_emit(writer->code, CF_OP_ALOAD, array);
        load(writer, part);
        if (*part->prefix)
            vm_write_string(writer, part->prefix);
        else
            cf_emit(writer->code, CF_OP_ACONST_NULL, 0);
        call_for_part(writer, HELPER, "prepend", "(J[B", part, VM_STRING_TYPE ")J");
    }
}

static void write_general(const VmClassWriter *writer, Recipe *recipe)
{
    uint32_t length = recipe->slots, array = length + 2;

    for (Part *part = recipe->parts; part < recipe->parts + recipe->count; part++) {
        if (strchr("LFD", part->type)) {
            write_to_string(writer, part, "stringOf");
            cf_emit(writer->code, CF_OP_ASTORE, part->local);
            part->type = 'L';
        }
    }
    write_measuring(writer, recipe);
    cf_emit(writer->code, CF_OP_LSTORE, length);
    if (*recipe->suffix)
        vm_write_string(writer, recipe->suffix);
    cf_emit(writer->code, CF_OP_LLOAD, length);
    if (*recipe->suffix)
        call_helper(writer, "newArrayWithSuffix", "(" VM_STRING_TYPE "J)[B");
    else
        call_helper(writer, "newArray", "(J)[B");
    cf_emit(writer->code, CF_OP_DUP, 0);
    cf_emit(writer->code, CF_OP_ASTORE, array);
    cf_emit(writer->code, CF_OP_LLOAD, length);
    write_filling(writer, recipe, array);
    call_helper(writer, "newString", "([BJ)" VM_STRING_TYPE);
}

static void write_pair(const VmClassWriter *writer, const Recipe *recipe)
{
    for (const Part *part = recipe->parts; part < recipe->parts + recipe->count; part++) {
        if (*part->prefix)
            vm_write_string(writer, part->prefix);
        load(writer, part);
    }
    if (*recipe->suffix)
        vm_write_string(writer, recipe->suffix);
    call_helper(writer, "simpleConcat", "(" VM_OBJECT_TYPE VM_OBJECT_TYPE ")" VM_STRING_TYPE);
}

/* The library has the same special cases, and they show in stack traces. */
static void write_body(const VmClassWriter *writer, Recipe *recipe)
{
    uint32_t pieces = recipe->count + (*recipe->suffix != 0), primitives = 0;

    for (uint32_t i = 0; i < recipe->count; i++) {
        pieces += *recipe->parts[i].prefix != 0;
        primitives += recipe->parts[i].type != 'L';
    }
    if (pieces == 1 && recipe->count == 1)
        write_to_string(writer, recipe->parts, "newStringOf");
    else if (pieces == 2 && !primitives)
        write_pair(writer, recipe);
    else
        write_general(writer, recipe);
    cf_emit(writer->code, CF_OP_ARETURN, 0);
}

/* The boot loader may not know the site's classes. */
static char *erased_descriptor(const VmSignature *type)
{
    GString *out = g_string_new("(");

    for (uint32_t i = 0; i < type->count; i++) {
        const VmClass *cls = type->parameters[i];
        if (vm_is_primitive(cls))
            g_string_append_c(out, cls->type);
        else
            g_string_append(out, cls == vm_known[VM_STRING] ? VM_STRING_TYPE : VM_OBJECT_TYPE);
    }
    return g_string_free(g_string_append(out, ")" VM_STRING_TYPE), FALSE);
}

bool vm_link_concatenation(const VmSite *site, VmInvoker *invoker)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    g_autofree Recipe *recipe = g_new0(Recipe, 1);

    if (site->type.result != vm_known[VM_STRING] ||
        cf_parameter_slots(site->type.descriptor) > MOST_SLOTS || !read_recipe(site, texts, recipe))
        return false;
    g_autofree char *descriptor = erased_descriptor(&site->type);
    g_auto(VmClassWriter) writer = vm_begin_class(CLASS_VERSION, "java/lang/String$$Concatenation");
    vm_begin_method(&writer, CF_ACC_STATIC, "concatenate", descriptor, MAX_STACK, WORKING_LOCALS);
    write_body(&writer, recipe);
    return vm_link_to_class(&writer, site, NULL, invoker);
}
