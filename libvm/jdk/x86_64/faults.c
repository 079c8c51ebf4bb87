/* Just enough decoding to find an instruction's end (Intel SDM, volume 2, chapter 2). */
#include "jdk/x86_64/faults.h"
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { OPERAND_SIZE = 0x66, LOCK = 0xf0, VEX_2 = 0xc5, VEX_3 = 0xc4, EVEX = 0x62 };
enum { ZERO_FLAG = 0x40 };

/* The opcode maps, numbered as a VEX prefix does. */
typedef enum { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A } Map;

static bool is_among(uint8_t byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

/* Moves `at` on to the opcode. */
static Map read_map(const uint8_t **at)
{
    const uint8_t *bytes = *at;

    switch (bytes[0]) {
    case VEX_2:
        *at += 2;
        return MAP_0F;
    case VEX_3:
    case EVEX:
        *at += bytes[0] == EVEX ? 4 : 3;
        return bytes[1] & 3;
    case 0x0f:
        *at += bytes[1] == 0x38 || bytes[1] == 0x3a ? 2 : 1;
        return bytes[1] == 0x38 ? MAP_0F38 : bytes[1] == 0x3a ? MAP_0F3A : MAP_0F;
    default:
        return MAP_PLAIN;
    }
}

/* Of the ModRM byte, the SIB byte and the displacement. */
static int address_length(const uint8_t *modrm)
{
    int mode = modrm[0] >> 6;
    bool has_sib = (modrm[0] & 7) == 4, has_no_base = mode == 0 && (modrm[has_sib] & 7) == 5;

    return 1 + has_sib + (mode == 1 ? 1 : mode == 2 || has_no_base ? 4 : 0);
}

static int immediate_length(Map map, const uint8_t *opcode, int widest)
{
    bool is_test = (*opcode & 0xfe) == 0xf6 && !(opcode[1] & 0x38);

    if (map != MAP_PLAIN)
        return map == MAP_0F3A ||
               (map == MAP_0F && is_among(*opcode, "\x70\x71\x72\x73\xa4\xac\xba\xc2\xc4\xc6"));
    if (is_among(*opcode, "\x69\x81\xc7") || (is_test && *opcode & 1))
        return widest;
    return is_test || is_among(*opcode, "\x6b\x80\x83\xc0\xc1\xc6");
}

void vm_skip_access(ucontext_t *context)
{
    greg_t *registers = context->uc_mcontext.gregs;
    const uint8_t *at = (const uint8_t *)registers[REG_RIP];
    int widest = 4;

    for (; is_among(*at, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3") || *at >> 4 == 4; at++) {
        widest = *at == OPERAND_SIZE ? 2 : widest;
        registers[REG_EFL] |= *at == LOCK ? ZERO_FLAG : 0;
    }
    Map map = read_map(&at);
    bool is_on_strings = map == MAP_PLAIN && *at >> 4 == 0xa;
    registers[REG_RIP] =
        (greg_t)(at + 1 +
                 (is_on_strings ? 0 : address_length(at + 1) + immediate_length(map, at, widest)));
}
