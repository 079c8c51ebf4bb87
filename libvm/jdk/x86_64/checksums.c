/* CRC32, CRC32C and Adler32. */
#include "jdk/intrinsics/intrinsic.h"
#include "jdk/x86_64/simd.h"
#include <zlib.h>

typedef uint32_t (*Checksum)(uint32_t state, const uint8_t *at, size_t size);

enum { BLOCK = 16, STREAMS = 4 };

/* For carrying a block forward by 1, 4 and 16 blocks: over n bits, the two halves are multiplied
 * by x^(n + 32) and x^(n - 32), modulo the polynomial and with their bits reflected. */
typedef struct {
    uint64_t near[2], far[2], farthest[2];
} Folding;

SIMD_INLINE __m128i fold(__m128i block, const uint64_t factors[2])
{
    return _mm_clmulepi64_si128(block, load16(factors), 0x00) ^
           _mm_clmulepi64_si128(block, load16(factors), 0x11);
}

WIDE_INLINE __m512i fold_four(__m512i blocks, const uint64_t factors[2])
{
    __m512i repeated = _mm512_broadcast_i32x4(load16(factors));

    return _mm512_clmulepi64_epi128(blocks, repeated, 0x00) ^
           _mm512_clmulepi64_epi128(blocks, repeated, 0x11);
}

/* Leaves four blocks in `rest` that stand for the bytes taken, and gives the number of those. */
WIDE static size_t fold_wide(__m128i rest[STREAMS], uint32_t crc, const uint8_t *bytes, size_t size,
                             const Folding *by)
{
    __m512i sums[STREAMS];
    size_t at = sizeof sums;

    UNROLLED_FOR(size_t i = 0; i < STREAMS; i++)
        sums[i] = _mm512_loadu_si512(bytes + i * sizeof *sums);
    sums[0] ^= _mm512_maskz_set1_epi32(1, (int32_t)crc);
    for (; at + sizeof sums <= size; at += sizeof sums)
        UNROLLED_FOR(size_t i = 0; i < STREAMS; i++)
            sums[i] = fold_four(sums[i], by->farthest) ^
                      _mm512_loadu_si512(bytes + at + i * sizeof *sums);
    UNROLLED_FOR(size_t i = 1; i < STREAMS; i++)
        sums[0] = fold_four(sums[0], by->far) ^ sums[i];
    _mm512_storeu_si512(rest, sums[0]);
    return at;
}

/* One block with the same remainder as all the `size` bytes, a positive multiple of BLOCK. */
SIMD_INLINE __m128i fold_all(uint32_t crc, const uint8_t *bytes, size_t size, const Folding *by)
{
    __m128i sums[STREAMS] = {load16(bytes) ^ _mm_cvtsi32_si128((int32_t)crc)};
    size_t at = BLOCK;

    if (size >= sizeof sums) {
        UNROLLED_FOR(size_t i = 1; i < STREAMS; i++)
            sums[i] = load16(bytes + i * BLOCK);
        at = size >= STREAMS * sizeof sums && vm_cpu_has(VM_CPU_WIDE)
                 ? fold_wide(sums, crc, bytes, size, by)
                 : sizeof sums;
        for (; at + sizeof sums <= size; at += sizeof sums)
            UNROLLED_FOR(size_t i = 0; i < STREAMS; i++)
                sums[i] = fold(sums[i], by->far) ^ load16(bytes + at + i * BLOCK);
        UNROLLED_FOR(size_t i = 1; i < STREAMS; i++)
            sums[0] = fold(sums[0], by->near) ^ sums[i];
    }
    for (; at < size; at += BLOCK)
        sums[0] = fold(sums[0], by->near) ^ load16(bytes + at);
    return sums[0];
}

/* The CRC32 remainder after eight bytes, by Barrett's reduction. */
SIMD_INLINE uint32_t crc32_of_word(uint64_t word)
{
    const __m128i reciprocal_and_polynomial =
        _mm_set_epi64x(0x1db710641, (int64_t)0xb4e5b025f7011641);
    __m128i quotient =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)word), reciprocal_and_polynomial, 0x00);

    return (uint32_t)_mm_extract_epi32(
        _mm_clmulepi64_si128(quotient, reciprocal_and_polynomial, 0x10), 2);
}

SIMD static uint32_t crc32_of(uint32_t state, const uint8_t *at, size_t size)
{
    static const Folding by = {
        {0x1751997d0, 0x0ccaa009e}, {0x154442bd4, 0x1c6e41596}, {0x11542778a, 0x1322d1430}};
    size_t whole = size - size % BLOCK;
    uint32_t crc = ~state;

    if (whole) {
        __m128i rest = fold_all(crc, at, whole, &by);
        crc = crc32_of_word(crc32_of_word((uint64_t)rest[0]) ^ (uint64_t)rest[1]);
    }
    const z_crc_t *table = whole < size ? get_crc_table() : NULL;
    for (size_t i = whole; i < size; i++)
        crc = table[(crc ^ at[i]) & UINT8_MAX] ^ crc >> 8;
    return ~crc;
}

