/* No loop reads past its arrays: the last vector overlaps the one before it. */
#include "jdk/x86_64/vectors.h"
#include "jdk/x86_64/simd.h"

enum { UNITS = VM_VECTOR_SIZE / sizeof(uint16_t), RUN = 4, RUN_SIZE = RUN * VM_VECTOR_SIZE };

/* Steps `at` from `first` to `last` inclusive; the final step may be shorter. */
#define FOR_EACH_VECTOR(at, first, last, step)                                              \
    for (size_t next = (first), end = (last), at; at = MIN(next, end), next < end + (step); \
         next += (step))

SIMD_INLINE uint32_t top_bits(__m256i bytes)
{
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

SIMD_INLINE __m256i load_widened(const uint8_t *bytes)
{
    return _mm256_cvtepu8_epi16(load16(bytes));
}

SIMD_INLINE bool is_equal_run(const uint8_t *a, const uint8_t *b)
{
    __m256i changed = {0};

    UNROLLED_FOR(size_t at = 0; at < RUN_SIZE; at += VM_VECTOR_SIZE)
        changed |= load32(a + at) ^ load32(b + at);
    return _mm256_testz_si256(changed, changed);
}

SIMD size_t vm_vector_common_prefix(const uint8_t *a, const uint8_t *b, size_t size)
{
    size_t start = 0;

    while (start + RUN_SIZE <= size && is_equal_run(a + start, b + start))
        start += RUN_SIZE;
    FOR_EACH_VECTOR(at, start, size - VM_VECTOR_SIZE, VM_VECTOR_SIZE) {
        uint32_t changed = ~top_bits(_mm256_cmpeq_epi8(load32(a + at), load32(b + at)));
        if (changed)
            return at + (size_t)__builtin_ctz(changed);
    }
    return size;
}

SIMD size_t vm_vector_mixed_prefix(const uint8_t *narrow, const uint16_t *wide, size_t count)
{
    FOR_EACH_VECTOR(at, 0, count - UNITS, UNITS) {
        uint32_t changed =
            ~top_bits(_mm256_cmpeq_epi16(load_widened(narrow + at), load32(wide + at)));
        if (changed)
            return at + (size_t)__builtin_ctz(changed) / sizeof *wide;
    }
    return count;
}

SIMD_INLINE __m256i equal_chars(const uint8_t *text, uint16_t wanted, uint32_t shift)
{
    return shift ? _mm256_cmpeq_epi16(load32(text), _mm256_set1_epi16((int16_t)wanted))
                 : _mm256_cmpeq_epi8(load32(text), _mm256_set1_epi8((char)wanted));
}

SIMD_INLINE int32_t find_pair(const uint8_t *text, int32_t from, int32_t last, VmCharPair pair,
                              uint32_t shift)
{
    const uint8_t *tails = text + ((size_t)pair.gap << shift);

    FOR_EACH_VECTOR(at, (size_t)from << shift, (((size_t)last + 1) << shift) - VM_VECTOR_SIZE,
                    VM_VECTOR_SIZE) {
        uint32_t found = top_bits(equal_chars(text + at, pair.head, shift) &
                                  equal_chars(tails + at, pair.tail, shift));
        if (found)
            return (int32_t)((at + (size_t)__builtin_ctz(found)) >> shift);
    }
    return -1;
}

SIMD int32_t vm_vector_find_latin1(const uint8_t *text, int32_t from, int32_t last, VmCharPair pair)
{
    return find_pair(text, from, last, pair, 0);
}

SIMD int32_t vm_vector_find_utf16(const uint8_t *text, int32_t from, int32_t last, VmCharPair pair)
{
    return find_pair(text, from, last, pair, 1);
}

SIMD bool vm_vector_has_negatives(const uint8_t *bytes, size_t size)
{
    __m256i all_bits = load32(bytes + size - VM_VECTOR_SIZE);
    size_t at = 0;

    for (; at + RUN_SIZE <= size && !top_bits(all_bits); at += RUN_SIZE)
        UNROLLED_FOR(size_t i = 0; i < RUN_SIZE; i += VM_VECTOR_SIZE)
            all_bits |= load32(bytes + at + i);
    for (; at + VM_VECTOR_SIZE < size && !top_bits(all_bits); at += VM_VECTOR_SIZE)
        all_bits |= load32(bytes + at);
    return top_bits(all_bits);
}

SIMD void vm_vector_widen(uint16_t *target, const uint8_t *source, size_t count)
{
    FOR_EACH_VECTOR(at, 0, count - UNITS, UNITS)
        store32(target + at, load_widened(source + at));
}

SIMD size_t vm_vector_narrow(uint8_t *target, const uint16_t *source, size_t count,
                             uint16_t largest)
{
    FOR_EACH_VECTOR(at, 0, count - UNITS, UNITS) {
        __m256i units = load32(source + at);
        if (!_mm256_testc_si256(_mm256_set1_epi16((int16_t)largest), units))
            return at;
        store16(target + at, _mm_packus_epi16(_mm256_castsi256_si128(units),
                                              _mm256_extracti128_si256(units, 1)));
    }
    return count;
}

/* The stores between the first and the last are aligned, which keeps to whole elements too. */
SIMD void vm_vector_fill(uint8_t *target, size_t size, uint64_t word)
{
    __m256i words = _mm256_set1_epi64x((int64_t)word);
    size_t at = -(uintptr_t)target % VM_VECTOR_SIZE;

    store32(target, words);
    for (; at + RUN_SIZE <= size; at += RUN_SIZE)
        UNROLLED_FOR(size_t i = 0; i < RUN_SIZE; i += VM_VECTOR_SIZE)
            store32(target + at + i, words);
    for (; at + VM_VECTOR_SIZE < size; at += VM_VECTOR_SIZE)
        store32(target + at, words);
    store32(target + size - VM_VECTOR_SIZE, words);
}

typedef uint32_t Lanes __attribute__((vector_size(VM_VECTOR_SIZE)));

SIMD_INLINE Lanes lanes_at(const uint8_t *elements, size_t index, VmHashElement type)
{
    switch (type) {
    case HASH_LATIN1:
        return (Lanes)_mm256_cvtepu8_epi32(_mm_loadu_si64(elements + index));
    case HASH_BYTE:
        return (Lanes)_mm256_cvtepi8_epi32(_mm_loadu_si64(elements + index));
    case HASH_CHAR:
        return (Lanes)_mm256_cvtepu16_epi32(load16(elements + 2 * index));
    case HASH_SHORT:
        return (Lanes)_mm256_cvtepi16_epi32(load16(elements + 2 * index));
    default:
        return (Lanes)load32(elements + 4 * index);
    }
}

/* Each lane hashes every eighth element, with 31^8 for 31; then the lanes are weighted. */
SIMD_INLINE uint32_t hash_lanes(uint32_t hash, const void *elements, size_t count,
                                VmHashElement type)
{
    const uint32_t p2 = 31 * 31, p4 = p2 * p2, p8 = p4 * p4, p16 = p8 * p8;
    const Lanes weights = {p4 * p2 * 31, p4 * p2, p4 * 31, p4, p2 * 31, p2, 31, 1};
    Lanes sums = {0, 0, 0, 0, 0, 0, 0, hash};
    size_t at = 0;

    for (; at + 4 * VM_HASH_LANES <= count; at += 4 * VM_HASH_LANES)
        sums = sums * (p16 * p16) + (lanes_at(elements, at, type) * (p16 * p8) +
                                     lanes_at(elements, at + VM_HASH_LANES, type) * p16 +
                                     lanes_at(elements, at + 2 * VM_HASH_LANES, type) * p8 +
                                     lanes_at(elements, at + 3 * VM_HASH_LANES, type));
    for (; at < count; at += VM_HASH_LANES)
        sums = sums * p8 + lanes_at(elements, at, type);
    return sum_of_lanes((__m256i)(sums * weights));
}

SIMD uint32_t vm_vector_hash(uint32_t hash, const void *elements, size_t count, VmHashElement type)
{
    switch (type) {
    case HASH_LATIN1:
        return hash_lanes(hash, elements, count, HASH_LATIN1);
    case HASH_BYTE:
        return hash_lanes(hash, elements, count, HASH_BYTE);
    case HASH_CHAR:
        return hash_lanes(hash, elements, count, HASH_CHAR);
    case HASH_SHORT:
        return hash_lanes(hash, elements, count, HASH_SHORT);
    default:
        return hash_lanes(hash, elements, count, HASH_INT);
    }
}
