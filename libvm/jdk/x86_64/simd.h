/* Shorthand for code that runs only where the processor has VM_CPU_VECTORS. */
#pragma once
#include "jdk/x86_64/cpu.h"
#include <immintrin.h>

/* The compiler uses the last three only where they are asked for by name. */
#define SIMD_TARGET(more) __attribute__((target(more "avx2,bmi2,aes,pclmul,sha")))
#define SIMD SIMD_TARGET("")
#define SIMD_INLINE SIMD VM_INLINE

/* For code that also needs VM_CPU_WIDE. Clang 14 cannot compile a checked masked access. */
#define WIDE                                \
    __attribute__((no_sanitize("address"))) \
    SIMD_TARGET("avx512f,avx512bw,avx512vbmi,vaes,vpclmulqdq,")
#define WIDE_INLINE WIDE VM_INLINE

#define UNROLLED_FOR _Pragma("GCC unroll 80") for

SIMD_INLINE __m128i load16(const void *at)
{
    return _mm_loadu_si128(at);
}

SIMD_INLINE __m256i load32(const void *at)
{
    return _mm256_loadu_si256(at);
}

SIMD_INLINE void store16(void *at, __m128i bytes)
{
    _mm_storeu_si128(at, bytes);
}

SIMD_INLINE void store32(void *at, __m256i bytes)
{
    _mm256_storeu_si256(at, bytes);
}

SIMD_INLINE __m128i byte_reversal(void)
{
    return _mm_set_epi64x(0x0001020304050607, 0x08090a0b0c0d0e0f);
}

SIMD_INLINE __m128i reverse_bytes(__m128i bytes)
{
    return _mm_shuffle_epi8(bytes, byte_reversal());
}

/* Between big-endian and little-endian 32-bit words. */
SIMD_INLINE __m128i swap_words(__m128i words)
{
    return _mm_shuffle_epi8(words, _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203));
}

SIMD_INLINE __m128i swap_halves(__m128i halves)
{
    return _mm_shuffle_epi32(halves, _MM_SHUFFLE(1, 0, 3, 2));
}

SIMD_INLINE uint32_t sum_of_lanes(__m256i lanes)
{
    __m128i sums = _mm_add_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));

    sums = _mm_add_epi32(sums, swap_halves(sums));
    return (uint32_t)_mm_cvtsi128_si32(sums) + (uint32_t)_mm_extract_epi32(sums, 1);
}
