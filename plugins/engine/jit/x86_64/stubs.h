/* The code that all compiled methods share, and the conventions between them.
 *
 * A call passes its first argument slots in `argument_registers`, floating point as its bits, and
 * the method in RAX; the result comes back in RAX. An int or a reference in a general register has
 * zeros above it. */
#pragma once
#include "../machine.h"
#include "assembler.h"

static const Register argument_registers[ARGUMENT_REGISTERS] = {RDI, RSI, RDX, RCX,
                                                                R8,  R9,  RBX, RBP};

#define IN_THREAD(member) at(THREAD, offsetof(VmThread, member))
#define IN_CLASS(reg, member) at(reg, offsetof(VmClass, member))
#define IN_METHOD(reg, member) at(reg, offsetof(VmMethod, member))

static inline Operand thread_argument(uint32_t slot)
{
    return at(THREAD, offsetof(VmThread, arguments) + slot * sizeof(VmValue));
}

static inline Operand thread_saving(VmSaving saving)
{
    return at(THREAD, offsetof(VmThread, savings) + saving * sizeof(int64_t));
}

/* Sets the flags to NOT_EQUAL if the zone of the reference in `reg`, which is lost, has `flags`. */
static inline void test_zone(Assembler *as, Register reg, uint8_t flags)
{
    shift(as, SHR, 0, reg, VM_ZONE_SHIFT - 3);
    test_immediate(as, OF_BYTES, at(reg, VM_ZONES_START), flags);
}

typedef struct {
    /* Called like a method. */
    uintptr_t serve;         /* RAX is the IrService */
    uintptr_t search_itable; /* R10 is the interface's method */
    uintptr_t itable_search; /* no code, but a stand-in for a VmMethod whose entry is that stub */
    /* Jumped to, with the frame gone. */
    uintptr_t unwind;
    /* Slow paths. Each takes and gives SCRATCH, and keeps all other registers. */
    uintptr_t poll, count_passed, new_object, new_array, new_for_stack, lock, unlock;
    /* The same, but with more operands pushed, and they never stop the thread. The index says
     * whether floating point registers are to be kept. */
    uintptr_t store_reference[2];     /* the holder, the value; the slot */
    uintptr_t before_load[2];         /* likewise */
    uintptr_t after_store[2];         /* likewise */
    uintptr_t copy[2], same_bytes[2]; /* one address, the other; the number of bytes */
    uintptr_t is_subtype;             /* the supertype, twice; the class. EQUAL if it is. */
    uintptr_t note_class;             /* the object; the counters */
} Stubs;

extern Stubs stubs;
