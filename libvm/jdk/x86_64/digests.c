/* The compression functions of MD5 (RFC 1321), SHA-1, SHA-256 and SHA-512 (FIPS 180-4). The library
 * pads the message, and cuts the variants such as SHA-384 from the same state. */
#include "jdk/intrinsics/intrinsic.h"
#include "jdk/x86_64/digest_constants.h"
#include "jdk/x86_64/simd.h"

#define ROTATE_RIGHT(word, bits) ((word) >> (bits) | (word) << (8 * sizeof(word) - (bits)))

SIMD static void md5_block(void *state, const uint8_t *block)
{
    static const uint8_t rotations[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    uint32_t *sums = state, a = sums[0], b = sums[1], c = sums[2], d = sums[3];

    UNROLLED_FOR(size_t i = 0; i < 64; i++) {
        size_t round = i / 16, index = (size_t[]){i, 5 * i + 1, 3 * i + 5, 7 * i}[round] % 16;
        uint32_t sum;
        memcpy(&sum, block + index * sizeof sum, sizeof sum);
        sum += a + md5_constants[i] + (round == 1 ? c & ~d : 0);
        /* Only b is new, so keep the compiler from moving the additions above to after it. */
        __asm__("" : "+r"(sum));
        sum += (uint32_t[]){d ^ (b & (c ^ d)), b & d, b ^ (c ^ d), c ^ (b | ~d)}[round];
        a = d;
        d = c;
        c = b;
        b += ROTATE_RIGHT(sum, 32 - rotations[round][i % 4]);
    }
    sums[0] += a;
    sums[1] += b;
    sums[2] += c;
    sums[3] += d;
}

SIMD_INLINE __m128i reverse_words(__m128i words)
{
    return _mm_shuffle_epi32(words, _MM_SHUFFLE(0, 1, 2, 3));
}

/* The instruction takes its stage as an immediate. */
SIMD_INLINE __m128i sha1_rounds(__m128i abcd, __m128i words, size_t stage)
{
    switch (stage) {
    case 0:
        return _mm_sha1rnds4_epu32(abcd, words, 0);
    case 1:
        return _mm_sha1rnds4_epu32(abcd, words, 1);
    case 2:
        return _mm_sha1rnds4_epu32(abcd, words, 2);
    default:
        return _mm_sha1rnds4_epu32(abcd, words, 3);
    }
}

/* Each step is four rounds. `w` is a ring of the last sixteen words of the schedule. */
SIMD static void sha1_block(void *state, const uint8_t *block)
{
    uint32_t *sums = state;
    const __m128i first = reverse_words(load16(sums)), e = _mm_set_epi32((int32_t)sums[4], 0, 0, 0);
    __m128i abcd = first, before = first, w[4];

    UNROLLED_FOR(size_t i = 0; i < 20; i++) {
        w[i % 4] =
            i < 4
                ? reverse_bytes(load16(block + 16 * i))
                : _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(w[i % 4], w[(i + 1) % 4]) ^ w[(i + 2) % 4],
                                     w[(i + 3) % 4]);
        __m128i words = i ? _mm_sha1nexte_epu32(before, w[i % 4]) : _mm_add_epi32(e, w[0]);
        before = abcd;
        abcd = sha1_rounds(abcd, words, i / 5);
    }
    store16(sums, reverse_words(_mm_add_epi32(abcd, first)));
    sums[4] = (uint32_t)_mm_extract_epi32(_mm_sha1nexte_epu32(before, e), 3);
}

/* As for SHA-1. The instructions want the state as the words a, b, e, f and c, d, g, h. */
SIMD static void sha256_block(void *state, const uint8_t *block)
{
    uint32_t *sums = state;
    const __m128i abcd = load16(sums), efgh = load16(sums + 4);
    __m128i abef = reverse_words(_mm_unpacklo_epi64(abcd, efgh));
    __m128i cdgh = reverse_words(_mm_unpackhi_epi64(abcd, efgh)), w[4];

    UNROLLED_FOR(size_t i = 0; i < 16; i++) {
        if (i < 4) {
            w[i] = swap_words(load16(block + 16 * i));
        } else {
            __m128i older = _mm_add_epi32(_mm_sha256msg1_epu32(w[i % 4], w[(i + 1) % 4]),
                                          _mm_alignr_epi8(w[(i + 3) % 4], w[(i + 2) % 4], 4));
            w[i % 4] = _mm_sha256msg2_epu32(older, w[(i + 3) % 4]);
        }
        __m128i words = _mm_add_epi32(w[i % 4], load16(sha256_constants + 4 * i));
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, words);
        abef = _mm_sha256rnds2_epu32(abef, cdgh, swap_halves(words));
    }
    abef = reverse_words(abef);
    cdgh = reverse_words(cdgh);
    store16(sums, _mm_add_epi32(abcd, _mm_unpacklo_epi64(abef, cdgh)));
    store16(sums + 4, _mm_add_epi32(efgh, _mm_unpackhi_epi64(abef, cdgh)));
}

typedef uint64_t WordPair __attribute__((vector_size(16), aligned(8)));