/* It has an instruction of its own, but one that must wait for its last result. */
SIMD static uint32_t crc32c_of(uint32_t crc, const uint8_t *at, size_t size)
{
    static const Folding by = {
        {0x0f20c0dfe, 0x14cd00bd6}, {0x0740eef02, 0x09e4addf8}, {0x0dcb17aa4, 0x0b9e02b86}};
    size_t done = size >= 4 * STREAMS * BLOCK ? size - size % BLOCK : 0;
    uint64_t word, wide = crc;

    if (done) {
        __m128i rest = fold_all(crc, at, done, &by);
        wide = _mm_crc32_u64(_mm_crc32_u64(0, (uint64_t)rest[0]), (uint64_t)rest[1]);
    }
    for (; done + sizeof word <= size; done += sizeof word) {
        memcpy(&word, at + done, sizeof word);
        wide = _mm_crc32_u64(wide, word);
    }
    for (crc = (uint32_t)wide; done < size; done++)
        crc = _mm_crc32_u8(crc, at[done]);
    return crc;
}

/* RFC 1950 8.2. Over a vector, the second sum gains each byte times its distance from the end. */
SIMD static uint32_t adler32_of(uint32_t state, const uint8_t *at, size_t size)
{
    enum { MODULUS = 65521, VECTOR = 32, LONGEST_WITHOUT_OVERFLOW = 4096 };
    const __m256i distances = _mm256_set_epi64x(0x0102030405060708, 0x090a0b0c0d0e0f10,
                                                0x1112131415161718, 0x191a1b1c1d1e1f20);
    uint32_t low = state & UINT16_MAX, high = state >> 16;

    while (size >= VECTOR) {
        size_t run = MIN(size - size % VECTOR, LONGEST_WITHOUT_OVERFLOW);
        __m256i sums = {0}, earlier_sums = {0}, weighted = {0};
        for (const uint8_t *end = at + run; at < end; at += VECTOR) {
            __m256i pairs = _mm256_maddubs_epi16(load32(at), distances);
            earlier_sums = _mm256_add_epi32(earlier_sums, sums);
            sums = _mm256_add_epi32(sums, _mm256_sad_epu8(load32(at), _mm256_setzero_si256()));
            weighted = _mm256_add_epi32(weighted, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
        high += low * (uint32_t)run + sum_of_lanes(earlier_sums) * VECTOR + sum_of_lanes(weighted);
        high %= MODULUS;
        low = (low + sum_of_lanes(sums)) % MODULUS;
        size -= run;
    }
    while (size--)
        high += low += *at++;
    return high % MODULUS << 16 | low % MODULUS;
}

/* The arguments are (int state, byte[] bytes, int start, int limit), or the same with a long
 * address. The limit is a length, but for CRC32C an end. */
VM_INLINE bool update(VmValue *args, Checksum checksum, bool is_direct)
{
    const VmValue *range = args + 2 + is_direct;
    int32_t start = range[0].i;
    int64_t count = (int64_t)range[1].i - (checksum == crc32c_of ? start : 0);

    if (start < 0 || count < 0)
        return false;
    const uint8_t *bytes = is_direct ? (const uint8_t *)(args[1].bits + (size_t)start)
                                     : byte_range(object_at(args, 1), start, (int32_t)count);
    return bytes && give(args, vm_int((int32_t)checksum(args[0].ref, bytes, (size_t)count)));
}

#define UPDATES(name)                          \
    INTRINSIC(name##_array)                    \
    {                                          \
        return update(args, name##_of, false); \
    }                                          \
    INTRINSIC(name##_direct)                   \
    {                                          \
        return update(args, name##_of, true);  \
    }

UPDATES(crc32)
UPDATES(crc32c)
UPDATES(adler32)

VM_INLINE bool update_byte(VmValue *args, Checksum checksum)
{
    return give(args, vm_int((int32_t)checksum(args[0].ref, &(uint8_t){(uint8_t)args[1].i}, 1)));
}

INTRINSIC(crc32_byte)
{
    return update_byte(args, crc32_of);
}

INTRINSIC(adler32_byte)
{
    return update_byte(args, adler32_of);
}

static const VmBinding crc32_methods[] = {
    {"update", "(II)I", crc32_byte, NULL},
    {"updateBytes0", NULL, crc32_array, NULL},
    {"updateByteBuffer0", NULL, crc32_direct, NULL},
    {0},
};

static const VmBinding crc32c_methods[] = {
    {"updateBytes", NULL, crc32c_array, NULL},
    {"updateDirectByteBuffer", NULL, crc32c_direct, NULL},
    {0},
};

static const VmBinding adler32_methods[] = {
    {"update", "(II)I", adler32_byte, NULL},
    {"updateBytes", NULL, adler32_array, NULL},
    {"updateByteBuffer", NULL, adler32_direct, NULL},
    {0},
};

const VmClassBindings vm_checksum_bindings[] = {
    {"java/util/zip/CRC32", crc32_methods},
    {"java/util/zip/CRC32C", crc32c_methods},
    {"java/util/zip/Adler32", adler32_methods},
    {0},
};
