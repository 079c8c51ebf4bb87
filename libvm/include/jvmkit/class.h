/* Classes, fields and methods at run time. They never move, and last until they are unloaded. */
#pragma once
#include <jvmkit/link.h>
#include <jvmkit/types.h>
#include <stdatomic.h>

/* How an instance is sized and scanned. */
typedef enum {
    VM_SHAPE_INSTANCE,
    VM_SHAPE_REFERENCE, /* a java.lang.ref.Reference; reference_offsets omits the referent */
    VM_SHAPE_MIRROR,    /* a java.lang.Class, followed by the statics of the class it stands for */
    VM_SHAPE_OBJECT_ARRAY,
    VM_SHAPE_PRIMITIVE_ARRAY,
} VmShape;

typedef enum { VM_SOFT, VM_WEAK, VM_FINAL, VM_PHANTOM, VM_STRENGTH_COUNT } VmStrength;

typedef enum {
    VM_CLASS_LOADED,
    VM_CLASS_LINKED,
    VM_CLASS_INITIALIZING,
    VM_CLASS_INITIALIZED,
    VM_CLASS_ERRONEOUS,
} VmClassState;

enum { VM_MODIFIERS_KNOWN = 0x8000 };

struct VmClass {
    uint8_t shape;         /* a VmShape */
    uint8_t element_shift; /* of an array: log2 of the element size */
    uint8_t strength;      /* of a Reference: a VmStrength */
    _Atomic uint8_t state; /* a VmClassState */
    char type;             /* the first character of its descriptor: L, [, I, V and so on */
    char element_type;     /* the same, for the component of an array */
    bool is_mortal;        /* it can be unloaded */
    bool has_finalizer;
    bool is_hidden;
    bool is_trusted;     /* from the JDK's image, so its code needs no checks */
    bool is_preverified; /* by the maker of the boot image, or written by the VM */
    bool skips_checks;   /* a generated reflection accessor: no verification, no access checks */
    _Atomic uint8_t finality;   /* a cache for vm_field_trust; 0 at first */
    _Atomic uint16_t modifiers; /* a cache for Class.getModifiers, with VM_MODIFIERS_KNOWN */
    LkClass lk;
    VmHandle mirror;
    VmLoader *loader;
    VmArena *arena; /* holds its metadata: its loader's, or for a weak hidden class its own */
    VmModule *module;
    VmClass *_Atomic array_class;
    VmClass *_Atomic nest_host;
    _Atomic uint32_t *resolved; /* for each pool entry, what it resolved to, narrowed; or 0 */
    VmThread *_Atomic initializer;
    VmHandle initialization_error;
    VmClass *next_in_arena;
};

struct VmField {
    LkField lk;
};

/* Does the work of a method without a frame, and leaves the result in args[0]. It never collects,
 * blocks or throws: where it would have to, it changes nothing and returns false, and the method
 * itself runs. The receiver is not null. */
typedef bool (*VmIntrinsic)(VmThread *thread, VmValue *args);

/* The signature-polymorphic methods that pass their arguments on to another method. */
typedef enum {
    VM_LINKER_NONE,
    VM_LINKER_INVOKE_BASIC,
    VM_LINKER_STATIC,
    VM_LINKER_SPECIAL,
    VM_LINKER_VIRTUAL,
    VM_LINKER_INTERFACE,
} VmLinker;

struct VmMethod {
    LkMethod lk;
    void *_Atomic entry; /* the engine's own; NULL until it first runs the method */
    _Atomic uintptr_t
        machine_entry; /* where compiled code calls it; VM_INTERPRETER_ENTRY at first */
    VmIntrinsic intrinsic;
    const CfCode *_Atomic code;       /* NULL until vm_method_prepare */
    void *_Atomic binding;            /* of a native method; NULL until it is bound */
    struct VmFrameMaps *_Atomic maps; /* a cache, rebuilt on demand */
    uint16_t argument_slots;          /* the receiver included */
    char return_type;                 /* the first character of that descriptor */
    uint8_t linker;                   /* a VmLinker */
    _Atomic uint8_t traits;           /* a cache of what stack walks ask about it; 0 at first */
    bool is_watched;                  /* changes only while the world is stopped */
    _Atomic bool is_overridden;       /* in some class that has been defined */
    _Atomic bool is_assumed_final;    /* an engine wants to hear when it is overridden */
};

VM_INLINE VmClass *vm_class(const LkClass *cls)
{
    return cls ? (VmClass *)((char *)cls - offsetof(VmClass, lk)) : NULL;
}

VM_INLINE VmMethod *vm_method(const LkMethod *method)
{
    return (VmMethod *)method;
}

VM_INLINE VmField *vm_field(const LkField *field)
{
    return (VmField *)field;
}

VM_INLINE VmClass *vm_super(const VmClass *cls)
{
    return vm_class(cls->lk.super);
}

VM_INLINE VmClass *vm_component(const VmClass *cls)
{
    return vm_class(cls->lk.component);
}

VM_INLINE VmClass *vm_method_owner(const VmMethod *method)
{
    return vm_class(method->lk.owner);
}

VM_INLINE VmClass *vm_field_owner(const VmField *field)
{
    return vm_class(field->lk.owner);
}

/* The first character of the field's descriptor. */
VM_INLINE char vm_field_type(const VmField *field)
{
    return field->lk.descriptor->text[0];
}

VM_INLINE bool vm_is_array(const VmClass *cls)
{
    return cls->type == '[';
}

VM_INLINE bool vm_is_primitive(const VmClass *cls)
{
    return cls->type != 'L' && cls->type != '[';
}

VM_INLINE bool vm_is_static(const VmMethod *method)
{
    return method->lk.access & CF_ACC_STATIC;
}

VM_INLINE bool vm_is_native(const VmMethod *method)
{
    return method->lk.access & CF_ACC_NATIVE;
}

VM_INLINE bool vm_is_subtype(const VmClass *from, const VmClass *to)
{
    return from == to || lk_is_subtype(&from->lk, &to->lk);
}

VM_INLINE bool vm_is_initialized(const VmClass *cls)
{
    return atomic_load_explicit(&cls->state, memory_order_acquire) == VM_CLASS_INITIALIZED;
}

/* JVMS 5.5. It also succeeds while this very thread is initialising the class. */
bool vm_initialize(VmThread *thread, VmClass *cls);

/* The class of arrays of `component`. */
VmClass *vm_array_class(VmThread *thread, VmClass *component);

/* The class for I, J, V and so on. */
VmClass *vm_primitive_class(char type);

/* The array class for the operand of newarray. */
VmClass *vm_primitive_array_class(int32_t array_type);

/* Zeroed, 8-aligned metadata that lasts as long as `cls`. Never collects or fails. */
void *vm_class_alloc(const VmClass *cls, size_t size);

/* A root that lasts as long as the class. It lies in metaspace. Never collects or fails. */
VmHandle vm_class_keep(const VmClass *cls, const VmObject *object);

/* Whether the class is among those that VmEnginePlugin.forget_classes is being told of. */
bool vm_is_unloading(const VmClass *cls);
