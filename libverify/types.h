/* Verification types (JVMS 4.10.1.2), as numbers: equal types are equal numbers. */
#pragma once
#include <jvmkit/verify.h>

typedef uint32_t VfType;

/* The first seven are the tags that a stack map uses. */
enum {
    VF_TOP,
    VF_INT,
    VF_FLOAT,
    VF_DOUBLE,
    VF_LONG,
    VF_NULL,
    VF_UNINITIALIZED_THIS,
    VF_DOUBLE_HIGH,
    VF_LONG_HIGH,
    VF_VOID,
};

/* The low bits of these two are a bytecode index: of the subroutine, or of the new. */
#define VF_RETURN_ADDRESS (1U << 28)
#define VF_UNINITIALIZED (1U << 29)
#define VF_BCI_MASK (VF_RETURN_ADDRESS - 1)

/* A class or an array: this bit, the dimensions, and the number of the element's name. */
#define VF_NAMED (1U << 31)
#define VF_DIMENSION (1U << 23)

/* The names that every class starts with. The primitives are in the order of newarray's operand. */
#define VF_PRIMITIVE_LETTERS "ZCFDBSIJ"
enum { VF_PRIMITIVE_COUNT = 8, VF_FIRST_ARRAY_TYPE = 4 };
#define VF_OBJECT (VF_NAMED + VF_PRIMITIVE_COUNT)
#define VF_THROWABLE (VF_OBJECT + 1)
#define VF_STRING (VF_OBJECT + 2)
#define VF_CLASS (VF_OBJECT + 3)
#define VF_METHOD_TYPE (VF_OBJECT + 4)
#define VF_METHOD_HANDLE (VF_OBJECT + 5)
#define VF_CLONEABLE (VF_OBJECT + 6)
#define VF_SERIALIZABLE (VF_OBJECT + 7)

typedef struct {
    CfText text;
    uint32_t hash;
    const VfClass *cls; /* NULL until it is needed */
} VfName;

typedef struct {
    VfType result;
    uint32_t count;
    VfType parameters[];
} VfSignature;

/* The types of one class. */
typedef struct {
    CfArena *arena;
    const CfClass *file;
    VfName *names;
    uint32_t name_count, name_room;
    uint32_t *buckets; /* 2 * name_room numbers of names; 0 is empty */
    VfType *of_entry;  /* for each Class and field descriptor in the pool; VF_TOP until needed */
    const VfSignature **signatures; /* the same for method descriptors */
    bool is_full;                   /* names ran out, so some types are wrong */
} VfTypes;

void vf_types_init(VfTypes *types, CfArena *arena, const CfClass *file);

/* The class that `name` means to the class being verified. */
VfType vf_named_type(VfTypes *types, CfText name);
/* A type for a class that its name may not lead to. */
VfType vf_unnamed_type(VfTypes *types, CfText name, const VfClass *cls);

/* Each takes a pool index: of a Class, a field descriptor, a method descriptor. */
VfType vf_class_type(VfTypes *types, uint16_t index);
VfType vf_field_type(VfTypes *types, uint16_t index);
const VfSignature *vf_signature(VfTypes *types, uint16_t index);

/* As a class file spells a class or array; other types by the words of JVMS 4.10.1.2. */
void vf_append_type(GString *out, const VfTypes *types, VfType type);

/* What a value with this primitive descriptor is on the stack. */
static inline VfType vf_primitive_type(char letter)
{
    return letter == 'J'   ? VF_LONG
           : letter == 'D' ? VF_DOUBLE
           : letter == 'F' ? VF_FLOAT
           : letter == 'V' ? VF_VOID
                           : VF_INT;
}

static inline bool vf_is_wide(VfType type)
{
    return type == VF_LONG || type == VF_DOUBLE;
}

static inline VfType vf_high_half(VfType wide)
{
    return wide + (VF_LONG_HIGH - VF_LONG);
}

static inline bool vf_is_high_half(VfType type)
{
    return type == VF_LONG_HIGH || type == VF_DOUBLE_HIGH;
}

static inline bool vf_is_named(VfType type)
{
    return type & VF_NAMED;
}

static inline bool vf_is_return_address(VfType type)
{
    return (type & ~VF_BCI_MASK) == VF_RETURN_ADDRESS;
}

/* Whether it comes from a new whose object has not been through a constructor. */
static inline bool vf_is_new(VfType type)
{
    return (type & ~VF_BCI_MASK) == VF_UNINITIALIZED;
}

static inline bool vf_is_uninitialized(VfType type)
{
    return vf_is_new(type) || type == VF_UNINITIALIZED_THIS;
}

/* Null, or an object that may be used. */
static inline bool vf_is_initialized(VfType type)
{
    return vf_is_named(type) || type == VF_NULL;
}

static inline bool vf_is_reference(VfType type)
{
    return vf_is_initialized(type) || vf_is_uninitialized(type);
}

static inline bool vf_is_array(VfType type)
{
    return type >= VF_NAMED + VF_DIMENSION;
}

/* The rest need a class or an array. */

static inline uint32_t vf_dimensions(VfType type)
{
    return (type - VF_NAMED) / VF_DIMENSION;
}

static inline VfType vf_element(VfType type)
{
    return VF_NAMED + type % VF_DIMENSION;
}

/* Whether it is what remains of a primitive array without its dimensions. */
static inline bool vf_is_primitive_element(VfType type)
{
    return type < VF_OBJECT;
}

static inline VfType vf_primitive_array(char letter)
{
    static const char letters[] = VF_PRIMITIVE_LETTERS;

    return VF_NAMED + VF_DIMENSION + (VfType)(strchr(letters, letter) - letters);
}

/* It moves when a name is added. */
static inline VfName *vf_name(const VfTypes *types, VfType type)
{
    return &types->names[type % VF_DIMENSION];
}
