#include "assembler.h"
#include <string.h>

enum { UNBOUND = SECTION_COUNT, ALIASED };

typedef struct {
    uint32_t section, offset; /* or ALIASED and another label */
} Place;

/* Four bytes that get an address, or its distance from their own end. */
typedef struct {
    Place place;
    Label label; /* 0 for `address` */
    uint32_t address;
    bool is_relative;
} Fixup;

Assembler assembler_new(bool uses_vex)
{
    Assembler as = {.labels = g_array_sized_new(FALSE, FALSE, sizeof(Place), 128),
                    .fixups = g_array_sized_new(FALSE, FALSE, sizeof(Fixup), 128),
                    .uses_vex = uses_vex};

    new_label(&as);
    return as;
}

void assembler_free(Assembler *as)
{
    for (Section section = MAIN; section < SECTION_COUNT; section++)
        g_free(as->buffers[section].bytes);
    g_array_unref(as->labels);
    g_array_unref(as->fixups);
}

static Place present_place(const Assembler *as)
{
    return (Place){as->section, as->buffers[as->section].length};
}

static Place *place_of(const Assembler *as, Label label)
{
    return &g_array_index(as->labels, Place, label);
}

Label new_label(Assembler *as)
{
    g_array_append_vals(as->labels, &(Place){UNBOUND, 0}, 1);
    return as->labels->len - 1;
}

void bind(Assembler *as, Label label)
{
    *place_of(as, label) = present_place(as);
}

Label here(Assembler *as)
{
    Label label = new_label(as);

    bind(as, label);
    return label;
}

void alias(Assembler *as, Label label, Label other)
{
    *place_of(as, label) = (Place){ALIASED, other};
}

static uint32_t start_of(const Assembler *as, uint32_t section)
{
    uint32_t code_size = as->buffers[MAIN].length + as->buffers[SLOW].length;

    g_assert(section < SECTION_COUNT);
    return section == MAIN ? 0 : section == SLOW ? as->buffers[MAIN].length : (code_size + 7) & ~7U;
}

uint32_t offset_of(const Assembler *as, Label label)
{
    Place place = *place_of(as, label);

    return place.section == ALIASED ? offset_of(as, place.offset)
                                    : start_of(as, place.section) + place.offset;
}

uint32_t assembled_size(const Assembler *as)
{
    return start_of(as, DATA) + as->buffers[DATA].length;
}

void assembler_finish(const Assembler *as, uint8_t *out, uintptr_t address)
{
    for (Section section = MAIN; section < SECTION_COUNT; section++)
        if (as->buffers[section].length)
            memcpy(out + start_of(as, section), as->buffers[section].bytes,
                   as->buffers[section].length);
    for (guint i = 0; i < as->fixups->len; i++) {
        const Fixup *fixup = &g_array_index(as->fixups, Fixup, i);
        uint32_t offset = start_of(as, fixup->place.section) + fixup->place.offset;
        uint32_t target =
            fixup->label ? (uint32_t)address + offset_of(as, fixup->label) : fixup->address;
        uint32_t word = fixup->is_relative ? target - ((uint32_t)address + offset + 4) : target;
        memcpy(out + offset, &word, sizeof word);
    }
}

void put_byte(Assembler *as, uint32_t byte)
{
    Buffer *buffer = &as->buffers[as->section];

    if (G_UNLIKELY(buffer->length == buffer->capacity))
        buffer->bytes = g_realloc(buffer->bytes, buffer->capacity = buffer->capacity * 2 + 2048);
    buffer->bytes[buffer->length++] = (uint8_t)byte;
}

void put_word(Assembler *as, uint32_t word)
{
    for (uint32_t i = 0; i < 32; i += 8)
        put_byte(as, word >> i);
}

static void put_fixup(Assembler *as, Label label, uintptr_t address, bool is_relative)
{
    g_array_append_vals(as->fixups,
                        &(Fixup){present_place(as), label, (uint32_t)address, is_relative}, 1);
    put_word(as, 0);
}

void put_address(Assembler *as, Label label)
{
    put_fixup(as, label, 0, false);
}

