/* Fast appending to a GString, and the ways in which untrusted text is escaped. */
#pragma once
#include <glib.h>
#include <jvmkit/mutf8.h>

/* Lengthens `out` by `size` bytes, and gives them for the caller to fill. */
static inline char *text_extend(GString *out, size_t size)
{
    size_t start = out->len;

    if (G_UNLIKELY(start + size >= out->allocated_len))
        g_string_set_size(out, start + size);
    out->len = start + size;
    out->str[start + size] = '\0';
    return out->str + start;
}

static inline void text_add_bytes(GString *out, const char *bytes, size_t size)
{
    memcpy(text_extend(out, size), bytes, size);
}

static inline void text_add(GString *out, const char *string)
{
    text_add_bytes(out, string, strlen(string));
}

static inline void text_add_char(GString *out, char c)
{
    *text_extend(out, 1) = c;
}

/* Nothing, if `count` is negative. */
static inline void text_add_spaces(GString *out, ptrdiff_t count)
{
    enum { FEW = 32 };

    /* A fill of fixed size needs no call. */
    if (G_LIKELY(count >= 0 && count < FEW && out->len + FEW < out->allocated_len)) {
        memset(out->str + out->len, ' ', FEW);
        text_extend(out, (size_t)count);
    } else if (count > 0) {
        memset(text_extend(out, (size_t)count), ' ', (size_t)count);
    }
}

static inline CfText text_of(const GString *string)
{
    return (CfText){string->str, (uint32_t)string->len};
}

/* In decimal, after enough spaces to fill `width`. */
void text_add_int(GString *out, int64_t value, int width);

/* Two lower-case digits for each byte. */
void text_add_hex(GString *out, const uint8_t *bytes, size_t size);

/* As Float.toString and Double.toString of JDK 17 spell the values with these bits. */
void text_add_float(GString *out, uint32_t bits);
void text_add_double(GString *out, uint64_t bits);

/* What to write with a backslash. They may be combined. */
typedef enum {
    ESCAPE_NOTHING = 0,
    ESCAPE_NAME = 1,     /* \ " tab and newline, as javap does in a quoted name */
    ESCAPE_JSON = 2,     /* \ " control characters and lone surrogates */
    ESCAPE_LITERAL = 4,  /* \ " ' and control characters, as javap does in a string */
    ESCAPE_TERMINAL = 8, /* control characters, lone surrogates, and marks that reorder text */
} Escapes;

/* Appends `text`, which may be modified UTF-8, UTF-8 or damaged, as valid UTF-8. A lone surrogate
 * that is not escaped becomes '?'. */
void text_add_escaped(GString *out, CfText text, Escapes escapes);

/* Appends the Java escape of `unit`: \n and its like, or \uXXXX. */
void text_add_escape(GString *out, uint16_t unit);
