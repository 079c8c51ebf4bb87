/* Base64 (RFC 4648), eight groups of three bytes or four digits at a time. The library deals with
 * padding, line ends and bad digits. */
#include "jdk/intrinsics/intrinsic.h"
#include "jdk/x86_64/simd.h"

enum { GROUPS = 8, BYTES = 3 * GROUPS, DIGITS = 4 * GROUPS };

typedef int8_t Bytes __attribute__((vector_size(DIGITS)));
typedef uint32_t Groups __attribute__((vector_size(DIGITS)));

/* The two alphabets differ only in their last digits. */
typedef struct {
    int8_t digit_62, digit_63;
} Alphabet;

static Alphabet alphabet_for(VmValue is_url)
{
    return is_url.i ? (Alphabet){'-', '_'} : (Alphabet){'+', '/'};
}

SIMD_INLINE void encode_vector(uint8_t *digits, const uint8_t *bytes, Alphabet alphabet)
{
    const Bytes spread = {2, 1, 0, -1, 5, 4, 3, -1, 8,  7,  6,  -1, 11, 10, 9,  -1,
                          6, 5, 4, -1, 9, 8, 7, -1, 12, 11, 10, -1, 15, 14, 13, -1};
    Groups g = (Groups)_mm256_shuffle_epi8(
        _mm256_set_m128i(load16(bytes + BYTES - 16), load16(bytes)), (__m256i)spread);
    Bytes v = (Bytes)(g >> 18 | (g >> 4 & 0x3f00) | (g << 10 & 0x3f0000) | (g << 24 & 0x3f000000));
    Bytes offset = 'A' + ((v > 25) & ('a' - 26 - 'A')) + ((v > 51) & ('0' - 52 - ('a' - 26)));

    store32(digits, (__m256i)(((v + offset) & (v < 62)) | ((v == 62) & alphabet.digit_62) |
                              ((v == 63) & alphabet.digit_63)));
}

/* Writes all BYTES, and gives the number of groups before the first that has a bad digit. */
SIMD_INLINE size_t decode_vector(uint8_t *bytes, const uint8_t *digits, Alphabet alphabet)
{
    const Bytes gather = {2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1,
                          2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1};
    Bytes d = (Bytes)load32(digits), is_62 = d == alphabet.digit_62, is_63 = d == alphabet.digit_63;
    Bytes is_upper = (d >= 'A') & (d <= 'Z'), is_lower = (d >= 'a') & (d <= 'z');
    Bytes is_figure = (d >= '0') & (d <= '9');
    Bytes v = ((d & is_upper) - (is_upper & 'A')) | ((d & is_lower) - (is_lower & ('a' - 26))) |
              ((d & is_figure) + (is_figure & (52 - '0'))) | (is_62 & 62) | (is_63 & 63);
    __m256i pairs = _mm256_maddubs_epi16((__m256i)v, _mm256_set1_epi16(1 << 8 | 1 << 6));
    __m256i groups = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 1 << 12));
    __m256i packed = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(groups, (__m256i)gather),
                                                 _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
    uint32_t bad =
        ~(uint32_t)_mm256_movemask_epi8((__m256i)(is_upper | is_lower | is_figure | is_62 | is_63));

    memcpy(bytes, &packed, BYTES);
    return bad ? (size_t)__builtin_ctz(bad) / 4 : GROUPS;
}

/* With AVX-512 a vector is twice as long, an alphabet fits in one, and masks cut the last short. */
enum { WIDE_GROUPS = 2 * GROUPS };
typedef int8_t WideBytes __attribute__((vector_size(4 * WIDE_GROUPS)));

WIDE_INLINE __mmask64 first_bytes(size_t count)
{
    return _bzhi_u64(UINT64_MAX, (uint32_t)count);
}