void align(Assembler *as, uint32_t size, uint32_t lead)
{
    static const char *const nops[] = {"\x90",
                                       "\x66\x90",
                                       "\x0f\x1f\0",
                                       "\x0f\x1f\x40\0",
                                       "\x0f\x1f\x44\0\0",
                                       "\x66\x0f\x1f\x44\0\0",
                                       "\x0f\x1f\x80\0\0\0\0",
                                       "\x0f\x1f\x84\0\0\0\0\0"};

    for (uint32_t left = -(present_place(as).offset + lead) % size, length; left; left -= length) {
        length = MIN(left, G_N_ELEMENTS(nops));
        for (uint32_t i = 0; i < length; i++)
            put_byte(as, (uint8_t)nops[length - 1][i]);
    }
}

static bool fits_byte(int64_t value)
{
    return value == (int8_t)value;
}

/* The R, X and B bits. */
static uint32_t extension_bits(int reg, Operand operand)
{
    int8_t base = operand.reg != NO_REGISTER ? operand.reg : operand.base;
    bool has_high_index = operand.reg == NO_REGISTER && operand.index >= R8;

    return (uint32_t)(reg & 8) >> 1 | (uint32_t)has_high_index << 1 |
           (base != NO_REGISTER && base & 8);
}

static void put_operands(Assembler *as, int reg, Operand operand)
{
    enum { HAS_SIB = 4, NO_INDEX = 4, NO_BASE = 5 };
    uint32_t middle = (uint32_t)(reg & 7) << 3, base = operand.base & 7;
    uint32_t scaled = (uint32_t)operand.shift << 6 |
                      (operand.index == NO_REGISTER ? NO_INDEX : operand.index & 7) << 3;

    if (operand.reg != NO_REGISTER) {
        put_byte(as, 0xc0 | middle | (operand.reg & 7));
    } else if (operand.base == NO_REGISTER) {
        put_byte(as, middle | HAS_SIB);
        put_byte(as, scaled | NO_BASE);
        if (operand.label)
            put_address(as, operand.label);
        else
            put_word(as, (uint32_t)operand.offset);
    } else {
        uint32_t mode = !operand.offset && base != NO_BASE ? 0 : fits_byte(operand.offset) ? 1 : 2;
        bool has_sib = operand.index != NO_REGISTER || base == HAS_SIB;
        put_byte(as, mode << 6 | middle | (has_sib ? HAS_SIB : base));
        if (has_sib)
            put_byte(as, scaled | base);
        for (uint32_t i = 0; i < mode * mode; i++)
            put_byte(as, (uint32_t)operand.offset >> i * 8);
    }
}

static void note_guarded(Assembler *as, Operand operand)
{
    if (!operand.is_guarded)
        return;
    as->guarded = here(as);
    place_of(as, as->guarded)->offset++;
}

void encode(Assembler *as, uint32_t opcode, int reg, Operand operand)
{
    uint32_t prefix = opcode >> 10 & 3, map = opcode >> 8 & 3;
    uint32_t rex = (opcode & WIDE ? 8 : 0) | extension_bits(reg, operand);

    note_guarded(as, operand);
    if (opcode & LOCKED)
        put_byte(as, 0xf0);
    if (prefix)
        put_byte(as, (uint8_t) "\0\x66\xf3\xf2"[prefix]);
    if (rex || (opcode & OF_BYTES && (reg >= RSP || operand.reg >= RSP)))
        put_byte(as, 0x40 | rex);
    if (map)
        put_byte(as, 0x0f);
    if (map > 1)
        put_byte(as, map == 2 ? 0x38 : 0x3a);
    put_byte(as, opcode);
    put_operands(as, reg, operand);
}

void encode_vex(Assembler *as, uint32_t opcode, int reg, Register source, Operand operand)
{
    uint32_t bits = extension_bits(reg, operand), map = opcode >> 8 & 3;
    uint32_t last = (source == NO_REGISTER ? 15 : ~(uint32_t)source & 15) << 3 |
                    (opcode & YMM ? 4 : 0) | (opcode >> 10 & 3);

    note_guarded(as, operand);
    if (map == 1 && !(bits & 3) && !(opcode & WIDE)) {
        put_byte(as, 0xc5);
        put_byte(as, (bits ? 0 : 0x80) | last);
    } else {
        put_byte(as, 0xc4);
        put_byte(as, ~bits << 5 | map);
        put_byte(as, (opcode & WIDE ? 0x80 : 0) | last);
    }
    put_byte(as, opcode);
    put_operands(as, reg, operand);
}

