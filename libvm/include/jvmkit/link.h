/* Linking (JVMS 5.4) as pure logic: layout, dispatch tables, resolution and access.
 * The host loads the classes, and may embed each Lk struct at the start of a larger one. */
#pragma once
#include <jvmkit/classfile.h>
#include <jvmkit/opcodes.h>

#define LK_ERROR (lk_error_quark())
GQuark lk_error_quark(void);

/* Each is named for the Java error that a VM throws. */
typedef enum {
    LK_ERROR_NO_SUCH_FIELD,
    LK_ERROR_NO_SUCH_METHOD,
    LK_ERROR_ILLEGAL_ACCESS,
    LK_ERROR_ABSTRACT_METHOD,
    LK_ERROR_INCOMPATIBLE_CLASS_CHANGE,
} LkError;

/* Interned text: equal symbols of one table are the same pointer. */
typedef struct {
    uint32_t hash, length;
    char text[]; /* modified UTF-8, so the terminator is the only NUL */
} LkSymbol;

/* Threads may share a table. Its symbols live in the arena, which nothing else may use. */
typedef struct LkSymbols LkSymbols;
LkSymbols *lk_symbols_new(CfArena *arena);
/* A copy of a table's index that never changes and holds no pointer to other memory than the
 * symbols, which must lie within 32 MiB. So the two can be saved and mapped again. */
typedef struct LkFrozenSymbols LkFrozenSymbols;
const LkFrozenSymbols *lk_symbols_freeze(const LkSymbols *symbols, CfArena *arena);
/* A table that starts with the symbols of `frozen`, which may be NULL. */
LkSymbols *lk_symbols_extend(CfArena *arena, const LkFrozenSymbols *frozen);
/* A view of a table, whose symbols are sure to last only until the lease is freed. A table from
 * lk_symbols_new can be frozen, and so keeps them regardless. */
LkSymbols *lk_symbols_lease(LkSymbols *table);
void lk_symbols_free(LkSymbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LkSymbols, lk_symbols_free)
/* Frees the symbols that only past leases have asked for: when they are many, unless `is_thorough`.
 * No other thread may be using the table. */
void lk_symbols_sweep(LkSymbols *table, bool is_thorough);
const LkSymbol *lk_intern(LkSymbols *symbols, CfText text);
/* NULL when there is none. The result may not outlast the next sweep. */
const LkSymbol *lk_find_symbol(const LkSymbols *symbols, CfText text);
uint32_t lk_hash_text(CfText text);

static inline CfText lk_text(const LkSymbol *symbol)
{
    return (CfText){symbol->text, symbol->length};
}

typedef struct LkClass LkClass;

typedef struct {
    LkClass *owner;
    const LkSymbol *name, *descriptor;
    const CfMember *file; /* NULL for a field that the host adds */
    uint32_t offset;      /* in the instance, or for a static in the class's mirror */
    uint16_t access;
} LkField;

enum { LK_NO_INDEX = UINT32_MAX };

typedef struct {
    LkClass *owner;
    const LkSymbol *name, *descriptor;
    const CfMember *file; /* NULL for a method that the host makes up */
    /* The slot in a vtable or, for an interface's method, in an LkInterface row.
     * LK_NO_INDEX when calls never select another method. */
    uint32_t index;
    uint16_t access;
} LkMethod;

/* How one class implements one interface. */
typedef struct {
    LkClass *interface;
    LkMethod **selected; /* filled by lk_select as calls need it */
} LkInterface;

enum {
    LK_HEADER_SIZE = 8,
    LK_REFERENCE_SIZE = 4,
    LK_OBJECT_ALIGNMENT = 8,
    LK_DISPLAY_SIZE = 8,
};

struct LkClass {
    /* From lk_build_tables. */
    LkMethod **vtable;
    LkInterface *itable;     /* every superinterface, direct or not */
    uint64_t interface_bits; /* see lk_find_interface */
    uint32_t vtable_length, itable_length;
    uint32_t depth;                    /* the number of superclasses */
    LkClass *display[LK_DISPLAY_SIZE]; /* the superclass at each depth, itself included */

