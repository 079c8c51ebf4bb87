/* GCM's hash (NIST SP 800-38D). It is POLYVAL on reversed bytes with the key times x (RFC 8452,
 * appendix A), and POLYVAL's order of bits is the processor's. */
#include "jdk/intrinsics/intrinsic.h"
#include "jdk/x86_64/simd.h"

enum { BLOCK = 16, BATCH = 8 };

#define POLYNOMIAL_TOP UINT64_C(0xc200000000000000)

/* A sum of 256-bit products; `middle` straddles the other two. */
typedef struct {
    __m128i low, middle, high;
} Product;

SIMD_INLINE Product add_product(Product sum, __m128i a, __m128i b)
{
    sum.low ^= _mm_clmulepi64_si128(a, b, 0x00);
    sum.middle ^= _mm_clmulepi64_si128(a, b, 0x01) ^ _mm_clmulepi64_si128(a, b, 0x10);
    sum.high ^= _mm_clmulepi64_si128(a, b, 0x11);
    return sum;
}

/* Divides by x^64, modulo the polynomial. */
SIMD_INLINE __m128i shift_out_half(__m128i value)
{
    return swap_halves(value) ^
           _mm_clmulepi64_si128(value, _mm_cvtsi64_si128((int64_t)POLYNOMIAL_TOP), 0x00);
}

SIMD_INLINE __m128i reduce(Product product)
{
    return shift_out_half(shift_out_half(product.low) ^ product.middle) ^ product.high;
}

SIMD_INLINE __m128i multiply(__m128i a, __m128i b)
{
    return reduce(add_product((Product){0}, a, b));
}

SIMD_INLINE __m128i times_x(uint64_t high, uint64_t low)
{
    uint64_t overflow = high >> 63;

    return _mm_set_epi64x((int64_t)((high << 1 | low >> 63) ^ (-overflow & POLYNOMIAL_TOP)),
                          (int64_t)(low << 1 ^ overflow));
}

/* With the powers of the key, a batch needs only one reduction. */
SIMD static __m128i hash_batches(__m128i hash, __m128i key, const uint8_t *data, size_t batches)
{
    __m128i powers[BATCH] = {key};

    for (size_t i = 1; i < BATCH; i++)
        powers[i] = multiply(powers[i / 2], powers[(i - 1) / 2]);
    for (; batches--; data += BATCH * BLOCK) {
        Product sum = {0};
        UNROLLED_FOR(size_t i = 1; i < BATCH; i++)
            sum = add_product(sum, reverse_bytes(load16(data + i * BLOCK)), powers[BATCH - 1 - i]);
        hash = reduce(add_product(sum, hash ^ reverse_bytes(load16(data)), powers[BATCH - 1]));
    }
    return hash;
}

/* processBlocks(byte[] data, int start, int blocks, long[] state, long[] key); the high half of
 * each number comes first. */
SIMD INTRINSIC(process_blocks)
{
    const VmObject *state = object_at(args, 3), *halves = object_at(args, 4);
    int32_t blocks = args[2].i, done = 0;

    if (blocks < 0 || blocks > INT32_MAX / BLOCK || !has_range(state, 0, 2, 0) ||
        !has_range(halves, 0, 2, 0))
        return false;
    const uint8_t *data = byte_range(object_at(args, 0), args[1].i, blocks * BLOCK);
    if (!data)
        return false;
    __m128i key = times_x(VM_ELEMENTS(uint64_t, halves)[0], VM_ELEMENTS(uint64_t, halves)[1]);
    __m128i hash = swap_halves(load16(VM_ELEMENTS(uint64_t, state)));
    if (blocks >= 2 * BATCH) {
        hash = hash_batches(hash, key, data, (size_t)blocks / BATCH);
        done = blocks - blocks % BATCH;
    }
    for (; done < blocks; done++)
        hash = multiply(hash ^ reverse_bytes(load16(data + done * BLOCK)), key);
    store16(VM_ELEMENTS(uint64_t, state), swap_halves(hash));
    return true;
}

static const VmBinding ghash_methods[] = {{"processBlocks", NULL, process_blocks, NULL}, {0}};

const VmClassBindings vm_ghash_bindings[] = {{"com/sun/crypto/provider/GHASH", ghash_methods}, {0}};
