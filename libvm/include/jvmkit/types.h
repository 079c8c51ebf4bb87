/* The names that every part of the VM shares.
 *
 * A function that takes a VmThread runs on that thread, in the running state. Unless its contract
 * says "never collects", it may reach a safepoint, where every object may move. It fails by
 * returning NULL or false with a Java exception pending on the thread. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct VmArena VmArena;
typedef struct VmClass VmClass;
typedef struct VmField VmField;
typedef struct VmLoader VmLoader;
typedef struct VmMethod VmMethod;
typedef struct VmModule VmModule;
typedef struct VmObject VmObject;
typedef struct VmThread VmThread;

/* A reference as it is stored: the object's address divided by 8. Null is 0. */
typedef uint32_t VmRef;

/* A root slot that the collector keeps up to date. NULL stands for null, as does a slot of 0. */
typedef VmRef *VmHandle;

/* A local variable, an operand or an argument. A long or double has its value in the first of its
 * two slots. Types smaller than int are held as int. */
typedef union {
    uint64_t bits;
    int32_t i;
    int64_t j;
    float f;
    double d;
    VmRef ref;
} VmValue;

/* Is shown root or field slots, null ones included, and may rewrite them. */
typedef struct VmVisitor VmVisitor;
struct VmVisitor {
    void (*visit)(VmVisitor *visitor, VmRef *slot);
};

#define VM_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define VM_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define VM_INLINE static inline __attribute__((always_inline))

VM_INLINE VmObject *vm_decode(VmRef ref)
{
    return (VmObject *)((uintptr_t)ref << 3);
}

VM_INLINE VmRef vm_encode(const VmObject *object)
{
    return (VmRef)((uintptr_t)object >> 3);
}

/* These fill all 64 bits, since a wide load of a narrow store stalls the processor. */

VM_INLINE VmValue vm_int(int32_t i)
{
    return (VmValue){.bits = (uint32_t)i};
}

VM_INLINE VmValue vm_long(int64_t j)
{
    return (VmValue){.j = j};
}

VM_INLINE VmValue vm_float(float f)
{
    return vm_int((VmValue){.f = f}.i);
}

VM_INLINE VmValue vm_double(double d)
{
    return (VmValue){.d = d};
}

VM_INLINE VmValue vm_ref(VmRef ref)
{
    return (VmValue){.bits = ref};
}

VM_INLINE VmValue vm_object_value(const VmObject *object)
{
    return vm_ref(vm_encode(object));
}

#define VM_VOID ((VmValue){.bits = 0})

/* The low 2 GiB also hold compiled code, from VM_CODE_START, and then the table of zones. */
enum { VM_CODE_START = 0x78000000, VM_ZONES_START = 0x7ef00000 };

/* Where a compiling engine has the code that calls the interpreter. */
enum { VM_INTERPRETER_ENTRY = VM_CODE_START + 16 };

/* Metadata lies in the low 2 GiB, so a pointer to it fits 32 bits. */

VM_INLINE uint32_t vm_narrow(const void *metadata)
{
    return (uint32_t)(uintptr_t)metadata;
}

VM_INLINE void *vm_widen(uint32_t narrow)
{
    return (void *)(uintptr_t)narrow;
}