    /* From lk_lay_out. */
    uint32_t instance_size, reference_count;
    uint32_t *reference_offsets;
    uint32_t fields_end; /* instance_size before alignment */
    uint32_t static_references_offset, static_reference_count, mirror_size;

    /* From lk_create_members: hash tables of positions plus 1; NULL where there are few members. */
    const uint16_t *field_index, *method_index;

    /* From the host. */
    const LkSymbol *name;    /* java/lang/String, [I, int */
    const LkSymbol *package; /* java/lang; an array has its element's */
    const void *loader;      /* compared, never read */
    const CfClass *file;     /* NULL for arrays and primitives */
    LkClass *super;          /* Object for interfaces and arrays */
    LkClass *component;      /* NULL unless it is an array */
    LkClass **interfaces;
    LkField **fields;
    LkMethod **methods;
    uint32_t interface_count, field_count, method_count;
    uint16_t access;
};

/* What linking must ask of its host. */
typedef struct LkHost LkHost;
struct LkHost {
    /* JVMS 5.4.4; a class whose claim fails is its own host. */
    LkClass *(*nest_host)(const LkHost *host, LkClass *cls);
    /* Whether `from` reads the module of the public class `to`, which exports it to `from`.
     * Fails with LK_ERROR_ILLEGAL_ACCESS. */
    bool (*module_allows)(const LkHost *host, const LkClass *from, const LkClass *to,
                          GError **error);
    bool (*same_module)(const LkHost *host, const LkClass *a, const LkClass *b);
    /* Appends where two classes are to the message of an error, as " (A and B are in ...)". `a` is
     * NULL when only `b` matters. `about_nests` says that they had to be nestmates. May be NULL. */
    void (*explain)(const LkHost *host, GString *message, const LkClass *a, const LkClass *b,
                    bool about_nests);
};

/* Creation. */

/* The package of a class name in internal form. */
const LkSymbol *lk_package_of(LkSymbols *symbols, CfText name);

/* How the host wants a class's members made. */
typedef struct {
    size_t field_size,
        method_size;             /* of its structs, which start with an LkField and an LkMethod */
    const LkField *added_fields; /* copied, after the file's own */
    uint32_t added_field_count;
    CfArena *method_arena; /* for the methods alone; NULL keeps them with the rest */
} LkMemberPlan;

/* Makes the fields and methods of cls->file. */
void lk_create_members(CfArena *arena, LkSymbols *symbols, LkClass *cls, const LkMemberPlan *plan);

/* Object, Cloneable and Serializable. */
typedef struct {
    LkClass *object, *cloneable, *serializable;
} LkArraySupertypes;

/* Completes `cls`, which has only its name, as the class of arrays of `component` (JVMS 5.3.3). */
void lk_create_array(CfArena *arena, LkClass *cls, LkClass *component,
                     const LkArraySupertypes *supertypes);

/* Preparation. The supertypes have been through the same steps. */

/* JVMS 5.3.5: the kinds of the supertypes, final, sealed and access to them. */
bool lk_check_supertypes(const LkHost *host, const LkClass *cls, GError **error);

/* The bytes that a field or array element of this type fills. */
uint32_t lk_type_size(char type);

/* Places the instance fields. */
void lk_lay_out(CfArena *arena, LkClass *cls);

/* Places the static fields from `start`, the instance size of java.lang.Class. */
void lk_lay_out_statics(LkClass *cls, uint32_t start);

/* Fails when a method overrides a final one. */
bool lk_build_tables(CfArena *arena, LkClass *cls, GError **error);

/* The supertypes whose initialisation comes before that of `cls`, in order (JVMS 5.5, step 7): the
 * superclass, then the interfaces that it names which have default methods, each after its own.
 * The caller frees the array. */
GPtrArray *lk_initialized_first(const LkClass *cls);

/* <clinit>, or NULL. */
LkMethod *lk_class_initializer(const LkClass *cls);

/* Subtyping. */

static inline bool lk_is_interface(const LkClass *cls)
{
    return cls->access & CF_ACC_INTERFACE;
}

/* Each interface has one of 64 bits. An itable starts with one row for each bit set in
 * interface_bits, lowest first; rows whose bit was taken follow. */
