/* Making and changing the drafts of a class. */
#include "attribute.h"
#include "pool_draft.h"

static void free_attribute(void *data)
{
    CfAttributeDraft *attribute = data;

    if (attribute->code) {
        g_byte_array_unref(attribute->code->bytes);
        g_array_unref(attribute->code->handlers);
        g_ptr_array_unref(attribute->code->attributes);
        g_free(attribute->code);
    }
    g_clear_pointer(&attribute->data, g_byte_array_unref);
    g_free(attribute);
}

static void free_member(void *data)
{
    CfMemberDraft *member = data;

    g_ptr_array_unref(member->attributes);
    g_free(member);
}

void cf_builder_free(CfBuilder *builder)
{
    if (!builder)
        return;
    g_array_unref(builder->interfaces);
    g_ptr_array_unref(builder->fields);
    g_ptr_array_unref(builder->methods);
    g_ptr_array_unref(builder->attributes);
    cf_pool_draft_free(builder->pool);
    g_free(builder);
}

static CfAttributeDraft *add_attribute(GPtrArray *attributes, uint16_t name_index)
{
    CfAttributeDraft *attribute = g_new0(CfAttributeDraft, 1);

    attribute->name_index = name_index;
    g_ptr_array_add(attributes, attribute);
    return attribute;
}

static GByteArray *add_data(GPtrArray *attributes, uint16_t name_index)
{
    return add_attribute(attributes, name_index)->data = g_byte_array_new();
}

static CfCodeDraft *add_code(GPtrArray *attributes, uint16_t name_index)
{
    CfCodeDraft *code = g_new0(CfCodeDraft, 1);

    code->bytes = g_byte_array_new();
    code->handlers = g_array_new(false, false, sizeof(CfHandler));
    code->attributes = g_ptr_array_new_with_free_func(free_attribute);
    return add_attribute(attributes, name_index)->code = code;
}

static CfMemberDraft *add_member(GPtrArray *members, uint16_t access, uint16_t name_index,
                                 uint16_t descriptor_index)
{
    CfMemberDraft *member = g_new(CfMemberDraft, 1);

    *member = (CfMemberDraft){access, name_index, descriptor_index,
                              g_ptr_array_new_with_free_func(free_attribute)};
    g_ptr_array_add(members, member);
    return member;
}

static CfBuilder *builder_with_pool_of(const CfClass *cls)
{
    CfBuilder *builder = g_new0(CfBuilder, 1);

    builder->interfaces = g_array_new(false, false, sizeof(uint16_t));
    builder->fields = g_ptr_array_new_with_free_func(free_member);
    builder->methods = g_ptr_array_new_with_free_func(free_member);
    builder->attributes = g_ptr_array_new_with_free_func(free_attribute);
    builder->pool = cf_pool_draft_new(cls);
    return builder;
}

CfBuilder *cf_builder_new(uint16_t major_version, const char *name, const char *super_name)
{
    CfBuilder *builder = builder_with_pool_of(NULL);

    builder->major_version = major_version;
    builder->access = CF_ACC_PUBLIC | CF_ACC_SUPER;
    builder->this_index = cf_builder_named(builder, CF_TAG_CLASS, name);
    builder->super_index = super_name ? cf_builder_named(builder, CF_TAG_CLASS, super_name) : 0;
    return builder;
}

/* `code` is the contents of the first Code attribute, if there is one. */
static void copy_attributes(GPtrArray *drafts, CfAttributes attributes, const CfCode *code)
{
    const CfAttribute *holder = code ? cf_attribute_find(attributes, CF_ATTR_CODE) : NULL;

    for (uint32_t i = 0; i < attributes.count; i++) {
        const CfAttribute *attribute = &attributes.items[i];

        if (!code || attribute != holder) {
            g_byte_array_append(add_data(drafts, attribute->name_index), attribute->data,
                                attribute->length);
            continue;
        }
        CfCodeDraft *draft = add_code(drafts, attribute->name_index);
        draft->max_stack = code->max_stack;
        draft->max_locals = code->max_locals;
        g_byte_array_append(draft->bytes, code->bytes, code->length);
        g_array_append_vals(draft->handlers, code->handlers, code->handler_count);
        copy_attributes(draft->attributes, code->attributes, NULL);
    }
}

static void copy_members(GPtrArray *drafts, const CfMember *members, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const CfMember *member = &members[i];
        CfMemberDraft *draft =
            add_member(drafts, member->access, member->name_index, member->descriptor_index);

        copy_attributes(draft->attributes, member->attributes, member->code);
    }
}

CfBuilder *cf_builder_from(const CfClass *cls)
{
    /* Parsing puts access flags in their normal form; reading again gives the file's own. */
    g_autoptr(CfArena) arena = cf_arena_new();
    const CfClass *file = cf_class_read_as_jvm(arena, cls->bytes, cls->size, NULL);
    CfBuilder *builder = builder_with_pool_of(file);

    builder->minor_version = file->minor_version;
    builder->major_version = file->major_version;
    builder->access = file->access;
    builder->this_index = file->this_index;
    builder->super_index = file->super_index;
    g_array_append_vals(builder->interfaces, file->interfaces, file->interface_count);
    copy_members(builder->fields, file->fields, file->field_count);
    copy_members(builder->methods, file->methods, file->method_count);
    copy_attributes(builder->attributes, file->attributes, NULL);
    return builder;
}

CfMemberDraft *cf_builder_add_member(CfBuilder *builder, GPtrArray *members, uint16_t access,
                                     const char *name, const char *descriptor)
{
    uint16_t name_index = cf_builder_utf8(builder, name);

    return add_member(members, access, name_index, cf_builder_utf8(builder, descriptor));
}

GByteArray *cf_builder_add_attribute(CfBuilder *builder, GPtrArray *attributes, const char *name)
{
    return add_data(attributes, cf_builder_utf8(builder, name));
}

CfCodeDraft *cf_builder_code(CfBuilder *builder, CfMemberDraft *method)
{
    for (uint32_t i = 0; i < method->attributes->len; i++) {
        const CfAttributeDraft *attribute = method->attributes->pdata[i];

        if (attribute->code)
            return attribute->code;
    }
    return add_code(method->attributes, cf_builder_utf8(builder, "Code"));
}

void cf_put(GByteArray *out, uint64_t value, uint32_t size)
{
    uint64_t big_endian = GUINT64_TO_BE(value);

    g_byte_array_append(out, (const uint8_t *)&big_endian + sizeof big_endian - size, size);
}

void cf_emit(CfCodeDraft *code, CfOpcode opcode, int64_t operand)
{
    g_return_if_fail(cf_op_info[opcode].length > 0);
    if (opcode == CF_OP_LDC && operand > UINT8_MAX)
        opcode = CF_OP_LDC_W;
    cf_put(code->bytes, opcode, 1);
    cf_put(code->bytes, (uint64_t)operand, cf_op_info[opcode].length - 1U);
}