SIMD_INLINE WordPair sha512_sigma(WordPair x, int first, int second, int shift)
{
    return x >> first ^ x << (64 - first) ^ x >> second ^ x << (64 - second) ^ x >> shift;
}

/* The second word of `a` and the first of `b`. */
SIMD_INLINE WordPair straddle(WordPair a, WordPair b)
{
    return (WordPair)_mm_alignr_epi8((__m128i)b, (__m128i)a, 8);
}

/* Round `i` finds a at v[-i mod 8], so no variable moves. */
SIMD_INLINE void sha512_round(uint64_t v[8], size_t i, uint64_t word)
{
    uint64_t a = v[-i % 8], b = v[(1 - i) % 8], c = v[(2 - i) % 8];
    uint64_t e = v[(4 - i) % 8], f = v[(5 - i) % 8], g = v[(6 - i) % 8];
    uint64_t sum = v[(7 - i) % 8] + word + (g ^ (e & (f ^ g))) +
                   (ROTATE_RIGHT(e, 14) ^ ROTATE_RIGHT(e, 18) ^ ROTATE_RIGHT(e, 41));

    v[(3 - i) % 8] += sum;
    v[(7 - i) % 8] = sum + (b ^ ((a ^ b) & (b ^ c))) +
                     (ROTATE_RIGHT(a, 28) ^ ROTATE_RIGHT(a, 34) ^ ROTATE_RIGHT(a, 39));
}

/* The vector unit makes the schedule, two words at a time, while the integer unit does rounds. */
SIMD static void sha512_block(void *state, const uint8_t *block)
{
    uint64_t *sums = state, v[8];
    WordPair w[8];

    UNROLLED_FOR(size_t i = 0; i < 8; i++) {
        v[i] = sums[i];
        w[i] = (WordPair)swap_halves(reverse_bytes(load16(block + 16 * i)));
    }
    UNROLLED_FOR(size_t i = 0; i < 40; i++) {
        WordPair words = w[i % 8] + (WordPair)load16(sha512_constants + 2 * i);
        w[i % 8] += sha512_sigma(straddle(w[i % 8], w[(i + 1) % 8]), 1, 8, 7) +
                    straddle(w[(i + 4) % 8], w[(i + 5) % 8]) +
                    sha512_sigma(w[(i + 7) % 8], 19, 61, 6);
        sha512_round(v, 2 * i, words[0]);
        sha512_round(v, 2 * i + 1, words[1]);
    }
    UNROLLED_FOR(size_t i = 0; i < 8; i++)
        sums[i] += v[i];
}

typedef struct {
    VmKnownClass cls;
    const uint32_t *state_field;
    int32_t state_length, block_size;
    VmCpuFeatures needs;
    void (*compress)(void *state, const uint8_t *block);
} Algorithm;

static const Algorithm algorithms[] = {
    {VM_SHA256, &vm_offsets.sha256_state, 8, 64, VM_CPU_SHA, sha256_block},
    {VM_SHA1, &vm_offsets.sha1_state, 5, 64, VM_CPU_SHA, sha1_block},
    {VM_MD5, &vm_offsets.md5_state, 4, 64, 0, md5_block},
    {VM_SHA512, &vm_offsets.sha512_state, 8, 128, 0, sha512_block},
};

static const Algorithm *algorithm_of(const VmObject *digest)
{
    for (const Algorithm *a = algorithms; a < algorithms + G_N_ELEMENTS(algorithms); a++)
        if (vm_known[a->cls] && vm_is_instance(digest, vm_known[a->cls]))
            return vm_cpu_has(a->needs) ? a : NULL;
    return NULL;
}

/* The arguments are (byte[] message, int start). Takes each block that starts up to `last`, and
 * gives the offset after them. */
static bool compress_blocks(VmValue *args, int32_t last)
{
    const VmObject *digest = object_at(args, 0), *message = object_at(args, 1);
    const Algorithm *algorithm = algorithm_of(digest);
    int32_t at = args[2].i;

    if (!algorithm || at < 0 || last < at)
        return false;
    const VmObject *state = vm_load_ref(digest, *algorithm->state_field);
    int32_t size = algorithm->block_size;
    if (!has_range(state, 0, algorithm->state_length, 0) ||
        !has_range(message, last - ((last - at) & (size - 1)), size, 0))
        return false;
    for (; at <= last; at += size)
        algorithm->compress(VM_ELEMENTS(char, state), VM_ELEMENTS(uint8_t, message) + at);
    return give(args, vm_int(at));
}

INTRINSIC(compress_one)
{
    return compress_blocks(args, args[2].i);
}

INTRINSIC(compress_many)
{
    return compress_blocks(args, args[3].i);
}

static const VmBinding digest_methods[] = {{"implCompress0", NULL, compress_one, NULL}, {0}};

static const VmBinding base_methods[] = {
    {"implCompressMultiBlock0", NULL, compress_many, NULL},
    {0},
};

const VmClassBindings vm_digest_bindings[] = {
    {"sun/security/provider/DigestBase", base_methods},
    {"sun/security/provider/MD5", digest_methods},
    {"sun/security/provider/SHA", digest_methods},
    {"sun/security/provider/SHA2", digest_methods},
    {"sun/security/provider/SHA5", digest_methods},
    {0},
};
