/* Class files (JVMS 4), parsed into views of their own bytes. */
#pragma once
#include <jvmkit/arena.h>
#include <jvmkit/mutf8.h>

#define CF_MAGIC 0xcafebabeU

/* How deeply annotation values, and types in a generic signature, may nest. */
enum { CF_MAX_NESTING = 256 };

#define CF_ERROR (cf_error_quark())
GQuark cf_error_quark(void);

typedef enum {
    CF_ERROR_FORMAT,  /* a JVM throws ClassFormatError */
    CF_ERROR_VERSION, /* a JVM throws UnsupportedClassVersionError */
    CF_ERROR_MODULE,  /* a module descriptor where a class is needed: NoClassDefFoundError */
    CF_ERROR_CODE,    /* malformed instructions: VerifyError */
    CF_ERROR_IO,      /* a file or archive cannot be read */
} CfError;

enum {
    CF_ACC_PUBLIC = 0x0001,
    CF_ACC_PRIVATE = 0x0002,
    CF_ACC_PROTECTED = 0x0004,
    CF_ACC_STATIC = 0x0008,
    CF_ACC_FINAL = 0x0010,
    CF_ACC_SUPER = 0x0020,
    CF_ACC_SYNCHRONIZED = 0x0020,
    CF_ACC_VOLATILE = 0x0040,
    CF_ACC_BRIDGE = 0x0040,
    CF_ACC_TRANSIENT = 0x0080,
    CF_ACC_VARARGS = 0x0080,
    CF_ACC_NATIVE = 0x0100,
    CF_ACC_INTERFACE = 0x0200,
    CF_ACC_ABSTRACT = 0x0400,
    CF_ACC_STRICT = 0x0800,
    CF_ACC_SYNTHETIC = 0x1000,
    CF_ACC_ANNOTATION = 0x2000,
    CF_ACC_ENUM = 0x4000,
    CF_ACC_MODULE = 0x8000,
};

typedef enum {
    CF_TAG_NONE = 0, /* entry 0, and the second half of a long or double */
    CF_TAG_UTF8 = 1,
    CF_TAG_INTEGER = 3,
    CF_TAG_FLOAT = 4,
    CF_TAG_LONG = 5,
    CF_TAG_DOUBLE = 6,
    CF_TAG_CLASS = 7,
    CF_TAG_STRING = 8,
    CF_TAG_FIELDREF = 9,
    CF_TAG_METHODREF = 10,
    CF_TAG_INTERFACE_METHODREF = 11,
    CF_TAG_NAME_AND_TYPE = 12,
    CF_TAG_METHOD_HANDLE = 15,
    CF_TAG_METHOD_TYPE = 16,
    CF_TAG_DYNAMIC = 17,
    CF_TAG_INVOKE_DYNAMIC = 18,
    CF_TAG_MODULE = 19,
    CF_TAG_PACKAGE = 20,
} CfTag;

/* The kinds of method handle (JVMS 5.4.3.5). */
typedef enum {
    CF_REF_GET_FIELD = 1,
    CF_REF_GET_STATIC,
    CF_REF_PUT_FIELD,
    CF_REF_PUT_STATIC,
    CF_REF_INVOKE_VIRTUAL,
    CF_REF_INVOKE_STATIC,
    CF_REF_INVOKE_SPECIAL,
    CF_REF_NEW_INVOKE_SPECIAL,
    CF_REF_INVOKE_INTERFACE,
} CfRefKind;