WIDE static void encode_wide(uint8_t *digits, const uint8_t *bytes, size_t groups,
                             Alphabet alphabet)
{
    const WideBytes spread = {2,  1,  0,  0, 5,  4,  3,  0, 8,  7,  6,  0, 11, 10, 9,  0,
                              14, 13, 12, 0, 17, 16, 15, 0, 20, 19, 18, 0, 23, 22, 21, 0,
                              26, 25, 24, 0, 29, 28, 27, 0, 32, 31, 30, 0, 35, 34, 33, 0,
                              38, 37, 36, 0, 41, 40, 39, 0, 44, 43, 42, 0, 47, 46, 45, 0};
    const __m512i first_bits = _mm512_set1_epi64(0x20262c3200060c12);
    __m512i table =
        _mm512_loadu_si512("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");

    table = _mm512_mask_set1_epi16(table, 1U << 31,
                                   (int16_t)(alphabet.digit_63 << 8 | alphabet.digit_62));
    for (size_t at = 0; at < groups; at += WIDE_GROUPS) {
        size_t count = MIN(groups - at, WIDE_GROUPS);
        __m512i input = _mm512_maskz_loadu_epi8(first_bytes(3 * count), bytes + 3 * at);
        __m512i values = _mm512_multishift_epi64_epi8(
            first_bits, _mm512_permutexvar_epi8((__m512i)spread, input));
        _mm512_mask_storeu_epi8(digits + 4 * at, first_bytes(4 * count),
                                _mm512_permutexvar_epi8(values, table));
    }
}

/* Gives the digits from `first` to `last` the values from `value` on. */
WIDE_INLINE __m512i with_range(__m512i values, __m512i digits, int8_t first, int8_t last,
                               int8_t value)
{
    __m512i offsets = _mm512_sub_epi8(digits, _mm512_set1_epi8(first));
    __mmask64 inside = _mm512_cmple_epu8_mask(offsets, _mm512_set1_epi8((char)(last - first)));

    return _mm512_mask_add_epi8(values, inside, offsets, _mm512_set1_epi8(value));
}

/* -1 for what is no digit. */
WIDE_INLINE __m512i values_of(__m512i codes, Alphabet alphabet)
{
    __m512i v = with_range(_mm512_set1_epi8(-1), codes, 'A', 'Z', 0);

    v = with_range(with_range(v, codes, 'a', 'z', 26), codes, '0', '9', 52);
    v = with_range(v, codes, alphabet.digit_62, alphabet.digit_62, 62);
    return with_range(v, codes, alphabet.digit_63, alphabet.digit_63, 63);
}

/* Gives the number of groups before the first that has a bad digit. */
WIDE static size_t decode_wide(uint8_t *bytes, const uint8_t *digits, size_t groups,
                               Alphabet alphabet)
{
    const WideBytes gather = {2,  1,  0,  6,  5,  4,  10, 9,  8,  14, 13, 12, 18, 17, 16, 22,
                              21, 20, 26, 25, 24, 30, 29, 28, 34, 33, 32, 38, 37, 36, 42, 41,
                              40, 46, 45, 44, 50, 49, 48, 54, 53, 52, 58, 57, 56, 62, 61, 60};

    const __m512i first_codes = _mm512_add_epi64(
        _mm512_set1_epi64(0x0706050403020100),
        _mm512_mullox_epi64(_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7), _mm512_set1_epi8(8)));
    __m512i low = values_of(first_codes, alphabet),
            high = values_of(_mm512_add_epi8(first_codes, _mm512_set1_epi8(64)), alphabet);

    for (size_t at = 0;; at += WIDE_GROUPS) {
        __m512i d = VM_LIKELY(groups - at >= WIDE_GROUPS)
                        ? _mm512_loadu_si512(digits + 4 * at)
                        : _mm512_maskz_loadu_epi8(first_bytes(4 * (groups - at)), digits + 4 * at);
        __m512i v = _mm512_permutex2var_epi8(low, d, high);
        __m512i pairs = _mm512_maddubs_epi16(v, _mm512_set1_epi16(1 << 8 | 1 << 6));
        __m512i packed = _mm512_permutexvar_epi8(
            (__m512i)gather, _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 1 << 12)));
        uint64_t bad = _mm512_movepi8_mask(v | d);
        if (bad) {
            size_t good = (size_t)__builtin_ctzll(bad) / 4;
            _mm512_mask_storeu_epi8(bytes + 3 * at, first_bytes(3 * good), packed);
            return at + good;
        }
        _mm512_mask_storeu_epi8(bytes + 3 * at, UINT64_MAX >> WIDE_GROUPS, packed);
    }
}