void encode_sse(Assembler *as, uint32_t opcode, Register reg, Register source, Operand operand)
{
    if (as->uses_vex) {
        encode_vex(as, opcode, reg, source, operand);
        return;
    }
    if (source != NO_REGISTER && source != reg)
        encode(as, MOVAPS, reg, in(source));
    encode(as, opcode, reg, operand);
}

void alu(Assembler *as, Alu op, uint32_t size, Register reg, Operand operand)
{
    encode(as, op << 3 | 3 | size, reg, operand);
}

void alu_immediate(Assembler *as, Alu op, uint32_t size, Operand operand, int32_t value)
{
    encode(as, (size == OF_BYTES ? 0x80 : fits_byte(value) ? 0x83 : 0x81) | size, op, operand);
    if (size == OF_BYTES || fits_byte(value))
        put_byte(as, (uint32_t)value);
    else
        put_word(as, (uint32_t)value);
}

void shift(Assembler *as, Shift op, uint32_t size, Register reg, uint32_t distance)
{
    encode(as, 0xc1 | size, op, in(reg));
    put_byte(as, distance);
}

void unary(Assembler *as, Unary op, uint32_t size, Operand operand)
{
    encode(as, 0xf7 | size, op, operand);
}

static void put_immediate(Assembler *as, uint32_t size, int32_t value)
{
    for (uint32_t i = 0; i < (size == OF_BYTES ? 8U : size == P66 ? 16 : 32); i += 8)
        put_byte(as, (uint32_t)value >> i);
}

void test_immediate(Assembler *as, uint32_t size, Operand operand, int32_t mask)
{
    encode(as, (size == OF_BYTES ? 0xf6 : 0xf7) | size, 0, operand);
    put_immediate(as, size, mask);
}

void store_immediate(Assembler *as, uint32_t size, Operand operand, int32_t value)
{
    encode(as, (size == OF_BYTES ? 0xc6 : 0xc7) | size, 0, operand);
    put_immediate(as, size, value);
}

static void put_with_register(Assembler *as, uint32_t opcode, Register reg)
{
    if (opcode & WIDE || reg >= R8)
        put_byte(as, 0x40 | (opcode & WIDE ? 8 : 0) | (reg >= R8));
    put_byte(as, opcode | (reg & 7));
}

void load_immediate(Assembler *as, Register reg, int64_t value)
{
    bool is_long = value != (uint32_t)value;

    if (is_long && value == (int32_t)value) {
        store_immediate(as, WIDE, in(reg), (int32_t)value);
        return;
    }
    put_with_register(as, 0xb8 | (is_long ? WIDE : 0), reg);
    put_word(as, (uint32_t)value);
    if (is_long)
        put_word(as, (uint32_t)((uint64_t)value >> 32));
}

void push(Assembler *as, Register reg)
{
    put_with_register(as, 0x50, reg);
}

void pop(Assembler *as, Register reg)
{
    put_with_register(as, 0x58, reg);
}

void ret(Assembler *as, uint32_t popped_bytes)
{
    put_byte(as, popped_bytes ? 0xc2 : 0xc3);
    if (popped_bytes)
        put_immediate(as, P66, (int32_t)popped_bytes);
}

static void put_long_jump(Assembler *as, Flag flag, Label label, uintptr_t address)
{
    if (flag != ALWAYS)
        put_byte(as, 0x0f);
    put_byte(as, flag == ALWAYS ? 0xe9 : 0x80 | flag);
    put_fixup(as, label, address, true);
}

void jump(Assembler *as, Flag flag, Label target)
{
    Place to = *place_of(as, target), from = present_place(as);
    int64_t distance = (int64_t)to.offset - from.offset - 2;

    if (to.section == from.section && fits_byte(distance)) {
        put_byte(as, flag == ALWAYS ? 0xeb : 0x70 | flag);
        put_byte(as, (uint32_t)distance);
    } else {
        put_long_jump(as, flag, target, 0);
    }
}

void jump_far(Assembler *as, Flag flag, uintptr_t target)
{
    put_long_jump(as, flag, 0, target);
}

void call_far(Assembler *as, uintptr_t target)
{
    put_byte(as, 0xe8);
    put_fixup(as, 0, target, true);
}

void jump_through(Assembler *as, Operand operand)
{
    encode(as, 0xff, 4, operand);
}

void call_through(Assembler *as, Operand operand)
{
    encode(as, 0xff, 2, operand);
}

void call_c(Assembler *as, uintptr_t function)
{
    load_immediate(as, RAX, (int64_t)function);
    call_through(as, in(RAX));
}
