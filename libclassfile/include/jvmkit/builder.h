/* A class that can be changed, and written as a class file. */
#pragma once
#include <jvmkit/classfile.h>
#include <jvmkit/opcodes.h>

/* Callers may change every field and array below, but for the pool. Each array owns its elements.
 * The builder keeps the format well formed; max_stack, max_locals and stack maps are the caller's.
 */

typedef struct {
    uint16_t max_stack, max_locals;
    GByteArray *bytes;
    GArray *handlers;      /* CfHandler */
    GPtrArray *attributes; /* CfAttributeDraft */
} CfCodeDraft;

typedef struct {
    uint16_t name_index;
    GByteArray *data;  /* what follows the name and length; NULL for Code */
    CfCodeDraft *code; /* NULL for the others */
} CfAttributeDraft;

typedef struct {
    uint16_t access, name_index, descriptor_index;
    GPtrArray *attributes; /* CfAttributeDraft */
} CfMemberDraft;

typedef struct {
    uint16_t minor_version, major_version;
    uint16_t access, this_index, super_index;
    GArray *interfaces;          /* uint16_t */
    GPtrArray *fields, *methods; /* CfMemberDraft */
    GPtrArray *attributes;       /* CfAttributeDraft */
    struct CfPoolDraft *pool;
} CfBuilder;

/* Names and strings are in UTF-8 or modified UTF-8. */

/* An empty public class. `super_name` may be NULL. */
CfBuilder *cf_builder_new(uint16_t major_version, const char *name, const char *super_name);

/* A copy of `cls`, which was parsed or read without error. Written unchanged, it gives the same
 * bytes. Its pool entries keep their indices. */
CfBuilder *cf_builder_from(const CfClass *cls);

void cf_builder_free(CfBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CfBuilder, cf_builder_free)

/* The class file. NULL and a CF_ERROR_FORMAT if anything has outgrown the format. */
GBytes *cf_builder_write(const CfBuilder *builder, GError **error);

/* Each of these gives the index of a pool entry, which it adds unless there is an equal one.
 * When the pool is full or a text is too long it gives 0, and cf_builder_write will fail. */
uint16_t cf_builder_utf8(CfBuilder *builder, const char *text);
uint16_t cf_builder_integer(CfBuilder *builder, int32_t value);
uint16_t cf_builder_long(CfBuilder *builder, int64_t value);
uint16_t cf_builder_float(CfBuilder *builder, float value);
uint16_t cf_builder_double(CfBuilder *builder, double value);
/* A Class, String, MethodType, Module or Package. */
uint16_t cf_builder_named(CfBuilder *builder, CfTag tag, const char *text);
uint16_t cf_builder_name_and_type(CfBuilder *builder, const char *name, const char *descriptor);
/* A Fieldref, Methodref or InterfaceMethodref. */
uint16_t cf_builder_ref(CfBuilder *builder, CfTag tag, const char *owner, const char *name,
                        const char *descriptor);
uint16_t cf_builder_handle(CfBuilder *builder, CfRefKind kind, uint16_t member_index);
/* A Dynamic or InvokeDynamic; `bootstrap` is a row of the BootstrapMethods attribute. */
uint16_t cf_builder_dynamic(CfBuilder *builder, CfTag tag, uint16_t bootstrap, const char *name,
                            const char *descriptor);

/* Adds to `members`, which is the builder's fields or methods. */
CfMemberDraft *cf_builder_add_member(CfBuilder *builder, GPtrArray *members, uint16_t access,
                                     const char *name, const char *descriptor);

/* Adds an empty attribute to `attributes`, and gives its data for the caller to fill. */
GByteArray *cf_builder_add_attribute(CfBuilder *builder, GPtrArray *attributes, const char *name);

/* The method's code, which is added, empty, if it has none. */
CfCodeDraft *cf_builder_code(CfBuilder *builder, CfMemberDraft *method);

/* Appends the low `size` bytes of `value`, big-endian. */
void cf_put(GByteArray *out, uint64_t value, uint32_t size);

/* Appends an instruction of fixed length. `operand` fills the bytes after the opcode, but ldc turns
 * into ldc_w when the index needs it. A branch's operand is relative to the instruction. */
void cf_emit(CfCodeDraft *code, CfOpcode opcode, int64_t operand);
