#include <jvmkit/mutf8.h>
#include <sys/param.h>

static inline bool continues(CfText text, uint32_t at)
{
    return at < text.length && (text.bytes[at] & 0xc0) == 0x80;
}

uint16_t cf_mutf8_next(CfText text, uint32_t *at)
{
    const uint8_t *bytes = (const uint8_t *)text.bytes + *at;
    uint32_t start = (*at)++;

    if (bytes[0] < 0xc0 || bytes[0] >= 0xf0 || !continues(text, start + 1))
        return bytes[0];
    if (bytes[0] < 0xe0) {
        *at = start + 2;
        return (uint16_t)((bytes[0] & 0x1f) << 6 | (bytes[1] & 0x3f));
    }
    if (!continues(text, start + 2))
        return bytes[0];
    *at = start + 3;
    return (uint16_t)((bytes[0] & 0x0f) << 12 | (bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f));
}

uint32_t cf_mutf8_next_code_point(CfText text, uint32_t *at)
{
    uint32_t high = cf_mutf8_next(text, at), after = *at;

    if ((high & 0xfc00) != 0xd800 || after == text.length)
        return high;
    uint32_t low = cf_mutf8_next(text, &after);
    if ((low & 0xfc00) != 0xdc00)
        return high;
    *at = after;
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

size_t cf_mutf8_decode(CfText text, uint16_t *units)
{
    size_t count = 0;

    for (uint32_t at = 0; at < text.length;)
        units[count++] = cf_mutf8_next(text, &at);
    return count;
}

static inline uint32_t encoded_length(uint16_t unit)
{
    return unit >= 0x800 ? 3 : unit >= 0x80 || unit == 0 ? 2 : 1;
}

size_t cf_mutf8_encode(const uint16_t *units, size_t count, char *bytes)
{
    static const uint8_t lead[] = {0, 0, 0xc0, 0xe0};
    size_t size = 0;

    for (size_t i = 0; i < count; i++) {
        uint32_t unit = units[i], length = encoded_length(units[i]);

        if (bytes) {
            for (uint32_t k = length - 1; k > 0; k--, unit >>= 6)
                bytes[size + k] = (char)(0x80 | (unit & 0x3f));
            bytes[size] = (char)(lead[length] | unit);
        }
        size += length;
    }
    return size;
}

/* Skips words whose bytes all lie in 1..127. The last may overlap the one before. */
static uint32_t skip_ascii_words(CfText text)
{
    uint32_t at = 0;

    for (uint64_t word; at < text.length && text.length >= sizeof word; at += sizeof word) {
        memcpy(&word, text.bytes + MIN(at, text.length - sizeof word), sizeof word);
        if ((word | (word - 0x0101010101010101)) & 0x8080808080808080)
            break;
    }
    return at;
}

bool cf_mutf8_is_valid(CfText text, bool allow_overlong)
{
    for (uint32_t at = skip_ascii_words(text); at < text.length;) {
        if ((int8_t)text.bytes[at] > 0) {
            at++;
            continue;
        }
        uint32_t start = at, shortest = encoded_length(cf_mutf8_next(text, &at));
        if (at - start == 1 || (at - start != shortest && !allow_overlong))
            return false;
    }
    return true;
}