SIMD static void encode(uint8_t *digits, const uint8_t *bytes, size_t groups, Alphabet alphabet)
{
    if (groups < GROUPS) {
        uint8_t padded[DIGITS] = {0};
        memcpy(padded, bytes, 3 * groups);
        encode_vector(padded, padded, alphabet);
        memcpy(digits, padded, 4 * groups);
        return;
    }
    for (size_t at = 0; at < groups - GROUPS; at += GROUPS)
        encode_vector(digits + 4 * at, bytes + 3 * at, alphabet);
    encode_vector(digits + 4 * (groups - GROUPS), bytes + 3 * (groups - GROUPS), alphabet);
}

/* As decode_wide. */
SIMD static size_t decode(uint8_t *bytes, const uint8_t *digits, size_t groups, Alphabet alphabet)
{
    uint8_t decoded[BYTES];
    size_t done = 0, good = 0;

    for (; groups - done >= GROUPS &&
           (good = decode_vector(decoded, digits + 4 * done, alphabet)) == GROUPS;
         done += GROUPS)
        memcpy(bytes + 3 * done, decoded, BYTES);
    if (groups - done < GROUPS) {
        uint8_t padded[DIGITS] = {0};
        memcpy(padded, digits + 4 * done, 4 * (groups - done));
        good = decode_vector(decoded, padded, alphabet);
    }
    memcpy(bytes + 3 * done, decoded, 3 * good);
    return done + good;
}

/* Both take (byte[] from, int start, int end, byte[] to, int toIndex, boolean isUrl). */
static const uint8_t *input_of(const VmValue *args)
{
    return args[2].i >= 0 && args[3].i >= args[2].i
               ? byte_range(object_at(args, 1), args[2].i, args[3].i - args[2].i)
               : NULL;
}

INTRINSIC(encode_block)
{
    const uint8_t *bytes = input_of(args);
    int32_t size = bytes ? args[3].i - args[2].i : 0;

    if (!bytes || size % 3 || size / 3 > INT32_MAX / 4 || args[1].ref == args[4].ref)
        return false;
    uint8_t *digits = byte_range(object_at(args, 4), args[5].i, size / 3 * 4);
    if (digits)
        (vm_cpu_has(VM_CPU_WIDE) ? encode_wide : encode)(digits, bytes, (size_t)size / 3,
                                                         alphabet_for(args[6]));
    return digits;
}

/* Gives the number of bytes made, and leaves the rest of the output as it was. */
INTRINSIC(decode_block)
{
    const uint8_t *digits = input_of(args);
    uint8_t *bytes = byte_range(object_at(args, 4), args[5].i, 0);

    if (!digits || !bytes || (args[1].ref == args[4].ref && bytes > digits))
        return false;
    size_t groups = (size_t)MIN((args[3].i - args[2].i) / 4,
                                (vm_array_length(object_at(args, 4)) - args[5].i) / 3);
    groups = (vm_cpu_has(VM_CPU_WIDE) ? decode_wide : decode)(bytes, digits, groups,
                                                              alphabet_for(args[6]));
    return give(args, vm_int((int32_t)(3 * groups)));
}

static const VmBinding encoder_methods[] = {{"encodeBlock", NULL, encode_block, NULL}, {0}};
static const VmBinding decoder_methods[] = {{"decodeBlock", NULL, decode_block, NULL}, {0}};

const VmClassBindings vm_base64_bindings[] = {
    {"java/util/Base64$Encoder", encoder_methods},
    {"java/util/Base64$Decoder", decoder_methods},
    {0},
};
