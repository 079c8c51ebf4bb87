/* Encoding x86-64 instructions (Intel's manual, volume 2). */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// clang-format off
typedef enum {
    NO_REGISTER = -1,
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM15 = XMM0 + 15, REGISTER_COUNT,
    SCRATCH = R11, THREAD = R15, FLOATING_SCRATCH = XMM15,
} Register;

typedef enum {
    OVERFLOWED, NOT_OVERFLOWED, BELOW, ABOVE_EQUAL, EQUAL, NOT_EQUAL, BELOW_EQUAL, ABOVE,
    SIGNED, NOT_SIGNED, PARITY, NO_PARITY, LESS, GREATER_EQUAL, LESS_EQUAL, GREATER, ALWAYS,
} Flag;

/* An opcode is its last byte, with these for what comes before. */
enum {
    MAP_0F = 1 << 8, MAP_0F38 = 2 << 8, MAP_0F3A = 3 << 8,
    P66 = 1 << 10, PF3 = 2 << 10, PF2 = 3 << 10,
    WIDE = 1 << 12,     /* 64-bit operands */
    OF_BYTES = 1 << 13, /* a register operand is its low byte */
    YMM = 1 << 14,
    LOCKED = 1 << 15,
};

/* The register is the destination, but in those named for a store. */
enum {
    LOAD = 0x8b, STORE = 0x89, STORE_BYTE = 0x88 | OF_BYTES, LEA = 0x8d, TEST = 0x85, XCHG = 0x87,
    MOVSXD = 0x63 | WIDE, IMUL = MAP_0F | 0xaf, CMOV = MAP_0F | 0x40, SET = MAP_0F | 0x90 | OF_BYTES,
    MOVZX_BYTE = MAP_0F | 0xb6 | OF_BYTES, MOVSX_BYTE = MAP_0F | 0xbe | OF_BYTES,
    MOVZX_WORD = MAP_0F | 0xb7, MOVSX_WORD = MAP_0F | 0xbf,
    CMPXCHG = LOCKED | MAP_0F | 0xb1, XADD = LOCKED | MAP_0F | 0xc1,
    POPCNT = PF3 | MAP_0F | 0xb8, BSF = MAP_0F | 0xbc, BSR = MAP_0F | 0xbd,
    MOVAPS = MAP_0F | 0x28, XORPS = MAP_0F | 0x57, ANDPS = MAP_0F | 0x54,
    LOAD_SSE = MAP_0F | 0x10, STORE_SSE = MAP_0F | 0x11,
    TO_XMM = P66 | MAP_0F | 0x6e, STORE_FROM_XMM = P66 | MAP_0F | 0x7e,
};

typedef enum { ADD, OR, AND = 4, SUB, XOR, CMP } Alu;
typedef enum { ROL, SHL = 4, SHR, SAR = 7 } Shift;
typedef enum { NOT = 2, NEG, IMUL_WIDE = 5, IDIV = 7 } Unary;
// clang-format on

/* A place in the code; 0 is none. */
typedef uint32_t Label;

/* A register, or base + (index << shift) + offset, or else what lies at a label. */
typedef struct {
    int8_t reg, base, index;
    uint8_t shift : 2;
    bool is_guarded : 1; /* the instruction stands for a null check */
    int32_t offset;
    Label label;
} Operand;

static inline Operand in(Register reg)
{
    return (Operand){.reg = (int8_t)reg};
}

static inline Operand indexed(Register base, Register index, uint32_t shift, int64_t offset)
{
    return (Operand){
        NO_REGISTER, (int8_t)base, (int8_t)index, shift & 3, false, (int32_t)offset, 0};
}

static inline Operand at(Register base, int64_t offset)
{
    return indexed(base, NO_REGISTER, 0, offset);
}

/* The address lies in the low 2 GiB. */
static inline Operand absolute(const void *address)
{
    return at(NO_REGISTER, (intptr_t)address);
}

/* In the object that the register refers to. */
static inline Operand in_object(Register reference, int64_t offset)
{
    return indexed(NO_REGISTER, reference, 3, offset);
}

/* Slow paths are written as they are met, but lie after the rest, and data after them. */
typedef enum { MAIN, SLOW, DATA, SECTION_COUNT } Section;

typedef struct {
    uint8_t *bytes;
    uint32_t length, capacity;
} Buffer;

typedef struct {
    Buffer buffers[SECTION_COUNT];
    Section section;
    GArray *labels, *fixups;
    Label guarded; /* just inside the last instruction with a guarded operand */
    bool uses_vex;
} Assembler;

Assembler assembler_new(bool uses_vex);
void assembler_free(Assembler *as);
uint32_t assembled_size(const Assembler *as);
/* Writes the code to `out`, as it must be to run at `address`. */
void assembler_finish(const Assembler *as, uint8_t *out, uintptr_t address);

Label new_label(Assembler *as);
void bind(Assembler *as, Label label);
Label here(Assembler *as);
/* Makes `label` the same place as `other`. */
void alias(Assembler *as, Label label, Label other);
/* From the start of the code, once all is written. */
uint32_t offset_of(const Assembler *as, Label label);

void put_byte(Assembler *as, uint32_t byte);
void put_word(Assembler *as, uint32_t word);
/* The label's address, in 32 bits. */
void put_address(Assembler *as, Label label);
/* With instructions that do nothing. `lead` bytes lie before the code in a unit of `size`. */
void align(Assembler *as, uint32_t size, uint32_t lead);

/* `reg` may be the number that extends the opcode. */
void encode(Assembler *as, uint32_t opcode, int reg, Operand operand);
void encode_vex(Assembler *as, uint32_t opcode, int reg, Register source, Operand operand);
/* reg = source op operand, as VEX or, after a copy that must spare the operand, as SSE.
 * `source` is NO_REGISTER for an instruction without one. */
void encode_sse(Assembler *as, uint32_t opcode, Register reg, Register source, Operand operand);

/* `size` is 0 or WIDE, or where it says so OF_BYTES. */
void alu(Assembler *as, Alu op, uint32_t size, Register reg, Operand operand);
void alu_immediate(Assembler *as, Alu op, uint32_t size, Operand operand, int32_t value);
void shift(Assembler *as, Shift op, uint32_t size, Register reg, uint32_t distance);
void unary(Assembler *as, Unary op, uint32_t size, Operand operand);
void test_immediate(Assembler *as, uint32_t size, Operand operand, int32_t mask);
/* `size` may also be P66, for 16 bits. */
void store_immediate(Assembler *as, uint32_t size, Operand operand, int32_t value);
/* Keeps the flags. */
void load_immediate(Assembler *as, Register reg, int64_t value);
void push(Assembler *as, Register reg);
void pop(Assembler *as, Register reg);
void ret(Assembler *as, uint32_t popped_bytes);

void jump(Assembler *as, Flag flag, Label target);
/* To an address in the low 2 GiB. */
void jump_far(Assembler *as, Flag flag, uintptr_t target);
void call_far(Assembler *as, uintptr_t target);
void jump_through(Assembler *as, Operand operand);
void call_through(Assembler *as, Operand operand);
/* To any address. It uses RAX. */
void call_c(Assembler *as, uintptr_t function);