/* An attribute is CF_ATTR_UNKNOWN in a place or version where JVMS 4.7 gives it no meaning. */
typedef enum {
    CF_ATTR_UNKNOWN,
    CF_ATTR_CONSTANT_VALUE,
    CF_ATTR_CODE,
    CF_ATTR_STACK_MAP_TABLE,
    CF_ATTR_EXCEPTIONS,
    CF_ATTR_INNER_CLASSES,
    CF_ATTR_ENCLOSING_METHOD,
    CF_ATTR_SYNTHETIC,
    CF_ATTR_SIGNATURE,
    CF_ATTR_SOURCE_FILE,
    CF_ATTR_SOURCE_DEBUG_EXTENSION,
    CF_ATTR_LINE_NUMBER_TABLE,
    CF_ATTR_LOCAL_VARIABLE_TABLE,
    CF_ATTR_LOCAL_VARIABLE_TYPE_TABLE,
    CF_ATTR_DEPRECATED,
    CF_ATTR_VISIBLE_ANNOTATIONS,
    CF_ATTR_INVISIBLE_ANNOTATIONS,
    CF_ATTR_VISIBLE_PARAMETER_ANNOTATIONS,
    CF_ATTR_INVISIBLE_PARAMETER_ANNOTATIONS,
    CF_ATTR_VISIBLE_TYPE_ANNOTATIONS,
    CF_ATTR_INVISIBLE_TYPE_ANNOTATIONS,
    CF_ATTR_ANNOTATION_DEFAULT,
    CF_ATTR_BOOTSTRAP_METHODS,
    CF_ATTR_METHOD_PARAMETERS,
    CF_ATTR_MODULE,
    CF_ATTR_MODULE_PACKAGES,
    CF_ATTR_MODULE_MAIN_CLASS,
    CF_ATTR_NEST_HOST,
    CF_ATTR_NEST_MEMBERS,
    CF_ATTR_RECORD,
    CF_ATTR_PERMITTED_SUBCLASSES,
    /* The JDK's tools write these, and a JVM ignores them: only cf_class_read gives them. */
    CF_ATTR_MODULE_TARGET,
    CF_ATTR_MODULE_HASHES,
    CF_ATTR_MODULE_RESOLUTION,
    CF_ATTR_CHARACTER_RANGE_TABLE,
    CF_ATTR_COMPILATION_ID,
    CF_ATTR_SOURCE_ID,
    CF_ATTR_STACK_MAP,
} CfAttributeKind;

typedef struct {
    const uint8_t *data; /* what follows the name and length */
    uint32_t length;
    uint16_t name_index;
    uint8_t kind; /* a CfAttributeKind */
} CfAttribute;

typedef struct {
    const CfAttribute *items;
    uint16_t count;
} CfAttributes;

/* A row of an exception table. It is wider than in the file, as inlined subroutines grow code. */
typedef struct {
    uint32_t start, end, target;
    uint16_t catch_type; /* 0 catches everything */
} CfHandler;

typedef struct {
    const uint8_t *bytes;
    uint32_t length;
    uint16_t max_stack, max_locals;
    const CfHandler *handlers;
    uint32_t handler_count;
    bool has_sorted_lines; /* one long LineNumberTable, whose indices strictly ascend */
    CfAttributes attributes;
    const uint16_t *origins; /* once subroutines are inlined: each index's original; else NULL */
} CfCode;

/* A field, a method or a record component. */
typedef struct {
    uint16_t access, name_index, descriptor_index;
    CfAttributes attributes;
    const CfCode *code; /* NULL without a Code attribute */
} CfMember;

/* A row of BootstrapMethods. */
typedef struct {
    uint16_t handle_index, argument_count;
    const uint8_t *arguments; /* big-endian pool indices */
} CfBootstrap;

/* A parsed class file. Immutable, so threads may share it. */
typedef struct CfClass {
    const uint8_t *bytes;
    uint32_t size;
    uint16_t minor_version, major_version;
    uint16_t access, this_index, super_index;
    uint16_t pool_count, interface_count, field_count, method_count;
    uint16_t bootstrap_count, component_count;
    const uint8_t *tags;     /* a CfTag for each pool entry */
    const uint32_t *offsets; /* where in `bytes` each entry continues after its tag */
    const uint16_t *interfaces;
    const CfMember *fields, *methods;
    const CfMember *components; /* of a record */
    const CfBootstrap *bootstraps;
    CfAttributes attributes;
} CfClass;

typedef struct {
    uint16_t newest_version; /* later major versions are refused; 0 accepts any */
    bool allow_preview;
    bool allow_module; /* accept module-info */
    bool trusted;      /* skip the checks of names and descriptors, as for the JDK's own classes */
    const char *name;  /* for messages; may be NULL */
} CfParseOptions;

/* Parses and format-checks `bytes` (JVMS 4.8); does not verify code. The result lives in `arena`
 * and borrows `bytes`. Bad input gives NULL and a CF_ERROR.
 * Access flags come as a JVM takes them: unassigned bits are cleared, an interface is abstract and
 * <clinit> is static, even where an old version lets the file say otherwise. */
const CfClass *cf_class_parse(CfArena *arena, const uint8_t *bytes, size_t size,
                              const CfParseOptions *options, GError **error);

/* Reads the structure alone, for tools that show or rewrite classes that a JVM would refuse: no
 * index, name, flag or version is checked, and an attribute has its kind in every version.
 * Never NULL: damaged input sets a CF_ERROR_FORMAT that gives the byte offset and the structure,
 * and the counts cover what came before the fault. */
const CfClass *cf_class_read(CfArena *arena, const uint8_t *bytes, size_t size, GError **error);

/* A tag's name in JVMS 4.4 ("Methodref"); NULL for a byte that is no tag. */
const char *cf_tag_name(uint32_t tag);

