/* Modified UTF-8 (JVMS 4.4.7). */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Borrowed text in modified UTF-8. It has no terminator. */
typedef struct {
    const char *bytes;
    uint32_t length;
} CfText;

/* For printf: printf("%.*s", CF_TEXT_ARGS(text)). */
#define CF_TEXT_ARGS(text) (int)(text).length, (text).bytes

static inline CfText cf_text(const char *string)
{
    return (CfText){string, (uint32_t)strlen(string)};
}

static inline bool cf_text_equal(CfText a, CfText b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static inline bool cf_text_is(CfText text, const char *string)
{
    return cf_text_equal(text, cf_text(string));
}

/* Decodes into `units`, which has room for text.length of them, and returns their number.
 * Any input is safe: a byte that starts no complete sequence stands for itself. */
size_t cf_mutf8_decode(CfText text, uint16_t *units);

/* Encodes into `bytes`, which has room for 3 * count, and returns their number.
 * With `bytes` NULL it only measures. */
size_t cf_mutf8_encode(const uint16_t *units, size_t count, char *bytes);

/* Decodes the unit at `*at`, which is below text.length, and moves past it. Any input is safe. */
uint16_t cf_mutf8_next(CfText text, uint32_t *at);

/* As cf_mutf8_next, but a surrogate pair gives its code point. */
uint32_t cf_mutf8_next_code_point(CfText text, uint32_t *at);

/* Whether `text` is well formed. Class files before version 48 may use overlong sequences. */
bool cf_mutf8_is_valid(CfText text, bool allow_overlong);