static inline uint32_t lk_interface_bit(const LkClass *interface)
{
    return interface->name->hash & 63;
}

/* The row that holds `interface` unless its bit was taken. NULL when `cls` does not implement it.
 * `bit` is lk_interface_bit of the interface, which a call site may keep. */
static inline LkInterface *lk_likely_interface(const LkClass *cls, uint32_t bit)
{
    uint64_t bits = cls->interface_bits << (63 - bit);

    return (int64_t)bits < 0 ? &cls->itable[__builtin_popcountll(bits) - 1] : NULL;
}

/* NULL when `cls` does not implement `interface`. */
LkInterface *lk_find_interface(const LkClass *cls, const LkClass *interface);

/* Whether `from` is assignable to `to`, by the rules of checkcast. */
bool lk_is_subtype(const LkClass *from, const LkClass *to);

/* Whether `ancestor` is `cls` or one of its superclasses. */
bool lk_is_subclass(const LkClass *cls, const LkClass *ancestor);

/* Lookup, without errors or access checks. Each gives NULL when there is none. */

LkField *lk_declared_field(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor);
LkMethod *lk_declared_method(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor);
/* JVMS 5.4.3.2 */
LkField *lk_find_field(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor);
/* JVMS 5.4.3.3 or 5.4.3.4, by the kind of `cls` */
LkMethod *lk_find_method(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor);

/* Whether `method` takes any descriptor (JVMS 2.9.3). */
bool lk_is_signature_polymorphic(const LkMethod *method);

/* Access (JVMS 5.4.4). */

static inline bool lk_same_package(const LkClass *a, const LkClass *b)
{
    return a->package == b->package && a->loader == b->loader;
}

bool lk_check_class_access(const LkHost *host, const LkClass *from, const LkClass *to,
                           GError **error);

/* The pool entry of the class that `cls` claims as its nest host; 0 when it claims none. */
uint16_t lk_claimed_nest_host(const LkClass *cls);

/* Why `host` does not accept the claim of `member`; NULL when it does. */
const char *lk_nest_refusal(const LkClass *host, const LkClass *member);

/* Resolution. */

/* A symbolic reference to a member, whose class is already resolved. */
typedef struct {
    LkClass *from; /* the class that holds the reference; NULL skips access checks */
    LkClass *cls;
    const LkSymbol *name, *descriptor;
    CfRefKind kind;         /* how it is used; decides static or not */
    bool is_interface;      /* it is an InterfaceMethodref */
    const LkMethod *writer; /* for putfield and putstatic, the method that holds the instruction */
} LkReference;

/* How a field or invoke instruction, other than invokedynamic, uses its operand. */
CfRefKind lk_reference_kind(CfOpcode opcode);

/* The reference in pool entry `index` of `from`, whose class has been resolved to `cls`. */
LkReference lk_pool_reference(LkSymbols *symbols, LkClass *from, uint16_t index, LkClass *cls,
                              CfRefKind kind);

/* JVMS 5.4.3.2, then the linking checks of the instruction. */
LkField *lk_resolve_field(const LkHost *host, const LkReference *reference, GError **error);

/* JVMS 5.4.3.3 and 5.4.3.4, then the linking checks of the instruction. For invokespecial the
 * result is the selected method. A signature-polymorphic method matches any descriptor. */
LkMethod *lk_resolve_method(const LkHost *host, const LkReference *reference, GError **error);

/* Whether `writer` may store into `field`, which matters when it is final. */
bool lk_may_store(const LkMethod *writer, const LkField *field);

/* The method that a call of `kind`, invokevirtual or invokeinterface, runs on an instance of
 * `receiver` (JVMS 5.4.6). It is never abstract. Threads may call this at the same time. */
LkMethod *lk_select(const LkClass *receiver, LkMethod *resolved, CfRefKind kind, GError **error);

/* Names in messages, as Java spells them. The caller frees each. */

/* java.lang.String, [Ljava.lang.String; */
char *lk_class_name(const LkClass *cls);
/* "class", "abstract class" or "interface". Not to be freed. */
const char *lk_class_kind(const LkClass *cls);
/* void a.B.run(int, java.lang.String); without the class when `cls` is NULL */
char *lk_method_name(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor);