/* The bytes that a pool entry takes in the file, with its tag. */
uint32_t cf_entry_size(const CfClass *cls, uint16_t index);

/* The first attribute of `kind`, or NULL. */
const CfAttribute *cf_attribute_find(CfAttributes attributes, CfAttributeKind kind);

/* Whether RuntimeVisibleAnnotations has one whose type is `descriptor`. */
bool cf_has_annotation(const CfClass *cls, CfAttributes attributes, const char *descriptor);

/* The source line of the instruction at `bci`, or -1. Follows CfCode.origins. */
int32_t cf_code_line(const CfCode *code, uint32_t bci);

/* The name of local `slot` at `bci`; its bytes are NULL when unknown. Follows CfCode.origins. */
CfText cf_code_local_name(const CfClass *cls, const CfCode *code, uint32_t bci, uint16_t slot);
/* The same for its descriptor. */
CfText cf_code_local_type(const CfClass *cls, const CfCode *code, uint32_t bci, uint16_t slot);

static inline uint16_t cf_u2(const uint8_t *at)
{
    return (uint16_t)(at[0] << 8 | at[1]);
}

static inline uint32_t cf_u4(const uint8_t *at)
{
    return (uint32_t)cf_u2(at) << 16 | cf_u2(at + 2);
}

/* A long or double fills two entries (JVMS 4.4.5). */
static inline uint32_t cf_tag_slots(CfTag tag)
{
    return tag == CF_TAG_LONG || tag == CF_TAG_DOUBLE ? 2 : 1;
}

/* Whether ldc or a bootstrap method may take an entry with `tag` (JVMS 4.4). */
static inline bool cf_tag_is_loadable(CfTag tag)
{
    return (tag >= CF_TAG_INTEGER && tag <= CF_TAG_STRING) ||
           (tag >= CF_TAG_METHOD_HANDLE && tag <= CF_TAG_DYNAMIC);
}

/* The pool. cf_tag takes any index; the others need an entry of the right kind. */

static inline CfTag cf_tag(const CfClass *cls, uint32_t index)
{
    return index < cls->pool_count ? (CfTag)cls->tags[index] : CF_TAG_NONE;
}

static inline const uint8_t *cf_entry(const CfClass *cls, uint16_t index)
{
    return cls->bytes + cls->offsets[index];
}

static inline CfText cf_utf8(const CfClass *cls, uint16_t index)
{
    const uint8_t *entry = cf_entry(cls, index);
    return (CfText){(const char *)entry + 2, cf_u2(entry)};
}

/* The bits of an Integer or Float. */
static inline uint32_t cf_bits32(const CfClass *cls, uint16_t index)
{
    return cf_u4(cf_entry(cls, index));
}

/* The bits of a Long or Double. */
static inline uint64_t cf_bits64(const CfClass *cls, uint16_t index)
{
    return (uint64_t)cf_bits32(cls, index) << 32 | cf_u4(cf_entry(cls, index) + 4);
}

/* The first index that an entry holds: a name, a member's class, or a bootstrap row. */
static inline uint16_t cf_first(const CfClass *cls, uint16_t index)
{
    return cf_u2(cf_entry(cls, index));
}

/* The second index that an entry holds: a NameAndType, or that entry's descriptor. */
static inline uint16_t cf_second(const CfClass *cls, uint16_t index)
{
    return cf_u2(cf_entry(cls, index) + 2);
}

/* The text of a Class, String, MethodType, Module or Package. */
static inline CfText cf_name(const CfClass *cls, uint16_t index)
{
    return cf_utf8(cls, cf_first(cls, index));
}

/* The name in a Fieldref, Methodref, InterfaceMethodref, Dynamic or InvokeDynamic. */
static inline CfText cf_ref_name(const CfClass *cls, uint16_t index)
{
    return cf_utf8(cls, cf_first(cls, cf_second(cls, index)));
}

/* The descriptor in the same. */
static inline CfText cf_ref_descriptor(const CfClass *cls, uint16_t index)
{
    return cf_utf8(cls, cf_second(cls, cf_second(cls, index)));
}

/* The text of a Utf8; "?" for any other index. For classes that have not been checked. */
static inline CfText cf_utf8_or_unknown(const CfClass *cls, uint16_t index)
{
    return cf_tag(cls, index) == CF_TAG_UTF8 ? cf_utf8(cls, index) : cf_text("?");
}

static inline CfRefKind cf_handle_kind(const CfClass *cls, uint16_t index)
{
    return (CfRefKind)cf_entry(cls, index)[0];
}

static inline uint16_t cf_handle_member(const CfClass *cls, uint16_t index)
{
    return cf_u2(cf_entry(cls, index) + 1);
}
