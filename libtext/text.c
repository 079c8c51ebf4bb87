#include "text.h"

static const char hex_digits[] = "0123456789abcdef";

void text_add_int(GString *out, int64_t value, int width)
{
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    int length = (value < 0) + 1 + (magnitude >= 10) + (magnitude >= 100) + (magnitude >= 1000);

    for (uint64_t rest = magnitude; rest >= 10000; rest /= 10)
        length++;
    if (width)
        text_add_spaces(out, MAX(width - length, 0));
    char *at = text_extend(out, (size_t)length) + length;
    do
        *--at = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (value < 0)
        *--at = '-';
}

void text_add_hex(GString *out, const uint8_t *bytes, size_t size)
{
    char *at = text_extend(out, 2 * size);

    for (size_t i = 0; i < size; i++) {
        *at++ = hex_digits[bytes[i] >> 4];
        *at++ = hex_digits[bytes[i] & 15];
    }
}

void text_add_escape(GString *out, uint16_t unit)
{
    static const char letters[128] = {['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n',  ['\f'] = 'f',
                                      ['\r'] = 'r', ['"'] = '"',  ['\''] = '\'', ['\\'] = '\\'};

    text_add_char(out, '\\');
    if (unit < sizeof letters && letters[unit]) {
        text_add_char(out, letters[unit]);
    } else {
        text_add_char(out, 'u');
        text_add_hex(out, (const uint8_t[]){unit >> 8, unit & 0xff}, 2);
    }
}

enum {
    CONTROL = ESCAPE_JSON | ESCAPE_LITERAL | ESCAPE_TERMINAL,
    QUOTING = ESCAPE_NAME | ESCAPE_JSON | ESCAPE_LITERAL,
    MULTIBYTE = 16,
};

/* For each byte, the escapes that apply to it. */
static const uint8_t byte_escapes[256] = {
    [0 ... '\b'] = CONTROL,    ['\t' ... '\n'] = CONTROL | ESCAPE_NAME,
    ['\v' ... 0x1f] = CONTROL, ['"'] = QUOTING,
    ['\''] = ESCAPE_LITERAL,   ['\\'] = QUOTING,
    [0x7f] = CONTROL,          [0x80 ... 0xff] = MULTIBYTE,
};

static bool is_surrogate(gunichar c)
{
    return c >= 0xd800 && c <= 0xdfff;
}

static uint32_t escapes_of(gunichar c)
{
    if (c < 0x80)
        return byte_escapes[c];
    if (c <= 0x9f)
        return CONTROL;
    bool reorders = c == 0x61c || c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e) ||
                    (c >= 0x2066 && c <= 0x2069);
    return reorders || is_surrogate(c) || c == 0xfffe || c == 0xffff ? ESCAPE_TERMINAL | ESCAPE_JSON
                                                                     : 0;
}

static gunichar next_character(CfText text, uint32_t *at)
{
    if ((uint8_t)text.bytes[*at] >= 0xf0) {
        gunichar c = g_utf8_get_char_validated(text.bytes + *at, text.length - *at);

        if (g_unichar_validate(c)) {
            *at += 4;
            return c;
        }
    }
    return cf_mutf8_next_code_point(text, at);
}

void text_add_escaped(GString *out, CfText text, Escapes escapes)
{
    const uint8_t *bytes = (const uint8_t *)text.bytes, special = escapes | MULTIBYTE;

    for (uint32_t at = 0; at < text.length;) {
        uint32_t start = at;

        while (at + 4 <= text.length &&
               !((byte_escapes[bytes[at]] | byte_escapes[bytes[at + 1]] |
                  byte_escapes[bytes[at + 2]] | byte_escapes[bytes[at + 3]]) &
                 special))
            at += 4;
        while (at < text.length && !(byte_escapes[bytes[at]] & special))
            at++;
        text_add_bytes(out, text.bytes + start, at - start);
        if (at == text.length)
            break;
        gunichar c = next_character(text, &at);
        char encoded[6];
        if (escapes_of(c) & escapes)
            text_add_escape(out, (uint16_t)c);
        else
            text_add_bytes(out, encoded,
                           (size_t)g_unichar_to_utf8(is_surrogate(c) ? '?' : c, encoded));
    }
}
